"""What a calculation adds, and which column of the problem that is."""

from dataclasses import dataclass, field

from ....grammar.traces.sum_columns import Addend, Calculation, sides_of
from ....grammar.traces.sum_phrases import Phrase
from .addends import Addends


@dataclass(slots=True)
class Figures:
    """The numbers that go into a calculation, however many sums it takes to add them."""

    digits: list[str] = field(default_factory=list)
    carries: list[str | None] = field(default_factory=list)
    """Those that are called a carry; None for "the carry"."""
    total: str | None = None
    unit: int | None = None
    source: Phrase | None = None
    has_mixed_units: bool = False

    @property
    def width(self) -> int:
        return max(map(len, self.digits), default=1)

    def take(self, addends: list[Addend]) -> None:
        for addend in addends:
            numeral = addend.number.numeral if addend.number else None
            if addend.is_carry or numeral is None:
                self.carries.append(numeral)
            else:
                self.digits.append(numeral)
                self.has_mixed_units |= None not in (self.unit, addend.unit) and self.unit != addend.unit
                self.unit = addend.unit if self.unit is None else self.unit

    def scaled_down(self, place: int) -> "Figures | None":
        """`90 + 50` in the tens as `9 + 5`."""
        numerals = [*self.digits, *filter(None, self.carries)]
        if not place or not self.digits or any(each != "0" and each[1:] != "0" * place for each in numerals):
            return None
        carries = [each and each[0] for each in self.carries]
        return Figures([each[0] for each in self.digits], carries, self.total, self.unit, self.source)


def numerals_of(addends: list[Addend]) -> list[str]:
    return [addend.number.numeral for addend in addends if addend.number]


def without(addends: list[Addend], numeral: str | None) -> list[Addend] | None:
    """The others, where one of the addends is the numeral."""
    at = next((at for at, each in enumerate(addends) if each.number and each.number.numeral == numeral), None)
    return None if at is None else addends[:at] + addends[at + 1 :]


def restates(addends: list[Addend], figures: Figures) -> bool:
    """Whether a sum is of the digits that were just named."""
    rest: list[Addend] | None = addends
    for numeral in figures.digits:
        rest = None if rest is None else without(rest, numeral) if numeral != "0" or "0" in numerals_of(rest) else rest
    return rest is not None


def figures_of(calculation: Calculation) -> Figures:
    figures = Figures()
    for phrase in calculation.phrases:
        if phrase.kind in ("digits", "operand"):
            figures.digits += [number.numeral for number in phrase.numbers]
        elif phrase.kind in ("sum", "more"):
            first, *rest = sides_of(phrase)
            others = None if phrase.kind == "more" else without(first, figures.total)
            if phrase.kind == "sum" and others is None:
                figures.digits, figures.carries = [], []
            figures.take(first if others is None else others)
            if (
                len(rest) > 1
                and (run_on := without(rest[0], _small_sum(first)))
                and _small_sum(rest[0]) != _small_sum(first)
            ):
                figures.take(run_on)
            results = [numerals for side in rest if len(numerals := numerals_of(side)) == 1]
            figures.total = results[-1][0] if results else _small_sum(rest[-1]) if rest else None
        else:
            continue
        figures.source = figures.source or phrase
    return figures


def _small_sum(addends: list[Addend]) -> str | None:
    numerals = numerals_of(addends)
    return str(sum(map(int, numerals))) if all(len(each) < 10 and each.isdecimal() for each in numerals) else None


def beyond_digits(digits: list[str], column: list[str]) -> list[str] | None:
    """What is added besides the digits of a column; None if one of those is missing. Zeros may be left out."""
    rest = [each for each in digits if each != "0"]
    for digit in column:
        if digit != "0":
            if digit not in rest:
                return None
            rest.remove(digit)
    return rest


def fits(figures: Figures, addends: Addends, place: int, width: int = 1) -> bool:
    """Whether the figures are the digits of a column, with at most a carry of 1 besides."""
    rest = beyond_digits(figures.digits, addends.column(place, width))
    return 0 <= place <= addends.width and (rest == [] or (rest == ["1"] and not figures.carries))
