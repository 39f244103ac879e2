"""Prepares the text of a trace: puts back the keys of JSON, and finds program code. Offsets survive."""

import re

from ..document.spans import Span

_SCALAR = r'(?:-?[0-9]++|"[^"\s\\]*+")'
_FIELD = re.compile(rf'"[^"\\\n]{{1,60}}"\s*+:(?:\s*+{_SCALAR})?|\[\s*+{_SCALAR}(?:\s*+,\s*+{_SCALAR})++\s*+\]')
_FENCE = re.compile(r"^[ \t]*+```.*$", re.MULTILINE)
_PROGRAM = re.compile(
    r"^[ \t]*+(?:def \w+\(|function \w+\(|fn \w+\(|func \w+\(|import \w|#include|while .*[:{]$"
    r"|(?:public|static|void|int|string|std::string) [\w ]{1,40}\(|print(?:ln|f)?\(|console\.log\()",
    re.MULTILINE,
)
_CODE_LINE = re.compile(r"^[ \t]*+(?![(\[]?[0-9\"']|#|//)([^\n#]++)", re.MULTILINE)
_OUTPUT = re.compile(r"[\w ]{0,30}:? ?\w*\([0-9][^()]*\)\s*|[A-Z][\w ]{0,30}: .*")


def with_keys(text: str, response: str, skipped: tuple[Span, ...]) -> str:
    """The text with each key of a JSON wrapper, and each plain value or row of values, as the response has it."""
    parts, position, later = [], 0, list(skipped[::-1])
    for field in _FIELD.finditer(response, 0, len(text)):
        while later and later[-1][1] <= field.start():
            later.pop()
        if not (later and later[-1][0] < field.end()) and text[field.start()] != response[field.start()]:
            # The wrapper's reader put a break before a long string, which would part it from its key.
            gap = re.compile(r'(?<=:)\s*"').match(response, field.end(), len(text))
            end = gap.end() if gap else field.end()
            if field.start() >= position:
                parts += [text[position : field.start()], field[0].ljust(end - field.start())]
                position = end
    return "".join([*parts, text[position:]])


def code_lines(text: str) -> list[Span]:
    """The lines of fenced programs. Their comments, and any output among them, are left to be read."""
    fences = list(_FENCE.finditer(text)) if "```" in text else []
    lines = []
    for index in range(0, len(fences), 2):
        start, end = fences[index].end(), fences[index + 1].start() if index + 1 < len(fences) else len(text)
        if index + 1 < len(fences) and _PROGRAM.search(text, start, end):
            lines += [line.span(1) for line in _CODE_LINE.finditer(text, start, end) if not _OUTPUT.fullmatch(line[1])]
    return lines
