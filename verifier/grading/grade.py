"""Grades a final answer, and checks no step."""

from dataclasses import dataclass
from typing import Any

from ..attempts import attempt_at, tolerance_of
from ..errors import InvalidRecordError
from ..fallback import assessed
from ..task import Assessment, Attempt
from .gold import given_gold
from .outcome import graded, why_wrong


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
        result = assessed(_assess, attempt)
    except InvalidRecordError as error:
        return Grade(None, None, error.reason)
    if result.correct is not False:
        return Grade(result.correct, result.stated, None if result.correct else "no_gold")
    return Grade(False, result.stated, why_wrong(attempt, result), bool(result.measures))


def _assess(attempt: Attempt) -> Assessment:
    stated, correct, measures = graded(attempt, given_gold(attempt.answer, attempt.question or ""))
    return Assessment(correct, stated.text if stated else None, (), (), measures=measures)
