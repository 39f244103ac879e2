"""Steps that are told in words, or done in the head: a number in prose that one operation gives."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations, takewhile
from typing import Final

from .....grammar.math.nodes import Node, Percent, Quantity
from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import write_number
from ....checker.page import Page, is_stop, read_question
from ....checker.proof import Line
from ....checker.scan import NUMBER, Token
from ....checker.tasks.telling import Operands, extreme_asked, lead_in, telling
from ....checker.words import COPULAS, OPERATIONS, RESULTS
from ....records import Step
from ....search.witness import Witness
from ....steps.context import Context
from ....steps.findings import Judged, Side, assumed
from .nouns import noun_at
from .quantities import Table
from .readings import Reading, readings
from .references import Reference
from .regrouping import Parts
from .sources import Sources, operations_giving
from .terms import Operation, Term, bare, combine, inexact_parts, members, one_of, subterms
from .tracing import Tracer

_MOST_AMOUNTS: Final = 300
_RECENT: Final = 8
"""Amounts among which a total's addends are looked for."""
_MOST_WAYS: Final = 6
_INVERSE: Final = {"+": "-", "*": "/"}

Way = list[tuple[Operation, Term]]


class BoundWitness(Witness):
    """Gives an unknown the value at which it just meets an inequality."""

    def take(self, judged: Judged, rule: str) -> str:
        is_fixed = _is_a_bound(judged) and self._equate(judged.sides[0].node, judged.sides[-1].node)
        return super().take(judged, "premise" if is_fixed else rule)


def is_bounded(context: Context) -> bool:
    """Whether the question asks for a most or a least, and the work finds it from an inequality alone."""
    has_equation = any(each.finding.rule == "premise" and each.relation == "=" for each in context.judged)
    is_asked = extreme_asked(read_question(context.question.text).words)
    return bool(is_asked) and not has_equation and any(map(_is_a_bound, context.judged))


def _is_a_bound(judged: Judged) -> bool:
    """`x ≥ 0` only says what kind of number it is."""
    is_kind = judged.finding.status != "proved" and judged.sides[0].lone_name and judged.sides[-1].is_value
    return judged.relation in "≤≥" and any(side.names for side in judged.sides) and not is_kind


