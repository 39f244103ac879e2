"""All the solutions of equations, where substitution and the usual formulas find them."""

import math
from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import Final

from ....grammar.math.rationals import Fraction
from .algebra import (
    ONE,
    UNIT,
    ZERO,
    Monomial,
    Polynomial,
    Scalar,
    UndefinedError,
    UnsupportedError,
    add,
    atoms,
    divide,
    is_zero,
    multiply,
    negate,
    numerator,
    of_atom,
    parts,
    proportional,
    quotient,
    spell,
    subtract,
    unknowns,
    whole_power,
)
from .atom import Atom
from .budget import Budget
from .enclosure import enclose
from .functions import apply, power, substitute
from .kernel import sign_of

Point = dict[Atom, Scalar]
_LARGEST_TRIED: Final = 60
"""The numerator or denominator of a rational root that is searched for."""


def candidates(gaps: Sequence[Scalar], budget: Budget) -> list[Point]:
    """Every solution of `gap = 0`, and those that squaring or a denominator adds. Raises `UnsupportedError`."""
    return _solved([_without_root(unwrapped(numerator(gap), budget), budget) for gap in gaps], budget)


def solves(point: Point, gap: Scalar, budget: Budget) -> bool:
    try:
        return is_zero(substitute(gap, point, budget))
    except UndefinedError:
        return False


def unwrapped(gap: Scalar, budget: Budget) -> Scalar:
    """With its unknowns taken out of logarithms to one base, or down from the exponents of powers of one base."""
    terms = parts(gap)[0]
    inner = [atom for monomial in terms for atom, _ in monomial]
    if len(terms) > 1 and all(atom.function == "power" and not unknowns(atom.arguments[0]) for atom in inner):
        return _exponents(terms, budget) if unknowns(gap) else gap
    bases = {spell(atom.arguments[1]) if atom.function == "log" else "" for atom in inner}
    if len(bases) != 1 or "" in bases or any(sum(dict(monomial).values()) > 1 for monomial in terms):
        return gap
    least = min([abs(each) for monomial, each in terms.items() if monomial])
    product: Scalar = ONE
    for monomial, coefficient in terms.items():
        base = monomial[0][0].arguments[0] if monomial else inner[0].arguments[1]
        product = multiply(product, power(base, coefficient / least, budget), budget)
    return numerator(subtract(product, ONE, budget))


def _exponents(terms: Polynomial, budget: Budget) -> Scalar:
    """A polynomial in one power is zero where that power is one of its positive roots."""
    powers = [_powers(monomial, budget) for monomial in terms]
    base = next(each for found in powers for each, _ in found)
    exponents = [_logarithm(found, base, budget) for found in powers]
    step = subtract(exponents[-1], exponents[0], budget)
    gaps = [subtract(each, exponents[0], budget) for each in exponents[1:]]
    ratios = [ZERO, *filter(None, [proportional(each, step) for each in gaps if not is_zero(each)])]
    if len(set(ratios)) < len(terms):
        return quotient(terms, UNIT)
    scale = Fraction(math.lcm(*[each.denominator for each in ratios]))
    orders = {int((ratio - min(ratios)) * scale): each for ratio, each in zip(ratios, terms.values(), strict=True)}
    budget.spend(max(orders))
    product: Scalar = ONE
    for root in _roots([orders.get(at, ZERO) for at in range(max(orders) + 1)], budget):
        if sign_of(root, budget) == 1:
            product = multiply(product, subtract(step, _logarithm([(root, scale)], base, budget), budget), budget)
    return product


def _powers(monomial: Monomial, budget: Budget) -> list[tuple[Scalar, Scalar]]:
    """Each exponent with its base: `2^x × 5^x` is `10^x`."""
    found: dict[str, tuple[Scalar, Scalar]] = {}
    for atom, times in monomial:
        base, key = whole_power(atom.arguments[0], times, budget), spell(atom.arguments[1])
        found[key] = multiply(found.get(key, (ONE,))[0], base, budget), atom.arguments[1]
    return list(found.values())


def _logarithm(powers: list[tuple[Scalar, Scalar]], base: Scalar, budget: Budget) -> Scalar:
    total: Scalar = ZERO
    for each, exponent in powers:
        log = ONE if spell(each) == spell(base) else ZERO if each == ONE else apply("log", (each, base), budget)
        total = add(total, multiply(exponent, log, budget), budget)
    return total


def _without_root(gap: Scalar, budget: Budget) -> Scalar:
    """`c√u + r` and `c|u| + r` are squared, twice at most."""
    for _ in range(2):
        roots = [atom for atom in sorted(atoms(gap)) if unknowns(of_atom(atom)) and _square(atom, budget) is not None]
        if not roots:
            break
        rest = quotient({each: c for each, c in parts(gap)[0].items() if (roots[0], 1) not in each}, UNIT)
        gap = squared(subtract(gap, rest, budget), budget)
        gap = numerator(subtract(gap, squared(rest, budget), budget))
    return gap


def samples(values: Sequence[Scalar], budget: Budget) -> list[Scalar]:
    """The real zeros and poles of some values in one unknown, in order, with a point before, between and after."""
    points = [
        point for value in values for each in parts(value) for point in candidates([quotient(each, UNIT)], budget)
    ]
    if len({atom for point in points for atom in point}) > 1 or not all(points):
        raise UnsupportedError("no fractions and absolute values in one unknown")
    roots = [value_at(each, {}, budget) for point in points for each in point.values()]
    bounded = {spell(each): (each, found[0]) for each in roots if (found := enclose(each))}
    ends = [each for each, _ in sorted(bounded.values(), key=lambda pair: pair[1])] or [ZERO]
    edges = pairwise([subtract(ends[0], ONE, budget), *ends, add(ends[-1], ONE, budget)])
    return [each for a, b in edges for each in (divide(add(a, b, budget), Fraction(2), budget), b)][:-1]


