"""How a sum reaches a backbone, and how the answer comes out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from .backbone import Backbone
from .sums import Sum

IGNORED = -100
"""The label that `cross_entropy` passes over."""

Choose = Callable[[Tensor, int], Tensor]
"""Picks each row's next token, from its logits and the number of tokens written so far."""


def greedy(logits: Tensor, position: int) -> Tensor:
    return logits.argmax(-1)


class Written(NamedTuple):
    text: str
    tokens: int
    has_ended: bool


class Interface(nn.Module, ABC):  # type: ignore[misc]
    def __init__(self, backbone: Backbone) -> None:
        super().__init__()
        self.backbone = backbone

    @abstractmethod
    def loss(self, sums: Sequence[Sum]) -> Tensor: ...

    @abstractmethod
    def context(self, sums: Sequence[Sum]) -> Tensor:
        """The answer-context state: the last layer's, at the last token of the prompt."""

    @abstractmethod
    def write(self, sums: Sequence[Sum], limit: int, choose: Choose = greedy) -> list[Written]:
        """Decode freely, up to `limit` tokens. The sums' prompts must be of one length."""

    @abstractmethod
    def prompt(self, pair: Sum) -> list[int]: ...

    def budget(self, pair: Sum) -> int:
        """Tokens enough for the right answer, and as many again."""
        return 2 * (pair.length + 2)

    def room(self, prompt_length: int, wanted: int) -> int:
        """How many of the `wanted` tokens the backbone's context leaves after a prompt."""
        return wanted if self.backbone.context is None else min(wanted, self.backbone.context - prompt_length)

    @property
    def device(self) -> torch.device:
        return self.backbone.embedding.weight.device

    def padded(self, rows: Sequence[Sequence[int]], filler: int) -> Tensor:
        length = max(map(len, rows))
        return torch.tensor([[*row, *[filler] * (length - len(row))] for row in rows], device=self.device)


def until(end: int, rows: Tensor, text: Callable[[list[int]], str]) -> list[Written]:
    """What each row holds before its first `end`."""
    written = []
    for row in rows.tolist():
        tokens = row[: row.index(end)] if end in row else row
        written.append(Written(text(tokens), len(tokens), end in row))
    return written
