"""Sentences, and their words without markup."""

import re
from itertools import pairwise
from typing import Final

from ..document.spans import Span
from ..tokens.lexer import FILLER

REACH: Final = 300
"""Characters on each side of a value in which words may bear on it."""

_END = re.compile(
    r"[\n。！？]|[.!?](?<!\b[ap]\.m.)(?<!\\right.)(?<!\.\.)(?<!\\!)(?<!\bi\.e\.)(?<!approx\.)(?=[\s*\"]|\Z)"
)
_DISPLAY = re.compile(r"(?<!\\)\\\[(?:[^\\]|\\[^\]\[]){0,2000}+\\\]|\$\$[^$]{1,2000}+\$\$")
_DISPLAYED = re.compile(r"\s{1,20}(?:\\[\[(]|\$|(?:\*\*)?-?[0-9][^\n]{0,20}\s*\Z)")
_LIST_NUMBER = re.compile(r"\n[ *#]*(?:Step )?[0-9]{1,2}\Z")
_MARKUP = re.compile(
    r"\\(?:text(?:bf|it|rm)?|math(?:rm|bf)|boxed|fbox|mbox|left|right|q?quad|displaystyle)(?![a-z])"
    r"|\\(?:begin|end)\{(?:cases|aligned|align\*?|gathered)\}|\\[()\[\],;:! ]|[{}$*`_\"“”~]"
)


def plain(text: str) -> str:
    return " ".join(_MARKUP.sub(" ", text.replace(FILLER, "")).split()).strip(" .;")


def words_of(text: str) -> str:
    """In lower case, with punctuation but no markup."""
    return " ".join(_MARKUP.sub(" ", text.replace(FILLER, "")).lower().replace("’", "'").split())


def sentences_in(text: str, start: int, end: int) -> list[Span]:
    """Those with a letter or digit. A line is one too, but displayed mathematics is never cut."""
    cuts = [start]
    for first, last in [*[each.span() for each in _DISPLAY.finditer(text, start, end)], (end, end)]:
        cuts += [stop.end() for stop in _END.finditer(text, start, first) if _ends_sentence(text, stop.start(), end)]
        start = last
    return [(first, last) for first, last in pairwise([*cuts, end]) if any(map(str.isalnum, text[first:last]))]


def _ends_sentence(text: str, position: int, end: int) -> bool:
    """The point of a list's number does not, nor the line break between "the total is:" and its displayed value."""
    before = text[max(0, position - 20) : position]
    if text[position] == "\n":
        return not (before.rstrip().endswith(":") and _DISPLAYED.match(text, position, end))
    return not (_LIST_NUMBER.search(before) and text.startswith(" ", position + 1))


def sentence_start(text: str, position: int, floor: int) -> int:
    floor = max(floor, position - REACH)
    return max([floor, *[stop.end() for stop in _END.finditer(text, floor, position + 1) if stop.end() <= position]])


def sentence_end(text: str, position: int, ceiling: int) -> int:
    display = _DISPLAY.match(text, position, ceiling)
    stop = _END.search(text, display.end() if display else position, ceiling)
    return stop.end() if stop else ceiling
