"""The generators as Hypothesis strategies. Hypothesis is imported on use, since it takes long to load."""

from collections.abc import Callable, Iterable
from itertools import cycle, islice
from typing import TYPE_CHECKING, Any

from .choices import Choices, KeyedChoices, T
from .drafts import RequestError
from .instances import Instance, drawn_instance
from .registry import check_size, checked_options, checked_presentations, load_task
from .task import Task

if TYPE_CHECKING:
    from hypothesis.strategies import DrawFn, SearchStrategy

MAX_PATTERN = 32
"""Hypothesis can draw only a few thousand values for one example, so a longer list repeats a pattern."""

MAX_PATTERNS = 48
"""In one example. Later lists reuse them, turned round."""

DEFAULT_MAX_SIZE = 12


class DrawnChoices(Choices):
    """A pattern's length does not depend on the problem's size, so that each shrinks without upsetting the other."""

    def __init__(self, draw: "DrawFn") -> None:
        from hypothesis import strategies

        self._draw, self._strategies = draw, strategies
        self._patterns: list[list[int]] = []
        self._reused = 0

    def below(self, bound: int) -> int:
        return self._draw(self._strategies.integers(0, bound - 1))

    def many(self, count: int, bound: int) -> list[int]:
        if len(self._patterns) < MAX_PATTERNS:
            values = self._strategies.integers(0, bound - 1)
            self._patterns.append(self._draw(self._strategies.lists(values, min_size=1, max_size=MAX_PATTERN)))
            return list(islice(cycle(self._patterns[-1]), count))
        turns, which = divmod(self._reused, MAX_PATTERNS)
        self._reused += 1
        return [each % bound for each in islice(cycle(self._patterns[which]), turns + 1, turns + 1 + count)]

    def until(self, draw: Callable[[Choices], T], holds: Callable[[T], object]) -> T:
        return drawn if holds(drawn := draw(self)) else KeyedChoices(index=self.below(2**32)).until(draw, holds)

    def yes(self) -> bool:
        return not self._draw(self._strategies.booleans())


def problems(
    task: Task | str,
    *,
    min_size: int | None = None,
    max_size: int | None = None,
    style: str | None = None,
    presentation: str | Iterable[str] | None = None,
    **options: Any,
) -> "SearchStrategy[Instance]":
    """A strategy for the problems that `generate` makes. It shrinks towards small sizes and small numbers.

    Sizes run from the task's smallest to 12 unless told. `presentation` is a name, a list of them, or `all`.
    Raises `ValueError` on a bad size, style or option.

    >>> from hypothesis import find
    >>> find(problems("addition"), lambda instance: len(instance.problem["a"]) > 2).question
    'What is 100 + 100? Work step by step.'
    """
    from hypothesis import strategies

    task = load_task(task)
    names = checked_presentations(task, presentation)
    checked = [checked_options(task, style, options, name) for name in names or [None]]
    low = task.smallest if min_size is None else min_size
    check_size(task, low, options)
    high = max(low, min(DEFAULT_MAX_SIZE, task.largest)) if max_size is None else max_size
    check_size(task, high, options)
    if low > high:
        raise RequestError(f"min_size is {low:,}, which is more than max_size, {high:,}")

    @strategies.composite
    def instances(draw: "DrawFn") -> Instance:
        size, asked = draw(strategies.integers(low, high)), draw(strategies.sampled_from(checked))
        return drawn_instance(task, size, asked, DrawnChoices(draw), is_presented=bool(names))

    return instances()
