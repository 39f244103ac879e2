"""The expressions of a worked derivation. Each knows its value, so a change to one can be shown to make it false.

Nothing here uses the checker's arithmetic: a mutant's flaw must not depend on the thing that it tests.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Literal, TypeAlias

from ...grammar.math.rationals import Fraction

Value: TypeAlias = Fraction | tuple[Fraction, ...]
Operand: TypeAlias = "Term | Fraction | int"
Operator = Literal["sum", "negative", "product", "quotient", "square", "vector"]


class Term:
    """Operators build a term as it is written, and simplify nothing."""

    __slots__ = ()

    def __add__(self, other: Operand) -> "Term":
        return Operation("sum", (*_operands(self, "sum"), term(other)))

    def __sub__(self, other: Operand) -> "Term":
        return self + -term(other)

    def __rsub__(self, other: int) -> "Term":
        return term(other) - self

    def __neg__(self) -> "Term":
        return Operation("negative", (self,))

    def __mul__(self, other: Operand) -> "Term":
        return Operation("product", (self, term(other)))

    def __rmul__(self, other: int) -> "Term":
        return term(other) * self

    def __truediv__(self, other: Operand) -> "Term":
        return Operation("quotient", (self, term(other)))

    def squared(self) -> "Term":
        return Operation("square", (self,))


@dataclass(frozen=True, slots=True)
class Whole(Term):
    """A whole number of 0 or more. A minus sign and a fraction bar are operations."""

    value: int


@dataclass(frozen=True, slots=True)
class Symbol(Term):
    """A name, with the value that the problem gives it. In an identity, any value will do."""

    name: str
    value: Value
    index: int | None = None


@dataclass(frozen=True, slots=True)
class Call(Term):
    name: str
    argument: Term
    function: Callable[[Term], Term]


@dataclass(frozen=True, slots=True)
class Operation(Term):
    operator: Operator
    operands: tuple[Term, ...]


def _operands(whole: Term, operator: Operator) -> tuple[Term, ...]:
    return whole.operands if isinstance(whole, Operation) and whole.operator == operator else (whole,)


def term(value: Operand) -> Term:
    if isinstance(value, Term):
        return value
    size = Whole(abs(value.numerator)) if value.denominator == 1 else Whole(abs(value.numerator)) / value.denominator
    return -size if value < 0 else size


def total(parts: Iterable[Operand]) -> Term:
    operands = tuple(map(term, parts))
    return Operation("sum", operands) if len(operands) > 1 else operands[0] if operands else Whole(0)


def vector(coordinates: Iterable[Operand]) -> Term:
    return Operation("vector", tuple(map(term, coordinates)))


def multiple(coefficient: Fraction | int, unit: Term) -> Term:
    """As people write it: `x`, `-x` and `-3x`, never `1x`."""
    size = unit if abs(coefficient) == 1 else term(max(coefficient, -coefficient)) * unit
    return -size if coefficient < 0 else size


def combination(coefficients: Iterable[Fraction | int], units: Iterable[Term]) -> Term:
    return total(multiple(each, unit) for each, unit in zip(coefficients, units, strict=True) if each)


def value_of(whole: Term) -> Value:
    """Raises `ZeroDivisionError`.

    >>> value_of(3 * vector([1, Fraction(-1, 2)]) - vector([1, 1]))
    (Fraction(2, 1), Fraction(-5, 2))
    """
    match whole:
        case Whole(value):
            return Fraction(value)
        case Symbol(value=known):
            return known
        case Call(_, argument, function):
            return value_of(function(argument))
        case Operation("sum", operands):
            return reduce(_add, map(value_of, operands))
        case Operation("negative", (operand,)):
            return _scale(Fraction(-1), value_of(operand))
        case Operation("product", (left, right)):
            return _scale(number_of(left), value_of(right))
        case Operation("quotient", (top, bottom)):
            return _scale(1 / number_of(bottom), value_of(top))
        case Operation("square", (operand,)):
            return number_of(operand) ** 2
        case Operation("vector", operands):
            return tuple(map(number_of, operands))
    raise TypeError(f"not a term: {whole!r}")


def number_of(whole: Term) -> Fraction:
    value = value_of(whole)
    if isinstance(value, tuple):
        raise TypeError(f"a vector where a number belongs: {whole!r}")
    return value


def _add(left: Value, right: Value) -> Value:
    if isinstance(left, tuple) and isinstance(right, tuple):
        return tuple(one + other for one, other in zip(left, right, strict=True))
    if isinstance(left, tuple) or isinstance(right, tuple):
        raise TypeError("a vector added to a number")
    return left + right


def _scale(factor: Fraction, value: Value) -> Value:
    return tuple(factor * each for each in value) if isinstance(value, tuple) else factor * value
