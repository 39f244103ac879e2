"""Is q in the hull? Yes needs its weights. No needs a forced negative one, a contradiction or a separating plane."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, combinations, islice, product

from ....grammar.math.nodes import Name, walk
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..proof import Line, NoRouteError, Proof
from ..values.algebra import ONE, ZERO, of_atom
from ..values.arrays import Array, Value, difference
from ..values.atom import Atom
from ..values.kernel import HOLDS
from ..values.linear import Row, System, as_value, linear_form
from .exact import ExactProblem, Shown
from .notation import Case, Point, Space, height, index_of
from .phrases import AMOUNT, IS, Found, amount_in, of_items

_Q = rf"\b(?:[qQ]|the point|it) {IS}"
_VERTICES = r"(?:(?:joining|between|from|of|the|edge|segment|\() )*((?:[Vv] ?\d+ (?:and |to |, |- )?){2,})"
_IN = r"(?:in|inside|within|(outside)) (?:of )?(?:the|their|this) (?:convex|hull|triangle|tetrahedron|simplex) "
_NOUNS = "weight|coefficient|lambda|λ|[Vv]"
_WEIGHT = r"(?<!of the )\b(?:(?:smallest |largest )?weight (?:(?:of|on) [Vv] ?\d+ )?|of the weights )"
_SUM = (
    r"(?<!other )(?<!remaining )(?<!\d )(?:\b(?:weights|coefficients) (?:\w+ ){0,3}?(?:add up to|sum to)|their sum is) "
)


class Hull(ExactProblem):
    """Its `answer` is set from a certificate. A route certifies it again, so none is accepted for a wrong one."""

    def __init__(self, question: str, space: Space, *, answer: bool = True) -> None:
        super().__init__(question, space, range(1, len(space.points)))
        self.answer, (self.q, *self.vertices) = answer, space.points
        self.weights = [Atom(f"λ_{at + 1}") for at in range(self.count)]
        self.axes = [Atom(f"x_{index}") for index in space.indexes]
        self.total = [*[ONE] * self.count, -ONE]
        self.rows = [[*column, -target] for target, *column in zip(*space.points, strict=True)]
        self.system = System([self.total, *self.rows])
        self._stated: list[Row] = []
        fixed = [] if self.system.contradictions else [weight for _, weight in sorted(self.system.fixed().items())]
        fixed = fixed if len(fixed) == self.count else []
        weighs = partial(of_items, _NOUNS, {str(at + 1): at for at in range(self.count)})
        self.remarks |= {
            _Q + _IN: lambda found: self.answer != bool(found[1]),
            r"(?:\b[qQ] )?[∈∉] conv (?:\( )?((?:[Vv] ?[\dimn]* (?:, )*)+(?![-+,(\d]|[A-Z] ))?": self._holds_q,
            rf"{_Q}(?:strictly (?:in|inside|within)|(?:in|an) (?:the |its )?interior) ": lambda _: self._is_interior,
            rf"{_Q}(?:on|a) (?:the |an? |its |1 )?(?:boundary|edge|face|side)\w* ": self._is_on_the_boundary,
            rf"{_Q}(?:on the (?:line )?(?:edge|face|side|segment)|between) {_VERTICES}": self._holds_q,
            rf"{_Q}(?:the midpoint|the centroid|halfway) {_VERTICES}": lambda f: len({*self._on(f[1]).values()}) == 1,
            rf"{_Q}the centroid of the [ts]|weights {IS}equal (?!to)": lambda _: len({*fixed}) == 1 if fixed else None,
            rf"{_Q}(?:a|1 of the) vert|\b(?:q|it) coincides with": self.q in self.vertices,
            rf"\bsolution {IS}unique ": bool(fixed),
            r"\bsystem (?:has no solution|is inconsistent) (?!with|in|that)": bool(self.system.contradictions),
            _SUM + AMOUNT: lambda found: (
                amount_in(found) == 1 or (None if "their" in found[0] and not self.answer else False)
            ),
            rf"{IS}negative |\bnegative (?=(?:weight|1) is [λl])": weighs(lambda _: [each < 0 for each in fixed]),
            rf"{IS}(?:non ?-? ?negative|(?:≥|greater than or equal to|at least) 0) ": weighs(
                lambda _: [each >= 0 for each in fixed]
            ),
            rf"{IS}(?:strictly )?(?:positive|(?:>|greater than) 0) ": weighs(lambda _: [each > 0 for each in fixed]),
            rf"{IS}(?:even )?(?:greater|more) than 1 ": weighs(lambda _: [each > 1 for each in fixed]),
            r"(?<!\d )\b(?:is|are|be) ≥ 0 ": lambda f: self.answer or not re.match("(?:they )?all (?!not)", f.string),
            r"\ball (\d+) (?:weights|coefficients|vertices) ": lambda found: found[1] == str(self.count),
            rf"\b(?:triangle|tetrahedron|simplex) {IS}degenerate ": len(self.system.pivots) < self.count,
            rf"{_WEIGHT}{IS}{AMOUNT}": weighs(partial(_are, fixed)),
        }

    @cached_property
    def systems(self) -> list[System]:
        """Equations that contradict each other entail anything, so then each largest set that agrees is a system."""
        subsets = islice(combinations([self.total, *self.rows], len(self.system.pivots)), 200)
        found = (System(rows, self.budget) for rows in subsets) if self.system.contradictions else [self.system]
        return [each for each in found if not each.contradictions]

    @cached_property
    def areas(self) -> list[Fraction]:
        """Of a triangle, twice the signed area that q makes with each edge, and then that of the whole."""
        corners = self.vertices if (self.count, len(self.q)) == (3, 2) else []
        triangles = [[self.q if k == at else each for k, each in enumerate(corners)] for at in range(4) if corners]
        return [(r[0] - p[0]) * (s[1] - p[1]) - (r[1] - p[1]) * (s[0] - p[0]) for p, r, s in triangles]

    def givens(self) -> Iterator[Fraction]:
        entries = [b - a for p in self.space.points[:6] for q in self.space.points for a, b in zip(p, q, strict=True)]
        entries += [*sum(self.space.points, ()), *(by - w for w in self.system.fixed().values() for by in (0, 1))]
        yield from (ONE * part for each in entries for part in (each, each.numerator, each.denominator))
        yield from map(
            Fraction, (0, 1, self.count, self.space.dimension, self.space.dimension + 1, *self.space.indexes)
        )

    def value_of(self, name: str, *, other: bool = False) -> Value | None:
        stem, _, index = name.partition("_")
        at, places = index_of(index) - 1 if index_of(index) <= self.count else -1, self.space.places
        if stem in ("λ", "lambda") and (at >= 0 or not index):  # They may count from λ₀.
            return of_atom(self.weights[(at + other) % self.count]) if index else Array((*map(of_atom, self.weights),))
        if stem in ("q", "Q") or index == "q":
            place = places.get(stem if index == "q" else index)
            return Array(self.q) if not index else None if place is None else self.q[place]
        if at >= 0 and (stem == "V" or (other and (stem == "v" or stem in places))):
            return self.vertices[at][places[stem]] if stem in places else Array(self.vertices[at])
        if stem == "e" and index in places:
            return Array(tuple(ONE * (k == places[index]) for k in range(len(self.q))))
        place = places.get(index if stem == "x" and index else name) if other else None
        return None if place is None else of_atom(self.axes[place])

    def rows_of(self, left: Value | None, right: Value | None, unknowns: list[Atom]) -> list[Row]:
        """What is zero if two sides are equal, entry by entry, if all that is linear in these unknowns."""
        lefts = getattr(left, "entries", [left])
        rights = getattr(right, "entries", [right] * len(lefts))
        self.budget.spend(len(lefts) * len(unknowns) // 8)
        rows = [linear_form(difference(*two, self.budget), unknowns) or [] for two in zip(lefts, rights, strict=False)]
        return rows if all(rows) and len(lefts) == len(rights) else []

    def allows(self, case: Case, page: Page) -> bool:
        """Weights that solve the equations, and coordinates of a given point or of the point with those weights."""
        weights = {atom: value for atom, value in case.items() if atom not in self.axes}
        rows = self.rows_of(Array((*map(of_atom, weights),)), Array((*weights.values(),)), self.weights)
        if (point := tuple(case[axis] for axis in self.axes if axis in case)) and point not in self.space.points:
            combined = Array(tuple(as_value([*row[:-1], ZERO], self.weights) for row in self.rows))
            if self.compare(self.notation.settled(combined, weights), "=", Array(point)) is not HOLDS:
                return False
        return len(rows) == len(weights) and any(all(map(each.copy(self.budget).add, rows)) for each in self.systems)

    def is_goal(self, left: Value, relation: str, right: Value) -> bool:
        """One of the problem's equations, or a bound that all convex weights obey."""
        if (rows := self.rows_of(left, right, self.weights)) and relation == "=":
            return all(row in self.rows or [-each for each in row] in self.rows for row in rows)
        return bool(rows) and all(self.compare(c + row[-1], relation, ZERO) is HOLDS for row in rows for c in row[:-1])

    def is_given_by(self, weights: Sequence[Fraction]) -> bool:
        return min(weights) >= 0 and not any(height(row, [*weights, ONE]) for row in (self.total, *self.rows))

    def is_faithful(self, line: Line) -> bool:
        """An equation that differs from a given one in one coefficient is a miscopy, even where that weight is 0."""
        values = [self.notation.settled(term) for term in line.terms]
        rows = self.rows_of(values[0], values[1], self.weights) if values[1:] and line.relation == "=" else []
        for row, given in product([row for row in rows[:1] if sum(map(bool, row[:-1])) > 1], self.rows):
            changed = [at for at, each in enumerate(row) if each != given[at]]
            if (
                len(changed) == 1
                and changed[0] < self.count
                and row[changed[0]]
                and row not in (self.total, *self.rows)
            ):
                return False
        if rows and self._is_miscopied(rows[0]):
            return False
        points = self.space.points
        edges = (tuple(b - a for a, b in zip(p, q, strict=True)) for p in points[:12] for q in points)
        return self.is_known(line, chain(points, edges, zip(*self.vertices, strict=True)))

    def _is_miscopied(self, row: Row) -> bool:
        """Where the equations conflict, one with another constant may follow from the rest. But not before any work."""
        givens = [self.total, *self.rows]
        is_copying = bool(self.system.contradictions) and all(each in givens for each in self._stated[:50])
        self._stated.append(row)
        is_new = row not in givens and sum(map(bool, row[:-1])) > 1
        return is_copying and is_new and any(each[:-1] == row[:-1] and each not in self._stated for each in self.rows)

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        """Work on another problem may arrive at the same weights, and then each of its equations is true."""
        parts = [part for line in proof.lines for term in line.terms for part in walk(term)]
        sizes = {size for each in self.q for size in (abs(each), abs(each.numerator))} - {0}
        has_q = any(getattr(part, "text", "")[:1] in ("q", "Q") or getattr(part, "value", 0) in sizes for part in parts)
        if self.answer and sizes and self.q not in self.vertices and not has_q:
            raise NoRouteError("No step has q, or any of its coordinates.")
        return super().route(proof, asserted, page)

    def is_settled(self, cited: Sequence[tuple[tuple[str, Point], Shown]]) -> bool:
        """The one part has a kind and a certificate, whose decisive numbers must stand in its lines."""
        (((kind, numbers), shown),) = cited
        if kind == "weights":  # The last may be left as what the others lack of 1.
            # With more equations that tell the vertices apart, one is left to be checked.
            telling = [row for row in self.rows if len(set(row[:-1])) > 1]
            may_lack = len({tuple(each / max(row, key=abs) for each in row) for row in telling}) < self.count
            written = set[Fraction]().union(*[sizes for kind, sizes in shown.results.items() if kind is not Name])
            return self.answer and self.is_given_by(numbers) and len({*numbers} - written - {ZERO}) <= may_lack
        if kind == "areas":
            is_scaled = any({abs(each * by) for each in numbers} <= shown.stated for by in (ONE, ONE / 2))
            return is_scaled and len(numbers) > 1 + self.answer and set(numbers) <= set(self.areas)
        if kind == "contradiction":
            return bool(self.system.contradictions) and (len(shown.lines) > 1 or len(shown.numbers) > 1)
        if kind == "plane":
            value, *values = (height(numbers, (*point, ONE)) for point in self.space.points)
        else:  # A sum of multiples of the weights, which the equations force out of its range.
            *open_part, value = self.system.reduced([*numbers, ZERO])
            values = [value] if any(open_part) else list(numbers)
        is_shown = not shown.numbers.isdisjoint((abs(value), abs(1 - value)))
        return not self.answer and (
            bool(self.system.contradictions) or (is_shown and not min(values) <= value <= max(values))
        )

    def _on(self, vertices: str) -> dict[int, Fraction]:
        """The one set of convex weights on the vertices with these numbers that gives q, if there is one."""
        places = [index_of(each) - 1 for each in re.findall(r"\d+", vertices) if 0 < index_of(each) <= self.count]
        system = System(([*(row[at] for at in places), row[-1]] for row in (self.total, *self.rows)), self.budget)
        found = {places[k]: weight for k, weight in system.fixed().items() if weight >= 0}
        return found if len(found) == len(places) and not system.contradictions else {}

    def _holds_q(self, found: Found) -> bool:
        """The hull of some vertices. Dots make no token, and a set that is not read is false either way."""
        if found[1] is None:
            return "∉" in found[0]
        is_all = len(re.findall(r"\d+", found[1])) in (0, self.count) or ", , " in found[1]
        return self.answer if is_all else bool(self._on(found[1]))

    @cached_property
    def _is_interior(self) -> bool:
        """Every vertex has weight in some solution."""
        solutions = map(self._on, map(str, combinations(range(1, self.count + 1), len(self.system.pivots))))
        return self.answer and len({at for each in solutions for at in each if each[at]}) == self.count

    def _is_on_the_boundary(self, _: Found) -> bool:
        return self.answer and (len(self.system.pivots) <= len(self.q) or not self._is_interior)


def _are(weights: list[Fraction], found: Found) -> list[bool]:
    extremes = (
        [min(weights) if "smallest" in found.string else max(weights)]
        if weights and "est " in found.string
        else weights
    )
    return [each == amount_in(found) and each in extremes for each in weights]
