"""Tells arithmetic on times of day, which goes round the dial, from arithmetic on ratios."""

import re

from ...grammar.math.nodes import Call, Quantity, Sum, core, is_value
from ...grammar.math.rationals import Fraction
from ..checker.values.arrays import Value
from .findings import Link, Side
from .shorthand import measures

_OF_DAY = re.compile(r"(?:[ap]\.?m|o'clock)\b", re.IGNORECASE)
HALF_DAY = 12 * 3600


def tells_time(link: Link) -> bool:
    sides = link.left, link.right
    clock = any(isinstance(part, Call) and part.function == "clock" for side in sides for part in side.parts)
    in_hours = any(_OF_DAY.match(unit) for side in sides for unit in side.units)
    return in_hours or (clock and any(side.units or side.has(Sum) for side in sides))


def is_sum_of_times(link: Link) -> bool:
    """Whether every term is a time of day or a length of time, so that nothing is left to guess."""
    left = core(link.left.node)
    terms = [Side(node) for node in (*(left.operands if isinstance(left, Sum) else (left,)), link.right.node)]
    timed = (
        term.has(Call) or [each.dimension for each in measures(term)] == ["time"] for term in terms if term.is_value
    )
    return sum(timed) == len(terms) > 2 and any(term.units for term in terms)


def starts_from_a_time(link: Link) -> bool:
    """Whether the left side holds a time of day, and not only lengths of time."""
    clock = any(isinstance(part, Call) and part.function == "clock" for part in link.left.parts)
    return clock or any(map(_OF_DAY.match, link.left.units))


def mistakes_half_of_day(link: Link, first: Value, second: Value) -> bool:
    """For sides that agree on the dial, in seconds: whether am and pm tell them apart."""
    left, right = _to_24_hours(link.left), _to_24_hours(link.right)
    if len(left) != 1 or len(right) != 1 or not isinstance(first, Fraction) or not isinstance(second, Fraction):
        return False
    return (first + left[0] - second - right[0]) % (2 * HALF_DAY) != 0


def _to_24_hours(side: Side) -> list[int]:
    """For each time that is marked am or pm, the seconds to add."""
    marked = [part for part in side.parts if isinstance(part, Quantity) and re.match(r"(?i)[ap]\.?m\b", part.unit)]
    return [
        HALF_DAY * ((each.unit[0] in "pP") - (Side(each).numbers[0].value == 12)) for each in marked if is_value(each)
    ]
