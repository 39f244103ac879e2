"""Audit in this process, and on other cores once the input has proved long enough to repay starting them."""

import math
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .batches import Batch, Outcome, audit_batch

if TYPE_CHECKING:
    from .processes import Processes

_SECONDS_ALONE = 0.5
# A batch that builds the parser or loads a solver is slow, which says nothing about the input's length.
_MOST_SECONDS_A_BATCH = 0.15
_CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    """The cores that this process may run on, or fewer where a container has a quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # With no quota the file is absent, or begins with "max".
    with suppress(OSError, ValueError):
        quota, period = map(int, _CPU_QUOTA.read_text().split())
        return min(cores, math.ceil(quota / period))
    return cores


class _Finished(NamedTuple):
    outcome: Outcome

    def done(self) -> bool:
        return True

    def result(self) -> Outcome:
        return self.outcome


class Cores:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._seconds = 0.0
        self._processes: Processes | None = None

    def size(self) -> int:
        return self._jobs

    def submit(self, batch: Batch) -> Any:
        if self._jobs > 1 and not self._processes and self._seconds > _SECONDS_ALONE:
            from .processes import Processes

            self._processes = Processes(self._jobs)
            self._processes.start()
        if self._processes and self._processes.ready.is_set():
            return self._processes.submit(batch)
        start = time.monotonic()
        outcome = audit_batch(batch.work)
        self._seconds += min(time.monotonic() - start, _MOST_SECONDS_A_BATCH)
        return _Finished(outcome)

    def outcome(self, batch: Batch, future: Any) -> Outcome:
        outcome: Outcome = future.result()
        return outcome

    def close(self) -> None:
        if self._processes:
            self._processes.close()
