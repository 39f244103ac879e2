"""Finds the phrases of a worked addition among its words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from .prefixes import PrefixMatcher
from .sum_words import Word

_CONDITIONS = frozenset(("if", "when", "whenever", "wherever", "where", "any", "necessary", "needed", "each", "every"))
_OF_THE_RULE = frozenset(("1", "9", "10"))
_OPERATORS = ("+", "%", "//", "OPERATOR")
_CALCULATIONS = ("sum", "split", "listed", "remainder", "quotient")
_JOINS = ("+", "plus", "and", "with", "to", ",")


class Term(NamedTuple):
    value: int | None
    """None for "the carry"."""
    is_carry: bool = False
    unit: int | None = None
    """The place in "4 tens"."""


@dataclass(frozen=True, slots=True)
class Phrase:
    kind: str
    words: list[Word]
    index: int
    """Of its first word, among all the words."""

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end

    @property
    def numbers(self) -> list[Word]:
        """Without those that only say where a digit comes from: "6 (from 696)"."""
        sources = ["from", "in"] if self.has("(") else ["from"]
        sources = sources if self.kind in ("sum", "more", "digits") else []
        return [
            word
            for index, word in enumerate(self.words)
            if word.kind == "NUMBER" and not (index and self.words[index - 1].kind in sources)
        ]

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end

    @property
    def place(self) -> int | None:
        return next((word.place for word in reversed(self.words) if word.kind == "PLACE"), None)

    def has(self, *kinds: str) -> bool:
        return any(word.kind in kinds for word in self.words)

    def sides(self) -> list[list[Term]]:
        """Of a sum. A result is a side with one term."""
        sides: list[list[list[Word]]] = [[[]]]
        kinds, in_note = [*(word.kind for word in self.words), "", ""], False
        for at, word in enumerate(self.words):
            term, kind, following = sides[-1][-1], word.kind, kinds[at + 1]
            # `carry = 1 + ...` names the carry, where in `3 + carry = 4` the sign gives the result.
            names_carry = kinds[at - 1] in ("carry", "in", "over") and kind in ":=" and "NUMBER" in kinds[at + 2 :]
            if kind in ("(", ")"):
                in_note = kind == "(" and kinds[at - 1] in ("NUMBER", "PLACE") and following not in _JOINS
            elif (in_note and kind != "+") or names_carry or (kind, following) == ("is", "carried"):
                term.append(word)
            elif kind in ("=", "→", "is", ":", "or", "as", "into") or (kind in ("add", "total") and following != "of"):
                sides.append([[]])
            elif kind in _JOINS or (kind == "NUMBER" and kinds[at - 1] == "PLACE"):
                sides[-1].append([word])
            else:
                term.append(word)
        read = [list(filter(None, map(_term, side))) for side in sides]
        return [side for side in read if side]


def _term(words: list[Word]) -> Term | None:
    kinds = ["", *(word.kind for word in words), ""]
    at = next((at for at in range(len(words)) if kinds[at + 1] == "NUMBER" and kinds[at] != "from"), None)
    is_carry = "carry" in kinds or "carried" in kinds or ("from" in kinds and "previous" in kinds)
    if at is None:
        return Term(None, is_carry=True) if is_carry else None
    return Term(words[at].value, is_carry, words[at + 1].place if kinds[at + 2] == "PLACE" else None)


@cache
def _matcher() -> PrefixMatcher:
    return PrefixMatcher(Path(__file__).with_name("column_talk.lark").read_text(encoding="utf-8"), "phrase")


def find_phrases(words: list[Word]) -> Iterator[Phrase]:
    terminals, at = [_terminals(word.kind, is_bit=word.digits in ("0", "1")) for word in words], 0
    while at < len(words):
        kind, end = _matcher().longest(terminals, at) or ("", at + 1)
        if kind and not (at and _is_cut_off(kind, words, at)):
            yield Phrase(kind, words[at:end], at)
        at = end


def _terminals(kind: str, *, is_bit: bool) -> tuple[str, ...]:
    return (kind, "BIT") if is_bit else (kind, "WORD") if kind.islower() else (kind,)


def _is_cut_off(kind: str, words: list[Word], at: int) -> bool:
    """Whether a phrase is only the end of a longer calculation: `20 - 7 + 6`."""
    first, before = words[at].kind, [word.kind for word in words[max(0, at - 6) : at] if word.kind != "("]
    if kind == "number":
        return words[at - 1].kind in ("=", *_OPERATORS)
    if first == "+" or (first in ("NUMBER", "(") and before[-1:] == ["="]):
        return kind in ("sum", "split") and before[-2:] in (["NUMBER", "="], [")", "="], ["BREAK", "="])
    return first in ("NUMBER", "(") and kind in _CALCULATIONS and bool(before) and before[-1] in ("plus", *_OPERATORS)


def without_general_rules(words: list[Word]) -> list[Word]:
    """ "If a column makes 10 or more, carry 1" is about no column."""
    kept: list[Word] = []
    for _, group in groupby(words, key=lambda word: word.kind in (".", "BREAK", "|", ":")):
        sentence = list(group)
        kinds = {word.kind for word in sentence}
        numerals = {
            word.numeral
            for word, after in pairwise([*sentence, sentence[0]])
            if word.kind == "NUMBER" and after.kind[:5] != "digit"
        }
        is_general = (
            kinds & _CONDITIONS
            and sentence[0].kind != "no"
            and "carry" in kinds
            and kinds.isdisjoint(("+", "=", "plus"))
            and numerals <= _OF_THE_RULE
        )
        kept += [Word("rule", sentence[0].start, sentence[-1].end)] if is_general else sentence
    return kept
