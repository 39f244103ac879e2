"""Equations to solve, or from which to find an expression. The route goes from equation to equation by small moves."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement
from typing import Final

from .....grammar.math.nodes import Name, Node, Power, Product, core, is_atomic, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...proof import Line, NoRouteError, Proof
from ...rules import numbers_in, value_in
from ...values.algebra import (
    UNIT,
    ZERO,
    Monomial,
    Scalar,
    UndefinedError,
    UnsupportedError,
    atoms,
    degree,
    is_zero,
    multiply,
    numerator,
    of_atom,
    parts,
    proportional,
    quotient,
    subtract,
    unknowns,
    whole_power,
)
from ...values.arrays import Members, Value, difference
from ...values.atom import Atom
from ...values.budget import Budget
from ...values.enclosure import enclose
from ...values.evaluation import Scope
from ...values.functions import substitute
from ...values.kernel import HOLDS, decide
from ...values.solutions import candidates, coefficients, divided, solves, squared
from .statement import Equation, Stated, names_in

_CHOSEN: Final = {"largest": "≥", "smallest": "≤", "positive": ">", "negative": "<"}
_RECENT: Final = 10
"""Equations that a move may draw on, besides the givens."""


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
        self._solutions = [point for point in self.points if all(solves(point, gap, budget) for gap in gaps)]
        self._unknowns = {str(atom) for point in self.points for atom in point}
        self.nodes += [side for left, _, right in conditions for side in (left, right)]
        kept = self._solutions
        for left, relation, right in conditions:
            gap = subtract(self.value(left), self.value(right), budget)
            kept = [each for each in kept if decide(substitute(gap, each, budget), relation, ZERO, budget) is HOLDS]
        found = [_value_at(self.value(term), point, budget) for point in kept for term in terms]
        if choice:
            relation, others = _CHOSEN[choice], found if choice.endswith("est") else [ZERO]
            found = [one for one in found if all(decide(one, relation, other, budget) is HOLDS for other in others)]
        self.answers = [
            each
            for at, each in enumerate(found)
            if len(terms) > 1 or not any(decide(each, "=", other, budget) is HOLDS for other in found[:at])
        ]

    def admits(self, name: str, line: Line, page: Page) -> bool | None:
        """A line is replayed at one solution."""
        if name not in self._unknowns:
            return super().admits(name, line, page)
        if line.rule == "factor":
            return name not in line.values
        named = self._unknowns.intersection(names_in(line.terms))
        return any(all(line.values.get(each) is point.get(Atom(each)) for each in named) for point in self.points)

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """A `factor` of the one given equation is a case of it, even if it has no real root."""
        if line.rule != "factor" or line.relation != "=" or len(self._sides) > 1:
            return False
        case = difference(sides[0], sides[-1], page.budget)
        whole = numerator(subtract(*self._sides[0], page.budget))
        return bool(case and unknowns(case) and is_zero(divided(whole, numerator(case), page.budget)[1]))

    def givens(self) -> Iterable[Fraction]:
        return [*super().givens(), *[each for each in self.answers if isinstance(each, Fraction)]]

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        work = _Work(self._sides, page.budget)
        copies = [sorted(numbers_in(left) + numbers_in(right)) for left, right in self.equations]
        has_work = False
        for at, line, scope in self.equalities(proof, asserted, page):
            scope.names = {name: value for name, value in scope.names.items() if name not in self._unknowns}
            is_result = isinstance(core(line.terms[0]), Name) and is_atomic(line.terms[-1])
            is_result &= len(numbers_in(line.terms[-1])) < 2
            is_result |= line.terms[0] in self.terms and is_atomic(line.terms[-1])
            is_copy = sorted([each for term in line.terms for each in numbers_in(term)]) in copies
            is_copy &= not isinstance(line.terms[0], Name)
            has_work |= work.take(at, line, scope) and not is_result and (not is_copy or work.has_cases)
        used = [work.finds(self.value(term), point) for point in self._solutions for term in self.terms]
        if not (has_work or work.has_formula) or not all(used):
            raise NoRouteError("No small moves lead from the question's equations to each value of the answer.")
        return set[int]().union(*filter(None, used))


def _value_at(value: Scalar, point: Mapping[Atom, Scalar], budget: Budget) -> Scalar:
    """As a fraction where it is one, since the kernel cancels no radicals."""
    found = substitute(value, point, budget)
    bounds = None if isinstance(found, Fraction) or unknowns(found) else enclose(found)
    guess = bounds[0].limit_denominator(10_000) if bounds else None
    return guess if guess is not None and is_zero(subtract(found, guess, budget)) else found


def _is_natural(ratio: Fraction, before: Scalar, after: Scalar) -> bool:
    """A division by a coefficient or a common factor, or a multiplication that clears fractions."""
    old, new = [[abs(each) for each in parts(value)[0].values()] for value in (before, after)]
    were_whole, are_whole = [all(each.denominator == 1 for each in numbers) for numbers in (old, new)]
    return ratio == 1 or 1 / ratio in old or (are_whole and (ratio.numerator == 1 or not were_whole))


def _cleared(gap: Scalar) -> Scalar:
    """Multiplied out of its denominators, without the powers that only they brought in."""
    top, bottom = parts(gap)
    below = {atom for monomial in bottom for atom, _ in monomial}
    common = {atom: min([dict(each).get(atom, 0) for each in top], default=0) for atom in below}

    def lowered(monomial: Monomial) -> Monomial:
        return tuple([(atom, n - common.get(atom, 0)) for atom, n in monomial if n > common.get(atom, 0)])

    return quotient({lowered(monomial): coefficient for monomial, coefficient in top.items()}, UNIT)


class _Work:
    """The equations that follow by small moves, each as its left side less its right, with the lines that it needs."""

    def __init__(self, givens: Sequence[tuple[Scalar, Scalar]], budget: Budget) -> None:
        self._budget, self._givens = budget, len(givens)
        self._sides = list(givens)
        self._gaps = [(_cleared(subtract(left, right, budget)), set[int]()) for left, right in givens]
        self._values: list[tuple[Value, int]] = []
        """Of the sides that calculate with numbers alone."""
        self.has_cases = self.has_formula = False

    def take(self, at: int, line: Line, scope: Scope) -> bool:
        """Whether the line is a small move."""
        values = [value_in(term, scope) for term in line.terms]
        for term in line.terms:
            inner = [value_in(part, scope) for part in walk(term)[:60] if not is_atomic(part)]
            self._values += [(each, at) for each in inner if isinstance(each, Scalar) and not unknowns(each)]
        left, right = values[0], values[-1]
        right = right.entries[0] if isinstance(right, Members) and len(right.entries) == 2 else right  # x - 3 = ±√5
        if line.rule in ("congruence", "mention") or not isinstance(left, Scalar) or not isinstance(right, Scalar):
            return False
        gap = _cleared(subtract(left, right, self._budget))
        if not unknowns(gap) or (used := self._follows(gap, left, right)) is None:
            return False
        self._sides.append((left, right))
        signs = values[-1].entries if isinstance(values[-1], Members) else (right,)
        self._gaps += [(_cleared(subtract(left, each, self._budget)), {at, *used}) for each in signs]
        factored = core(line.terms[0] if is_zero(right) else line.terms[1])
        if isinstance(factored, Product) and (is_zero(left) or is_zero(right)):
            factors = [core(each) for each in factored.operands]
            cases = [value_in(each.operands[0] if isinstance(each, Power) else each, scope) for each in factors]
            cases = [each for each in cases if isinstance(each, Scalar) and unknowns(each)]
            self._gaps += [(numerator(each), {at, *used}) for each in cases if isinstance(each, Scalar)]
            self.has_cases |= len(cases) > 1
        return True

    def _follows(self, gap: Scalar, left: Scalar, right: Scalar) -> set[int] | None:
        budget, earlier = self._budget, self._gaps[: self._givens] + self._gaps[self._givens :][-_RECENT:]
        for first, second in self._sides[-_RECENT:]:
            if degree(first) + degree(second) > 4:
                continue
            # The same power of both sides; the cases of an absolute value or a square.
            raised = [(squared(first, budget), squared(second, budget))]
            raised.append((whole_power(first, 3, budget), whole_power(second, 3, budget)))
            if any(proportional(gap, _cleared(subtract(*each, budget))) for each in raised):
                return set()
            case = _cleared(subtract(squared(left, budget), squared(right, budget), budget))
            whole = subtract(first, second, budget)
            whole = subtract(*raised[0], budget) if any(atom.function == "abs" for atom in atoms(whole)) else whole
            if degree(gap) == 1 and proportional(case, _cleared(whole)) in (1, -1):
                self.has_cases = True
                return set()
        for (one, its), (other, others) in combinations_with_replacement(earlier[::-1], 2):
            for base, divisor in ((one, other), (other, one)):
                # A multiple of one equation, with a short multiple of another added or put in.
                (times, rest), (by, left_over) = divided(gap, divisor, budget), divided(base, divisor, budget)
                scale = ZERO if is_zero(rest) else proportional(rest, left_over)
                added = parts(subtract(times, multiply(scale or ZERO, by, budget), budget))[0].values()
                is_plain = scale in (0, 1, -1) or all(each.denominator == 1 for each in (scale or ZERO, *added))
                if ratio := proportional(gap, base):
                    if _is_natural(abs(ratio), base, gap):
                        return its if base is one else others
                elif scale is not None and len(added) < 3 and is_plain and not proportional(gap, divisor):
                    return its | others
        return None

    def finds(self, wanted: Scalar, point: Mapping[Atom, Scalar]) -> set[int] | None:
        """The lines that give an expression its value at one solution."""
        budget, value = self._budget, _value_at(wanted, point, self._budget)
        goal = _cleared(subtract(wanted, value, budget))
        for gap, used in self._gaps:
            is_root = degree(goal) == 1 and unknowns(gap) == unknowns(goal) and len(unknowns(gap)) == 1
            with suppress(UndefinedError, UnsupportedError):
                if used and proportional(gap, goal):
                    return used
                if is_root and is_zero(substitute(gap, point, budget)) and (found := self._by_formula(gap)) is not None:
                    return used | found
        names = [] if degree(goal) == 1 and len(unknowns(goal)) == 1 else sorted(unknowns(goal))
        each = [*[self.finds(of_atom(atom), point) for atom in names], self._giving(value)]
        return set[int]().union(*filter(None, each)) if names and all(each) else None

    def _by_formula(self, gap: Scalar) -> set[int] | None:
        """The root of a power; or the quadratic formula, with its discriminant worked out."""
        found = coefficients(gap)
        if not any(found[1:-1]):
            return set() if len(found) > 2 else None
        lines = self._giving(found[1] ** 2 - 4 * found[0] * found[2]) if len(found) == 3 else set()
        self.has_formula |= bool(lines)
        return lines or None

    def _giving(self, wanted: Scalar) -> set[int]:
        return {at for value, at in self._values if decide(value, "=", wanted, self._budget) is HOLDS}
