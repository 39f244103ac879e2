"""A reply in JSON as the text of its values, at the same offsets."""

import re

from ..tokens.lexer import FILLER
from .spans import Span

_JSON_START = re.compile(r"(?:^|```(?:json)?)[^\S\n]*+(\{)\s*\"[^\"\n]{1,60}\"\s*:", re.MULTILINE)
_JSON_PART = re.compile(
    r'"(?P<key>[^"\\\n]{1,60})"\s*:'
    r'|"(?P<string>(?:[^"\\]|\\.|"(?!\s*(?:[}\]]|,\s*["{\[\d]|$)))*+)(?P<closed>"?)'
    r"|(?P<bare>-?[0-9][0-9.eE+-]*|true|false|null)|(?P<bracket>[{}\[\]])",
    re.DOTALL,
)
# Models forget to escape LaTeX, so \times and \frac are commands and not a tab and a form feed.
_ESCAPE = re.compile(
    r"\\\\\\\\|\\u[0-9a-fA-F]{4}|\\(?!times|text|frac|boxed|neq?\b|right|tan\b|theta|tfrac"
    r'|rfloor|rceil|rangle|nmid|notin|to\b|triangle)[\\"/ntr]'
)
_ANSWER_KEY = re.compile(r"(?:the|final|correct)?[ _]?(?:answer|result|ans)", re.IGNORECASE)


def without_json(text: str, start: int) -> tuple[str, Span, Span | None]:
    """The text with the first JSON object after `start` decoded, the object's span, and that of its answer."""
    wrapper = _JSON_START.search(text[start:]) if '"' in text else None
    return _decoded(text, start + wrapper.start(1)) if wrapper else (text, (0, 0), None)


def _decoded(text: str, start: int) -> tuple[str, Span, Span | None]:
    """Keep the values of a JSON object, each on lines of its own. The object may be cut off or sloppy."""
    parts, position, depth = [text[:start]], start, 0
    answer, answer_depth, key, list_start = None, 0, "", None
    for part in _JSON_PART.finditer(text, start):
        group = "string" if part["string"] is not None else part.lastgroup or "key"
        first, last = part.span(group)
        is_answer = _ANSWER_KEY.fullmatch(key) is not None and (answer is None or depth <= answer_depth)
        if group == "key":
            key = part["key"]
        elif group == "bracket":
            depth += 1 if part[0] in "{[" else -1
            if part[0] == "[" and is_answer:
                list_start, answer_depth = (list_start or first), depth - 1
            elif part[0] == "]" and list_start and depth == answer_depth:
                parts += [" " * (list_start - position), text[list_start:last].replace('"', " ")]
                answer, position, list_start = (list_start, last), last, None
        elif list_start is None:
            parts += [" " * (first - position - 2), ";\n"[-(first - position) :], _ESCAPE.sub(_unescaped, part[group])]
            position = last
            if is_answer and (group == "bare" or part["closed"]):
                answer, answer_depth = (first, first if part[0] == "null" else last), depth
        if depth == 0:
            return "".join([*parts, ";".ljust(part.end() - position), text[part.end() :]]), (start, part.end()), answer
    return "".join(parts).ljust(len(text)), (start, len(text)), answer


def _unescaped(escape: re.Match[str]) -> str:
    written = escape[0]
    if written[1] == "u":
        character = chr(int(written[2:], 16))
    else:
        character = {"\\n": "\n", "\\t": " ", "\\r": " "}.get(written) or written[len(written) // 2 :]
    return character.rjust(len(written), FILLER)
