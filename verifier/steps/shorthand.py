"""What people write for short, and nobody counts as an error. `--strict` allows only what `is_exact`.

Each rule takes a link that is false as it stands, and says whether its own convention makes it true.
"""

import math
from collections.abc import Callable
from typing import Final

from ...grammar.math.nodes import (
    Call,
    Compound,
    Node,
    Number,
    Percent,
    Product,
    Quotient,
    Remainder,
    Sum,
    core,
    literal,
    walk,
)
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import Measure, measure_of, measures_named
from ..checker.values.algebra import ONE, ZERO, Formula, Scalar
from ..checker.values.enclosure import enclose
from ..checker.values.evaluation import USUAL, Reading
from .context import Context
from .findings import Link, Side

_WITH_UNITS: Final = Reading(units=True)
_BARE_PERCENT: Final = Reading(bare_percent=True)


def measures(side: Side) -> list[Measure]:
    return [measure for unit in side.units if (measure := measure_of(unit))]


def shown(side: Side) -> tuple[Fraction, Number] | None:
    """The signed number that a side consists of, without its unit or percent mark."""
    number = literal(side.node)
    if number is None:
        return None
    minuses = sum(part.signs == ("-",) for part in side.parts if isinstance(part, Sum))
    return (-number.value if minuses % 2 else number.value), number


def in_terms_of(calculation: Side, result: Side, context: Context, *, loosely: bool) -> list[Scalar]:
    """The values that a calculation may have, in the unit or percentage of its result."""
    readings = [USUAL, Reading(other=True)] if any(isinstance(part, Call) for part in calculation.parts) else [USUAL]
    if loosely and context.scope.rounded:
        readings.append(Reading(unrounded=True))
    values = (
        []
        if mixes_units(calculation, result)
        else [calculation.value, *[context.value(calculation.node, each) for each in readings[1:]]]
    )
    numbers = [value for value in values if isinstance(value, Scalar)]
    if result.has(Percent) or calculation.has(Percent):
        hundredfold = [_scaled(value, 100) for value in numbers]
        strictly, decorated = (hundredfold, numbers) if result.has(Percent) else (numbers, hundredfold)
        numbers = strictly + (decorated if loosely and _may_drop_percent(calculation, result, context) else [])
    if (wanted := measures(result)) and measures(calculation):
        scaled = context.value(calculation.node, _WITH_UNITS)
        numbers += (
            [_scaled(scaled, 1 / math.prod([each.size for each in wanted], start=ONE))]
            if isinstance(scaled, Scalar)
            else []
        )
    return numbers


def _scaled(value: Scalar, factor: Fraction | int) -> Scalar:
    if isinstance(value, Formula):
        return Formula({monomial: c * factor for monomial, c in value.top.items()}, value.bottom)
    return value * factor


def within(value: Scalar, target: Fraction, below: Fraction, above: Fraction) -> bool:
    bounds = enclose(value)
    return bounds is not None and target - below <= bounds[0] and bounds[1] <= target + above


def is_rounded_to(value: Scalar, number: Fraction, numeral: Number) -> bool:
    """Whether the number is the value rounded, or cut off, at its last digit or before its trailing zeros."""
    unit = Fraction(10) ** -numeral.places
    digits = numeral.text.replace(",", "")
    zeros = len(digits) - len(digits.rstrip("0")) if digits.isdecimal() and number else 0
    below, above = (unit, unit / 2) if number < 0 else (unit / 2, unit)
    if value not in (number - unit, number + unit) and within(value, number, below, above):
        return True
    coarse = min(Fraction(10 ** min(zeros, 1000), 2), abs(number) / 20)
    return zeros > 0 and within(value, number, coarse, coarse)


def mixes_units(left: Side, right: Side) -> bool:
    """Whether the bare numbers cannot be meant: `2 hours + 30 minutes`, or `2 hours = 2 minutes`."""
    if len(left.units) + len(right.units) < 2:
        return False
    inner = core(left.node)
    if left.is_value and right.is_value:
        sides = [left, right]
    elif isinstance(inner, Sum):
        sides = [side for side in map(Side, inner.operands) if side.is_value]
    else:
        return right.is_value and _keeps_its_unit(left, right)
    found = {each[-1] for side in sides if (each := measures(side)) and each[-1].dimension != "count"}
    return len({measure.dimension for measure in found}) < len(found)


def _keeps_its_unit(left: Side, right: Side) -> bool:
    """No factor of `4 × 25 cents` turns cents into dollars, and `6 million / 2 million` is not in millions."""
    before, after = measures(left), measures(right)
    if len(after) != 1 or {each.dimension for each in before} != {after[0].dimension}:
        return False
    if after[0].dimension == "count":
        return len(before) == len(left.numbers) == 2
    plain = all(number.places <= 0 and number.value != 100 for number in left.numbers)
    return plain and left.units == ["cents"] and right.units in (["$"], ["dollars"])


