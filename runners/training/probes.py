"""Linear probes: which residues can be read from the answer-context state."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from ...generators.core.choices import KeyedChoices
from .interface import Interface
from .sums import Sum

TESTED_ONE_IN = 5
_BATCH = 256
_MOST_ITERATIONS = 1000

TARGETS: Mapping[str, tuple[Callable[[Sum], int], int]] = {
    "a mod 10": (lambda pair: int(pair.a), 10),
    "b mod 10": (lambda pair: int(pair.b), 10),
    **{f"(a+b) mod {modulus}": (lambda pair: pair.total, modulus) for modulus in (2, 5, 10, 100)},
}


def context_states(network: Interface, sums: Sequence[Sum]) -> Any:
    with torch.inference_mode():
        states = [network.context(sums[start : start + _BATCH]).cpu() for start in range(0, len(sums), _BATCH)]
    return torch.cat(states).numpy()


def probe(states: Any, sums: Sequence[Sum], *, seed: int) -> dict[str, dict[str, float]]:
    """For each target, in percent: the accuracy on sums that the probe was not fitted to, and two baselines."""
    choices = KeyedChoices("probe split", seed, index=0)
    order = choices.shuffled(range(len(sums)))
    tested, fitted = order[: len(sums) // TESTED_ONE_IN], order[len(sums) // TESTED_ONE_IN :]
    states = StandardScaler().fit(states[fitted]).transform(states)

    def accuracy(labels: Any, shown: Sequence[int]) -> float:
        with warnings.catch_warnings():
            # A fit that stops at the limit can only understate what is there to read.
            warnings.simplefilter("ignore", ConvergenceWarning)
            model = LogisticRegression(max_iter=_MOST_ITERATIONS).fit(states[fitted], labels[shown])
        return round(100 * float(model.score(states[tested], labels[tested])), 2)

    results = {}
    for name, (value, modulus) in TARGETS.items():
        labels = numpy.array([value(pair) % modulus for pair in sums])
        results[name] = {
            "accuracy": accuracy(labels, fitted),
            "shuffled": accuracy(labels, choices.shuffled(fitted)),
            "chance": 100 / modulus,
        }
    return results
