"""A hunt in words. They say what was seen, and never that a model has the rule: no finite evidence shows that."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rich.text import Text
from tabulate import tabulate

from ...verifier import Audit
from ..display.listing import listing
from ..display.terminal import visible
from .diagnosis import Deviant, Diagnosis
from .search import Bound, Findings
from .shrinking import Shrinking
from .target import Outcome
from .trials import Trials

_MOST_LISTED = 80
"""Lines of the failing response."""
_FAULTS = {
    "wrong_answer": "a wrong answer",
    "no_answer": "no answer",
    "false_step": "a right answer with a false step",
    "incomplete": "a right answer with missing work",
}
_INCONCLUSIVE: dict[Outcome, str] = {
    "undecided": "that the checker could not decide",
    "truncated": "cut off by the token limit",
    "unanswered": "whose request failed",
}


def account(findings: Findings, width: int) -> Iterator[Text]:
    trials, shrinking = findings.trials, findings.shrinking
    if shrinking:
        yield from _listed(shrinking.best.audit, width, owes_work=trials.target.metric == "verified")
    yield from _paragraph("Hunt", _about(trials), width)
    yield from map(Text, _table(trials).splitlines())
    yield Text()
    if has_several := len(trials.target.presentations) > 1:
        yield from map(Text, (*_presentation_table(trials).splitlines(), ""))
    passed = "Largest size verified" if trials.target.metric == "verified" else "Largest size answered right"
    yield from _paragraph(passed, _largest(findings), width)
    yield from _paragraph("Smallest failure", _failure(shrinking) if shrinking else _no_failure(trials), width)
    if shrinking and has_several:
        yield from _pair(findings.pair, width)
    if shrinking and findings.diagnosis:
        yield from _paragraph("Deviant rule", _deviants(findings.diagnosis, shrinking.best.size), width)
    if inconclusive := _inconclusive(trials):
        yield from _paragraph("Inconclusive", inconclusive, width)
    limit = "Passes show only that these problems were solved. Many rules agree on them, and differ on the next."
    yield from map(Text, textwrap.wrap(limit, width))


def shortfall(findings: Findings, size: int | None) -> str | None:
    """Why the hunt does not reach `size`, by default the largest that has problems. None where it does."""
    trials, largest = findings.trials, findings.largest_passed
    if size is None:
        refused = [each for each, stream in trials.streams.items() if stream.refused == stream.drawn > 0]
        size = min(refused) - 1 if refused and not trials.failures else trials.target.max_size
    if largest is not None and largest >= size:
        return None
    if findings.shrinking and (failed := findings.shrinking.best).size <= size:
        return f"the model fails at size {failed.size:,}, with {_fault(failed.audit)}"
    reached = "no size passed" if largest is None else f"the largest size passed is {largest:,}"
    return f"no failure was found at size {size:,} or below, but {reached}"


def _paragraph(label: str, text: str, width: int) -> Iterator[Text]:
    first, *rest = textwrap.wrap(visible(f"{label}: {text}"), max(width, 40), break_on_hyphens=False)
    yield Text.assemble((f"{label}:", "bold"), first[len(label) + 1 :])
    yield from map(Text, (*rest, ""))


def _listed(audit: Audit, width: int, *, owes_work: bool) -> list[Text]:
    """Of a long response, the start and the first false step."""
    refuted = tuple(step for step in audit.steps if step.status == "refuted")
    audit = audit if owes_work else replace(audit, steps=refuted, unmet=())
    if len(lines := list(listing(audit, width))) > _MOST_LISTED:
        lines = list(listing(replace(audit, steps=refuted[:1]), width))
    if len(lines) <= _MOST_LISTED:
        return lines
    half = _MOST_LISTED // 2
    return [*lines[:half], Text(f"[... {_count(len(lines) - 2 * half, 'line')} ...]", "dim"), *lines[-half:]]


def _about(trials: Trials) -> str:
    target, calls = trials.target, Counter(trial.part for trial in trials.by_prompt.values())
    variant = next(iter(trials.by_prompt.values())).instance.extra["variant"]
    parts = ", ".join(f"{number:,} to {part}" for part, number in calls.items())
    return (
        f"{', '.join(filter(None, (target.task.name, variant)))}, style {target.style}, metric {target.metric}, "
        f"seed {target.seed}. It made {trials.calls:,} of {target.budget:,} calls: {parts}. "
        "The table leaves out the shrinking."
    )


def _table(trials: Trials) -> str:
    """Of the uniform samples. What shrinking asks is chosen to be degenerate."""
    tallies = {size: tally for size, tally in sorted(trials.tallies.items()) if tally.total()}
    seen = [each for each in _INCONCLUSIVE if any(tally[each] for tally in tallies.values())]
    columns: list[Outcome] = ["passed", "failed", *seen]
    rows = [[size, *(tally[each] for each in columns)] for size, tally in tallies.items()]
    return str(tabulate(rows, [trials.target.task.unit, *columns], intfmt=","))


def _presentation_table(trials: Trials) -> str:
    counts = Counter((each.presentation, each.outcome) for each in trials.by_prompt.values() if each.part != "shrink")
    rows = [[name, counts[name, "passed"], counts[name, "failed"]] for name in trials.target.presentations]
    return str(tabulate(rows, ["presentation", "passed", "failed"], intfmt=","))


def _pair(pair: Shrinking | None, width: int) -> Iterator[Text]:
    if pair is None or pair.contrast is None:
        yield from _paragraph("Smallest pair", "no failure that was asked again passed in another presentation.", width)
        return
    passed, failed = pair.contrast, pair.best
    end = "" if pair.is_finished else " Shrinking was cut short, so a simpler pair may exist."
    said = (
        f"one problem of size {failed.size:,} passes as {passed.presentation}, "
        f"and as {failed.presentation} has {_fault(failed.audit)}.{end}"
    )
    yield from _paragraph("Smallest pair", said, width)
    for trial in (passed, failed):
        lines = trial.instance.question.split("\n")
        yield Text(f"{trial.outcome} as {trial.presentation}:", "bold")
        yield from (Text(f"  | {visible(line)}".rstrip()) for line in lines[: _MOST_LISTED // 2])
        yield Text()


def _largest(findings: Findings) -> str:
    largest, bound = findings.largest_passed, findings.bound
    said = "none." if largest is None else f"{largest:,}."
    if bound and bound.size != largest:
        said += f" Size {bound.size:,} was chosen for the bound before the smallest failure was found."
    return f"{said} {_bound(bound, findings.trials.target.measured)}" if bound else said


def _bound(bound: Bound, wanted: int) -> str:
    if not bound.asked:
        return f"Size {bound.size:,} has too few distinct problems to leave any for a bound."
    # Rounded down, so that it stays a bound.
    low = f"{math.floor(bound.low * 1000) / 10:.1f}%"
    few = " The size has few distinct problems, and no more were found." if bound.asked < wanted else ""
    return (
        f"Of {_count(bound.asked, 'fresh uniform problem')} of size {bound.size:,}, {bound.passed:,} passed, "
        f"so with {bound.confidence * 100:.10g}% confidence the pass rate there is at least {low}.{few}"
    )


def _failure(shrinking: Shrinking) -> str:
    found, best = shrinking.found, shrinking.best
    how = "found nothing simpler that fails" if best is found else f"shrank it from {found.audit.id}"
    end = "" if shrinking.is_finished else " Shrinking was cut short, so a simpler one may exist."
    asked = f", presented as {best.presentation}" if best.presentation else ""
    return f"size {best.size:,}{asked}, {_fault(best.audit)}, shown above. Hypothesis {how}.{end}"


def _fault(audit: Audit) -> str:
    return _FAULTS[str(audit.reason)]


def _no_failure(trials: Trials) -> str:
    asked = [trial.size for trial in trials.by_prompt.values()]
    said = f"none was found at the sizes tried, from {min(asked):,} to {max(asked):,}."
    if max(asked) == trials.target.max_size:
        return f"{said} Larger sizes were not tried."
    refusals = [(size, each.refusal) for size, each in trials.streams.items() if size > max(asked) and each.refusal]
    return f"{said} At size {min(refusals)[0]:,} there are no problems: {min(refusals)[1]}." if refusals else said


def _deviants(diagnosis: Diagnosis, smallest: int) -> str:
    if not diagnosis.deviants:
        return f"none that was tried fits the {_count(diagnosis.failures, 'failure')}."
    fits = [f'"{each.name}" reproduces {_fit(each, diagnosis)}.' for each in diagnosis.deviants]
    equally = f"{len(fits)} fit equally well. " if len(fits) > 1 else ""
    said = equally + " ".join(fits)
    if not (against := max(each.contradicted_up_to or 0 for each in diagnosis.deviants)):
        return said
    return f"{said} So the model does this only {f'from size {smallest:,}' if against < smallest else 'at times'}."


def _fit(deviant: Deviant, diagnosis: Diagnosis) -> str:
    seen = f" (the states of {deviant.states:,}, the answers of {deviant.answers:,})" if diagnosis.traces else ""
    passes = f"{deviant.passes:,} of {_count(diagnosis.passes, 'pass', 'es')}" if diagnosis.passes else "nothing passed"
    return f"{deviant.failures:,} of {_count(diagnosis.failures, 'failure')}{seen}, and {passes}"


def _inconclusive(trials: Trials) -> str | None:
    outcomes = Counter(trial.outcome for trial in trials.by_prompt.values())
    kinds = [f"{outcomes[each]:,} {said}" for each, said in _INCONCLUSIVE.items() if outcomes[each]]
    if not kinds:
        return None
    notes = [each.audit.note for each in trials.by_prompt.values() if each.outcome == "unanswered" and each.audit.note]
    last = f" The last time, {notes[-1]}" if notes else ""
    return f"{', '.join(kinds)}. None of these is a failure of the model, or a pass.{last}"


def _count(number: int, noun: str, plural: str = "s") -> str:
    return f"{number:,} {noun}{plural * (number != 1)}"
