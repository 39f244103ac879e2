"""Tells the next item of a list of states from a state that is said again."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...checker.scan import NUMBER, WORD, Token
from ...checker.tasks.recursion.claims import read
from ...checker.tasks.recursion.text import Text
from .notations import Shown

_OPENING_LABEL = re.compile(r"(?:\W+ )*(?:entry )?label#(\d+)")
_HEDGES = re.compile(
    r"\b(?:if|suppose|when|until|unless|example|would|instead|not|never) (?!.*(?:[:,;] |\bso |\bbut ))"
)
_EXAMPLE = re.compile(r"\b(?:example|would) ")
_ELLIPSIS = re.compile(r"\.\.\.|[…⋮]|dots")


class _Item(NamedTuple):
    shown: Shown
    words: int
    """How many words came before its end, or before its lead."""
    line: int
    labels: int
    paragraph: int
    rank: int = 1
    """Among the states of its form in its paragraph."""


def in_lists(text: str, tokens: Text, states: list[Shown]) -> Iterator[Shown]:
    """The states, each with its place. Two are of one list if the same words lead up to them."""
    latest: dict[tuple[object, ...], _Item] = {}
    labelled = {each[0]: label for each in tokens.sentences if each and (label := _label(tokens, each)) is not None}
    end = words = line = labels = paragraph = 0
    for number, state in enumerate(states):
        label, lead, before_lead = None, list[str](), words
        paragraph += len(re.findall(r"\n\s*\n", text[end : state.start]))
        for token in tokens.within(end, state.start):
            line += token.text == "\n" and bool(text[text.rfind("\n", 0, token.start) + 1 : token.start].strip())
            if token in labelled or (token.text == "\n" and label is None):
                label, labels, lead, before_lead = labelled.get(token), labels + (token in labelled), [], words
            if (is_word := token.kind == WORD and len(token.text) > 1) or token.text in ("→", ":", "="):
                words, lead = words + is_word, [*lead[-30:], re.sub(r"\w+(?:st|nd|rd|th)$", "", token.text)]
        row, column = tokens.cells.get(tokens.within(state.start, state.end)[0], ([], 0))
        if row:
            label, lead = labelled.get(row[0]), ["|", str(column * (state.notation != "row"))]
        said = "".join(f"{token.text} " for token in tokens.within(end, state.start)[-12:]).rpartition("\n")[2]
        said = said.rpartition(". ")[2]
        state = state._replace(label=label, hedged=not row and bool(_HEDGES.search(said) or _EXAMPLE.search(said)))
        # `ADD(5, 6, 1, "5") = "125"` tells what a call returns.
        following = [
            each.kind if each.kind == NUMBER else each.text for each in tokens.within(state.end, state.end + 12)
        ]
        returns = (
            following[:2] in (["=", NUMBER], ["returns", NUMBER]) and text.count("\n", state.end, state.end + 2) == 0
        )
        form = state.notation, label is None, *lead
        earlier, item = latest.get(form), _Item(state, before_lead, line, labels, paragraph)
        if earlier and not returns and _follows(earlier, item, lead, is_second=number == 1):
            is_adjacent = (earlier.words == item.words or bool(row)) and not _ELLIPSIS.search(text, end, state.start)
            state = state._replace(follows=earlier.shown.start, adjacent=is_adjacent)
        line += text.count("\n", state.start, state.end)
        rank = earlier.rank + 1 if earlier and earlier.paragraph == paragraph else 1
        latest[form], end = _Item(state, words, line, labels, paragraph, rank), max(end, state.end)
        yield state


def _label(tokens: Text, sentence: list[Token]) -> int | None:
    words, values = tokens.spelled(sentence[:7])
    found = _OPENING_LABEL.match(read(words).words)
    written = values[int(found[1])].text if found else ""
    return int(written) if written.isdecimal() and len(written) < 6 else None


def _follows(earlier: _Item, item: _Item, lead: list[str], *, is_second: bool) -> bool:
    if item.shown.label is not None:
        return item.shown.label >= (earlier.shown.label or 0)
    if item.labels != earlier.labels:
        return False
    if item.paragraph != earlier.paragraph:
        # A paragraph may end with the state that opens the next, and the first call may be announced by itself.
        is_announcement = earlier.rank == 2 or (earlier.rank == 1 and is_second)
        return earlier.words == item.words and not is_announcement
    is_recorded = lead[:1] == ["|"] or lead[-2:] == ["state", ":"]
    return earlier.words == item.words or is_recorded or (item.line == earlier.line + 1 and len(lead) < 2)
