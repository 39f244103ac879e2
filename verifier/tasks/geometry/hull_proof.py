"""Gathers what a response has shown about a hull's weights, and says whether that settles the question."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from ....grammar.math.nodes import Listing, Matrix, Name, Node, Product, Statement, core, is_value, rebuilt
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import Array, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.linear import Row, System, linear_form
from ...formal.hulls import Hull, height
from ...steps.exact.checking import Checker
from ...steps.exact.terms import Chain, Term, divisions
from ...steps.findings import Finding, proved
from .points import Point, differences, minus, numbers_of
from .separation import Separation

_SPEAKS_OF_WEIGHTS = re.compile(
    r"(?:weights|coefficients|lambdas?|λ|barycentric|solution)\b[^.\n]{0,40}\Z", re.IGNORECASE
)
_BETWEEN = re.compile(r"between\W+0\W+and\W+1\b|\[0, ?1\]|(?:[<≤]=?|\\le(?:q)?) ?1\b(?![./][0-9])")
_FEW = 12


class HullProof:
    def __init__(self, hull: Hull, checker: Checker, weights: Sequence[Atom]) -> None:
        self._hull, self._checker, self._weights = hull, checker, weights
        self.separation = Separation(hull, checker)
        self._stated: dict[int, list[Fraction]] = {}
        """The values given to each weight, in order."""
        self._sums: dict[frozenset[int], Fraction] = {}
        """The values given to sums of weights."""
        self._set_up = System([hull.total], checker.budget)
        """The problem's equations that the response has written down, in any arrangement."""
        self._quotients: set[tuple[Fraction | None, Fraction | None]] = set()
        self._bounded: list[Row] = []
        """Sums of multiples of the weights that the response has bounded."""
        self._givens = {key: row for row in hull.rows if (key := _apart_from_the_total(row))}
        self._is_contradiction_shown = self._has_own_equation = False
        self._other_equations = 0

    def vectors(self) -> set[Point]:
        points = (self._hull.q, *self._hull.vertices)
        return {*points, *(minus(a, b) for a, b in permutations(points, 2) if len(points) <= _FEW or b == points[1])}

    def quantities(self) -> Iterator[Fraction]:
        yield from (entry for vector in self.vectors() for entry in vector)
        yield from (value for values in self._stated.values() for value in values)
        yield from (1 - value for value in self._hull.system.fixed().values())
        yield from self._hull.system.fixed().values()
        yield from (area / half for area in self.separation.areas for half in (1, 2, -1, -2))

    def see_bound(self, row: Row) -> None:
        self._bounded.append(row)

    def see_rows(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._see_row(row, is_solved=sum(map(bool, row[:-1])) == 1 and 1 in row[:-1])

    def see_list(self, values: Point, statement: Node | Statement) -> Finding | None:
        """ "The weights are 1/2, 1/3 and 1/6"."""
        fixed = self._hull.system.fixed()
        lead = self._checker.text[max(0, statement.start - 80) : statement.start]
        if len(values) != len(self._weights) or not _SPEAKS_OF_WEIGHTS.search(lead):
            return None
        if not any(height(row, [*values, Fraction(1)]) for row in (self._hull.total, *self._hull.rows)):
            for at, value in enumerate(values):
                self._stated.setdefault(at, []).append(value)
            return proved("entailment")
        weights = tuple(fixed[at] for at in sorted(fixed))
        if len(weights) < len(values) or sorted(weights) == sorted(values) or self._hull.system.contradictions:
            return None
        is_rounded = (
            all(abs(a - b) < Fraction(1, 100) for a, b in zip(weights, values, strict=True))
            and "." in self._checker.text[statement.start : statement.end]
        )
        is_meant = sum(values) == 1 or differences(values, weights) < len(values)
        return Finding("refuted", "entailment", Array(weights), Array(values)) if is_meant and not is_rounded else None

    def see(self, chain: Chain, equations: Iterable[tuple[Row, list[Term]]]) -> None:
        checker = self._checker
        for row, terms in equations:
            named = [term for term in terms if unknowns_of(term.value)]
            is_solved = all(term.lone_name or (isinstance(term.value, Array) and not term.numbers) for term in named)
            if sum(map(bool, row[:-1])) == 1 and is_solved and not any(_is_plain(term) for term in terms):
                continue
            self._see_row(row, is_solved=is_solved)
        for terms in chain.equalities():
            for term in terms:
                for top, bottom, sign in divisions(term.node):
                    value = checker.number(top)
                    self._quotients.add((value and sign * value, checker.number(bottom)))
            self._see_combination(terms)
        self.separation.see(chain)

    def _see_row(self, row: Row, *, is_solved: bool) -> None:
        present = [at for at, coefficient in enumerate(row[:-1]) if coefficient]
        if not present:
            self._is_contradiction_shown |= bool(row[-1])
        elif len(present) == 1 and is_solved:
            self._stated.setdefault(present[0], []).append(-row[-1] / row[present[0]])
            return
        elif len({row[at] for at in present}) == 1:
            self._sums[frozenset(present)] = -row[-1] / row[present[0]]
        if given := self._givens.get(_apart_from_the_total(row) or ()):
            self._set_up.add(given)
        self._see_origin(row, present)

    def _see_origin(self, row: Row, present: list[int]) -> None:
        """Another problem's equations are all true here, if it happens to have the same weights."""
        if not present or _is_multiple(row, self._hull.total) or self._has_own_equation:
            return
        given = self._givens.get(_apart_from_the_total(row) or ())
        self._has_own_equation = any(_is_multiple(row, each) for each in self._hull.rows) or bool(
            given and len(present) < len(self._weights)
        )
        self._other_equations += len(present) == len(self._weights)

    def _see_combination(self, terms: list[Term]) -> None:
        """`q = (1/2) V₁ + (1/2) V₂` gives the weights, zeros included."""
        if not any(numbers_of(term.value) == self._hull.q for term in terms):
            return
        for term in terms:
            weights = self._weights_in(term)
            if weights and sum(weights) == 1:
                for at, weight in enumerate(weights):
                    self._stated.setdefault(at, []).append(weight)

    def _weights_in(self, term: Term) -> list[Fraction] | None:
        """The coefficients that a sum of multiples gives the vertices."""
        checker, vertices = self._checker, list(self._hull.vertices)

        def as_weight(node: Node) -> Node:
            point = numbers_of(checker.term(node).value) if isinstance(node, Name | Listing | Matrix) else None
            return Name(node.start, node.end, f"λ_{vertices.index(point) + 1}") if point in vertices else node

        if not isinstance(term.value, Array) or len(term.parts) < 3:
            return None
        form = linear_form(checker.term(rebuilt(term.node, as_weight)).value, self._weights)
        return form[:-1] if form and not form[-1] else None

    def unmet(self) -> list[str]:
        if self._other_equations > 1 and not self._has_own_equation:
            return ["none of the equations is one of the problem's"]
        count = len(self._weights)
        last = {at: values[-1] for at, values in self._stated.items()}
        missing = [at for at in range(count) if at not in last]
        rest = sum(last.values(), Fraction(0))
        is_added = rest in (self._sums.get(frozenset(last)), *self.separation.results)
        if len(missing) == 1 and is_added and (count > 2 or self._is_held_against_one(rest)):
            last[missing.pop()] = 1 - rest  # All but one, and what they add up to.
        if self._hull.contains_q:
            given = not missing and self._hull.is_given_by([last[at] for at in range(count)])
            if given or self.separation.has_areas():
                return []
            unfound = [f"the weight of V{at + 1} is not found" for at in missing[:20]]
            return unfound or ["the weights are not all non-negative"]
        is_shown = (
            self._is_forced(last, is_whole=not missing)
            or self._is_inconsistent(last)
            or any(map(self._is_out_of_reach, self._bounded))
            or self.separation.is_shown()
            or self.separation.has_areas()
        )
        return [] if is_shown else ["no forced negative weight, contradiction or separating inequality is shown"]

    def _is_held_against_one(self, weight: Fraction) -> bool:
        """On a segment one weight is the whole sum, so it remains to say where that lies."""
        is_said = _BETWEEN.search(self._checker.text) is not None
        return is_said or not self._hull.contains_q or frozenset((weight, Fraction(1))) in self.separation.compared

    def _is_forced(self, last: dict[int, Fraction], *, is_whole: bool) -> bool:
        """A weight, or a sum of weights, outside 0 to 1 in every solution: not just in one that was chosen."""
        hull = self._hull
        sums = {frozenset([at]): value for at, value in last.items()} | self._sums
        for places, value in sums.items():
            row = [*(Fraction(at in places) for at in range(len(self._weights))), -value]
            is_outside = not 0 <= value <= 1
            if is_outside and (
                self._set_up.entails(row) or (is_whole and not hull.system.contradictions and hull.system.entails(row))
            ):
                return True
            if is_outside and len(places) == 1 and self._is_offset_over_edge(min(places), value):
                return True
        return False

    def _is_offset_over_edge(self, at: int, weight: Fraction) -> bool:
        """Where only one vertex differs from the others in a coordinate, its weight is a quotient of differences."""
        for *column, target in ([*row[:-1], -row[-1]] for row in self._hull.rows):
            others = {entry for place, entry in enumerate(column) if place != at}
            if len(others) == 1 and column[at] not in others:
                base = others.pop()
                if (
                    weight * (column[at] - base) == target - base
                    and (target - base, column[at] - base) in self._quotients
                ):
                    return True
        return False

    def _is_out_of_reach(self, row: Row) -> bool:
        """`4λ₂ + 4λ₄ ≤ 4` for all weights, but the equation that was set up makes it 5."""
        *rest, value = self._set_up.reduced([*row[:-1], Fraction(0)])
        return not any(rest) and not min(row[:-1]) <= value <= max(row[:-1])

    def _is_inconsistent(self, last: dict[int, Fraction]) -> bool:
        hull, count = self._hull, len(self._weights)
        has_two_values = any(len(set(values)) > 1 for values in self._stated.values()) and len(self._set_up.pivots) > 1
        if not hull.system.contradictions or self._is_contradiction_shown or has_two_values:
            return bool(hull.system.contradictions)
        weights = [last.get(at, 1 - sum(last.values(), Fraction(0))) for at in range(count)]
        checks = (frozenset((height(row[:-1], weights), -row[-1])) for row in (hull.total, *hull.rows))
        is_flat = (row for row in hull.rows if len(set(row[:-1])) == 1)  # All the vertices agree in one coordinate.
        conflicts = [*(checks if len(last) >= count - 1 else ()), *(frozenset((row[0], -row[-1])) for row in is_flat)]
        return not self.separation.compared.isdisjoint(conflicts)


def _apart_from_the_total(row: Row) -> tuple[Fraction, ...] | None:
    """The same for an equation and for all that scaling it and adding multiples of `Σ λ = 1` make of it."""
    rest = [*(each - row[0] for each in row[:-1]), row[-1] + row[0]]
    first = next(filter(None, rest), None)
    return None if first is None else tuple(each / first for each in rest)


def _is_multiple(row: Row, of: Row) -> bool:
    at = next((at for at, entry in enumerate(of) if entry), None)
    return at is not None and all(ours * of[at] == theirs * row[at] for ours, theirs in zip(row, of, strict=True))


def _is_plain(term: Term) -> bool:
    """Whether a side gives numbers, and leaves nothing to work out."""
    inner = core(term.node)
    if isinstance(inner, Product) and isinstance(term.value, Array):
        return not term.names
    return term.is_value or (isinstance(inner, Listing | Matrix) and all(map(is_value, inner.operands)))
