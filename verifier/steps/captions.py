"""Tells an equals sign that labels or pairs from one that equates."""

from ...grammar.english.words import ARTICLES, NUMBERED_THINGS, PREPOSITIONS
from ...grammar.math.nodes import Percent, Quotient
from ...grammar.math.rationals import Fraction
from .context import Context
from .findings import Finding, Link, assumed, undecided
from .shorthand import measures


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
