"""Has Hypothesis shrink a failure that the search has already found.

Hypothesis minimises a list of bounded numbers. A problem is put to it as such a list in three ways, in turn, since each
alone gets stuck: digit by digit 83 stops at 60, and only as a whole number does it go on to 57.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

from hypothesis import settings
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.engine import ConjectureRunner
from hypothesis.reporting import with_reporter

from ...generators.core.choices import Choices
from ...generators.core.drafts import RequestError
from .recordings import Playback, Recorder, Recording, Row
from .trials import Trial, Trials

_MOST_NUMBERS = 64
"""In one list. Past it, a number keeps or clears a whole block of choices."""
_LONGEST_WHOLE = 40
"""Digits of a number that is shrunk whole, at about seven calls a digit."""
_MOST_IDLE = 2_000
"""Proposals in a row that need no call. They cost only time, but a large problem has very many."""


class _Number(NamedTuple):
    value: int
    largest: int


class _View(NamedTuple):
    groups: list[list[_Number]]
    """Hypothesis also clears and swaps whole groups."""
    problem: Callable[[Sequence[int]], tuple[int, Choices]]
    """The size and the choices that the numbers, in one list, stand for."""


class _SpentError(Exception):
    """Ends Hypothesis's run from within."""


class Shrinking:
    """`best` is always a failure, and the simplest so far.

    Once there is a `contrast`, the same problem passed in another presentation, a simpler failure must have one too.
    """

    def __init__(self, trials: Trials, found: Trial) -> None:
        self._trials, self._target = trials, trials.target
        self.found = self.best = found
        self.contrast: Trial | None = None
        self.is_finished = False
        recorder = Recorder(self._target.keyed_choices(found.size, found.instance.extra["index"]))
        self._target.drawn(found.size, recorder, found.presentation)
        self._recording = Recording(found.size, tuple(recorder.rows))
        self._reserve = self._idle = 0

    def run(self, *, reserve: int) -> None:
        """Until nothing simpler fails, or only `reserve` calls are left. A later run goes on from there."""
        self._reserve, self._idle = reserve, 0
        with suppress(_SpentError):
            while not self.is_finished:
                before = self._recording
                self._shrink(_window(self._recording, self._target.min_size))
                self._shrink(_single_choices(self._recording))
                self._shrink(_whole_numbers(self._recording))
                self.is_finished = self._recording == before

    def find_contrast(self, *, reserve: int) -> bool:
        """Asks the problem of `best` in the other presentations, until it passes in one."""
        self._reserve = reserve
        with suppress(_SpentError):
            passes = (self._passed(self._recording, name) for name in self._target.presentations)
            self.contrast = next(filter(None, passes), None)
        return self.contrast is not None

    def _passed(self, recording: Recording, presentation: str | None) -> Trial | None:
        instance = self._target.drawn(recording.size, Playback(recording.rows), presentation)
        if (trial := self._trials.attempt(instance, reserve=self._reserve)) is None:
            raise _SpentError
        return trial if trial.outcome == "passed" else None

    def _shrink(self, view: _View) -> None:
        _minimise(view.groups, lambda numbers: self._fails(*view.problem(numbers)), self._target.seed)

    def _fails(self, size: int, choices: Choices) -> bool:
        self._idle += 1
        if self._idle > _MOST_IDLE:
            raise _SpentError
        recorder = Recorder(choices)
        try:
            instance = self._target.drawn(size, recorder, self.found.presentation)
        except RequestError:
            return False
        recording, calls = Recording(size, tuple(recorder.rows)), self._trials.calls
        if recording > self._recording:
            return False
        if (trial := self._trials.attempt(instance, reserve=self._reserve)) is None:
            raise _SpentError
        if self._trials.calls > calls:
            self._idle = 0
        if trial.outcome != "failed":
            return False
        contrast = self.contrast and self._passed(recording, self.contrast.presentation)
        if self.contrast and not contrast:
            return False
        self.best, self._recording, self.contrast = trial, recording, contrast
        return True


def _minimise(groups: list[list[_Number]], holds: Callable[[Sequence[int]], bool], seed: int) -> None:
    """Runs Hypothesis's shrinker alone, from the given values.

    `find` and `given` shrink only what they generate themselves, so they would spend the budget looking for a rare
    failure again. Generating also writes to `.hypothesis`, and depends on which modules are imported.
    """

    def draw(data: ConjectureData) -> None:
        for group in groups:
            data.start_span(1)
            for number in group:
                data.draw_integer(0, number.largest)
            data.stop_span()

    # The caller's own profile may have another back end, a database, or a wish for debugging output.
    own = settings(backend="hypothesis", database=None, phases=())
    runner = ConjectureRunner(draw, settings=own, random=Random(seed), ignore_limits=True)
    with with_reporter(lambda _: None):
        start = runner.cached_test_function([number.value for group in groups for number in group])
        runner.shrink(start, lambda data: holds(data.choices))  # type: ignore[arg-type, union-attr]


def _window(recording: Recording, smallest: int) -> _View:
    """The size. The two numbers say how many digits, steps or axes are kept, counted from either end."""
    spare = recording.size - smallest

    def problem(numbers: Sequence[int]) -> tuple[int, Choices]:
        head, tail = numbers
        return smallest + max(0, head + tail - spare), Playback(recording.rows, skip=spare - tail)

    return _View([[_Number(spare, spare)], [_Number(spare, spare)]], problem)


def _single_choices(recording: Recording) -> _View:
    cells = [(row, at) for row, each in enumerate(recording.rows) for at in range(len(each.values))]
    if len(cells) > _MOST_NUMBERS:
        cells = [(row, at) for row, at in cells if recording.rows[row].values[at]]
    width = max(1, -(-len(cells) // _MOST_NUMBERS))
    blocks = [cells[start : start + width] for start in range(0, len(cells), width)]
    groups: dict[int, list[_Number]] = {}
    for (row, at), *_ in blocks:
        number = _Number(recording.rows[row].values[at], recording.rows[row].bound - 1) if width == 1 else _Number(1, 1)
        groups.setdefault(row, []).append(number)

    def problem(numbers: Sequence[int]) -> tuple[int, Choices]:
        values = [list(each.values) for each in recording.rows]
        for block, number in zip(blocks, numbers, strict=True):
            for row, at in block:
                values[row][at] = number if width == 1 else number * values[row][at]
        return recording.size, Playback(
            [Row(tuple(new), old.bound) for new, old in zip(values, recording.rows, strict=True)]
        )

    return _View(list(groups.values()), problem)


def _whole_numbers(recording: Recording) -> _View:
    """Each is counted from the least number of its length."""
    numerals = {
        at: row.values for at, row in enumerate(recording.rows) if row.is_numeral and recording.size <= _LONGEST_WHOLE
    }
    least = {at: 10 ** (len(digits) - 1) for at, digits in numerals.items()}

    def problem(numbers: Sequence[int]) -> tuple[int, Choices]:
        rows = list(recording.rows)
        for at, number in zip(numerals, numbers, strict=True):
            rows[at] = Row(tuple(map(int, str(least[at] + number))), 10)
        return recording.size, Playback(rows)

    values = {at: int("".join(map(str, digits))) for at, digits in numerals.items()}
    return _View([[_Number(values[at] - least[at], 9 * least[at] - 1)] for at in numerals], problem)
