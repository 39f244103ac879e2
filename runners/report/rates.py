"""Shares of responses, with 95% intervals."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from scipy.special import betaincinv

from ..display.summary import percent
from .results import RIGHT, Result

_TAIL = 0.025


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    total: int
    low: float
    high: float
    among: Sequence[Result] = field(compare=False, repr=False)
    holds: Callable[[Result], bool] = field(compare=False, repr=False)
    """Of the responses that are counted."""

    @property
    def share(self) -> float:
        return self.count / self.total

    def __str__(self) -> str:
        return percent(self.count, self.total).removesuffix("%")


class Sample:
    """Graded responses, of which several may answer one problem."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        repeats = Counter(result.problem for result in results).values()
        self.problems = len(repeats)
        # Kish's effective size, if a problem's samples always agree. They can be no less informative than that.
        self._effective_size = len(results) ** 2 / sum(times**2 for times in repeats)
        self._outcomes = Counter(result.outcome for result in results)

    def rate(self, count: int, holds: Callable[[Result], bool]) -> Rate:
        """With the Clopper-Pearson interval, whose beta quantiles take a fractional number of trials."""
        total = len(self.results)
        hits, misses = (self._effective_size * part / total for part in (count, total - count))
        low = float(betaincinv(hits, misses + 1, _TAIL)) if hits else 0.0
        high = float(betaincinv(hits + 1, misses, 1 - _TAIL)) if misses else 1.0
        return Rate(count, total, low, high, self.results, holds)

    def of(self, *outcomes: str) -> Rate:
        return self.rate(sum(self._outcomes[each] for each in outcomes), lambda result: result.outcome in outcomes)

    def where(self, holds: Callable[[Result], bool]) -> Rate:
        return self.rate(sum(map(holds, self.results)), holds)

    def em(self) -> Rate:
        return self.of(*RIGHT)

    def verified(self) -> Rate | None:
        """None where no problem had a formal statement."""
        return self.of("verified") if any(result.formal for result in self.results) else None

    def measure(self, name: str) -> Rate | None:
        """A task's own measure, among the responses that have it."""
        measured = [result for result in self.results if name in result.measures]
        return Sample(measured).where(lambda result: result.measures[name]) if measured else None
