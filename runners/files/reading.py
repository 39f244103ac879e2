"""Open an input, tell its format, and stream its rows."""

import io
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from ..errors import InputError, UsageError
from .compression import unpacked
from .eval_files import read_archive
from .extensions import JSON, TABLES, format_suffix
from .json_files import is_document, read_document, read_lines
from .parquet_files import read_parquet
from .rows import BadRow, Row
from .table_files import read_table

STANDARD_STREAM = "-"
_TELLING_LINES = 5
# Inside a quoted CSV cell, the quote would be doubled.
_JSON_RECORD = re.compile(r'\{"[^"]')
_PARQUET_MAGIC = b"PAR1"
ARCHIVE_MAGIC = b"PK\x03\x04"
# A JSON array may be one line of any length, so lines are read in pieces.
_PIECE_LENGTH = 1 << 20


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else path


def checked_inputs(paths: Sequence[str]) -> dict[str, os.stat_result]:
    """Each input's status. A mistyped last name should not come to light after an hour's work on the first."""
    statuses = {}
    for path in paths:
        try:
            statuses[path] = os.fstat(0) if path == STANDARD_STREAM else os.stat(path)
        except OSError as error:
            raise UsageError(f"cannot read {input_name(path)}: {error.strerror}") from error
        if stat.S_ISDIR(statuses[path].st_mode):
            raise UsageError(f"{path} is a folder; name the files in it, as in {os.path.join(path, '*.jsonl')}")
    return statuses


def open_input(path: str) -> io.BufferedReader:
    try:
        if path == STANDARD_STREAM:
            return open(0, "rb", closefd=False)
        # With no name, the content tells the compression: a download is often unpacked and still ends in .gz.
        with open(path, "rb") as named:
            return open(os.dup(named.fileno()), "rb")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def read_rows(file: io.BufferedReader, path: str, is_field: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    """Every record of a file. Where the file breaks off, the last row is a bad one that says so."""
    line = 0
    try:
        for row in _decode(file, path, is_field):
            line = row.line
            yield row
    except (OSError, InputError, UsageError) as error:
        # A missing extra costs only the files that need it.
        cause = str(error) if isinstance(error, InputError | UsageError) else f"damaged or cut short ({error})"
        if not line:
            raise InputError(cause) from error
        yield BadRow(line + 1, "", f"{cause}; the rest of the file was not read")
    if not line:
        raise InputError("has no records")


def _decode(file: io.BufferedReader, path: str, is_field: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    content = unpacked(file)
    magic = content.peek(4)[:4]
    if magic in (_PARQUET_MAGIC, ARCHIVE_MAGIC):
        # Both formats keep their index at the end, so a stream has to be read whole.
        whole = file if content is file and file.seekable() else io.BytesIO(content.read())
        yield from read_parquet(whole) if magic == _PARQUET_MAGIC else read_archive(whole)
        return
    with io.TextIOWrapper(content, encoding="utf-8-sig", errors="surrogateescape", newline="") as text:
        yield from _parse(iter(partial(text.readline, _PIECE_LENGTH), ""), format_suffix(path), is_field)


def _parse(pieces: Iterator[str], suffix: str, is_field: Callable[[str], bool]) -> Iterator[Row | BadRow]:
    top: list[str] = []
    filled: list[str] = []
    for piece in pieces:
        top.append(piece)
        if not piece.isspace():
            filled.append(piece)
        if len(filled) == _TELLING_LINES or len(piece) == _PIECE_LENGTH:
            break
    if not filled:
        return
    if "\0" in filled[0]:
        raise InputError(
            "is not UTF-8 text; quus reads JSON Lines, JSON, CSV and TSV saved as UTF-8, plain or gzipped, "
            "and Parquet and Inspect's .eval"
        )
    looks_like_json = filled[0].lstrip().startswith(("{", "[")) or any(map(_JSON_RECORD.match, filled))
    whole = chain(top, pieces)
    if suffix in TABLES or not (suffix in JSON or looks_like_json):
        yield from read_table(whole, is_field)
    elif is_document(filled):
        yield from read_document(whole)
    else:
        yield from read_lines(whole)
