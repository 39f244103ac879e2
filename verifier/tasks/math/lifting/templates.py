"""A template's answer in Python, as GSM-Symbolic writes them, turned into a plain formula. It is parsed, never run."""

import ast
import re
from collections.abc import Mapping
from typing import Any

from .....grammar.limits import LimitError
from .....grammar.math.rationals import Fraction, fraction_of
from .....grammar.tokens.numerals import SPELLED, read_number, write_number
from ....formal.problems import bad_problem, number
from .terms import calculated

_IS_PYTHON = re.compile(r"//|\w\[|[\w)] % [\w(]|\b(?:int|float|round|min|max|abs|Fraction|math\.\w+)\(")
_MARKS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "/", ast.Mod: "/"}
_MOST_FACTORS = 24

Written = tuple[str, Fraction]


def template_value(value: Any, name: str) -> Fraction:
    """A number, a number in words, or a pair such as `["twice", 2]`."""
    value = value[-1] if isinstance(value, list | tuple) and len(value) == 2 else value
    if isinstance(value, str) and SPELLED.fullmatch(value):
        return read_number(value, 0, 0).value
    return number(value, f"the value of {name}")


def plain_formula(formula: str, values: Mapping[str, Fraction]) -> str:
    """The formula as it is, unless it has notation that only Python has."""
    formula = formula.rpartition("#answer:")[2].strip()
    if not _IS_PYTHON.search(formula):
        return formula
    try:
        tree = ast.parse(formula, mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return formula
    try:
        return _written(tree.body, values)[0]
    except (ArithmeticError, LimitError, RecursionError, ValueError) as error:
        raise bad_problem(f"the formula has no value: {error}") from error


def _written(node: ast.expr, values: Mapping[str, Fraction]) -> Written:
    match node:
        case ast.Name(name) | ast.Subscript(ast.Name(name)) if name in values:
            return name, values[name]
        case ast.Constant(int() | float() as numeral):
            value = fraction_of(str(numeral))
            return write_number(value), value
        case ast.UnaryOp(ast.USub(), operand):
            text, value = _written(operand, values)
            return f"(-{text})", -value
        case ast.BinOp(left, ast.Pow(), right):
            (text, base), (_, times) = _written(left, values), _written(right, values)
            if times in range(_MOST_FACTORS + 1):
                return f"({text}^{times})", calculated(base**times.numerator, "*", Fraction(1))
        case ast.BinOp(left, operator, right) if type(operator) in _MARKS:
            first, second = _written(left, values), _written(right, values)
            result = _joined(first, _MARKS[type(operator)], second)
            if isinstance(operator, ast.FloorDiv | ast.Mod):
                result = _rounded(result, result[1] // 1)
            return _joined(first, "-", _joined(second, "*", result)) if isinstance(operator, ast.Mod) else result
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function), [_, *_] as arguments):
            if called := _called(function, [_written(each, values) for each in arguments]):
                return called
    raise bad_problem(f"the formula has a part that is not read, or a name with no value: {ast.unparse(node)[:80]}")


def _called(function: str, arguments: list[Written]) -> Written | None:
    first, value = arguments[0], arguments[0][1]
    if function in ("min", "max"):
        return (min if function == "min" else max)(arguments, key=lambda each: each[1])
    if function == "Fraction" and len(arguments) == 2:
        return _joined(first, "/", arguments[1])
    if function == "round" and len(arguments) == 2:
        return first if (value * 10 ** min(abs(int(arguments[1][1])), 20)).denominator == 1 else None
    wholes = {"int": int(value), "floor": value // 1, "ceil": -(-value // 1), "round": round(value)}
    if function in wholes:
        return _rounded(first, int(wholes[function]))
    if function == "abs" and value < 0:
        return f"(-{first[0]})", -value
    return first if function in ("abs", "float", "Fraction") else None


def _joined(first: Written, mark: str, second: Written) -> Written:
    return f"({first[0]} {mark} {second[0]})", calculated(first[1], mark, second[1])


def _rounded(exact: Written, whole: int) -> Written:
    """Templates wrap in `int` what their conditions make whole anyway."""
    return exact if whole == exact[1] else (f"{'floor' if whole < exact[1] else 'ceil'}({exact[0]})", Fraction(whole))
