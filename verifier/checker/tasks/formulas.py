"""Formulas over a question's quantities. The checker works out their values and their identity for itself."""

from collections.abc import Sequence, Set
from typing import Final, Protocol

from ....grammar.math.rationals import Fraction
from ..proof import NoRouteError
from ..values.algebra import ONE, ZERO, Scalar, add, divide, multiply, of_name, subtract
from ..values.budget import Budget
from ..values.kernel import HOLDS, decide

OPERATIONS: Final = {"+": add, "-": subtract, "*": multiply, "/": divide}


class Term(Protocol):
    """An operation on two parts, a `quantity`, a `constant`, or one part that is marked or `rounded`."""

    @property
    def kind(self) -> str: ...
    @property
    def value(self) -> Fraction: ...
    @property
    def parts(self) -> Sequence["Term"]: ...


def bare(term: Term) -> Term:
    while len(term.parts) == 1 and term.kind != "rounded":
        term = term.parts[0]
    return term


class Formula:
    def __init__(self, root: Term, budget: Budget) -> None:
        self.root, self._budget = root, budget
        self.terms: list[Term] = []
        """Each once, after its parts."""
        self._seen: set[int] = set()
        self._enter(root)
        self.letters = {term.value for term in self.terms if term.kind == "quantity"}
        self.is_rounded = any(term.kind == "rounded" for term in self.terms)

    def _enter(self, term: Term) -> None:
        if id(term) in self._seen:
            return
        self._seen.add(id(term))
        for part in term.parts:
            self._enter(part)
        values = [part.value for part in term.parts]
        if len(values) == 2:
            holds = term.kind in OPERATIONS and OPERATIONS[term.kind](values[0], values[1], self._budget) == term.value
        elif values:
            holds = abs(values[0] - term.value) < 1 if term.kind == "rounded" else values == [term.value]
        else:
            holds = term.kind in ("quantity", "constant")
        if not holds:
            raise NoRouteError("The formula of the work does not give the numbers that it states.")
        self.terms.append(term)

    def repeats(self) -> set[Fraction]:
        """How many times each sum adds one amount. That may stand for a quantity, as in `75 + 75` for two children."""
        addends: dict[int, dict[Fraction, int]] = {}
        for term in self.terms:
            is_sum = term.kind in "+-" or len(term.parts) == 1
            total = addends[id(term)] = {} if is_sum else {term.value: 1}
            for at, part in enumerate(term.parts if is_sum else ()):
                for value, count in addends[id(part)].items():
                    signed = -value if at and term.kind == "-" else value
                    total[signed] = total.get(signed, 0) + count
            self._budget.spend(len(total))
        counts = {Fraction(count) for each in addends.values() for value, count in each.items() if 1 < count != value}
        return counts - self.letters

    def unrounded(self, letters: Set[Fraction] = frozenset()) -> Scalar:
        found: dict[int, Scalar] = {}
        for term in self.terms:
            parts = [found[id(part)] for part in term.parts]
            if len(parts) == 2:
                found[id(term)] = OPERATIONS[term.kind](parts[0], parts[1], self._budget)
            elif term.kind == "quantity" and term.value in letters:
                found[id(term)] = of_name(hex(term.value.numerator) + hex(term.value.denominator))
            else:
                found[id(term)] = parts[0] if parts else term.value
        return found[id(self.root)]

    def equals(self, other: "Formula", letters: Set[Fraction]) -> bool:
        """For all values of these quantities."""
        return decide(self.unrounded(letters), "=", other.unrounded(letters), self._budget) is HOLDS

    def uses(self) -> dict[Fraction, list[Fraction]]:
        """For each quantity, how fast the result changes with each use of it."""
        slopes: dict[int, Fraction] = {id(self.root): ONE}
        found: dict[Fraction, dict[tuple[str, Fraction, int], Fraction]] = {letter: {} for letter in self.letters}
        for term in reversed(self.terms):
            for at, part in enumerate(term.parts):
                slope = slopes[id(term)] * _slope(term, at)
                slopes[id(part)] = slopes.get(id(part), ZERO) + slope
                if part.kind == "quantity":
                    uses, use = found[part.value], (term.kind, term.value, at)
                    uses[use] = uses.get(use, ZERO) + slope
        return {letter: list(uses.values()) for letter, uses in found.items()}


def _slope(term: Term, at: int) -> Fraction:
    if term.kind == "*":
        return term.parts[1 - at].value
    if term.kind == "/":
        return (-term.value if at else ONE) / term.parts[1].value
    return -ONE if term.kind == "-" and at else ONE
