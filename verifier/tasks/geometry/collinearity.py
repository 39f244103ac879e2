"""Reads a response on collinearity: which coordinate each statement is about, and where one is copied wrongly.

Where no t fits, anything would follow from `C - A = t (B - A)`. So each coordinate's equation is judged alone.
"""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import permutations, product

from ....grammar.answers.yes_no import Claim, YesNo
from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Either, Listing, Name, Node, Number, Product, Quotient, Statement, core, is_value
from ....grammar.math.rationals import Fraction
from ...checker.tasks.collinearity import AXES, Collinearity
from ...checker.tasks.notation import Case, numbers_of
from ...checker.values.algebra import ZERO, Scalar, of_atom
from ...checker.values.arrays import Array, add_values, negate_value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.kernel import HOLDS
from ...checker.values.linear import linear_form
from ...formal.problems import bad_problem, fields
from ...steps.exact.hints import Hints
from ...steps.exact.terms import Chain, Term, signed_terms
from ...steps.exact.walker import Walker
from ...steps.findings import Finding, Link, assumed, proved, undecided
from ...task import Assessment, Attempt
from .line_route import FEW, route
from .points import coordinate_labels, differences, place_of_row, read_points
from .vectors import as_geometry, assessment, by_entry, entry_of, miscopied_operands, take_other_meanings, walker_for

_HOLDS = re.compile(r"col+inear\b|\bon (?:one|a|the)\b.{0,20}line")
_ANSWER = YesNo(Claim(_HOLDS, re.compile(r"non-?col+inear")))
_GIVES = re.compile(r"[\w-]*\W*(?:(?:gives|yields|forces|requires|needs|would need|calls for|we get|we have)\W*)?")
_SO = re.compile(r"[^\w\n.]*(?:so|giving|hence|thus|which gives)[^\w\n.]*")
_RATIO_TITLE = re.compile(
    r"\W*(?:ratio|(?:required|implied|value of|needed)\W+t|t\W+(?:value|required|needed))\b[^/÷]*", re.I
)


def assess(attempt: Attempt) -> Assessment:
    points, dimension = fields(attempt.problem, "points", "dimension?")
    space = read_points(points, dimension, "points")
    if len(space.points) != 3:
        raise bad_problem(f"collinearity needs three points, not {len(space.points)}")
    if space.points[0] == space.points[1]:
        raise bad_problem("the first two points are the same, so they give no line")
    problem = partial(Collinearity, attempt.question or "", space)
    line = problem()
    walker = walker_for(attempt, line, "tABCijk")
    _Hints(walker, line).walker.run()
    return assessment(walker, _ANSWER, problem, partial(route, line))


