"""Holds a record's own gold answer against the one that follows from its problem."""

from ..errors import InvalidRecordError
from ..grading.answers import is_right
from ..grading.gold import given_gold, read_gold
from ..task import Attempt


def confirm_gold(attempt: Attempt, gold: str) -> None:
    """A record that contradicts itself is invalid: either its problem or its answer was mixed up."""
    if attempt.answer == gold:
        return
    given = given_gold(attempt.answer)
    if given is not None and not is_right(given.answer, read_gold(gold)):
        raise InvalidRecordError("bad_answer", f"the problem's answer is {gold[:80]}, not {given.answer.text[:80]}")
