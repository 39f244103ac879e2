"""Equations to solve, or from which to find an expression."""

from collections.abc import Iterable, Sequence
from functools import partial, reduce
from typing import Final

from .....grammar.math.nodes import Node
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...proof import Line, NoRouteError, Proof
from ...rules import value_in
from ...scan import NUMBER, Token
from ...values.algebra import (
    ZERO,
    Scalar,
    add,
    atoms,
    degree,
    is_zero,
    multiply,
    numerator,
    subtract,
    unknowns,
)
from ...values.arrays import Value, difference, substitute_value
from ...values.evaluation import Scope
from ...values.functions import IMAGINARY, substitute
from ...values.kernel import HOLDS, decide
from ...values.solutions import Point, candidates, divided, solves, value_at
from ...words import NEGATIONS, wordlist
from .moves import Moves
from .statement import Equation, Stated

_CHOSEN: Final = {"largest": "≥", "smallest": "≤", "positive": ">", "negative": "<"}
_REJECTS: Final = wordlist("reject rejected discard discarded extraneous")
_ACCEPTS: Final = wordlist("work valid satisfy out")
_TESTS: Final = wordlist("if whether sides must need")
_GATHERED: Final = {"sum": add, "product": multiply}


class Equations(Stated):
    """The terms are the unknowns to solve for, or the one expression to find."""

    def __init__(
        self,
        question: str,
        givens: Sequence[Equation],
        terms: Sequence[Node],
        conditions: Sequence[tuple[Node, str, Node]] = (),
        choice: str = "",
        *,
        exact: bool,
    ) -> None:
        super().__init__(question, givens, terms, exact=exact)
        budget = self.scope.budget
        self._sides = [(self.value(left), self.value(right)) for left, right in self.equations]
        gaps = [subtract(left, right, budget) for left, right in self._sides]
        self.points = candidates(gaps, budget)
        """The solutions, with those that are extraneous or not asked for."""
        solutions = [point for point in self.points if all(solves(point, gap, budget) for gap in gaps)]
        others = [each for point in self.points if point not in solutions for each in point.values()]
        self._extraneous = {abs(each) for each in others if isinstance(each, Fraction)}
        real = [point for point in solutions if all(map(atoms(IMAGINARY).isdisjoint, map(atoms, point.values())))]
        if real and "i" not in self.scope.names:
            solutions = real
        elif solutions:
            self.scope.names["i"] = IMAGINARY
        self.nodes += [side for left, _, right in conditions for side in (left, right)]
        kept = solutions
        for left, relation, right in conditions:
            gap = subtract(self.value(left), self.value(right), budget)
            kept = [each for each in kept if decide(substitute(gap, each, budget), relation, ZERO, budget) is HOLDS]
        self._kept, self._rejected = kept, [point for point in solutions if point not in kept]
        found = [value_at(self.value(term), point, budget) for point in kept for term in terms]
        if choice in _CHOSEN:
            relation, others = _CHOSEN[choice], found if choice.endswith("est") else [ZERO]
            found = [one for one in found if all(decide(one, relation, other, budget) is HOLDS for other in others)]
        self.answers = [
            each
            for at, each in enumerate(found)
            if len(terms) > 1 or not any(decide(each, "=", other, budget) is HOLDS for other in found[:at])
        ]
        self._gathers = _GATHERED.get(choice)
        if self._gathers and self.answers:
            self.answers = [reduce(partial(self._gathers, budget=budget), self.answers)]

    def at(self, point: Point, scope: Scope) -> None:
        """Puts a solution into the names of a line, and into the functions that have an unknown in them."""
        scope.names = {name: substitute_value(value, point, scope.budget) for name, value in scope.names.items()}
        scope.names.update(point.items())
        for name, (parameters, body) in scope.functions.items():
            known = {atom: value for atom, value in point.items() if atom not in parameters}
            scope.functions[name] = parameters, substitute(body, known, scope.budget)

    def prepare(self, line: Line, scope: Scope, page: Page) -> None:
        """A line is replayed at one solution, whose number is its `case`."""
        super().prepare(line, scope, page)
        if line.rule != "factor":
            self.at(self.points[line.case % len(self.points)], scope)

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """A `factor` of the one given equation is a case of it, even if it has no real root."""
        if line.rule != "factor" or line.relation != "=" or len(self._sides) > 1:
            return super().replay(line, sides, page)
        case = difference(sides[0], sides[-1], page.budget)
        whole = numerator(subtract(*self._sides[0], page.budget))
        return bool(case and unknowns(case) and is_zero(divided(whole, numerator(case), page.budget)[1]))

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        """What is said of an extraneous root must be said of it, and not of a solution."""
        words = {token.text for token in sentence}
        if self._extraneous and words.isdisjoint(NEGATIONS):
            sizes = {token.value for token in sentence if token.kind == NUMBER}
            kept = {abs(each) for each in self.answers if isinstance(each, Fraction)}
            is_rejected = not words.isdisjoint(_REJECTS) and sizes and sizes <= kept - self._extraneous
            if is_rejected or ("both" in words and not words.isdisjoint(_ACCEPTS) and words.isdisjoint(_TESTS)):
                return sentence[-1]
        return super().remark(sentence, proof, page)

    def givens(self) -> Iterable[Fraction]:
        found = [*self.answers, *[value for point in self.points for value in point.values()]]
        return [*super().givens(), *[each for each in found if isinstance(each, Fraction)]]

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        moves = Moves(self, proof, asserted, page)
        if not moves.has_coefficients([page.names.get(name) for name in "abc"]):
            raise NoRouteError("The coefficients that are named are not the equation's.")
        for _, line, scope in self.equalities(proof, asserted, page):
            sides = [
                each for term in line.terms if isinstance(each := value_in(term, scope), Scalar) and unknowns(each)
            ]
            gap = subtract(sides[0], sides[1], page.budget) if len(sides) == 2 and max(map(degree, sides)) > 1 else ZERO
            if not all(solves(point, gap, page.budget) for point in self._kept + self._rejected):
                raise NoRouteError("A step that is no case of the equation fails at one of its solutions.")
        if self._gathers and (used := moves.by_vieta(self.answers[0])):
            return used
        return moves.to(list(map(self.value, self.terms)), self._kept, self._rejected)
