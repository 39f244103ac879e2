"""The cells of a text's tables, each with the titles of its column and its row."""

from typing import NamedTuple

from .spans import Span
from .tables import find_tables, with_cells_apart


class Cell(NamedTuple):
    span: Span
    column_title: Span
    row_title: Span
    math: bool
    """It stands in LaTeX mathematics."""


def read_cells(text: str) -> tuple[str, list[Cell]]:
    """The text with each cell apart, and the cells below the titles. An array with no titles is a sum in columns."""
    tables = [
        each for each in find_tables(text) if each.rules and (not each.latex or (each.titles and each.rows[0][1:]))
    ]
    cells = [
        Cell(span, title, row[0], table.latex)
        for table in tables
        for row in table.rows[1:]
        if len(row) == len(table.rows[0])
        for span, title in zip(row, table.rows[0], strict=True)
    ]
    return with_cells_apart(text, tables), sorted(cells)
