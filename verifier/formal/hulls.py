"""Decides whether a point is in a convex hull, with a certificate that is rechecked in exact arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from ...grammar.numerals import whole
from ..algebra import spell
from .linear import Row, System
from .points import Point
from .problems import bad_problem

MAX_HULL_SIZE = 5_000
"""The number of vertices times the dimension."""
SOLVER_EFFORT = 20_000_000
"""z3's `rlimit` for one hull."""


@dataclass(frozen=True)
class Hull:
    q: Point
    vertices: Sequence[Point]

    @cached_property
    def total(self) -> Row:
        """The weights sum to 1."""
        return [*[Fraction(1)] * len(self.vertices), Fraction(-1)]

    @cached_property
    def rows(self) -> list[Row]:
        """The weights give each coordinate of q."""
        return [[*column, -target] for target, *column in zip(self.q, *self.vertices, strict=True)]

    @cached_property
    def system(self) -> System:
        return System([self.total, *self.rows])

    @cached_property
    def contains_q(self) -> bool:
        system = self.system
        if system.contradictions:
            return False
        if len(fixed := system.fixed()) == len(self.vertices):  # A simplex needs no search.
            return self.is_given_by([fixed[at] for at in range(len(fixed))])
        weights = _found(len(self.vertices), [self.total, *self.rows], _unit_rows(len(self.vertices)))
        if weights and self.is_given_by(weights):
            return True
        # Farkas's lemma: if there are no weights, some linear function is larger at q than at every vertex.
        beyond = [[*(a - b for a, b in zip(self.q, vertex, strict=True)), Fraction(-1)] for vertex in self.vertices]
        normal = _found(len(self.q), [], beyond)
        if normal and self.is_separated_by(normal):
            return False
        raise bad_problem(f"the hull could not be decided within SOLVER_EFFORT ({SOLVER_EFFORT:,})")

    def is_given_by(self, weights: Sequence[Fraction]) -> bool:
        holds = all(not height(row, [*weights, Fraction(1)]) for row in (self.total, *self.rows))
        return holds and min(weights) >= 0

    def is_separated_by(self, normal: Sequence[Fraction]) -> bool:
        return height(normal, self.q) > max(height(normal, vertex) for vertex in self.vertices)


def height(normal: Sequence[Fraction], point: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(normal, point, strict=True)), Fraction(0))


def _unit_rows(count: int) -> list[Row]:
    return [[Fraction(at == each) for at in range(count + 1)] for each in range(count)]


def _found(count: int, zero: list[Row], not_negative: list[Row]) -> list[Fraction] | None:
    """Values that z3 finds for a linear system."""
    import z3

    context = z3.Context()
    unknowns = [z3.Real(f"v{at}", context) for at in range(count)]

    def total(row: Row) -> Any:
        numbers = (z3.RealVal(spell(each), context) for each in row)
        return z3.Sum([a * b for a, b, c in zip(numbers, [*unknowns, 1], row, strict=True) if c] or [0 * unknowns[0]])

    solver = z3.SolverFor("QF_LRA", ctx=context)
    solver.set("rlimit", SOLVER_EFFORT)
    solver.add(*(total(row) == 0 for row in zero), *(total(row) >= 0 for row in not_negative))
    if solver.check() != z3.sat:
        return None
    texts = (solver.model().eval(each, model_completion=True).as_string().partition("/") for each in unknowns)
    return [
        Fraction(whole(top.lstrip("-")) * (-1 if "-" in top else 1), whole(bottom or "1")) for top, _, bottom in texts
    ]
