"""Parses one run of pieces with the LALR grammar in `math.lark`."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from .builder import Builder, MalformedError
from .limits import MAX_NESTING, MAX_TOKENS, LimitError
from .nodes import Compound, Node, Statement, Unread
from .tokens import CLOSERS, OPENERS, Piece
from .words import relation_of

_Action = int | tuple[Callable[[list[Any]], Any], int] | None
"""Push a piece, build a node from so many items, or push the gap that an optional part left."""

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
    text = files(__package__).joinpath("math.lark").read_text(encoding="utf-8")
    return Lark(text, start="chain", parser="lalr", lexer=_Terminals, strict=strict)


shared_parser = cache(load)


def parse(pieces: Sequence[Piece]) -> Statement:
    """The statement that the pieces spell. A side that cannot be read is `Unread`; the others are kept."""
    whole = _attempt(pieces)
    if isinstance(whole, Statement):
        return whole
    cuts = _outer_relations(pieces)
    if not cuts or len(pieces) > MAX_TOKENS or any(piece.kind == "MODULUS" for piece in pieces):
        return Statement((whole,))
    sides: list[Node] = []
    for before, after in zip([-1, *cuts], [*cuts, len(pieces)], strict=True):
        if before + 1 == after:
            edge = pieces[max(before, 0)]
            sides.append(Unread(edge.start, edge.end, "a side is missing"))
        else:
            side = _attempt(pieces[before + 1 : after])
            sides.append(side.sides[0] if isinstance(side, Statement) else side)
    return Statement(tuple(sides), tuple(relation_of(pieces[cut].text) for cut in cuts))


def _plan(kinds: tuple[str, ...]) -> list[_Action] | int:
    """How to build the tree for a sequence of terminals, or the index at which no rule fits."""
    try:
        waiting: list[Any] = [shared_parser().parse(kinds)]  # type: ignore[arg-type]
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


# The parse depends on the terminals alone, and most runs have one of a few shapes.
_remembered_plan = lru_cache(maxsize=8192)(_plan)


def _attempt(pieces: Sequence[Piece]) -> Statement | Unread:
    span = pieces[0].start, pieces[-1].end
    if len(pieces) > MAX_TOKENS:
        return Unread(*span, str(LimitError("MAX_TOKENS", MAX_TOKENS)))
    kinds = tuple([piece.kind for piece in pieces])
    plan = _remembered_plan(kinds) if len(kinds) <= _LONGEST_REMEMBERED else _plan(kinds)
    if isinstance(plan, int):
        return Unread(*span, f"no rule reads {pieces[plan].text[:30]!r} here" if plan < len(pieces) else "it stops short")
    stack: list[Any] = []
    try:
        for action in plan:
            if isinstance(action, tuple):
                build, count = action
                stack[-count:] = [build(stack[-count:])]
            else:
                stack.append(None if action is None else pieces[action])
    except (MalformedError, LimitError) as error:
        return Unread(*span, str(error))
    statement: Statement = stack[0]
    if len(pieces) > MAX_NESTING and _too_deep([*statement.sides, *filter(None, [statement.modulus])]):
        return Unread(*span, str(LimitError("MAX_NESTING", MAX_NESTING)))
    return statement


def _too_deep(level: list[Node]) -> bool:
    for _ in range(MAX_NESTING):
        distinct = {id(part): part for node in level if isinstance(node, Compound) for part in node.operands}
        if not (level := list(distinct.values())):
            return False
    return True


def _outer_relations(pieces: Sequence[Piece]) -> list[int]:
    cuts, depth = [], 0
    for index, piece in enumerate(pieces):
        depth += (piece.kind in OPENERS) - (piece.kind in CLOSERS)
        if piece.kind == "RELATION" and depth == 0:
            cuts.append(index)
    return cuts
