"""The choices that made a problem, written down so that they can be simplified and played back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...generators.core.choices import Choices, RequestError, T


class Row(NamedTuple):
    """One draw of the generator."""

    values: tuple[int, ...]
    bound: int
    is_numeral: bool = False
    """The values are a number's digits, the leading one first."""


@dataclass(frozen=True, slots=True, order=True)
class Recording:
    """A lesser recording makes a simpler problem."""

    size: int
    rows: tuple[Row, ...]


class Recorder(Choices):
    def __init__(self, source: Choices) -> None:
        self._source = source
        self.rows: list[Row] = []

    def below(self, bound: int) -> int:
        return self.many(1, bound)[0]

    def many(self, count: int, bound: int) -> list[int]:
        values = self._source.many(count, bound)
        self.rows.append(Row(tuple(values), bound))
        return values

    def until(self, draw: Callable[[Choices], T], holds: Callable[[T], object]) -> T:
        """Only the draw that is kept is written down."""
        start = len(self.rows)

        def afresh(_: Choices) -> T:
            del self.rows[start:]
            return draw(self)

        return self._source.until(afresh, holds)

    def yes(self) -> bool:
        answer = self._source.yes()
        self.rows.append(Row((int(not answer),), 2))
        return answer

    def numeral(self, digits: int) -> str:
        text = self._source.numeral(digits)
        self.rows.append(Row(tuple(map(int, text)), 10, is_numeral=True))
        return text


class Playback(Choices):
    """Fits any rows to what a generator asks for. A row that is too long loses up to `skip` values, then its end."""

    def __init__(self, rows: Sequence[Row], skip: int = 0) -> None:
        self._rows, self._skip = iter(rows), skip

    def below(self, bound: int) -> int:
        return self.many(1, bound)[0]

    def many(self, count: int, bound: int) -> list[int]:
        values = next(self._rows, Row((), bound)).values
        start = max(0, min(self._skip, len(values) - count))
        kept = [min(value, bound - 1) for value in values[start : start + count]]
        return kept + [0] * (count - len(kept))

    def until(self, draw: Callable[[Choices], T], holds: Callable[[T], object]) -> T:
        if not holds(drawn := draw(self)):
            raise RequestError("the rows do not meet the conditions")
        return drawn

    def yes(self) -> bool:
        return not self.below(2)

    def numeral(self, digits: int) -> str:
        leading, *rest = self.many(digits, 10)
        return "".join(map(str, (leading or 1, *rest)))
