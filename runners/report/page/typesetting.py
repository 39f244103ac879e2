"""Finds the formulas of a text, and turns them into MathML. The page lets through only elements that lay out."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from math_core import LatexError, LatexToMathML

# The converter recurses in native code, so this also bounds its stack.
_LONGEST = 2000
_ENVIRONMENT = r"(?:align|aligned|equation|gather|eqnarray|array|cases|[pbv]?matrix)\*?"
_FORMULA = re.compile(
    r"\\\[(?P<display>(?:[^\\]|\\[^\[\]])++)\\\]"
    r"|\$\$(?P<display_dollars>(?:[^$\\]|\\.)++)\$\$"
    rf"|(?P<display_bare>\\begin\{{(?P<name>{_ENVIRONMENT})\}}(?:(?!\\begin\{{(?P=name)\}}).){{0,{_LONGEST}}}?"
    r"\\end\{(?P=name)\})"
    r"|\\\((?P<inline>(?:[^\\]|\\[^()])++)\\\)"
    # A price has a space on only one side of its dollar sign, or a digit after it.
    r"|\$(?P<dollars>(?![ $])(?:[^$\\\n]|\\.)++(?<! )| (?:[^$\\\n]|\\.)++(?<= ))\$(?![0-9])"
    r"|(?P<bare>\\boxed\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})"
    # Passed over: a program, a fence of any other kind, code in a line, and an escape.
    r"|```(?!json|latex|tex|math|markdown)\w.*?```|```|`[^`\n]*+`|\\[\\$]",
    re.DOTALL,
)
_PROSE = re.compile(r"\A[^\\]*? [a-z]{3,} [a-z]{3,} ")
_DEFINITION = re.compile(r"\\(?:[gex]?def|let|(?:re)?newcommand|providecommand|DeclareMathOperator)(?![A-Za-z])")
_NUMBERED = re.compile(r"(?<=\{)(?:align|equation|gather|eqnarray)\*?(?=\})")
_SIZED = re.compile(r"(\\(?:left|right|[bB]igg?[lr]?) ?)(\ue000+)")
_PERCENT = re.compile(r"(\\.)|%")
_NO_INK = re.compile(r"[\s\u2061-\u2064]")
_TAG = re.compile("<[^>]*>")
_PADDING = "\u200b"
"""A document has it where an escape of JSON or HTML was longer than its character."""
_CUT = "\ue000"
_MACROS = {"mbox": r"\text", "tag": r"\qquad(#1)"}
_CONVERTER = LatexToMathML(fancy_error=False, allow_unreliable_rendering=True, macros=_MACROS)


class Formula(NamedTuple):
    start: int
    end: int
    is_display: bool
    mathml: str
    cuts: dict[int, int]
    """For offsets into the text, how many characters the formula has drawn by then. One that is absent is not known."""


def formulas(text: str, cuts: Sequence[int] = ()) -> Iterator[Formula]:
    """`cuts` ascend. A formula that does not convert is passed over, and so is shown as it was written."""
    if "\\" not in text and "$" not in text:
        return
    for match in _FORMULA.finditer(text):
        kind = match.lastgroup
        if kind is None or len(source := match[kind]) > _LONGEST or (kind == "dollars" and _PROSE.match(source)):
            continue
        if mathml := to_mathml(source):
            inner = cuts[bisect_right(cuts, match.start()) : bisect_left(cuts, match.end())]
            places = [min(max(0, cut - match.start(kind)), len(source)) for cut in inner]
            drawn = dict(zip(inner, _drawn_before(source, places, mathml), strict=False)) if inner else {}
            start = match.start() - text.endswith(_PADDING, 0, match.start())
            yield Formula(start, match.end(), kind.startswith("display"), mathml, drawn)


def to_mathml(source: str) -> str | None:
    r"""None also where typesetting could mislead: a formula may not redefine a symbol, or hold hidden characters.

    >>> to_mathml("5% + 3")
    '<math><mn>5</mn><mi>%</mi><mo>+</mo><mn>3</mn></math>'
    """
    source = _squeezed(source)
    is_plain = len(source) <= _LONGEST and source.isprintable() and not _DEFINITION.search(source)
    return _converted(source) if is_plain else None


def _squeezed(source: str) -> str:
    return " ".join(source.replace(_PADDING, "").split())


def _converted(source: str) -> str | None:
    # To a model, % is a percent sign and not a comment. Numbers beside equations would be the converter's own.
    source = _NUMBERED.sub("aligned", _PERCENT.sub(lambda found: found[1] or r"\%", source))
    for attempt in (source, rf"\begin{{aligned}}{source}\end{{aligned}}"):
        try:
            return _CONVERTER.convert_with_local_state(attempt, displaystyle=False)
        except LatexError:
            continue
    return None


def _drawn_before(source: str, places: Sequence[int], mathml: str) -> list[int]:
    """Converts again with a mark at each place. The marks would upset the spacing, so only their positions are kept."""
    marked = _CUT.join(source[start:end] for start, end in pairwise((0, *places, len(source))))
    # Nothing may stand between \left and its bracket.
    pieces = _ink(_converted(_SIZED.sub(r"\2\1", _squeezed(marked))) or "").split(_CUT)
    is_faithful = len(pieces) == len(places) + 1 and len("".join(pieces)) == len(_ink(mathml))
    return list(accumulate(map(len, pieces[:-1]))) if is_faithful else []


def _ink(mathml: str) -> str:
    return _NO_INK.sub("", html.unescape(_TAG.sub("", mathml)))
