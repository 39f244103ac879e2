"""Whether a false link is the whole of what the response said."""

import re

from ....grammar.english.words import CALCULATING_WORDS
from ....grammar.math.nodes import (
    Call,
    Either,
    Group,
    Name,
    Percent,
    Power,
    Previous,
    Product,
    Quotient,
    Ratio,
    Sum,
    is_closed,
    literal,
)
from ....grammar.math.rationals import Fraction
from ..findings import FRAGMENT, Finding, Side, undecided
from ..shorthand import division_of, measures
from .charge import Charge

_WORD = re.compile(r"(?<![\\A-Za-z])[A-Za-z]{2,}")
_NOTE = re.compile(r"<<[^<>]*>>")
_CUT_BEFORE = re.compile(r"(?:\.\.|…|(?<![\w!])!|[\w)}][_^/'])\Z")
_CUT_AFTER = re.compile(r"[_^]\S|\(|\.[a-z]{2}| ?\\left\(|: ?-?\d+(?![\d.]* ?[-+*×=:])")
_BROKEN_OFF = re.compile(r", ?[\d?]|…|\.\.| \d")
_GOES_ON = re.compile(r"[ \\)$]*(?:[,;]|(?:plus|minus|times|and|then)\b)")
_POINTS = re.compile(r"→|->|=>|arrow|\\to|implies|giv(?:e|ing)|yield|leave")
_TELLING_ASIDE = re.compile(r"\((?:[^()]*\?|(?![^()]*[a-z]{3})[^]()]*=)[^()]*\)|\A[^(]*\d \([^()]*\)\Z")
_PLACE = re.compile(r"\((one|unit|ten|hundred|thousand)s\b")


def in_part(charge: Charge) -> Finding | None:
    if charge.link.doubtful or _is_cut(charge) or _joins_two_statements(charge) or _is_part_of_a_clause(charge):
        return undecided("fragment", FRAGMENT)
    if _pairs_values(charge):
        return undecided("fragment", "two different values are equated, with no calculation")
    if _is_partial_work(charge):
        return undecided("fragment", "one side may be only a part of the work on the other")
    return None


def _is_cut(charge: Charge) -> bool:
    """Whether a mark that no rule reads touches the link, or an aside that was passed over bears on it."""
    text, left, right = charge.text, charge.left, charge.right
    if charge.is_first and _CUT_BEFORE.search(text, max(0, charge.start - 12), charge.start):
        return True
    if charge.is_last and _CUT_AFTER.match(text, charge.end):
        return True
    if isinstance(left.value, Fraction) and (result := literal(right.node)) and _BROKEN_OFF.match(text, charge.end):
        digits = result.text.replace(",", "")
        if abs(left.value) < 10**30 and abs(left.value) > 10 * result.value and str(abs(left.value)).startswith(digits):
            return True  # 161280 + 8064 = 169, 344
    if re.search(r"°\s*\d+['′]|\d\.\d*\(\d+\)", text[charge.start : min(charge.end, charge.start + 2000) + 1]):
        return True  # 30°15', and the repeating decimal 0.1(6)
    written = _NOTE.sub("", text[charge.start : min(charge.end, charge.start + 2000)])
    if len(set(_PLACE.findall(written))) > 1:
        return True
    numbered = re.search(r"\([^()]*\d", text[left.node.end : right.node.start]) and not charge.statement.continues
    return bool(numbered and len(left.numbers) == 1) or (
        not charge.statement.continues and bool(_TELLING_ASIDE.search(written))
    )


def _joins_two_statements(charge: Charge) -> bool:
    """`0 < k < 10/3 ≈ 0 < k < 3.33`; `x = 2a Total = 3a`; `x = π slope = 0`; a colon that is no ratio."""
    sides, index, left = charge.statement.sides, charge.link.index, charge.left
    names = {each for each in sides[:index] if isinstance(each, Name)}
    if not names.isdisjoint(sides[index + 2 :]) or left.has(Ratio) != charge.right.has(Ratio):
        return True
    is_labelled = len(left.units) > len(measures(left)) and "°" not in left.units and not charge.right.units
    if names and is_labelled and not left.has(Sum) and not (charge.looks_like_a_slip or charge.true_value_recurs):
        return True
    return bool(
        index and left.names and not left.is_worded and len(left.units) > len(measures(left)) + ("°" in left.units)
    )


def _is_part_of_a_clause(charge: Charge) -> bool:
    """A claim in words must fill its clause."""
    left, right, sentence, statement = charge.left, charge.right, charge.sentence, charge.statement
    verb = "" if statement.continues else _NOTE.sub("", charge.text[left.node.end : right.node.start])
    is_laid_out = "|" in verb or (bool(statement.relations) and re.search(r"[=\n]|\\\\", verb) is not None)
    is_said = not is_laid_out and bool(_WORD.search(verb))
    words = _WORD.findall(charge.text[max(charge.start, left.node.end - 200) : left.node.end].lower())
    labels = [unit.split() for unit in left.units + right.units]
    if is_said or not CALCULATING_WORDS.isdisjoint(set(words) - {"mod"}):
        names_things = len({*left.units, *right.units}) > 2 and all(number.text.isalpha() for number in left.numbers)
        hides_work = any(len(label) > 1 and not CALCULATING_WORDS.isdisjoint(label) for label in labels)
        if not sentence.is_whole_clause() or re.search(r"\ban?\W*\Z", verb) or names_things or hides_work:
            return True
    if not CALCULATING_WORDS.isdisjoint(words) and _has_two_groupings(left):
        return True
    is_predicate = is_said and right.is_value and right.units not in ([], left.units[-1:])
    if is_predicate and charge.text[right.node.start : right.node.end] in charge.context.question.text:
        return True  # "20% of the 25 bucks are 8 points" says what they are, in the question's words.
    if any(label[0] in ("st", "nd", "rd", "th") for label in labels):
        return True
    return not charge.has_unknowns and _only_describes(charge, verb, is_said=is_said) and not charge.true_value_recurs


