"""Judges a link between two sides that have no unknowns."""

import re
from dataclasses import replace
from fractions import Fraction

from ..grammar.nodes import Call, Either, Number, Percent, Previous, Product, Quotient, Remainder, Sum, core
from ..grammar.printer import write
from ..grammar.units import measure_of
from .algebra import Formula, Scalar, spell
from .arrays import Members, Value
from .context import Context
from .enclosure import enclose
from .evaluation import Reading, evaluate
from .findings import FRAGMENT, Finding, Link, Side, assumed, proved, undecided
from .kernel import FAILS, HOLDS, UNKNOWN, Outcome, congruent, decide
from .shorthand import ROUNDINGS, SHORTHANDS, division_of, in_terms_of, measures, mixes_units, shown, within

_BASE = re.compile(r"\bbase[- $\\(]*(\d{1,2}|two|three|four|five|six|seven|eight|nine)\b|\b(binary|octal)\b", re.IGNORECASE)
_BASE_NAMES = {"binary": 2, "octal": 8} | {
    name: base for base, name in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2)
}
_MODULUS = re.compile(r"(?:mod(?:ulo)?|remainder[^.]{0,80}? divided by)[\s{$\\(]*(\d{1,9})|(units?|ones|last) digit")
_OF_DAY = re.compile(r"(?:[ap]\.?m|o'clock)\b", re.IGNORECASE)
_HALF_DAY = 12 * 3600
_CLOSE = Fraction(1, 100)


def judge_arithmetic(link: Link, context: Context) -> Finding:
    left, right = link.left, link.right
    if link.statement.modulus or link.relation == "≡" or _ends_in_modulus(link, context):
        return _congruence(link, context)
    if link.relation == "∣":
        return _divides(link)
    outcome = _as_written(link, context)
    if outcome is HOLDS:
        _carry_rounding(link, context)
        return proved("arithmetic" if link.relation in "=≈" else "comparison")
    otherwise = _in_other_readings(link, context)
    if otherwise is HOLDS:
        return proved("other_reading")
    if link.relation in "=≈" and (rule := _convention(link, context)):
        if rule in ROUNDINGS and (written := shown(right)) and isinstance(left.value, Scalar):
            context.scope.rounded[written[0] / (100 if right.has(Percent) else 1)] = left.value
        return proved(rule)
    if isinstance(right.node, Remainder) and (division := division_of(left.node, context)):
        whole, rest = divmod(*division)
        expected = spell(division[0] / division[1]) if context.strict else f"{spell(Fraction(whole))} R {spell(rest)}"
        found = " R ".join(spell(value) for part in right.node.operands if isinstance(value := context.value(part), Scalar))
        return Finding("refuted", "remainder", expected, found)
    if isinstance(left.value, Members) and left.has(Sum) and right.value is not None:
        if decide(right.value, "∈", left.value, context.scope.budget) is HOLDS:
            return proved("root")
    if excuse := _not_a_calculation(link, context):
        return excuse
    if UNKNOWN in (outcome, otherwise):
        return undecided("unsupported", "the two sides could not be compared")
    return _doubt(link, context) or _refutation(link, context)


def _as_written(link: Link, context: Context) -> Outcome:
    left, right = link.left, link.right
    relation = "=" if link.relation == "≈" else link.relation
    first, second = left.value, right.value
    if mixes_units(left, right):
        if relation == "=":
            return FAILS  # Only `unit_conversion` can make it true.
        first, second = (context.value(side.node, Reading(units=True)) for side in (left, right))
    if first is None or second is None:
        return UNKNOWN
    return decide(first, relation, second, context.scope.budget)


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
    if not any(side.has(Either) or side.has(Call) or not isinstance(side.value, Scalar) or side.units for side in sides):
        return FAILS
    relation = "=" if link.relation == "≈" else link.relation
    if _tells_time(link):
        first, second = (context.value(side.node, Reading(other=True, units=True)) for side in sides)
        if relation != "=" or first is None or second is None:
            return UNKNOWN
        outcome = congruent(first, second, Fraction(_HALF_DAY))
        return outcome if outcome is HOLDS or _is_sum_of_times(link) else UNKNOWN
    if mixes_units(*sides):
        return FAILS
    lefts, rights = ([side.value, context.value(side.node, Reading(other=True))] for side in sides)
    for side, values in zip(sides, (lefts, rights), strict=True):
        scales = all(unit == "$" or unit == "°" or (m := measure_of(unit)) is None or m.dimension == "count" for unit in side.units)
        values += [context.value(side.node, Reading(units=True))] if side.units and scales and _may_be_scaled(side, link) else []
    pairs = [(first, second) for first in lefts for second in rights if first is not None and second is not None]
    outcomes = {decide(a, relation, b, context.scope.budget) for a, b in pairs[1:] if isinstance(a, Scalar) == isinstance(b, Scalar)}
    return HOLDS if HOLDS in outcomes else UNKNOWN if UNKNOWN in outcomes else FAILS


