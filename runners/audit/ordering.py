"""Keep workers busy with a bounded number of batches, and take their outcomes in the input's order."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from .batches import Batch, Outcome

# Enough that a slow batch at the head does not leave the other workers idle.
_BATCHES_A_WORKER = 4
MAX_READ_AHEAD = 32_000_000
"""Bytes of records that may be read and not yet written, beside the last batch."""


class Workers(Protocol):
    def size(self) -> int:
        """How many batches can be audited at once."""

    def submit(self, batch: Batch) -> Any:
        """A future, of which `done()` tells whether `outcome` would have to wait."""

    def outcome(self, batch: Batch, future: Any) -> Outcome:
        """Raises `UsageError` where the workers cannot audit the batch."""


def in_order(batches: Iterable[Batch], workers: Workers) -> Iterator[tuple[Batch, Outcome]]:
    waiting: deque[tuple[Batch, Any]] = deque()
    held = 0
    for batch in batches:
        waiting.append((batch, workers.submit(batch)))
        held += len(batch.work.pickles)
        most = _BATCHES_A_WORKER * workers.size()
        while waiting and (waiting[0][1].done() or len(waiting) >= most or held > MAX_READ_AHEAD):
            batch, future = waiting.popleft()
            held -= len(batch.work.pickles)
            yield batch, workers.outcome(batch, future)
    for batch, future in waiting:
        yield batch, workers.outcome(batch, future)
