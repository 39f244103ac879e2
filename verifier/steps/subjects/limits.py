"""Limits: by continuity and l'Hôpital's rule at a number, and by orders of growth at infinity."""

from functools import cmp_to_key, partial
from typing import NamedTuple

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Scalar,
    UnboundedError,
    UnsupportedError,
    add_all,
    atoms,
    divide,
    is_zero,
    multiply,
    negate,
    of_atom,
    parts,
    subtract,
    unknowns,
    whole_power,
)
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.calculus import derivative
from ...checker.values.enclosure import ENCLOSED_FUNCTIONS
from ...checker.values.functions import EULER, PI, apply, power, substitute
from ...checker.values.kernel import sign_of
from .polynomials import by_powers, depends, product, top_and_bottom

Point = Scalar | int
"""A plain 1 or -1 is infinity with that sign."""

_SMOOTH = (*ENCLOSED_FUNCTIONS, "power", "log")
_MAX_DERIVATIVES = 8
_NO_RULE = "no rule gives this limit"


def limit(body: Scalar, variable: Atom, point: Point, side: int, budget: Budget) -> Scalar:
    """From above if `side` is 1, from below if it is -1, and otherwise from both."""
    top, bottom = parts(body)
    moving = [atom for atom in atoms(body) if depends(atom, variable)]
    if len(moving) == len(top) == 1 and bottom == UNIT and moving[0].function == "power":
        base, exponent = moving[0].arguments
        if unknowns(base) & unknowns(exponent) >= {variable} and limit(base, variable, point, side, budget) == ONE:
            rate = limit(multiply(exponent, subtract(base, ONE, budget), budget), variable, point, side, budget)
            ((monomial, coefficient),) = top.items()
            factors = [(power(EULER, rate, budget) if each == moving[0] else of_atom(each), n) for each, n in monomial]
            return product([coefficient, *[whole_power(*each, budget) for each in factors]], budget)
    if isinstance(point, int):
        mirrored = substitute(body, {variable: negate(of_atom(variable))}, budget)
        return _at_infinity(body if point > 0 else mirrored, variable, budget)
    if not all(_is_smooth(atom, variable) for atom in moving):
        raise UnsupportedError(_NO_RULE)
    return _at_a_number(body, variable, point, side, budget)


def _is_smooth(atom: Atom, variable: Atom) -> bool:
    inner = [each for argument in atom.arguments for each in atoms(argument) if depends(each, variable)]
    return atom == variable or (atom.function in _SMOOTH and all(_is_smooth(each, variable) for each in inner))


def _at_a_number(body: Scalar, variable: Atom, point: Scalar, side: int, budget: Budget) -> Scalar:
    top, bottom = top_and_bottom(body)
    above, first = _first_term(top, variable, point, budget)
    below, second = _first_term(bottom, variable, point, budget)
    if first >= second:
        return divide(above, below, budget) if first == second else ZERO
    sign = (sign_of(divide(above, below, budget), budget) or 0) * side ** ((second - first) % 2)
    raise UnboundedError(sign) if sign else UnsupportedError(_NO_RULE)


def _first_term(value: Scalar, variable: Atom, point: Scalar, budget: Budget) -> tuple[Scalar, int]:
    """The first derivative that is not zero at the point, and its order."""
    for order in range(_MAX_DERIVATIVES):
        there = substitute(value, {variable: point}, budget)
        sign = int(not is_zero(there)) if unknowns(there) else sign_of(there, budget)
        if sign is None:
            break
        if sign:
            return there, order
        value = derivative(value, variable, budget)
    raise UnsupportedError(_NO_RULE)


class _Growth(NamedTuple):
    """`coefficient × base^x × x^order × ln(x)^logarithms`. With no coefficient, the term is only bounded by that."""

    base: Scalar
    order: Fraction
    logarithms: int
    coefficient: Scalar | None


def _at_infinity(body: Scalar, variable: Atom, budget: Budget) -> Scalar:
    above, below = [_leading(each, variable, budget) for each in top_and_bottom(body)]
    faster = _compared(above, below, budget)
    if below.coefficient is None or (above.coefficient is None and faster >= 0):
        raise UnsupportedError(_NO_RULE)
    ratio = divide(above.coefficient or ZERO, below.coefficient, budget)
    if faster <= 0:
        return ZERO if faster else ratio
    sign = sign_of(ratio, budget)
    raise UnboundedError(sign) if sign else UnsupportedError(_NO_RULE)


def _compared(first: _Growth, second: _Growth, budget: Budget) -> int:
    sign = sign_of(subtract(first.base, second.base, budget), budget)
    if sign is None:
        raise UnsupportedError(_NO_RULE)
    return sign or (first[1:3] > second[1:3]) - (first[1:3] < second[1:3])


def _leading(polynomial: Scalar, variable: Atom, budget: Budget) -> _Growth:
    terms = []
    for monomial, coefficient in parts(polynomial)[0].items():
        factors = [each for atom, times in monomial for each in [_growth(atom, variable, budget)] * times]
        sizes = [each.coefficient for each in factors if each.coefficient is not None]
        terms.append(
            _Growth(
                product([each.base for each in factors], budget),
                sum([each.order for each in factors], ZERO),
                sum([each.logarithms for each in factors]),
                product([coefficient, *sizes], budget) if len(sizes) == len(factors) else None,
            )
        )
    if not terms:
        raise UnsupportedError(_NO_RULE)
    first = max(terms, key=cmp_to_key(partial(_compared, budget=budget)))
    alike = [each.coefficient for each in terms if not _compared(each, first, budget)]
    size = add_all([each for each in alike if each is not None], budget)
    return first._replace(coefficient=None if None in alike or is_zero(size) else size)


def _growth(atom: Atom, variable: Atom, budget: Budget) -> _Growth:
    if atom == variable or not depends(atom, variable):
        return _Growth(ONE, ONE, 0, ONE) if atom == variable else _Growth(ONE, ZERO, 0, of_atom(atom))
    first, last = atom.arguments[0], atom.arguments[-1]
    if atom.function == "power" and not unknowns(first) and parts(last)[1] == UNIT:
        constant, *rate = by_powers(last, variable)
        if len(rate) == 1 and (sign := sign_of(first, budget)):
            base = power(first if sign > 0 else negate(first), rate[0], budget)
            return _Growth(base, ZERO, 0, power(first, constant, budget) if sign > 0 else None)
    if atom.function in ("sin", "cos"):
        return _Growth(ONE, ZERO, 0, None)
    inner = _leading(first, variable, budget) if parts(first)[1] == UNIT else None
    if inner and inner.base == ONE and inner.order > 0 and not inner.logarithms and inner.coefficient is not None:
        sign = sign_of(inner.coefficient, budget)
        if atom.function == "power" and isinstance(last, Fraction) and sign == 1:
            return _Growth(ONE, inner.order * last, 0, power(inner.coefficient, last, budget))
        if atom.function == "log" and sign == 1 and not unknowns(last):
            return _Growth(ONE, ZERO, 1, multiply(inner.order, apply("log", (EULER, last), budget), budget))
        if atom.function == "arctan" and sign:
            return _Growth(ONE, ZERO, 0, multiply(PI, Fraction(sign, 2), budget))
    raise UnsupportedError(_NO_RULE)
