"""Identities that hold only where their letters have a certain sign: `|x - 3| = 3 - x`, `√(ab) = √a √b`."""

from contextlib import suppress

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    Scalar,
    UndefinedError,
    UnsupportedError,
    add,
    atoms,
    is_zero,
    negate,
    of_atom,
    proportional,
    unknowns,
    whole_power,
)
from ...checker.values.atom import Atom
from ...checker.values.identities import simplifies_to_zero
from ...checker.values.kernel import FAILS
from ...search.entailment import Condition, holds_at
from ..claims import Claim
from ..facts import Fact, lone_unknown
from ..findings import Finding, proved
from .polynomials import with_powers
from .regions import combined, outside, solutions

_THEN = ("", "then", "we have", "we get")
_ORDERS = frozenset("<≤>≥")


def by_signs(claim: Claim) -> Finding | None:
    bounds = [fact for fact in claim.facts if fact.relation in _ORDERS and fact.unknowns <= claim.unknowns]
    with suppress(UndefinedError, UnsupportedError):
        if any(atom.function == "abs" for atom in atoms(claim.gap)):
            return _in_its_case(claim, [each for each in bounds if each.statement is bounds[0].statement])
        if _holds_for_positive_letters(claim, bounds):
            return proved("identity")
    return None


def _in_its_case(claim: Claim, bounds: list[Fact]) -> Finding | None:
    """The latest inequality says which sign each absolute value has."""
    budget, left, right = claim.budget, claim.link.left.value, claim.link.right.value
    if not bounds or len(claim.unknowns) > 1 or not isinstance(left, Scalar) or not isinstance(right, Scalar):
        return None
    case = combined("intersection", [solutions(Condition(each.value, each.relation), budget) for each in bounds])

    def opened(atom: Atom, times: int) -> Scalar | None:
        for size in (atom.arguments[0], negate(atom.arguments[0])) if atom.function == "abs" else ():
            if unknowns(size) and outside(case, solutions(Condition(size, "≥"), budget)) is None:
                return whole_power(size, times, budget)
        return None

    first, second = with_powers(left, opened, budget), with_powers(right, opened, budget)
    if claim.context.equal(first, second):
        return proved("entailment")
    source = bounds[0].statement
    if source is None or source.lead.lower() not in ("if", "for", "when", "since", "because"):
        return None
    is_next = (
        source.end == claim.context.floor and claim.cues.between(source, claim.statement).strip("$\\(), ") in _THEN
    )
    if is_next and unknowns(second) and is_zero(add(first, second, budget)) and len(claim.link.left.names) == 1:
        finding = Finding("refuted", "identity", first, second, note="in this case it has the other sign")
        return None if claim.context.is_used_later(claim.statement, claim.gap) else finding
    return None


def _holds_for_positive_letters(claim: Claim, bounds: list[Fact]) -> bool:
    """Each letter under a power must be positive, by a fact or because a side has no value otherwise."""
    powers = _powers(claim.gap)
    forced = {lone_unknown(each.arguments[0]) for each in powers if _needs_a_positive_base(each)}
    for fact in bounds:
        atom = min(fact.unknowns)
        if (ratio := proportional(fact.value, of_atom(atom))) and (ratio > 0) == (fact.relation in ">≥"):
            forced.add(atom)
    needed = {atom for each in powers for atom in unknowns(each.arguments[0])}
    exponents = {atom for each in powers for atom in unknowns(each.arguments[1])}
    if not needed or not needed - exponents <= forced or any(atom.arguments for atom in claim.unknowns):
        return False
    point = {atom: Fraction(2 + at) for at, atom in enumerate(sorted(claim.unknowns))}
    if holds_at(Condition(claim.gap, "="), point, claim.budget) is FAILS:
        return False
    return simplifies_to_zero(claim.gap, claim.budget, positive=True)


def _powers(value: Scalar) -> list[Atom]:
    found = [atom for atom in atoms(value) if atom.function in ("power", "log")]
    return found + [each for atom in found for argument in atom.arguments for each in _powers(argument)]


def _needs_a_positive_base(atom: Atom) -> bool:
    exponent = atom.arguments[1]
    return atom.function == "log" or not isinstance(exponent, Fraction) or exponent.denominator % 2 == 0
