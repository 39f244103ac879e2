"""Put untrusted text on a terminal as text."""

import unicodedata
from typing import Any

from rich.console import Console

from ..files import exact_json

_TAB = "    "


class PlainConsole(Console):
    """A console that reads no markup in what it prints, and leaves a closed pipe to the caller."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)

    def on_broken_pipe(self) -> None:
        self.quiet = True
        raise BrokenPipeError


def as_text(value: Any) -> str:
    """A field that should be text, but may be any JSON value."""
    return value if isinstance(value, str) else exact_json.dumps(value)


def visible(text: str) -> str:
    r"""`text` on one line, with the characters that would act on a terminal or hide from a reader spelled out.

    Each character is replaced alone, so the width of a prefix is the column at which the rest starts.

    >>> print(visible("\x1b[2J\u202e½"))
    \x1b[2J\u202e½
    """
    return text if text.isprintable() else "".join(map(_visible_character, text))


def _visible_character(character: str) -> str:
    if character == "\t":
        return _TAB
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    return character.encode("unicode_escape").decode()
