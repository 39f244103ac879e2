"""Gives the sides of an exact derivation their values. A task says what its names and its notation mean."""

from collections.abc import Mapping
from contextlib import suppress

from ....grammar.document.keys import cells_of_objects
from ....grammar.english.cues import Cues
from ....grammar.limits import LimitError
from ....grammar.math.derivation import read
from ....grammar.math.dialect import EXACT, Dialect
from ....grammar.math.nodes import Call, Name, Node, rebuilt, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import Scalar, UndefinedError, UnsupportedError
from ...checker.values.arrays import Array, Value, substitute_value
from ...checker.values.atom import Atom
from ...checker.values.evaluation import USUAL, Reading, evaluate
from ...checker.values.kernel import HOLDS, UNKNOWN, Outcome
from ...task import Attempt
from ...tasks.math.question import Question
from ..context import Context
from ..findings import Link
from .comparing import approximates, compare, is_unfinished
from .definitions import Definitions
from .notation import Notation
from .terms import Chain, Term

TROUBLES = (UndefinedError, UnsupportedError, LimitError)
Meaning = Mapping[Atom, Scalar]


class Valuer:
    variables: frozenset[Atom] = frozenset()
    """The unknowns that may have any value, so that an equation in them claims an identity."""
    index_count = 0
    """How many terms a Σ with no bounds has."""

    def __init__(self, text: str, attempt: Attempt, dialect: Dialect = EXACT) -> None:
        self.text, self.dialect = text, dialect
        self.derivation = read(text, dialect=dialect)
        if members := cells_of_objects(text, attempt.response):
            self.derivation.cells = tuple(sorted((*self.derivation.cells, *members)))
        self.context = Context(self.derivation, Question(attempt.question), (0, 0), strict=True)
        self.cues = self.context.cues = Cues(text, answers_no=True)
        self.scope, self.budget = self.context.scope, self.context.scope.budget
        self.definitions = Definitions(self.budget)
        self._notation = Notation(text, self.evaluate, self.budget)
        self._constants: dict[str, Value] = {}
        self.meaning: Meaning = {}
        """What the unknowns stand for in the statement being judged."""
        self.chains: list[Chain] = []
        """The statements that have been judged."""
        self.chain: Chain
        """The one being judged."""

    def value_of(self, name: str) -> Value | None:
        """What the problem means by a name."""
        return None

    def reserves(self, name: str) -> bool:
        """Whether a name looks like one of the problem's, as λ₇ does among three weights, and so is not free."""
        return False

    def translated(self, node: Node) -> Node:
        """A node of the task's own notation, as one that the kernel can evaluate."""
        return node

    def section(self, position: int) -> object:
        """What a place in the text is about. A response may use its names anew in each section."""
        return None

    def term(self, node: Node) -> Term:
        try:
            term = Term(rebuilt(node, self._translated), node)
        except TROUBLES as trouble:
            term = Term(node, node)
            term.trouble = trouble
            return term
        try:
            term.value = term.settled = self.evaluate(term.node)
        except TROUBLES as trouble:
            term.trouble = trouble
        return term

    def evaluate(self, node: Node, reading: Reading = USUAL) -> Value:
        names = {part.text for part in walk(node) if type(part) is Name}
        own = self.definitions.values
        known = ((name, own.get(name, self._constants.get(name, self.value_of(name)))) for name in names)
        self.scope.names = {name: value for name, value in known if value is not None}
        self.budget.spend(sum(len(each.entries) // 8 for each in self.scope.names.values() if isinstance(each, Array)))
        return evaluate(node, self.scope, reading)

    def number(self, node: Node) -> Fraction | None:
        """The value of a part of a side, if it is a plain number."""
        with suppress(UndefinedError, UnsupportedError):
            value = self.evaluate(node)
            return value if isinstance(value, Fraction) else None
        return None

    def equal(self, first: Value | None, second: Value | None) -> bool:
        return self.context.equal(first, second)

    def is_free(self, name: str) -> bool:
        """Whether a response may give a name a meaning of its own."""
        is_taken = name in self.definitions.values or name in self._constants or self.reserves(name)
        return not is_taken and self.value_of(name) is None

    def constant(self, node: Node, name: str, value: Value) -> Name:
        """A name to stand for a node that only the task can evaluate."""
        self._constants[name] = value
        return Name(node.start, node.end, name)

    def _translated(self, node: Node) -> Node:
        node = self._notation.written_out(node, self.index_count)
        return self.translated(self.definitions.applied(node, self) if type(node) is Call else node)

    def put_in(self, meaning: Meaning, chain: Chain) -> None:
        for term in chain.terms:
            term.settled = self.settled(term.value, meaning)

    def settled(self, value: Value | None, meaning: Meaning) -> Value | None:
        with suppress(UndefinedError, UnsupportedError):
            return None if value is None else substitute_value(value, meaning, self.budget)
        return None

    def outcome(self, link: Link) -> Outcome:
        left, right = self.chain.terms[link.index : link.index + 2]
        if left.settled is None or right.settled is None:
            return UNKNOWN
        is_rough = link.relation == "≈" or (link.relation == "=" and is_unfinished(right.node))
        outcome = compare(left.settled, "=" if is_rough else link.relation, right.settled, self.budget)
        if is_rough and outcome is not HOLDS:
            outcome = approximates(left.settled, right.node, right.settled)
            return approximates(right.settled, left.node, left.settled) if outcome is UNKNOWN else outcome
        return outcome
