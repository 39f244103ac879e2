"""The files of a folder that a command reads. Tools leave totals, settings and copies beside their responses."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import islice
from typing import Any, Literal

from ...errors import InputError, UsageError
from ..extensions import JSON, TABLES, format_suffix
from ..fields import MISSING, look_up
from ..reading import STANDARD_STREAM, Reader
from ..rows import NoRecordsError, Row
from ..stored_audits import is_audit, is_exported, is_from_run
from . import lighteval, lm_eval
from .recognition import first_records, has_response, is_log, problem_files

_READ = (*JSON, *TABLES, ".parquet", ".xlsx", ".eval")
_SURVEYED_RECORDS = 200

_Kind = Literal["responses", "audits", "other"]


def expanded(paths: Sequence[str], reader: Reader, response: str | None, note: Callable[[str, str], None]) -> list[str]:
    """The paths, with each folder replaced by its files. `response` is the name that `--field` gave."""
    files: list[str] = []
    for path in paths:
        is_folder = path != STANDARD_STREAM and os.path.isdir(path)
        files += _chosen(path, reader, response, note) if is_folder else [path]
    return files


def _chosen(folder: str, reader: Reader, response: str | None, note: Callable[[str, str], None]) -> Iterator[str]:
    kinds = {path: _kind(path, reader, response) for path in data_files(folder)}
    if not {"responses", "audits"} & set(kinds.values()):
        advice = "name a file to learn why, or the response with --field response=NAME"
        raise UsageError(f"the folder {folder} has no file of responses or audits; {advice}")
    problems = problem_files(first_records(list(kinds), reader))
    for path, kind in kinds.items():
        if kind == "audits" and "responses" in kinds.values():
            note(path, "skipped: it may hold audits of the responses beside it; to read it, name it")
        elif kind == "other" and path not in problems:
            note(path, "skipped: it has no responses under a usual name")
        else:
            yield path


def data_files(folder: str) -> list[str]:
    """At any depth, and in the order in which a person would count them. Hidden files and Excel's locks are left."""

    def refuse(error: OSError) -> None:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        paths = (os.path.join(parent, name) for name in names if not name.startswith((".", "~$")))
        found += [path for path in paths if format_suffix(path) in _READ and os.path.isfile(path)]
    return sorted(found, key=lambda path: (re.sub(r"\d+", lambda number: number[0].zfill(20), path), path))


def _kind(path: str, reader: Reader, response: str | None) -> _Kind:
    """A file that cannot be read counts as responses, so that its fault is reported."""
    if format_suffix(path) == ".eval":
        return "responses"
    kind: _Kind = "responses"
    try:
        with closing(reader.rows(path)) as rows:
            for record in (row.data for row in islice(rows, _SURVEYED_RECORDS) if isinstance(row, Row)):
                if (kind := _kind_of(record, response)) != "other":
                    break
    except NoRecordsError:
        return "other"
    except InputError:
        return "responses"
    return kind


def _kind_of(record: Mapping[str, Any], response: str | None) -> _Kind:
    if is_exported(record) or (is_audit(record) and not is_from_run(record)):
        return "audits"
    if is_log(record):
        return "other" if lm_eval.lacks_responses(record) or lighteval.lacks_responses(record) else "responses"
    has_one = look_up(record, response) is not MISSING if response else has_response(record)
    return "responses" if has_one else "other"
