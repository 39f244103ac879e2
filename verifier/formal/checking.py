"""Judges a derivation exactly, with no shorthand. A task subclasses `Checker` to say what its names mean.

Unlike in free-form work, no premise is taken on trust: a link that is neither shown to hold nor a definition,
a goal or a failed test is refuted or undecided.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ...grammar.cells import Cell
from ...grammar.cues import Cues
from ...grammar.derivation import read
from ...grammar.dialect import EXACT, Dialect
from ...grammar.keys import cells_of_objects
from ...grammar.limits import LimitError
from ...grammar.nodes import (
    Call,
    Either,
    Listing,
    Name,
    Node,
    Previous,
    Statement,
    is_atomic,
    is_closed,
    is_value,
    rebuilt,
    walk,
)
from ..algebra import Atom, Scalar, UndefinedError, UnsupportedError
from ..arrays import Array, Value, difference, substitute_value, unknowns_of
from ..context import Context
from ..entailment import identical
from ..evaluation import USUAL, Reading, evaluate
from ..findings import FRAGMENT, Finding, Judged, Link, assumed, proved, undecided
from ..kernel import FAILS, HOLDS, UNKNOWN, Outcome
from ..moods import is_used
from ..question import Question
from ..shorthand import measures
from ..tasks import Attempt
from .comparing import approximates, compare, estimates, is_unfinished
from .definitions import Definitions
from .notation import Notation
from .slips import Slips
from .terms import Chain, Term
from .titles import result_beside, statements_with_cells, with_title

TROUBLES = (UndefinedError, UnsupportedError, LimitError)
Meaning = Mapping[Atom, Scalar]

_OTHER = Reading(other=True)
_COMBINES_EQUATIONS = re.compile(r"(?:[-+− ]*+(?:[0-9]+ ?[*×·]? ?)?\([1-9]\)(?: ?[*×·/] ?[0-9]+)?){2,6}")
_LIST_GAP = re.compile(r"(?:[ $*]|\\[()])*+(?:, and|and|,)(?:[ $*]|\\[()])*+")
_ANSWERS_NO = re.compile(r"[^\w?]*+(?:\\[a-z]+\W*+)*+no\b", re.IGNORECASE)
_ANY_INDEX = re.compile(r".+_\W*[ijk]\b.*")


class Checker:
    variables: frozenset[Atom] = frozenset()
    """The unknowns that may have any value, so that an equation in them claims an identity."""
    index_count = 0
    """How many terms a Σ with no bounds has."""

    def __init__(self, text: str, attempt: Attempt, dialect: Dialect = EXACT) -> None:
        self.text, self.dialect = text, dialect
        self.derivation = read(text, dialect=dialect)
        if members := cells_of_objects(text, attempt.response):
            self.derivation = replace(self.derivation, cells=tuple(sorted((*self.derivation.cells, *members))))
        self.context = Context(self.derivation, Question(attempt.question), (0, 0), strict=True)
        self.cues = self.context.cues = Cues(text, answers_no=True)
        self.scope, self.budget = self.context.scope, self.context.scope.budget
        self.judged = self.context.judged
        self.chains: list[Chain] = []
        self.definitions = Definitions(self.budget)
        self.slips = Slips(lambda node: self.term(node).value)
        self._notation = Notation(text, self.evaluate, self.budget)
        self._constants: dict[str, Value] = {}
        self._last_about: dict[Node, list[Term]] = {}
        self.meaning: Meaning = {}
        """What the unknowns stand for in the statement being judged."""

    def value_of(self, name: str) -> Value | None:
        """What the problem means by a name."""
        return None

    def reserves(self, name: str) -> bool:
        """Whether a name looks like one of the problem's, as λ₇ does among three weights, and so is not free."""
        return False

    def translated(self, node: Node) -> Node:
        """A node of the task's own notation, as one that the kernel can evaluate."""
        return node

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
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

    def is_goal(self, value: Fraction) -> bool:
        """Whether a number is one that the work as a whole is after, and so needs no sum of its own in a sentence."""
        return False

    def section(self, position: int) -> object:
        """What a place in the text is about. A response may use its names anew in each section."""
        return None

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
            with suppress(*TROUBLES):
                self.definitions.look_ahead(statement, self)
                statement = self._with_result_beside_it(statement)
            if statement.relations or not is_value(statement.sides[0]):
                self.check(self._continued(statement), titled=bool(title))
        with suppress(*TROUBLES):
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
        return replace(statement, sides=(*statement.sides, result), relations=(*statement.relations, "="))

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
            finding = self._in_mood(self._judge(link, terms[link.index], terms[link.index + 1]), link)
            chain.judged.append(Judged(statement, (link.left, link.right), finding, link.relation))
        self._join_to_earlier(chain)
        self.definitions.close(chain)
        self.slips.trace(chain, self.section(statement.start))
        self.judged += chain.judged
        with suppress(*TROUBLES):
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

    def _continued(self, statement: Statement) -> Statement:
        """A line that opens with `=`, or that "becomes" something, goes on from the statement before it."""
        before = self.chains[-1] if self.chains else None
        if before is None:
            return statement
        last = before.terms[-1].as_written
        if isinstance(statement.sides[0], Previous) and statement.relations:
            interrupted = len(self.text[before.statement.end : statement.start].split()) > 3
            doubtful = statement.doubtful | ({0} if interrupted else set())
            return replace(statement, sides=(last, *statement.sides[1:]), doubtful=doubtful, continues=True)
        is_expression = not statement.relations or all(map(is_closed, statement.sides))
        if is_expression and not before.statement.relations and self.cues.becomes(last.end, statement.start):
            return replace(statement, sides=(last, *statement.sides), relations=("=", *statement.relations))
        self.scope.previous = before.terms[-1].settled
        return statement

    def _settle(self, chain: Chain, links: list[Link]) -> None:
        """Choose one meaning for the whole statement: the first under which the most links hold."""
        self.meaning = {}
        if not any(unknowns_of(term.value) for term in chain.terms):
            return
        most = -1
        with suppress(LimitError):
            for meaning in self.meanings(chain.statement):
                self.put_in(meaning, chain)
                holding = sum(self.outcome(link) is HOLDS for link in links)
                if holding > most:
                    most, self.meaning = holding, meaning
                if holding == len(links):
                    break
            self.put_in(self.meaning, chain)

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

    def _judge_expression(self, statement: Statement, term: Term) -> Finding:
        if _names_a_set(term):
            return assumed("expression")
        if _COMBINES_EQUATIONS.fullmatch(self.text, statement.start, statement.end):
            return assumed("row_operation")
        try:
            return _unreadable(term, term.trouble) if term.trouble else self.rule_on_expression(statement, term)
        except TROUBLES as trouble:
            return _unreadable(term, trouble)

    def _judge(self, link: Link, left: Term, right: Term) -> Finding:
        try:
            if defined := self.definitions.of_function(link, self):
                return defined
            if link.relation == "∈" and left.names and not left.trouble and _names_a_set(right):
                return assumed("condition")
            if trouble := left.trouble or right.trouble:
                return self._without_value(link, left if left.trouble else right, trouble)
            return self.rule_on(link) or self.definitions.of_name(link, self) or self.compared(link)
        except TROUBLES as later_trouble:
            return _unreadable(left, later_trouble)

    def _without_value(self, link: Link, term: Term, trouble: Exception) -> Finding:
        given_a_value = term is link.left and not term.names and link.relation == "=" and link.right.is_value
        if isinstance(trouble, UndefinedError) and given_a_value and not link.doubtful:
            return Finding("refuted", "arithmetic", f"no value: {trouble}", link.right.value)
        return _unreadable(term, trouble)

    def compared(self, link: Link) -> Finding:
        left, right = self.chain.terms[link.index : link.index + 2]
        named = bool(left.names or right.names) or any(map(self._calls_a_function, (left, right)))
        rule = "comparison" if link.relation not in "=≈" else "substitution" if named else "arithmetic"
        rule = "approximation" if link.relation == "≈" else rule
        outcome = UNKNOWN if link.statement.modulus else self.outcome(link)
        open_names = unknowns_of(left.settled) | unknowns_of(right.settled)
        if outcome is HOLDS:
            return proved("identity" if open_names else rule)
        if self._holds_in_another_reading(link):
            return proved("other_reading")
        if left.units and right.units and left.units[-1] != right.units[-1] and link.relation == "=":
            holds = self.equal(*(self.evaluate(term.node, Reading(units=True)) for term in (left, right)))
            if holds or (left.is_value and right.is_value and not (measures(left) and measures(right))):
                return proved("unit_conversion") if holds else undecided("fragment", "the sides count different things")
        if (
            link.relation == "≈"
            and outcome is UNKNOWN
            and estimates(left.settled or Fraction(), right.settled or Fraction())
        ):
            return assumed("estimate")
        if outcome is FAILS:
            swapped = left.is_value and not right.is_value and not right.names and not link.index
            expected, found = (right.settled, left.settled) if swapped else (left.settled, right.settled)
            if link.relation in "=≈":
                return Finding("refuted", "given" if self._is_given(left) else rule, expected, found)
            return Finding("refuted", rule, f"left {link.relation} right", Array(_entries(expected, found)))
        if open_names and open_names <= self.variables:
            return self._as_identity(link, left, right)
        if open_names - self.variables and self._is_general(link):
            return assumed("condition")
        names = ", ".join(sorted(open_names - self.variables))
        return undecided(
            "unsupported", f"nothing says what {names} stands for" if names else "the sides differ in shape"
        )

    def _is_general(self, link: Link) -> bool:
        """`λᵢ ≥ 0` and `u × v = u₁v₂ - u₂v₁` say how to go about it, and compute nothing."""
        left, right = link.left, link.right
        names = [name.text for name in left.names + right.names]
        if any(number.value > 2 for number in left.numbers + right.numbers):
            return False
        if any(map(_ANY_INDEX.fullmatch, names)) or any(name.worded for name in left.names + right.names):
            return True
        if not all(map(self.is_free, names)):
            return False
        is_identity = link.relation == "=" and unknowns_of(left.value) == unknowns_of(right.value)
        return not is_identity and (len(names) > 1 or link.relation != "=")

    def _calls_a_function(self, term: Term) -> bool:
        return term.has(Call) and any(getattr(part, "function", None) in self.scope.functions for part in term.parts)

    def _is_given(self, term: Term) -> bool:
        name = term.lone_name
        return name is not None and name.text not in self.definitions.values and not unknowns_of(term.value)

    def _holds_in_another_reading(self, link: Link) -> bool:
        if not (link.left.has(Either) or link.right.has(Either)) or link.relation != "=":
            return False
        lefts, rights = (
            [self.settled(value, self.meaning) for value in (side.value, self.evaluate(side.node, _OTHER))]
            for side in (link.left, link.right)
        )
        return any(self.equal(left, right) for left in lefts for right in rights)

    def _as_identity(self, link: Link, left: Term, right: Term) -> Finding:
        gap = difference(left.settled, right.settled, self.budget)
        if gap is None or link.relation not in "=≠":
            return assumed("condition") if gap is not None else undecided("unsupported", "the sides differ in shape")
        outcome, values = identical(gap, self.budget)
        if outcome is UNKNOWN:
            return undecided("unsupported", "the two sides could not be compared")
        if (outcome is HOLDS) == (link.relation == "="):
            return proved("identity")
        return Finding("refuted", "identity", left.settled, right.settled, values)

    def _in_mood(self, finding: Finding, link: Link) -> Finding:
        """A false link is excused only where the response itself does not stand on it."""
        statement, cues = link.statement, self.cues
        if finding.status != "refuted":
            return finding
        fails = statement.mood == "denied" or cues.fails(statement.end)
        is_open = statement.mood != "asserted" or cues.demands(statement.start)
        with suppress(*TROUBLES):
            is_whole = link.is_last or statement.relations[link.index + 1] == link.relation
            is_whole &= statement.mood == "asked" or link.right.is_value == link.left.is_value or not link.index
            if is_whole and (fails or (is_open and not cues.affirms(statement.end))) and self.is_test(link):
                return assumed("test")
        in_words = statement.mood != "asserted" and cues.fails(statement.end) and not cues.marks_failure(statement.end)
        in_words &= not _ANSWERS_NO.match(self.text, statement.end)
        if in_words and link.is_last and not (link.right.is_value and is_used(link, self.context)):
            return assumed("supposition")
        return undecided("fragment", FRAGMENT) if link.doubtful else finding


def _entries(*values: Value | None) -> tuple[Scalar, ...]:
    parts = (value.entries if isinstance(value, Array) else (value,) for value in values)
    return tuple(entry for part in parts for entry in part if isinstance(entry, Scalar))


def _names_a_set(term: Term) -> bool:
    """`ℝ³` and `[0, 1]`."""
    is_interval = isinstance(term.node, Listing) and [each.value for each in term.numbers] == [0, 1]
    return is_interval or any(isinstance(part, Call) and part.function == "reals" for part in term.parts)


def _unreadable(term: Term, trouble: Exception) -> Finding:
    if isinstance(trouble, LimitError) or (term.unread or "").startswith("past the limit"):
        return undecided("limit", str(trouble))
    return undecided("unread" if term.unread else "unsupported", str(trouble))
