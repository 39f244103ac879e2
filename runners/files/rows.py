"""What every file format yields: records, and the text that failed to be one."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from ..errors import InputError

MAX_RECORD_LENGTH = 64_000_000
"""Characters in one record. Without a limit, one unclosed quote would pull a whole file into memory."""

# Files are decoded with `surrogateescape`, so that one bad byte costs one record and is not lost.
_UNDECODED = re.compile("[\udc80-\udcff]")

Weigh: TypeAlias = Callable[[str], int]
"""How much a name suggests a record's field: not at all, as `KNOWN`, or as `MAIN`, which holds its content."""

KNOWN, MAIN = 1, 2


class NoRecordsError(InputError):
    """The file is empty."""


@dataclass(frozen=True, slots=True)
class Row:
    """A record, and the line on which it starts."""

    line: int
    data: dict[str, Any]
    separator: str | None = None
    """Set where the values are a table's cells, and so all text. A sheet's is empty."""


@dataclass(frozen=True, slots=True)
class BadRow:
    """Text that is not a usable record."""

    line: int
    raw: str
    error: str


def checked_row(line: int, raw: str, value: Any, separator: str | None = None) -> Row | BadRow:
    """The row for a `value` that was parsed from `raw`."""
    if not raw.isascii() and (found := _UNDECODED.search(raw)):
        advice = "name the file's encoding, as in --encoding cp1252"
        return BadRow(line, raw, f"byte 0x{ord(found[0]) - 0xDC00:02x} is not UTF-8; {advice}")
    if not isinstance(value, dict):
        return BadRow(line, raw, 'a record must be a JSON object, such as {"response": "..."}')
    return Row(line, value, separator)


def check_length(length: int, line: int) -> None:
    if length > MAX_RECORD_LENGTH:
        limit = f"the limit of {MAX_RECORD_LENGTH:,} characters, which a JSON object around many records has too"
        raise InputError(f"the record at line {line} is over {limit}")


def whole_lines(pieces: Iterable[str]) -> Iterator[str]:
    """Join the pieces in which long lines are read."""
    line, number = "", 1
    for piece in pieces:
        line += piece
        check_length(len(line), number)
        if line.endswith(("\n", "\r")):
            yield line
            line, number = "", number + 1
    if line:
        yield line
