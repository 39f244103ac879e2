"""Hands the plain arithmetic of a worked addition to the shared walker, and takes its proved sums as equations."""

from collections.abc import Iterator
from itertools import accumulate

from ....grammar.document.spans import Span
from ....grammar.math.derivation import read
from ....grammar.math.nodes import Node, Number, Previous, Product, Sum, core
from ....grammar.math.rationals import Fraction
from ....grammar.tokens.numerals import whole
from ...checker.proof import Proof
from ...checker.tasks.addition.route import Equation
from ...records import Step
from ...search.proposing import proof_of
from ...search.witness import Witness
from ...steps.findings import Judged, assumed
from ...steps.walker import check_steps
from ..math.question import Question
from .ledger import Ledger


class Arithmetic:
    def __init__(self, text: str, written: set[int], ledger: Ledger) -> None:
        """`written` are all the whole numbers of the response."""
        self._ledger, self._givens = ledger, list(map(whole, ledger.addends.numerals))
        self._context = check_steps(read(text), Question(""), (0, 0), strict=True)
        self._numbers: dict[Span, int] = {}
        self._estimates: set[Span] = set()
        self._context.judged = list(map(_without_borrowed_result, self._context.judged))
        for judged in self._context.judged:
            first, last, span = judged.sides[0], judged.sides[-1], (judged.start, judged.end)
            if isinstance(first.node, Previous) and last.value == self._givens[2]:  # After the columns: `= 9633`.
                ledger.add(Step(*span, "proved", "assembly", last.written()), "digits", 0)
            elif first is not last or not first.has(Previous):  # Else it is what a phrase has left of a sentence.
                if judged.relation == "≈" and first.value in self._givens:
                    self._estimates.add(span)
                is_announced = first is last and first.value in written  # Its result comes elsewhere.
                if judged.finding.status == "undecided" and (is_announced or span in self._estimates):
                    judged.finding = assumed("expression" if is_announced else "estimate")
                self._numbers[span] = ledger.add(judged.step())
                self._add_equations(judged, self._numbers[span])

    def _add_equations(self, judged: Judged, number: int) -> None:
        left, right = (_terms(judged.sides[at].node) for at in (0, -1))
        if judged.finding.status == "proved" and judged.sides[1:] and left and right and sum(left) == sum(right):
            left, right = (right, left) if len(left) == 1 and left[0] not in self._givens[:2] else (left, right)
            self._ledger.equations += [Equation(*each, lines=(number,)) for each in _split(left, right)]

    def proof(self, answer: Span) -> Proof:
        """Of the whole addition."""
        fixed = dict(zip("ab", map(Fraction, self._givens), strict=False))
        own = proof_of(self._context, Witness(self._context.scope.budget, fixed))
        lines = [each._replace(rule="estimate") if each[:2] in self._estimates else each for each in own.lines]
        numbered = {self._numbers[each[:2]]: each for each in lines if each[:2] in self._numbers}
        return self._ledger.proof(answer, numbered, own.waivers)


def _without_borrowed_result(judged: Judged) -> Judged:
    """An addition has no units. The 90 of "90 more than" is part of a remark, which the checker must see whole."""
    is_borrowed = judged.finding.rule == "stated_result" and judged.sides[-1].units
    return Judged(judged.statement, judged.sides[:1], assumed("expression")) if is_borrowed else judged


def _terms(node: Node) -> list[int] | None:
    """The whole numbers that a side adds. `(4 + 5) × 1000` adds 4000 and 5000."""
    node = core(node)
    if isinstance(node, Number):
        return [node.value.numerator] if node.value.denominator == 1 else None
    parts = [_terms(each) for each in node.operands] if isinstance(node, Sum | Product) else [None]
    if None in parts:
        return None
    if isinstance(node, Sum):
        return [-n if sign == "-" else n for sign, part in zip(node.signs, parts, strict=True) for n in part or ()]
    if not isinstance(node, Product) or node.operators != ("*", "*"):
        return None
    terms, factor = sorted((each or [] for each in parts), key=lambda each: (-len(each), each[0] % 10 == 0))
    return (
        terms * 2
        if factor == [2]
        else factor * 2
        if terms == [2] and factor[0] % 10
        else [n * sum(factor) for n in terms]
    )


def _split(left: list[int], right: list[int]) -> Iterator[tuple[tuple[int, ...], tuple[int, ...]]]:
    """`(60 + 20) + (7 + 5) = 80 + 12` is two sums."""
    ends = {running: at for at, running in enumerate(accumulate(right[:-1]), 1)}
    first = second = 0
    for at, running in enumerate(accumulate(left), 1):
        if (end := len(right) if at == len(left) else ends.get(running, 0)) > second:
            yield tuple(left[first:at]), tuple(right[second:end])
            first, second = at, end
