"""Ask what the output still lacks, stage by stage, and sum up."""

import argparse
import os
import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ...verifier import Audit
from ..display.reporting import Reporter
from ..display.summary import Summary, counted
from ..display.terminal import PlainConsole, as_text, visible
from ..errors import UsageError
from ..files import exact_json
from ..files.reading import STANDARD_STREAM
from .journal import ANOTHER_OUTPUT, Journal, open_journal
from .models import open_model
from .models.asking import PROBLEM_FIELDS, Model, Reply, Request, audited
from .problem_files import read_problems
from .suites import BUILT_IN, MAX_PROBLEMS, load_suite
from .suites.parts import Dependent, Planned, Record
from .task_plans import plan_drawn

_MOST_CAUSES = 5


@dataclass(frozen=True, slots=True)
class Job:
    """One response to one problem."""

    planned: Planned
    sample: int

    @property
    def id(self) -> Any:
        return self._sampled(self.planned.id if isinstance(self.planned, Dependent) else self.planned["id"])

    @property
    def is_request(self) -> bool:
        """quus writes the response of a control itself."""
        return not (isinstance(self.planned, Dependent) and self.planned.request["stages"] == ["control"])

    def record(self, journal: Journal) -> Record | None:
        """None until the reply that it is made from has come."""
        if not isinstance(self.planned, Dependent):
            return self.planned
        needs = self._sampled(self.planned.needs)
        if needs not in journal or (reply := journal[needs]).response is None:
            return None
        return self.planned.record(reply)

    def _sampled(self, id: Any) -> Any:
        # The first keeps the problem's id, so that a later run can add samples.
        return f"{as_text(id)}#{self.sample}" if self.sample else id


def run(arguments: argparse.Namespace) -> int:
    with open_journal(arguments.output, [arguments.problems, *arguments.source], force=arguments.force) as journal:
        with Reporter() as reporter:
            planned = _plan(arguments, reporter)
        jobs = jobs_of(planned, arguments.samples)
        model = open_model(arguments)
        resume(journal, model, jobs)
        earlier = f"; {journal.path} already has {len(journal):,}" if len(journal) else ""
        print(visible(f"Asking {model.name} for {counted(len(jobs), 'response')}{earlier}."), file=sys.stderr)
        ask_all(model, jobs, journal)
        _sum_up(journal)
        is_whole = report_failures(journal, len(jobs))
    return 0 if is_whole and not reporter.failed else 2


def jobs_of(planned: Sequence[Planned], samples: int) -> list[Job]:
    if len(planned) * samples > MAX_PROBLEMS:
        raise UsageError(f"a run takes at most {MAX_PROBLEMS:,} responses")
    return [Job(each, sample) for each in planned for sample in range(samples)]


def resume(journal: Journal, model: Model, jobs: Sequence[Job]) -> None:
    """Load what an earlier run left. Raises `UsageError` if this one cannot go on with it."""
    journal.load(model.settings)
    with journal.starting_again_if_forced():
        _check_problems(journal, jobs)


def ask_all(model: Model, jobs: Sequence[Job], journal: Journal) -> None:
    with _saving(journal, len(jobs)) as save:
        for is_dependent in (False, True):
            stage = [job for job in jobs if isinstance(job.planned, Dependent) == is_dependent]
            _ask(model, [job for job in stage if job.id not in journal], journal, save)
    journal.arrange(job.id for job in jobs if job.id in journal)


def _plan(arguments: argparse.Namespace, reporter: Reporter) -> Sequence[Planned]:
    name = arguments.problems
    if arguments.size or arguments.presentation:
        return plan_drawn(arguments)
    if name.lower() in BUILT_IN or name.lower().endswith(".toml"):
        if arguments.field or arguments.encoding:
            raise UsageError(f"--{'field' if arguments.field else 'encoding'} is for a file of problems, not a suite")
        source = arguments.source[-1] if arguments.source else None
        return load_suite(name).plan(source=source, parts=arguments.part, count=arguments.count, limit=arguments.limit)
    if name != STANDARD_STREAM and not os.path.exists(name):
        raise UsageError(f"{name} is neither a file nor one of the suites: {', '.join(BUILT_IN)}, or paper for all")
    for option in ("count", "part", "source"):
        if getattr(arguments, option):
            raise UsageError(f"--{option} is for a suite, not a file of problems")
    return read_problems(name, dict(arguments.field), arguments.limit, reporter, dict(arguments.encoding))


