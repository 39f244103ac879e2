"""Read the audits, and write the report in the formats asked for."""

import gc
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property

from ...verifier import Audit
from ..audit.grouping import check_grouping
from ..audit.jobs import Options, audit_files, input_statuses
from ..display.reporting import Reporter
from ..display.summary import counted
from ..display.terminal import visible
from ..errors import UsageError
from ..files.extensions import format_suffix
from ..files.reading import STANDARD_STREAM, input_name
from ..files.writing import make_folder, open_output
from ..training.folder import Folder
from . import table_formats
from .choosing import Choice
from .contents import Contents, contents_of
from .drawing import Drawing, pdf_pages, rendered
from .labels import label
from .page import page
from .page.responses import Responses
from .paper import Training, read_training
from .results import Result, result_of, runs_told_apart, spelt_alike
from .splits import em_table

_PAGE = (".html", ".htm")
_SUFFIXES = (*_PAGE, ".md", ".tex", ".csv", ".pdf", ".svg")


def run_report(
    paths: Sequence[str],
    options: Options,
    output: str | None,
    folder: str | None,
    *,
    by: Sequence[str] = (),
    force: bool = False,
    models: Sequence[str] = (),
    tasks: Sequence[str] = (),
    paper: bool = False,
) -> int:
    if paper and by:
        raise UsageError("--by does not go with --paper, whose tables have their own grouping")
    trained = {path: each for path in paths if paper and (each := Folder(path)).is_trained}
    trainings = list(map(read_training, trained.values())) if paper else None
    paths = [str(trained[path].audits) if path in trained else path for path in paths]
    inputs = input_statuses(paths, options)
    suffix = ".html" if output == STANDARD_STREAM else format_suffix(output or "")
    if output is None and folder is None:
        output, suffix = STANDARD_STREAM, ".md"
        print("These are the tables alone. For figures and responses too, add -o report.html", file=sys.stderr)
    if output is not None and suffix not in _SUFFIXES:
        raise UsageError(f"cannot tell a format from the name {output}; end it in one of {', '.join(_SUFFIXES)}")
    if folder is not None:
        make_folder(folder)  # First, since the output may be in it.
    # What is kept of each audit lives to the end, and at the default rate the collector looks it over again and again.
    gc.set_threshold(50_000, 20, 20)
    # Options that change an audit would otherwise be ignored without a word.
    keep_stored = options.keeps_stored
    with nullcontext() if output is None else open_output(output, inputs, force=force) as write:
        with Reporter(progress=True) as reporter:
            audits = audit_files(paths, options, reporter, keep_stored=keep_stored)
            report = _Report(paths, keep_responses=suffix in _PAGE, with_pdf=folder is not None)
            report.read(audits, by, Choice(models, tasks), trainings)
        if write:
            for piece in report.pieces(suffix):
                write(piece)
    if output not in (None, STANDARD_STREAM):
        print(visible(f"Wrote {output}: {report.description(suffix)}"))
    if folder is not None:
        for name, content in report.attachments.items():
            with open_output(os.path.join(folder, name), inputs, force=force) as write:
                write(content)
        wrote = visible(f"Wrote {len(report.attachments)} files in {folder}")
        print(wrote, file=sys.stderr if output == STANDARD_STREAM else sys.stdout)
    for omission in report.contents.omissions:
        print(f"note: {omission}", file=sys.stderr)
    return 2 if reporter.failed else 0


class _Report:
    contents: Contents

    def __init__(self, paths: Sequence[str], *, keep_responses: bool, with_pdf: bool) -> None:
        self._sources = list(
            dict.fromkeys(label(os.path.basename(os.path.abspath(input_name(each)))) for each in paths)
        )
        self._keeps_responses = keep_responses
        self._figure_suffixes = (".svg", ".pdf") if with_pdf else (".svg",)
        self._results: list[Result] = []
        self._responses = Responses()
        self._checkers: set[str] = set()

    def read(
        self, audits: Iterable[Audit], by: Sequence[str], choice: Choice, paper: Sequence[Training] | None
    ) -> None:
        for audit in audits:
            if not choice.takes(result := result_of(audit, by)):
                continue
            self._results.append(result)
            self._checkers.add(_checker(audit))
            if self._keeps_responses:
                self._responses.add(audit)
        choice.check()
        if not self._results:
            raise UsageError("there is nothing to report on: no record was read")
        check_grouping(by, {result.setting.family for result in self._results})
        self._results = runs_told_apart(spelt_alike(self._results))
        self.contents = contents_of(self._results, paper)

    @cached_property
    def drawings(self) -> dict[str, Drawing]:
        return {
            each.name: rendered(each, self.contents.models, self._figure_suffixes) for each in self.contents.figures
        }

    @cached_property
    def attachments(self) -> dict[str, bytes]:
        files = {
            table.name + suffix: written(table).encode()
            for table in self.contents.tables
            for suffix, written in table_formats.FORMATS.items()
        }
        return files | {name + end: data for name, each in self.drawings.items() for end, data in each.files.items()}

    def pieces(self, suffix: str) -> Iterator[bytes]:
        tables, figures = self.contents.tables, self.contents.figures
        graded = [result for result in self._results if result.standing == "graded"]
        if suffix in _PAGE:
            shown = self.contents, self.attachments, self.drawings
            yield from map(str.encode, page(self._results, self._responses, *shown, self._sources, self._checkers))
        elif suffix == ".md":
            yield "\n".join(f"## {table.name}\n\n{table_formats.markdown(table)}" for table in tables).encode()
        elif suffix == ".tex":
            yield table_formats.latex_document(tables).encode()
        elif not graded:
            raise UsageError("no valid record has a gold answer, so there is no EM to show; use -o report.html")
        elif suffix == ".csv":
            yield table_formats.comma_separated(em_table("", graded)).encode()
        elif not figures:
            raise UsageError("these audits give no figure; use -o report.html")
        elif suffix == ".pdf":
            yield pdf_pages(figures, self.contents.models)
        else:
            yield rendered(figures[0], self.contents.models, [suffix]).files[suffix]

    def description(self, suffix: str) -> str:
        tables, figures = counted(len(self.contents.tables), "table"), counted(len(self.contents.figures), "figure")
        if suffix in _PAGE:
            return f"{counted(len(self._results), 'record')}, {tables}, {figures}"
        if suffix == ".csv":
            return "the table of EM. For every table, add --files FOLDER"
        if suffix == ".svg":
            return "the first figure. For every figure, add --files FOLDER"
        return figures if suffix == ".pdf" else tables


def _checker(audit: Audit) -> str:
    options = audit.checker.get("options")
    flags = [f"--{name}" for name, is_on in options.items() if is_on] if isinstance(options, Mapping) else []
    return label(" ".join(["quus", label(audit.checker.get("version")), *flags]))
