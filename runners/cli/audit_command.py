"""`quus audit`: audit files, store the audits, and print the summary."""

import os
import shlex
import stat
from collections.abc import Iterator, Sequence
from fractions import Fraction

from ..audit.findings import MAX_ROWS, OTHERS
from ..audit.grouping import check_grouping
from ..audit.jobs import Options, input_statuses
from ..audit.metrics import EM, Metric
from ..audit.pipeline import audit_inputs
from ..audit.thresholds import check_threshold
from ..display.reporting import Reporter
from ..display.summary import Summary, counted
from ..display.terminal import PlainConsole, visible
from ..errors import UsageError
from ..files.extensions import check_audit_extension
from ..files.reading import STANDARD_STREAM


def run_audit(
    paths: Sequence[str],
    options: Options,
    output: str | None,
    *,
    force: bool,
    by: tuple[str, ...],
    fail_under: Fraction | None,
    metric: Metric | None,
    jobs: int | None,
    cluster: str | None,
) -> int:
    if metric and fail_under is None:
        raise UsageError("--metric chooses what --fail-under measures; add a threshold, as in --fail-under 80%")
    inputs = input_statuses(paths, options)
    if output and output not in inputs:
        check_audit_extension(output)
    to_stdout = output == STANDARD_STREAM
    reporter = Reporter(progress=True)
    summary = audit_inputs(
        paths, options, inputs, reporter, jobs=jobs, cluster=cluster, output=output, force=force, by=by
    )

    console = PlainConsole(stderr=to_stdout)
    summary.print(console)
    console.print()
    if output and not to_stdout and os.path.isfile(output):
        console.print(visible(f"Wrote {output}"), soft_wrap=True)
        source = [output]
    elif all(path != STANDARD_STREAM and stat.S_ISREG(status.st_mode) for path, status in inputs.items()):
        source = [*paths, *_flags(options)]
    else:
        source = []
    for line in _hints(summary, source):
        console.print(visible(line), soft_wrap=True)
    check_grouping(by, {group for _, group in summary.groups})
    if fail_under is None:
        return 2 if reporter.failed else 0
    if OTHERS in summary.models:
        raise UsageError(f"--fail-under judges up to {MAX_ROWS:,} models; to judge them as one, add --field model=")
    console.print()
    passed = check_threshold(summary, metric or EM, fail_under, reporter, console)
    return 2 if reporter.failed else 0 if passed else 1


def _flags(options: Options) -> list[str]:
    fields = [word for field, name in options.fields.items() for word in ("--field", f"{field}={name}")]
    problems = [word for path in options.problems for word in ("--problems", path)]
    named = (f"{path}={name}" if path else name for path, name in options.encodings.items())
    encodings = [word for each in named for word in ("--encoding", each)]
    tasks = [word for task in options.tasks for word in ("--task", task)]
    checking = ["--thinking"] * options.thinking + ["--strict"] * options.strict
    checking += [f"--tolerance={options.tolerance}"] * bool(options.tolerance)
    return fields + problems + encodings + tasks + checking


def _hints(summary: Summary, source: list[str]) -> Iterator[str]:
    """What to run next. `source` holds the arguments that give `quus show` these audits again, if any do."""
    right, ungraded = summary.total.graded["false_step"], summary.total.without_gold["false_step"]
    found, noun = right + ungraded, "response" if ungraded or not summary.total.graded else "right answer"
    if found:
        finding = f"{found:,} {noun} has a false step." if found == 1 else f"{found:,} {noun}s have a false step."
        if summary.total.resting[False] == found:
            finding = finding.removesuffix(".") + ", in a side check."
        purpose, selection = f"To see {'it' if found == 1 else 'them'}", ["--reason", "false_step"]
    elif not (summary.total.graded or summary.total.without_gold):
        finding, purpose, selection = "No record was usable.", "To see why", ["--limit", "5"]
    else:
        finding, purpose, selection = f"No false step was found in any {noun}.", "To see the steps", ["--limit", "5"]
    hints = [(finding, purpose, selection)]
    if 0 < (resting := summary.total.resting[True]) < found:
        finding = f"In {resting:,} of them, the answer rests on it."
        hints.append((finding, f"To see {'that' if resting == 1 else 'those'}", [*selection, "--false-step", "used"]))
    if disputed := summary.scores.disputed:
        finding = f"quus and the log disagree on {counted(disputed, 'response')}."
        hints.append((finding, f"To see {'it' if disputed == 1 else 'them'}", ["--disagreements"]))
    for finding, purpose, selection in hints:
        yield f"{finding} {purpose}{'' if source else ', add -o audits.jsonl, then'}:"
        yield "  " + shlex.join(["quus", "show", *(source or ["audits.jsonl"]), *selection])
