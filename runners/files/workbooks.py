"""Records from the sheets of an xlsx workbook, with the cells as the text that CSV would hold."""

import datetime
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from ..errors import InputError
from .datasets import LOG_TASK
from .rows import MAIN, BadRow, Row, Weigh
from .table_files import HEADER_SEARCH_LINES, Header, header_fit

_LONGEST_CELL = 32_767


def is_workbook(archive: ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def read_workbook(file: IO[bytes], weigh: Weigh) -> Iterator[Row | BadRow]:
    """The rows of each visible sheet that has a response, a question or the like; or else of the first."""
    # Formulas are read as well, since one that was never worked out has no value and would pass for an empty cell.
    values, formulas = (_sheets(file, data_only=data_only) for data_only in (True, False))
    tables = []
    for title, sheet in values.items():
        if top := [list(map(str.strip, cells)) for cells in islice(_cells(sheet), HEADER_SEARCH_LINES)]:
            index = max(range(len(top)), key=lambda at: header_fit(top[at], at, weigh))
            tables.append((title, index + 1, Header(top[index])))
    tables = [table for table in tables if MAIN in map(weigh, table[2].titles)] or tables[:1]
    for title, start, header in tables:
        rows = enumerate(zip(_cells(values[title]), _cells(formulas[title]), strict=True), 1)
        for line, (cells, typed) in islice(rows, start, None):
            cells += [""] * (len(header.titles) - len(cells))
            typed += [""] * (len(cells) - len(typed))
            fault = next(filter(None, map(_fault, header.titles, cells, typed, [weigh] * len(cells))), None)
            row = BadRow(line, "\t".join(typed), fault) if fault else header.widened(len(cells)).row(line, cells, "")
            if isinstance(row, Row) and len(tables) > 1:
                row = replace(row, data={LOG_TASK: title} | row.data)
            if row:
                yield row


def _fault(title: str, cell: str, typed: str, weigh: Weigh) -> str | None:
    if typed and not cell and weigh(title) == MAIN and '""' not in typed:
        return f'"{title}" is a formula with no stored value; store it as text, or save the file from a spreadsheet'
    if len(cell) == _LONGEST_CELL and weigh(title) == MAIN:
        return f'"{title}" was cut at {_LONGEST_CELL:,} characters, the most that a cell holds; use JSON Lines or CSV'
    return None


def _sheets(file: IO[bytes], *, data_only: bool) -> dict[str, Any]:
    from openpyxl import load_workbook

    with _explained(), warnings.catch_warnings(action="ignore"):
        book = load_workbook(file, read_only=True, data_only=data_only, keep_links=False)
    for sheet in book.worksheets:
        # Some programs state a wrong size, and openpyxl would stop there.
        sheet.reset_dimensions()
    return {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}


def _cells(sheet: Any) -> Iterator[list[str]]:
    rows = sheet.iter_rows(values_only=True)
    while True:
        # Its warnings are about styles and extensions, which do not matter here.
        with _explained(), warnings.catch_warnings(action="ignore"):
            if (row := next(rows, None)) is None:
                return
        yield list(map(_text, row))


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise InputError(f"is a damaged workbook ({error})") from error


def _text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    match value:
        case None:
            return ""
        case str():
            return str(unescape(value))
        case float():
            return f"{Decimal(repr(value)).normalize():f}"
        case datetime.date() | datetime.time():
            return value.isoformat()
    return str(value)
