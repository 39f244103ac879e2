"""The free-form `math` task. Its work is a proof only where it lifts to the formula of a reference."""

from dataclasses import replace
from functools import partial

from ....grammar.math.derivation import read
from ....grammar.tokens.numerals import write_number
from ...checker.problem import Problem
from ...grading.gold import given_gold
from ...grading.outcome import graded
from ...records import Lifting
from ...search.dependence import steps_used
from ...search.proposing import proof_of
from ...search.witness import Witness
from ...steps.context import Context
from ...steps.walker import check_steps
from ...task import Assessment, Attempt, Proposal
from .lifting.proof import Lifted, lift
from .lifting.references import given_formula
from .padding import unmet_when_strict
from .provenance import unmet_obligations
from .question import Question, without_examples


def assess(attempt: Attempt) -> Assessment:
    formula = given_formula(attempt.problem)
    result = formula.result() if formula and attempt.answer is None else None
    implied = None if result is None else write_number(result)
    asked = "" if formula and attempt.question is attempt.problem else attempt.question or ""
    gold = given_gold(attempt.answer if implied is None else implied, asked)
    question = Question(without_examples(asked))
    stated, correct, measures = graded(attempt, gold)
    derivation = read(attempt.work(), context=attempt.question or "")
    context = check_steps(
        derivation, question, stated.span if stated and stated.marked else (0, 0), strict=attempt.strict
    )
    unmet = unmet_obligations(context, stated)
    lifted = lift(context, stated, gold.answer, attempt.answer, formula, correct=bool(correct)) if gold else None
    lifting = lifted.lifting if lifted else None
    if attempt.strict and stated and not unmet and correct is not False:
        unmet = unmet_when_strict(context, stated, lifting)
    uses = zip(context.judged, steps_used(context, stated), strict=True)
    steps = [replace(judged.step(), used=used) for judged, used in uses]
    return Assessment(
        correct=correct,
        stated=stated.text if stated else None,
        steps=tuple(sorted(steps, key=lambda step: step.start)),
        unmet=unmet,
        unproved=_unproved(lifting),
        gold=implied,
        measures=dict(measures),
        lifting=lifting,
        propose=partial(_proposal, context, lifted),
    )


def _proposal(context: Context, lifted: Lifted | None) -> Proposal:
    if lifted and lifted.problem:
        witness = Witness(context.scope.budget, lifted.problem.fixed())
        return Proposal(context.derivation.text, lifted.problem, proof_of(context, witness, lifted.route))
    return Proposal(context.derivation.text, Problem(context.question.text, exact=context.strict), proof_of(context))


def _unproved(lifting: Lifting | None) -> str | None:
    if lifting is None or lifting.reference is None:
        return "no_reference"
    return None if lifting.equivalent else "other_method"
