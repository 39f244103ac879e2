"""Reads a text into its statements, and the numbers that it only mentions."""

import re
from bisect import bisect_left
from itertools import pairwise
from operator import attrgetter
from typing import Final

from ..document.cells import Cell, read_cells
from ..document.columns import read_columns
from ..document.spans import Span, blanked
from ..english.cues import mood_of
from ..english.words import CHANGES
from ..limits import MAX_CHARACTERS, MAX_STATEMENTS, MAX_TOKENS, LimitError
from ..tokens.lexer import lex
from ..tokens.pieces import INFIX, SIGNS, Piece
from ..tokens.skimming import holds_a_number
from .asides import lift_asides
from .calculus import settle_calculus
from .cursor import Run
from .dialect import FREE_FORM, Dialect
from .nodes import (
    Call,
    Either,
    Name,
    Node,
    Number,
    Previous,
    Quantity,
    Statement,
    Sum,
    Unread,
    is_closed,
    is_value,
    literal,
    walk,
)
from .parser import parse
from .roles import Usage, assign_roles
from .runs import split_runs
from .symbols import settle_symbols
from .table_arithmetic import read_tables

_NO_LINKS: Final[frozenset[int]] = frozenset()
_START: Final = attrgetter("start")
_LINE_EDGES: Final = frozenset({"NEWLINE", "STOP"})
_AFTER_DISPLAY: Final = _LINE_EDGES | {"PERIOD"}
_BEFORE_CONTINUATION: Final = _AFTER_DISPLAY | {"COLON", "ARROW", "PROSE"}
_NO_OPERAND: Final = INFIX | {"OPEN", "CLOSE", "COMMA", "ELLIPSIS", "CURRENCY", "UNIT"}
_AMOUNTS: Final = {("NUMBER",), ("NUMBER", "UNIT"), ("CURRENCY", "NUMBER"), ("CURRENCY", "NUMBER", "UNIT")}
_COMPUTES = INFIX | {"FRACTION", "BINOMIAL", "ROOT", "FUNCTION", "SUPERSCRIPT", "FACTORIAL", "OPEN", "BEGIN_MATRIX"}


class Derivation:
    def __init__(
        self,
        text: str,
        statements: tuple[Statement, ...],
        prose: tuple[Run | Piece, ...] = (),
        cells: tuple[Cell, ...] = (),
    ) -> None:
        self.text = text
        self.statements = statements
        """In order: relations, and calculations that stand alone."""
        self._prose = prose
        """In order: runs that are only a value, and skimmed clauses."""
        self.cells = cells
        """Of its tables, in an exact dialect."""
        self._read: dict[int, list[Node]] = {}

    def mentions(self, start: int, end: int, at_most: int = MAX_TOKENS) -> list[Node]:
        """In order, the values in prose that begin in a span. Few checks need them, so they are read on demand."""
        first = bisect_left(self._prose, start, key=lambda piece: piece.end)
        nodes: list[Node] = []
        for index in range(first, bisect_left(self._prose, end, key=lambda piece: piece.start)):
            if index not in self._read:
                self._read[index] = _values_in(self.text, self._prose[index])
            nodes += [node for node in self._read[index] if start <= node.start < end]
            if len(nodes) >= at_most:
                break
        return nodes[:at_most]


def _values_in(text: str, prose: Run | Piece) -> list[Node]:
    if isinstance(prose, Piece) and not holds_a_number(text[prose.start : prose.end]):
        return []
    runs = [prose] if isinstance(prose, Run) else runs_of(lex(text, prose.start, prose.end), text, Usage(""))
    return [side for run in runs if is_value(side := parse(run.pieces)[0][0])]


