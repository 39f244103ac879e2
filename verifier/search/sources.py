"""Finds numbers that come from nowhere. True arithmetic on a miscopied number must not pass for sound work."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from ...grammar.math.nodes import Group, Node, Percent, Quotient, Statement, core, is_closed, is_value, literal, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.arrays import Array, Value
from ..checker.values.kernel import HOLDS
from ..steps.exact.checking import Checker
from ..steps.exact.comparing import approximates
from ..steps.exact.terms import Chain, Term, literals, signed_terms
from ..steps.exact.valuing import TROUBLES
from ..steps.findings import Judged, undecided

_SMALL = 12
"""Whole numbers up to this one count things, or scale an equation."""
_NUMBERED = re.compile(r"\b(?:coordinate|component|equation|step|row|column|point|vertex|operation) \Z", re.IGNORECASE)
_FROM_NOWHERE = "it is not a quantity of the problem, nor the result of an earlier step"


class Sources:
    """The sizes of the problem's quantities, and of all that the response has worked out from them."""

    def __init__(
        self,
        checker: Checker,
        quantities: Iterable[Fraction],
        *,
        results_too: bool = False,
        is_trial: Callable[[int], bool] | None = None,
    ) -> None:
        """With `results_too`, the quantities are all that is worth computing, so a result must be one of them."""
        self._checker, self._results_too, self._is_trial = checker, results_too, is_trial
        self._sizes: set[Fraction | int] = set()
        self._negatives: set[Fraction] = set()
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
            is_label = numeral is node and _NUMBERED.search(checker.text, max(0, node.start - 16), node.start)
            if numeral and (numeral.text[0].isalpha() or (is_label and numeral.text.isdecimal())):
                continue
            term = checker.term(node)
            is_cell = any(start <= node.start < end for start, end in cells)
            is_known = self._has_value(term) if is_cell else self._accounts_for(term)
            value = term.value
            is_known &= any(isinstance(part, Group) for part in walk(node)) or self._has_sign(value)
            is_rounded = not is_known and self._is_rounded(node)
            if not is_known and not is_rounded and not self._is_aside(node):
                yield term

    def _has_sign(self, value: Value | None) -> bool:
        return not isinstance(value, Fraction) or value >= 0 or value in self._negatives

    def _is_aside(self, node: Node) -> bool:
        cues = self._checker.cues
        if self._is_trial and not is_value(node) and self._is_trial(node.start):
            return True
        return cues.imagines(node.start) or (is_value(node) and (cues.would(node.start) or cues.negates(node.start)))

    def _sources_of(self, chain: Chain) -> Iterator[Term]:
        """The sides whose numbers nothing else in the statement vouches for."""
        is_vouched = False
        for before, term, after in zip([None, *chain.judged], chain.terms, [*chain.judged, None], strict=False):
            is_bound = before is not None and before.finding.rule == "bound"
            is_vouched = is_bound or (is_vouched and before is not None and before.relation in "=≈")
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
            if self._checker.is_goal(value):
                return True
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
        is_unreduced = isinstance(inner, Quotient) and not self._results_too and all(map(self._has, inner.operands))
        return is_unreduced or self._is_rounded(node)

    def _is_rounded(self, node: Node) -> bool:
        numeral = literal(node)
        scale = 100 if any(isinstance(part, Percent) for part in walk(node)) else 1
        if numeral is None or (numeral.places < 1 and scale == 1):
            return False
        self._checker.budget.spend(len(self._sizes) // 10)
        return any(approximates(size * Fraction(scale), numeral, numeral.value) is HOLDS for size in self._sizes)

    def _values_in(self, term: Term) -> Iterator[Fraction]:
        values = term.settled.entries if isinstance(term.settled, Array) else (term.settled,)
        yield from (value for value in values if isinstance(value, Fraction))
        for part in walk(term.node):
            subtracted = (self._checker.number(each) for sign, each in signed_terms(part) if sign < 0)
            yield from (-value for value in subtracted if value)
            with suppress(*TROUBLES[:2]):
                if is_closed(part) and (value := self._checker.number(part)) is not None:
                    yield value

    def _add(self, values: Iterable[Fraction]) -> None:
        for top, bottom in {value.as_integer_ratio() for value in values}:
            self._negatives.update([Fraction(top, bottom)] if top < 0 else ())
            self._sizes.update((Fraction(abs(top), bottom), abs(top), bottom))


def _stray(term: Term) -> Judged:
    return Judged(Statement((term.node,)), (term,), undecided("no_source", _FROM_NOWHERE))
