"""What a response may say of a rule without asserting it of any call: the rule's own lines and conditions."""

from collections import defaultdict

from ....grammar.rules.nodes import (
    Assignment,
    Constant,
    Expression,
    Operation,
    Recursion,
    Return,
    Rule,
    Value,
    Variable,
    instructions,
    names_in,
    parts,
)
from ....grammar.traces.nodes import ENTRY, NEXT, RESULT
from .values import rule_expressions


class Quotations:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._expressions = rule, set(rule_expressions(rule))
        self.constants: set[Value] = {each.value for each in self._expressions if isinstance(each, Constant)} | {0, 1}
        self._calls = {rule.start.arguments}
        self._definitions: defaultdict[str, set[Expression]] = defaultdict(set)
        for line in instructions(rule.body):
            if isinstance(line, Assignment):
                self._definitions[line.name].add(line.value)
            elif isinstance(line, Return):
                self._definitions[RESULT].update(parts(line.value))
            elif isinstance(line, Recursion):
                self._calls.add(line.arguments)
                for register, argument in zip(rule.registers, line.arguments, strict=True):
                    self._definitions[register].add(argument)
        self._initial: dict[Expression, Expression] = dict(
            zip(map(Variable, rule.registers), rule.start.arguments, strict=True)
        )

    def has(self, expression: Expression) -> bool:
        return isinstance(expression, Operation) and expression in self._expressions

    def has_call(self, arguments: tuple[Expression, ...]) -> bool:
        return arguments in self._calls and bool(names_in(*arguments))

    def defines(self, left: Expression, right: Expression) -> bool:
        """`T = A % 10 + B % 10 + C` and `A = A // 10` are the rule's own words, whatever the call."""
        if not isinstance(left, Variable) or not names_in(right):
            return False
        name = left.name.rstrip(NEXT + ENTRY)
        return right in self._definitions.get(name, ()) or (right == left and name not in self._rule.registers)

    def may_suppose(self, test: Expression) -> bool:
        """Whether a condition only says which way the rule goes. A false sum does not escape by starting with "if"."""
        if not isinstance(test, Operation) or len(test.operands) != 2:
            return False
        if test.operator in ("and", "or"):
            return all(map(self.may_suppose, test.operands))
        left, right = test.operands
        if not isinstance(right, Constant) or not (isinstance(left, Variable) or self.has(left)):
            return self.has(test)
        if test.operator not in ("==", "!="):
            return right.value in self.constants or (isinstance(right.value, int) and right.value + 1 in self.constants)
        if isinstance(left, Variable) and left.name not in self._rule.registers:
            return right.value in self.constants
        return self.has(Operation("==", test.operands)) or self._initial.get(left) == right or self._flags(left, right)

    def _flags(self, left: Expression, right: Constant) -> bool:
        """A register that starts at 0, as a carry does, may be supposed to be 1."""
        return self._initial.get(left) == Constant(0) and right.value == 1
