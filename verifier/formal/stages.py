"""Finds which results of a composition a response has shown, each as what its function makes of the one before."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ...grammar.nodes import Call, Name, Node, is_atomic, walk
from ..algebra import Scalar, spell, unknowns
from ..arrays import Value, unknowns_of
from .checking import Checker
from .terms import Term

_ARROW = re.compile(
    r"[^\w\n]*(?:\\(?:x?rightarrow|mapsto|to|overset|longrightarrow)|→|⟶|↦|-+\w{0,6}-*>|=>)[^=\n0-9]{0,30}"
)
_Step = tuple[str | None, str | None]
"""A value, and a result that was got from it."""
_X = Name(0, 0, "x")


def _key(value: Value | None) -> str | None:
    return spell(value, exact=True) if isinstance(value, Scalar) else None


class Stages:
    def __init__(self, checker: Checker, order: list[str], routes: list[list[Scalar]]) -> None:
        """Each route is the list of results, from the input on."""
        self._checker, self._order, self._routes = checker, order, routes
        self._shown: Counter[_Step] = Counter()
        self._recent: set[_Step] = set()
        self._named: Counter[tuple[str, str | None]] = Counter()
        """Pairs of a function and a result that it was said to give."""
        self._gather()

    def unmet(self) -> list[str]:
        missing = [set(self._missing(results)) for results in self._routes]
        left = set.intersection(*missing)
        is_bare = (
            not self._shown and not any(len(each) > 1 for each in missing) and len(self._order) < 3 and self._is_bare()
        )
        left = left or ({len(self._order)} if is_bare else set())
        return [
            f"the result of operation {at}, {self._order[at - 1].replace('_', '')}, is not shown"
            for at in sorted(left)[:20]
        ]

    def _is_bare(self) -> bool:
        """Only the question's own expression, with its result."""
        return len(self._order) < 2 or bool(unknowns(self._routes[0][0]))

    def _missing(self, results: list[Scalar]) -> Iterator[int]:
        shown, named = self._shown.copy(), self._named.copy()
        for at, (name, (before, after)) in enumerate(zip(self._order, pairwise(map(_key, results)), strict=True), 1):
            is_given = at == 1 and len(self._order) > 1 and bool(unknowns(results[0])) and len(before or "") == 1
            if named[name, after] > 0 or shown[before, after] > 0:
                named[name, after] -= 1
                shown[before, after] -= 1
            elif not is_given:
                yield at

    def _gather(self) -> None:
        checker = self._checker
        for terms in checker.equalities():
            self._see(terms)
        for chain in checker.chains:
            if (
                not chain.statement.relations
                and chain.judged[0].finding.status == "assumed"
                and not chain.terms[0].has(Call)
            ):
                self._see_working(chain.terms[0])
        mentions = checker.derivation.mentions(0, len(checker.text))
        nodes = sorted(
            [*mentions, *(chain.terms[-1].as_written for chain in checker.chains)], key=lambda node: node.start
        )
        for before, after in pairwise(nodes):
            if _ARROW.fullmatch(checker.text, before.end, after.start) and not any(
                isinstance(each, Call) for each in walk(after)
            ):
                self._shown[self._value(before), self._value(after)] += 1

    def _value(self, node: Node) -> str | None:
        return _key(self._checker.term(node).value)

    def _see(self, terms: list[Term]) -> None:
        """Count each fact of one equality once, however often its sides repeat it."""
        calls = [[p for p in walk(term.as_written) if isinstance(p, Call) and self._function(p)] for term in terms]
        plain = [term for term, found in zip(terms, calls, strict=True) if not found]
        named: set[tuple[str, str | None]] = set()
        shown: set[_Step] = set()
        # In h(g(f(2))) = h(g(5)), the 5 is shown to be what f gives.
        for earlier, later in pairwise(found for found in calls if found):
            if len(later) == len(earlier) - 1:
                shown.add((self._value(earlier[-1].operands[0]), self._value(later[-1].operands[0])))
        if any(
            term.is_value or (unknowns_of(term.value) and not term.lone_name) or term.as_written == _X for term in plain
        ):
            result = _key(terms[-1].value)
            for call in (
                found[0] for term, found in zip(terms, calls, strict=True) if found and found[0] is term.as_written
            ):
                is_direct = "∘" not in call.function and not any(map(self._function, walk(call.operands[0])))
                if is_direct and len(self._order) > 1:
                    shown.add((self._value(call.operands[0]), result))
                else:
                    named.add((self._function(call), result))
            shown.update(*map(self._workings, plain))
        self._named.update(named)
        self._shown.update(self._joined_to_recent(shown))

    def _see_working(self, term: Term) -> None:
        if isinstance(term.value, Scalar) and unknowns(term.value):
            self._shown.update(self._workings(term))

    def _workings(self, term: Term) -> set[_Step]:
        """A calculation gets its value from each of its parts."""
        if is_atomic(term.node) or len(term.parts) > 300:
            return set()
        result = _key(term.value)
        return {(self._value(part), result) for part in term.parts[1:]}

    def _joined_to_recent(self, shown: set[_Step]) -> set[_Step]:
        """Twice 6 is 12, and 12 plus 9 is 21: so 21 was got from 6."""
        joined = {(first, last) for first, middle in self._recent for other, last in shown if middle == other}
        self._recent = shown | joined if len(joined) < 100 else shown
        return shown | joined

    def _function(self, node: Node) -> str:
        name = node.function.partition("∘")[0] if isinstance(node, Call) else ""
        return name if name in self._checker.dialect.functions else ""
