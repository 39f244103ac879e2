"""Lay out one audit for reading: the response with its steps marked, then each refutation, then the verdict."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from rich.cells import cell_len
from rich.text import Text

from ...verifier import Audit, Step
from ..audit.grouping import group_of
from ..audit.jobs import BAD_RECORD, why_invalid
from ..files.logs.scores import compared_scores
from .lifting_fields import lifting_fields
from .terminal import as_text, visible

# Each status has its own underline, so that they can be told apart without colour.
_MARKS = {
    "proved": ("-", "green"),
    "refuted": ("^", "bold red"),
    "retracted": ("~", "magenta"),
    "assumed": (".", "blue"),
    "undecided": ("?", "yellow"),
}
_VERDICT_STYLES = {"verified": "green", "consistent": "green", "unverified": "yellow", "wrong": "red", "invalid": "red"}
_SET_ASIDE = {"prompt": "the repeated prompt", "thinking": "thinking (--thinking audits it)", "run_on": "run-on"}
_LINE_BREAK = re.compile(r"\r?\n")
_NARROWEST = 40
_LONGEST_FIELD = 2000
_MOST_QUOTED_LINES = 6
_ELLIPSIS = "..."


def listing(audit: Audit, width: int) -> Iterator[Text]:
    """The lines that show `audit` on a terminal `width` columns wide."""
    width = max(width, _NARROWEST)
    name = visible(_shortened(as_text(audit.id)))
    about = ", ".join(
        visible(_shortened(as_text(each))) for each in (audit.model, group_of(audit).name) if each is not None
    )
    yield Text(f"== {name} ({about}) ".ljust(width, "="), "bold")
    yield from _field("question", audit.problem if audit.question is None else audit.question, width)
    if isinstance(audit.response, str):
        source = _Source(audit.response, width)
        yield Text()
        yield from source.marked(audit.steps)
        for step in audit.steps:
            if step.status in ("refuted", "retracted"):
                yield Text()
                yield from _refutation(step, source, name, width)
    yield Text()
    yield from _outcome(audit, width)
    if audit.lifting:
        for label, value in lifting_fields(audit, audit.lifting):
            yield from _field(label, value, width)
    yield Text()


def _refutation(step: Step, source: "_Source", name: str, width: int) -> Iterator[Text]:
    kind, what = ("error", "false step") if step.status == "refuted" else ("warning", "false step, later retracted")
    if step.status == "refuted" and step.used is not None:
        what += ", which the answer rests on" if step.used else ", which the answer does not rest on"
    yield Text.assemble((f"{kind}[{visible(as_text(step.rule))}]", _MARKS[step.status][1]), (f": {what}", "bold"))
    line, column = source.position(step.start)
    yield Text(f"{source.margin}--> {name}:{line}:{column}")
    yield from source.quoted(step)
    counterexample: object = step.counterexample
    if isinstance(counterexample, Mapping):
        counterexample = ", ".join(f"{unknown} = {value}" for unknown, value in counterexample.items()) or None
    details = {
        "read as": step.read,
        "expected": step.expected,
        "found": step.found,
        "counterexample": counterexample,
        "note": step.note,
    }
    for label, value in details.items():
        yield from _field(f"{source.margin} = {label}", value, width)


def _outcome(audit: Audit, width: int) -> Iterator[Text]:
    verdict = audit.verdict if audit.reason is None else f"{audit.verdict} ({visible(as_text(audit.reason))})"
    yield Text.assemble(("verdict: ", "bold"), (verdict, _VERDICT_STYLES[audit.verdict]))
    if audit.verdict == "invalid":
        yield from _field("cause", why_invalid(audit), width)
        if audit.reason == BAD_RECORD:
            yield from _field("source", f"{audit.extra.get('file')}:{audit.extra.get('line')}", width)
            yield from _field("raw", audit.extra.get("raw"), width)
        return
    yield from _field("stated", "(no answer)" if audit.stated is None else audit.stated, width)
    yield from _field("gold", "(none)" if audit.answer is None else audit.answer, width)
    if audit.verdict == "verified":
        yield from _field("route", "\n".join(_route(audit)) or None, width)
    for score in compared_scores(audit):
        read = "" if score.read is None else f', reading "{as_text(score.read)}"'
        said = f"{score.name} says {'right' if score.theirs else 'wrong'}{read}{'; quus disagrees' * score.disputed}"
        yield from _field("log", said, width)
    yield from _field("note", audit.note, width)
    for part in audit.set_aside if isinstance(audit.response, str) else ():
        first, last = (str(audit.response).count("\n", 0, at) + 1 for at in (part.start, part.end - 1))
        lines = f"line {first}" if first == last else f"lines {first} to {last}"
        yield from _field("not read", f"{_SET_ASIDE.get(part.kind, part.kind)}, {lines}", width)
    for obligation in audit.unmet:
        yield from _field("unmet", obligation, width)
    for measure, is_met in audit.measures.items() if isinstance(audit.measures, Mapping) else ():
        yield from _field(visible(measure[: _NARROWEST // 2]).replace("_", " "), "yes" if is_met else "no", width)


def _route(audit: Audit) -> Iterator[str]:
    """The steps that the checker followed from the givens to the answer."""
    text, line, counted = str(audit.response), 1, 0
    for step in sorted([step for step in audit.steps if step.used], key=lambda step: step.start):
        line, counted = line + text.count("\n", counted, step.start), step.start
        yield f"line {line}: {' '.join(as_text(step.read or text[step.start : step.end]).split())}"


def _field(label: str, value: object, width: int) -> Iterator[Text]:
    if value is None:
        return
    lead = f"{label}: "
    for line in _LINE_BREAK.split(_shortened(as_text(value)).strip()):
        for start, end in _wrap(line, 0, len(line), width - len(lead)):
            yield Text.assemble((lead, "bold"), visible(line[start:end]).rstrip())
            lead = " " * len(lead)


def _shortened(text: str) -> str:
    # Both ends are kept, since a worked gold solution gives its answer last.
    half = _LONGEST_FIELD // 2
    if len(text) <= _LONGEST_FIELD + 100:
        return text
    return f"{text[:half]} [... {len(text) - 2 * half:,} characters ...] {text[-half:]}"


def _width(text: str) -> int:
    return cell_len(visible(text))


def _fit(text: str, start: int, end: int, room: int) -> int:
    """Where the longest part of `text[start:end]` that fits in `room` columns ends. It is never empty."""
    ends = range(start + 1, min(end, start + 2 * room) + 1)
    if not ends or _width(text[start : ends[-1]]) <= room:
        return ends[-1] if ends else end
    return start + max(1, bisect_right(ends, room, key=lambda stop: _width(text[start:stop])))


def _wrap(text: str, start: int, end: int, room: int) -> Iterator[tuple[int, int]]:
    """Spans that cover `text[start:end]` and each fit in `room` columns, broken after a space where there is one."""
    while (stop := _fit(text, start, end, room)) < end:
        if (space := text.rfind(" ", start, stop)) > (start + stop) // 2:
            stop = space + 1
        yield start, stop
        start = stop
    yield start, end


class _Source:
    """A response, as numbered lines with underlines beneath them."""

    def __init__(self, text: str, width: int) -> None:
        breaks = list(_LINE_BREAK.finditer(text))
        self._text = text
        self._starts = [0, *(each.end() for each in breaks)]
        self._ends = [*(each.start() for each in breaks), len(text)]
        self.margin = " " * max(3, len(str(len(self._starts))))
        self._room = width - len(self.margin) - len(" | ")

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1, with columns counted in characters."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def marked(self, steps: tuple[Step, ...]) -> Iterator[Text]:
        """The whole text. Every step has underlines of its own, since steps overlap."""
        waiting = sorted(steps, key=lambda step: step.start)[::-1]
        begun: list[Step] = []
        for number, (first, last) in enumerate(zip(self._starts, self._ends, strict=True), 1):
            following = self._starts[number] if number < len(self._starts) else len(self._text) + 1
            for start, end in _wrap(self._text, first, last, self._room):
                yield self._row(visible(self._text[start:end]).rstrip(), number if start == first else None)
                next_start = end if end < last else following
                while waiting and waiting[-1].start < next_start:
                    begun.append(waiting.pop())
                for step in begun:
                    underline = self._underline(step, start, end, _MARKS[step.status][0])
                    if step.end <= next_start:
                        yield from self._labelled(underline, step)
                    elif underline:
                        yield self._row(underline, style=_MARKS[step.status][1])
                begun = [step for step in begun if step.end > next_start]

    def quoted(self, step: Step) -> Iterator[Text]:
        """The lines of one step, each cut to a window around it, with carets beneath."""
        numbers = range(self.position(step.start)[0], self.position(max(step.start, step.end - 1))[0] + 1)
        half = _MOST_QUOTED_LINES // 2
        for number in numbers if len(numbers) <= _MOST_QUOTED_LINES else (*numbers[:half], None, *numbers[-half:]):
            if number is None:
                yield self._row(_ELLIPSIS)
                continue
            first, last = self._starts[number - 1], self._ends[number - 1]
            for start, end in self._windows(step, first, last):
                before, after = _ELLIPSIS * (start > first), _ELLIPSIS * (end < last)
                yield self._row((before + visible(self._text[start:end]) + after).rstrip(), number)
                if carets := self._underline(step, start, end, "^"):
                    yield self._row(" " * len(before) + carets, style=_MARKS[step.status][1])

    def _windows(self, step: Step, first: int, last: int) -> list[tuple[int, int]]:
        """The part of a line around `step`; for a step too long for that, its beginning and its end."""
        if _fit(self._text, first, last, self._room) == last:
            return [(first, last)]
        room = self._room - 2 * len(_ELLIPSIS)
        start, end = min(max(first, step.start), last), min(last, step.end)
        if (stop := _fit(self._text, start, end, room)) < end:
            tail = self._text[max(stop, end - room) : end][::-1]
            return [(start, stop), (end - _fit(tail, 0, len(tail), room), end)]
        spare = (room - _width(self._text[start:end])) // 2
        while start > first and (spare := spare - max(1, _width(self._text[start - 1]))) >= 0:
            start -= 1
        return [(start, _fit(self._text, start, last, room))]

    def _underline(self, step: Step, start: int, end: int, mark: str) -> str:
        covered = self._text[max(start, step.start) : min(end, step.end)]
        if not covered.strip():
            return ""
        lead = max(start, step.start) + len(covered) - len(covered.lstrip())
        return " " * _width(self._text[start:lead]) + mark * max(1, _width(covered.strip()))

    def _labelled(self, underline: str, step: Step) -> Iterator[Text]:
        style = _MARKS[step.status][1]
        label = f"{step.status} [{step.rule}]"
        if step.read:
            label += f": {_shortened(as_text(step.read))}"
        if step.note and step.status not in ("refuted", "retracted"):
            label += f" ({_shortened(as_text(step.note))})"
        label = visible(label)
        if len(underline) + 1 + cell_len(label) <= self._room:
            yield self._row(f"{underline} {label}", style=style)
            return
        yield self._row(underline, style=style)
        indent = max(0, min(len(underline) - len(underline.lstrip()), self._room - cell_len(label)))
        for start, end in _wrap(label, 0, len(label), self._room - indent):
            yield self._row(" " * indent + label[start:end].rstrip(), style=style)

    def _row(self, text: str, number: int | None = None, style: str = "") -> Text:
        gutter = f"{number or '':>{len(self.margin)}} {':' if style else '|'}"
        return Text.assemble((gutter, "dim"), (f" {text}" if text else "", style))
