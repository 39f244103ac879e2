"""The exact paired test, and the smallest drop that it could detect."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy
from scipy import optimize, signal, stats

POWER = 0.8
# Any weight that depends only on the size of a change leaves the test exact. Whole ones keep its sums few.
_FINEST_WEIGHT = 64


class Counts(NamedTuple):
    successes: int
    samples: int


def balanced_changes(problems: Iterable[Iterable[tuple[Counts, Counts]]]) -> list[Fraction]:
    """Each problem's change in its rate: the mean over its prompts, from their counts in the old run and the new.

    The test needs a fall to be as likely as a rise when nothing has changed. That fails with unequal samples: a model
    that is right 9 times in 10 usually scores 1 of 1 and then less than 10 of 10. So the larger side is drawn down to
    the smaller. The seed comes from all the counts, so that the same runs give the same result in any order, while no
    benchmark is stuck with one lucky draw.
    """
    ordered = sorted(map(sorted, problems))
    source = random.Random(str([(*old, *new) for prompts in ordered for old, new in prompts]))

    def change(old: Counts, new: Counts) -> Fraction:
        size = min(old.samples, new.samples)
        return Fraction(_drawn(new, size, source) - _drawn(old, size, source), size)

    return [Fraction(sum(change(old, new) for old, new in prompts), len(prompts)) for prompts in ordered]


def _drawn(counts: Counts, size: int, source: random.Random) -> int:
    """The successes among `size` of the samples. Only `random()` gives the same stream in every version of Python."""
    left = counts.successes
    for remaining in range(counts.samples, size, -1):
        left -= source.random() * remaining < left
    return left


def p_of_drop(changes: Sequence[Fraction]) -> float:
    """The chance of a total fall at least this large, if each problem's change took its sign from a fair coin.

    With one sample of each problem this is McNemar's exact test, one-sided.

    >>> round(p_of_drop([Fraction(-1)] * 9 + [Fraction(1), Fraction(0)]) * 2**10)
    11
    """
    moved = [change for change in changes if change]
    scale = min(math.lcm(*{change.denominator for change in moved}), _FINEST_WEIGHT)
    weights = [max(1, round(abs(change) * scale)) for change in moved]
    unit = math.gcd(*weights) or 1
    chances = numpy.ones(1)
    for weight, count in Counter(weight // unit for weight in weights).items():
        group = numpy.zeros(weight * count + 1)
        group[::weight] = stats.binom.pmf(range(count + 1), count, 0.5)
        chances = signal.convolve(chances, group)
    fallen = sum(weight for weight, change in zip(weights, moved, strict=True) if change < 0) // unit
    return float(numpy.clip(chances[fallen:].sum(), 0, 1))


def detectable_drop(changes: Sequence[Fraction], old_rate: float, alpha: float) -> float | None:
    """The smallest true drop that the test finds with `POWER`, or None where even the loss of all would not do.

    The drop is taken to be of whole problems, on top of the noise seen here. That is the mean of the falls and the
    rises, unless one is well above the other and so is no noise.
    """
    lesser, greater = sorted(sum(float(each) ** 2 for each in changes if each * sign > 0) for sign in (1, -1))
    noise = min((lesser + greater) / 2, lesser + math.sqrt(lesser)) / len(changes)
    largest = min(old_rate, 1 - 2 * noise)

    def spare_power(drop: float) -> float:
        return _power(len(changes), noise + drop, noise, alpha) - POWER

    return float(optimize.brentq(spare_power, 0, largest, xtol=1e-7)) if spare_power(largest) >= 0 else None


def _power(problems: int, fall: float, rise: float, alpha: float) -> float:
    """The chance that McNemar's test rejects, where each problem falls or rises with these chances."""
    if not fall:
        return 0.0
    moved = stats.binom(problems, min(fall + rise, 1))
    counts = numpy.arange(moved.ppf(1e-9), moved.isf(1e-9) + 1)
    most_accepted = stats.binom.isf(alpha, counts, 0.5)
    return float(moved.pmf(counts) @ stats.binom.sf(most_accepted, counts, fall / (fall + rise)))
