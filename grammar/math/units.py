"""The units whose sizes are fixed, for reading `2 hours + 30 minutes` and `1.5 million`."""

import re
from functools import lru_cache
from typing import Final, NamedTuple

from ..tokens.numerals import SCALES
from .rationals import Fraction, fraction_of


class Measure(NamedTuple):
    dimension: str
    size: Fraction


_SIZES: Final = {
    "time": {
        "second sec s": "1",
        "minute min": "60",
        "hour hr h": "3600",
        "day": "86400",
        "week wk": "604800",
    },
    "calendar": {"month mo": "1", "year yr": "12", "decade": "120", "century centuries": "1200"},
    "length": {
        "millimeter millimetre mm": "0.001",
        "centimeter centimetre cm": "0.01",
        "meter metre m": "1",
        "kilometer kilometre km": "1000",
        "inch inches": "0.0254",
        "foot feet ft": "0.3048",
        "yard yd": "0.9144",
        "mile mi": "1609.344",
    },
    "mass": {
        "milligram mg": "0.001",
        "gram g": "1",
        "kilogram kilo kg": "1000",
        "ounce oz": "28.349523125",
        "pound lb": "453.59237",
    },
    "volume": {
        "milliliter millilitre ml": "1",
        "liter litre l": "1000",
        "teaspoon tsp": "4.92892159375",
        "tablespoon tbsp": "14.78676478125",
        "cup": "236.5882365",
        "pint": "473.176473",
        "quart qt": "946.352946",
        "gallon gal": "3785.411784",
    },
    "money": {
        "$ dollar usd euro": "1",
        "cent penny pennies": "0.01",
        "nickel": "0.05",
        "dime": "0.1",
        "quarter": "0.25",
    },
    "count": {"dozen": "12", "k": "1000", **{word: str(size) for word, size in SCALES.items()}},
}
_MEASURES: Final = {
    name: Measure(dimension, fraction_of(size))
    for dimension, units in _SIZES.items()
    for names, size in units.items()
    for name in names.split()
}
_MEASURES["mph"] = Measure("length/time", _MEASURES["mile"].size / 3600)
_FOREIGN_SCALES: Final = {
    word: 10**zeros
    for zeros, words in {
        3: "mil mille mila tausend duizend tysięcy тысяч тысячи тыс",
        4: "万",
        6: "millón millones milhão milhões milione milioni millionen mio miljoen milionów "
        "миллион миллиона миллионов млн",
        8: "亿",
    }.items()
    for word in words.split()
}
_UNIT = re.compile(r"(?:(square|sq|cubic) )?([^\s/^]*)(?:\^([23]))?(?:[^/]*?(?:/ ?|\bper |\ban? |\beach )(\w+))?")


def _simple(word: str) -> Measure | None:
    word = word.lower()
    return _MEASURES.get(word) or (_MEASURES.get(word[:-1]) if word.endswith("s") and len(word) > 2 else None)


@lru_cache(maxsize=4096)
def measure_of(unit: str) -> Measure | None:
    """The size of a label such as "minutes", "square feet" or "miles per hour"; None if it holds no known unit."""
    parts = _UNIT.match(re.sub(r"^(?:per|an?) ", "/", unit[:80]))
    if parts is None:
        return None
    top, bottom = _simple(parts[2]), _simple(parts[4] or "")
    power = int(parts[3] or {"square": 2, "sq": 2, "cubic": 3}.get(parts[1], 1))
    if top and power > 1:
        top = Measure(f"{top.dimension}^{power}", top.size**power)
    if bottom:
        return Measure(f"{top.dimension if top else ''}/{bottom.dimension}", (top.size if top else 1) / bottom.size)
    return top


def scale_of(unit: str) -> tuple[str, Fraction] | None:
    """The word that a label such as "million dollars" opens with, and its size, if it scales the number."""
    word = unit[:1] if unit[:1] in "万亿" else unit.partition(" ")[0].lower().rstrip(".")
    if word in _FOREIGN_SCALES:
        return word, Fraction(_FOREIGN_SCALES[word])
    measure = _simple(word) if unit != "K" else None
    return (word.removesuffix("s"), measure.size) if measure and measure.dimension == "count" else None


def sizes_in(dimension: str) -> set[Fraction]:
    return {measure.size for measure in _MEASURES.values() if measure.dimension == dimension}


def is_measure(word: str) -> bool:
    return _simple(word) is not None


def is_smaller_measure(word: str, than: str) -> bool:
    small, large = _simple(word), _simple(than)
    return bool(small and large and small.dimension == large.dimension != "count" and small.size < large.size)


def measures_named(words: frozenset[str]) -> list[Measure]:
    """The units that occur among some lower-case words. Single letters are too often something else."""
    return [measure for name, measure in _MEASURES.items() if len(name) > 1 and (name in words or f"{name}s" in words)]
