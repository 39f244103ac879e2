"""The options that every plug-in's tasks take."""

from collections.abc import Sequence

from ..errors import UsageError
from ..run.suites import load_suite
from ..run.suites.parts import Planned


def plan(suite: str, *, source: str | None, part: str | Sequence[str] | None, count: int | None) -> list[Planned]:
    """Raises `ValueError`, with the options named as a task takes them and not as `quus run` does."""
    if count is not None and (type(count) is not int or count < 1):
        raise ValueError(f"count must be a whole number of 1 or more, not {count!r}")
    parts = [name.strip() for name in part.split(",")] if isinstance(part, str) else list(part or ())
    try:
        return load_suite(suite).plan(source=source, parts=parts, count=count)
    except UsageError as error:
        raise ValueError(str(error).replace("--source ", "source=").replace("--part ", "part=")) from None
