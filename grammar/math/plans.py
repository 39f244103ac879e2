"""Parses a sequence of terminals with the LALR grammar in `math.lark`, into a plan for building its tree."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lexer import Lexer

from .builder import Builder

Action = int | tuple[Callable[[list[Any]], Any], int] | None
"""Push a piece, build a node from so many items, or push the gap that an optional part left."""

_GRAMMAR = Path(__file__).with_name("math.lark")
_BUILDER = Builder()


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


def plan_for(kinds: tuple[str, ...]) -> list[Action] | int:
    """How to build the tree for a sequence of terminals, or the index at which no rule fits."""
    try:
        waiting: list[Any] = [shared_parser().parse(kinds)]
    except UnexpectedToken as error:
        return len(kinds) if error.token.type == "$END" else error.token.start_pos or 0
    actions: list[Action] = []
    while waiting:  # Without recursion, so that depth costs no stack.
        item = waiting.pop()
        if isinstance(item, Tree):
            actions.append((getattr(_BUILDER, item.data), len(item.children)))
            waiting += item.children
        else:
            actions.append(None if item is None else item.start_pos)
    return actions[::-1]
