"""The free-form `math` task. With no formal statement to prove against, its best verdict is `consistent`."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..grammar.answers import Answer, read_answer, read_gold
from ..grammar.commitment import find_commitment
from ..grammar.envelope import unwrap
from .grading import same_answer
from .provenance import unmet_obligations
from .question import Question
from .steps import check_steps
from .tasks import Assessment, Attempt, InvalidRecordError


def assess(attempt: Attempt) -> Assessment:
    gold = _gold(attempt.answer)
    question = Question(attempt.question)
    stated = attempt.stated
    context = check_steps(
        attempt.derivation, question, stated.span if stated and stated.marked else (0, 0), strict=attempt.strict
    )
    return Assessment(
        correct=None if gold is None else stated is not None and same_answer(stated, gold, question.text),
        steps=tuple(sorted((each.step() for each in context.judged), key=lambda step: step.start)),
        unmet=unmet_obligations(context, stated),
        unproved="no_reference",
    )


def _gold(answer: Any) -> Answer | None:
    text = _gold_text(answer).strip()
    if not text:
        return None
    if "\\boxed" in text and "####" not in text:
        envelope = unwrap(text)
        commitment = find_commitment(envelope)
        if commitment.spans:
            return read_answer(envelope.text, commitment)
    gold = read_gold(text)
    if not gold.text:
        raise InvalidRecordError("bad_answer")
    return gold


def _gold_text(answer: Any) -> str:
    match answer:
        case None:
            return ""
        case str():
            return answer
        case bool():
            return "yes" if answer else "no"
        case Fraction():
            return f"{Decimal(answer.numerator)}/{Decimal(answer.denominator)}"
        case int() | float() | Decimal():
            # A float means the digits that it was written with, not its binary value.
            number = Decimal(repr(float(answer)) if isinstance(answer, float) else answer)
            if number.is_finite():
                return str(number)
        case list() | tuple() if not any(isinstance(each, list | tuple) for each in answer):
            return ", ".join(map(_gold_text, answer))
    raise InvalidRecordError("bad_answer")
