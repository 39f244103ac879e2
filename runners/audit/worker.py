"""A worker process: batches on standard input, outcomes on standard output."""

import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from queue import SimpleQueue

from ...verifier import audit
from .batches import Work, audit_batch
from .garbage import collect_garbage_rarely


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    collect_garbage_rarely()
    inbox: SimpleQueue[Work] = SimpleQueue()
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    # The parent audits by itself until a worker answers, so the parser is built before that.
    audit("1 + 1 = 2", answer="2")
    # The parent explains a worker's death.
    with suppress(BrokenPipeError, MemoryError), open(sys.stdout.fileno(), "wb") as replies:
        sys.stdout = sys.stderr  # A user's task may print.
        while True:
            pickle.dump(audit_batch(inbox.get()), replies)
            replies.flush()


def _listen(inbox: SimpleQueue[Work]) -> None:
    """However the parent ends, its pipe closes, and so ends this process even in the middle of a batch."""
    try:
        with open(sys.stdin.fileno(), "rb") as requests:
            while True:
                inbox.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