def _may_be_scaled(side: Side, link: Link) -> bool:
    """Degrees are turned into radians only to meet a side with π or an inverse function."""
    return not {"°", "degrees"} & set(side.units) or link.left.has(Call) or link.right.has(Call)


def _tells_time(link: Link) -> bool:
    sides = link.left, link.right
    clock = any(isinstance(part, Call) and part.function == "clock" for side in sides for part in side.parts)
    in_hours = any(_OF_DAY.match(unit) for side in sides for unit in side.units)
    return in_hours or (clock and any(side.units or side.has(Sum) for side in sides))


def _is_sum_of_times(link: Link) -> bool:
    """Whether every term is a time of day or a length of time, so that nothing is left to guess."""
    left = core(link.left.node)
    terms = [Side(node) for node in (*(left.operands if isinstance(left, Sum) else (left,)), link.right.node)]
    timed = (term.has(Call) or [each.dimension for each in measures(term)] == ["time"] for term in terms if term.is_value)
    return sum(timed) == len(terms) > 2 and any(term.units for term in terms)


def _convention(link: Link, context: Context) -> str | None:
    written = shown(link.right) or shown(link.left)
    if (link.relation == "≈" or (written and written[1].unfinished)) and _approximates(link, context):
        return "approximation"
    if context.strict:
        return None
    return next((rule.__name__ for rule in SHORTHANDS if rule(link, context)), None)


def _approximates(link: Link, context: Context) -> bool:
    """`≈` holds if the number is off by less than one in its last digit. Trailing zeros need not be significant."""
    for calculation, result in ((link.left, link.right), (link.right, link.left)):
        if written := shown(result):
            number, numeral = written
            unit = Fraction(10) ** -numeral.places
            digits = numeral.text.replace(",", "")
            zeros = len(digits) - len(digits.rstrip("0")) if digits.isdecimal() and number else 0
            for value in in_terms_of(calculation, result, context, loosely=not context.strict):
                inexact = value not in (number - unit, number + unit)
                coarse = Fraction(10 ** min(zeros, 1000), 2)
                if (inexact and within(value, number, unit, unit)) or (zeros and within(value, number, coarse, coarse)):
                    return True
            return False
    return False


def _not_a_calculation(link: Link, context: Context) -> Finding | None:
    """`Cost of 6 suits = 6 × 100` and `3 boxes = 36 eggs` use `=` to label and to pair, not to equate."""
    left, right = link.left, link.right
    if not left.is_value or link.relation not in "=≈":
        return None
    first, second = measures(left), measures(right)
    convertible = first and second and right.is_value and first[-1].dimension == second[-1].dimension
    if convertible and not (link.index == 0 and link.statement.labelled and first[-1] == second[-1]):
        working_time = first[-1].dimension == "time" and first[-1].size >= 86400 and first[-1] != second[-1]
        to_scale = not context.words.isdisjoint(("scale", "map", "blueprint", "drawing", "represents"))
        return assumed("correspondence") if (working_time and left.value == 1) or to_scale else None
    if first and first[-1].dimension == "count" and right.is_value and not second and not link.statement.labelled:
        return None  # 5 dozen = 50 muffins
    same_units = left.units == right.units[-1:]
    if link.index == 0 and not left.has(Quotient) and link.statement.labelled and not link.doubtful:
        return assumed("label")
    converts = not right.is_value and left.numbers[0] in right.numbers and (left.units or link.statement.labelled)
    if link.index == 0 and converts and not left.has(Quotient):
        return assumed("label")
    if link.doubtful and right.is_value:
        return None
    if left.units and not same_units and (link.index == 0 or (right.is_value and right.units)):
        return assumed("correspondence" if right.is_value else "label")
    share = left.has(Percent) or (left.has(Quotient) and link.statement.mood == "supposed")
    if link.index == 0 and share and right.units and isinstance(left.value, Fraction) and left.value <= 1:
        return assumed("correspondence") if isinstance(right.value, Fraction) and right.value > 1 else None
    return None


