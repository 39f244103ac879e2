"""Open an input, tell its format, and stream its rows."""

import codecs
import io
import os
import re
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import IO, BinaryIO
from zipfile import BadZipFile, ZipFile

from ..errors import InputError, UsageError
from .compression import unpacked, unzipped
from .eval_files import is_inspect_log, read_inspect_log
from .extensions import JSON, TABLES, format_suffix
from .held import Held
from .json_files import is_document, read_document, read_lines
from .json_shapes import reshaped
from .parquet_files import read_parquet
from .rows import BadRow, NoRecordsError, Row, Weigh
from .table_files import read_table
from .workbooks import is_workbook, read_workbook

STANDARD_STREAM = "-"
_TELLING_LINES = 5
# Inside a quoted CSV cell, the quote would be doubled.
_JSON_RECORD = re.compile(r'\{"[^"]')
_PARQUET_MAGIC, _ZIP_MAGIC = b"PAR1", b"PK\x03\x04"
# A JSON array may be one line of any length, so lines are read in pieces.
_PIECE_LENGTH = 1 << 20
_NOT_TEXT = (
    "is not UTF-8 text. If it is text, name its encoding, as in --encoding utf-16; "
    "otherwise unpack it, or save it as JSON Lines, CSV, xlsx or Parquet"
)


def input_name(path: str) -> str:
    return "<stdin>" if path == STANDARD_STREAM else str(path)


def checked_inputs(paths: Sequence[str]) -> dict[str, os.stat_result]:
    """Each input's status. A mistyped last name should not come to light after an hour's work on the first."""
    statuses = {}
    for path in paths:
        try:
            statuses[path] = os.fstat(0) if path == STANDARD_STREAM else os.stat(path)
        except OSError as error:
            raise UsageError(f"cannot read {input_name(path)}: {error.strerror}") from error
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


@dataclass(frozen=True, slots=True)
class Reader:
    """`encodings` holds the `--encoding` options by absolute path, and under the empty name the one for all others."""

    weigh: Weigh
    encodings: Mapping[str, str] = field(default_factory=dict)

    def rows(
        self, path: str, opened: Callable[[BinaryIO], object] = lambda file: None
    ) -> Generator[Row | BadRow, None, None]:
        """Every record of a file. Where the file breaks off, the last row is a bad one that says so."""
        if isinstance(path, Held):
            yield from reshaped(path.rows(), self.weigh)
            return
        encoding = self.encodings.get(os.path.abspath(path)) or self.encodings.get("", "utf-8")
        line = 0
        with open_input(path) as file:
            opened(file)
            try:
                for row in self._decoded(file, format_suffix(path), encoding):
                    line = row.line
                    yield row
            except (OSError, BadZipFile, UnicodeError, InputError, UsageError) as error:
                if not line:
                    raise InputError(_cause(error, encoding)) from error
                yield BadRow(line + 1, "", f"{_cause(error, encoding)}; the rest of the file was not read")
        if not line:
            raise NoRecordsError("has no records")

    def _decoded(self, file: io.BufferedReader, suffix: str, encoding: str) -> Iterator[Row | BadRow]:
        content = unpacked(file)
        magic = content.peek(4)[:4]
        if magic in (_PARQUET_MAGIC, _ZIP_MAGIC):
            # Both formats keep their index at the end, so a stream has to be read whole.
            whole = file if content is file and file.seekable() else io.BytesIO(content.read())
            return read_parquet(whole) if magic == _PARQUET_MAGIC else self._unzipped(whole, encoding)
        return self._as_text(content, suffix, encoding)

    def _unzipped(self, file: IO[bytes], encoding: str) -> Iterator[Row | BadRow]:
        archive = ZipFile(file)
        if is_inspect_log(archive):
            return read_inspect_log(archive, file)
        if is_workbook(archive):
            return read_workbook(file, self.weigh)
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX/")]
        if len(names) != 1 or format_suffix(names[0]) not in (*JSON, *TABLES, ".txt", ""):
            raise InputError(
                "is a zip archive but no Inspect log, xlsx or single text file; unpack it, or save as xlsx"
            )
        return self._as_text(unzipped(archive, names[0]), format_suffix(names[0]), encoding)

    def _as_text(self, content: io.BufferedReader, suffix: str, encoding: str) -> Iterator[Row | BadRow]:
        is_utf8 = codecs.lookup(encoding).name.startswith("utf-8")
        codec, errors = ("utf-8-sig", "surrogateescape") if is_utf8 else (encoding, "strict")
        with io.TextIOWrapper(content, encoding=codec, errors=errors, newline="") as text:
            yield from _parse(iter(partial(text.readline, _PIECE_LENGTH), ""), suffix, self.weigh)


def _cause(error: Exception, encoding: str) -> str:
    if isinstance(error, UnicodeError):
        return f"is not {encoding} text; name its encoding with --encoding FILE=NAME"
    # A missing extra costs only the files that need it.
    return str(error) if isinstance(error, InputError | UsageError) else f"damaged or cut short ({error})"


def _parse(pieces: Iterator[str], suffix: str, weigh: Weigh) -> Iterator[Row | BadRow]:
    top: list[str] = []
    filled: list[str] = []
    for piece in pieces:
        top.append(piece if top else piece.removeprefix("\ufeff"))
        if top[-1].strip():
            filled.append(top[-1])
        if len(filled) == _TELLING_LINES or len(piece) == _PIECE_LENGTH:
            break
    if not filled:
        return
    if "\0" in filled[0]:
        raise InputError(_NOT_TEXT)
    looks_like_json = filled[0].lstrip().startswith(("{", "[")) or any(map(_JSON_RECORD.match, filled))
    whole = chain(top, pieces)
    if (suffix in TABLES and not _JSON_RECORD.match(filled[0])) or not (suffix in JSON or looks_like_json):
        yield from read_table(whole, weigh)
    else:
        yield from reshaped(read_document(whole) if is_document(filled) else read_lines(whole), weigh)
