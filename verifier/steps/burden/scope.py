"""Whether the facts that refute a link still hold where it stands. Cases, trials and sub-problems reuse letters."""

import re

from ....grammar.math.nodes import Sum
from ...checker.values.algebra import Formula, atoms
from ...checker.values.functions import PI
from ..facts import Fact
from ..findings import Finding, undecided
from .charge import Charge

_BOUNDARY = re.compile(r"\n\s*(?:\n|[-*•#|]\s|\(?\w{1,2}[.)]\s)|[①-⑳;；。]|\\item")
_HEADS_A_CASE = re.compile(r"[\s\\)$*]*(?::|,\s*-?\d+\s*[,\\$]|,?\s*(?:then|gives|yields|we)\b)")
_OTHER_WORDS = re.compile(r"[^\W\d_a-zA-Zα-ωΑ-Ω]")


def out_of_scope(charge: Charge) -> Finding | None:
    premises = charge.finding.premises
    premises = premises[:1] if charge.is_derived and len(premises[0].unknowns) == 1 else premises
    if premises and (_opens_a_case(charge) or not all(_holds_here(fact, charge) for fact in premises)):
        return undecided("conflict", "it conflicts with earlier values, which may belong to another case")
    return None


def _opens_a_case(charge: Charge) -> bool:
    """`n = 11:` gives a name a new value, and claims nothing of the old one."""
    name = charge.left.lone_name
    value = charge.right.value
    is_angle = isinstance(value, Formula) and atoms(value) == atoms(PI) and not charge.right.has(Sum)
    if name is None or not charge.is_first or not charge.is_last or not (charge.right.is_value or is_angle):
        return False
    if charge.is_derived and not re.search(r"[.?!\n]", charge.text[charge.context.floor : charge.start]):
        return False
    was_chosen = any(
        fact.name == name.text and (not fact.computed if is_angle else fact.number is not None and fact.evaluated)
        for fact in charge.finding.premises
    )
    return was_chosen or _HEADS_A_CASE.match(charge.text, charge.end) is not None


def _holds_here(fact: Fact, charge: Charge) -> bool:
    """A fact about a name that takes several values ends with its paragraph or list item."""
    source, context = fact.statement, charge.context
    if source is charge.statement:
        return True
    start, end = source.end if source else 0, charge.statement.start
    if charge.sentence.is_foreign() and _OTHER_WORDS.search(charge.text, max(start, end - 2000), end):
        return False
    if fact is charge.finding.premises[0] and charge.follows_its_premise:
        return True
    varies = any(context.values_of(str(name), besides=charge.statement) > 1 for name in fact.unknowns)
    return not varies or (source is not None and end - start < 2000 and not _BOUNDARY.search(charge.text, start, end))
