"""Numerals to exact values and back, at any length."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import Final

from ..limits import MAX_DIGITS, LimitError
from ..math.nodes import Number
from ..math.rationals import Fraction

_SMALL_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_SMALL: Final = dict(zip(f"{_SMALL_WORDS} seventeen eighteen nineteen".split(), range(20), strict=True))
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8}
_PARTS |= {"ninth": 9, "tenth": 10}
SCALES: Final = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
MULTIPLIERS = {"half": Fraction(1, 2), "twice": Fraction(2), "double": Fraction(2), "thrice": Fraction(3)}
MULTIPLIERS |= {"triple": Fraction(3), "doubling": Fraction(2), "tripling": Fraction(3), "halving": Fraction(1, 2)}
NUMBER_WORDS: Final = frozenset((*_SMALL, *_TENS, *MULTIPLIERS))

_BELOW_HUNDRED = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(list(_SMALL)[1:10])}))?|{'|'.join(_SMALL)})\b"
SPELLED = re.compile(
    rf"(?:{_BELOW_HUNDRED}|a(?= (?:{'|'.join(_PARTS)}) of| (?:{'|'.join(SCALES)})\b))"
    rf"(?:[- ](?:{'|'.join(_PARTS)})s?\b| and a half\b"
    rf"|(?: (?:{'|'.join(SCALES)})\b(?: {_BELOW_HUNDRED}| and {_BELOW_HUNDRED}(?! hundred))?){{0,6}})"
    rf"|(?:{'|'.join(MULTIPLIERS)})\b",
    re.IGNORECASE | re.ASCII,
)
_DECIMAL = re.compile(r"(\d*)(?:\.(\d*)(?:\\(?:overline|bar|dot)\{?(\d+)\}?)?)?(?:[eE]([-+]?\d+))?")
_GROUPING = re.compile(r"\{,\}|\\[,! ]|[,\s\u200b]")
_UNFINISHED = re.compile(r"(?:\.\.\.|…|\\[lc]?dots)$")
_MIXED = re.compile(r"(\d+)\s(?:and )?(\d+)/(\d+)")
_INT_DIGITS: Final = 600  # int() refuses long text, and a program may set that limit as low as 640.


def whole(digits: str) -> int:
    """`int(digits)` without Python's limit on length, which is not a library's to change."""
    if len(digits) <= _INT_DIGITS:
        return int(digits or "0")
    if len(digits) > MAX_DIGITS:
        raise LimitError("MAX_DIGITS", MAX_DIGITS)
    low = len(digits) // 2
    scale: int = 10**low
    return whole(digits[:-low]) * scale + whole(digits[-low:])


def read_number(text: str, start: int, end: int) -> Number:
    """The number that a NUMBER token spells."""
    if len(text) < 10 and text.isdecimal():
        return Number(start, end, Fraction(int(text)), text)
    value, places, unfinished = (_remembered_value if len(text) < 40 else _value)(text)
    return Number(start, end, value, text.replace("\u200b", ""), places, unfinished)


def _value(text: str) -> tuple[Fraction, int, bool]:
    """A numeral's value, its decimal places, and whether digits were left off."""
    if text.isdecimal():
        return Fraction(whole(text)), 0, False
    if text[0].isalpha():
        return _spelled(text.lower()), 0, False
    if mixed := _MIXED.fullmatch(text.replace("a half", "1/2")):
        return whole(mixed[1]) + Fraction(whole(mixed[2]), whole(mixed[3])), 0, False
    if unicodedata.category(text[-1]) == "No":
        top, bottom = unicodedata.normalize("NFKC", text[-1]).split("⁄")
        return whole(text[:-1].strip()) + Fraction(int(top), int(bottom)), 0, False
    digits, unfinished = _UNFINISHED.subn("", text)
    parts = _DECIMAL.fullmatch(_GROUPING.sub("", digits))
    if parts is None:
        raise ValueError(f"not a numeral: {text!r}")
    before, after, repeating, exponent = parts.groups("")
    if len(exponent) > 7 or abs(shift := int(exponent or 0)) > MAX_DIGITS:
        raise LimitError("MAX_DIGITS", MAX_DIGITS)
    value = Fraction(whole(before + after))
    if repeating:
        value += Fraction(whole(repeating), 10 ** len(repeating) - 1)
    places = len(after) - shift
    value = value / 10**places if places >= 0 else value * 10**-places
    return value, 0 if repeating else places, bool(unfinished)


_remembered_value = lru_cache(maxsize=4096)(_value)


def _spelled(text: str) -> Fraction:
    if text in MULTIPLIERS:
        return MULTIPLIERS[text]
    if text.endswith(" and a half"):
        return _spelled(text.removesuffix(" and a half")) + Fraction(1, 2)
    total = group = 0
    for word in re.split("[- ]", text):
        if part := _PARTS.get(word.removesuffix("s")):
            return Fraction(group, part)
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group += (word == "a") or _SMALL.get(word) or _TENS.get(word, 0)
    return Fraction(total + group)


def write_number(value: Fraction) -> str:
    """An integer, a short exact decimal, or a fraction. Very long ones are described instead."""
    top, bottom = value.numerator, value.denominator
    if bottom == 1 and abs(top) < 10**18:
        return str(top)
    bits = max(top.bit_length(), bottom.bit_length())
    if bits > 40_000:
        return f"a number of about {bits * 30103 // 100_000:,} digits"
    if bottom == 1:
        return str(Decimal(top))
    if 10**12 % bottom:
        return f"{Decimal(top)}/{Decimal(bottom)}"
    return write_decimal(value, 12).rstrip("0")


def write_decimal(value: Fraction, places: int) -> str:
    """The value cut off after so many places."""
    units, rest = divmod(int(abs(value) * 10**places), 10**places)
    return f"{'-' if value < 0 else ''}{Decimal(units)}.{str(Decimal(rest)).zfill(places)}"
