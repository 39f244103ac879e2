"""A text under check: its tokens, which of them are accounted for, and the numbers that are known."""

from functools import lru_cache
from typing import Final

from ...grammar.math.rationals import Fraction
from .scan import MARK, NUMBER, WORD, Token, scan
from .values.algebra import Scalar
from .values.arrays import Value
from .values.atom import Atom
from .values.budget import Budget, work_for_a_character

STOPS: Final = frozenset(".!?\n")


class Question:
    def __init__(self, text: str) -> None:
        tokens = scan(text)
        self.words = frozenset([token.text for token in tokens if token.kind == WORD])
        self.stems = frozenset(map(_stem, self.words))
        self.numerals = [token for token in tokens if token.kind == NUMBER and len(token.text) < 600]
        self.sentences: list[set[Fraction]] = [set()]
        """The numbers of each."""
        self.amounts: set[tuple[Fraction, str]] = set()
        """Each number with the stem of each of the two words after it."""
        self.tokens, self.texts = tokens, [token.text for token in tokens]
        for at, token in enumerate(tokens):
            if token.kind == NUMBER and len(token.text) < 600:
                self.sentences[-1].add(token.value)
                self.amounts.update([(token.value, _stem(each.text)) for each in tokens[at + 1 : at + 3]])
            elif is_stop(token) and self.sentences[-1]:
                self.sentences.append(set())


def _stem(word: str) -> str:
    return word.removesuffix("s")[:4]


_remembered: Final = lru_cache(maxsize=2048)(Question)


def read_question(text: str) -> Question:
    return _remembered(text) if len(text) < 2000 else Question(text)


class Page:
    def __init__(self, text: str, question: str = "") -> None:
        self.text = text
        self.question = read_question(question)
        self.tokens = scan(text)
        self._covered = bytearray(len(text) + 1)
        self.known: set[Fraction] = set()
        """The sizes of the givens, and of all that lines which hold have worked out from them."""
        self.sources: dict[Fraction, frozenset[Fraction]] = {}
        """The numbers that each result was worked out from, directly or not."""
        self.told: set[int] = set()
        """The starts of the results of steps in words, whose words have been read."""
        self.names: dict[str, Value] = {}
        """What the response's own names stand for."""
        self.functions: dict[str, tuple[tuple[Atom, ...], Scalar]] = {}
        """The response's own, each with its parameters."""
        self.counts: set[int] = {1, 2}
        """How many terms each sum has, which a number in words may be."""
        self.budget = Budget()
        self.budget.work += work_for_a_character(len(text)) * len(text)
        self._words: frozenset[str] | None = None

    @property
    def words(self) -> frozenset[str]:
        """Of the text and the question."""
        if self._words is None:
            self._words = self.question.words.union([token.text for token in self.tokens if token.kind == WORD])
        return self._words

    def knows(self, value: Fraction) -> bool:
        return abs(value) in self.known

    def is_in_question(self, word: str) -> bool:
        return _stem(word) in self.question.stems

    def is_given(self, value: Fraction, noun: str) -> bool:
        return (value, _stem(noun)) in self.question.amounts

    def quotes(self, values: list[Fraction]) -> bool:
        """Whether one sentence of the question has all these numbers. A 1 may go unwritten."""
        return any(each.issuperset([value for value in values if value != 1]) for each in self.question.sentences)

    def index(self, position: int) -> int:
        """Of the first token that starts at a position or after it."""
        low, high = 0, len(self.tokens)
        while low < high:  # Compiled, this is several times as quick as `bisect`.
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.tokens[middle].start < position else (low, middle)
        return low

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