def value_at(value: Scalar, point: Point, budget: Budget) -> Scalar:
    """As a fraction where it is one, since the kernel cancels no radicals."""
    found = substitute(value, point, budget)
    bounds = None if isinstance(found, Fraction) or unknowns(found) else enclose(found)
    guess = bounds[0].limit_denominator(10_000) if bounds else None
    return guess if guess is not None and is_zero(subtract(found, guess, budget)) else found


def squared(value: Scalar, budget: Budget) -> Scalar:
    """With the square of each root or absolute value worked out."""
    top, bottom = parts(multiply(value, value, budget))
    total: Scalar = ZERO
    for monomial, coefficient in top.items():
        term: Scalar = coefficient
        for atom, times in monomial:
            square = _square(atom, budget) if times == 2 else None
            term = multiply(term, whole_power(of_atom(atom), times, budget) if square is None else square, budget)
        total = add(total, term, budget)
    return divide(total, quotient(bottom, UNIT), budget)


def _square(atom: Atom, budget: Budget) -> Scalar | None:
    if atom.function == "abs":
        return multiply(atom.arguments[0], atom.arguments[0], budget)
    return atom.arguments[0] if atom.function == "power" and atom.arguments[1] == Fraction(1, 2) else None


def _solved(gaps: list[Scalar], budget: Budget) -> list[Point]:
    gaps = [gap for gap in gaps if not is_zero(gap)]
    if not gaps or not all(map(unknowns, gaps)):
        return [] if gaps else [{}]
    atom, values = _one_unknown(sorted(gaps, key=lambda gap: len(unknowns(gap))), budget)
    return [
        {atom: substitute(value, point, budget), **point}
        for value in values
        for point in _solved([numerator(substitute(gap, {atom: value}, budget)) for gap in gaps], budget)
    ]


def _one_unknown(gaps: list[Scalar], budget: Budget) -> tuple[Atom, list[Scalar]]:
    for gap in gaps:
        for atom in sorted(unknowns(gap)):
            factor, rest = divided(gap, of_atom(atom), budget)
            if not is_zero(factor) and not unknowns(factor) and atom not in unknowns(rest) and not atom.arguments:
                return atom, [divide(negate(rest), factor, budget)]
    return min(unknowns(gaps[0])), _roots(coefficients(gaps[0]), budget)


def coefficients(value: Scalar) -> list[Fraction]:
    """Of a polynomial in one variable, from the constant up."""
    top = parts(value)[0]
    if len(unknowns(value)) != 1 or any(atom.arguments or atom.function for each in top for atom, _ in each):
        raise UnsupportedError("no polynomial in one unknown")
    powers = {each[0][1] if each else 0: coefficient for each, coefficient in top.items()}
    return [powers.get(at, ZERO) for at in range(max(powers) + 1)]


def _roots(found: list[Fraction], budget: Budget) -> list[Scalar]:
    order = len(found) - 1
    if not found[0]:
        return [ZERO, *_roots(list(dropwhile(is_zero, found)), budget)]
    if not any(found[1:-1]):
        size = -found[0] / found[-1]
        if not order or (size < 0 and order % 2 == 0 and order > 2):
            return []
        root = power(size, Fraction(1, order), budget)
        return [root] if order % 2 else [root, negate(root)]
    if order == 2:
        middle = -found[1] / found[2] / 2
        return [add(middle, each, budget) for each in _roots([found[0] / found[2] - middle**2, ZERO, ONE], budget)]
    scale = math.lcm(*[each.denominator for each in found])
    budget.spend(order * _LARGEST_TRIED)
    tops, bottoms = [[n for n in range(1, _LARGEST_TRIED) if found[at] * scale % n == 0] for at in (0, -1)]
    budget.spend(order * len(tops) * len(bottoms))
    for root in [Fraction(sign * top, bottom) for bottom in bottoms for top in tops for sign in (1, -1)]:
        lower = [ZERO]
        for coefficient in found[::-1]:
            lower.append(lower[-1] * root + coefficient)
        if not lower[-1]:
            return [root, *[each for each in _roots(lower[-2:0:-1], budget) if each != root]]
    raise UnsupportedError("no formula gives its roots")


def divided(value: Scalar, divisor: Scalar, budget: Budget) -> tuple[Scalar, Scalar]:
    """The quotient and the remainder of two polynomials."""
    lead = max(parts(divisor)[0], key=_rank)
    times: Scalar = ZERO
    rest = value
    while over := [each for each in parts(rest)[0] if all(dict(each).get(atom, 0) >= n for atom, n in lead)]:
        top, lowered = max(over, key=_rank), dict(lead)
        monomial = tuple([(atom, n - lowered.get(atom, 0)) for atom, n in top if n > lowered.get(atom, 0)])
        term = quotient({monomial: parts(rest)[0][top] / parts(divisor)[0][lead]}, UNIT)
        times, rest = add(times, term, budget), subtract(rest, multiply(term, divisor, budget), budget)
    return times, rest


def _rank(monomial: Monomial) -> tuple[int, Monomial]:
    return sum(times for atom, times in monomial if not atom.function), monomial[::-1]
