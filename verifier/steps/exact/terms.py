"""The sides of a statement as the exact tasks see them."""

from dataclasses import dataclass, field

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Node, Statement, Sum, core
from ...checker.tasks.notation import Case
from ...checker.values.algebra import UndefinedError, UnsupportedError
from ...checker.values.arrays import Value
from ..findings import Judged, Side

TROUBLES = (UndefinedError, UnsupportedError, LimitError)


class Term(Side):
    """A side, written out. Its `value` keeps the task's unknowns; `settled` has what they stand for put in."""

    __slots__ = ("as_written", "settled", "trouble")

    def __init__(self, node: Node, as_written: Node) -> None:
        super().__init__(node.at(as_written.start, as_written.end) if node is not as_written else node)
        self.as_written = as_written
        self.lone_name = self.lone_name if core(as_written) == self.lone_name else None
        self.numbers = self.numbers if node is as_written else Side(as_written).numbers
        self.settled: Value | None = None
        self.trouble: Exception | None = None

    def written(self) -> str:
        return Side(self.as_written).written()


@dataclass(slots=True)
class Chain:
    """A statement, with its sides and the finding on each link."""

    statement: Statement
    terms: list[Term]
    judged: list[Judged] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)
    """What the unknowns stand for in each link."""
    values: dict[str, Value] = field(default_factory=dict)
    """What the names stand for, but for those that have the problem's usual values."""

    @property
    def is_titled(self) -> bool:
        """Its first side is not in the text here, as the title of a table's column is not."""
        return self.terms[0].node.start == self.terms[0].node.end


def signed_terms(node: Node) -> list[tuple[int, Node]]:
    """The terms of a sum with their signs. Any other node is its own one term."""
    inner = core(node)
    if not isinstance(inner, Sum) or len(inner.operands) == 1:
        return [(1, node)]
    return [(-1 if sign == "-" else 1, term) for sign, term in zip(inner.signs, inner.operands, strict=True)]
