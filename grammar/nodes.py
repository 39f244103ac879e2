"""The syntax trees. Every node has a span into the untouched response; spans take no part in equality."""

from collections.abc import Callable
from dataclasses import field, replace
from fractions import Fraction
from operator import is_
from typing import Literal

from .immutable import immutable


@immutable
class Node:
    start: int = field(compare=False, repr=False)
    end: int = field(compare=False, repr=False)


@immutable
class Number(Node):
    value: Fraction
    text: str = field(compare=False)
    places: int = field(default=0, compare=False)
    """The last digit shown is worth 10 ** -places."""
    unfinished: bool = False
    """Digits were left off, as in 3.14..."""


@immutable
class Name(Node):
    text: str
    worded: bool = False


@immutable
class Previous(Node):
    """The unwritten left operand of a running total: `+ 5 = 17`."""


@immutable
class Unread(Node):
    why: str


@immutable
class Compound(Node):
    operands: tuple[Node, ...]


@immutable
class Sum(Compound):
    signs: tuple[str, ...]
    """One of `+ - ± ∓` for each operand. Sums are flat, so that a long one is not deep."""


@immutable
class Product(Compound):
    operators: tuple[str, ...]
    """One of `* / mod` for each operand, applied from the left; the first is `*`."""


@immutable
class Quotient(Compound):
    """A fraction written as one thing: `3/4` or `\\frac{3}{4}`."""


@immutable
class Power(Compound):
    pass


@immutable
class Call(Compound):
    function: str


@immutable
class Percent(Compound):
    pass


@immutable
class Quantity(Compound):
    """A value with a unit or a label: `$5`, `3 apples`, `60 miles/hour`."""

    unit: str


@immutable
class Group(Compound):
    """One expression in brackets."""


@immutable
class Listing(Compound):
    """A tuple, vector, interval or set."""

    brackets: str


@immutable
class Matrix(Compound):
    """Entries row by row."""

    columns: int


@immutable
class Ratio(Compound):
    pass


@immutable
class Remainder(Compound):
    """A quotient and what is left: `89 R 6`."""


@immutable
class Either(Compound):
    """Notation with two readings, such as `1/2x`. The usual one is first."""

    # The readings share their parts, so comparing both would take exponential time when they nest.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Either) and self.operands[0] == other.operands[0]

    def __hash__(self) -> int:
        return hash(self.operands[0])


Mood = Literal["asserted", "denied", "asked", "supposed"]


@immutable
class Statement:
    """A chain of sides joined by relations, or a lone expression."""

    sides: tuple[Node, ...]
    relations: tuple[str, ...] = ()
    modulus: Node | None = None
    doubtful: frozenset[int] = frozenset()
    """The links that may have been cut out of something larger, or joined by a guess. They are never refuted."""
    mood: Mood = "asserted"
    displayed: bool = False
    """It stands on a line of its own."""
    labelled: bool = False
    """Its first number belongs to the words before it, as in `Cost of 6 suits = ...`."""
    lead: str = ""
    """The word before it."""
    continues: bool = False
    """Its first side is the last side of the statement before it."""

    @property
    def start(self) -> int:
        return self.sides[0].start

    @property
    def end(self) -> int:
        return self.sides[-1].end


def walk(node: Node) -> list[Node]:
    """The node and all below it, left to right. Of two readings, only the usual one."""
    found, stack = [], [node]
    while stack:
        found.append(node := stack.pop())
        if isinstance(node, Compound):
            stack += node.operands[:1] if type(node) is Either else node.operands[::-1]
    return found


def rebuilt(node: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to each node, from the leaves up."""
    if isinstance(node, Compound):
        operands = tuple([rebuilt(operand, change) for operand in node.operands])
        node = node if all(map(is_, operands, node.operands)) else replace(node, operands=operands)
    return change(node)


def core(node: Node) -> Node:
    """The node without its brackets and units."""
    while isinstance(node, (Group, Quantity, Either)):
        node = node.operands[0]
    return node


def literal(node: Node) -> Number | None:
    """The number that a node consists of, if it has only a sign, unit or percent mark besides."""
    node = _unsigned(node)
    return node if isinstance(node, Number) else None


def _unsigned(node: Node) -> Node:
    while isinstance(node, (Group, Quantity, Either)) or (isinstance(node, (Percent, Sum)) and len(node.operands) == 1):
        node = node.operands[0]
    return node


def is_value(node: Node) -> bool:
    """Whether a node states a number (`-3`, `$2.50`, `3/4`, `2 hours 5 minutes`) and computes nothing."""
    node = _unsigned(node)
    if isinstance(node, Quotient):
        return all(literal(part) and not isinstance(part, Quantity) for part in node.operands)
    return isinstance(node, Number) or (isinstance(node, Call) and node.function in ("measures", "clock"))


def is_atomic(node: Node) -> bool:
    """Whether a node is just a value or a name."""
    return is_value(node) or isinstance(core(node), Name)


def is_closed(node: Node) -> bool:
    """Whether a node is made of numbers alone."""
    return not any(isinstance(each, Name | Unread) for each in walk(node))
