"""What the checker asks of a task."""

from collections.abc import Iterable, Mapping, Sequence

from mypy_extensions import mypyc_attr

from ...grammar.math.nodes import Node
from ...grammar.math.rationals import Fraction
from .page import Page, read_question
from .proof import Line, NoRouteError, Proof
from .scan import Token
from .values.arrays import Value
from .values.evaluation import Scope


@mypyc_attr(allow_interpreted_subclasses=True)
class Problem:
    """A problem as the checker sees it. It is built from the record alone, and never from the response."""

    def __init__(self, question: str = "", *, exact: bool = True) -> None:
        self.question = question
        self.exact = exact
        """No shorthand is allowed."""
        self.small = 12
        """Up to this, a whole number in a true calculation may count things or scale an equation."""
        self.is_rewritten = False
        """Its work rewrites expressions, so that a new way to write a known value brings in no premise."""

    def givens(self) -> Iterable[Fraction]:
        """The numbers that a response may use or mention without working them out."""
        return [token.value for token in read_question(self.question).numerals]

    def admits(self, name: str, line: Line, page: Page) -> bool | None:
        """Whether a name may stand for what the line says. None for a name that is the response's own."""
        fixed = self.fixed()
        return line.values.get(name) == fixed[name] if name in fixed else None

    def fixed(self) -> Mapping[str, Value | None]:
        """The problem's own names. One without a value may have any."""
        return {}

    def prepare(self, line: Line, scope: Scope, page: Page) -> None:
        """Adds what the problem knows to the scope in which a line is replayed."""

    def written_out(self, term: Node, scope: Scope, page: Page) -> Node:
        """A term without the task's own notation. Its functions and constants go into the scope."""
        return term

    def replay(self, line: Line, sides: Sequence[Value | None], page: Page) -> bool:
        """Whether a line holds by a rule of the task's own.

        A line without terms covers its whole span, so the rule must account for every token in it.
        """
        return False

    def may_be_denied(self, line: Line) -> bool:
        """Whether the task's rule for a line says that it is false, as a test that fails is."""
        return False

    def remark(self, sentence: Sequence[Token], proof: Proof, page: Page) -> Token | None:
        """The word at which a sentence says something about the problem that is not shown to be true.

        It is asked before the general reading of prose, and covers the tokens of a remark that it finds true.
        """
        return None

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        """The numbers of the lines that settle the problem. Raises `NoRouteError`.

        Only `asserted` lines may count: those that hold, and that the response neither supposes nor leaves open.
        """
        raise NoRouteError("There is no reference.")