class ProseTracer(Tracer):
    """Also gives formulas to the numbers that a response announces.

    Any number is some sum or other by chance. So where no words tell the operation, it must be part of the reference.
    """

    def __init__(self, context: Context, sources: Sources, reference: Reference) -> None:
        super().__init__(context, sources)
        self._page = Page(context.derivation.text, context.question.text)
        self._goals, self._parts = reference.readings, Parts(reference.readings, context.scope.budget)
        sources.wanted = frozenset[Fraction]().union(*[each.quantities for each in reference.readings])
        for part in [part for each in reference.readings for part in inexact_parts(each, "unwritten")]:
            sources.add_partial(part.parts[0])  # What the reference does in its head, the response may too.
        self._waiting = _amounts(context, self._page)[:_MOST_AMOUNTS][::-1]
        self._done: dict[Term, list[Reading]] = {}
        self._recent_values: list[Fraction] = []
        self._unexplained: dict[str, list[tuple[Node, bool]]] = {}
        """By noun, the amounts that are neither given as such nor worked out, and whether each may be a quantity."""
        written = {token.value for token in self._page.tokens if token.kind == NUMBER and len(token.text) < 100}
        self._unmentioned = sources.quantities.spans.keys() - written
        self._denied: set[Fraction] = set()
        """Results that came with the wrong operation's words. To repeat one does not mend that."""

    def trace(self) -> None:
        super().trace()
        self._read_up_to(len(self._page.text))

    def links(self) -> list[Judged]:
        """An inequality is solved as the equation of its bound."""
        if not is_bounded(self.context):
            return self.context.judged
        return [
            Judged(each.statement, each.sides, each.finding if each.finding.status == "proved" else assumed("premise"))
            if _is_a_bound(each) and each.finding.status in ("proved", "assumed")
            else each
            for each in self.context.judged
        ]

    def doubts(self, judged: Judged) -> bool:
        """Words around a true calculation matter only if they may take in a number before it."""
        before = self._page.before(judged.statement.start, 3)
        is_apart = bool(before) and before[-1].text in ("by", "and", ",", "so")
        return (
            super().doubts(judged)
            and not is_apart
            and any(each.kind == NUMBER or each.text == "than" for each in before)
        )

    def follow(self, sides: list[Side], links: list[Judged]) -> None:
        self._read_up_to(sides[-1].node.end)
        for side in sides:
            if side.names or (side is sides[0] and not side.is_value) or (sides[0].lone_name and not side.is_value):
                self._fill_in(side)
        done = len(self.steps)
        super().follow(sides, links)
        self._page.sources.update({abs(step.value): frozenset() for step in self.steps[done:]})
        if links and isinstance(value := sides[-1].value, Fraction) and self._recent_values[-1:] != [value]:
            self._recent_values.append(value)

    def _read_up_to(self, position: int) -> None:
        while self._waiting and self._waiting[-1].start < position:
            node = self._waiting.pop()
            if isinstance(value := self.context.value(node), Fraction) and value:
                self._read(node, value)
                if Side(node).has(Percent):
                    self._read(node, value * 100)
                self._recent_values.append(value)

    def _read(self, node: Node, value: Fraction) -> None:
        sources, quantities = self.sources, self.sources.quantities
        noun = noun_at(self._page.text, node.start, Side(node).numbers[-1].end)
        is_given = value in quantities.spans and quantities.may_be_given(value, noun)
        is_echo = is_given or sources.may_be_worked_out(value, noun)
        found, is_denied = 0, False
        ways = list(self._ways(value, is_news=not is_echo or self._lacks(value)))
        recent, mentioned = set(self._recent_values[-_RECENT:]), self._mentioned(node.start) if ways else set()
        for way in sorted(ways, key=lambda way: (len(way) > 2, sum(term.value not in recent for _, term in way))):
            if found >= (1 if way[2:] else _MOST_WAYS):
                break
            operands = [(mark, term.value) for mark, term in way]
            said = telling(self._page, node, operands)
            if said == "contradicted":
                is_denied |= bool(way[1:]) and not is_echo and self._parts.has(_joined(way))
                continue
            lead = lead_in(self._page, node.start, operands)
            written = {each for token in lead if token.kind == NUMBER for each in (token.value, token.value / 100)}
            sizes = {abs(each) for _, each in operands}
            is_concluded = not written.isdisjoint(sizes) and _concludes(lead)
            if way[1:] and (
                (said == "announced" and (value in self._denied or (is_given and not is_concluded)))
                or ((is_echo or len(way) > 2) and not sizes <= mentioned)
                or self._is_misstated(noun, operands)
                or self._is_foreign(noun, way)
            ):
                continue
            is_spelled_out = said == "told" and not is_echo and sizes <= written
            fits = self._parts.has_as_it_is if is_echo and way[1:] else self._parts.has
            start = _opening(lead, node.start) if said == "told" else node.start
            for reading in self._readings(_joined(way) if way[1:] else Term("rounded", value, (way[0][1],))):
                if (is_spelled_out or fits(reading)) and not (
                    said == "announced" and way[1:] and self._is_last(reading)
                ):
                    told = Term("told", value, (reading,), (start, node.end))
                    told.line = Line(start, node.end, "told", (node,), witness=operands)
                    found += sources.add_told(told, noun)
                    self._page.sources[abs(value)] = frozenset()
        if not found and noun and value not in sources.results and noun not in quantities.nouns.get(value, ()):
            self._unexplained.setdefault(noun, []).append((node, quantities.may_be_given(value, noun)))
        self._denied.update([value] * (is_denied and value not in sources.told))

    def _lacks(self, value: Fraction) -> bool:
        """Whether the reference works out this number in a way that the response has not, so far."""
        have = self.sources.results.get(value, []) + self.sources.told.get(value, [])
        parts = [each for each in self._parts.at(value) if bare(each).parts]
        return self.sources.is_answer(value) or any(not any(map(each.repeats, have)) for each in parts)

    def _readings(self, term: Term) -> list[Term]:
        if term.value in self._parts.negated:
            return []
        found = readings(term, self.context.scope.budget, prefer=self._parts.has, done=self._done)
        return [each for each in found if not each.strays and not (_undoes(each) and not self._is_last(each))]

    def _is_last(self, term: Term) -> bool:
        return self.sources.is_answer(term.value) and any(map(term.agrees_with, self._goals))

    def _fill_in(self, side: Side) -> None:
        """Operands that are worked out in the head from numbers just given: "10% more than 700, so 700 + 70"."""
        given, mentioned = self.sources.at_hand(), self._mentioned(side.node.start)
        for value in {number.value for number in side.numbers[:_RECENT]} - given.keys() - self._denied:
            for way in self._ways(value) if not self.sources.is_answer(value) else ():
                is_prepared = all(abs(term.value) in mentioned or not term.quantities for _, term in way)
                for reading in self._readings(_joined(way)) if way[1:] and (side.names or is_prepared) else ():
                    if self._parts.has(reading):
                        self.sources.add_partial(Term("unwritten", value, (reading,)))

    def _mentioned(self, end: int) -> set[Fraction]:
        """The numbers that the response has had so far. A 1 may go unwritten."""
        written = [token.value for token in self._page.numerals(0, end) if len(token.text) < 100]
        return {Fraction(1), *written, *map(abs, self._recent_values)}

    def _is_misstated(self, noun: str, operands: Operands) -> bool:
        """Whether the response has already given another number of these things, from one of these operands."""
        sizes = {abs(value) for _, value in operands}
        for node, may_be_given in self._unexplained.get(noun, [])[-_RECENT:]:
            lead = lead_in(self._page, node.start, operands)
            has_operand = any(token.kind == NUMBER and token.value in sizes for token in lead)
            if has_operand and (not may_be_given or telling(self._page, node, operands) == "told"):
                return True
        return False

    def _is_foreign(self, noun: str, way: Way) -> bool:
        """A number that counts nothing of the question's, from quantities that the response never mentions."""
        if self.sources.quantities.speaks_of(noun):
            return False
        return any(term.value in self._unmentioned and term.value not in self.sources.told for _, term in way)

    def _ways(self, value: Fraction, *, is_news: bool = True) -> Iterator[Way]:
        sources, budget = self.sources, self.context.scope.budget
        if not is_news and all(each.denominator == 1 for each in (*sources.results, *sources.told)):
            return
        given = sources.at_hand()
        if value.denominator == 1:
            yield from _roundings(value, given)
        if not is_news:
            return
        constants = sources.constants()
        order = {each: at for at, each in enumerate(self._recent_values)}
        for others in (given, constants):
            budget.spend(5 * (len(others) + len(given)))
            for first, mark, second in operations_giving(value, others, given):
                if mark in "+-" or (second.value != 1 and (first.value != 1 or mark == "/")):
                    if mark in "+*" and order.get(second.value, 0) < order.get(first.value, 0):
                        first, second = second, first  # They are shown as the response has them.
                    yield [("+" if mark in "+-" else "*", first), (mark, second)]
        known = constants | given
        recent = [each for each in self._recent_values if each in known][-_RECENT:]
        for values in dict.fromkeys(_longer(value, recent) + self._parts.members(value)):
            if all(each in known for _, each in values):
                yield [(mark, one_of(known[each])) for mark, each in values]


