"""Figures over several responses to one problem: its samples, and its presentations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import comb, prod
from statistics import fmean
from typing import NamedTuple

from .findings import RIGHT, Finding

MOST_PROBLEMS = 50_000
"""Whose responses are set side by side. Memory would otherwise grow with the input."""

Key = tuple[str, str]
"""A model and a group."""

Outcomes = Counter[tuple[str, bool]]
"""How many responses had each `vote`, and were verified or not."""


class Sampled(NamedTuple):
    problems: int
    samples: int
    """The commonest number for a problem. Problems with fewer are left out."""
    left_out: int
    passed: Mapping[int, float]
    """pass@k, by k."""
    verified: Mapping[int, float]
    majority: float


class Rates(NamedTuple):
    right: float
    verified: float


class Presented(NamedTuple):
    problems: int
    """Those that were asked in every presentation."""
    left_out: int
    each: Mapping[str, Rates]
    mean: Rates
    every: Rates
    """With several samples, the chance that one from each presentation all succeed."""


def pass_at(k: int, samples: int, successes: int) -> float:
    """The chance that k of the samples, drawn without replacement, hold a success. It is unbiased for pass@k.

    >>> pass_at(2, 4, 1)
    0.5
    """
    return 1 - comb(samples - successes, k) / comb(samples, k)


class Repeats:
    def __init__(self) -> None:
        self._prompts: defaultdict[Key, dict[str, Outcomes]] = defaultdict(dict)
        self._presented: defaultdict[Key, dict[str, dict[str, Outcomes]]] = defaultdict(dict)
        self._held = 0
        self.is_partial = False

    def count(self, key: Key, finding: Finding, times: int) -> None:
        if not (finding.graded and finding.prompt):
            return
        prompts = self._prompts[key]
        if finding.prompt not in prompts:
            if self._held == MOST_PROBLEMS:
                self.is_partial = True
                return
            self._held += 1
            prompts[finding.prompt] = Counter()
        outcomes = prompts[finding.prompt]
        outcomes[finding.vote, finding.outcome == "verified"] += times
        if finding.instance:
            self._presented[key].setdefault(finding.instance, {})[finding.presentation] = outcomes

    def sampled(self) -> Iterator[tuple[Key, Sampled]]:
        """The groups in which a problem most often has several samples."""
        for key, prompts in sorted(self._prompts.items()):
            sizes = Counter(each.total() for each in prompts.values())
            if (most := max(sizes, key=lambda size: (sizes[size], size), default=0)) < 2:
                continue
            kept = [each for each in prompts.values() if each.total() >= most]
            counts = [(each.total(), *_successes(each)) for each in kept]
            ks = [*(2**power for power in range((most - 1).bit_length())), most]
            passed = {k: fmean(pass_at(k, total, right) for total, right, _ in counts) for k in ks}
            verified = {k: fmean(pass_at(k, total, proved) for total, _, proved in counts) for k in ks}
            yield key, Sampled(len(kept), most, len(prompts) - len(kept), passed, verified, fmean(map(_majority, kept)))

    def presented(self) -> Iterator[tuple[Key, Presented]]:
        for key, problems in sorted(self._presented.items()):
            if figures := presented(problems.values()):
                yield key, figures


def presented(problems: Iterable[Mapping[str, Outcomes]]) -> Presented | None:
    """None unless some problem was asked in several presentations."""
    asked = list(problems)
    # Tasks that share a group have their own presentations, so only a problem with fewer than another is left out.
    sets = {frozenset(each) for each in asked}
    whole = {each for each in sets if len(each) > 1 and not any(each < other for other in sets)}
    rates = [
        {name: Rates(*(part / each.total() for part in _successes(each))) for name, each in problem.items()}
        for problem in asked
        if frozenset(problem) in whole
    ]
    if not rates:
        return None
    names = dict.fromkeys(name for problem in rates for name in problem)
    return Presented(
        len(rates),
        len(asked) - len(rates),
        {name: _mean(problem[name] for problem in rates if name in problem) for name in names},
        _mean(_mean(problem.values()) for problem in rates),
        _mean(Rates(*map(prod, zip(*problem.values(), strict=True))) for problem in rates),
    )


def _mean(rates: Iterable[Rates]) -> Rates:
    return Rates(*map(fmean, zip(*rates, strict=True)))


def _successes(outcomes: Outcomes) -> tuple[int, int]:
    return outcomes[RIGHT, True] + outcomes[RIGHT, False], outcomes[RIGHT, True]


def _majority(outcomes: Outcomes) -> float:
    """A tie counts as the chance of a right pick among the tied. A response with no answer has no vote."""
    votes: Counter[str] = Counter()
    for (vote, _), times in outcomes.items():
        votes[vote] += times * bool(vote)
    most = max(votes.values())
    return (votes[RIGHT] == most > 0) / list(votes.values()).count(most)
