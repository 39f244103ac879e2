"""The quantities of a collinearity problem: three points, their differences, and the ratios and minors of those."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, permutations

from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import Value
from .points import Point, minus, numbers_of

_SIDES = (("AC", "CA"), ("AB", "BA"), ("BC", "CB"))
_FEW = 24
"""Coordinates among which every minor and slope is listed."""


@dataclass(frozen=True)
class Pair:
    """Two differences of the points. They are on a line if `top = t × bottom` for one t."""

    top: Point
    bottom: Point

    def __hash__(self) -> int:
        return hash(self.top[:2])  # Hashing every entry would make each look-up as slow as the vectors are long.

    def negated(self) -> "Pair":
        return Pair(_times(self.top, -1), _times(self.bottom, -1))

    def ratio(self, at: int) -> Fraction | None:
        return self.top[at] / self.bottom[at] if self.bottom[at] else None

    @cached_property
    def ratios(self) -> list[Fraction]:
        return list(dict.fromkeys(top / bottom for top, bottom in zip(self.top, self.bottom, strict=True) if bottom))

    def times(self, scalar: Fraction) -> Point:
        return _times(self.bottom, scalar)

    @cached_property
    def _places(self) -> dict[tuple[Fraction, Fraction], list[int]]:
        places: dict[tuple[Fraction, Fraction], list[int]] = {}
        for at, entries in enumerate(zip(self.top, self.bottom, strict=True)):
            places.setdefault(entries, []).append(at)
        return places

    def places(self, top: Fraction, bottom: Fraction) -> list[int]:
        """The coordinates whose equation is `top = t × bottom`, as it stands or with both signs changed."""
        return self._places.get((top, bottom), []) + (self._places.get((-top, -bottom), []) if top or bottom else [])

    def minor(self, first: int, second: int) -> Fraction:
        return self.bottom[first] * self.top[second] - self.bottom[second] * self.top[first]


def _times(vector: Point, scalar: Fraction | int) -> Point:
    return tuple(scalar * entry for entry in vector)


class Line:
    def __init__(self, a: Point, b: Point, c: Point) -> None:
        self.points = {"A": a, "B": b, "C": c}
        self._named = self.points | {p + q: minus(self.points[q], self.points[p]) for p, q in permutations("ABC", 2)}
        self.sides = [self._named[name] for name, _ in _SIDES]
        self.moving = [at for at in range(len(a)) if not a[at] == b[at] == c[at]]
        """The coordinates in which the points differ."""
        self.pairs = [
            Pair(_times(top, sign), bottom)
            for top, bottom in permutations(self.sides, 2)
            for sign in (1, -1)
            if any(bottom)
        ]
        """The problem's own pair, C - A and B - A, comes first."""
        self.holds_all = self.pairs[0].times(self.pairs[0].ratios[0]) == self.pairs[0].top

    def named(self, name: str) -> Point | None:
        return self._named.get(name)

    def sides_of(self, vector: Point) -> list[int]:
        """Which of the three differences a vector is, in either direction."""
        return [at for at, names in enumerate(_SIDES) if vector in map(self._named.get, names)]

    def vectors(self) -> list[Point]:
        return list(self._named.values())

    def multiples(self, at: int) -> set[Fraction]:
        """The sizes of what a trial value of t adds to a coordinate."""
        return {abs(ratio * pair.bottom[at]) for pair in self.pairs for ratio in pair.ratios[:_FEW]}

    @cached_property
    def _couples(self) -> list[tuple[int, int]]:
        few = self.moving if len(self.moving) <= _FEW else self.moving[:2]
        return [*combinations(few, 2), *((first, at) for first in few[:1] for at in self.moving[len(few) :])]

    def quantities(self) -> Iterator[Fraction]:
        """Those whose sign depends on which way round the response takes them come with both."""
        yield from (entry for point in self.points.values() for entry in point)
        yield from (
            a + ratio * step
            for ratio in self.pairs[0].ratios[:_FEW]
            for a, step in zip(self.points["A"], self.sides[1], strict=True)
        )
        yield from (sign * each for each in self._derived() for sign in (1, -1))

    def _derived(self) -> Iterator[Fraction]:
        yield from (entry for vector in self.sides for entry in vector)
        a, b, c = self.points.values()
        for pair in self.pairs[::2] if len(self.moving) <= _FEW else self.pairs[:1]:
            top, bottom = pair.top, pair.bottom
            yield from (sum((each * each for each in top), Fraction(0)), *pair.ratios)
            yield sum((p * q for p, q in zip(top, bottom, strict=True)), Fraction(0))
            for ratio in pair.ratios[:_FEW]:
                for at in self.moving:
                    yield from (ratio * bottom[at], ratio * bottom[at] - top[at])
                yield from (ratio - other for other in pair.ratios[:_FEW])
            for i, j in self._couples:
                yield from (pair.minor(i, j), pair.minor(i, j) / 2, top[i] * bottom[j], top[j] * bottom[i])
                yield from (top[k] / top[m] for k, m in ((i, j), (j, i)) if top[m])
        if len(a) == 2:
            yield from (p[0] * (q[1] - r[1]) for p, q, r in permutations((a, b, c)))

    def compares(self, left: Value | None, right: Value | None, pairs: list[Pair], trials: list[Fraction]) -> bool:
        """Whether two values are ones that would be equal if the points were on a line."""
        for first, second in ((left, right), (right, left)):
            for pair in pairs:
                scalars = [*trials, *pair.ratios[:_FEW]]
                if self._compares_entries(first, second, pair, scalars) or self._compares_vectors(
                    first, second, pair, scalars
                ):
                    return True
        return False

    def _compares_entries(self, first: Value | None, second: Value | None, pair: Pair, scalars: list[Fraction]) -> bool:
        if not (isinstance(first, Fraction) and isinstance(second, Fraction)):
            return False
        top, bottom, a = pair.top, pair.bottom, self.points["A"]
        expected = [
            (t * bottom[at] + shift, top[at] + shift) for t in scalars for at in self.moving for shift in (0, a[at])
        ]
        for i, j in self._couples:
            expected += [(pair.minor(i, j), Fraction(0)), (top[i] * bottom[j], top[j] * bottom[i])]
            expected += [(top[j] / top[i], bottom[j] / bottom[i])] if top[i] and bottom[i] else []
        return (first, second) in expected or {first, second} <= {*pair.ratios}

    def _compares_vectors(self, first: Value | None, second: Value | None, pair: Pair, scalars: list[Fraction]) -> bool:
        one, other = numbers_of(first), numbers_of(second)
        if one and len(one) == len(pair.top) == 3 and not any(other or (second != 0,)):
            return one == tuple(pair.minor(i, j) for i, j in ((1, 2), (2, 0), (0, 1)))
        if not one or not other or not len(one) == len(other) == len(pair.top):
            return False
        return any(minus(one, other) == minus(pair.times(t), pair.top) for t in scalars)
