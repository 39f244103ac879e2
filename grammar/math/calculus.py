"""Integrals, derivatives and limits. Each becomes a pair of brackets, with its bounds before its body."""

import re
import unicodedata
from typing import Final

from ..tokens.pieces import CLOSERS, OPENERS, SIGNS, Piece

_CUES: Final = ("∫", "\\int", "d/d", "{d}{d", "ntegral of ", "erivative of ", "du = ", "/dx", "/dt", "}{dx", "}{dt")
_CUES_OF_NOTATION: Final = ("\\lim", "lim_", "partial ", "∂", "]_", "|_", "]₀", "]₁", ")'", ")′")
_ALL_CUES: Final = _CUES + _CUES_OF_NOTATION
_VARIABLE: Final = r"(?:[tuvwxyzXθ]|\\theta)"
_DIFFERENTIAL: Final = re.compile(rf"(?:d|\\(?:mathrm|text)\{{d\}})({_VARIABLE})(?![A-Za-z])")
_OPERATOR: Final = re.compile(rf"d/d({_VARIABLE})|\\[dt]?frac\{{d\}}\{{d({_VARIABLE})\}}")
_OF_A_LETTER: Final = re.compile(
    r"d([A-Za-z])/d([txyθ])(?![A-Za-z])|\\[dt]?frac\{d([A-Za-z])\}\{d([txyθ]|\\theta)\}"
    r"|∂([A-Za-z])/∂([a-z])|\\[dt]?frac\{\\partial ([A-Za-z])\}\{\\partial \\?([a-z]+)\}"
)
_LIMIT: Final = re.compile(r"\\?lim(?:\\limits)?_[{(] ?\\?([a-z]+|θ) ?(?:\\to|\\rightarrow|→|->)")
_IN_WORDS: Final = {"integral": "∫", "antiderivative": "∫", "derivative": "′"}
_ENDS: Final = frozenset(
    {"RELATION", "SPOKEN_RELATION", "SPOKEN_RESULT", "NEWLINE", "PERIOD", "COLON", "STOP", "PROSE"}
)
_BEFORE_DERIVATIVE: Final = frozenset({"the", "an", "first", "indefinite", "its", "and", "so", "since", "that"})
_LONGEST: Final = 200
"""Pieces in an integrand."""


def speaks_of_calculus(text: str) -> bool:
    return bool(text) and any(cue in text for cue in _ALL_CUES)


def settle_calculus(pieces: list[Piece], text: str) -> list[Piece]:
    done: list[Piece] = []
    taken = 0
    for piece in pieces:
        if piece.start < taken:
            continue
        is_free = text.startswith(("\\", "d", "l", "∂"), piece.start) and (
            piece.text[:1] == "\\" or not text[max(0, piece.start - 1) : piece.start].isalpha()
        )
        if is_free and (heading := _OF_A_LETTER.match(text, piece.start) or _LIMIT.match(text, piece.start)):
            done += _heading(heading, piece)
            taken = heading.end()
            continue
        found = (_OPERATOR.match(text, piece.start) or _DIFFERENTIAL.match(text, piece.start)) if is_free else None
        if found:
            variable = found[found.lastindex or 0].lstrip("\\")
            kind, name = ("FUNCTION", f"d/d{variable}") if found.re is _OPERATOR else ("NAME", f"d{variable}")
            piece, taken = Piece(kind, name, piece.start, found.end(), piece.math, piece.spaced), found.end()
        done.append(piece)
    for at in range(len(done) - 1, -1, -1):
        if done[at].text in ("∫", "\\int"):
            _enclose_integral(done, at)
        elif done[at].text in _IN_WORDS and [each.text for each in done[at + 1 : at + 2]] == ["of"]:
            _enclose_subject(done, at)
        elif done[at].kind == "LIMIT":
            _enclose_limit(done, at)
    at, differential = 0, "d"
    while at < len(done):
        piece = done[at]
        differential = piece.text if piece.kind == "CLOSE" and piece.text[0] == "d" else differential
        if piece.text in ("]", "|", "\\vert", "\\rvert"):
            at = _enclose_difference(done, at, differential)
        elif piece.text == ")" and text.startswith(("'", "′"), piece.end):
            _enclose_primed(done, at, text)
        at += 1
    return done


