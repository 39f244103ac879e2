"""Formulas taken apart and put together again, for the other modules here."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce

from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Monomial,
    Polynomial,
    Scalar,
    UnsupportedError,
    add_all,
    divide,
    multiply,
    of_atom,
    parts,
    quotient,
    unknowns,
    whole_power,
)
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.enclosure import enclose
from ...checker.values.linear import System
from ...checker.values.solutions import candidates, solves

_MAX_BASIS = 60


def product(values: Iterable[Scalar], budget: Budget) -> Scalar:
    start: Scalar = ONE
    return reduce(lambda so_far, each: multiply(so_far, each, budget), values, start)


def top_and_bottom(value: Scalar) -> tuple[Scalar, Scalar]:
    top, bottom = parts(value)
    return quotient(top, UNIT), quotient(bottom, UNIT)


def depends(atom: Atom, variable: Atom) -> bool:
    return atom == variable or any(depends(each, variable) for part in atom.arguments for each in unknowns(part))


def with_powers(value: Scalar, replacement: Callable[[Atom, int], Scalar | None], budget: Budget) -> Scalar:
    """Each power of an atom gives way to its replacement, if it has one."""

    def factor(atom: Atom, times: int) -> Scalar:
        found = replacement(atom, times)
        return whole_power(of_atom(atom), times, budget) if found is None else found

    def rebuilt(polynomial: Polynomial) -> Scalar:
        terms = [product([c, *[factor(*each) for each in monomial]], budget) for monomial, c in polynomial.items()]
        return add_all(terms, budget)

    top, bottom = parts(value)
    return divide(rebuilt(top), rebuilt(bottom), budget)


def by_powers(value: Scalar, variable: Atom) -> list[Scalar]:
    """The coefficients of a numerator, from the constant up."""
    found: dict[int, Polynomial] = {}
    for monomial, coefficient in parts(value)[0].items():
        if any(atom != variable and depends(atom, variable) for atom, _ in monomial):
            raise UnsupportedError(f"no polynomial in {variable}")
        rest = tuple([each for each in monomial if each[0] != variable])
        found.setdefault(dict(monomial).get(variable, 0), {})[rest] = coefficient
    return [quotient(found.get(at, {}), UNIT) for at in range(max(found, default=0) + 1)]


def _is_positive(atom: Atom) -> bool:
    return atom.function == "power" and (bounds := enclose(atom.arguments[0])) is not None and bounds[0] > 0


def zeros(value: Scalar, variable: Atom, budget: Budget) -> list[Scalar]:
    """The real ones, of a numerator in one variable."""
    top = top_and_bottom(value)[0]
    if unknowns(top) - {variable}:
        raise UnsupportedError("its zeros depend on another letter")
    terms = parts(top)[0]
    is_even = all(_is_positive(atom) or times % 2 == 0 for monomial in terms for atom, times in monomial)
    if is_even and () in terms and min(terms.values()) > 0:
        return []
    return [point[variable] for point in candidates([top], budget) if point and solves(point, top, budget)]


def combination(basis: Sequence[Scalar], missed: Callable[[Scalar], Scalar], budget: Budget) -> Scalar:
    """The sum of rational multiples of the basis for which `missed`, a linear function, is zero."""
    if len(basis) > _MAX_BASIS:
        raise UnsupportedError("too many terms to try")
    weights = {Atom(f"#{at}"): at for at in range(len(basis))}
    terms = [multiply(of_atom(weight), basis[at], budget) for weight, at in weights.items()]
    gap = missed(_by_denominator(terms, budget))
    rows: dict[Monomial, list[Fraction]] = {}
    for monomial, coefficient in parts(gap)[0].items():
        column = next((weights[atom] for atom, _ in monomial if atom in weights), len(basis))
        rest = tuple([each for each in monomial if each[0] not in weights])
        rows.setdefault(rest, [ZERO] * (len(basis) + 1))[column] = coefficient
    system = System(rows.values(), budget)
    if system.contradictions:
        raise UnsupportedError("no closed form is known for it")
    found = [multiply(-row[-1], basis[at], budget) for at, row in system.pivots.items() if row[-1]]
    return _by_denominator(found, budget)


def _by_denominator(terms: list[Scalar], budget: Budget) -> Scalar:
    """Nothing is ever cancelled, so terms with one denominator are added first."""
    groups: dict[frozenset[tuple[Monomial, Fraction]], list[Scalar]] = {}
    for term in terms:
        groups.setdefault(frozenset(parts(term)[1].items()), []).append(term)
    return add_all([add_all(group, budget) for group in groups.values()], budget)
