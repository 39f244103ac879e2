"""Records from Inspect AI's `.eval` archives: the log's header, alone and then with each sample in turn."""

import json
import re
import zlib
from collections.abc import Iterator
from typing import IO
from zipfile import BadZipFile, ZipFile

from ..errors import InputError
from ..extras import require
from . import exact_json
from .rows import BadRow, Row, check_length, checked_row

_HEADERS = {"header.json", "_journal/start.json"}
_SAMPLE = re.compile(r"samples/(.*)_epoch_(\d{1,9})\.json", re.DOTALL)


def is_inspect_log(archive: ZipFile) -> bool:
    return not _HEADERS.isdisjoint(archive.namelist())


def read_inspect_log(archive: ZipFile, file: IO[bytes]) -> Iterator[Row | BadRow]:
    """The rows, numbered by sample.

    Inspect reads the header, and in doing so teaches `zipfile` its compression. The samples are taken one by one:
    its own readers hold a whole log, alter lone surrogates, and lose every sample to one that is damaged.
    """
    require("inspect", "reading an .eval log")
    from inspect_ai.log import read_eval_log
    from zstandard import ZstdError

    damage = (BadZipFile, ZstdError, zlib.error, ValueError)
    try:
        log = read_eval_log(file, header_only=True, format="eval")
    except damage as error:
        raise InputError(f"Inspect cannot read its header: {str(error).splitlines()[0]}") from error
    header = exact_json.loads(json.dumps(log.model_dump(mode="json", include={"version", "status", "eval"})))
    yield Row(1, header)
    # A sample that was tried again is in the archive twice, and its name opens the last.
    samples = filter(None, map(_SAMPLE.fullmatch, set(archive.namelist())))
    for number, name in enumerate(sorted(samples, key=_place), 1):
        check_length(archive.getinfo(name[0]).file_size, number)
        try:
            raw = archive.read(name[0]).decode(errors="surrogateescape")
            row = checked_row(number, raw, exact_json.loads(raw))
        except damage as error:
            row = BadRow(number, "", f"{name[0]} is damaged ({error})")
        yield Row(number, header | {"samples": [row.data]}) if isinstance(row, Row) else row


def _place(name: re.Match[str]) -> tuple[int, str]:
    """Inspect's own order: by epoch, then by id."""
    return int(name[2]), name[1].zfill(20) if name[1].isdecimal() else name[1]
