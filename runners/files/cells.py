"""What a table's cells mean. They are all text, so a missing value, a decimal comma or a list has to be recognised."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .fields import FieldMap, is_missing
from .literals import listed_texts
from .rows import BadRow, Row
from .stored_audits import is_exported

SURVEYED_ROWS = 200
"""What a column's cells mean is decided from so many."""

_MAYBE_MISSING = {"none", "null", "nil", "na", "-", "--", "–", "—", "?", "missing"}
_NUMBER = re.compile(r"[-+−–(]?[$€£]?-?\d[\d.,'’\s]*(?:[eE][-+]?\d+)?\s?[%€]?[-)]?")
_COMMA_NUMBER = re.compile(
    r"(?P<start>[-+−–]?[$€£]?)(?P<whole>\d+|\d{1,3}(?:[.\s]\d{3})+),(?P<rest>\d+(?:[eE][-+]?\d+)?\s?[%€]?)"
)
_ACCOUNTING = re.compile(r"\(([$€£]?(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?)\)|([\d.,]+)-")
_SWISS_GROUPS = re.compile(r"-?\d{1,3}(?:['’]\d{3})+(?:\.\d+)?")
_GROUPED = r"[-+−–]?[$€£]?[1-9]\d{{0,2}}(?:{}\d{{3}})+\s?[%€]?"
_COMMA_GROUPS, _POINT_GROUPS = (re.compile(_GROUPED.format(mark)) for mark in (",", r"\."))
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d[T ]00:00:00|\d\d?-{_MONTH}|{_MONTH}-\d\d")


def interpreted(rows: Iterator[Row | BadRow], fields: FieldMap, note: Callable[[str], None]) -> Iterator[Row | BadRow]:
    """The rows with their values as JSON would have held them. Those that are no table's are passed on."""
    for row in rows:
        # What `quus export` wrote needs no interpreting.
        if isinstance(row, Row) and row.separator is not None and not is_exported(row.data):
            top = [row, *islice(rows, SURVEYED_ROWS - 1)]
            table = _Table([each.data for each in top if isinstance(each, Row)], row.separator, fields, note)
            yield from map(table.interpreted, chain(top, rows))
            return
        yield row


class _Table:
    def __init__(
        self, top: list[dict[str, Any]], separator: str, fields: FieldMap, note: Callable[[str], None]
    ) -> None:
        columns = {name: [row[name].strip() for row in top if name in row] for name in top[0]}
        self._meanings = {name: meaning for name in columns if (meaning := fields.meaning(name))}
        self._golds = {
            name: _Golds(columns[name], separator, note)
            for name, meaning in self._meanings.items()
            if meaning == "answer"
        }
        # One response may be a list, as where the gold is one or the problem is formal. Then it stays text.
        wants_a_list = any(len(listed_texts(cell) or ()) > 1 for name in self._golds for cell in columns[name]) or any(
            cell.startswith("{") for name in columns if fields.meaning(name) == "problem" for cell in columns[name]
        )
        self._lists = {
            name
            for name, cells in columns.items()
            if fields.meaning(name) in ("response", "thinking", "finish_reason")
            and (filled := [cell for cell in cells if cell and not is_missing(cell)])
            and all(listed_texts(cell) is not None for cell in filled)
            and not (wants_a_list and not name.strip().lower().endswith("s"))
        }
        for name in self._lists:
            if self._meanings[name] == "response":
                note(f'each cell of "{name}" is a list, and is read as several responses')

    def interpreted(self, row: Row | BadRow) -> Row | BadRow:
        if isinstance(row, BadRow):
            return row
        try:
            return replace(row, data={name: self._value(name, cell) for name, cell in row.data.items()})
        except InputError as error:
            return BadRow(row.line, _raw(row.data, row.separator), str(error))

    def _value(self, name: str, cell: str) -> Any:
        if name not in self._meanings:
            return cell
        if name in self._golds:
            return self._golds[name].value(cell)
        if is_missing(cell):
            return None
        if name in self._lists and (members := listed_texts(cell)) is not None:
            return members
        return cell if self._meanings[name] in ("response", "thinking", "question", "problem") else cell.strip()


def _raw(cells: Mapping[str, str], separator: str | None) -> str:
    return (separator or "\t").join(cells.values())


class _Golds:
    """A column of gold answers, and what its first cells show about the others."""

    def __init__(self, cells: list[str], separator: str, note: Callable[[str], None]) -> None:
        filled = [cell for cell in cells if cell and not is_missing(cell) and cell.lower() not in _MAYBE_MISSING]
        self._note, self._has_semicolons = note, separator == ";"
        # (3,4) is a point.
        numbers = (
            cell for cell in filled if _NUMBER.fullmatch(cell) and (cell[0] != "(" or _ACCOUNTING.fullmatch(cell))
        )
        self._are_numbers = bool(filled) and list(numbers) == filled
        self._has_bare_numbers = self._are_numbers and not all(cell.startswith("(") for cell in filled)
        # 1.234 and 1,234 could be either, and show nothing.
        self._has_points = any(re.search(r"\d\.\d", cell) for cell in filled if not _may_group_by_points(cell))
        self._has_commas = any(_COMMA_NUMBER.fullmatch(cell) for cell in filled if not _COMMA_GROUPS.fullmatch(cell))

    def value(self, cell: str) -> str:
        """Raises `InputError` where the file does not tell what the cell means."""
        text = cell.strip()
        if text.lower() in _MAYBE_MISSING and not is_missing(text):
            if not self._are_numbers:
                self._note(f'the gold "{text}" is read as an answer; where it means that there is none, empty the cell')
                return cell
            self._note(
                f'the gold "{text}" is read as missing, as the others are numbers; in JSON it would be an answer'
            )
            return ""
        if _DATE.fullmatch(text):
            raise InputError(
                "the gold is a date, as a spreadsheet makes of 1/2; format the column as text and retype it"
            )
        if _SWISS_GROUPS.fullmatch(text):
            return re.sub("['’]", "", text)
        if self._has_bare_numbers and (negative := _ACCOUNTING.fullmatch(text)):
            self._note("a gold such as (5) or 5- is read as negative, as the others are plain numbers")
            cell = text = f"-{negative[1] or negative[2]}"
        return cell if self._has_points else self._with_a_point(text) or cell

    def _with_a_point(self, text: str) -> str | None:
        """None where the cell has no decimal comma."""
        uses_commas = self._has_semicolons and self._are_numbers and self._has_commas
        if self._are_numbers and self._has_commas and _POINT_GROUPS.fullmatch(text):
            if not uses_commas:
                raise InputError(f'the point in the gold "{text}" may group thousands, as others have a decimal comma')
            return text.replace(".", "")
        if not (parts := _COMMA_NUMBER.fullmatch(text)):
            return None
        number = f"{parts['start']}{re.sub(r'[^0-9]', '', parts['whole'])}.{parts['rest']}"
        is_grouped = _COMMA_GROUPS.fullmatch(text)
        if uses_commas or (self._has_semicolons and self._are_numbers and not is_grouped):
            self._note("the gold answers have decimal commas: 7,5 is read as 7.5")
            return number
        if self._has_semicolons or (self._are_numbers and (self._has_commas or not is_grouped)):
            other = text.replace(",", "" if is_grouped else ", ")
            raise InputError(f'the gold "{text}" may have a decimal comma; write it as "{number}" or as "{other}"')
        return None


def _may_group_by_points(cell: str) -> bool:
    return bool(_POINT_GROUPS.fullmatch(cell) or _COMMA_NUMBER.fullmatch(cell))
