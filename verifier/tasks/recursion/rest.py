"""What a trace holds besides its states and their working: program code, and arithmetic for the general checker."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from ....grammar.document.spans import Span
from ....grammar.traces.nodes import Trace
from ...records import Step
from ...steps.exact.walker import Walker
from ...task import Attempt

_REACH = 300
"""Characters around foreign arithmetic that the general reader sees too: enough for a column sum, and for a mood."""


def judge_rest(text: str, trace: Trace, steps: list[Step], attempt: Attempt) -> list[Step]:
    """The trace's own steps, with those of the rest."""
    code = [Step(start, end, "assumed", "code") for start, end in trace.code if any(map(str.isdigit, text[start:end]))]
    if not trace.foreign:
        return [*steps, *code]
    taken = sorted([*((step.start, step.end) for step in steps if step.rule != "stray_value"), *trace.code])
    found = [step for step in _checked(text, trace.foreign, taken, attempt) if _meets(step, trace.foreign)]
    spans = _merged([(step.start, step.end) for step in found])
    unread = [Step(*span, "undecided", "unread", note="no rule reads this") for span in trace.foreign]
    left = [
        step
        for step in (*steps, *unread)
        if step.status != "undecided" or not _meets(step, spans) or step.rule not in ("stray_value", "unread")
    ]
    return [*left, *found, *code]


def _checked(text: str, foreign: tuple[Span, ...], taken: list[Span], attempt: Attempt) -> list[Step]:
    """The general reader sees only the text near the arithmetic, less what is already judged: a trace may be long."""
    pieces: list[Span] = []
    judged = _merged(taken)
    for start, end in _merged([(max(start - _REACH, 0), end + _REACH) for start, end in foreign]):
        for first, last in judged[bisect_right(judged, start, key=lambda span: span[1]) :]:
            if first >= end:
                break
            pieces.append((start, max(first, start)))
            start = last
        pieces.append((start, max(min(end, len(text)), start)))
    offsets = [0]
    for start, end in pieces:
        offsets.append(offsets[-1] + end - start + 1)

    def original(position: int) -> int:
        piece = min(bisect_right(offsets, position), len(pieces)) - 1
        return min(pieces[piece][0] + position - offsets[piece], pieces[piece][1])

    steps = (each.step() for each in Walker(";".join(text[start:end] for start, end in pieces), attempt).run())
    return [replace(step, start=original(step.start), end=original(step.end)) for step in steps]


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _meets(step: Step, spans: list[Span] | tuple[Span, ...]) -> bool:
    """The spans are in order and apart."""
    index = bisect_left(spans, step.end, key=lambda span: span[0]) - 1
    return index >= 0 and spans[index][1] > step.start
