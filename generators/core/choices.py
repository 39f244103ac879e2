"""The source of choices that every generator is written against, and its keyed, uniform form.

A generator has no loop of its own that draws until it likes the result, since Hypothesis may answer 0 for ever.
It calls `until`.
"""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import TypeVar

T = TypeVar("T")

_MOST_DRAWS = 2_000


class RequestError(ValueError):
    """No problem can be made as asked. The message says what to change."""


class Choices(ABC):
    """Smaller numbers, and earlier items, make simpler problems."""

    @abstractmethod
    def below(self, bound: int) -> int:
        """One of 0, 1, ..., `bound` - 1."""

    @abstractmethod
    def many(self, count: int, bound: int) -> list[int]:
        """`count` numbers below `bound`. Whatever grows with a problem's size must be drawn through this."""

    @abstractmethod
    def yes(self) -> bool:
        """The answer to a yes-or-no problem."""

    def until(self, draw: Callable[["Choices"], T], holds: Callable[[T], object]) -> T:
        """What `draw` makes from the choices that it is given, once that meets a condition. Raises `RequestError`."""
        for _ in range(_MOST_DRAWS):
            if holds(drawn := draw(self)):
                return drawn
        raise RequestError(f"none of {_MOST_DRAWS:,} draws met the conditions")

    def between(self, low: int, high: int) -> int:
        return low + self.below(high - low + 1)

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def tuples(self, count: int, *bounds: int) -> list[tuple[int, ...]]:
        """Each tuple is one draw, so that Hypothesis can take a whole step out of a run of steps."""
        combinations = list(product(*map(range, bounds)))
        return [combinations[each] for each in self.many(count, len(combinations))]

    def signs(self, count: int) -> list[int]:
        return [1 - 2 * bit for bit in self.many(count, 2)]

    def signed(self, count: int, largest: int) -> list[int]:
        """`count` numbers from -`largest` to `largest`."""
        return [(each + 1) // 2 * (1 if each % 2 else -1) for each in self.many(count, 2 * largest + 1)]

    def numeral(self, digits: int) -> str:
        """A whole number of exactly so many digits. It is text, because `str` refuses a long `int`."""
        # From the ones upwards, so that a shorter number keeps the same last digits.
        *rest, leading = self.many(digits, 10)
        stand_in = self.between(1, 9)
        return str(leading or stand_in) + "".join(map(str, reversed(rest)))

    def subset(self, count: int, bound: int) -> list[int]:
        """`count` different numbers below `bound`, in order, by Floyd's method."""
        chosen: set[int] = set()
        for top in range(bound - count, bound):
            candidate = self.below(top + 1)
            chosen.add(top if candidate in chosen else candidate)
        return sorted(chosen)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        # Ties keep their order, and among keys this wide they are too rare to bias it.
        keys = self.many(len(items), 2**31)
        return [items[index] for index in sorted(range(len(items)), key=keys.__getitem__)]


class KeyedChoices(Choices):
    """Uniform choices that depend on the key alone. `random` does not promise that across Python versions.

    >>> KeyedChoices("addition", 1, 0, 5, index=0).many(6, 10)
    [7, 2, 4, 9, 5, 3]
    """

    def __init__(self, *family: str | int, index: int) -> None:
        self._family, self._index = family, index
        self._key = "/".join(map(str, (*family, index)))
        self._draws = 0

    def below(self, bound: int) -> int:
        return self.many(1, bound)[0]

    def many(self, count: int, bound: int) -> list[int]:
        if bound < 1:
            raise RequestError("there is nothing to choose from: a range or a list is empty")
        width = (bound.bit_length() + 7) // 8
        # Words past the last whole multiple of the bound would favour the small values.
        fair = 256**width // bound * bound
        values: list[int] = []
        while len(values) < count:
            values += [word % bound for word in self._words(count - len(values), width) if word < fair]
        return values

    def yes(self) -> bool:
        """Indices 2k and 2k + 1 get one yes and one no. A coin orders them, so the index tells nothing."""
        pair, place = divmod(self._index, 2)
        return KeyedChoices(*self._family, "pair", index=pair).below(2) == place

    def _words(self, count: int, width: int) -> Iterable[int]:
        self._draws += 1
        data = hashlib.shake_256(f"{self._key}#{self._draws}".encode()).digest(count * width)
        if width == 1:
            return data
        return (int.from_bytes(data[start : start + width], "big") for start in range(0, len(data), width))


def rotated(items: Sequence[T], start: int) -> list[T]:
    """The items from a drawn place on, and round again: the order in which to look for one that fits."""
    start %= len(items) or 1
    return [*items[start:], *items[:start]]
