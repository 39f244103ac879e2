"""How often a process that audits collects its garbage."""

import atexit
import gc


def collect_garbage_rarely() -> None:
    """Imports and audits make many objects and few cycles. By default, collection takes a tenth of the time."""
    gc.set_threshold(30_000, 30, 10)
    atexit.register(gc.freeze)  # The interpreter would go through every remembered reference again as it ends.
