"""Cuts one run of pieces into sides, and builds the tree of each."""

from functools import lru_cache
from typing import Any, Final

from ..english.words import relation_of
from ..limits import MAX_NESTING, LimitError
from ..tokens.numerals import read_number
from ..tokens.pieces import CLOSERS, OPENERS, PRODUCTS, Piece
from .builder import MalformedError, multiplied
from .nodes import Compound, Node, Product, Unread
from .plans import plan_for

_LONGEST_REMEMBERED: Final = 60
STANDS_FOR: Final = {"MINUS": "PLUS"} | dict.fromkeys(PRODUCTS, "TIMES")
"""The grammar takes these operators alike, so sides that differ only in them share a plan."""


def parse(pieces: list[Piece]) -> tuple[tuple[Node, ...], tuple[str, ...], Node | None]:
    """The sides, relations and modulus of a chain. A side that cannot be read is `Unread`; the others are kept."""
    cuts = _outer_relations(pieces)
    sides: list[Node] = []
    modulus, start = None, 0
    for stop in [*cuts, len(pieces)]:
        if start == stop:
            edge = pieces[max(start - 1, 0)]
            sides.append(Unread(edge.start, edge.end, "a side is missing"))
        else:
            side, written = _side(pieces[start:stop])
            sides.append(side)
            modulus = written or modulus
        start = stop + 1
    relations = tuple([relation_of(pieces[cut].text) for cut in cuts])
    last = sides[-1]
    if (
        ("≡" in relations or "≢" in relations)
        and modulus is None
        and isinstance(last, Product)
        and last.operators[-1] == "mod"
    ):
        sides[-1], modulus = multiplied(last.operands[:-1], last.operators[:-1]), last.operands[-1]
    return tuple(sides), relations, modulus


# The parse depends on the terminals alone, and most sides have one of a few shapes.
_remembered_plan: Final = lru_cache(maxsize=8192)(plan_for)


def _side(pieces: list[Piece]) -> tuple[Node, Node | None]:
    """One side of a chain, and the modulus written after it."""
    first = pieces[0]
    if len(pieces) == 1 and first.kind == "NUMBER" and len(first.text) < 5 and first.text.isdecimal():
        return read_number(first.text, first.start, first.end), None  # Half of all sides are this.
    kinds = tuple([STANDS_FOR.get(piece.kind, piece.kind) for piece in pieces])
    plan = _remembered_plan(kinds) if len(kinds) <= _LONGEST_REMEMBERED else plan_for(kinds)
    stack: list[Any] = []
    try:
        if isinstance(plan, int):
            raise MalformedError(
                f"no rule reads {pieces[plan].text[:30]!r} here" if plan < len(pieces) else "it stops short"
            )
        for action in plan:
            if isinstance(action, int):
                stack.append(pieces[action])
            elif action is None:
                stack.append(None)
            elif action[1] == 1:
                stack[-1] = action[0]([stack[-1]])
            else:
                build, count = action
                stack[-count:] = [build(stack[-count:])]
        side, modulus = (stack[0], None) if isinstance(stack[0], Node) else stack[0]
        if len(pieces) > MAX_NESTING // 2 and _too_deep([side, modulus] if modulus else [side]):
            raise LimitError("MAX_NESTING", MAX_NESTING)
    except (MalformedError, LimitError) as error:
        return Unread(pieces[0].start, pieces[-1].end, str(error)), None
    return side, modulus


def _too_deep(level: list[Node]) -> bool:
    for _ in range(MAX_NESTING):
        distinct = {id(part): part for node in level if isinstance(node, Compound) for part in node.operands}
        if not (level := list(distinct.values())):
            return False
    return True


def _outer_relations(pieces: list[Piece]) -> list[int]:
    cuts, depth = [], 0
    for index, piece in enumerate(pieces):
        kind = piece.kind
        if kind in OPENERS:
            depth += 1
        elif kind in CLOSERS:
            depth -= 1
        elif kind == "RELATION" and depth == 0:
            cuts.append(index)
    return cuts
