"""The ways to read a derivation in which a number has more than one source."""

from collections.abc import Callable, Iterator, Set
from itertools import islice
from typing import Final

from .....grammar.limits import LimitError
from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from .terms import HUNDRED, Term, bare, combine, subterms

MAX_READINGS: Final = 600

_MANY: Final = 20
_MOST_KEPT: Final = 48

Test = Callable[[Term], bool]
Step = tuple[Fraction, ...]
"""A result and its operands, so that a step which is written twice is one step."""
Reading = tuple[Term, frozenset[Step]]
"""A formula, and the written steps that it uses."""


def readings(
    term: Term,
    budget: Budget,
    wanted: Set[Fraction] = frozenset(),
    prefer: Test | None = None,
    done: dict[Term, list[Reading]] | None = None,
) -> list[Term]:
    """The different formulas that a term may be.

    A result is worked out to be used, and a quantity is given to be used. So a reading is dropped if another uses
    all its steps and more; and then if another uses all its `wanted` quantities and more.
    Where a step has many readings, those that `prefer` turns down are kept only for the steps that they use, and
    the longest of the rest are dropped. Calls with one `prefer` may share what they have `done`.
    """
    if not term.ambiguous:
        return [term]
    found = _readings(term, budget, {} if done is None else done, prefer)
    kept = _fullest([each for each, _ in found], dict(found).__getitem__)
    kept = _fullest(kept, lambda each: each.quantities & wanted) if wanted else kept
    return list({(_key(each), each.size): each for each in reversed(kept)}.values())[::-1]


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


def _step(term: Term) -> Step:
    parts = bare(term).parts
    if parts and parts[-1] is HUNDRED and parts[0].kind == "step":  # `= 40%` only gives it another form.
        return _step(parts[0])
    return term.value, *sorted([part.value for part in parts])


def _key(term: Term) -> tuple[int, frozenset[object]]:
    return term.fingerprint, term.quantities


def _readings(term: Term, budget: Budget, done: dict[Term, list[Reading]], prefer: Test | None) -> list[Reading]:
    """Of readings that are one formula over the same steps, only the first is kept."""
    if term in done:
        return done[term]
    if not term.ambiguous:
        budget.spend(term.size // 5)
        done[term] = [(term, frozenset([_step(each) for each in subterms(term) if each.kind == "step"]))]
        return done[term]
    parts = [_readings(part, budget, done, prefer) for part in term.parts]
    found: list[Reading] = []
    match term.kind:
        case "choice":
            found = [each for part in parts for each in part]
        case "+" | "-" | "*" | "/":
            if len(parts[0]) * len(parts[1]) > 4 * MAX_READINGS:
                raise LimitError("MAX_READINGS", MAX_READINGS)
            for at, (a, x) in enumerate(parts[0], 1):
                seconds = parts[1][: max(1, _MOST_KEPT // at)] if prefer else parts[1]  # The likeliest come first.
                found += [(combine(a, term.kind, b), x | y) for b, y in seconds]
        case _:
            for part, steps in parts[0]:
                marked = Term(term.kind, term.value, (part,), term.span)
                marked.line = term.line
                found.append((marked, steps | {_step(term)} if term.kind == "step" else steps))
    budget.spend(len(found))
    distinct: dict[object, Reading] = {}
    for each, steps in found:
        distinct.setdefault((_key(each), steps, each.size), (each, steps))
    found = list(distinct.values())
    if prefer and len(found) > _MANY:
        by_steps = {steps: each for each, steps in reversed(found)}
        fullest = _fullest(list(by_steps.values()), dict(found).__getitem__)
        found.sort(key=lambda pair: (pair[0] not in fullest, -len(pair[1]), pair[0].size))
        found = list(islice(filter(lambda pair: pair[0] in fullest or prefer(pair[0]), found), _MOST_KEPT))
    if len(found) > MAX_READINGS:
        raise LimitError("MAX_READINGS", MAX_READINGS)
    done[term] = found
    return found
