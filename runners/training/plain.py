"""`plain`: text in, text out. `aux`, `abacus` and `trace` each change a part of it."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from .backbone import Backbone
from .interface import IGNORED, Choose, Interface, Written, greedy, until
from .spelling import DIGITS, EQUALS, PLUS
from .sums import Sum


class Plain(Interface):
    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        self.register_buffer("digit_tokens", torch.tensor(backbone.tokens(DIGITS)), persistent=False)

    def prompt(self, pair: Sum) -> list[int]:
        return [*self.backbone.start, *self.backbone.tokens([*pair.a, PLUS, *pair.b, EQUALS])]

    def target(self, pair: Sum) -> Sequence[str]:
        return str(pair.total)

    def read(self, tokens: list[int]) -> str:
        return self.backbone.text(tokens)

    def embed(self, tokens: Tensor, sums: Sequence[Sum], first: int = 0) -> Tensor:
        """The embeddings of the tokens from position `first` on."""
        return self.backbone.embedding(tokens[:, first:])

    def context_loss(self, context: Tensor, sums: Sequence[Sum]) -> Tensor | float:
        return 0.0

    def is_digit(self, tokens: Tensor) -> Tensor:
        return torch.isin(tokens, self.digit_tokens)

    def loss(self, sums: Sequence[Sum]) -> Tensor:
        rows = [(self.prompt(pair), self.backbone.tokens(self.target(pair))) for pair in sums]
        states = self._states([prompt + target for prompt, target in rows], sums)
        labels = [[*[IGNORED] * (len(prompt) - 1), *target, self.backbone.end] for prompt, target in rows]
        wanted = self.padded(labels, IGNORED)
        # A pretrained model's head is too large to apply where there is no label.
        is_labelled = wanted != IGNORED
        loss = functional.cross_entropy(self.backbone.head(states[is_labelled]), wanted[is_labelled])
        return loss + self.context_loss(_at_ends(states, [prompt for prompt, _ in rows]), sums)

    def context(self, sums: Sequence[Sum]) -> Tensor:
        prompts = [self.prompt(pair) for pair in sums]
        return _at_ends(self._states(prompts, sums), prompts)

    def write(self, sums: Sequence[Sum], limit: int, choose: Choose = greedy) -> list[Written]:
        tokens = torch.tensor([self.prompt(pair) for pair in sums], device=self.device)
        start, cache = tokens.shape[1], None
        has_ended = torch.zeros(len(sums), dtype=torch.bool, device=self.device)
        for position in range(limit):
            embeddings = self.embed(tokens, sums, 0 if cache is None else tokens.shape[1] - 1)
            state, cache = self.backbone.advance(embeddings, cache)
            chosen = choose(self.backbone.head(state), position)
            tokens = torch.cat([tokens, chosen[:, None]], dim=1)
            has_ended |= chosen == self.backbone.end
            if has_ended.all():
                break
        return until(self.backbone.end, tokens[:, start:], self.read)

    def _states(self, rows: Sequence[Sequence[int]], sums: Sequence[Sum]) -> Tensor:
        tokens = self.padded(rows, IGNORED)
        return self.backbone.states(self.embed(tokens.clamp(min=0), sums), tokens != IGNORED)


def _at_ends(states: Tensor, prompts: Sequence[Sequence[int]]) -> Tensor:
    return states[list(range(len(prompts))), [len(prompt) - 1 for prompt in prompts]]
