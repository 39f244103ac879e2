"""Makes Python's search for reference cycles wait until a piece of work is over."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collection_put_off() -> Iterator[None]:
    """An audit makes many objects and hardly a cycle. The search would take a third of a long one's time.

    The switch is the whole process's. So only the main thread turns it, which cannot fork or turn it meanwhile.
    """
    is_ours = gc.isenabled() and threading.current_thread() is threading.main_thread()
    try:
        if is_ours:
            gc.disable()
        yield
    finally:
        if is_ours:
            gc.enable()
