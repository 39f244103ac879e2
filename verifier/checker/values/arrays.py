"""Tuples, vectors, matrices and finite sets of exact values. Part of the kernel."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import Final

from .algebra import NO_ATOMS, ZERO, Formula, Scalar, UnsupportedError, add, multiply, negate, subtract, unknowns
from .atom import Atom
from .budget import Budget
from .functions import substitute

_MAX_DETERMINANT: Final = 6


@dataclass(frozen=True, slots=True, eq=False)
class Array:
    """Entries row by row. A tuple or a vector has one column."""

    entries: tuple[Scalar, ...]
    columns: int = 1

    @property
    def rows(self) -> list[tuple[Scalar, ...]]:
        return [self.entries[at : at + self.columns] for at in range(0, len(self.entries), self.columns)]

    @property
    def is_vector(self) -> bool:
        return self.columns in (1, len(self.entries))

    def fits(self, other: "Array") -> bool:
        same_shape = self.columns == other.columns or (self.is_vector and other.is_vector)
        return same_shape and len(self.entries) == len(other.entries)


@dataclass(frozen=True, slots=True, eq=False)
class Members:
    """A finite set, or the two values of an expression with ±."""

    entries: tuple[Scalar, ...]


Value = Scalar | Array | Members


def unknowns_of(value: Value | None) -> frozenset[Atom]:
    if isinstance(value, Formula):
        return unknowns(value)
    return NO_ATOMS.union(*map(unknowns, value.entries)) if isinstance(value, (Array, Members)) else NO_ATOMS


def substitute_value(value: Value, values: Mapping[Atom, Scalar], budget: Budget) -> Value:
    if isinstance(value, (Array, Members)):
        return replace(value, entries=tuple(substitute(entry, values, budget) for entry in value.entries))
    return substitute(value, values, budget)


def difference(left: Value | None, right: Value | None, budget: Budget) -> Scalar | None:
    """What is zero when the sides are equal. For `x = a ± b` that is a product of two differences."""
    if isinstance(left, Scalar) and isinstance(right, Members) and len(right.entries) == 2:
        return multiply(subtract(left, right.entries[0], budget), subtract(left, right.entries[1], budget), budget)
    return subtract(left, right, budget) if isinstance(left, Scalar) and isinstance(right, Scalar) else None


def add_values(first: Value, second: Value, budget: Budget) -> Value:
    if not isinstance(first, (Array, Members)) and not isinstance(second, (Array, Members)):
        return add(first, second, budget)
    if not (isinstance(first, Array) and isinstance(second, Array) and first.fits(second)):
        raise UnsupportedError("a sum of things of different shapes")
    return Array(tuple(add(a, b, budget) for a, b in zip(first.entries, second.entries, strict=True)), first.columns)


def negate_value(value: Value) -> Value:
    if isinstance(value, Members):
        raise UnsupportedError("arithmetic on a set")
    return Array(tuple(map(negate, value.entries)), value.columns) if isinstance(value, Array) else negate(value)


def multiply_values(first: Value, second: Value, budget: Budget, *, cross: bool = False) -> Value:
    """Two vectors give their dot product, or with `cross` their cross product."""
    if isinstance(first, Members) or isinstance(second, Members):
        raise UnsupportedError("arithmetic on a set")
    if not isinstance(first, Array):
        return multiply_values(second, first, budget) if isinstance(second, Array) else multiply(first, second, budget)
    if not isinstance(second, Array):
        return Array(tuple(multiply(entry, second, budget) for entry in first.entries), first.columns)
    if first.is_vector and first.fits(second) and first.columns >= second.columns:
        return _cross(first, second, budget) if cross else dot(first.entries, second.entries, budget)
    if first.columns != len(second.rows):
        raise UnsupportedError("a product of matrices whose shapes do not fit")
    columns = list(zip(*second.rows, strict=True))
    return Array(tuple(dot(row, column, budget) for row in first.rows for column in columns), second.columns)


def dot(first: tuple[Scalar, ...], second: tuple[Scalar, ...], budget: Budget) -> Scalar:
    budget.spend(len(first))
    products = [multiply(a, b, budget) for a, b in zip(first, second, strict=True)]
    return reduce(lambda total, product: add(total, product, budget), products)


def _cross(first: Array, second: Array, budget: Budget) -> Value:
    if len(first.entries) == 2:
        return determinant([first.entries, second.entries], budget)
    if len(first.entries) != 3:
        raise UnsupportedError("a cross product in more than three dimensions")
    a, b = first.entries, second.entries
    pairs = ((1, 2), (2, 0), (0, 1))
    return Array(tuple(subtract(multiply(a[i], b[j], budget), multiply(a[j], b[i], budget), budget) for i, j in pairs))


def determinant(rows: list[tuple[Scalar, ...]], budget: Budget) -> Scalar:
    if len(rows) != len(rows[0]) or len(rows) > _MAX_DETERMINANT:
        raise UnsupportedError("a determinant of this shape")
    if len(rows) == 1:
        return rows[0][0]
    budget.spend(2 * len(rows))
    total: Scalar = ZERO
    for index, entry in enumerate(rows[0]):
        minor = determinant([row[:index] + row[index + 1 :] for row in rows[1:]], budget)
        total = (subtract if index % 2 else add)(total, multiply(entry, minor, budget), budget)
    return total
