"""What is put before the checker, and what it returns."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple

from ...grammar.math.nodes import Node
from .values.arrays import Value

_NO_VALUES: Final[Mapping[str, Value]] = {}


class Line(NamedTuple):
    """One claim of a response, at `text[start:end]`."""

    start: int
    end: int
    rule: str
    """One of `rules.RULES`, or of the problem's own."""
    terms: tuple[Node, ...] = ()
    """Two sides, or a lone expression. With none, the problem's rule reads the span's tokens for itself."""
    relation: str = "="
    values: Mapping[str, Value] = _NO_VALUES
    """What its names stand for. One that is left out may have any value."""
    witness: Any = None
    """What else the rule needs. It is rechecked, and never believed."""
    case: int = 0
    """Which of the problem's solutions it holds at."""


class Waiver(NamedTuple):
    """Text that the response does not stand on. `waivers.WAIVERS` has the reasons."""

    start: int
    end: int
    reason: str
    evidence: int = 0


class Proof(NamedTuple):
    lines: tuple[Line, ...]
    """In the order of the text."""
    waivers: tuple[Waiver, ...] = ()
    answer: tuple[int, int] = (0, 0)
    """The span of the stated answer, which grading has compared with the gold."""
    route: Any = None
    """The task's witness that the lines settle the problem."""


class Fault(NamedTuple):
    start: int
    end: int
    check: str
    """`spelling`, `replay`, `premise`, `mood`, `remark`, `coverage` or `route`."""
    why: str
    is_false: bool = False
    """It is false as read, where other faults are only not shown to hold."""


class Certified(NamedTuple):
    used: tuple[Line, ...]
    """The lines that the answer rests on."""


class Rejected(NamedTuple):
    faults: tuple[Fault, ...]
    used: tuple[Line, ...] = ()
    """The route, if there is one in spite of the faults."""


class NoRouteError(Exception):
    """The lines may all hold, but they do not settle the problem."""
