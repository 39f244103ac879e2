"""Finds the lines that settle a hull: by its weights, a forced sum of them, a contradiction, a plane, or areas."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, product

from ....grammar.math.nodes import Listing, Matrix, Name, Node, Number, Product, Quotient, rebuilt, walk
from ....grammar.math.rationals import Fraction
from ...checker.tasks.convex_hull import Hull
from ...checker.tasks.notation import Point, height, numbers_of
from ...checker.values.algebra import ONE, ZERO
from ...checker.values.arrays import Array, unknowns_of
from ...checker.values.kernel import HOLDS
from ...checker.values.linear import Row, System, linear_form
from ...steps.exact.work import Obligation, Part, Work

_Way = tuple[str, Point, list[int]]
"""The kind of a route, its certificate, and its lines."""
_NONE: _Way = ("", (), [])
_NO_REASON = "no forced negative weight, contradiction or separating inequality is shown"


def route(hull: Hull, augmented: Callable[[Array], list[Row] | None], work: Work) -> Iterator[Obligation]:
    found = _Weights(hull, work)
    for row, lines, is_solved in found.equations(augmented):
        found.take(row, lines, is_solved=is_solved)
    if found.foreign > 1 and not found.has_own:
        yield Obligation("none of the equations is one of the problem's", None, [])
    ways = found.inside() if hull.answer else (*found.outside(), *_planes(hull, work))
    kind, numbers, lines = next((way for way in (*ways, _by_areas(hull, work)) if way[2]), _NONE)
    missing = [f"the weight of V{at + 1} is not found" for at in range(hull.count) if at not in found.stated]
    for_yes = (missing if not found.is_whole else []) or ["the weights are not all non-negative"]
    complaints = for_yes if hull.answer else [_NO_REASON]
    yield from (Obligation(each, (kind, numbers), lines) for each in complaints[: 1 if lines else None])


class _Weights:
    """What the work says of the weights."""

    def __init__(self, hull: Hull, work: Work) -> None:
        self.hull, self.work = hull, work
        self.stated: dict[int, Fraction] = {}
        self.lines: list[int] = []
        self.foreign, self.has_own = 0, False
        """Another problem's equations are all true here, if it happens to have the same weights."""
        self._givens = {_apart_from_the_total(row): row for row in hull.rows}
        self._set_up = System([hull.total], hull.budget)
        """The problem's equations that the response has written down, in any arrangement."""
        self._sums: list[tuple[Row, list[int]]] = []
        self._clash: list[int] = []

    def equations(self, augmented: Callable[[Array], list[Row] | None]) -> Iterator[tuple[Row, list[int], bool]]:
        """Each with its lines, and whether it names a weight to give its value."""
        hull = self.hull
        for at, (left, *right) in self.work.asserted.items():
            if right and (left.line.rule == "goal" or left.line.relation != "="):
                rows = hull.rows_of(left.value, right[0].value, hull.weights)
                yield from ((row, [at], False) for row in rows if any(row[:-1]) or left.line.relation == "=")
            elif not right and isinstance(left.value, Array) and not left.value.is_vector:
                yield from ((row, [at], True) for row in augmented(left.value) or ())
        for equality in self.work.equalities:
            for pair in combinations(equality.sides[:12], 2):
                kinds = {type(part) for side in pair if unknowns_of(side.value) for part in walk(side.node)}
                is_given = equality.result is not None or isinstance(pair[0].value, Array)
                for row in hull.rows_of(pair[0].value, pair[1].value, hull.weights):
                    yield row, equality.lines, is_given and (Number not in kinds or Matrix in kinds)
            for side in equality.sides if any(numbers_of(each.value) == hull.q for each in equality.sides) else ():
                for at, weight in enumerate(self._combination(side)):
                    yield [*(Fraction(k == at) for k in range(hull.count)), -weight], equality.lines, True

    def _combination(self, side: Part) -> list[Fraction]:
        """With each vertex read as its weight, `q = (1/2) V₁ + (1/2) V₂` gives the weights, zeros included."""
        vertices = self.hull.vertices

        def as_weight(part: Node) -> Node:
            point = numbers_of(side.of(part)) if isinstance(part, Name | Listing | Matrix) else ()
            return Name(0, 0, f"lambda_{vertices.index(point) + 1}") if point in vertices else part

        is_sum = not unknowns_of(side.value) and len(walk(side.node)) > 2
        form = linear_form(side.of(rebuilt(side.node, as_weight)), self.hull.weights) if is_sum else None
        return form[:-1] if form and not form[-1] and sum(form) == 1 else []

    def take(self, row: Row, lines: list[int], *, is_solved: bool) -> None:
        hull, present = self.hull, [at for at, coefficient in enumerate(row[:-1]) if coefficient]
        given = self._givens.get(_apart_from_the_total(row)) if present else None
        if is_solved and len(present) == 1:
            value = -row[-1] / row[present[0]]
            if self.stated.get(present[0], value) != value and len(self._set_up.pivots) > 1:
                self._clash = [*self.lines, *lines]
            self.stated[present[0]] = value
            self.lines += lines
        elif given:
            self._set_up.add(given)
            self.lines += lines
        is_bound = self.work.asserted[lines[-1]][0].line.relation != "="
        if is_bound or (len({row[at] for at in present}) == 1 and (is_solved or present[1:])):
            self._sums.append((row, lines))
        self._clash = lines if row[-1] and not present else self._clash
        if present and not (is_solved and len(present) == 1) and not is_bound and not _is_multiple(row, hull.total):
            self.foreign += len(present) == hull.count
            self.has_own = self.has_own or bool(given and len(present) < hull.count)
            self.has_own = self.has_own or any(_is_multiple(row, each) for each in hull.rows)

    @property
    def weights(self) -> Point:
        return tuple(self.stated.get(at, 1 - sum(self.stated.values(), ZERO)) for at in range(self.hull.count))

    @property
    def is_whole(self) -> bool:
        """All the weights are given, or all but one and what they add up to."""
        hull, work, rest = self.hull, self.work, sum(self.stated.values(), ZERO)
        if len(self.stated) != hull.count - 1 or not self.stated:
            return len(self.stated) == hull.count
        after = work.page.numerals(work.asserted[self.lines[-1]][0].line.end, len(work.page.text))
        is_placed = any(token.text in ("1", "one") for token in after)  # On a segment it remains to say where it lies.
        return rest in work.results and (hull.count > 2 or not hull.answer or is_placed)

    def inside(self) -> list[_Way]:
        return [("weights", self.weights, self.lines)] if self.is_whole and self.hull.is_given_by(self.weights) else []

    def outside(self) -> Iterator[_Way]:
        """A weight, or a sum of multiples of them, out of its range in every solution: not just in a chosen one."""
        hull, work, is_whole = self.hull, self.work, self.is_whole
        units = [([ONE * (k == at) for k in range(hull.count + 1)], self.lines) for at in range(hull.count * is_whole)]
        for row, lines in (*self._sums, *units):
            is_solved = not hull.system.contradictions and (is_whole or self._is_offset_over_edge(row, lines))
            *left, value = (hull.system if is_solved else self._set_up).reduced([*row[:-1], ZERO])
            if not any(left) and not min(row[:-1]) <= value <= max(row[:-1]):
                sums = work.results.get(sum(self.stated.values(), ZERO), []) if len(self.stated) < hull.count else []
                yield "forced", tuple(row[:-1]), [*self.lines, *lines, *sums]
        for row in (hull.total, *hull.rows) if hull.system.contradictions else ():
            is_known = len(set(row[:-1])) == 1 or len(self.stated) >= hull.count - 1
            got = row[0] if len(set(row[:-1])) == 1 else height(row, self.weights)
            checked = work.compared.get(frozenset((got, -row[-1])), []) if is_known and got != -row[-1] else []
            yield "contradiction", (), self._clash or (checked and [*self.lines, *checked])

    def _is_offset_over_edge(self, row: Row, lines: list[int]) -> bool:
        """Where only one vertex differs from the others in a coordinate, its weight is a quotient of differences."""
        at = next((at for at, coefficient in enumerate(row[:-1]) if coefficient), 0)
        sides = (side for number in lines for side in self.work.asserted.get(number, ()))
        parts = ((side, part) for side in sides for part in walk(side.node) if isinstance(part, Quotient | Product))
        sizes = {tuple(abs(side.number(each) or ZERO) for each in part.operands) for side, part in parts}
        flat = [(each, each[not at]) for each in self.hull.rows if len({*each[:at], *each[at + 1 : -1]}) == 1]
        return any((abs(each[-1] + base), abs(each[at] - base)) in sizes for each, base in flat)


