"""The default backbone: a small transformer that starts from random weights."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from .backbone import Backbone
from .settings import HEAD_WIDTH
from .spelling import DIGITS, MARKS

_SYMBOLS = (*DIGITS, *MARKS, "<start>", "<end>")
_ROTARY_BASE = 100.0
"""Far below the usual 10,000, since a sum is far shorter than a document."""


class Small(Backbone):
    def __init__(self, layers: int, width: int, *, is_rotary: bool) -> None:
        super().__init__()
        self.width, self._is_rotary = width, is_rotary
        self.spellings = {symbol: [token] for token, symbol in enumerate(_SYMBOLS)}
        self.start, (self.end,) = self.spellings["<start>"], self.spellings["<end>"]
        self.embedding = nn.Embedding(len(_SYMBOLS), width)
        self.layers = nn.ModuleList(_Layer(width) for _ in range(layers))
        self.norm = nn.LayerNorm(width)
        self.head = nn.Linear(width, len(_SYMBOLS), bias=False)

    def matrices(self) -> list[Tensor]:
        return [weight for weight in self.layers.parameters() if weight.ndim == 2]

    def states(self, embeddings: Tensor, present: Tensor) -> Tensor:
        # A third of a batch is padding, which only attention has to see.
        rows, length, width = embeddings.shape
        places = present.flatten().nonzero().squeeze(1)

        def padded(packed: Tensor) -> Tensor:
            return (
                packed.new_zeros(rows * length, packed.shape[1]).index_copy_(0, places, packed).view(rows, length, -1)
            )

        hidden = embeddings.reshape(-1, width).index_select(0, places)
        for layer in self.layers:
            query, key, value = self._heads(padded(layer.ask(hidden)), 0)
            mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
            hidden = layer.finish(hidden, mixed.transpose(1, 2).reshape(-1, width).index_select(0, places))
        return padded(self.norm(hidden))

    def advance(self, embeddings: Tensor, cache: Any) -> tuple[Tensor, Any]:
        hidden, kept = embeddings, []
        for index, layer in enumerate(self.layers):
            query, key, value = self._heads(layer.ask(hidden), cache[index][0].shape[2] if cache else 0)
            if cache:
                key, value = (torch.cat(pair, dim=2) for pair in zip(cache[index], (key, value), strict=True))
            kept.append((key, value))
            mixed = functional.scaled_dot_product_attention(query, key, value, is_causal=not cache)
            hidden = layer.finish(hidden, mixed.transpose(1, 2).flatten(2))
        return self.norm(hidden[:, -1]), kept

    def text(self, tokens: Sequence[int]) -> str:
        return "".join(_SYMBOLS[token] for token in tokens)

    def _heads(self, asked: Tensor, first: int) -> list[Tensor]:
        """Queries, keys and values, for tokens from position `first` on."""
        query, key, value = asked.unflatten(2, (3, -1, HEAD_WIDTH)).unbind(2)
        if self._is_rotary:
            speeds = _ROTARY_BASE ** -(torch.arange(0, HEAD_WIDTH, 2, device=asked.device) / HEAD_WIDTH)
            angles = torch.arange(first, first + asked.shape[1], device=asked.device)[:, None, None] * speeds
            turns = torch.polar(torch.ones_like(angles), angles)
            query, key = (_turned(each, turns) for each in (query, key))
        return [each.transpose(1, 2) for each in (query, key, value)]


def _turned(vectors: Tensor, turns: Tensor) -> Tensor:
    return torch.view_as_real(torch.view_as_complex(vectors.unflatten(3, (-1, 2))) * turns).flatten(3)


class _Layer(nn.Module):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width, bias=False))
        self.gather = nn.Linear(width, width, bias=False)
        self.think = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 4 * width, bias=False),
            nn.ReLU(inplace=True),
            nn.Linear(4 * width, width, bias=False),
        )

    def finish(self, hidden: Tensor, mixed: Tensor) -> Tensor:
        hidden = hidden + self.gather(mixed)
        return hidden + self.think(hidden)
