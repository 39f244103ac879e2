"""Records from CSV and TSV, as programs and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from .rows import MAX_RECORD_LENGTH, BadRow, Row, Weigh, checked_row, whole_lines
from .spreadsheet import as_typed

HEADER_SEARCH_LINES = 20
_SEPARATORS = ",\t;|"
_NUMBERS_OR_BRACKETS = re.compile(r"\d(?:,-?\d+)+|[(\[{][^()\[\]{}]*[)\]}]")
_OPEN_QUOTE = (
    "a quote that opens a cell here closes only {} lines on, and each line could be a row; "
    'if the quote is part of the text, put the cell in quotes and write that quote as ""'
)


class Header:
    def __init__(self, titles: list[str]) -> None:
        self.titles, self._names = titles, distinct_names(titles)
        self._named = max((column for column, title in enumerate(titles, 1) if title), default=0)

    def widened(self, width: int) -> "Header":
        return self if width <= len(self.titles) else Header(self.titles + [""] * (width - len(self.titles)))

    def row(self, line: int, cells: Sequence[str], separator: str, raw: str = "") -> Row | BadRow | None:
        """None for an empty row, and for the header again."""
        stripped = [cell.strip() for cell in cells]
        if not any(stripped) or stripped == self.titles:
            return None
        if len(cells) < self._named or any(stripped[len(self.titles) :]):
            advice = f"a cell that holds {separator!r} or a line break needs quotes"
            return BadRow(line, raw, f"the header has {self._named} cells and this row has {len(cells)}; {advice}")
        columns = zip(self._names, self.titles, cells, strict=False)
        return checked_row(
            line, raw, {name: as_typed(cell) for name, title, cell in columns if title or cell}, separator
        )


def read_table(pieces: Iterator[str], weigh: Weigh) -> Iterator[Row | BadRow]:
    """The rows under the header: the line that, with some separator, has the most known column names."""
    csv.field_size_limit(MAX_RECORD_LENGTH)
    lines = whole_lines(pieces)
    top = list(islice(lines, HEADER_SEARCH_LINES))
    index, separator = max(
        ((index, separator) for index in range(len(top)) for separator in _SEPARATORS),
        key=lambda each: header_fit(_titles(top[each[0]], each[1]), each[0], weigh),
    )
    header = Header(_titles(top[index], separator))
    consumed: list[str] = []

    def remembered() -> Iterator[str]:
        for line in chain(top[index + 1 :], lines):
            consumed.append(line)
            yield line

    # A response's leading space is kept, unless the header shows that every separator is followed by one.
    is_spaced = f"{separator} " in top[index]
    reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=is_spaced)
    while True:
        line = index + 2 + reader.line_num
        consumed.clear()
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield from _misquoted(line, consumed, header, separator, error)
            continue
        if cells is None:
            return
        raw = "".join(consumed).rstrip("\r\n")
        if len(consumed) > 1 and _swallows_rows(consumed, separator, len(header.titles)):
            yield BadRow(line, raw, _OPEN_QUOTE.format(len(consumed) - 1))
        elif row := header.row(line, cells, separator, raw):
            yield row


def _misquoted(
    start: int, lines: list[str], header: Header, separator: str, error: csv.Error
) -> Iterator[Row | BadRow]:
    """Many programs write TSV with no quoting at all, and then a quote is text."""
    if separator == "\t" and _each_has(lines, separator, len(header.titles)):
        raws = enumerate((line.rstrip("\r\n") for line in lines), start)
        yield from filter(None, (header.row(line, raw.split(separator), separator, raw) for line, raw in raws))
    else:
        yield BadRow(start, "".join(lines), f"not valid CSV ({error}); check this row's quotes")


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a record of several lines may be several rows, between two quotes that were meant as text."""
    if width < 2 or not _each_has(lines, separator, width):
        return False
    if separator == "\t":
        return True
    # A real cell may have as many commas by chance: in prose or, over a few lines, in numbers and points.
    if sum(not line.isspace() for line in lines) < 3:
        lines = [_NUMBERS_OR_BRACKETS.sub("", line) for line in lines]
    return _each_has([line.replace(f"{separator} ", "") for line in lines], separator, width)


def _each_has(lines: list[str], separator: str, width: int) -> bool:
    return all(line.count(separator) == width - 1 for line in lines if line.strip())


def header_fit(titles: Sequence[str], index: int, weigh: Weigh) -> tuple[int, bool, int, int]:
    """Greatest for the header, above which a title or a note may stand."""
    filled = [title for title in titles if title]
    known = sum(weigh(title) > 0 for title in filled)
    return known, bool(filled) if known else len(filled) > 1, -index, len(filled)


def _titles(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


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
