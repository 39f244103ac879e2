"""Finds the tables of a text: in Markdown, in LaTeX and, where their titles are known, in plain columns."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from .spans import Span

_MARKDOWN = re.compile(r"^(?=[^\n|]*+\|)[^\n]*+(?:\n(?=[^\n|]*+\|)[^\n]*+)++", re.MULTILINE)
_ARRAY = re.compile(
    r"\\begin\{(?:array|tabular)\}\{(?:[^{}]|\{[^{}]*+\}){0,200}+\}((?:[^\\]++|\\(?!end\{|begin\{).)*+)\\end", re.DOTALL
)
_LINE = re.compile(r"[^\n]+")
_ARRAY_ROW = re.compile(r"(?:[^\\]++|\\[^\\])++|\\\\")
_BAR = re.compile(r"(?<!\\)\|")
_NORM = re.compile(r"\|\|[^|\s][^|\n]{0,40}\|\|")
_NO_CONTENT = re.compile(r"(?:[-|:+=\s\u200b]|\\hline|\\\\)*+")
_HLINE = re.compile(r"\\hline")
_TITLE = re.compile(r"(?<![\\A-Za-z])[A-Za-z]|\\(?!h?phantom|quad|times|text|tiny|small|hline)[A-Za-z]|[α-ω]")
_DRAWN = str.maketrans(dict.fromkeys("│┃║├┤┼╞╡╪╠╣╬┣┫╋", "|") | dict.fromkeys("─━═", "-"))
_PLAIN_TITLES = re.compile(r"^[ \t#]*+[A-Za-z]\w*+(?:[ \t,]++[A-Za-z]\w*+)*+[ \t\r]*+$", re.MULTILINE)
_FIELD = r"""(?:[A-Za-z]++ (?=[0-9]))?(?:"[^"\n]*+"|'[^'\n]*+'|[^\s,]++(?:,[0-9]{3}\b)GROUPS)"""
_PLAIN_VALUE = re.compile(r"""(?:[A-Za-z]++ )?-?[0-9][0-9,]*+[.:]?|["'“].*|[-–—ε]""")
_WORD = re.compile(r"(?<![\\\w])[A-Za-z]\w*+")


class Table(NamedTuple):
    rows: tuple[tuple[Span, ...], ...]
    """The cells of each row. The first row is the header."""
    rules: tuple[Span, ...]
    """Its ruled lines."""
    start: int
    end: int
    latex: bool
    titles: int
    """How many cells of the header have words."""


def find_tables(text: str) -> list[Table]:
    """In order. Lines with bars count even where no rule stands under the first."""
    tables = [table for block in _MARKDOWN.finditer(text) for table in _markdown(text, block)] if "|" in text else []
    tables += [_array(text, *array.span(1)) for array in _ARRAY.finditer(text)] if "\\end" in text else []
    return sorted((table for table in tables if len(table.rows) > 1), key=lambda table: table.start)


def _table(text: str, rows: list[tuple[Span, ...]], rules: list[Span], span: Span, *, latex: bool) -> Table:
    titles = sum(bool(_TITLE.search(text, *cell)) for cell in rows[0]) if rows else 0
    return Table(tuple(rows), tuple(rules), *span, latex, titles)


def _markdown(text: str, block: re.Match[str]) -> list[Table]:
    """The header is the line above the first rule, since a line of prose with bars may precede it."""
    lines = list(_LINE.finditer(text, *block.span()))
    is_rule = [_NO_CONTENT.fullmatch(line[0]) is not None and "-" in line[0] for line in lines]
    first = max(0, is_rule.index(True) - 1) if True in is_rule else 0
    rows = [_cells(line) for line in lines[first:] if not _NO_CONTENT.fullmatch(line[0])]
    rules = [line.span() for line, ruled in zip(lines, is_rule, strict=True) if ruled]
    return [_table(text, rows, rules, (lines[first].start(), block.end()), latex=False)]


def _cells(line: re.Match[str]) -> tuple[Span, ...]:
    without_norms = _NORM.sub(lambda norm: "‖" * len(norm[0]), line[0])
    bars = [-1, *(bar.start() for bar in _BAR.finditer(without_norms)), len(line[0])]
    spans = [(first + 1, last) for first, last in pairwise(bars)]
    first, last = (not line[0][slice(*spans[at])].strip("\u200b\r\t ") for at in (0, -1))
    return tuple((line.start() + start, line.start() + end) for start, end in spans[first : len(spans) - last])


def _array(text: str, start: int, end: int) -> Table:
    rows = []
    for row in _ARRAY_ROW.finditer(text, start, end):
        if not _NO_CONTENT.fullmatch(row[0]):
            bars = [row.start() + at for at, character in enumerate(row[0]) if character == "&"]
            rows.append(tuple(zip([row.start(), *(bar + 1 for bar in bars)], [*bars, row.end()], strict=True)))
    return _table(text, rows, [rule.span() for rule in _HLINE.finditer(text, start, end)], (start, end), latex=True)


def titled_tables(text: str) -> list[Table]:
    return [table for table in find_tables(text) if table.titles > 1]


def tables_of(text: str, names: Collection[str]) -> list[Table]:
    """Also those that are drawn in boxes, or laid out by spaces or commas under all the names.

    Where the names run down the side, the table is turned, so that its first row has the titles.
    """
    tables = [*find_tables(text if text.isascii() else text.translate(_DRAWN)), *_plain(text, set(names))]
    for at, table in enumerate(tables):
        side = [set(_WORD.findall(text, *row[0])) & set(names) for row in table.rows if row]
        if len(names) > 1 and all({name} in side for name in names) and len(set(map(len, table.rows))) == 1:
            tables[at] = table._replace(rows=tuple(zip(*table.rows, strict=True)))
    return sorted(tables, key=lambda table: table.start)


def _plain(text: str, names: set[str]) -> Iterator[Table]:
    for header in _PLAIN_TITLES.finditer(text):
        rows, end = [tuple(word.span() for word in _WORD.finditer(text, *header.span()))], header.end()
        if not names <= {text[slice(*title)] for title in rows[0]}:
            continue
        field = re.compile(_FIELD.replace("GROUPS", "{0}" if "," in header[0] else "*"))
        while line := _LINE.match(text, end + 1):
            cells = tuple(cell.span() for cell in field.finditer(text, *line.span()))
            if not _NO_CONTENT.fullmatch(line[0]):
                if len(rows[0]) - len(cells) not in (0, 1) or not all(_PLAIN_VALUE.fullmatch(text, *c) for c in cells):
                    break
                rows.append(cells)
            end = line.end()
        if len(rows) > 1:
            yield _table(text, rows, [], (header.start(), end), latex=False)


def with_cells_apart(text: str, tables: list[Table]) -> str:
    """The text with a break between any two cells and without the rules, so that each cell reads alone."""
    characters = list(text) if tables else []
    for table in tables:
        for edge in (edge for row in table.rows for start, end in row for edge in (start - 1, end)):
            if text[edge : edge + 1] in ("|", "&"):
                characters[edge] = "│"
        for start, end in table.rules:
            characters[start:end] = " " * (end - start)
    return "".join(characters) or text
