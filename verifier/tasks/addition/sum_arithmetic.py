"""Checks the ordinary arithmetic of a worked addition, and gives its proved sums as equations."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import takewhile

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Node, Previous, Product, Statement, Sum, core, is_closed
from ....grammar.math.rationals import Fraction
from ....grammar.traces.sum_words import Word
from ...formal.long_numbers import digits_of
from ...records import Step
from ...steps.exact.terms import Term
from ...steps.exact.walker import Walker
from ...steps.findings import Finding, assumed, proved
from ...task import Attempt
from .addends import Addends, claim, shifted
from .partial_sums import Equation, Signed

_ONLY_SAYS = ("is", "→", ")", "write", "back", "indeed", "exactly", "to", "should", "does")


class Arithmetic(Walker):
    def __init__(self, text: str, attempt: Attempt, addends: Addends) -> None:
        super().__init__(text, attempt)
        self._addends = addends
        self.hints.rule_on_expression = self.rule_on_expression  # type: ignore[method-assign]

    def rule_on_expression(self, statement: Statement, term: Term) -> Finding:
        """A sum with no result is the problem, or splits one of its numbers. Any other is left to account for."""
        terms = self._terms(term.node)
        if terms and self._addends.are([numeral for sign, numeral in terms if sign > 0]) and len(terms) == 2:
            return assumed("problem")
        is_split = _numeral(term.value) in (self._addends.a, self._addends.b, self._addends.sum)
        return proved("regrouping") if is_split else assumed("expression")

    def results_in_words(self, words: list[Word]) -> Iterator[Step]:
        """ "9633 - 2759 gives back 6874": the number after a lone expression and a verb is its value."""
        for each in self.judged:
            value = _numeral(each.sides[0].value) if len(each.sides) == 1 else None
            at = bisect_left(words, each.end, key=lambda word: word.start)
            following = list(takewhile(lambda word: word.kind.islower() or word.kind in ("→", ")"), words[at : at + 5]))
            number = words[at + len(following) : at + len(following) + 2]
            says = any(word.kind in ("is", "→", "write") for word in following) and all(
                word.kind in _ONLY_SAYS for word in following
            )
            if (
                value
                and says
                and number
                and number[0].kind == "NUMBER"
                and number[-1].kind not in ("+", "OPERATOR", "PLACE", "digit", "digits")
            ):
                found = number[0].numeral
                yield claim(
                    (each.start, number[0].end), "arithmetic", f"{each.sides[0].written()} = {found}", found, value
                )

    def equations(self) -> Iterator[Equation]:
        previous: str | None = None
        for each in self.judged:
            if each.finding.status == "proved" and each.relation == "=":
                sides = [self._terms(side.node, previous) for side in each.sides]
                if each.finding.rule == "regrouping" and _numeral(each.sides[0].value) != self._addends.sum:
                    sides.append([(1, _numeral(each.sides[0].value) or "0")])
                if len(sides) == 2 and sides[0] and sides[1]:
                    yield Equation(tuple(sides[0]), tuple(sides[1]))
            previous = _numeral(each.sides[-1].value)

    def _terms(self, node: Node, previous: str | None = None) -> list[Signed] | None:
        """The whole numbers that a side adds and subtracts. `(4 + 5) × 1000` adds 4000 and 5000."""
        node = core(node)
        if isinstance(node, Previous):
            return None if previous is None else [(1, previous)]
        if isinstance(node, Sum):
            parts = [self._terms(operand, previous) for operand in node.operands]
            signs = [-1 if sign == "-" else 1 for sign in node.signs]
            terms = [
                (sign * inner, numeral)
                for sign, part in zip(signs, parts, strict=True)
                for inner, numeral in part or ()
            ]
            return None if None in parts else terms
        if isinstance(node, Product) and node.operators == ("*", "*") and is_closed(node):
            for factor, rest in (node.operands[::-1], node.operands):
                scale, inner = self._value(factor), self._terms(rest)
                if scale and inner and scale.rstrip("0") == "1":
                    return [(sign, shifted(numeral, len(scale) - 1)) for sign, numeral in inner]
                if scale == "2" and inner:
                    return inner * 2
        numeral = self._value(node)
        return None if numeral is None else [(1, numeral)]

    def _value(self, node: Node) -> str | None:
        try:
            return _numeral(self.number(node))
        except LimitError:
            return None


def _numeral(value: object) -> str | None:
    is_whole = isinstance(value, Fraction) and value.denominator == 1 and value >= 0
    return digits_of(value.numerator) if isinstance(value, Fraction) and is_whole else None