def _doubt(link: Link, context: Context) -> Finding | None:
    """Why a link that is false as read may still not be the response's mistake."""
    left, right = link.left, link.right
    if link.doubtful or (isinstance(left.node, Either) and left.is_value and left.units == right.units):
        return undecided("fragment", FRAGMENT)
    if _tells_time(link):
        return None
    if any(isinstance(part, Call) and part.function == "clock" for part in left.parts + right.parts):
        return undecided("unsupported", "it may be a time of day or a ratio")
    if link.relation == "≈" and not left.is_value and not right.is_value:
        return undecided("imprecise", "an estimate, with no precision to hold it to")
    if link.index == 0 and left.is_value and _may_be_pairing(link):
        return undecided("fragment", "two different values are equated, with no calculation")
    if context.question.defines_an_operator and left.has(Product):
        return undecided("other_arithmetic", "the question defines an operation of its own")
    if _true_elsewhere(link, context):
        return undecided("other_arithmetic", "it holds in a base or modulus that the text mentions")
    if _is_nearly(link, context):
        return undecided("imprecise", "close, but not to the precision shown; an input may have been rounded")
    if _changes_kind(left, right):
        return undecided("fragment", "the sides count different things")
    if isinstance(left.value, Members) or isinstance(right.value, Members):
        signs = [sign for part in left.parts if isinstance(part, Sum) for sign in part.signs if sign in "±∓"]
        return undecided("unsupported", "the signs may be chosen separately") if len(signs) > 1 else None
    return None


def _may_be_pairing(link: Link) -> bool:
    """`40% = 20` may pair a share with an amount, and a lone `5 = 7` is a contradiction reached, not a claim."""
    left, right = link.left, link.right
    if link.relation not in "=≈" or left.units:
        return bool(left.units) and link.relation not in "=≈" and left.units != right.units
    if left.has(Percent) or left.has(Quotient):
        is_share = isinstance(left.value, Fraction) and left.value <= 1 and not right.has(Percent)
        return is_share and isinstance(right.value, Fraction) and right.value > 2
    return right.is_value and link.is_last and link.relation == "=" and not link.statement.displayed


def _changes_kind(left: Side, right: Side) -> bool:
    """`2 adults + 3 children = $50`, or `5 days = 40 hours`."""
    first, second = measures(left), measures(right)
    if left.is_value and first and second:
        return first[-1].dimension == "time" and first[-1].size >= 86400 and first[-1] != second[-1]
    summed = isinstance(core(left.node), Sum) and len(left.units) == len(left.numbers) > 1
    return summed and right.is_value and not first and bool(second) and len(set(left.units)) > 1


def _is_nearly(link: Link, context: Context) -> bool:
    """Within 1%, where the calculation had irrational or rounded inputs."""
    left, right = link.left, link.right
    if link.relation not in "=≈" or not isinstance(left.value, Scalar) or not isinstance(right.value, Scalar):
        return False
    irrational = isinstance(left.value, Formula) or isinstance(right.value, Formula)
    decimals = [number for number in left.numbers + right.numbers if number.places > 0]
    inputs = [n for n in left.numbers if n.places > 1 and n.value not in context.question.numbers]
    rounded = any(n.unfinished or n.value in context.scope.rounded or _looks_rounded(n) for n in inputs)
    converted = left.is_value and len({each.size for each in measures(left) + measures(right)}) > 1
    if not (link.relation == "≈" or (irrational and decimals) or rounded or (converted and decimals)):
        return False
    written = shown(right)
    values = in_terms_of(left, right, context, loosely=True) if written else [left.value]
    bounds = enclose(written[0] if written else right.value)
    exact_inputs = not irrational and not rounded and written is not None and not converted and not left.is_value
    if bounds is None or (exact_inputs and written and written[1].places > 0 and not inputs):
        return False
    margin = abs(bounds[0]) * _CLOSE
    return any(within(value, bounds[0], margin, margin) for value in values)


def _looks_rounded(number: Number) -> bool:
    return number.places > 3 or number.text.endswith(("33", "67", "66")) or number.text == "3.14"