def _heading(found: re.Match[str], piece: Piece) -> list[Piece]:
    """`dy/dx` is `d/dx` of y. The heading of a limit is cut off after its arrow, and keeps the variable."""
    if found.re is _LIMIT:
        return [Piece("LIMIT", found[1], piece.start, found.end(), piece.math, piece.spaced)]
    last = found.lastindex or 0
    start, operator = found.start(last - 1), "d/d" if last < 5 else "∂/∂"
    return [
        Piece("OPEN", "{", piece.start, piece.start, piece.math, piece.spaced),
        Piece("FUNCTION", operator + found[last].lstrip("\\"), piece.start, start, piece.math, False),
        Piece("NAME", found[last - 1], start, start + 1, piece.math, False),
        Piece("CLOSE", "}", found.end(), found.end(), piece.math, False),
    ]


def _mark(kind: str, text: str, beside: Piece) -> Piece:
    return Piece(kind, text, beside.end, beside.end, beside.math, False)


def _enclose_limit(pieces: list[Piece], at: int) -> None:
    """Its body goes to the end of the side, or to a sign before the next limit."""
    heading, depth, middle, end = pieces[at], 1, 0, at
    pieces[at] = heading.as_kind("UNKNOWN", "\\lim")
    for piece in pieces[at + 1 : at + _LONGEST]:
        is_next = piece.text.startswith("lim") and piece.kind == "OPEN" and not depth
        depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
        is_prose = piece.kind in ("WORD", "COMMA", "ARROW") and not depth
        if depth < 0 or piece.kind in _ENDS or is_prose or is_next or piece.math != heading.math:
            end -= is_next
            break
        end += 1
        middle = middle or (0 if depth else end)
    if not at + 1 < middle < end or end - at >= _LONGEST - 1:
        return
    point, side = pieces[at + 1 : middle], ""
    if one_sided := re.search(r"\^?\{?([-+⁺⁻])\}?\Z", "".join([each.text for each in point[1:]])):
        point, side = point[: -len(one_sided[0])], "+" if one_sided[1] in "+⁺" else "-"
    opening, closing = heading.as_kind("OPEN", f"lim{side}"), _mark("CLOSE", f"d{heading.text}", pieces[end])
    pieces[at : end + 1] = [
        opening,
        *point,
        pieces[middle].as_kind("COMMA", ","),
        *pieces[middle + 1 : end + 1],
        closing,
    ]


def _start_of_operand(pieces: list[Piece], end: int, *, to_bracket: bool) -> int:
    """Back to the bracket that the piece at `end` closes; or to the start of its side, or past an integral."""
    depth = int(to_bracket)
    for at in range(end - 1, max(-1, end - _LONGEST), -1):
        piece = pieces[at]
        if not depth and piece.kind == "CLOSE" and piece.text[0] == "d":
            return at + 1 + (pieces[at + 1].kind in SIGNS)
        depth += (piece.kind in CLOSERS) - (piece.kind in OPENERS)
        if to_bracket and not depth:
            return at
        if depth < 0 or piece.kind in _ENDS or (not depth and piece.kind in ("WORD", "COMMA")):
            return end if depth > 0 else at + 1
    return end if depth or end >= _LONGEST else 0


def _enclose_difference(pieces: list[Piece], at: int, differential: str) -> int:
    """`[F]_a^b` and `F|_a^b`. Returns where to go on."""
    bounds = pieces[at + 1 : at + 60]
    if not bounds or bounds[0].kind != "UNDERSCORE" or (middle := _after_atom(bounds, 1)) >= len(bounds):
        return at
    if raised := _as_number(bounds[middle]):  # [F]₀²
        upper, end = [raised], middle + 1
    else:
        end = _after_atom(bounds, middle + 1)
        upper = bounds[middle + 1 : end] if bounds[middle].kind == "POWER" else []
    is_bracket = pieces[at].text == "]"
    start = _start_of_operand(pieces, at, to_bracket=is_bracket)
    body = pieces[start + is_bracket : at]
    if not upper or not body or sum(each.kind == "BAR" for each in body) % 2:
        return at
    first, comma = pieces[start], _mark("COMMA", ",", pieces[at])
    opening = Piece("OPEN", "at", first.start, first.start, first.math, first.spaced)
    inside = [*_without_name(bounds[1:middle]), comma, *_without_name(upper), comma, *body]
    pieces[start : at + 1 + end] = [opening, *inside, _mark("CLOSE", differential, upper[-1])]
    return start + len(inside) + 1


def _without_name(bound: list[Piece]) -> list[Piece]:
    """The 0 of `{x=0}`."""
    return [bound[0], *bound[3:]] if len(bound) > 4 and bound[2].text == "=" else bound