def _check_problems(journal: Journal, jobs: Sequence[Job]) -> None:
    """A run may add problems or samples to its output, but never lose or mix any."""
    by_id = {as_text(job.id): job for job in jobs}
    if len(by_id) < len(jobs):
        raise UsageError("a problem's id is that of another's sample; to number the rows instead, add --field id=")
    if others := [id for id in journal.ids() if id not in by_id]:
        found = f"{counted(len(others), 'response')} that this command does not ask for, such as {others[0]}"
        raise UsageError(f"{journal.path} has {found}; {ANOTHER_OUTPUT}")
    for id in journal.ids():
        stored, record = journal[id], by_id[id].record(journal)
        for name in PROBLEM_FIELDS if record else ():
            # An audit fills in a task or a gold answer that the problem leaves out.
            if record and record.get(name) is not None and _differ(record[name], getattr(stored, name)):
                raise UsageError(f"{journal.path} has {id} with another {name}; {ANOTHER_OUTPUT}")


def _differ(one: Any, other: Any) -> bool:
    return exact_json.dumps(one) != exact_json.dumps(other)


def _ask(model: Model, jobs: Sequence[Job], journal: Journal, save: Callable[[Audit], None]) -> None:
    records, requests = {}, []
    for job in jobs:
        if (record := job.record(journal)) is None:
            continue
        if "response" in record:
            request = Request(job.id, record["question"], 0, job.sample)
            problem = {name: value for name, value in record.items() if name != "response"}
            save(audited(problem, model, request, Reply(record["response"])))
        else:
            records[as_text(job.id)] = record
            requests.append(Request(job.id, record["question"], model.budget(record), job.sample))
    for request, reply in model.complete(requests):
        save(audited(records[as_text(request.id)], model, request, reply))


@contextmanager
def _saving(journal: Journal, total: int) -> Iterator[Callable[[Audit], None]]:
    """A function that saves an audit. Whatever ends the run early, the user learns what is kept."""
    columns = BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = PlainConsole(stderr=True)
    answered = len(journal)
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task("", total=total, completed=len(journal))

            def save(audit: Audit) -> None:
                nonlocal answered
                journal.append(audit)
                answered += audit.response is not None
                progress.advance(task)

            yield save
    except (KeyboardInterrupt, SystemExit, UsageError):
        if answered:
            kept = f"{journal.path} has {answered:,} of {total:,} responses; the same command goes on from there."
            print(visible(kept), file=sys.stderr)
        raise


def _sum_up(journal: Journal) -> None:
    summary, cut_off, served = Summary(), 0, set()
    for id in journal.ids():
        summary.add(audit := journal[id])
        cut_off += audit.reason == "truncated" and audit.finish_reason != "stop"
        served.add(audit.extra.get("served_by", {}).get("model"))
    console = PlainConsole()
    summary.print(console)
    lines = [""]
    if cut_off:
        lines.append(f"{counted(cut_off, 'response')} ran out of tokens; --max-tokens sets the budget.")
    if len(served := served - {None}) > 1:
        lines.append(f"The server answered under several names: {', '.join(sorted(served))}.")
    lines += [
        f"Wrote {journal.path}. To see it:",
        "  " + shlex.join(["quus", "report", journal.path, "-o", "report.html"]),
    ]
    for line in lines:
        console.print(visible(line), soft_wrap=True)


def report_failures(journal: Journal, wanted: int) -> bool:
    """Say which requests failed, and return whether every one was answered."""
    failures = Counter(str(audit.note) for id in journal.ids() if (audit := journal[id]).response is None)
    for cause, times in failures.most_common(_MOST_CAUSES):
        print(visible(f"quus: {counted(times, 'time')}, {cause}"), file=sys.stderr)
    if missing := failures.total() + wanted - len(journal):
        print(f"quus: the run lacks {counted(missing, 'response')}; the same command asks again", file=sys.stderr)
    return not missing
