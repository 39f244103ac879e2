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
    consumer, goes_on = None, False
    for links in reversed(chains):
        parts = [side for link in links for side in link.sides]
        if consumer is not None:  # Prose may carry a result on.
            between = context.derivation.mentions(links[-1].end, consumer)
            wanted.update([number.value for node in between for number in Side(node).numbers])
            consumer = links[-1].end
        named = {name.text for side in parts for name in side.names}
        is_used = goes_on or _gives(links[-1], wanted) or not names.isdisjoint(named)
        is_used &= all(link.finding.status != "retracted" for link in links)
        goes_on = is_used and (links[0].statement.continues or parts[0].has(Previous))
        if is_used:
            wanted.update([number.value for side in parts for number in side.numbers])
            names |= named
            consumer = consumer or links[0].start
        used += [is_used] * len(links)
    return used[::-1] if any(used) else [True] * len(used)


def _gives(link: Judged, wanted: set[Fraction]) -> bool:
    """As it is, in hundredths or rounded."""
    last = link.sides[-1]
    if not isinstance(last.value, Fraction):
        return not last.names and any(number.value in wanted for number in last.numbers)
    size = abs(last.value)
    rough = [size * 100, size // 1, size // 1 + 1, round(size, 1), round(size, 2)] if size.denominator > 1 else []
    return size in wanted or not wanted.isdisjoint(rough)
