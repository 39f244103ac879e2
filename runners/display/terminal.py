"""Put untrusted text on a terminal as text."""

import re
import unicodedata
from typing import Any

from rich.console import Console

from ..files import exact_json

_TAB = "    "
# Controls but the tab and the line ends, and the marks that reorder text.
_ACTIVE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)")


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


def inactive(text: str) -> str:
    r"""`text` with its lines and tabs, and what would act on a terminal spelled out as JSON spells it.

    >>> print(inactive("\x1b[2J\n½"))
    \u001b[2J
    ½
    """
    return _ACTIVE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _visible_character(character: str) -> str:
    if character == "\t":
        return _TAB
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    return character.encode("unicode_escape").decode()
