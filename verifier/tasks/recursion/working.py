"""Decides which call each claim of a trace's working is about, and has it judged against that call."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from ....grammar.english.cues import Cues
from ....grammar.rules.nodes import Constant, Operation, Rule, RuleError, Value, Variable, names_in
from ....grammar.traces.nodes import ENTRY, NEXT, PREFIX, RESULT, Claim
from ...formal.execution import Call, Execution, Machine, as_text
from ...records import Step
from .claims import Claims
from .frames import Frame
from .readings import Setting
from .states import Placed
from .values import like

Lag = Literal["none", "line", "block"]
"""How much of the working after a state shows how that state came about, rather than what follows from it."""

_SOON = 800
"""Characters within which a slip may be admitted and mended."""
_MOST_SEARCHED = 24
"""Calls, for a claim that fits neither the present one nor the next."""
_MOST_SEARCHES = 60


def faults(steps: Sequence[Step]) -> int:
    return sum(2 if step.status == "refuted" else step.status == "undecided" for step in steps)


class Working:
    """One pass over a trace. The last state shown says which call a claim is about."""

    def __init__(
        self, text: str, rule: Rule, inputs: Mapping[str, int], execution: Execution, machine: Machine, lag: Lag
    ) -> None:
        self._text, self._rule, self._calls, self._machine, self._lag = text, rule, execution.calls, machine, lag
        self._result, self._claims = execution.result, Claims(rule, inputs, execution.result, machine)
        self._counts = {len(each) for each in (*map(as_text, inputs.values()), self._result)}
        self._counts |= {len(self._calls), len(self._calls) - 1}
        self._frames: dict[int, Frame] = {}
        self._labelled: dict[int | None, Placed] = {}
        self._steps, self._slips, self._searches = list[Step](), list[tuple[int, Claim]](), 0
        self._is_complete = False
        self._enter(None, None, None)

    def check(self, items: Sequence[Placed | Claim], *, is_complete: bool) -> list[Step]:
        states = [item for item in items if isinstance(item, Placed)]
        self._labelled = {each.shown.label: each for each in reversed(states) if each.shown.label is not None}
        self._is_complete, following = is_complete, iter(states[1:])
        for item in items:
            if isinstance(item, Placed):
                before = self._state if self._state and self._state.index == item.index - 1 else None
                for member in item.shown.members:
                    if len(member.sides) > 2:
                        self._judge_member(member, item, before)
                self._enter(item, before, next(following, None))
            elif not (item.about == "count" and getattr(item.sides[0].expression, "value", None) in self._counts):
                self._record(item, self._lagging(item) or self._judged(item))
        return self._steps

    def _enter(self, state: Placed | None, before: Placed | None, following: Placed | None) -> None:
        self._state: Placed | None = state
        self._before, self._looks_back = before, False
        self._move_to(state.index if state else 0, state)
        gap = following.index - state.index if state and following else -1
        self._is_bound = gap == 1 or (gap == 0 and not self._frame.is_base)

    def _move_to(self, index: int, state: Placed | None = None) -> None:
        self._index, self._frame = index, self._frame_at(index, state)
        self._worked: set[str] = set()
        """The variables that the working has given so far."""
        self._own: dict[str, Value] = {}
        """The false values that it gave them."""

    def _frame_at(self, index: int, state: Placed | None = None) -> Frame:
        return self._frame_of(state.call if state and state.call else self._calls[min(index, len(self._calls) - 1)])

    def _frame_of(self, call: Call) -> Frame:
        if id(call) not in self._frames:  # A frame keeps its call alive, so no other can take its id.
            self._frames[id(call)] = Frame(self._rule, call, self._machine, self._result)
        return self._frames[id(call)]

    def _judge_member(self, claim: Claim, state: Placed, before: Placed | None) -> None:
        """`A = 473 // 10 = 47` within a state is working of the call before it."""
        frame, head = self._frame_at(max(state.index - 1, 0), before), claim.sides[0]
        if isinstance(head.expression, Variable) and state.index:
            name = Variable(head.expression.name.rstrip(NEXT + ENTRY) + NEXT)
            claim = replace(claim, sides=(replace(head, expression=name), *claim.sides[1:]), role="outcome")
        self._record(claim, self._in_frame(claim, Setting(frame, has_worked=True, is_bound=True)))

    def _lagging(self, claim: Claim) -> list[Step] | None:
        """The steps of a claim that shows how the last state came about, if the response has that habit."""
        state = self._state
        if self._lag == "none" or not state or not state.index:
            return None
        if self._lag == "line" and self._text.find("\n", state.shown.end, claim.start) >= 0:
            return None
        earlier = self._frame_at(state.index - 1, self._before)
        is_working = self._subject(claim, earlier) is not None
        self._looks_back |= is_working
        if not self._looks_back:
            return None
        steps = self._claims.judge(claim, Setting(earlier, has_worked=True, is_bound=self._is_bound))
        if not is_working and (faults(steps) or claim.relations[:1] == ("==",)):
            return None
        return steps if not (faults(steps) and self._frame.is_base) else min(steps, self._judged(claim), key=faults)

    def _judged(self, claim: Claim) -> list[Step]:
        steps = self._in_frame(claim, Setting(self._frame, bool(self._worked), self._is_bound))
        if not self._is_bound:
            steps = self._moving_on(claim, steps)
            steps = self._elsewhere(claim, steps) if faults(steps) else steps
        if (subject := self._subject(claim, self._frame)) and any(step.status != "assumed" for step in steps):
            self._worked.add(subject)
        return steps

    def _in_frame(self, claim: Claim, setting: Setting) -> list[Step]:
        """After a slip in a local variable, the response's own value counts too."""
        steps = self._claims.judge(claim, setting)
        if not (self._own and faults(steps) and setting.frame is self._frame):
            return steps
        try:
            call = self._machine.call(self._rule, setting.frame.call.state, self._own)
        except RuleError:
            return steps
        return min(steps, self._claims.judge(claim, setting._replace(frame=self._frame_of(call))), key=faults)

    def _subject(self, claim: Claim, frame: Frame) -> str | None:
        """The variable that a claim works out, if it is a piece of a call's working."""
        head = claim.sides[0].expression
        if claim.relations[:1] not in (("=",), ("←",)) or claim.mood in ("supposed", "imagined"):
            return None
        if isinstance(head, Variable):
            is_local = head.name.rstrip(NEXT + ENTRY) not in self._rule.registers
            return head.name if head.name not in (RESULT, PREFIX) and (is_local or len(claim.sides) > 2) else None
        if isinstance(head, Operation):  # A sum with no name stands for the variable that has its value.
            value = frame.value(head)
            for line, its in frame.call.assigned:
                if its == value and (frame.compare(head, line.value) is True or head.operator in ("+", "-", "*")):
                    return line.name
        return None

    def _moving_on(self, claim: Claim, steps: list[Step]) -> list[Step]:
        """Where no states mark the calls, the working itself does: it comes round again, or starts from the top."""
        restarts = self._frame.is_base and not self._worked and self._is_at_its_state()
        if not restarts and not (self._worked and self._index + 1 < len(self._calls)):
            return steps
        index = 0 if restarts else self._index + 1
        frame = self._frame_at(index)
        subject = self._subject(claim, frame)
        there = self._claims.judge(claim, Setting(frame, has_worked=False, is_bound=bool(subject)))
        if restarts:
            moves = subject in frame.call.variables and subject not in self._rule.registers and not faults(there)
        elif frame.is_base:
            moves = bool(faults(steps)) and not faults(there) and bool(claim.relations) and claim.role != "outcome"
        else:
            is_computed = any(isinstance(side.expression, Operation) for side in claim.sides)
            is_better = faults(there) < faults(steps) and (claim.role != "outcome" or len(self._worked) == 1)
            fits = faults(there) <= faults(steps) or not self._subject(claim, self._frame)
            moves = subject in self._worked and (is_better or (is_computed and fits))
        if moves:
            self._move_to(index)
        return there if moves else steps

    def _is_at_its_state(self) -> bool:
        return self._state is not None and self._state.index == self._index

    def _elsewhere(self, claim: Claim, steps: list[Step]) -> list[Step]:
        """A claim that fails here may be about the step that it names, or about one that it does not."""
        named = self._labelled.get(claim.refers_to)
        if named and named.index != self._index and (there := self._holding(claim, self._frame_at(named.index, named))):
            return there[0]
        names = names_in(*(side.expression for side in claim.sides))
        is_of_base_case = self._frame.is_base and self._is_at_its_state() and bool(names)
        if (
            claim.refers_to in (None, self._state and self._state.shown.label)
            and is_of_base_case
            and all(name in self._frame.variables for name in names)
        ):
            return steps
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return _unplaced(steps)
        for offset in range(min(len(self._calls), _MOST_SEARCHED)):
            if there := self._holding(claim, self._frame_at((self._index + offset) % len(self._calls))):
                return there[0] if not self._is_complete or _is_distinctive(claim) else _unplaced(steps)
        return steps

    def _holding(self, claim: Claim, frame: Frame) -> list[list[Step]]:
        """The claim's steps, for each moment of the call at which none is at fault."""
        tries = (self._claims.judge(claim, Setting(frame, worked, is_bound=False)) for worked in (True, False))
        return [steps for steps in tries if not faults(steps)]

    def _record(self, claim: Claim, steps: list[Step]) -> None:
        head, last = claim.sides[0].expression, claim.sides[-1].expression
        slips = [(len(self._steps) + at, claim) for at, step in enumerate(steps) if step.status == "refuted"]
        local = self._frame.call.variables.get(head.name) if isinstance(head, Variable) else None
        if slips and local is not None and isinstance(head, Variable) and isinstance(last, Constant):
            if head.name not in self._rule.registers:
                self._own[head.name] = like(last, local)
        elif self._slips and claim.relations and not faults(steps):
            self._mend(claim)
        self._slips += slips
        self._steps += steps

    def _mend(self, claim: Claim) -> None:
        """A slip is retracted where the response owns up, and then gives the same thing its true value."""
        for position, slip in self._slips[-4:]:
            reach = claim.start - slip.end
            is_redone = any(claim.sides[0].expression == side.expression for side in slip.sides[:-1])
            if is_redone and 0 < reach < _SOON and Cues(self._text).correction_after(slip.end, reach) is not None:
                is_in_same_call = self._state is None or self._state.shown.start < slip.start
                setting = Setting(self._frame, bool(self._worked), is_bound=False)
                if is_in_same_call and not faults(self._claims.judge(claim, setting)):
                    self._steps[position], self._own = replace(self._steps[position], status="retracted"), {}


def _is_distinctive(claim: Claim) -> bool:
    """A value of several digits does not turn up in another call by chance, as a single digit does."""
    last = claim.sides[-1].expression
    is_long = isinstance(last, Constant) and len(last.digits or as_text(last.value)) > 2
    return is_long or (len(claim.sides) > 2 and isinstance(claim.sides[-2].expression, Operation))


def _unplaced(steps: list[Step]) -> list[Step]:
    note = "it may be about another call, and nothing says which"
    unsure = (replace(step, status="undecided", expected=None, found=None, note=note) for step in steps)
    return [other if faults([step]) else step for step, other in zip(steps, unsure, strict=True)]