def read(text: str, *, context: str = "", dialect: Dialect = FREE_FORM) -> Derivation:
    """Read all the mathematics in a text. `context`, the question, helps to tell variables from units."""
    if len(text) > MAX_CHARACTERS:
        return Derivation(text, (_refusal(0, text, LimitError("MAX_CHARACTERS", MAX_CHARACTERS)),))
    rest, cells = read_cells(text) if dialect.exact else (text, [])
    statements, blocks = read_columns(rest)
    rest = blanked(rest, blocks) if blocks else rest
    if not dialect.exact:
        rest, tabulated = read_tables(rest)
        statements += tabulated
    pieces = lex(rest, 0, len(rest), skim=not dialect.exact)
    mentions: list[Run | Piece] = [piece for piece in pieces if piece.kind == "PROSE"]
    runs = runs_of(pieces, rest, Usage(f"{context}\n{rest}", dialect))
    if pieces and pieces[-1].kind == "OVERFLOW":
        cut = runs.pop().start if runs else pieces[-1].start  # The last run may be only part of one.
        statements.append(_refusal(cut, text, LimitError("MAX_TOKENS", MAX_TOKENS)))
    for run in runs:
        if len(run.pieces) < 4 and tuple([piece.kind for piece in run.pieces]) in _AMOUNTS:
            mentions.append(run)
        elif _is_mathematics(run):
            statement = statement_of(run)
            if not statement.relations and is_value(statement.sides[0]):
                mentions.append(run)
            else:
                statements.append(statement)
    statements.sort(key=_START)
    if len(statements) > MAX_STATEMENTS:
        refusal = _refusal(statements[MAX_STATEMENTS].start, text, LimitError("MAX_STATEMENTS", MAX_STATEMENTS))
        statements[MAX_STATEMENTS:] = [refusal]
    mentions.sort(key=_START)
    return Derivation(text, _with_moods(text, statements), tuple(mentions), tuple(cells))


def expression_in(text: str, span: Span, dialect: Dialect, *, math: bool = False) -> Node | None:
    """The one expression or name that a span holds, with no words beside it."""
    pieces = [piece for piece in lex(text, *span, math=math) if piece.kind not in _LINE_EDGES]
    runs = runs_of(pieces, text, Usage(text[slice(*span)], dialect))
    if len(runs) != 1 or runs[0].relations or (runs[0].start, runs[0].end) != (pieces[0].start, pieces[-1].end):
        return None
    side = parse(runs[0].pieces)[0][0]
    return None if any(isinstance(part, (Unread, Quantity)) for part in walk(side)) else side


def _refusal(start: int, text: str, limit: LimitError) -> Statement:
    return Statement((Unread(start, len(text), str(limit)),))


def runs_of(pieces: list[Piece], text: str, usage: Usage) -> list[Run]:
    """The runs in the pieces, in its asides and in its calculator notes, in order."""
    if usage.dialect.exact:
        pieces = settle_symbols(pieces, text, usage.dialect)
    elif usage.has_calculus:
        pieces = settle_calculus(pieces, text)
    has_notes = any(piece.kind == "ANNOTATION" for piece in pieces)
    streams = _with_notes_opened(pieces, text) if has_notes else [pieces]
    runs = [run for stream in streams for part in lift_asides(assign_roles(stream, usage)) for run in split_runs(part)]
    return sorted(runs, key=_START)


def _with_notes_opened(pieces: list[Piece], text: str) -> list[list[Piece]]:
    """GSM8K's `3*4 = <<3*4=12>>12` is `3*4 = 12` and a note; `has <<3*4=12>>13` is the chain `3*4 = 12 = 13`."""
    main: list[Piece] = []
    notes = []
    for piece, after in pairwise([*pieces, pieces[-1]]):
        if piece.kind != "ANNOTATION":
            main.append(piece)
            continue
        note = lex(text, piece.start + 2, piece.end - 2, math=True)
        shown = after.kind == "NUMBER" and not after.spaced and not any(each.kind in INFIX for each in main[-2:])
        if shown and note and note[-1].text != after.text:
            main += [Piece("STOP", ";", piece.start, piece.start), *note, Piece("RELATION", "=", piece.end, piece.end)]
        else:
            notes.append(note)
    return [main, *notes]


def _is_mathematics(run: Run) -> bool:
    if all(piece.kind in _NO_OPERAND for piece in run.pieces):
        return False
    if run.relations:
        return True
    kinds = {piece.kind for piece in run.pieces}
    if "RELATION" in kinds:
        return True
    if "NUMBER" not in kinds and "CLOCK" not in kinds:
        return "NAME" in kinds and bool(kinds & _COMPUTES)
    return bool(kinds & _COMPUTES) or len(run.pieces) > 1


