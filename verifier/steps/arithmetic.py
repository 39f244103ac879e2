"""Judges a link between two sides that have no unknowns."""

from contextlib import suppress
from typing import Final

from ...grammar.math.nodes import Call, Either, Listing, Matrix, Percent, Remainder, Sum, core
from ...grammar.math.printer import write
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import measure_of
from ...grammar.tokens.numerals import SCALES
from ..checker.values.algebra import ZERO, Scalar, UndefinedError, UnsupportedError, atoms, spell
from ..checker.values.arrays import Members, Value
from ..checker.values.evaluation import Reading
from ..checker.values.functions import IMAGINARY
from ..checker.values.kernel import FAILS, HOLDS, UNKNOWN, Outcome, congruent, decide
from .captions import not_a_calculation
from .clocks import HALF_DAY, is_sum_of_times, mistakes_half_of_day, starts_from_a_time, tells_time
from .congruences import closed_congruence, divides, ends_in_modulus
from .context import Context
from .findings import Finding, Link, Side, proved, show, undecided
from .shorthand import (
    ROUNDINGS,
    SHORTHANDS,
    division_of,
    in_terms_of,
    is_exact,
    is_rounded_to,
    measures,
    mixes_units,
    shown,
)
from .subjects.identities import by_euler
from .subjects.polar import by_angles

_COST_OF_EXCUSING: Final = 20
"""Units of work for each node of a link that is false as written, and so is tried under every shorthand."""


def judge_arithmetic(link: Link, context: Context) -> Finding:
    left, right = link.left, link.right
    if link.statement.modulus or link.relation in "≡≢" or ends_in_modulus(link, context):
        return closed_congruence(link, context)
    if link.relation in "∣∤":
        return divides(link)
    outcome = _as_written(link, context)
    if outcome is HOLDS:
        _carry_rounding(link, context)
        return proved("arithmetic" if link.relation in "=≈" else "comparison")
    context.scope.budget.spend(_COST_OF_EXCUSING * (len(left.parts) + len(right.parts)))
    otherwise = _in_other_readings(link, context)
    if otherwise is HOLDS:
        return proved("other_reading")
    if link.relation in "=≈" and (rule := _convention(link, context)):
        if rule in ROUNDINGS and (written := shown(right)) and isinstance(left.value, Scalar):
            context.scope.rounded[written[0] / (100 if right.has(Percent) else 1)] = left.value
        return proved(rule)
    if isinstance(right.node, Remainder) and (division := division_of(left.node, context)):
        whole, rest = divmod(division[0], division[1])
        expected = f"{spell(Fraction(whole))} R {spell(rest)}"
        found = " R ".join(
            spell(value) for part in right.node.operands if isinstance(value := context.value(part), Scalar)
        )
        return Finding("refuted", "remainder", expected, found)
    two_signs = isinstance(left.value, Members) and left.has(Sum)
    if (
        two_signs
        and right.value is not None
        and decide(right.value, "∈", left.value or ZERO, context.scope.budget) is HOLDS
    ):
        return proved("root")
    if excuse := not_a_calculation(link, context):
        return excuse
    if outcome is UNKNOWN and link.relation == "=" and (polar := _in_polar_form(left, right, context)) is not UNKNOWN:
        return proved("arithmetic") if polar is HOLDS else _refutation(link, context)
    if UNKNOWN in (outcome, otherwise):
        return undecided("unsupported", "the two sides could not be compared")
    return _refutation(link, context)


def _in_polar_form(left: Side, right: Side, context: Context) -> Outcome:
    """By Euler's formula, and else by de Moivre's. An angle without π or ° may be in degrees, so it refutes nothing."""
    budget, first, last = context.scope.budget, left.value, right.value
    if not isinstance(first, Scalar) or not isinstance(last, Scalar):
        return UNKNOWN
    with suppress(UndefinedError, UnsupportedError):
        opened = by_euler(first, budget), by_euler(last, budget)
        if opened[0] is first and opened[1] is last:
            if atoms(IMAGINARY).isdisjoint(atoms(first)):
                return UNKNOWN
            opened = by_angles(left.node, context), by_angles(right.node, context)
        outcome = decide(opened[0], "=", opened[1], budget)
        in_radians = any(getattr(part, "function", "") == "pi" for part in left.parts)
        is_marked = in_radians or (bool(left.units) and all(name.text != "e" for name in left.names + right.names))
        is_rounded = any(number.places for number in right.numbers)
        return outcome if outcome is HOLDS or (is_marked and not is_rounded) else UNKNOWN
    return UNKNOWN


def _as_written(link: Link, context: Context) -> Outcome:
    left, right = link.left, link.right
    relation = "=" if link.relation == "≈" else link.relation
    first, second = left.value, right.value
    if right.units and not left.units and _is_scaled_alone(right, context):
        second = context.value(right.node, Reading(units=True))
    elif mixes_units(left, right):
        if relation == "=":
            return FAILS  # Only `unit_conversion` can make it true.
        first, second = [context.value(side.node, Reading(units=True)) for side in (left, right)]
    if first is None or second is None:
        return UNKNOWN
    return decide(first, relation, second, context.scope.budget)


