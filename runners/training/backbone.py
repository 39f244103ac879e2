"""What an interface needs of a causal language model."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from torch import Tensor, nn


class Backbone(nn.Module, ABC):  # type: ignore[misc]
    width: int
    """Of a hidden state."""
    embedding: nn.Embedding
    head: nn.Module
    spellings: Mapping[str, Sequence[int]]
    """The tokens of each symbol. A digit has exactly one."""
    start: Sequence[int] = ()
    end: int
    context: int | None = None
    """The most tokens that it takes, if it has a limit."""

    @abstractmethod
    def states(self, embeddings: Tensor, present: Tensor) -> Tensor:
        """The last layer's hidden states, for rows that are padded on the right."""

    @abstractmethod
    def advance(self, embeddings: Tensor, cache: Any) -> tuple[Tensor, Any]:
        """The last hidden state, and a cache if the model keeps one. Given a cache, it takes one further token."""

    @abstractmethod
    def text(self, tokens: Sequence[int]) -> str: ...

    def describe(self, folder: Path) -> None:
        """Save whatever it needs to open again, apart from its settings and weights."""

    def matrices(self) -> list[Tensor]:
        """The weights to train with Muon. The others are trained with AdamW."""
        return []

    def tokens(self, symbols: Iterable[str]) -> list[int]:
        return [token for symbol in symbols for token in self.spellings[symbol]]