def _true_elsewhere(link: Link, context: Context) -> bool:
    left, right = link.left, link.right
    if link.relation != "=" or not isinstance(left.value, Fraction) or not isinstance(right.value, Fraction):
        return False
    if not context.words.isdisjoint(("base", "binary", "octal")):
        names = {(number or word).lower() for number, word in _BASE.findall(context.all_text)}
        if any(_true_in_base(link, _BASE_NAMES.get(name) or int(name), context) for name in names):
            return True
    if context.words.isdisjoint(("mod", "modulo", "pmod", "bmod", "remainder", "digit")):
        return False
    moduli = {Fraction(digits or 10) for digits, _ in _MODULUS.findall(context.all_text)}
    return any(modulus > 1 and congruent(left.value, right.value, modulus) is HOLDS for modulus in moduli)


def _true_in_base(link: Link, base: int, context: Context) -> bool:
    """Whether the link holds with the numerals of one side, or of both, read in another base."""
    numerals = [number for number in link.left.numbers + link.right.numbers if number.text.replace(".", "").isdecimal()]
    if any(number.places for number in numerals) or not 2 <= base <= 36:
        return base != 10
    readable = [number for number in numerals if int(max(number.text)) < base and len(number.text) < 600]
    scope = replace(context.scope, rounded={number.value: Fraction(int(number.text, base)) for number in readable})
    lefts, rights = ({side.value, evaluate(side.node, scope, Reading(unrounded=True))} for side in (link.left, link.right))
    return not lefts.isdisjoint(rights)


def _refutation(link: Link, context: Context) -> Finding:
    left, right = link.left, link.right
    expected: Value | None = left.value
    found: Value | None = right.value
    if link.relation not in "=≈":
        sides = " and ".join(spell(value) for value in (expected, found) if isinstance(value, Scalar))
        return Finding("refuted", "comparison", f"left {link.relation} right", sides or "they are equal")
    if _tells_time(link):
        seconds = context.value(left.node, Reading(other=True, units=True))
        hours, minutes = divmod(int(seconds) % _HALF_DAY // 60, 60) if isinstance(seconds, Fraction) else (0, 0)
        is_clock = isinstance(core(right.node), Call) and not measures(right)
        return Finding("refuted", "arithmetic", f"{hours or 12}:{minutes:02}" if is_clock else f"{hours} h {minutes} min", write(right.node))
    if left.is_value and not right.is_value and link.index == 0:
        expected, found = found, expected
    elif left.is_value and (scale := measures(left)) and scale[-1].dimension == "count" and not measures(right):
        expected = context.value(left.node, Reading(units=True))
    elif (written := shown(right)) and (values := in_terms_of(left, right, context, loosely=False)):
        with_hundred = right.has(Percent) and any(n.value == 100 for n in left.numbers) and not left.has(Percent)
        expected, found = left.value if with_hundred else values[0], written[0]
    return Finding("refuted", "approximation" if link.relation == "≈" else "arithmetic", expected, found)


def _ends_in_modulus(link: Link, context: Context) -> bool:
    """`27 = 3 mod 8` is a congruence."""
    node = link.right.node
    is_mod = isinstance(node, Product) and node.operators[-1] == "mod"
    return is_mod and link.relation == "=" and link.left.value != link.right.value and not link.left.has(Product)


def _congruence(link: Link, context: Context) -> Finding:
    left, right, node = link.left.value, link.right.value, link.statement.modulus
    if node is None and isinstance(link.right.node, Product) and link.right.node.operators[-1] == "mod":
        node = link.right.node.operands[-1]
    modulus = context.value(node) if node else None
    if left is None or right is None or link.relation not in "=≡":
        return undecided("unsupported", "not a congruence between numbers")
    if decide(left, "=", right, context.scope.budget) is HOLDS:
        return proved("arithmetic")
    outcome = UNKNOWN if modulus is None else congruent(left, right, modulus)
    if outcome is FAILS and not link.doubtful and isinstance(left, Fraction) and isinstance(modulus, Fraction):
        return Finding("refuted", "congruence", left % modulus, right)
    return proved("congruence") if outcome is HOLDS else undecided("unsupported", "no whole-number modulus decides it")


def _divides(link: Link) -> Finding:
    outcome = UNKNOWN
    if link.left.value is not None and link.right.value is not None:
        outcome = congruent(link.right.value, Fraction(0), link.left.value)
    return proved("congruence") if outcome is HOLDS else undecided("unsupported", "the bar may not mean 'divides'")
