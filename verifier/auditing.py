"""From one response to its audit."""

import re
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any, cast

from .attempts import attempt_at, tolerance_of
from .certifying import certified
from .cycles import collection_put_off
from .errors import InvalidRecordError
from .fallback import assessed
from .formal.problems import as_mapping
from .grading.outcome import why_wrong
from .records import Audit, Step, Verdict, checker
from .registry import ADDED, Assess, Assessed, added, built_in, name_of
from .task import Assessment, Attempt

_FIELDS = {
    "convex_hull": {"q", "vertices"},
    "recursion": {"rule", "inputs"},
    "composition": {"functions", "apply"},
    "formula": {"reference"},
    "addition": {"a", "b"},
    "ordering": {"greater"},
}
_WITH_POINTS = {"unit_sphere": re.compile(r"sphere|circle", re.I), "collinearity": re.compile(r"col+inear", re.I)}
_CUT_OFF = "the response was cut off here"
_AMBIGUOUS = "unit_sphere or collinearity"
_AROUND = r"(?:[\s;{}$]++|</?answer>|\\boxed)*+"
_ONLY_A_NUMBER = re.compile(rf"{_AROUND}[0-9]{{1,15}}(?:\.[0-9]{{1,15}})?{_AROUND}")
_NO_MORE_WORDS = re.compile(r"[^\w\n]{0,8}")


def audit(
    response: str | None,
    *,
    question: str | None = None,
    answer: Any = None,
    task: str | Assessed | None = None,
    problem: Any = None,
    id: Any = None,
    model: str | None = None,
    finish_reason: Any = None,
    extra: Mapping[str, Any] | None = None,
    thinking: bool = False,
    strict: bool = False,
    tolerance: Any = None,
) -> Audit:
    """Check every step of a response, and grade its answer against the gold `answer`.

    `thinking` audits the model's thinking too. `strict` allows no shorthand, retracted slip or untraced number.
    `tolerance`, such as `0.001` or `"1%"`, lets a free-form answer differ from the gold by that share of it.
    The result is the same on every run and in any thread, and no content makes this raise.

    >>> result = audit("7 * 8 = 54, and 54 + 6 = 60. The answer is 60.", answer="60")
    >>> result.correct, result.verdict, result.reason
    (True, 'unverified', 'false_step')
    >>> step = result.steps[0]
    >>> result.response[step.start : step.end], step.expected, step.found
    ('7 * 8 = 54', '56', '54')
    """
    own = ADDED.get(name_of(task)) if ADDED and isinstance(task, str) else None
    if task is not None and not isinstance(task, str) and hasattr(task, "assess"):
        own, task = added(task), task.name if task.assess else None
    task, allowed = task or _task_of(problem, question, response), tolerance_of(tolerance)
    checked_by = checker(thinking=thinking, strict=strict, tolerance=str(allowed) if allowed else None)
    record = partial(
        Audit,
        id=id,
        model=model,
        task=cast(str, task),
        question=question,
        problem=problem,
        answer=answer,
        response=response,
        finish_reason=finish_reason,
        extra=extra or {},
        checker=checked_by | {"task": dict(own.code)} if own else checked_by,
    )
    try:
        assess = own or _assess_of(task if isinstance(response, str) else "math")
        asked = problem if name_of(task) == "math" and question is None and isinstance(problem, str) else question
        attempt = attempt_at(response, asked, answer, finish_reason, problem, bool(thinking), bool(strict), allowed)
        if attempt.document.thinking and name_of(task) == "math" and _ONLY_A_NUMBER.fullmatch(attempt.work()):
            attempt = replace(attempt, thinking=True)  # To assess such a reply would only show that it has no work.
        with nullcontext() if own else collection_put_off():
            return _audited(record, *_assessed(assess, attempt))
    except InvalidRecordError as error:
        return record(verdict="invalid", reason=error.reason, note=error.note)
    except Exception as error:
        if own is None or isinstance(error, MemoryError):
            raise
        return record(verdict="invalid", reason="bad_problem", note=f"{own.code['code']} failed: {error!r}"[:300])


def _assessed(assess: Assess, attempt: Attempt) -> tuple[Attempt, Assessment]:
    assessment = assessed(assess, attempt)
    if attempt.document.thinking and not attempt.thinking and _shows_no_work(assessment):
        attempt = replace(attempt, thinking=True)
        assessment = assessed(assess, attempt)
    return attempt, assessment


def _task_of(problem: Any, question: str | None, response: str | None) -> str:
    """The task that a problem's fields belong to. Two tasks have `points`; the words around them may say which."""
    if problem is None or (fields := as_mapping(problem)) is None:
        return "math"
    names = {str(name).strip().lower() for name in fields}
    if "points" in names:
        named = [task for task, word in _WITH_POINTS.items() if word.search(f"{question} {response}")]
        return named[0] if len(named) == 1 else _AMBIGUOUS
    return next((task for task, needed in _FIELDS.items() if names >= needed), "math")


def _assess_of(task: Any) -> Assess:
    if task == _AMBIGUOUS:
        raise InvalidRecordError("unknown_task", f"a problem with points needs its task: {_AMBIGUOUS}")
    return built_in(name_of(task))


def _shows_no_work(reply: Assessment) -> bool:
    """Where little but the answer follows the thinking, the thinking is the work."""
    statuses = [step.status for step in reply.steps if step.status != "assumed"]
    return len(statuses) < 2 and "refuted" not in statuses and bool(reply.unmet or not statuses)


def _audited(record: Callable[..., Audit], attempt: Attempt, assessment: Assessment) -> Audit:
    verdict, reason = _verdict(assessment, strict=attempt.strict)
    # Work that is refuted and also past a limit has nothing to gain from the checker.
    is_cut = reason == "false_step" and assessment.steps[-1].rule == "limit"
    if assessment.correct is not False and reason != "undecided" and not is_cut:
        assessment = certified(assessment, attempt, may_verify=verdict == "verified")
        verdict, reason = _verdict(assessment, strict=attempt.strict)
    reason = why_wrong(attempt, assessment) if verdict == "wrong" else reason
    steps = tuple([replace(step, used=True) if step.used is None else step for step in assessment.steps])
    return record(
        answer=assessment.gold if attempt.answer is None else attempt.answer,
        verdict=verdict,
        reason=reason,
        correct=assessment.correct,
        stated=assessment.stated,
        note=assessment.note,
        unmet=assessment.unmet,
        measures=assessment.measures,
        lifting=assessment.lifting,
        set_aside=attempt.set_aside(),
        steps=_without_cut_slips(steps, attempt.response) if attempt.ran_out else steps,
    )


def _without_cut_slips(steps: tuple[Step, ...], response: str) -> tuple[Step, ...]:
    """Where the tokens ran out, `12 * 4 = 4` may be the start of a true claim."""
    return tuple(
        Step(step.start, step.end, "undecided", "cut_off", step.read, note=_CUT_OFF, used=step.used)
        if step.status == "refuted" and _NO_MORE_WORDS.fullmatch(response, step.end)
        else step
        for step in steps
    )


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
