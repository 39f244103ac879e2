"""The one writer: under a lock, whole or not at all, and never over an input or what cannot be made again."""

import errno
import os
import stat
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import BinaryIO, TypeAlias

from ..errors import UsageError
from .compression import packing
from .extensions import compression_of
from .protection import CHECKPOINT, responses_only_in, training_of
from .reading import STANDARD_STREAM, input_name

Write: TypeAlias = Callable[[bytes], object]
Inputs: TypeAlias = Mapping[str, os.stat_result]

ANOTHER_OUTPUT = "name another file with -o, or add --force to replace this one"


@contextmanager
def open_output(path: str, inputs: Inputs, *, force: bool = False) -> Iterator[Write]:
    """A function that writes to `path`. A file takes the new content only if the block ends without an exception."""
    with claimed(path, inputs, force=force), rewritten(path) as write:
        yield write


@contextmanager
def claimed(path: str, inputs: Inputs, *, force: bool, goes_on: bool = False) -> Iterator[None]:
    """Hold the right to write `path`, or raise `UsageError`. A run that `goes_on` checks its responses by itself."""
    with ExitStack() as locks:
        with failures_named(path):
            if existing := _status(path):
                refuse_inputs(_name(path), existing, inputs)
            if is_file(path):
                if existing and not os.access(path, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                locks.enter_context(locked(path))
                if training := training_of(os.path.realpath(path)):
                    locks.enter_context(locked(str(training / CHECKPOINT), called=path))
                    if not force:
                        raise UsageError(f"{path} belongs to a training; {ANOTHER_OUTPUT}")
                if not (force or goes_on) and (lost := responses_only_in(path, inputs)):
                    responses = f"{lost:,} response{'s' * (lost != 1)} of a run or a hunt"
                    raise UsageError(f"{path} holds {responses}, which cannot be made again; {ANOTHER_OUTPUT}")
        yield


@contextmanager
def rewritten(path: str) -> Iterator[Write]:
    """The writing half of `open_output`, for a command that already holds the file."""
    with failures_named(path), _destination(path) as file, packing(file, compression_of(path)) as packer:
        yield packer.write


@contextmanager
def failures_named(path: str) -> Iterator[None]:
    """An `OSError` in the block is a failure to write `path`."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(f"cannot write {_name(path)}: {error.strerror}") from error


def refuse_inputs(name: str, existing: os.stat_result, inputs: Inputs) -> None:
    for source, status in inputs.items():
        if stat.S_ISREG(existing.st_mode) and os.path.samestat(existing, status):
            raise UsageError(f"refusing to overwrite an input: {name} is the same file as {input_name(source)}")


def is_file(path: str) -> bool:
    """A device or a named pipe must not be renamed over, and opening a folder fails with the right message."""
    is_named = path != STANDARD_STREAM and bool(os.path.basename(path))
    return is_named and (os.path.isfile(path) or not os.path.exists(path))


def hidden_beside(target: str, suffix: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name}.{suffix}")


@contextmanager
def locked(path: str, *, called: str | None = None) -> Iterator[None]:
    """Keep other commands from the output at `path`. A lock ends with its process, however that ends."""
    from filelock import FileLock, Timeout

    name = hidden_beside(os.path.realpath(path), "lock")
    # A missing folder is a mistake in the name, and the lock would create it.
    os.stat(os.path.dirname(name))
    try:
        lock = FileLock(name).acquire(blocking=False)
    except Timeout:
        raise UsageError(f"another run is writing to {called or path}") from None
    with lock:
        try:
            yield
        finally:
            # Windows cannot delete an open file. There, filelock deletes it on release.
            with suppress(OSError):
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


def _name(path: str) -> str:
    return "standard output" if path == STANDARD_STREAM else path


def _status(path: str) -> os.stat_result | None:
    try:
        return os.fstat(sys.stdout.fileno()) if path == STANDARD_STREAM else os.stat(path)
    except FileNotFoundError:
        return None


@contextmanager
def _destination(path: str) -> Iterator[BinaryIO]:
    if not is_file(path):
        is_standard = path == STANDARD_STREAM
        with open(sys.stdout.fileno() if is_standard else path, "wb", closefd=not is_standard) as stream:
            yield stream
        return
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".quus-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            keep_mode(temporary, target)
            yield file
            replace_whole(file, target)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(temporary)


def make_folder(folder: str) -> None:
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise UsageError(f"cannot make the folder {folder}: {error.strerror}") from error
