"""Puts a task's proof before the checker, and enters what it finds in the assessment."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from ..grammar.limits import LimitError
from .checker.check import check
from .checker.proof import Certified, Fault, Line
from .fallback import failure
from .records import Step
from .task import Assessment, Attempt


def certified(assessment: Assessment, attempt: Attempt, *, may_verify: bool) -> Assessment:
    """Work that cannot be verified anyway need not be accounted for in full. Only what is false as read counts."""
    if assessment.propose is None:
        return replace(assessment, unproved=assessment.unproved or "no_reference")
    try:
        result = check(*assessment.propose())
    except MemoryError:
        raise
    except Exception as error:  # noqa: BLE001 - One response among millions must not end a training run.
        if isinstance(error, LimitError) and not may_verify:
            return assessment
        return replace(assessment, steps=(failure(error, attempt), *assessment.steps))
    steps = _with_route(assessment.steps, result.used) if result.used else assessment.steps
    if isinstance(result, Certified):
        return replace(assessment, steps=steps)
    faults = [fault for fault in result.faults if fault.check != "route" and (may_verify or fault.is_false)]
    unmet = tuple(fault.why for fault in result.faults) if may_verify and not faults else assessment.unmet
    return replace(assessment, steps=_with_faults(steps, faults), unmet=unmet)


def _with_route(steps: tuple[Step, ...], used: Sequence[Line]) -> tuple[Step, ...]:
    spans = sorted([(line.start, line.end) for line in used])

    def is_used(step: Step) -> bool:
        if step.status == "refuted" and step.used:
            return True  # A route goes round a false step, where the response went through it.
        at = bisect_left(spans, (step.start, 0))
        # The one lies within the other.
        return any((start - step.start) * (end - step.end) <= 0 for start, end in spans[max(0, at - 1) : at + 2])

    return tuple([step if step.used is (found := is_used(step)) else replace(step, used=found) for step in steps])


def _with_faults(steps: tuple[Step, ...], faults: list[Fault]) -> tuple[Step, ...]:
    """A fault takes the place of a step with its span, unless that step is marked already."""
    by_span = {(step.start, step.end): step for step in steps}
    marked = [step for step in steps if step.status in ("refuted", "undecided", "retracted")][:200]
    added: dict[tuple[int, int], Step] = {}
    for start, end, check_name, why, _ in faults:
        if not any(step.start < end and start < step.end and step.status != "retracted" for step in marked):
            old = by_span.get((start, end))
            read, used = (old.read, old.used) if old else (None, False)
            added.setdefault((start, end), Step(start, end, "undecided", check_name, read, note=why, used=used))
    kept = [step for step in steps if (step.start, step.end) not in added]
    return tuple(sorted([*kept, *added.values()], key=lambda step: step.start))
