"""Tell by its first records which tool wrote a file."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from typing import Any

from ...display.reporting import Reporter
from ...errors import InputError
from ..extensions import format_suffix
from ..fields import FieldMap, candidates
from ..reading import Reader, input_name
from ..rows import BadRow, Row
from ..stored_audits import is_audit
from . import batches, evalscope, inspect_ai, lighteval, lm_eval
from .entries import AnyRow, Entry
from .problems import Problems
from .records import unfolded

# A log may come after a few lines that are no records, such as a warning that was printed into it.
_LEADING_ROWS = 20
_LOGS = (
    *(batches.is_output, lm_eval.is_sample, lm_eval.is_results, inspect_ai.is_log),
    *(lighteval.is_detail, evalscope.is_prediction, evalscope.is_review),
)


def recognised(
    rows: Iterator[Row | BadRow],
    path: str,
    fields: FieldMap,
    problems: Problems,
    reviews: Mapping[str, Mapping[str, Any]],
    reporter: Reporter,
) -> Iterator[AnyRow]:
    """The file's rows, with each record of a log replaced by the responses in it. `reviews` are evalscope's."""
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
    elif first and lighteval.is_detail(first.data):
        found = lighteval.read_details(first, rows, path)
    elif first and (evalscope.is_prediction(first.data) or evalscope.is_review(first.data)):
        if not (reviews or problems.requested or evalscope.is_review(first.data)):
            reporter.note(name, "evalscope's predictions have no gold answers; name the file of their reviews too")
        found = evalscope.read_log(rows, path, reviews)
    for row in found:
        if not isinstance(row, Row) or is_audit(row.data):
            yield row
        elif batches.is_output(row.data):
            yield from problems.join_output(row, name)
        else:
            yield from unfolded(problems.join_record(row, name), fields)


def first_records(paths: Sequence[str], reader: Reader) -> dict[str, Mapping[str, Any]]:
    """Of the files that can be read twice, which a pipe cannot, and quickly, which an .eval log cannot."""
    firsts: dict[str, Mapping[str, Any]] = {}
    for path in paths:
        if os.path.isfile(path) and format_suffix(path) != ".eval":
            # A file's faults are reported when its turn comes.
            with suppress(InputError), closing(reader.rows(path)) as rows:
                if first := _peek(rows)[0]:
                    firsts[path] = first.data
    return firsts


def problem_files(firsts: Mapping[str, Mapping[str, Any]]) -> list[str]:
    """Where one of the files is a batch's output, those that have problems and no responses."""
    if not any(map(batches.is_output, firsts.values())):
        return []
    return [path for path, record in firsts.items() if record and not (is_log(record) or has_response(record))]


def review_files(firsts: Mapping[str, Mapping[str, Any]]) -> dict[str, str]:
    """For each file of evalscope's predictions, that of its reviews: where evalscope put it, or else the only one."""
    predictions = [path for path, record in firsts.items() if evalscope.is_prediction(record)]
    reviews = [path for path, record in firsts.items() if evalscope.is_review(record)]
    only = reviews[0] if len(predictions) == len(reviews) == 1 else None
    return {path: beside for path in predictions if (beside := evalscope.reviews_beside(path) or only)}


def is_log(record: Mapping[str, Any]) -> bool:
    return any(is_kind(record) for is_kind in _LOGS)


def has_response(record: Mapping[str, Any]) -> bool:
    """Under a usual name, or in a nested form."""
    found = unfolded(Row(0, dict(record)), FieldMap({}, lambda note: None))
    return bool(candidates(record, "response")) or any(
        isinstance(each, Entry) and ("response" in each.known or each.sample is not None) for each in found
    )


def _peek(rows: Iterator[Row | BadRow]) -> tuple[Row | None, Iterator[Row | BadRow]]:
    held = []
    for row in islice(rows, _LEADING_ROWS):
        held.append(row)
        if isinstance(row, Row):
            return row, chain(held, rows)
    return None, chain(held, rows)