def _is_scaled_alone(side: Side, context: Context) -> bool:
    """`3 + 4 = 7 million` counts in millions only if something else in the text does."""
    words = {unit.split()[0] for unit in side.units} & {*SCALES, "k"}
    return any(len(context.found(rf"(?<![a-z]){word}s?\b")) == 1 for word in words)


def _carry_rounding(link: Link, context: Context) -> None:
    """What is computed from a rounded number is rounded too."""
    rounded, result = context.scope.rounded, link.right.value
    if rounded and isinstance(result, Fraction) and result.denominator > 1 and link.right.is_value:
        exact = context.value(link.left.node, Reading(unrounded=True))
        if isinstance(exact, Scalar) and exact != result:
            rounded[result] = exact


def _in_other_readings(link: Link, context: Context) -> Outcome:
    """The link under the other readings of notation that has two. `FAILS` where it has only one."""
    sides = link.left, link.right
    if not any(
        side.has(Either)
        or side.has(Call)
        or side.has(Listing)
        or side.has(Matrix)
        or not isinstance(side.value, Scalar)
        or side.units
        for side in sides
    ):
        return FAILS
    relation = "=" if link.relation == "≈" else link.relation
    if tells_time(link):
        first, second = [context.value(side.node, Reading(other=True, units=True)) for side in sides]
        if relation != "=" or first is None or second is None:
            return UNKNOWN
        if not starts_from_a_time(link):  # Lengths of time do not go round the dial.
            return HOLDS if context.equal(first, second) else UNKNOWN
        outcome = congruent(first, second, Fraction(HALF_DAY))
        if outcome is HOLDS and mistakes_half_of_day(link, first, second):
            return UNKNOWN
        return outcome if outcome is HOLDS or is_sum_of_times(link) else UNKNOWN
    if mixes_units(*sides) or (not link.left.units and _is_scaled_alone(link.right, context)):
        return FAILS
    lefts, rights = [[side.value, context.value(side.node, Reading(other=True))] for side in sides]
    for side, values in zip(sides, (lefts, rights), strict=True):
        scales = all(
            unit == "$" or unit == "°" or (m := measure_of(unit)) is None or m.dimension == "count"
            for unit in side.units
        )
        values += (
            [context.value(side.node, Reading(units=True))]
            if side.units and scales and _may_be_scaled(side, link)
            else []
        )
    pairs = [(first, second) for first in lefts for second in rights if first is not None and second is not None]
    outcomes = {
        decide(a, relation, b, context.scope.budget)
        for a, b in pairs[1:]
        if isinstance(a, Scalar) == isinstance(b, Scalar)
    }
    return HOLDS if HOLDS in outcomes else UNKNOWN if UNKNOWN in outcomes else FAILS


def _may_be_scaled(side: Side, link: Link) -> bool:
    """Degrees are turned into radians only to meet a side with π or an inverse function."""
    return not {"°", "degrees"} & set(side.units) or link.left.has(Call) or link.right.has(Call)


def _convention(link: Link, context: Context) -> str | None:
    written = shown(link.right) or shown(link.left)
    if (link.relation == "≈" or (written and written[1].unfinished)) and _approximates(link, context):
        return "approximation"
    allowed = [rule for rule in SHORTHANDS if not context.strict or is_exact(rule.__name__, link)]
    return next((rule.__name__ for rule in allowed if rule(link, context)), None)


def _approximates(link: Link, context: Context) -> bool:
    for calculation, result in ((link.left, link.right), (link.right, link.left)):
        if written := shown(result):
            values = in_terms_of(calculation, result, context, loosely=not context.strict)
            return any(is_rounded_to(value, *written) for value in values)
    return False


def _refutation(link: Link, context: Context) -> Finding:
    left, right = link.left, link.right
    expected: Value | None = left.value
    found: Value | None = right.value
    if link.relation not in "=≈":
        sides = " and ".join(show(value) for value in (expected, found) if isinstance(value, Scalar))
        return Finding("refuted", "comparison", f"left {link.relation} right", sides or "they are equal")
    if tells_time(link):
        seconds = context.value(left.node, Reading(other=True, units=True))
        hours, minutes = divmod(int(seconds) % HALF_DAY // 60, 60) if isinstance(seconds, Fraction) else (0, 0)
        is_clock = isinstance(core(right.node), Call) and not measures(right)
        return Finding(
            "refuted",
            "arithmetic",
            f"{hours or 12}:{minutes:02}" if is_clock else f"{hours} h {minutes} min",
            write(right.node),
        )
    if left.is_value and not right.is_value and link.index == 0:
        expected, found = found, expected
    elif left.is_value and (scale := measures(left)) and scale[-1].dimension == "count" and not measures(right):
        expected = context.value(left.node, Reading(units=True))
    elif (written := shown(right)) and (values := in_terms_of(left, right, context, loosely=False)):
        with_hundred = right.has(Percent) and any(n.value == 100 for n in left.numbers) and not left.has(Percent)
        expected, found = left.value if with_hundred else values[0], written[0]
    if expected == found and measures(right):  # Only the unit of the result tells them apart.
        found = context.value(right.node, Reading(units=True))
    return Finding("refuted", "approximation" if link.relation == "≈" else "arithmetic", expected, found)
