"""A user's own problems, in any format and under any field names that `quus audit` reads."""

import os
from collections.abc import Mapping
from contextlib import closing
from functools import partial
from typing import Any

from ...verifier import audit
from ..audit.jobs import why_invalid
from ..display.reporting import Reporter
from ..display.terminal import as_text
from ..errors import InputError, UsageError
from ..files.cells import interpreted
from ..files.datasets import INPUT_FILE, dataset_of, file_labels, with_task_settled
from ..files.fields import FieldMap, list_fields
from ..files.logs.entries import Entry, tidy_gold, without
from ..files.logs.records import context_of
from ..files.reading import Reader, checked_inputs, input_name
from ..files.rows import BadRow
from ..files.stored_audits import is_audit
from .models.asking import ADDED_FIELDS, PROBLEM_FIELDS, problem_fields
from .suites.parts import Record

_NOT_READ = dict.fromkeys(("response", "thinking", "model", "finish_reason"), "")


def read_problems(
    path: str,
    fields: Mapping[str, str],
    limit: int | None,
    reporter: Reporter,
    encodings: Mapping[str, str] | None = None,
) -> list[Record]:
    """The usable problems. The others are reported now, before a model is paid to answer them."""
    checked_inputs([path])
    name = input_name(path)
    field_map = FieldMap({**fields, **_NOT_READ}, note := partial(reporter.note, name))
    label = file_labels([path])[path] if os.path.isfile(path) else None
    records: list[Record] = []
    lines: dict[str, int] = {}
    try:
        with closing(Reader(field_map.weigh, encodings or {}).rows(path)) as rows:
            for number, row in enumerate(interpreted(rows, field_map, note), 1):
                try:
                    if isinstance(row, BadRow):
                        raise InputError(row.error)
                    record = _record(row.data, field_map, f"row-{number}", label)
                except InputError as error:
                    reporter.error(name, str(error), row.line)
                    continue
                if (id := as_text(record["id"])) in lines:
                    fault = f"the id {id} is that of line {lines[id]} too; to number the rows instead, add --field id="
                    raise UsageError(f"{name}:{row.line}: {fault}")
                lines[id] = row.line
                records.append(record)
                if len(records) == limit:
                    break
    except InputError as error:
        raise UsageError(f"{name}: {error}") from error
    if not records:
        raise UsageError(f"{name} has no usable problem")
    return records


def _record(data: Mapping[str, Any], field_map: FieldMap, default_id: str, label: str | None) -> Record:
    if is_audit(data):
        labels = {name: value for name, value in data["extra"].items() if name not in ADDED_FIELDS}
        data = labels | {name: data.get(name) for name in ("id", *PROBLEM_FIELDS)}
    known, kept = context_of(data)
    entry = Entry(line=0, original=data, known=known, rest=without(data, *kept), kept=kept)
    found = with_task_settled(entry.arguments(field_map))
    problem = problem_fields(found | {"answer": tidy_gold(found.get("answer"))})
    if not isinstance(question := problem["question"], str) or not question.strip():
        raise InputError(f"no question; name it with --field question=NAME. The fields are: {list_fields([data])}")
    if question.encode(errors="ignore").decode() != question:
        raise InputError("the question has a lone surrogate, which no model can be sent")
    if (trial := audit("", **problem)).verdict == "invalid":
        raise InputError(why_invalid(trial))
    # A record that holds a `response` is not asked, so the file's own is kept under another name.
    taken = ("id", "response", *PROBLEM_FIELDS)
    extra = {f"input_{name}" if name in taken else name: value for name, value in found["extra"].items()}
    if label and trial.task == "math" and not dataset_of(extra):
        extra[INPUT_FILE] = label
    return {"id": default_id if found.get("id") is None else found["id"], **problem, **extra}
