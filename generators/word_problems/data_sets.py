"""What the readers of public data sets share."""

import os
from pathlib import Path

from ..core.drafts import RequestError

MAX_SOURCE_BYTES = 50_000_000
"""GSM8K's test split and ASDiv have under a million each."""

Source = str | os.PathLike[str]


class SourceError(RequestError):
    """A data set's file is missing, wrong or damaged."""

    def __init__(self, file: Source, line: int | None, message: str) -> None:
        super().__init__(f"{file}: {message}" if line is None else f"{file}:{line}: {message}")


def read_source(path: Source) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise SourceError(path, None, f"cannot be read: {error.strerror}") from error
    if len(content) > MAX_SOURCE_BYTES:
        raise SourceError(path, None, f"has more than {MAX_SOURCE_BYTES:,} bytes, so it is not the data set")
    if not content.strip():
        raise SourceError(path, None, "is empty")
    return content
