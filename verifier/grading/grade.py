"""Grades a final answer, and checks no step."""

from dataclasses import dataclass
from typing import Any

from ...grammar.answers.reading import is_cut_off
from ..attempts import attempt_at, tolerance_of
from ..task import InvalidRecordError
from .gold import given_gold
from .outcome import graded


@dataclass(frozen=True, slots=True)
class Grade:
    correct: bool | None
    """None where there is no gold, or the record is unusable."""
    stated: str | None
    reason: str | None
    """Why it is not right: `wrong_answer`, `no_answer`, `truncated`, `no_gold`, or the reason of an invalid audit."""
    misses_by_rounding: bool = False


def grade(
    response: str | None,
    *,
    answer: Any = None,
    question: str | None = None,
    finish_reason: Any = None,
    tolerance: Any = None,
) -> Grade:
    """The same `correct` and `stated` as `audit` gives for these arguments, in a fraction of the time.

    >>> grade("So, yes, the perimeter is 31.", answer="31")
    Grade(correct=True, stated='31', reason=None, misses_by_rounding=False)
    >>> grade(r"\\boxed{\\text{not } 8}", answer=8).reason
    'no_answer'
    """
    allowed = tolerance_of(tolerance)
    try:
        attempt = attempt_at(response, question, answer, finish_reason, tolerance=allowed)
        stated, correct, misses_by_rounding = graded(attempt, given_gold(answer, question or ""))
    except InvalidRecordError as error:
        return Grade(None, None, error.reason)
    if correct is not False:
        return Grade(correct, stated.text if stated else None, None if correct else "no_gold")
    if stated:
        return Grade(False, stated.text, "wrong_answer", misses_by_rounding)
    return Grade(False, None, "truncated" if attempt.ran_out or is_cut_off(attempt.document) else "no_answer")
