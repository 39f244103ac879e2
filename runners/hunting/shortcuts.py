"""Deviant rules that give an answer without going through the rule's states."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...grammar.rules.nodes import Rule
from ...grammar.tokens.numerals import whole
from ...verifier.formal.long_numbers import digits_of
from .deviations import built_in_name
from .endings import Run
from .observations import Observation

_LONGEST_NAMED = 40
"""Characters of a number that a rule's name may hold."""


class Shortcut(NamedTuple):
    name: str
    predict: Callable[[Observation], Run]
    is_fitted: bool
    """A number in it was taken from the failures."""


def shortcuts_of(rule: Rule, failures: Sequence[Observation]) -> Iterator[Shortcut]:
    if built_in_name(rule) == "add":
        for name, answer in _SUMS.items():
            yield _of_inputs(name, answer)
    wrong = [each for each in failures if not each.is_right and each.answer and each.answer.isascii()]
    yield from _constants([each for each in wrong if len(each.answer or "") <= _LONGEST_NAMED])
    offsets = Counter(offset for each in wrong if (offset := _offset(each)) and abs(offset) < 10**_LONGEST_NAMED)
    for offset, _ in offsets.most_common(1):
        yield _shifted(offset)
    if width := max((len(each.answer or "") for each in wrong), default=0):
        name = f"keeps only the last {f'{width:,} digits' if width > 1 else 'digit'} of the result"
        yield _answering(name, lambda each: each.true.result and each.true.result[-width:])


def _answering(name: str, answer: Callable[[Observation], str | None], *, is_fitted: bool = True) -> Shortcut:
    return Shortcut(name, lambda observation: Run(observation.true.states, answer(observation)), is_fitted)


def _of_inputs(name: str, answer: Callable[[int, int], str]) -> Shortcut:
    return _answering(name, lambda observation: answer(*observation.inputs.values()), is_fitted=False)


def _constants(wrong: Sequence[Observation]) -> Iterator[Shortcut]:
    """The second is Kripke's function, with the failures' own numbers in place of 5 and 57."""
    numbers = Counter(each.answer for each in wrong if each.answer and each.answer.isdecimal())
    if not numbers:
        return
    ((constant, _),) = numbers.most_common(1)
    yield _answering(f"always answers {constant}", lambda _: constant)
    edge = min(max(each.inputs.values(), default=0) for each in wrong if each.answer == constant)
    if 1 < edge < 10**_LONGEST_NAMED:
        yield _answering(
            f"answers {constant} when an input is {edge:,} or more",
            lambda each: constant if max(each.inputs.values()) >= edge else each.true.result,
        )


def _offset(observation: Observation) -> int | None:
    stated, true = observation.answer or "", observation.true.result or ""
    is_near = stated.isdecimal() and true.isdecimal() and len(stated) <= len(true) + _LONGEST_NAMED
    return whole(stated) - whole(true) if is_near else None


def _shifted(offset: int) -> Shortcut:
    def answer(observation: Observation) -> str | None:
        true = observation.true.result or ""
        return digits_of(whole(true) + offset) if true.isdecimal() else None

    return _answering(f"answers {abs(offset):,} too {'much' if offset > 0 else 'little'}", answer)


def _left_to_right(a: int, b: int) -> str:
    digits, carry = [], 0
    for top, bottom in zip(digits_of(a), digits_of(b), strict=False):
        carry, digit = divmod(int(top) + int(bottom) + carry, 10)
        digits.append(str(digit))
    return "".join(digits) + "1" * carry


_SUMS: dict[str, Callable[[int, int], str]] = {
    "writes the two numbers side by side": lambda a, b: digits_of(a) + digits_of(b),
    "subtracts where it should add": lambda a, b: digits_of(a - b),
    "multiplies where it should add": lambda a, b: digits_of(a * b),
    "repeats the first number": lambda a, b: digits_of(a),
    "repeats the second number": lambda a, b: digits_of(b),
    "adds from the left, and carries to the right": _left_to_right,
}
