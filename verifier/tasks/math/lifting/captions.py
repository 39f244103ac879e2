"""Words with numbers that head a step of the route, as in `1/4 of the first set = 500 ÷ 4`."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final

from ....checker.page import Page
from ....checker.proof import Line
from ....checker.tasks.telling import equals_signs
from ....steps.findings import Judged
from .terms import Term, bare, subterms

_MAY_BE_CAPTIONS: Final = ("fragment", "label", "correspondence")


def captions(judged: Sequence[Judged], route: Term, text: str) -> Iterator[Line]:
    """Each is put to the checker as a step in words, whose result is the calculation that it heads."""
    page = None
    for _, group in groupby(judged, key=lambda each: id(each.statement)):
        links = list(group)
        link = links[1] if links[1:] and links[0].sides[0].lone_name else links[0]
        last = link.sides[-1]
        if link.finding.rule not in _MAY_BE_CAPTIONS or link.finding.status == "proved" or last.is_value or last.names:
            continue
        steps = [bare(each) for each in subterms(route) if each.kind == "step" and each.span[0] == last.node.start]
        step = next((each for each in steps if each.value == last.value and len(each.parts) == 2), None)
        if step:
            operands = [("+" if step.kind in "+-" else "*", step.parts[0].value), (step.kind, step.parts[1].value)]
            line = Line(links[0].start, last.node.end, "told", (last.node,), witness=operands)
            page = page or Page(text)
            if len(equals_signs(page, line, "announced")) == links.index(link) + 1:
                yield line
