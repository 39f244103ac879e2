"""Cells that a spreadsheet shows rather than runs."""

import re

# Spreadsheets skip blanks and control characters before they look for a formula, and some accept the full-width signs.
_FORMULA = r"[\s\x00-\x1f\ufeff]*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]"
_GUARDED = re.compile(f"'*(?:{_FORMULA})")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")


def inert(text: str) -> str:
    """The text for a CSV cell, with an apostrophe in front if it could start a formula. A number stays a number.

    >>> inert("=1+1"), inert("-5"), inert("-5+A1")
    ("'=1+1", '-5', "'-5+A1")
    """
    return "'" + text if _GUARDED.match(text) and not _NUMBER.fullmatch(text) else text


def as_typed(cell: str) -> str:
    """The text that `inert`, or any program that guards its cells alike, was given.

    >>> as_typed("'-1/2"), as_typed("'tis"), as_typed(inert("'=x"))
    ('-1/2', "'tis", "'=x")
    """
    return cell[1:] if cell.startswith("'") and _GUARDED.match(cell) else cell
