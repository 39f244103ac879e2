"""Runs a rule. Calls follow one another in a loop, and work is counted before it is done."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ...grammar.limits import MAX_DIGITS, LimitError
from ...grammar.rules.nodes import (
    Assignment,
    Choice,
    Constant,
    Expression,
    Recursion,
    Rule,
    RuleError,
    State,
    Value,
    Variable,
)
from ...grammar.tokens.numerals import whole
from ..checker.values.budget import MAX_BITS
from .long_numbers import digits_of
from .rule_types import NUMBER, SIGNATURES, STRING, TRUTH

MAX_CALLS = 10_000
"""In one execution."""

MAX_RULE_WORK = 600_000
"""In one execution. A unit is one operation on short values, or on 2,048 bits or 256 characters of a long one."""

_TYPES = {int: NUMBER, str: STRING, bool: TRUTH}
_INTEGER = re.compile("(-?)([0-9]+)")


@dataclass(frozen=True, slots=True)
class Call:
    """One call of the procedure. It has either a next state or a result."""

    state: State
    variables: Mapping[str, Value]
    """The registers and the local variables, as the call leaves them."""
    assigned: tuple[tuple[Assignment, Value], ...]
    """The assignments that it ran, in order, each with its value."""
    next_state: State | None
    returned: Value | None
    outcome: tuple[Expression, ...]
    """The expressions that gave the next state, or the one that gave the result."""


@dataclass(frozen=True, slots=True)
class Execution:
    calls: tuple[Call, ...]
    result: str

    @property
    def states(self) -> tuple[State, ...]:
        return tuple(call.state for call in self.calls)


class Machine:
    """Evaluates expressions and calls out of one allowance of work.

    Raises `RuleError` where there is no value, and `LimitError` where it would cost too much.
    """

    def __init__(self, allowance: int = MAX_RULE_WORK) -> None:
        self._allowance = self._left = allowance

    def first_state(self, rule: Rule, inputs: Mapping[str, int]) -> State:
        for name in rule.inputs:
            if type(inputs.get(name)) is not int or inputs[name] < 0:
                raise RuleError(f"the input {name} must be a whole number of 0 or more")
        if rule.requirement and not self.evaluate(rule.requirement, inputs):
            raise RuleError("the inputs do not meet the condition after `where`", rule.start.line)
        return tuple(self.evaluate(argument, inputs) for argument in rule.start.arguments)

    def call(self, rule: Rule, state: State, instead: Mapping[str, Value] | None = None) -> Call:
        """`instead` gives local variables other values than the rule does, to follow a response past its slip."""
        variables: dict[str, Value] = dict(zip(rule.registers, state, strict=True))
        assigned: list[tuple[Assignment, Value]] = []
        waiting = list(rule.body[::-1])
        while True:
            instruction = waiting.pop()
            self._spend(1)
            try:
                if isinstance(instruction, Assignment):
                    value = self.evaluate(instruction.value, variables)
                    variables[instruction.name] = value = instead.get(instruction.name, value) if instead else value
                    assigned.append((instruction, value))
                elif isinstance(instruction, Choice):
                    holds = self.evaluate(instruction.condition, variables)
                    waiting += (instruction.then if holds else instruction.otherwise)[::-1]
                elif isinstance(instruction, Recursion):
                    following = tuple([self.evaluate(argument, variables) for argument in instruction.arguments])
                    return Call(state, variables, tuple(assigned), following, None, instruction.arguments)
                else:
                    value = self.evaluate(instruction.value, variables)
                    return Call(state, variables, tuple(assigned), None, value, (instruction.value,))
            except RuleError as error:
                raise RuleError(str(error), instruction.line) from error

    def evaluate(self, expression: Expression, variables: Mapping[str, Value]) -> Value:
        if isinstance(expression, Constant):
            return expression.value
        if isinstance(expression, Variable):
            if expression.name not in variables:
                raise RuleError(f"{expression.name} has no value here")
            return variables[expression.name]
        name, operands = expression.operator, expression.operands
        if name not in ("and", "or", "if"):
            return self.apply(name, *[self.evaluate(operand, variables) for operand in operands])
        self._spend(1)
        first = self.evaluate(operands[0], variables)
        if name == "if":
            return self.evaluate(operands[1 if first else 2], variables)
        return self.evaluate(operands[1], variables) if bool(first) == (name == "and") else first

    def apply(self, name: str, *values: Value) -> Value:
        types = tuple([_TYPES[type(value)] for value in values])
        if types not in SIGNATURES.get(name, ()):
            raise RuleError(f"`{name}` cannot take {' and '.join(types)}")
        self._spend(_cost(name, values))
        try:
            result: Value = _OPERATORS[name](*values)
        except ZeroDivisionError as error:
            raise RuleError("division by zero") from error
        except IndexError as error:
            raise RuleError("the string has no such position") from error
        return result

    def _spend(self, work: int) -> None:
        if work > self._left:
            raise LimitError("MAX_RULE_WORK", self._allowance)
        self._left -= work


def execute(rule: Rule, inputs: Mapping[str, int]) -> Execution:
    """Raises `RuleError` where the rule fails, or does not halt within the bounds."""
    machine, calls = Machine(), list[Call]()
    try:
        state: State | None = machine.first_state(rule, inputs)
        while state is not None:
            if len(calls) == MAX_CALLS:
                raise LimitError("MAX_CALLS", MAX_CALLS)
            calls.append(call := machine.call(rule, state))
            state = call.next_state
    except LimitError as limit:
        raise RuleError(f"it does not halt within the bounds: {limit}") from limit
    return Execution(tuple(calls), as_text("" if call.returned is None else call.returned))


def as_text(value: Value) -> str:
    return value if isinstance(value, str) else digits_of(value)


def _cost(name: str, values: tuple[Value, ...]) -> int:
    first, last = values[0], values[-1]
    left = 8 * len(first) if isinstance(first, str) else first.bit_length()
    right = 8 * len(last) if isinstance(last, str) else last.bit_length()
    if name == "**" and isinstance(first, int) and isinstance(last, int):
        if last < 0:
            raise RuleError("a negative power is no whole number")
        left = right = (left * last + 1) // 2 if abs(first) > 1 else right
    elif left + right < 2048:
        return 1
    grows = name in ("*", "**") or (name == "+" and isinstance(first, str))
    if grows and left + right > (8 * MAX_DIGITS if isinstance(first, str) else MAX_BITS):
        raise LimitError("MAX_DIGITS", MAX_DIGITS)
    if name in ("//", "%"):  # Long division takes the length of the divisor times that of the quotient.
        return 1 + left // 2048 + right * max(left - right, 0) // 200_000
    return 1 + (left + right) // 2048 + (left * right // 200_000 if name in ("*", "**", "str()", "int()") else 0)


def _integer(value: Value) -> int:
    if isinstance(value, int):
        return value
    if not (written := _INTEGER.fullmatch(value)):
        raise RuleError(f"{value[:30]!r} is no whole number")
    return -whole(written[2]) if written[1] else whole(written[2])


_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "negative": operator.neg,
    "index": operator.getitem,
    "without_zeros": lambda text: text.lstrip("0"),
    "abs()": abs,
    "min()": min,
    "max()": max,
    "len()": len,
    "str()": as_text,
    "int()": _integer,
}
