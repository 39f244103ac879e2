"""Is q in the convex hull of the vertices?

Yes needs weights that are non-negative, sum to 1 and give q. No needs a weight forced to be negative, a contradiction,
or a separating inequality.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ....grammar.answers.yes_no import Claim, YesNo
from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Listing, Matrix, Name, Node, Product, Statement, core
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ONE, ZERO, Scalar, of_atom
from ...checker.values.arrays import Array, Value, add_values, negate_value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.kernel import HOLDS, decide
from ...checker.values.linear import Row, linear_form
from ...formal.gold import confirm_gold
from ...formal.hulls import MAX_HULL_SIZE, Hull, height
from ...formal.problems import bad_problem, fields
from ...search.sources import Sources
from ...steps.exact.terms import Chain, Term
from ...steps.exact.valuing import TROUBLES, Meaning
from ...steps.facts import lone_unknown
from ...steps.findings import Finding, Link, assumed, proved, undecided
from ...task import Assessment, Attempt
from .hull_equations import HullEquations
from .hull_membership import without_memberships
from .hull_proof import HullProof
from .points import SUBSCRIPTS, Points, differences, numbers_of, read_points, readable
from .vectors import VectorChecker, yes_or_no
from .weights import PROMPTED, Naming, find_weights

_HULL = r"(?:convex|hull|triangle|tetrahedron|simplex|polytope)"
_HOLDS = re.compile(
    rf"(?:\b(?:in|inside|within|belongs? to|member of)\b|∈|\\in\b).{{0,20}}(?:{_HULL}|conv\b)|\binside\W*$"
)
_FAILS = re.compile(rf"\boutside\b(?:.{{0,20}}{_HULL}|\W*$)|(?:∉|notin).{{0,20}}conv")
_ANSWER = YesNo(Claim(_HOLDS, _FAILS))
_WEIGHT_TITLE = re.compile(r"\W*(?:weights?|coefficients?|values?|result|λ|lambda)(?:\W*_?[iᵢ])?\W*", re.IGNORECASE)
_POINT_LABEL = re.compile(r"\b(?:V_?\{?([0-9₀-₉]{1,5})\}?|q)[ $*\\)]*:[ $*\\(]*\Z")
_ROW_NAME = re.compile(r"[RrE]_[0-9]+'?")


def assess(attempt: Attempt) -> Assessment:
    q, vertices, dimension = fields(attempt.problem, "q", "vertices", "dimension?")
    if not isinstance(vertices, list | tuple) or not vertices:
        raise bad_problem("vertices must be a list of points")
    space = read_points([q, *vertices], dimension, "q and the vertices")
    if len(vertices) * len(space.indexes) > MAX_HULL_SIZE:
        raise bad_problem(f"the problem is past the limit MAX_HULL_SIZE ({MAX_HULL_SIZE:,})")
    hull = Hull(space.points[0], space.points[1:])
    confirm_gold(attempt, yes_or_no(hull.contains_q))
    attempt.limit_length(space.size * (1 + len(vertices) // 10))
    answer = attempt.stated(_ANSWER)
    checker = _Hull(attempt, space, hull)
    checker.run()
    proof = checker.proof
    return checker.assessment(
        answer, hull.contains_q, proof.unmet, lambda: Sources(checker, proof.quantities()).strays()
    )


class _Hull(VectorChecker):
    def __init__(self, attempt: Attempt, space: Points, hull: Hull) -> None:
        super().__init__(without_memberships(readable(attempt), hull), attempt, space, "qV")
        self.hull, self.index_count = hull, len(hull.vertices)
        self.weights = [Atom(f"λ_{at}") for at in range(1, self.index_count + 1)]
        self._listed: dict[Atom, Value | None] = {}
        self.equations = HullEquations(hull, self.budget)
        self.proof = HullProof(hull, self, self.weights)
        self._indexes_vertices = re.search(r"(?<![A-Za-z])y_?\{?[1-9₁-₉]", self.text) is not None
        self._vertex = "V" if re.search(r"V\W{0,2}_?\W?[0-9₀-₉iᵢ]", self.text) else "v"
        self._unsolved = set(self.weights)
        self.naming: Naming = {}
        self.axes: list[Atom] = []  # Until the weights have their letters, x and y may be among those.
        with suppress(*TROUBLES):
            statements = self.derivation.statements
            self.naming = find_weights(statements, self._raw_gaps, self.index_count, self.equations.may_hold)
        self.axes = [Atom(f"x_{index}") for index in space.indexes]

    def _raw_gaps(self, statement: Statement) -> list[Value]:
        if "=" not in statement.relations[:1]:
            return []
        last = statement.sides[-1] if set(statement.relations) == {"="} else statement.sides[1]
        return list(self._gaps(self.term(statement.sides[0]).value, self.term(last).value))

    def _gaps(self, left: Value | None, right: Value | None) -> Sequence[Scalar]:
        """What is zero, entry by entry, if two sides are equal."""
        both_arrays = isinstance(left, Array) and isinstance(right, Array) and left.fits(right)
        if (
            left is None
            or right is None
            or not (both_arrays or (isinstance(left, Scalar) and isinstance(right, Scalar)))
        ):
            return ()
        gap = add_values(left, negate_value(right), self.budget)
        return (gap,) if isinstance(gap, Scalar) else gap.entries

    def value_of(self, name: str) -> Value | None:
        if name in self.naming:
            return of_atom(self.weights[self.naming[name]])
        stem, _, index = name.partition("_")
        at = int(index) - 1 if index.isdecimal() and len(index) < 9 else -1
        if stem in PROMPTED and (not index or 0 <= at < self.index_count):
            return of_atom(self.weights[at]) if index else Array(tuple(map(of_atom, self.weights)))
        if stem == self._vertex and 0 <= at < self.index_count:
            return Array(self.hull.vertices[at])
        if name in ("q", "Q"):
            return Array(self.hull.q)
        place = self.space.place(index if stem == "q" else stem if index == "q" else "")
        if place is not None:
            return self.hull.q[place]
        place = self.space.place(stem)
        if place is not None and self._indexes_vertices and 0 <= at < self.index_count:
            return self.hull.vertices[at][place]
        place = self.space.place(index) if stem == "x" and index else None if index else place
        return super().value_of(name) if place is None or not self.axes else of_atom(self.axes[place])

    def reserves(self, name: str) -> bool:
        stem, _, index = name.partition("_")
        return index.isdecimal() and (
            stem in ("V", *PROMPTED) or any(each.startswith(f"{stem}_") for each in self.naming)
        )

    def translated(self, node: Node) -> Node:
        is_weights = isinstance(node, Listing) and len(node.operands) == self.index_count
        return node if is_weights and self.index_count == self.space.dimension else super().translated(node)

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        if isinstance(column, Name) and lone_unknown(self.value_of(column.text)) in self.weights:
            return column
        if not isinstance(row, Name) or not _WEIGHT_TITLE.fullmatch(self.text, *cell.column_title):
            return None
        if (
            re.fullmatch(f"{self._vertex}_[0-9]+", row.text)
            and "val" not in self.text[slice(*cell.column_title)].lower()
        ):
            return Name(row.start, row.end, f"λ{row.text[1:]}")
        return row if lone_unknown(self.value_of(row.text)) in self.weights else None

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
        unknowns = {atom for term in self.chain.terms for atom in unknowns_of(term.value)}
        solutions = (
            [each.solution(self.weights, unknowns) for each in self.equations.systems]
            if unknowns - {*self.axes}
            else [{}]
        )
        if unknowns.isdisjoint(self.axes):
            return self._of_one_solution(statement, unknowns) or solutions
        points = (self.hull.q, *self.hull.vertices)
        return [solutions[0] | dict(zip(self.axes, point, strict=True)) for point in points] if solutions else ({},)

    def _of_one_solution(self, statement: Statement, unknowns: set[Atom]) -> list[Meaning]:
        """Where the equations conflict, weights that are listed together come from the same ones."""
        if (
            not self.chains
            or not self.cues.joins(self.chains[-1].statement, statement)
            or unknowns & self._listed.keys()
        ):
            self._listed = {}
        if not self._listed or not self.hull.system.contradictions or not self.chain.terms[0].lone_name:
            return []
        solutions = (each.solution(self.weights, {*unknowns, *self._listed}) for each in self.equations.systems)
        return [each for each in solutions if all(each.get(atom) == value for atom, value in self._listed.items())]

    def rule_on(self, link: Link) -> Finding | None:
        names = link.left.names + link.right.names
        if names and all(_ROW_NAME.fullmatch(name.text) for name in names):
            return assumed("row_operation")
        if finding := self.component(link) or self._at_a_point(link):
            return finding
        gaps = self._gaps(link.left.value, link.right.value)
        if isinstance(link.left.value, Array) and link.right.value == 0:
            gaps = link.left.value.entries
        unknowns = {atom for gap in gaps for atom in unknowns_of(gap)}
        if not unknowns.isdisjoint(self.axes) and (form := linear_form(gaps[0], [*self.axes, *self.weights])):
            return self._about_coordinates(link, form) if len(gaps) == 1 else None
        self.budget.spend(len(gaps) * self.index_count // 8)
        rows = [row for gap in gaps if (row := linear_form(gap, self.weights))]
        if not gaps or len(rows) < len(gaps) or not (unknowns or any(name.text in self.naming for name in names)):
            return None
        if link.relation in "<≤>≥":
            return self._bound_on_weights(link, rows)
        if link.relation != "=":
            return None
        opens_case = bool(self.chains) and self.cues.changes_case(self.chains[-1].statement, link.statement)
        is_named = link.left.lone_name or (isinstance(link.left.value, Array) and not link.left.numbers)
        sets_values = bool(is_named) and all(sum(map(bool, row[:-1])) <= 2 for row in rows)
        finding = self.equations.judge(rows, sets_values=sets_values, opens_case=opens_case)
        if finding and finding.rule == "choice":
            self.meaning = self.meanings(link.statement)[0]
            self.put_in(self.meaning, self.chain)
        return finding

    def _at_a_point(self, link: Link) -> Finding | None:
        label = _POINT_LABEL.search(self.text, max(0, link.statement.start - 20), link.statement.start)
        if not label or link.index or link.left.names or link.left.is_value or self.outcome(link) is not HOLDS:
            return None
        point = numbers_of(self.value_of(f"V_{label[1].translate(SUBSCRIPTS)}" if label[1] else "q"))
        value = link.left.value
        bound = self.chain.terms[-1].value if link.statement.relations[-1] in "<≤>≥" else None
        if not point or not isinstance(value, Fraction):
            return None
        return self.proof.separation.judge_value_at(point, value, bound)

    def _about_coordinates(self, link: Link, form: Row) -> Finding | None:
        """`y = 3λ₃ + 3λ₄` is true of every point of the hull if it is true of each vertex."""
        normal, in_weights = form[: len(self.axes)], form[len(self.axes) : -1]
        if not any(in_weights) and link.relation == "=" and self.equations.reaches([*normal, form[-1]]):
            return proved("substitution")
        if not any(in_weights):
            return self.proof.separation.judge(link, [*normal, form[-1]])
        pairs = zip(self.hull.vertices, in_weights, strict=True)
        if link.relation == "=" and not any(height(normal, vertex) + weight + form[-1] for vertex, weight in pairs):
            self.proof.separation.see_function([*normal, ZERO], is_bounded=not link.is_last)
            return proved("coordinate")
        return None

    def _bound_on_weights(self, link: Link, rows: list[Row]) -> Finding | None:
        """A bound that all convex weights obey is the condition, unless it is ticked off as met."""
        at_vertices = (coefficient + row[-1] for row in rows for coefficient in row[:-1])
        holds_for_all = all(decide(each, link.relation, ZERO, self.budget) is HOLDS for each in at_vertices)
        is_ticked = self.cues.affirms(link.statement.end) and link.statement.mood != "denied"
        if not holds_for_all or self.outcome(link) is HOLDS or is_ticked:
            return None
        if len(rows) == 1 and not link.left.lone_name and not link.right.lone_name:
            self.proof.see_bound(rows[0])
        return assumed("condition")

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        value, inner = term.value, core(term.node)
        if term.names:
            if unknowns_of(value) and (form := linear_form(value, self.axes)):
                self.proof.separation.see_function(form)
            is_row = all(_ROW_NAME.fullmatch(name.text) for name in term.names)
            return assumed("row_operation" if is_row else "expression")
        if isinstance(value, Array) and isinstance(inner, Matrix | Listing) and value.columns > 1:
            return self._matrix(value)
        vector = numbers_of(value)
        if vector and not isinstance(inner, Product) and (finding := self.proof.see_list(vector, statement)):
            return finding
        points = (self.hull.q, *self.hull.vertices)
        is_new = vector and len(vector) == len(points[0]) and vector not in self.proof.vectors()
        is_near = is_new and any(differences(vector or (), point) == 1 for point in points)
        if is_near and not self.cues.imagines(statement.start):
            return undecided("given", "it is nearly a point of the problem")
        return proved("given") if vector in points else assumed("expression")

    def _matrix(self, matrix: Array) -> Finding:
        if judged := self.equations.augmented(matrix):
            self.proof.see_rows(judged[1])
            return judged[0]
        known = {each for vector in self.proof.vectors() for each in (vector, (*vector, ONE), (ONE, *vector))}
        is_given = known.issuperset(matrix.rows) or known.issuperset(zip(*matrix.rows, strict=True))
        return proved("given") if is_given else undecided("unsupported", "nothing says what the matrix is")

    def rule_on_list(self, term: Term) -> Finding | None:
        values = numbers_of(term.value) or ()
        speaks_of_vertices = re.search(
            "vert|coordinate|value", self.text[max(0, term.node.start - 60) : term.node.start]
        )
        return self.proof.see_list(values, term.node) or (speaks_of_vertices and self.proof.separation.see_list(values))

    def is_test(self, link: Link) -> bool:
        right = self.chain.terms[link.index + 1].settled
        if not link.is_last or (self.hull.contains_q and len(self.hull.system.fixed()) == self.index_count):
            return False
        if link.relation in "<≤>≥":
            is_condition = right == (0 if link.relation in "≥>" else 1)
            return is_condition or (link.statement.mood != "asserted" and self.cues.fails(link.statement.end))
        is_target = right in (*self.hull.q, Fraction(1)) or numbers_of(right) == self.hull.q
        # With its weights still in it, an equation that is not one of the problem's tests nothing.
        may_conflict = bool(self.hull.system.contradictions) and not unknowns_of(link.left.value)
        return is_target and (may_conflict or self.cues.fails(link.statement.end))

    def note(self, chain: Chain) -> None:
        self.proof.see(chain, self._equations_of(chain))
        if chain.terms[0].lone_name and (weight := lone_unknown(chain.terms[0].value)):
            self._unsolved.discard(weight)
            if chain.terms[-1].is_value and all(each.finding.status == "proved" for each in chain.judged):
                self._listed[weight] = chain.terms[-1].value
            if len(self._unsolved) == 1:  # The last weight is what the others leave of 1.
                self.slips.tie(self._unsolved)

    def _equations_of(self, chain: Chain) -> Iterator[tuple[Row, list[Term]]]:
        """What a statement says of the weights, with the sides that say it."""
        stretch = chain.terms[:1]
        for each, term in zip(chain.judged, chain.terms[1:], strict=False):
            holds = each.finding.status == "proved" or each.finding.rule in ("choice", "definition")
            stretch = [*stretch, term] if holds and each.relation == "=" else [term]
            self.budget.spend(len(stretch) ** 2 // 4)
            for earlier in stretch[:-1]:
                for gap in self._gaps(earlier.value, term.value):
                    if row := linear_form(gap, self.weights):
                        yield row, stretch
