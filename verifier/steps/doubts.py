"""Reasons not to refute a link between numbers that is false as it was read."""

import re
from dataclasses import replace

from ...grammar.english.words import ARTICLES, NUMBERED_THINGS, PREPOSITIONS
from ...grammar.math.nodes import Call, Either, Number, Percent, Product, Quotient, Sum, core
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Formula, Scalar
from ..checker.values.arrays import Members
from ..checker.values.enclosure import enclose
from ..checker.values.evaluation import Reading, evaluate
from ..checker.values.kernel import HOLDS, congruent
from .clocks import tells_time
from .context import Context
from .findings import FRAGMENT, Finding, Link, Side, assumed, undecided
from .shorthand import in_terms_of, may_be_rounded, measures, shown, within

_BASE = re.compile(
    r"\bbase[- $\\(]*(\d{1,2}|two|three|four|five|six|seven|eight|nine)\b|\b(binary|octal)\b", re.IGNORECASE
)
_BASE_NAMES = {"binary": 2, "octal": 8} | {
    name: base for base, name in enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2)
}
_MODULUS = re.compile(r"(?:mod(?:ulo)?|remainder[^.]{0,80}? divided by)[\s{$\\(]*(\d{1,9})|(units?|ones|last) digit")
_CLOSE = Fraction(1, 100)


def not_a_calculation(link: Link, context: Context) -> Finding | None:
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
        lead = link.statement.lead
        if left.units or lead[:1].isupper() or lead in PREPOSITIONS | ARTICLES | NUMBERED_THINGS or " " in lead:
            return assumed("label")
        return undecided("fragment", "the number may belong to the words before it")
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


def reason_for_doubt(link: Link, context: Context) -> Finding | None:
    """Why a link that is false as read may still not be the response's mistake."""
    left, right = link.left, link.right
    if link.doubtful or (isinstance(left.node, Either) and left.is_value and left.units == right.units):
        return undecided("fragment", FRAGMENT)
    if tells_time(link):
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
    if link.relation in "=≈" and not context.strict and may_be_rounded(link, context):
        return undecided("imprecise", "it may have been rounded, but the text does not say so")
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
    is_amount = left.kinds == {Number} and isinstance(left.value, Fraction) and left.value > 5
    if is_amount and right.has(Percent) and not right.has(Product):
        return True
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
    exact_inputs = not irrational and not rounded and written is not None and not converted and not shown(left)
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
        names = {(number or word).lower() for number, word in context.found(_BASE)}
        if any(_true_in_base(link, _BASE_NAMES.get(name) or int(name), context) for name in names):
            return True
    if not right.is_value or context.words.isdisjoint(("mod", "modulo", "pmod", "bmod", "remainder", "digit")):
        return False
    moduli = {Fraction(int(digits or 10)) for digits, _ in context.found(_MODULUS)}
    return any(modulus > 1 and congruent(left.value, right.value, modulus) is HOLDS for modulus in moduli)


def _true_in_base(link: Link, base: int, context: Context) -> bool:
    """Whether the link holds with the numerals of one side, or of both, read in another base."""
    numerals = [number for number in link.left.numbers + link.right.numbers if number.text.replace(".", "").isdecimal()]
    if any(number.places for number in numerals) or not 2 <= base <= 36:
        return base != 10
    readable = [number for number in numerals if int(max(number.text)) < base and len(number.text) < 600]
    scope = replace(context.scope, rounded={number.value: Fraction(int(number.text, base)) for number in readable})
    lefts, rights = (
        {side.value, evaluate(side.node, scope, Reading(unrounded=True))} for side in (link.left, link.right)
    )
    return not lefts.isdisjoint(rights)
