"""The ways to read a derivation in which a number has more than one source. The reference has no say in them."""

from collections.abc import Callable, Iterator, Set
from typing import Final

from .....grammar.limits import LimitError
from ....checker.values.budget import Budget
from .terms import Term, combine, subterms

MAX_READINGS: Final = 600


def readings(term: Term, budget: Budget) -> list[Term]:
    """The different formulas that a term may be.

    A result is worked out to be used, and a quantity is given to be used. So a reading is dropped if another uses
    all its steps and more; and then, if another uses all its quantities and more.
    """
    if not term.ambiguous:
        return [term]
    found = _fullest(
        list(all_readings(term, budget)), lambda each: {p.span for p in subterms(each) if p.kind == "step"}
    )
    distinct: list[Term] = []
    for each in _fullest(found, lambda each: each.quantities):
        budget.spend(len(distinct) // 10)
        if not any(map(each.agrees_with, distinct)):
            distinct.append(each)
    return distinct


def _fullest(terms: list[Term], uses: Callable[[Term], Set[object]]) -> list[Term]:
    if len(terms) == 1:
        return terms
    used = [frozenset(uses(term)) for term in terms]
    kinds = set(used)
    kept = {each for each in kinds if not any(each < other for other in kinds)}
    return [term for term, each in zip(terms, used, strict=True) if each in kept]


def all_readings(term: Term, budget: Budget) -> Iterator[Term]:
    """Turns the choices like an odometer. One that an earlier pick leaves out of the formula is not turned."""
    picks: dict[Term, int] = {}
    for _ in range(MAX_READINGS):
        budget.spend(term.size)
        yield _picked(term, picks, {})
        while picks:
            choice, pick = picks.popitem()
            if pick + 1 < len(choice.parts):
                picks[choice] = pick + 1
                break
        else:
            return
    raise LimitError("MAX_READINGS", MAX_READINGS)


def _picked(term: Term, picks: dict[Term, int], done: dict[Term, Term]) -> Term:
    if not term.ambiguous:
        return term
    if term not in done:
        first = _picked(term.parts[picks.setdefault(term, 0) if term.kind == "choice" else 0], picks, done)
        match term.kind:
            case "choice":
                done[term] = first
            case "+" | "-" | "*" | "/":
                done[term] = combine(first, term.kind, _picked(term.parts[1], picks, done))
            case _:
                done[term] = Term(term.kind, term.value, (first,), term.span)
    return done[term]