class _Hints(Hints):
    def __init__(self, walker: Walker, line: Collinearity) -> None:
        super().__init__(walker)
        self.line, self.space, self.scalars = line, line.space, line.scalars
        self.coordinates = coordinate_labels(self.text, line.space)
        self._latest: dict[Atom, Fraction] = {}
        self._solved: deque[Fraction] = deque(maxlen=50)
        self._equation: Chain | None = None
        """The last equation in a scalar, while it is still unsolved."""
        self._cell: int | None = None
        """The coordinate of the last cell under a ratio's title."""
        if line.count == 3 and walker.names() >= {*"ijk"}:
            take_other_meanings(walker, "[ijk]")

    def reserves(self, name: str) -> bool:
        return re.fullmatch(r"[ABC]_[0-9]+", name) is not None

    def respelled(self, node: Node) -> Node:
        moving, count = self.line.moving, self.line.count
        if isinstance(node, Listing) and len(node.operands) == len(moving) < count:  # Zeros may be left out.
            entries, zero = dict(zip(moving, node.operands, strict=True)), Number(node.end, node.end, ZERO, "0")
            if not any(point[at] for point in self.space.points for at in range(count) if at not in entries):
                return node.over(tuple(entries.get(at, zero) for at in range(count)))
        return as_geometry(node, self.walker)

    def restated(self, statement: Statement) -> Statement:
        return by_entry(statement, self.walker, self.coordinates)

    def section(self, position: int) -> object:
        return self.coordinates.before(position)

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        at = place_of_row(self.text, cell, self.space)
        for node, span in ((column, cell.column_title), (row, cell.row_title)) if at is not None else ():
            is_ratio = _RATIO_TITLE.fullmatch(self.text, *span) or node == Name(0, 0, "t")
            if is_ratio and at in self.scalars[Atom("t")].ratios:
                self._cell = at
                return Name(*span, "t")
            # `(C - A)/(B - A)` above a column divides entry by entry.
            for parts in (node.operands if isinstance(node, Quotient | Product) else (), (node,) if node else ()):
                entries = tuple(entry_of(each, at or 0, self.space) for each in parts)
                if parts and all(self.number(each) is not None for each in entries):
                    return node.over(entries) if entries[1:] and isinstance(node, Quotient | Product) else entries[0]
        return None

    def cases(self, chain: Chain) -> Sequence[Case]:
        unknowns = {atom for term in chain.terms for atom in unknowns_of(term.value)}
        for atom in sorted(self.scalars.keys() & unknowns):
            ratios, latest = self.scalars[atom].ratios, self._latest.get(atom)
            if (at := self._coordinate_claimed(chain)) in ratios:
                return [{atom: ratios[at]}]
            if latest is not None and self._solves_the_last_equation(chain):
                return [{atom: latest}]
            # An equation that is headed by a coordinate has that coordinate's scalar, or the one being tried.
            at = self._coordinate_heading(chain.statement)
            others = [ratios[at], *self._solved] if at in ratios else self.scalars[atom].scalars[:-1]
            return [{atom: ratio} for ratio in dict.fromkeys([latest, *others]) if ratio is not None][:50]
        return ({},)

    def _coordinate_claimed(self, chain: Chain) -> int | None:
        """ "Index 5 gives t = 3" and a table's cell are about that coordinate alone."""
        if chain.is_titled:
            return self._cell
        return self._coordinate_heading(chain.statement) if chain.terms[0].lone_name else None

    def _coordinate_heading(self, statement: Statement) -> int | None:
        label = self.coordinates.alone_before(statement.start)
        return label.place if label and _GIVES.fullmatch(self.text, label.end, statement.start) else None

    def _solves_the_last_equation(self, chain: Chain) -> bool:
        chains, cues, statement = self.walker.chains, self.cues, chain.statement
        if not chains or self._equation is not chains[-1] or not chain.terms[0].lone_name:
            return False
        before = chains[-1].statement
        is_headed = before.relations == ("=",) and self._coordinate_heading(before) is not None
        follows = cues.derives(before, statement) or (
            is_headed and bool(_SO.fullmatch(cues.between(before, statement)))
        )
        is_list = len(chains) > 1 and cues.joins(before, statement)
        return follows and not is_list and self.section(statement.start) == self.section(before.end)

    def rule_on(self, link: Link) -> Finding | None:
        left, right = link.left.value, link.right.value
        names, unknowns = (
            {Atom(n.text) for n in link.left.names + link.right.names},
            unknowns_of(left) | unknowns_of(right),
        )
        if link.relation not in "=≠" or left is None or right is None:
            return None
        if not unknowns.isdisjoint(AXES) and unknowns <= {*AXES[: self.space.dimension], "t"}:
            return self._through_the_points(link, unknowns)
        if isinstance(left, Array) and isinstance(right, Array) and left.fits(right):
            letters = unknowns_of(add_values(left, negate_value(right), self.line.budget))
            is_condition = len(letters) == 1
            return (
                self._vector_equation(link, left, right, min(letters))
                if is_condition
                else miscopied_operands(link, self.walker)
            )
        letters = frozenset(names & self.scalars.keys()) or unknowns
        if len(letters) == 1 and link.relation == "=" and (finding := self._scalar_equation(link, min(letters))):
            return finding
        is_first = not link.index and self._miscopied(self.walker.chain.terms[0])
        return is_first or miscopied_operands(link, self.walker)

    def _vector_equation(self, link: Link, left: Array, right: Array, letter: Atom) -> Finding | None:
        """An equation of two differences with an unknown scalar is the condition, and says what the scalar is."""
        before = dict(self.scalars)
        if self.line.is_goal(left, "=", right) and (letter not in self._latest or self.scalars == before):
            if link.relation == "≠" and self.line.answer:
                return Finding("refuted", "comparison", "no scalar fits", "one does")
            return assumed("goal")
        self.scalars.update(before)
        is_loose = letter in before and letter not in self._latest and self.walker.outcome(link) is not HOLDS
        if is_loose and not self.line.answer and link.relation == "=" and not link.right.has(Either):
            return Finding("refuted", "given", note="its vectors are not the differences of the points")
        return None

    def _through_the_points(self, link: Link, unknowns: frozenset[Atom]) -> Finding:
        """`y = 2x + 1` is the line through two of the points, `x = 1 + 2t` is AB, and `x = 3` is a coordinate."""
        walker, line, fitting = self.walker, self.line, []
        scalars: list[Scalar] = [of_atom(Atom("t")), *self._latest.values()]
        scalars = scalars if len(unknowns) == 1 or "t" in unknowns else []
        for point in (*self.space.points, *(line.point_at(t).entries for t in scalars)):
            walker.put_in(case := dict(zip(AXES, point, strict=False)))
            fitting += [case] if walker.outcome(link) is HOLDS else []
        if len(fitting) <= (len(unknowns) > 1 and "t" not in unknowns):
            return undecided("unsupported", "it is not the line through two of the points")
        walker.put_in(fitting[0])
        return proved("substitution")

    def _scalar_equation(self, link: Link, letter: Atom) -> Finding | None:
        walker, chain = self.walker, self.walker.chain
        left, right = (linear_form(side.value, (letter,)) for side in (link.left, link.right))
        is_solved = (link.left.lone_name and not link.right.names) or (link.right.lone_name and not link.left.names)
        if not left or not right or (is_solved and letter not in self.scalars):
            return None
        top, bottom = right[1] - left[1], left[0] - right[0]
        for pair in [self.scalars[letter]] if letter in self.scalars else self.line.pairs:
            places = [
                at
                for at, each in enumerate(zip(*pair.vectors, strict=True))
                if each in ((top, bottom), (-top, -bottom))
            ]
            if places and not (is_solved and self._solves_the_last_equation(chain)):
                if self._coordinate_claimed(chain) not in (None, *places):
                    return None
                self.scalars[letter] = pair
                walker.put_in({letter: top / bottom} if bottom else walker.case)
                return proved("coordinate")
        # t = (u·v)/(u·u) is the best there is, and may be tried.
        by_formula = link.left.lone_name and link.right.names and not right[0] and not self.line.answer
        is_tried = by_formula or (is_solved and link.statement.mood == "supposed")
        if is_tried and bottom and letter in self.scalars and walker.outcome(link) is not HOLDS:
            self._latest[letter] = top / bottom
            walker.put_in({letter: top / bottom})
            return assumed("supposition")
        return None

    def _miscopied(self, term: Term) -> Finding | None:
        """ "Index 9: -4 - 2", where the coordinates are -4 and 1."""
        at, terms = self._coordinate_heading(Statement((term.node,))), signed_terms(term.node)
        if at is None or term.names or len(terms) != 2 or not all(is_value(node) for _, node in terms):
            return None
        givens = tuple(point[at] for point in self.space.points)
        first, second = (self.number(node) or ZERO for _, node in terms)
        steps = {abs(t * pair.bottom[at]) for pair in self.line.pairs for t in pair.scalars[:FEW]}
        if first not in givens or term.value in {a - b for a, b in permutations(givens, 2)} or abs(second) in steps:
            return None
        return Finding("refuted", "given", Array(givens), Array((first, -terms[1][0] * second)))

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        line, vector = self.line, numbers_of(term.value)
        if isinstance(term.value, Array) and not term.value.is_vector and not term.names:
            rows, known = term.value.rows, {*line.named.values(), *((*point, 1) for point in self.space.points)}
            is_given = known.issuperset(rows) or known.issuperset(zip(*rows, strict=True))
            return proved("given") if is_given else undecided("unsupported", "its rows are not vectors of the problem")
        if term.names or len(vector) != line.count or not isinstance(core(term.node), Listing):
            return self._miscopied(term) or assumed("expression")
        ratios = tuple(line.pairs[0].ratios.get(at, ZERO) for at in range(line.count))
        if vector == ratios or vector in line.named.values():
            return proved("coordinate" if vector == ratios else "given")
        is_near = len(vector) > 2 and any(differences(vector, known) == 1 for known in (*line.named.values(), ratios))
        if is_near and getattr(term.node, "brackets", "") == "[]":  # The checker doubts one in round brackets.
            return undecided("given", "it is nearly a vector of the problem")
        return assumed("expression")

    def rule_on_list(self, term: Term) -> Finding | None:
        listed = numbers_of(term.value)
        if len(listed) != self.line.count or listed == tuple(self.space.indexes):
            return None
        finding = self.rule_on_expression(Statement((term.node,)), term)
        return None if finding.status == "assumed" else finding

    @cached_property
    def _tests(self) -> set[tuple[object, object]]:
        return {two for a, b in self._would_be_equal() for two in ((a, b), (b, a))}

    def _would_be_equal(self) -> Iterator[tuple[Fraction, Fraction]]:
        """Numbers that would be equal if the points were on a line."""
        moving = self.line.moving
        for pair in self.line.pairs if len(moving) <= FEW else self.line.pairs[:1]:
            (u, v), ratios, a = pair.vectors, pair.scalars[:FEW], self.space.points[0]
            self.walker.budget.spend(len(ratios) * len(moving))
            yield from ((t * v[at] + by, u[at] + by) for t in ratios for at in moving for by in (0, a[at]))
            yield from product(ratios, repeat=2)
            for i, j in permutations(moving[:FEW], 2):
                yield from ((u[i] * v[j] - u[j] * v[i], ZERO), (u[i] * v[j], u[j] * v[i]))
                yield from [(u[j] / u[i], v[j] / v[i])] if u[i] and v[i] else []

    def is_test(self, link: Link) -> bool:
        if any(side.lone_name and side.lone_name.text in self.scalars for side in (link.left, link.right)):
            return False
        left, right = self.walker.settled_sides(link)
        lefts = numbers_of(left) or (left,)
        tried = {(t * v, u) for t in self._latest.values() for u, v in zip(*self.line.pairs[0].vectors, strict=True)}
        pairs = [(a, b) for a, b in zip(lefts, numbers_of(right) or (right,) * len(lefts), strict=False) if a != b]
        are_tests = all((a, b) in self._tests or {(a, b), (b, a)} & tried for a, b in pairs)
        return link.relation == "=" and bool(pairs) and are_tests

    def note(self, chain: Chain) -> None:
        holds = chain.statement.relations and all(each.finding.status == "proved" for each in chain.judged)
        for atom, ratio in self.walker.case.items() if holds else ():
            if atom in self.scalars and isinstance(ratio, Fraction):
                self._latest[atom] = ratio
                self._solved.append(ratio)
                self._equation = None if any(term.lone_name == Name(0, 0, atom) for term in chain.terms) else chain
