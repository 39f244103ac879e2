"""The ways to settle a hull without its weights: a separating inequality, or the side of each edge that q is on."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product

from ....grammar.math.nodes import Call, Product
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ZERO
from ...checker.values.arrays import Value
from ...checker.values.kernel import HOLDS, decide
from ...checker.values.linear import Row, linear_form
from ...formal.hulls import Hull, height
from ...steps.exact.checking import Checker
from ...steps.exact.terms import Chain
from ...steps.findings import Finding, Link, proved, undecided
from .points import Point, differences


class Separation:
    def __init__(self, hull: Hull, checker: Checker) -> None:
        self._hull, self._checker = hull, checker
        self.results: set[Fraction] = set()
        """Of the response's calculations."""
        self.compared: set[frozenset[Fraction]] = set()
        self._planes: list[Row] = []
        """The linear functions of the coordinates that the response has spoken of."""
        self._bounds: list[Row] = []
        """Those that it has said have one sign on the whole hull, where q has the other."""

    def judge(self, link: Link, form: Row) -> Finding | None:
        """An inequality in x and y is about the hull or about q. An equation is an edge, or a point's coordinate."""
        hull, checker = self._hull, self._checker
        relation = "=" if link.relation == "≈" else link.relation
        heights = (height(form, [*point, Fraction(1)]) for point in (hull.q, *hull.vertices))
        at_q, *at_vertices = (decide(each, relation, ZERO, checker.budget) is HOLDS for each in heights)
        if relation in "<≤>≥" and all(at_vertices):
            self._bounds += [] if at_q else [form]
            return proved("bound")
        needed = len(hull.q) if sum(map(bool, form[:-1])) > 1 else 1
        if at_q or (relation == "=" and sum(at_vertices) >= needed):
            self._planes.append(form)
            return proved("substitution" if at_q else "facet")
        if link.relation == "≈" or (checker.outcome(link) is HOLDS and len(link.statement.relations) > 1):
            return None
        return undecided("unsupported", "it holds neither of q nor of the vertices")

    def judge_value_at(self, point: Point, value: Fraction, bound: Value | None) -> Finding | None:
        """ "V₇: 5 - 7 = -2", after a function has been named, is its value at that vertex."""
        shifts = (0,) if bound else (0, 1)
        heights = {abs(height(form[:-1], point) + shift * form[-1]) for form in self._forms() for shift in shifts}
        # The function may be written with either sign, and the bound tells which.
        signed = {
            s * height(form[:-1], point) for form in self._forms() for s in (1, -1) if bound == -s * form[-1] != 0
        }
        is_other = value not in signed if signed else heights and abs(value) not in heights
        return undecided("given", "it is not the value at that point of the function being tried") if is_other else None

    def see_function(self, form: Row, *, is_bounded: bool = False) -> None:
        (self._bounds if is_bounded else self._planes).append(form)

    def see(self, chain: Chain) -> None:
        for terms in chain.equalities():
            if not all(term.is_value for term in terms):
                self.results.update(term.value for term in terms if term.is_value and isinstance(term.value, Fraction))
        for at, each in enumerate(chain.judged):
            values = frozenset(term.settled for term in chain.terms[at : at + 2] if isinstance(term.settled, Fraction))
            if len(values) == 2 and (each.finding.status == "proved" or each.finding.rule == "test"):
                self.compared.add(values)

    def see_list(self, values: Point) -> Finding | None:
        """ "Its values at the vertices are 0, 5 and 5"."""
        columns = [tuple(height(form[:-1], vertex) for vertex in self._hull.vertices) for form in self._forms()]
        columns += zip(*self._hull.vertices, strict=True)
        if any(sorted(column) == sorted(values) for column in columns):
            self.results.update(values)
            return proved("substitution")
        near = [column for column in columns if len(column) == len(values) > 2 and differences(column, values) == 1]
        return undecided("given", "it is nearly the values at the vertices") if near else None

    def _forms(self) -> Iterator[Row]:
        functions = (linear_form(body, parameters) for parameters, body in self._checker.scope.functions.values())
        yield from (form for form in functions if form and len(form) == len(self._hull.q) + 1)
        yield from (*self._bounds, *self._planes[:100])

    def is_shown(self) -> bool:
        hull, checker = self._hull, self._checker
        mentioned = {checker.number(node) for node in checker.derivation.mentions(0, len(checker.text))}
        for target, *column in zip(hull.q, *hull.vertices, strict=True):
            bound = min(column) if target < min(column) else max(column) if target > max(column) else None
            if frozenset((target, bound)) in self.compared and (bound or mentioned >= set(column)):
                return True
        in_prose = mentioned.union(*self.compared)
        for form in self._forms():
            # A coordinate needs no working out.
            known = self.results | in_prose if sum(map(bool, form[:-1])) == 1 else self.results
            for shift, sign in product((ZERO, form[-1]), (1, -1)):
                at_q, *heights = (sign * (height(form[:-1], point) + shift) for point in (hull.q, *hull.vertices))
                on_the_plane = {sign * (shift - form[-1])} if form in self._planes else set()
                covers = form in self._bounds or set(heights) <= known | on_the_plane | (
                    in_prose if on_the_plane else set()
                )
                if at_q in known and covers and not min(heights) <= at_q <= max(heights):
                    return True
        return False

    @cached_property
    def areas(self) -> list[Fraction]:
        """Twice the signed area of the triangle that q makes with each edge, and then of the whole."""
        hull = self._hull
        if len(hull.q) != 2 or len(hull.vertices) != 3:
            return []
        a, b, c = hull.vertices
        triangles = ((hull.q, b, c), (a, hull.q, c), (a, b, hull.q), (a, b, c))
        return [(r[0] - p[0]) * (s[1] - p[1]) - (r[1] - p[1]) * (s[0] - p[0]) for p, r, s in triangles]

    def has_areas(self) -> bool:
        """Whether cross products or areas show which side of each edge q is on."""
        *parts, whole = self.areas or [ZERO]
        products = [
            terms[-1].value
            for terms in self._checker.equalities()
            if terms[-1].is_value
            and any(len(term.parts) > 3 and (term.has(Product) or term.has(Call)) for term in terms)
        ]

        def are_among(values: list[Fraction]) -> bool:
            return all(products.count(value) >= values.count(value) for value in values)

        for scale in (1, -1, Fraction(1, 2), Fraction(-1, 2)) if whole else ():
            scaled = [area * scale for area in self.areas]
            opposed = (pair for pair in combinations(scaled, 2) if pair[0] * pair[1] < 0)
            if (self._hull.contains_q and are_among(scaled[:3])) or any(are_among(list(pair)) for pair in opposed):
                return True
        return bool(whole) and any(are_among([abs(area) / half for area in (*parts, whole)]) for half in (1, 2))
