"""What the problems share whose givens and goal are stated."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final

from .....grammar.math.nodes import Call, Name, Node, walk
from .....grammar.math.rationals import Fraction
from ...page import Page
from ...problem import Problem
from ...proof import Line, Proof
from ...rules import numbers_in
from ...values.algebra import Scalar
from ...values.arrays import Value
from ...values.atom import Atom
from ...values.evaluation import Scope, evaluate, scalar
from ...values.functions import IMAGINARY

Equation = tuple[Node, Node]
_SMALL: Final = [Fraction(each) for each in range(5)]
"""The numbers of the usual formulas."""


def names_in(nodes: Iterable[Node]) -> list[str]:
    return list(dict.fromkeys([part.text for node in nodes for part in walk(node) if isinstance(part, Name)]))


class Stated(Problem):
    """Raises `UnsupportedError`, `UndefinedError` or `LimitError` where the kernel cannot work out the answer."""

    answers: Sequence[Scalar] = ()
    """What the statement itself gives. It must be the gold."""

    def __init__(self, question: str, givens: Sequence[Equation], terms: Sequence[Node], *, exact: bool) -> None:
        super().__init__(question, exact=exact)
        self.terms, self.scope = terms, Scope()
        self.nodes = [*terms, *[side for each in givens for side in each]]
        self.equations: list[Equation] = []
        """The givens that define no function."""
        if "i" in names_in(self.nodes) and "i" not in [each.text for each in terms if isinstance(each, Name)]:
            self.scope.names["i"] = IMAGINARY
        for head, body in givens:
            parameters = [each.text for each in getattr(head, "operands", ()) if isinstance(each, Name)]
            is_function = isinstance(head, Call) and len(head.function) == 1 and len(parameters) == len(head.operands)
            if isinstance(head, Call) and is_function and head.function not in self.scope.functions:
                self.scope.functions[head.function] = tuple(map(Atom, parameters)), self.value(body)
            else:
                self.equations.append((head, body))

    def value(self, node: Node) -> Scalar:
        return scalar(evaluate(node, self.scope))

    def plain(self, text: str) -> str:
        """The text to read and to check, at the same offsets."""
        return text

    def givens(self) -> Iterable[Fraction]:
        return [*_SMALL, *[number for node in self.nodes for number in numbers_in(node)]]

    def fixed(self) -> Mapping[str, Value | None]:
        return {name: self.scope.names.get(name) for name in names_in(self.nodes)}

    def written_out(self, term: Node, scope: Scope, page: Page) -> Node:
        scope.functions = self.scope.functions
        return term

    def equalities(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterator[tuple[int, Line, Scope]]:
        """Each asserted equality or lone term, with the scope of its names."""
        for at in sorted(asserted):
            if (line := proof.lines[at]).relation in "=≈≡" and line.rule not in ("caption", "pairing"):
                total = line.witness if isinstance(line.witness, Fraction) else None
                yield at, line, Scope(page.budget, dict(line.values), self.scope.functions, previous=total)
