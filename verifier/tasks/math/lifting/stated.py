"""A question that states its own expression or equation is its own reference."""

import re
from collections import Counter

from .....grammar.math.nodes import Node, Sum, core
from .....grammar.math.rationals import Fraction
from ....checker.values.algebra import UnsupportedError
from ....checker.values.budget import Budget
from ....steps.context import Context
from ....steps.findings import Judged, Side
from ..question import Question
from .linear import System
from .quantities import Quantities
from .references import Reference
from .sides import SideLifter
from .sources import Sources
from .terms import NOUGHT, Term, subterms, unsigned
from .tracing import Tracer

_ASKS_TO_SOLVE = re.compile(r"\b(?:solve|satisf\w+|value of|solution|find|what is)", re.IGNORECASE)


def _quantities_within(question: Question, start: int, end: int) -> Quantities:
    """Numbers outside the mathematics, as in instructions on format, are no quantities."""
    return Quantities(" " * start + question.text[start:end], is_story=False)


def stated_reference(question: Question, gold: Fraction, budget: Budget) -> Reference | None:
    """None unless the question asks for a value that its arithmetic, or its one linear equation, fixes as the gold."""
    asked, system = question.expression, System(budget)
    equations = [] if asked or not _ASKS_TO_SOLVE.search(question.text) else question.statements
    equations = [each for each in equations if each.relations]
    try:
        if asked and not Side(asked).names:
            quantities = _quantities_within(question, asked.start, asked.end)
            lifter = SideLifter(Sources(quantities, budget), system)
            term = lifter.lift(asked).rest
            reference = Reference("expression", quantities, (term,), tuple(lifter.parts), asked=asked)
        elif len(equations) == 1 and equations[0].relations == ("=",) and not equations[0].doubtful:
            quantities = _quantities_within(question, equations[0].start, equations[0].end)
            system.equate(*SideLifter(Sources(quantities, budget), system).equation(*equations[0].sides))
            if len(solved := system.values()) != 1:
                return None
            ((name, term),) = solved.items()
            reference = Reference("equation", quantities, (term,), unknown=name)
        else:
            return None
    except UnsupportedError:
        return None
    return reference if term.value == gold and not term.strays and not term.ambiguous else None


def tracer_for(reference: Reference, context: Context, sources: Sources) -> Tracer:
    if reference.asked:
        return _ExpressionTracer(context, sources, reference)
    return _EquationTracer(context, sources, reference) if reference.unknown else Tracer(context, sources)


class _ExpressionTracer(Tracer):
    """To copy the question's expression, in any order, is no work. What follows the copy may be."""

    def __init__(self, context: Context, sources: Sources, reference: Reference) -> None:
        super().__init__(context, sources)
        self._value = reference.readings[0].value
        self._numbers = _numbers(Side(reference.asked)) if reference.asked else Counter()
        for part in reference.steps:
            if _is_one_operation(part):
                sources.add_partial(Term("unwritten", abs(part.value), (unsigned(part),)))

    def follow(self, sides: list[Side], links: list[Judged]) -> None:
        copies = [at for at, side in enumerate(sides) if side.value == self._value and self._is_copy(side)]
        if copies and len(copies) < len(sides):
            self.lifter.lift(sides[copies[-1]].node)
            for part in self.lifter.parts:
                self.sources.add_partial(part)
        start = copies[-1] + 1 if copies else 0
        if sides[start:]:
            super().follow(sides[start:], links[start:])

    def _is_copy(self, side: Side) -> bool:
        return _numbers(side) >= self._numbers


def _numbers(side: Side) -> Counter[Fraction]:
    return Counter([number.value for number in side.numbers if number.value])


class _EquationTracer(Tracer):
    """The question's equation entails the answer, so it is not taken as a premise: that would do the response's work.

    The unknown gets its formula from the last equation in which the response has it alone on one side.
    """

    def __init__(self, context: Context, sources: Sources, reference: Reference) -> None:
        super().__init__(context, sources)
        solution = reference.readings[0]
        for part in subterms(solution):  # Moving one term across is done in the head.
            if _is_one_operation(part) and abs(part.value) != abs(solution.value):
                sources.add_result(part, (0, 0))

    def follow(self, sides: list[Side], links: list[Judged]) -> None:
        if any(link.finding.status == "assumed" and link.sides[0].names + link.sides[-1].names for link in links):
            return
        super().follow(sides, links)
        for link in links:
            with_unknown, without = sorted(link.sides, key=lambda side: not side.names)
            if link.finding.status != "proved" or without.names or len({*with_unknown.names}) != 1:
                continue
            if len(with_unknown.names) > 1:  # 7x - 3x = 36 works out the 4 of 4x = 36.
                self.system.forget(with_unknown.names[0].text)
                for coefficient in self.lifter.lift(with_unknown.node).multiples.values():
                    self.sources.add_result(coefficient, (link.start, link.end))
            elif _is_one_term(with_unknown.node) and not (with_unknown.lone_name and without.is_value):
                self.system.forget(with_unknown.names[0].text)
                self.system.equate(*self.lifter.equation(with_unknown.node, without.node))


def _is_one_operation(term: Term) -> bool:
    return sum(len(each.parts) == 2 and each.parts[0] is not NOUGHT for each in subterms(term)) == 1


def _is_one_term(node: Node) -> bool:
    inner = core(node)
    return not isinstance(inner, Sum) or (len(inner.operands) == 1 and _is_one_term(inner.operands[0]))
