"""Records from CSV and TSV, as programs and spreadsheets save them."""

import csv
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

from .rows import MAX_RECORD_LENGTH, BadRow, Row, checked_row, whole_lines
from .spreadsheet import as_typed

HEADER_SEARCH_LINES = 20
_SEPARATORS = ",\t;|"


def read_table(pieces: Iterator[str], is_field: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    """The rows under the header. `is_field` recognises the column names that a header is likely to have."""
    csv.field_size_limit(MAX_RECORD_LENGTH)
    lines = whole_lines(pieces)
    top = list(islice(lines, HEADER_SEARCH_LINES))
    index, separator = _find_header(top, is_field)
    header = _cells(top[index], separator)
    names = distinct_names(header)
    named = max((column for column, cell in enumerate(header, 1) if cell), default=0)

    consumed: list[str] = []

    def remembered() -> Iterator[str]:
        for line in chain(top[index + 1 :], lines):
            consumed.append(line)
            yield line

    # A response's leading space is kept, unless the header shows that every separator is followed by one.
    reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=f"{separator} " in top[index])
    while True:
        line = index + 2 + reader.line_num
        consumed.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield BadRow(line, "".join(consumed), f"not valid CSV ({error}); check this row's quotes")
            continue
        if cells is None:
            return
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped == header:
            continue
        raw = "".join(consumed).rstrip("\r\n")
        if len(cells) < named or any(stripped[len(names) :]):
            advice = f"a cell that holds {separator!r} or a line break needs quotes"
            yield BadRow(line, raw, f"the header has {named} cells and this row has {len(cells)}; {advice}")
        else:
            columns = zip(names, header, cells, strict=False)
            yield checked_row(line, raw, {name: as_typed(cell) for name, title, cell in columns if title or cell})


def _find_header(lines: list[str], is_field: Callable[[str], bool]) -> tuple[int, str]:
    """The line and separator that give the most known column names; a title or a note may stand above it."""

    def fit(candidate: tuple[int, str]) -> tuple[int, bool, int, int]:
        index, separator = candidate
        cells = [cell for cell in _cells(lines[index], separator) if cell]
        known = sum(map(is_field, cells))
        return known, bool(cells) if known else len(cells) > 1, -index, len(cells)

    return max(((index, separator) for index in range(len(lines)) for separator in _SEPARATORS), key=fit)


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def distinct_names(header: list[str]) -> list[str]:
    """A name for every column, so that none is lost.

    >>> distinct_names(["", "note", "note"])
    ['column 1', 'note', 'note#2']
    """
    seen: Counter[str] = Counter()
    names = []
    for column, title in enumerate(header, 1):
        name = title or f"column {column}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}#{seen[name]}")
    return names
