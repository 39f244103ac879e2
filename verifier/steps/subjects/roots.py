"""Vieta's formulas. Where letters name all the roots of a polynomial, whatever is symmetric in them has a value."""

from typing import Final

from ....grammar.english.naming import roots_named
from ....grammar.math.nodes import Statement
from ...checker.values.algebra import (
    UNIT,
    Scalar,
    add,
    add_all,
    divide,
    is_rational_function,
    is_zero,
    multiply,
    of_atom,
    parts,
    subtract,
    unknowns,
    whole_power,
)
from ...checker.values.arrays import difference
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ..claims import Claim, standing_for
from ..context import Context
from ..findings import Finding, proved
from .polynomials import by_powers, top_and_bottom

_MOST_ROOTS: Final = 4


def notice_roots(statement: Statement, text: str, context: Context) -> None:
    """Keep the polynomial's coefficients, from the constant up, if the words beside it name its roots."""
    names = tuple(map(Atom, roots_named(text, statement.start, statement.end)))
    if not 1 < len(set(names)) == len(names) <= _MOST_ROOTS or statement.relations not in ((), ("=",)):
        return
    sides = [context.value(each) for each in statement.sides]
    is_named = len(sides) > 1 and isinstance(sides[0], Scalar) and not is_rational_function(sides[0])
    value = sides[-1] if is_named or len(sides) == 1 else difference(sides[0], sides[1], context.scope.budget)
    if not isinstance(value, Scalar) or not is_rational_function(value) or parts(value)[1] != UNIT:
        return
    variable = next((each for each in map(Atom, "xtzy") if each in unknowns(value)), None)
    if variable and unknowns(value).isdisjoint(names) and len(found := by_powers(value, variable)) == len(names) + 1:
        context.roots = names, [divide(each, found[-1], context.scope.budget) for each in found]


def judge_by_roots(claim: Claim) -> Finding | None:
    (names, coefficients), link, budget = claim.context.roots, claim.link, claim.budget
    if not names or not claim.unknowns.issuperset(names) or not is_rational_function(claim.gap):
        return None
    if any(fact.name == name for name in names for fact in claim.context.facts.about(name)):
        return None  # The letter may have been given to something else.
    if claim.relation == "=" and is_zero(_reduced(top_and_bottom(claim.gap)[0], names, coefficients, budget)):
        return proved("entailment")
    values = []
    for side in (link.left, link.right):
        if not isinstance(side.value, Scalar):
            return None
        top, bottom = [_reduced(each, names, coefficients, budget) for each in top_and_bottom(side.value)]
        values.append(divide(top, bottom, budget))
    if any(map(unknowns, values)):
        return None
    is_said_before = any(each.sides[0].node == link.left.node for each in claim.context.judged[-50:] if each.sides[1:])
    if is_said_before or claim.cues.opens_case(claim.statement):
        return None
    finding = claim.compare(values[0], standing_for(values[1], link.right.node), "entailment")
    finding.note = "by Vieta's formulas" if finding.status == "refuted" else finding.note
    return finding


def _reduced(value: Scalar, names: tuple[Atom, ...], coefficients: list[Scalar], budget: Budget) -> Scalar:
    """Each root meets the polynomial that is left when those before it are divided out."""
    if not names:
        return value
    root, rest = of_atom(names[0]), coefficients[-1:]
    for each in coefficients[-2:0:-1]:
        rest.insert(0, add(each, multiply(root, rest[0], budget), budget))
    top, bottom = top_and_bottom(_reduced(value, names[1:], rest, budget))
    powers = by_powers(top, names[0])
    while len(powers) >= len(coefficients):
        lead, start = powers[-1], len(powers) - len(coefficients)
        pairs = zip(powers[start:-1], coefficients, strict=False)
        powers[start:] = [subtract(each, multiply(lead, factor, budget), budget) for each, factor in pairs]
    terms = [multiply(each, whole_power(root, at, budget), budget) for at, each in enumerate(powers)]
    return divide(add_all(terms, budget), bottom, budget)