def _has_two_groupings(side: Side) -> bool:
    """Speech has no brackets: "3 plus 4 squared", "-5 squared"."""
    kinds = [kind for kind in (Sum, Product, Power) if side.has(kind)]
    return len(kinds) > 1 and not side.has(Group) and (side.has(Power) or len(side.numbers) > 2)


def _only_describes(charge: Charge, verb: str, *, is_said: bool) -> bool:
    """`2³ × 3² → 12 divisors`; `1 + 6, 2 + 5 = 2 ways`; `the last digit of 7⁴ = 1`."""
    left, right, sentence, statement = charge.left, charge.right, charge.sentence, charge.statement
    counts = bool(set(right.units) - {"°", "$"}) and not measures(right)
    points = bool(statement.relations) and _POINTS.search(verb) is not None
    if (counts and ((points and not left.units) or sentence.follows_an_article())) or _ends_a_list(charge):
        return True
    opens = charge.is_first or (charge.link.index == 1 and left.is_value and isinstance(statement.sides[0], Name))
    is_governed = opens and not right.units and not statement.modulus and sentence.is_object()
    describes = counts and not left.units and (is_said or left.has(Power) or left.has(Call))
    return (describes or points or is_governed or sentence.runs_into_a_number()) and not charge.looks_like_a_slip


def _ends_a_list(charge: Charge) -> bool:
    earlier = charge.context.derivation.statements[max(0, charge.context.position - 1)]
    is_item = not earlier.relations and type(earlier.sides[0]) is type(charge.left.node) and is_closed(earlier.sides[0])
    return (
        charge.is_first
        and is_item
        and not Side(earlier.sides[0]).has(Previous)
        and charge.context.cues.joins(earlier, charge.statement)
    )


def _pairs_values(charge: Charge) -> bool:
    """Nobody believes that `5 = 7`. It labels, converts, or is a contradiction reached."""
    link, left, right = charge.link, charge.left, charge.right
    if link.statement.modulus and charge.is_first and left.is_value:  # 1 ≡ 0 (mod 2)
        modulus = charge.context.value(link.statement.modulus)
        return isinstance(modulus, Fraction) and isinstance(left.value, Fraction) and 0 <= left.value < modulus
    if not left.is_value or not charge.is_equation or link.statement.modulus:
        return left.is_value and bool(left.units) and left.units != right.units
    if isinstance(left.node, Either) and left.units == right.units:
        return True
    if not isinstance(left.value, Fraction) or not isinstance(right.value, Fraction):
        return False
    if charge.is_first and not left.units:  # 40% = 20 pairs a share with an amount.
        if left.has(Percent) or left.has(Quotient):
            return left.value <= 1 and right.value > 2 and not right.has(Percent)
        if right.has(Percent):
            return left.value > 5 and not right.has(Product)
    first, second = measures(left), measures(right)
    if first and first != second and (second or first[-1].dimension == "count"):
        return bool(second) and first[-1].dimension == "time" and first[-1].size >= 86400  # 5 days = 40 hours
    if any("_" in number.text for number in left.numbers + right.numbers):
        return False  # A change of base is a calculation.
    is_plain = right.is_value and (left.kinds | right.kinds).isdisjoint((Percent, Quotient))
    return is_plain and (charge.is_first or (bool(left.units) and left.units != right.units))


def _is_partial_work(charge: Charge) -> bool:
    """`23 × 312 = 23 × 300 = 6900, 23 × 12 = 276`; `5 + 6 = 11 + 1`; `41 ÷ 5 = 8 × 5 = 40`."""
    left, right, context, statement = charge.left, charge.right, charge.context, charge.statement
    if right.is_value or charge.link.relation != "=":
        return False
    if statement.continues and charge.link.index == 0 and _WORD.search(charge.text, left.node.end, right.node.start):
        return any(context.equal(context.value(part), right.value) for part in left.parts[1:40])
    if charge.has_unknowns or (left.is_value and not left.has(Quotient)):
        return False
    first = right.node
    while isinstance(first, (Sum, Product)) and len(first.operands) > 1 and not context.strict:
        first = first.operands[0]
        if literal(first) and first not in left.numbers and context.equal(left.value, context.value(first)):
            return True
    if (
        (division := division_of(left.node, context))
        and right.has(Product)
        and right.value == division[0] - division[0] % division[1]
    ):
        return True
    if not charge.is_last and not context.equal(right.value, context.value(statement.sides[charge.link.index + 2])):
        return False
    soon = [each for each in context.upcoming(3) if each.start - statement.end < 200 and each.relations]
    if _GOES_ON.match(charge.text, statement.end):
        next_part = [Side(each.sides[0]) for each in soon[:1] if each.start - statement.end < 12]
        shares = any(
            number in left.numbers and number in right.numbers for each in next_part for number in each.numbers
        )
        return left.value in charge.later_values or (shares and right.has(Product))
    is_part = all(number in left.numbers for number in right.numbers) or not statement.displayed
    return is_part and left.value in [context.value(each.sides[-1]) for each in soon if is_closed(each.sides[0])]
