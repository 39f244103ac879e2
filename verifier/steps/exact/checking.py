"""Walks an exact derivation statement by statement. A task subclasses `Checker`, and overrides what it needs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ....grammar.document.cells import Cell
from ....grammar.limits import LimitError
from ....grammar.math.dialect import EXACT, Dialect
from ....grammar.math.nodes import Listing, Node, Previous, Statement, is_atomic, is_closed, is_value
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import UndefinedError, UnsupportedError
from ...checker.values.arrays import Array, unknowns_of
from ...checker.values.kernel import HOLDS
from ...task import Attempt
from ..findings import Finding, Judged, Link, assumed, naming_limit
from .links import LinkJudge, names_a_set, unreadable
from .propagation import Slips
from .terms import Chain, Term
from .titles import result_beside, statements_with_cells, with_title
from .valuing import TROUBLES, Meaning

_COMBINES_EQUATIONS = re.compile(r"(?:[-+− ]*+(?:[0-9]+ ?[*×·]? ?)?\([1-9]\)(?: ?[*×·/] ?[0-9]+)?){2,6}")
_LIST_GAP = re.compile(r"(?:[ $*]|\\[()])*+(?:, and|and|,)(?:[ $*]|\\[()])*+")


class Checker(LinkJudge):
    def __init__(self, text: str, attempt: Attempt, dialect: Dialect = EXACT) -> None:
        super().__init__(text, attempt, dialect)
        self.judged = self.context.judged
        self.slips = Slips(lambda node: self.term(node).value)
        self._last_about: dict[Node, list[Term]] = {}
        self.limit: LimitError | None = None
        """One that cut a search short: for slips, or for what a statement means."""

    @contextmanager
    def as_far_as_possible(self) -> Iterator[None]:
        """Mathematics with no value has a step of its own. A limit may leave none, and so is kept."""
        try:
            with suppress(UndefinedError, UnsupportedError):
                yield
        except LimitError as limit:
            self.limit = limit

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
        """What the unknowns may stand for in a statement, the likeliest first."""
        return ({},)

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        return assumed("expression")

    def rule_on_list(self, term: Term) -> Finding | None:
        """The finding on numbers that prose lists, if they claim something: "the weights are 1/2, 1/3 and 1/6"."""
        return None

    def is_goal(self, value: Fraction) -> bool:
        """Whether a number is one that the work as a whole is after, and so needs no sum of its own in a sentence."""
        return False

    def title(self, cell: Cell, column: Node | None, row: Node | None) -> Node | None:
        """What a table's cell is the value of."""
        return None

    def note(self, chain: Chain) -> None:
        """Take in a statement that has been judged."""

    def run(self) -> list[Judged]:
        for position, statement, titles in statements_with_cells(self.derivation, self.dialect):
            self.context.position = position
            if title := titles and self.title(*titles):
                statement = with_title(statement, title)
            with self.as_far_as_possible():
                self.definitions.look_ahead(statement, self)
                statement = self._with_result_beside_it(statement)
            if statement.relations or not is_value(statement.sides[0]):
                self.check(self._continued(statement), titled=bool(title))
        with self.as_far_as_possible():
            self._check_lists()
        self.judged.sort(key=lambda each: each.start)
        self.slips.mark_retractions(self.context)
        return self.judged

    def _with_result_beside_it(self, statement: Statement) -> Statement:
        """A calculation in one cell or field, with its result in the next."""
        last = statement.sides[-1]
        found = None if is_atomic(last) or statement.relations[1:] else result_beside(self.derivation, statement)
        if found is None:
            return statement
        result, is_announced = found
        if not is_announced and not self.equal(self.term(last).value, self.term(result).value):
            return statement
        return statement.changed(sides=(*statement.sides, result), relations=(*statement.relations, "="))

    def _check_lists(self) -> None:
        runs: list[list[Node]] = []
        for node in self.derivation.mentions(0, len(self.text)) if self.index_count else ():
            if runs and _LIST_GAP.fullmatch(self.text, runs[-1][-1].end, node.start):
                runs[-1].append(node)
            else:
                runs.append([node])
        for run in runs:
            term = self.term(Listing(run[0].start, run[-1].end, tuple(run), "()"))
            if len(run) > 1 and not self.cues.imagines(run[0].start) and (finding := self.rule_on_list(term)):
                self.add(term, finding)

    def check(self, statement: Statement, *, titled: bool = False) -> None:
        terms = [self.term(side) for side in statement.sides]
        chain = Chain(statement, terms, [], titled)
        links = [Link(statement, at, terms[at], each, terms[at + 1]) for at, each in enumerate(statement.relations)]
        self.chain = chain
        self._settle(chain, links)
        if not links:
            chain.judged.append(Judged(statement, (terms[0],), self._judge_expression(statement, terms[0])))
        for link in links:
            self.budget.declined = None
            finding = naming_limit(self._judge(link, terms[link.index], terms[link.index + 1]), self.budget)
            chain.judged.append(Judged(statement, (link.left, link.right), self._in_mood(finding, link), link.relation))
        with suppress(LimitError):
            self._join_to_earlier(chain)
        self.definitions.close(chain)
        self.slips.trace(chain, self.section(statement.start))
        self.judged += chain.judged
        with self.as_far_as_possible():
            self.note(chain)
        self.chains.append(chain)

    def _join_to_earlier(self, chain: Chain) -> None:
        first, before = chain.terms[0], self.chains[-1] if self.chains else None
        if before and not first.names and len(chain.terms) == len(before.terms) == 2:
            # `4/25 + 16/25 =? 1`, and then `20/25 ≠ 1`: the same comparison, worked on.
            is_same = before.terms[1].node == chain.terms[1].node and self.equal(before.terms[0].value, first.value)
            if is_same and (before.judged[0].finding.rule == "test" or before.judged[0].relation == "≠"):
                chain.earlier = [*before.earlier[-3:], before.terms[0]]
        if first.names and not chain.statement.continues:
            earlier = self._last_about.get(first.node, [])
            if earlier and chain.judged[0].finding.status == "proved" and self.equal(earlier[0].settled, first.settled):
                chain.earlier = earlier[-4:]
            self._last_about[first.node] = next(chain.equalities(), [])

    def add(self, term: Term, finding: Finding) -> None:
        """Record a claim that the task found for itself, outside the statements."""
        judged = Judged(Statement((term.node,)), (term,), finding)
        self.slips.trace(Chain(judged.statement, [term], [judged]), None)
        self.judged.append(judged)

    def equalities(self) -> Iterator[list[Term]]:
        return (stretch for chain in self.chains for stretch in chain.equalities())

    def _continued(self, statement: Statement) -> Statement:
        """A line that opens with `=`, or that "becomes" something, goes on from the statement before it."""
        before = self.chains[-1] if self.chains else None
        if before is None:
            return statement
        last = before.terms[-1].as_written
        if isinstance(statement.sides[0], Previous) and statement.relations:
            interrupted = len(self.text[before.statement.end : statement.start].split()) > 3
            doubtful = statement.doubtful | ({0} if interrupted else set())
            return statement.changed(sides=(last, *statement.sides[1:]), doubtful=doubtful, continues=True)
        is_expression = not statement.relations or all(map(is_closed, statement.sides))
        is_expression &= not isinstance(before.terms[-1].value, Array)  # A matrix "reduces to" one that is not equal.
        if is_expression and not before.statement.relations and self.cues.becomes(last.end, statement.start):
            return statement.changed(sides=(last, *statement.sides), relations=("=", *statement.relations))
        self.scope.previous = before.terms[-1].settled
        return statement

    def _settle(self, chain: Chain, links: list[Link]) -> None:
        """Choose one meaning for the whole statement: the first under which the most links hold."""
        self.meaning = {}
        if not any(unknowns_of(term.value) for term in chain.terms):
            return
        most = -1
        try:
            for meaning in self.meanings(chain.statement):
                self.put_in(meaning, chain)
                holding = sum(self.outcome(link) is HOLDS for link in links)
                if holding > most:
                    most, self.meaning = holding, meaning
                if holding == len(links):
                    break
            self.put_in(self.meaning, chain)
        except LimitError as limit:
            self.limit = limit

    def _judge_expression(self, statement: Statement, term: Term) -> Finding:
        if names_a_set(term):
            return assumed("expression")
        if _COMBINES_EQUATIONS.fullmatch(self.text, statement.start, statement.end):
            return assumed("row_operation")
        try:
            return unreadable(term, term.trouble) if term.trouble else self.rule_on_expression(statement, term)
        except TROUBLES as trouble:
            return unreadable(term, trouble)
