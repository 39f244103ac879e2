"""Records from Inspect AI's `.eval` archives: the log's header, alone and then with each sample in turn."""

import json
import os
from collections.abc import Iterator
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from . import exact_json
from .errors import InputError
from .extras import require
from .rows import Row

_HEADERS = {"header.json", "_journal/start.json"}
_TRANSCRIPT = {"events", "events_data", "attachments", "store", "messages", "timelines"}


def read_archive(file: IO[bytes], path: str | None) -> Iterator[Row]:
    """The rows of an `.eval` file, numbered by sample. `path` is None where the bytes came through a pipe."""
    try:
        if not _HEADERS & set(ZipFile(file).namelist()):
            raise InputError("is a zip archive but no Inspect log; unpack it, or save a spreadsheet as CSV")
    except BadZipFile as error:
        raise InputError(f"damaged or cut short ({error})") from error
    require("inspect", "reading an .eval log")
    from inspect_ai.log import read_eval_log
    from zstandard import ZstdError

    try:
        # Inspect can skip the transcripts, which are most of a log, only in a file that it opens itself.
        log = read_eval_log(os.path.abspath(path) if path else file, format="eval", exclude_fields=_TRANSCRIPT)
    except (BadZipFile, ZstdError, ValueError, KeyError) as error:
        raise InputError(f"Inspect cannot read it: {str(error).partition(chr(10))[0]}") from error
    header = _plain(log.model_dump(mode="json", exclude_none=True, include={"version", "status", "eval"}))
    yield Row(1, header)
    for number, sample in enumerate(log.samples or (), 1):
        data = sample.model_dump(mode="json", exclude_none=True, exclude=_TRANSCRIPT)
        yield Row(number, header | {"samples": [_plain(data)]})


def _plain(data: Any) -> Any:
    """The same values that the log would give as a `.json` file."""
    return exact_json.loads(json.dumps(data))
