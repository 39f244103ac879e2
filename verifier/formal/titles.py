"""Pairs what stands in a table's cells with the titles of its column and row."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from ...grammar.cells import Cell
from ...grammar.derivation import Derivation, expression_in
from ...grammar.dialect import Dialect
from ...grammar.envelope import Span
from ...grammar.nodes import Node, Statement

Titles = tuple[Cell, Node | None, Node | None]
"""A cell, and the titles of its column and its row where they are expressions."""


def statements_with_cells(derivation: Derivation, dialect: Dialect) -> Iterator[tuple[int, Statement, Titles | None]]:
    """The statements in order, each with its place in the derivation. A cell's bare value counts as one."""
    statements = derivation.statements
    starts = [statement.start for statement in statements]
    items: list[tuple[int, Statement, Titles | None]] = [(at, each, None) for at, each in enumerate(statements)]

    @cache
    def expression(span: Span, math: bool) -> Node | None:
        return expression_in(derivation.text, span, dialect, math=math) if span[1] - span[0] < 400 else None

    for cell in derivation.cells:
        if cell.span == cell.row_title:
            continue
        first, stop = (bisect_left(starts, edge) for edge in cell.span)
        values = derivation.mentions(*cell.span)
        titles = cell, expression(cell.column_title, cell.math), expression(cell.row_title, cell.math)
        if stop - first == 1:
            items[first] = first, statements[first], titles
        elif first == stop and len(values) == 1:
            items.append((min(first, len(statements) - 1), Statement((values[0],)), titles))
    return iter(sorted(items, key=lambda item: item[1].start))
