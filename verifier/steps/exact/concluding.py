"""From a checked derivation to a task's assessment."""

from collections.abc import Callable, Iterable

from ....grammar.limits import LimitError
from ...records import Step
from ...task import Assessment
from ..findings import Judged
from .checking import Checker
from .sentences import unexplained_results


def concluded(
    checker: Checker,
    stated: str | None,
    *,
    correct: bool,
    gold: str,
    unmet: Callable[[], Iterable[str]],
    strays: Callable[[], list[Judged]] = list,
    note: str | None = None,
) -> Assessment:
    """`unmet` lists the obligations left open. `strays` is asked last, and only of work that would be verified."""
    steps = [each.step() for each in checker.judged]
    obligations: tuple[str, ...] = ()
    is_clean, limit = all(step.status not in ("refuted", "undecided") for step in steps), None
    try:
        obligations = tuple(unmet())
        if correct and not obligations and is_clean:
            steps += [each.step() for each in strays() or unexplained_results(checker)]
    except LimitError as met:
        limit = met
    if limit := limit or (checker.limit if is_clean else None):
        steps.append(Step(0, len(checker.text), "undecided", "limit", note=str(limit)))
    steps.sort(key=lambda step: step.start)
    return Assessment(correct, stated, tuple(steps), obligations, gold=gold, note=note)
