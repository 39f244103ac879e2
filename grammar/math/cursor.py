"""A run of mathematics, and the cursor that builds runs as it moves over the pieces of a text."""

from typing import Final

from ..english.words import ARTICLES, CLAUSE_WORDS, CONNECTIVES, FUNCTION_NOUNS, OPERATOR_WORDS
from ..tokens.pieces import CLOSERS, ENDS_OPERAND, OPENERS, SIGNS, Piece
from .roles import EDGE

WORDS: Final = frozenset({"WORD", "VERB", "SPOKEN_RESULT"})
_TAKES_AN_OPERAND: Final = frozenset({"of", "than", "by", "from", "per", "over", "off"}) | OPERATOR_WORDS


class Run:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.uncertain: set[int] = set()
        """The sides, counted from 0, that may be only part of what was meant."""
        self.guessed: set[int] = set()
        """The links whose relation is a loose word."""
        self.relations = self.depth = self.side_start = 0
        self.before = self.after = EDGE
        self.labelled = False
        self.lead = ""
        """The words of the same phrase that come before it."""

    @property
    def start(self) -> int:
        return self.pieces[0].start

    @property
    def end(self) -> int:
        return self.pieces[-1].end


class Cursor:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = [EDGE, *pieces, EDGE, EDGE, EDGE]
        self.runs: list[Run] = []
        self.run = Run()
        self.index = 1
        self.asides: list[list[Piece]] = []
        """Brackets that were stepped over, to be read by themselves."""

    @property
    def last(self) -> Piece:
        return self.run.pieces[-1] if self.run.pieces else EDGE

    def cuts_a_number(self, index: int) -> bool:
        """A comma or a point between digits, as in 2,5 or 1.000.000."""
        pieces = self.pieces
        if pieces[index].kind not in ("COMMA", "PERIOD") or pieces[index].spaced or pieces[index + 1].spaced:
            return False
        return pieces[index - 1].kind == pieces[index + 1].kind == "NUMBER"

    def add(self, piece: Piece, at: int | None = None) -> None:
        run = self.run
        if not run.pieces:
            self._open(self.index if at is None else at, piece)
        run.pieces.append(piece)
        if piece.kind in OPENERS:
            run.depth += 1
        elif piece.kind in CLOSERS:
            run.depth -= 1
        elif piece.kind == "RELATION" and not run.depth:
            run.relations += 1
            run.side_start = len(run.pieces)

    def _open(self, at: int, first: Piece) -> None:
        """Judge the left edge of a new run from the words before it."""
        run, pieces = self.run, self.pieces
        run.before = before = pieces[at - 1]
        if before.kind not in WORDS:
            if (
                before.kind in ENDS_OPERAND
                or before.kind == "ASIDE"
                or (not first.spaced and self.cuts_a_number(at - 1))
            ):
                run.uncertain.add(0)
            return
        start = at
        while pieces[start - 1].kind == "WORD" and at - start < 5 and not ends_phrase(pieces[start - 1]):
            start -= 1
        words = [word for piece in pieces[start:at] for word in piece.text.lower().split()]
        run.labelled, run.lead = bool(words), " ".join(words)
        while words and words[-1] in ARTICLES:
            words.pop()
        if first.kind in ("WORDED", "VERB") or not words:
            return
        after_number = pieces[start - 1].kind in ENDS_OPERAND
        is_argument = words[-1] == "of" and len(words) > 1 and words[-2] in FUNCTION_NOUNS
        is_operand = after_number and words[-1] in _TAKES_AN_OPERAND and words[-3:-2] not in (["a"], ["an"])
        if is_argument or is_operand or words[-1] in OPERATOR_WORDS:
            run.uncertain.add(0)

    def close(self, *, uncertain: bool = False) -> None:
        run = self.run
        pieces = run.pieces
        while pieces and (pieces[-1].text in ("-", "–", "(") or pieces[-1].kind == "JOIN") and not pieces[-1].math:
            pieces.pop()
        if pieces and pieces[0].kind == "VERB" and not any(piece.kind == "JOIN" for piece in pieces):
            verb = pieces.pop(0)
            run.labelled, run.lead = True, verb.text.lower().split()[0]
        if pieces:
            if uncertain:
                run.uncertain.add(run.relations)
            run.after = self.pieces[self.index]
            self.runs.append(run)
        self.run = Run()


def ends_phrase(piece: Piece) -> bool:
    return piece.kind != "WORD" or piece.text.lower() in CLAUSE_WORDS


def ends_name(piece: Piece) -> bool:
    return piece.text.lower() in CONNECTIVES or (piece.kind != "WORD" and piece.text not in ("was", "will be", "makes"))


def joined(kind: str, pieces: list[Piece]) -> Piece:
    text = " ".join([piece.text for piece in pieces])
    if kind == "WORDED":
        text = " ".join(word for word in text.lower().split() if word not in ARTICLES) or text
    return Piece(kind, text, pieces[0].start, pieces[-1].end, pieces[0].math, pieces[0].spaced)


def starts_negative(pieces: list[Piece], at: int) -> bool:
    """A sign that clings to what follows it, or opens LaTeX mathematics, and so subtracts from nothing."""
    sign = pieces[at]
    if sign.kind not in SIGNS or not sign.spaced:
        return False
    if sign.math:
        return pieces[at - 1].end - pieces[at - 1].start == len(pieces[at - 1].text) and not pieces[at - 1].math
    return sign.kind != "PLUS" and not pieces[at + 1].spaced
