"""Standard error while files are read: faults, notes, and progress."""

import os
import sys
import time
from collections import Counter
from typing import TYPE_CHECKING, BinaryIO, Self

from .terminal import PlainConsole, visible

if TYPE_CHECKING:
    from rich.progress import Progress

MAX_REPEATS = 20
"""How often one file may draw the same message before the rest are only counted."""

MAX_MESSAGES = 1000
"""Different messages that are told apart. Any more count as repeats of one."""

_OTHER_FAULTS = "faults of other kinds"
_SECONDS_BETWEEN_UPDATES = 0.1


class Reporter:
    """A context manager. It shows progress only if asked to and standard error is a terminal."""

    def __init__(self, *, progress: bool = False) -> None:
        self.failed = False
        self.refused_file = False
        """Whether a whole file was unusable, rather than some of its records."""
        self.lacking = 0
        """Responses that a log should have and does not."""
        self._repeats: Counter[tuple[str, str]] = Counter()
        self._notes: set[tuple[str, str]] = set()
        self._progress = _progress_bar() if progress and sys.stderr.isatty() else None
        self._file: BinaryIO | None = None
        self._records = 0
        self._next_update = 0.0

    def __enter__(self) -> Self:
        if self._progress:
            self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._progress:
            self._progress.stop()
            self._progress = None
        for (name, message), times in self._repeats.items():
            if times > MAX_REPEATS:
                self._print(f"{name}: {times - MAX_REPEATS:,} more like this: {message}")

    def error(self, name: str, message: str, line: int | None = None) -> None:
        self.failed = True
        self.refused_file |= line is None
        is_told_apart = (name, message) in self._repeats or len(self._repeats) < MAX_MESSAGES
        kind = name, message if is_told_apart else _OTHER_FAULTS
        self._repeats[kind] += 1
        if self._repeats[kind] <= MAX_REPEATS:
            self._print(f"{name}: {message}" if line is None else f"{name}:{line}: {message}")

    def note(self, name: str, message: str) -> None:
        if (name, message) not in self._notes:
            self._notes.add((name, message))
            self._print(f"{name}: note: {message}")

    def lacks(self, name: str, responses: int, message: str) -> None:
        self.lacking += responses
        self.note(name, message)

    def start_file(self, name: str, file: BinaryIO) -> None:
        if self._progress:
            self._file = file if file.seekable() else None
            for task in self._progress.task_ids:
                self._progress.remove_task(task)
            size = os.fstat(file.fileno()).st_size if self._file else None
            self._progress.add_task(visible(os.path.basename(name))[:30], total=size, records=self._records)

    def advance(self) -> None:
        self._records += 1
        if self._progress and (now := time.monotonic()) >= self._next_update:
            self._next_update = now + _SECONDS_BETWEEN_UPDATES
            position = self._file.tell() if self._file and not self._file.closed else None
            self._progress.update(self._progress.task_ids[0], completed=position, records=self._records)

    def _print(self, message: str) -> None:
        if self._progress:
            self._progress.console.print(visible(message), soft_wrap=True)
        else:
            print(visible(message), file=sys.stderr)


def _progress_bar() -> "Progress":
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[records]:,} records"),
        TimeRemainingColumn(),
        console=PlainConsole(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
