"""What a question asks for, as far as its words show: a thing counted, a named unknown, a unit, a bound."""

import re
from functools import lru_cache
from typing import Final

from ..math.units import Measure, measure_of
from .phrases import ASKS_LEAST, ASKS_MOST
from .sentences import words_of

_LONGEST: Final = 3000
_ASKS = re.compile(
    r"(?:^|, )(?:how|what|which|find|determine|calculate|compute|give|express|write|convert|evaluate|solve|list"
    r"|combien|wie"
    r"|cu[áa]nt|quant|quel|сколько)|多少|几|求"
)
_COUNTED = re.compile(r"\bhow many ((?:[a-z'-]+ ?){1,4})")
_ENDS_NOUN: Final = frozenset(
    """do does did is are was were will would can could should must has have had in on at to for of that who he she
    they it there and or with""".split()  # noqa: SIM905
)
_GRAMMAR_WORDS: Final = _ENDS_NOUN | frozenset("the how many much what which find his her their this".split())  # noqa: SIM905
_WORD = re.compile(r"[^\W\d]{3,}")
_IN_UNIT = re.compile(
    r"\bin (?:terms of )?((?:square |cubic )?[a-z]+(?:(?: per |/)[a-z]+)?)(?=[ ]?[.?,)]|$| (?:of|is|does|did|will)\b)"
)
_UNKNOWN = re.compile(
    r"\b(?:find|for|what|determine|compute|calculate)(?: is)?(?: the)?(?: values?(?: of)?)? ([a-z])(?= ?[.?,]|$"
    r"| (?:if|when|is|does|such|given)\b)"
)
_NUMERAL = re.compile(r"[0-9]+(?:[.,][0-9]+)*")


def _digits(numeral: str) -> str:
    """The same for `1,250.50` and `1.250,5`."""
    if numeral.isdecimal():
        return numeral
    return re.sub("[.,]", "", re.sub(r"[.,](?:0{1,2}|([0-9])0)$", r"\1", numeral))


def _stems(words: str) -> frozenset[str]:
    return frozenset([word[:4].rstrip("s") for word in _WORD.findall(words) if word not in _GRAMMAR_WORDS])


class Request:
    def __init__(self, question: str) -> None:
        self.question = question[-_LONGEST:]
        self.words = words_of(self.question)
        self.numerals = frozenset([_digits(each) for each in _NUMERAL.findall(self.question)])
        sentences = re.split(r"(?<=[.?。？]) ?(?![0-9])", self.words)
        asking = next((at for at in range(len(sentences)) if sentences[at].endswith(("?", "？"))), None)
        if asking is None:
            asking = next((at for at in range(len(sentences)) if _ASKS.search(sentences[at])), len(sentences) - 1)
        self.ask = " ".join(sentences[asking:])
        """From the sentence that asks to the end."""
        self._stems = _stems(sentences[asking])
        counted = _COUNTED.search(self.ask)
        nouns = counted[1].split() if counted else []
        self.nouns = nouns[: next((at for at in range(len(nouns)) if nouns[at] in _ENDS_NOUN), len(nouns))]
        unknown = _UNKNOWN.search(self.ask)
        self.unknown = unknown[1] if unknown else None

    def gives(self, numeral: str) -> bool:
        return _digits(numeral) in self.numerals

    def words_asked_in(self, clause: str) -> int:
        """How many of the words that ask a clause repeats."""
        return len(_stems(clause) & self._stems)

    def counts(self, unit: str) -> bool:
        """Whether a value with this label is of the kind asked for."""
        if unit in ("$", "dollars"):
            return "dollars" in self.nouns or (not self.nouns and "how much" in self.ask)
        if unit == "%":
            return self.wants_percent()
        if (measure := measure_of(unit)) and measure == self.measure():
            return True
        labels = {word.removesuffix("s") for word in unit.lower().split()}
        return bool(self.nouns) and self.nouns[-1].removesuffix("s") in labels

    def wants_percent(self) -> bool:
        return (
            re.search(r"(?<![0-9] )(?<![0-9])(?:per ?cent|%)|pourcent|prozent|porcent|процент|百分", self.ask)
            is not None
        )

    def wants_bound(self, *, least: bool) -> bool:
        return (ASKS_LEAST if least else ASKS_MOST).search(self.ask) is not None

    def measure(self) -> Measure | None:
        """The unit that a bare gold is in. "How many hours and minutes" names none."""
        named = [found[1] for found in _IN_UNIT.finditer(self.ask)][::-1]
        if self.nouns and f"{self.nouns[-1]} and " not in self.ask:
            named.append(" ".join([word for word in self.nouns if word not in ("more", "fewer", "total")]))
        return next((measure for name in named if (measure := measure_of(name))), None)


request_of: Final = lru_cache(maxsize=2048)(Request)
