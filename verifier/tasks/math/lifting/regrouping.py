"""Whether a formula is part of another, once terms and factors may be moved about."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from .terms import OPERATIONS, Operation, Term, bare, members, subterms, unsigned

_MOST_GOALS = 12
Group = Counter[tuple[str, int]]
Slopes = dict[Fraction, Fraction]


class Parts:
    """The parts of a reference, in any of its readings."""

    def __init__(self, goals: Sequence[Term], budget: Budget, at_most: int = _MOST_GOALS) -> None:
        self._goals, self._budget = goals[:at_most], budget
        self._slopes: list[Slopes] | None = None
        self._groups: list[Group] | None = None
        self.negated: set[Fraction] = set()
        """The sizes of the results that are below zero."""
        self._by_size: dict[Fraction, list[Term]] = {}
        for goal in self._goals:
            budget.spend(goal.size)
            for part in subterms(goal):
                self.negated.update([-part.value] * (part.kind == "step" and part.value < 0))
                self._by_size.setdefault(abs(part.value), []).append(unsigned(part))

    def has(self, step: Term) -> bool:
        if step.kind == "rounded":
            return any(step.agrees_with(each) for size in (step.value, step.parts[0].value) for each in self.at(size))
        is_part = any(map(unsigned(step).agrees_with, self.at(step.value)))
        return is_part or self._gathers(step) or self.regroups(step)

    def _gathers(self, step: Term) -> bool:
        """Whether its terms are some of a sum's, or its factors some of a product's."""
        if self._groups is None:
            wholes = [each for parts in self._by_size.values() for each in parts if len(each.parts) == 2]
            self._budget.spend(sum(each.size for each in wholes))
            self._groups = [group for each in wholes if (group := _group(each)).total() > 2]
        self._budget.spend(step.size + len(self._groups) // 5)
        ours = _group(step) if bare(step).parts else None
        return bool(ours) and any(ours <= group for group in self._groups if ours)

    @property
    def sizes(self) -> list[Fraction]:
        return list(self._by_size)

    def at(self, value: Fraction) -> list[Term]:
        return self._by_size.get(abs(value), [])

    def members(self, value: Fraction) -> list[tuple[tuple[Operation, Fraction], ...]]:
        """The operands of each long sum or product that has a value."""
        found = [members(each) for each in self.at(value) if bare(each).parts and bare(each).value == value]
        return [tuple([(mark, term.value) for mark, term in each]) for each in found if len(each) > 2]

    def regroups(self, step: Term) -> bool:
        """`b + c` is a part of `a - b - c`: the goal changes with b and c in the proportion that the step does."""
        if step.strays or len(step.quantities) < 2:
            return False
        self._budget.spend(5 * step.size + len(self._goals))
        with suppress(ZeroDivisionError):
            if self._slopes is None:
                self._budget.spend(5 * sum(goal.size for goal in self._goals))
                self._slopes = [_slopes(goal) for goal in self._goals]
            ours = _slopes(step)
            for theirs in self._slopes:
                ratios = {theirs.get(quantity, 0) / slope for quantity, slope in ours.items() if slope}
                if len(ratios) == 1 and 0 not in ratios:
                    return True
        return False


def _group(term: Term) -> Group:
    return Counter([(mark, each.fingerprint) for mark, each in members(term)])


def is_regrouping(step: Term, goal: Term, budget: Budget) -> bool:
    return step.parts[0].kind != "rounded" and Parts([goal], budget).regroups(step)


def _slopes(term: Term) -> Slopes:
    """The partial derivatives at the question's values."""
    if not term.parts:
        return {term.value: Fraction(1)} if term.kind == "quantity" else {}
    if term.kind not in OPERATIONS:
        return _slopes(term.parts[0])
    first, second = term.parts
    if term.kind in "+-":
        weights = Fraction(1), Fraction(1 if term.kind == "+" else -1)
    else:
        weights = (second.value, first.value) if term.kind == "*" else (1 / second.value, -term.value / second.value)
    total: Slopes = {}
    for part, weight in zip(term.parts, weights, strict=True):
        for quantity, slope in _slopes(part).items():
            total[quantity] = total.get(quantity, 0) + weight * slope
    return total
