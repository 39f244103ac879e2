"""The sides of a statement as the exact tasks see them, and ways to look at their structure."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ....grammar.math.nodes import Node, Number, Product, Quotient, Statement, Sum, core, is_value, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import Value
from ..findings import Judged, Side


class Term(Side):
    """A side. Its `value` keeps the task's unknowns; `settled` has the values that they stand for put in."""

    __slots__ = ("as_written", "settled", "trouble")

    def __init__(self, node: Node, as_written: Node) -> None:
        super().__init__(node)
        self.as_written = as_written
        self.settled: Value | None = None
        self.trouble: Exception | None = None

    def written(self) -> str:
        return Side(self.as_written).written()


@dataclass(slots=True)
class Chain:
    """A statement, with its sides and the finding on each link."""

    statement: Statement
    terms: list[Term]
    judged: list[Judged]
    titled: bool = False
    """Its first side is the title of a table's column or row."""
    earlier: list[Term] = field(default_factory=list)
    """What the same first side was shown to equal just before: `S = 1/4 + 3/4`, and then `S = 1`."""

    def equalities(self) -> Iterator[list[Term]]:
        """The stretches of two or more sides that are shown or defined to be equal."""
        stretch = [*self.earlier, self.terms[0]]
        for each, term in zip(self.judged, self.terms[1:], strict=False):
            holds = each.finding.status == "proved" or each.finding.rule == "definition"
            if holds and each.relation == "=":
                stretch.append(term)
            else:
                yield from [stretch] if len(stretch) > 1 else []
                stretch = [term]
        yield from [stretch] if len(stretch) > 1 else []


def signed_terms(node: Node) -> list[tuple[int, Node]]:
    """The terms of a sum with their signs. Any other node is its own one term."""
    inner = core(node)
    if not isinstance(inner, Sum) or len(inner.operands) == 1:
        return [(1, node)]
    return [(-1 if sign == "-" else 1, term) for sign, term in zip(inner.signs, inner.operands, strict=True)]


def divisions(node: Node) -> Iterator[tuple[Node, Node, int]]:
    """Each division in a tree: what is divided, by what, and the sign written before it all."""
    for part in walk(node):
        sign = -1 if isinstance(part, Sum) and part.signs == ("-",) else 1
        inner = part.operands[0] if isinstance(part, Sum) and sign < 0 else part
        if isinstance(inner, Quotient) or (isinstance(inner, Product) and inner.operators == ("*", "/")):
            yield inner.operands[0], inner.operands[1], sign


def literals(node: Node) -> Iterator[Node]:
    """The numbers and plain fractions that a tree is made of."""
    waiting = [node]
    while waiting:
        part = core(waiting.pop())
        if isinstance(part, Number) or (isinstance(part, Quotient) and is_value(part)):
            yield part
        else:
            waiting += getattr(part, "operands", ())


def number_node(value: Fraction, at: Node) -> Number:
    return Number(at.start, at.end, value, "…")
