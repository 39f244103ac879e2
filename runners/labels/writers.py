"""Rows as JSON Lines, CSV or Parquet, a few at a time."""

import csv
import io
import json
from collections.abc import Iterable
from itertools import islice
from typing import Any

from ..display.terminal import inactive
from ..files.spreadsheet import inert
from ..files.writing import Write
from .formats import Row

_ROWS_IN_A_GROUP = 2_000


class _Sink(io.RawIOBase):
    """A `write` function as the file that the libraries want."""

    def __init__(self, write: Write) -> None:
        self._write = write

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._write(bytes(data))
        return len(data)


def write_json_lines(rows: Iterable[Row], write: Write) -> None:
    for row in rows:
        write(json.dumps(row).encode("ascii") + b"\n")


def write_csv(rows: Iterable[Row], write: Write, *, is_shown: bool) -> None:
    """What goes to a stream `is_shown`: a pipe often ends on a terminal too."""
    with io.TextIOWrapper(io.BufferedWriter(_Sink(write)), encoding="utf-8", newline="") as file:
        # Otherwise a spreadsheet that expects `;` would start a new cell, and perhaps a formula, within a text.
        table = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        for number, row in enumerate(rows):
            if not number:
                table.writerow(row)
            table.writerow(_cell(value, is_shown) for value in row.values())


def _cell(value: Any, is_shown: bool) -> Any:
    if not isinstance(value, str | list):
        return value
    # Readers that are written in C end a cell at a NUL.
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value.replace("\0", "\ufffd")
    return inert(inactive(text) if is_shown else text)


def write_parquet(rows: Iterable[Row], write: Write) -> None:
    import pyarrow
    import pyarrow.parquet

    # A column's values tell its type unless they are all null or empty, as only the table's can be.
    types = {"correct": pyarrow.bool_(), "first_error": pyarrow.int64()}
    types |= {"steps": pyarrow.list_(pyarrow.string()), "labels": pyarrow.list_(pyarrow.bool_())}
    waiting = iter(rows)
    group = list(islice(waiting, _ROWS_IN_A_GROUP))
    schema = pyarrow.schema(
        (each.name, types.get(each.name, pyarrow.string() if each.type == pyarrow.null() else each.type))
        for each in pyarrow.Table.from_pylist(group[:1]).schema
    )
    with pyarrow.parquet.ParquetWriter(_Sink(write), schema) as file:
        while group:
            file.write_table(pyarrow.Table.from_pylist(group, schema))
            group = list(islice(waiting, _ROWS_IN_A_GROUP))
