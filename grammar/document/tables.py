"""Finds the labels that a layout gives its values: the keys of a JSON wrapper, and the headers of a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .spans import Span

_KEY = re.compile(r'"([^"\\\n]{1,60})"\s*+:[ \t]*+"?')
_SYMBOLS = re.compile(r'\[\s*+(?:"[A-Z]"\s*+,?\s*+)++\]')
_MARKDOWN = re.compile(r"^(?=[^\n|]*+\|)[^\n]*+(?:\n(?=[^\n|]*+\|)[^\n]*+)++", re.MULTILINE)
_ARRAY = re.compile(
    r"\\begin\{(?:array|tabular)\}\{(?:[^{}]|\{[^{}]*+\}){0,200}+\}((?:[^\\]++|\\(?!end\{|begin\{).)*+)\\end", re.DOTALL
)
_MARKDOWN_ROW, _MARKDOWN_CELL = re.compile(r"[^\n]+"), re.compile(r"[^|]+")
_ARRAY_ROW, _ARRAY_CELL = re.compile(r"(?:[^\\]++|\\[^\\])++|\\\\"), re.compile(r"&|[^&]+")
_NO_CONTENT = re.compile(r"(?:[-|:+=\s\u200b]|\\hline|\\\\)*+")
_TITLE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]")


@dataclass(frozen=True, slots=True)
class Table:
    rows: tuple[tuple[Span, ...], ...]
    """The cells of each row. The first row is the header."""
    start: int
    end: int


def with_keys(work: str, response: str, start: int) -> str:
    """The work with each JSON key after `start` put back in its place, as `;key: value`."""
    parts, position = [], 0
    for key in _KEY.finditer(response, start, len(work)) if '"' in response else ():
        if not work[key.start() : key.end()].strip("; \n"):
            parts += [work[position : key.start()], f";{key[1]}:".ljust(len(key[0]))]
            position = key.end()
    return "".join([*parts, work[position:]])


def with_lists_of_symbols(work: str, response: str, start: int) -> str:
    """The work with each JSON list of single letters put back, so that it reads as one sequence."""
    parts, position = [], 0
    for listed in _SYMBOLS.finditer(response, start, len(work)):
        parts += [work[position : listed.start()], listed[0]]
        position = listed.end()
    return "".join([*parts, work[position:]])


def find_tables(text: str) -> list[Table]:
    """In order, the Markdown tables and LaTeX arrays whose first row has words."""
    found = [(_markdown_rows(text, *table.span()), table.span()) for table in _MARKDOWN.finditer(text)]
    found += [(_array_rows(text, *array.span(1)), array.span(1)) for array in _ARRAY.finditer(text)]
    tables = [Table(tuple(rows), *span) for rows, span in found]
    titled = [
        table
        for table in tables
        if len(table.rows) > 1 and sum(bool(_TITLE.search(text, *cell)) for cell in table.rows[0]) > 1
    ]
    return sorted(titled, key=lambda table: table.start)


def _markdown_rows(text: str, start: int, end: int) -> Iterator[tuple[Span, ...]]:
    for row in _MARKDOWN_ROW.finditer(text, start, end):
        if not _NO_CONTENT.fullmatch(row[0]):
            first = row.end() - len(row[0].lstrip())
            last = row.start() + len(row[0].rstrip("\u200b\r\t "))
            yield tuple(cell.span() for cell in _MARKDOWN_CELL.finditer(text, first, last))


def _array_rows(text: str, start: int, end: int) -> Iterator[tuple[Span, ...]]:
    for row in _ARRAY_ROW.finditer(text, start, end):
        if not _NO_CONTENT.fullmatch(row[0]):
            bars = [cell.start() for cell in _ARRAY_CELL.finditer(text, *row.span()) if cell[0] == "&"]
            yield tuple(zip([row.start(), *(bar + 1 for bar in bars)], [*bars, row.end()], strict=True))
