"""Finds the cells of Markdown and LaTeX tables, each with the titles of its column and its row."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ..math.table_arithmetic import MARKDOWN_TABLE
from .spans import Span

_ARRAY = re.compile(r"\\begin\{(?:array|tabular)\}\{(?:[^{}]|\{[^{}]*\}){0,200}\}(.{0,50000}?)\\end\{\w+\}", re.DOTALL)
_ARRAY_BREAK = re.compile(r"\\\\|&")
_BAR = re.compile(r"(?<!\\)\|")
_DOUBLE_BARS = re.compile(r"\|\|[^|\s][^|\n]{0,40}\|\|")


class Cell(NamedTuple):
    span: Span
    column_title: Span
    row_title: Span
    math: bool
    """It stands in LaTeX mathematics."""


def read_cells(text: str) -> tuple[str, list[Cell]]:
    """The text with a break between any two cells, so that each reads alone, and the cells below the titles."""
    characters, cells = list(text), []
    for rows, math in _tables(text):
        for row in rows:
            for start, end in row:
                for edge in (start - 1, end):
                    if text[edge : edge + 1] in ("|", "&"):
                        characters[edge] = "│"
            if row is not rows[0] and len(row) == len(rows[0]):
                cells += [Cell(span, title, row[0], math) for span, title in zip(row, rows[0], strict=True)]
    for table in MARKDOWN_TABLE.finditer(text) if cells else ():
        rule = text.index("\n", table.start()) + 1
        characters[rule : text.index("\n", rule)] = " " * (text.index("\n", rule) - rule)
    for array in _titled_arrays(text):
        for line in re.compile(r"\\hline").finditer(text, *array.span()):
            characters[line.start() : line.end()] = " " * len(line[0])
    return "".join(characters), sorted(cells)


def _titled_arrays(text: str) -> Iterator[re.Match[str]]:
    for array in _ARRAY.finditer(text) if "\\hline" in text and "\\end" in text else ():
        heading = array[1].replace("\\hline", "").partition("\\\\")[0]
        if "&" in heading and re.search("[A-Za-z]", re.sub(r"\\(?:h?phantom|quad|times|text|tiny|small)", "", heading)):
            yield array


def _tables(text: str) -> Iterator[tuple[list[list[Span]], bool]]:
    for table in MARKDOWN_TABLE.finditer(text) if "|" in text else ():
        title, _, *lines = re.compile(".+").finditer(text, *table.span())
        yield [_markdown_row(line) for line in (title, *lines)], False
    for array in _titled_arrays(text):
        rows: list[list[Span]] = [[]]
        start = array.start(1)
        for mark in _ARRAY_BREAK.finditer(text, *array.span(1)):
            rows[-1].append((start, mark.start()))
            rows += [[]] if mark[0] != "&" else []
            start = mark.end()
        rows[-1].append((start, array.end(1)))
        yield rows, True


def _markdown_row(line: re.Match[str]) -> list[Span]:
    without_norms = _DOUBLE_BARS.sub(lambda norm: "‖" * len(norm[0]), line[0])
    bars = [-1, *(bar.start() for bar in _BAR.finditer(without_norms)), len(line[0])]
    spans = [(first + 1, last) for first, last in pairwise(bars)]
    first, last = (not line[0][slice(*spans[at])].strip("\u200b\r\t ") for at in (0, -1))
    return [(line.start() + start, line.start() + end) for start, end in spans[first : len(spans) - last]]
