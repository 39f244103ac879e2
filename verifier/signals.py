"""Makes Ctrl-C and `kill` wait until a piece of work is over."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def signals_put_off() -> Iterator[list[int]]:
    """Gives the signals that are waiting. A second one does not wait.

    Put it on each function that makes z3 objects, and turn off each solver's `ctrl_c`. Otherwise z3 answers Ctrl-C
    with "unknown", its finalizers swallow the `KeyboardInterrupt`, or ctypes turns that into an `ArgumentError`.
    """
    # Handlers run in the main thread alone, so work in any other is never interrupted.
    numbers = _ENDINGS if threading.current_thread() is threading.main_thread() else []
    handlers = {number: handler for number in numbers if callable(handler := signal.getsignal(number))}
    received: list[int] = []

    def receive(number: int, frame: FrameType | None) -> None:
        if received:
            handlers[number](number, frame)
        received.append(number)

    try:
        for number in handlers:
            signal.signal(number, receive)
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            handlers[received[0]](received[0], None)
