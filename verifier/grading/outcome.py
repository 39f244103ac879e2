"""From a free-form response and its gold to the answer that it gave, and whether that is right."""

from typing import NamedTuple

from ...grammar.answers.answer import Answer
from ...grammar.answers.mathematics import Mathematics
from ...grammar.answers.request import request_of
from ...grammar.document.run_on import last_question
from ...grammar.math.nodes import literal
from ..task import Attempt
from .answers import is_right
from .echoes import repeats_question
from .gold import Gold


class Graded(NamedTuple):
    stated: Answer | None
    correct: bool | None
    misses_by_rounding: bool = False


def graded(attempt: Attempt, gold: Gold | None) -> Graded:
    question = last_question(attempt.question or "")
    stated = attempt.stated(Mathematics(question) if gold is None else gold.form, question)
    if gold is None:
        return Graded(stated, None)
    if stated is None:
        return Graded(None, False)
    is_number = len(stated.parts) == 1 and not stated.parts[0].relations and literal(stated.parts[0].sides[0])
    if question and not is_number and repeats_question(stated, gold.answer, request_of(question)):
        return Graded(None, False)
    if is_right(stated, gold, question, tolerance=attempt.tolerance):
        return Graded(stated, True)
    is_hedge = (
        stated.alternatives and gold.form.parts == 1 and not any(set(part.relations) - {"="} for part in stated.parts)
    )
    if is_hedge or (gold.answer.mentions and not stated.mentions and not stated.marked):
        return Graded(None, False)
    has_decimal = "." in stated.text or "." in gold.answer.text
    return Graded(stated, False, has_decimal and is_right(stated, gold, question, rounding=True))
