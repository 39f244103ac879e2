"""Reads a response on a convex hull: its letters for the weights, its choices of them, and its planes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import permutations

from ....grammar.answers.yes_no import Claim, YesNo
from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Listing, Matrix, Name, Node, Number, Product, Statement, core
from ....grammar.math.rationals import Fraction
from ...checker.tasks.convex_hull import Hull
from ...checker.tasks.notation import Case, Point, height, numbers_of
from ...checker.tasks.phrases import SUBSCRIPTS
from ...checker.values.algebra import ONE, ZERO, Scalar, of_atom
from ...checker.values.arrays import Array, Value, difference, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.kernel import HOLDS
from ...checker.values.linear import Row, System, as_value, linear_form
from ...formal.problems import bad_problem, fields
from ...search.certificates import contains_q
from ...steps.exact.hints import Hints
from ...steps.exact.terms import TROUBLES, Chain, Term
from ...steps.exact.titles import with_title
from ...steps.exact.walker import Walker
from ...steps.facts import lone_unknown
from ...steps.findings import Finding, Link, assumed, proved, undecided
from ...task import Assessment, Attempt
from .hull_equations import HullEquations
from .hull_route import route
from .points import coordinate_labels, differences, read_points
from .vectors import as_geometry, assessment, by_entry, miscopied_operands, take_other_meanings, walker_for
from .weights import PROMPTED, find_weights

MAX_HULL_SIZE = 5_000
"""The number of vertices times the dimension."""
_HULL = r"(?:convex|hull|triangle|tetrahedron|simplex|polytope)"
_HOLDS = re.compile(
    rf"(?:\b(?:in|inside|within|belongs? to|member of)\b|∈|\\in\b).{{0,20}}(?:{_HULL}|conv\b)|\binside\W*$"
)
_FAILS = re.compile(rf"\boutside\b(?:.{{0,20}}{_HULL}|\W*$)|(?:∉|notin).{{0,20}}conv")
_ANSWER = YesNo(Claim(_HOLDS, _FAILS))
_WEIGHT_TITLE = re.compile(r"\W*(?:weights?|coefficients?|values?|result|λ|lambda)(?:\W*_?[iᵢ])?\W*", re.IGNORECASE)
_OF_WEIGHTS = re.compile(r"(?:weights|coefficients|lambdas?|λ|barycentric|solution)\b[^.\n]{0,40}\Z", re.IGNORECASE)
_POINT_LABEL = re.compile(r"\b(?:V_?\{?([0-9₀-₉]{1,5})\}?|q)[ $*\\)]*:[ $*\\(]*\Z")
_ROW_NAME = re.compile(r"[RrE]_[0-9]+'?")
_ALL_WEIGHTS = Name(0, 0, "lambda")


def assess(attempt: Attempt) -> Assessment:
    q, vertices, dimension = fields(attempt.problem, "q", "vertices", "dimension?")
    if not isinstance(vertices, list | tuple) or not vertices:
        raise bad_problem("vertices must be a list of points")
    space = read_points([q, *vertices], dimension, "q and the vertices")
    if len(vertices) * len(space.indexes) > MAX_HULL_SIZE:
        raise bad_problem(f"the problem is past the limit MAX_HULL_SIZE ({MAX_HULL_SIZE:,})")
    hull = Hull(attempt.question or "", space)
    hull.answer = contains_q(hull)
    walker = walker_for(attempt, hull, "qV", 1 + len(vertices) // 10)
    hints = _Hints(walker, hull)
    walker.run()
    problem = partial(Hull, hull.question, space, answer=hull.answer)
    return assessment(walker, _ANSWER, problem, partial(route, hull, hints.equations.augmented))


class _Hints(Hints):
    def __init__(self, walker: Walker, hull: Hull) -> None:
        super().__init__(walker)
        self.hull, self.weights, self.axes, self.equations = hull, hull.weights, hull.axes, HullEquations(hull)
        self.coordinates = coordinate_labels(self.text, hull.space)
        self._listed: dict[Atom, Value | None] = {}
        self._unsolved = set(self.weights)
        self._planes: list[Row] = []
        """The linear functions of the coordinates that the response has spoken of."""
        self._vertex = "V" if re.search(r"V\W{0,2}_?\W?[0-9₀-₉iᵢ]", self.text) else "v"
        take_other_meanings(walker, f"{self._vertex}_[0-9]+")
        names = walker.notation.names
        with suppress(*TROUBLES):
            naming = find_weights(walker.derivation.statements, self._gaps, hull.count, self.equations.may_hold)
            names |= {name: of_atom(self.weights[at]) for name, at in naming.items()}
        self._lettered = set(names)
        # Until the weights have their letters, x and y may be among those.
        indexed = "[xyzw]" if re.search(r"(?<![A-Za-z])y_?\{?[1-9₁-₉]", self.text) else ""
        for name in walker.names() - self._lettered:
            if re.fullmatch(f"[xyzw]|{indexed}_[0-9]+", name):
                take_other_meanings(walker, name)

    def _gaps(self, statement: Statement) -> list[Value]:
        """What is zero, entry by entry, if a statement is true."""
        if "=" not in statement.relations[:1]:
            return []
        last = statement.sides[-1] if set(statement.relations) == {"="} else statement.sides[1]
        left, right = (getattr(v := self.term(side).value, "entries", [v]) for side in (statement.sides[0], last))
        gaps = (difference(a, b, self.hull.budget) for a, b in zip(left, right, strict=False))
        return [gap for gap in gaps if gap is not None and len(left) == len(right)]

    def reserves(self, name: str) -> bool:
        stem, _, index = name.partition("_")
        return index.isdecimal() and (stem in ("V", *PROMPTED) or f"{stem}_1" in getattr(self, "_lettered", ()))

    def respelled(self, node: Node) -> Node:
        return as_geometry(node, self.walker)

    def restated(self, statement: Statement) -> Statement:
        """Listed weights are the value of λ, and an augmented matrix times `(λ, -1)` is zero."""
        if statement.relations or not isinstance(core(statement.sides[0]), Listing | Matrix):
            return by_entry(statement, self.walker, self.coordinates)
        node, value = statement.sides[0], self.term(statement.sides[0]).value
        rows = self.equations.augmented(value) if isinstance(value, Array) and not value.is_vector else None
        if not rows or self.hull.system.contradictions or not isinstance(value, Array):
            return with_title(statement, _ALL_WEIGHTS) if self._lists_weights(numbers_of(value), node) else statement
        end, spare = node.end, self.hull.count + 1 - value.columns
        places = [
            at
            for at in range(self.hull.count)
            if at != (0 if not any(row[0] for row in rows) else self.hull.count - 1) or not spare
        ]
        unknowns = (*(Name(end, end, f"lambda_{at + 1}") for at in places), Number(end, end, -ONE, "-1"))
        product = Product(node.start, end, (node, Listing(end, end, unknowns, "()")), ("*", "*"))
        return statement.changed(sides=(product, Number(end, end, ZERO, "0")), relations=("=",))

    def _lists_weights(self, values: Point, node: Node) -> bool:
        """ "The weights are 1/2, 1/3 and 1/6", rightly or all but."""
        hull, fixed = self.hull, self.hull.system.fixed()
        if len(values) != hull.count or not _OF_WEIGHTS.search(self.text[max(0, node.start - 80) : node.start]):
            return False
        if not any(height(row, [*values, ONE]) for row in (hull.total, *hull.rows)):
            return True
        weights = [fixed[at] for at in sorted(fixed)]
        if len(weights) < len(values) or sorted(weights) == sorted(values) or hull.system.contradictions:
            return False
        is_near = all(abs(a - b) < Fraction(1, 100) for a, b in zip(weights, values, strict=True))
        is_rounded = is_near and "." in self.text[node.start : node.end]
        return (sum(values) == 1 or differences(values, weights) < len(values)) and not is_rounded

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        heading = self.text[slice(*cell.column_title)]
        if isinstance(column, Name) and lone_unknown(self.term(column).value) in self.weights:
            return column
        if not isinstance(row, Name) or not _WEIGHT_TITLE.fullmatch(heading):
            return None
        if re.fullmatch(f"{self._vertex}_[0-9]+", row.text) and "val" not in heading.lower():
            return Name(row.start, row.end, f"λ{row.text[1:]}")
        return row if lone_unknown(self.term(row).value) in self.weights else None

    def cases(self, chain: Chain) -> Sequence[Case]:
        unknowns = {atom for term in chain.terms for atom in unknowns_of(term.value)}
        solutions = [each.solution(self.weights, unknowns) for each in self.equations.systems]
        if unknowns.isdisjoint(self.axes):
            return self._of_one_solution(chain, unknowns) or solutions
        return [solutions[0] | self._at(point) for point in self.hull.space.points] if solutions else ({},)

    def _at(self, point: Sequence[Value]) -> dict[Atom, Scalar]:
        return {axis: each for axis, each in zip(self.axes, point, strict=True) if isinstance(each, Scalar)}

    def _of_one_solution(self, chain: Chain, unknowns: set[Atom]) -> list[Case]:
        """Where the equations conflict, weights that are listed together come from the same ones."""
        chains = self.walker.chains
        if not chains or not self.cues.joins(chains[-1].statement, chain.statement) or unknowns & self._listed.keys():
            self._listed = {}
        if not self._listed or not self.hull.system.contradictions or not chain.terms[0].lone_name:
            return []
        solutions = (each.solution(self.weights, {*unknowns, *self._listed}) for each in self.equations.systems)
        return [each for each in solutions if all(each.get(atom) == value for atom, value in self._listed.items())]

    def rule_on(self, link: Link) -> Finding | None:
        walker, left, right = self.walker, link.left.value, link.right.value
        names, unknowns = link.left.names + link.right.names, unknowns_of(left) | unknowns_of(right)
        if names and all(_ROW_NAME.fullmatch(name.text) for name in names):
            return assumed("row_operation")
        if not unknowns.isdisjoint(self.axes):
            forms = self.hull.rows_of(left, right, [*self.axes, *self.weights])
            return self._about_coordinates(link, forms[0]) if len(forms) == 1 else None
        rows = (
            self.hull.rows_of(left, right, self.weights)
            if unknowns or any(n.text in self._lettered for n in names)
            else []
        )
        if not rows or left is None or right is None or not (unknowns or isinstance(left, Fraction)):
            return self._at_a_point(link) or miscopied_operands(link, walker)
        if (
            link.relation != "="
        ):  # A bound that all convex weights obey is the condition, unless it is ticked off as met.
            is_ticked = self.cues.affirms(link.statement.end) and link.statement.mood != "denied"
            is_open = link.relation in "<≤>≥" and not is_ticked and walker.outcome(link) is not HOLDS
            return assumed("condition") if is_open and self.hull.is_goal(left, link.relation, right) else None
        opens_case = bool(walker.chains) and self.cues.changes_case(walker.chains[-1].statement, link.statement)
        is_named = link.left.lone_name or (isinstance(left, Array) and not link.left.numbers)
        sets_values = bool(is_named) and all(sum(map(bool, row[:-1])) <= 2 for row in rows)
        finding = self.equations.judge(rows, sets_values=sets_values, opens_case=opens_case)
        if finding and finding.rule == "choice":
            walker.put_in(self.cases(walker.chain)[0])
        return finding

    def _about_coordinates(self, link: Link, form: Row) -> Finding | None:
        """An inequality in x and y is about the hull or about q. An equation is an edge, or a point's coordinate."""
        hull, walker = self.hull, self.walker
        plane, relation = [*form[: len(self.axes)], form[-1]], link.relation.replace("≈", "=")
        heights = (height(plane, [*point, ONE]) for point in hull.space.points)
        at_q, *at_vertices = (hull.compare(each, relation, ZERO) is HOLDS for each in heights)
        is_facet = relation == "=" and sum(at_vertices) >= (len(hull.q) if sum(map(bool, plane[:-1])) > 1 else 1)
        if not any(form[len(self.axes) : -1]) and (at_q or all(at_vertices) or is_facet):
            self._planes.append(plane)
            if walker.outcome(link) is not HOLDS:
                walker.put_in(self._at(hull.space.points[[at_q, *at_vertices].index(True)]))
            return proved("bound" if relation != "=" and all(at_vertices) else "substitution" if at_q else "facet")
        before = walker.case
        for case in self._combined() if relation == "=" else ():
            walker.put_in(case)
            if walker.outcome(link) is HOLDS:
                return proved("coordinate")
        walker.put_in(before)
        if (
            link.relation == "≈"
            or any(form[len(self.axes) : -1])
            or (walker.outcome(link) is HOLDS and link.statement.relations[1:])
        ):
            return None
        return undecided("unsupported", "it holds neither of q nor of the vertices")

    def _combined(self) -> Iterator[Case]:
        """The point with any weights that sum to 1; or, where none give q, with those that fit some coordinates."""
        hull = self.hull
        point = Array(tuple(as_value([*row[:-1], ZERO], self.weights) for row in hull.rows))
        for system in (System([hull.total]), *(hull.systems if hull.system.contradictions else ())):
            weights = system.solution(self.weights, self.weights)
            yield weights | self._at(getattr(self.walker.notation.settled(point, weights), "entries", ()))

    def _forms(self) -> list[Row]:
        functions = (linear_form(body, parameters) for parameters, body in self.walker.notation.functions.values())
        return [form for form in (*functions, *self._planes[:100]) if form and len(form) == len(self.axes) + 1]

    def _at_a_point(self, link: Link) -> Finding | None:
        """ "V₇: 5 - 7 = -2", after a function has been named, is its value at that vertex."""
        label = _POINT_LABEL.search(self.text, max(0, link.statement.start - 20), link.statement.start)
        value = link.left.value
        if not label or link.index or link.left.names or link.left.is_value or not isinstance(value, Fraction):
            return None
        point = numbers_of(self.hull.value_of(f"V_{label[1].translate(SUBSCRIPTS)}" if label[1] else "q"))
        bound = self.walker.chain.terms[-1].value if link.statement.relations[-1] in "<≤>≥" else None
        sizes = {
            abs(height(form, (*point, by))) for form in self._forms() for by in ((ZERO,) if bound else (ZERO, ONE))
        }
        # The function may be written with either sign, and the bound tells which.
        signed = {s * height(form, point) for form in self._forms() for s in (1, -1) if bound == -s * form[-1] != 0}
        is_other = value not in signed if signed else sizes and abs(value) not in sizes
        if point and is_other and self.walker.outcome(link) is HOLDS:
            return undecided("given", "it is not the value at that point of the function being tried")
        return None

    @cached_property
    def _vectors(self) -> set[Point]:
        points = self.hull.space.points
        pairs = ((a, b) for a, b in permutations(points, 2) if len(points) <= 12 or b == points[1])
        return {*points, *(tuple(p - q for p, q in zip(a, b, strict=True)) for a, b in pairs)}

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        value, points = term.value, self.hull.space.points
        if term.names:
            self._planes += [form] if unknowns_of(value) and (form := linear_form(value, self.axes)) else []
            return assumed("row_operation" if all(_ROW_NAME.fullmatch(n.text) for n in term.names) else "expression")
        if isinstance(value, Array) and isinstance(core(term.node), Matrix | Listing) and value.columns > 1:
            return self._matrix(value)
        return proved("given") if numbers_of(value) in points else assumed("expression")

    def _matrix(self, matrix: Array) -> Finding:
        if rows := self.equations.augmented(matrix):
            false = next((at for at, row in enumerate(rows, 1) if not self.equations.follows(row)), None)
            note = f"row {false} does not follow from the problem"
            return Finding("refuted", "entailment", note=note) if false else proved("entailment")
        known = {each for vector in self._vectors for each in (vector, (*vector, ONE), (ONE, *vector))}
        is_given = known.issuperset(matrix.rows) or known.issuperset(zip(*matrix.rows, strict=True))
        return proved("given") if is_given else undecided("unsupported", "nothing says what the matrix is")

    def rule_on_list(self, term: Term) -> Finding | None:
        """The weights; or "its values at the vertices are 0, 5 and 5"."""
        values, vertices, start = numbers_of(term.value), self.hull.vertices, term.node.start
        if self._lists_weights(values, term.node):
            self.walker.claim(_ALL_WEIGHTS, term.node)
        elif re.search("vert|coordinate|value", self.text[max(0, start - 60) : start]):
            columns = [tuple(height(form, vertex) for vertex in vertices) for form in self._forms()]
            columns += zip(*vertices, strict=True)
            if any(sorted(column) == sorted(values) for column in columns):
                return proved("substitution")
            if any(len(column) == len(values) > 2 and differences(column, values) == 1 for column in columns):
                return undecided("given", "it is nearly the values at the vertices")
        return None

    def is_test(self, link: Link) -> bool:
        hull, right, fails = self.hull, self.walker.settled_sides(link)[1], self.cues.fails(link.statement.end)
        if not link.is_last or (hull.answer and len(hull.system.fixed()) == hull.count):
            return False
        if link.relation in "<≤>≥":
            return right == (0 if link.relation in "≥>" else 1) or (link.statement.mood != "asserted" and fails)
        # With its weights still in it, an equation that is not one of the problem's tests nothing.
        may_conflict = bool(hull.system.contradictions) and not unknowns_of(link.left.value)
        return (right in (*hull.q, ONE) or numbers_of(right) == hull.q) and (may_conflict or fails)

    def note(self, chain: Chain) -> None:
        if chain.terms[0].lone_name and (weight := lone_unknown(chain.terms[0].value)):
            self._unsolved.discard(weight)
            if chain.terms[-1].is_value and all(each.finding.status == "proved" for each in chain.judged):
                self._listed[weight] = chain.terms[-1].value
            if len(self._unsolved) == 1:  # The last weight is what the others leave of 1.
                self.walker.slips.tie(self._unsolved)
