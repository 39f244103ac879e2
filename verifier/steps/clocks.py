"""Tells arithmetic on times of day, which goes round the dial, from arithmetic on ratios."""

import re

from ...grammar.math.nodes import Call, Sum, core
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
