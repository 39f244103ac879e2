"""The names and functions that a response brings in for itself."""

from typing import TYPE_CHECKING, NamedTuple

from ....grammar.math.nodes import Call, Name, Node, Statement, walk
from ....grammar.math.printer import write
from ...checker.values.algebra import Scalar
from ...checker.values.arrays import Array, Value, substitute_value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.functions import KNOWN_FUNCTIONS
from ...checker.values.kernel import HOLDS
from ..findings import Finding, Link, assumed, undecided
from .terms import Chain, Term

if TYPE_CHECKING:
    from .valuing import Valuer


class _Origin(NamedTuple):
    chain: Chain
    section: object


class Definitions:
    def __init__(self, budget: Budget) -> None:
        self.values: dict[str, Value] = {}
        self._origins: dict[str, _Origin] = {}
        self._open: set[str] = set()
        """The names whose values hold unknowns."""
        self._curves: dict[str, tuple[tuple[Atom, ...], Value]] = {}
        """The functions whose values are vectors."""
        self._budget = budget

    def applied(self, node: Call, checker: "Valuer") -> Node:
        """A call that the kernel has no rule for: of a function that gives a vector, or on a vector."""
        if not checker.dialect.vectors or node.function in KNOWN_FUNCTIONS or len(node.function) > 1:
            return node
        if node.function not in self._curves and node.function not in checker.scope.functions:
            is_general = any(unknowns_of(checker.evaluate(each)) for each in node.operands)
            return node if is_general else Name(node.start, node.end, write(node))  # S(P₁) is a name.
        parameters, body = self._curves.get(node.function) or checker.scope.functions[node.function]
        values = [checker.evaluate(each) for each in node.operands]
        arguments = values[0].entries if len(values) == 1 and isinstance(values[0], Array) else values
        scalars = [each for each in arguments if isinstance(each, Scalar)]
        if len(scalars) != len(parameters) or (node.function not in self._curves and arguments is values):
            return node
        value = substitute_value(body, dict(zip(parameters, scalars, strict=True)), self._budget)
        return checker.constant(node, write(node), value)

    def look_ahead(self, statement: Statement, checker: "Valuer") -> None:
        """ "q = Mλ, where M = ..." uses a matrix or a vector before it says what it is."""
        if not checker.dialect.vectors:
            return
        used = {part for side in statement.sides if type(side) is not Name for part in walk(side) if type(part) is Name}
        for later in checker.context.upcoming(4):
            name = later.sides[0]
            if isinstance(name, Name) and name in used and later.relations[:1] == ("=",) and checker.is_free(name.text):
                value = checker.term(later.sides[1]).value
                if isinstance(value, Array):
                    self.bind(name.text, value)

    def of_function(self, link: Link, checker: "Valuer") -> Finding | None:
        """`f(x, y) = x + y`, where nothing has said what `f` is."""
        head, body = link.left.node, link.right
        if link.index or link.relation != "=" or not isinstance(head, Call) or body.value is None:
            return None
        is_new = not any(head.function in each for each in (checker.scope.functions, self._curves, KNOWN_FUNCTIONS))
        if not (is_new and head.operands and head.function.isidentifier()) or not all(
            type(each) is Name for each in head.operands
        ):
            return None
        values = [checker.evaluate(each) for each in head.operands]
        parameters = [unknowns_of(each) for each in (values[0].entries if isinstance(values[0], Array) else values)]
        if any(len(each) != 1 for each in parameters) or any(atom.arguments for atom in unknowns_of(body.value)):
            return None
        atoms = tuple(map(min, parameters))
        if isinstance(body.value, Scalar):
            checker.scope.functions[head.function] = atoms, body.value
        else:
            self._curves[head.function] = atoms, body.value
        checker.chain.terms[0].value, checker.chain.terms[0].settled = body.value, checker.chain.terms[1].settled
        return assumed("definition")

    def of_name(self, link: Link, checker: "Valuer") -> Finding | None:
        if link.relation not in "=≈":
            return None
        left, right = checker.chain.terms[link.index : link.index + 2]
        for term, other in ((left, right), (right, left)):
            name = term.lone_name.text if term.lone_name else None
            if name is None or other.value is None or name in unknowns_of(other.value):
                continue
            origin = self._origins.get(name)
            if checker.is_free(name):
                return self._define(name, term, other, checker)
            if origin and origin.chain is not checker.chain and term is left and checker.outcome(link) is not HOLDS:
                return self._again(name, origin, link, checker)
        return None

    def _again(self, name: str, origin: _Origin, link: Link, checker: "Valuer") -> Finding | None:
        """A name is free again in a new section, or for a new calculation once its last one is finished."""
        left, right = checker.chain.terms[link.index : link.index + 2]
        if unknowns_of(left.value) and not unknowns_of(left.settled):
            return None  # It is a formula in the task's unknowns.
        finished = origin.chain.terms[-1].is_value
        in_words = unknowns_of(left.settled) - checker.variables
        if origin.section != checker.section(link.statement.start) or (finished and not right.is_value) or in_words:
            return self._define(name, left, right, checker)
        follows = not left.is_worded or checker.cues.derives(origin.chain.statement, link.statement)
        if origin.chain is checker.chains[-1] and not finished and follows:
            return None
        return undecided("conflict", f"{name} had another value before")

    def _define(self, name: str, term: Term, other: Term, checker: "Valuer") -> Finding:
        self._origins[name] = _Origin(checker.chain, checker.section(term.node.start))
        term.value, term.settled = other.value, other.settled
        if other.value is not None:
            self.bind(name, other.value)
        return assumed("definition")

    def bind(self, name: str, value: Value) -> None:
        if isinstance(value, Scalar):
            self._budget.spend(len(self._open))
            for other in sorted(self._open):
                self.values[other] = substitute_value(self.values[other], {Atom(name): value}, self._budget)
        self.values[name] = value
        (self._open.add if unknowns_of(value) else self._open.discard)(name)

    def close(self, chain: Chain) -> None:
        """After a slip, a name keeps the value that the response ended on."""
        name = chain.terms[0].lone_name
        if name is None or (origin := self._origins.get(name.text)) is None or not chain.judged:
            return
        self._origins[name.text] = origin._replace(chain=chain)
        slipped = any(each.finding.status == "refuted" for each in chain.judged)
        last = chain.terms[-1].value
        if slipped and set(chain.statement.relations) == {"="} and last is not None:
            self.values[name.text] = last
