"""The names and functions that a response brings in for itself."""

from typing import TYPE_CHECKING, NamedTuple

from ....grammar.math.nodes import Call, Name, Statement, walk
from ...checker.values.algebra import Scalar
from ...checker.values.arrays import Array, Value, substitute_value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.kernel import HOLDS
from ..findings import Finding, Link, assumed, undecided
from .terms import Chain, Term

if TYPE_CHECKING:
    from .walker import Walker


class _Origin(NamedTuple):
    chain: Chain
    section: object


class Definitions:
    def __init__(self, walker: "Walker") -> None:
        self._walker, self._values = walker, walker.notation.names
        self.origins: dict[str, _Origin] = {}
        self._foreseen: set[str] = set()
        self._waiting: dict[str, list[dict[str, Value]]] = {}
        """For each name that has no value yet, the values of the statements that use it."""

    def look_ahead(self, statement: Statement) -> None:
        """ "q = Mλ, where M = ..." uses a matrix or a vector before it says what it is."""
        walker = self._walker
        used = {part for side in statement.sides if type(side) is not Name for part in walk(side) if type(part) is Name}
        for later in walker.context.upcoming(4) if walker.dialect.vectors else ():
            name = later.sides[0]
            if isinstance(name, Name) and name in used and later.relations[:1] == ("=",) and walker.is_free(name.text):
                value = walker.term(later.sides[1]).value
                if isinstance(value, Array):
                    self.bind(name.text, value)
                    self._foreseen.add(name.text)

    def of_function(self, link: Link) -> Finding | None:
        left, right = self._walker.chain.terms[:2]
        head = left.as_written
        is_head = isinstance(head, Call) and head.function.isidentifier()
        if link.index or link.relation != "=" or not is_head or not self._walker.problem.define(head, right.value):
            return None
        left.value, left.settled, left.trouble = right.value, right.settled, None
        return assumed("definition")

    def of_name(self, link: Link) -> Finding | None:
        if link.relation not in "=≈":
            return None
        walker = self._walker
        left, right = walker.chain.terms[link.index : link.index + 2]
        for term, other in ((left, right), (right, left)):
            name = term.lone_name.text if term.lone_name else None
            if name is None or other.value is None or name in unknowns_of(other.value):
                continue
            origin = self.origins.get(name)
            if walker.is_free(name) or (name in self._foreseen and not origin and term is left):
                return self._define(name, term, other)
            if origin and origin.chain is not walker.chain and term is left and walker.outcome(link) is not HOLDS:
                return self._again(name, origin, left, right)
        return None

    def _again(self, name: str, origin: _Origin, left: Term, right: Term) -> Finding | None:
        """A name is free again in a new section, or for a new calculation once its last one is finished."""
        walker, statement = self._walker, self._walker.chain.statement
        if unknowns_of(left.value) and not unknowns_of(left.settled):
            return None  # It is a formula in the task's unknowns.
        finished = origin.chain.terms[-1].is_value
        in_words = unknowns_of(left.settled) - walker.hints.variables
        if origin.section != walker.hints.section(statement.start) or (finished and not right.is_value) or in_words:
            return self._define(name, left, right)
        follows = not left.is_worded or walker.cues.derives(origin.chain.statement, statement)
        if origin.chain is walker.chains[-1] and not finished and follows:
            return None
        return undecided("conflict", f"{name} had another value before")

    def _define(self, name: str, term: Term, other: Term) -> Finding:
        self.origins[name] = _Origin(self._walker.chain, self._walker.hints.section(term.node.start))
        term.value, term.settled = other.value, other.settled
        if other.value is not None:
            self.bind(name, other.value)
        return assumed("definition")

    def bind(self, name: str, value: Value) -> None:
        """What used the name before it had a value, as `d = √(a² + b²)` uses `a`, gets that value too."""
        budget, functions = self._walker.budget, self._walker.notation.functions
        waiting = self._waiting.pop(name, [])
        if waiting and isinstance(value, Scalar):
            case = {Atom(name): value}
            for values in (*waiting, self._values):
                budget.spend(len(values))
                values.update({key: substitute_value(each, case, budget) for key, each in values.items()})
                values[name] = value
            for key, (parameters, body) in functions.items():
                functions[key] = parameters, body if name in parameters else substitute_value(body, case, budget)
            for atom in unknowns_of(value):
                self._waiting.setdefault(atom, []).extend(waiting)
        self._values[name] = value

    def keep_values(self, chain: Chain) -> None:
        names = {part.text for term in chain.terms for part in walk(term.as_written) if isinstance(part, Name)}
        chain.values = {name: self._values[name] for name in names if name in self._values}
        values = [*chain.values.values(), *(term.value for term in chain.terms)]
        for atom in {atom for value in values for atom in unknowns_of(value)}:
            self._waiting.setdefault(atom, []).append(chain.values)

    def close(self, chain: Chain) -> None:
        """After a slip, a name keeps the value that the response ended on."""
        self.keep_values(chain)
        name = chain.terms[0].lone_name
        if name is None or (origin := self.origins.get(name.text)) is None or not chain.judged:
            return
        self.origins[name.text] = origin._replace(chain=chain)
        slipped = any(each.finding.status == "refuted" for each in chain.judged)
        last = chain.terms[-1].value
        if slipped and set(chain.statement.relations) == {"="} and last is not None:
            self._values[name.text] = last
