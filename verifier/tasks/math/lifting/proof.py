"""From a checked response and its record to the audit's `lifting`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from string import ascii_lowercase
from typing import Any, NamedTuple

from .....grammar.answers.answer import Answer
from .....grammar.limits import LimitError
from .....grammar.math.nodes import Node, Percent
from .....grammar.math.printer import write
from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import write_number
from ....checker.problem import Problem
from ....checker.proof import Line, NoRouteError
from ....checker.tasks.expansion import Expansion, unworked
from ....checker.tasks.free_form import FreeForm
from ....checker.values.algebra import UndefinedError, UnsupportedError
from ....checker.values.evaluation import Reading
from ....records import Difference, Letter, Lifting
from ....search.witness import Witness
from ....steps.context import Context
from ....steps.findings import Side, shortened
from .captions import captions
from .chains import chains, is_doubtful
from .comparing import closest, parting, readings_for
from .departure import Search
from .formulas import written
from .matching import matched_length
from .references import GivenFormula, NoReferenceError, Reference, worked_reference
from .sources import Sources
from .stated import stated_reference, tracer_for
from .terms import Term, inexact_parts
from .told import BoundWitness, ProseTracer, is_bounded, told_lines
from .tracing import Tracer

MAX_SEARCHED_CHARACTERS = 50_000
"""Of work that is searched for steps in words, or for a route from a statement."""


class Lifted(NamedTuple):
    lifting: Lifting
    problem: Problem | None = None
    route: Term | None = None
    """With `problem`, what the checker needs if the formulas are equivalent."""
    told: Sequence[Line] = ()
    """The steps of the route that are told in words."""
    captions: Sequence[Line] = ()
    witness: type[Witness] = Witness
    is_story_route: bool = False
    """It is a word problem's route, of which the checker alone judges whether it is complete."""


def lift(
    context: Context, stated: Answer | None, gold: Answer, solution: Any, formula: GivenFormula | None, *, correct: bool
) -> Lifted | None:
    """None where the record has no reference. One that cannot be used gives a `Lifting` with only a note."""
    has_solution = isinstance(solution, str) and bool(solution.rpartition("####")[0].strip())
    source = "formula" if formula else "solution" if has_solution else "expression"
    question, wanted = context.question, number_stated(gold, context)
    try:
        if wanted is None:
            if correct and stated and len(stated.parts) == 1 and question.expression:
                return _expansion(context, question.expression, stated.parts[0].sides[-1])
            unusable = Lifting(source, note="The gold answer is not one number.")
            return Lifted(unusable) if formula or has_solution else None
        reference: Reference | None
        if formula:
            reference = worked_reference(source, formula.text, question.text, wanted, formula.values)
        elif has_solution:
            reference = worked_reference(source, solution.rpartition("####")[0], question.text, wanted, ())
        else:
            reference = stated_reference(question, wanted, context.scope.budget)
    except NoReferenceError as missing:
        return Lifted(Lifting(source, note=str(missing)))
    except (LimitError, UndefinedError, UnsupportedError) as error:
        return Lifted(Lifting(source, note=f"The reference was not lifted: {error}."))
    if reference is None:
        return None
    answer = wanted if correct else number_stated(stated, context) if stated else None
    try:
        tracer = tracer_for(reference, context, Sources(reference.quantities, context.scope.budget, answer))
        tracer.trace()
        lifted = _compared(tracer, reference, answer, correct=correct)
    except (LimitError, UndefinedError, NoRouteError) as trouble:
        return Lifted(_recorded(reference, None, reference.readings[0], f"The response was not lifted: {trouble}."))
    statuses = {each.finding.status for each in context.judged}
    is_open = not lifted.route or inexact_parts(lifted.route, "unwritten")
    if correct and reference.quantities.is_story and is_open and "refuted" not in statuses:
        lifted = _read_again(context, reference, wanted, lifted)
    if "refuted" in statuses or "retracted" in statuses:
        return lifted._replace(lifting=replace(lifted.lifting, matched=matched_length(tracer, reference)))
    return lifted


def _read_again(context: Context, reference: Reference, answer: Fraction, first: Lifted) -> Lifted:
    """With the steps that are told in words, and the less likely sources of each number. Few responses need this."""
    length = len(context.derivation.text)
    if length > MAX_SEARCHED_CHARACTERS or (not context.judged and len(context.mentioned(0, length)) < 2):
        return first
    reference = reference.widen() if reference.widen else reference
    sources = Sources(reference.quantities, context.scope.budget, answer, text=context.derivation.text)
    try:
        tracer = ProseTracer(context, sources, reference)
        tracer.trace()
        second = _compared(tracer, reference, answer, correct=True)
    except (LimitError, UndefinedError, NoRouteError) as trouble:
        second = Lifted(replace(first.lifting, equivalent=False, note=f"The response was not lifted: {trouble}."))
    second = second._replace(witness=BoundWitness if is_bounded(context) else Witness)
    # A second reading that proves nothing is only a guess, so the plain one is reported.
    return second if second.route or first.route else first


