"""A worked derivation, as pieces that know what rests on them. `mutations.py` needs that to plant a real flaw."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from .notations import Notation
from .terms import Operand, Term, term


@dataclass(frozen=True, slots=True)
class Chain:
    """Terms that are equal, such as `3 + 4 = 7`."""

    sides: tuple[Term, ...]
    ending: tuple[str, Operand] | None = None
    """A last comparison, such as `≠ 1`."""
    display: bool = False


@dataclass(frozen=True, slots=True)
class Figure:
    """A value that stands alone, and that the problem forces: a cell, a register, a carry or a row of symbols."""

    text: str
    kind: Literal["digit", "carry", "symbol"] = "digit"


Piece: TypeAlias = str | Chain | Figure


@dataclass(frozen=True, slots=True)
class Slip:
    """A flawed form of a passage whose every equation may be true, so that no change to one number would give it."""

    kind: Literal["carry", "given", "added"]
    pieces: Sequence[Piece]


@dataclass(frozen=True, slots=True)
class Passage:
    """One or more whole lines."""

    pieces: Sequence[Piece]
    shows: tuple[Hashable, ...] = ()
    """Facts that any adequate derivation must show. Take away every passage that shows one, and no proof is left."""
    slips: tuple[Slip, ...] = ()


Work: TypeAlias = list[Passage]
"""The last passage gives the final answer, and nothing else."""

Twins: TypeAlias = tuple[Work, Work]
"""A sound derivation, and one that is the same up to a slip and then goes on rightly from its own values."""


def chain(*sides: Operand, ending: tuple[str, Operand] | None = None, display: bool = False) -> Chain:
    """A side that would only repeat the one before it is left out."""
    terms = list(map(term, sides))
    kept = (side for index, side in enumerate(terms) if not index or side != terms[index - 1])
    return Chain(tuple(kept), ending, display)


def say(*pieces: Piece, shows: Iterable[Hashable] = (), slips: Iterable[Slip] = ()) -> Passage:
    return Passage(pieces, tuple(shows), tuple(slips))


def joined(separator: str, pieces: Iterable[Piece]) -> list[Piece]:
    return [each for piece in pieces for each in (separator, piece)][1:]


def row(*cells: Piece) -> list[Piece]:
    return ["| ", *joined(" | ", cells), " |"]


def table_head(*titles: str) -> Passage:
    return say(*row(*titles), "\n|" + "---|" * len(titles))


def final_answer(answer: str, notation: Notation, *, words: bool = False) -> Passage:
    """`answer` is already in the notation. With `words` it is not mathematics."""
    if notation.latex:
        boxed = f"\\text{{{answer}}}" if words else answer
        return say(f"\nThe final answer is \\( \\boxed{{{boxed}}} \\).")
    return say(f"\nAnswer: {answer}" if notation.minus == "-" else f"\n**Answer: {answer}**")


def write_piece(piece: Piece, notation: Notation) -> str:
    if isinstance(piece, str):
        return piece
    if isinstance(piece, Figure):
        return piece.text
    text = " = ".join(map(notation.write, piece.sides))
    if piece.ending:
        text += f" {notation.spell(piece.ending[0])} {notation.write(piece.ending[1])}"
    return notation.math(text, display=piece.display)


def write_pieces(pieces: Iterable[Piece], notation: Notation) -> str:
    return "".join(write_piece(piece, notation) for piece in pieces)


def write_work(work: Work, notation: Notation) -> str:
    return "\n".join(write_pieces(passage.pieces, notation) for passage in work)
