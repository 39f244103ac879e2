"""Finds the numbers in a text without reading its mathematics."""

import re
import string
from collections.abc import Iterator
from typing import Final

from ..limits import MAX_DIGITS
from ..math.rationals import Fraction
from .numerals import NUMBER_WORDS, SCALES, SPELLED, read_number, whole

_NUMERAL = re.compile(
    r"(?=[0-9.¼-¾⅐-⅞])((?:[0-9]{1,3}(?:(?:,|\{,\}|,\\!|\\,| )[0-9]{3})++(?![0-9])|[0-9]++)(?:\.[0-9]++)?"
    r"|\.[0-9]++|[¼-¾⅐-⅞])"
    rf"(?: ({'|'.join(SCALES)})\b)?"
)
_FRACTION = re.compile(
    r"(?:([0-9]{1,9}) ?)??(?:(?<![0-9])([0-9]{1,9})/([0-9]{1,9})|\\[dt]?frac\{([0-9]{1,9})\}\{([0-9]{1,9})\})"
)
_PUNCTUATION: Final = str.maketrans(string.punctuation, " " * len(string.punctuation))
_GOES_ON = re.compile(f"-| (?:and|{'|'.join(SCALES)}|[a-z]+(?:th|ths|rd|rds|rters?) |half|(?<=ty ))")
_COUNTS = {"dozen": 12, "pair": 2, "couple": 2, "both": 2, "single": 1, "quadruple": 4, "score": 20, "decade": 10}
_COUNTS |= {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9}
_COUNTS |= {"tenth": 10, "doubled": 2, "tripled": 3, "quadrupled": 4, "twin": 2, **SCALES}
_COUNTS |= {f"{word}s": count for word, count in _COUNTS.items()}
_NUMBER_WORDS: Final = NUMBER_WORDS.union(_COUNTS)


def numbers_in(text: str) -> set[Fraction]:
    """Every number that the text holds, in digits or in words. A fraction gives its parts too."""
    return {*_in_digits(text), *_in_fractions(text), *_in_words(text.lower())}


def _in_digits(text: str) -> Iterator[Fraction]:
    for numeral, scale in dict.fromkeys(_NUMERAL.findall(text)):
        if len(numeral) <= MAX_DIGITS:
            value = read_number(numeral, 0, 0).value
            yield value
            if scale:
                yield value * SCALES[scale]
            if not numeral.isdecimal():  # 100,200 may be two numbers
                yield from [Fraction(whole(part)) for part in numeral.replace(",", " ").split(" ") if part.isdecimal()]


def _in_fractions(text: str) -> Iterator[Fraction]:
    for found in _FRACTION.finditer(text) if "/" in text or "frac" in text else ():
        top, bottom = [int(part) for part in found.groups()[1:] if part]
        if bottom:
            yield from (Fraction(top, bottom), int(found[1] or 0) + Fraction(top, bottom))


def _in_words(lower: str) -> Iterator[Fraction]:
    if " and a half" in lower:
        yield Fraction(3, 2)
    for word in _NUMBER_WORDS.intersection(lower.translate(_PUNCTUATION).split()):
        if word in _COUNTS:
            yield Fraction(_COUNTS[word])
        if word in NUMBER_WORDS:
            yield read_number(word, 0, 0).value
            yield from _opening_with(word, lower)


def _opening_with(word: str, lower: str) -> Iterator[Fraction]:
    at = lower.find(word)
    while at >= 0:
        spelled = SPELLED.match(lower, at) if _GOES_ON.match(lower, at + len(word)) else None
        if spelled and spelled[0] != word:
            yield read_number(spelled[0], 0, 0).value
        at = lower.find(word, at + len(word))
