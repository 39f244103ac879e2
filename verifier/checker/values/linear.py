"""Linear equations over the rationals."""

from collections.abc import Container, Iterable, Sequence

from ....grammar.math.rationals import Fraction
from .algebra import UNIT, ZERO, Scalar, parts, quotient
from .arrays import Value
from .atom import Atom
from .budget import Budget, bits

Row = list[Fraction]
"""The coefficients of the unknowns and then a constant. As an equation, their sum is zero."""


def linear_form(value: Value | None, unknowns: Sequence[Atom]) -> Row | None:
    """A value as a row, if it is linear in these unknowns and has no others."""
    if not isinstance(value, Scalar):
        return None
    top, bottom = parts(value)
    row = [top.get(((atom, 1),), ZERO) for atom in unknowns] + [top.get((), ZERO)]
    return row if bottom == UNIT and sum(map(bool, row)) == len(top) else None


def as_value(row: Row, unknowns: Sequence[Atom]) -> Scalar:
    monomials = [((atom, 1),) for atom in unknowns]
    return quotient({monomial: c for monomial, c in zip([*monomials, ()], row, strict=True) if c}, UNIT)


class System:
    """Equations that agree with each other, kept in reduced row echelon form."""

    def __init__(self, rows: Iterable[Row] = (), budget: Budget | None = None) -> None:
        self.pivots: dict[int, Row] = {}
        self._budget = budget
        self.contradictions = [row for row in rows if not self.add(row)]

    def reduced(self, row: Row) -> Row:
        """The row with every unknown that the equations fix put in."""
        for at, pivot in self.pivots.items():
            if factor := row[at]:
                row = self._minus(row, factor, pivot)
        return row

    def _minus(self, row: Row, factor: Fraction, other: Row) -> Row:
        if self._budget:
            self._budget.spend(1 + (len(row) // 8 + sum(map(bool, other)) * (1 + bits(factor) // 200)) // 4)
        return [a - factor * b if b else a for a, b in zip(row, other, strict=True)]

    def entails(self, row: Row) -> bool:
        return not any(self.reduced(row))

    def add(self, row: Row) -> bool:
        """False, with nothing added, if the equation contradicts the others."""
        row = self.reduced(row)
        at = next((at for at, coefficient in enumerate(row[:-1]) if coefficient), None)
        if at is None:
            return not row[-1]
        row = [each and each / row[at] for each in row]
        self.pivots = {k: self._minus(each, each[at], row) if each[at] else each for k, each in self.pivots.items()}
        self.pivots[at] = row
        return True

    def copy(self, budget: Budget | None) -> "System":
        twin = System(budget=budget)
        twin.pivots = dict(self.pivots)
        return twin

    def fixed(self) -> dict[int, Fraction]:
        """The unknowns that have one possible value."""
        return {at: -row[-1] for at, row in self.pivots.items() if sum(map(bool, row[:-1])) == 1}

    def solution(self, unknowns: Sequence[Atom], wanted: Container[Atom]) -> dict[Atom, Scalar]:
        """Each wanted pivot in terms of the unknowns that are left free."""
        return {
            unknowns[at]: as_value([ZERO if k == at else -each for k, each in enumerate(row)], unknowns)
            for at, row in self.pivots.items()
            if unknowns[at] in wanted
        }
