"""Follows how far a response has got with one point's sum of squares, in fractions or over a common denominator."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from math import isqrt, lcm

from ....grammar.math.nodes import Call, Node, Power, Product, Quotient, Sum, core
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import Value, unknowns_of
from ...steps.exact.terms import Term, signed_terms
from .points import Point

Summand = tuple[Fraction, int]
"""A term's value, and how many times it is taken."""
_MAX_PARTIAL_SUMS = 40


def summands(node: Node, number: Callable[[Node], Fraction | None]) -> list[Summand]:
    """The terms of `a + b`, `(a + b)/n`, `(1/n)(a + b)` or `√(a + b)`. Anything else has none."""
    inner = core(node)
    if isinstance(inner, Call) and inner.function == "root":
        return summands(inner.operands[0], number)
    if isinstance(inner, Quotient | Product) and len(inner.operands) == 2:
        for at, operand in enumerate(inner.operands):
            divides = isinstance(inner, Quotient) or inner.operators[1] == "/"
            other = number(inner.operands[1 - at])
            if other and not (divides and at) and (inside := summands(operand, number)):
                return [(value / other if divides else value * other, times) for value, times in inside]
    is_multiple = isinstance(inner, Product) and isinstance(core(inner.operands[-1]), Power)
    if not is_multiple and (not isinstance(inner, Sum) or set(inner.signs[:-1]) != {"+"}):
        return []
    found: list[Summand] = []
    # What is taken off at the end is the 1 that the sum is held against.
    for operand in [inner] if is_multiple else [term for sign, term in signed_terms(inner) if sign > 0]:
        value, factors = number(operand), core(operand)
        times = (
            number(factors.operands[0]) if isinstance(factors, Product) and factors.operators == ("*", "*") else None
        )
        if value is None:
            return []
        is_repeated = times and times.denominator == 1 and times > 1 and times * times != value
        found += (not is_multiple and isinstance(factors, Sum | Quotient) and summands(operand, number)) or [
            (value, int(times) if times and is_repeated else 1)
        ]
    return found


class SumOfSquares:
    def __init__(self, point: Point) -> None:
        self.point = point
        self.total = sum((each * each for each in point), Fraction(0))
        self._squares = Counter(each * each for each in point if each)
        self._denominator = lcm(*(each.denominator for each in point))
        self._scales = list(dict.fromkeys((Fraction(1), Fraction(self._denominator**2))))
        self._left = [self._squares]
        """Each way in which the sum stands, with the terms that have been added so far put together."""
        self._stated: set[Fraction] = set()
        self.squares_stated_at: list[int] = []
        """The places in the text at which a square is stated, once they all have been."""
        self._summed_at: set[Fraction] = set()
        self._seen: set[Fraction | None] = {Fraction(1)}

    @property
    def squares_are_stated(self) -> bool:
        return self._stated >= self._squares.keys()

    @property
    def is_done(self) -> bool:
        """A sum of numerators means nothing until the squared denominator is there to hold it against."""
        return not self._summed_at.isdisjoint(self._seen)

    def finish(self) -> None:
        self._summed_at.add(Fraction(1))

    def see(self, values: Iterable[Fraction | None]) -> None:
        if len(self._scales) > 1:
            self._seen.update(value for value in values if value in self._scales)

    def take(self, term: Term, terms: list[Summand]) -> bool:
        """Credit a side whose value the response has stated. False if it is no part of this sum."""
        is_square = isinstance(core(term.node), Power) and (not term.names or len(unknowns_of(term.value)) == 1)
        if is_square and isinstance(term.settled, Fraction):
            squares = {term.settled / scale for scale in self._scales} & self._squares.keys()
            self._state(squares, term.node.end)
            if squares and len(self.point) == 1:
                self.finish()
            return bool(squares)
        total = sum((value for value, _ in terms), Fraction(0))
        if (
            terms
            and term.value not in (total, total - 1, *(total - scale for scale in self._scales))
            and not term.has(Call)
        ):
            return False
        scale = self.scale_of(Counter(value for value, _ in terms))
        if scale and scale not in self._scales:
            self._scales.append(scale)
        return any(self._add_up(terms, scale) for scale in self._scales) if terms else False

    def take_list(self, listed: Point, end: int) -> bool:
        """False if the numbers are no spelling of the point."""
        if listed in self.spellings()[2:]:
            self._state(set(self._squares), end)
        return listed in self.spellings()

    def _state(self, squares: set[Fraction], end: int) -> None:
        self._stated |= squares
        if self.squares_are_stated and squares:
            self.squares_stated_at.append(end)

    def _add_up(self, terms: list[Summand], scale: Fraction) -> bool:
        for left in reversed(self._left):
            taken: Counter[Fraction] = Counter()
            for value, times in terms:
                whole = value / scale
                taken.update({whole: 1} if whole in left and left[whole] > taken[whole] else {whole / times: times})
            del taken[Fraction(0)]
            if taken <= left:
                rest = left - taken
                if not rest:
                    self._summed_at.add(scale)
                rest[sum((value * count for value, count in taken.items()), Fraction(0))] += 1
                self._left = [self._squares, *self._left[1:][-_MAX_PARTIAL_SUMS:], +rest]
                return True
        return False

    def scale_of(self, values: Counter[Fraction]) -> Fraction | None:
        """The square by which these values are all the point's squares, scaled."""
        values = Counter({value: count for value, count in values.items() if value})
        if not values or not self._squares:
            return None
        scale = max(values) / max(self._squares)
        is_square = scale.denominator == 1 and scale > 0 and isqrt(scale.numerator) ** 2 == scale
        return scale if is_square and Counter({v / scale: n for v, n in values.items()}) == self._squares else None

    def one_off(self, values: Counter[Fraction]) -> tuple[Fraction, Fraction] | None:
        """The square that is missing and the one in its place, if the values are the point's but for one."""
        for scale in self._scales:
            squares = Counter(each * each * scale for each in self.point)
            if (missing := squares - values).total() == 1:
                return min(missing), min(values - squares)
        return None

    def spellings(self) -> list[Point]:
        """The point, its numerators, and the squares of both."""
        numerators = tuple(each * self._denominator for each in self.point)
        return [self.point, numerators, *(tuple(each * each for each in some) for some in (self.point, numerators))]

    def is_total(self, value: Fraction) -> bool:
        return any(value == self.total * scale for scale in self._scales)

    def is_compared(self, left: Value | None, right: Value | None) -> bool:
        return any((left, right) == (self.total * scale, scale) for scale in self._scales)

    def quantities(self) -> Iterator[Fraction]:
        yield from (each for spelling in self.spellings() for each in spelling)
        yield from accumulate(each * each for each in self.point)
        for scale in self._scales:
            yield from (scale, self.total * scale, (self.total - 1) * scale)
        yield from (Fraction(self._denominator, each.denominator) ** power for each in self.point for power in (1, 2))