def _planes(hull: Hull, work: Work) -> Iterator[_Way]:
    """A linear function that the work bounds or evaluates at the vertices, and finds out of that range at q."""
    forms = [(linear_form(body, atoms), list[int]()) for atoms, body in hull.notation.functions.values()]
    for at, (left, *right) in work.asserted.items():
        for form in hull.rows_of(left.value, right[0].value if right else ZERO, hull.axes)[:1]:
            heights = [height(form, (*vertex, ONE)) for vertex in hull.vertices]
            is_bound = right and all(hull.compare(each, left.line.relation, ZERO) is HOLDS for each in heights)
            forms += [(form, [at] if is_bound else [])] if any(form[:-1]) else []
    known = {each: lines for pair, lines in work.compared.items() for each in pair} | work.results
    numerals = {token.value for token in work.page.numerals(0, len(work.page.text)) if len(token.text) < 600}
    for (whole, bound), shift, sign in product([each for each in forms[:200] if each[0]], (0, 1), (1, -1)):
        form = [sign * each for each in whole or ()]
        edge, form[-1] = (shift - 1) * form[-1], shift * form[-1]
        at_q, *heights = (height(form, (*point, ONE)) for point in hull.space.points)
        needs_no_work = sum(map(bool, form[:-1])) == 1 or edge in heights
        is_covered = all(h in known or h == edge or (needs_no_work and abs(h) in numerals) for h in heights)
        if at_q in known and (bound or is_covered) and not min(heights) <= at_q <= max(heights):
            yield "plane", tuple(form), [*bound, *known[at_q], *(at for h in heights for at in known.get(h, ()))]
    for at, (target, *column) in enumerate(zip(*hull.space.points, strict=True)):
        end = min(column) if target < min(column) else max(column) if target > max(column) else None
        if end is not None and (end or numerals >= set(map(abs, column))):
            unit = tuple(Fraction(k == at) for k in range(len(hull.q) + 1))
            yield "plane", unit, work.compared.get(frozenset((target, end)), [])


