"""What can be done with one reading of a derivation: evaluate it, prove it equal to another, and write it down."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Final

from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import write_number
from ....checker.values.algebra import Scalar, add, divide, multiply, of_atom, subtract
from ....checker.values.atom import Atom
from ....checker.values.budget import Budget
from ....checker.values.kernel import HOLDS, decide
from .terms import NOUGHT, OPERATIONS, Term, bare, calculated, members

_EXACTLY: Final = {"+": add, "-": subtract, "*": multiply, "/": divide}


def value_at(term: Term, changed: Mapping[Fraction, Fraction]) -> Fraction:
    """With nothing rounded, and some quantities changed. Raises `ZeroDivisionError`."""
    if not term.parts:
        return changed.get(term.value, term.value) if term.kind == "quantity" else term.value
    first = value_at(term.parts[0], changed)
    return calculated(first, term.kind, value_at(term.parts[1], changed)) if term.kind in OPERATIONS else first


def identical(first: Term, second: Term, budget: Budget) -> bool:
    """Whether two formulas are proved equal for all values of the quantities at which both are defined."""
    return decide(_expanded(first, budget), "=", _expanded(second, budget), budget) is HOLDS


def _expanded(term: Term, budget: Budget) -> Scalar:
    if not term.parts:
        return term.value if term.kind == "constant" else of_atom(Atom(f"{term.kind} {write_number(term.value)}"))
    first = _expanded(term.parts[0], budget)
    return _EXACTLY[term.kind](first, _expanded(term.parts[1], budget), budget) if term.kind in _EXACTLY else first


def same_shape(first: Term, second: Term) -> bool:
    """Whether they differ only in the order and grouping of terms and factors. Nothing is cancelled."""
    return _is_copy(first, second) or _shape(first) == _shape(second)


def _is_copy(first: Term, second: Term) -> bool:
    first, second = bare(first), bare(second)
    if first.kind != second.kind or (first is NOUGHT) != (second is NOUGHT):
        return False
    if not first.parts:
        return first.value == second.value
    return _is_copy(first.parts[0], second.parts[0]) and _is_copy(first.parts[1], second.parts[1])


def _shape(term: Term) -> Hashable:
    term = bare(term)
    if not term.parts:
        return term.kind, term.value
    return frozenset(Counter([(mark, _shape(each)) for mark, each in members(term)]).items())


def written(term: Term, letters: Mapping[Fraction, str]) -> str:
    """In plain notation. A number with no source is in square brackets."""
    negative, text, is_sum = _signed(term, letters)
    return text if not negative else f"-({text})" if is_sum else f"-{text}"


def _signed(term: Term, letters: Mapping[Fraction, str]) -> tuple[bool, str, bool]:
    """Whether a minus stands before the whole, the rest as text, and whether that is a sum."""
    term = bare(term)
    if term.kind == "quantity":
        return False, letters[term.value], False
    if not term.parts:
        return False, f"[{write_number(term.value)}]" if term.kind == "stray" else write_number(term.value), False
    first, second = bare(term.parts[0]), bare(term.parts[1])
    (left_minus, left, left_sum), (right_minus, right, right_sum) = _signed(first, letters), _signed(second, letters)
    if term.kind in "*/":
        bracketed = right_sum or (term.kind == "/" and (" " in right or "/" in right))
        text = f"{f'({left})' if left_sum else left} {term.kind} {f'({right})' if bracketed else right}"
        return left_minus != right_minus, text, False
    right_minus ^= term.kind == "-"
    if first is NOUGHT:
        return right_minus, right, right_sum
    if left_minus == right_minus:
        return left_minus, f"{left} + {right}", True
    if left_minus:
        left, right, right_sum = right, left, left_sum
    return False, f"{left} - ({right})" if right_sum else f"{left} - {right}", True
