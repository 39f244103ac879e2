"""Linear equations whose coefficients are formulas, for solutions by algebra."""

from typing import Final

from ....checker.values.algebra import UnsupportedError
from ....checker.values.budget import Budget
from .terms import NOUGHT, UNITY, Operation, Term, combine

_NO_MULTIPLES: Final[dict[str, Term]] = {}


class Linear:
    """A sum of multiples of unknowns, and the rest."""

    def __init__(self, rest: Term, multiples: dict[str, Term] = _NO_MULTIPLES) -> None:
        self.rest = rest
        self.multiples = multiples

    def scaled(self, operation: Operation, factor: Term) -> "Linear":
        rest = self.rest if self.rest is NOUGHT and self.multiples else combine(self.rest, operation, factor)
        return Linear(rest, {name: combine(each, operation, factor) for name, each in self.multiples.items()})


def unknown(name: str) -> Linear:
    return Linear(NOUGHT, {name: UNITY})


def operate(first: Linear, operation: Operation, second: Linear) -> Linear:
    if not first.multiples and not second.multiples:
        return Linear(combine(first.rest, operation, second.rest))
    if operation in "+-":
        multiples = dict(first.multiples)
        for name, each in second.multiples.items():
            multiples[name] = total = combine(multiples.get(name, NOUGHT), operation, each)
            if not total.value and total.agrees_with(NOUGHT) and not total.ambiguous:
                del multiples[name]
        return Linear(combine(first.rest, operation, second.rest), multiples)
    if not second.multiples:
        return first.scaled(operation, second.rest)
    if operation == "*" and not first.multiples:
        return second.scaled("*", first.rest)
    raise UnsupportedError("not linear")


class System:
    """The equations so far, each solved for one unknown in terms of those that are still free."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._solved: dict[str, Linear] = {}

    def meaning(self, name: str) -> Linear:
        return self._solved.get(name) or unknown(name)

    def value_of(self, name: str) -> Term | None:
        meaning = self._solved.get(name)
        return meaning.rest if meaning and not meaning.multiples else None

    def forget(self, name: str) -> None:
        self._solved.pop(name, None)

    def define(self, name: str, meaning: Linear) -> None:
        self._budget.spend(len(self._solved))
        for other, each in self._solved.items():
            if name in each.multiples:
                self._budget.spend(5 * (len(each.multiples) + len(meaning.multiples)))
                without = Linear(each.rest, {key: term for key, term in each.multiples.items() if key != name})
                self._solved[other] = operate(without, "+", meaning.scaled("*", each.multiples[name]))
        self._solved[name] = meaning

    def equate(self, left: Linear, right: Linear) -> None:
        """Both sides must be in the free unknowns. An equation with none of them adds nothing."""
        gap = operate(left, "-", right)
        name = next((name for name, each in gap.multiples.items() if each.value), None)
        if name is not None:
            others = Linear(left.rest, {key: term for key, term in gap.multiples.items() if key != name})
            self.define(name, operate(Linear(right.rest), "-", others).scaled("/", gap.multiples[name]))

    def values(self) -> dict[str, Term]:
        self._budget.spend(len(self._solved))
        return {name: each.rest for name, each in self._solved.items() if not each.multiples}
