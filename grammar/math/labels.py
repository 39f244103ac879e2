"""Words within a calculation: a unit after a number, or a name where an operand is due."""

from typing import Final

from ..english.words import FILLERS, OPERATOR_WORDS, PREPOSITIONS, ROUGHLY
from ..tokens.numerals import SCALES
from ..tokens.pieces import CLOSERS, INFIX, OPERATORS, SIGNS, STARTS_AMOUNT, STARTS_OPERAND
from .cursor import WORDS, Cursor, ends_name, ends_phrase, joined, starts_negative
from .roles import EDGE
from .units import is_measure, is_smaller_measure

_MAX_LABEL_WORDS: Final = 9
_AFTER_LABEL: Final = INFIX | CLOSERS | {"SUPERSCRIPT", "ASIDE", "COMMA", "ARROW"}
_NOT_IN_UNIT: Final = PREPOSITIONS - {"per"}
_IN_NAME: Final = WORDS | {"NUMBER", "NAME", "PERCENT", "CURRENCY"}


def read_label(cursor: Cursor, start: int, stop: int) -> bool:
    pieces, run = cursor.pieces, cursor.run
    at = start
    while at < stop and not ends_phrase(pieces[at]):
        at += 1
    words = {piece.text for piece in pieces[start:at]}
    following = pieces[stop]
    if (
        at == stop
        and following.kind in _AFTER_LABEL
        and stop - start <= _MAX_LABEL_WORDS
        and not starts_negative(pieces, stop)
    ):
        if words & OPERATOR_WORDS and following.kind in OPERATORS:
            run.uncertain.add(run.relations)
        cursor.index = _add_unit(cursor, start, stop)
        if pieces[cursor.index].kind == "ASIDE" and pieces[cursor.index + 1].kind in INFIX:
            cursor.index += 1
        return True
    if at > start and pieces[start].text not in _NOT_IN_UNIT:
        cursor.add(joined("UNIT", pieces[start : min(at, start + 3)]))
        if at == stop == start + 1 and (following.kind == "OPEN" or extends_measure(cursor, stop)):
            return _after_unit(cursor, stop)
    compares = at == stop and following.kind in STARTS_OPERAND and (words & OPERATOR_WORDS or words == {"of"})
    cursor.close(uncertain=bool(compares) and at - start < 4)
    return False


def extends_measure(cursor: Cursor, index: int) -> bool:
    """The 30 minutes of "2 hours 30 minutes"."""
    number, unit = cursor.pieces[index : index + 2]
    return cursor.last.kind == "UNIT" and number.kind == "NUMBER" and is_smaller_measure(unit.text, cursor.last.text)


def _after_unit(cursor: Cursor, index: int) -> bool:
    """After a unit comes a smaller one, or a bracket that explains the number: 12 eggs (3 × 4) + 5."""
    pieces, cursor.index = cursor.pieces, index
    if pieces[index].kind == "OPEN":
        close = next((at for at in range(index, min(index + 30, len(pieces))) if pieces[at].kind == "CLOSE"), 0)
        if close and pieces[close + 1].kind in INFIX and pieces[index].spaced:
            cursor.asides.append(pieces[index + 1 : close])
            cursor.index = close + 1
        else:
            cursor.close()
    return True


def _add_unit(cursor: Cursor, start: int, stop: int) -> int:
    """Add a label with the power that follows it, as in cm², and return where to go on."""
    pieces = cursor.pieces
    unit = joined("UNIT", pieces[start:stop])
    if unit.text not in SCALES:
        raised = [piece.text for piece in pieces[stop : stop + 4]]
        length = 1 if raised[0] in ("²", "³") else 0
        if raised[0] == "^":
            length = 2 if raised[1] in ("2", "3") else 4 if "".join(raised[1:]) in ("{2}", "{3}") else 0
        if length:
            unit.text += "^3" if {"³", "3"} & set(raised[:length]) else "^2"
            stop += length
            unit.end = pieces[stop - 1].end
    cursor.add(unit)
    return stop


def per_unit(cursor: Cursor, start: int) -> bool:
    """The "/hour" of "$10/hour" belongs to the unit."""
    run, word = cursor.run, cursor.pieces[start]
    if len(run.pieces) < 2 or run.pieces[-1].kind not in ("SLASH", "TIGHT_SLASH") or ends_phrase(word):
        return False
    owner, slash = run.pieces[-2:]
    priced = len(run.pieces) > 2 and run.pieces[-3].kind == "CURRENCY"
    in_text = slash.math > 0 and not word.math and not slash.spaced
    tight = (slash.kind == "TIGHT_SLASH" or in_text) and (owner.kind == "UNIT" or priced or word.text.islower())
    if owner.kind not in ("UNIT", "NUMBER") or not (tight or is_measure(word.text)):
        return False
    run.pieces.pop()
    word.text = "/" + word.text
    if owner.kind == "UNIT":
        word.text, word.start = run.pieces.pop().text + word.text, owner.start
    return True  # The words are read again, now as a label.


