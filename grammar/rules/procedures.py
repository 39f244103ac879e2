"""Reads a rule: English, then a procedure in the pseudo-code of `rule.lark`, then `Start with ...`."""

import re
import textwrap
from functools import cache, reduce
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive, v_args

from ..tokens.numerals import whole
from .nodes import (
    MAX_DEPTH,
    Assignment,
    Choice,
    Constant,
    Expression,
    Instruction,
    Operation,
    Recursion,
    Return,
    Rule,
    RuleError,
    Variable,
    names_in,
)

MAX_RULE_CHARACTERS = 10_000

_HEADER = re.compile(r" *+(?:def ++)?([A-Za-z]\w*+) *+\([^()]*+\) *+: *+(?:#.*)?", re.ASCII)
_START = re.compile(r"\b(?:start|begin) with:? +`?(?=\w+ *\()", re.IGNORECASE)
_WHERE = re.compile(r"`?,? +where +(.*?)(?:\.(?: |$)|$)")
_BRACKET = re.compile(r"\"[^\"]*\"|'[^']*'|[()]")
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f]")
_TYPOGRAPHY = str.maketrans({"“": '"', "”": '"', "‘": "'", "’": "'", "−": "-", "×": "*", "\xa0": " "})
_TYPOGRAPHY |= str.maketrans({"≤": "<=", "≥": ">=", "≠": "!="})
_LAYOUT_FAULTS = {"_INDENT": "unexpected indent", "_DEDENT": "a block is missing", "_NEWLINE": "the line stops short"}
_LAYOUT_FAULTS["$END"] = _LAYOUT_FAULTS["_NEWLINE"]


@cache
def _shared_parser() -> Lark:
    text = Path(__file__).with_name("rule.lark").read_text(encoding="utf-8")
    starts = ["procedure", "opening", "expression"]
    return Lark(text, start=starts, parser="lalr", propagate_positions=True)


