"""Asks z3 whether polynomial conditions entail another. The kernel rechecks any counterexample that it finds."""

from collections.abc import Mapping, Sequence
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
    unknowns,
)
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget, bits
from ..checker.values.enclosure import cost_of_enclosing, enclose
from ..checker.values.functions import substitute
from ..checker.values.identities import simplifies_to_zero
from ..checker.values.kernel import FAILS, HOLDS, UNKNOWN, Outcome, decide
from ..signals import signals_put_off

SOLVER_EFFORT = 30_000
"""z3's `rlimit` for one question. Unlike a time-out, it gives the same answer on every run."""

MAX_SOLVER_DEGREE = 6
"""Half of it, with three unknowns or more."""

MAX_SOLVER_UNKNOWNS = 6
MAX_SOLVER_TERMS = 30
MAX_SOLVER_BITS = 200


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


@signals_put_off()
def entails(premises: Sequence[Condition], claim: Condition, budget: Budget, *, integers: bool = False) -> Entailment:
    """Whether the claim holds wherever the premises do. Premises that contradict each other entail nothing."""
    conditions = [*premises, claim]
    involved = sorted({atom for condition in conditions for atom in atoms(condition.value)})
    if limit := _limit_passed([condition.value for condition in conditions], len(involved)):
        budget.declined = limit
        return Entailment(UNKNOWN)
    if not all(map(_is_algebraic, involved)):
        return Entailment(UNKNOWN)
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
