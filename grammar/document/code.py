"""Finds program text in a response. It is a plan for a calculation and not one, so it proves nothing."""

import re

from .spans import Span

_FENCED = re.compile(r"^[ \t]*```(\w*)[ \t\r]*\n(.*?)(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
_PROGRAM = re.compile(r"^[ \t]*(?:def \w+\(|import \w|from \w+ import|print\(|for \w.* in .*:|function \w*\()", re.M)
_CODE = re.compile(r"^[^#\n]+", re.MULTILINE)


def program_spans(text: str) -> list[Span]:
    """The lines of fenced programs, but for their comments, which may claim results."""
    blocks = (block for block in _FENCED.finditer(text) if "```" in text and _PROGRAM.search(block[2]))
    return [line.span() for block in blocks for line in _CODE.finditer(text, *block.span(2))]
