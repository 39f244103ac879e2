"""`aux`: plain text, with a gated embedding of each operand's value, and a loss on residues."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from .backbone import Backbone
from .plain import Plain
from .sums import Sum

_PERIODS = (2, 5, 10, 100, 1000)
_MODULI = (2, 5, 10)
"""Not 100, so that one of the probes reads something that no loss asked for."""
_WEIGHT = 0.1
_FIRST_GATE = 0.1


class Aux(Plain):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.number = nn.Linear(2 * len(_PERIODS) + 1, backbone.embedding.embedding_dim)
        self.gate = nn.Parameter(_FIRST_GATE * backbone.embedding.weight.detach().std())
        self.residues = nn.ModuleList(nn.Linear(backbone.width, 3 * modulus) for modulus in _MODULI)

    def embed(self, tokens: Tensor, sums: Sequence[Sum], first: int = 0) -> Tensor:
        is_digit = self.is_digit(tokens)
        opens_a_number = is_digit & ~functional.pad(is_digit, (1, -1))
        ordinals = (opens_a_number.cumsum(1) * is_digit)[:, first:]
        # The first two numbers alone: the answer's value would give the answer away.
        is_operand = torch.stack([ordinals == 1, ordinals == 2], dim=2).float()
        values = self.number(torch.tensor([list(map(_features, pair)) for pair in sums], device=self.device))
        return super().embed(tokens, sums, first) + self.gate * (is_operand @ values)

    def context_loss(self, context: Tensor, sums: Sequence[Sum]) -> Tensor | float:
        ones = torch.tensor([(int(pair.a[-1]), int(pair.b[-1]), pair.total % 10) for pair in sums], device=self.device)
        losses = [
            functional.cross_entropy(head(context).view(-1, modulus), ones.flatten() % modulus)
            for head, modulus in zip(self.residues, _MODULI, strict=True)
        ]
        return _WEIGHT * sum(losses)


def _features(numeral: str) -> list[float]:
    """Where the number lies on a circle of each period, and its size."""
    angles = [math.tau * (int(numeral[-3:]) % period) / period for period in _PERIODS]
    return [*map(math.cos, angles), *map(math.sin, angles), math.log(len(numeral))]
