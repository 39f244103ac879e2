"""What a task is. The built-in ones and a user's own are made alike."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from .choices import Choices
from .drafts import Draft, Options, RequestError, check_range
from .presentations import DEFAULT, FRAMES

if TYPE_CHECKING:
    from ...verifier.registry import Assess

_NAME = re.compile(r"[a-z][a-z0-9_]{0,59}")
_KEYWORDS = ("task", "size", "seed", "index", "style", "presentation", "min_size", "max_size", "budget", "metric")


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Task:
    """A family of problems, and how responses to them are assessed.

    >>> from quus.generators import generate
    >>> def draw(choices, size, options):
    ...     a = choices.numeral(size)
    ...     return Draft(f"A square field has sides of {a} m. What is its area?", {"formula": f"{a} * {a}"})
    >>> instance = generate(Task(name="area", draw=draw, unit="digits"), 2)
    >>> instance.answer, instance.audit("It is 55 × 55 = 3025 square metres.").verdict
    ('3025', 'verified')
    """

    name: str
    draw: Callable[[Choices, int, Options], Draft]
    """Makes a problem of a size. It must take all that is random from the choices."""
    assess: "Assess | None" = None
    """Needless where each problem is a statement that quus can prove. See `quus.verifier.extending`."""
    version: int = 1
    """Part of the key. Raise it with any change to the problems that a seed gives."""
    unit: str = "size"
    smallest: int = 1
    largest: int = 100
    options: Mapping[str, Any] = field(default_factory=dict)
    """Each with its default."""
    styles: Sequence[str] = ("cot",)
    """What the prompt asks for. The first is the default, and `direct` asks for no work."""
    presentations: Sequence[str] = ()
    """Those that `draw` makes. Every task also has the `FRAMES`."""
    notations: Sequence[str] = ("plain",)

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not _NAME.fullmatch(self.name):
            raise RequestError(f"a task's name must be like long_division, in lower case, not {self.name!r}")
        if not callable(self.draw) or not (self.assess is None or callable(self.assess)):
            raise RequestError(f"the draw and the assess of {self.name} must be functions")
        check_range(f"the smallest size of {self.name}", self.smallest, 1, 10**9)
        check_range(f"the largest size of {self.name}", self.largest, self.smallest, 10**9)
        for names in (self.styles, self.presentations, self.notations, list(self.options)):
            if isinstance(names, str) or not all(_NAME.fullmatch(str(each).replace("-", "_")) for each in names):
                raise RequestError(f"{self.name} must have a list of names in lower case here, not {names!r}")
        if not self.styles:
            raise RequestError(f"{self.name} needs a style")
        if taken := {DEFAULT, "all", *FRAMES} & set(self.presentations) or set(_KEYWORDS) & set(self.options):
            raise RequestError(f"{self.name} needs another name for {min(taken)}, which quus uses itself")

    @property
    def all_presentations(self) -> tuple[str, ...]:
        return (DEFAULT, *self.presentations, *FRAMES)
