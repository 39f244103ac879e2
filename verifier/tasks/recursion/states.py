"""Places each state that a response shows in the execution, and checks it register by register."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from ....grammar.english.cues import Cues
from ....grammar.rules.nodes import Rule, RuleError, State
from ...formal.execution import Call, Execution, Machine
from ...records import Step
from .notations import Shown
from .values import like, shown

_SOON = 400
"""Characters within which an admission is taken to be about a slip."""
_MOST_NAMED = 5
_AFTER_THE_END = "a state is added after the base case"


@dataclass(slots=True)
class Placed:
    """A shown state: which entry it stands for, and the call that it would make."""

    shown: Shown
    index: int
    call: Call | None
    step: Step
    is_true: bool

    @property
    def is_only_shown(self) -> bool:
        """Its text has no working in it."""
        return self.shown.notation not in ("row", "updates")


class _Slip(NamedTuple):
    placed: Placed
    expected: State | None
    """None for a state that is added."""


class States:
    """Follows the response's own states, so that one slip is reported once."""

    def __init__(self, rule: Rule, execution: Execution, machine: Machine, cues: Cues) -> None:
        self.placed: list[Placed] = []
        self._rule, self._calls, self._machine, self._cues = rule, execution.calls, machine, cues
        self._reference = {call.state: index for index, call in enumerate(self._calls)}
        self._own: dict[State, Placed] = {}
        """The states shown that the execution does not have."""
        self._latest: dict[int, Placed] = {}
        self._by_start: dict[int, Placed] = {}
        self._slips: list[_Slip] = []
        self._gaps: list[str] = []

    def is_foreign(self, item: Shown) -> bool:
        """Whether values given by name after the base case are its working, and no state."""
        last = self.placed[-1] if self.placed else None
        has_ended = last is not None and last.call is not None and last.call.next_state is None
        return has_ended and item.notation == "updates" and self._state(item) not in self._reference

    def place(self, item: Shown) -> Placed:
        state = self._state(item)
        before = self._by_start.get(item.follows) if item.follows is not None else None
        if before and self._cues.correction_after(before.shown.end, item.start - before.shown.end) is not None:
            before = None
        index = self._reference.get(state)
        placed = self._unknown(item, state, before) if index is None else self._known(item, index, before)
        self.placed.append(placed)
        self._by_start[item.start] = self._latest[placed.index] = placed
        return placed

    def _state(self, item: Shown) -> State:
        return tuple(like(value, model) for value, model in zip(item.values, self._calls[0].state, strict=True))

    def _step(self, item: Shown, state: State, rule: str) -> Step:
        return Step(item.start, item.end, "proved", rule, _written(state))

    def _known(self, item: Shown, index: int, before: Placed | None) -> Placed:
        call, earlier = self._calls[index], self._latest.get(index)
        rule = "restatement" if earlier and earlier.is_true else "transition" if index else "first_state"
        placed = Placed(item, index, call, self._step(item, call.state, rule), is_true=True)
        due = before.call.next_state if before and before.call else None
        is_late = before and earlier and index <= before.index and (before.is_true or due is None)
        if before and is_late and not self._goes_back(item, index, before):
            note = f"step {index} is listed again, and the rule records it once" if due else _AFTER_THE_END
            expected = _written(due) if due else "no further state"
            placed.step = replace(placed.step, status="refuted", rule="added_state", expected=expected, note=note)
            placed.is_true = False
            self._slips.append(_Slip(placed, None))
            return placed
        if before and item.adjacent and index > before.index + 1:
            self._gaps.append(f"a list of states goes from step {before.index} to step {index}")
        self._mend(placed)
        return placed

    def _goes_back(self, item: Shown, index: int, before: Placed) -> bool:
        """An unnumbered list may start again, or unwind from the base case."""
        is_unwinding = index == before.index - 1 and len(self._calls) - 1 in self._latest
        return item.label is None and index != before.index and (index == 0 or is_unwinding)

    def _mend(self, placed: Placed) -> None:
        """A false state is retracted where the response owns up, and then shows the true one next in its place."""
        for slip in self._slips[-3:]:
            wrong, start = slip.placed, placed.shown.start
            floor = max(wrong.shown.end, start - _SOON)
            is_next = wrong.index == placed.index and self._latest[wrong.index] is wrong
            is_instead = is_next or (slip.expected is None and wrong.index - placed.index in (0, 1))
            admitted = (self._cues.correction_after(at, min(_SOON, start - at)) for at in (floor, wrong.shown.end))
            if is_instead and wrong.step.status == "refuted" and any(each is not None for each in admitted):
                wrong.step = replace(wrong.step, status="retracted")
                self._own = {}

    def _unknown(self, item: Shown, state: State, before: Placed | None) -> Placed:
        last = before or (self.placed[-1] if self.placed else None)
        if (again := self._own.get(state)) and not (before and again.index <= before.index):
            return Placed(item, again.index, again.call, self._step(item, state, "restatement"), is_true=False)
        if last and not before and last.call and last.call.next_state is None and state == self._as_left(last.call):
            return Placed(item, last.index, last.call, self._step(item, state, "base_case"), is_true=last.is_true)
        index, expected = self._likeliest(state, last, is_listed=before is not None)
        placed = Placed(item, index, self._call(state), self._step(item, state, "transition"), is_true=False)
        self._own[state] = placed
        if expected is None:
            placed.step = replace(placed.step, rule="added_state", expected="no further state", note=_AFTER_THE_END)
        elif wrong := self._wrong_registers(state, expected, index):
            placed.step = _with_registers(placed.step, self._rule, wrong, state, expected, index)
        else:
            return placed
        is_unrelated = expected is None and not before and last and last.call and not _alike(state, last.call.state)
        if (item.hedged and not before) or is_unrelated:
            note = "no state of this execution, but it may not be meant as one"
            placed.step = replace(placed.step, status="undecided", expected=None, found=None, note=note)
            placed.index, placed.call = (last.index, last.call) if last else (0, self._calls[0])
            del self._own[state]
        else:
            placed.step = replace(placed.step, status="refuted")
            self._slips.append(_Slip(placed, expected))
        return placed

    def _likeliest(self, state: State, last: Placed | None, *, is_listed: bool) -> tuple[int, State | None]:
        """The entry that a false state is meant as: the next, unless it is more like this one or the first."""
        if last is None:
            return 0, self._calls[0].state
        following = last.call.next_state if last.call else self._true_state(last.index + 1)
        candidates = [(last.index + 1, following)]
        if not is_listed:
            candidates += [(0, self._calls[0].state)]
            if following is not None and last.call:
                candidates.insert(1, (last.index, self._true_state(last.index) or last.call.state))
        if following is None and last.call:
            return max(candidates, key=lambda each: _alike(state, each[1] or last.call.state) if last.call else 0)
        candidates += [(index, self._true_state(index)) for index in (last.index + 2, len(self._calls) - 1)]
        return max(candidates, key=lambda each: _alike(state, each[1] or ()) - (each[0] > last.index + 1))

    def _wrong_registers(self, state: State, expected: State, index: int) -> list[int]:
        """After a slip, a register may go on from the response's own value or come back to the true one."""
        true = self._true_state(index) or expected
        return [at for at, value in enumerate(state) if value not in (expected[at], true[at])]

    def _true_state(self, index: int) -> State | None:
        return self._calls[index].state if index < len(self._calls) else None

    def _as_left(self, call: Call) -> State:
        return tuple(call.variables[register] for register in self._rule.registers)

    def _call(self, state: State) -> Call | None:
        try:
            return self._machine.call(self._rule, state)
        except RuleError:
            return None

    def question_repeat(self) -> None:
        """A response that gives each state a number of its own, but one state two, may have added that state."""
        numbered = [each for each in self.placed if each.shown.label is not None]
        repeats = [(first, second) for first, second in pairwise(numbered) if first.index == second.index]
        for first, second in repeats if len(repeats) == 1 else ():
            is_alike = first.shown.notation == second.shown.notation and first.shown.label != second.shown.label
            if is_alike and 0 < first.index < len(self._calls) - 1 and first.is_true and second.is_true:
                note = f"step {first.index} has two numbers, so it is either said again or added"
                second.step = replace(second.step, status="undecided", rule="added_state", note=note)
                self._slips.append(_Slip(second, None))

    def unmet(self) -> list[str]:
        """Every entry state must be shown, and in order."""
        due = 0
        for placed in self.placed:
            due += placed.index == due
        if missing := [index for index in range(len(self._calls)) if index not in self._latest]:
            steps = ", ".join(map(str, missing[:_MOST_NAMED])) + ", …" * (len(missing) > _MOST_NAMED)
            return [f"{len(missing):,} of the {len(self._calls):,} entry states are not shown (step {steps})"]
        return self._gaps[:1] if due >= len(self._calls) else [f"the entry state of step {due} is out of order"]

    def standing(self) -> list[Placed]:
        """Those that are states of the execution."""
        return [each for each in self.placed if each.step.status == "proved" and each.step.rule != "base_case"]

    def sequence(self) -> tuple[State, ...]:
        """The states that the response stands by, in order and each once."""
        kept = (each for each in self.placed if each.step.status in ("proved", "refuted"))
        return tuple(dict.fromkeys(self._state(each.shown) for each in kept if each.step.rule != "base_case"))

    def is_exact(self) -> bool:
        """Whether the states that the response stands by are those of the execution, each once and in order."""
        due = 0
        for placed in self.placed:
            due += placed.index == due and placed.is_true
        stands = all(slip.placed.step.status == "retracted" for slip in self._slips)
        return stands and due == len(self._calls) and not self._gaps and not self._own


def _alike(state: State, other: State) -> int:
    return sum(mine == its for mine, its in zip(state, other, strict=False))


def _written(state: State) -> str:
    return f"({', '.join(map(shown, state))})"


def _with_registers(step: Step, rule: Rule, wrong: list[int], state: State, expected: State, index: int) -> Step:
    def values(of: State) -> str:
        return ", ".join(f"{rule.registers[at]} = {shown(of[at])}" for at in wrong)

    note = f"step {index}, on {' and '.join(rule.registers[at] for at in wrong)}"
    name = "transition" if index else "given"
    return replace(step, rule=name, expected=values(expected), found=values(state), note=note)
