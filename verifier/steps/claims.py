"""A link with unknowns, set against the facts that bear on it. The rules for such links all take one of these."""

from typing import Final

from ...grammar.math.nodes import Node, Statement
from ..checker.values.algebra import Scalar, UndefinedError, UnsupportedError, is_zero, of_atom, unknowns
from ..checker.values.arrays import Value, unknowns_of
from ..checker.values.atom import Atom
from ..checker.values.functions import substitute
from .arithmetic import judge_arithmetic
from .context import Context
from .facts import Fact, Knowledge, lone_unknown
from .findings import Finding, Link, Side

_NEWEST: Final = 4


class Claim:
    def __init__(self, link: Link, gap: Scalar, context: Context) -> None:
        self.link, self.context = link, context
        self.statement, self.budget, self.cues = link.statement, context.scope.budget, context.cues
        self.relation = "=" if link.relation == "≈" else link.relation
        self.gap = gap
        """The left side less the right."""
        self.rest = gap
        """The gap, once the known values are put in."""
        self.unknowns = unknowns(gap)
        opens = link.index == 0 and not link.statement.continues
        name = lone_unknown(link.left.value) if opens else None
        self.name = None if name in unknowns_of(link.right.value) else name
        """The name on the left of `name = ...`."""
        self.known = Knowledge()
        self._facts: list[Fact] | None = None

    @property
    def facts(self) -> list[Fact]:
        if self._facts is None:
            self._facts = self.context.facts.bearing_on(self.unknowns)
        return self._facts

    def consult_facts(self) -> None:
        """Most equations follow from the last few facts, and the older ones then need not be solved."""
        sides, facts = self.statement.sides, self.facts
        may_be_old = self.relation != "=" or any(
            fact.statement is None or fact.statement.sides == sides
            for fact in facts[_NEWEST:]
            if fact.unknowns == self.unknowns
        )
        self.known, solved = Knowledge(), 0
        for at in range(0, len(facts), _NEWEST):
            if not may_be_old and len(self.known.values) > solved and self._follows_so_far():
                break
            solved = len(self.known.values)
            self.context.facts.knowledge(facts[at : at + _NEWEST], self.known)
        self.rest = self.put_in(self.gap)

    def _follows_so_far(self) -> bool:
        try:
            return is_zero(self.put_in(self.gap))
        except (UndefinedError, UnsupportedError):
            return False

    def consult_bindings(self) -> None:
        """Take only the numbers that the names were last given, with no solving."""
        for atom in sorted(self.unknowns):
            fact = self.context.facts.latest(atom)
            if fact and fact.number is not None:
                self.known.values[atom] = fact.number
                self.known.used.append(fact)
        self.known.used.sort(key=lambda fact: -fact.order)

    def put_in(self, value: Scalar) -> Scalar:
        return substitute(value, self.known.values, self.budget)

    def closed(self, value: Value | None) -> Scalar | None:
        """The number that the facts make of a value, if they fix it."""
        if not isinstance(value, Scalar):
            return None
        value = self.put_in(value)
        return None if unknowns(value) else value

    def previous(self) -> tuple[Fact, Statement] | None:
        """The response's latest fact in these unknowns from an earlier statement, and that statement."""
        for fact in self.facts:
            if fact.statement and fact.statement is not self.statement and fact.unknowns & self.unknowns:
                return fact, fact.statement
        return None

    def binding(self, atom: Atom) -> Fact | None:
        return next((fact for fact in self.known.used if atom in fact.unknowns), None)

    def premises(self) -> list[Fact]:
        """The newest facts that are enough to fix the claim's unknowns, and those that had bound them before."""
        used, facts = self.known.used, self.context.facts
        for count in range(1, len(used)):
            values = facts.knowledge(used[:count]).values
            if all(atom in values and not unknowns(values[atom]) for atom in self.unknowns):
                return used[:count] + [fact for fact in used[count:] if fact.name and fact.name == self.name][:1]
        return used if not unknowns(self.rest) else used[:1]

    def compare(self, expected: Scalar, side: Side, rule: str) -> Finding:
        """Hold a known value against a side without unknowns, with all the allowances of arithmetic."""
        statement = self.statement.changed(doubtful=frozenset(), labelled=False)
        link = Link(statement, self.link.index, standing_for(expected, side.node), self.link.relation, side)
        finding = judge_arithmetic(link, self.context)
        if finding.rule in ("arithmetic", "approximation") and finding.status == "refuted":
            finding.rule, finding.compared = rule, link
        return finding

    def at_known_values(self, rule: str) -> Finding | None:
        """The finding on the link, if the facts fix both of its sides."""
        link = self.link
        left, right = self.closed(link.left.value), self.closed(link.right.value)
        if left is None or right is None:
            return None
        finding = self.compare(left, standing_for(right, link.right.node) if link.right.names else link.right, rule)
        values = {atom: self.put_in(of_atom(atom)) for atom in self.unknowns}
        if (
            finding.status == "refuted"
            and (link.right.names or not self.name)
            and not any(map(unknowns, values.values()))
        ):
            finding.counterexample = values
        return finding


def standing_for(value: Value, node: Node) -> Side:
    """A side that has a known value and no notation of its own."""
    side = Side(Node(node.start, node.end))
    side.value = value
    return side
