"""Worker processes on this machine, each behind its own pipes.

Those of `ProcessPoolExecutor` share one, so a worker that is killed in the middle of a reply hangs the pool, and they
outlive a parent that is killed.
"""

import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from ..errors import UsageError
from .batches import Batch, Outcome, Work

MAX_DEATHS = 3
"""Workers that one batch may cost before the audit stops."""

_NOTHING = Batch(Work(0, b"", None), "", [])


class Processes:
    def __init__(self, jobs: int) -> None:
        self.ready = threading.Event()
        """Set once a worker has loaded the checker."""
        self._workers = [_Worker() for _ in range(jobs)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._threads = ThreadPoolExecutor(jobs)

    def start(self) -> None:
        for worker in self._workers:
            self._threads.submit(self._enlist, worker)

    def submit(self, batch: Batch) -> Future[Outcome]:
        return self._threads.submit(self._audit, batch)

    def close(self) -> None:
        for worker in self._workers:
            worker.dismiss()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._workers:
            worker.reap()

    def _enlist(self, worker: "_Worker") -> None:
        """A worker that cannot start is done without. If none can, the parent goes on alone."""
        with suppress(UsageError):
            worker.audit(_NOTHING)
            self._idle.put(worker)
            self.ready.set()

    def _audit(self, batch: Batch) -> Outcome:
        worker = self._idle.get()
        try:
            return worker.audit(batch)
        finally:
            self._idle.put(worker)


class _Worker:
    """A process that is replaced when it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._dismissed = False

    def audit(self, batch: Batch) -> Outcome:
        for _ in range(MAX_DEATHS):
            with suppress(OSError, EOFError, pickle.UnpicklingError):
                return self._ask(batch.work)
            self.reap()
        raise UsageError(
            f"{MAX_DEATHS} workers died on the records from {batch.start} on; if memory ran out, lower --jobs"
        )

    def dismiss(self) -> None:
        with self._lock:
            self._dismissed = True
            if self._process:
                self._process.kill()

    def reap(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()

    def _ask(self, work: Work) -> Outcome:
        with self._lock:
            if self._dismissed:
                raise EOFError
            process = self._process = self._process or _started()
        assert process.stdin and process.stdout
        pickle.dump(work, process.stdin)
        process.stdin.flush()
        outcome: Outcome = pickle.load(process.stdout)
        return outcome


def _started() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        # The worker finds the modules that this process found, and none in the working folder.
        [sys.executable, "-P", "-m", f"{__package__}.worker"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C then reaches only the parent, which ends the workers.
        process_group=0,
    )
