"""The one allowance in an exact derivation: a number that is marked as approximate."""

from ....grammar.math.nodes import Listing, Matrix, Node, core, literal, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import Scalar
from ...checker.values.arrays import Array, Value, unknowns_of
from ...checker.values.enclosure import enclose
from ...checker.values.kernel import FAILS, HOLDS, UNKNOWN, Outcome, every

_ESTIMATE = Fraction(1, 4)


def approximates(value: Value, shown: Node, number: Value) -> Outcome:
    """Whether `number`, written as `shown`, is the value to within one in its last digit."""
    inner = core(shown)
    if isinstance(value, Array) and isinstance(number, Array) and isinstance(inner, Listing | Matrix):
        if not value.fits(number) or len(inner.operands) != len(value.entries):
            return UNKNOWN
        return every(map(approximates, value.entries, inner.operands, number.entries))
    numeral = literal(shown)
    bounds = enclose(value) if isinstance(value, Scalar) and not unknowns_of(value) else None
    if numeral is None or bounds is None or not isinstance(number, Fraction):
        return UNKNOWN
    digits = numeral.text.replace(",", "")
    zeros = min(len(digits) - len(digits.rstrip("0")), 1000) if digits.isdecimal() and number else 0
    error = max(abs(bounds[0] - number), abs(bounds[1] - number))
    return HOLDS if error < Fraction(10) ** -numeral.places or (zeros and 2 * error <= 10**zeros) else FAILS


def estimates(value: Value | None, rough: Value | None) -> bool:
    """`47 + 89 ≈ 50 + 90` has no last digit to be held to."""
    if not (isinstance(value, Fraction) and isinstance(rough, Fraction)):
        return False
    return abs(value - rough) <= abs(value) * _ESTIMATE


def is_unfinished(node: Node) -> bool:
    """`0.333...`"""
    return any(getattr(part, "unfinished", False) for part in walk(node))
