"""Finds the numbers in a text without reading its mathematics."""

import re
import string
from collections.abc import Iterator

from .limits import MAX_DIGITS
from .numerals import NUMBER_WORDS, SCALES, SPELLED, read_number, whole
from .rationals import Fraction

_NUMERAL = re.compile(
    r"(?=[0-9.¼-¾⅐-⅞])((?:[0-9]{1,3}(?:(?:,|\{,\}|,\\!|\\,| )[0-9]{3})++(?![0-9])|[0-9]++)(?:\.[0-9]++)?"
    r"|\.[0-9]++|[¼-¾⅐-⅞])"
    rf"(?: ({'|'.join(SCALES)})\b)?"
)
_FRACTION = re.compile(
    r"(?:([0-9]{1,9}) ?)??(?:(?<![0-9])([0-9]{1,9})/([0-9]{1,9})|\\[dt]?frac\{([0-9]{1,9})\}\{([0-9]{1,9})\})"
)
_PUNCTUATION = str.maketrans(string.punctuation, " " * len(string.punctuation))
_GOES_ON = f"(?:and|{'|'.join(SCALES)}|[a-z]+(?:th|ths|rd|rds|rters?) |half|(?<=ty ))"
_COUNTS = {"dozen": 12, "pair": 2, "couple": 2, "both": 2, "single": 1, "quadruple": 4, "score": 20, "decade": 10}
_COUNTS |= {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9}
_COUNTS |= {"tenth": 10, "doubled": 2, "tripled": 3, "quadrupled": 4, "twin": 2, **SCALES}
_COUNTS |= {f"{word}s": count for word, count in _COUNTS.items()}


def numbers_in(text: str) -> Iterator[Fraction]:
    """Every number that the text holds, in digits or in words. A fraction yields its parts too."""
    for numeral, scale in dict.fromkeys(_NUMERAL.findall(text)):
        if len(numeral) <= MAX_DIGITS:
            value = read_number(numeral, 0, 0).value
            yield from (value, value * SCALES[scale]) if scale else (value,)
            if not numeral.isdecimal():  # 100,200 may be two numbers
                yield from (Fraction(whole(part)) for part in re.split("[, ]", numeral) if part.isdecimal())
    for found in _FRACTION.finditer(text) if "/" in text or "frac" in text else ():
        top, bottom = (int(part) for part in found.groups()[1:] if part)
        if bottom:
            yield from (Fraction(top, bottom), int(found[1] or 0) + Fraction(top, bottom))
    lower = text.lower()
    words = set(lower.translate(_PUNCTUATION).split())
    if " and a half" in lower:
        yield Fraction(3, 2)
    yield from (Fraction(_COUNTS[word]) for word in words & _COUNTS.keys())
    for word in words & NUMBER_WORDS:
        yield read_number(word, 0, 0).value
        for place in re.finditer(rf"{word}(?:-| {_GOES_ON})", lower):
            if (spelled := SPELLED.match(lower, place.start())) and spelled[0] != word:
                yield read_number(spelled[0], 0, 0).value
