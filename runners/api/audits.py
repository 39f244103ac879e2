"""`audit_all` and its result."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, overload

from ...generators import Task, load_task
from ...generators.core.drafts import check_range
from ...generators.core.registry import check_choice
from ...verifier import Audit
from ...verifier.attempts import tolerance_of
from ..audit.findings import finding_of
from ..audit.grouping import check_grouping
from ..audit.jobs import Options, input_statuses
from ..audit.metrics import METRICS
from ..audit.pipeline import audit_inputs
from ..cli.arguments import MOST_JOBS
from ..display.summary import Summary
from ..files import exact_json
from ..files.extensions import check_audit_extension
from ..files.fields import FIELDS
from ..files.held import Held
from ..files.writing import open_output
from .inputs import paths_of, reporting, several

if TYPE_CHECKING:
    from ..diff.gate import Diff

Path = str | os.PathLike[str]

_COLUMNS = ("id", "model", "task", "question", "problem", "answer", "response", "finish_reason")
_FINDINGS = ("verdict", "reason", "correct", "stated", "note")


def audit_all(
    records: Any,
    *,
    fields: Mapping[str, str | None] | None = None,
    problems: Any = None,
    tasks: Task | str | Iterable[Task | str] = (),
    thinking: bool = False,
    strict: bool = False,
    tolerance: Any = None,
    encoding: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    keep_stored: bool = False,
) -> "Audits":
    """Audit dicts, a DataFrame, a Hugging Face data set, or any paths that `quus audit` reads, on every core.

    The keywords are that command's options. With `keep_stored`, a record that already is an audit stands as it is.
    A bad record gets an `invalid` audit. Raises `ValueError` on a bad option, or input that is unusable as a whole.

    >>> audits = audit_all([{"output": "7 * 8 = 54. So 56.", "gold": "56"}, {"output": "7 * 8 = 56", "gold": "56"}])
    >>> [audit.reason for audit in audits]
    ['false_step', 'no_reference']
    >>> audits.summary().rows()[0]["em"]
    1.0
    """
    for name in fields or ():
        check_choice("a key of fields", name, tuple(FIELDS))
    if jobs is not None:
        check_range("jobs", jobs, 1, MOST_JOBS)
    try:
        "a".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"{encoding!r} is not an encoding, such as cp1252, utf-16 or gbk") from None
    for task in [tasks] if isinstance(tasks, Task | str) else tasks:
        load_task(task)
    share, paths = tolerance_of(tolerance), paths_of(records, "records")
    options = Options(
        {field: name or "" for field, name in (fields or {}).items()},
        thinking=bool(thinking),
        strict=bool(strict),
        tolerance=str(share) if share else None,
        problems=() if problems is None else paths_of(problems, "problems"),
        encodings={"": encoding} if encoding else {},
    )
    if keep_stored and not options.keeps_stored:
        raise ValueError("fields, thinking, strict and tolerance ask for new audits, so they exclude keep_stored")
    audits: list[Audit] = []
    with reporting() as reporter:
        inputs = input_statuses(paths, options)
        audit_inputs(paths, options, inputs, reporter, jobs=jobs, cluster=cluster, kept=audits, keep_stored=keep_stored)
    return Audits(audits, inputs=inputs, lacking=reporter.lacking)


class Audits(Sequence[Audit]):
    """The audits of a run, in the order of its records. `Audits(audits)` wraps any that you made yourself."""

    def __init__(
        self, audits: Iterable[Audit], *, inputs: Mapping[str, os.stat_result] | None = None, lacking: int = 0
    ) -> None:
        self._audits, self._inputs = list(audits), inputs or {}
        self.lacking = lacking
        """Responses that a log should have had and did not."""
        if others := [each for each in self._audits if not isinstance(each, Audit)]:
            raise TypeError(f"Audits holds audits, not {type(others[0]).__name__}; records go to audit_all")

    def __len__(self) -> int:
        return len(self._audits)

    def __iter__(self) -> Iterator[Audit]:
        return iter(self._audits)

    @overload
    def __getitem__(self, index: int) -> Audit: ...
    @overload
    def __getitem__(self, index: slice) -> "Audits": ...
    def __getitem__(self, index: int | slice) -> "Audit | Audits":
        return Audits(self._audits[index], inputs=self._inputs) if isinstance(index, slice) else self._audits[index]

    def __repr__(self) -> str:
        return f"<Audits: {self.summary().headline()}>"

    def _repr_html_(self) -> str:
        return self.summary()._repr_html_()

    def filter(self, keep: Callable[[Audit], object]) -> "Audits":
        return Audits(filter(keep, self), inputs=self._inputs)

    def summary(self, by: str | Sequence[str] = ()) -> Summary:
        """What `quus audit` prints, for each model and data set, or each model and value of the fields `by`."""
        summary, names = Summary(), several(by)
        for audit in self:
            summary.count(finding_of(audit, names), 1)
        with reporting():
            check_grouping(names if self else (), {group for _, group in summary.groups})
        return summary

    def to_pandas(self) -> Any:
        """A row for each audit, with the record's other fields as columns, and the audit itself under `audit`."""
        import pandas

        return pandas.DataFrame(list(map(_row, self)), columns=None if self else [*_COLUMNS, *_FINDINGS, "audit"])

    def labels(
        self, format: str = "trl", *, lenient: bool = False, chat: bool = False, step_separator: str | None = None
    ) -> list[dict[str, Any]]:
        """The rows of `quus export --as FORMAT`. A response that cannot be labelled safely is left out."""
        from ..cli.export_command import export_rows
        from ..labels.formats import Export

        check_choice("format", format, ("trl", "processbench", "sft", "preference"))
        return list(export_rows(Export(step_separator, lenient, chat), format, self))

    def compare(
        self,
        baseline: Any,
        *,
        metric: str = "em",
        alpha: float = 0.05,
        max_drop: float | None = None,
        by_id: bool = False,
        models: str | Sequence[str] = (),
        allow_missing: bool = False,
        limit: int = 10,
    ) -> "Diff":
        """`quus diff`, with this as the new run. The baseline is whatever `audit_all` takes or gives."""
        from ..diff.comparison import Gate
        from ..diff.gate import diff_of
        from ..diff.runs import run_of

        check_choice("metric", metric, tuple(METRICS))
        if not 0 < alpha < 0.5 or not 0 <= (max_drop or 0) <= 1:
            raise ValueError("alpha must be above 0 and below 0.5, and max_drop a share from 0 to 1, such as 0.02")
        if len(names := several(models)) > 2:
            raise ValueError("models is one name for both runs, or two: the baseline's model, then this run's")
        old = baseline if isinstance(baseline, Audits) else audit_all(baseline, keep_stored=True)
        gate = Gate(metric=METRICS[metric], alpha=alpha, max_drop=None if max_drop is None else Fraction(str(max_drop)))
        with reporting():
            runs = (
                run_of("the baseline", old, names[0] if names else None),
                run_of("the new run", self, names[-1] if names else None),
            )
            runs[0].lacking, runs[1].lacking = old.lacking, self.lacking
            diff = diff_of(*runs, gate, models=names, by_id=by_id, allow_missing=allow_missing, limit=limit)
        return diff

    def judge(
        self,
        labels: Any = None,
        *,
        label_field: str | None = None,
        threshold: float | None = None,
        ratings: bool = False,
        step_separator: str | None = None,
    ) -> dict[str, Any]:
        """What `quus judge -o` writes. `labels` are records or a path; without them, each record has its own."""
        from ..labels.joining import LabelFile
        from ..labels.judging import judged
        from ..labels.opinions import OpinionReader

        reader = OpinionReader(label_field, None if threshold is None else exact_json.loads(str(threshold)), ratings)
        paths = [] if labels is None else paths_of(labels, "labels")
        if len(paths) > 1:
            raise ValueError("the labels must be in one file")
        with reporting() as reporter, reporter:
            rows = LabelFile(paths[0], reader, {}, reporter) if paths else None
            agreement, left_out = judged(self, "<records>", rows, reader, step_separator, reporter)
        if not agreement.responses["compared"]:
            raise ValueError(f"no response could be compared with its labels: {dict(left_out)}")
        return {"left_out": dict(left_out)} | agreement.to_dict()

    def report(
        self, path: Path | None = None, *, folder: Path | None = None, by: str | Sequence[str] = (), force: bool = False
    ) -> None:
        """`quus report -o PATH --files FOLDER`. With neither, it prints the tables."""
        from ..report.outputs import run_report

        output, files = (None if each is None else os.fspath(each) for each in (path, folder))
        name = ", ".join(map(os.path.basename, self._inputs)) or "records"
        with reporting():
            run_report([Held(name, self, self._inputs)], Options({}), output, files, by=several(by), force=force)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write what `quus audit -o PATH` writes. It never replaces a file that the records came from."""
        with reporting():
            check_audit_extension(os.fspath(path))
            with open_output(os.fspath(path), self._inputs, force=force) as write:
                for audit in self:
                    write(exact_json.line_of(audit.to_dict()))


def _row(audit: Audit) -> dict[str, Any]:
    own = {name: getattr(audit, name) for name in (*_COLUMNS, *_FINDINGS)} | {"audit": audit}
    extra = audit.extra if isinstance(audit.extra, Mapping) else {}
    return own | {f"input_{name}" if name in own else name: value for name, value in extra.items()}
