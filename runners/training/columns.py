"""`col`: each number is one token, and a decoder of its own writes the answer from the digit columns."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from .backbone import Backbone
from .interface import IGNORED, Choose, Interface, Written, greedy, until
from .spelling import EQUALS, PLUS
from .sums import Sum

_BLANK = 10
"""Past a number's last digit. The decoder writes it to end."""
_DIGIT_WIDTH = 16
_WIDTH = 64


class Columns(Interface):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.digits = nn.Embedding(_BLANK + 1, _DIGIT_WIDTH)
        self.encoder = nn.GRU(_DIGIT_WIDTH, _WIDTH, batch_first=True)
        # Its bias is the embedding of <num>.
        self.number = nn.Linear(_WIDTH, backbone.embedding.embedding_dim)
        self.opening = nn.Sequential(nn.Linear(backbone.width, _WIDTH), nn.Tanh())
        self.decoder = nn.GRU(3 * _DIGIT_WIDTH, _WIDTH, batch_first=True)
        self.head = nn.Linear(_WIDTH, _BLANK + 1)

    def prompt(self, pair: Sum) -> list[int]:
        plus, equals = (self.backbone.tokens([mark]) for mark in (PLUS, EQUALS))
        return [*self.backbone.start, IGNORED, *plus, IGNORED, *equals]

    def room(self, prompt_length: int, wanted: int) -> int:
        return wanted

    def context(self, sums: Sequence[Sum]) -> Tensor:
        numerals = [numeral for pair in sums for numeral in pair]
        read, _ = self.encoder(self.digits(self.padded([list(map(int, each)) for each in numerals], _BLANK)))
        values = read[list(range(len(numerals))), [len(each) - 1 for each in numerals]]
        tokens = torch.tensor([self.prompt(pair) for pair in sums], device=self.device)
        embeddings = self.backbone.embedding(tokens.clamp(min=0))
        embeddings = embeddings.masked_scatter((tokens == IGNORED)[:, :, None], self.number(values))
        return self.backbone.states(embeddings, torch.ones_like(tokens, dtype=torch.bool))[:, -1]

    def loss(self, sums: Sequence[Sum]) -> Tensor:
        totals = [_from_the_ones(str(pair.total)) for pair in sums]
        earlier = self.padded([[_BLANK, *total] for total in totals], _BLANK)
        logits, _ = self._decode(self._columns(sums, earlier.shape[1]), earlier, self._opening(sums))
        wanted = self.padded([[*total, _BLANK] for total in totals], IGNORED)
        return functional.cross_entropy(logits.flatten(0, 1), wanted.flatten())

    def write(self, sums: Sequence[Sum], limit: int, choose: Choose = greedy) -> list[Written]:
        columns, state = self._columns(sums, max(pair.length for pair in sums) + 1), self._opening(sums)
        written = [torch.full((len(sums),), _BLANK, device=self.device)]
        has_ended = torch.zeros(len(sums), dtype=torch.bool, device=self.device)
        for position in range(limit):
            column = columns[:, min(position, columns.shape[1] - 1), None]
            logits, state = self._decode(column, written[-1][:, None], state)
            written.append(choose(logits[:, 0], position))
            has_ended |= written[-1] == _BLANK
            if has_ended.all():
                break
        return until(_BLANK, torch.stack(written[1:], dim=1), lambda digits: "".join(map(str, reversed(digits))))

    def _opening(self, sums: Sequence[Sum]) -> Tensor:
        return self.opening(self.context(sums))[None]

    def _columns(self, sums: Sequence[Sum], count: int) -> Tensor:
        digits = self.padded([_from_the_ones(numeral) for pair in sums for numeral in pair], _BLANK)
        return functional.pad(digits, (0, count - digits.shape[1]), value=_BLANK).view(len(sums), 2, count).mT

    def _decode(self, columns: Tensor, earlier: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """Each step sees its column and the digit before it. Nothing tells it the carry."""
        outputs, state = self.decoder(self.digits(torch.cat([columns, earlier[:, :, None]], dim=2)).flatten(2), state)
        return self.head(outputs), state


def _from_the_ones(numeral: str) -> list[int]:
    return list(map(int, reversed(numeral)))
