"""Values written with ±. Two are the same pair of numbers if they have the same mean and the same squared spread."""

from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    Formula,
    Scalar,
    add,
    divide,
    multiply,
    of_atom,
    quotient,
    subtract,
)
from ..checker.values.arrays import Members, Value
from ..checker.values.budget import Budget
from ..checker.values.functions import power

_TWO = Fraction(2)


def mean_and_spread(value: Value | None, budget: Budget) -> tuple[Scalar, Scalar] | None:
    """For `a ± b`, `a` and the square of `b`."""
    if not isinstance(value, Members) or len(value.entries) != 2:
        return None
    upper, lower = value.entries
    mean = divide(add(upper, lower, budget), _TWO, budget)
    return mean, _square(divide(subtract(upper, lower, budget), _TWO, budget), budget)


def _square(value: Scalar, budget: Budget) -> Scalar:
    """The square of one term loses its square roots and its absolute values."""
    if not isinstance(value, Formula) or len(value.top) != 1:
        return multiply(value, value, budget)
    ((monomial, coefficient),) = value.top.items()
    factor = divide(coefficient, quotient(value.bottom, UNIT), budget)
    result = multiply(factor, factor, budget)
    for atom, times in monomial:
        base = atom.arguments[0] if atom.function == "abs" else of_atom(atom)
        result = multiply(result, power(base, _TWO * times, budget), budget)
    return result


def gap_to(unknown: Scalar, value: Value | None, budget: Budget) -> Scalar | None:
    """What is zero where `unknown = a ± b`, with no root left in it."""
    if (pair := mean_and_spread(value, budget)) is None:
        return None
    offset = subtract(unknown, pair[0], budget)
    return subtract(multiply(offset, offset, budget), pair[1], budget)