def filler(cursor: Cursor, start: int, stop: int) -> bool:
    pieces, last = cursor.pieces, cursor.last
    if pieces[stop].kind not in STARTS_AMOUNT and pieces[stop].kind != "OPEN":
        return False
    words = {word for piece in pieces[start:stop] for word in piece.text.lower().split()}
    bracket = [piece.kind for piece in pieces[stop : stop + 5] if piece.kind not in ("CURRENCY", "WORD", "PERCENT")]
    if bracket[:3] == ["OPEN", "NUMBER", "CLOSE"] and pieces[stop].spaced and last.kind in INFIX and stop - start < 9:
        cursor.index = stop  # Age now (37) - age then (23)
        return True
    if pieces[stop].kind not in STARTS_AMOUNT or not words <= FILLERS or last.kind not in INFIX:
        return False
    if words & ROUGHLY and last.text == "=":
        last.text = "≈"
    cursor.index = stop
    return True


def inner_name(cursor: Cursor, start: int) -> bool:
    """A worded operand after an operator. It may hold numbers: "Cost of 6 suits"."""
    pieces, last = cursor.pieces, cursor.last
    stop = start
    while pieces[stop].kind in _IN_NAME:
        if pieces[stop].kind in WORDS and ends_name(pieces[stop]):
            break
        stop += 1
    is_dash = last.text in ("-", "–") and not last.math and last.spaced
    if stop == start or last.kind == "VERB" or (is_dash and _is_remark(cursor, start, stop)):
        return False
    if pieces[stop - 1].kind != "WORD" and pieces[stop].kind in OPERATORS - SIGNS:
        cursor.run.uncertain.add(cursor.run.relations)
    name = joined("WORDED", pieces[start:stop])
    if stop == start + 1 and pieces[stop].text == "(" and not pieces[stop].spaced:
        name.kind = "FUNCTION"
    cursor.add(name)
    cursor.index = stop
    return True


def _is_remark(cursor: Cursor, start: int, stop: int) -> bool:
    """After a dash, words that end the calculation are a remark when all before them is numbers."""
    if cursor.pieces[stop].kind in INFIX | CLOSERS:
        return False
    if stop - start < 3 and cursor.pieces[stop].kind not in WORDS:
        return False  # "= 20 - tax" subtracts.
    return not any(piece.kind in ("WORDED", "NAME") for piece in cursor.run.pieces[-50:])


def read_lead(cursor: Cursor, start: int, stop: int) -> None:
    """Prose that ends where a run begins may give that run its first name, or its verb."""
    pieces = cursor.pieces
    following = pieces[stop]
    at = stop
    while at > start and not ends_phrase(pieces[at - 1]):
        at -= 1
    if following.kind == "RELATION" and (at == stop or pieces[stop - 1].text in PREPOSITIONS):
        at = stop
        while at > start and not ends_name(pieces[at - 1]):
            at -= 1
    if following.kind in STARTS_AMOUNT or (starts_negative(pieces, stop) and pieces[stop - 1].kind == "VERB"):
        verb = pieces[at - 1] if at > start else EDGE
        if verb.kind == "VERB" and all(piece.text in FILLERS for piece in pieces[at:stop]):
            cursor.add(verb, at - 1)
        return
    qualified = following.kind == "NAME" and following.text.isupper() and pieces[stop + 1].kind == "RELATION"
    if qualified and at < stop and not following.math and pieces[stop - 1].text in PREPOSITIONS:
        stop += 1  # Cost of A = ...
    elif following.kind not in INFIX or starts_negative(pieces, stop):
        return
    if at == stop or (pieces[stop - 1].text in PREPOSITIONS and following.kind != "RELATION"):
        return
    cursor.index = stop
    if following.kind == "MINUS" and not following.math and _is_heading_dash(cursor, stop):
        cursor.index += 1
        cursor.run.uncertain.add(0)
    else:
        cursor.add(joined("WORDED", pieces[at:stop]), at)


def _is_heading_dash(cursor: Cursor, dash: int) -> bool:
    """In "Monday - 5 × 3 = 15" the dash is punctuation: a whole calculation follows it."""
    kinds: set[str] = set()
    for piece in cursor.pieces[dash + 1 : dash + 40]:
        if piece.kind in ("RELATION", "NEWLINE", "PERIOD", "STOP", "COMMA", "COLON"):
            return bool(kinds & OPERATORS) or piece.kind != "RELATION"
        kinds.add(piece.kind)
    return False
