"""Splits pieces into prose and maximal runs of mathematics, and says where a run's edge is uncertain."""

from typing import Final

from ..english.spoken import (
    continued_result,
    joins_list,
    points_at_result,
    share_of_name,
    spoken_operator,
    spoken_result,
)
from ..tokens.numerals import MULTIPLIERS
from ..tokens.pieces import CLOSERS, ENDS_OPERAND, INFIX, POSTFIX, SIGNS, STARTS_OPERAND, Piece
from .cursor import WORDS, Cursor, Run, starts_negative
from .labels import extends_measure, filler, inner_name, per_unit, read_label, read_lead
from .roles import EDGE

_BREAKS: Final = frozenset({"NEWLINE", "STOP", "PROSE", "PERIOD", "COLON", "COMMA"})


def split_runs(text: list[Piece]) -> list[Run]:
    cursor = Cursor(text)
    pieces = cursor.pieces
    end = len(pieces) - 2
    while cursor.index < end:
        piece = pieces[cursor.index]
        kind = piece.kind
        if kind in _BREAKS and not cursor.run.pieces:
            cursor.index += 1
            continue
        if kind in WORDS:
            _phrase(cursor)
            continue
        if kind in STARTS_OPERAND:
            _operand(cursor, piece)
        elif kind in INFIX:
            _infix(cursor, piece)
        elif kind == "ARROW" and points_at_result(cursor):
            cursor.add(Piece("RELATION", "→", piece.start, piece.end))
        elif _continues(cursor, piece):
            cursor.add(piece)
        elif cursor.run.pieces:
            cursor.close(uncertain=cursor.cuts_a_number(cursor.index) or kind == "ASIDE")
        cursor.index += 1
    return cursor.runs + [run for aside in cursor.asides for run in split_runs(aside)]


def _continues(cursor: Cursor, piece: Piece) -> bool:
    if piece.kind in POSTFIX:
        return bool(cursor.run.pieces)
    if piece.kind == "COMMA" and not cursor.run.depth and cursor.last.kind in ENDS_OPERAND:
        return joins_list(cursor, piece)
    inner = piece.kind in CLOSERS or piece.kind in ("COMMA", "NEXT_ROW", "NEXT_CELL")
    return cursor.run.depth > 0 and (inner or (piece.math > 0 and piece.kind in ("ARROW", "COLON")))


def _operand(cursor: Cursor, piece: Piece) -> None:
    last = cursor.last
    if last.kind in ENDS_OPERAND and not _juxtaposed(cursor, last, piece):
        if extends_measure(cursor, cursor.index):
            cursor.add(Piece("AND_MEASURE", "", piece.start, piece.start))
        else:
            cursor.close(uncertain=last.kind != "UNIT" or piece.kind == "OPEN")
    cursor.add(piece)


def _juxtaposed(cursor: Cursor, last: Piece, piece: Piece) -> bool:
    if last.kind in ("UNIT", "WORDED", "EXCLAMATION") and (piece.spaced or piece.kind != "OPEN"):
        return cursor.run.depth > 0 and piece.math > 0
    if last.kind == "NUMBER" and last.text.lower() in MULTIPLIERS:
        return piece.kind != "CURRENCY"
    if piece.math and (piece.math == last.math or piece.kind == "BEGIN_MATRIX"):
        return piece.kind != "CURRENCY"
    if (
        len(cursor.run.pieces) > 2
        and cursor.run.pieces[-3].kind == "FUNCTION"
        and cursor.run.pieces[-2].kind == "UNDERSCORE"
    ):
        return True  # log₃ 54
    if not piece.spaced:
        return not (piece.math and last.math)
    if piece.kind in ("NUMBER", "CURRENCY", "CLOCK") or piece.math or last.math:
        return False
    if piece.kind == "NAME" and cursor.run.relations and cursor.pieces[cursor.index + 1].kind == "RELATION":
        return cursor.pieces[cursor.index + 1].spaced  # A=96 B=0
    if piece.kind == "OPEN" and last.kind == "NUMBER":
        cursor.run.uncertain.add(cursor.run.relations)
    return True


def _infix(cursor: Cursor, piece: Piece) -> None:
    run, last = cursor.run, cursor.last
    if piece.kind == "MINUS" and last.kind in ("VERB", "JOIN"):
        cursor.add(piece)  # multiply -2 by -3
        return
    if piece.math and run.pieces and run.pieces[0].kind != "VERB" and piece.kind not in ("RATIO", "REMAINDER"):
        cursor.add(piece)  # What follows concerns prose alone.
        return
    if run.pieces and run.pieces[0].kind == "VERB" and piece.kind != "RELATION" and not run.relations:
        if not any(each.kind == "JOIN" for each in run.pieces):
            run.before = run.pieces.pop(0)
        elif piece.kind != "TIGHT_SLASH":
            run.uncertain.add(0)
    if piece.text == "divided by" and run.lead.endswith("remainder of"):
        piece.kind = "MOD"
        run.uncertain.clear()
        run.before = EDGE
    elif (
        piece.kind in ("TIMES", "DIVIDE")
        and piece.text[0].isalpha()
        and len(piece.text) > 1
        and any(each.kind in SIGNS for each in run.pieces[run.side_start + 1 :][-20:])
    ):
        run.uncertain.add(run.relations)  # "a + b divided by 2" has no brackets to say which is meant.
    if (
        piece.kind == "RELATION"
        and piece.text[0].isalpha()
        and (run.relations or (run.labelled and "than" in piece.text))
    ):
        run.guessed.add(run.relations)
    if (
        not run.pieces
        and piece.kind == "RELATION"
        and cursor.pieces[cursor.index - 1].kind in WORDS
        and piece.text not in "=≈"
    ):
        return  # "the total is ≥ 5"
    if piece.kind in ("RATIO", "REMAINDER") and last.kind not in ENDS_OPERAND:
        cursor.close()
        return
    if (
        piece.kind == "MINUS"
        and run.relations
        and last.kind in ENDS_OPERAND
        and starts_negative(cursor.pieces, cursor.index)
    ):
        following = cursor.pieces[cursor.index + 2 : cursor.index + 4]
        if [each.kind for each in following] == ["RELATION", "NAME"]:
            run.uncertain.add(run.relations)  # Two lines run together: "-14 = x + 2 -16 = x"
    cursor.add(piece)


def _phrase(cursor: Cursor) -> None:
    """Words are a label after an operand, a name where an operand is due, and otherwise prose."""
    pieces, start = cursor.pieces, cursor.index
    stop = start + 1
    while pieces[stop].kind in WORDS:
        stop += 1
    last = cursor.last
    if last.kind in ENDS_OPERAND:
        value_follows = pieces[stop].kind in STARTS_OPERAND or pieces[stop].kind == "MINUS"
        if value_follows and (spoken_result(cursor, start, stop) or spoken_operator(cursor, start, stop)):
            return
        if share_of_name(cursor, start, stop) or read_label(cursor, start, stop):
            return
    elif last is not EDGE and (per_unit(cursor, start) or filler(cursor, start, stop) or inner_name(cursor, start)):
        return
    if cursor.run.pieces:
        cursor.close()
    cursor.index = stop
    if not continued_result(cursor, start, stop):
        read_lead(cursor, start, stop)