def _expansion(context: Context, asked: Node, answer: Node) -> Lifted | None:
    """None unless the expression has brackets to multiply out, and the answer equals it."""
    if not context.equal(context.value(asked), context.value(answer)):
        return None
    steps: list[Sequence[Node]] = []
    for sides, links in chains(context.judged, is_doubtful):
        proved = [[side.node for side in link.sides] for link in links if link.finding.status == "proved"]
        steps += proved or [[side.node] for side in sides]
    try:
        note = unworked(asked, steps, context.scope)
    except UnsupportedError:
        return None
    lifting = Lifting("expression", not note, {}, shortened(write(asked)), shortened(write(answer)), note=note)
    return Lifted(lifting, Expansion(context.question.text, asked, answer, exact=context.strict))


def number_stated(answer: Answer, context: Context) -> Fraction | None:
    if len(answer.parts) != 1:
        return None
    node = answer.parts[0].sides[-1]
    value = context.value(node, Reading(bare_percent=True)) if Side(node).has(Percent) else context.value(node)
    return value if isinstance(value, Fraction) else None


def _compared(tracer: Tracer, reference: Reference, answer: Fraction | None, *, correct: bool) -> Lifted:
    context, sources, budget = tracer.context, tracer.sources, tracer.context.scope.budget
    term = None if answer is None else sources.answer(answer, may_be_unwritten=not correct)
    found = readings_for(term, reference, budget) if term else []
    ours, theirs = next(iter(found), None), reference.readings[0]
    if not correct:
        lifting = _recorded(reference, ours, theirs, None, found)
        with suppress(LimitError):
            if left := Search(tracer, reference, ours).departure():
                lifting = replace(lifting, departure=left.span, cause=left.cause, confidence=left.confidence)
    elif ours is None:
        return Lifted(_recorded(reference, None, theirs, "No step that could be lifted gives the answer."))
    else:
        note, ours, theirs = closest(found, reference, context)
        lifting = _recorded(reference, ours, theirs, note, found, equivalent=note is None)
        if note is None:
            problem = FreeForm(context.question.text, reference.for_checker(), exact=context.strict)
            is_story = reference.quantities.is_story
            headed = list(captions(context.judged, ours, context.derivation.text)) if is_story else []
            return Lifted(lifting, problem, ours, told_lines(ours), headed, is_story_route=is_story)
    if ours and (parted := parting(ours, theirs, budget)):
        changed, given, expected = parted
        values = {
            name: write_number(changed.get(value, value)) for value, name in _letters(reference, ours, theirs).items()
        }
        lifting = replace(lifting, difference=Difference(values, write_number(expected), write_number(given)))
    return Lifted(lifting)


def _letters(reference: Reference, ours: Term | None, theirs: Term) -> dict[Fraction, str]:
    """In the question's order, and constants last."""
    spans = reference.quantities.spans
    used = theirs.quantities | (ours.quantities if ours else frozenset())
    ordered = sorted(used, key=lambda value: (value not in spans, spans.get(value), value))
    return {value: ascii_lowercase[at % 26] + str(at // 26 or "") for at, value in enumerate(ordered)}


def _recorded(
    reference: Reference,
    ours: Term | None,
    theirs: Term,
    note: str | None,
    found: Sequence[Term] = (),
    *,
    equivalent: bool = False,
) -> Lifting:
    letters, spans, cued = _letters(reference, ours, theirs), reference.quantities.spans, reference.quantities.cued
    mapping = {}
    for value, name in letters.items():
        is_constant = value in cued and value not in spans
        mapping[name] = Letter(
            write_number(value), (cued[value],) if is_constant else tuple(spans.get(value, ())), is_constant
        )
    if note is None and len(found) > 1:
        note = f"The response has {len(found)} readings, since a number has more than one source."
    if note is None and ours and inexact_parts(ours, "rounded"):
        note = "The formulas are shown unrounded."
    return Lifting(
        reference.source,
        equivalent,
        quantities=mapping,
        reference=shortened(written(theirs, letters)),
        response=shortened(written(ours, letters)) if ours else None,
        note=note,
    )
