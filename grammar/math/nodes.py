"""The syntax trees. Every node has a span into the untouched response; spans take no part in equality."""

from collections.abc import Callable
from operator import is_
from typing import Any, Literal, Self

from .rationals import Fraction


class Node:
    """Not a dataclass, since the methods that those generate cannot be compiled."""

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end

    def fields(self) -> tuple[Any, ...]:
        """What it was made from, after its span."""
        return ()

    def meaning(self) -> tuple[Any, ...]:
        """What it is compared by."""
        return self.fields()

    def at(self, start: int, end: int) -> Self:
        return type(self)(start, end, *self.fields())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and type(self) is type(other) and self.meaning() == other.meaning()

    def __hash__(self) -> int:
        return hash(self.meaning())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.fields()))})"


class Number(Node):
    def __init__(
        self, start: int, end: int, value: Fraction, text: str, places: int = 0, unfinished: bool = False
    ) -> None:
        super().__init__(start, end)
        self.value = value
        self.text = text
        self.places = places
        """The last digit shown is worth 10 ** -places."""
        self.unfinished = unfinished
        """Digits were left off, as in 3.14..."""

    def fields(self) -> tuple[Any, ...]:
        return self.value, self.text, self.places, self.unfinished

    def meaning(self) -> tuple[Any, ...]:
        return self.value, self.unfinished


class Name(Node):
    def __init__(self, start: int, end: int, text: str, worded: bool = False) -> None:
        super().__init__(start, end)
        self.text = text
        self.worded = worded

    def fields(self) -> tuple[Any, ...]:
        return self.text, self.worded


class Previous(Node):
    """The unwritten left operand of a running total: `+ 5 = 17`."""


class Unread(Node):
    def __init__(self, start: int, end: int, why: str) -> None:
        super().__init__(start, end)
        self.why = why

    def fields(self) -> tuple[Any, ...]:
        return (self.why,)


class Compound(Node):
    def __init__(self, start: int, end: int, operands: tuple[Node, ...]) -> None:
        super().__init__(start, end)
        self.operands = operands

    def fields(self) -> tuple[Any, ...]:
        return (self.operands,)

    def over(self, operands: tuple[Node, ...]) -> Self:
        return type(self)(self.start, self.end, operands, *self.fields()[1:])


class Sum(Compound):
    def __init__(self, start: int, end: int, operands: tuple[Node, ...], signs: tuple[str, ...]) -> None:
        super().__init__(start, end, operands)
        self.signs = signs
        """One of `+ - ± ∓` for each operand. Sums are flat, so that a long one is not deep."""

    def fields(self) -> tuple[Any, ...]:
        return self.operands, self.signs


class Product(Compound):
    def __init__(self, start: int, end: int, operands: tuple[Node, ...], operators: tuple[str, ...]) -> None:
        super().__init__(start, end, operands)
        self.operators = operators
        """One of `* / mod` for each operand, applied from the left; the first is `*`."""

    def fields(self) -> tuple[Any, ...]:
        return self.operands, self.operators


class Quotient(Compound):
    """A fraction written as one thing: `3/4` or `\\frac{3}{4}`."""


class Power(Compound):
    pass


class Call(Compound):
    def __init__(self, start: int, end: int, operands: tuple[Node, ...], function: str) -> None:
        super().__init__(start, end, operands)
        self.function = function

    def fields(self) -> tuple[Any, ...]:
        return self.operands, self.function


class Percent(Compound):
    pass


class Quantity(Compound):
    """A value with a unit or a label: `$5`, `3 apples`, `60 miles/hour`."""

    def __init__(self, start: int, end: int, operands: tuple[Node, ...], unit: str) -> None:
        super().__init__(start, end, operands)
        self.unit = unit

    def fields(self) -> tuple[Any, ...]:
        return self.operands, self.unit


class Group(Compound):
    """One expression in brackets."""


class Listing(Compound):
    """A tuple, vector, interval or set."""

    def __init__(self, start: int, end: int, operands: tuple[Node, ...], brackets: str) -> None:
        super().__init__(start, end, operands)
        self.brackets = brackets

    def fields(self) -> tuple[Any, ...]:
        return self.operands, self.brackets


class Matrix(Compound):
    """Entries row by row."""

    def __init__(self, start: int, end: int, operands: tuple[Node, ...], columns: int) -> None:
        super().__init__(start, end, operands)
        self.columns = columns

    def fields(self) -> tuple[Any, ...]:
        return self.operands, self.columns


class Ratio(Compound):
    pass


class Remainder(Compound):
    """A quotient and what is left: `89 R 6`."""


class Either(Compound):
    """Notation with two readings, such as `1/2x`. The usual one is first."""

    def meaning(self) -> tuple[Any, ...]:
        # The readings share their parts, so comparing both would take exponential time when they nest.
        return self.operands[:1]


OWN_OPERATORS = "#@★☆◇◆◊♦♣♠♥□■○●△▲§†⋆⊕⊗⊙⋄⋈∇"
"""A problem may define one of these. Each is a `Call` of two operands."""

Mood = Literal["asserted", "denied", "asked", "supposed"]


class Statement:
    """A chain of sides joined by relations, or a lone expression."""

    def __init__(
        self,
        sides: tuple[Node, ...],
        relations: tuple[str, ...] = (),
        modulus: Node | None = None,
        doubtful: frozenset[int] = frozenset(),
        mood: Mood = "asserted",
        displayed: bool = False,
        labelled: bool = False,
        lead: str = "",
        continues: bool = False,
    ) -> None:
        self.sides = sides
        self.start = sides[0].start
        self.end = sides[-1].end
        self.relations = relations
        self.modulus = modulus
        self.doubtful = doubtful
        """The links that may have been cut out of something larger, or joined by a guess. They are never refuted."""
        self.mood = mood
        self.displayed = displayed
        """It stands on a line of its own."""
        self.labelled = labelled
        """Its first number belongs to the words before it, as in `Cost of 6 suits = ...`."""
        self.lead = lead
        """The word before it."""
        self.continues = continues
        """Its first side is the last side of the statement before it."""

    def changed(
        self,
        *,
        sides: tuple[Node, ...] = (),
        relations: tuple[str, ...] = (),
        doubtful: frozenset[int] | None = None,
        mood: Mood | None = None,
        labelled: bool | None = None,
        continues: bool = False,
    ) -> "Statement":
        return Statement(
            sides or self.sides,
            relations or self.relations,
            self.modulus,
            self.doubtful if doubtful is None else doubtful,
            mood or self.mood,
            self.displayed,
            self.labelled if labelled is None else labelled,
            self.lead,
            continues or self.continues,
        )


def walk(node: Node) -> list[Node]:
    """The node and all below it, left to right. Of two readings, only the usual one."""
    found, stack = [], [node]
    while stack:
        found.append(node := stack.pop())
        if isinstance(node, Compound):
            last = 0 if isinstance(node, Either) else len(node.operands) - 1
            for at in range(last, -1, -1):
                stack.append(node.operands[at])
    return found


def rebuilt(node: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to each node, from the leaves up."""
    if isinstance(node, Compound):
        operands = tuple([rebuilt(operand, change) for operand in node.operands])
        node = node if all(map(is_, operands, node.operands)) else node.over(operands)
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
    return not any(isinstance(each, (Name, Unread)) for each in walk(node))
