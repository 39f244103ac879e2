"""Write an output file whole or not at all, and never over an input."""

import errno
import gzip
import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import BinaryIO

from .errors import UsageError
from .reading import STANDARD_STREAM, input_name


@contextmanager
def open_output(path: str, inputs: Mapping[str, os.stat_result]) -> Iterator[Callable[[bytes], object]]:
    """A function that writes to `path`. A file takes the new content only if the block ends without an exception."""
    name = "standard output" if path == STANDARD_STREAM else path
    try:
        existing = _status(path)
        for source, status in inputs.items():
            if existing and stat.S_ISREG(existing.st_mode) and os.path.samestat(existing, status):
                raise UsageError(f"refusing to overwrite an input: {name} is the same file as {input_name(source)}")
        with _destination(path, existing) as file:
            if path.lower().endswith(".gz"):
                # With no name and no time in the header, equal audits make equal files.
                with gzip.GzipFile(filename="", mode="wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                    yield packed.write
            else:
                yield file.write
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from error


def _status(path: str) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdout.fileno()) if path == STANDARD_STREAM else os.stat(path)
    except FileNotFoundError:
        return None


@contextmanager
def _destination(path: str, existing: os.stat_result | None) -> Iterator[BinaryIO]:
    if path == STANDARD_STREAM:
        with open(sys.stdout.fileno(), "wb", closefd=False) as file:
            yield file
    elif not os.path.basename(path) or (existing and not stat.S_ISREG(existing.st_mode)):
        # A device or a named pipe must not be renamed over, and a folder fails here with the right message.
        with open(path, "wb") as file:
            yield file
    else:
        with _replacement(os.path.realpath(path), existing) as file:
            yield file


@contextmanager
def _replacement(target: str, existing: os.stat_result | None) -> Iterator[BinaryIO]:
    if existing and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    temporary = os.path.join(os.path.dirname(target), f".quus-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if existing:
                os.chmod(temporary, stat.S_IMODE(existing.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
