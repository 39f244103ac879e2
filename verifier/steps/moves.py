"""Sets an equation or an inequality against the line before it, where the facts as a whole did not decide it."""

from typing import Final

from ...grammar.math.nodes import Call, Group, Name, Power, Product, Sum, core
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    ZERO,
    Polynomial,
    Scalar,
    atoms,
    is_rational_function,
    is_zero,
    numerator,
    of_atom,
    parts,
    proportional,
    quotient,
    subtract,
    unknowns,
)
from ..checker.values.arrays import difference, unknowns_of
from ..checker.values.atom import Atom
from ..checker.values.kernel import FAILS, HOLDS
from ..checker.values.solutions import divided, squared
from ..search.entailment import identical
from .claims import Claim
from .findings import Finding, Judged, Side, assumed, proved, show

_LOOK_BACK: Final = 6
_MAX_TERMS: Final = 30


def moved(claim: Claim) -> Finding | None:
    link, statement, context = claim.link, claim.statement, claim.context
    if link.index or not link.is_last or statement.continues or link.doubtful or link.left.is_worded:
        return None
    earlier = [each for each in context.judged[: -_LOOK_BACK - 1 : -1] if each.statement.relations]
    for before in earlier[:2]:
        gap = difference(before.sides[0].value, before.sides[-1].value, claim.budget)
        is_whole = len(before.statement.relations) == 1 and not before.statement.doubtful
        if gap is None or not is_whole or before.relation != link.relation or not unknowns(gap) & claim.unknowns:
            continue
        if before.statement.modulus or before.statement.mood == "denied" or len(parts(gap)[0]) > _MAX_TERMS:
            return None
        if before is earlier[0] and link.relation == "=" and (finding := _follows(before, gap, claim)):
            return finding
        is_next = before is earlier[0] and context.cues.only_rewrites(before.statement, statement)
        if not claim.name and ((is_next and _is_miscopied(before, gap, claim)) or _is_misfactored(before, gap, claim)):
            expected, found = [f"{show(numerator(each))} {link.relation} 0" for each in (gap, claim.gap)]
            return Finding("refuted", "rewriting", expected, found, note="it is not the line before it")
        return None
    return None


def _without_common_factor(value: Scalar) -> tuple[Scalar, set[Atom]]:
    """A numerator without what divides all its terms, and those atoms of it that may be zero."""
    top = parts(value)[0]
    common = dict(next(iter(top), ()))
    for powers in map(dict, top):
        common = {atom: min(times, powers[atom]) for atom, times in common.items() if atom in powers}
    lowered = {tuple([(a, n - common.get(a, 0)) for a, n in m if n > common.get(a, 0)]): c for m, c in top.items()}
    fixed = {atom for atom in common if not unknowns(atom.arguments[0] if atom.function == "power" else of_atom(atom))}
    return quotient(lowered, UNIT), set(common) - fixed


def _follows(before: Judged, gap: Scalar, claim: Claim) -> Finding | None:
    """By a factor that is multiplied in or divided out, by squaring, or by the laws of a function."""
    budget, context = claim.budget, claim.context
    (old, dropped), (new, kept) = _without_common_factor(gap), _without_common_factor(claim.gap)
    if unknowns(new) and proportional(old, new):
        return proved("entailment") if dropped <= kept else assumed("root")
    if is_rational_function(gap):
        return None
    pairs = zip(before.sides, (claim.link.left, claim.link.right), strict=True)
    if all(isinstance(a.value, Scalar) and context.equal(squared(a.value, budget), b.value) for a, b in pairs):
        return proved("entailment")
    is_same = unknowns(gap) == claim.unknowns and identical(subtract(gap, claim.gap, budget), budget).outcome is HOLDS
    return proved("entailment") if is_same else None


def _has_cases(value: Scalar) -> bool:
    """Whether it may be simplified in a way that holds only for some values, which words may have picked out."""
    return any(
        atom.function not in ("sin", "cos", "tan", "log") and (atom.function != "power" or not _grows(atom))
        for atom in atoms(value)
        if atom.function and unknowns(of_atom(atom))
    )


