"""Compares two formulas over positive quantities, with what they divide by kept in view."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    Scalar,
    UndefinedError,
    of_atom,
    parts,
    proportional,
    quotient,
    subtract,
    unknowns,
)
from ..checker.values.atom import Atom
from ..checker.values.budget import Budget
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, HOLDS, decide
from .entailment import Condition, entails, identical

_TRIALS = ((2, 1), (7, 4), (31, -1), (3, 10), (101, 37))
"""The first value and the step of each set of values to try."""


class Difference(NamedTuple):
    """Values at which the formulas part; None where they could be shown neither equal nor different."""

    values: Mapping[Atom, Scalar] | None = None
    expected: Scalar | None = None
    found: Scalar | None = None
    """None where the formula has no value there."""


def difference_between(
    formula: Scalar, reference: Scalar, divisors: Iterable[Scalar], budget: Budget
) -> Difference | None:
    """None if the formula has the reference's value wherever the quantities are positive and the reference has one."""
    variables = sorted(unknowns(formula) | unknowns(reference))
    outcome, _ = identical(subtract(formula, reference, budget), budget)
    if outcome is not HOLDS:
        trials = ({atom: Fraction(first + step * at) for at, atom in enumerate(variables)} for first, step in _TRIALS)
        found = (_at(values, formula, reference, budget) for values in trials)
        return next((each for each in found if each and _differ(each, budget)), Difference())
    for divisor in (*divisors, quotient(parts(formula)[1], UNIT)):
        top = quotient(parts(divisor)[0], UNIT)
        if len({coefficient > 0 for coefficient in parts(top)[0].values()}) == 1:
            continue  # A sum of positive terms is never zero.
        found_zero = _zero_of(top, reference, sorted({*variables, *unknowns(top)}), budget)
        if found_zero is not None:
            return found_zero
    return None


def _at(values: Mapping[Atom, Scalar], formula: Scalar | None, reference: Scalar, budget: Budget) -> Difference | None:
    try:
        expected = substitute(reference, values, budget)
    except UndefinedError:
        return None
    with suppress(UndefinedError):
        return Difference(values, expected, None if formula is None else substitute(formula, values, budget))
    return Difference(values, expected)


def _differ(at: Difference, budget: Budget) -> bool:
    is_positive = at.values is not None and all(isinstance(each, Fraction) and each > 0 for each in at.values.values())
    return (
        is_positive
        and at.found is not None
        and at.expected is not None
        and decide(at.found, "=", at.expected, budget) is FAILS
    )


def _zero_of(divisor: Scalar, reference: Scalar, variables: list[Atom], budget: Budget) -> Difference | None:
    """Positive values at which the divisor is zero and the reference is defined."""
    bottom = quotient(parts(reference)[1], UNIT)
    if proportional(divisor, bottom):
        return None
    involved = sorted(unknowns(divisor) | unknowns(bottom))
    premises = [Condition(of_atom(atom), ">") for atom in involved] + [Condition(bottom, "≠")]
    outcome, values = entails(premises, Condition(divisor, "≠"), budget)
    if outcome is HOLDS:
        return None
    if outcome is FAILS and values:
        return _at(dict.fromkeys(variables, Fraction(1)) | dict(values), None, reference, budget) or Difference()
    return Difference()
