"""Write an output file whole or not at all, and never over an input."""

import errno
import gzip
import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import BinaryIO

from ..errors import UsageError
from .reading import STANDARD_STREAM, input_name

COMPRESSION = 6


@contextmanager
def open_output(path: str, inputs: Mapping[str, os.stat_result]) -> Iterator[Callable[[bytes], object]]:
    """A function that writes to `path`. A file takes the new content only if the block ends without an exception."""
    with checked_output(path, inputs) as existing, _destination(path, existing) as file:
        if is_compressed(path):
            # With no name and no time in the header, equal audits make equal files.
            with gzip.GzipFile(filename="", mode="wb", compresslevel=COMPRESSION, fileobj=file, mtime=0) as packed:
                yield packed.write
        else:
            yield file.write


@contextmanager
def checked_output(path: str, inputs: Mapping[str, os.stat_result]) -> Iterator[os.stat_result | None]:
    """The status of what is at `path`, if it may be written over. An `OSError` in the block is a failure to write."""
    name = "standard output" if path == STANDARD_STREAM else path
    try:
        if existing := _status(path):
            refuse_inputs(name, existing, inputs)
            if is_replaceable(path, existing) and not os.access(path, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        yield existing
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write {name}: {error.strerror}") from error


def refuse_inputs(name: str, existing: os.stat_result, inputs: Mapping[str, os.stat_result]) -> None:
    for source, status in inputs.items():
        if stat.S_ISREG(existing.st_mode) and os.path.samestat(existing, status):
            raise UsageError(f"refusing to overwrite an input: {name} is the same file as {input_name(source)}")


def is_compressed(path: str) -> bool:
    return path.lower().endswith(".gz")


def is_replaceable(path: str, existing: os.stat_result | None) -> bool:
    """A device or a named pipe must not be renamed over, and opening a folder fails with the right message."""
    is_named = path != STANDARD_STREAM and bool(os.path.basename(path))
    return is_named and (existing is None or stat.S_ISREG(existing.st_mode))


def hidden_beside(target: str, suffix: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name}.{suffix}")


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Keep other commands from the output at `path`. A lock ends with its process, however that ends."""
    from filelock import FileLock, Timeout

    name = hidden_beside(os.path.realpath(path), "lock")
    # A missing folder is a mistake in the name, and the lock would create it.
    os.stat(os.path.dirname(name))
    try:
        lock = FileLock(name).acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another run is writing to {path}") from None
    with lock:
        try:
            yield
        finally:
            with suppress(FileNotFoundError):
                os.unlink(name)


def keep_mode(temporary: str, target: str) -> None:
    with suppress(FileNotFoundError):
        os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))


def replace_whole(file: BinaryIO, target: str) -> None:
    """Close `file`, and once all of it is on the disk, give it the name `target`."""
    with file:
        file.flush()
        os.fsync(file.fileno())
    os.replace(file.name, target)


def _status(path: str) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdout.fileno()) if path == STANDARD_STREAM else os.stat(path)
    except FileNotFoundError:
        return None


def _destination(path: str, existing: os.stat_result | None) -> AbstractContextManager[BinaryIO]:
    if is_replaceable(path, existing):
        return _replacement(os.path.realpath(path))
    return open(sys.stdout.fileno(), "wb", closefd=False) if path == STANDARD_STREAM else open(path, "wb")


@contextmanager
def _replacement(target: str) -> Iterator[BinaryIO]:
    temporary = os.path.join(os.path.dirname(target), f".quus-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            keep_mode(temporary, target)
            yield file
            replace_whole(file, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)
