"""What a trace is read into: states, claims about registers, and the numbers that it only mentions."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..rules.nodes import Constant, Expression

NEXT, ENTRY = "'", "@"
"""Suffixes of a register's name: its value in the next call, and on entry to this one."""

SOME_STEP = -1
"""A step that words such as "the tens column" name without a number."""

RESULT, PREFIX = "return", "prepend"
"""Names for what the rule returns, and for what a call puts in front of a string."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


class Vocabulary(NamedTuple):
    """What the reader must know of the rule."""

    procedure: str
    registers: tuple[str, ...]
    strings: frozenset[str]
    """The registers that hold strings."""
    variables: frozenset[str]
    """The registers and the local variables."""
    words: tuple[tuple[str, str], ...] = ()
    """Words such as "carry", each with the variable that it stands for."""
    alphabet: str = ""
    """The characters in the rule's own strings."""


class Token(NamedTuple):
    kind: str
    text: str
    """In one spelling: `%` for `\\bmod`, and a string without its quotes."""
    start: int
    end: int
    worded: bool = False
    """It was written in words, so that its meaning is less sure."""


@dataclass(frozen=True, slots=True)
class Side:
    expression: Expression
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Shown:
    """A state, written out."""

    start: int
    end: int
    values: tuple[Constant, ...]
    members: tuple["Claim", ...] = ()
    """The claims it was gathered from, where it was written as `A = 9`, `B = 1` and so on."""
    notation: str = "tuple"
    label: int | None = None
    """The number of the step that it opens."""
    follows: int | None = None
    """Where the item before it in the same list starts."""
    adjacent: bool = False
    """No words stand between that item and this one."""
    hedged: bool = False
    """It is supposed, denied or given as an example."""


Mood = Literal["asserted", "supposed", "imagined", "negated", "tested", "cited"]
"""A claim is `imagined` after "would", `tested` after "check", and `cited` after "the base case"."""

Topic = Literal["", "count", "total", "digits", "remainder", "quotient", "output"]
"""What the words around a lone value call it. A `count` is of digits, calls or the like."""


@dataclass(frozen=True, slots=True)
class Claim:
    """A chain of relations; with one side, a lone expression or a number in prose."""

    sides: tuple[Side, ...]
    relations: tuple[str, ...] = ()
    mood: Mood = "asserted"
    verdict: bool | None = None
    """For a condition, which has one side: whether the response calls it true."""
    worded: bool = False
    """The first link is made of words, as "carry 1" is."""
    doubtful: bool = False
    """The first side may be the end of something said in words."""
    role: Literal["", "reason", "outcome"] = ""
    """A `reason` comes after "since" or the like; an `outcome` straight after other working."""
    refers_to: int | None = None
    """The number of a step that its sentence names, or `SOME_STEP`."""
    about: Topic = ""

    @property
    def start(self) -> int:
        return min(side.start for side in self.sides)

    @property
    def end(self) -> int:
        return max(side.end for side in self.sides)


@dataclass(frozen=True, slots=True)
class Unread:
    start: int
    end: int
    why: str


@dataclass(frozen=True, slots=True)
class Trace:
    items: tuple[Shown | Claim | Unread, ...]
    """In the order in which they are to be understood. A table's row gives its state first."""
    code: tuple[tuple[int, int], ...]
    foreign: tuple[tuple[int, int], ...]
    """Arithmetic that the trace's grammar does not cover, such as decimals and columns."""
