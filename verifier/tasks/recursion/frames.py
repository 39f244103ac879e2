"""One call as a trace's working sees it: what each name stands for, and which numbers and sums belong to it."""

from contextlib import suppress
from functools import cached_property
from itertools import combinations

from ....grammar.rules.nodes import (
    Choice,
    Constant,
    Expression,
    Operation,
    Rule,
    RuleError,
    Value,
    Variable,
    instructions,
    parts,
)
from ....grammar.traces.nodes import ENTRY, NEXT, PREFIX, RESULT, Topic
from ...formal.execution import Call, Machine, as_text
from .values import like, same, terms_of, value_of

_OPERATOR_OF = {"digits": "%", "remainder": "%", "quotient": "//"}
_MOST_TERMS = 5
_SHORT_BITS = 2_000

Comparison = bool | tuple[Value, Value]
"""Whether two expressions agree; where they have one form but differ in an operand, its two values."""


class Frame:
    def __init__(self, rule: Rule, call: Call, machine: Machine, result: str) -> None:
        self.call, self.registers, self.is_base = call, rule.registers, call.next_state is None
        self._rule, self._machine = rule, machine
        entry = dict(zip(rule.registers, call.state, strict=True))
        after = call.next_state or tuple(call.variables[register] for register in rule.registers)
        self.variables: dict[str, Value] = {**call.variables, **entry}
        self.variables[RESULT] = result if call.returned is None else call.returned
        for (register, old), new in zip(entry.items(), after, strict=True):
            self.variables[register + ENTRY], self.variables[register + NEXT] = old, new
            if isinstance(old, str) and isinstance(new, str) and new.endswith(old) and new != old:
                self.variables[PREFIX] = new.removesuffix(old)

    def evaluate(self, expression: Expression, *, text: bool = False) -> Value:
        return value_of(expression, self.variables, self._machine, self._divides, text=text)

    def value(self, expression: Expression) -> Value | None:
        try:
            return self.evaluate(expression)
        except RuleError:
            return None

    def value_after(self, expression: Expression) -> Value | None:
        """Once the registers are those of the next call."""
        with suppress(RuleError):
            following = {register: self.variables[register + NEXT] for register in self.registers}
            return value_of(expression, self.variables | following, self._machine, self._divides)
        return None

    def _divides(self, dividend: Value, divisor: Value) -> bool:
        divisions = (each.operands for each in self._calculations if each.operator in ("//", "%"))
        return any((self.value(top), self.value(bottom)) == (dividend, divisor) for top, bottom in divisions)

    def definitions(self, name: str) -> list[Expression]:
        """The expressions by which the call gives a variable, or a register's next value."""
        name = name.removesuffix(NEXT)
        found = [line.value for line, _ in self.call.assigned if line.name == name]
        if name in self.registers and not self.is_base:
            found.append(self.call.outcome[self.registers.index(name)])
        return found[-1:]

    @cached_property
    def _calculations(self) -> list[Operation]:
        """Those that the call makes, with their parts."""
        wholes = [*(line.value for line, _ in self.call.assigned), *self.call.outcome]
        wholes += [line.condition for line in instructions(self._rule.body) if isinstance(line, Choice)]
        return [part for each in wholes for part in parts(each) if isinstance(part, Operation)]

    def has(self, constant: Constant) -> bool:
        """Whether a number or a string occurs in the call."""
        value = constant.value
        if value in self.variables.values() or value in self._values:
            return True
        return isinstance(value, int) and (-value in self._values or (constant.digits or None) in self._values)

    @cached_property
    def _values(self) -> set[Value | None]:
        """What anyone who works the call through may meet on the way."""
        found: list[Value | None] = [*self.variables.values(), *self.call.variables.values()]
        for calculation in self._calculations:
            operands = [self.value(operand) for operand in calculation.operands]
            found += [self.value(calculation), *operands]
            numbers = [each for each in operands if type(each) is int]
            if calculation.operator in ("//", "%") and len(numbers) == 2 and numbers[1]:
                quotient = self._machine.apply("//", *numbers)
                multiple = self._machine.apply("*", quotient, numbers[1])
                found += [quotient, self._machine.apply("-", numbers[0], multiple)]
                found += [] if isinstance(calculation.operands[1], Constant) else [multiple]  # As in long division.
            elif calculation.operator in ("+", "-"):
                terms = self._signed_terms(calculation)
                found += [sum(some) for size in range(2, len(terms)) for some in combinations(terms, size)]
        values = [each for each in found if each is not None and not isinstance(each, bool)]
        return {*values, *(as_text(each) for each in values if type(each) is int and each.bit_length() < _SHORT_BITS)}

    def may_be_called(self, topic: Topic, constant: Constant) -> bool:
        """Whether a value is what the words call it. Where the call has no such thing, they may mean anything."""
        if topic in ("", "count"):
            return True
        if topic in _OPERATOR_OF:
            values = [self.value(each) for each in self._calculations if each.operator == _OPERATOR_OF[topic]]
        elif topic == "total":
            values = [value for line, value in self.call.assigned if _is_total(line.value)]
        else:
            strings = [register for register in self.registers if isinstance(self.variables[register], str)]
            values = [self.variables[register + time] for register in strings for time in (ENTRY, NEXT)]
            values += [self.variables[PREFIX]] if PREFIX in self.variables else []
        if not values and not self.is_base:
            return True
        return any(each is not None and like(constant, each) == each for each in (*values, self.variables[RESULT]))

    def _signed_terms(self, expression: Expression) -> list[int]:
        if isinstance(expression, Operation) and expression.operator in ("+", "-"):
            left, right = map(self._signed_terms, expression.operands)
            return [*left, *(term if expression.operator == "+" else -term for term in right)][:_MOST_TERMS]
        return [value] if type(value := self.value(expression)) is int else []

    def misfits(self, written: Operation) -> bool:
        """Whether a calculation with no name has the form of some of the call's, and the operands of none."""
        if written.operator not in ("//", "%") and len(terms_of(written, written.operator)) < 3:
            return False  # Any two of the call's values may be added on the way.
        outcomes = [self.compare(written, each) for each in self._calculations]
        return any(outcomes) and not any(outcome is True for outcome in outcomes)

    def compare(self, written: Expression, model: Expression) -> Comparison:
        """Whether an expression is the model with values put in."""
        written = _without_conversion(written)
        if not isinstance(written, Operation):
            expected, found = self.value(model), self.value(written)
            if expected is None or found is None:
                return False
            is_unquoted = isinstance(written, Constant) and written.digits == expected != ""
            return is_unquoted or same(expected, found) or (expected, found)
        model = _without_conversion(model)
        if isinstance(model, Variable) and model.name not in self.registers:
            model = next(iter(self.definitions(model.name)), model)
        if not isinstance(model, Operation) or written.operator.rstrip("/") != model.operator.rstrip("/"):
            return False
        commutes = model.operator in ("+", "*")
        mine, its = (terms_of(each, each.operator) if commutes else list(each.operands) for each in (written, model))
        if len(mine) != len(its):
            return False
        outcomes = [self.compare(term, other) for term, other in zip(mine, its, strict=True)]
        if commutes and any(each is not True for each in outcomes) and type(self.value(model)) is int:
            outcomes = self._in_any_order(mine, its)
        return all(outcomes) and next((each for each in outcomes if each is not True), True)

    def _in_any_order(self, mine: list[Expression], its: list[Expression]) -> list[Comparison]:
        unmatched = []
        for term in mine:
            match = next((each for each in its if self.compare(term, each) is True), None)
            if match is None:
                unmatched.append(term)
            else:
                its.remove(match)
        return [self.compare(term, other) for term, other in zip(unmatched, its, strict=True)]


def _is_total(expression: Expression) -> bool:
    return isinstance(expression, Operation) and expression.operator in ("+", "-")


def _without_conversion(expression: Expression) -> Expression:
    is_conversion = isinstance(expression, Operation) and expression.operator == "str()"
    return expression.operands[0] if isinstance(expression, Operation) and is_conversion else expression
