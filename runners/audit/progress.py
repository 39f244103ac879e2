"""An output file that an interrupted audit can go on with.

The audits grow in `.OUT.partial`, which becomes `OUT` at the end. `.OUT.progress` has the audit's settings, and then a
line for each batch: what it adds to the summary, and a seal over that, the batch's input and its audits. So a torn
write, a power cut and a changed record all show in the same way, as a broken seal.
"""

import hashlib
import json
import os
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, BinaryIO

from ..display.terminal import visible
from ..files.writing import hidden_beside, keep_mode, refuse_inputs, replace_whole
from .batches import Batch, Outcome
from .findings import Finding

_SECONDS_BETWEEN_SAVES = 3.0


class Progress:
    """Call `recall` for each batch until it first fails, and from that batch on `append`."""

    def __init__(self, audits: BinaryIO, entries: BinaryIO, settings: Mapping[str, Any]) -> None:
        self._audits, self._entries, self._settings = audits, entries, settings
        first = entries.readline()
        self.is_stale = bool(first) and first != self._header()
        """Whether there was work of an audit with other settings."""
        self._recalled = 0 if self.is_stale else len(first)
        self._unsaved: list[bytes] = []
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
        self.length = 0
        """Of the audits of whole batches."""
        self.is_appending = False

    def recall(self, batch: Batch) -> Outcome | None:
        line = self._entries.readline() if self._recalled else b""
        seal, _, entry = line.partition(b" ")
        try:
            length, findings, faults = json.loads(entry)
            data = self._audits.read(min(length, os.fstat(self._audits.fileno()).st_size))
        except (ValueError, TypeError):
            return None
        if seal != _seal(batch, data, entry):
            return None
        self._recalled += len(line)
        self.length += length
        return Outcome(data, [(Finding(*finding), times) for finding, times in findings], faults)

    def append(self, batch: Batch, outcome: Outcome) -> None:
        if not self.is_appending:
            self._entries.truncate(self._entries.seek(self._recalled))
            self._audits.truncate(self._audits.seek(self.length))
            self.is_appending = True
        self._audits.write(outcome.data)
        self._audits.flush()
        self.length += len(outcome.data)
        entry = json.dumps([len(outcome.data), outcome.findings, outcome.faults]).encode() + b"\n"
        self._unsaved.append(_seal(batch, outcome.data, entry) + b" " + entry)
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        """A short audit never gets here, and so does not pay for the fingerprint."""
        lines, self._unsaved = self._unsaved, []
        if lines:
            self._entries.writelines(lines if self._entries.tell() else [self._header(), *lines])
            self._entries.flush()
        self._next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def _header(self) -> bytes:
        from .fingerprint import fingerprint

        return json.dumps({"checker": fingerprint(), **self._settings}).encode() + b"\n"


def _seal(batch: Batch, data: bytes, entry: bytes) -> bytes:
    digest = hashlib.sha256(batch.work.pickles)
    digest.update(data)
    digest.update(entry)
    return digest.hexdigest().encode()


@contextmanager
def open_progress(path: str, inputs: Mapping[str, os.stat_result], settings: Mapping[str, Any]) -> Iterator[Progress]:
    """`path`, which is `claimed`, takes the audits unless the block raises. Then they are kept for the next call."""
    target = os.path.realpath(path)
    names = partial, entries = hidden_beside(target, "partial"), hidden_beside(target, "progress")
    for name in filter(os.path.exists, names):
        refuse_inputs(name, os.stat(name), inputs)
    progress = None
    try:
        with ExitStack() as stack:
            audits, lines = (stack.enter_context(open(name, "r+b", opener=_created)) for name in names)
            for name in names:
                keep_mode(name, target)
            progress = Progress(audits, lines, settings)
            try:
                yield progress
            except BaseException:
                with suppress(OSError):
                    progress.save()
                raise
            audits.truncate(progress.length)
            replace_whole(audits, target)
        os.unlink(entries)
    except BaseException:
        with suppress(OSError):
            _set_aside(partial, entries, progress)
        raise


def _created(name: str, flags: int) -> int:
    # The names can be guessed, so in a shared folder a link could be waiting under one.
    return os.open(name, flags | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0), 0o666)


def _set_aside(partial: str, entries: str, progress: Progress | None) -> None:
    if not (os.path.isfile(entries) and os.path.getsize(entries) and os.path.exists(partial)):
        for name in (partial, entries):
            with suppress(FileNotFoundError):
                os.unlink(name)
    elif progress and progress.length:
        if progress.is_appending:
            os.truncate(partial, progress.length)
        kept = f"quus: the audits so far are kept in {os.path.relpath(partial)}; the same command goes on from there"
        print(visible(kept), file=sys.stderr)
