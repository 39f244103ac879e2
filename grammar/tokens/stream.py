"""A place in a list of pieces, with those behind it that are already settled."""

from ..math.dialect import Dialect
from ..math.roles import EDGE
from .pieces import Piece

MARGIN = 8
"""Pieces that a rule may look ahead or behind without meeting an end."""
NAMES = ("LETTER", "NAME")


class Stream:
    def __init__(self, pieces: list[Piece], text: str, dialect: Dialect) -> None:
        self.pieces, self.text, self.dialect = [*pieces, *[EDGE] * MARGIN], text, dialect
        self.done = [EDGE] * MARGIN
        self.index = 0
        """Of the piece after the one being settled."""
        self.brackets: list[str] = []
        self.taken: dict[int, int] = {}
        """The start and the end of each span ahead that has been read already."""

    @property
    def before(self) -> Piece:
        return self.done[-1]

    @property
    def after(self) -> Piece:
        return self.pieces[self.index]

    def ahead(self, count: int) -> list[Piece]:
        return self.pieces[self.index : self.index + count]

    def add(self, piece: Piece) -> None:
        self.done.append(piece)
        if piece.kind == "OPEN":
            self.brackets.append(piece.text[-1])
        elif piece.kind == "CLOSE" and self.brackets:
            self.brackets.pop()
        elif piece.kind == "PERIOD":
            self.brackets.clear()

    def stretched(self, piece: Piece, count: int) -> Piece:
        """The piece, taking in so many of those after it."""
        self.index += count
        piece.end = self.pieces[self.index - 1].end
        return piece

    def count_before(self, end: int) -> int:
        """How many of the pieces ahead begin before a place in the text."""
        count = 0
        while 0 <= self.pieces[self.index + count].start < end:
            count += 1
        return count
