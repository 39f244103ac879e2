"""The exact paired test, and the smallest drop that it could detect."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

import numpy
from scipy import optimize, signal, stats

POWER = 0.8
# Any weight that depends only on the size of a change leaves the test exact. Whole ones keep its sums few.
_FINEST_WEIGHT = 64


def balanced_change(key: str, old: tuple[int, int], new: tuple[int, int]) -> Fraction:
    """A problem's change in its rate, from the successes and samples of each run.

    The test needs a fall to be as likely as a rise when nothing has changed. That fails with unequal samples: a model
    that is right 9 times in 10 usually scores 1 of 1 and then less than 10 of 10. So the larger side is drawn down to
    the smaller, by a draw that depends on the problem alone, and so neither on the rows' order nor on the occasion.
    """
    size = min(old[1], new[1])
    return Fraction(_drawn(key, *new, size) - _drawn(key, *old, size), size)


def _drawn(key: str, successes: int, samples: int, size: int) -> int:
    if size == samples:
        return successes
    source, left = random.Random(ascii(key)), successes
    for remaining in range(samples, samples - size, -1):
        left -= source.random() * remaining < left
    return successes - left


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

    The drop is taken to be of whole problems, on top of as much movement each way as the lesser one seen here.
    """
    noise = min(sum(float(each) ** 2 for each in changes if each * sign > 0) for sign in (1, -1)) / len(changes)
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
