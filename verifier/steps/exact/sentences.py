"""Finds arithmetic told in words that the grammar made no statement of: "together these add up to 2/3".

Such a result must come from the numbers before it by the operation that the sentence names, or it is undecided.
"""

import re
from collections.abc import Iterator
from itertools import combinations, permutations

from ....grammar.math.nodes import Node, Number, Statement, literal, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.kernel import HOLDS
from ..findings import Judged, undecided
from .checking import Checker
from .comparing import approximates

_OPERATION = re.compile(
    r"\b(?:(?P<add>add\w*|plus|sums?|summing|together)|(?P<subtract>subtract\w*|minus|takes? away|less)"
    r"|(?P<multiply>multipl[iy]\w*|times|product)|(?P<divide>divid\w+|over|quotient))\b",
    re.IGNORECASE,
)
_RESULT = re.compile(
    r"\b(?:gives?|giving|gets?|makes?|making|leaves?|leaving|yields?|is|are|equals?|comes? to|up to|sums? to)"
    r"(?: us| exactly| about| just| only)?[ $*(\\]*\Z"
)
_CLAUSE_END = re.compile(r"[.!?;:](?=\s)|\n|\b(?:so|but|because|since|while|then)\b")
_WISHES = re.compile(r"\b(?:must|should|would|need|if|whether|not)\b")
_BOTH_PARTS = re.compile(r"top and bottom|numerator and (?:the )?denominator")
_RECENT = 8


def unexplained_results(checker: Checker) -> list[Judged]:
    text, found = checker.text, []
    mentions = checker.derivation.mentions(0, len(text))
    stated = [term.node for chain in checker.chains for term in chain.terms if term.is_value]
    is_mention = set(map(id, mentions))
    recent: list[Node] = []
    for node in sorted([*mentions, *stated], key=lambda node: node.start):
        clause = _CLAUSE_END.split(text[max(0, node.start - 160) : node.start])[-1] if id(node) in is_mention else ""
        operations = {each.lastgroup for each in _OPERATION.finditer(clause)} if _RESULT.search(clause) else set()
        if operations and not _is_explained(node, recent, operations, checker) and not _WISHES.search(clause[-40:]):
            why = "the numbers before it do not give it by the operation that the sentence names"
            found.append(Judged(Statement((node,)), (checker.term(node),), undecided("in_words", why)))
        recent = [*recent[1 - _RECENT :], node]
    return found


def _is_explained(node: Node, recent: list[Node], operations: set[str | None], checker: Checker) -> bool:
    result = checker.number(node)
    if result is None or result in (0, 1) or checker.is_goal(result):
        return True
    values = [value for each in recent if (value := checker.number(each)) is not None]
    tops = [_numerator(each) for each in recent]
    if _BOTH_PARTS.search(checker.text, max(0, node.start - 80), node.start) and values and values[-1]:
        return result in values and any(_numerator(node) in (a * values[-1], a / values[-1]) for a in tops)
    checker.budget.spend(100)
    results = {*values[-1:], *_results(values, operations), *_results(tops, operations)}
    numeral = literal(node)
    is_decimal = numeral is not None and numeral.places > 0
    return result in results or (is_decimal and any(approximates(each, node, result) is HOLDS for each in results))


def _numerator(node: Node) -> Fraction:
    """As written: that of 36/81 is 36."""
    return next((part.value for part in walk(node) if isinstance(part, Number)), Fraction(0))


def _results(values: list[Fraction], operations: set[str | None]) -> Iterator[Fraction]:
    """What the named operations make of the values. A sentence that names two may apply one after the other."""
    for a, b in permutations(values, 2):
        once = list(_applied(a, b, operations))
        yield from once
        if len(operations) > 1:
            yield from (each for first in once for c in values for each in _applied(first, c, operations))
    if "add" in operations:
        yield from (sum(some, Fraction(0)) for count in range(3, 7) for some in combinations(values, count))


def _applied(a: Fraction, b: Fraction, operations: set[str | None]) -> Iterator[Fraction]:
    by_name = {"add": a + b, "subtract": a - b, "multiply": a * b, "divide": a / b if b else a}
    return (result for name, result in by_name.items() if name in operations)
