"""Cuts checked steps into runs of sides that are said to be equal."""

from collections.abc import Callable, Iterator
from typing import Final

from .....grammar.limits import LimitError
from ....steps.findings import Judged, Side

MAX_LIFTED_STEPS: Final = 2_000

_NO_EQUALITY: Final = ("running_total", "label", "correspondence", "supposition", "denial", "condition")


def chains(steps: list[Judged], doubts: Callable[[Judged], bool]) -> Iterator[tuple[list[Side], list[Judged]]]:
    """Each run, with the links between its sides. A link that cannot be relied on ends a run."""
    if len(steps) > MAX_LIFTED_STEPS:
        raise LimitError("MAX_LIFTED_STEPS", MAX_LIFTED_STEPS)
    sides: list[Side] = []
    links: list[Judged] = []
    for judged in steps:
        first, last, rule = judged.sides[0], judged.sides[-1], judged.finding.rule
        goes_on = bool(sides) and sides[-1].node is first.node
        is_void = _is_void(judged) or doubts(judged)
        if sides and (is_void or rule in _NO_EQUALITY or not goes_on):
            yield sides, links
            sides, links = [], []
        if is_void:
            continue
        if rule in _NO_EQUALITY:
            if rule == "running_total" and not goes_on:
                yield [first], []
            sides = [last]
            continue
        sides = sides or [first]
        if last is not first:
            sides.append(last)
            links.append(judged)
    if sides:
        yield sides, links


def _is_void(judged: Judged) -> bool:
    return (
        judged.finding.status in ("retracted", "undecided")
        or judged.statement.mood in ("denied", "asked")
        or judged.relation not in "=≈"
    )


def is_doubtful(judged: Judged) -> bool:
    """Whether the step may have been cut out of something larger, or joined by a guess."""
    statement, last = judged.statement, judged.sides[-1].node
    if not statement.doubtful:
        return False
    place = next((at for at, side in enumerate(statement.sides) if side is last), None)
    return place is None or max(place - 1, 0) in statement.doubtful
