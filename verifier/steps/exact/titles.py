"""Pairs what stands in a table's cells with the titles of its column and row."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache

from ....grammar.document.cells import Cell
from ....grammar.document.spans import Span
from ....grammar.math.derivation import Derivation, expression_in
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Name, Node, Statement, rebuilt

_NEXT_FIELD = re.compile(r"[ $*`\\)]*+(?:[|&]|;?\s*\n(?P<key>[a-z]+):)[ $*`\\(]*+")
_RESULT = re.compile(r"\W*(?:result|output|value|simplified)\W*", re.IGNORECASE)
Titles = tuple[Cell, Node | None, Node | None]
"""A cell, and the titles of its column and its row where they are expressions."""


def statements_with_cells(derivation: Derivation, dialect: Dialect) -> Iterator[tuple[int, Statement, Titles | None]]:
    """The statements in order, each with its place in the derivation. A cell's bare value counts as one."""
    statements, variables = derivation.statements, dialect.variables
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
        elif first == stop and isinstance(lone := expression(cell.span, cell.math), Name) and lone.text in variables:
            items.append((min(first, len(statements) - 1), Statement((lone,)), titles))
    return iter(sorted(items, key=lambda item: item[1].start))


def with_title(statement: Statement, title: Node) -> Statement:
    """`title = statement`. The title takes the cell's place in the text, so that the step points at the cell."""
    at = statement.start
    moved = rebuilt(title, lambda node: node.at(at, at))
    return statement.changed(sides=(moved, *statement.sides), relations=("=", *statement.relations))


def result_beside(derivation: Derivation, statement: Statement) -> tuple[Node, bool] | None:
    """The number in the next cell or field, and whether its title calls it a result."""
    text = derivation.text
    for result in derivation.mentions(statement.end, statement.end + 80, 1):
        if gap := _NEXT_FIELD.fullmatch(text, statement.end, result.start):
            at = bisect_right(derivation.cells, result.start, key=lambda cell: cell.span[0]) - 1
            title = gap["key"] or (text[slice(*derivation.cells[at].column_title)] if at >= 0 else "")
            return result, _RESULT.fullmatch(title) is not None
    return None
