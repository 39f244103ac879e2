"""The free-form `math` task. With no formal statement to prove against, its best verdict is `consistent`."""

import re

from ..grammar.derivation import Derivation, read
from ..grammar.nodes import is_atomic
from .grading import given_gold, same_answer
from .provenance import unmet_obligations
from .question import Question
from .steps import check_steps
from .tasks import Assessment, Attempt

_MAY_CALCULATE = re.compile(r"[=≈]|[0-9][^0-9]+[0-9]| (?:is|equals) ")


def assess(attempt: Attempt) -> Assessment:
    gold = given_gold(attempt.answer)
    question = Question(attempt.question)
    stated = attempt.stated()
    context = check_steps(
        _derivation(attempt), question, stated.span if stated and stated.marked else (0, 0), strict=attempt.strict
    )
    return Assessment(
        correct=None if gold is None else stated is not None and same_answer(stated, gold, question.text),
        stated=stated.text if stated else None,
        steps=tuple(sorted((each.step() for each in context.judged), key=lambda step: step.start)),
        unmet=unmet_obligations(context, stated),
        unproved="no_reference",
    )


def _derivation(attempt: Attempt) -> Derivation:
    """The thinking is the derivation when it is asked for, or when nothing but the answer follows it."""
    envelope, question = attempt.envelope, attempt.question or ""
    if envelope.thinking and not attempt.thinking and _MAY_CALCULATE.search(envelope.without_thinking()):
        reply = read(envelope.without_thinking(), context=question)
        if any(each.relations and not all(map(is_atomic, each.sides)) for each in reply.statements):
            return reply
    return read(envelope.text, context=question)
