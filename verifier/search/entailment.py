"""Whether polynomial conditions entail another: at a few points, else by z3. The kernel rechecks a counterexample."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import combinations, repeat
from typing import Final, NamedTuple

from ...grammar.limits import LimitError
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    ZERO,
    Formula,
    Scalar,
    UndefinedError,
    UnsupportedError,
    atoms,
    degree,
    is_rational_function,
    parts,
    proportional,
    quotient,
    unknowns,
)
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget, bits
from ..checker.values.enclosure import cost_of_enclosing, enclose
from ..checker.values.functions import substitute
from ..checker.values.identities import simplifies_to_zero
from ..checker.values.kernel import ACCEPTED_SIGNS, FAILS, FLIPPED, HOLDS, UNKNOWN, Outcome, decide, every
from ..checker.values.linear import System
from ..checker.values.solutions import candidates, samples
from .solver import ask_z3

MAX_SOLVER_DEGREE = 6
"""Half of it, with three unknowns or more."""

MAX_SOLVER_UNKNOWNS = 6
MAX_SOLVER_TERMS = 30
MAX_SOLVER_BITS = 200
_TRIALS: Final = (Fraction(2), Fraction(-1), Fraction(1, 3))


class Condition(NamedTuple):
    """`value relation 0`."""

    value: Scalar
    relation: str


class Entailment(NamedTuple):
    outcome: Outcome
    counterexample: Mapping[Atom, Scalar] | None = None


def within_reach(value: Scalar) -> bool:
    """Whether a value is a small quotient of polynomials in variables and square roots of numbers."""
    return all(map(_is_algebraic, atoms(value))) and not _limit_passed([value], 1)


def _is_algebraic(atom: Atom) -> bool:
    return atom.function is None or (atom.square or 0) > 0


def _limit_passed(values: Sequence[Scalar], unknown_count: int) -> LimitError | None:
    if unknown_count > MAX_SOLVER_UNKNOWNS:
        return LimitError("MAX_SOLVER_UNKNOWNS", MAX_SOLVER_UNKNOWNS)
    highest = MAX_SOLVER_DEGREE if unknown_count < 3 else MAX_SOLVER_DEGREE // 2
    for value in values:
        top, bottom = parts(value)
        if degree(value) > highest or degree(Formula(bottom, top)) > MAX_SOLVER_DEGREE:
            return LimitError("MAX_SOLVER_DEGREE", highest)
        if len(top) + len(bottom) > MAX_SOLVER_TERMS:
            return LimitError("MAX_SOLVER_TERMS", MAX_SOLVER_TERMS)
        if max(map(bits, (*top.values(), *bottom.values()))) > MAX_SOLVER_BITS:
            return LimitError("MAX_SOLVER_BITS", MAX_SOLVER_BITS)
    return None


def entails(premises: Sequence[Condition], claim: Condition, budget: Budget, *, integers: bool = False) -> Entailment:
    """Whether the claim holds wherever the premises do. Premises that contradict each other entail nothing."""
    conditions = [*premises, claim]
    involved = sorted({atom for condition in conditions for atom in atoms(condition.value)})
    if limit := _limit_passed([condition.value for condition in conditions], len(involved)):
        budget.declined = limit
        return Entailment(UNKNOWN)
    if not all(map(_is_algebraic, involved)):
        return Entailment(UNKNOWN)
    if _contradict_each_other(premises, budget):
        return Entailment(UNKNOWN)
    with suppress(UndefinedError, UnsupportedError):
        if not integers and unknowns(claim.value) and (found := _at_points(premises, claim, budget)):
            return found
    budget.call_solver()
    is_entailed, point = ask_z3(premises, claim, involved, budget, integers=integers)
    return Entailment(HOLDS if is_entailed else UNKNOWN) if point is None else recheck(premises, claim, point, budget)


def _contradict_each_other(premises: Sequence[Condition], budget: Budget) -> bool:
    """Plainly, as the cases of a response do: by opposite signs, or by equations that add up to `1 = 0`."""
    for first, second in combinations(premises, 2):
        if (ratio := proportional(first.value, second.value)) and parts(first.value)[1] == parts(second.value)[1]:
            other = FLIPPED[second.relation] if ratio < 0 else second.relation
            if set(ACCEPTED_SIGNS[first.relation]).isdisjoint(ACCEPTED_SIGNS[other]):
                return True
    tops = [parts(each.value)[0] for each in premises if each.relation == "="]
    monomials = [*sorted({monomial for top in tops for monomial in top if monomial}), ()]
    return bool(System([[top.get(each, ZERO) for each in monomials] for top in tops], budget).contradictions)


def _without_radicals(value: Scalar) -> Scalar:
    """A numerator without the square roots of numbers that all its terms have."""
    top = parts(value)[0]
    shared = [(atom, 1) for atom in atoms(value) if atom.square and all((atom, 1) in each for each in top)]
    return quotient({tuple([pair for pair in each if pair not in shared]): c for each, c in top.items()}, UNIT)


def _at_points(premises: Sequence[Condition], claim: Condition, budget: Budget) -> Entailment | None:
    """Tries the solutions of the equations, or a sign chart, with numbers for the unknowns that are left over.

    Where none is left over, these are all the cases that there are.
    """
    conditions = [*premises, claim]
    variables = sorted({atom for each in conditions for atom in unknowns(each.value)})
    equations: list[Scalar] = []
    for value in [_without_radicals(each.value) for each in premises if each.relation == "="]:
        equations += [] if any(proportional(value, each) for each in equations) else [value]
    spare = max(0, len(variables) - max(1, len(equations)))
    for first in _TRIALS if spare else _TRIALS[:1]:
        variables = variables[1:] + variables[:1]
        fixed: dict[Atom, Scalar] = {atom: first + 3 * at for at, atom in enumerate(variables[:spare])}
        try:
            if equations:
                points = candidates([substitute(each, fixed, budget) for each in equations], budget)
            else:
                values = [substitute(each.value, fixed, budget) for each in conditions]
                points = [{variables[-1]: each} for each in samples(list(filter(unknowns, values)), budget)]
        except (UndefinedError, UnsupportedError):
            continue
        outcomes = []
        for point in [fixed | each for each in points if not any(map(_is_complex, each.values()))]:
            with suppress(UndefinedError):
                if (met := every(map(holds_at, premises, repeat(point), repeat(budget)))) is not FAILS:
                    outcomes.append(holds_at(claim, point, budget) if met is HOLDS else UNKNOWN)
                    if outcomes[-1] is FAILS and all(isinstance(each, Fraction) for each in point.values()):
                        return Entailment(FAILS, point)
        if FAILS in outcomes or (not spare and UNKNOWN not in outcomes):
            return Entailment(HOLDS if outcomes and FAILS not in outcomes else UNKNOWN)
    return None


def _is_complex(value: Scalar) -> bool:
    return any(atom.function == "imaginary" for atom in atoms(value))


def recheck(
    premises: Sequence[Condition], claim: Condition, values: Mapping[Atom, Scalar], budget: Budget
) -> Entailment:
    """`FAILS` if the values really meet every premise and break the claim."""
    try:
        met = all(holds_at(premise, values, budget) is HOLDS for premise in premises)
        broken = met and holds_at(claim, values, budget) is FAILS
    except UndefinedError:
        broken = False
    return Entailment(FAILS, values) if broken else Entailment(UNKNOWN)


def holds_at(condition: Condition, values: Mapping[Atom, Scalar], budget: Budget) -> Outcome:
    return decide(substitute(condition.value, values, budget), condition.relation, ZERO, budget)


def identical(difference: Scalar, budget: Budget) -> Entailment:
    """Whether a difference is zero for all values of its unknowns; if not, values at which it is not."""
    if decide(difference, "=", ZERO, budget) is HOLDS:
        return Entailment(HOLDS)
    variables = sorted(unknowns(difference))
    if any(atom.arguments for atom in variables):
        return Entailment(UNKNOWN)
    agreed = 0
    for first, step in ((2, 1), (7, -2), (Fraction(1, 3), Fraction(1, 7)), (11, 6)):
        values = {atom: ZERO + first + step * index for index, atom in enumerate(variables)}
        try:
            there = substitute(difference, values, budget)
        except (UndefinedError, UnsupportedError):
            continue
        budget.spend(cost_of_enclosing(there))
        bounds = enclose(there)
        if bounds and bounds[0] <= 0 <= bounds[1]:
            agreed += 1
        elif decide(there, "=", ZERO, budget) is FAILS:
            return Entailment(FAILS, values)
    may_hold = agreed and not is_rational_function(difference) and not _differs_below_zero(difference, budget)
    return Entailment(HOLDS if may_hold and simplifies_to_zero(difference, budget) else UNKNOWN)


def _differs_below_zero(difference: Scalar, budget: Budget) -> bool:
    """That is no counterexample, since letters are often lengths. But it leaves sympy nothing to show."""
    values = {atom: Fraction(-2 - at) for at, atom in enumerate(sorted(unknowns(difference)))}
    try:
        there = substitute(difference, values, budget)
    except (UndefinedError, UnsupportedError):
        return False
    return isinstance(there, Fraction) and bool(there)
