"""Which steps a stated answer rests on, where no route was checked: it follows values and names backwards."""

from itertools import groupby

from ...grammar.answers.answer import Answer
from ...grammar.math.nodes import Previous
from ...grammar.math.rationals import Fraction
from ..steps.context import Context
from ..steps.findings import Judged, Side


def steps_used(context: Context, answer: Answer | None) -> list[bool]:
    """One for each of `context.judged`. Where no step gives the answer, none is shown to be idle."""
    sides = [Side(part.sides[-1]) for part in answer.parts] if answer else []
    wanted = {number.value for side in sides for number in side.numbers}
    wanted.update([abs(value) for side in sides if isinstance(value := context.value(side.node), Fraction)])
    names = {name.text for side in sides for name in side.names}
    chains = [list(links) for _, links in groupby(context.judged, key=lambda each: id(each.statement))]
    used: list[bool] = []
    sources: list[Fraction] = []
    consumer, goes_on = None, False
    for links in reversed(chains):
        parts = [side for link in links for side in link.sides]
        if consumer is not None:  # Prose may carry a result on.
            between = context.derivation.mentions(links[-1].end, consumer)
            wanted.update([number.value for node in between for number in Side(node).numbers])
            consumer = links[-1].end
        named = {name.text for side in parts for name in side.names}
        # The work may go on from the right value of a false step, or state the right root after it.
        slips = [link for link in links if link.finding.status == "refuted"]
        is_mended = any(abs(each) in wanted for link in slips for each in _right_values(link))
        is_used = goes_on or is_mended or _gives(links[-1], wanted) or not names.isdisjoint(named)
        is_used &= all(link.finding.status != "retracted" for link in links)
        goes_on = is_used and (links[0].statement.continues or parts[0].has(Previous))
        if is_used:
            wanted.update([number.value for side in parts for number in side.numbers])
            sources += [number.value for number in parts[0].numbers if not named]
            names |= named
            consumer = consumer or links[0].start
        used += [is_used] * len(links)
    known = {abs(side.value) for each in context.judged for side in each.sides[1:] if isinstance(side.value, Fraction)}
    known |= context.question.numbers
    is_traced = not context.question.text or all(each in known or each <= 2 for each in sources)
    last = used.index(True) if any(used) else 0
    # Where a number comes from an argument in words, any earlier step may have led to it.
    return (used if is_traced and any(used) else used[:last] + [True] * (len(used) - last))[::-1]


def _right_values(link: Judged) -> list[Fraction]:
    values = [link.finding.expected, link.sides[0].value, *(link.finding.counterexample or {}).values()]
    return [each for each in values if isinstance(each, Fraction)]


def _gives(link: Judged, wanted: set[Fraction]) -> bool:
    """As it is, in hundredths or rounded."""
    last = link.sides[-1]
    if not isinstance(last.value, Fraction):
        return not last.names and any(number.value in wanted for number in last.numbers)
    size = abs(last.value)
    rough = [size * 100, size // 1, size // 1 + 1, round(size, 1), round(size, 2)] if size.denominator > 1 else []
    return size in wanted or not wanted.isdisjoint(rough)
