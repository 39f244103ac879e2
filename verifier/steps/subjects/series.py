"""Closed forms of sums: of a quotient of polynomials that telescopes, times a power of a fixed ratio."""

from functools import partial

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Monomial,
    Scalar,
    UnsupportedError,
    add,
    add_all,
    divide,
    is_zero,
    multiply,
    of_atom,
    parts,
    quotient,
    subtract,
    unknowns,
    whole_power,
)
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.functions import EULER, PI, apply, power, substitute
from ...checker.values.kernel import HOLDS, decide
from .limits import limit
from .polynomials import by_powers, combination, depends, product, top_and_bottom, with_powers, zeros

_NO_RULE = "no rule gives this sum"
_HIGHEST_POWER = 12
_WIDEST_GAP = 8
"""Between the poles of a term that telescopes."""


def summed(body: Scalar, index: Atom, first: Scalar, last: Scalar | None, budget: Budget) -> Scalar:
    """With no last index, the series is infinite. One in letters is taken to converge."""
    top, bottom = parts(body)
    ratios = [_ratio(monomial, index, budget) for monomial in bottom]
    if not all(is_zero(subtract(each, ratios[0], budget)) for each in ratios):
        raise UnsupportedError(_NO_RULE)
    groups: list[tuple[Scalar, dict[Monomial, Fraction]]] = []
    for monomial, coefficient in top.items():
        ratio = divide(_ratio(monomial, index, budget), ratios[0], budget)
        if not (group := next((terms for each, terms in groups if is_zero(subtract(each, ratio, budget))), {})):
            groups.append((ratio, group))
        group[monomial] = coefficient

    def at_zero(atom: Atom, times: int) -> Scalar | None:
        is_moved = _is_exponential(atom, index)
        return whole_power(substitute(of_atom(atom), {index: ZERO}, budget), times, budget) if is_moved else None

    factors = [(with_powers(quotient(terms, bottom), at_zero, budget), ratio) for ratio, terms in groups]
    return add_all([_of_one_ratio(*each, index, first, last, budget) for each in factors], budget)


def _is_exponential(atom: Atom, index: Atom) -> bool:
    if atom.function != "power" or not depends(atom, index) or index in unknowns(atom.arguments[0]):
        return False
    return parts(atom.arguments[1])[1] == UNIT and len(by_powers(atom.arguments[1], index)) == 2


def _ratio(monomial: Monomial, index: Atom, budget: Budget) -> Scalar:
    moved = [(atom.arguments, times) for atom, times in monomial if _is_exponential(atom, index)]
    rates = [(power(base, by_powers(exponent, index)[1], budget), times) for (base, exponent), times in moved]
    return product([whole_power(*each, budget) for each in rates], budget)


def _of_one_ratio(
    factor: Scalar, ratio: Scalar, index: Atom, first: Scalar, last: Scalar | None, budget: Budget
) -> Scalar:
    if last is None and (known := _by_name(factor, ratio, index, first, budget)):
        return known
    closed = _antidifference(factor, ratio, index, first, budget)

    def at(point: Scalar) -> Scalar:
        raised = ONE if ratio == ONE else power(ratio, point, budget)
        return multiply(substitute(closed, {index: point}, budget), raised, budget)

    if last is not None:
        return subtract(at(add(last, ONE, budget)), at(first), budget)
    if ratio == ONE:
        return subtract(limit(closed, index, 1, 0, budget), at(first), budget)
    if unknowns(ratio) or decide(apply("abs", (ratio,), budget), "<", ONE, budget) is HOLDS:
        return subtract(ZERO, at(first), budget)
    raise UnsupportedError("the series does not converge")


def _by_name(factor: Scalar, ratio: Scalar, index: Atom, first: Scalar, budget: Budget) -> Scalar | None:
    """The exponential series, and the sum of the reciprocals of the squares."""
    top, bottom = top_and_bottom(factor)
    variable = of_atom(index)
    if index in unknowns(top):
        return None
    if first == ZERO and is_zero(subtract(bottom, apply("factorial", (variable,), budget), budget)):
        return multiply(top, power(EULER, ratio, budget), budget)
    if first == ratio == ONE and is_zero(subtract(bottom, multiply(variable, variable, budget), budget)):
        return product([top, PI, PI, Fraction(1, 6)], budget)
    return None


def _antidifference(factor: Scalar, ratio: Scalar, index: Atom, first: Scalar, budget: Budget) -> Scalar:
    """S, such that `ratio × S(k + 1) - S(k)` is the factor."""
    variable = of_atom(index)

    def shifted(value: Scalar) -> Scalar:
        return substitute(value, {index: add(variable, ONE, budget)}, budget)

    top, bottom = top_and_bottom(factor)
    above, below = by_powers(top, index), by_powers(bottom, index)
    if len(above) > _HIGHEST_POWER:
        raise UnsupportedError(_NO_RULE)
    if len(below) == 1 and ratio != ONE:  # Sum by parts, until the differences of the polynomial run out.
        step = subtract(shifted(top), top, budget)
        rest = ZERO if is_zero(step) else _antidifference(step, ratio, index, first, budget)
        scale = multiply(subtract(ratio, ONE, budget), bottom, budget)
        return divide(subtract(top, multiply(ratio, rest, budget), budget), scale, budget)

    def missed(target: Scalar, value: Scalar) -> Scalar:
        return subtract(multiply(ratio, shifted(value), budget), add(value, target, budget), budget)

    if len(below) == 1:
        powers = [whole_power(variable, at, budget) for at in range(len(above) + 1)]
        sums = [combination(powers[1 : at + 2], partial(missed, powers[at]), budget) for at in range(len(above))]
        return divide(
            add_all([multiply(*each, budget) for each in zip(above, sums, strict=True)], budget), bottom, budget
        )
    poles = zeros(bottom, index, budget)
    known = [each for each in poles if isinstance(each, Fraction)]
    if not isinstance(first, Fraction) or len(known) < max(2, len(poles)) or max(known) - min(known) > _WIDEST_GAP:
        raise UnsupportedError(_NO_RULE)
    if any(each >= first and each.denominator == 1 for each in known):
        raise UnsupportedError("a term has no value")
    between = [min(known) + 1 + at for at in range(int(max(known) - min(known)))]
    common = product([subtract(variable, each, budget) for each in between], budget)
    powers = [whole_power(variable, at, budget) for at in range(len(between) + len(above) + 1)]
    return combination([divide(each, common, budget) for each in powers], partial(missed, factor), budget)
