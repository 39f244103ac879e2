"""Judges one claim of a trace's working against one call."""

from collections.abc import Mapping
from dataclasses import replace

from ....grammar.rules.nodes import Constant, Expression, Operation, Rule, RuleError, Value, Variable, names_in, parts
from ....grammar.traces.nodes import NEXT, Claim, Side
from ...formal.execution import Machine, as_text
from ...records import Status, Step
from .frames import Frame
from .quotes import Quotations
from .readings import Setting, doubt, sides_of
from .values import same, shown, written

_EQUALS = ("=", "==", "←", "none")
_LONGEST_READ = 400


class Claims:
    def __init__(self, rule: Rule, inputs: Mapping[str, int], result: str, machine: Machine) -> None:
        self._rule, self._machine, self._quotations = rule, machine, Quotations(rule)
        self._inputs, self._result = tuple(Constant(inputs[name]) for name in rule.inputs), result
        self._givens = {*self._quotations.constants, *inputs.values(), *map(as_text, inputs.values()), result, ""}

    def judge(self, claim: Claim, setting: Setting) -> list[Step]:
        """One step for each link. A number in prose gives a step only if it is none of the call's."""
        if claim.verdict is not None:
            return [self._condition(claim, setting)]
        if not claim.relations:
            return self._lone(claim, setting.frame)
        return [self._link(claim, index, setting) for index in range(len(claim.relations))]

    def _is_given(self, constant: Constant) -> bool:
        return constant.value in self._givens or (constant.digits or as_text(constant.value)) in self._givens

    def _stray_in(self, expression: Expression, frame: Frame) -> Constant | None:
        for part in parts(expression):
            if isinstance(part, Constant) and not self._is_given(part) and not frame.has(part):
                return part
        return None

    def _lone(self, claim: Claim, frame: Frame) -> list[Step]:
        expression = claim.sides[0].expression
        stray = self._stray_in(expression, frame)
        if isinstance(expression, Constant) and not stray and frame.may_be_called(claim.about, expression):
            return []
        step = Step(claim.start, claim.end, "proved", "working", written(expression)[:_LONGEST_READ])
        if isinstance(expression, Constant):
            if claim.mood == "imagined":
                return [_as(step, "assumed", "supposition")]
            misnamed = _as(step, "undecided", "stray_value", note=f"this is not the call's {claim.about}")
            return [_stray(step, stray) if stray else misnamed]
        if isinstance(expression, Operation) and expression.operator in ("call", "tuple"):
            return self._unfinished_state(expression, step, frame)
        if self._quotations.has(expression) and names_in(expression):
            return [_as(step, "assumed", "quotation")]
        if stray or (value := frame.value(expression)) is None or self._stray_in(Constant(value), frame):
            return [_as(step, "undecided", "working", note="no result is given, and the call has no such calculation")]
        return [step]

    def _unfinished_state(self, state: Operation, step: Step, frame: Frame) -> list[Step]:
        """`ADD(473 // 10, ...)`, the rule's own `ADD(A // 10, ...)`, or `ADD(473, 9)`."""
        operands, registers = state.operands, self._rule.registers
        if all(isinstance(each, Variable) for each in operands) and names_in(state) == registers[: len(operands)]:
            return []
        if self._quotations.has_call(operands):
            return [_as(step, "assumed", "quotation")]
        if len(operands) != len(registers):
            is_opening = operands == self._inputs
            return [step if is_opening else _as(step, "undecided", "unread", note="no whole state")]
        if all(
            frame.compare(its, Constant(value)) is True for its, value in zip(operands, frame.call.state, strict=True)
        ):
            return [step]
        if frame.is_base:
            return [_as(step, "undecided", "working", note="the base case makes no further call")]
        for register, operand in zip(registers, operands, strict=True):
            sides = Side(Variable(register + NEXT), step.start, step.start), Side(operand, step.start, step.end)
            link = self._link(Claim(sides, ("=",), role="outcome"), 0, Setting(frame, has_worked=True, is_bound=True))
            if link.status in ("refuted", "undecided"):
                return [link]
        return [step]

    def _condition(self, claim: Claim, setting: Setting) -> Step:
        test, frame = claim.sides[0].expression, setting.frame
        read = f"{written(test)[:_LONGEST_READ]} is {shown(bool(claim.verdict))}"
        step = Step(claim.start, claim.end, "proved", "condition", read)
        if not isinstance(holds := frame.value(test), bool):
            return _as(step, "undecided", "condition", note="it has no value in this call")
        if holds == claim.verdict or (setting.has_worked and frame.value_after(test) == claim.verdict):
            stray = None if self._quotations.may_suppose(test) else self._stray_in(test, frame)
            return _stray(step, stray) if stray else step
        if claim.mood != "asserted":
            return self._excused(step, test)
        if self._quotations.has(test) or not names_in(test) or claim.verdict:
            return _as(step, "refuted", "condition", expected=shown(holds), found=shown(not holds))
        return _as(step, "undecided", "condition", note="true, but the words after it may be about something else")

    def _link(self, claim: Claim, index: int, setting: Setting) -> Step:
        before, after, relation = claim.sides[index], claim.sides[index + 1], claim.relations[index]
        left, right = before.expression, after.expression
        read = f"{written(left)} {'=' if relation in ('none', '←') else relation} {written(right)}"[:_LONGEST_READ]
        rule = "comparison" if relation not in _EQUALS else "working" if names_in(left, right) else "arithmetic"
        step = Step(min(before.start, after.start), max(before.end, after.end), "proved", rule, read)
        if relation in ("=", "←") and self._quotations.defines(left, right) and not _goes_on(claim, index):
            return _as(step, "assumed", "quotation")
        test = left
        try:
            test = Operation("==" if relation in _EQUALS else relation, (left, right))
            readings, found = sides_of(claim, index, setting)
            holds = any(self._holds(each, relation, found) for each in readings)
        except RuleError as error:
            if self._is_open(claim, test, setting.frame) and self._quotations.may_suppose(test):
                return _as(step, "assumed", "supposition")
            return _as(step, "undecided", rule, note=str(error))
        if holds:
            return self._anchored(step, claim, index, setting)
        if self._is_open(claim, test, setting.frame):
            return self._excused(step, test)
        if relation in _EQUALS and self._is_its_own_plus(left, found):
            return _as(step, "proved", "result")
        if index == 0 and (why := doubt(claim, found, setting)):
            return _as(step, "undecided", rule, note=why)
        if relation not in _EQUALS:
            return _as(step, "refuted", rule, f"left {relation} right", f"{shown(readings[0])}, {shown(found)}")
        is_swapped = isinstance(left, Constant) and not isinstance(right, Constant) and not index
        expected, found = (found, readings[0]) if is_swapped else (readings[0], found)
        return _as(step, "refuted", rule, shown(expected), shown(found))

    def _holds(self, left: Value, relation: str, right: Value) -> bool:
        if relation in (*_EQUALS, "!="):
            return same(left, right) == (relation != "!=")
        return bool(self._machine.apply(relation, left, right))

    def _is_open(self, claim: Claim, test: Expression, frame: Frame) -> bool:
        """Whether the response may not be asserting a link."""
        if claim.relations[0] == "none":  # Its "no" is the claim itself.
            return claim.mood in ("supposed", "imagined")
        if claim.mood == "tested" or (claim.mood == "cited" and not frame.is_base):
            return self._quotations.has(test)
        return claim.mood in ("supposed", "imagined", "negated")

    def _excused(self, step: Step, test: Expression) -> Step:
        if self._quotations.may_suppose(test):
            return _as(step, "assumed", "supposition")
        return _as(step, "undecided", step.rule, note="false, but the response may not be asserting it")

    def _is_its_own_plus(self, left: Expression, found: Value) -> bool:
        """A rule that asks to "add" gives `A + B` its own meaning."""
        is_sum = len(self._inputs) == 2 and left == Operation("+", self._inputs)
        return is_sum and self._rule.text.startswith("Add ") and same(found, self._result)

    def _anchored(self, step: Step, claim: Claim, index: int, setting: Setting) -> Step:
        """A true link must also be made of the call's own numbers: `T = 4 + 8` is no way to add 3 and 9."""
        frame, head = setting.frame, claim.sides[0].expression
        is_aside = not setting.is_bound or claim.mood in ("imagined", "negated", "tested")
        if is_aside and not names_in(*(side.expression for side in claim.sides)):
            return step
        if claim.relations[index] not in _EQUALS:
            compared = Operation(
                claim.relations[index], tuple(side.expression for side in claim.sides[index : index + 2])
            )
            stray = None if self._quotations.may_suppose(compared) else self._stray_in(compared, frame)
            return _stray(step, stray) if stray else step
        models = frame.definitions(head.name) if isinstance(head, Variable) else [head] if names_in(head) else []
        for side in claim.sides[index + bool(index) : index + 2]:
            expression = side.expression
            stray = self._stray_in(expression, frame)
            for model in models if isinstance(expression, Operation) and expression is not head else ():
                values = frame.compare(expression, model)
                if isinstance(values, tuple) and (stray or not _may_be_another(expression)):
                    note = f"the rule's {written(model)} has other operands"
                    return _as(step, "refuted", "operand", shown(values[0]), shown(values[1]), note)
            if stray and expression not in self._inputs:
                return _stray(step, stray)
            if not models and isinstance(expression, Operation) and not index and frame.misfits(expression):
                return _as(step, "undecided", step.rule, note="true, but the call has no such calculation")
        return step


def _goes_on(claim: Claim, index: int) -> bool:
    """A line of the rule that the response goes on to work out is a claim about this call."""
    return index + 1 < len(claim.relations) and claim.relations[index + 1] in _EQUALS and claim.mood == "asserted"


def _may_be_another(expression: Expression) -> bool:
    """`10 - 3` and `18 + 4` have the form of a rule's line, but may be a later stage of it."""
    is_pair = isinstance(expression, Operation) and all(isinstance(each, Constant) for each in expression.operands)
    return is_pair and isinstance(expression, Operation) and expression.operator in ("+", "-")


def _as(
    step: Step,
    status: Status,
    rule: str,
    expected: str | None = None,
    found: str | None = None,
    note: str | None = None,
) -> Step:
    return replace(step, status=status, rule=rule, expected=expected, found=found, note=note)


def _stray(step: Step, constant: Constant) -> Step:
    return _as(step, "undecided", "stray_value", note=f"{written(constant)} is none of this call's values")