def _may_drop_percent(left: Side, right: Side, context: Context) -> bool:
    """A percent mark may be mere decoration where the calculation already works in hundredths."""
    earlier = [side for side in context.statement.sides if side.end <= left.node.start] if right.has(Percent) else []
    if any(isinstance(part, Number) and part.value == 100 for side in earlier for part in walk(side)):
        return True
    if left.is_value and right.is_value:
        return left.has(Percent) != right.has(Percent) and not left.has(Quotient) and abs(left.numbers[0].value) >= 1
    hundreds = any(number.value == 100 for number in left.numbers + right.numbers if number is not literal(right.node))
    if left.has(Percent) and not right.has(Percent) and isinstance(inner := core(left.node), Product):
        return hundreds and ("/" in inner.operators or left.has(Quotient))  # 25% of 100 = 2500 is a slip.
    # 1/4 = 0.25%, 20% × 50 = 1000 and 80 + 25% = 105 are slips.
    if hundreds or right.has(Percent):
        speaks_of_percent = left.has(Percent) or bool(context.found("percent")) or len(context.found("%")) > 1
        return hundreds or (speaks_of_percent and not left.has(Quotient))
    return not left.has(Product) and sum(isinstance(part, Percent) for part in left.parts) == len(left.numbers)


def percent(link: Link, context: Context) -> bool:
    """`0.2 * 100 = 20%`: the percent mark is a unit, not a factor."""
    left, right = link.left, link.right
    if not (left.has(Percent) or right.has(Percent)) or not _may_drop_percent(left, right, context):
        return False
    lefts, rights = [[side.value, context.value(side.node, _BARE_PERCENT)] for side in (left, right)]
    return any(context.equal(first, second) for first in lefts for second in rights)


def percent_change(link: Link, context: Context) -> bool:
    """`50 + 10% = 55`, as on a calculator."""
    left, inner = link.left, core(link.left.node)
    if not left.has(Percent) or (isinstance(inner, Sum) and isinstance(core(inner.operands[0]), Percent)):
        return False
    return context.equal(context.value(left.node, Reading(percent_change=True)), link.right.value)


def unit_conversion(link: Link, context: Context) -> bool:
    """`1 foot = 12 inches`; and `3 × 40 = 2 hours`, where the text speaks of minutes."""
    left, right = link.left, link.right
    if not measures(left) and not measures(right):
        return False
    first, second = [context.value(side.node, _WITH_UNITS) for side in (left, right)]
    on_left, on_right = measures(left), measures(right)
    if bool(on_left) == bool(on_right) or not isinstance(first, Fraction) or not isinstance(second, Fraction):
        return context.equal(first, second)
    written = on_left or on_right
    if written[-1].dimension == "count" and not on_left:
        return first == second
    sizes = {each.size for each in measures_named(context.words) if each.dimension == written[-1].dimension}
    sizes |= {each.size for each in written}
    return any(first == second * size if on_left else first * size == second for size in sizes)


def _near(link: Link, context: Context, accepts: Callable[[Scalar, Fraction, Fraction], bool], *, whole: bool) -> bool:
    """Whether one side is a number that `accepts(value, number, worth of its last digit)` for the other."""
    calculation, result = link.left, link.right
    if shown(result) is None or (shown(calculation) and link.index == 0 and not calculation.units and whole):
        calculation, result = result, calculation
    if (written := shown(result)) is None or (written[1].places <= 0 and "e" not in written[1].text.lower()) != whole:
        return False
    number, unit = written[0], Fraction(10) ** -written[1].places
    if calculation is link.right and (whole or calculation.is_value):
        return False
    values = in_terms_of(calculation, result, context, loosely=True)
    return any(accepts(value, number, unit) for value in values)


def _is_endless(value: Scalar) -> bool:
    return isinstance(value, Formula) or 10**12 % value.denominator != 0


def rounding(link: Link, context: Context) -> bool:
    """`2.50/3 = 0.83`: rounded to the decimals shown, where they never end or the text says that it rounds."""
    is_said = context.cues.rounds(link.left.node.start, link.right.node.end)

    def nearest(value: Scalar, number: Fraction, unit: Fraction) -> bool:
        return (is_said or _is_endless(value)) and within(value, number, unit / 2, unit / 2)

    return _near(link, context, nearest, whole=False)


def truncation(link: Link, context: Context) -> bool:
    """`2/3 = 0.66`: a decimal that never ends is cut off."""

    def cut_off(value: Scalar, number: Fraction, unit: Fraction) -> bool:
        return _is_endless(value) and within(value, number, *((unit, ZERO) if number < 0 else (ZERO, unit)))

    return _near(link, context, cut_off, whole=False)


