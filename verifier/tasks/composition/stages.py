"""Finds which results of a composition a response has shown, each as what its function makes of the one before."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from ....grammar.math.nodes import Call, Name, Node, Sum, is_atomic, walk
from ...checker.values.algebra import Scalar, spell, unknowns
from ...checker.values.arrays import Value, unknowns_of
from ...steps.exact.checking import Checker
from ...steps.exact.terms import Term
from ...steps.facts import lone_unknown
from ...steps.findings import Finding, proved

_ARROW = re.compile(
    r"[^\w\n]*(?:\\(?:x?rightarrow|x?mapsto|to|overset|stackrel|longrightarrow)|→|⟶|↦|[-—─]+ ?\W?\w{0,6}\W? ?-*[>→]|=>)"
    r"(?:\{[^=\n]{0,40}\}|[^=\n0-9]{0,30})\s*"
)
_ANNOUNCES_RESULT = re.compile(
    r"(?:\b(?:gives|giving|gets?|getting|leaves|leaving|is|are|makes|yields|becomes|returns|outputs?|results?|obtain)"
    r"(?: us)?|[:→]|[0-9],|[0-9],? and)[^\w\n]{0,12}\Z"
)
_Step = tuple[str | None, str | None]
"""A value, and a result that was got from it."""
_X = Name(0, 0, "x")


def key_of(value: Value | None) -> str | None:
    """The same text for equal scalars, by which results are looked up."""
    return spell(value, exact=True) if isinstance(value, Scalar) else None


def _pieces(node: Node) -> Iterator[Node]:
    """A node, and if it is a sum, what is left without its first or its last term: `-8x - 23` in `-8x - 23 + 12`."""
    yield node
    if isinstance(node, Sum) and len(node.operands) > 2:
        yield Sum(node.start, node.end, node.operands[:-1], node.signs[:-1])
        yield Sum(node.start, node.end, node.operands[1:], node.signs[1:])


def _is_result(term: Term) -> bool:
    """A number or a formula, as against a calculation still to be done or a name for the result."""
    return term.is_value or term.as_written == _X or (bool(unknowns_of(term.value)) and not term.lone_name)


class Stages:
    def __init__(self, checker: Checker, order: list[str], routes: list[list[Scalar]]) -> None:
        """Each route is the list of results, from the input on."""
        self._checker, self._order, self._routes = checker, order, routes
        self._shown: Counter[_Step] = Counter()
        self._recent: set[_Step] = set()
        self._named: Counter[tuple[str, str | None]] = Counter()
        """Pairs of a function and a result that it was said to give."""
        with checker.as_far_as_possible():
            self._follow_arrows()

    def unmet(self) -> list[str]:
        checker = self._checker
        for terms in checker.equalities():
            self._see(terms)
        for chain in checker.chains:
            if not chain.statement.relations and not chain.terms[0].has(Call):
                self._see_working(chain.terms[0])
        by_route = [list(self._missing(results)) for results in self._routes]
        left = by_route[0] if all(by_route) else []
        names = (self._order[at - 1].replace("_", "") for at in left[:20])
        return [f"the result of operation {at}, {name}, is not shown" for at, name in zip(left, names, strict=False)]

    def _missing(self, results: list[Scalar]) -> Iterator[int]:
        shown, named, count = self._shown.copy(), self._named.copy(), len(self._order)
        is_symbolic = lone_unknown(results[0]) is not None
        # With no other result to show, the question's own expression and the answer would be all the work.
        needs_working = count == 1 or (count == 2 and is_symbolic)
        announced = self._announced()
        position = 0
        for at, (name, (before, after)) in enumerate(zip(self._order, pairwise(map(key_of, results)), strict=True), 1):
            if shown[before, after] > 0 or (named[name, after] > 0 and not needs_working):
                named[name, after] -= 1
                shown[before, after] -= 1
            elif at == count:
                yield from [at] if needs_working else []
            elif not (at == 1 and is_symbolic):  # Then the first result is the function as it was given.
                places = announced.get(after, [])
                later = bisect_right(places, position)
                yield from [at] if later == len(places) else []
                position = places[later] if later < len(places) else position

    def _announced(self) -> dict[str | None, list[int]]:
        """Where each value is put forward as a result: "which leaves -4", or a formula that is not just a given."""
        checker = self._checker
        nodes = checker.derivation.mentions(0, len(checker.text))
        nodes = [node for node in nodes if _ANNOUNCES_RESULT.search(checker.text, max(0, node.start - 30), node.start)]
        given = {key_of(body) for _, body in checker.scope.functions.values()}
        formulas = (chain.terms[-1] for chain in checker.chains if unknowns_of(chain.terms[-1].value))
        nodes += [
            term.node
            for term in formulas
            if not term.has(Call) and not term.lone_name and key_of(term.value) not in given
        ]
        places: dict[str | None, list[int]] = {}
        for node in sorted(nodes, key=lambda node: node.start):
            places.setdefault(self._value(node), []).append(node.start + 1)
        return places

    def _follow_arrows(self) -> None:
        """`3 → 13 → 55` lists results. From the input on, with one for each function, it claims that they are those."""
        checker, results = self._checker, self._routes[0]
        lone = (chain.terms[0].as_written for chain in checker.chains if not chain.statement.relations)
        nodes = sorted([*checker.derivation.mentions(0, len(checker.text)), *lone], key=lambda node: node.start)
        lists: list[list[Node]] = []
        for node in (each for each in nodes if not any(map(self._function, walk(each)))):
            if lists and _ARROW.fullmatch(checker.text, lists[-1][-1].end, node.start):
                lists[-1].append(node)
            else:
                lists.append([node])
        for terms in ([checker.term(node) for node in each] for each in lists if len(each) > 1):
            self._shown.update(pairwise(key_of(term.value) for term in terms))
            if len(terms) == len(results) > 2 and checker.equal(terms[0].value, results[0]):
                for term, result in zip(terms[1:], results[1:], strict=True):
                    holds = checker.equal(term.value, result)
                    checker.add(
                        term,
                        proved("substitution") if holds else Finding("refuted", "substitution", result, term.value),
                    )
                    if not holds:
                        break

    def _value(self, node: Node) -> str | None:
        return key_of(self._checker.term(node).value)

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
        if any(map(_is_result, plain)):
            result = key_of(terms[-1].value)
            whole = (found[0] for term, found in zip(terms, calls, strict=True) if term.as_written in found[:1])
            for call in whole:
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
        result = key_of(term.value)
        return {(self._value(part), result) for whole in term.parts for part in _pieces(whole) if part is not term.node}

    def _joined_to_recent(self, shown: set[_Step]) -> set[_Step]:
        """Twice 6 is 12, and 12 plus 9 is 21: so 21 was got from 6."""
        joined = {(first, last) for first, middle in self._recent for other, last in shown if middle == other}
        self._recent = shown | joined if len(joined) < 100 else shown
        return shown | joined

    def _function(self, node: Node) -> str:
        name = node.function.partition("∘")[0] if isinstance(node, Call) else ""
        return name if name in self._checker.dialect.functions else ""