def _by_areas(hull: Hull, work: Work) -> _Way:
    """Cross products or areas that show which side of each edge q is on."""
    areas = hull.areas if any(hull.areas[3:]) else []
    products = [each for each in work.equalities if areas and any(map(_is_a_long_calculation, each.sides))]
    results = Counter(each.result for each in products)
    ways = [areas[:3]] if hull.answer else [list(two) for two in combinations(areas, 2) if two[0] * two[1] < 0]
    signed = [(way, [each * by for each in way]) for way in ways for by in (ONE, -ONE, ONE / 2, -ONE / 2)]
    for way, needed in (*signed, *((areas, [abs(each) / half for each in areas]) for half in (1, 2))):
        if needed and Counter(needed) <= results:
            return "areas", tuple(way), [at for each in products if each.result in needed for at in each.lines]
    return _NONE


def _is_a_long_calculation(side: Part) -> bool:
    return len(walk(side.node)) > 3 and not side.is_value and not unknowns_of(side.value)


def _apart_from_the_total(row: Row) -> Point:
    """The same for an equation and for all that scaling it and adding multiples of `Σ λ = 1` make of it."""
    rest = [*(each - row[0] for each in row[:-1]), row[-1] + row[0]]
    first = next(filter(None, rest), ONE)
    return tuple(each / first for each in rest)


def _is_multiple(row: Row, of: Row) -> bool:
    at = next((at for at, entry in enumerate(of) if entry), None)
    return at is not None and all(ours * of[at] == theirs * row[at] for ours, theirs in zip(row, of, strict=True))
