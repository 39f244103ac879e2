"""Respells the notation that only answers use as notation that the grammar reads. The length stays the same."""

import re
from typing import Final

from .phrases import has_decimal_comma

_SEPARATOR: Final = "，"
"""A comma that never groups thousands."""
_DOLLARS = re.compile(r"(?<!\\)\$")
_QUOTED = re.compile(r"""(?<![\w)])(["'])([-0-9./]+)\1""")
_BOLD = re.compile(r"(?<![0-9A-Za-z)])\*\*((?:[^*\n]|\*(?!\*))+)\*\*")
_MINUS = re.compile(r"(?:^|(?<=^ )|(?<=\bis )|(?<=[*:] )|(?<=\*))minus (?=[$0-9])")
_PER_CENT = re.compile(r"\\text\{ ?(?:per ?cent|pct|percentage)\}|(?<=[0-9] )percentage(?! [a-z])")
_QUALIFIER = re.compile(r"\\text\{[ ,(]*(?:for|where|with) [^{}]*\}")
_NO_VALUES = re.compile(r"<<[^<>\n]{1,300}>>|\b(?:i\.e|e\.g)\.|(?<![\w$\\])(?:R|US|AU|CA|HK|NT)(?=\\?\$ ?[0-9])")
_ORDINAL = re.compile(
    r"(?<=[0-9])(?:\^?\{?(?:\\(?:text|mathrm))?\{(?:st|nd|rd|th)\}\}?|\^\{?(?:st|nd|rd|th)\}?|st|nd|rd|th)(?![a-z])"
)
_SET_BUILDER = re.compile(
    r"(\\?\{ *[a-z] *(?:(?:\\in|∈) *(?:\\mathb[bf]\{R\}|ℝ|R) *)?(?:\\[,;]| |\\middle|\\big)*(?:\\mid|\\vert|\||:))"
    r"((?:[^{}\\]|\\[^{}]|\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\})*+)(\\?\})"
)
_WITHOUT = re.compile(r"\\setminus|\\backslash|∖|\\(?= \\?\{)")
_BRACKETED = re.compile(r"(?:(?<!\\)[(\[]|\\\{)[^()\[\]]{3,200}?(?:[)\]]|\\\})")
_UNGROUPED = re.compile(
    r"(?<![0-9.,])(?![0-9]{1,3}(?:(?:,[0-9]{2})+,[0-9]{3}|(?:,[0-9]{3})+)(?![0-9]|,[0-9]))[0-9]+(?:,[0-9]+){2,}"
)
_OUTWARD = re.compile(r"(?<![\w)\]}\\])([\[\]])([^\[\];,]{1,40}[;,][^\[\];]{1,40})(?<!\\)([\[\]])")
_PART_LABEL = re.compile(r"(?<![\w)])\((?:[a-d]|i{1,3}|[1-4])\)(?= |\\|\})")
_FIRST_LABEL = re.compile(r"(?:[\s*$]|\\text(?:bf)?\{)*\((?:a|i|1)\)")
_DECIMAL_COMMA = re.compile(
    r"(?<![0-9,.])[0-9]{1,3}(?:\.[0-9]{3})+(?:,[0-9]+)?(?![0-9])|(?<![0-9],)(?<![0-9])[0-9]+(?:,|\{,\})[0-9]+(?![0-9]|,[0-9])"
)
_LATEX_COMMA = re.compile(r"[0-9]\{,\}(?![0-9]{3}(?![0-9]))[0-9]+")
_FOREIGN_JOINT = re.compile(r"(?<=[\w,] )(?:[aeiouwyz]|ou|oder|oppure|und|et|en|lub|или|и)(?= [\w$])")


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _break(found: re.Match[str]) -> str:
    return ";".ljust(len(found[0]))


def respelled(text: str, context: str, *, latex: bool, several: bool) -> str:
    """`context` is text in the same language. With `several`, a comma between digits parts two values."""
    if latex and len(_DOLLARS.findall(text)) % 2 == 0:
        text = _DOLLARS.sub(" ", text)
    text = _QUOTED.sub(r" \2 ", text) if '"' in text or "'" in text else text
    text = _NO_VALUES.sub(_blank, _ORDINAL.sub(_blank, text))
    text = _BOLD.sub(r"  \1  ", text) if "**" in text else text
    text = text.replace("|", ";") if text.lstrip().startswith("| ") else text  # A row of a table.
    text = _MINUS.sub(lambda word: "-".ljust(len(word[0])), text)
    text = _PER_CENT.sub(lambda words: "%".ljust(len(words[0])), text)
    text = _QUALIFIER.sub(_break, text) if latex else text
    if "{" in text:
        text = _SET_BUILDER.sub(lambda parts: " " * len(parts[1]) + parts[2] + " " * len(parts[3]), text)
        text = _WITHOUT.sub(lambda sign: "-".ljust(len(sign[0])), text)
        text = _LATEX_COMMA.sub(_with_point, text)
    if _FIRST_LABEL.match(text) and len(_PART_LABEL.findall(text)) > 1:
        text = _PART_LABEL.sub(_break, text)
    is_foreign = has_decimal_comma(context) if "," in text or "." in text.rstrip(". \n") or not latex else False
    if "[" in text or "]" in text:
        text = re.sub(r"\\(?:left|right)(?=[\[\]])|\\,(?= ?;)|(?<=;)\\,", _blank, text)
        text = _OUTWARD.sub(_inward, text) if ";" in text or is_foreign else text
    if "," in text or ";" in text:
        text = _UNGROUPED.sub(lambda digits: digits[0].replace(",", _SEPARATOR), text)
        text = _BRACKETED.sub(lambda brackets: _with_separators(brackets[0], is_foreign), text)
    if is_foreign:
        text = text if latex else _FOREIGN_JOINT.sub(_break, text)
        if not (several and latex) or re.search(r"[0-9],[0-9]+(?:;|, | ?[^\W\d])", text):
            text = _DECIMAL_COMMA.sub(_with_point, text)
    return text


def _with_point(numeral: re.Match[str]) -> str:
    return re.sub(r"\{,\}|,", ".", numeral[0].replace(".", "")).ljust(len(numeral[0]))


def _inward(interval: re.Match[str]) -> str:
    """`]0; 1]` is `(0; 1]`."""
    return ("(" if interval[1] == "]" else "[") + interval[2] + (")" if interval[3] == "[" else "]")


def _with_separators(brackets: str, is_foreign: bool) -> str:
    """In `(1,2,300)` and `[1,100]` no comma groups thousands; in `(3,250, 7)` one does, and `(1,250)` may be either."""
    if ";" in brackets.replace("\\;", ""):
        return re.sub(r"(?<!\\);", _SEPARATOR, brackets if is_foreign else _DECIMAL_COMMA.sub(_with_point, brackets))
    may_group = ", " in brackets or re.fullmatch(r"\([^,]*(?:,[0-9]{3})+(?![0-9])[^,]*\)", brackets)
    return brackets if may_group else re.sub(r"(?<![\\{]),", _SEPARATOR, brackets)
