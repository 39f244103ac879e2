"""The numbers that a question may take as known, each with the words that cue it."""

import re
from typing import Final, Literal

from .....grammar.math.rationals import Fraction, fraction_of
from .terms import Span

_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_MONTHS = "january february march april june july august september october november december"
_PERCENT = "% percent percentage"
_CENTS = "cent ¢ penny pennies nickel dime quarter"

_UNITS: Final = {
    # Each converts between the units on its two sides.
    "60": ("hour hourly mph hr minute min", "minute min second"),
    "24": ("day daily", "hour hourly"),
    "7": ("week weekly", "day daily everyday night morning"),
    "12": ("year yearly annual annually foot feet", "month monthly inch inches"),
    "52": ("year yearly annual annually", "week weekly"),
    "365": ("year yearly annual annually", "day daily"),
    "1000": ("kilogram kg kilometer km liter litre", "gram meter milliliter ml"),
    "16": ("pound lb gallon", "ounce oz cup"),
}
_CUES: Final = {
    "1": f"1 one a an another single each every per once first last only both he she i his her their {_PERCENT}",
    "2": "both pair couple twin round back return again perimeter rectangle rectangular triangle weekend each parent "
    "bicycle bike motorcycle chicken duck bird human eye ear hand wing shoe sock biweekly quart pint and",
    "3": "tricycle triangle triplet yard quarterly trio meal tablespoon",
    "3.14": "circle circular radius diameter circumference",
    "4": "month monthly quarter quarterly square car truck leg wheel tire paw dog cat cow horse pig sheep goat gallon",
    "5": f"weekday weekend workday workweek school work nickel pentagon finger toe {_DAYS}",
    "6": f"hexagon hexagonal cube insect ant bee beetle semiannual {_DAYS}",
    "7": f"week weekly everyday {_DAYS}",
    "8": "spider octopus octagon octuplet cup pint",
    "10": "decade dime millimeter finger toe",
    "12": "dozen year yearly annual annually monthly foot feet inch inches midnight",
    "14": "fortnight",
    "16": "pound ounce gallon",
    "20": "score",
    "24": "day daily hour",
    "25": "quarter",
    "26": "alphabet",
    "28": "february",
    "30": f"month monthly {_MONTHS}",
    "31": _MONTHS,
    "36": "yard",
    "52": "year yearly annual annually deck",
    "60": "hour hourly minute second mph hr min",
    "90": "angle",
    "100": f"{_PERCENT} {_CENTS} century centuries centimeter cm probability",
    "180": "angle triangle",
    "360": "angle circle",
    "365": "year yearly annual annually",
    "1000": "kilogram kg kilometer km liter litre milliliter ml gram milligram mg ton kilowatt",
    "2000": "ton",
    "5280": "mile",
}
_COUNTING: Final = frozenset(("average", "mean", "equally", "evenly", "split", "share", "shared", "among"))
"""These cue the count of the things that the question lists."""
_LARGEST_COUNT: Final = 12
_ITEM = r"(?:[^\s,.]+ ){0,3}[^\s,.]+"
_LIST = re.compile(rf", {_ITEM}(?:, {_ITEM}){{0,9}},? and ")
_ONE = re.compile(r"1(?<![0-9.,]1)(?![0-9])")
_ONLY_LETTERS: Final = bytes([code if bytes([code]).islower() else ord(" ") for code in range(256)])
_BY_WORD: dict[str, list[Fraction]] = {}
for _value, _words in zip(map(fraction_of, _CUES), _CUES.values(), strict=True):
    for _word in _words.split():
        _BY_WORD.setdefault(_word, []).append(_value)
_SIDES: Final = {fraction_of(value): [side.split() for side in sides] for value, sides in _UNITS.items()}
_KNOWN: Final = {*_BY_WORD, *_COUNTING, *[word for sides in _SIDES.values() for side in sides for word in side]}
_SINGULAR: Final = {f"{word}s": word for word in _KNOWN} | {word: word for word in _KNOWN}
_SPELLINGS: Final = frozenset(map(str.encode, _SINGULAR))


Cue = tuple[Fraction, Span, Literal["conversion", "fact", "count"]]
"""A conversion has both its units named, and is as likely a source as a stated quantity. A count is the least."""


def cues_in(lowered: str) -> list[Cue]:
    """The constants that a lower-case question cues, those that convert first."""
    words = _known_words(lowered)
    cues: list[Cue] = []
    for value, sides in _SIDES.items():
        larger = [word for word in sides[0] if word in words]
        if larger and (smaller := [word for word in sides[1] if word in words]) and len({*larger, *smaller}) > 1:
            cues.append((value, words[larger[0]], "conversion"))
    if "dozen" in words:
        cues.append((Fraction(12), words["dozen"], "conversion"))
    for word, span in words.items():
        cues += [(known, span, "fact") for known in _BY_WORD.get(word, [])]
    for found in _LIST.finditer(lowered):
        cues.append((Fraction(found[0].removesuffix(" and ").rstrip(",").count(",") + 2), found.span(), "fact"))
    for word in sorted(_COUNTING.intersection(words))[:1]:
        cues += [(Fraction(count), words[word], "count") for count in range(2, _LARGEST_COUNT + 1)]
    return cues


def _known_words(lowered: str) -> dict[str, Span]:
    """Each in the singular, where it first stands."""
    letters = b" " + lowered.encode("ascii", "replace").translate(_ONLY_LETTERS) + b" "
    places = [(letters.find(b" " + each + b" "), each.decode()) for each in _SPELLINGS.intersection(letters.split())]
    places += [(lowered.index(sign), sign) for sign in "%¢" if sign in lowered]
    places += [(one.start(), "1")] if (one := _ONE.search(lowered)) else []
    words: dict[str, Span] = {}
    for start, word in sorted(places):
        words.setdefault(_SINGULAR[word], (start, start + len(word)))
    return words
