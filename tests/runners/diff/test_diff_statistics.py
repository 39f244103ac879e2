"""The paired test against enumeration and scipy, and its size and power."""

import itertools
import random
from fractions import Fraction

import pytest
from quus.runners.diff.statistics import POWER, Counts, balanced_changes, detectable_drop, p_of_drop
from scipy import stats


@pytest.mark.parametrize(("worse", "better"), [(5, 0), (0, 5), (30, 18), (5200, 5000)])
def test_with_one_sample_it_is_mcnemars(worse, better):
    changes = [Fraction(-1)] * worse + [Fraction(1)] * better + [Fraction(0)] * 7
    assert p_of_drop(changes) == pytest.approx(stats.binomtest(worse, worse + better, alternative="greater").pvalue)


@pytest.mark.parametrize("seed", range(10))
def test_with_several_it_counts_every_choice_of_signs(seed):
    source = random.Random(seed)
    changes = [Fraction(source.randint(-size, size), size) for size in source.choices([1, 2, 3, 4], k=8)]
    totals = [sum(signed) for signed in itertools.product(*((each, -each) for each in changes))]
    assert p_of_drop(changes) == pytest.approx(sum(total <= sum(changes) for total in totals) / len(totals))


def test_no_change_is_no_evidence():
    assert p_of_drop([Fraction(0)] * 3) == 1


@pytest.mark.parametrize(
    ("rate", "old", "new", "copies"), [(0.9, 1, 10, False), (0.1, 10, 1, False), (0.5, 1, 10, True)]
)
def test_unequal_samples_raise_no_more_false_alarms(rate, old, new, copies):
    source = random.Random(0)

    def sampled(size):
        draws = [source.random()] * size if copies else [source.random() for _ in range(size)]
        return Counts(sum(each < rate for each in draws), size)

    trials = [balanced_changes([(sampled(old), sampled(new))] for _ in range(30)) for _ in range(150)]
    assert sum(p_of_drop(changes) <= 0.05 for changes in trials) / len(trials) <= 0.08


def test_the_smallest_drop_is_found_with_the_stated_power():
    seen = [Fraction(-1)] * 7 + [Fraction(1)] * 5 + [Fraction(0)] * 188
    drop, source = detectable_drop(seen, 0.8, 0.05), random.Random(0)
    weights = [0.03 + drop, 0.03, 0.94 - drop]
    trials = [source.choices([Fraction(-1), Fraction(1), Fraction(0)], weights, k=200) for _ in range(500)]
    assert sum(p_of_drop(changes) <= 0.05 for changes in trials) / len(trials) == pytest.approx(POWER, abs=0.05)


def test_no_drop_is_detectable_from_too_little():
    assert detectable_drop([Fraction(0)] * 4, 1.0, 0.05) is None
    assert detectable_drop([Fraction(0)] * 1000, 0.002, 0.05) is None