def _grows(atom: Atom) -> bool:
    return isinstance(base := atom.arguments[0], Fraction) and base > 0


def _is_miscopied(before: Judged, gap: Scalar, claim: Claim) -> bool:
    """All its terms but one are those of the line before, or one side is and the other is said to be rewritten."""
    context, budget, sides = claim.context, claim.budget, (claim.link.left, claim.link.right)
    is_said = context.cues.says_how(before.statement, claim.statement)
    is_tidied = _size(before.sides) > _size(sides) and _written_terms(before.sides) > len(parts(gap)[0])
    if _has_cases(gap) or not (is_said or (is_tidied and claim.relation == "=")):
        return False
    if any(number.places > 1 for side in (*before.sides, *sides) for number in side.numbers):
        return False  # A coefficient may have been rounded.
    old, new = _without_common_factor(gap)[0], _without_common_factor(claim.gap)[0]
    if unknowns(old) and unknowns(new) and any(is_zero(divided(*each, budget)[1]) for each in ((old, new), (new, old))):
        return False
    changed = [
        (a.value, b.value) for a, b in zip(before.sides, sides, strict=True) if not context.equal(a.value, b.value)
    ]
    slip = difference(*changed[0], budget) if len(changed) == 1 else None
    if slip is not None and len(parts(slip)[0]) == 1 and _written_alike(before.sides, sides):
        return True
    if claim.relation != "=" or not atoms(claim.gap) <= atoms(gap):
        return False
    if _differ_in_one_term(parts(gap)[0], parts(claim.gap)[0]):
        return True
    if not context.cues.works_on_one_equation(before.statement, claim.statement):
        return False
    if slip is not None and not is_rational_function(slip):
        return identical(slip, budget).outcome is FAILS
    return len(atoms(old)) == 1 and atoms(old) == atoms(new) and _highest(old)[0] == _highest(new)[0]


def _written_alike(old: tuple[Side, ...], new: tuple[Side, ...]) -> bool:
    """With the same letters and functions."""
    first, second = [
        {
            getattr(part, "function", None) or part
            for side in sides
            for part in side.parts
            if isinstance(part, (Name, Call))
        }
        for sides in (old, new)
    ]
    return first == second and not any(atom.arguments for side in old for atom in unknowns_of(side.value))


def _size(sides: tuple[Side, ...]) -> int:
    return sum(len(each.parts) for each in sides)


def _written_terms(sides: tuple[Side, ...]) -> int:
    sums = [part for each in sides for part in each.parts if isinstance(part, Sum)]
    return sum(len(each.operands) - 1 for each in sums) + sum(each.value != ZERO for each in sides)


def _differ_in_one_term(old: Polynomial, new: Polynomial) -> bool:
    """After the scaling that makes the most terms agree, of which there must be two."""
    ratios = [new[monomial] / c for monomial, c in old.items() if monomial in new]
    agreeing = max(map(ratios.count, ratios), default=0)
    return agreeing > 1 and len(old.keys() | new.keys()) == agreeing + 1


def _highest(value: Scalar) -> tuple[int, Polynomial]:
    orders = {monomial: sum(times for _, times in monomial) for monomial in parts(value)[0]}
    highest = max(orders.values(), default=0)
    return highest, {monomial: parts(value)[0][monomial] for monomial, order in orders.items() if order == highest}


def _is_misfactored(before: Judged, gap: Scalar, claim: Claim) -> bool:
    """A product of brackets with the highest terms of the polynomial before it, which it does not multiply out to."""
    link, cues, left = claim.link, claim.cues, core(claim.link.left.node)
    is_product = isinstance(left, (Product, Power)) and link.left.has(Group) and not before.sides[0].has(Group)
    if not is_product or not link.right.value == before.sides[-1].value == ZERO or _has_cases(gap):
        return False
    if atoms(gap) != atoms(claim.gap) or parts(gap)[1] != parts(claim.gap)[1] or _highest(gap) != _highest(claim.gap):
        return False
    is_said = cues.only_rewrites(before.statement, claim.statement) or cues.factors(before.statement, claim.statement)
    return is_said and _highest(gap)[0] > 1 and not is_zero(subtract(gap, claim.gap, claim.budget))
