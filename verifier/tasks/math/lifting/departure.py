"""The step at which a wrong answer leaves the reference. It is a hint: another method leaves the reference too."""

from ....checker.values.budget import Budget
from .references import Reference
from .regrouping import is_regrouping
from .terms import Span, Term, subterms


def departure(answer: Term | None, steps: list[Term], reference: Reference, budget: Budget) -> Span | None:
    """The first step on the way to the answer that is neither in the reference nor a regrouping of part of it."""
    goal = reference.readings[0]
    reached = {abs(part.value) for each in (goal, *reference.steps) for part in subterms(each) if part.parts}
    used = {each.span for each in subterms(answer) if each.kind == "step"} if answer else None
    on_the_way = [step for step in steps if used is None or step.span in used]
    for step in on_the_way:
        if abs(step.value) not in reached and not is_regrouping(step, goal, budget):
            return step.span
    return on_the_way[-1].span if on_the_way else None
