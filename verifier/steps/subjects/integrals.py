"""Definite integrals. An antiderivative is sought among sums of the likely terms, by differentiating them."""

import itertools
from functools import cmp_to_key, partial

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    ZERO,
    Scalar,
    UnsupportedError,
    add,
    add_all,
    atoms,
    degree,
    divide,
    is_rational_function,
    is_zero,
    multiply,
    negate,
    of_atom,
    parts,
    spell,
    subtract,
    unknowns,
    whole_power,
)
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.calculus import derivative
from ...checker.values.functions import EULER, PI, apply, power, substitute
from ...checker.values.kernel import sign_of
from ...checker.values.solutions import coefficients, divided
from .identities import plain, reduced
from .limits import Point, limit
from .polynomials import combination, depends, product, top_and_bottom, with_powers, zeros

_HALF = Fraction(1, 2)
_MAY_BREAK = "its integrand may have no value between the bounds"


def integrated(body: Scalar, variable: Atom, lower: Point, upper: Point, budget: Budget) -> Scalar:
    for atom in sorted(atoms(body)):
        if atom.function == "abs" and depends(atom, variable):
            return _by_cases(body, atom, variable, (lower, upper), budget)
    for hazard in _hazards(plain(body, budget), variable):
        if any(_is_between(each, lower, upper, budget) for each in _zeros(hazard, variable, budget)):
            raise UnsupportedError(_MAY_BREAK)
    found = _antiderivative(plain(body, budget), variable, budget)
    return between(found, variable, lower, upper, budget)


def between(value: Scalar, variable: Atom, lower: Point, upper: Point, budget: Budget) -> Scalar:
    first, last = [
        limit(value, variable, each, 0, budget)
        if isinstance(each, int)
        else substitute(value, {variable: each}, budget)
        for each in (lower, upper)
    ]
    return subtract(last, first, budget)


def _order(first: Point, second: Point, budget: Budget) -> int:
    if isinstance(first, int) or isinstance(second, int):
        return first if isinstance(first, int) else -second if isinstance(second, int) else 0
    if (sign := sign_of(subtract(first, second, budget), budget)) is None:
        raise UnsupportedError(_MAY_BREAK)
    return sign


def _is_between(point: Scalar, lower: Point, upper: Point, budget: Budget) -> bool:
    return _order(lower, point, budget) * _order(point, upper, budget) > 0


def _by_cases(body: Scalar, bars: Atom, variable: Atom, bounds: tuple[Point, Point], budget: Budget) -> Scalar:
    (inside,), (lower, upper) = bars.arguments, bounds
    if isinstance(lower, int) or isinstance(upper, int) or _order(lower, upper, budget) > 0:
        raise UnsupportedError(_MAY_BREAK)
    cuts = [each for each in zeros(inside, variable, budget) if _is_between(each, lower, upper, budget)]
    cuts.sort(key=cmp_to_key(partial(_order, budget=budget)))

    def piece(start: Scalar, end: Scalar) -> Scalar:
        middle = substitute(inside, {variable: multiply(add(start, end, budget), _HALF, budget)}, budget)
        size = inside if _order(middle, ZERO, budget) > 0 else negate(inside)
        opened = with_powers(body, lambda atom, n: whole_power(size, n, budget) if atom == bars else None, budget)
        return integrated(opened, variable, start, end, budget)

    return add_all([piece(*each) for each in itertools.pairwise([lower, *cuts, upper])], budget)


def _hazards(value: Scalar, variable: Atom) -> list[Scalar]:
    """Whatever must not pass through zero: a denominator, and what stands under a root or in a logarithm."""
    found = [top_and_bottom(value)[1]]
    for atom in [each for each in atoms(value) if each != variable and depends(each, variable)]:
        if atom.function not in ("sin", "cos", "arctan", "power", "log"):
            raise UnsupportedError(_MAY_BREAK)
        found += [each for argument in atom.arguments for each in _hazards(argument, variable)]
        found += atom.arguments[:1] if atom.function in ("power", "log") else ()
    return [each for each in found if variable in unknowns(each)]


def _zeros(value: Scalar, variable: Atom, budget: Budget) -> list[Scalar]:
    """The zeros that roots and logarithms in it do not account for. Raises where there may be others."""
    top = parts(value)[0]
    moving = [(atom, times) for monomial in top for atom, times in monomial if depends(atom, variable)]
    if len(top) > 1:
        return zeros(value, variable, budget)
    found: list[Scalar] = []
    for atom, _ in moving:
        if atom.function == "log":
            found += zeros(subtract(atom.arguments[0], ONE, budget), variable, budget)
        elif atom.function in ("sin", "cos") and is_zero(subtract(atom.arguments[0], of_atom(variable), budget)):
            found += [multiply(PI, Fraction(2 * n + (atom.function == "cos"), 2), budget) for n in range(-20, 20)]
        elif atom.function != "power":
            found += zeros(of_atom(atom), variable, budget)
    return found


