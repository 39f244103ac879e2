"""A text under check: its tokens, which of them are accounted for, and the numbers that are known."""

from bisect import bisect_left
from typing import Final

from ...grammar.math.rationals import Fraction
from .scan import MARK, NUMBER, Token, scan
from .values.budget import Budget

STOPS: Final = frozenset(".!?\n")


class Page:
    def __init__(self, text: str) -> None:
        self.text: Final = text
        self.tokens: Final = scan(text)
        self._starts: Final = [token.start for token in self.tokens]
        self._covered: Final = bytearray(len(text) + 1)
        self.known: Final[set[Fraction]] = set()
        """The sizes of the givens, and of all that lines which hold have worked out from them."""
        self.budget: Final = Budget()

    def index(self, position: int) -> int:
        """Of the first token that starts at a position or after it."""
        return bisect_left(self._starts, position)

    def within(self, start: int, end: int) -> list[Token]:
        return self.tokens[self.index(start) : self.index(end)]

    def numerals(self, start: int, end: int) -> list[Token]:
        return [token for token in self.within(start, end) if token.kind == NUMBER]

    def cover(self, start: int, end: int) -> None:
        self._covered[start:end] = b"\1" * (end - start)

    def is_covered(self, token: Token) -> bool:
        return bool(self._covered[token.start] and self._covered[max(token.start, token.end - 1)])

    def before(self, position: int, at_most: int = 30) -> list[Token]:
        """The tokens of a sentence that come before a position."""
        end = start = self.index(position)
        while start > max(0, end - at_most) and not is_stop(self.tokens[start - 1]):
            start -= 1
        return self.tokens[start:end]

    def after(self, position: int, at_most: int = 30) -> list[Token]:
        """The tokens of a sentence from a position on, with its stop."""
        end = start = self.index(position)
        while end < min(len(self.tokens), start + at_most):
            end += 1
            if is_stop(self.tokens[end - 1]):
                break
        return self.tokens[start:end]


def is_stop(token: Token) -> bool:
    return token.kind == MARK and token.text in STOPS
