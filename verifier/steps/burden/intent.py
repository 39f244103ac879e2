"""Whether the right side of a false link may be something other than the value of its left side."""

import math
import re

from ....grammar.math.nodes import (
    Call,
    Compound,
    Node,
    Number,
    Percent,
    Power,
    Product,
    Statement,
    core,
    literal,
    walk,
)
from ....grammar.math.rationals import Fraction
from ....grammar.math.units import scale_of, sizes_in
from ...checker.values.algebra import Formula, Scalar, divide, subtract, unknowns
from ...checker.values.enclosure import enclose
from ...checker.values.evaluation import Reading
from ...checker.values.functions import PI
from ..findings import Finding, Link, Side, undecided
from ..shorthand import measures, shown
from .charge import Charge, is_near

_PERIODS = {
    re.compile(words, re.IGNORECASE): period
    for words, period in {
        r"°|\\circ|degree|angle|bearing": 360,
        r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|of the week": 7,
        r"\bmonth \d|january|february|december": 12,
        r"parity": 2,
        r"borrow|\bcarr(?:y|ied)": 10,
    }.items()
}
_DROPS_THE_SIGN = re.compile(r"absolute|magnitude|\b(?:distance|loss)\b", re.IGNORECASE)
_CHANGE = re.compile(r"\W*(?:increase|decrease|more|less|gain|loss|discount|off)\b")
_LETTER_SCALES = {"K": 10**3, "k": 10**3, "M": 10**6, "B": 10**9}


def meant_otherwise(charge: Charge) -> Finding | None:
    link = charge.finding.compared or charge.link
    left, right = link.left.value, link.right.value
    if (
        link.relation not in "=≈"
        or link.statement.modulus
        or not isinstance(left, Scalar)
        or not isinstance(right, Scalar)
    ):
        return None
    if _is_a_turn_apart(left, right, link, charge):
        return undecided("other_arithmetic", "its sides are a whole number of turns apart")
    if _is_rounded(link, charge):
        return undecided("imprecise", "its result may be rounded")
    if not isinstance(left, Fraction) or not isinstance(right, Fraction) or not left:
        return None
    if link is not charge.link and charge.left.lone_name and charge.right.is_value and charge.is_first:  # A solution.
        is_percentage = 100 in (left / (right or left), right / left) and bool(charge.context.found("%|percent"))
        is_converted = is_percentage or _is_in_another_unit(left, right, link)
        return undecided("fragment", "its value may be in another unit") if is_converted else None
    if charge.has_unknowns:
        return None
    if _is_in_another_unit(left, right, link) or _is_derived(left, right, link, charge):
        return undecided("fragment", "its result may be in another unit, or be derived from the value")
    if _is_one_of_a_list(charge):
        return undecided("fragment", "the lines beside it pair their sides in the same way")
    return None


def _is_a_turn_apart(left: Scalar, right: Scalar, link: Link, charge: Charge) -> bool:
    """`350° + 20° = 10°`, `17π/6 = 5π/6`."""
    budget = charge.context.scope.budget
    if not isinstance(left, Fraction) or not isinstance(right, Fraction):
        turns, reduced = [enclose(divide(each, PI, budget)) for each in (subtract(left, right, budget), right)]
        is_reduced = reduced is not None and -1 < reduced[0] < 2 and _has_only_pi(link.left)
        return is_reduced and turns is not None and math.floor(turns[1] / 2) >= math.ceil(turns[0] / 2)
    periods = [period for words, period in _PERIODS.items() if abs(right) < period and charge.nearby(words)]
    return any((left - right) % period == 0 or (period == 10 and abs(left - right) == 1) for period in periods)


def _has_only_pi(side: Side) -> bool:
    return not side.has(Power) and {part.function for part in side.parts if isinstance(part, Call)} == {"pi"}


