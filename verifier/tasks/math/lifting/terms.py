"""Formulas over the question's quantities, as a derivation builds them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final, Literal

from .....grammar.limits import LimitError
from .....grammar.math.rationals import Fraction
from ....checker.proof import Line
from ....checker.values.algebra import UndefinedError
from ....checker.values.budget import bits

MAX_FORMULA_SIZE: Final = 3_000
"""Operations in a formula, written out."""

MAX_FORMULA_DEPTH: Final = 150
MAX_FORMULA_BITS: Final = 4_000
"""Of a value within a formula."""

PRIME: Final = 2**61 - 1
_NO_QUANTITIES: Final[frozenset[Fraction]] = frozenset()

Operation = Literal["+", "-", "*", "/"]
Kind = Operation | Literal["quantity", "constant", "stray", "step", "told", "unwritten", "rounded", "choice"]
Span = tuple[int, int]
OPERATIONS: Final = ("+", "-", "*", "/")


def bounded(value: Fraction) -> Fraction:
    if bits(value) > MAX_FORMULA_BITS:
        raise LimitError("MAX_FORMULA_BITS", MAX_FORMULA_BITS)
    return value


@lru_cache(maxsize=4096)
def _inverse(residue: int) -> int:
    return pow(residue, -1, PRIME)


class Term:
    """A formula, with the value that it has in the derivation. It is never changed once it is built.

    A `quantity` is known by its value, so that equal quantities are one variable. A `stray` is a number with no
    source. A `step` marks a result, `told` one that is given in words, `unwritten` one that was done in the head, and a
    `choice` is one use of a number that has several sources.
    """

    def __init__(self, kind: Kind, value: Fraction, parts: tuple["Term", ...] = (), span: Span = (0, 0)) -> None:
        self.kind, self.value, self.parts, self.span = kind, value, parts, span
        self.line: Line | None = None
        """For a step that is told, what the checker is to be shown."""
        self.size: int = 1
        self.depth: int = 1
        self.strays: bool = kind == "stray"
        """Whether every reading holds a stray."""
        self.ambiguous: bool = kind == "choice"
        self.inexact: bool = kind in ("rounded", "unwritten") or any(part.inexact for part in parts)
        """Whether any part is rounded or unwritten."""
        self._quantities: frozenset[Fraction] | None = None
        self._fingerprint: int | None = None
        # The formula at one arbitrary point, as a fraction modulo a prime.
        self.top: int
        self.bottom: int
        if not parts:
            top, bottom = bounded(value).as_integer_ratio()
            self.top, self.bottom = (top, bottom) if kind == "constant" else (hash((top, bottom, len(kind))), 1)
            return
        first, last = parts[0], parts[-1]
        self.top, self.bottom = first.top, first.bottom
        if kind == "choice":
            self.size, self.depth = max(part.size for part in parts), max(part.depth for part in parts) + 1
            self.strays = all(part.strays for part in parts)
        else:
            self.size = first.size + (last.size + 1 if len(parts) == 2 else 0)
            self.depth = (first.depth if first.depth > last.depth else last.depth) + 1
            self.strays, self.ambiguous = first.strays or last.strays, first.ambiguous or last.ambiguous
        if self.size > MAX_FORMULA_SIZE:
            raise LimitError("MAX_FORMULA_SIZE", MAX_FORMULA_SIZE)
        if self.depth > MAX_FORMULA_DEPTH:
            raise LimitError("MAX_FORMULA_DEPTH", MAX_FORMULA_DEPTH)

    @property
    def quantities(self) -> frozenset[Fraction]:
        if self._quantities is None:
            found = frozenset([self.value]) if self.kind == "quantity" else _NO_QUANTITIES
            for part in self.parts:
                found = found | part.quantities if found and part.quantities else found or part.quantities
            self._quantities = found
        return self._quantities

    @property
    def fingerprint(self) -> int:
        """The same for formulas that agree."""
        if self._fingerprint is None:
            bottom = self.bottom % PRIME
            inverse = _inverse(bottom) if bottom > 1 else bottom
            self._fingerprint = self.top * inverse % PRIME if bottom else -1
        return self._fingerprint

    def agrees_with(self, other: "Term") -> bool:
        """At one arbitrary point, modulo a prime. That tells formulas apart cheaply, but proves no identity."""
        return (self.top * other.bottom - other.top * self.bottom) % PRIME == 0

    def repeats(self, other: "Term") -> bool:
        return not (self.ambiguous or other.ambiguous) and self.agrees_with(other)


def constant(value: int) -> Term:
    return Term("constant", Fraction(value))


NOUGHT: Final = constant(0)
UNITY: Final = constant(1)
HUNDRED: Final = constant(100)


def calculated(first: Fraction, operation: str, second: Fraction) -> Fraction:
    if operation in "+-":
        return bounded(first + second if operation == "+" else first - second)
    return bounded(first * second if operation == "*" else first / second)


def combine(first: Term, kind: Operation, second: Term) -> Term:
    if (second is UNITY and kind in "*/") or (second is NOUGHT and kind in "+-"):
        return first
    if (first is UNITY and kind == "*") or (first is NOUGHT and kind == "+"):
        return second
    if kind == "/" and not second.value:
        raise UndefinedError("division by zero")
    term = Term(kind, calculated(first.value, kind, second.value), (first, second))
    a, b, c, d = first.top, first.bottom, second.top, second.bottom
    top = a * c if kind == "*" else a * d if kind == "/" else a * d + c * b if kind == "+" else a * d - c * b
    term.top, term.bottom = top % PRIME, (b * c if kind == "/" else b * d) % PRIME
    return term


def negated(term: Term) -> Term:
    return term.parts[1] if term.kind == "-" and term.parts[0] is NOUGHT else combine(NOUGHT, "-", term)


def unsigned(term: Term) -> Term:
    return negated(term) if term.value < 0 else term


def one_of(terms: Sequence[Term]) -> Term:
    return terms[0] if len(terms) == 1 else Term("choice", terms[0].value, tuple(terms))


def subterms(term: Term) -> list[Term]:
    """The term and all below it, each once."""
    found, seen, stack = [], {term}, [term]
    while stack:
        found.append(term := stack.pop())
        for part in term.parts:
            if part not in seen:
                seen.add(part)
                stack.append(part)
    return found


def members(term: Term) -> list[tuple[Operation, Term]]:
    """The terms of a sum or the factors of a product, however they are grouped, each with its operation."""
    term = bare(term)
    family: tuple[Operation, Operation] = ("+", "-") if term.kind in "+-" else ("*", "/")
    found, stack = [], [(False, term)]
    while stack:
        inverted, each = stack.pop()
        if (each := bare(each)).kind in family:
            stack += (inverted != (each.kind == family[1]), each.parts[1]), (inverted, each.parts[0])
        elif each is not NOUGHT or "*" in family:
            found.append((family[inverted], each))
    return found


def bare(term: Term) -> Term:
    while len(term.parts) == 1:
        term = term.parts[0]
    return term


def inexact_parts(term: Term, kind: Literal["rounded", "unwritten"]) -> list[Term]:
    return [each for each in subterms(term) if each.kind == kind] if term.inexact else []


def values_of(term: Term, kind: Kind) -> set[Fraction]:
    return {each.value for each in subterms(term) if each.kind == kind}
