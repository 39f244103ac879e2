"""Normal forms for trigonometry, roots and Euler's formula. They decide the usual identities without sympy."""

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    UNIT,
    Scalar,
    add,
    atoms,
    is_zero,
    multiply,
    negate,
    numerator,
    of_atom,
    parts,
    quotient,
    subtract,
    whole_power,
)
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.functions import EULER, IMAGINARY, apply, power
from .polynomials import product, with_powers

_AS_SINES = {"tan": (1, -1), "cot": (-1, 1), "sec": (0, -1), "csc": (-1, 0)}
"""The powers of the sine and of the cosine."""
(_I,) = atoms(IMAGINARY)


def vanishes(value: Scalar, budget: Budget) -> bool:
    """True only if it is zero wherever it is defined."""
    return is_zero(reduced(numerator(plain(by_euler(value, budget), budget)), budget))


def by_euler(value: Scalar, budget: Budget) -> Scalar:
    """Each power of `e^(iθ)` as a cosine and a sine, of an angle whose first term is positive."""

    def opened(atom: Atom, times: int) -> Scalar | None:
        if not _turns(atom):
            return None
        exponent = multiply(atom.arguments[1], Fraction(times), budget)
        turn = {monomial: c for monomial, c in parts(exponent)[0].items() if (_I, 1) in monomial}
        unit = IMAGINARY if min(turn.items())[1] > 0 else negate(IMAGINARY)
        angle = multiply(quotient(turn, UNIT), negate(unit), budget)
        cosine, sine = [apply(name, (angle,), budget) for name in ("cos", "sin")]
        size = power(EULER, subtract(exponent, quotient(turn, UNIT), budget), budget)
        return multiply(size, add(cosine, multiply(unit, sine, budget), budget), budget)

    return with_powers(value, opened, budget) if any(map(_turns, atoms(value))) else value


def _turns(atom: Atom) -> bool:
    if atom.function != "power" or parts(atom.arguments[0]) != parts(EULER):
        return False
    return _I in atoms(atom.arguments[1]) and parts(atom.arguments[1])[1] == UNIT


def plain(value: Scalar, budget: Budget) -> Scalar:
    """In sines and cosines, and in whole powers of roots."""

    def respelled(atom: Atom, times: int) -> Scalar | None:
        if atom.function in _AS_SINES:
            pairs = zip(("sin", "cos"), _AS_SINES[atom.function], strict=True)
            return product([whole_power(apply(f, atom.arguments, budget), n * times, budget) for f, n in pairs], budget)
        if atom.function == "power" and isinstance(exponent := atom.arguments[1], Fraction):
            root = power(atom.arguments[0], Fraction(1, exponent.denominator), budget)
            return whole_power(root, exponent.numerator * times, budget)
        return None

    return with_powers(value, respelled, budget)


def reduced(value: Scalar, budget: Budget) -> Scalar:
    """No cosine stays squared, and no root raised to its degree."""

    def lowered(atom: Atom, times: int) -> Scalar | None:
        if atom.function == "cos":
            period, whole = 2, subtract(ONE, whole_power(apply("sin", atom.arguments, budget), 2, budget), budget)
        elif atom.function == "abs":
            period, whole = 2, whole_power(atom.arguments[0], 2, budget)
        elif atom.function == "power" and isinstance(exponent := atom.arguments[1], Fraction):
            period, whole = exponent.denominator, atom.arguments[0]
        else:
            return None
        rest = whole_power(of_atom(atom), times % period, budget)
        return multiply(whole_power(whole, times // period, budget), rest, budget)

    return with_powers(value, lowered, budget)
