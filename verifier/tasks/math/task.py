"""The free-form `math` task. Its work is a proof only where it lifts to the formula of a reference."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Final

from ....grammar.math.derivation import read
from ....grammar.math.nodes import Sum
from ....grammar.tokens.numerals import write_number
from ...checker.problem import Problem
from ...errors import InvalidRecordError
from ...grading.gold import given_gold
from ...grading.outcome import graded
from ...records import Lifting
from ...search.dependence import steps_used
from ...search.proposing import proof_of
from ...steps.context import Context
from ...steps.findings import Judged, shortened
from ...steps.walker import check_steps
from ...task import Assessment, Attempt, Proposal
from .lifting.proof import Lifted, lift
from .lifting.references import given_formula
from .lifting.told import not_told, tells_all, told_step
from .padding import unmet_when_strict
from .posing import Statement, given_statement, statement_of
from .provenance import ONLY_RESTATED, is_work, unmet_obligations
from .question import question_of, without_examples

_SOUND: Final = ("proved", "assumed")


def assess(attempt: Attempt) -> Assessment:
    formula = given_formula(attempt.problem)
    result = formula.result() if formula and attempt.answer is None else None
    implied = None if result is None else write_number(result)
    given = None if formula else given_statement(attempt)
    asked = "" if (formula or given) and attempt.question is attempt.problem else attempt.question or ""
    implied = given.answer() if given and attempt.answer is None else implied
    gold = given_gold(attempt.answer if implied is None else implied, asked)
    if given and gold and not given.gives(gold):
        raise InvalidRecordError("bad_problem", f"the givens lead to {given.answer()}, and not to the gold answer")
    question = question_of(given.in_words if given else without_examples(asked))
    stated, correct, measures = graded(attempt, gold)
    posed = given or (statement_of(question.text, gold, attempt.strict) if gold and not formula else None)
    work = posed.problem.plain(attempt.work()) if posed else attempt.work()
    derivation = read(work, context=attempt.question or question.text)
    context = check_steps(
        derivation,
        question,
        stated.span if stated and stated.marked else (0, 0),
        strict=attempt.strict,
        thinking=attempt.document.thinking,
    )
    lifted = lift(context, stated, gold.answer, attempt.answer, formula, correct=bool(correct)) if gold else None
    propose: Callable[[], Proposal] = partial(_proposal, context, lifted)
    lifting = lifted.lifting if lifted else None
    is_story_route = lifted is not None and lifted.is_story_route
    told = lifted.told if lifted and is_story_route else ()
    has_reference = bool(lifting and lifting.reference)
    unmet = () if is_story_route else unmet_obligations(context, stated, has_reference=has_reference)
    if posed and correct and not (lifting and lifting.equivalent) and (columns := _as_addition(posed, attempt)):
        return replace(columns, lifting=Lifting("statement", True, reference=str(posed.posed)), gold=implied)
    if given and lifting and lifting.reference:  # Its letters would point into a question that the record lacks.
        lifting = Lifting("statement", lifting.equivalent, reference=shortened(str(given.posed)), note=lifting.note)
    if posed and not (lifting and lifting.reference and (lifting.equivalent or posed.is_left_to_lifting)):
        proposal = posed.proposal(context, stated) if stated and correct else None
        if proposal or not (lifting and lifting.reference):
            lifting = Lifting("statement", proposal is not None, reference=shortened(str(posed.posed)))
        if proposal:
            propose, unmet = (lambda: proposal), ()
        elif stated and sum(map(is_work, context.judged)) == 1:
            unmet = (ONLY_RESTATED,)
    if attempt.strict and stated and not unmet and correct is not False and not tells_all(told):
        unmet = unmet_when_strict(context, stated, lifting)
    headed = lifted.captions if lifted else ()
    context.judged = not_told(context.judged, told, headed) if told or headed else context.judged
    is_for_the_checker = lifted and lifted.route and all(each.finding.status in _SOUND for each in context.judged)
    uses = [True] * len(context.judged) if is_for_the_checker else steps_used(context, stated)
    steps = [*map(Judged.step, context.judged, uses), *map(told_step, told)]
    return Assessment(
        correct=correct,
        stated=stated.text if stated else None,
        steps=tuple(sorted(steps, key=lambda step: step.start)),
        unmet=unmet,
        unproved=_unproved(lifting),
        gold=implied,
        measures=dict(measures),
        lifting=lifting,
        propose=propose,
    )


def _as_addition(posed: Statement, attempt: Attempt) -> Assessment | None:
    """A sum of two whole numbers may be done by columns, which the addition task reads."""
    term = posed.posed.terms[0] if posed.posed.terms and not posed.posed.givens else None
    operands = term.operands if isinstance(term, Sum) and "-" not in term.signs else ()
    numerals = [getattr(each, "text", "") for each in operands]
    if len(numerals) != 2 or not all(map(str.isdecimal, numerals)):
        return None
    from ..addition.task import assess as assess_addition  # Few questions need it.

    found = assess_addition(replace(attempt, problem=dict(zip("ab", numerals, strict=True))))
    return None if found.unmet or any(step.status == "undecided" for step in found.steps) else found


def _proposal(context: Context, lifted: Lifted | None) -> Proposal:
    if lifted and lifted.problem:
        witness = lifted.witness(context.scope.budget, lifted.problem.fixed())
        proof = proof_of(context, witness, lifted.route)
        in_words = [*lifted.told, *lifted.captions]
        lines = sorted([*in_words, *proof.lines], key=lambda line: line.end) if in_words else proof.lines
        return Proposal(context.derivation.text, lifted.problem, proof._replace(lines=tuple(lines)))
    return Proposal(context.derivation.text, Problem(context.question.text, exact=context.strict), proof_of(context))


def _unproved(lifting: Lifting | None) -> str | None:
    if lifting is None or lifting.reference is None:
        return "no_reference"
    return None if lifting.equivalent else "other_method"