def statement_of(run: Run) -> Statement:
    pieces, uncertain = run.pieces, run.uncertain
    first = pieces[0]
    steps_on = run.relations == 1 and any(piece.text == "→" for piece in pieces[1:4])
    if steps_on and first.kind in ("NUMBER", "CURRENCY") and (change := CHANGES.get(run.lead.rpartition(" ")[2])):
        pieces = [first := Piece(change, "", first.start, first.start), *pieces]
    signed = first.kind in SIGNS and not steps_on and not (first.kind == "PLUS" and _spaced_sign(run))
    continues = first.kind in INFIX and not signed
    if steps_on and first.kind == "MINUS" and run.before.kind in ("ARROW", "RELATION"):
        uncertain = uncertain | {0}  # 10 → -22 → -57 may be a sequence.
    if continues:
        pieces = [Piece("PREVIOUS", "", first.start, first.start), *pieces]
        if run.before.kind not in _BEFORE_CONTINUATION and not steps_on:
            uncertain = uncertain | {0}
    if len(pieces) > 1 and pieces[-1].kind == "RELATION" and run.after.text == "?":
        pieces = pieces[:-1]
    sides, relations, modulus = parse(pieces)
    may_be_minus = not first.math and first.kind not in SIGNS
    if run.before.kind == "STOP" and run.before.text == "-" and relations and not continues and may_be_minus:
        sides = (_after_dash(sides[0], sides[1]), *sides[1:])
    elif run.before.kind in _LINE_EDGES and first.kind == "MINUS" and relations == ("=",) and not continues:
        sides = (_subtracted(*sides), sides[1])
    return Statement(
        sides,
        relations,
        modulus,
        doubtful=_doubtful_links(run.guessed, uncertain),
        mood="asked" if any(p.kind == "RELATION" and ("?" in p.text or p.text == "≟") for p in pieces) else "asserted",
        displayed=run.before.kind in _LINE_EDGES and run.after.kind in _AFTER_DISPLAY,
        labelled=run.labelled and not continues,
        lead=run.before.text,
    )


def _doubtful_links(guessed: set[int], uncertain_sides: set[int]) -> frozenset[int]:
    if not guessed and not uncertain_sides:
        return _NO_LINKS
    return frozenset({*guessed, *uncertain_sides, *[side - 1 for side in uncertain_sides if side]})


def _spaced_sign(run: Run) -> bool:
    if any(piece.kind == "NAME" for piece in run.pieces) or (
        run.pieces[0].math and not run.pieces[1 % len(run.pieces)].spaced
    ):
        return False
    return run.relations > 0 or (len(run.pieces) > 1 and run.pieces[1].spaced)


def _after_dash(side: Node, result: Node) -> Node:
    """A line's opening dash is a bullet, or else a minus: `- 5 + 3 = -2`, or `- 5 = 15` in a running total."""
    span = side.start, side.end
    if literal(side) and literal(result) and not any(isinstance(part, Sum) for part in walk(side)):
        return Either(*span, (side, Sum(*span, (Previous(side.start, side.start), side), ("+", "-"))))
    negative = any(isinstance(part, Sum) and part.signs == ("-",) for part in (*walk(result), *walk(side)))
    if not negative and is_closed(side):
        return side
    terms, signs = (side.operands, side.signs) if isinstance(side, Sum) else ((side,), ("+",))
    if any(isinstance(part, Name) and part.worded for part in walk(side)) or isinstance(side, (Name, Unread, Call)):
        return side
    return Either(*span, (side, Sum(*span, terms, ("-" if signs[0] == "+" else "+", *signs[1:]))))


def _subtracted(side: Node, result: Node) -> Node:
    """A line such as `-5 = 15` is a step of a running total."""
    first, second = literal(side), literal(result)
    if (
        not (isinstance(side, Sum) and isinstance(side.operands[0], (Number, Quantity)) and first and second)
        or first == second
    ):
        return side
    span = side.start, side.end
    return Either(*span, (Sum(*span, (Previous(side.start, side.start), side.operands[0]), ("+", "-")), side))


def _with_moods(text: str, statements: list[Statement]) -> tuple[Statement, ...]:
    """Give each statement its mood."""
    done: list[Statement] = []
    floor = 0
    for statement in statements:
        mood = mood_of(text, statement.start, statement.end, min(floor, statement.start))
        if done and done[-1].mood == "supposed" and re.fullmatch(r"\W*and\W*", text[floor : statement.start][:20]):
            mood = "supposed"
        done.append(statement if mood == "asserted" else statement.changed(mood=mood))
        floor = statement.end
    return tuple(done)
