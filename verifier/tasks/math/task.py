"""The free-form `math` task. Its work is a proof only where it lifts to the formula of a reference."""

import re

from ....grammar.math.derivation import Derivation, read
from ....grammar.math.nodes import is_atomic
from ....grammar.tokens.numerals import write_number
from ...grading.answers import given_gold, same_answer
from ...records import Lifting
from ...steps.walker import check_steps
from ...task import Assessment, Attempt
from .lifting.proof import lift
from .lifting.references import given_formula
from .padding import unmet_when_strict
from .provenance import unmet_obligations
from .question import Question, without_examples

_MAY_CALCULATE = re.compile(r"[=≈]|[0-9][^0-9]+[0-9]| (?:is|equals) ")


def assess(attempt: Attempt) -> Assessment:
    formula = given_formula(attempt.problem)
    result = formula.result() if formula and attempt.answer is None else None
    implied = None if result is None else write_number(result)
    gold = given_gold(attempt.answer if implied is None else implied)
    question = Question(
        without_examples("" if formula and attempt.question is attempt.problem else attempt.question or "")
    )
    stated = attempt.stated()
    context = check_steps(
        _derivation(attempt), question, stated.span if stated and stated.marked else (0, 0), strict=attempt.strict
    )
    correct = None if gold is None else stated is not None and same_answer(stated, gold, question.text)
    if stated and gold and gold.parts and not (correct or stated.marked or stated.parts):
        stated = None  # A closing sentence with no mathematics, such as a refusal, gives no value at all.
    unmet = unmet_obligations(context, stated)
    lifting = None if gold is None else lift(context, stated, gold, attempt.answer, formula, correct=bool(correct))
    if attempt.strict and stated and not unmet and correct is not False:
        unmet = unmet_when_strict(context, stated, lifting)
    return Assessment(
        correct=correct,
        stated=stated.text if stated else None,
        steps=tuple(sorted((each.step() for each in context.judged), key=lambda step: step.start)),
        unmet=unmet,
        unproved=_unproved(lifting),
        gold=implied,
        lifting=lifting,
    )


def _unproved(lifting: Lifting | None) -> str | None:
    if lifting is None or lifting.reference is None:
        return "no_reference"
    return None if lifting.equivalent else "other_method"


def _derivation(attempt: Attempt) -> Derivation:
    """The thinking is the derivation when it is asked for, or when nothing but the answer follows it."""
    document, question = attempt.document, attempt.question or ""
    after = document.without_thinking() if document.thinking and not attempt.thinking else ""
    if _MAY_CALCULATE.search(after.removeprefix(";").lstrip()):
        reply = read(after, context=question)
        if any(each.relations and not all(map(is_atomic, each.sides)) for each in reply.statements):
            return reply
    return read(document.text, context=question)
