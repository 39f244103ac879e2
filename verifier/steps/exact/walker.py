"""Walks an exact derivation statement by statement. A problem gives the values of names, and its task some hints."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ....grammar.document.keys import cells_of_objects
from ....grammar.english.cues import Cues
from ....grammar.limits import LimitError
from ....grammar.math.derivation import read
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import (
    Listing,
    Name,
    Node,
    Previous,
    Statement,
    core,
    is_atomic,
    is_closed,
    is_value,
    literal,
    rebuilt,
)
from ....grammar.math.rationals import Fraction
from ...checker.tasks.exact import ExactProblem, is_rounded
from ...checker.tasks.notation import Case
from ...checker.values.algebra import UndefinedError, UnsupportedError
from ...checker.values.arrays import Array, Value, unknowns_of
from ...checker.values.kernel import HOLDS, UNKNOWN, Outcome
from ...task import Attempt
from ...tasks.math.question import Question
from ..context import Context
from ..findings import Finding, Judged, Link, Side, naming_limit
from .definitions import Definitions
from .hints import Hints
from .judging import judge_expression, judge_link
from .propagation import Slips
from .terms import TROUBLES, Chain, Term
from .titles import result_beside, statements_with_cells, with_title

_LIST_GAP = re.compile(r"(?:[ $*]|\\[()])*+(?:, and|and|,)(?:[ $*]|\\[()])*+")
_DECORATION = re.compile(r"^(?:vec|overrightarrow|overline|bar|hat) ")


class Walker:
    def __init__(self, text: str, attempt: Attempt, problem: ExactProblem, dialect: Dialect) -> None:
        self.text, self.attempt, self.dialect, self.problem = text, attempt, dialect, problem
        self.derivation = read(text, dialect=dialect)
        if members := cells_of_objects(text, attempt.response):
            self.derivation.cells = tuple(sorted((*self.derivation.cells, *members)))
        self.context = Context(self.derivation, Question(attempt.question), (0, 0), strict=True)
        self.cues = self.context.cues = Cues(text, answers_no=True)
        self.notation, self.budget, self.judged = self.problem.notation, self.problem.budget, self.context.judged
        self.context.scope = self.notation.scope
        self.hints: Hints
        self.definitions = Definitions(self)
        self.slips = Slips(lambda node: self.term(node).value)
        self.case: Case = {}
        """What the unknowns stand for in the statement being judged."""
        self.chains: list[Chain] = []
        """The statements that have been judged."""
        self.chain: Chain
        """The one being judged."""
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

    def term(self, node: Node) -> Term:
        term = Term(node, node)
        try:
            as_read = rebuilt(node, self._respelled)
            written_out = rebuilt(as_read, self.notation.written_out)
            term = term if written_out is node else Term(written_out, as_read)
            term.value = term.settled = self.notation.evaluate(term.node)
        except TROUBLES as trouble:
            term.trouble = trouble
        return term

    def _respelled(self, node: Node) -> Node:
        if isinstance(node, Name) and not node.worded and " " in node.text:
            node = Name(node.start, node.end, _DECORATION.sub("", node.text))
        return self.hints.respelled(node)

    def number(self, node: Node) -> Fraction | None:
        """The value of a part of a side, if it is a plain number."""
        value = self.notation.settled(node)
        return value if isinstance(value, Fraction) else None

    def equal(self, first: Value | None, second: Value | None) -> bool:
        return self.context.equal(first, second)

    def is_free(self, name: str) -> bool:
        """Whether a response may give a name a meaning of its own."""
        return not (name in self.notation.names or self.hints.reserves(name)) and self.problem.value_of(name) is None

    def names(self) -> set[str]:
        """All that the response's statements use."""
        sides = (Side(side) for statement in self.derivation.statements for side in statement.sides)
        return {_DECORATION.sub("", name.text) for side in sides for name in side.names}

    def put_in(self, case: Case) -> None:
        self.case = case
        for term in self.chain.terms:
            term.settled = self.notation.settled(term.value, case)

    def settled_sides(self, link: Link) -> tuple[Value | None, Value | None]:
        return self.chain.terms[link.index].settled, self.chain.terms[link.index + 1].settled

    def outcome(self, link: Link) -> Outcome:
        left, right = self.settled_sides(link)
        shown = literal(link.right.node)
        is_rough = link.relation == "≈" or (link.relation == "=" and shown is not None and shown.unfinished)
        outcome = self.problem.compare(left, "=" if is_rough else link.relation, right)
        if not is_rough or outcome is HOLDS or is_rounded(left, right, core(link.right.node)):
            return HOLDS if is_rough else outcome
        return outcome if shown and shown.places > 0 else UNKNOWN

    def run(self) -> list[Judged]:
        for position, statement, titles in statements_with_cells(self.derivation, self.dialect):
            self.context.position = position
            with self.as_far_as_possible():
                if title := titles and self.hints.title(*titles):
                    statement = with_title(statement, title)
                self.definitions.look_ahead(statement)
                statement = self._with_result_beside_it(statement)
            if statement.relations or not is_value(statement.sides[0]):
                self.check(self._continued(statement))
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
        for node in self.derivation.mentions(0, len(self.text)) if self.problem.count else ():
            if runs and _LIST_GAP.fullmatch(self.text, runs[-1][-1].end, node.start):
                runs[-1].append(node)
            else:
                runs.append([node])
        for run in (each for each in runs if len(each) > 1 and not self.cues.imagines(each[0].start)):
            term = self.term(Listing(run[0].start, run[-1].end, tuple(run), "[]"))
            if finding := self.hints.rule_on_list(term):
                self.add(term, finding)

    def check(self, statement: Statement) -> None:
        with self.as_far_as_possible():
            statement = self.hints.restated(statement)
        terms = [self.term(side) for side in statement.sides]
        chain = self.chain = Chain(statement, terms)
        links = [Link(statement, at, terms[at], each, terms[at + 1]) for at, each in enumerate(statement.relations)]
        self._settle(links)
        if not links:
            chain.judged.append(Judged(statement, (terms[0],), judge_expression(statement, terms[0], self)))
        for link in links:
            self.budget.declined = None
            finding = naming_limit(judge_link(link, self), self.budget)
            chain.judged.append(Judged(statement, (link.left, link.right), finding, link.relation))
            chain.cases.append(self.case)
        self.definitions.close(chain)
        self.slips.trace(chain, self.hints.section(statement.start))
        self.judged += chain.judged
        with self.as_far_as_possible():
            self.hints.note(chain)
        self.chains.append(chain)

    def claim(self, title: Node, value: Node) -> None:
        """Judge a value that the prose gives for something: "their total is 1"."""
        self.check(with_title(Statement((value,)), title))

    def add(self, term: Term, finding: Finding) -> None:
        """Record a finding that the task came to for itself, outside the statements."""
        statement = Statement((term.node,))
        self.chains.append(chain := Chain(statement, [term], [Judged(statement, (term,), finding)]))
        self.definitions.keep_values(chain)
        self.slips.trace(chain, None)
        self.judged += chain.judged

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
        self.notation.scope.previous = before.terms[-1].settled
        return statement

    def _settle(self, links: list[Link]) -> None:
        """Choose one case for the whole statement: the first in which the most links hold."""
        best: Case = {}
        self.case, most = best, -1
        with self.as_far_as_possible():
            for case in self.hints.cases(self.chain) if any(unknowns_of(t.value) for t in self.chain.terms) else ():
                self.put_in(case)
                holding = sum(self.outcome(link) is HOLDS for link in links)
                if holding > most:
                    most, best = holding, case
                if holding == len(links):
                    return
            self.put_in(best)
