"""Parses one run of tokens with the LALR grammar in `math.lark`."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.lexer import Lexer

from .builder import Builder, MalformedError
from .limits import MAX_NESTING, MAX_TOKENS, LimitError
from .nodes import Compound, Node, Quantity, Statement, Unread
from .numerals import read_number
from .tokens import Piece
from .words import relation_of


class _Prepared(Lexer):
    """Hands the parser tokens that are cut already."""

    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Token]:  # type: ignore[override]
        return iter(tokens)


def load(*, strict: bool = False) -> Lark:
    """Build the parser. With `strict`, a conflict in the grammar is an error."""
    text = files(__package__).joinpath("math.lark").read_text(encoding="utf-8")
    return Lark(text, start="chain", parser="lalr", lexer=_Prepared, transformer=Builder(), strict=strict)


shared_parser = cache(load)


def parse(tokens: Sequence[Token]) -> Statement:
    """The statement that the tokens spell. A side that cannot be read is `Unread`; the others are kept."""
    whole = _attempt(tokens)
    if isinstance(whole, Statement):
        return whole
    cuts = _outer_relations(tokens)
    if not cuts or len(tokens) > MAX_TOKENS or any(token.type == "MODULUS" for token in tokens):
        return Statement((whole,))
    sides: list[Node] = []
    for before, after in zip([-1, *cuts], [*cuts, len(tokens)], strict=True):
        if before + 1 == after:
            edge = tokens[max(before, 0)]
            sides.append(Unread(edge.start_pos or 0, edge.end_pos or 0, "a side is missing"))
        else:
            side = _attempt(tokens[before + 1 : after])
            sides.append(side.sides[0] if isinstance(side, Statement) else side)
    return Statement(tuple(sides), tuple(relation_of(tokens[cut]) for cut in cuts))


def parse_amount(pieces: Sequence[Piece]) -> Node | None:
    """A short cut for the commonest run in prose: one number, perhaps with a unit. None for any other run."""
    if pieces[0].kind == "CURRENCY" and len(pieces) > 1 and pieces[1].kind == "NUMBER":
        bare = parse_amount(pieces[1:2]) if len(pieces) == 2 or (len(pieces) == 3 and pieces[2].kind == "UNIT") else None
        money = bare and Quantity(pieces[0].start, bare.end, (bare,), "$")
        return money and (money if len(pieces) == 2 else Quantity(money.start, pieces[2].end, (money,), pieces[2].text))
    number, count = pieces[0], len(pieces)
    if number.kind != "NUMBER" or count > 2 or (count == 2 and pieces[1].kind != "UNIT") or len(number.text) > 9:
        return None
    if "e" in number.text.lower() and number.text[0].isdigit():
        return None  # An exponent may be past a limit.
    node = read_number(number.text, number.start, number.end)
    return node if count == 1 else Quantity(number.start, pieces[1].end, (node,), pieces[1].text)


def _attempt(tokens: Sequence[Token]) -> Statement | Unread:
    try:
        if len(tokens) > MAX_TOKENS:
            raise LimitError("MAX_TOKENS", MAX_TOKENS)
        statement: Any = shared_parser().parse(tokens)  # type: ignore[arg-type]
        if len(tokens) > MAX_NESTING and _too_deep([*statement.sides, statement.modulus]):
            raise LimitError("MAX_NESTING", MAX_NESTING)
    except UnexpectedInput as error:
        token = getattr(error, "token", "")
        why = f"no rule reads {str(token)[:30]!r} here" if token else "it stops short"
    except (MalformedError, LimitError) as error:
        why = str(error)
    else:
        return statement  # type: ignore[no-any-return]
    return Unread(tokens[0].start_pos or 0, tokens[-1].end_pos or 0, why)


def _too_deep(level: list[Node]) -> bool:
    # A bracket costs up to three levels: the group, a sum and a product.
    for _ in range(3 * MAX_NESTING):
        shared = {id(part): part for node in level if isinstance(node, Compound) for part in node.operands}
        if not (level := list(shared.values())):
            return False
    return True


def _outer_relations(tokens: Sequence[Token]) -> list[int]:
    cuts, depth = [], 0
    for index, token in enumerate(tokens):
        depth += (token.type in ("OPEN", "ROOT_OF_DEGREE")) - (token.type == "CLOSE")
        if token.type == "RELATION" and depth == 0:
            cuts.append(index)
    return cuts