def _concludes(lead: list[Token]) -> bool:
    """Whether the words end as "which is" and "leaving" do."""
    last = next((token.text for token in reversed(lead) if token.text != "$"), "")
    return last in COPULAS or last in RESULTS or last in ("=", "→")


def _opening(lead: list[Token], result: int) -> int:
    """Where the words start that say how a result comes about. "The total is" does not say of what."""
    own = list(takewhile(lambda token: not is_stop(token), reversed(lead)))
    says_how = any(token.kind == NUMBER for token in own) or any(
        token.text in OPERATIONS for token in lead[: -len(own) or None]
    )
    return next((token.start for token in lead if says_how and not is_stop(token)), result)


def _longer(value: Fraction, recent: list[Fraction]) -> list[tuple[tuple[Operation, Fraction], ...]]:
    """Totals of three or more of the latest amounts, and what is left of one after the others."""
    found: list[tuple[tuple[Operation, Fraction], ...]] = []
    for size in range(3, len(recent) + 1):
        for chosen in combinations(recent, size) if size < 5 else [tuple(recent[-size:])]:
            rest = sum(chosen[1:], Fraction(0))
            if value in (chosen[0] + rest, chosen[0] - rest):
                mark: Operation = "+" if value > chosen[0] else "-"
                found.append((("+", chosen[0]), *[(mark, each) for each in chosen[1:]]))
    return found


