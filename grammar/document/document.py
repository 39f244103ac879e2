"""Sets apart thinking, a JSON wrapper, HTML and run-on. Each view keeps the response's length, so offsets survive."""

import re
from dataclasses import dataclass

from ..tokens.lexer import FILLER
from .html_text import without_html

Span = tuple[int, int]

_THINKING_TAG = re.compile(r"<(?:/?(?i:think|thinking|thought|reasoning|scratchpad)|\|(?:begin|end)_of_thought\|)>")
_ANY_THINKING_TAG = re.compile(rf"{_THINKING_TAG.pattern}|\[/?THINK\]")
_END_OF_TURN = re.compile(r"<\|(?:im_end|endoftext|eot_id|end|im_start)\|>|</s>|<end_of_turn>|<eos>")
_NEXT_QUESTION = re.compile(
    r"(?:^[ \t#*\[]*(?:(?:New|Next|Another) )?(?:Question|Q|Problem|Exercise|User|Human)(?: ?\d+)?[*\]]*:"
    r"|(?<=\.)Human:)",
    re.MULTILINE,
)
_FULL_WIDTH = str.maketrans("０１２３４５６７８９", "0123456789")
_MAY_ASK = ("Q", "Problem", "Exercise", "User", "Human")
_ANSWERED = re.compile(r"####|\\boxed|\banswer\b(?: is|\W{0,3}:)|</answer>|^A:", re.IGNORECASE | re.MULTILINE)
_BARE_ANSWER = re.compile(r"(?:[^A-Za-z:#\n]|\b[A-Za-z]\b)*(?:[0-9]|\b[a-z]\b)[).]*(?: [a-z]+\.?)?")
_JSON_START = re.compile(r"(?:^|```(?:json)?)\s*+(\{)\s*\"[^\"\n]{1,60}\"\s*:", re.MULTILINE)
_JSON_PART = re.compile(
    r'"(?P<key>[^"\\\n]{1,60})"\s*:'
    r'|"(?P<string>(?:[^"\\]|\\.|"(?!\s*(?:[}\]]|,\s*["{\[\d]|$)))*+)(?P<closed>"?)'
    r"|(?P<bare>-?[0-9][0-9.eE+-]*|true|false|null)|(?P<bracket>[{}\[\]])",
    re.DOTALL,
)
# Models forget to escape LaTeX, so \times and \frac are commands and not a tab and a form feed.
_ESCAPE = re.compile(r'\\\\\\\\|\\u[0-9a-fA-F]{4}|\\(?!times|text|frac|boxed|neq?\b|right|tan\b|theta|tfrac)[\\"/ntr]')
_ANSWER_KEY = re.compile(r"(?:the|final|correct)?[ _]?(?:answer|result|ans)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """The response with JSON and HTML decoded, and with markers and run-on blanked."""
    thinking: tuple[Span, ...]
    reply: Span
    """What follows the last thinking."""
    unfinished_thinking: bool = False
    answer_field: Span | None = None
    """The value of a JSON wrapper's answer."""

    def without_thinking(self) -> str:
        return blanked(self.text, list(self.thinking))


def blanked(text: str, spans: list[Span]) -> str:
    """The text with spaces in place of the spans, which are in order. Each begins with a break."""
    parts, position = [], 0
    for start, end in spans:
        if position <= start < end:
            parts += [text[position:start], ";", " " * (end - start - 1)]
            position = end
    return "".join([*parts, text[position:]])


def narrowed(text: str) -> str:
    """Full-width digits as ASCII ones."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def read_document(response: str) -> Document:
    response = without_html(response)
    thinking, reply_start, unfinished = _thinking(response)
    end = _run_on(response, reply_start)
    text, answer_field = narrowed(response[:end]), None
    if '"' in text and (wrapper := _JSON_START.search(text[reply_start:])):
        text, answer_field = _decoded(text, reply_start + wrapper.start(1))
    return Document(text, tuple(thinking), (reply_start, end), unfinished, answer_field)


def _thinking(response: str) -> tuple[list[Span], int, bool]:
    spans: list[Span] = []
    opened, position = None, 0
    for tag in (_ANY_THINKING_TAG if "THINK]" in response else _THINKING_TAG).finditer(response):
        if "/" not in tag[0] and "end_of" not in tag[0]:
            if spans and _run_on(response[position : tag.start()], 0) < tag.start() - position:
                break  # This thinking is about an invented next question.
            opened = tag.start() if opened is None else opened
        elif opened is not None or not spans:  # A chat template may have written the opening tag.
            spans.append((opened or 0, tag.end()))
            opened, position = None, tag.end()
    if opened is None:
        return spans, position, False
    if answer := re.compile("<answer>").search(response, opened):  # The closing tag was forgotten.
        return [*spans, (opened, answer.start())], answer.start(), False
    return [*spans, (opened, len(response))], len(response), True


def _run_on(response: str, start: int) -> int:
    """Where the reply ends: at the end of the turn, or at a new question after an answer."""
    end = len(response)
    for marker in _END_OF_TURN.finditer(response, start) if "<" in response else ():
        if marker.start() > start:
            end = marker.start()
            break
    may_ask = any(response.find(word, start, end) >= 0 for word in _MAY_ASK)
    if may_ask and (question := _NEXT_QUESTION.search(response, start, end)):
        answered = _ANSWERED.search(response, start, end)
        if answered and answered.start() < question.start():
            return question.start()
        work = response[start : question.start()]
        new_turn = re.search(r"Human|User", question[0]) and any(map(str.isdigit, work))
        is_bare = len(work) < 40 and _BARE_ANSWER.fullmatch(work.strip())
        if new_turn or (("=" in work or is_bare) and re.search(r"(?:Q|Question)\W*$", question[0])):
            return question.start()
        if answered and (later := _NEXT_QUESTION.search(response, answered.end(), end)):
            return later.start()
    return end


def _decoded(text: str, start: int) -> tuple[str, Span | None]:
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
            return "".join([*parts, ";".ljust(part.end() - position), text[part.end() :]]), answer
    return "".join(parts).ljust(len(text)), answer


def _unescaped(escape: re.Match[str]) -> str:
    written = escape[0]
    if written[1] == "u":
        character = chr(int(written[2:], 16))
    else:
        character = {"\\n": "\n", "\\t": " ", "\\r": " "}.get(written) or written[len(written) // 2 :]
    return character.rjust(len(written), FILLER)
