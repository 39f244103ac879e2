"""Reads arithmetic set out in columns, as plain lines or as a LaTeX array."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Final

from ..limits import MAX_TOKENS, LimitError
from ..math.nodes import Node, Number, Product, Statement, Sum, Unread
from ..math.rationals import Fraction
from ..tokens.numerals import read_number
from .spans import Span

_RULE = re.compile(r"[ \t\u200b]*+[+=]?[ \t]*(?:[-_─—–‾=━]{2,}+[ \t]*)++[\u200b\r]*+")
_TWO_ROWS = re.compile(
    r"\n[ \t\u200b]*+[-+−–×xX*]?[ \t]*+\$?[0-9][0-9,. ]*+(?<!\. )(?:[(←<#A-Za-z][^\n]{0,60}"
    r"|[-+×])?\u200b?\r?\n[ \t]*+[-+=_─—–‾━×x0-9]"
)
_ADDS = re.compile(r"\b(?:add|adding|sum|summing)\b[^\n]*:\s*\Z", re.IGNORECASE)
_ROW = re.compile(
    r"[ \t\u200b]*+(?:[A-Za-z]{2}[A-Za-z ]{0,30}?:? {2,}+)?"
    r"(?P<operator>[-+−–×xX*=]?)[ \t]*+\$?(?P<digits>[0-9][0-9,]*+(?: [0-9](?![0-9]))*+(?:\.[0-9]++)?)"
    r"[ \t]*+(?P<trailing>[-+×x](?=\s*$))?(?P<remark>(?:[(←<#A-Za-z].*)?)[\s\u200b]*"
)
_ARRAY = re.compile(r"\\begin\{(?:array|tabular)\}\{(?:[^{}]|\{[^{}]*\}){0,200}\}(.{0,20000}?)\\end\{\w+\}", re.DOTALL)
_ARRAY_ROW = re.compile(r"\\hline|(?:[^\\]|\\(?!\\|hline))+|\\\\")
_ARRAY_LAYOUT = re.compile(r"\\(?:h?phantom|hspace)\{[^{}]*\}|\\(?:q?quad|[,;:! ]|text|mathbf|underline)|[&{}\s\u200b]")
_OPERATORS: Final = {"−": "-", "–": "-", "×": "*", "x": "*", "X": "*", "=": ""}


@dataclass(frozen=True, slots=True)
class _Row:
    operator: str
    number: Number
    span: Span
    remark: str = ""


_Line = _Row | Span | None
"""A number, a rule, or anything else."""


def read_columns(text: str) -> tuple[list[Statement], list[Span]]:
    """The statements that columns make, and the spans that they take up."""
    blocks: list[list[_Line]] = []
    if ("---" in text or "===" in text or _TWO_ROWS.search(text)) and text.count("\n") < MAX_TOKENS:
        lines = [_line(text, *found.span()) for found in re.finditer(r"^.*$", text, re.MULTILINE)]
        blocks += [list(block) for is_part, block in groupby(lines, key=lambda line: line is not None) if is_part]
    statements, spans = [], []
    for block in blocks:
        first, last = [line.span if isinstance(line, _Row) else line for line in (block[0], block[-1])]
        if found := _statements(block) or _unruled(block, text):
            statements += found
            spans += [(first[0], last[1])] if first and last else []
    for array in _ARRAY.finditer(text) if "\\hline" in text and "\\end" in text else ():
        if "\\hline" in array[1] and "=" not in array[1]:
            rows = _array_rows(text, *array.span(1))
            unread = Statement((Unread(*array.span(), "an array that is no sum, difference or product"),))
            statements += (None not in rows and _statements(rows)) or [unread]
            spans.append(array.span())
    return statements, sorted(spans)


def _line(text: str, start: int, end: int) -> _Line:
    if _RULE.fullmatch(text, start, end):
        return start, end
    row = _ROW.fullmatch(text, start, end)
    return row and _row(row, (start, end), row.span("digits"))


def _row(row: re.Match[str], span: Span, digits: Span) -> _Row | None:
    operator = row["operator"] or row["trailing"] or ""
    try:
        number = read_number(re.sub("[ ,]", "", row["digits"]), *digits)
    except LimitError:
        return None
    return _Row(_OPERATORS.get(operator, operator), number, span, row["remark"])


def _array_rows(text: str, start: int, end: int) -> list[_Line]:
    rows: list[_Line] = []
    for part in _ARRAY_ROW.finditer(text, start, end):
        plain = _ARRAY_LAYOUT.sub("", part[0].replace("\\times", "×"))
        if part[0] == "\\hline":
            rows.append(part.span())
        elif plain not in ("", "\\\\"):
            row = _ROW.fullmatch(plain)
            rows.append(row and _row(row, part.span(), part.span()))
    return rows


def _statements(block: list[_Line]) -> list[Statement]:
    groups = [[line for line in lines if isinstance(line, _Row)] for _, lines in groupby(block, key=type)]
    groups = [group for group in groups if group]
    if len(groups) < 2 or len(groups[0]) < 2:
        return []
    operands = _without_carries(groups[0], groups[1][0])
    if operands[-1].operator == "*":
        return _multiplication(operands, groups[1:])
    statements = []
    for group in groups[1:]:
        statements.append(_claim(_total(operands), group[0], guessed=len(groups) > 2 or len(group) > 1))
        operands = group
    return statements


def _unruled(block: list[_Line], text: str) -> list[Statement]:
    """A column with no rule under it: one that ends in `= total`, or that the line before says to add."""
    rows = [line for line in block if isinstance(line, _Row) and not line.remark]
    if len(rows) < max(len(block), 3) or any(row.operator == "*" for row in rows):
        return []
    if text[slice(*rows[-1].span)].lstrip().startswith("="):
        return [_claim(_total(rows[:-1]), rows[-1])]
    start = rows[0].span[0]
    if not _ADDS.search(text, max(0, start - 200), start) or any(row.operator == "-" for row in rows):
        return []
    if sum(row.number.value for row in rows[:-1]) == rows[-1].number.value:
        return [_claim(_total(rows[:-1]), rows[-1])]
    return [Statement((_total(rows),), displayed=True)]


def _without_carries(rows: list[_Row], result: _Row) -> list[_Row]:
    """A first row of ones and zeros holds carries, unless it is needed to make the result."""
    first = rows[0]
    if len(rows) < 3 or first.operator:
        return rows
    if "carr" in first.remark.lower():
        return rows[1:]
    total = sum(-row.number.value if row.operator == "-" else row.number.value for row in rows)
    is_carries = set(first.number.text) <= set("01") and total - first.number.value == result.number.value
    return rows[1:] if is_carries or rows[-1].operator == "*" else rows


def _total(rows: list[_Row]) -> Node:
    signs = tuple("-" if row.operator == "-" else "+" for row in rows)
    return Sum(rows[0].number.start, rows[-1].number.end, tuple(row.number for row in rows), signs)


def _claim(calculation: Node, result: _Row, *, guessed: bool = False) -> Statement:
    number = result.number
    value = Sum(number.start, number.end, (number,), ("-",)) if result.operator == "-" else number
    return Statement((calculation, value), ("=",), doubtful=frozenset({0} if guessed else ()), displayed=True)


def _times(first: Node, second: Node, span: Span) -> Node:
    return Product(*span, (first, second), ("*", "*"))


def _multiplication(operands: list[_Row], groups: list[list[_Row]]) -> list[Statement]:
    """The product, and each partial product: one for each digit of the multiplier, shifted or not."""
    top, bottom = operands[-2].number, operands[-1].number
    finished = len(groups[-1]) == 1
    product = _claim(_times(top, bottom, (top.start, bottom.end)), groups[-1][0], guessed=not finished)
    if len(groups) == 1 and finished:
        return [product]
    partials = groups[0]
    digits = [(int(digit), place) for place, digit in enumerate(reversed(bottom.text.replace(".", "")))]
    if len(partials) != len(digits):
        digits = [(digit, place) for digit, place in digits if digit]
    statements = [product] if finished else []
    if len(partials) != len(digits) or len(groups) > 2 or top.places or bottom.places:
        span = partials[0].span[0], partials[-1].span[1]
        return [*statements, Statement((Unread(*span, "partial products that match no digits of the multiplier"),))]
    written = {row.number.value for row in partials}
    if sum(top.value * digit * 10**place in written for digit, place in digits[1:]) * 2 >= len(digits) - 1:
        digits = [(digit * 10**place, 0) for digit, place in digits]
    expected = [top.value * digit for digit, _ in digits]
    if sum(row.number.value == value for row, value in zip(partials[::-1], expected, strict=True)) > len(partials) / 2:
        partials = partials[::-1]
    for row, (digit, _) in zip(partials, digits, strict=True):
        span = row.number.start, row.number.end
        factor = Number(*span, Fraction(digit), bottom.text if digit.bit_length() > 1000 else str(digit))
        shifted_wrongly = row.number.value and (top.value * digit / row.number.value).limit_denominator(10**9)
        guessed = bool(shifted_wrongly) and set(str(shifted_wrongly)[:40]) <= set("10/")
        statements.append(_claim(_times(top, factor, span), row, guessed=guessed))
    return statements
