"""Formulas multiplied out, to tell whether a step can still lead to the reference by another grouping."""

from typing import Final

from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from .terms import Term, bare

_MOST_TERMS: Final = 60

Monomial = frozenset[tuple[int, int]]
"""The fingerprint of each factor, with its power."""
Polynomial = dict[Monomial, Fraction]


def multiplied_out(term: Term, budget: Budget, done: dict[Term, Polynomial]) -> Polynomial:
    """A divisor that is a sum stays one factor, and so does whatever would have too many terms."""
    if (term := bare(term)) not in done:
        done[term] = _multiplied_out(term, budget, done)
    return done[term]


def _multiplied_out(term: Term, budget: Budget, done: dict[Term, Polynomial]) -> Polynomial:
    if term.kind == "constant":
        return {frozenset(): term.value} if term.value else {}
    if not term.parts:
        return _factor(term)
    first, second = [multiplied_out(part, budget, done) for part in term.parts]
    budget.spend(len(first) * len(second) + 1)
    if term.kind in "+-":
        pairs = [*first.items(), *[(key, size if term.kind == "+" else -size) for key, size in second.items()]]
    else:
        if term.kind == "/":
            second = {
                _inverse(key): 1 / size
                for key, size in (second if len(second) == 1 else _factor(term.parts[1])).items()
            }
        pairs = [(_product(one, other), a * b) for one, a in first.items() for other, b in second.items()]
    total: Polynomial = {}
    for key, size in pairs:
        total[key] = total[key] + size if key in total else size
    return {key: size for key, size in total.items() if size} if len(total) <= _MOST_TERMS else _factor(term)


def is_within(step: Polynomial, goal: Polynomial) -> bool:
    """Whether some of the goal's terms are the step times one common factor, as `a·b` is in `a·(b + c)·d`."""
    if len(step) > len(goal) or not (lead := max(step, key=len, default=None)):
        return False
    for key, size in goal.items():
        if len(key) >= len(lead) and (lead <= key or _divides(lead, key)):
            rest, scale = _product(key, _inverse(lead)), size / step[lead]
            if all(goal.get(_product(each, rest), 0) / (scale * part) >= 1 for each, part in step.items()):
                return True
    return False


def _divides(first: Monomial, second: Monomial) -> bool:
    return all(any(f == g and power * other >= power * power for g, other in second) for f, power in first)


def _factor(term: Term) -> Polynomial:
    return {frozenset([(term.fingerprint, 1)]): Fraction(1)}


def _inverse(monomial: Monomial) -> Monomial:
    return frozenset([(factor, -power) for factor, power in monomial])


def _product(first: Monomial, second: Monomial) -> Monomial:
    if not first or not second:
        return first or second
    powers = dict(first)
    for factor, power in second:
        powers[factor] = powers.get(factor, 0) + power
    return frozenset([pair for pair in powers.items() if pair[1]])
