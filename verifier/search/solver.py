"""Hands z3 one question, as SMT-LIB text that is made from exact values. No text of a response is in it.

It is not compiled, since z3's objects must be freed before the signals are let through.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from ...grammar.limits import LimitError
from ...grammar.math.rationals import Fraction, fraction_of
from ..checker.values.algebra import Polynomial, Scalar, parts
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget
from ..signals import signals_put_off

SOLVER_EFFORT = 30_000
"""z3's `rlimit` for one question. Unlike a time-out, it gives the same answer on every run."""

_RELATIONS = {"=": "=", "≠": "distinct", "<": "<", "≤": "<=", ">": ">", "≥": ">="}


@signals_put_off()
def ask_z3(
    premises: Sequence[tuple[Scalar, str]],
    claim: tuple[Scalar, str],
    atoms: Sequence[Atom],
    budget: Budget,
    *,
    integers: bool,
) -> tuple[bool, dict[Atom, Scalar] | None]:
    """Whether the premises can hold and then entail the claim; and fractions at which z3 says that they do not."""
    import z3

    context = z3.Context()  # One for each question: contexts are not thread-safe, and remember what they were asked.
    names = {atom: f"v{index}" for index, atom in enumerate(atoms)}
    sorts = {atom: "Int" if integers and atom.function is None else "Real" for atom in atoms}
    terms = {atom: f"(to_real {name})" if sorts[atom] == "Int" else name for atom, name in names.items()}
    given = [_condition(*each, terms) for each in premises]
    given += [f"(distinct {_polynomial(parts(value)[1], terms)} 0.0)" for value, _ in (*premises, claim)]
    for atom, name in names.items():
        given += [f"(> {name} 0.0)", f"(= (* {name} {name}) {_number(atom.square)})"] if atom.square else []

    def solve(*assertions: str) -> tuple[Any, Any]:
        solver = z3.Tactic("smt" if integers else "qfnra-nlsat", context).solver()
        solver.set(rlimit=SOLVER_EFFORT, ctrl_c=False)
        declared = [f"(declare-const {name} {sorts[atom]})" for atom, name in names.items()]
        solver.from_string("".join([*declared, *[f"(assert {each})" for each in assertions]]))
        return solver.check(), solver

    answer, solver = solve(*given, f"(not {_condition(*claim, terms)})")
    if answer == z3.unsat:
        return solve(*given)[0] == z3.sat, None
    if answer != z3.sat:
        budget.declined = LimitError("SOLVER_EFFORT", SOLVER_EFFORT)
        return False, None
    model, symbol = solver.model(), z3.Int if integers else z3.Real
    found = {atom: model.eval(symbol(names[atom], context), model_completion=True) for atom in atoms if not atom.square}
    if not all(z3.is_rational_value(value) or z3.is_int_value(value) for value in found.values()):
        return False, None
    return False, {atom: fraction_of(value.as_string()) for atom, value in found.items()}


def _condition(value: Scalar, relation: str, terms: Mapping[Atom, str]) -> str:
    top, bottom = [_polynomial(each, terms) for each in parts(value)]
    # The product has the quotient's sign. z3 would give division by zero a value.
    return f"({_RELATIONS[relation]} {top if relation in '=≠' else f'(* {top} {bottom})'} 0.0)"


def _polynomial(polynomial: Polynomial, terms: Mapping[Atom, str]) -> str:
    products = [
        " ".join([_number(coefficient), *[terms[atom] for atom, power in monomial for _ in range(power)]])
        for monomial, coefficient in sorted(polynomial.items())
    ]
    return f"(+ 0.0 0.0 {' '.join([f'(* 1.0 {each})' for each in products])})"


def _number(value: Fraction) -> str:
    size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size
