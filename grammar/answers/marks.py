"""Finds where a reply marks an answer: boxes, `<answer>` tags, `####`, and words such as "the answer is"."""

import re
from typing import Final, NamedTuple

from ..document.spans import Span
from .phrases import ANNOUNCES, ANSWER_WORDS, FOREIGN_ANSWER_WORDS, NOT_ANNOUNCED
from .sentences import sentence_end, words_of

_BOX = re.compile(r"\\(?:boxed|fbox|framebox)\s*\{")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TAGGED = re.compile(r"<(answer|final_answer|solution)>(.*?)(?:</\1>|(?=<\1>)|\Z)", re.DOTALL | re.IGNORECASE)
_HASHES = re.compile(r"####(?<!#####)[ \t]*(?=[-−$\\(.]{0,3}[0-9])(?![0-9]+[.):] +\W*[A-Za-z])")
_SKIPPED = re.compile(r"(?:[\s:_#>\u200b]|\*\*(?=\s*\n|:)|\*\*(?= )|```\w*)*+")
_PLACEHOLDER = re.compile(
    r"[\s\u200b]*+(?:\\text\{)?(?:(?:your |final )*answer(?: here)?|\.\.\.|\\[lc]?dots|\?)?\}?\s*", re.I
)
_ANSWER_FIRST = re.compile(
    r"[\s;]*+([^\n]{1,40})\n[\s*#]*(?i:explanation|reason(?:ing)?|why|working|here's (?:how|why))\W{0,2}:"
)
_MOST_ANNOUNCEMENTS: Final = 8


class Announcement(NamedTuple):
    start: int
    """Of its marker."""
    span: Span
    """The rest of its sentence, or the line below a heading."""
    is_label: bool
    """It is a bare "Answer:", which may head the whole solution."""


def boxes_in(text: str, start: int, end: int) -> list[Span] | None:
    """The contents of the outermost boxes, empty or not; None if the last is never closed."""
    boxes = []
    while box := _BOX.search(text, start, end):
        depth = 1
        for brace in _BRACE.finditer(text, box.end(), end):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                boxes.append((box.end(), brace.start()))
                start = brace.end()
                break
        else:
            return None
    return boxes


def is_filled(text: str, box: Span) -> bool:
    """A reply that recalls its instructions writes `\\boxed{}` or `\\boxed{answer}`."""
    return not _PLACEHOLDER.fullmatch(text, box[0], box[1])


def last_tagged(text: str, start: int, end: int) -> Span | None:
    found = list(_TAGGED.finditer(text, start, end)) if "<" in text else []
    return found[-1].span(2) if found else None


def announcements_in(text: str, start: int, end: int) -> list[Announcement]:
    """The last few, in order."""
    markers = list(_HASHES.finditer(text, start, end))[-1:]
    lowered = text[start:end].lower()
    if not lowered.isascii() or any(word in lowered for word in (*ANSWER_WORDS, *FOREIGN_ANSWER_WORDS)):
        markers += list(ANNOUNCES.finditer(text, start, end))[-_MOST_ANNOUNCEMENTS:]
    found = []
    for marker in markers:
        if marker[0][0] == "#" or not NOT_ANNOUNCED.search(
            words_of(text[max(start, marker.start() - 40) : marker.start()].rpartition("\n")[2])
        ):
            skipped = _SKIPPED.match(text, marker.end(), end)
            first = skipped.end() if skipped else marker.end()
            lead = text[max(start, marker.start() - 8) : marker.end()].lower()
            is_label = re.search(r"(?<!final )answer\W*$", lead) is not None
            found.append(Announcement(marker.start(), (first, sentence_end(text, first, end)), is_label))
    if opening := _ANSWER_FIRST.match(text, start, end):
        found.append(Announcement(start, opening.span(1), False))
    return sorted(found)
