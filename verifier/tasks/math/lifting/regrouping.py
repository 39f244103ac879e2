"""Whether a formula is part of another, once terms and factors may be moved about."""

from contextlib import suppress

from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from .terms import OPERATIONS, Term

Slopes = dict[Fraction, Fraction]


def is_regrouping(step: Term, goal: Term, budget: Budget) -> bool:
    """`b + c` is a part of `a - b - c`: the goal changes with b and with c in the proportion that the step does."""
    if step.strays or step.parts[0].kind == "rounded":
        return False
    budget.spend(5 * (step.size + goal.size))
    with suppress(ZeroDivisionError):
        ours, theirs = _slopes(step), _slopes(goal)
        ratios = {theirs.get(quantity, 0) / slope for quantity, slope in ours.items() if slope}
        return len(ratios) == 1 and 0 not in ratios and len(ours) > 1
    return False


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
