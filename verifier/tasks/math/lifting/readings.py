"""The ways to read a derivation in which a number has more than one source."""

from collections.abc import Callable, Iterator, Set
from typing import Final

from .....grammar.limits import LimitError
from ....checker.values.budget import Budget
from .terms import Span, Term, combine, subterms

MAX_READINGS: Final = 600

_MANY: Final = 20

Test = Callable[[Term], bool]
Reading = tuple[Term, frozenset[Span]]
"""A formula, and the written steps that it uses."""


def readings(term: Term, budget: Budget, *, of_all_quantities: bool = True, prefer: Test | None = None) -> list[Term]:
    """The different formulas that a term may be.

    A result is worked out to be used, and a quantity is given to be used. So a reading is dropped if another uses
    all its steps and more; and then, with `of_all_quantities`, if another uses all its quantities and more.
    Where a step has many readings, those that `prefer` turns down are kept only for the steps that they use.
    """
    if not term.ambiguous:
        return [term]
    found = _readings(term, budget, {}, prefer)
    kept = _fullest([each for each, _ in found], dict(found).__getitem__)
    kept = _fullest(kept, lambda each: each.quantities) if of_all_quantities else kept
    return list({_key(each): each for each in reversed(kept)}.values())[::-1]


def all_readings(term: Term, budget: Budget) -> Iterator[Term]:
    for each, _ in _readings(term, budget, {}, None):
        yield each


def _fullest(terms: list[Term], uses: Callable[[Term], Set[object]]) -> list[Term]:
    if len(terms) == 1:
        return terms
    used = [frozenset(uses(term)) for term in terms]
    kinds = set(used)
    kept = {each for each in kinds if not any(each < other for other in kinds)}
    return [term for term, each in zip(terms, used, strict=True) if each in kept]


def _key(term: Term) -> tuple[int, frozenset[object]]:
    return term.fingerprint, term.quantities


def _readings(term: Term, budget: Budget, done: dict[Term, list[Reading]], prefer: Test | None) -> list[Reading]:
    """Of readings that are one formula over the same steps, only the first is kept."""
    if term in done:
        return done[term]
    if not term.ambiguous:
        budget.spend(term.size // 5)
        done[term] = [(term, frozenset([each.span for each in subterms(term) if each.kind == "step"]))]
        return done[term]
    parts = [_readings(part, budget, done, prefer) for part in term.parts]
    found: list[Reading] = []
    match term.kind:
        case "choice":
            found = [each for part in parts for each in part]
        case "+" | "-" | "*" | "/":
            if len(parts[0]) * len(parts[1]) > 4 * MAX_READINGS:
                raise LimitError("MAX_READINGS", MAX_READINGS)
            found = [(combine(a, term.kind, b), x | y) for a, x in parts[0] for b, y in parts[1]]
        case _:
            for part, steps in parts[0]:
                marked = Term(term.kind, term.value, (part,), term.span)
                marked.line = term.line
                found.append((marked, steps | {term.span} if term.kind == "step" else steps))
    budget.spend(len(found))
    distinct: dict[object, Reading] = {}
    for each, steps in found:
        distinct.setdefault((_key(each), steps), (each, steps))
    found = list(distinct.values())
    if prefer and len(found) > _MANY:
        by_steps = {steps: each for each, steps in reversed(found)}
        fullest = _fullest(list(by_steps.values()), dict(found).__getitem__)
        found = [(each, steps) for each, steps in found if each in fullest or prefer(each)]
    if len(found) > MAX_READINGS:
        raise LimitError("MAX_READINGS", MAX_READINGS)
    done[term] = found
    return found
