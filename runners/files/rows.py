"""What every file format yields: records, and the text that failed to be one."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import InputError

MAX_RECORD_LENGTH = 64_000_000
"""Characters in one record. Without a limit, one unclosed quote would pull a whole file into memory."""

# Files are decoded with `surrogateescape`, so that one bad byte costs one record and is not lost.
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True, slots=True)
class Row:
    """A record, and the line on which it starts."""

    line: int
    data: dict[str, Any]


@dataclass(frozen=True, slots=True)
class BadRow:
    """Text that is not a usable record."""

    line: int
    raw: str
    error: str


def checked_row(line: int, raw: str, value: Any) -> Row | BadRow:
    """The row for a `value` that was parsed from `raw`."""
    if not raw.isascii() and (found := _UNDECODED.search(raw)):
        return BadRow(line, raw, f"byte 0x{ord(found[0]) - 0xDC00:02x} is not UTF-8; save the file as UTF-8")
    if not isinstance(value, dict):
        return BadRow(line, raw, 'a record must be a JSON object, such as {"response": "..."}')
    return Row(line, value)


def check_length(length: int, line: int) -> None:
    if length > MAX_RECORD_LENGTH:
        raise InputError(f"the record at line {line} is over the limit of {MAX_RECORD_LENGTH:,} characters")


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
