"""Parses one run of pieces with the LALR grammar in `math.lark`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from .builder import Builder, MalformedError, multiplied
from .limits import MAX_NESTING, LimitError
from .nodes import Compound, Node, Product, Unread
from .tokens import CLOSERS, OPENERS, Piece
from .words import relation_of

_Action = int | tuple[Callable[[list[Any]], Any], int] | None
"""Push a piece, build a node from so many items, or push the gap that an optional part left."""

_GRAMMAR = Path(__file__).with_name("math.lark")
_BUILDER = Builder()
_LONGEST_REMEMBERED = 60


class _Terminals(Lexer):
    """Hands the parser a sequence of terminals. Each token's position is its index."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, kinds: Any) -> Iterator[Token]:  # type: ignore[override]
        return (Token(kind, "", index) for index, kind in enumerate(kinds))


def load(*, strict: bool = False) -> Lark:
    """Build the parser. With `strict`, a conflict in the grammar is an error."""
    # Lark keeps its tables beside the bytecode, if it may write there: unlike a shared temporary
    # folder, that place is as trusted as the code. It checks them against the grammar itself.
    tables = _GRAMMAR.with_name("__pycache__") / f"math.{sys.implementation.cache_tag}.tables"
    with suppress(OSError):
        tables.parent.mkdir(exist_ok=True)
    text = _GRAMMAR.read_text(encoding="utf-8")
    return Lark(text, start="link", parser="lalr", lexer=_Terminals, strict=strict, cache=not strict and str(tables))


shared_parser = cache(load)


def parse(pieces: Sequence[Piece]) -> tuple[tuple[Node, ...], tuple[str, ...], Node | None]:
    """The sides, relations and modulus of a chain. A side that cannot be read is `Unread`; the others are kept."""
    kinds = tuple([piece.kind for piece in pieces])
    cuts = _outer_relations(kinds) if "RELATION" in kinds else []
    sides: list[Node] = []
    modulus, start = None, 0
    for stop in (*cuts, len(pieces)):
        if start == stop:
            edge = pieces[max(start - 1, 0)]
            sides.append(Unread(edge.start, edge.end, "a side is missing"))
        else:
            side, written = _side(pieces[start:stop], kinds[start:stop])
            sides.append(side)
            modulus = written or modulus
        start = stop + 1
    relations = tuple([relation_of(pieces[cut].text) for cut in cuts])
    last = sides[-1]
    if "≡" in relations and modulus is None and isinstance(last, Product) and last.operators[-1] == "mod":
        sides[-1], modulus = multiplied(last.operands[:-1], last.operators[:-1]), last.operands[-1]
    return tuple(sides), relations, modulus


def _plan(kinds: tuple[str, ...]) -> list[_Action] | int:
    """How to build the tree for a sequence of terminals, or the index at which no rule fits."""
    try:
        waiting: list[Any] = [shared_parser().parse(kinds)]
    except UnexpectedToken as error:
        return len(kinds) if error.token.type == "$END" else error.token.start_pos or 0
    actions: list[_Action] = []
    while waiting:  # Without recursion, so that depth costs no stack.
        item = waiting.pop()
        if isinstance(item, Tree):
            actions.append((getattr(_BUILDER, item.data), len(item.children)))
            waiting += item.children
        else:
            actions.append(None if item is None else item.start_pos)
    return actions[::-1]


# The parse depends on the terminals alone, and most sides have one of a few shapes.
_remembered_plan = lru_cache(maxsize=8192)(_plan)


def _side(pieces: Sequence[Piece], kinds: tuple[str, ...]) -> tuple[Node, Node | None]:
    """One side of a chain, and the modulus written after it."""
    plan = _remembered_plan(kinds) if len(kinds) <= _LONGEST_REMEMBERED else _plan(kinds)
    stack: list[Any] = []
    try:
        if isinstance(plan, int):
            raise MalformedError(
                f"no rule reads {pieces[plan].text[:30]!r} here" if plan < len(pieces) else "it stops short"
            )
        for action in plan:
            if isinstance(action, tuple):
                build, count = action
                stack[-count:] = [build(stack[-count:])]
            else:
                stack.append(None if action is None else pieces[action])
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


def _outer_relations(kinds: tuple[str, ...]) -> list[int]:
    cuts, depth = [], 0
    for index, kind in enumerate(kinds):
        if kind in OPENERS:
            depth += 1
        elif kind in CLOSERS:
            depth -= 1
        elif kind == "RELATION" and depth == 0:
            cuts.append(index)
    return cuts
