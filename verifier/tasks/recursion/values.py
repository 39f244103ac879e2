"""The values of a trace's expressions. A response often leaves the quotes off a string, or puts them on a number."""

import re
from collections.abc import Callable, Mapping

from ....grammar.rules.nodes import (
    Assignment,
    Constant,
    Expression,
    Operation,
    Rule,
    RuleError,
    State,
    Value,
    Variable,
    expressions_of,
    instructions,
    parts,
)
from ....grammar.tokens.numerals import whole
from ....grammar.traces.nodes import Vocabulary
from ...formal.execution import Machine, as_text

_ROLE = re.compile(r"\b(\w+) is (?:an?|the) (carry|borrow)\b")
_PLAIN_NUMBER = re.compile("0|[1-9][0-9]*")
_LONGEST_SHOWN = 80
_SPELLED = {"negative": "-{}", "not": "not {}", "index": "{}[{}]", "remainder": "{} remainder {}"}
_BINDING = {"or": 0, "and": 1, "+": 3, "-": 3, "*": 4, "/": 4, "//": 4, "%": 4, "**": 5}


def rule_expressions(rule: Rule) -> list[Expression]:
    """Every expression in the rule, and every part of one."""
    wholes = [each for line in (*instructions(rule.body), rule.start) for each in expressions_of(line)]
    return [part for each in wholes for part in parts(each)]


def vocabulary_of(rule: Rule, first: State) -> Vocabulary:
    """The rule's English may give a register a word: "C is a carry bit". A local `D` is also "the digit"."""
    assigned = {line.name for line in instructions(rule.body) if isinstance(line, Assignment)}
    variables = frozenset(rule.registers) | assigned
    words = {word: name for name, word in _ROLE.findall(rule.text) if name in rule.registers}
    if "D" in variables - set(rule.registers):
        words["digit"] = "D"
    strings = frozenset(name for name, value in zip(rule.registers, first, strict=True) if isinstance(value, str))
    texts = [
        each.value for each in rule_expressions(rule) if isinstance(each, Constant) and isinstance(each.value, str)
    ]
    alphabet = "".join(sorted({character for text in texts for character in text if not character.isalnum()}))
    return Vocabulary(rule.name, rule.registers, strings, variables, tuple(sorted(words.items())), alphabet)


def like(constant: Constant, model: Value) -> Value:
    """The constant as a string if the model is one, and otherwise as a number if it can be."""
    value = constant.value
    if isinstance(model, str):
        return value if isinstance(value, str) else constant.digits or as_text(value)
    return whole(value) if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value) else value


def same(first: Value, second: Value) -> bool:
    return first == second if type(first) is type(second) else as_text(first) == as_text(second)


def value_of(
    expression: Expression,
    variables: Mapping[str, Value],
    machine: Machine,
    divides: Callable[[Value, Value], bool],
    *,
    text: bool = False,
) -> Value:
    """With `text` a sum joins strings, as it does anyway where one of its terms is a string.

    `divides` says whether `a / b` is the rule's own whole division; any other must come out even.
    """
    if isinstance(expression, Constant):
        return like(expression, "") if text else expression.value
    if isinstance(expression, Variable):
        return machine.evaluate(expression, variables)
    operator = expression.operator
    if operator == "+":
        terms = terms_of(expression, "+")
        values = [value_of(term, variables, machine, divides) for term in terms]
        if text or any(isinstance(value, str) for value in values):
            pairs = zip(terms, values, strict=True)
            values = [like(term, "") if isinstance(term, Constant) else as_text(value) for term, value in pairs]
        total = values[0]
        for value in values[1:]:
            total = machine.apply("+", total, value)
        return total
    values = [value_of(operand, variables, machine, divides) for operand in expression.operands]
    if operator in ("and", "or") and all(isinstance(value, bool) for value in values):
        return all(values) if operator == "and" else any(values)
    if operator in ("==", "!="):
        return same(*values) == (operator == "==")
    if operator == "/":
        if machine.apply("%", *values) and not divides(*values):
            raise RuleError("the division leaves a remainder, and the rule has only whole numbers")
        operator = "//"
    return machine.evaluate(Operation(operator, tuple(map(Constant, values))), variables)


def terms_of(expression: Expression, operator: str) -> list[Expression]:
    """The terms of a sum, or the factors of a product, however it is bracketed."""
    if isinstance(expression, Operation) and expression.operator == operator:
        return [term for operand in expression.operands for term in terms_of(operand, operator)]
    return [expression]


def shown(value: Value) -> str:
    """A value for a reader. Where it is long, both its ends."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST_SHOWN:
        # Writing out all of it would cost time quadratic in its length, at every step.
        return f"…{abs(value) % 10**20:020}"
    text = value if isinstance(value, str) else str(value)
    text = text if len(text) <= _LONGEST_SHOWN else f"{text[:20]}…{text[-20:]}"
    return f'"{text}"' if isinstance(value, str) else text


def written(expression: Expression, within: int = -1) -> str:
    """In the notation of rules."""
    if isinstance(expression, Constant):
        return expression.digits if 0 < len(expression.digits) <= _LONGEST_SHOWN else shown(expression.value)
    if isinstance(expression, Variable):
        return expression.name.rstrip("@")
    operator, operands = expression.operator, expression.operands
    if operator in _SPELLED:
        return _SPELLED[operator].format(*(written(each, 4) for each in operands))
    if operator[-1] == ")" or operator in ("call", "tuple"):
        return f"{operator[:-2] * (operator[-1] == ')')}({', '.join(map(written, operands))})"
    binding = _BINDING.get(operator, 2)
    text = f"{written(operands[0], binding - 1)} {operator} {written(operands[-1], binding)}"
    return f"({text})" if binding <= within else text
