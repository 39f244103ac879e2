"""`quus run paper`: every suite for every model, and then the paper's tables and figures."""

import argparse
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..audit.jobs import Options
from ..display.summary import counted
from ..display.terminal import visible
from ..errors import UsageError
from ..files.writing import make_folder
from ..report.paper import read_training
from ..training.folder import Folder
from .journal import Journal, open_journal
from .models import open_model
from .run import Job, ask_all, jobs_of, report_failures, resume
from .suites import BUILT_IN, Suite, load_suite
from .suites.parts import MissingSourceError, Planned

_LONGEST_FOLDER_NAME = 120


@dataclass(frozen=True, slots=True)
class _Run:
    """One suite of one model."""

    suite: str
    jobs: Sequence[Job]
    journal: Journal

    @property
    def requests(self) -> int:
        return sum(job.is_request and job.id not in self.journal for job in self.jobs)


def run_paper(arguments: argparse.Namespace) -> int:
    for option in ("field", "encoding", "size", "presentation"):
        if getattr(arguments, option):
            raise UsageError(f"--{option} does not go with paper, whose problems are those of the five suites")
    if arguments.output.strip() in ("", "-") or arguments.output.lower().endswith((".jsonl", ".html")):
        raise UsageError("quus run paper writes a folder; name one, as in -o paper")
    for name in arguments.training:
        if not Folder(name).audits.is_file():
            raise UsageError(f"--training {name}: this is not a folder that quus train has finished")
        read_training(Folder(name))
    audits = Path(arguments.output, "audits")
    folders = _folders(arguments.models, audits)
    # Every model and file is checked before the first request, so that a mistake costs nothing.
    models = {name: open_model(argparse.Namespace(**vars(arguments) | {"model": name})) for name in folders or ("",)}
    suites = {name: jobs_of(planned, arguments.samples) for name, planned in _plans(arguments)}
    if not suites:
        raise UsageError("there is nothing left to ask")
    with ExitStack() as journals:
        runs: dict[str, list[_Run]] = {name: [] for name in models}
        for name, folder in folders.items():
            make_folder(str(folder))
            for suite, jobs in suites.items():
                path = str(folder / f"{suite}.jsonl")
                journal = journals.enter_context(open_journal(path, arguments.source, force=arguments.force))
                resume(journal, models[name], jobs)
                runs[name].append(_Run(suite, jobs, journal))
        _announce(runs)
        if arguments.dry_run:
            return 0
        is_whole = True
        for name, own in runs.items():
            model = models.pop(name)  # A local model's weights go before the next one's are loaded.
            try:
                for run in own:
                    if run.requests:
                        _say(f"Asking {name} for {counted(run.requests, 'response')} in {run.suite}.")
                    ask_all(model, run.jobs, run.journal)
                    is_whole &= report_failures(run.journal, len(run.jobs))
            except UsageError as error:
                _say(f"quus: {name}: {error}")
                is_whole = False
    return max(_report(Path(arguments.output), audits, arguments.training), 0 if is_whole else 2)


def _folders(models: Sequence[str], audits: Path) -> dict[str, Path]:
    names = {model: re.sub(r"[^\w.-]+", "--", model)[-_LONGEST_FOLDER_NAME:].strip(".-") or "model" for model in models}
    owners: dict[str, str] = {}
    for model, name in names.items():
        if (owner := owners.setdefault(name.casefold(), model)) != model:
            raise UsageError(f"{owner} and {model} would share the folder {audits / name}; give each its own -o")
    return {model: audits / name for model, name in names.items()}


def _plans(arguments: argparse.Namespace) -> Iterator[tuple[str, list[Planned]]]:
    """A part whose data set is not at hand is left out. The same command with --source adds it later."""
    suites, sources = list(map(load_suite, BUILT_IN)), _sources(arguments.source)
    known = [name for suite in suites for name in (suite.name, *_parts(suite))]
    if unknown := [name for name in arguments.part if name not in known]:
        raise UsageError(f"the paper has no part {unknown[0]}; its parts are {', '.join(dict.fromkeys(known))}")
    for suite in suites:
        wanted = arguments.part or [suite.name]
        parts = [part for name, part in _parts(suite).items() if name in wanted or suite.name in wanted]
        while parts:
            try:
                source = sources.get(suite.name)
                yield suite.name, suite.plan(source=source, parts=parts, count=arguments.count, limit=arguments.limit)
                break
            except UsageError as error:
                if not isinstance(missing := error.__cause__, MissingSourceError):
                    raise
                _say(
                    f"note: leaving out {suite.name if len(parts) == 1 else f'{suite.name}/{missing.part}'}: {missing}"
                )
                parts.remove(missing.part)


def _parts(suite: Suite) -> dict[str, str]:
    names = dict.fromkeys(part.name for part in suite.parts)
    return {f"{suite.name}/{name}" if len(names) > 1 else suite.name: name for name in names}


def _sources(paths: Sequence[str]) -> dict[str, str]:
    """By suite. ASDiv is XML, and GSM8K is not."""
    sources: dict[str, str] = {}
    for path in paths:
        if not os.path.isfile(path):
            raise UsageError(f"--source {path}: there is no such file")
        with open(path, "rb") as file:
            is_xml = file.read(200).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
        suite = "abstraction" if is_xml or ".xml" in Path(path.lower()).suffixes else "transfer"
        if sources.setdefault(suite, path) != path:
            raise UsageError(f"{sources[suite]} and {path} are both sources for {suite}; give one")
    return sources


def _announce(runs: Mapping[str, Sequence[_Run]]) -> None:
    every = [run for own in runs.values() for run in own]
    saved = sum(len(run.journal) for run in every)
    total = counted(sum(run.requests for run in every), "request")
    _say(f"{total} to make, retries and trials aside{f'; {saved:,} responses are saved already' * bool(saved)}.")
    for name, own in runs.items():
        _say(f"  {name}: " + ", ".join(f"{run.suite} {run.requests:,}" for run in own))


def _report(folder: Path, audits: Path, trainings: Sequence[str]) -> int:
    """Of every model in the folder, so that models on different servers can be asked by different commands."""
    from ..report.outputs import run_report

    paths = [str(path) for path in sorted(audits.glob("*/*.jsonl")) if path.stat().st_size]
    if not paths:
        return 2
    page, files = str(folder / "report.html"), str(folder / "files")
    return run_report([*paths, *trainings], Options({}), page, files, paper=True)


def _say(message: str) -> None:
    print(visible(message), file=sys.stderr)
