"""Whether a formula is part of another, once terms and factors may be moved about."""

from collections.abc import Sequence
from typing import Final

from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from .monomials import Polynomial, is_within, multiplied_out
from .terms import Operation, Term, bare, members, subterms, unsigned

_MOST_GOALS: Final = 12


class Parts:
    """The parts of a reference, in any of its readings, and of its other `steps`."""

    def __init__(self, goals: Sequence[Term], budget: Budget, steps: Sequence[Term] = ()) -> None:
        self._goals, self._budget = goals[:_MOST_GOALS], budget
        self._wholes: list[Polynomial] | None = None
        self._expanded: dict[Term, Polynomial] = {}
        self._within: dict[int, bool] = {}
        self.negated: set[Fraction] = set()
        """The sizes of the results that are below zero."""
        self._by_size: dict[Fraction, list[Term]] = {}
        for goal in (*self._goals, *steps):
            budget.spend(goal.size)
            for part in subterms(goal):
                if part.kind == "step" and part.value < 0:
                    self.negated.add(-part.value)
                self._by_size.setdefault(abs(part.value), []).append(unsigned(part))
        self._fingerprints = {each.fingerprint for parts in self._by_size.values() for each in parts}

    def has(self, step: Term) -> bool:
        if step.kind == "rounded":
            return any(step.agrees_with(each) for size in (step.value, step.parts[0].value) for each in self.at(size))
        return self.has_as_it_is(step) or (bool(step.quantities) and self.regroups(step))

    def has_as_it_is(self, step: Term) -> bool:
        return unsigned(step).fingerprint in self._fingerprints

    def regroups(self, step: Term) -> bool:
        """`b + c` is a part of `a - b - c`, and `a·b` of `a·(b + c)`."""
        if step.strays or step.ambiguous:
            return False
        if self._wholes is None:
            divisors = [each.parts[1] for goal in self._goals for each in subterms(goal) if each.kind == "/"]
            distinct = {each.fingerprint: each for each in (*self._goals, *divisors) if each.parts}
            self._wholes = [multiplied_out(each, self._budget, self._expanded) for each in distinct.values()]
        if (key := step.fingerprint) not in self._within:
            expanded = multiplied_out(step, self._budget, self._expanded)
            self._budget.spend(sum(map(len, self._wholes)))
            self._within[key] = any(is_within(expanded, whole) for whole in self._wholes)
        return self._within[key]

    @property
    def sizes(self) -> list[Fraction]:
        return list(self._by_size)

    def at(self, value: Fraction) -> list[Term]:
        return self._by_size.get(abs(value), [])

    def members(self, value: Fraction) -> list[tuple[tuple[Operation, Fraction], ...]]:
        """The operands of each long sum or product that has a value."""
        found = [members(each) for each in self.at(value) if bare(each).parts and bare(each).value == value]
        return [tuple([(mark, term.value) for mark, term in each]) for each in found if len(each) > 2]
