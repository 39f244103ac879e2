"""`abacus`: numbers are written from the ones up, and each digit has an embedding of its place in its number."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .backbone import Backbone
from .plain import Plain
from .sums import Sum


class Abacus(Plain):
    def __init__(self, backbone: Backbone, places: int) -> None:
        super().__init__(backbone)
        self.places = nn.Embedding(places, backbone.embedding.embedding_dim)
        nn.init.normal_(self.places.weight, std=backbone.embedding.weight.std().item())

    def prompt(self, pair: Sum) -> list[int]:
        return super().prompt(Sum(pair.a[::-1], pair.b[::-1]))

    def target(self, pair: Sum) -> Sequence[str]:
        return str(pair.total)[::-1]

    def read(self, tokens: list[int]) -> str:
        return super().read(tokens[::-1])

    def embed(self, tokens: Tensor, sums: Sequence[Sum], first: int = 0) -> Tensor:
        size, is_digit = self.places.num_embeddings, self.is_digit(tokens)
        offset = int(torch.randint(size, ())) if self.training else 0
        # The table is a ring, so that every two rows that meet in a long sum have met in a short one.
        rows = (places_in_numbers(is_digit) + offset) % size
        # The prompt's last token has place 0, so that the first digit is found as the others are: one place on.
        ends = torch.tensor([[len(self.prompt(pair)) - 1] for pair in sums], device=self.device)
        has_place = is_digit | (torch.arange(tokens.shape[1], device=self.device) == ends)
        return super().embed(tokens, sums, first) + self.places(rows[:, first:]) * has_place[:, first:, None]


def places_in_numbers(is_digit: Tensor) -> Tensor:
    """1 for a number's first digit, 2 for its second, and so on; 0 for any other token."""
    digits_so_far = is_digit.cumsum(1)
    return digits_so_far - (digits_so_far * ~is_digit).cummax(1).values
