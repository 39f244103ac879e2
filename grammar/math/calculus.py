"""Integrals, derivatives and differentials. An integral sign and its differential become a pair of brackets."""

import re
from typing import Final

from ..tokens.pieces import CLOSERS, OPENERS, Piece

_CUES: Final = ("∫", "\\int", "d/d", "{d}{d", "ntegral of ", "erivative of ", "du = ")
_VARIABLE: Final = r"(?:[tuvwxyzXθ]|\\theta)"
_DIFFERENTIAL: Final = re.compile(rf"(?:d|\\(?:mathrm|text)\{{d\}})({_VARIABLE})(?![A-Za-z])")
_OPERATOR: Final = re.compile(rf"d/d({_VARIABLE})|\\[dt]?frac\{{d\}}\{{d({_VARIABLE})\}}")
_IN_WORDS: Final = {"integral": "∫", "antiderivative": "∫", "derivative": "′"}
_ENDS: Final = frozenset(
    {"RELATION", "SPOKEN_RELATION", "SPOKEN_RESULT", "NEWLINE", "PERIOD", "COLON", "STOP", "PROSE"}
)
_LONGEST: Final = 200
"""Pieces in an integrand."""


def speaks_of_calculus(text: str) -> bool:
    return any(cue in text for cue in _CUES)


def settle_calculus(pieces: list[Piece], text: str) -> list[Piece]:
    done: list[Piece] = []
    for piece in pieces:
        if done and piece.start < done[-1].end and done[-1].text.startswith("d") and done[-1].kind != "WORD":
            continue
        is_free = not text[max(0, piece.start - 1) : piece.start].isalpha()
        found = (_OPERATOR.match(text, piece.start) or _DIFFERENTIAL.match(text, piece.start)) if is_free else None
        if found:
            variable = found[found.lastindex or 0].lstrip("\\")
            kind, name = ("FUNCTION", f"d/d{variable}") if found.re is _OPERATOR else ("NAME", f"d{variable}")
            piece = Piece(kind, name, piece.start, found.end(), piece.math, piece.spaced)
        done.append(piece)
    for at in range(len(done) - 1, -1, -1):
        if done[at].text in ("∫", "\\int"):
            _enclose_integral(done, at)
        elif done[at].text in _IN_WORDS and [each.text for each in done[at + 1 : at + 2]] == ["of"]:
            _enclose_subject(done, at)
    return done


def _enclose_integral(pieces: list[Piece], at: int) -> None:
    """A differential within brackets, as in `(du/3)`, stays there, and the integral ends with them."""
    depth, inner = 0, ""
    for end in range(at + 1, min(len(pieces), at + _LONGEST)):
        piece = pieces[end]
        depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
        if piece.kind in _ENDS or depth < 0:
            return
        inner = piece.text if depth and _is_differential(piece) else inner
        is_over = pieces[end + 1 : end + 2] and pieces[end + 1].kind in (*OPENERS, "NAME")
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
    if (
        middle < len(pieces)
        and pieces[middle].kind == "POWER"
        and (end := _after_atom(pieces, middle + 1)) < len(pieces)
    ):
        pieces.insert(end, Piece("COMMA", ",", pieces[end].start, pieces[end].start, pieces[end].math))
        pieces[middle] = pieces[middle].as_kind("COMMA", ",")
        del pieces[at]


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
    if inside and all(each.kind != "WORD" for each in inside):
        opening = pieces[at].as_kind("OPEN", _IN_WORDS[pieces[at].text])
        closing = Piece("CLOSE", f"d{last.text * is_named}", last.end, last.end, last.math)
        pieces[at : ends[0] + 1] = [opening, *inside, closing, pieces[ends[0]].as_kind("RELATION", "=")]
