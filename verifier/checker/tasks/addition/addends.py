"""The two numbers and their columns. They are kept as numerals, so that no check costs more than what it reads."""

from typing import NamedTuple

from .....grammar.tokens.numerals import whole
from ....formal.long_numbers import digits_of


class Column(NamedTuple):
    top: int
    bottom: int
    carry_in: int
    total: int
    carry_out: int
    digit: int


class Addends:
    def __init__(self, a: str, b: str) -> None:
        self.a, self.b, self.sum, self.width = a, b, digits_of(whole(a) + whole(b)), max(len(a), len(b))
        self.numerals = a, b, self.sum
        self.carries = [self.column(place).carry_out for place in range(self.width)]

    def column(self, place: int, width: int = 1) -> Column:
        """So many digits from a place, of which 0 is the ones."""
        top, bottom, digit = (digits_at(each, place, width) for each in self.numerals)
        total = top + bottom + (digit - top - bottom) % 10
        return Column(top, bottom, total - top - bottom, total, total // 10**width, digit)


def digits_at(numeral: str, place: int, width: int = 1) -> int:
    return whole(numeral[max(0, len(numeral) - place - width) : max(0, len(numeral) - place)])


def is_part(numeral: str, *of: str, place: int = 0) -> bool:
    """Whether it is some neighbouring digits of another, in their places: 4700 or 41 of 4741."""
    head = numeral.rstrip("0")
    return any(digits_at(each, place + len(numeral) - len(head), len(head)) == whole(head) for each in of)


def is_rounding(numeral: str, *of: str) -> bool:
    head = numeral.rstrip("0")
    near = [each for each in of if head and head != numeral and 0 <= len(numeral) - len(each) <= 1]
    return any(0 <= whole(head) - digits_at(each, len(numeral) - len(head), len(each)) <= 1 for each in near)
