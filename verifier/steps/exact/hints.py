"""What a task may tell the walker, beyond the values of its names. Nothing here is trusted."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ....grammar.document.cells import Cell
from ....grammar.math.nodes import Node, Statement
from ...checker.tasks.notation import Case
from ...checker.values.atom import Atom
from ..findings import Finding, Link, assumed
from .terms import Chain, Term

if TYPE_CHECKING:
    from .walker import Walker


class Hints:
    variables: frozenset[Atom] = frozenset()
    """The unknowns that may have any value, so that an equation in them claims an identity."""

    def __init__(self, walker: "Walker") -> None:
        self.walker, self.text, self.cues = walker, walker.text, walker.cues
        self.term, self.number, self.equal = walker.term, walker.number, walker.equal
        walker.hints = self

    def reserves(self, name: str) -> bool:
        """Whether a name looks like one of the problem's, as λ₇ does among three weights, and so is not free."""
        return False

    def respelled(self, node: Node) -> Node:
        """A node as the task reads it."""
        return node

    def restated(self, statement: Statement) -> Statement:
        """A statement as the task reads it. It is asked once, just before the statement is judged."""
        return statement

    def section(self, position: int) -> object:
        """What a place in the text is about. A response may use its names anew in each section."""
        return None

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        """What a table's cell is the value of."""
        return None

    def cases(self, chain: Chain) -> Sequence[Case]:
        """What the unknowns may stand for in a statement, the likeliest first."""
        return ({},)

    def rule_on(self, link: Link) -> Finding | None:
        """The task's own finding on a link, before the general rules."""
        return None

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        return assumed("expression")

    def rule_on_list(self, term: Term) -> Finding | None:
        """The finding on numbers that prose lists, if they claim something: "the weights are 1/2, 1/3 and 1/6"."""
        return None

    def is_test(self, link: Link) -> bool:
        """Whether a link compares what the problem asks to have compared, and so may rightly come out false."""
        return False

    def note(self, chain: Chain) -> None:
        """Take in a statement that has been judged."""

    def strays(self) -> Sequence[tuple[Term, str]]:
        """What is true or claims nothing, but is at odds with the answer. It is asked only of complete work."""
        return ()
