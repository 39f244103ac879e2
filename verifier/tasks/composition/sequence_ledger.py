"""Keeps what a response has shown of a composition of rewriting rules, and the steps that judge it.

Level 0 is the input, and level k the result of the k-th operation. A value is accepted at a level if it is the true
one, or if it follows from the response's own value before it: so one slip is reported once.
"""

from collections import defaultdict
from dataclasses import replace

from ....grammar.english.cues import Cues
from ....grammar.traces.sequence_cues import Shown
from ...checker.proof import Line
from ...formal.sequence_problem import SequenceProblem, spaced
from ...formal.sequence_rules import Rule
from ...records import Status, Step

_LOOK_AHEAD = 6
_LOOK_BACK = 50
_MAX_SHOWN = 400
_ADMISSION_REACH = 2_000


class Ledger:
    def __init__(self, problem: SequenceProblem, text: str) -> None:
        self.problem, self.order, self.last = problem, problem.order, len(problem.order)
        self.cues = Cues(text)
        self.steps: list[Step] = []
        self.lines: list[Line] = []
        self.done: set[int] = set()
        """The levels whose values were shown as results."""
        self.level = 0
        """Of the sequence last shown."""
        self.frontier = 0
        """Every result up to this level has been shown."""
        self.announced: Shown | None = None
        """The input of an operation, where that was restated and its result is still to come."""
        self.is_out_of_order = False
        self._own: dict[int, str] = {}
        self._slips: dict[int, int] = {}
        self._levels: dict[str, list[int]] = defaultdict(list)
        for level, value in enumerate(problem.values):
            self._levels[value].append(level)

    def value(self, level: int) -> str:
        return self._own.get(level, self.problem.values[level])

    def name_after(self, level: int) -> str | None:
        return self.order[level] if level < self.last else None

    def rule(self, level: int) -> Rule:
        """The one that is applied to the value at a level."""
        return self.problem.rules[self.order[level]]

    def after(self, level: int) -> str:
        """What that rule makes of the response's own value."""
        own = self._own.get(level)
        return self.problem.values[level + 1] if own is None else self.problem.result(self.order[level], own) or ""

    def holds(self, level: int, symbols: str) -> bool:
        return symbols in (self.value(level), self.problem.values[level])

    def follows(self, level: int, symbols: str) -> bool:
        return 0 <= level < self.last and symbols in (self.problem.values[level + 1], self.after(level))

    def has_slip(self, first: int, last: int) -> bool:
        return any(level in self._own for level in range(first, last + 1))

    def is_known(self, symbols: str) -> bool:
        return symbols in self._levels or symbols == self.value(self.level) or self.follows(self.level, symbols)

    def places(self, symbols: str) -> list[int]:
        """The levels at which a value belongs: those ahead first, and the nearest first."""
        levels = self._levels.get(symbols, [])
        found = set(levels if len(levels) < _LOOK_BACK else (levels[0], levels[-1]))
        found |= {at for at in range(max(0, self.level - _LOOK_BACK), self.level) if self._own.get(at) == symbols}
        value = self._own.get(self.level)
        for level in range(self.level, min(self.level + _LOOK_AHEAD, self.last)):
            value = None if value is None else self.problem.result(self.order[level], value)
            if value == symbols:
                found.add(level + 1)
        return sorted(found, key=lambda level: (level <= self.level, abs(level - self.level)))

    def record(
        self, shown: Shown, status: Status, rule: str, expected: str | None = None, note: str | None = None
    ) -> None:
        written = shown.written
        read, wanted = _spelled(written.symbols), None if expected is None else _spelled(expected)
        found = None if wanted is None else read
        self.steps.append(Step(written.start, written.end, status, rule, read, wanted, found, note=note))

    def reach(self, level: int, symbols: str) -> None:
        self.level, self.announced = level, None
        self.done.add(level)
        self._adopt(level, symbols)
        while self.frontier + 1 in self.done:
            self.frontier += 1

    def result(self, shown: Shown, level: int) -> None:
        """The right result of one operation."""
        self._mend(shown, level)
        self.record(shown, "proved", "transition")
        self.lines.append(Line(shown.written.start, shown.written.end, "result", witness=level))
        self.reach(level, shown.written.symbols)

    def visit(self, shown: Shown, level: int) -> None:
        """A right value that is said again, or that comes with no operation."""
        self._mend(shown, level)
        self.record(shown, "proved", "copy" if level in self.done or not level else "leap")
        self.lines.append(
            Line(shown.written.start, shown.written.end, "result" if level in self.done else "value", witness=level)
        )
        self._adopt(level, shown.written.symbols)
        self.level = level

    def slip(self, shown: Shown, rule: str, level: int, expected: str, note: str | None = None) -> None:
        self._slips[level] = len(self.steps)
        self.record(shown, "refuted", rule, expected, note)
        self._adopt(level, shown.written.symbols)
        self.level = level

    def _adopt(self, level: int, symbols: str) -> None:
        if symbols == self.problem.values[level]:
            self._own.pop(level, None)
        else:
            self._own[level] = symbols

    def _mend(self, shown: Shown, level: int) -> None:
        """A slip is retracted when the response owns up to it and then gives the right value."""
        index = self._slips.get(level)
        if index is not None and self.steps[index].expected == _spelled(shown.written.symbols):
            slip = self.steps[index]
            if self.cues.correction_after(slip.end, min(shown.written.start - slip.end, _ADMISSION_REACH)) is not None:
                self.steps[self._slips.pop(level)] = replace(slip, status="retracted")


def _spelled(symbols: str) -> str:
    return spaced(symbols[: _MAX_SHOWN // 2]) + " …" * (len(symbols) > _MAX_SHOWN // 2)
