"""A text without its Markdown and LaTeX markup, and the way back to the offsets of the original."""

import re
from bisect import bisect_right

from .spans import Span

_MARKUP = re.compile(
    r"(?P<labelled>\\xrightarrow(?:\[[^\]\n]{0,40}\])?\{(?P<label>(?:[^{}]|\{[^{}]{0,80}\}){0,120}+)\})"
    r"|(?P<swap>\\[lL]eftrightarrow|<-+>|[↔⇄⟷])"
    r"|(?P<arrow>\\(?:(?:[lL]ong)?(?:[rR]ightarrow|mapsto)|to|implies)(?![A-Za-z])|(?<![-=])[-=]{1,9}+>|[⇒⟶⟹↦➔➜➡↓])"
    r"|(?P<line>\\\\(?:\[\w{1,6}\])?|<br ?/?>)"
    r"|(?P<space>\\(?:[,;: ]|q?quad)|[~&\xa0\u2009\u202f\t\r])"
    r"|(?P<open>\\langle|⟨|\\\{)|(?P<close>\\rangle|⟩|\\\})|(?P<circle>\\circ\b)|(?P<empty>\\(?:emptyset|varnothing))"
    r"|(?P<subscript>[₀-₉])"
    r"|\\(?:begin|end|(?:text)?color|phantom)\{\w{1,20}\*?\}(?:\{[lcr| ]{1,60}\})?|\\[A-Za-z]++|\\[()\[\]!]"
    r"|`{3}[a-z]*+|[*`$\"“”{}\u200b]|(?<![A-Za-z])['‘’]|['’](?![a-z])|</?(?:answer|b|code)>"
)
_SPELLINGS = {"swap": "↔", "arrow": "→", "line": "\n", "space": " ", "open": "(", "close": ")", "circle": "∘"}
_SPELLINGS |= {"empty": "∅"}


class Unmarked:
    """Arrows are `→`, and the label of an arrow stands before it."""

    def __init__(self, original: str) -> None:
        parts: list[str] = []
        self._starts, self._origins = [0], [0]
        position = length = 0
        for markup in _MARKUP.finditer(original):
            kept = original[position : markup.start()] + _spelling(markup)
            parts.append(kept)
            length, position = length + len(kept), markup.end()
            self._starts.append(length)
            self._origins.append(position)
        self.text = "".join([*parts, original[position:]])

    def origin(self, start: int, end: int) -> Span:
        return self._origin(start), self._origin(end - 1) + 1

    def _origin(self, index: int) -> int:
        stretch = bisect_right(self._starts, index) - 1
        return self._origins[stretch] + index - self._starts[stretch]


def _spelling(markup: re.Match[str]) -> str:
    if markup["labelled"]:
        return f" [{_MARKUP.sub(' ', markup['label'].replace('_{', '_')).strip()}] →"
    if markup["subscript"]:
        return str(ord(markup[0]) - ord("₀"))
    return _SPELLINGS.get(markup.lastgroup or "", "")
