"""One step of training."""

import math
from typing import Any

import torch

from ...generators.core.choices import KeyedChoices
from ..errors import UsageError
from .interface import Interface
from .muon import Muon
from .settings import SMALL, Settings
from .sums import training_sums

_WEIGHT_DECAY = 0.1
_WARMING, _COOLING = 0.03, 0.6
"""The shares of the steps over which the learning rate rises from 0, and falls to it."""
_NEW_PART_SPEED = 30
"""Beside a pretrained model, an interface's own weights have this many times its learning rate."""


def optimisers_of(network: Interface, settings: Settings) -> list[Any]:
    matrices = network.backbone.matrices()
    pretrained = set() if settings.backbone == SMALL else set(network.backbone.parameters())
    groups: dict[tuple[float, float], list[Any]] = {}
    for weight in network.parameters():
        if all(weight is not matrix for matrix in matrices):
            speed = _NEW_PART_SPEED if pretrained and weight not in pretrained else 1
            groups.setdefault((speed, _WEIGHT_DECAY * (weight.ndim > 1)), []).append(weight)
    adam = torch.optim.AdamW(
        [{"params": weights, "speed": speed, "weight_decay": decay} for (speed, decay), weights in groups.items()],
        betas=(0.9, 0.98),
        fused=network.device.type in ("cpu", "cuda"),
    )
    return [adam, Muon(matrices, settings.learning_rate, _WEIGHT_DECAY)] if matrices else [adam]


def take_step(network: Interface, optimisers: list[Any], settings: Settings, step: int) -> float:
    """Returns the loss. The batch, its offset and any dropout follow from the seed and the step alone."""
    seed_torch(settings.seed, step + 1)
    network.zero_grad()
    loss = network.loss(training_sums(settings.digits, settings.batch_size, seed=settings.seed, step=step))
    loss.backward()
    if not math.isfinite(torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)):
        raise UsageError(f"the training diverged at step {step + 1:,}; start again with a lower --learning-rate")
    share = min(1, (step + 1) / (_WARMING * settings.steps), (settings.steps - step) / (_COOLING * settings.steps))
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = settings.learning_rate * share * group.get("speed", 1)
        optimiser.step()
    return float(loss.item())


def seed_torch(seed: int, step: int) -> None:
    torch.manual_seed(KeyedChoices("torch", seed, index=step).below(2**32))