def _enclose_primed(pieces: list[Piece], at: int, text: str) -> None:
    """`(x^2)'`, but not a quoted `'f(x)'`."""
    start, end = _start_of_operand(pieces, at, to_bracket=True), pieces[at].end
    first = pieces[start]
    if start == at or text[max(0, first.start - 1) : first.start].isalnum() or text[end + 1 : end + 2].isalpha():
        return
    if text.startswith(("'", "′"), end + 1) or "'" in text[max(0, first.start - 1) : first.start]:
        return
    is_kept = at + 1 < len(pieces) and pieces[at + 1].start == end
    pieces[start] = first.as_kind("OPEN", "′")
    pieces[at : at + 1 + is_kept] = [Piece("CLOSE", "d", pieces[at].start, end + 1, first.math, False)]


def _enclose_integral(pieces: list[Piece], at: int) -> None:
    """A differential within brackets, as in `(du/3)`, stays there, and the integral ends with them."""
    depth, inner = 0, ""
    for end in range(at + 1, min(len(pieces), at + _LONGEST)):
        piece = pieces[end]
        depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
        if piece.kind in _ENDS or depth < 0:
            return
        inner = piece.text if depth and _is_differential(piece) else inner
        is_over = pieces[end + 1 : end + 2] and pieces[end + 1].kind in OPENERS | {"NAME"}
        if not depth and _is_differential(piece):
            pieces[end] = piece.as_kind("CLOSE")
            del pieces[end - (pieces[end - 1].kind == "TIMES") : end]
        elif not depth and inner and not is_over:
            pieces.insert(end + 1, Piece("CLOSE", inner, piece.end, piece.end, piece.math))
        else:
            continue
        pieces[at] = pieces[at].as_kind("OPEN", "∫")
        _separate_bounds(pieces, at + 1)
        return


def _is_differential(piece: Piece) -> bool:
    return piece.kind == "NAME" and len(piece.text) > 1 and piece.text[0] == "d"


def _separate_bounds(pieces: list[Piece], at: int) -> None:
    """`_a^b` becomes `a, b,`."""
    middle = _after_atom(pieces, at + 1) if pieces[at].kind == "UNDERSCORE" else len(pieces)
    if middle < len(pieces) and (upper := _as_number(pieces[middle])):  # ∫₀²
        pieces[middle : middle + 1] = [Piece("POWER", "^", upper.start, upper.start), upper]
    if (
        middle < len(pieces)
        and pieces[middle].kind == "POWER"
        and (end := _after_atom(pieces, middle + 1)) < len(pieces)
    ):
        pieces.insert(end, Piece("COMMA", ",", pieces[end].start, pieces[end].start, pieces[end].math))
        pieces[middle] = pieces[middle].as_kind("COMMA", ",")
        del pieces[at]


def _as_number(piece: Piece) -> Piece | None:
    digits = unicodedata.normalize("NFKC", piece.text)
    return piece.as_kind("NUMBER", digits) if piece.kind == "SUPERSCRIPT" and digits.isdecimal() else None


def _after_atom(pieces: list[Piece], at: int) -> int:
    depth = 0
    for end in range(at, len(pieces)):
        depth += (pieces[end].kind in OPENERS) - (pieces[end].kind in CLOSERS)
        if depth <= 0:
            return end + 1
    return len(pieces)


def _enclose_subject(pieces: list[Piece], at: int) -> None:
    """ "The derivative of x^2 (with respect to x) is"."""
    ends = [end for end in range(at + 3, min(len(pieces), at + _LONGEST)) if pieces[end].kind in _ENDS][:1]
    if not ends or pieces[ends[0]].text != "is" or pieces[at + 2].text == "∫":
        return
    inside, last = pieces[at + 2 : ends[0]], pieces[ends[0] - 1]
    is_named = [each.text for each in inside[-4:-1]] == ["with", "respect", "to"]
    inside = inside[:-4] if is_named else inside[: len(inside) - _is_differential(last)]
    lead = pieces[at - 1]
    is_plain = (
        not at or lead.kind not in ("WORD", "NUMBER") or lead.text.lower() in _BEFORE_DERIVATIVE
    )  # No "second derivative".
    if inside and is_plain and all(each.kind != "WORD" for each in inside):
        opening = pieces[at].as_kind("OPEN", _IN_WORDS[pieces[at].text])
        closing = Piece("CLOSE", f"d{last.text * is_named}", last.end, last.end, last.math)
        pieces[at : ends[0] + 1] = [opening, *inside, closing, pieces[ends[0]].as_kind("RELATION", "=")]
