"""Rigorous rational bounds on irrational values, by interval arithmetic. Part of the kernel.

Bounds can show that two values differ, and which is larger. They can never show that two are equal.
"""

from functools import cache, lru_cache
from typing import Any, Final

from ....grammar.math.rationals import Fraction
from .algebra import UNIT, ZERO, Formula, Polynomial, Scalar, atoms
from .atom import Atom
from .budget import bits

Bounds = tuple[Fraction, Fraction]
ENCLOSED_FUNCTIONS: Final = ("sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan")
_PRECISION_BITS: Final = 256
_LARGEST: Final = 10**4  # Of an exponent or an angle: larger ones cost precision and time.


class _NotRealError(Exception):
    pass


@cache
def _intervals() -> Any:
    """A context of our own: mpmath's shared one has a precision that any caller may change."""
    from mpmath.ctx_iv import MPIntervalContext

    context = MPIntervalContext()
    context.prec = _PRECISION_BITS
    return context


def enclose(value: Scalar) -> Bounds | None:
    """Bounds on a real value; None if it has unknowns, is not real, or cannot be bounded."""
    if not isinstance(value, Formula):
        return value, value
    try:
        return _bounds(_interval(value))
    except _NotRealError:
        return None


def cost_of_enclosing(value: Scalar) -> int:
    """In units of work."""
    if not isinstance(value, Formula):
        return 0
    arguments = [argument for atom in atoms(value) for argument in atom.arguments]
    return 20 * (len(value.top) + len(value.bottom)) + sum(40 + cost_of_enclosing(each) for each in arguments)


def _bounds(interval: Any) -> Bounds:
    ends = []
    for negative, mantissa, exponent, size in interval._mpi_:
        if size < 0 or abs(exponent) > 500_000:  # mpmath marks infinity and NaN with a negative size.
            raise _NotRealError
        top = -int(mantissa) if negative else int(mantissa)
        ends.append(Fraction(top << max(exponent, 0), 1 << max(-exponent, 0)))
    return ends[0], ends[1]


def _interval(value: Scalar) -> Any:
    if isinstance(value, Formula):
        top = _polynomial(value.top)
        return top if value.bottom is UNIT else _divided(top, _polynomial(value.bottom))
    if bits(value) > 100_000:
        raise _NotRealError
    return _remembered_number(value) if bits(value) < 1000 else _number(value)


def _number(value: Fraction) -> Any:
    """mpmath is slow to take in a number, so each is given to it once, and as an interval."""
    top = _intervals().mpf(value.numerator)
    return top if value.denominator == 1 else top / _intervals().mpf(value.denominator)


_remembered_number = lru_cache(maxsize=1024)(_number)


def _divided(top: Any, bottom: Any) -> Any:
    low, high = _bounds(bottom)
    if low <= 0 <= high:
        raise _NotRealError
    return top / bottom


def _polynomial(polynomial: Polynomial) -> Any:
    known = {atom: _atom(atom, atom.function) for atom in {atom for monomial in polynomial for atom, _ in monomial}}
    total = _interval(ZERO)
    for monomial, coefficient in sorted(polynomial.items()):
        term = _interval(coefficient)
        for atom, exponent in monomial:
            term *= known[atom] if exponent == 1 else known[atom] ** _interval(Fraction(exponent))
        total += term
    return total


def _positive(interval: Any) -> Any:
    if _bounds(interval)[0] <= 0:
        raise _NotRealError
    return interval


def _moderate(interval: Any) -> Any:
    if max(map(abs, _bounds(interval))) > _LARGEST:
        raise _NotRealError
    return interval


@lru_cache(maxsize=512)
def _atom(atom: Atom, function: str | None) -> Any:
    """The function is part of the cache's key, since a variable may be spelled like an application."""
    iv = _intervals()
    if function in ("pi", "euler"):
        return +iv.pi if function == "pi" else +iv.e
    if function not in ENCLOSED_FUNCTIONS and function not in ("power", "log", "abs"):
        raise _NotRealError
    x, *rest = map(_interval, atom.arguments)
    match function:
        case "power":
            return iv.exp(_moderate(rest[0] * iv.log(_positive(x))))
        case "log":
            return _divided(iv.log(_positive(x)), iv.log(_positive(rest[0])))
        case "abs":
            return abs(x)
        case "arctan":
            return iv.atan2(x, 1)
        case "arcsin" | "arccos":
            side = iv.mpf(0) if atom.arguments[0] in (1, -1) else iv.sqrt(_positive(1 - x * x))
            return iv.atan2(x, side) if function == "arcsin" else iv.pi / 2 - iv.atan2(x, side)
    sine, cosine = iv.sin(_moderate(x)), iv.cos(x)
    ratios = {"sin": (sine, 1), "cos": (cosine, 1), "tan": (sine, cosine), "cot": (cosine, sine)}
    top, bottom = (ratios | {"sec": (1, cosine), "csc": (1, sine)})[function]
    return _divided(top, iv.mpf(bottom))
