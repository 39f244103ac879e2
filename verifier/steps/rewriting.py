"""Refutes a false identity, `(x + 1)^2 = x^2 + 1`, once it is clear that it is no equation to be solved."""

from ...grammar.math.nodes import Sum
from ..checker.values.algebra import (
    UNIT,
    Formula,
    Scalar,
    degree,
    is_rational_function,
    parts,
    spell,
    subtract,
    unknowns,
)
from ..checker.values.entailment import identical
from ..checker.values.functions import substitute
from .claims import Claim
from .facts import lone_unknown
from .findings import Finding, Side
from .shorthand import measures


def rewriting(claim: Claim) -> Finding | None:
    link, budget = claim.link, claim.budget
    left, right = link.left.value, link.right.value
    if not isinstance(left, Scalar) or not isinstance(right, Scalar) or claim.name or lone_unknown(left):
        return None
    if unknowns(left) != unknowns(right) or link.left.is_worded or link.right.is_worded or measures(link.left):
        return None
    recalled = link.index == 0 and claim.cues.recalls(claim.statement, claim.context.floor)
    if not recalled:
        left, right = claim.put_in(left), claim.put_in(right)
        if any(unknowns(each.value) & unknowns(left) for each in claim.known.conditions if each.relation == "="):
            return None
    # An unknown i or I may be the imaginary unit or the identity matrix.
    if not unknowns(left) or unknowns(left) != unknowns(right) or not unknowns(left).isdisjoint("iI"):
        return None
    if not _is_meant_for_all_values(claim, left, right, recalled=recalled):
        return None
    values = identical(subtract(left, right, budget), budget).counterexample
    if values is None:
        return None
    text = spell(left)
    note = f"the left side is {text}" if len(text) < 200 else None
    return Finding(
        "refuted", "identity", substitute(left, values, budget), substitute(right, values, budget), values, note
    )


def _is_meant_for_all_values(claim: Claim, left: Scalar, right: Scalar, *, recalled: bool) -> bool:
    link, context, cues = claim.link, claim.context, claim.cues
    if not is_rational_function(claim.gap) or context.is_used_later(claim.statement, claim.gap):
        return False
    if context.quotes_question(claim.statement):
        return False
    if (
        len(parts(left)[0]) == 1
        and parts(left)[0].keys() == parts(right)[0].keys()
        and parts(left)[1] == parts(right)[1]
    ):
        # 4x - 2x = 8x: as an equation it would say only that x is 0.
        return len(link.left.parts) > len(link.right.parts) and not cues.rejects(claim.statement.end)
    is_polynomial = parts(left)[1] == parts(right)[1] == UNIT
    expanded = _is_expanded(link.left), _is_expanded(link.right)
    is_equation = cues.equates(claim.statement, context.floor)
    if is_polynomial and _same_lead(left, right) and not all(expanded) and not (is_equation and link.index == 0):
        return True
    if link.index > 1 or claim.statement.continues or context.question.expression:
        return True
    if context.gives_a_value_next(claim.unknowns):
        return False
    if link.index == 1:
        return True
    previous = claim.previous()
    solving = (
        previous and previous[0].relation == "=" and previous[0].unknowns >= claim.unknowns and not previous[0].name
    )
    collects = len(link.left.parts) > len(link.right.parts) and degree(claim.gap) < max(degree(left), 1)
    one_term = len(parts(left)[0]) == len(parts(right)[0]) == 1
    changes_form = (degree(left) == degree(right) and expanded[0] != expanded[1]) or collects or one_term
    if is_polynomial and (solving or not changes_form or cues.rejects(claim.statement.end)):
        return False
    announced = cues.rewrites(claim.statement, context.floor) and not is_equation
    return announced or (recalled and degree(left) > 1)


def _is_expanded(side: Side) -> bool:
    """Whether no sum stands inside a product, power or quotient."""
    return not any(isinstance(part, Sum) and len(part.operands) > 1 for part in side.parts[1:])


def _same_lead(left: Scalar, right: Scalar) -> bool:
    """Polynomials of degree two or more whose highest terms agree are seldom an equation to solve."""
    first, second = parts(left)[0], parts(right)[0]
    differing = Formula({monomial: c for monomial, c in first.items() if second.get(monomial) != c}, UNIT)
    return degree(left) > max(1, degree(differing))
