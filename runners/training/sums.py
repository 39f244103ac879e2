"""The sums to train on and the sums to test on. A pair's hash puts it on one side, for every seed and length."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ...generators import Instance
from ...generators.core.choices import KeyedChoices
from ...generators.core.instances import drawn_instance
from ...generators.core.registry import GENERATORS, checked_options

_ONE_IN = 10
_MOST_REPEATS = 500
"""Held-out draws in a row that give nothing new, after which a short length is taken to have no more."""


class Sum(NamedTuple):
    """The operands are text, since a trained model may be asked numbers that `int` refuses."""

    a: str
    b: str

    @property
    def total(self) -> int:
        return int(self.a) + int(self.b)

    @property
    def length(self) -> int:
        return max(len(self.a), len(self.b))

    @property
    def is_held_out(self) -> bool:
        """The same for a + b and b + a, so that a test sum is not a training sum turned round."""
        return int.from_bytes(hashlib.sha256("+".join(sorted(self)).encode()).digest()[:8]) % _ONE_IN == 0


def training_sums(digits: int, size: int, *, seed: int, step: int) -> list[Sum]:
    """One step's batch. It depends on no earlier step, so a training can go on from any."""
    drawn = _stream(KeyedChoices("training", seed, index=step), digits, size)
    return list(islice((each for each in drawn if not each.is_held_out), size))


def probing_sums(digits: int, size: int, *, seed: int) -> list[Sum]:
    """Held-out sums with the lengths of training."""
    return _held_out(_stream(KeyedChoices("probing", seed, index=0), digits, size), size)


def held_out_sums(length: int, size: int, *, seed: int) -> list[Sum]:
    """Test sums whose longer operand has this length. In every second one, the other operand is shorter."""
    choices = KeyedChoices("testing", seed, length, index=0)

    def drawn(is_uneven: bool) -> Iterator[Sum]:
        while True:
            other = choices.between(1, length - 1) if is_uneven else length
            yield Sum(*choices.shuffled([choices.numeral(length), choices.numeral(other)]))

    uneven = size // 2 if length > 1 else 0
    return [*_held_out(drawn(False), size - uneven), *_held_out(drawn(True), uneven)]


def problem_of(pair: Sum, style: str) -> Instance:
    """The addition generator's problem for these operands."""
    task = GENERATORS["addition"]
    options, id = checked_options(task, style, {}), f"addition-{pair.a}+{pair.b}-{style}"
    return drawn_instance(task, pair.length, options, _Given(pair), id=id)


class _Given(KeyedChoices):
    def __init__(self, pair: Sum) -> None:
        super().__init__(index=0)
        self._numerals = iter(pair)

    def numeral(self, digits: int) -> str:
        return next(self._numerals)


def _stream(choices: KeyedChoices, digits: int, chunk: int) -> Iterator[Sum]:
    """Each operand's length is uniform from 1 to `digits`, and then its value is uniform."""
    while True:
        numerals = []
        lengths, leads = choices.many(2 * chunk, digits), choices.many(2 * chunk, 9)
        rest = "".join(map(str, choices.many(2 * chunk * digits, 10)))
        for index, (more, lead) in enumerate(zip(lengths, leads, strict=True)):
            start = index * digits
            numerals.append(f"{lead + 1}{rest[start : start + more]}" if more else rest[start])
        yield from map(Sum, numerals[::2], numerals[1::2])


def _held_out(drawn: Iterator[Sum], size: int) -> list[Sum]:
    """The first held-out sums. None comes twice, in either order, so short operands may give fewer than `size`."""
    found, repeats = dict[frozenset[str], Sum](), 0
    while len(found) < size and repeats < _MOST_REPEATS:
        if (pair := next(drawn)).is_held_out:
            repeats = repeats + 1 if frozenset(pair) in found else 0
            found.setdefault(frozenset(pair), pair)
    return list(found.values())
