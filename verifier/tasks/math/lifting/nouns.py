"""What a number counts, by the words beside it. This tells equal numbers apart."""

import re
from typing import Final

from .....grammar.math.units import is_measure, measure_of
from ....checker.words import CONJUNCTIONS, COPULAS, FILLERS, JOINERS, PREPOSITIONS

_WORDS = re.compile(r"(?:\\text\{|\\[,)]|[*}\- ])*+((?:[A-Za-z]{2,20}+[ -]?){1,3})")
_NO_NOUNS = FILLERS.union(CONJUNCTIONS, COPULAS, JOINERS, PREPOSITIONS, ("each", "every", "he", "she", "they", "left"))
_PLURALS: Final = ("s", "children", "people", "men", "fish", "sheep", "deer", "mice", "geese", "teeth")
_SKIPPED: Final = ("", "more", "fewer", "less")


def noun_at(text: str, start: int, end: int) -> str:
    """The stem of the plural or the measure after the number at a span; `$` or `%`; or nothing.

    >>> [noun_at("3 more red hats, 3 of them, $3", start, start + 1) for start in (0, 17, 29)]
    ['hat', '', '$']
    """
    if "$" in text[max(0, start - 1) : end] and not text.startswith("$", end):
        return "$"
    if text[end - 1 : end + 2].count("%") or text.startswith(" percent", end):
        return "%"
    words = []
    for word in re.split("[ -]", found[1].lower()) if (found := _WORDS.match(text, end)) else ():
        if word in _NO_NOUNS:
            break
        words += [word] * (word not in _SKIPPED)
    return stem(next((word for word in words if word.endswith(_PLURALS) or is_measure(word)), ""))


def stem(word: str) -> str:
    """Every spelling of a measure has one stem, which has a space in it."""
    if word in ("$", "dollar", "dollars"):
        return "$"
    return f"{measure.size} {measure.dimension}" if (measure := measure_of(word)) else word.removesuffix("s")[:4]
