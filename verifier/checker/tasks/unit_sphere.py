"""Do all the points lie on the unit sphere? Yes needs every point's squares summed. No needs one that is off it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from math import isqrt, lcm

from ....grammar.math.nodes import Call, Listing, Power, Product, Sum
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..proof import Line
from ..values.algebra import ONE, UNIT, ZERO, Formula, of_atom, proportional, subtract
from ..values.arrays import Array, Value, difference
from ..values.atom import Atom
from ..values.kernel import HOLDS
from .exact import ExactProblem, Shown
from .notation import Case, Point, Space, height, index_of, numbers_of
from .phrases import AMOUNT, IS, amount_in, of_items

_NOUNS = r"[Pp]|point|sum(?=s)"
_SPHERE = r"(?:of )?(?:the (?:surface of the )?(?:unit )?(?:sphere|circle)|it) "
_OF = r"(?:(?:of|for|the|its|squares|[Pp] ?\d+) )*"
_SUM = rf"\b(?:(?:sums?|total|squared \w+) {_OF}(?:equals?|is|are)|squares {_OF}(?:add up|sum) to) "
_ON = rf"{IS}on {_SPHERE}|[∈∉] [S𝕊] (?:\^ \w+ )?|\b(?:pass(?:es)?|satisf(?:y|ies)) "
_OFF = rf"{IS}off {_SPHERE}|\b(?:fail|violat|offend|counterex)\w* "
_INSIDE = rf"{IS}(?:inside {_SPHERE}|(?:less|smaller) than 1 )"
_OUTSIDE = rf"{IS}(?:outside {_SPHERE}|(?:greater|more|larger) than 1 |too far )"
_LENGTH = rf"(?<!squared )(?:norm|length|distance) (?:(?:from|to) the origin )?(?:is |of )?(about |roughly )?{AMOUNT}"
_RADIUS = r"\b(?:(?<!at )radius (?:r = |of |is )?|sphere has r = )(?P<amount>\d[\d/]*) "
_SQUARING = re.compile(r"(?i)squar|norm|length|dist|dot|[²^·√‖]|\*\*2")


class Sphere(ExactProblem):
    def __init__(self, question: str, space: Space) -> None:
        super().__init__(question, space, space.indexes)
        self.axes = [Atom(f"x_{index}") for index in space.indexes]
        self.norm = Formula({((axis, 2),): ONE for axis in self.axes}, UNIT)
        self.totals = {point: height(point, point) for point in space.points}
        self.scales = {point: lcm(*(each.denominator for each in point)) ** 2 for point in space.points}
        self.answer = set(self.totals.values()) == {1}
        sums = [(self.totals[point], self.scales[point]) for point in space.points]
        said = partial(of_items, _NOUNS, {str(at + 1): at for at in range(len(sums))})
        self.remarks |= {
            _ON: said(lambda _: [total == 1 for total, _ in sums]),
            _OFF: said(lambda _: [total != 1 for total, _ in sums]),
            _INSIDE: said(lambda _: [total < 1 for total, _ in sums]),
            _OUTSIDE: said(lambda _: [total > 1 for total, _ in sums]),
            _SUM + AMOUNT: said(lambda found: [amount_in(found) in (total, total * by) for total, by in sums]),
            _LENGTH: said(lambda found: [abs(amount_in(found) ** 2 - t) * 50 <= bool(found[1]) for t, _ in sums]),
            rf"miss\w* by {AMOUNT}": said(
                lambda found: [amount_in(found) / (abs(t - 1) or 1) in (1, by) for t, by in sums]
            ),
            r"\ball (\d+) (?:sums|points) ": lambda found: found[1] == str(len(sums)),
            rf"largest coordinate {IS}{AMOUNT}": lambda f: any(
                abs(amount_in(f)) == max(map(abs, p)) for p in self.totals
            ),
            rf"\ball (?:\w+ )?coordinates {IS}positive ": min(map(min, space.points)) > 0,
            _RADIUS: lambda found: amount_in(found) == 1,
        }

    def givens(self) -> Iterator[Fraction]:
        yield from map(Fraction, (0, len(self.space.points), self.space.dimension, *self.space.indexes))
        for point, scale in self.scales.items():
            numbers = [ONE * part for each in (ONE, *point) for part in (each, each.numerator, each.denominator)]
            yield from (each**n for each in (*numbers, *[e * isqrt(scale) for e in (ONE, *point)]) for n in (1, 2))
            yield from (Fraction(self.space.dimension * by - sum(map(bool, point))) for by in (0, 1))
            yield from ((self.totals[point] - shift) * by for shift in (0, 1) for by in (1, scale))

    def value_of(self, name: str, *, other: bool = False) -> Value | None:
        stem, _, index = name.partition("_")
        points, at, places = self.space.points, index_of(index) - 1, self.space.places
        if stem in ("P", "p"):
            return Array(points[at]) if 0 <= at < len(points) else None if index else Array((*map(of_atom, self.axes),))
        if other and stem in places and 0 <= at < len(points):
            return points[at][places[stem]]
        if (place := places.get(index if stem == "x" and index else name)) is not None:
            return of_atom(self.axes[place])
        return ZERO if stem == "x" and 0 <= at < self.space.dimension else None

    def allows(self, case: Case, page: Page) -> bool:
        return tuple(map(case.get, self.axes)) in self.totals and len(case) == len(self.axes)

    def is_norm(self, value: Value | None) -> bool:
        """The sum of the squares, or its root."""
        roots = [atom.arguments[0] for term in getattr(value, "top", ()) for atom, _ in term if atom.arguments]
        return self.compare(roots[0] if roots else value, "=", self.norm) is HOLDS

    def is_goal(self, left: Value, relation: str, right: Value) -> bool:
        gap, goal = difference(left, right, self.budget), subtract(self.norm, ONE, self.budget)
        is_equation = (gap is not None and proportional(gap, goal)) or (right == 1 and self.is_norm(left))
        return relation in "=≠" and bool(is_equation)

    def is_faithful(self, line: Line) -> bool:
        """Squares that are worked out in a sum must be right one by one."""
        match line.terms:
            case (Sum(operands=left), Sum(operands=right)) if len(left) == len(right) and line.relation == "=":
                squares, values = (
                    numbers_of(self.notation.settled(Listing(0, 0, e, ""), line.witness)) for e in (left, right)
                )
                return any(type(each) is not Power for each in left) or sorted(squares) == sorted(values)
        return True

    def is_settled(self, cited: Sequence[tuple[Point, Shown]]) -> bool:
        """Each part has a point, whose squares it adds up in fractions or over a common denominator."""
        for point, shown in cited:
            terms = shown.operands[Sum] | shown.operands[Product] | shown.operands[Listing] | shown.results[Power]
            sums = set[Fraction]().union(*[shown.results[kind] for kind in (Sum, Product, Power)])
            stated = {each**power for each in shown.stated | shown.operands[Call] for power in (1, 2)}
            scales = {
                ONE,
                ONE * self.scales[point],
                *(each for each in shown.numbers if isqrt(int(each)) ** 2 == each > 0),
            }
            results = {abs(each) * scale for each in (self.totals[point], self.totals[point] - 1) for scale in scales}
            has_squares = all(any(each * each * scale in terms for scale in scales) for each in point if each)
            # Of 0 and ±1, the squares are not told from the coordinates unless the text speaks of squaring.
            has_squares &= any(each**3 != each for each in point) or _SQUARING.search(shown.text) is not None
            if not (has_squares and results & sums and results & stated):
                return False
        summed = {point for point, _ in cited}
        return summed == set(self.totals) if self.answer else any(self.totals[point] != 1 for point in summed)
