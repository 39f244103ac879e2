"""A response in HTML as the text that it shows, at the same offsets."""

import html
import re

from ..limits import MAX_CHARACTERS
from ..tokens.lexer import FILLER

# Only quoted values count, so that no mathematics between a < and a > is dropped. JSON escapes the quotes.
_ATTRIBUTES = r"""(?: [a-z-]{2,20}=\\?(?:"[^"<>\n]{0,200}"|'[^'<>\n]{0,200}')){0,5}"""
_INLINE_NAMES = "b|i|u|em|strong|span|mark|code|var"
_BLOCK_NAMES = "p|div|li|ul|ol|h[1-6]"
_INLINE = re.compile(rf"</?({_INLINE_NAMES}){_ATTRIBUTES}>")
_BLOCKS = re.compile(rf"(?:</?({_BLOCK_NAMES}){_ATTRIBUTES}>\s*+)++")
_CLOSING = re.compile(rf"</({_INLINE_NAMES}|{_BLOCK_NAMES})>")
_ENTITY = re.compile(r"&(?:[A-Za-z0-9]{2,10}|#[0-9]{1,6}|#x[0-9A-Fa-f]{1,5});")
_NUMERAL = re.compile(rf"[0-9](?:[.,{FILLER}]*+[0-9])++")


def without_html(text: str) -> str:
    """A tag counts only if one of its name is closed somewhere, since `a<b>c` may be two comparisons."""
    if len(text) > MAX_CHARACTERS:
        return text
    if closed := set(_CLOSING.findall(text)) if "</" in text else None:
        text = _INLINE.sub(lambda tag: _nothing(tag) if tag[1] in closed else tag[0], text)
        text = _BLOCKS.sub(lambda tags: _line_break(tags[0]) if tags[1] in closed else tags[0], text)
    text = _ENTITY.sub(_character, text) if "&" in text else text
    return _NUMERAL.sub(_unbroken, text) if FILLER in text else text


def _nothing(tag: re.Match[str]) -> str:
    is_before_space = tag.string[tag.end() : tag.end() + 1] in " \n"
    return (" " if is_before_space else FILLER) * len(tag[0])


def _line_break(tags: str) -> str:
    """No empty line is added, since that would end a column of numbers."""
    return ("\n" * max(1, tags.count("\n"))).rjust(len(tags))


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(entity[0])
    return character.rjust(len(entity[0]), FILLER) if len(character) == 1 else entity[0]


def _unbroken(numeral: re.Match[str]) -> str:
    """`<b>17</b>,000` shows one number."""
    return numeral[0].replace(FILLER, "").rjust(len(numeral[0]), FILLER)
