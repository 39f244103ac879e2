"""The hunt itself: grow the size, narrow it, shrink the failure, and only then measure."""

from copy import copy
from dataclasses import dataclass
from itertools import chain

from scipy.stats import binomtest

from ...generators.core.drafts import RequestError
from .diagnosis import Diagnosis, diagnose
from .shrinking import Shrinking
from .target import Target
from .trials import Ask, Trials

_MOST_AT_A_TIME = 16
_MOST_CONTRASTED = 8
_LEAST_TRIES = 3
"""Replies that are cut off or lost, and no others, before a size is given up."""
_LONGER = (1, 4)
"""Short problems fit many deviant rules, so whatever fits is also held against problems that are so much larger."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Bound:
    """With this `confidence`, the pass rate at `size` is at least `low`. Whatever is inconclusive counts as no pass."""

    size: int
    asked: int
    passed: int
    low: float
    confidence: float


@dataclass(frozen=True, slots=True)
class Findings:
    trials: Trials
    largest_passed: int | None
    bound: Bound | None
    shrinking: Shrinking | None
    diagnosis: Diagnosis | None
    pair: Shrinking | None
    """Of a problem that fails in one presentation and passes in another."""


def search(target: Target, ask: Ask) -> Findings:
    """Raises `RequestError` if no problem of the smallest size can be made."""
    return _Search(target, ask).run()


class _Search:
    def __init__(self, target: Target, ask: Ask) -> None:
        self._target, self._trials = target, Trials(target, ask)
        self._shrinking: Shrinking | None = None
        self._share = target.budget // 2
        steps = 2 * (target.max_size // target.min_size).bit_length()
        # A size should meet every presentation before the search moves on from it.
        least = min(len(target.presentations), self._share // 4)
        self._batch = max(1, least, min(self._share // steps, _MOST_AT_A_TIME))
        self._for_pair = target.budget // 5 * (len(target.presentations) > 1)

    def run(self) -> Findings:
        target, trials = self._target, self._trials
        if not trials.sample(target.min_size, self._batch, "search"):
            raise RequestError(trials.streams[target.min_size].refusal)
        for_diagnosis = min(len(_LONGER) * self._batch, target.budget // 10)
        self._close_in(reserve=target.measured + for_diagnosis + self._for_pair)
        bound = self._measure()
        if bound and self._largest_passed() != bound.size:  # One of its problems failed.
            self._close_in(reserve=for_diagnosis + self._for_pair)
        pair = self._pair(reserve=for_diagnosis) if self._for_pair else None
        if pair and self._shrinking and pair.best.size < self._shrinking.best.size:
            self._shrinking = copy(pair)
            self._shrinking.contrast, self._shrinking.is_finished = None, False
        diagnosis, calls = diagnose(trials), trials.calls
        if self._shrinking:
            for more in _LONGER if diagnosis and diagnosis.deviants else ():
                trials.sample(min(self._shrinking.best.size + more, target.max_size), self._batch, "diagnose")
            self._shrinking.run(reserve=0)
        diagnosis = diagnose(trials) if trials.calls > calls else diagnosis
        return Findings(trials, self._largest_passed(), bound, self._shrinking, diagnosis, pair)

    def _pair(self, *, reserve: int) -> Shrinking | None:
        """From the smallest failure or, where that fails however it is asked, from the next smallest."""
        if self._shrinking is None:
            return None
        uniform = sorted((each for each in self._trials.failures if each.part != "shrink"), key=lambda each: each.size)
        others = (Shrinking(self._trials, each) for each in uniform[:_MOST_CONTRASTED])
        for pair in chain([copy(self._shrinking)], others):
            if pair.find_contrast(reserve=reserve):
                pair.run(reserve=reserve)
                return pair
        return None

    def _close_in(self, *, reserve: int) -> None:
        """Searches, and shrinks the smallest failure. If that lowers its size, the sizes below it are searched."""
        trials = self._trials
        while True:
            while (left := self._target.budget - reserve - trials.calls) > 0 and (size := self._next_size()):
                trials.sample(size, min(self._batch, left), "search")
            found = min(trials.failures, key=lambda trial: trial.size, default=None)
            if found is None or (self._shrinking and self._shrinking.best.size <= found.size):
                return
            self._shrinking = Shrinking(trials, found)
            self._shrinking.run(reserve=reserve)

    def _next_size(self) -> int | None:
        """Doubles up to a ceiling, halves the gap below it, and then looks for rare failures."""
        tallies = self._trials.tallies
        # A size where the checker could not decide says nothing against the next one.
        stuck = [size for size, tally in tallies.items() if not (tally["passed"] or tally["undecided"])]
        for size in stuck:
            if 0 < tallies[size].total() < _LEAST_TRIES and not tallies[size]["failed"] and self._has_more(size):
                return size
        ceiling = min([*stuck, *(trial.size for trial in self._trials.failures)], default=None)
        below = [size for size in tallies if ceiling is None or size < ceiling]
        if not below:
            return None
        if ceiling is None and max(below) < self._target.max_size:
            return min(2 * max(below), self._target.max_size)
        if ceiling is not None and ceiling - max(below) > 1:
            return (ceiling + max(below)) // 2
        if (best := self._largest_passed()) is None:
            return None
        if (undecided := min((size for size in below if size > best), default=best)) - best > 1:
            return (best + undecided) // 2
        if self._trials.calls >= self._share:
            return None
        if self._has_more(best) and tallies[best].total() < self._target.measured:
            return best
        # With no failure yet, one may be rare at any size.
        others = [] if self._trials.failures else [size for size in below if self._has_more(size)]
        return min(others, key=lambda size: tallies[size].total(), default=None)

    def _has_more(self, size: int) -> bool:
        """Once draws begin to repeat, the size has few problems, and those that are left are kept for the bound."""
        stream = self._trials.streams[size]
        return 5 * (stream.drawn - self._trials.tallies[size].total()) <= stream.drawn

    def _largest_passed(self) -> int | None:
        failed = min((trial.size for trial in self._trials.failures), default=self._target.max_size + 1)
        passed = [size for size, tally in self._trials.tallies.items() if tally["passed"] and size < failed]
        return max(passed, default=None)

    def _measure(self) -> Bound | None:
        """Once, with the size and the number of problems fixed beforehand. To try again would bias the bound."""
        if (size := self._largest_passed()) is None:
            return None
        outcomes = [trial.outcome for trial in self._trials.sample(size, self._target.measured, "measure")]
        passed, confidence = outcomes.count("passed"), self._target.confidence
        low = binomtest(passed, len(outcomes), alternative="greater").proportion_ci(confidence).low if outcomes else 0
        return Bound(size=size, asked=len(outcomes), passed=passed, low=float(low), confidence=confidence)
