"""gzip, bzip2, xz, Zstandard and zip. With no threads, xopen starts no other program."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO
from zipfile import ZipFile

from xopen import xopen

# Its own default for gzip favours speed over size.
_LEVELS = {".gz": 6}
# A read that meets damage returns nothing, so a small one loses the least.
_PIECE = 512


def unpacked(file: io.BufferedReader) -> io.BufferedReader:
    """The content of `file`, whether or not it is compressed. Reading it raises `OSError` on damage."""
    content = xopen(file, "rb", threads=0)
    return file if content is file else io.BufferedReader(_OneError(content))


def unzipped(archive: ZipFile, name: str) -> io.BufferedReader:
    """One file of an archive. Raises `OSError` on damage, a password or an unknown method."""
    try:
        return io.BufferedReader(_OneError(archive.open(name)))
    except RuntimeError as error:
        raise OSError(str(error)) from error


class _OneError(io.RawIOBase):
    """Each decompressor has exceptions of its own, and which one xopen picks depends on the platform."""

    def __init__(self, content: Any) -> None:
        self._content = content

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            data = self._content.read1(min(len(buffer), _PIECE))
        except MemoryError:
            raise
        except Exception as error:
            raise OSError(str(error)) from error
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def packing(file: BinaryIO, compression: str) -> Iterator[BinaryIO]:
    """Equal content gives equal bytes. `compression` is an ending such as .gz, or empty for none."""
    if not compression:
        yield file
        return
    with xopen(file, "wb", _LEVELS.get(compression), threads=0, format=compression[1:]) as packer:
        yield packer


def packed(data: bytes, compression: str) -> bytes:
    """In each format, streams that follow one another are one file."""
    buffer = io.BytesIO()
    with packing(buffer, compression) as packer:
        packer.write(data)
    return buffer.getvalue()
