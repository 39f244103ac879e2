"""Simulate the size and power of `quus diff`'s test. docs/measurements.md has the results."""

from fractions import Fraction

import numpy
from quus.runners.diff.statistics import Counts, balanced_changes, detectable_drop, p_of_drop

PROBLEMS, TRIALS, RATE, ALPHA = 200, 1000, 0.8, 0.05
DESIGNS = {
    "1 and 1": ([1], [1], False, 1),
    "8 and 8": ([8], [8], False, 1),
    "1 and 8": ([1], [8], False, 1),
    "1 and 8 copies of one": ([1], [8], True, 1),
    "1 to 8, at random": (range(1, 9), range(1, 9), False, 1),
    "1 and 1, in 3 styles": ([1], [1], False, 3),
}
random = numpy.random.default_rng(0)


def trial(old_sizes, new_sizes, copies, styles, drop) -> list[Fraction]:
    """Most problems are nearly always or nearly never solved. A drop makes some of them unsolvable.

    With several styles, the runs are of two equally good models: on half of the problems each has a rate of its own,
    which holds for every style.
    """
    before, other = random.beta(RATE / 2, (1 - RATE) / 2, (2, PROBLEMS, 1))
    after = numpy.where(random.random((PROBLEMS, 1)) < (styles > 1) / 2, other, before)
    after = numpy.where(random.random((PROBLEMS, 1)) < drop / RATE, 0, after)
    old, new = random.choice(old_sizes, (PROBLEMS, styles)), random.choice(new_sizes, (PROBLEMS, styles))
    solved = new * random.binomial(1, after) if copies else random.binomial(new, after)
    problems = numpy.stack([random.binomial(old, before), old, solved, new], axis=2).tolist()
    return balanced_changes([(Counts(*row[:2]), Counts(*row[2:])) for row in prompts] for prompts in problems)


def rejected(design, drop) -> float:
    return sum(p_of_drop(trial(*design, drop)) <= ALPHA for _ in range(TRIALS)) / TRIALS


if __name__ == "__main__":
    for name, design in DESIGNS.items():
        stated = numpy.median([detectable_drop(trial(*design, 0), RATE, ALPHA) for _ in range(51)])
        print(f"| {name} | {rejected(design, 0):.1%} | {stated * 100:.1f} points | {rejected(design, stated):.0%} |")
