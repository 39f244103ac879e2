"""Holds a record's own gold answer against the one that follows from its problem."""

from ...grammar.answers.reading import read_gold
from ..grading.answers import given_gold, same_answer
from ..task import Attempt, InvalidRecordError


def confirm_gold(attempt: Attempt, gold: str) -> None:
    """A record that contradicts itself is invalid: either its problem or its answer was mixed up."""
    if attempt.answer == gold:
        return
    given = given_gold(attempt.answer)
    if given is not None and not same_answer(given, read_gold(gold), ""):
        raise InvalidRecordError("bad_answer", f"the problem's answer is {gold[:80]}, not {given.text[:80]}")
