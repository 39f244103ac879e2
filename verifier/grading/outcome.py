"""From a free-form response and its gold to the answer that it gave, and whether that is right."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from ...grammar.answers.answer import Answer
from ...grammar.answers.mathematics import Mathematics
from ...grammar.answers.reading import is_cut_off
from ...grammar.answers.request import request_of
from ...grammar.document.run_on import last_question
from ...grammar.math.nodes import Product, Sum, core, literal
from ..task import Assessment, Attempt
from .answers import is_right
from .echoes import repeats_question
from .gold import Gold

ROUNDING = "misses_by_rounding"
"""The measure of a wrong answer that equals the gold once one of the two is rounded."""


class Graded(NamedTuple):
    stated: Answer | None
    correct: bool | None
    measures: Mapping[str, bool] = MappingProxyType({})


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
    if not stated.marked and _is_unworked(stated) and not _is_unworked(gold.answer):
        return Graded(None, False)
    if is_right(stated, gold, question, tolerance=attempt.tolerance):
        return Graded(stated, True)
    is_hedge = (
        stated.alternatives and gold.form.parts == 1 and not any(set(part.relations) - {"="} for part in stated.parts)
    )
    if is_hedge or (gold.answer.mentions and not stated.mentions and not stated.marked):
        return Graded(None, False)
    has_decimal = "." in stated.text or "." in gold.answer.text
    is_near = has_decimal and is_right(stated, gold, question, rounding=True)
    return Graded(stated, False, {ROUNDING: True} if is_near else {})


def why_wrong(attempt: Attempt, assessment: Assessment) -> str:
    if assessment.stated is not None:
        return "wrong_answer"
    return "truncated" if attempt.ran_out or is_cut_off(attempt.document) else "no_answer"


def _is_unworked(answer: Answer) -> bool:
    """Whether it is a calculation with no result, such as "36 tickets times $17"."""
    if len(answer.parts) != 1 or answer.parts[0].relations:
        return False
    node = core(answer.parts[0].sides[0])
    return (
        isinstance(node, Sum | Product)
        and len(node.operands) > 1
        and all(map(literal, node.operands))
        and "/" not in answer.text
    )
