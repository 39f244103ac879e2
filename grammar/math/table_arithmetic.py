"""Reads the arithmetic that a Markdown table implies: a row of totals, and columns computed from other columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, permutations

from ..document.tables import find_tables, with_cells_apart
from ..limits import LimitError
from ..tokens.numerals import read_number
from .nodes import Node, Number, Product, Statement, Sum, Unread
from .rationals import Fraction

_VALUE = re.compile(
    r"(?:.*=)?[\s*$\\(€£]*+(?P<minus>[-−]?)[$\\]*(?P<digits>[0-9]++(?:,[0-9]{3})*+(?:\.[0-9]++)?)"
    r"[\s*$\\)\u200b]*+(?:[A-Za-z][A-Za-z ]*+)?[\s*\u200b]*+"
)
_TOTAL = re.compile(r"\W*(?:grand |overall )?(?:totals?|sum)\b[^=+]*", re.IGNORECASE)
_COMPUTED = re.compile(r"total|sum\b|product|remaining|left\b|balance|cumulative|result|[×*=]", re.IGNORECASE)
_NOT_SUMMED = re.compile(
    r"\bper\b|each|unit|rate|price|average|mean|speed|%|/|running|cumulative|balance", re.IGNORECASE
)
_MAX_COLUMNS = 12


@dataclass(frozen=True, slots=True)
class _Cell:
    text: str
    node: Node | None
    value: Fraction


_Row = list[_Cell]


def read_tables(text: str) -> tuple[str, list[Statement]]:
    """The text with the tables' bars turned into breaks, so that each cell reads alone, and what the tables imply."""
    statements: list[Statement] = []
    tables = [table for table in find_tables(text) if table.rules and not table.latex] if "|" in text else []
    for table in tables:
        header, *rows = ([_cell(text, *span) for span in row] for row in table.rows)
        rows = [row for row in rows if len(row) == len(header)]
        if len(header) <= _MAX_COLUMNS:
            body = [row for row in rows if not _TOTAL.fullmatch(row[0].text)]
            statements.extend(_totals(header, rows))
            for column in range(1, len(header)):
                statements.extend(_computed_column(header[column].text, body, column))
    return with_cells_apart(text, tables), statements


def _cell(text: str, start: int, end: int) -> _Cell:
    value = _VALUE.fullmatch(text, start, end) if end - start < 2000 else None
    try:
        number = value and read_number(value["digits"], *value.span("digits"))
    except LimitError:
        number = None
    if value is None or not isinstance(number, Number):
        return _Cell(text[start:end], None, Fraction(0))
    if value["minus"]:
        return _Cell(value[0], Sum(value.start("minus"), number.end, (number,), ("-",)), -number.value)
    return _Cell(value[0], number, number.value)


def _claim(cells: list[_Cell], operator: str, result: _Cell, *, guessed: bool) -> Statement:
    operands = tuple(cell.node for cell in cells if cell.node)
    span = min(node.start for node in operands), max(node.end for node in operands)
    marks = ("+" if operator in "+-" else "*", *operator * (len(operands) - 1))
    calculation = Sum(*span, operands, marks) if operator in "+-" else Product(*span, operands, marks)
    sides = (calculation, result.node or Unread(*span, "no result"))
    return Statement(sides, ("=",), doubtful=frozenset({0} if guessed else ()), displayed=True)


def _totals(header: _Row, rows: list[_Row]) -> Iterator[Statement]:
    marked = [index for index, row in enumerate(rows) if _TOTAL.fullmatch(row[0].text)]
    for first, index in zip([-1, *marked], marked, strict=False):
        for column in range(1, len(header)):
            cells, total = [row[column] for row in rows[first + 1 : index]], rows[index][column]
            values = [cell.value for cell in cells if cell.node]
            if total.node is None or len(values) < 2:
                continue
            if sum(values) != total.value and _NOT_SUMMED.search(header[column].text) and values[-1] == total.value:
                continue  # The last of a running total, said again.
            unread_cells = any(cell.node is None and re.search("[0-9]", cell.text) for cell in cells)
            doubt = unread_cells or len(marked) > 1 or _NOT_SUMMED.search(header[column].text) is not None
            yield _claim(cells, "+", total, guessed=doubt or _some_signs_give(values, total.value))


def _some_signs_give(values: list[Fraction], total: Fraction) -> bool:
    """Whether the total comes out if some rows, such as a discount or a subtotal, are subtracted or skipped."""
    if len(values) > 40:
        return False
    gap = sum(values) - total
    changes = [change for value in values for change in (value, 2 * value)]
    return gap in changes or any(first + second == gap for first, second in combinations(changes, 2))


def _apply(operator: str, values: list[Fraction]) -> Fraction | None:
    if operator == "+":
        return sum(values, Fraction(0))
    first, second = values
    return (
        first - second if operator == "-" else first * second if operator == "*" else first / second if second else None
    )


def _computed_column(title: str, rows: list[_Row], column: int) -> list[Statement]:
    """Find the rule that most rows of a column follow, and claim it of every row."""
    filled = [index for index, row in enumerate(rows) if row[column].node]
    if not filled or all("=" in rows[index][column].text for index in filled):
        return []
    sources = [at for at in range(column) if any(row[at].node for row in rows)]
    # A source is a column and how many rows up: a running total takes the row above.
    rules = [(operator, [(a, 0), (b, 0)]) for a, b in permutations(sources, 2) for operator in "*+-/"]
    rules += [(operator, [(column, 1), (at, 0)]) for at in sources for operator in "+-"]
    rules += [("+", [(at, 0) for at in sources[skip:]]) for skip in (0, 1) if len(sources) - skip > 2]

    def fit(rule: tuple[str, list[tuple[int, int]]], indexes: list[int]) -> list[tuple[int, list[_Cell], bool]]:
        operator, places = rule
        used = ((at, [rows[at - up][source] for source, up in places]) for at in indexes if at >= places[0][1])
        return [
            (at, cells, _apply(operator, [cell.value for cell in cells]) == rows[at][column].value)
            for at, cells in used
            if all(cell.node for cell in cells)
        ]

    best = max(rules, key=lambda rule: sum(holds for *_, holds in fit(rule, filled[:12])), default=None)
    results = fit(best, filled) if best else []
    holding, announced = sum(holds for *_, holds in results), _COMPUTED.search(title) is not None
    if best and 2 * holding >= len(results) and holding >= (1 if announced else 2):
        guessed = holding < 2 or len(results) - holding > 1
        return [_claim(cells, best[0], rows[at][column], guessed=guessed) for at, cells, _ in results]
    if announced and sources:
        nodes = [node for index in filled if (node := rows[index][column].node)]
        return [Statement((Unread(nodes[0].start, nodes[-1].end, "no rule gives this column of the table"),))]
    return []
