"""Finds program text in a response. It is a plan for a calculation and not one, so it proves nothing."""

import re

from .spans import Span

_FENCED = re.compile(r"^[ \t]*+```(\w*)[ \t\r]*+\n(.*?)(?:^[ \t]*+```|\Z)", re.MULTILINE | re.DOTALL)
_PROGRAM = re.compile(
    r"^[ \t]*+(?:(?:def|function|fn|func) \w*\(|import \w|from \w+ import|#include|while .*[:{]$|for \w.* in .*:"
    r"|(?:public|static|void|int|string|std::string) [\w ]{1,40}\(|print(?:ln|f)?\(|console\.log\()",
    re.MULTILINE,
)
_CODE_LINE = re.compile(r"^[ \t]*+(?![(\[]?[0-9\"']|#|//)([^\n#]++)", re.MULTILINE)
_OUTPUT = re.compile(r"(?!print)[\w ]{0,30}:? ?\w*\([0-9][^()]*\)\s*|[A-Z][\w ]{0,30}: .*")


def code_lines(text: str) -> list[Span]:
    """The lines of fenced programs. Their comments, and any output among them, are left to be read."""
    blocks = [block for block in _FENCED.finditer(text) if _PROGRAM.search(block[2])] if "```" in text else []
    lines = (line for block in blocks for line in _CODE_LINE.finditer(text, *block.span(2)))
    return [line.span(1) for line in lines if not _OUTPUT.fullmatch(line[1])]
