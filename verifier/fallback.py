"""A response whose work cannot be checked still has its answer graded."""

import warnings
from dataclasses import replace

from ..grammar.answers.mathematics import Mathematics
from ..grammar.document.document import Document
from ..grammar.document.spans import Span
from ..grammar.limits import LimitError
from .errors import InvalidRecordError
from .records import Audit, Step
from .registry import Assess
from .task import Assessment, Attempt

_CONTEXT = 200
"""Characters that are kept on each side of the answer."""


def assessed(assess: Assess, attempt: Attempt) -> Assessment:
    """Past a limit, or on a fault in the checker, the whole of the work is one undecided step."""
    try:
        return assess(attempt)
    except (InvalidRecordError, MemoryError):
        raise
    except Exception as error:  # noqa: BLE001 - One response among millions must not end a training run.
        step = failure(error, attempt)
    graded = _graded(assess, attempt)
    measures = dict.fromkeys(graded.measures, False)
    return replace(graded, steps=(step,), unmet=(), note=None, measures=measures, lifting=None, propose=None)


def failure(error: Exception, attempt: Attempt) -> Step:
    if isinstance(error, LimitError):
        return Step(0, len(attempt.response), "undecided", "limit", note=str(error))
    note = f"the checker failed with {type(error).__name__}; please report this response"
    warnings.warn(f"quus: {note}", RuntimeWarning, stacklevel=1)
    return Step(0, len(attempt.response), "undecided", "checker_fault", note=note)


def was_refused(audit: Audit) -> bool:
    return [(step.start, step.rule) for step in audit.steps] in ([(0, "limit")], [(0, "checker_fault")])


def _graded(assess: Assess, attempt: Attempt) -> Assessment:
    try:
        return assess(_around_the_answer(attempt))
    except MemoryError:
        raise
    except Exception:  # noqa: BLE001 - Then it is the answer that cannot be read.
        return assess(replace(attempt, response="", document=Document("", (), (0, 0))))


def _around_the_answer(attempt: Attempt) -> Attempt:
    document, answer = attempt.document, attempt.stated(Mathematics())
    first, last = document.reply
    left, right = answer.span if answer and answer.marked else (last, last)
    start, end = max(first, left - _CONTEXT), min(last, right + _CONTEXT)

    def moved(span: Span) -> Span:
        return max(span[0], start) - start, min(span[1], end) - start

    field = document.answer_field and moved(document.answer_field)
    return replace(
        attempt,
        response=attempt.response[start:end],
        document=Document(document.text[start:end], (), (0, end - start), answer_field=field),
    )
