"""Is q in the convex hull of the vertices?

An equation in the weights is true exactly when the problem's equations entail it, whatever method produced it.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice

from ...grammar.cells import Cell
from ...grammar.dialect import Dialect
from ...grammar.nodes import Listing, Matrix, Name, Node, Product, Statement, core
from ...grammar.yes_no import read_yes_or_no
from ..algebra import ZERO, Atom, Scalar, of_atom
from ..arrays import Array, Value, add_values, negate_value, unknowns_of
from ..findings import Finding, Link, assumed, proved, undecided
from ..kernel import HOLDS, decide
from ..tasks import Assessment, Attempt
from .checking import TROUBLES, Checker, Meaning
from .concluding import concluded
from .gold import confirm_gold
from .hull_proof import HullProof
from .hulls import MAX_HULL_SIZE, Hull, height
from .linear import Row, System, linear_form
from .points import Points, differences, numbers_of, on_the_support, read_points, readable
from .problems import bad_problem, fields
from .sources import Sources
from .terms import Chain, Term, number_node
from .weights import PROMPTED, Naming, find_weights

_DIALECT = Dialect(exact=True, variables=frozenset("qV"), vectors=True)
_HULL = r"(?:convex|hull|triangle|tetrahedron|simplex|polytope)"
_AFFIRMS = re.compile(
    rf"(?:\b(?:in|inside|within|belongs? to|member of)\b|∈|\\in\b).{{0,20}}(?:{_HULL}|conv\b)|\binside\W*$"
)
_DENIES = re.compile(rf"\boutside\b(?:.{{0,20}}{_HULL}|\W*$)|(?:∉|notin).{{0,20}}conv")
_MAX_SUBSYSTEMS = 200


def assess(attempt: Attempt) -> Assessment:
    q, vertices, dimension = fields(attempt.problem, "q", "vertices", "dimension?")
    if not isinstance(vertices, list | tuple) or not vertices:
        raise bad_problem("vertices must be a list of points")
    space = read_points([q, *vertices], dimension, "q and the vertices")
    if len(vertices) * len(space.indexes) > MAX_HULL_SIZE:
        raise bad_problem(f"the problem is past the limit MAX_HULL_SIZE ({MAX_HULL_SIZE:,})")
    hull = Hull(space.points[0], space.points[1:])
    gold = "yes" if hull.contains_q else "no"
    confirm_gold(attempt, gold)
    answer = read_yes_or_no(attempt.envelope, attempt.commitment, _AFFIRMS, _DENIES)
    checker = _Hull(attempt, space, hull)
    checker.run()
    return concluded(
        checker,
        None if answer is None else "yes" if answer else "no",
        correct=answer == hull.contains_q,
        gold=gold,
        unmet=checker.proof.unmet,
        strays=lambda: Sources(checker, checker.proof.quantities()).strays(),
    )


class _Hull(Checker):
    def __init__(self, attempt: Attempt, space: Points, hull: Hull) -> None:
        super().__init__(readable(attempt), attempt, _DIALECT)
        self.space, self.hull = space, hull
        self.index_count = len(hull.vertices)
        self.weights = [Atom(f"λ_{at}") for at in range(1, self.index_count + 1)]
        self.axes = [Atom(f"x_{index}") for index in space.indexes]
        self._indexes_vertices = re.search(r"(?<![A-Za-z])y_?\{?[1-9₁-₉]", self.text) is not None
        self.chosen = hull.system.copy(self.budget)
        """The problem's equations, and the values that the response picks where they leave a choice."""
        self.naming: Naming = {}
        self._is_named = False
        self._vertex = "V" if re.search(r"V\W{0,2}_?\W?[0-9₀-₉]", self.text) else "v"
        try:
            self.naming = find_weights(self.derivation.statements, self._raw_gaps, self.index_count, self._holds)
        except TROUBLES:
            self.naming = {}
        self._is_named = True  # Letters that are not weights may now be coordinates.
        self.proof = HullProof(hull, self, self.weights, self.axes)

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

    @cached_property
    def _subsystems(self) -> list[System]:
        """Where the equations contradict each other, the largest sets of them that agree."""
        hull = self.hull
        if not hull.system.contradictions:
            return [hull.system]
        subsets = islice(combinations([hull.total, *hull.rows], len(hull.system.pivots)), _MAX_SUBSYSTEMS)
        return [each for each in (System(rows, self.budget) for rows in subsets) if not each.contradictions]

    def _holds(self, row: Row) -> bool:
        """Whether an equation follows from the problem's, or could by a choice."""
        return any(not any(rest := each.reduced(row)) or any(rest[:-1]) for each in self._subsystems)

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
        return None if place is None or not self._is_named else of_atom(self.axes[place])

    def reserves(self, name: str) -> bool:
        stem, _, index = name.partition("_")
        return index.isdecimal() and (
            stem in ("V", *PROMPTED) or any(each.startswith(f"{stem}_") for each in self.naming)
        )

    def translated(self, node: Node) -> Node:
        is_weights = isinstance(node, Listing) and len(node.operands) == self.index_count
        return node if is_weights else on_the_support(node, self.space, lambda at: number_node(ZERO, at))

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        for title in (column, row):
            if isinstance(title, Name) and title.text in self.naming:
                return title
        words = self.text[slice(*cell.column_title)]
        weighs = re.fullmatch(r"\W*(?:weights?|coefficients?|λ|lambda)(?:\W*_?[iᵢ])?\W*", words, re.IGNORECASE)
        if weighs and isinstance(row, Name) and re.fullmatch(r"[Vv]_[0-9]+", row.text):
            return Name(row.start, row.end, f"λ{row.text[1:]}")
        return None

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
        unknowns = {atom for term in self.chain.terms for atom in unknowns_of(term.value)}
        if not unknowns.isdisjoint(self.axes):
            return [dict(zip(self.axes, point, strict=True)) for point in (self.hull.q, *self.hull.vertices)]
        systems = self._subsystems if self.hull.system.contradictions else [self.chosen]
        return [each.solution(self.weights) for each in systems]

    def rule_on(self, link: Link) -> Finding | None:
        names = link.left.names + link.right.names
        if names and all(re.fullmatch(r"[RrE]_[0-9]+'?", name.text) for name in names):
            return assumed("row_operation")
        gaps = self._gaps(link.left.value, link.right.value)
        if isinstance(link.left.value, Array) and link.right.value == 0:
            gaps = link.left.value.entries
        unknowns = {atom for gap in gaps for atom in unknowns_of(gap)}
        if unknowns and unknowns <= set(self.axes) and len(gaps) == 1 and (form := linear_form(gaps[0], self.axes)):
            return self._about_the_plane(link, form)
        rows = [row for gap in gaps if (row := linear_form(gap, self.weights))]
        if not gaps or len(rows) < len(gaps) or not (unknowns or any(name.text in self.naming for name in names)):
            return None
        if link.relation in "<≤>≥":
            return self._bound_on_weights(link, rows)
        return self._equation_in_weights(link, rows) if link.relation == "=" else None

    def _equation_in_weights(self, link: Link, rows: list[Row]) -> Finding | None:
        hull = self.hull
        if hull.system.contradictions and all(
            row in (*hull.rows, hull.total) or [-each for each in row] in hull.rows for row in rows
        ):
            return proved("coordinate")
        if hull.system.contradictions or all(map(self.chosen.entails, rows)):
            return None
        trial = self._with_choice(self.chosen, rows)
        if trial is None and self.chosen.pivots != hull.system.pivots and self.cues.opens_case(link.statement):
            trial = self._with_choice(hull.system, rows)
        if trial is not None:
            self.chosen, self.meaning = trial, trial.solution(self.weights)
            self.put_in(self.meaning, self.chain)
            return assumed("choice")
        rests = [self.chosen.reduced(row) for row in rows]
        return (
            undecided("not_entailed", "the equations so far leave it open")
            if all(any(rest[:-1]) or not rest[-1] for rest in rests)
            else None
        )

    def _with_choice(self, system: System, rows: list[Row]) -> System | None:
        """Spare vertices let a response give weights their values, or leave some vertices out."""
        trial = system.copy(self.budget)
        if all(sum(map(bool, row[:-1])) <= 2 for row in rows) and all(map(trial.add, rows)):
            return trial
        trial = system.copy(self.budget)
        for at in range(self.index_count):
            is_absent = not any(row[at] for row in rows)
            if is_absent and not all(map(trial.entails, rows)):
                trial.add([Fraction(at == each) for each in range(self.index_count + 1)])
        return trial if all(map(trial.entails, rows)) else None

    def _bound_on_weights(self, link: Link, rows: list[Row]) -> Finding | None:
        """A bound that all convex weights obey is the condition, unless it is ticked off as met."""
        holds_for_all = all(
            decide(c + row[-1], link.relation, ZERO, self.budget) is HOLDS for row in rows for c in row[:-1]
        )
        is_ticked = self.cues.affirms(link.statement.end) and link.statement.mood != "denied"
        if holds_for_all and self.outcome(link) is not HOLDS and not is_ticked:
            return assumed("condition")
        return None

    def _about_the_plane(self, link: Link, form: Row) -> Finding | None:
        """An inequality in x and y is about the hull or about q. An equation is a line, or a point's coordinate."""
        points = (self.hull.q, *self.hull.vertices)
        relation = "=" if link.relation == "≈" else link.relation
        at_q, *at_vertices = (
            decide(height(form, [*p, Fraction(1)]), relation, ZERO, self.budget) is HOLDS for p in points
        )
        if relation in "<≤>≥" and all(at_vertices):
            self.proof.see_bound(form, holds_at_q=at_q)
            return proved("bound")
        if at_q or (relation == "=" and sum(at_vertices) >= (len(self.axes) if sum(map(bool, form[:-1])) > 1 else 1)):
            self.proof.see_plane(form)
            return proved("substitution" if at_q else "facet")
        if link.relation == "≈" or (self.outcome(link) is HOLDS and len(link.statement.relations) > 1):
            return None
        return undecided("unsupported", "it holds neither of q nor of the vertices")

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        value, inner = term.value, core(term.node)
        if term.names:
            is_row = all(re.fullmatch(r"[RrE]_[0-9]+'?", name.text) for name in term.names)
            return assumed("row_operation" if is_row else "expression")
        if isinstance(value, Array) and isinstance(inner, Matrix | Listing) and value.columns > 1:
            return self._augmented(value)
        vector = numbers_of(value)
        if vector and not isinstance(inner, Product) and (finding := self.proof.see_list(vector, statement)):
            return finding
        points = (self.hull.q, *self.hull.vertices)
        is_new = vector and len(vector) == len(points[0]) and vector not in self.proof.vectors()
        is_near = is_new and any(differences(vector or (), point) == 1 for point in points)
        if is_near and not self.cues.imagines(statement.start):
            return undecided("given", "it is nearly a point of the problem")
        return proved("given") if vector in points else assumed("expression")

    def rule_on_list(self, term: Term) -> Finding | None:
        return self.proof.see_list(numbers_of(term.value) or (), term.node)

    def _augmented(self, matrix: Array) -> Finding:
        """Each row of an augmented matrix is an equation in the weights, or in all but the first or the last."""
        rows = [[entry for entry in row if isinstance(entry, Fraction)] for row in matrix.rows]
        spare = self.index_count + 1 - matrix.columns
        layouts = [[[*row[:-1], -row[-1]] for row in rows]] if not spare else []
        if spare == 1:
            layouts = [[[ZERO, *row[:-1], -row[-1]] for row in rows], [[*row[:-1], ZERO, -row[-1]] for row in rows]]
        for equations in layouts:
            is_inconsistent = self.hull.system.contradictions and any(
                row[-1] and not any(row[:-1]) for row in equations
            )
            if all(
                any(each.entails(row) for each in self._subsystems) or (is_inconsistent and not any(row[:-1]))
                for row in equations
            ):
                self.proof.see_rows(equations)
                return proved("entailment")
        if spare or matrix.columns == self.index_count:
            return assumed("expression")
        false = next(row for row in layouts[0] if not any(each.entails(row) for each in self._subsystems))
        return Finding(
            "refuted", "entailment", note=f"row {layouts[0].index(false) + 1} does not follow from the problem"
        )

    def is_test(self, link: Link) -> bool:
        left, right = (term.settled for term in self.chain.terms[link.index : link.index + 2])
        if not link.is_last or (self.hull.contains_q and len(self.hull.system.fixed()) == self.index_count):
            return False
        if link.relation in "<≤>≥":
            return right in (0, 1) or left in self.hull.q or self.cues.fails(link.statement.end)
        is_target = right in (*self.hull.q, Fraction(1)) or numbers_of(right) == self.hull.q
        return is_target and (bool(self.hull.system.contradictions) or self.cues.fails(link.statement.end))

    def note(self, chain: Chain) -> None:
        self.proof.see(chain, self._equations_of(chain))

    def _equations_of(self, chain: Chain) -> Iterator[tuple[Row, list[Term]]]:
        """What a statement says of the weights, with the sides that say it."""
        stretch = chain.terms[:1]
        for each, term in zip(chain.judged, chain.terms[1:], strict=False):
            holds = each.finding.status == "proved" or each.finding.rule in ("choice", "definition")
            stretch = [*stretch, term] if holds and each.relation == "=" else [term]
            for earlier in stretch[:-1]:
                for gap in self._gaps(earlier.value, term.value):
                    if row := linear_form(gap, self.weights):
                        yield row, stretch
