"""Where a wrong answer leaves the reference, and why. It is no refutation: every step may be true."""

from contextlib import suppress
from typing import Final, NamedTuple

from .....grammar.math.rationals import Fraction
from ....checker.values.budget import Budget
from ....records import Cause, Confidence
from .causes import cause_by_comparison, cause_by_itself, misfits
from .readings import readings
from .references import Reference
from .regrouping import Parts
from .terms import OPERATIONS, Span, Term, bare, calculated, subterms
from .tracing import Tracer

_MOST_GOALS: Final = 4
_MOST_READINGS: Final = 12
_MOST_STEPS: Final = 60
_WITHIN_THE_STEP: Final = ("wrong_operation", "used_twice")
"""Other errors may as well have been made in the prose or the step before."""


class Departure(NamedTuple):
    span: Span
    cause: Cause
    confidence: Confidence


class Search:
    """Forwards, for the first step that is no part of the reference under any grouping. And backwards, for a step
    that would give the gold if it alone had another of the reference's values. It is surest where the two meet."""

    def __init__(self, tracer: Tracer, reference: Reference, answer: Term | None) -> None:
        self._context, self._steps, self._answer = tracer.context, tracer.steps, answer
        self._budget = Budget()  # Its own, since no verdict may depend on this work.
        self._quantities, self._goal = reference.quantities, reference.readings[0]
        self._parts = Parts(reference.readings[:_MOST_GOALS], self._budget, reference.steps[:_MOST_STEPS])
        self._used = {each.span: each for each in subterms(answer) if each.kind == "step"} if answer else {}
        self._results = {abs(step.value) for step in self._steps}

    def departure(self) -> Departure | None:
        found = self._among_steps()
        start, end = found.span if found else (len(self._context.derivation.text),) * 2
        for judged in self._context.judged:
            if judged.finding.status == "refuted" and judged.start < end:
                found = Departure((judged.start, judged.end), "false_step", "high")
                break
            if judged.finding.status == "undecided" and judged.end <= start:
                found = Departure((judged.start, judged.end), "other", "low")
                break
        return self._unfounded_number(found.span[0] if found else start) or found

    def _among_steps(self) -> Departure | None:
        others = [step for step in self._steps if not self._is_the_reference_s(step)]
        lost = next((step for step in others if not self._leads_on(step)), None)
        last = lost or next(reversed([step for step in self._steps if step.span in self._used] or self._steps), None)
        if last is None:
            return self._at_an_equation(len(self._context.derivation.text))
        # A step may fit another grouping, while the rest of the work takes it for something else.
        earlier = [step for step in others if step.span[0] < last.span[0]]
        step = next((each for each in earlier if self._needed(each) not in {None} | self._results), last)
        equation = self._at_an_equation(step.span[1]) if self._is_solved(step) else None
        return equation or self._explained(step, is_first=step in others[:1], is_lost=step is lost)

    def _is_the_reference_s(self, step: Term) -> bool:
        """A step that arrives at one of the question's numbers is a check, unless the answer rests on it."""
        same = self._parts.at(step.value)
        if not same or step.span not in self._used or step.strays:
            return any(each.parts or step.span not in self._used for each in same)
        # It may have one of the reference's values by chance.
        found = readings(step, self._budget)[:_MOST_READINGS]
        return any(each.parts for each in same) and (any(map(self._parts.has_as_it_is, found)) or self._leads_on(step))

    def _explained(self, step: Term, *, is_first: bool, is_lost: bool) -> Departure:
        term, needed = self._used.get(step.span) or readings(step, self._budget, step.quantities)[0], self._needed(step)
        if self._answer and term.value == self._answer.value and self._parts.at(term.value):
            return Departure(step.span, "stopped_early", "low")
        rights = [] if needed is None else self._parts.at(needed)
        cause = cause_by_comparison(term, rights, self._quantities)
        if cause is None:
            cause = cause_by_itself(term, self._answer, self._goal, self._parts, self._quantities)
            return Departure(step.span, cause, "medium" if is_first and cause in _WITHIN_THE_STEP else "low")
        if is_first and cause in _WITHIN_THE_STEP:
            return Departure(step.span, cause, "high")
        # A wrong operand is often put forward in prose, just before the step that uses it.
        since = max((each.span[1] for each in self._steps if each.span[1] <= step.span[0]), default=0)
        wrong, mentions = misfits(term, rights), self._context.derivation.mentions(since, step.span[0])
        spans = [(node.start, node.end) for node in mentions if self._context.value(node) in wrong]
        confidence: Confidence = "low" if not (is_first and is_lost) else "high" if cause == "left_out" else "medium"
        return Departure([step.span, *spans][-1], cause, confidence)

    def _leads_on(self, step: Term) -> bool:
        found = [] if step.strays else readings(step, self._budget)[:_MOST_READINGS]
        return any(self._parts.regroups(each) for each in found if abs(bare(each).value - each.value) < 1)

    def _needed(self, step: Term) -> Fraction | None:
        """The value of the reference's that a step must have for the rest of the work to give the gold."""
        for value in self._parts.sizes if self._answer and step.span in self._used else ():
            with suppress(ZeroDivisionError):
                self._budget.spend(self._used[step.span].size)
                if self._answer and _value_with(self._answer, step.span, value, {}) == self._goal.value:
                    return value
        return None

    def _is_solved(self, step: Term) -> bool:
        links = [each for each in self._context.judged if step.span[0] <= each.start < step.span[1]]
        return any(
            each.finding.status == "proved" and each.sides[0].names and not each.sides[0].is_worded for each in links
        )

    def _at_an_equation(self, end: int) -> Departure | None:
        """Where sound algebra ends on a wrong value, the equation was wrong."""
        premises = [each for each in self._context.judged if each.finding.rule == "premise" and each.end <= end]
        return Departure((premises[-1].start, premises[-1].end), "wrong_equation", "low") if premises else None

    def _unfounded_number(self, end: int) -> Departure | None:
        """One that is only asserted, and is neither the question's, nor the reference's, nor a result."""
        context, given = self._context, self._quantities
        named = [each.sides[-1] for each in context.judged if each.finding.status == "assumed" and each.end <= end]
        nodes = [*context.derivation.mentions(0, end), *[side.node for side in named if side.is_value]]
        known = {*given.stated, *given.implied, *given.known, *self._results, *self._parts.sizes}
        for node in sorted(nodes, key=lambda node: node.start):
            value, is_in_digits = context.value(node), not context.derivation.text[node.start].isalpha()
            if isinstance(value, Fraction) and is_in_digits and known.isdisjoint((abs(value), abs(value) * 100)):
                return Departure((node.start, node.end), "invented", "high")
        return None


def _value_with(term: Term, step: Span, value: Fraction, done: dict[Term, Fraction]) -> Fraction:
    if term.kind == "step" and term.span == step:
        return value
    if term not in done:
        values = [_value_with(each, step, value, done) for each in term.parts]
        if values == [each.value for each in term.parts]:
            done[term] = term.value
        else:
            done[term] = calculated(values[0], term.kind, values[1]) if term.kind in OPERATIONS else values[0]
    return done[term]
