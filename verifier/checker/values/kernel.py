"""Decides a relation between two exact values. No other module may say that a relation holds as it stands."""

from collections.abc import Iterable
from enum import Enum
from itertools import repeat
from typing import Final

from ....grammar.math.rationals import Fraction
from .algebra import UNIT, Formula, Scalar, atoms, is_zero, of_atom, quotient, subtract, unknowns
from .arrays import Array, Members, Value
from .budget import Budget
from .enclosure import cost_of_enclosing, enclose
from .functions import IMAGINARY
from .identities import simplifies_to_zero


class Outcome(Enum):
    HOLDS = "holds"
    FAILS = "fails"
    UNKNOWN = "unknown"

    def __bool__(self) -> bool:
        raise TypeError("an Outcome has three values; compare it with one of them")


HOLDS: Final = Outcome.HOLDS
FAILS: Final = Outcome.FAILS
UNKNOWN: Final = Outcome.UNKNOWN
ACCEPTED_SIGNS: Final = {"=": (0,), "≠": (-1, 1), "<": (-1,), "≤": (-1, 0), ">": (1,), "≥": (0, 1)}
FLIPPED: Final = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=", "≠": "≠"}
"""Each relation with its sides exchanged."""
_OPPOSITE: Final = {HOLDS: FAILS, FAILS: HOLDS, UNKNOWN: UNKNOWN}
(_I,) = atoms(IMAGINARY)


def decide(left: Value, relation: str, right: Value, budget: Budget) -> Outcome:
    """`HOLDS` if it does wherever both sides are defined. `FAILS` only if no value of the unknowns could help."""
    if relation not in ACCEPTED_SIGNS:
        return _member(left, right, budget) if relation == "∈" else UNKNOWN
    if type(left) is Fraction and type(right) is Fraction:
        if relation == "=":
            return HOLDS if left == right else FAILS
        return HOLDS if (left > right) - (left < right) in ACCEPTED_SIGNS[relation] else FAILS
    if relation in ("=", "≠"):
        equal = _equal(left, right, budget)
        return equal if relation == "=" else _OPPOSITE[equal]
    if not (isinstance(left, Scalar) and isinstance(right, Scalar)):
        return UNKNOWN
    sign = sign_of(subtract(left, right, budget), budget)
    return UNKNOWN if sign is None else HOLDS if sign in ACCEPTED_SIGNS[relation] else FAILS


def sign_of(value: Scalar, budget: Budget) -> int | None:
    """-1, 0 or 1; None where the value has unknowns, is not real, or is too close to zero to tell."""
    if is_zero(value):
        return 0 if unknowns(value) or _has_denominator(value, budget) else None
    if unknowns(value):
        return None
    budget.spend(cost_of_enclosing(value))
    if (bounds := enclose(value)) is None:
        return None
    if bounds[0] > 0 or bounds[1] < 0:
        return 1 if bounds[0] > 0 else -1
    return 0 if simplifies_to_zero(value, budget) else None


def _has_denominator(value: Scalar, budget: Budget) -> bool:
    """Whether the denominator of a closed value is known not to be zero."""
    return not isinstance(value, Formula) or _vanishes(quotient(value.bottom, UNIT), budget) is FAILS


def _vanishes(value: Scalar, budget: Budget) -> Outcome:
    if not isinstance(value, Formula) or _I not in atoms(value) or is_zero(value):
        sign = sign_of(value, budget)
        return UNKNOWN if sign is None else FAILS if sign else HOLDS
    if unknowns(value) or (value.bottom != UNIT and not _has_denominator(value, budget)):
        return UNKNOWN
    if any(atom != _I and enclose(of_atom(atom)) is None for atom in atoms(value)):
        return UNKNOWN  # Another atom may be complex too.
    real = {monomial: c for monomial, c in value.top.items() if (_I, 1) not in monomial}
    imaginary = {
        tuple(p for p in monomial if p[0] != _I): c for monomial, c in value.top.items() if (_I, 1) in monomial
    }
    return every(map(_vanishes, (quotient(real, UNIT), quotient(imaginary, UNIT)), repeat(budget)))


def _equal(left: Value, right: Value, budget: Budget) -> Outcome:
    if isinstance(left, Scalar) and isinstance(right, Scalar):
        return _vanishes(subtract(left, right, budget), budget)
    if isinstance(left, Array) and isinstance(right, Array) and left.fits(right):
        return every(map(_equal, left.entries, right.entries, repeat(budget)))
    if isinstance(left, Members) and isinstance(right, Members):
        others = [right] * len(left.entries) + [left] * len(right.entries)
        return every(map(_member, left.entries + right.entries, others, repeat(budget)))
    return UNKNOWN


def _member(value: Value, members: Value, budget: Budget) -> Outcome:
    if not isinstance(members, Members):
        return UNKNOWN
    budget.spend(len(members.entries))
    return _OPPOSITE[every(map(decide, repeat(value), repeat("≠"), members.entries, repeat(budget)))]


def every(outcomes: Iterable[Outcome]) -> Outcome:
    result = HOLDS
    for outcome in outcomes:
        if outcome is FAILS:
            return FAILS
        if outcome is UNKNOWN:
            result = UNKNOWN
    return result


def congruent(left: Value, right: Value, modulus: Value) -> Outcome:
    """Whether two integers leave the same remainder."""
    if not (isinstance(left, Fraction) and isinstance(right, Fraction) and isinstance(modulus, Fraction)):
        return UNKNOWN
    if modulus <= 0 or {left.denominator, right.denominator, modulus.denominator} != {1}:
        return HOLDS if left == right else UNKNOWN
    return FAILS if (left - right) % modulus else HOLDS
