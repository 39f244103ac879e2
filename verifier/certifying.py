"""Puts a task's proof before the checker, and enters what it finds in the assessment."""

from dataclasses import replace

from .checker.check import check
from .checker.proof import Rejected
from .fallback import failure
from .records import Step
from .task import Assessment, Attempt


def certified(assessment: Assessment, attempt: Attempt) -> Assessment:
    assert assessment.propose
    try:
        result = check(*assessment.propose())
    except MemoryError:
        raise
    except Exception as error:  # noqa: BLE001 - One response among millions must not end a training run.
        return replace(assessment, steps=(failure(error, attempt), *assessment.steps))
    if not isinstance(result, Rejected):
        return assessment
    faults = [fault for fault in result.faults if fault.check != "route"]
    added = [Step(fault.start, fault.end, "undecided", fault.check, note=fault.why) for fault in faults]
    spans = {(step.start, step.end) for step in added}
    steps = [step for step in assessment.steps if (step.start, step.end) not in spans] + added
    unmet = () if faults else tuple(fault.why for fault in result.faults)
    return replace(assessment, steps=tuple(sorted(steps, key=lambda step: step.start)), unmet=unmet)
