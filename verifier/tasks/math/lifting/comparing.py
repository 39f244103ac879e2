"""Whether a response's formula is the reference's, and if not, values at which they part."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import write_number
from ....checker.proof import NoRouteError
from ....checker.tasks.formulas import Formula
from ....checker.tasks.free_form import DIFFER, difference
from ....checker.values.budget import Budget
from ....steps.context import Context
from .formulas import same_shape, value_at
from .readings import all_readings, readings
from .references import Reference
from .regrouping import Parts
from .terms import Term, inexact_parts, subterms, values_of

_MOST_PAIRS: Final = 8
_MOST_READINGS: Final = 30


def readings_for(term: Term, reference: Reference, budget: Budget) -> list[Term]:
    """In bare arithmetic equal numbers are one thing, and steps that add up to the question's expression in any way
    are a proof of its value."""
    if reference.quantities.is_story:
        prefer, ends = Parts(reference.readings, budget).has, term.parts if term.kind == "choice" else (term,)
        return [each for end in ends for each in readings(end, budget, prefer=prefer)]
    goal = reference.readings[0]
    fitting = next((each for each in all_readings(term, budget) if not each.strays and each.agrees_with(goal)), None)
    return [fitting] if fitting else readings(term, budget, term.quantities)


def closest(found: Sequence[Term], reference: Reference, context: Context) -> tuple[str | None, Term, Term]:
    """A reading of the response and one of the reference, and why they are no proof; or None, where they are one."""
    expected, budget = reference.readings, context.scope.budget
    traced = [each for each in found if not each.strays]
    if not traced:
        stray = write_number(min(values_of(found[0], "stray")))
        return f"The response uses {stray}, which could not be traced to the question.", found[0], expected[0]
    budget.spend(len(traced) * len(expected) // 10)
    pairs = [(ours, theirs) for ours in traced for theirs in expected if ours.agrees_with(theirs)]
    if not pairs and reference.quantities.is_story:
        pairs = _equal_by_repetition(traced, expected, budget)
    faults = []
    pairs.sort(key=lambda pair: (sum(each.kind == "told" for each in subterms(pair[0])), pair[0].size, pair[1].size))
    for ours, theirs in pairs[:_MOST_PAIRS]:
        faults.append((_fault(ours, theirs, reference, context), ours, theirs))
        if faults[-1][0] is None:
            return faults[-1]
    return faults[0] if faults else (DIFFER, traced[0], expected[0])


def _equal_by_repetition(found: Sequence[Term], expected: Sequence[Term], budget: Budget) -> list[tuple[Term, Term]]:
    """The pairs that agree at another point, at which only the quantities that count addends keep their values."""
    counts = [(each, _repeats(each, budget)) for each in found[:_MOST_READINGS]]
    pairs = []
    for theirs in expected[:_MOST_READINGS]:
        its = _repeats(theirs, budget)
        for ours, mine in counts:
            letters = ours.quantities | theirs.quantities
            if letters & (mine | its):
                budget.spend(ours.size + theirs.size)
                point = {value: value * value + Fraction(1, 101) for value in letters - (mine | its)}
                with suppress(ZeroDivisionError):
                    pairs += [(ours, theirs)] * (value_at(ours, point) == value_at(theirs, point))
    return pairs


def _fault(ours: Term, theirs: Term, reference: Reference, context: Context) -> str | None:
    budget = context.scope.budget
    if not (reference.unknown or reference.is_wide) and (guess := _idle_guess(ours, theirs, context)):
        return f"The response does not show where {write_number(guess.value)} comes from."
    if not _rounds_soundly(ours, theirs):
        return "The answer depends on a rounding that the reference does not make."
    is_trivial = any(theirs.agrees_with(each) for each in subterms(theirs) if each.kind == "quantity")
    if (is_trivial or not theirs.quantities) and not same_shape(ours, theirs):
        return "Equal quantities cancel in the reference, so that agreeing with it shows too little."
    try:
        formulas = Formula(ours, budget), Formula(theirs, budget)
    except NoRouteError as error:
        return str(error)
    return difference(formulas[0], formulas[1], reference.meanings())


def _repeats(term: Term, budget: Budget) -> set[Fraction]:
    try:
        return Formula(term, budget).repeats()
    except NoRouteError:  # It holds a false step.
        return set()


def _idle_guess(ours: Term, theirs: Term, context: Context) -> Term | None:
    """A step that was filled in, but that the response never announced or that is no part of the reference.

    Any number is some sum or other by chance, and `251 + 14 = 265` can be written backwards from the gold.
    """
    if not (guesses := inexact_parts(ours, "unwritten")):
        return None
    announced, parts = _announced(context), Parts([theirs], context.scope.budget)
    return next((each for each in guesses if abs(each.value) not in announced or not parts.has(each)), None)


def _announced(context: Context) -> set[Fraction]:
    """The numbers that are put forward in prose, with a name, or in a form of the question's expression."""
    values = context.mentioned(0, len(context.derivation.text))
    for judged in context.judged:
        for side in judged.sides:
            is_named = judged.finding.status == "assumed" and (side.is_value or side.names)
            if is_named or judged.finding.rule == "rewriting":
                values.update(number.value for number in side.numbers)
    return values


def _rounds_soundly(ours: Term, theirs: Term) -> bool:
    mine, its = inexact_parts(ours, "rounded"), inexact_parts(theirs, "rounded")
    if not mine:
        return True
    with suppress(ZeroDivisionError):
        if value_at(ours, {}) == ours.value:
            return True
    if its and all(each.agrees_with(theirs) for each in its):
        return True  # The reference rounds the same unrounded formula to the same answer.
    return all(any(each.agrees_with(other) and each.value == other.value for other in its) for each in mine)


def parting(ours: Term, theirs: Term, budget: Budget) -> tuple[dict[Fraction, Fraction], Fraction, Fraction] | None:
    """Values for the quantities, as near the question's as will do, and what each formula gives there."""
    if ours.agrees_with(theirs):
        return None
    for changed in _trials(sorted(ours.quantities | theirs.quantities)):
        budget.spend(ours.size + theirs.size)
        with suppress(ZeroDivisionError):
            found, expected = value_at(ours, changed), value_at(theirs, changed)
            if found != expected:
                return changed, found, expected
    return None


def _trials(values: list[Fraction]) -> Iterator[dict[Fraction, Fraction]]:
    yield {}
    yield from [{value: value + 1} for value in values]
    yield from [{value: value * scale + at * at + 1 for at, value in enumerate(values)} for scale in (1, 2, 7)]
