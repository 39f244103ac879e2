"""Reads a response on the unit sphere: which point each statement is about, and where one is copied wrongly."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from math import isqrt

from ....grammar.answers.yes_no import Claim, YesNo
from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Call, Name, Node, Power, Product, Statement, Sum, core, walk
from ....grammar.math.rationals import Fraction
from ...checker.page import Page
from ...checker.tasks.notation import Case, Point, numbers_of
from ...checker.tasks.phrases import ORDINALS, SUBSCRIPTS, claims
from ...checker.tasks.unit_sphere import Sphere
from ...checker.values.algebra import Formula
from ...checker.values.arrays import Array, unknowns_of
from ...checker.values.kernel import HOLDS
from ...formal.problems import fields
from ...steps.exact.hints import Hints
from ...steps.exact.terms import Chain, Term
from ...steps.exact.walker import Walker
from ...steps.findings import Finding, Link, assumed, proved, show, undecided
from ...task import Assessment, Attempt
from .points import Label, Labels, differences, read_points, readable
from .squares import route, scale_of, squares_of, summands
from .vectors import as_geometry, assessment, take_other_meanings, walker_for

_LABEL = re.compile(
    rf"(?<![A-Za-z])(?:[Pp]_?\{{?|[Pp]oint\W{{1,4}})([0-9₀-₉]{{1,5}})(?![0-9/.]\d|, ?-?\d|/)"
    rf"|\b({'|'.join(ORDINALS)}|last) point",
    re.IGNORECASE,
)
_HEADS = re.compile(r"(?:[ }*$]|\\[()])*+[:|│](?:[ *$]|\\[(\[])*+")
_TOTALS = re.compile(r"sum|total|\badd|together|\bmakes?\b|→|->", re.IGNORECASE)
_MEMBERSHIP = re.compile(r"[∈∉]|\\(?:not ?\\?)?in\b| on the ")
_HOLDS = re.compile(r"\bon (?:it|the (?:unit|sphere|circle))|\bsatisf|\bpass|\bbelongs? to")
_FAILS = re.compile(r"\b(?:off|inside|outside)(?: of)? (?:it|the (?:unit )?(?:sph|cir))")
_ANSWER = YesNo(Claim(_HOLDS, _FAILS, of_each=True))
_FEW = 50


def assess(attempt: Attempt) -> Assessment:
    points, dimension = fields(attempt.problem, "points", "dimension?")
    space = read_points(points, dimension, "points")
    problem = partial(Sphere, attempt.question or "", space)
    sphere = problem()
    walker = walker_for(attempt, sphere, "xyzwP")
    hints = _Hints(walker, sphere, readable(attempt))
    walker.run()
    with walker.as_far_as_possible():
        hints.claim_totals()
        hints.refute_memberships()
    return assessment(walker, _ANSWER, problem, partial(route, sphere))


class _Hints(Hints):
    def __init__(self, walker: Walker, sphere: Sphere, as_written: str) -> None:
        super().__init__(walker)
        self.sphere, self.points, self.as_written = sphere, list(sphere.space.points), as_written
        self.labels = Labels(as_written, self._labels())
        self.current: int | None = None
        """The point that the response has turned to."""
        self._label: Label | None = None
        self._done: set[int] = set()
        self._stated: set[object] = set()
        """The squares that it has stated since then."""
        self._ready: list[tuple[int, int]] = []
        """Each point with a place in the text by which all its squares have been stated."""
        if re.search(r"(?<![A-Za-z])y_?\{?[1-9₁-₉]", self.text):
            take_other_meanings(walker, "[xyzw]_[0-9]+")

    def _labels(self) -> Iterator[Label]:
        for found in _LABEL.finditer(self.as_written):
            word, count = (found[2] or "").lower(), len(self.points)
            at = count if word == "last" else ORDINALS.index(word) + 1 if word else int(found[1].translate(SUBSCRIPTS))
            if 0 < at <= count:
                yield Label(*found.span(), at - 1)

    def reserves(self, name: str) -> bool:
        return re.fullmatch(r"[xPp]_[0-9]+", name) is not None

    def respelled(self, node: Node) -> Node:
        if isinstance(node, Call) and node.function == "abs" and node.operands == (Name(0, 0, "x"),):
            return node.over((Name(node.operands[0].start, node.operands[0].end, "P"),))
        return as_geometry(node, self.walker)

    def restated(self, statement: Statement) -> Statement:
        label = self.labels.before(statement.sides[0].end - 1)
        if label and label != self._label and statement.start >= (self._label or label).start:
            self._label = label
            self._turn_to(label.place if self.labels.alone_before(label.start) else None)
        first = statement.sides[0]
        total = (
            self.sphere.totals.get(numbers_of(self.sphere.value_of(first.text))) if isinstance(first, Name) else None
        )
        if total and statement.relations[:1] == ("=",) and self.number(statement.sides[1]) == total:
            return statement.changed(sides=(_norm_of(first), *statement.sides[1:]))  # "the sum for P3 equals 1"
        return statement

    def _turn_to(self, place: int | None) -> None:
        self._stated = self._stated if place == self.current else set()
        self.current = place

    def section(self, position: int) -> object:
        return self.labels.before(position), self.current

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        for title in (column, row):
            names = [part.text for part in walk(title) if isinstance(part, Name)] if title else []
            if names and all(unknowns_of(self.sphere.value_of(name)) for name in names) and title != Name(0, 0, "P"):
                return title
        return None

    def _candidates(self) -> list[int]:
        """A point holds the floor until its sum is done."""
        current, count = self.current, len(self.points)
        if current is None:
            return sorted(range(count), key=self._done.__contains__)[:_FEW]
        return [*range(current, count), *range(current)][:_FEW] if current in self._done else [current]

    def cases(self, chain: Chain) -> Sequence[Case]:
        return [dict(zip(self.sphere.axes, self.points[at], strict=True)) for at in self._candidates()]

    def _has_its_squares(self, at: int) -> bool:
        return self._stated >= squares_of(self.points[at]).keys()

    def rule_on(self, link: Link) -> Finding | None:
        walker, left, right, current = self.walker, link.left.value, link.right.value, self.current
        if link.index or left is None or right is None:
            return None
        is_plain = (link.right.names or len(link.right.numbers) == 1) and not walker.chain.is_titled
        if is_plain and not link.statement.continues and self.sphere.is_goal(left, link.relation, right):
            if current is None or not (self._has_its_squares(current) or current in self._done):
                return assumed("goal")
            if walker.outcome(link) is not HOLDS and (current in self._done or self.cues.demands(link.statement.start)):
                return assumed("goal")
        return self._miscopied(walker.chain.terms[0])

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        vector = next(filter(None, (numbers_of(self.term(part).value) for part in term.parts[:3])), ())
        if isinstance(term.value, Formula) and unknowns_of(term.value) <= {*self.sphere.axes}:
            is_part = self.sphere.norm.top.items() >= {each for each in term.value.top.items() if each[0]}
            if not is_part and unknowns_of(term.value) and isinstance(core(term.node), Sum):
                return undecided("unsupported", "it is no sum of the squares")
        if len(vector) != len(self.sphere.axes) or self.cues.imagines(statement.start):
            return self._miscopied(term) or assumed("expression")
        return self._spelled(vector, term, self._candidates()) or assumed("expression")

    def rule_on_list(self, term: Term) -> Finding | None:
        listed, label = numbers_of(term.value), self.labels.alone_before(term.node.start)
        only_counts = all(each.denominator == 1 and 0 < each <= len(self.points) for each in listed)
        if len(listed) != len(self.sphere.axes) or only_counts:
            return None
        is_of_it = len(listed) > 2 or re.search("coordinate|square|numerator", self.text[: term.node.start][-60:])
        return self._spelled(listed, term, [label.place] if label and is_of_it else [])

    def _spellings(self, at: int) -> list[Point]:
        """A point, its numerators, and the squares of both."""
        point = self.sphere.space.points[at]
        numerators = tuple(each * isqrt(self.sphere.scales[point]) for each in point)
        return [point, numerators, *(tuple(each * each for each in some) for some in (point, numerators))]

    def _spelled(self, listed: Point, term: Term, likeliest: list[int]) -> Finding | None:
        for at in (*likeliest, *range(len(self.points))):
            if listed in (spellings := self._spellings(at)):
                self._turn_to(at)
                self._state(spellings[2] if listed in spellings[2:] else (), term.node.end)
                return proved("given")
        for at in likeliest[:1] or range(len(self.points) if len(listed) > 2 else 0):
            for spelling in self._spellings(at):
                if differences(listed, spelling) == 1 and listed != tuple(map(abs, spelling)):
                    return Finding("refuted", "given", Array(spelling), Array(listed))
        return None

    def _state(self, squares: Sequence[object], end: int) -> None:
        self._stated.update(squares)
        if squares and self.current is not None and self._has_its_squares(self.current):
            self._ready.append((self.current, end))

    def _owner(self, values: Counter[Fraction], places: Sequence[int]) -> int | None:
        """The point whose squares these are."""
        self.walker.budget.spend(len(places) * len(values) // 8 if values else 0)
        return next((at for at in places if values and scale_of(values, self.points[at])), None)

    def _miscopied(self, term: Term) -> Finding | None:
        """A sum of squares that is a point's in all but one term, or that is headed by the name of another point."""
        count, label = len(self.sphere.axes), self.labels.alone_before(term.node.start)
        is_aside = term.names or count < 2 or self.cues.imagines(term.node.start)
        values = Counter() if is_aside else summands(term.node, self.number)
        if values.total() != count:
            return None
        if (owner := self._owner(values, [*self._candidates(), *range(len(self.points))])) is not None:
            is_headed = (
                label and label.place not in self._done and _HEADS.fullmatch(self.text, label.end, term.node.start)
            )
            counts_from_zero = re.search(r"(?<![A-Za-z])(?:[Pp]_?\{?|[Pp]oint )[0₀]", self.text)
            if not label or not is_headed or counts_from_zero or scale_of(values, self.points[label.place]):
                return None
            return Finding("refuted", "given", note=f"these are the squares of P{owner + 1}, not of P{label.place + 1}")
        # Any sum of two numbers may have one square in it, so in the plane only a point still to be summed counts.
        for at in self._candidates() if count > 2 else {*self._candidates()[:1]} - self._done:
            for squares in map(Counter, self._spellings(at)[2:]):
                if (missing := squares - values).total() == 1:
                    note = f"a square that is not one of P{at + 1}'s"
                    return Finding("refuted", "substitution", min(missing), min(values - squares), note=note)
        return None

    def is_test(self, link: Link) -> bool:
        totals, current = self.sphere.totals, self.current
        if unknowns_of(link.left.value) and current is not None and self.cues.would(link.statement.start):
            return totals[self.sphere.space.points[current]] != 1  # "To be on the circle it would need x² = 9/25."
        is_bound = link.right.is_value or bool(link.right.names) or link.right.has(Power)
        tests: list[object] = [(totals[p] * by, by) for p, scale in self.sphere.scales.items() for by in (1, scale)]
        return link.relation == "=" and link.is_last and is_bound and self.walker.settled_sides(link) in tests

    def note(self, chain: Chain) -> None:
        walker, first, last = self.walker, chain.terms[0], chain.terms[-1]
        given, stated = numbers_of(first.value), numbers_of(last.value)
        if first.lone_name and given in self.points and len(stated) == len(given):
            self.points[self.points.index(given)] = stated  # After a slip, go on from the response's own point.
        if not any(term.is_value for term in chain.terms) or chain.judged[0].finding.rule == "goal":
            return
        point = tuple(walker.case.values())
        is_of_squares = isinstance(core(first.as_written), Power) or self.sphere.is_norm(first.value)
        if is_of_squares and point in self.points and chain.judged[0].finding.status == "proved":
            self._turn_to(next(at for at in self._candidates() if self.points[at] == point))
        for term in chain.terms:
            owner = None if term.names else self._owner(summands(term.node, walker.number), self._candidates())
            if owner is not None or (self.current is not None and self.sphere.is_norm(term.value)):
                self._turn_to(self.current if owner is None else owner)
                self._done |= {self.current} if self.current is not None and not chain.is_titled else set()
            elif isinstance(core(term.as_written), Power):
                self._state([term.settled], last.node.end)

    def claim_totals(self) -> None:
        """Once a point's squares are all stated, their total may be given with no sum written out."""
        walker, points = self.walker, self.sphere.space.points
        named = [
            c.terms[1].node for c in walker.chains if c.judged[0].finding.rule == "definition" and c.terms[1].is_value
        ]
        mentions = sorted([*walker.derivation.mentions(0, len(self.text)), *named], key=lambda node: node.start)
        titles = {cell.span: self.text[slice(*cell.column_title)] for cell in walker.derivation.cells}
        judged = {term.node.start for chain in walker.chains if chain.is_titled for term in chain.terms}
        for at, start in self._ready:
            first = bisect_left(mentions, start, key=lambda node: node.start)
            for node in (each for each in mentions[first : first + 3] if at not in self._done):
                title = next((title for (a, b), title in titles.items() if a <= node.start < b), "")
                is_total = _TOTALS.search(title + self.text[max(start, node.start - 60) : node.start])
                is_same_point = self.labels.before(node.start) == self.labels.before(start) and node.start not in judged
                if is_total and is_same_point and walker.number(node) == self.sphere.totals[points[at]]:
                    self.current = at
                    walker.claim(_norm_of(Name(0, 0, "P")), node)
                    self._done.add(at)

    def refute_memberships(self) -> None:
        """ "P2 lies on the sphere" is a claim like any other. The checker leaves looser remarks undecided."""
        walker, page = self.walker, Page(self.as_written)
        has_slipped = any(each.finding.status == "refuted" for each in walker.judged)
        for label in self.labels if not has_slipped else ():
            sentence = [*page.before(label.start), *page.after(label.start)]
            for first, last in claims(sentence, self.sphere.remarks, page):
                is_its = not page.text[label.end : first.start].strip(" }$*\\)") and first.start >= label.end
                if is_its and _MEMBERSHIP.search(page.text, label.end, last.end):
                    note = f"its squares sum to {show(self.sphere.totals[self.sphere.space.points[label.place]])}"
                    claim = walker.term(Name(label.start, last.end, f"P_{label.place + 1}"))
                    walker.add(claim, Finding("refuted", "membership", note=note))


def _norm_of(point: Node) -> Node:
    return Product(point.start, point.end, (point, point), ("*", "*"))
