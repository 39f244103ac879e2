"""What the two sides of a link stand for. A register's bare name may mean this call's value or the next one's."""

from typing import NamedTuple

from ....grammar.rules.nodes import Constant, Expression, Operation, RuleError, Value, Variable, names_in
from ....grammar.traces.nodes import ENTRY, NEXT, PREFIX, RESULT, Claim
from ...steps.findings import FRAGMENT
from .frames import Frame
from .values import same, shown

_ANOTHER_VALUE = "the words may name another of the call's values"


class Setting(NamedTuple):
    """The call that a claim is held against, and how far its working has come."""

    frame: Frame
    has_worked: bool
    """Once it has, `C = 1` gives the next call's register, and no longer this one's."""
    is_bound: bool
    """The claim stands between two states, so that even its plain arithmetic must be about this call."""


def sides_of(claim: Claim, index: int, setting: Setting) -> tuple[list[Value], Value]:
    """What the left side may stand for, the likeliest first, and the value of the right. Raises `RuleError`."""
    frame, head = setting.frame, claim.sides[0].expression
    left, right = claim.sides[index].expression, claim.sides[index + 1].expression
    if isinstance(right, Operation) and right.operator == "remainder":
        return _division(left, right, frame)
    is_text = isinstance(head, Variable) and isinstance(frame.variables.get(head.name), str)
    if head == Variable(RESULT):  # `return 473 + 9` adds, though the rule returns a string.
        is_text = is_text and not any(isinstance(side.expression, Operation) for side in claim.sides)
    readings = _readings(left.name, claim, index, setting) if isinstance(left, Variable) else []
    readings = readings or [frame.evaluate(left, text=is_text)]
    is_text = is_text or (isinstance(readings[0], str) and isinstance(right, Constant))
    return readings, frame.evaluate(right, text=is_text)


def _division(left: Expression, right: Operation, frame: Frame) -> tuple[list[Value], Value]:
    if not isinstance(left, Operation) or left.operator not in ("/", "//"):
        raise RuleError("only a division has a remainder")
    expected = [frame.evaluate(Operation(operator, left.operands)) for operator in ("//", "%")]
    found = [frame.evaluate(each) for each in right.operands]
    if expected == found:
        return [True], True
    return [" remainder ".join(map(shown, expected))], " remainder ".join(map(shown, found))


def _readings(name: str, claim: Claim, index: int, setting: Setting) -> list[Value]:
    frame, right, relation = setting.frame, claim.sides[index + 1].expression, claim.relations[index]
    call, variables = frame.call, frame.variables
    # The rule's last words, "with leading zeros removed", are often left to the prose.
    returned = names_in(*call.outcome) if frame.is_base else ()
    if name == RESULT:
        on_entry = [variables[right.name]] if isinstance(right, Variable) and right.name in returned else []
        return [variables[RESULT], *(call.variables[each] for each in returned), *on_entry]
    if name not in frame.registers:
        return [value for line, value in call.assigned[::-1] if line.name == name]
    old, new = variables[name], variables[name + NEXT]
    if frame.is_base:
        return [new, *([old] if relation != "←" else []), *([variables[RESULT]] if name in returned else [])]
    if index:
        return [old]
    if relation == "none" and setting.has_worked and claim.role == "outcome":
        return [new]
    if relation not in ("=", "←"):
        return [old, new] if setting.has_worked or relation == "none" else [old]
    if relation == "←" or not (isinstance(right, Constant) or right == Variable(name)):
        return [new] if claim.role != "reason" else [new, old]
    if not setting.has_worked or not isinstance(right, Constant) or claim.role == "reason":
        return [old]
    # A slip can turn one carry into the other, but hardly one long value.
    is_remark = claim.worded and claim.role != "outcome" and (isinstance(old, str) or old > 9)
    return [new, old] if is_remark else [new]


def doubt(claim: Claim, found: Value, setting: Setting) -> str | None:
    """Why a first link that is false may have been misread."""
    head, frame = claim.sides[0].expression, setting.frame
    if claim.doubtful or claim.relations[0] == "none" or head == Variable(PREFIX):
        return FRAGMENT
    if not isinstance(head, Variable):
        return None
    name = head.name.rstrip(NEXT + ENTRY)
    is_of_call = len(claim.sides) == 2 and isinstance(found, int) and frame.has(Constant(found))
    if is_of_call and name in frame.registers and found not in (0, 1):  # As in "digit A = 6".
        return _ANOTHER_VALUE
    if claim.role == "outcome" and setting.has_worked:
        return None
    if name in frame.registers and any(same(frame.variables[name + time], found) for time in (NEXT, ENTRY)):
        return f"it holds for {name} at another moment of the call"
    return _ANOTHER_VALUE if is_of_call and claim.worded and name not in (*frame.registers, RESULT) else None
