"""The numbers that a step may use without showing where they come from."""

import re
from collections.abc import Iterable
from typing import Final

from ....grammar.math.nodes import Compound, Number
from ....grammar.math.rationals import Fraction, fraction_of
from ....grammar.math.units import measures_named
from ...checker.values.budget import bits
from ...steps.context import Context
from ...steps.findings import Side

_LARGEST_COUNT: Final = 12
"""Up to this, a number may be a count of things that the question only names."""

_ALWAYS: Final = (Fraction(1), Fraction(2), Fraction(10), Fraction(100), Fraction(1, 2))
_CONSTANTS = {
    re.compile(cue): frozenset(map(fraction_of, values.split()))
    for cue, values in {
        r"second|minute|hour|[0-9]:[0-9]|mph": "24 60 1440 3600",
        r"\bday|week|month|year|annual|daily": "4 7 12 14 24 28 29 30 31 52 365 366",
        r"angle|degree|°|circ|polygon": "90 180 360",
        r"cent|quarter|dime|nickel|penn": "5 25 0.25 0.1 0.05 0.01",
        r"kilo|milli|gram|lit(?:er|re)|met(?:er|re)|k[gm]|ml|ton": "1000 2000",
        r"letter|alphabet|card|deck": "13 26 52",
        r"circle|radius|diameter|\\pi|π": "3.14 3.1416 3.14159 22",
    }.items()
}
_MAX_PARTS: Final = 80
_MAX_BITS: Final = 2000


class Grounds:
    """The question's numbers, the results so far, and what a reader would take to follow from them at sight."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._has_question = bool(context.question.text.strip())
        self._known: set[Fraction] = set()
        self._unopened: list[Side] = []
        self._in_prose: set[Fraction] = set()
        self._prose_read = 0
        self.add(context.question.numbers)
        for each in context.question.numbers:
            if each.denominator > 1:
                self.add([each - each % 1, each % 1])

    def add(self, values: Iterable[Fraction]) -> None:
        for value in values:
            self._known.add(abs(value))

    def add_parts_of(self, side: Side) -> None:
        """The partial results within a calculation. They are seldom needed, so are worked out on demand."""
        if len(side.numbers) > 2 and len(side.parts) < _MAX_PARTS:
            self._unopened.append(side)

    def allows(self, value: Fraction) -> bool:
        if value in self._known or not self._has_question or value in _ALWAYS:
            return True
        if bits(value) > _MAX_BITS:
            return False
        while self._unopened:
            parts = [self._context.value(part) for part in self._unopened.pop().parts[1:] if isinstance(part, Compound)]
            self.add([part for part in parts if isinstance(part, Fraction)])
        if _is_count(value) or self._has_in_some_form(value) or self._is_constant(value) or self._is_rounded(value):
            return True
        if self._is_digit_group(value) or self._is_done_in_head(value):
            self.add([value])
        return value in self._known

    def needs_no_source(self, value: Fraction) -> bool:
        """A small count, or a constant that the question implies."""
        return _is_count(value) or self._is_constant(value)

    def spells(self, number: Number) -> bool:
        """Whether a numeral in another base, or with an exponent, has its digits in the question."""
        digits = re.match(r"([0-9.]+)[_eE]", number.text)
        return digits is not None and digits[1] in self._context.question.squeezed

    def anchors(self, side: Side) -> bool:
        """Whether a side holds anything of this problem, and not only small counts."""
        numbers = [number.value for number in side.numbers]
        if (
            not self._has_question
            or not self._known
            or not self._known.isdisjoint(numbers)
            or not all(map(_is_count, numbers))
        ):
            return True
        if self._context.question.expression is not None:
            return True
        self._in_prose |= self._context.mentioned(self._prose_read, side.node.start)
        self._prose_read = max(self._prose_read, side.node.start)
        return not self._in_prose.isdisjoint(numbers)

    def _has_in_some_form(self, value: Fraction) -> bool:
        """As it is, or as a percentage, a complement or a reciprocal."""
        forms = (value, value * 100, value / 100, abs(1 - value), abs(1 - value) * 100, abs(100 - value), 1 / value)
        return not self._known.isdisjoint(forms)

    def _is_constant(self, value: Fraction) -> bool:
        text = self._context.question.text.lower()
        if any(value in values and cue.search(text) for cue, values in _CONSTANTS.items()):
            return True
        named = measures_named(self._context.words)
        converts = any(a.dimension == b.dimension and a.size == value * b.size for a in named for b in named)
        return converts or any(each.size == value for each in named if each.dimension == "count")

    def _values(self) -> list[Fraction]:
        self._context.scope.budget.spend(2 * len(self._known))
        return [each for each in self._known if bits(each) <= _MAX_BITS]

    def _is_rounded(self, value: Fraction) -> bool:
        """3.33 for 10/3, or 4 buses for 3.2."""
        scale = next((10**places for places in range(7) if 10**places % value.denominator == 0), 10**7)
        return any(each.denominator > scale and abs(each - value) * scale < 1 for each in self._values())

    def _is_digit_group(self, value: Fraction) -> bool:
        """The 800 of 24891, as long multiplication takes it."""
        question = self._context.question
        if value.denominator > 1 or question.expression is None:
            return False
        return str(value.numerator).rstrip("0") in question.squeezed.replace(",", "")

    def _is_done_in_head(self, value: Fraction) -> bool:
        """One operation on grounded numbers, which the response did without writing it out."""
        constants = [each for each in map(Fraction, (3, 4, 7, 12, 24, 60)) if self._is_constant(each)]
        for each in filter(None, (*self._values(), *_ALWAYS, *constants)):
            if not self._known.isdisjoint((abs(value - each), value + each, value / each, value * each, each / value)):
                return True
        return False


def _is_count(value: Fraction) -> bool:
    return value.denominator == 1 and value.numerator <= _LARGEST_COUNT
