"""From two files to the verdict of `quus diff`."""

import gc
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from rich.console import Console

from ...verifier import Audit
from ..audit.findings import model_name
from ..audit.jobs import Options, why_invalid
from ..audit.metrics import NOT_VERIFIABLE, VERIFIED
from ..audit.thresholds import print_verdict
from ..display.notebook import recording_console
from ..display.summary import counted
from ..display.terminal import PlainConsole, as_text, visible
from ..errors import UsageError
from ..files.reading import STANDARD_STREAM, checked_inputs
from .comparison import Comparison, Gate
from .pairing import paired
from .runs import Run, level, read_run


def run_diff(
    paths: tuple[str, str],
    options: Options,
    gate: Gate,
    *,
    models: Sequence[str],
    by_id: bool,
    allow_missing: bool,
    limit: int,
) -> int:
    if paths == (STANDARD_STREAM, STANDARD_STREAM):
        raise UsageError("only one of OLD and NEW can be standard input")
    if len(models) > 2:
        raise UsageError("give --model once for both files, or twice: the old model, then the new")
    checked_inputs([*paths, *options.problems])
    # Both runs are held, and the collector would walk them again and again.
    gc.set_threshold(50_000, 20, 20)
    old = read_run(paths[0], options, models[0] if models else None)
    new = read_run(paths[1], options, models[-1] if models else None)
    failures, _ = _compared(old, new, options, gate, PlainConsole(), models, by_id, allow_missing, limit)
    return 1 if failures else 0


@dataclass(frozen=True, slots=True, repr=False)
class Diff:
    """A comparison of two runs. It prints as `quus diff` does."""

    failures: list[str]
    rows: list[dict[str, Any]]
    """For each model: `problems`, `old`, `new`, `p`, and the ids that got `worse` and `better`."""
    _text: str

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        """Otherwise `assert new.compare(old)` could never fail."""
        return self.passed

    def __repr__(self) -> str:
        return self._text


def diff_of(
    old: Run, new: Run, gate: Gate, *, models: Sequence[str], by_id: bool, allow_missing: bool, limit: int
) -> Diff:
    console = recording_console()
    failures, rows = _compared(old, new, Options({}), gate, console, models, by_id, allow_missing, limit)
    return Diff(failures, rows, console.export_text().rstrip())


def _compared(
    old: Run,
    new: Run,
    options: Options,
    gate: Gate,
    console: Console,
    models: Sequence[str],
    by_id: bool,
    allow_missing: bool,
    limit: int,
) -> tuple[list[str], list[dict[str, Any]]]:
    """Prints the comparison. Returns why it fails, and each model's figures."""

    def say(text: str, style: str = "") -> None:
        console.print(visible(text), style=style, soft_wrap=True)

    if len(set(models)) > 1:
        say(f"Old: only {models[0]}, of {old.name}. New: only {models[1]}, of {new.name}.")
    for note in level([old, new], options):
        say(note)
    matched, drops, rows = _matched_models(old, new), [], []
    gaps = [*_gaps(old), *_gaps(new)]
    formal = old.formal or new.formal
    for model, (before, after) in matched.items():
        whose = f"{model}: " if len(matched) > 1 else ""
        pairing = paired(before, after, by_id=by_id)
        if not pairing.pairs:
            if not (pairing.missing or gaps):
                raise UsageError(f"{whose}nothing to compare: no record of {old.name} has a gold answer")
            advice = "; if the prompts were reworded, add --by id" if pairing.added and not by_id else ""
            drops.append(f"{whose}no graded problem of {old.name} is in {new.name}{advice}")
            continue
        if gate.metric is VERIFIED and not formal:
            raise UsageError(NOT_VERIFIABLE)
        if whose:
            say(f"== {model} ".ljust(console.width, "="), "bold")
        # Each model is one more chance of a false alarm, so they share alpha.
        shared = replace(gate, alpha=gate.alpha / len(matched))
        comparison = Comparison(pairing, shared, console, limit=limit, formal=formal)
        drops += [whose + reason for reason in comparison.show()]
        rows.append({"model": model_name(after[0]), **comparison.figures()})
        if pairing.missing:
            gaps.append(f"{whose}{new.name} is missing {counted(len(pairing.missing), 'problem')}")
        if short := pairing.short_of_samples():
            gaps.append(f"{whose}{new.name} is missing samples of {counted(len(short), 'problem')}")
        console.print()

    for gap in gaps if allow_missing else ():
        say(f"Allowed: {gap}.")
    failures = drops if allow_missing else drops + gaps
    for failure in failures:
        print_verdict(console, failure, passed=False)
    if not failures:
        print_verdict(console, f"no significant drop in {gate.metric.label}{gate.allowance()}", passed=True)
    return failures, rows


def _matched_models(old: Run, new: Run) -> dict[str, tuple[list[Audit], list[Audit]]]:
    """Files of one model each are compared whatever its names. Several are never pooled: one could hide another."""
    before, after = old.by_model(), new.by_model()
    if len(before) <= 1 and len(after) <= 1:
        return {"": (old.audits, new.audits)}
    if after and not after.keys() <= before.keys():
        have = "; ".join(f"{run.name} has {', '.join(sorted(names))}" for run, names in ((old, before), (new, after)))
        raise UsageError(f"the models do not match ({have}); choose with --model OLD_NAME --model NEW_NAME")
    return {model: (audits, after.get(model, [])) for model, audits in sorted(before.items())}


def _gaps(run: Run) -> list[str]:
    gaps = [f"{run.name} lacks {counted(run.lacking, 'response')}"] if run.lacking else []
    if run.invalid:
        first = f"{as_text(run.invalid[0].id)}: {why_invalid(run.invalid[0])}"
        gaps.append(f"{run.name} has {counted(len(run.invalid), 'invalid record')} ({first[:200]})")
    return gaps
