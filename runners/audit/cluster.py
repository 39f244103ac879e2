"""Audit on the workers of a Dask cluster."""

import logging
import pickle
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client, KilledWorker
from distributed.versions import VersionMismatchWarning

from ..display.reporting import Reporter
from ..errors import UsageError
from .batches import Batch, Outcome, Work, audit_batch
from .fingerprint import fingerprint

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
"""How long a cluster may be without a worker before the audit stops."""

_SECONDS_BETWEEN_COUNTS = 2
_SAME_QUUS = "install the same quus and libraries on every worker"


class Cluster:
    def __init__(self, client: Client, address: str) -> None:
        self._client, self._address = client, address
        self._threads = 0
        self._next_count = 0.0

    def size(self) -> int:
        """Workers come and go."""
        if time.monotonic() >= self._next_count:
            with self._explained():
                self._threads = sum(self._client.nthreads().values())
            self._next_count = time.monotonic() + _SECONDS_BETWEEN_COUNTS
        return self._threads

    def submit(self, batch: Batch) -> Any:
        with self._explained():
            call = _sealed(_audit_if_same, fingerprint(), batch.work)
            return self._client.submit(pickle.loads, call, pure=False)

    def outcome(self, batch: Batch, future: Any) -> Outcome:
        with self._explained():
            while True:
                try:
                    reply = future.result(timeout=WORKERLESS_SECONDS)
                    break
                except TimeoutError:
                    self._await_workers()
                except KilledWorker:
                    raise UsageError(f"the workers keep dying on the records from {batch.start} on") from None
        if isinstance(reply, str):
            raise UsageError(f"a worker of {self._address} has {reply}; {_SAME_QUUS}")
        outcome: Outcome = pickle.loads(reply)
        return outcome

    def check(self, reporter: Reporter) -> None:
        """Refuse a worker with another checker before any work. Each batch checks again, for those that join later."""
        with self._explained():
            if not self._client.nthreads():
                reporter.note(self._address, "waiting for a worker")
                self._await_workers()
            replies = self._client.run(pickle.loads, _sealed(_differences, fingerprint()), on_error="return")
        for worker, reply in sorted(replies.items()):
            if isinstance(reply, ImportError | AttributeError):
                raise UsageError(f"the worker {worker} has no quus, or another one ({reply}); {_SAME_QUUS}")
            if reply and isinstance(reply, str):
                raise UsageError(f"the worker {worker} has {reply}; {_SAME_QUUS}")

    def _await_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKERLESS_SECONDS)
        except TimeoutError:
            raise UsageError(
                f"{self._address} has had no worker for {WORKERLESS_SECONDS} seconds; "
                f"start some with: dask worker {self._address} --nworkers auto --nthreads 1"
            ) from None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if self._client.status != "running":
            raise UsageError(f"lost the Dask scheduler at {self._address}")
        try:
            yield
        except (OSError, CancelledError) as error:
            raise UsageError(f"lost the Dask scheduler at {self._address}") from error
        except ImportError as error:
            raise UsageError(f"a worker of {self._address} has no quus, or another ({error}); {_SAME_QUUS}") from error


class _Client(Client):  # type: ignore[misc]
    def start(self, **options: Any) -> None:
        """A client that is left half connected, as by Ctrl-C, hangs the interpreter's exit."""
        try:
            super().start(**options)
        except BaseException:
            self.close()
            raise


@contextmanager
def open_cluster(address: str, reporter: Reporter) -> Iterator[Cluster]:
    # Dask logs tracebacks for faults that it goes on to mend, and the others are raised anyway.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.simplefilter("ignore", VersionMismatchWarning)
    try:
        client = _Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, MemoryError, OverflowError) as error:
        # Dask takes the first bytes of another kind of server's reply for a length.
        raise UsageError(f"no Dask scheduler answers at {address}; start one with: dask scheduler") from error
    except (ValueError, TypeError, RuntimeError, ImportError) as error:
        raise UsageError(f"cannot use {address} as a Dask scheduler, such as tcp://HOST:8786: {error}") from error
    try:
        cluster = Cluster(client, address)
        cluster.check(reporter)
        yield cluster
    finally:
        with suppress(OSError):
            client.close()


def _sealed(function: Callable[..., Any], *arguments: Any) -> bytes:
    """A pickle that makes the call when it is loaded.

    To Dask it is only bytes. So the scheduler needs no quus, and a worker without it fails in the ordinary way.
    """

    class Call:
        def __reduce__(self) -> tuple[Any, ...]:
            return function, arguments

    return pickle.dumps(Call())


def _differences(wanted: Mapping[str, str]) -> str:
    own = fingerprint()
    return ", and ".join(
        f"{name} {own.get(name)}, not {each}" for name, each in wanted.items() if own.get(name) != each
    )


def _audit_if_same(wanted: Mapping[str, str], work: Work) -> bytes | str:
    return _differences(wanted) or pickle.dumps(audit_batch(work))