def may_be_rounded(link: Link, context: Context) -> bool:
    """`19.99 × 0.15 = 3.00`, with no word of rounding, and `3.11 ≈ 3.2`."""
    slack = 1 if link.relation == "≈" else Fraction(1, 2)

    def near(value: Scalar, number: Fraction, unit: Fraction) -> bool:
        return value not in (number - unit, number + unit) and within(value, number, unit * slack, unit * slack)

    return _near(link, context, near, whole=False) or (slack == 1 and _near(link, context, near, whole=True))


def whole_number(link: Link, context: Context) -> bool:
    """`50/12 = 5 buses`, where the words nearby speak of rounding or of whole things."""

    def neighbour(value: Scalar, number: Fraction, unit: Fraction) -> bool:
        below = within(value, number, unit, Fraction(0))
        other = number - 1 if below else number + 1
        against_its_word = context.cues.rounds_only("down" if below else "up", link.right.node.end)
        if context.cues.rounds_to_nearest(link.left.node.start, link.right.node.end):
            return within(value, number, unit / 2, unit / 2)
        mended = against_its_word and other in context.mentioned(link.right.node.end, link.right.node.end + 100)
        return value != other and within(value, number, unit, unit) and (mended or not against_its_word)

    return _near(link, context, neighbour, whole=True) and context.cues.rounds(
        link.left.node.start, link.right.node.end
    )


def carried_precision(link: Link, context: Context) -> bool:
    """`3.33 × 3 = 10`, where an earlier step rounded 10/3 to 3.33."""
    if not context.scope.rounded:
        return False
    left, right = [context.value(side.node, Reading(unrounded=True)) for side in (link.left, link.right)]
    is_known = type(link.left.node) is Node  # A name's value, as in `s = 6.403 + 8.544` after `s = √41 + √73`.
    return context.equal(left, link.right.value) or context.equal(link.left.value if is_known else left, right)


def rounded_operand(link: Link, context: Context) -> bool:
    """`9 × 2/3 = 9 × 0.667`: one part is rounded and the rest is kept."""
    if link.left.is_value or link.right.is_value or len(link.left.parts) + len(link.right.parts) > 60:
        return False
    found: dict[Fraction, Scalar] = {}
    for exact, rough in ((link.left, link.right), (link.right, link.left)):
        for number in [each for each in rough.numbers if 0 < each.places < 30 and each not in exact.numbers]:
            unit = Fraction(1, 10**number.places)
            for value in map(context.value, [part for part in exact.parts if isinstance(part, Compound)]):
                if isinstance(value, Scalar) and value != number.value and within(value, number.value, unit / 2, unit):
                    found[number.value] = value
    context.scope.rounded.update(found)
    return bool(found) and carried_precision(link, context)


def running_total(link: Link, context: Context) -> bool:
    """`3 + 4 = 7 * 2 = 14`: the right side takes the left side's result and goes on."""
    first = link.right.node
    names_a_share = isinstance(first, Product) and isinstance(first.operands[0], Percent)  # 10 × 5% = 50% of $800
    if (link.is_last and not names_a_share) or link.left.is_value or literal(link.right.node):
        return False
    while isinstance(first, (Sum, Product, Quotient)) and len(first.operands) > 1:
        first = first.operands[0]
        restates = isinstance(link.left.node, Compound) and link.left.node.operands[:1] == (first,)
        if Side(first).is_value and not restates and context.equal(link.left.value, context.value(first)):
            return True
    return False


def division_of(node: Node, context: Context) -> tuple[Fraction, Fraction] | None:
    """The dividend and the divisor, if the node is a division."""
    node = core(node)
    if isinstance(node, Quotient) or (isinstance(node, Product) and node.operators[-1] == "/"):
        whole, divisor = context.value(node), context.value(node.operands[-1])
        if isinstance(whole, Fraction) and isinstance(divisor, Fraction) and divisor > 0:
            return whole * divisor, divisor
    return None


def remainder(link: Link, context: Context) -> bool:
    """`629/7 = 89 R 6`."""
    result, division = link.right.node, division_of(link.left.node, context)
    if not isinstance(result, Remainder) or division is None:
        return False
    dividend, divisor = division
    return [context.value(part) for part in result.operands] == [dividend // divisor, dividend % divisor]


def is_exact(rule: str, link: Link) -> bool:
    """A remainder is true as it stands, and so is a conversion that names the units of both sides."""
    return rule == "remainder" or (rule == "unit_conversion" and bool(measures(link.left) and measures(link.right)))


ROUNDINGS: Final = ("rounding", "truncation", "whole_number", "approximation")
SHORTHANDS: tuple[Callable[[Link, Context], bool], ...] = (
    remainder,
    percent,
    percent_change,
    unit_conversion,
    rounding,
    truncation,
    carried_precision,
    rounded_operand,
    running_total,
    whole_number,
)
