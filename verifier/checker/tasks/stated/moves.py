"""The small moves that lead from one equation to the next."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import combinations_with_replacement
from typing import Final

from .....grammar.math.nodes import Name, Node, Number, Power, Product, core, is_atomic, rebuilt, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...proof import Line, NoRouteError, Proof
from ...rules import numbers_in, value_in
from ...values.algebra import (
    ONE,
    UNIT,
    ZERO,
    Monomial,
    Scalar,
    UndefinedError,
    UnsupportedError,
    add,
    atoms,
    degree,
    is_zero,
    multiply,
    numerator,
    of_atom,
    parts,
    proportional,
    quotient,
    spell,
    subtract,
    unknowns,
    whole_power,
)
from ...values.arrays import Members, Value, difference
from ...values.evaluation import Scope
from ...values.functions import substitute
from ...values.kernel import HOLDS, decide
from ...values.solutions import Point, coefficients, divided, squared, unwrapped, value_at
from .statement import Stated

_RECENT: Final = 10
"""Equations that a move may draw on, besides the givens."""
_SHORT: Final = 7
"""Nodes of a term whose value, once its parts are known, needs no working."""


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


def _calculates(node: Node) -> bool:
    """`-14/2` does, where `5/2` does not."""
    numbers = numbers_in(node)
    return not is_atomic(node) or (len(numbers) == 2 and numbers[0] % (numbers[1] or 1) == 0)


def _is_gathered(sides: Sequence[Node]) -> bool:
    return sum(isinstance(part, Name) for side in sides for part in walk(side)) == 1


def _exponents(node: Node, scope: Scope) -> set[str]:
    found = [value_in(part.operands[1], scope) for part in walk(node) if isinstance(part, Power)]
    return {spell(each) for each in found if isinstance(each, Scalar) and unknowns(each)}


class Moves:
    """The equations that follow by small moves, each as its left side less its right, with the lines that it needs."""

    def __init__(self, problem: Stated, proof: Proof, asserted: frozenset[int], page: Page) -> None:
        budget = self._budget = page.budget
        self._sides = [(problem.value(left), problem.value(right)) for left, right in problem.equations]
        gaps = [_cleared(subtract(left, right, budget)) for left, right in self._sides]
        gaps += [reduce(partial(add, budget=budget), gaps)] * (len(gaps) > 2)  # All of them may be added at once.
        self._gaps, self._givens = [(gap, set[int]()) for gap in gaps], len(gaps)
        self._gathered = [gap for gap, nodes in zip(gaps, problem.equations, strict=False) if _is_gathered(nodes)]
        """Those that are written with their unknown in one place."""
        self._filled_in: list[tuple[Scalar, set[int]]] = []
        """Lines with the known values put in. A move may start from one, but it is no result."""
        self._values: list[tuple[Value, int, Node]] = []
        """Of the sides that calculate with numbers alone."""
        self._exponents = {each for node in problem.nodes for each in _exponents(node, problem.scope)}
        self._has_cases = self._has_work = False
        copies = [sorted(numbers_in(left) + numbers_in(right)) for left, right in problem.equations]
        for at, line, scope in problem.equalities(proof, asserted, page):
            first, last = line.terms[0], line.terms[-1]
            is_result = is_atomic(first) and is_atomic(last) and len(numbers_in(last)) < 2
            is_result |= first in problem.terms and is_atomic(last)
            is_copy = sorted(numbers_in(first) + numbers_in(last)) in copies and not isinstance(first, Name)
            self._has_work |= self._take(at, line, scope) and not is_result and (not is_copy or self._has_cases)

    def to(self, wanted: Sequence[Scalar], points: Sequence[Point], rejected: Sequence[Point] = ()) -> set[int]:
        """The lines that give each expression its value at each solution, and that meet those not asked for."""
        used = [self._finds(each, point) for point in points for each in wanted]
        for point in rejected:
            used.append(
                next(filter(None, [self._finds(each, point) for each in (*wanted, *map(of_atom, point))]), None)
            )
        if not (self._has_work and used and all(used)):
            raise NoRouteError("No small moves lead from the question's equations to each value of the answer.")
        return set[int]().union(*filter(None, used))

    def has_coefficients(self, names: Sequence[Value | None]) -> bool:
        """Whether `a`, `b` and `c`, if they are all numbers, are those of a quadratic that the work has."""
        numbers = [each for each in names if isinstance(each, Fraction)]
        found = [coefficients(gap) for gap, _ in self._gaps if degree(gap) == 2 and len(atoms(gap)) == 1]
        fits = [
            [each * numbers[0] for each in one[::-1]] == [each * one[2] for each in numbers] for one in found if numbers
        ]
        return len(numbers) < len(names) or not fits or any(fits)

    def by_vieta(self, wanted: Scalar) -> set[int]:
        """The line that makes the sum or the product of the roots from two coefficients of an equation."""
        for gap, used in self._gaps:
            sizes = {abs(each) for each in parts(gap)[0].values()}
            for value, at, term in self._values if degree(gap) > 1 else ():
                if sizes.issuperset(numbers_in(term)) and decide(value, "=", wanted, self._budget) is HOLDS:
                    return {at, *used}
        return set()

    def _take(self, at: int, line: Line, scope: Scope) -> bool:
        """Whether the line is a small move."""
        values = [value_in(term, scope) for term in line.terms]
        for term in line.terms:
            inner = [(value_in(part, scope), part) for part in walk(term)[:60] if _calculates(part)]
            self._values += [(one, at, part) for one, part in inner if isinstance(one, Scalar) and not unknowns(one)]
        left, right = values[0], values[-1]
        right = right.entries[0] if isinstance(right, Members) and len(right.entries) == 2 else right  # x - 3 = ±√5
        if line.rule in ("congruence", "mention") or not isinstance(left, Scalar) or not isinstance(right, Scalar):
            return False
        gap = _cleared(subtract(left, right, self._budget))
        filled, sources = self._filled(line, scope)
        used = self._follows(gap, left, right) if unknowns(gap) else None
        if used is None and unknowns(gap) and is_zero(filled):
            used = sources if len(walk(line.terms[0])) <= _SHORT or not is_atomic(line.terms[-1]) else None
        if used is not None or is_zero(gap):
            self._filled_in += [(filled, {at, *sources, *(used or ())})] if unknowns(filled) else []
            self._exponents.update(*[_exponents(term, scope) for term in line.terms])
        if used is None or (all(map(is_atomic, line.terms)) and self._is_a_leap_to(gap)):
            return False
        self._sides.append((left, right))
        signs = values[-1].entries if isinstance(values[-1], Members) else (right,)
        self._gaps += [(_cleared(subtract(left, each, self._budget)), {at, *used}) for each in signs]
        self._gathered += [each for each, _ in self._gaps[-len(signs) :] if _is_gathered(line.terms)]
        factored = core(line.terms[0] if is_zero(right) else line.terms[1])
        if isinstance(factored, Product) and (is_zero(left) or is_zero(right)):
            factors = [core(each) for each in factored.operands]
            cases = [value_in(each.operands[0] if isinstance(each, Power) else each, scope) for each in factors]
            cases = [each for each in cases if isinstance(each, Scalar) and unknowns(each)]
            self._gaps += [(numerator(each), {at, *used}) for each in cases if isinstance(each, Scalar)]
            self._gathered += [numerator(each) for each in cases if isinstance(each, Scalar)]
            self._has_cases |= len(cases) > 1
        return True

    def _is_a_leap_to(self, gap: Scalar) -> bool:
        """From `5x - 11 = 3x + 27` to `x = 19`, the unknown is both gathered and divided."""
        if degree(gap) != 1 or len(unknowns(gap)) != 1 or any(proportional(each, gap) for each in self._gathered):
            return False
        ratios = {abs(ratio) for each, _ in self._gaps if (ratio := proportional(each, gap))}
        return bool(ratios) and ONE not in ratios

    def _filled(self, line: Line, scope: Scope) -> tuple[Scalar, set[int]]:
        """The line's gap, with its value in place of each part that an earlier equation gives one; and their lines."""
        known = [(left, right) for left, right in self._sides[-_RECENT:] if isinstance(right, Fraction)]
        used: set[int] = set()

        def with_value(node: Node) -> Node:
            value = value_in(node, scope)
            for left, right in known if isinstance(value, Scalar) and unknowns(value) else ():
                if (
                    isinstance(value, Scalar)
                    and (ratio := proportional(value, left))
                    and parts(value)[1] == parts(left)[1]
                ):
                    gap = _cleared(subtract(left, right, self._budget))
                    used.update(next((lines for each, lines in self._gaps if proportional(each, gap)), ()))
                    return Number(0, 0, ratio * right, "")
            return node

        sides = [value_in(rebuilt(term, with_value) if len(walk(term)) < 60 else term, scope) for term in line.terms]
        gap = difference(sides[0], sides[-1], self._budget)
        return ONE if gap is None else _cleared(gap), used

    def _follows(self, gap: Scalar, left: Scalar, right: Scalar) -> set[int] | None:
        budget, earlier = self._budget, self._gaps[: self._givens] + self._gaps[self._givens :][-_RECENT:]
        for first, second in self._sides[-_RECENT:]:
            top, bottom = [quotient(each, UNIT) for each in parts(subtract(first, second, budget))]
            cancelled, rest = divided(top, gap, budget)
            is_cleared = unknowns(cancelled) and is_zero(rest) and is_zero(divided(bottom, cancelled, budget)[1])
            if is_cleared and (degree(bottom) > degree(cancelled) or self._keeps_its_terms(ONE, left, right)):
                return set()  # Both sides times their least common denominator.
            if self._is_unwrapped(gap, top, (first, second), (left, right)):
                return set()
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
                self._has_cases = True
                return set()
        for (one, its), (other, others) in combinations_with_replacement(earlier[::-1] + self._filled_in[-2:], 2):
            for base, divisor in ((one, other), (other, one)):
                # A multiple of one equation, with a short multiple of another added or put in.
                (times, rest), (by, left_over) = divided(gap, divisor, budget), divided(base, divisor, budget)
                scale = ZERO if is_zero(rest) else proportional(rest, left_over)
                added = parts(subtract(times, multiply(scale or ZERO, by, budget), budget))[0].values()
                is_plain = scale in (0, 1, -1) or all(each.denominator == 1 for each in (scale or ZERO, *added))
                if ratio := proportional(gap, base):
                    if _is_natural(abs(ratio), base, gap) and self._keeps_its_terms(abs(ratio), left, right):
                        return its if base is one else others
                elif scale is not None and len(added) < 3 and is_plain and not proportional(gap, divisor):
                    return its | others
        return None

    def _keeps_its_terms(self, ratio: Fraction, left: Scalar, right: Scalar) -> bool:
        """Like terms on both sides of a linear equation stood in an earlier one: `x + 13 = 30` is no step to 17."""
        earlier = [
            parts(multiply(numerator(side), quotient(parts(other)[1], UNIT), self._budget))[0]
            for pair in self._sides[-_RECENT:]
            for side, other in (pair, pair[::-1])
        ]
        is_linear = max(degree(left), degree(right)) < 2 and parts(left)[1] == parts(right)[1] == UNIT
        for monomial in parts(left)[0].keys() & parts(right)[0].keys() if is_linear else ():
            sizes = {abs(top.get(monomial, ZERO)) * scale for top in earlier for scale in (ONE, ratio)}
            if sizes.isdisjoint([abs(parts(side)[0][monomial]) for side in (left, right)]):
                return False
        return True

    def _is_unwrapped(self, gap: Scalar, earlier: Scalar, before: Iterable[Scalar], after: Iterable[Scalar]) -> bool:
        """Logarithms joined or undone; or, of one power on each side, the exponents that were written."""
        inner = unwrapped(earlier, self._budget)
        if inner is earlier or not proportional(unwrapped(gap, self._budget), inner):
            return False
        is_of_powers = all(atom.function == "power" for atom in atoms(earlier))
        are_exponents = not self._exponents.isdisjoint(map(spell, after))
        return not is_of_powers or (are_exponents and all(len(parts(each)[0]) == 1 for each in before))

    def _finds(self, wanted: Scalar, point: Point) -> set[int] | None:
        """The lines that give an expression its value at one solution."""
        budget, value = self._budget, value_at(wanted, point, self._budget)
        goal = _cleared(subtract(wanted, value, budget))
        for gap, used in [] if self._is_a_leap_to(goal) else reversed(self._gaps):
            is_root = degree(goal) == 1 and unknowns(gap) == unknowns(goal) and len(unknowns(gap)) == 1
            with suppress(UndefinedError, UnsupportedError):
                if used and proportional(gap, goal):
                    return used
                found = self._by_formula(gap) if is_root and is_zero(substitute(gap, point, budget)) else None
                if found is not None and (used or found):
                    return used | found
        names = [] if degree(goal) == 1 and len(unknowns(goal)) == 1 else sorted(unknowns(goal))
        each = [*[self._finds(of_atom(atom), point) for atom in names], self._giving(value)]
        return set[int]().union(*filter(None, each)) if names and all(each) else None

    def _by_formula(self, gap: Scalar) -> set[int] | None:
        """The root of a power; or the quadratic formula, with its discriminant worked out."""
        found = coefficients(gap)
        if not any(found[1:-1]):
            return set() if len(found) > 2 else None
        lines = self._giving(found[1] ** 2 - 4 * found[0] * found[2]) if len(found) == 3 else set()
        self._has_work |= bool(lines)
        return lines or None

    def _giving(self, wanted: Scalar) -> set[int]:
        return {at for value, at, _ in self._values if decide(value, "=", wanted, self._budget) is HOLDS}
