"""Tell by its first record which tool wrote a file."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from ...display.reporting import Reporter
from ...errors import InputError
from ..fields import candidates
from ..reading import ARCHIVE_MAGIC, input_name, open_input, read_rows
from ..rows import BadRow, Row
from ..stored_audits import is_audit
from . import batches, inspect_ai, lm_eval
from .entries import AnyRow, Entry
from .records import unfolded

# A log may come after a few lines that are no records, such as a warning that was printed into it.
_LEADING_ROWS = 20


def recognised(
    rows: Iterator[Row | BadRow], path: str, problems: batches.Problems, reporter: Reporter
) -> Iterator[AnyRow]:
    """The file's rows, with each record of a log replaced by the responses in it."""
    name = input_name(path)
    first, rows = _peek(rows)
    found: Iterator[AnyRow] = rows
    if first and lm_eval.is_sample(first.data):
        found = lm_eval.read_samples(rows, path)
    elif first and lm_eval.is_results(first.data):
        found = lm_eval.read_results(first, path)
    elif first and inspect_ai.is_log(first.data):
        found = inspect_ai.read_log(rows, name, reporter)
    elif first and batches.is_request(first.data):
        raise InputError("has a batch's requests and no responses; name the batch's output file with it")
    for row in found:
        if not isinstance(row, Row) or is_audit(row.data):
            yield row
        elif batches.is_output(row.data):
            yield from problems.join_output(row, name)
        else:
            yield from unfolded(problems.join_record(row, name))


def problem_files(paths: Sequence[str], is_field: Callable[[str], bool]) -> list[str]:
    """Where one of the files is a batch's output, those that have problems and no responses."""
    if len(paths) < 2:
        return []
    # A pipe can be read only once.
    firsts = {path: _first_record(path, is_field) for path in paths if os.path.isfile(path)}
    if not any(map(batches.is_output, firsts.values())):
        return []
    return [path for path, record in firsts.items() if _is_problem(record)]


def _peek(rows: Iterator[Row | BadRow]) -> tuple[Row | None, Iterator[Row | BadRow]]:
    held = []
    for row in islice(rows, _LEADING_ROWS):
        held.append(row)
        if isinstance(row, Row):
            return row, chain(held, rows)
    return None, chain(held, rows)


def _first_record(path: str, is_field: Callable[[str], bool]) -> Mapping[str, Any]:
    # A file's faults are reported when its turn comes.
    with suppress(InputError), open_input(path) as file:
        if not file.peek(4).startswith(ARCHIVE_MAGIC) and (first := _peek(read_rows(file, path, is_field))[0]):
            return first.data
    return {}


def _is_problem(record: Mapping[str, Any]) -> bool:
    logs = (batches.is_output, lm_eval.is_sample, lm_eval.is_results, inspect_ai.is_log)
    if not record or candidates(record, "response") or any(is_kind(record) for is_kind in logs):
        return False
    return not any(isinstance(each, Entry) and "response" in each.known for each in unfolded(Row(0, dict(record))))
