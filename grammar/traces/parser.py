"""Parses one side of a relation in a trace, with the LALR grammar in `trace.lark`."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import lark
from lark.lexer import Lexer

from ..limits import LimitError
from ..rules.nodes import Constant, Expression, Operation, RuleError, Variable
from ..tokens.numerals import whole
from .nodes import Token

_PUNCTUATION = ("OPEN", "CLOSE", "COMMA", "FLOOR", "END_FLOOR", "FRACTION")
_LONGEST_REMEMBERED = 30
_LONGEST_IN_A_BASE = 4_000


class _Terminals(Lexer):
    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[lark.Token]:  # type: ignore[override]
        return (lark.Token(f"_{kind}" if kind in _PUNCTUATION else kind, text) for kind, text in tokens)


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, Expression]):
    """One method for each rule of the grammar. A state is an operation named `call` or `tuple`."""

    def with_remainder(self, quotient: Expression, _: str, remainder: Expression) -> Operation:
        return Operation("remainder", (quotient, remainder))

    def call(self, _: str, *values: Expression) -> Operation:
        return Operation("call", values)

    def tuple(self, *values: Expression) -> Operation:
        return Operation("tuple", values)

    def binary(self, left: Expression, operator: str, right: Expression) -> Operation:
        return Operation(str(operator), (left, right))

    def negative(self, _: str, operand: Expression) -> Expression:
        if isinstance(operand, Constant) and isinstance(operand.value, int):
            return Constant(-operand.value, f"-{operand.digits}")
        return Operation("negative", (operand,))

    def number(self, written: str) -> Constant:
        return number(str(written))

    def string(self, content: str) -> Constant:
        return Constant(str(content))

    def variable(self, name: str) -> Variable:
        return Variable(str(name))

    def function(self, name: str, *operands: Expression) -> Expression:
        first = operands[0]
        if len(operands) == 1 and (name == "floor" or (name == "int" and _divides(first))):
            return self.floor(first)
        return Operation(f"{name}()", operands)

    def floor(self, operand: Expression) -> Expression:
        return Operation("//", operand.operands) if isinstance(operand, Operation) and _divides(operand) else operand

    def fraction(self, top: Expression, bottom: Expression) -> Operation:
        return Operation("/", (top, bottom))


def _divides(expression: Expression) -> bool:
    return isinstance(expression, Operation) and expression.operator == "/"


def number(written: str) -> Constant:
    """Digits, which commas may group and a base may follow, as in `1101_2`."""
    digits, _, subscript = written.replace(",", "").partition("_")
    if (base := int(subscript or 10)) == 10:
        return Constant(whole(digits), digits)
    if not int(max(digits)) < base or base < 2 or len(digits) > _LONGEST_IN_A_BASE:
        raise RuleError(f"no numeral in base {base}")
    value = 0
    for digit in digits:
        value = value * base + int(digit)
    return Constant(value, digits)


def load(*, strict: bool = False) -> lark.Lark:
    """Build the parser. With `strict`, a conflict in the grammar is an error."""
    text = Path(__file__).with_name("trace.lark").read_text(encoding="utf-8")
    return lark.Lark(text, start="side", parser="lalr", lexer=_Terminals, transformer=_Builder(), strict=strict)


_shared_parser = cache(load)


def parse_side(tokens: Sequence[Token]) -> Expression | None:
    """None where no rule fits, or the side is too deep or a number too long."""
    terminals = tuple([token[:2] for token in tokens])
    is_short = sum(len(text) for _, text in terminals) <= _LONGEST_REMEMBERED
    return _remembered(terminals) if is_short else _parsed(terminals)


def _parsed(terminals: tuple[tuple[str, str], ...]) -> Expression | None:
    try:
        side: Any = _shared_parser().parse(terminals)
    except (lark.UnexpectedInput, RuleError, LimitError):
        return None
    return side if isinstance(side, Constant | Variable | Operation) else None


_remembered = lru_cache(maxsize=4096)(_parsed)
