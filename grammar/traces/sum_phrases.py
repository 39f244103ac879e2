"""Finds the phrases of a worked addition among its words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, groupby, pairwise

from .sum_patterns import PHRASES
from .sum_words import Word

_CONDITIONS = frozenset(("if", "when", "whenever", "wherever", "where", "any", "necessary", "needed", "each", "every"))
_OF_THE_RULE = frozenset(("1", "9", "10"))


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
        sources = ["from", "in"] if self.has("L") else ["from"]
        sources = sources if self.kind in ("sum", "more", "digits") else []
        return [
            word
            for index, word in enumerate(self.words)
            if word.kind == "N" and not (index and self.words[index - 1].kind in sources)
        ]

    @property
    def place(self) -> int | None:
        return next((word.place for word in reversed(self.words) if word.kind == "P"), None)

    def has(self, *kinds: str) -> bool:
        return any(word.kind in kinds for word in self.words)


@cache
def _pattern() -> re.Pattern[str]:
    def compiled(pattern: str) -> str:
        tight = re.sub(r"[A-Za-z]+|\s+", lambda name: "" if name[0].isspace() else f"(?:{name[0]} )", pattern)
        grouped = re.sub(r"\((?!\?)", "(?:", tight)
        return grouped.replace("~", "(?:[a-z]++ )").replace("(?:N )", "(?:[NY] )")

    return re.compile(
        r"(?<![^ ])(?:" + "|".join(f"({compiled(' | '.join(forms))})" for forms in PHRASES.values()) + ")"
    )


def find_phrases(words: list[Word]) -> Iterator[Phrase]:
    kinds, line = list(PHRASES), "".join(["Y " if word.digits in ("0", "1") else f"{word.kind} " for word in words])
    index_at = {
        offset: index for index, offset in enumerate(accumulate([len(word.kind) + 1 for word in words], initial=0))
    }
    for found in _pattern().finditer(line):
        first, last = index_at[found.start()], index_at[found.end()]
        yield Phrase(kinds[(found.lastindex or 1) - 1], words[first:last], first)


def is_whole(phrase: Phrase, words: list[Word]) -> bool:
    """Whether a phrase that opens with a number is not the end of a longer calculation: `20 - 7 + 6`."""
    if phrase.words[0].kind not in ("N", "L", "A"):
        return True
    before = [word.kind for word in words[max(0, phrase.index - 6) : phrase.index] if word.kind != "L"]
    if phrase.words[0].kind == "A" or before[-1:] == ["E"]:
        return before[-2:] not in (["N", "E"], ["R", "E"], ["Z", "E"]) or phrase.kind not in ("sum", "split")
    return before[-1:] not in (["A"], ["O"], ["M"], ["D"], ["plus"]) or phrase.kind not in (
        "sum",
        "split",
        "listed",
        "remainder",
        "quotient",
    )


def without_general_rules(words: list[Word]) -> list[Word]:
    """ "If a column makes 10 or more, carry 1" is about no column."""
    kept: list[Word] = []
    for _, group in groupby(words, key=lambda word: word.kind in ("S", "Z", "B", "K")):
        sentence = list(group)
        kinds = {word.kind for word in sentence}
        numerals = {
            word.numeral
            for word, after in pairwise([*sentence, sentence[0]])
            if word.kind == "N" and after.kind[:5] != "digit"
        }
        is_general = (
            kinds & _CONDITIONS
            and sentence[0].kind != "no"
            and "carry" in kinds
            and kinds.isdisjoint(("A", "E", "plus"))
            and numerals <= _OF_THE_RULE
        )
        kept += [Word("rule", sentence[0].start, sentence[-1].end)] if is_general else sentence
    return kept
