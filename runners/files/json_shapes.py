"""JSON that holds its records in another shape: one of pandas's, or a list inside a wrapper."""

from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from .datasets import LOG_TASK, is_dataset_field
from .fields import field_of
from .rows import MAIN, BadRow, Row, Weigh
from .table_files import distinct_names

Record = dict[str, Any]

# These hold lists of objects too, and are one record or a log with a reader of its own.
_NO_WRAPPER = {"choices", "role", "custom_id", "eval", "n-shot", "resps", "model_response", "checker"}
_WRAPPERS = {"results", "data", "records", "rows", "items", "samples", "predictions", "outputs", "responses"}


def reshaped(rows: Iterator[Row | BadRow], weigh: Weigh) -> Iterator[Row | BadRow]:
    """The records inside a file's only object, numbered from 1. Any other file's rows are passed on."""
    held = list(islice(rows, 1))
    if held and isinstance(held[0], Row) and (records := _records(held[0].data, weigh)) is not None:
        held += islice(rows, 1)
        if len(held) == 1:
            return _numbered(records)
    if held and isinstance(held[0], Row) and (titles := _titles(held[0].data, weigh)):
        return (_titled(row, titles) for row in chain(held[1:], rows))
    return chain(held, rows)


def _titles(first: Record, weigh: Weigh) -> dict[str, str]:
    """The names in a header, where the rows are lists and the first is one."""
    titles = [title for place, title in first.items() if place.isdecimal() and isinstance(title, str)]
    is_header = len(titles) == len(first) and MAIN in map(weigh, titles)
    return dict(zip(first, distinct_names(titles), strict=True)) if is_header else {}


def _titled(row: Row | BadRow, titles: Mapping[str, str]) -> Row | BadRow:
    if isinstance(row, BadRow):
        return row
    return Row(row.line, {titles.get(place, place): value for place, value in row.data.items()})


def _numbered(records: list[Any]) -> Iterator[Row | BadRow]:
    for number, record in enumerate(records, 1):
        yield Row(number, record) if isinstance(record, dict) else BadRow(number, str(record), "this is no record")


def _records(whole: Record, weigh: Weigh) -> list[Any] | None:
    if not whole or whole.keys() & _NO_WRAPPER:
        return None
    names, data = whole.get("columns"), whole.get("data")
    if isinstance(names, list) and isinstance(data, list):
        names = distinct_names(list(map(str, names)))
        rows = [dict(zip(names, row, strict=True)) if _has_length(row, len(names)) else row for row in data]
        index = whole.get("index")
        return _indexed(index, rows) if isinstance(index, list) and len(index) == len(rows) else rows
    return _columns(whole, weigh) or _wrapped(whole, weigh) or _by_key(whole, weigh)


def _has_length(row: Any, length: int) -> bool:
    return isinstance(row, list) and len(row) == length


def _columns(whole: Record, weigh: Weigh) -> list[Any] | None:
    """Each field with the values of all records, by index or as a list."""
    columns = list(whole.values())
    main = [column for name, column in whole.items() if weigh(name) == MAIN]
    indexed = {name: column for name, column in whole.items() if isinstance(column, dict) and column}
    index = list(dict.fromkeys(key for column in indexed.values() for key in column))
    is_numbered = all(map(str.isdecimal, index)) and all(isinstance(column, dict) for column in main)
    is_named = len(main) > 1 and all(isinstance(column, dict) and list(column) == index for column in columns)
    if index and (main or len(indexed) == len(whole)) and (is_numbered or (is_named and not any(map(weigh, index)))):
        return _indexed(index, [{name: each[key] for name, each in indexed.items() if key in each} for key in index])
    if main and all(isinstance(column, list) and len(column) == len(columns[0]) for column in columns):
        # A conversation under `prompt`, or a response's `steps`, is a list too.
        is_one_record = any(isinstance(each, dict) for column in main for each in column) or "steps" in whole
        if not is_one_record and any(field_of(name) in ("question", "answer", "problem", "id") for name in whole):
            return [dict(zip(whole, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def _by_key(whole: Record, weigh: Weigh) -> list[Any] | None:
    if any(map(weigh, whole)) or not all(isinstance(record, dict) for record in whole.values()):
        return None
    is_keyed = all(map(str.isdecimal, whole)) or _are_records(list(whole.values()), weigh)
    return _indexed(list(whole), list(whole.values())) if is_keyed else None


def _indexed(index: list[Any], records: list[Any]) -> list[Any]:
    """An index is an id, unless it only counts the rows."""
    by_key = dict(zip(map(str, index), records, strict=True))
    if by_key.keys() == set(places := list(map(str, range(len(index))))):
        return [by_key[place] for place in places]
    return [
        {"id": key} | record if isinstance(record, dict) and "id" not in map(field_of, record) else record
        for key, record in zip(index, records, strict=True)
    ]


def _wrapped(whole: Record, weigh: Weigh) -> list[Any] | None:
    """The wrapper's model and data set hold for its records. Where it has several lists, each is a data set."""
    lists = {}
    for name, value in whole.items():
        is_nest = isinstance(value, dict) and (name.lower() in _WRAPPERS or weigh(name) != MAIN)
        inner = _records(value, weigh) if is_nest else value
        if isinstance(inner, list) and _are_records(inner, weigh):
            lists[name] = inner
    # A record has fields of its own, and perhaps worked examples. A wrapper may have a `prompt` or an `output` too.
    others = [name for name, value in whole.items() if name not in lists and isinstance(value, str | list)]
    members = (each for name in lists if name.lower() in _WRAPPERS for each in lists[name] if isinstance(each, dict))
    if MAIN in map(weigh, others) and not any({"question", "problem"} & set(map(field_of, each)) for each in members):
        return None
    shared = {
        name: value
        for name, value in whole.items()
        if isinstance(value, str) and (field_of(name) in ("model", "task") or is_dataset_field(name))
    }
    return [
        shared | ({LOG_TASK: name} if len(lists) > 1 else {}) | record if isinstance(record, dict) else record
        for name, records in lists.items()
        for record in records
    ] or None


def _are_records(members: list[Any], weigh: Weigh) -> bool:
    return any(isinstance(each, Mapping) and _is_record(each, weigh) for each in members)


def _is_record(member: Mapping[str, Any], weigh: Weigh) -> bool:
    is_message = "role" in member or "from" in member or ("type" in member and "content" in member)
    return not is_message and ("custom_id" in member or any(weigh(name) == MAIN for name in member))
