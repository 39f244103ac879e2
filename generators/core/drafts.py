"""What a task's generator is given and what it returns. Each task is one function, `draw`, between the two."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..derivations.notations import Notation
from ..derivations.work import Twins, Work
from .choices import Choices


class RequestError(ValueError):
    """No problem can be made as asked. The message says what to change."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """The options of all tasks. Each task's line in the table names those that it takes."""

    style: str = ""
    kind: str = "numeric"
    rule: str = "add"
    sparse: bool = False
    corner: bool = False
    boundary: bool = False
    points: int = 3
    vertices: int | None = None


@dataclass(frozen=True, slots=True)
class Draft:
    question: str
    problem: dict[str, Any]
    answer: str
    work: Callable[[Notation], Work]
    """Called on demand, since a derivation can be far longer than its problem. A `partial`, so that it pickles."""
    twins: Callable[[Notation, Choices], Twins]
    """Raises `RequestError` where no slip can be carried through. A `partial` too."""
    task: str | None = None
    """The checker that audits it, if not the task's own."""


def check_range(what: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool):
        raise RequestError(f"{what} must be a whole number, not {value!r}")
    if not low <= value <= high:
        shown = f"{value:,}" if value.bit_length() < 100 else "a number that long"
        raise RequestError(f"{what} must be from {low:,} to {high:,}, not {shown}")
