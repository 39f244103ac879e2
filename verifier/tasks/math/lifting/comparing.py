"""Whether a response's formula is the reference's, and if not, values at which they part."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import write_number
from ....checker.values.budget import Budget
from ....steps.context import Context
from .formulas import identical, same_shape, value_at
from .readings import all_readings, readings
from .references import Reference
from .regrouping import is_regrouping
from .terms import Term, inexact_parts, subterms, values_of


def readings_for(term: Term, reference: Reference, budget: Budget) -> list[Term]:
    """The readings that must hold.

    In a story, equal numbers may be different things. In bare arithmetic they are one thing, and steps that add up to
    the question's expression in any way are a proof of its value.
    """
    if not reference.quantities.is_story and term.ambiguous:
        goal = reference.readings[0]
        for each in all_readings(term, budget):
            if not each.strays and each.agrees_with(goal):
                return [each]
    return readings(term, budget)


def objection(found: Sequence[Term], reference: Reference, context: Context) -> tuple[str, Term, Term] | None:
    """Why the readings of a response are no proof, with the two formulas at fault; None where they are one.

    Every reading of each must be a reading of the other. So a number with two sources passes only if that makes no
    difference, or if the reference has the same two for it and they are in effect one variable.
    """
    expected, budget = reference.readings, context.scope.budget
    for each in found:
        if each.strays:
            stray = write_number(min(values_of(each, "stray")))
            return f"The response uses {stray}, which could not be traced to the question.", each, expected[0]
    budget.spend(len(found) * len(expected) // 10)
    pairs = [(ours, theirs) for ours in found for theirs in expected if ours.agrees_with(theirs)]
    if not pairs:
        return "The formulas differ.", found[0], expected[0]
    if len(pairs) < max(len(found), len(expected)):
        ours = next((each for each in found if all(each is not pair[0] for pair in pairs)), pairs[0][0])
        theirs = next((each for each in expected if all(each is not pair[1] for pair in pairs)), pairs[0][1])
        return "A number has more than one source, and the formulas differ for one of them.", ours, theirs
    for ours, theirs in pairs:
        is_alike = same_shape(ours, theirs)
        if not is_alike and not identical(ours, theirs, budget):
            return "The formulas differ.", ours, theirs
        if not is_alike and _has_collapsed(theirs, ours, reference, budget):
            return "Equal quantities cancel in the reference, so that agreeing with it shows too little.", ours, theirs
        if not reference.unknown and (guess := _idle_guess(ours, theirs, context)):
            return f"The response does not show where {write_number(guess.value)} comes from.", ours, theirs
        if reference.quantities.is_story and not ours.quantities <= theirs.quantities:
            return "The response brings in a quantity only to cancel it.", ours, theirs
        if not _rounds_soundly(ours, theirs):
            return "The answer depends on a rounding that the reference does not make.", ours, theirs
    return None


def _idle_guess(ours: Term, theirs: Term, context: Context) -> Term | None:
    """A step that was filled in, but that the response never announced or that is no part of the reference.

    Any number is some sum or other by chance, and `251 + 14 = 265` can be written backwards from the gold.
    """
    guesses, budget = inexact_parts(ours, "unwritten"), context.scope.budget
    announced = _announced(context) if guesses else set()
    for guess in guesses:
        budget.spend(theirs.size)
        is_part = any(map(guess.agrees_with, subterms(theirs))) or is_regrouping(guess, theirs, budget)
        if not is_part or abs(guess.value) not in announced:
            return guess
    return None


def _announced(context: Context) -> set[Fraction]:
    """The numbers that are put forward in prose, with a name, or in a form of the question's expression."""
    values = context.mentioned(0, len(context.derivation.text))
    for judged in context.judged:
        for side in judged.sides:
            is_named = judged.finding.status == "assumed" and (side.is_value or side.names)
            if is_named or judged.finding.rule == "rewriting":
                values.update(number.value for number in side.numbers)
    return values


def _has_collapsed(term: Term, ours: Term, reference: Reference, budget: Budget) -> bool:
    """With 8 hours and 8 ounces as one variable, `4 × 8 / 8` is just 4, and so is `4 + 8 - 8`."""
    used = term.quantities
    if not used or any(term.agrees_with(each) for each in subterms(term) if each.kind == "quantity"):
        return True
    spans, cued = reference.quantities.spans, reference.quantities.cued
    others = {each: each + Fraction(at + 1, 101) for at, each in enumerate(sorted(used))}
    for value in used:
        if len(spans.get(value, ())) + (value in cued) > 1:
            budget.spend(3 * term.size + ours.size)
            if _places(term, value) != _places(ours, value):
                return True
            with suppress(ZeroDivisionError):
                if value_at(term, others) == value_at(term, others | {value: value + Fraction(1, 103)}):
                    return True
    return False


def _places(term: Term, quantity: Fraction, below: bool = False) -> set[bool]:
    """Whether a quantity stands below the line of a fraction, above it, or both."""
    if not term.parts:
        return {below} if term.kind == "quantity" and term.value == quantity else set()
    rest = _places(term.parts[1], quantity, below != (term.kind == "/")) if len(term.parts) == 2 else set()
    return _places(term.parts[0], quantity, below) | rest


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
