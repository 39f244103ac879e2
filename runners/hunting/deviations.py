"""The ways to deviate from a rule. Each gives another rule that can be executed, and most fit a user's own rule too."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...grammar.rules.nodes import (
    Assignment,
    Choice,
    Constant,
    Expression,
    Instruction,
    Operation,
    Recursion,
    Rule,
    State,
    Variable,
    instructions,
    names_in,
)
from ...verifier.formal.rulebook import BUILT_IN, load_rule
from ...verifier.tasks.recursion.values import carries_of

_ZERO, _ONE = Constant(0), Constant(1)
_PLUS = "follows plus where quus was asked"

# Mistakes that belong to one built-in rule: the rule that is followed instead, or a change to the text.
_OTHER_RULES = {
    "add": [("follows quus where plus was asked", "quus")],
    "quus": [(_PLUS, "add")],
    "subtract": [("adds where it should subtract", "add")],
}
_REWRITES = {
    "add": [
        ("writes a column's whole total", "D = T % 10", "D = T"),
        ("writes the carry and carries the digit", "T // 10, str(D)", "D, str(T // 10)"),
    ],
    "quus": [(_PLUS, "T = 5 + C", "T = X + Y + C"), ("takes 57 to be below 57", "< 57", "<= 57")],
    "subtract": [
        ("takes the smaller digit from the larger", "(A % 10) - (B % 10) - C", "abs(A % 10 - B % 10)"),
        ("adds the borrow", "(B % 10) - C", "(B % 10) + C"),
    ],
    "multiply": [
        ("adds the carry before multiplying", "(A % 10) * B + C", "(A % 10 + C) * B"),
        ("writes a column's whole total", "D = T % 10", "D = T"),
    ],
    "gcd": [("takes the quotient for the remainder", "A % B", "A // B"), ("returns B", "return A", "return B")],
}


class Slip(NamedTuple):
    name: str
    edit: Callable[[Rule], Rule]


def built_in_name(rule: Rule) -> str | None:
    name = rule.name.lower()
    return name if name in BUILT_IN and rule == load_rule(name) else None


def counters(rule: Rule) -> set[str]:
    """The registers that the first condition tests, which in most rules is the one that ends them."""
    conditions = [line.condition for line in instructions(rule.body) if isinstance(line, Choice)]
    return set(names_in(*conditions[:1])) & set(rule.registers)


def slips_of(rule: Rule, first: State) -> list[Slip]:
    """Those that replace the whole rule come first, so that the others can be applied after them."""
    name, words = built_in_name(rule) or "", carries_of(rule)
    slips = [_instead(said, other) for said, other in _OTHER_RULES.get(name, ())]
    slips += [_instead(said, load_rule(name).text.replace(old, new)) for said, old, new in _REWRITES.get(name, ())]
    for at, register in enumerate(rule.registers):
        if register in words:
            slips += _of_a_carry(at, Variable(register), words[register])
        elif register not in counters(rule):
            slips.append(_passing(f"never updates {register}", at, Variable(register)))
        if isinstance(first[at], str):
            slips += _of_a_string(at, Variable(register))
    return [slip for slip in slips if slip.edit(rule) != rule]


def _instead(name: str, other: str) -> Slip:
    return Slip(name, lambda _: load_rule(other))


def _of_a_carry(at: int, carry: Variable, word: str) -> Iterator[Slip]:
    def without(expression: Expression) -> Expression:
        if isinstance(expression, Operation):
            return Operation(expression.operator, tuple(map(without, expression.operands)))
        return _ZERO if expression == carry else expression

    def unused(line: Instruction) -> Instruction:
        return replace(line, value=without(line.value)) if isinstance(line, Assignment) else line

    def untested(line: Instruction) -> Instruction:
        return replace(line, condition=without(line.condition)) if isinstance(line, Choice) else line

    yield _passing(f"drops the {word}", at, _ZERO)
    yield _passing(f"always has a {word} of 1", at, _ONE)
    yield _passing(f"never clears the {word}", at, lambda new: Operation("max()", (new, carry)))
    yield _each_line(f"notes the {word} but leaves it out of the next column", unused)
    yield _each_line(f"forgets the last {word}", untested)


def _of_a_string(at: int, string: Variable) -> Iterator[Slip]:
    def joining(name: str, join: Callable[[Expression], Expression]) -> Slip:
        def changed(new: Expression) -> Expression:
            match new:
                case Operation("+", (front, rest)) if rest == string:
                    return join(front)
            return new

        return _passing(name, at, changed)

    yield joining("always prepends 0", lambda _: Operation("+", (Constant("0"), string)))
    yield joining("appends where it should prepend", lambda front: Operation("+", (string, front)))
    yield joining(f"keeps only the newest part of {string.name}", lambda front: front)


def _passing(name: str, at: int, argument: Expression | Callable[[Expression], Expression]) -> Slip:
    """Passes another value to the register at this place, in every recursive call."""

    def change(line: Instruction) -> Instruction:
        if not isinstance(line, Recursion):
            return line
        new = argument(line.arguments[at]) if callable(argument) else argument
        return replace(line, arguments=(*line.arguments[:at], new, *line.arguments[at + 1 :]))

    return _each_line(name, change)


def _each_line(name: str, change: Callable[[Instruction], Instruction]) -> Slip:
    def changed(block: tuple[Instruction, ...]) -> tuple[Instruction, ...]:
        return tuple(
            change(replace(line, then=changed(line.then), otherwise=changed(line.otherwise)))
            if isinstance(line, Choice)
            else change(line)
            for line in block
        )

    return Slip(name, lambda rule: replace(rule, body=changed(rule.body)))
