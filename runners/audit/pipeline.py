"""From input files to an output and a summary, on whichever workers were asked for."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import asdict
from itertools import chain
from typing import Any

from ...verifier import Audit
from .. import extras
from ..display.reporting import Reporter
from ..display.summary import Summary, counted
from ..errors import UsageError
from ..files import exact_json
from ..files.extensions import compression_of
from ..files.writing import claimed, failures_named, is_file, open_output
from .batches import Batch, Outcome, read_batches
from .cores import Cores, usable_cores
from .jobs import Options
from .ordering import Workers, in_order
from .progress import Progress, open_progress


def audit_inputs(
    paths: Sequence[str],
    options: Options,
    inputs: Mapping[str, os.stat_result],
    reporter: Reporter,
    *,
    jobs: int | None,
    cluster: str | None,
    output: str | None = None,
    force: bool = False,
    by: tuple[str, ...] = (),
    kept: list[Audit] | None = None,
    keep_stored: bool = False,
) -> Summary:
    """The audits go to `output`, or else to the list `kept`. If this raises, an earlier output is as it was.

    `inputs` holds the status of every file that is read.
    """
    summary, progress, write = Summary(), None, None
    compression = None if output is None and kept is None else ""
    with ExitStack() as stack:
        if output is not None and is_file(output):
            stack.enter_context(claimed(output, inputs, force=force))
            stack.enter_context(failures_named(output))
            progress = stack.enter_context(open_progress(output, inputs, _settings(options, inputs) | {"by": by}))
            compression = compression_of(output)
        elif output is not None:
            write = stack.enter_context(open_output(output, inputs))
        stack.enter_context(reporter)
        workers = stack.enter_context(_workers(jobs, cluster, reporter))

        def take(batch: Batch, outcome: Outcome) -> None:
            batch.report(outcome, reporter)
            for finding, times in outcome.findings:
                summary.count(finding, times)

        batches = read_batches(paths, options, reporter, compression, by, keep_stored=keep_stored)
        if progress:
            batches = _after_recalled(batches, progress, take, lambda message: reporter.note(str(output), message))
        for batch, outcome in in_order(batches, workers):
            if progress and outcome.data:
                progress.append(batch, outcome)
            elif write:
                write(outcome.data)
            elif kept is not None:
                kept += [Audit.from_dict(exact_json.loads(line)) for line in outcome.data.decode().splitlines()]
            take(batch, outcome)
        if not summary.groups:
            raise UsageError("nothing was audited")
    return summary


def _workers(jobs: int | None, cluster: str | None, reporter: Reporter) -> AbstractContextManager[Workers]:
    if cluster is None:
        return closing(Cores(jobs or usable_cores()))
    extras.require("cluster", "--cluster")
    from .cluster import open_cluster

    return open_cluster(cluster, reporter)


def _settings(options: Options, inputs: Mapping[str, os.stat_result]) -> dict[str, Any]:
    """A pipe has no size or time. Its records, like any file's, are compared batch by batch."""
    files = {path: [each.st_size, each.st_mtime_ns] for path, each in inputs.items() if stat.S_ISREG(each.st_mode)}
    return {"options": asdict(options), "files": files}


def _after_recalled(
    batches: Iterator[Batch], progress: Progress, take: Callable[[Batch, Outcome], None], say: Callable[[str], None]
) -> Iterator[Batch]:
    """The batches that are left once those of an interrupted audit are taken."""
    if progress.is_stale:
        say("starting again, as the input, the options or quus changed since the interrupted audit")
    records = 0
    for batch in batches:
        if (outcome := progress.recall(batch)) is None:
            batches = chain([batch], batches)
            break
        take(batch, outcome)
        records += batch.work.records
    if records:
        say(f"going on after the {counted(records, 'record')} that an interrupted audit finished")
    return batches
