"""Checks a rule before it runs: every name has a value, every operator fits its operands, every path returns."""

from ...grammar.rules.nodes import (
    Assignment,
    Choice,
    Constant,
    Expression,
    Instruction,
    Recursion,
    Rule,
    RuleError,
    Variable,
)

NUMBER, STRING, TRUTH = "a number", "a string", "a condition"

_Scope = dict[str, str]
SIGNATURES: dict[str, dict[tuple[str, ...], str]] = {
    "+": {(NUMBER, NUMBER): NUMBER, (STRING, STRING): STRING},
    **{operator: {(NUMBER, NUMBER): NUMBER} for operator in ("-", "*", "//", "%", "**", "min()", "max()")},
    **{operator: {(NUMBER, NUMBER): TRUTH} for operator in ("<", "<=", ">", ">=")},
    **{operator: {(NUMBER, NUMBER): TRUTH, (STRING, STRING): TRUTH} for operator in ("==", "!=")},
    "and": {(TRUTH, TRUTH): TRUTH},
    "or": {(TRUTH, TRUTH): TRUTH, (STRING, STRING): STRING},
    "not": {(TRUTH,): TRUTH},
    "if": {(TRUTH, NUMBER, NUMBER): NUMBER, (TRUTH, STRING, STRING): STRING},
    "negative": {(NUMBER,): NUMBER},
    "abs()": {(NUMBER,): NUMBER},
    "str()": {(NUMBER,): STRING, (STRING,): STRING},
    "int()": {(STRING,): NUMBER, (NUMBER,): NUMBER},
    "len()": {(STRING,): NUMBER},
    "index": {(STRING, NUMBER): STRING},
    "without_zeros": {(STRING,): STRING},
}


def check_types(rule: Rule) -> None:
    """Raises `RuleError`. Inputs are numbers, and a register keeps the type that the first call gives it."""
    inputs, line = dict.fromkeys(rule.inputs, NUMBER), rule.start.line
    if len(rule.start.arguments) != len(rule.registers):
        raise RuleError(f"{rule.name} takes {len(rule.registers)} values, not {len(rule.start.arguments)}", line)
    if rule.requirement and _type_of(rule.requirement, inputs, rule, line) != TRUTH:
        raise RuleError("`where` needs a condition", line)
    types = [_value_type(argument, inputs, rule, line) for argument in rule.start.arguments]
    if _after(rule.body, dict(zip(rule.registers, types, strict=True)), rule) is not None:
        raise RuleError("the procedure can end without a `return`", rule.body[-1].line)


def _after(block: tuple[Instruction, ...], scope: _Scope, rule: Rule) -> _Scope | None:
    """The names that surely have a value after the block; None if it always returns."""
    left: _Scope | None = dict(scope)
    for instruction in block:
        if left is None:
            raise RuleError("this line is never reached", instruction.line)
        left = _after_one(instruction, left, rule)
    return left


def _after_one(instruction: Instruction, scope: _Scope, rule: Rule) -> _Scope | None:
    line = instruction.line
    if isinstance(instruction, Assignment):
        found = _value_type(instruction.value, scope, rule, line)
        if scope.setdefault(instruction.name, found) != found:
            raise RuleError(f"{instruction.name} is {scope[instruction.name]}, and cannot become {found}", line)
        return scope
    if isinstance(instruction, Choice):
        if _type_of(instruction.condition, scope, rule, line) != TRUTH:
            raise RuleError("`if` needs a condition", line)
        then, otherwise = _after(instruction.then, scope, rule), _after(instruction.otherwise, scope, rule)
        if then is None or otherwise is None:
            return then or otherwise
        return {name: kind for name, kind in then.items() if otherwise.get(name) == kind}
    if isinstance(instruction, Recursion):
        if len(instruction.arguments) != len(rule.registers):
            raise RuleError(f"{rule.name} takes {len(rule.registers)} values, not {len(instruction.arguments)}", line)
        for register, argument in zip(rule.registers, instruction.arguments, strict=True):
            if (found := _type_of(argument, scope, rule, line)) != scope[register]:
                raise RuleError(f"{register} is {scope[register]}, and cannot become {found}", line)
    else:
        _value_type(instruction.value, scope, rule, line)
    return None


def _value_type(expression: Expression, scope: _Scope, rule: Rule, line: int) -> str:
    if (found := _type_of(expression, scope, rule, line)) == TRUTH:
        raise RuleError("a number or a string is needed here, not a condition", line)
    return found


def _type_of(expression: Expression, scope: _Scope, rule: Rule, line: int) -> str:
    if isinstance(expression, Constant):
        return STRING if isinstance(expression.value, str) else NUMBER
    if isinstance(expression, Variable):
        if expression.name not in scope:
            raise RuleError(f"{expression.name} may have no value here", line)
        return scope[expression.name]
    operator = expression.operator
    if operator == f"{rule.name}()":
        raise RuleError(f"a call of {rule.name} must be the whole of a `return`", line)
    if operator not in SIGNATURES:
        raise RuleError(f"there is no function {operator}", line)
    types = tuple(_type_of(operand, scope, rule, line) for operand in expression.operands)
    if types not in SIGNATURES[operator]:
        raise RuleError(f"`{operator}` cannot take {' and '.join(types)}", line)
    return SIGNATURES[operator][types]
