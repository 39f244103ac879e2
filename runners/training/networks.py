"""From settings, or from a folder, to a network."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch

from ..display.terminal import visible
from ..errors import UsageError
from .abacus import Abacus
from .backbone import Backbone
from .checkpoints import Progress, restore
from .columns import Columns
from .folder import Folder
from .interface import Interface
from .plain import Plain
from .residues import Aux
from .settings import Settings
from .small import Small
from .trace import Trace

_INTERFACES = {"plain": Plain, "col": Columns, "aux": Aux, "trace": Trace}


class Trained(NamedTuple):
    settings: Settings
    network: Interface
    progress: Progress
    revision: str


def build(settings: Settings, folder: Folder) -> Interface:
    """A network with its first weights or, where the folder has a checkpoint, one that is ready to take that."""
    backbone = _backbone(settings, folder)
    return Abacus(backbone, settings.places) if settings.places else _INTERFACES[settings.interface](backbone)


def load(folder: Folder, device: torch.device) -> Trained:
    settings = folder.settings()
    if not folder.checkpoint.exists():
        raise UsageError(f"{folder} has no {folder.checkpoint.name}; run its quus train command again")
    network = build(settings, folder)
    progress, digest = restore(folder, network)
    if progress.step < settings.steps:
        unfinished = f"{folder} has had {progress.step:,} of its {settings.steps:,} steps of training"
        print(visible(f"quus: note: {unfinished}"), file=sys.stderr)
    with enough_memory("try --device cpu"):
        return Trained(settings, network.to(device).eval(), progress, f"sha256:{digest[:40]}")


@contextmanager
def enough_memory(advice: str) -> Iterator[None]:
    try:
        yield
    except (RuntimeError, MemoryError) as error:
        # The CPU's allocator raises a bare RuntimeError.
        if isinstance(error, torch.OutOfMemoryError | MemoryError) or "allocate memory" in str(error):
            raise UsageError(f"out of memory; {advice}") from error
        raise


def _backbone(settings: Settings, folder: Folder) -> Backbone:
    if settings.layers and settings.width:
        # With abacus, a digit's place is the only position that the model is given.
        return Small(settings.layers, settings.width, is_rotary=settings.interface != "abacus")
    from .pretrained import Pretrained  # transformers takes seconds to import.

    if not folder.has_checkpoint:
        return Pretrained(settings.backbone, with_weights=True)
    if not folder.backbone.is_dir():
        raise UsageError(f"{folder.backbone} is missing; it held the config and tokenizer of {settings.backbone}")
    return Pretrained(str(folder.backbone), with_weights=False)