def _is_rounded(link: Link, charge: Charge) -> bool:
    """To the last digit of `67%`, `3.6 million` or `1.2 × 10^24`, or to the whole things that a label counts."""
    left, right, context = link.left, link.right, charge.context
    value = context.value(left.node, Reading(units=True)) if measures(left) else left.value
    bounds, scale, digits = enclose(value) if isinstance(value, Scalar) else None, _scale(right), right.numbers[:1]
    if bounds is None or not digits:  # The parts of a complex number are rounded one by one.
        return isinstance(value, Formula) and not unknowns(value) and any(number.places for number in right.numbers)
    is_endless = not isinstance(value, Fraction) or 10**12 % value.denominator != 0
    if scale and (is_endless or scale > 1):
        return abs(abs(bounds[0]) / scale - digits[0].value) * 2 <= Fraction(10) ** -digits[0].places
    written = shown(right)
    if written is None or written[1].places or not 0 < abs(bounds[0] - written[0]) < 1:
        return False
    counts = bool(right.units) and not measures(right) and right.units != left.units[-1:]
    is_root = getattr(core(left.node), "function", "") == "root" and len(left.numbers) == 2
    return is_root or (counts and (literal(left.node) is not None or link is not charge.link))


def _scale(side: Side) -> Fraction | None:
    node = core(side.node)
    if isinstance(node, Product) and [type(each) for each in node.operands] == [Number, Power] and side.numbers[1:]:
        base, *exponent = side.numbers[1:]
        if base.value == 10 and len(exponent) == 1 and exponent[0].value < 400 and node.operators[1] == "*":
            return Fraction(10) ** int(exponent[0].value * (-1 if len(side.parts) > 5 + bool(side.units) else 1))
    if not side.is_value or len(side.numbers) > 1:
        return None
    if side.units and (scale := scale_of(side.units[0]) or ("", _LETTER_SCALES.get(side.units[0]))) and scale[1]:
        return Fraction(1) * scale[1]
    return Fraction(1, 100) if side.has(Percent) else None


def _is_in_another_unit(left: Fraction, right: Fraction, link: Link) -> bool:
    """`1/2 + 1/4 = 45 minutes`; `$45 per day = $225 per week`."""
    before, after = measures(link.left), measures(link.right)
    if before and after:
        return link.left.is_value and before != after and any("/" in each.dimension for each in before)
    written, ratio = before + after, right / left if after else left / (right or left)
    return len(written) == 1 and ratio != 1 and ratio * written[0].size in sizes_in(written[0].dimension)


def _is_derived(left: Fraction, right: Fraction, link: Link, charge: Charge) -> bool:
    """A size without its sign, or the change that a ratio means."""
    if right == -left > 0:
        has_matrix = any(isinstance(part, Call) and part.function in ("det", "abs") for part in link.left.parts)
        return has_matrix or _DROPS_THE_SIGN.search(charge.text, max(0, charge.start - 60), charge.end + 60) is not None
    return link.right.has(Percent) and right == abs(1 - left) and _CHANGE.match(charge.text, charge.close) is not None


def _is_one_of_a_list(charge: Charge) -> bool:
    """`2 × 2 = 9` under `1 × 1 = 16`, or one division after another that drops its remainder."""
    context, statement = charge.context, charge.statement
    if len(statement.sides) != 2 or literal(charge.left.node) or not charge.right.is_value:
        return False
    around = context.derivation.statements[max(0, context.position - 2) : context.position + 3]
    alike = [each for each in around if each.relations == ("=",) and _shape(each) == _shape(statement)]
    kinds = [_way_of_pairing(each, charge) for each in alike if each.sides != statement.sides]
    own = _way_of_pairing(statement, charge)
    return own is not None and own in kinds


def _shape(statement: Statement) -> list[tuple[type[Node], object]]:
    parts = walk(core(statement.sides[0]))
    return [(type(part), part.fields()[1:] if isinstance(part, Compound) else None) for part in parts]


def _way_of_pairing(statement: Statement, charge: Charge) -> str | None:
    left, right = map(charge.context.value, statement.sides)
    if not isinstance(left, Fraction) or not isinstance(right, Fraction) or left == right:
        return None
    if right == math.floor(left):
        return "floor"
    is_small = all(number.value <= 12 for number in Side(statement.sides[0]).numbers) and right.denominator == 1
    return "count" if is_small and not is_near(left, right) else None