def _roundings(value: Fraction, given: Table) -> list[Way]:
    near = [terms for key, terms in given.items() if terms[0].kind in ("step", "told") and 0 < abs(key - value) < 1]
    return [[("+", one_of(terms))] for terms in near[:3]]


def _undoes(term: Term) -> bool:
    """Whether it only takes back what an earlier step did, as `(a + b) - b` does."""
    found = [(mark, each.fingerprint) for mark, each in members(term)]
    return any((_INVERSE[mark], each) in found for mark, each in found if mark in "+*")


def _joined(way: Way) -> Term:
    return reduce(lambda total, each: combine(total, *each), way[1:], way[0][1])


def _amounts(context: Context, page: Page) -> list[Node]:
    """In order: the numbers in prose, and those that are only named or paired with another."""
    nodes = [_without_words(node) for node in context.derivation.mentions(0, len(context.derivation.text))]
    for judged in context.judged:
        if judged.finding.status == "assumed" and judged.relation == "=":
            nodes += [side.node for side in judged.sides if side.is_value and side.numbers]
        elif _is_half_in_words(judged):
            nodes += [_without_words(side.node) for side in judged.sides]
    nodes = [node for node in nodes if page.numerals(node.start, node.end) and Side(node).numbers]
    return sorted({node.start: node for node in nodes}.values(), key=lambda node: node.start)


def _is_half_in_words(judged: Judged) -> bool:
    """As `2 inches taller = 74 inches` is."""
    is_open = judged.finding.status == "undecided" and judged.finding.rule == "fragment" and judged.relation == "="
    return is_open and len(judged.statement.sides) == 2 and all(len(side.numbers) == 1 for side in judged.sides)


def not_told(judged: list[Judged], told: Sequence[Line], captions: Sequence[Line]) -> list[Judged]:
    """Without the open links that have been read as steps in words. The checker sees their text all the same."""
    starts = {line.terms[0].start: line.start for line in told}
    return [
        each
        for each in judged
        if not (_is_half_in_words(each) and starts.get(each.sides[-1].node.start, each.end) <= each.start)
        and not any(line.start <= each.start and each.end <= line.end for line in captions)
    ]


def _without_words(node: Node) -> Node:
    """The words after a number are still to be read as prose."""
    while isinstance(node, Quantity) and node.operands[0].end < node.end:
        node = node.operands[0]
    return node


def told_lines(route: Term) -> list[Line]:
    return list({id(term.line): term.line for term in subterms(route) if term.line}.values())


def tells_all(told: Sequence[Line]) -> bool:
    """Whether there are steps in words, and each says how it gets its result."""
    return bool(told) and all(line.start < line.terms[0].start for line in told)


def told_step(line: Line) -> Step:
    (_, first), *rest = line.witness
    read = " ".join([write_number(first), *[f"{mark} {write_number(value)}" for mark, value in rest]])
    result = Side(line.terms[0]).written()
    return Step(line.start, line.end, "proved", "told", f"{read} {'=' if rest else '≈'} {result}", used=True)
