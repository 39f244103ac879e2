"""Gathers what a response has shown about two vectors being in proportion, and says whether that settles it.

Coordinates are joined when the response has compared them: through the scalar, a minor or a slope. Yes needs them
all joined. No needs a join between two that conflict.
"""

from collections import Counter
from itertools import combinations, permutations

from ....grammar.math.nodes import Call, Node, Product, Sum, is_value, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.linear import linear_form
from ...steps.exact.checking import Checker
from ...steps.exact.terms import Chain, Term, divisions, signed_terms
from ...steps.findings import Link, Side
from .lines import Line, Pair
from .points import Point, is_written_out, minus, numbers_of

_Two = tuple[Fraction | None, Fraction | None]
_MAX_JOINED_BY_HAND = 40


class Proportions:
    def __init__(self, line: Line, checker: Checker) -> None:
        self._line, self._checker = line, checker
        self._written: set[int] = set()
        """The differences that stand in the text whole."""
        self._entries: set[tuple[int, int]] = set()
        self._sums: set[_Two] = set()
        self._quotients: set[_Two] = set()
        self._products: set[_Two] = set()
        self._equations: dict[Pair, set[int]] = {}
        self._claims: dict[Pair, set[int]] = {}
        self._ratios: set[Fraction] = set()
        self._multiples: set[Point] = set()
        """Vectors that were worked out as a multiple of another."""
        self._substitutions: set[_Two] = set()
        """A line's slope, and the x of the point that it was not drawn through."""
        self._heights: set[Fraction] = set()
        self._is_substituted = self._has_cross_product = False

    def see_written(self, *sides: Side) -> None:
        for part in (part for side in sides for part in side.parts):
            is_in_a_basis = isinstance(part, Sum) and all(name.text.startswith("e_") for name in Side(part).names)
            if (is_written_out(part) or is_in_a_basis) and (vector := numbers_of(self._checker.term(part).value)):
                self._written.update(self._line.sides_of(vector))

    def see_entry(self, vector: Point, at: int) -> None:
        self._entries.update((side, at) for side in self._line.sides_of(vector))

    def see_equation(self, pair: Pair, places: list[int], *, is_solved: bool) -> None:
        """`t = 3` is a coordinate's equation only where the differences are 3 and 1, and it does not show them."""
        (self._claims if is_solved else self._equations).setdefault(pair, set()).update(places)

    def see_line(self, link: Link, axes: tuple[Atom, ...]) -> None:
        """With `y = 2x + 1` through two points, putting the third one's x into it settles the question."""
        form = (
            linear_form(link.right.value, axes[:1]) if link.left.lone_name and len(self._line.sides[0]) == 2 else None
        )
        if form and form[0]:
            on_it = [point for point in self._line.points.values() if form[0] * point[0] + form[1] == point[1]]
            third = [point for point in self._line.points.values() if point not in on_it[:2]]
            self._substitutions.update((form[0], point[0]) for point in third)
            self._heights.update(form[0] * point[0] + form[1] for point in third)

    def is_on_the_line(self, link: Link) -> bool:
        """Whether `y = 12 - 2` is the line's height at the third point."""
        is_height = (
            link.left.lone_name is not None and link.left.lone_name.text == "y" and link.right.value in self._heights
        )
        self._is_substituted |= is_height and not link.right.is_value
        return is_height

    def see_ratio(self, ratio: Fraction, pair: Pair, at: int | None) -> None:
        self._ratios.add(ratio)
        self._claims.setdefault(pair, set()).update([] if at is None else [at])

    def see(self, chain: Chain) -> None:
        if (
            any(each.finding.status not in ("proved", "assumed") for each in chain.judged)
            or not chain.statement.relations
        ):
            return
        self._is_substituted |= any(map(self._finds_a_point, chain.equalities()))
        for term in chain.terms:
            self.see_written(term)
            for top, bottom, sign in divisions(term.node):
                value = self._number(top)
                if not (is_value(top) and is_value(bottom) and len(signed_terms(term.node)) > 1):  # As in 9/2 - 7/2.
                    self._quotients.add((value and sign * value, self._number(bottom)))
            for part in walk(term.node):
                self._see_part(part, term)
            if term.lone_name and "_" in term.lone_name.text:
                self._see_named_entry(term)

    def _finds_a_point(self, terms: list[Term]) -> bool:
        """A + t (B - A) is worked out, for a t that one coordinate gives. It is C, or there is no such t."""
        point, pair = numbers_of(terms[-1].settled), self._line.pairs[0]
        a = self._line.points["A"]
        is_worked_out = any(len(walk(term.as_written)) > 1 and not is_written_out(term.node) for term in terms)
        is_written = any(is_written_out(term.node) and not unknowns_of(term.value) for term in terms)
        is_on_the_line = (
            point
            and len(point) == len(a)
            and any(minus(point, a) == pair.times(t) for t in pair.ratios[:50] if t not in (0, 1))
        )
        return bool(
            is_on_the_line and is_worked_out and is_written and self._checker.chain.judged[-1].finding.rule != "goal"
        )

    def _number(self, node: Node) -> Fraction | None:
        value = self._checker.settled(self._checker.term(node).value, self._checker.meaning)
        return value if isinstance(value, Fraction) else None

    def _see_part(self, part: Node, term: Term) -> None:
        checker = self._checker
        if len(terms := signed_terms(part)) == 2:
            first, second = ((value := self._number(node)) and sign * value for sign, node in terms)
            self._sums.add((first, second))
        if isinstance(part, Call) and part.function == "det" and part is term.node:
            self._see_determinant(part)
        if isinstance(part, Call) and part.function == "cross":
            self._see_differences([numbers_of(checker.term(each).value) or () for each in part.operands])
        if not isinstance(part, Product) or part.operators != ("*", "*"):
            return
        first, second = map(self._number, part.operands)
        is_equation = any(each.finding.rule == "coordinate" for each in checker.chain.judged)
        if not (is_equation and unknowns_of(checker.term(part).value)):  # In `24 = -14t` nothing is multiplied yet.
            self._products |= {(first, second), (second, first)}
        vectors = [numbers_of(checker.term(each).value) for each in part.operands]
        if (first is None) != (second is None) and any(vector in self._line.vectors() for vector in vectors):
            is_goal = any(each.finding.rule == "goal" for each in checker.chain.judged)
            multiple = numbers_of(checker.settled(checker.term(part).value, {} if is_goal else checker.meaning))
            self._multiples.update([multiple] if multiple else [])

    def _see_differences(self, vectors: list[Point]) -> None:
        """A cross product or a determinant settles it if it is of two of the differences, and is worked out."""
        sides = {side for vector in vectors for side in self._line.sides_of(vector)}
        last = self._checker.chain.terms[-1]
        self._has_cross_product |= (
            len(sides) > 1 and (last.is_value or is_written_out(last.node)) and not last.has(Call)
        )

    def _see_determinant(self, node: Call) -> None:
        """Of the two differences, with or without a row of unit vectors; or of the three points, each with a 1."""
        matrix = self._checker.term(node.operands[0]).value
        rows = [tuple(each for each in row if isinstance(each, Fraction)) for row in getattr(matrix, "rows", ())]
        for lines in (rows, list(zip(*rows, strict=False))):
            has_ones = set(lines) == {(*point, Fraction(1)) for point in self._line.points.values()}
            vectors = self._line.sides if has_ones else [row for row in lines if row in self._line.vectors()]
            self._written.update(*map(self._line.sides_of, vectors))
            self._see_differences(vectors)
        if len(rows) == 2 and all(len(row) == 2 for row in rows):
            for first, second in ((rows[0][0], rows[1][1]), (rows[0][1], rows[1][0])):
                self._products |= {(first, second), (second, first)}

    def _see_named_entry(self, term: Term) -> None:
        stem = term.lone_name.text.partition("_")[0] if term.lone_name else ""
        vector = numbers_of(self._checker.definitions.values.get(stem)) or self._line.named(stem) or ()
        for at in (at for at, entry in enumerate(vector) if entry == term.value):
            self.see_entry(vector, at)

    def _shown(self, vector: Point) -> set[int]:
        """The entries of a difference that the response has worked out."""
        line, sides = self._line, self._line.sides_of(vector)
        if not self._written.isdisjoint(sides):
            return set(line.moving)
        return {
            at
            for at in line.moving
            for p, q in permutations(line.points.values(), 2)
            if abs(p[at] - q[at]) == abs(vector[at])
            if (p[at], -q[at]) in self._sums or any((side, at) in self._entries for side in sides)
        }

    def unmet(self, indexes: list[int], passed_over: list[int]) -> list[str]:
        if self._is_substituted or not self._substitutions.isdisjoint(self._products):
            return []
        missing = None
        for pair in self._line.pairs:
            left = self._left_open(pair)
            missing = left if missing is None or len(left) < len(missing) else missing
            if not left:
                break
        missing = missing or ([] if self._written or self._has_cross_product else passed_over)
        if not missing:
            return []
        if not self._line.holds_all:
            return ["no two coordinates are shown to conflict"]
        return [f"coordinate {indexes[at]} is not shown to fit" for at in missing[:20]]

    def _left_open(self, pair: Pair) -> list[int]:
        moving, top, bottom = self._line.moving, pair.top, pair.bottom
        shown = self._shown(top) & self._shown(bottom)
        equations = self._equations.get(pair, set())
        tried = [t for t in pair.ratios[:50] if pair.times(t) in self._multiples]
        if len(shown) == len(moving) and (tried or self._has_cross_product):
            return []
        ratios = {at: ratio for at in moving if (ratio := pair.ratio(at)) is not None}
        alike = Counter((top[at], bottom[at]) for at in moving)
        solved = {
            at
            for at, ratio in ratios.items()
            if (self._has_quotient(top[at], bottom[at]) and at in shown)
            or ((top[at], bottom[at]) in self._quotients and alike[top[at], bottom[at]] == 1)
            or (at in equations and ratio in self._ratios)
            or (at in shown and (at in self._claims.get(pair, ()) or (ratio, bottom[at]) in self._products))
        }
        joins = [(i, j) for i, j in combinations(moving[:_MAX_JOINED_BY_HAND], 2) if self._joins(pair, i, j, shown)]
        if self._line.holds_all:
            joined = solved or {joins[0][0] if joins else -1}
            for _ in joins:
                joined |= {at for two in joins if not joined.isdisjoint(two) for at in two}
            return [at for at in moving if at not in joined]
        found = {ratios[at] for at in solved} | {
            ratios[at] for at in shown & ratios.keys() if ratios[at] in self._ratios
        }
        fails = (
            at in equations or (at in shown and (t, bottom[at]) in self._products)
            for t in found
            for at in moving
            if t * bottom[at] != top[at]
        )
        has_no_solution = any(at in equations and not bottom[at] for at in moving)
        return (
            [] if len(found) > 1 or has_no_solution or any(fails) or any(pair.minor(*two) for two in joins) else moving
        )

    def _has_quotient(self, top: Fraction, bottom: Fraction) -> bool:
        return (top, bottom) in self._quotients or (-top, -bottom) in self._quotients

    def _joins(self, pair: Pair, i: int, j: int, shown: set[int]) -> bool:
        top, bottom = pair.top, pair.bottom
        if (top[i], bottom[j]) in self._products and (top[j], bottom[i]) in self._products:
            return True
        if any(
            all(self._has_quotient(vector[k], vector[m]) and vector[m] for vector in (top, bottom))
            for k, m in ((i, j), (j, i))
        ):
            return True
        first, second = top[i] * bottom[j], top[j] * bottom[i]
        if (
            {i, j} <= shown
            and first
            and not self._sums.isdisjoint(((first, -second), (second, -first), (-first, second), (-second, first)))
        ):
            return True
        a, b, c = self._line.points.values()
        area = ((p[i], q[j] - r[j]) for p, q, r in ((a, b, c), (b, c, a), (c, a, b)))
        return all(two in self._products for two in area)
