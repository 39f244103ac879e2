"""Derivatives, and integrals by way of them. Part of the kernel.

An indefinite integral is an unknown whose derivative is its integrand, so claims about it are differentiated.
"""

from typing import Final

from ....grammar.math.rationals import Fraction
from .algebra import (
    ONE,
    UNIT,
    ZERO,
    Formula,
    Polynomial,
    Scalar,
    UnsupportedError,
    add,
    divide,
    is_zero,
    multiply,
    negate,
    of_atom,
    parts,
    proportional,
    quotient,
    subtract,
    unknowns,
)
from .atom import Atom
from .budget import Budget
from .functions import EULER, apply, opaque, power, substitute

INTEGRAL: Final = "∫"
CONSTANTS: Final = frozenset([Atom(name + index) for name in "CK" for index in ("", "_1", "_2", "_3", "1", "2", "3")])
"""Of integration."""
_FACTORS: Final = {"tan": ("sec", "sec"), "cot": ("csc", "csc"), "sec": ("sec", "tan"), "csc": ("csc", "cot")}
_HALF: Final = Fraction(1, 2)


def derivative(value: Scalar, variable: Atom, budget: Budget) -> Scalar:
    """Other letters are constants."""
    if not isinstance(value, Formula):
        return ZERO
    rate = _of_polynomial(value.top, variable, budget)
    if value.bottom == UNIT:
        return rate
    below = multiply(value, _of_polynomial(value.bottom, variable, budget), budget)
    return divide(subtract(rate, below, budget), quotient(value.bottom, UNIT), budget)


def _of_polynomial(polynomial: Polynomial, variable: Atom, budget: Budget) -> Scalar:
    total: Scalar = ZERO
    for monomial, coefficient in polynomial.items():
        for atom, times in monomial:
            rest = tuple([(each, n - (each is atom)) for each, n in monomial if each is not atom or n > 1])
            term = multiply(quotient({rest: coefficient * times}, UNIT), _of_atom(atom, variable, budget), budget)
            total = add(total, term, budget)
    return total


def _of_atom(atom: Atom, variable: Atom, budget: Budget) -> Scalar:
    if not atom.arguments:
        return ONE if atom == variable else ZERO
    first, last = atom.arguments[0], atom.arguments[-1]
    if atom.startswith(INTEGRAL) and unknowns(last) == {variable}:
        return first
    rates = [derivative(each, variable, budget) for each in atom.arguments]
    if all(map(is_zero, rates)):
        return ZERO
    if atom.function == "power" and last == _HALF:
        return divide(rates[0], add(of_atom(atom), of_atom(atom), budget), budget)
    if atom.function == "power" and is_zero(rates[1]):
        return multiply(multiply(last, power(first, subtract(last, ONE, budget), budget), budget), rates[0], budget)
    if atom.function == "power" and is_zero(rates[0]):
        return multiply(multiply(of_atom(atom), _natural_log(first, budget), budget), rates[1], budget)
    if atom.function == "log" and is_zero(rates[1]):
        return divide(rates[0], multiply(first, _natural_log(last, budget), budget), budget)
    return multiply(_outer(atom, first, budget), rates[0], budget)


def _natural_log(value: Scalar, budget: Budget) -> Scalar:
    return ONE if is_zero(subtract(value, EULER, budget)) else apply("log", (value, EULER), budget)


def _outer(atom: Atom, inside: Scalar, budget: Budget) -> Scalar:
    function, square = atom.function, multiply(inside, inside, budget)
    if function in ("sin", "cos"):
        other = apply("cos" if function == "sin" else "sin", (inside,), budget)
        return other if function == "sin" else negate(other)
    if function in _FACTORS:
        first, second = [apply(name, (inside,), budget) for name in _FACTORS[function]]
        return multiply(negate(first) if function[0] == "c" else first, second, budget)
    if function in ("arcsin", "arccos"):
        return divide(
            ONE if function == "arcsin" else -ONE, power(subtract(ONE, square, budget), _HALF, budget), budget
        )
    if function == "arctan":
        return divide(ONE, add(ONE, square, budget), budget)
    if function == "abs":
        return divide(of_atom(atom), inside, budget)
    raise UnsupportedError(f"no rule for the derivative of {atom[:30]}")


def variable_of(value: Scalar) -> Atom:
    found = [atom for atom in unknowns(value) if atom not in CONSTANTS]
    if len(found) != 1 or found[0].arguments:
        raise UnsupportedError("a variable that stands for no function of one other")
    return found[0]


def integral(body: Scalar, measure: Scalar, budget: Budget) -> Scalar:
    """Of `body d(measure)`, where the measure is a variable or has been put for a function of one."""
    variable = variable_of(measure)
    integrand = multiply(body, derivative(measure, variable, budget), budget)
    return opaque(INTEGRAL, (integrand, of_atom(variable)), known=False)


def definite(body: Scalar, variable: Atom, bounds: tuple[Scalar, ...], budget: Budget) -> Scalar:
    """Of a sum of powers of the variable, and of sines, cosines and exponentials of a linear term."""
    top, bottom = parts(body)
    if bottom != UNIT:
        raise UnsupportedError("a definite integral of a quotient")
    found: Scalar = ZERO
    for monomial, coefficient in top.items():
        term = quotient({monomial: coefficient}, UNIT)
        inner = [atom for atom, _ in monomial if atom.arguments and variable in unknowns(of_atom(atom))]
        if not inner:
            order = Fraction(dict(monomial).get(variable, 0) + 1)
            guess = divide(multiply(term, of_atom(variable), budget), order, budget)
        elif inner[0].function in ("sin", "cos") or not unknowns(inner[0].arguments[0]):
            # Such a term is a multiple of its own second derivative.
            rate = derivative(term, variable, budget)
            ratio = proportional(derivative(rate, variable, budget), term)
            guess = divide(rate, ratio, budget) if ratio else ZERO
        else:
            guess = ZERO
        if not is_zero(subtract(derivative(guess, variable, budget), term, budget)):
            raise UnsupportedError("no antiderivative is known for it")
        found = add(found, guess, budget)
    lower, upper = [substitute(found, {variable: each}, budget) for each in bounds]
    return subtract(upper, lower, budget)


def slopes(gap: Scalar, budget: Budget) -> list[Scalar]:
    """What must be zero if the two sides of a claim about antiderivatives differ only by a constant."""
    variables = {variable_of(atom.arguments[1]) for atom in unknowns(gap) if atom.startswith(INTEGRAL)}
    if not variables:
        return [substitute(gap, dict.fromkeys(CONSTANTS, ZERO), budget)]
    return [derivative(gap, variable, budget) for variable in sorted(variables)]
