"""Finds numbers that come from nowhere. True arithmetic on a miscopied number must not pass for sound work."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction

from ...grammar.nodes import Node, Number, Quotient, Statement, core, is_closed, literal, walk
from ..arrays import Array
from ..findings import Judged, undecided
from ..kernel import HOLDS
from .checking import TROUBLES, Checker
from .comparing import approximates
from .terms import Chain, Term, literals

_SMALL = 12
"""Whole numbers up to this one count things, or scale an equation."""
_FROM_NOWHERE = "it is not a quantity of the problem, nor the result of an earlier step"


class Sources:
    """The sizes of the problem's quantities, and of all that the response has worked out from them."""

    def __init__(self, checker: Checker, quantities: Iterable[Fraction], *, results_too: bool = False) -> None:
        """With `results_too`, the quantities are all that is worth computing, so a result must be one of them."""
        self._checker, self._results_too = checker, results_too
        self._sizes: set[Fraction] = set()
        self._add([Fraction(0), *quantities])

    def strays(self) -> list[Judged]:
        checker, found = self._checker, []
        for chain in checker.chains:
            if chain.statement.relations:
                sources = (term for term in self._sources_of(chain) if not self._is_aside(term.node))
                found += [_stray(term) for term in sources if not self._accounts_for(term)]
                self._add(value for term in chain.terms for value in self._values_in(term))
        alone = [
            chain.terms[0]
            for chain in checker.chains
            if not chain.statement.relations and chain.judged[0].finding.rule == "expression"
        ]
        for term in alone:
            if not term.names and not self._has_value(term) and not self._is_aside(term.node):
                found.append(_stray(term))
        self._add(value for term in alone for value in self._values_in(term))
        found += map(_stray, self._stray_mentions())
        return found

    def _stray_mentions(self) -> Iterator[Term]:
        checker = self._checker
        cells = [cell.span for cell in checker.derivation.cells[:2000] if cell.span != cell.row_title]
        for node in checker.derivation.mentions(0, len(checker.text)):
            numeral = literal(node)
            if numeral and numeral.text[0].isalpha():
                continue
            term = checker.term(node)
            is_cell = any(start <= node.start < end for start, end in cells)
            is_known = self._has_value(term) if is_cell else self._accounts_for(term)
            if not is_known and not self._is_aside(node) and not self._is_rounded(term):
                yield term

    def _is_aside(self, node: Node) -> bool:
        return self._checker.cues.imagines(node.start)

    def _sources_of(self, chain: Chain) -> Iterator[Term]:
        """The sides whose numbers nothing else in the statement vouches for."""
        is_vouched = False
        for before, term, after in zip([None, *chain.judged], chain.terms, [*chain.judged, None], strict=False):
            is_vouched = is_vouched and before is not None and before.relation in "=≈"
            if term.names:
                is_vouched |= any(each and each.finding.rule != "definition" for each in (before, after))
            elif not is_vouched and not (
                after and after.relation == "=" and after.sides[-1].names and after.finding.rule != "definition"
            ):
                yield term
                is_vouched = True

    def _accounts_for(self, term: Term) -> bool:
        value = term.settled
        if isinstance(value, Fraction) and (term.is_value or self._results_too or abs(value) not in (0, 1)):
            is_count = term.is_value and value.denominator == 1 and abs(value) <= _SMALL
            if abs(value) in self._sizes or is_count:
                return not self._results_too or term.is_value or all(map(self._has, literals(term.node)))
            if term.is_value or self._results_too:
                return False
        return all(map(self._has, literals(term.node)))

    def _has_value(self, term: Term) -> bool:
        value = term.settled
        entries = value.entries if isinstance(value, Array) else (value,)
        return all(abs(each) in self._sizes for each in entries if isinstance(each, Fraction))

    def _has(self, node: Node) -> bool:
        value = self._checker.number(node)
        if value is None or abs(value) in self._sizes or (value.denominator == 1 and abs(value) <= _SMALL):
            return True
        inner = core(node)
        return isinstance(inner, Quotient) and not self._results_too and all(map(self._has, inner.operands))

    def _is_rounded(self, term: Term) -> bool:
        numeral = literal(term.node)
        if not isinstance(numeral, Number) or numeral.places < 1:
            return False
        self._checker.budget.spend(len(self._sizes) // 10)
        return any(approximates(size, numeral, numeral.value) is HOLDS for size in self._sizes)

    def _values_in(self, term: Term) -> Iterator[Fraction]:
        values = term.settled.entries if isinstance(term.settled, Array) else (term.settled,)
        yield from (value for value in values if isinstance(value, Fraction))
        for part in walk(term.node):
            with suppress(*TROUBLES[:2]):
                if is_closed(part) and (value := self._checker.number(part)) is not None:
                    yield value

    def _add(self, values: Iterable[Fraction]) -> None:
        for value in values:
            self._sizes |= {abs(value), Fraction(abs(value.numerator)), Fraction(value.denominator)}


def _stray(term: Term) -> Judged:
    return Judged(Statement((term.node,)), (term,), undecided("no_source", _FROM_NOWHERE))
