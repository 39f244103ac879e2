"""What a task's generator is given and what it returns. Each task is one function, `draw`, between the two."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..derivations.notations import Notation
from ..derivations.work import Twins, Work
from .choices import Choices, RequestError

__all__ = ["Draft", "Options", "RequestError", "check_range"]


@dataclass(frozen=True)
class Options:
    """How a problem is asked for. The task's own options are attributes too."""

    style: str
    presentation: str
    """`default`, or one of the task's own. It may change the surface of a problem, and none of its draws."""
    own: Mapping[str, Any]

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("own", ()):
            raise AttributeError(f"the task has no option {name}")
        return self.own[name]


@dataclass(frozen=True, slots=True)
class Draft:
    question: str
    problem: dict[str, Any]
    """What the work is checked against, as JSON data."""
    answer: Any = None
    """By default, what follows from the problem."""
    work: str | Callable[[Notation], Work] | None = None
    """A sound response. Where that can be far longer than its problem, a `partial` that writes it on demand."""
    flawed: str | Callable[[Notation, Choices], Twins] | None = None
    """The same with one planted error. A `partial` gives both, or raises `RequestError` where it can plant none."""
    task: str | None = None
    """What assesses it, if not the task itself. By default the problem's fields tell."""


def check_range(what: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or isinstance(value, bool):
        raise RequestError(f"{what} must be a whole number, not {value!r}")
    if not low <= value <= high:
        shown = f"{value:,}" if value.bit_length() < 100 else "a number that long"
        raise RequestError(f"{what} must be from {low:,} to {high:,}, not {shown}")
