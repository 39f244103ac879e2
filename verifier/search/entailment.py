"""Whether polynomial conditions entail another: at a few points, else by z3. The kernel rechecks a counterexample."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from ...grammar.limits import LimitError
from ...grammar.math.rationals import Fraction, fraction_of
from ..checker.values.algebra import (
    ZERO,
    Formula,
    Polynomial,
    Scalar,
    UndefinedError,
    UnsupportedError,
    atoms,
    degree,
    is_rational_function,
    parts,
    proportional,
    unknowns,
)
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget, bits
from ..checker.values.enclosure import cost_of_enclosing, enclose
from ..checker.values.functions import substitute
from ..checker.values.identities import simplifies_to_zero
from ..checker.values.kernel import FAILS, HOLDS, UNKNOWN, Outcome, decide, every
from ..checker.values.solutions import candidates, samples
from ..signals import signals_put_off

SOLVER_EFFORT = 30_000
"""z3's `rlimit` for one question. Unlike a time-out, it gives the same answer on every run."""

MAX_SOLVER_DEGREE = 6
"""Half of it, with three unknowns or more."""

MAX_SOLVER_UNKNOWNS = 6
MAX_SOLVER_TERMS = 30
MAX_SOLVER_BITS = 200
_TRIALS = (Fraction(2), Fraction(-1), Fraction(1, 3))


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
    with suppress(UndefinedError, UnsupportedError):
        if not integers and unknowns(claim.value) and (found := _at_points(premises, claim, budget)):
            return found
    return _by_z3(premises, claim, involved, budget, integers=integers)


def _at_points(premises: Sequence[Condition], claim: Condition, budget: Budget) -> Entailment | None:
    """Tries the solutions of the equations, or a sign chart, with numbers for the unknowns that are left over.

    Where none is left over, these are all the cases that there are.
    """
    conditions = [*premises, claim]
    variables = sorted({atom for each in conditions for atom in unknowns(each.value)})
    equations: list[Scalar] = []
    for value, relation in premises:
        equations += [value] if relation == "=" and not any(proportional(value, each) for each in equations) else []
    spare = max(0, len(variables) - max(1, len(equations)))
    for first in _TRIALS if spare else _TRIALS[:1]:
        variables = variables[1:] + variables[:1]
        fixed: dict[Atom, Scalar] = {atom: first + 3 * at for at, atom in enumerate(variables[:spare])}
        if equations:
            points = candidates([substitute(each, fixed, budget) for each in equations], budget)
        else:
            values = [substitute(each.value, fixed, budget) for each in conditions]
            points = [{variables[-1]: each} for each in samples(list(filter(unknowns, values)), budget)]
        outcomes = []
        for point in [fixed | each for each in points if not any(map(_is_complex, each.values()))]:
            with suppress(UndefinedError):
                if (met := every(holds_at(each, point, budget) for each in premises)) is not FAILS:
                    outcomes.append(holds_at(claim, point, budget) if met is HOLDS else UNKNOWN)
                    if outcomes[-1] is FAILS and all(isinstance(each, Fraction) for each in point.values()):
                        return Entailment(FAILS, point)
        if FAILS in outcomes or (not spare and UNKNOWN not in outcomes):
            return Entailment(HOLDS if outcomes and FAILS not in outcomes else UNKNOWN)
    return None


def _is_complex(value: Scalar) -> bool:
    return any(atom.function == "imaginary" for atom in atoms(value))


@signals_put_off()
def _by_z3(
    premises: Sequence[Condition], claim: Condition, involved: list[Atom], budget: Budget, *, integers: bool
) -> Entailment:
    conditions = [*premises, claim]
    budget.call_solver()
    import z3

    context = z3.Context()  # One for each question: contexts are not thread-safe, and remember what they were asked.
    symbols = {
        atom: (z3.Int if integers and atom.function is None else z3.Real)(f"v{index}", context)
        for index, atom in enumerate(involved)
    }

    def polynomial(terms: Polynomial) -> Any:
        total = z3.RealVal(0, context)
        for monomial, coefficient in sorted(terms.items()):
            term = z3.RealVal(str(coefficient), context)
            for atom, power in monomial:
                for _ in range(power):
                    term = term * symbols[atom]
            total = total + term
        return total

    def formula(condition: Condition) -> Any:
        top, bottom = map(polynomial, parts(condition.value))
        signed = top * bottom  # Has the quotient's sign. z3 would give division by zero a value.
        tests = {"=": top == 0, "≠": top != 0, "<": signed < 0, "≤": signed <= 0, ">": signed > 0, "≥": signed >= 0}
        return tests[condition.relation]

    def solve(*assertions: Any) -> tuple[Any, Any]:
        solver = z3.Tactic("smt" if integers else "qfnra-nlsat", context).solver()
        solver.set(rlimit=SOLVER_EFFORT, ctrl_c=False)
        solver.add(*assertions)
        return solver.check(), solver

    given = [formula(premise) for premise in premises]
    given += [polynomial(parts(condition.value)[1]) != 0 for condition in conditions]
    for atom, symbol in symbols.items():
        if atom.square is not None:
            given += [symbol > 0, symbol * symbol == z3.RealVal(str(atom.square), context)]
    answer, solver = solve(*given, z3.Not(formula(claim)))
    if answer == z3.unsat:
        return Entailment(HOLDS if solve(*given)[0] == z3.sat else UNKNOWN)
    if answer != z3.sat:
        budget.declined = LimitError("SOLVER_EFFORT", SOLVER_EFFORT)
        return Entailment(UNKNOWN)
    model = solver.model()
    found = {atom: model.eval(symbols[atom], model_completion=True) for atom in involved if atom.function is None}
    if not all(z3.is_rational_value(value) or z3.is_int_value(value) for value in found.values()):
        return Entailment(UNKNOWN)
    return recheck(premises, claim, {atom: fraction_of(value.as_string()) for atom, value in found.items()}, budget)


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
    proved = agreed and not is_rational_function(difference) and simplifies_to_zero(difference, budget)
    return Entailment(HOLDS if proved else UNKNOWN)
