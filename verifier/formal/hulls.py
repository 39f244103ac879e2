"""Decides whether a point is in a convex hull, with a certificate that is rechecked in exact arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ...grammar.math.rationals import Fraction
from ..checker.values.linear import Row, System
from ..search.certificates import MAX_PIVOTS, find_certificate
from ..tasks.geometry.points import Point
from .problems import bad_problem

MAX_HULL_SIZE = 5_000
"""The number of vertices times the dimension."""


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
        weights, normal = find_certificate(self.total, self.rows)
        if weights and self.is_given_by(weights):
            return True
        if normal and self.is_separated_by(normal):
            return False
        raise bad_problem(f"the hull could not be decided within MAX_PIVOTS ({MAX_PIVOTS:,})")

    def is_given_by(self, weights: Sequence[Fraction]) -> bool:
        holds = all(not height(row, [*weights, Fraction(1)]) for row in (self.total, *self.rows))
        return holds and min(weights) >= 0

    def is_separated_by(self, normal: Sequence[Fraction]) -> bool:
        return height(normal, self.q) > max(height(normal, vertex) for vertex in self.vertices)


def height(normal: Sequence[Fraction], point: Sequence[Fraction]) -> Fraction:
    return sum((a * b for a, b in zip(normal, point, strict=True)), Fraction(0))
