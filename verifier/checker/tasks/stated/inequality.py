"""Inequalities in one unknown. The route finds each end of the solution set, as it would solve an equation there."""

import re
from collections.abc import Iterable, Sequence
from typing import Final

from .....grammar.math.nodes import Call, Listing, Node, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...proof import Line, Proof
from ...rules import value_in
from ...scan import Token
from ...values.algebra import (
    ZERO,
    Scalar,
    UndefinedError,
    UnsupportedError,
    atoms,
    of_atom,
    spell,
    subtract,
    unknowns,
)
from ...values.arrays import Value, difference
from ...values.budget import Budget
from ...values.calculus import variable_of
from ...values.functions import substitute
from ...values.kernel import HOLDS, decide
from ...values.solutions import samples, solves
from .moves import Moves
from .statement import Stated

Bound = tuple[Scalar, str]
"""A value, and its relation to zero."""
INTERVAL: Final = re.compile(r"[(\[][^()\[\],\n]{1,60},[^()\[\],\n]{1,60}[)\]]")


class Inequality(Stated):
    def __init__(self, question: str, links: Sequence[tuple[Node, str, Node]], *, exact: bool) -> None:
        super().__init__(question, [(left, right) for left, _, right in links], (), exact=exact)
        budget = self.scope.budget
        self._bounds = [(subtract(self.value(left), self.value(right), budget), sign) for left, sign, right in links]
        self.variable = variable_of(self._bounds[0][0])
        self.ends, _, self.truth = self._chart(self._bounds, budget)
        """Where the truth may change; and the truth before the first such end, at it, after it, and so on."""

    def _chart(self, bounds: list[Bound], budget: Budget) -> tuple[list[Scalar], list[list[bool]], list[bool]]:
        """The ends of some bounds, in order; where each holds; and where all the problem's own hold."""
        gaps = [gap for gap, _ in bounds]
        functions = {atom.function for each in gaps for atom in atoms(each) if unknowns(of_atom(atom))}
        if any(unknowns(each) != {self.variable} for each in gaps) or functions - {None, "abs"}:
            raise UnsupportedError("no inequality of fractions and absolute values in one unknown")
        points = samples(gaps, budget)
        truths = [[self._holds(bound, each, budget) for each in points] for bound in bounds]
        return points[1::2], truths, [all(each) for each in zip(*truths[: len(self._bounds)], strict=True)]

    def _holds(self, bound: Bound, point: Scalar, budget: Budget) -> bool:
        try:
            return decide(substitute(bound[0], {self.variable: point}, budget), bound[1], ZERO, budget) is HOLDS
        except UndefinedError:
            return False

    def givens(self) -> Iterable[Fraction]:
        return [*super().givens(), *[each for each in self.ends if isinstance(each, Fraction)]]

    def intervals(self) -> list[str]:
        """The solution set."""
        ends, truth = ["-∞", *map(spell, self.ends), "∞"], [False, *self.truth, False]
        lower = ["[("[at % 2] + ends[at // 2] for at in range(1, len(truth)) if truth[at] > truth[at - 1]]
        upper = [ends[(at + 1) // 2] + "])"[at % 2] for at in range(len(truth) - 1) if truth[at] > truth[at + 1]]
        return [f"{start}, {end}" for start, end in zip(lower, upper, strict=True)]

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """Wherever the truth of a `bound` changes, that of the problem or of one given changes in the same way."""
        if line.rule == "interval":
            return self._is_of_the_solution(line, page)
        gap = difference(sides[0], sides[-1], page.budget) if line.rule == "bound" else None
        if gap is None or unknowns(gap) != {self.variable}:
            return super().replay(line, sides, page)
        try:
            ends, (*given, own), truth = self._chart([*self._bounds, (gap, line.relation)], page.budget)
        except UnsupportedError:
            return False
        near = [slice(at - 1, at + 2) for at in range(1, len(own), 2) if len({*own[at - 1 : at + 2]}) > 1]
        if line.relation in "=≠":  # An end of a sign chart, or a value that is left out.
            is_meant = len(ends) > 1 if line.relation == "=" else not any(truth[each][1] for each in near)
            return is_meant and bool(near) and len(ends) == len(self.ends)
        return bool(near) and any(all(own[at] == each[at] for at in near) for each in (truth, *given))

    def _is_of_the_solution(self, line: Line, page: Page) -> bool:
        """The last term has the intervals, and the text has their brackets."""
        found = [part for part in walk(line.terms[-1]) if isinstance(part, Listing) and len(part.operands) == 2]
        brackets = [each[0] + each[-1] for each in INTERVAL.findall(page.text, line.start, line.end)]
        ends = [", ".join(map(self._end, each.operands)) for each in found]
        written = [each[0] + text + each[1] for each, text in zip(brackets, ends, strict=False)]
        return len(brackets) == len(found) > 0 and set(written) <= set(self.intervals()) and line.relation in "=∈"

    def _end(self, node: Node) -> str:
        if any(isinstance(part, Call) and part.function == "infinity" for part in walk(node)):
            return "-∞" if "-" in getattr(node, "signs", ()) else "∞"
        return spell(value) if isinstance(value := value_in(node, self.scope), Scalar) else ""

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        read = [(line.start, line.end) for line in proof.lines if line.rule == "interval"]
        found = INTERVAL.finditer(page.text, sentence[0].start, sentence[-1].end)
        return sentence[-1] if any(all(not a <= each.start() < b for a, b in read) for each in found) else None

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        ends = [end for at, end in enumerate(self.ends) if len({*self.truth[2 * at : 2 * at + 3]}) > 1]
        points = [{self.variable: end} for end in ends]
        roots = [point for point in points if any(solves(point, gap, page.budget) for gap, _ in self._bounds)]
        return Moves(self, proof, asserted, page).to([of_atom(self.variable)], roots)
