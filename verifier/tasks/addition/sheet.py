"""The columns that a response has worked so far, and which of them a sum is about."""

from collections.abc import Iterator
from itertools import takewhile

from ....grammar.english.cues import Cues
from ....grammar.traces.sum_phrases import Phrase, Term
from .column import WorkedColumn
from .ledger import Ledger

_MAX_GAP = 4
"""Columns that may be passed over."""


class Sheet:
    def __init__(self, ledger: Ledger, text: str) -> None:
        self.ledger, self.addends, self._cues = ledger, ledger.addends, Cues(text)
        self.current: WorkedColumn | None = None
        self.worked: dict[int, WorkedColumn] = {}
        """The last attempt at each place."""
        self.next, self.count = 0, 0
        """The place after the last that was added, and how many were."""
        self._width, self._attempts, self._carries = 1, list[WorkedColumn](), dict[int, int]()

    def at(self, place: int, width: int = 1) -> WorkedColumn:
        """A new column, or the current one if nothing but its digits or its carry has been said."""
        current = self.current
        if current and (current.place, current.width) == (place, width) and not current.is_begun:
            return current
        carry = current.carry_out if current and current.place + current.width == place else None
        return WorkedColumn(self.ledger, place, width, self._carries.get(place) if carry is None else carry)

    def enter(self, column: WorkedColumn | None) -> None:
        done, self.current = self.current, column
        if done and done is not column and done.numbers:
            if done is not (earlier := self.worked.get(done.place)):
                self._attempts.append(done)
                self._retract(earlier, done)
            if done.is_begun:
                self.worked[done.place] = done
            if done.carry_out is not None:
                self._carries[done.place + done.width] = done.carry_out

    def advance(self, column: WorkedColumn) -> None:
        self.next, self._width = column.place + column.width, column.width

    def close(self) -> None:
        self.enter(None)
        self.ledger.equations += filter(None, (each.equation() for each in self._attempts))

    def _retract(self, earlier: WorkedColumn | None, again: WorkedColumn) -> None:
        """A slip is retracted when the response owns up to it and then works the column rightly."""
        steps = self.ledger.steps
        if earlier and again.total is not None and all(steps[each].status == "proved" for each in again.numbers):
            right = list(takewhile(lambda each: steps[each].status != "refuted", earlier.numbers))
            if slipped := earlier.numbers[len(right) :]:
                end = steps[slipped[0]].end
                if admission := self._cues.correction_after(end, min(steps[again.numbers[0]].start - end, 2000)):
                    self.ledger.retract(slipped, admission)

    def digits(self, count: int) -> str:
        """The last digits of the result, as the response has them."""
        digits = list(self.addends.sum.zfill(count)[-count:][::-1])
        for each in [each for each in (*self.worked.values(), self.current) if each and each.place < count]:
            own = each.own_total if each.written is None else each.written
            digits[each.place : each.place + each.width] = str(own % each.base).zfill(each.width)[::-1]
        return "".join(digits[:count][::-1])

    def goes_on(self, column: WorkedColumn, phrase: Phrase, terms: list[Term]) -> bool:
        """Whether a sum takes up the column's total so far, as `18 + 1` does after `9 + 9`."""
        values = column.values(terms)
        if phrase.kind == "digits" or not column.added or column.written is not None:
            return False
        if phrase.kind == "more":
            return len(values) == 1 and values[0] < column.base
        if column.total not in values or len(values) != 2:
            return False
        if column.beyond_digits(column.added) is None and not column.is_miscopied:
            return True
        is_carry = any(term.is_carry for term in terms) or sum(values) - column.total == column.carry
        return is_carry and not column.has_carry and bool(column.carry or not self.at(self.next).fits(terms))

    def find(self, readings: list[list[Term]], width: int, named: int | None, *, is_told: bool) -> WorkedColumn | None:
        """The column whose digits these are. `is_told`: the response goes on to write or to carry."""
        for column in self._candidates(readings[0], width, named, is_told=is_told):
            is_spare = column.place == named or (is_told and column.place == self.following)
            if column.place < self.addends.width + is_spare and any(
                column.fits(terms, may_scale=column.place == named) for terms in readings
            ):
                return column
        return None

    @property
    def following(self) -> int:
        return self.current.place if self.current and not self.current.is_begun else self.next

    def _candidates(self, terms: list[Term], width: int, named: int | None, *, is_told: bool) -> Iterator[WorkedColumn]:
        following, last = self.following, self.addends.width - 1
        places = [following] if named is None else [named, following]
        if width > 1:
            longest = str(max(term.value or 0 for term in terms))
            places += [0, *(len(each) - each.find(longest) - width for each in self.addends.numerals[:2])]
            # The low digits need no place, so without words of column talk their sum is plain arithmetic.
            places = [each for each in places if each or is_told or named == 0]
        elif named is None:  # A column again, a fresh start, or work from the left.
            places += [following - self._width, *[0] * (is_told or following > last)]
            places += [following - 2, last] * (not is_told)
            places += range(following + 1, following + _MAX_GAP) if is_told or self.count else ()
        yield from [self.at(named)] if named else []
        widths = sorted({width, self.usual(width)}, reverse=True)
        yield from (self.at(place, each) for place in places if place >= 0 for each in widths)

    def usual(self, width: int) -> int:
        """A chunk may have lost its leading zeros."""
        return max(width, self._width) if width > 1 else 1