def read_rule(text: str) -> Rule:
    """Raises `RuleError`, which names the line at fault.

    >>> rule = read_rule("LOG(N, K):\\n  if N < 2: return K\\n  return LOG(N // 2, K + 1)\\nStart with LOG(N, 0).")
    >>> rule.name, rule.registers, rule.inputs
    ('LOG', ('N', 'K'), ('N',))
    """
    if len(text) > MAX_RULE_CHARACTERS:
        raise RuleError(f"a rule may have {MAX_RULE_CHARACTERS:,} characters at most")
    text = textwrap.dedent(re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")).expandtabs(4))
    if control := _CONTROL.search(text):
        raise RuleError(f"unexpected {control[0]!r}", text.count("\n", 0, control.start()) + 1)
    lines = text.translate(_TYPOGRAPHY).split("\n")
    first, name = _header(lines)
    marked = _marked_indentation(lines, first)
    registers, body = _parsed("\n".join(marked), "procedure", name, first)
    start, requirement = _opening(lines, first + len(marked) - 1, name)
    return Rule(name, registers, body, start, names_in(*start.arguments), requirement, text.strip())


def _header(lines: list[str]) -> tuple[int, str]:
    for index, line in enumerate(lines):
        if header := _HEADER.fullmatch(line):
            return index, header[1]
    raise RuleError("no line opens a procedure, as `ADD(A, B, C, O):` does")


def _marked_indentation(lines: list[str], first: int) -> list[str]:
    """The procedure's lines, with a mark where each block opens and closes, and a last line for those still open."""
    levels, marked = [len(lines[first]) - len(lines[first].lstrip())], [lines[first].lstrip()]
    for number, line in enumerate(lines[first + 1 :], first + 2):
        content = line.lstrip(" ")
        indent, marks = len(line) - len(content), ""
        if content and not content.startswith("#"):
            if indent <= levels[0] or _START.match(content):
                break
            if indent > levels[-1]:
                levels.append(indent)
                marks = "\x02"
            while indent < levels[-1]:
                levels.pop()
                marks += "\x03"
            if indent != levels[-1]:
                raise RuleError("the indentation matches no earlier line", number)
        marked.append(marks + content)
    if len(levels) == 1:
        raise RuleError("the procedure has no indented body", first + 1)
    return [*marked, "\x03" * (len(levels) - 1)]


def _opening(lines: list[str], after: int, name: str) -> tuple[Recursion, Expression | None]:
    for index in (*range(after, len(lines)), *range(after)):
        if said := _START.search(lines[index]):
            rest = lines[index][said.end() :]
            end = _end_of_call(rest)
            where = _WHERE.match(rest, end)
            start: Recursion = _parsed(rest[:end], "opening", name, index)
            return start, _parsed(where[1], "expression", name, index) if where else None
    raise RuleError(f"no line gives the first call, as `Start with {name}(...)` would")


def _end_of_call(text: str) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(text):
        depth += (bracket[0] == "(") - (bracket[0] == ")")
        if not depth:
            return bracket.end()
    return len(text)


def _parsed(text: str, start: str, name: str, lines_before: int) -> Any:
    try:
        return _Builder(name, lines_before).transform(_shared_parser().parse(text, start=start))
    except UnexpectedInput as error:
        raise RuleError(_complaint(error), lines_before + max(error.line, 1)) from error
    except VisitError as error:
        if not isinstance(error.orig_exc, RuleError) or not isinstance(error.obj, Tree):
            raise
        raise RuleError(str(error.orig_exc), lines_before + error.obj.meta.line) from error


def _complaint(error: UnexpectedInput) -> str:
    if isinstance(error, UnexpectedToken):
        if error.expected == {"_INDENT"}:
            return "an indented block is missing"
        return _LAYOUT_FAULTS.get(error.token.type) or f"unexpected {error.token[:30]!r}"
    character = error.char if isinstance(error, UnexpectedCharacters) else ""
    return f"unexpected {character!r}" + ("; whole division is written //" if character == "/" else "")


def _nesting(block: tuple[Instruction, ...]) -> int:
    return max((1 + _nesting(each.then + each.otherwise) for each in block if isinstance(each, Choice)), default=0)


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Any]):
    """One method for each rule of the grammar."""

    def __init__(self, name: str, lines_before: int) -> None:
        super().__init__(visit_tokens=False)
        self._name, self._lines_before = name, lines_before

    def procedure(self, _: Token, registers: tuple[str, ...], recorded: tuple[str, ...] | None, body: Any) -> Any:
        if len({register.lower() for register in registers}) < len(registers):
            raise RuleError("two registers have the same name")
        if recorded and recorded != registers:
            raise RuleError(f"the recorded state must be ({', '.join(registers)})")
        return registers, body

    def opening(self, name: Token, arguments: tuple[Expression, ...]) -> Recursion:
        if name != self._name:
            raise RuleError(f"the first call must be of {self._name}, not of {name}")
        return Recursion(arguments, self._lines_before + 1)

    def record(self, names: tuple[str, ...] | None) -> tuple[str, ...] | None:
        return names

    def names(self, *names: Token) -> tuple[str, ...]:
        return tuple(map(str, names))

    def block(self, *items: Any) -> tuple[Any, ...]:
        return items

    same_line = arguments = block

    def assignment(self, name: Token, value: Expression) -> Assignment:
        return Assignment(str(name), value, self._lines_before + (name.line or 0))

    @v_args(meta=True)
    def result(self, meta: Any, children: list[Any]) -> Return | Recursion:
        (value, fallback), line = children, self._lines_before + meta.line
        if fallback:
            return Return(Operation("or", (value, fallback)), line)
        if isinstance(value, Operation) and value.operator == self._name + "()":
            return Recursion(value.operands, line)
        return Return(value, line)

    @v_args(meta=True)
    def choice(self, meta: Any, children: list[Any]) -> Choice:
        condition, then, rest, *_ = (*children, ())
        otherwise = (rest,) if isinstance(rest, Choice) else rest
        if _nesting(then + otherwise) >= MAX_DEPTH:
            raise RuleError(f"branches may be {MAX_DEPTH} levels deep at most")
        return Choice(condition, then, otherwise, self._lines_before + meta.line)

    further = choice

    def conditional(self, then: Expression, condition: Expression, otherwise: Expression) -> Operation:
        return Operation("if", (condition, then, otherwise))

    def binary(self, left: Expression, operator: Token, right: Expression) -> Operation:
        return Operation("%" if operator == "mod" else str(operator), (left, right))

    def comparison(self, *chain: Any) -> Operation:
        links = [self.binary(*chain[index : index + 3]) for index in range(0, len(chain) - 1, 2)]
        return reduce(lambda left, right: Operation("and", (left, right)), links)

    def inversion(self, operand: Expression) -> Operation:
        return Operation("not", (operand,))

    def without_zeros(self, operand: Expression) -> Operation:
        return Operation("without_zeros", (operand,))

    def negative(self, _: Token, operand: Expression) -> Operation:
        return Operation("negative", (operand,))

    def number(self, digits: Token) -> Constant:
        return Constant(whole(str(digits)))

    def string(self, quoted: Token) -> Constant:
        return Constant(str(quoted)[1:-1])

    def variable(self, name: Token) -> Variable:
        return Variable(str(name))

    def call(self, name: Token, arguments: tuple[Expression, ...]) -> Operation:
        return Operation(f"{name}()", arguments)

    def index(self, text: Expression, position: Expression) -> Operation:
        return Operation("index", (text, position))
