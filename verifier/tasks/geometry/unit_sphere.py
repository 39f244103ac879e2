"""Do all the points lie on the unit sphere?

Yes needs every point substituted and summed. No needs that of one point which is off the sphere.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ....grammar.answers.yes_no import Claim, YesNo
from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Call, Name, Node, Power, Product, Statement, Sum, core, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ONE, UNIT, ZERO, Formula, Scalar, multiply, of_atom, proportional, subtract
from ...checker.values.arrays import Array, Value, difference, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.kernel import HOLDS
from ...formal.gold import confirm_gold
from ...formal.problems import fields
from ...search.sources import Sources
from ...steps.exact.terms import Chain, Term, divisions
from ...steps.exact.valuing import Meaning
from ...steps.findings import Finding, Link, assumed, proved, undecided
from ...task import Assessment, Attempt
from .points import (
    ORDINALS,
    SUBSCRIPTS,
    Label,
    Labels,
    Point,
    Points,
    differences,
    numbers_of,
    read_points,
    readable,
)
from .sphere_sentences import check_verdicts, find_totals, without_memberships
from .squares import SumOfSquares, summands
from .vectors import VectorChecker, yes_or_no

_LABEL = re.compile(
    rf"(?<![A-Za-z])(?:[Pp]_?\{{?|[Pp]oint\W{{1,4}})([0-9₀-₉]{{1,5}})(?![0-9/.]\d|, ?-?\d|/)"
    rf"|\b({'|'.join(ORDINALS)}|last) point",
    re.IGNORECASE,
)
_HEADS = re.compile(r"(?:[ }*$]|\\[()])*+[:|│](?:[ *$]|\\[(\[])*+")
_HOLDS = re.compile(r"\bon (?:it|the (?:unit|sphere|circle))|\bsatisf|\bpass|\bbelongs? to")
_FAILS = re.compile(r"\b(?:off|inside|outside)(?: of)? (?:it|the (?:unit )?(?:sph|cir))")
_ANSWER = YesNo(Claim(_HOLDS, _FAILS, of_each=True))


def assess(attempt: Attempt) -> Assessment:
    points, dimension = fields(attempt.problem, "points", "dimension?")
    space = read_points(points, dimension, "points")
    attempt.limit_length(space.size)
    checker = _Sphere(attempt, space)
    is_on = [each.total == 1 for each in checker.sums]
    confirm_gold(attempt, yes_or_no(all(is_on)))
    answer = attempt.stated(_ANSWER)
    checker.run()
    with checker.as_far_as_possible():
        find_totals(checker, checker.sums, checker.labels)
        check_verdicts(checker, checker.sums, checker.labels, checker.as_written)

    def unmet() -> list[str]:
        done = [each.is_done for each in checker.sums]
        if all(is_on):
            shown = {point for point, is_done in zip(space.points, done, strict=True) if is_done}
            return [f"P{at} is not substituted and summed" for at, p in enumerate(space.points, 1) if p not in shown]
        is_shown = any(is_done and not on for is_done, on in zip(done, is_on, strict=True))
        return [] if is_shown else ["no point that is off the sphere is substituted and summed"]

    return checker.assessment(answer, all(is_on), unmet, lambda: Sources(checker, checker.quantities()).strays())


class _Sphere(VectorChecker):
    def __init__(self, attempt: Attempt, space: Points) -> None:
        self.points, self.as_written = list(space.points), readable(attempt)
        self.labels = Labels(self.as_written, self._labels())
        super().__init__(without_memberships(self.as_written, self.labels), attempt, space, "xyzwP")
        self.sums = [SumOfSquares(point) for point in space.points]
        self.axes = [Atom(f"x_{index}") for index in space.indexes]
        self.index_count = min(space.dimension, 1000)
        self.current: int | None = None
        """The point that the response has turned to."""
        self._label: Label | None = None
        self._counts_from_one = re.search(r"(?<![A-Za-z])(?:[Pp]_?\{?|[Pp]oint )[0₀]", self.text) is None
        self._indexes_points = re.search(r"(?<![A-Za-z])y_?\{?[1-9₁-₉]", self.text) is not None

    def _labels(self) -> Iterator[Label]:
        for found in _LABEL.finditer(self.as_written):
            word, count = (found[2] or "").lower(), len(self.points)
            at = count if word == "last" else ORDINALS.index(word) + 1 if word else int(found[1].translate(SUBSCRIPTS))
            if 0 < at <= count:
                yield Label(*found.span(), at - 1)

    def quantities(self) -> Iterator[Fraction]:
        yield from map(Fraction, (len(self.points), self.space.dimension, *self.space.indexes))
        for each in self.sums:
            yield from each.quantities()

    def value_of(self, name: str) -> Value | None:
        stem, _, index = name.partition("_")
        at = int(index) - 1 if index.isdecimal() and len(index) < 9 else -1
        if stem in ("P", "p") and not index:
            return Array(tuple(map(of_atom, self.axes)))
        if stem in ("P", "p") and 0 <= at < len(self.points):
            return Array(self.points[at])
        if self._indexes_points and stem in ("x", "y", "z", "w") and 0 <= at < len(self.points):
            place = self.space.place(stem)
            return None if place is None else self.points[at][place]
        place = self.space.place(index if stem == "x" and index else "" if index else stem)
        if place is None and stem == "x" and 0 <= at < self.space.dimension:
            return ZERO
        return None if place is None else of_atom(self.axes[place])

    def reserves(self, name: str) -> bool:
        return re.fullmatch(r"[xPp]_[0-9]+", name) is not None

    def translated(self, node: Node) -> Node:
        if isinstance(node, Call) and node.function == "abs" and node.operands == (Name(0, 0, "x"),):
            return Call(node.start, node.end, (Name(node.start, node.end, "P"),), "abs")
        if isinstance(node, Power) and isinstance(vector := core(node.operands[0]), Name):
            is_square = getattr(node.operands[1], "value", None) == 2
            if is_square and isinstance(self.value_of(vector.text), Array):
                return Product(node.start, node.end, (vector, vector), ("*", "*"))
        return super().translated(node)

    def section(self, position: int) -> object:
        return self.labels.before(position), self.current

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        for title in (column, row):
            names = [part.text for part in walk(title) if isinstance(part, Name)] if title else []
            if names and all(unknowns_of(self.value_of(name)) for name in names) and names != ["P"]:
                return title
            if names == ["P"] and not isinstance(title, Name):
                return title
        return None

    def check(self, statement: Statement, *, titled: bool = False) -> None:
        label = self.labels.before(statement.sides[0].end - 1)
        if label and label != self._label:
            self._label = label
            self.current = label.place if self.labels.alone_before(label.start) else None
        super().check(statement, titled=titled)

    def _candidates(self) -> list[int]:
        """A point holds the floor until its sum is done."""
        current, count = self.current, len(self.points)
        if current is None:
            return sorted(range(count), key=lambda at: self.sums[at].is_done)
        return [*range(current, count), *range(current)] if self.sums[current].is_done else [current]

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
        return [dict(zip(self.axes, self.points[at], strict=True)) for at in self._candidates()[:50]]

    def _norm(self) -> Formula:
        return Formula({((axis, 2),): ONE for axis in self.axes}, UNIT)

    def _states_condition(self, link: Link) -> bool:
        """`x² + y² + z² = 1` in any arrangement, or `‖P‖ = 1`."""
        gap = difference(link.left.value, link.right.value, self.budget)
        if gap is None or not unknowns_of(gap) or link.index or link.statement.continues or self.chain.titled:
            return False
        if link.right.value == 1 and isinstance(link.left.value, Scalar) and link.left.has(Call):
            square = multiply(link.left.value, link.left.value, self.budget)
            inside = [
                atom.arguments[0] for monomial in getattr(square, "top", ()) for atom, _ in monomial if atom.arguments
            ]
            if any(self.equal(each, self._norm()) for each in (square, *inside)):
                return True
        is_plain = link.right.names or (len(link.right.numbers) == 1 and link.relation in "=≠")
        return bool(is_plain and proportional(gap, subtract(self._norm(), ONE, self.budget)))

    def rule_on(self, link: Link) -> Finding | None:
        if link.relation in "=≠" and self._states_condition(link):
            current = None if self.current is None else self.sums[self.current]
            if current is None or not (current.squares_are_stated or current.is_done):
                return assumed("goal")
            if self.outcome(link) is not HOLDS and (current.is_done or self.cues.demands(link.statement.start)):
                return assumed("goal")
        point = numbers_of(link.left.value) if link.left.lone_name and link.right.is_value else None
        if point and link.relation == "=" and sum(each * each for each in point) == link.right.value:
            return assumed("label")  # "the sum for P3 equals 1"
        return self._miscopied(self.chain.terms[0]) if not link.index else None

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        vector = next(filter(None, (numbers_of(self.term(part).value) for part in term.parts[:3])), None)
        if unknowns_of(term.value) and unknowns_of(term.value) <= {*self.axes} and isinstance(core(term.node), Sum):
            is_part = isinstance(term.value, Formula) and self._norm().top.items() >= {
                each for each in term.value.top.items() if each[0]
            }
            return assumed("expression") if is_part else undecided("unsupported", "it is no sum of the squares")
        if vector is None or len(vector) != len(self.axes):
            return self._miscopied(term) or assumed("expression")
        finding = None if self.cues.imagines(statement.start) else self._spelled(vector, term, self._candidates())
        return finding or assumed("expression")

    def rule_on_list(self, term: Term) -> Finding | None:
        listed, label = numbers_of(term.value) or (), self.labels.alone_before(term.node.start)
        only_counts = all(each.denominator == 1 and 0 < each <= len(self.sums) for each in listed)
        if len(listed) != len(self.axes) or only_counts:
            return None
        return self._spelled(listed, term, [label.place] if label else [])

    def _spelled(self, listed: Point, term: Term, likeliest: list[int]) -> Finding | None:
        """A point written out again, or its numerators, or their squares."""
        for at in (*likeliest, *range(len(self.sums))):
            if self.sums[at].take_list(listed, term.node.end):
                self.current = at
                return proved("given")
        for at in likeliest[:1] or range(len(self.sums) if len(listed) > 2 else 0):
            for spelling in self.sums[at].spellings():
                if differences(listed, spelling) == 1 and listed != tuple(map(abs, spelling)):
                    return Finding("refuted", "given", Array(spelling), Array(listed))
        return None

    def _miscopied(self, term: Term) -> Finding | None:
        """A sum of squares that is a point's in all but one term."""
        if term.names or self.cues.imagines(term.node.start) or len(self.axes) < 2:
            return None
        values = Counter(value for value, _ in summands(term.node, self.number))
        if values.total() != len(self.axes) or any(each.scale_of(values) for each in self.sums):
            return None
        for at in self._candidates()[: None if len(self.axes) > 2 else 1]:
            if swap := self.sums[at].one_off(values):
                return Finding("refuted", "substitution", *swap, note=f"a square that is not one of P{at + 1}'s")
        return None

    def is_goal(self, value: Fraction) -> bool:
        return any(each.is_total(value) for each in self.sums)

    def is_test(self, link: Link) -> bool:
        left, right = (term.settled for term in self.chain.terms[link.index : link.index + 2])
        if unknowns_of(link.left.value) and self.current is not None and self.cues.would(link.statement.start):
            return self.sums[self.current].total != 1  # "To be on the circle it would need x² = 9/25."
        if link.relation != "=":
            return False
        is_bound = link.right.is_value or bool(link.right.names) or link.right.has(Power)
        return link.is_last and is_bound and any(each.is_compared(left, right) for each in self.sums)

    def note(self, chain: Chain) -> None:
        first = chain.terms[0]
        if first.lone_name and first.lone_name.text[0] in "Pp" and (stated := numbers_of(chain.terms[-1].value)):
            given = numbers_of(first.value)
            if given in self.points and len(stated) == len(given):
                self.points[self.points.index(given)] = stated  # After a slip, go on from the response's own point.
        self._refute_another_point(chain)
        for at in self._candidates()[:50]:
            about_it = not self.meaning or tuple(self.meaning.values()) == self.points[at]
            if about_it and self._credit(self.sums[at], chain):
                self.current = at
                break
        squares = [part for term in chain.terms for part in term.parts if isinstance(part, Power)]
        values = [
            self.number(node) for node in (*squares, *(each for t in chain.terms for _, each, _ in divisions(t.node)))
        ]
        for each in self.sums:
            each.see(values)

    def _refute_another_point(self, chain: Chain) -> None:
        """A line that is headed `P3:` and sums the squares of P1."""
        start = chain.statement.start
        label = self.labels.alone_before(start)
        if not label or not _HEADS.fullmatch(self.text, label.end, start) or not self._counts_from_one:
            return
        own = self.sums[label.place]
        for term in (each for each in chain.terms if not each.names and not own.is_done):
            values = Counter(value for value, _ in summands(term.node, self.number))
            other = next((at for at, each in enumerate(self.sums[:50]) if each.scale_of(values)), None)
            if other is not None and values.total() == len(self.axes) > 1 and not own.scale_of(values):
                note = f"these are the squares of P{other + 1}, not of P{label.place + 1}"
                self.add(term, Finding("refuted", "given", note=note))
                return

    def _credit(self, work: SumOfSquares, chain: Chain) -> bool:
        advanced = False
        for terms in chain.equalities():
            if not any(term.is_value for term in terms):
                continue
            for term in terms:
                advanced |= work.take(term, summands(term.node, self.number) if not term.names else [])
                if work.squares_are_stated and self.equal(term.value, self._norm()):
                    work.finish()
                    advanced = True
        return advanced
