"""Exact fractions. Part of the kernel.

They behave as the standard library's do, and are tested against those. Unlike those, they can be compiled.
They mix with `int` and with nothing else, so no float can get into a calculation.
"""

import fractions
import math
from typing import Final, final, overload

_SHORT: Final = 2**60
"""Compiled code works on a smaller integer without making an object of it."""


@final
class Fraction:
    """In lowest terms, with the sign in the numerator."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, numerator: int, denominator: int = 1, is_reduced: bool = False) -> None:
        if not isinstance(numerator, int):
            raise TypeError(f"{numerator!r} is not an integer")
        if denominator != 1 and not is_reduced:
            if not denominator:
                raise ZeroDivisionError("division by zero")
            common = math.gcd(numerator, denominator) * (1 if denominator > 0 else -1)
            numerator, denominator = numerator // common, denominator // common
        self.numerator = numerator
        self.denominator = denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, self.denominator

    def limit_denominator(self, largest: int) -> "Fraction":
        nearest = fractions.Fraction(self.numerator, self.denominator).limit_denominator(largest)
        return Fraction(nearest.numerator, nearest.denominator)

    def __str__(self) -> str:
        return str(self.numerator) if self.denominator == 1 else f"{self.numerator}/{self.denominator}"

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"

    def __reduce__(self) -> tuple[object, ...]:
        return Fraction, (self.numerator, self.denominator)

    def __hash__(self) -> int:
        if self.denominator != 1:
            return hash((self.numerator, self.denominator))
        return self.numerator if 0 <= self.numerator < _SHORT else hash(self.numerator)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Fraction):
            return self.numerator == other.numerator and self.denominator == other.denominator
        return isinstance(other, int) and self.denominator == 1 and self.numerator == other

    def __lt__(self, other: "Fraction | int") -> bool:
        return self.numerator * other.denominator < other.numerator * self.denominator

    def __le__(self, other: "Fraction | int") -> bool:
        return self.numerator * other.denominator <= other.numerator * self.denominator

    def __gt__(self, other: "Fraction | int") -> bool:
        return self.numerator * other.denominator > other.numerator * self.denominator

    def __ge__(self, other: "Fraction | int") -> bool:
        return self.numerator * other.denominator >= other.numerator * self.denominator

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __neg__(self) -> "Fraction":
        return Fraction(-self.numerator, self.denominator, True)

    def __abs__(self) -> "Fraction":
        return -self if self.numerator < 0 else self

    def __add__(self, other: "Fraction | int") -> "Fraction":
        return _sum(self.numerator, self.denominator, other.numerator, other.denominator)

    def __radd__(self, other: int) -> "Fraction":
        return self + other

    def __sub__(self, other: "Fraction | int") -> "Fraction":
        return _sum(self.numerator, self.denominator, -other.numerator, other.denominator)

    def __rsub__(self, other: int) -> "Fraction":
        return -self + other

    def __mul__(self, other: "Fraction | int") -> "Fraction":
        return _product(self.numerator, self.denominator, other.numerator, other.denominator)

    def __rmul__(self, other: int) -> "Fraction":
        return self * other

    def __truediv__(self, other: "Fraction | int") -> "Fraction":
        top, bottom = self.numerator * other.denominator, self.denominator * other.numerator
        return Fraction(top // bottom) if 0 < bottom < _SHORT and not top % bottom else Fraction(top, bottom)

    def __rtruediv__(self, other: int) -> "Fraction":
        return Fraction(other * self.denominator, self.numerator)

    def __floordiv__(self, other: "Fraction | int") -> int:
        return self.numerator * other.denominator // (self.denominator * other.numerator)

    def __mod__(self, other: "Fraction | int") -> "Fraction":
        return self - other * (self // other)

    def __divmod__(self, other: "Fraction | int") -> tuple[int, "Fraction"]:
        return self // other, self % other

    def __pow__(self, exponent: int) -> "Fraction":
        base, times = (1 / self, -exponent) if exponent < 0 else (self, exponent)
        return Fraction(base.numerator**times, base.denominator**times, True)

    def __floor__(self) -> int:
        return self.numerator // self.denominator

    def __ceil__(self) -> int:
        return -(-self.numerator // self.denominator)

    def __int__(self) -> int:
        return self.__ceil__() if self.numerator < 0 else self.__floor__()

    @overload
    def __round__(self) -> int: ...
    @overload
    def __round__(self, places: int) -> "Fraction": ...
    def __round__(self, places: int | None = None) -> "int | Fraction":
        """A half goes to the even neighbour."""
        if places is not None:
            scale = Fraction(10) ** places
            return round(self * scale) / scale
        nearest, rest = divmod(2 * self.numerator + self.denominator, 2 * self.denominator)
        return nearest if rest else nearest - nearest % 2


def _sum(a: int, b: int, c: int, d: int) -> Fraction:
    """a/b + c/d. Only a factor that b and d share can cancel, and it is far cheaper to find than the result's."""
    if b == 1 and d == 1:
        return Fraction(a + c)
    shared = 1 if b == 1 or d == 1 else math.gcd(b, d)
    top = a * (d // shared) + c * (b // shared)
    common = 1 if shared == 1 else math.gcd(top, shared)
    return Fraction(top // common, (b // shared) * (d // common), True)


def _product(a: int, b: int, c: int, d: int) -> Fraction:
    """a/b × c/d, cancelled crosswise first."""
    if b == 1 and d == 1:
        return Fraction(a * c)
    first, second = 1 if d == 1 else math.gcd(a, d), 1 if b == 1 else math.gcd(c, b)
    return Fraction((a // first) * (c // second), (b // second) * (d // first), True)


def fraction_of(text: str) -> Fraction:
    """What the project's own tables and data sets spell as `3`, `0.25` or `1/4`. Raises `ValueError`."""
    value = fractions.Fraction(text)
    return Fraction(value.numerator, value.denominator)
