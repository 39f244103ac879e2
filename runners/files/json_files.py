"""Records from JSON Lines and from JSON documents, one at a time."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile
from json import JSONDecodeError
from typing import Any

from ..errors import InputError
from . import exact_json
from .rows import BadRow, Row, check_length, checked_row, whole_lines

_BETWEEN_RECORDS = re.compile(r"[\s,]*")
# A token cut by the end of the buffer, such as `-Infinit` or `\ud83d\ude0`, is reported at most this far back.
_LONGEST_TOKEN = 16
_BLOCK = 1 << 16
_INSPECT_LOG = re.compile(r'\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":')


def is_document(lines: Iterable[str]) -> bool:
    """Whether a file that begins with these non-blank lines is a JSON document rather than JSON Lines."""
    from_bracket = dropwhile(lambda line: not line.lstrip().startswith(("{", "[")), lines)
    first, second = next(from_bracket, "").strip(), next(from_bracket, "")
    if _INSPECT_LOG.match(first):
        return True
    if first.startswith("["):
        return first == "[" or first[1:].lstrip().startswith(("{", "[")) or not second
    return first.startswith("{") and not first.endswith("}") and second[:1] not in ("", "{")


def read_lines(pieces: Iterator[str]) -> Iterator[Row | BadRow]:
    for number, line in enumerate(whole_lines(pieces), 1):
        # Files joined with `cat` keep each one's byte-order mark.
        raw = line.rstrip("\r\n").removeprefix("\ufeff")
        if not raw or raw.isspace():
            continue
        try:
            yield checked_row(number, raw, exact_json.loads(raw))
        except JSONDecodeError as error:
            yield BadRow(number, raw, f"not valid JSON at column {error.colno}: {_complaint(error)}")


def read_document(pieces: Iterator[str]) -> Iterator[Row | BadRow]:
    """The members of an array, or objects that follow one another.

    This walks the standard decoder along a buffer, since the streaming parsers built on YAJL alter lone surrogates
    and cannot read very long integers.
    """
    buffer = _Buffer(pieces)
    in_array, has_lists = False, None
    while character := buffer.skip_to_record():
        if character == ("]" if in_array else "["):
            in_array = not in_array
            buffer.take(buffer.position + 1)
            has_lists = None
        elif _INSPECT_LOG.match(buffer.text, buffer.position):
            yield from _read_inspect_log(buffer)
        else:
            has_lists = character == "[" if has_lists is None else has_lists
            yield _read_record(buffer, takes_lists=has_lists)
    if in_array and not buffer.abandoned:
        yield BadRow(buffer.line, "", "the file ends before its closing ]; it may have been cut short")


def _read_inspect_log(buffer: "_Buffer") -> Iterator[Row | BadRow]:
    """The log's header, alone and then with each sample in turn: as one record, a log would be over the limit."""
    header: dict[str, Any] = {}
    line = buffer.line
    buffer.take(buffer.position + 1)
    try:
        while buffer.skip_to_record() == '"':
            name, _ = _take_value(buffer)
            if buffer.skip_to_record() == ":":
                buffer.take(buffer.position + 1)
            if buffer.skip_to_record() != "[" or name != "samples":
                header[name], _ = _take_value(buffer)
                continue
            yield Row(line, dict(header))
            buffer.take(buffer.position + 1)
            while buffer.skip_to_record() not in ("]", ""):
                row = _read_record(buffer)
                yield Row(row.line, header | {"samples": [row.data]}) if isinstance(row, Row) else row
            buffer.take(buffer.position + 1)
    except JSONDecodeError as error:
        raise InputError(f"not valid JSON after line {buffer.line}: {_complaint(error)}") from error
    yield Row(line, header)
    if buffer.skip_to_record() == "}":
        buffer.take(buffer.position + 1)
    elif not buffer.abandoned:
        yield BadRow(buffer.line, "", "the log ends before its closing }; it may have been cut short")


def _read_record(buffer: "_Buffer", *, takes_lists: bool = False) -> Row | BadRow:
    line = buffer.line
    try:
        value, raw = _take_value(buffer)
    except JSONDecodeError as error:
        where = line + buffer.text.count("\n", buffer.position, error.pos)
        raw = buffer.take_damaged_record()
        rest = "; the rest of the file is kept as one invalid record" if buffer.abandoned else ""
        return BadRow(where, raw, f"not valid JSON: {_complaint(error)}{rest}")
    if takes_lists and isinstance(value, list):
        # Rows with no names, as in pandas's `values`. Their places name them.
        value = {str(place): each for place, each in enumerate(value)}
    return checked_row(line, raw, value)


def _take_value(buffer: "_Buffer") -> tuple[Any, str]:
    """The next value and its text. Raises `JSONDecodeError`."""
    while True:
        try:
            value, end = exact_json.load_at(buffer.text, buffer.position)
        except JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or error.pos >= len(buffer.text) - _LONGEST_TOKEN
            if cut and buffer.extend():
                continue
            raise
        if end < len(buffer.text) or not buffer.extend():
            return value, buffer.take(end)


def _complaint(error: JSONDecodeError) -> str:
    return (error.msg[0].lower() + error.msg[1:]).removesuffix(" at").removesuffix(" starting")


class _Buffer:
    """The part of a document that has been read from the file but not yet taken."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._gap = ""
        self.text = ""
        self.position = 0
        self.line = 1
        self.abandoned = False

    def extend(self) -> bool:
        """Double what is left, so that retrying a long record stays linear. False at the end of the file."""
        parts = [self.text[self.position :]]
        check_length(len(parts[0]), self.line)
        wanted = max(_BLOCK, len(parts[0]))
        while wanted > 0 and (piece := next(self._pieces, "")):
            parts.append(piece)
            wanted -= len(piece)
        if len(parts) == 1:
            return False
        self.text, self.position = "".join(parts), 0
        return True

    def take(self, end: int) -> str:
        taken = self.text[self.position : end]
        self.position = end
        self.line += taken.count("\n")
        return taken

    def skip_to_record(self) -> str:
        """Move to the next character that matters and return it, or "" at the end of the file."""
        self._gap = ""
        while True:
            if gap := _BETWEEN_RECORDS.match(self.text, self.position):
                self._gap = self._gap[-_BLOCK:] + self.take(gap.end())
            if self.position < len(self.text) or not self.extend():
                return self.text[self.position : self.position + 1]

    def take_damaged_record(self) -> str:
        """Take all up to the next bracket that is indented as this record is, or else the rest of the file."""
        indent = self._gap.rpartition("\n")[2]
        opening = re.compile(f"\n{re.escape(indent)}[{{[]")
        while not (found := opening.search(self.text, self.position)):
            if not self.extend():
                self.abandoned = True
                return self.take(len(self.text))
        return self.take(found.start())
