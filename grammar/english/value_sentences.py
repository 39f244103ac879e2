"""Sentences that give a value in the exact tasks: "λ₃ is 5/8", "B - A: (1, 2)", "the square of -2/7 is 4/49"."""

import re

from ..tokens.numerals import MULTIPLIERS
from ..tokens.pieces import CLOSERS, ENDS_OPERAND, INFIX, OPENERS, SIGNS, STARTS_AMOUNT, Piece
from ..tokens.stream import MARGIN, NAMES, Stream
from .words import PREPOSITIONS

_IN_SUBJECT = (ENDS_OPERAND | INFIX | OPENERS | {"LETTER", "FUNCTION", "FRACTION", "BAR"}) - {"RELATION"}
_QUALIFIES = frozenset({"more", "less", "times", "units", "unit", "away", "greater", "above", "below", "short", "of"})
_PART_OF_VECTOR = ("coordinate", "component", "entry")
_SIGNS = {"negative": "<", "positive": ">", "non-negative": "≥", "nonnegative": "≥"}
_REACH = 400
"""Pieces within which a bracket must close."""


def equates(stream: Stream, piece: Piece) -> bool:
    """Whether "is" or a colon gives the value of the mathematics before it."""
    value = _value_ahead(stream)
    subject = _subject(stream) if value else []
    names = [each for each in subject if each.kind in (*NAMES, "FUNCTION")]
    if not names or (len(subject) == 1 and names[0].text in "aAI"):
        return False
    following = stream.pieces[stream.index + len(value)]
    if piece.kind == "SPOKEN_RESULT":
        return piece.text == "is" and following.text not in _QUALIFIES
    is_tuple = value[0].kind == "OPEN" and any(each.kind in ("COMMA", "COLON") for each in value)
    is_named = names[0].kind == "FUNCTION" or (len(subject) == 1 and names[0].text.startswith(("λ", "lambda")))
    return (is_tuple or is_named) and following.kind in ("NEWLINE", "STOP", "PERIOD", "COMMA", "COLON")


def sign_said(stream: Stream, piece: Piece) -> list[Piece] | None:
    """ "λ₂ is negative"."""
    word, following = stream.ahead(2)
    relation = _SIGNS.get(word.text) if piece.text == "is" and following.kind not in STARTS_AMOUNT else None
    subject = _subject(stream) if relation and stream.dialect.vectors else []
    if relation is None or len(subject) != 1 or not re.fullmatch(r"\w+_[0-9]+", subject[0].text):
        return None
    stream.index += 1
    return [piece.as_kind("RELATION", relation), word.as_kind("NUMBER", "0")]


def _subject(stream: Stream) -> list[Piece]:
    """The mathematics just before, unless the sentence is about something else: "the midpoint of A and B is"."""
    done = stream.done
    start, depth = len(done), 0
    while start > max(MARGIN, len(done) - _REACH) and (depth or done[start - 1].kind in _IN_SUBJECT):
        start -= 1
        depth += (done[start].kind in CLOSERS) - (done[start].kind in OPENERS)
    earlier, lead = done[start - 2 : start]
    is_part = lead.text == "of" and earlier.text.endswith(_PART_OF_VECTOR)
    is_listed = lead.text in ("and", ",") and (earlier.kind in NAMES or earlier.text in ("A", "a"))
    is_object = lead.text.lower() in PREPOSITIONS and not is_part
    return [] if depth or lead.kind == "RELATION" or done[-1].kind in INFIX or is_object or is_listed else done[start:]


def _value_ahead(stream: Stream) -> list[Piece]:
    """The amount or the bracket that comes next."""
    depth = 0
    for count in range(min(_REACH, len(stream.pieces) - stream.index)):
        piece = stream.pieces[stream.index + count]
        depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
        goes_on = piece.kind in STARTS_AMOUNT | {"SLASH"} or (piece.kind in SIGNS and not count)
        if depth < 0 or not (depth or goes_on or piece.kind in CLOSERS):
            value = stream.ahead(count)
            return (
                value if any(each.kind == "NUMBER" and each.text.lower() not in MULTIPLIERS for each in value) else []
            )
    return []


def bracket_the_last_number(stream: Stream) -> None:
    """ "-2/7 squared" squares the whole fraction, sign and all."""
    kinds = [piece.kind for piece in stream.done[-5:]]
    length = 3 if kinds[-3:] == ["NUMBER", "SLASH", "NUMBER"] else 1 if kinds[-1] == "NUMBER" else 0
    if length and kinds[-length - 1] == "MINUS" and kinds[-length - 2] not in ENDS_OPERAND:
        length += 1
    if length > 1:
        first, last = stream.done[-length], stream.before
        stream.done.insert(-length, Piece("OPEN", "(", first.start, first.start, first.math))
        stream.done.append(Piece("CLOSE", ")", last.end, last.end, last.math, spaced=False))


def square_of(stream: Stream, piece: Piece) -> list[Piece] | None:
    ahead = stream.ahead(6)[1:]
    length = next((at for at, each in enumerate(ahead) if each.kind not in ("NUMBER", "SLASH", "MINUS")), 0)
    if not length or ahead[length].kind not in ("SPOKEN_RESULT", "SPOKEN_RELATION", "RELATION"):
        return None
    stream.index += length + 1
    end = ahead[length - 1].end
    closing = [Piece("CLOSE", ")", end, end, spaced=False), Piece("SUPERSCRIPT", "²", end, end, spaced=False)]
    return [Piece("OPEN", "(", piece.start, piece.start), *ahead[:length], *closing]
