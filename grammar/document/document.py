"""Says which parts of a response are a repeated prompt, thinking, reply and run-on."""

from dataclasses import dataclass
from typing import Final

from .html_text import without_html
from .json_text import without_json
from .run_on import CONTROL_TOKEN, end_of_echo, end_of_reply
from .spans import Span, blanked
from .thinking import find_thinking

_WIDE_DIGITS: Final = "０１２３４５６７８９"
_FULL_WIDTH: Final = str.maketrans(_WIDE_DIGITS, "0123456789")


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    """The response up to any run-on, with JSON and HTML decoded, and with markers and a repeated prompt blanked."""
    thinking: tuple[Span, ...]
    reply: Span
    """What follows the last thinking, or precedes it if nothing follows."""
    unfinished_thinking: bool = False
    answer_field: Span | None = None
    """The value of a JSON wrapper's answer."""
    echo: int = 0
    """How many characters at the start repeat the prompt."""
    wrapper: Span = (0, 0)
    """A JSON object that holds the reply."""

    def without_thinking(self) -> str:
        return blanked(self.text, self.thinking)


def narrowed(text: str) -> str:
    """Full-width digits as ASCII ones."""
    return text.translate(_FULL_WIDTH) if any(digit in text for digit in _WIDE_DIGITS) else text


def read_document(response: str, prompt: str = "") -> Document:
    echo = end_of_echo(response, prompt)
    response = without_html(response)
    thinking = find_thinking(response, echo, prompt)
    start = thinking.spans[-1][1] if thinking.spans else echo
    end = end_of_reply(response, start, len(response), prompt)
    text = response[:end]
    controls = [token.span() for token in CONTROL_TOKEN.finditer(text)] if "|>" in text or "｜>" in text else []
    if hidden := [*thinking.markers, *controls, *([(0, echo)] if echo else [])]:
        text = blanked(text, sorted(hidden, key=lambda span: (span[0], -span[1])))
    spans = tuple([span for span in thinking.spans if text[span[0] : span[1]].strip("; \n")])
    if spans and not thinking.is_unfinished and not text[start:].strip("; \n"):
        start, end = spans[-2][1] if len(spans) > 1 else echo, spans[-1][0]
    decoded, wrapper, answer_field = without_json(narrowed(text[:end]), start)
    return Document(decoded + text[end:], spans, (start, end), thinking.is_unfinished, answer_field, echo, wrapper)