def _antiderivative(body: Scalar, variable: Atom, budget: Budget) -> Scalar:
    def missed(value: Scalar) -> Scalar:
        gap = subtract(plain(derivative(value, variable, budget), budget), body, budget)
        return reduced(top_and_bottom(gap)[0], budget)

    basis = {spell(each, exact=True): each for each in _likely_terms(body, variable, budget)}
    return combination(list(basis.values()), missed, budget)


def _logarithm(value: Scalar, budget: Budget) -> Scalar:
    return apply("log", (apply("abs", (value,), budget), EULER), budget)


def _likely_terms(body: Scalar, variable: Atom, budget: Budget) -> list[Scalar]:
    x, (top, bottom) = of_atom(variable), top_and_bottom(body)
    highest = degree(top) + 1
    if variable in unknowns(bottom) and is_rational_function(body):
        fractions = [divide(whole_power(x, at, budget), bottom, budget) for at in range(highest + 1)]
        return fractions + _of_factors(bottom, variable, budget)
    terms: list[Scalar] = []
    below = next(iter(parts(bottom)[0])) if len(parts(bottom)[0]) == 1 else ()
    for monomial in parts(top)[0]:
        powers = [*monomial, *[(atom, -times) for atom, times in below]]
        choices = [_forms(atom, times, variable, budget) for atom, times in powers if atom != variable]
        inner = [
            degree(atom.arguments[0]) for atom, _ in powers if atom.function == "power" and depends(atom, variable)
        ]
        order = sum([times for atom, times in powers if atom == variable])
        orders = range(min(order, 0), max(order, 0) + max([1, *inner]) + 1)
        choices.append([whole_power(x, at, budget) for at in orders])
        terms += [product(each, budget) for each in itertools.islice(itertools.product(*choices), 100)]
    for atom, _ in below:
        terms += [_logarithm(of_atom(atom), budget)] * depends(atom, variable)
        terms += [apply("arcsin", (x,), budget)] * (atom.function == "power" and degree(atom.arguments[0]) == 2)
    terms += [_logarithm(bottom, budget)] * (not below and variable in unknowns(bottom))
    if any(atom.function == "arctan" for atom in atoms(top)):
        terms += _of_factors(add(ONE, multiply(x, x, budget), budget), variable, budget)
    return terms


def _forms(atom: Atom, times: int, variable: Atom, budget: Budget) -> list[Scalar]:
    """What a factor of the integrand may become in its antiderivative."""
    value = of_atom(atom)
    if not depends(atom, variable):
        return [whole_power(value, times, budget)]
    if atom.function in ("sin", "cos"):
        other = apply("sin" if atom.function == "cos" else "cos", atom.arguments, budget)
        own = [whole_power(value, at, budget) for at in (range(times + 1) if times > 0 else (times + 1, 0))]
        return own + [multiply(each, other, budget) for each in own[: abs(times)]]
    if atom.function == "power" and isinstance(exponent := atom.arguments[1], Fraction):
        return [whole_power(value, times + exponent.denominator * (times < 0), budget)]
    if atom.function == "power":  # 2^x brings ln 2.
        raised = whole_power(value, times, budget)
        return [raised, divide(raised, apply("log", (atom.arguments[0], EULER), budget), budget)]
    return [whole_power(value, at, budget) for at in range(min(times + 1, 0), max(times, 0) + 2)]


def _of_factors(polynomial: Scalar, variable: Atom, budget: Budget) -> list[Scalar]:
    """The logarithms and the arctangent that partial fractions over it give."""
    x, terms = of_atom(variable), [_logarithm(polynomial, budget)]
    for root in [each for each in zeros(polynomial, variable, budget) if isinstance(each, Fraction)]:
        factor = subtract(x, root, budget)
        terms.append(_logarithm(factor, budget))
        while is_zero((division := divided(polynomial, factor, budget))[1]):
            polynomial = division[0]
    if degree(polynomial) == 2:
        c, b, a = coefficients(polynomial)
        if 4 * a * c > b * b:
            width = power(4 * a * c - b * b, _HALF, budget)
            inside = divide(add(multiply(2 * a, x, budget), b, budget), width, budget)
            terms.append(multiply(apply("arctan", (inside,), budget), width, budget))
    return terms
