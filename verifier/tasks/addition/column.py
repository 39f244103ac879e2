"""One column of an addition as a response works it, and the sheet on which its columns are kept.

A claim is accepted if it is true of the problem, or follows from the response's own figures. So one slip is
reported once.
"""

from dataclasses import dataclass, field

from ....grammar.traces.sum_phrases import Phrase
from ....grammar.traces.sum_words import Word
from ...records import Step
from .addends import Addends, add, claim, digits_at
from .partial_sums import Equation


@dataclass(slots=True)
class Sheet:
    """What the response has made of the columns so far, by place."""

    addends: Addends
    words: list[Word]
    carries: dict[int, str] = field(default_factory=dict)
    written: dict[int, str] = field(default_factory=dict)
    totals: dict[int, str] = field(default_factory=dict)
    results: set[str] = field(default_factory=set)
    """As they were written, which may be with the zeros of their place."""
    worked: set[int] = field(default_factory=set)
    """The places that were added with their carries."""

    def carry(self, place: int) -> str:
        return self.carries.get(place) or str(self.addends.carry(place))

    def digits(self, count: int) -> str:
        """The last digits of the result, as the response has them."""
        true = self.addends.sum.zfill(count)
        return "".join(self.written.get(place, true[-1 - place]) for place in reversed(range(count)))


class Column:
    """`width` digits from a place. With `scale`, its figures have their zeros: `90 + 50`.

    `resumes` is its total, where the response comes back to it.
    """

    def __init__(self, sheet: Sheet, place: int, width: int = 1, *, scale: int = 0, resumes: str | None = None) -> None:
        self.sheet, self.addends, self.place, self.width, self.scale = sheet, sheet.addends, place, width, scale
        self.is_last = place + width >= self.addends.width
        self.digits = self.addends.column(place, width)
        self.carry = sheet.carry(place)
        """The carry in, as the response last gave it."""
        self.carries = (self.carry, str(self.addends.carry(place)))
        self.phrases: list[Phrase] = []
        self.steps: list[Step] = []
        self.equations: list[Equation] = []

        self.added: list[str] = list(self.digits) if resumes else []
        self.source: Phrase | None = None
        """Where the response names what it adds."""
        self.total = resumes
        self.written: str | None = None
        self.carried: str | None = None
        self.has_carry = resumes is not None and place in sheet.worked
        """The total includes the carry in."""
        self.names_carry = self.has_sum = self.is_miscopied = self.is_worked = False

    def claim(self, phrase: Phrase, rule: str, read: str, found: str, *accepted: str) -> bool:
        self.steps.append(claim((phrase.start, phrase.end), rule, read, found, *accepted))
        return True

    def figure(self, number: Word) -> str:
        """A number in the column's own unit."""
        if not self.scale:
            return number.digits if len(number.digits) > self.width else number.numeral
        numeral = number.numeral
        return numeral[: -self.scale] if numeral.endswith("0" * self.scale) and numeral != "0" else numeral

    def after(self, phrase: Phrase) -> set[str]:
        """The kinds of phrase that are still to come."""
        return {each.kind for each in self.phrases if each.index > phrase.index}

    def own_total(self) -> str:
        """With the carry, whether or not the response has added it."""
        if self.total is None:
            return add(*(self.added if len(self.added) > 1 else self.digits), self.carry)
        return self.total if self.has_carry else add(self.total, self.carry)

    def own_digit(self) -> str:
        return digits_at(self.own_total(), 0, self.width)

    def totals(self) -> list[str]:
        return [self.own_total(), add(*self.digits, self.carries[1])]

    def put(self, digits: str) -> None:
        for offset, digit in enumerate(reversed(digits.zfill(self.width))):
            self.sheet.written[self.place + offset] = digit

    def close(self) -> None:
        sheet, place = self.sheet, self.place
        is_spelled_out = self.written is not None and bool(self.added) and self.names_carry
        if self.total is None:
            is_brought_down = self.written is not None and [*self.digits, self.carry].count("0") > 1
            self.is_worked = is_spelled_out or is_brought_down
        else:
            self.is_worked = self.has_carry or self.carry == "0" or is_spelled_out
            sheet.totals[place] = self.own_total() if self.is_worked else self.total
        if self.is_worked:
            sheet.worked.update(range(place, place + self.width))
        is_added = self.total is not None and self.is_worked
        if self.carried is not None or is_added:
            sheet.carries[place + self.width] = self.carried or digits_at(self.own_total(), self.width, 2)
        if self.written is None and is_added:
            self.put(self.own_digit())
