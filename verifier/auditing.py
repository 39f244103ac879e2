"""From one response to its audit."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from ..grammar.answers import read_answer
from ..grammar.commitment import CUT_OFF, find_commitment
from ..grammar.derivation import Derivation, read
from ..grammar.envelope import Envelope, unwrap
from ..grammar.nodes import is_atomic
from . import math_task
from .records import Audit, Verdict, checker
from .tasks import Assessment, Attempt, InvalidRecordError

TASKS: Mapping[str, Callable[[Attempt], Assessment]] = {"math": math_task.assess}
_MAY_CALCULATE = re.compile(r"[=≈]|[0-9][^0-9]+[0-9]| (?:is|equals) ")
_CUT_OFF_REASONS = ("length", "max_tokens", "max_output_tokens", "model_length")


def audit(
    response: str | None,
    *,
    question: str | None = None,
    answer: Any = None,
    task: str | None = None,
    problem: Any = None,
    id: Any = None,
    model: str | None = None,
    finish_reason: str | None = None,
    extra: Mapping[str, Any] | None = None,
    thinking: bool = False,
    strict: bool = False,
) -> Audit:
    """Check every step of a response, and grade its answer against the gold `answer`.

    `thinking` audits the model's thinking too. `strict` allows no shorthand and no retracted slip.
    The result is the same on every run and in any thread, and no content makes this raise.

    >>> result = audit("7 * 8 = 54, and 54 + 6 = 60. The answer is 60.", answer="60")
    >>> result.correct, result.verdict, result.reason
    (True, 'unverified', 'false_step')
    >>> step = result.steps[0]
    >>> result.response[step.start : step.end], step.expected, step.found
    ('7 * 8 = 54', '56', '54')
    """
    record = Audit(
        id=id,
        model=model,
        task=task or "math",
        question=question,
        problem=problem,
        answer=answer,
        response=response,
        finish_reason=finish_reason,
        extra=extra or {},
        checker=checker(thinking=thinking, strict=strict),
        verdict="invalid",
        reason=None,
    )
    try:
        return _audited(record, thinking=thinking, strict=strict)
    except InvalidRecordError as error:
        return replace(record, reason=str(error))


def _audited(record: Audit, *, thinking: bool, strict: bool) -> Audit:
    if not isinstance(record.response, str):
        raise InvalidRecordError("no_response")
    assess = TASKS.get(str(record.task).strip().lower())
    if assess is None:
        raise InvalidRecordError("unknown_task")
    question = record.problem if record.question is None and isinstance(record.problem, str) else record.question
    if not isinstance(question, str | None):
        raise InvalidRecordError("bad_question")
    envelope = unwrap(record.response)
    commitment = find_commitment(envelope)
    # A response that ran on into another question had finished its own before the tokens ran out.
    ran_out = str(record.finish_reason).lower() in _CUT_OFF_REASONS and envelope.reply[1] == len(record.response)
    commitment = CUT_OFF if ran_out else commitment
    stated = read_answer(envelope.text, commitment) if commitment.spans else None
    derivation = _derivation(envelope, question or "", thinking=thinking)
    assessment = assess(Attempt(derivation, stated, question, record.answer, record.problem, strict))
    verdict, reason = _verdict(assessment, strict=strict)
    if verdict == "wrong" and stated is None:
        reason = "truncated" if commitment is CUT_OFF else "no_answer"
    return replace(
        record,
        verdict=verdict,
        reason=reason,
        correct=assessment.correct,
        stated=stated.text if stated else None,
        unmet=assessment.unmet,
        steps=assessment.steps,
    )


def _derivation(envelope: Envelope, question: str, *, thinking: bool) -> Derivation:
    """The thinking is the derivation when it is asked for, or when nothing but the answer follows it."""
    if envelope.thinking and not thinking and _MAY_CALCULATE.search(envelope.without_thinking()):
        reply = read(envelope.without_thinking(), context=question)
        if any(each.relations and not all(map(is_atomic, each.sides)) for each in reply.statements):
            return reply
    return read(envelope.text, context=question)


def _verdict(assessment: Assessment, *, strict: bool) -> tuple[Verdict, str | None]:
    statuses = {step.status for step in assessment.steps}
    if assessment.correct is False:
        return "wrong", "wrong_answer"
    if "refuted" in statuses or (strict and "retracted" in statuses):
        return "unverified", "false_step"
    if "undecided" in statuses:
        return "unverified", "undecided"
    if assessment.unmet:
        return "unverified", "incomplete"
    return ("consistent", assessment.unproved) if assessment.unproved else ("verified", None)
