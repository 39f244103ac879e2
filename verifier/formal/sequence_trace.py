"""Places each sequence that a response shows among the results of a composition, and judges it there.

Level 0 is the input, and level k the result of the k-th operation. A value is accepted at a level if it is the true
one, or if it follows from the response's own value before it: so one slip is reported once.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

from ...grammar.cues import Cues
from ...grammar.sequence_cues import Shown
from ..records import Status, Step
from .sequence_parts import Operation, names_the_other_end
from .sequence_problem import SequenceProblem, spaced

_LOOK_AHEAD = 6
_MAX_SHOWN = 400


@dataclass(frozen=True, slots=True)
class _Call:
    """An application that was written down, and whose value may follow an equals sign."""

    value: str | None
    level: int | None
    """Of the value; None if the call is no part of this composition."""
    depth: int


class Trace:
    def __init__(self, problem: SequenceProblem, text: str) -> None:
        self.problem, self.order, self.cues = problem, problem.order, Cues(text)
        self.steps: list[Step] = []
        self.done: set[int] = set()
        """The levels whose values were shown as results."""
        self.level = 0
        self._own: dict[int, str] = {}
        self._levels: dict[str, list[int]] = defaultdict(list)
        for level, value in enumerate(problem.values):
            self._levels[value].append(level)
        self._frontier = 0
        self._call: _Call | None = None
        self._announced: Shown | None = None
        """The operation's input, where that was restated and its result is still to come."""
        self._slips: dict[int, int] = {}
        self._out_of_order = False

    def value(self, level: int) -> str:
        return self._own.get(level, self.problem.values[level])

    def operation(self, level: int) -> Operation:
        """The one that is applied to the value at a level."""
        name, before = self.order[level], self.value(level)
        return Operation(self.problem.rules[name], before, self.problem.result(name, before) or "")

    def is_known(self, symbols: str) -> bool:
        return symbols in self._levels or symbols == self.value(self.level) or self._follows(self.level, symbols)

    def record(
        self, shown: Shown, status: Status, rule: str, expected: str | None = None, note: str | None = None
    ) -> None:
        written = shown.written
        read, wanted = spaced(written.symbols)[:_MAX_SHOWN], None if expected is None else spaced(expected)[:_MAX_SHOWN]
        found = None if wanted is None else read
        self.steps.append(Step(written.start, written.end, status, rule, read, wanted, found, note=note))

    def take(self, shown: Shown, following: Shown | None) -> None:
        call, self._call = self._call, None
        if shown.calls:
            self._argument(shown, call if shown.joint else None)
        elif call and (shown.joint or (shown.role == "output" and call.depth == 1 and not shown.names)):
            self._value_of(call, shown)
        elif not (self._advances(shown) or self._restates(shown, following) or self._jumps(shown, following)):
            self._misfit(shown, following)

    def take_unchanged(self, names: tuple[str, ...]) -> None:
        """Words that say that the next operation changes nothing show its result, where that is so."""
        level = self.level
        named = level < len(self.order) and (self.order[level] in names or self._announced)
        if named and self._follows(level, self.value(level)):
            self._reach(level + 1, self.value(level))

    def _follows(self, level: int, symbols: str) -> bool:
        if level >= len(self.order):
            return False
        if symbols == self.problem.values[level + 1]:
            return True
        return level in self._own and symbols == self.problem.result(self.order[level], self._own[level])

    def _holds(self, level: int, symbols: str) -> bool:
        return symbols in (self.value(level), self.problem.values[level])

    def _reach(self, level: int, symbols: str) -> None:
        self.level, self._announced = level, None
        self.done.add(level)
        self._adopt(level, symbols)
        while self._frontier + 1 in self.done:
            self._frontier += 1

    def _adopt(self, level: int, symbols: str) -> None:
        if symbols == self.problem.values[level]:
            self._own.pop(level, None)
        else:
            self._own[level] = symbols

    def _result(self, shown: Shown, level: int) -> None:
        self._mend(level, shown)
        if names_the_other_end(shown.lead, self.problem.rules[self.order[level - 1]]) and len(shown.names) < 2:
            self.record(shown, "undecided", "transition", note="the words describe another rule")
        else:
            self.record(shown, "proved", "transition")
        self._reach(level, shown.written.symbols)

    def _slip(self, shown: Shown, rule: str, level: int, expected: str, note: str | None = None) -> None:
        self._slips[level] = len(self.steps)
        self.record(shown, "refuted", rule, expected, note)
        self._adopt(level, shown.written.symbols)

    def _mend(self, level: int, shown: Shown) -> None:
        """A slip is retracted when the response owns up to it and then gives the right value."""
        index = self._slips.get(level)
        if index is not None and self.steps[index].expected == spaced(shown.written.symbols)[:_MAX_SHOWN]:
            slip = self.steps[index]
            if self.cues.correction_after(slip.end, min(shown.written.start - slip.end, 2000)) is not None:
                self.steps[self._slips.pop(level)] = replace(slip, status="retracted")

    def _names(self, shown: Shown) -> tuple[str, ...]:
        return (*(self._announced.names if self._announced else ()), *shown.names)

    def _fits(self, shown: Shown, level: int) -> bool:
        """Whether the functions named allow the sequence to be the result at a level."""
        name, names = self.order[level - 1], self._names(shown)
        if shown.output_of:
            return shown.output_of == name
        return (
            name in names
            or name in shown.later_names
            or not (names or shown.later_names[:1] != self.order[level : level + 1][: len(shown.later_names)])
        )

    def _advances(self, shown: Shown) -> bool:
        symbols = shown.written.symbols
        if shown.role == "input":
            return False
        for level in (self.level,) if shown.joint else (self.level, self._frontier):
            if not self._follows(level, symbols) or not self._fits(shown, level + 1):
                continue
            named = self.order[level] in (*self._names(shown), *shown.later_names)
            worked = (
                named or shown.joint or shown.names_an_action or (self._announced and self._announced.names_an_action)
            )
            if self._holds(level, symbols) and not (named or shown.joint or shown.number == level + 1):
                continue  # The operation changes nothing, and this may be only the value before it.
            if level + 1 == len(self.order) and not worked and (shown.is_answer or shown.role == "unknown"):
                if shown.number != level + 1 and not (self.done and shown.lead.strip(" \n-;,[]()") == ""):
                    continue  # A bare answer shows no operation.
            if len(self.order) > 1 and len(set(shown.names)) > 1 and shown.is_answer:
                continue
            earlier = self._announced
            if earlier and earlier.role != "input" and earlier.names and not shown.joint and shown.is_answer:
                self.record(earlier, "undecided", "unplaced", note="it may be given as the result of the operation")
            self._result(shown, level + 1)
            return True
        return False

    def _restates(self, shown: Shown, following: Shown | None) -> bool:
        symbols, level = shown.written.symbols, self.level
        upcoming = self.order[level] if level < len(self.order) else None
        if not self._holds(level, symbols) or (shown.is_original and symbols != self.value(0)):
            return False
        if shown.output_of and (not level or shown.output_of != self.order[level - 1]):
            return False
        if upcoming and shown.role == "output" and not shown.is_respelled and shown.joint != "=":
            begun = self._announced or shown.names == (upcoming,) or shown.number == level + 1
            if begun or (shown.joint and not (level and self._holds(level - 1, symbols))):
                return False  # It is given as the result of the operation to come.
        if level in self._slips:
            self._mend(level, shown)
            self._adopt(level, symbols)
        self.record(shown, "proved", "copy")
        is_begun = upcoming in shown.names or (shown.names_an_action and shown.role != "output")
        if is_begun or (following and following.joint):
            self._announced = shown if len(set(shown.names)) < 3 else replace(shown, names=(), lead="")
        return True

    def _jumps(self, shown: Shown, following: Shown | None) -> bool:
        """Goes back to a value in a summary, or on to one whose operations were not shown."""
        symbols, names = shown.written.symbols, self._names(shown)
        for level in self._places(symbols):
            is_input = level < len(self.order) and shown.role != "output" and not shown.output_of
            upcoming = self.order[level] if is_input else None
            if shown.joint or (self._announced and self._announced.names and shown.role == "output"):
                whole = (self.level, level) == (0, len(self.order)) and len(set(names)) != 1
                fits = level > self.level and (whole or not names or set(self.order[self.level : level]) <= set(names))
                fits = fits and (whole or bool(names) or level - 1 not in self.done)
            elif shown.is_original and shown.role == "input":
                fits = level == 0 or upcoming in shown.names
            elif shown.names:
                fits = upcoming in shown.names or (
                    level > 0 and shown.role != "input" and self._fits(replace(shown), level)
                )
                fits = fits or (level == 0 and shown.role == "input" and len(set(shown.names)) > 1)
            else:
                linked = following is not None and following.joint
                fits = level in (0, len(self.order)) or level > self.level or shown.number == level or bool(linked)
                fits = fits and (level > 0 or shown.role != "output")
            if fits:
                self._mend(level, shown)
                self.record(shown, "proved", "copy" if level in self.done or not level else "leap")
                self._adopt(level, symbols)
                self.level, self._announced = (
                    level,
                    shown if is_input and len(set(shown.names)) == 1 and upcoming in shown.names else None,
                )
                return True
        return False

    def _places(self, symbols: str) -> list[int]:
        """The levels at which the value belongs, the nearest first."""
        levels = self._levels.get(symbols, [])
        levels = levels if len(levels) < 50 else [levels[0], levels[-1]]
        own = [level for level in range(max(0, self.level - 50), self.level) if self._own.get(level) == symbols]
        value: str | None = self._own.get(self.level)
        for level in range(self.level, min(self.level + _LOOK_AHEAD, len(self.order))):
            value = None if value is None else self.problem.result(self.order[level], value)
            own += [level + 1] * (value == symbols)
        return sorted({*levels, *own}, key=lambda level: (level <= self.level, abs(level - self.level)))

    def _misfit(self, shown: Shown, following: Shown | None) -> None:
        symbols, level, names = shown.written.symbols, self.level, self._names(shown)
        if level == len(self.order) and self._frontier < level:
            level = self._frontier
        before, size = self.value(level), len(symbols)
        is_input = shown.role == "input" or (shown.role == "unknown" and following is not None and following.joint)
        if is_input and size * 2 > len(before) and not self._announced:
            level = 0 if shown.is_original and not self.done else level
            self._slip(shown, "copy", level, self.value(level))
            self.level, self._announced = level, shown
            return
        if level < len(self.order) and not is_input:
            operation = self.operation(level)
            other = next((name for name in names[::-1] if self.problem.result(name, before) == symbols), None)
            if other and symbols != operation.after:
                if self._out_of_order:
                    self.record(shown, "proved", "transition")
                else:
                    self._slip(
                        shown, "order", level + 1, operation.after, f"{self.order[level]} comes next, not {other}"
                    )
                self._out_of_order = True
                self._reach(level + 1, symbols)
                return
            is_result = shown.role == "output" or self.order[level] in names or shown.number == level + 1
            if is_result and symbols != operation.after and size * 2 >= len(operation.after):
                if not self._is_scratch(shown, following, operation.after):
                    self._slip(shown, "transition", level + 1, operation.after)
                    self._reach(level + 1, symbols)
                    return
        self.record(shown, "undecided", "unplaced", note="it is not clear which value this sequence is meant to be")

    def _is_scratch(self, shown: Shown, following: Shown | None, result: str) -> bool:
        """Whether the right result follows within the same step, so that this may be a stage on the way to it."""
        if following is None or following.written.symbols != result or following.role == "input":
            return False
        admitted = self.cues.correction_after(shown.written.end, following.written.start - shown.written.end)
        return admitted is None and not (following.names or following.number or following.is_answer or following.calls)

    def _argument(self, shown: Shown, earlier: _Call | None) -> None:
        """A sequence inside calls: `g(f(A B))`. After `h(g(f(A B))) =` it is the result of the calls that are gone."""
        symbols, calls, depth = shown.written.symbols, shown.calls, len(shown.calls)
        value: str | None = symbols
        for name in calls:
            value = None if value is None else self.problem.result(name, value)
        candidates = [self.level, self._frontier, 0, *self._places(symbols), self.level + 1]
        if earlier and earlier.level is not None and earlier.level >= depth:
            candidates = [earlier.level - depth]
        fitting = [level for level in candidates if self.order[level : level + depth] == calls]
        level = next(
            (at for at in fitting if self._holds(at, symbols) or (at and self._follows(at - 1, symbols))), None
        )
        # `g(f(x)) = g(B A)` gives the result of f.
        gives = (earlier is not None and earlier.depth == depth + 1) or (len(shown.names) > depth and "=" in shown.lead)
        if level is not None:
            if gives and level == self.level + 1:
                self._result(shown, level)
            else:
                self.record(shown, "proved", "copy" if level in self.done or not level else "leap")
                self._adopt(level, symbols)
        elif self._frontier == len(self.order) and not earlier and not fitting and self.is_known(symbols):
            self.record(shown, "undecided", "unplaced", note="this call is no part of the composition")
        elif (
            self._holds(self.level, symbols)
            and not earlier
            and self.level < len(self.order)
            and self.level not in fitting
        ):
            if not self._out_of_order:
                wanted = ", ".join(self.order[self.level : self.level + depth])
                self.record(shown, "refuted", "order", note=f"the order is {wanted}, not {', '.join(calls)}")
            self._out_of_order, level = True, self.level if depth == 1 else None
        elif fitting:
            level = fitting[0]
            self._slip(shown, "transition" if gives else "copy", level, self.value(level))
            self.done |= {level} if gives else set()
        else:
            self.record(shown, "undecided", "unplaced", note="this call is no part of the composition")
        self.level = self.level if level is None else level
        self._announced = replace(shown, names=calls[:1]) if level is not None else None
        self._call = _Call(value, None if level is None else level + depth, depth)

    def _value_of(self, call: _Call, shown: Shown) -> None:
        symbols, level = shown.written.symbols, call.level
        is_slip_before = level is not None and any(at in self._own for at in range(level - call.depth, level + 1))
        if symbols == call.value or (is_slip_before and level is not None and self._holds(level, symbols)):
            if level is not None and call.depth == 1:
                self._result(shown, level)
                return
            self.record(shown, "proved", "copy" if level in self.done else "leap")
        elif level is None:
            self.record(shown, "refuted", "transition", call.value)
        else:
            self._slip(shown, "transition", level, call.value or "")
            if call.depth == 1:
                self._reach(level, symbols)
        if level is not None:
            self.level, self._announced = level, None
