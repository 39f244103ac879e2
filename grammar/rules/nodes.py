"""The syntax tree of a rule. A trace's expressions are made of the same nodes."""

from dataclasses import dataclass, field

MAX_DEPTH = 60
"""Levels in an expression, or of `if` within `if`. It keeps every walk within Python's stack."""

Value = int | str
State = tuple[Value, ...]


class RuleError(ValueError):
    """The rule is malformed or ill-typed, or cannot be run on its inputs."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {message}" if line else message)


@dataclass(frozen=True, slots=True)
class Constant:
    value: Value
    digits: str = field(default="", compare=False, repr=False)
    """A number as a trace wrote it. Where it stands for a string, its leading zeros count."""


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


@dataclass(frozen=True, slots=True)
class Operation:
    operator: str
    """As Python spells it, a function such as `str()`, or `negative`, `if`, `index` or `without_zeros`."""
    operands: tuple["Expression", ...]
    depth: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        depth = 1 + max((each.depth for each in self.operands if isinstance(each, Operation)), default=0)
        if depth > MAX_DEPTH:
            raise RuleError(f"an expression may be {MAX_DEPTH} levels deep at most")
        object.__setattr__(self, "depth", depth)


Expression = Constant | Variable | Operation


@dataclass(frozen=True, slots=True)
class Assignment:
    name: str
    value: Expression
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Return:
    value: Expression
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Recursion:
    """`return RULE(...)`."""

    arguments: tuple[Expression, ...]
    line: int = field(compare=False)


@dataclass(frozen=True, slots=True)
class Choice:
    condition: Expression
    then: tuple["Instruction", ...]
    otherwise: tuple["Instruction", ...]
    line: int = field(compare=False)


Instruction = Assignment | Return | Recursion | Choice


@dataclass(frozen=True, slots=True)
class Rule:
    """Two rules are equal when they differ only in layout and in the English around them."""

    name: str
    """The procedure's, as written."""
    registers: tuple[str, ...]
    body: tuple[Instruction, ...]
    start: Recursion
    """The first call, in terms of the inputs."""
    inputs: tuple[str, ...]
    requirement: Expression | None
    """What the `where` after the first call asks of the inputs."""
    text: str = field(compare=False)


def parts(expression: Expression) -> list[Expression]:
    """The expression and everything in it, from left to right."""
    found, waiting = [], [expression]
    while waiting:
        found.append(part := waiting.pop())
        if isinstance(part, Operation):
            waiting += part.operands[::-1]
    return found


def names_in(*expressions: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(part.name for each in expressions for part in parts(each) if isinstance(part, Variable)))


def instructions(block: tuple[Instruction, ...]) -> list[Instruction]:
    """Those of a block and of every branch in it, in the order written."""
    found, waiting = [], list(block[::-1])
    while waiting:
        found.append(instruction := waiting.pop())
        if isinstance(instruction, Choice):
            waiting += (*instruction.then, *instruction.otherwise)[::-1]
    return found
