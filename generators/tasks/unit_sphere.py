"""Do all the points lie on the unit sphere? Size is the dimension."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from math import gcd, isqrt

from ...grammar.math.rationals import Fraction
from ..core.choices import Choices, rotated
from ..core.drafts import Draft, Options, check_range
from ..derivations.notations import Notation
from ..derivations.terms import Symbol, Term, term, total, vector
from ..derivations.work import Piece, Slip, Twins, Work, chain, row, say, table_head
from .points import INSTRUCTION, Space, draw_space, final_verdict, given, yes_or_no

MAX_POINTS = 20

_QUESTION = "Do all points lie on the unit sphere? Test {} = 1 for every point."
_REWORDED = "The unit sphere is the set where {} = 1. Does it contain each of the points below?"

# By so much do the squared numerators of a near miss differ from the squared denominator.
# Multiples of 120 pass every test by parity, by last digit, and by remainder on division by 3, 4 or 8.
_MISSES = (120, -120, 240, -240)

_Pair = tuple[int, int]


@dataclass(frozen=True, slots=True)
class _Point:
    numerators: Sequence[int]
    denominator: int
    error: int = 0
    """Planted in the sum of the squared numerators."""
    misworked: int | None = None
    """The square that has the error, if it is not in the adding."""

    @property
    def coordinates(self) -> list[Fraction]:
        return [Fraction(each, self.denominator) for each in self.numerators]

    @property
    def shape(self) -> tuple[int, ...]:
        """All that its sum of squares depends on."""
        return (*sorted(map(abs, self.numerators)), self.denominator)


def draw(choices: Choices, size: int, options: Options) -> Draft:
    check_range("points", options.points, 1, MAX_POINTS)
    yes = choices.yes()
    space = draw_space(choices, size, sparse=options.sparse)
    odd = choices.below(options.points)
    points = [_draw_point(choices, len(space.axes), on_sphere=yes or place != odd) for place in range(options.points)]
    if options.presentation == "reordered":
        points, odd = points[::-1], len(points) - 1 - odd
    coordinates = [point.coordinates for point in points]
    uncancelled = [[f"{2 * each}/{2 * point.denominator}" for each in point.numerators] for point in points]
    written = map(space.write, uncancelled) if options.presentation == "numbers" else map(space.write, coordinates)
    test = {2: "x^2 + y^2", 3: "x^2 + y^2 + z^2"}.get(size, f"x_1^2 + ... + x_{size}^2")
    lines = [
        (_REWORDED if options.presentation == "reworded" else _QUESTION).format(test) + space.convention,
        *(given(f"P{number}", point, options.presentation) for number, point in enumerate(written, 1)),
        INSTRUCTION,
    ]
    work = partial(_work, space, points, None if yes else odd)
    twins = partial(_twins, space, points, None if yes else odd)
    return Draft("\n".join(lines), space.problem(coordinates), yes_or_no(yes), work, twins)


def _draw_point(choices: Choices, dimension: int, *, on_sphere: bool) -> _Point:
    """A point and its near miss are made together, so that nothing but two numerators depends on which is wanted."""
    largest = max(20, 120 // isqrt(dimension))
    shared = [each + 1 for each in choices.many(dimension - 2, largest)]
    # The circle has so few points with a small denominator that they could be known by heart.
    least = choices.between(50, 950 if dimension == 2 else 100)
    denominator, twins = next(_endings(shared, least))
    hit, miss = choices.pick(twins)
    sizes = choices.shuffled([*shared, *(hit if on_sphere else miss)])
    return _Point([sign * each for sign, each in zip(choices.signs(dimension), sizes, strict=True)], denominator)


def _endings(shared: Sequence[int], least: int) -> Iterator[tuple[int, list[tuple[_Pair, _Pair]]]]:
    """Denominators, with the pairs of numerators that complete the sum of squares, each beside a pair that misses."""
    used, common = sum(each * each for each in shared), gcd(*shared)
    for denominator in count(max(least, isqrt(used) + 2)):
        left = denominator**2 - used
        hits = [hit for hit in _two_squares(left) if gcd(common, denominator, *hit) == 1]
        misses = [miss for error in _MISSES if hits for miss in _two_squares(left + error) if miss[1] < denominator]
        twins = [
            (hit, miss) for hit in hits for miss in misses if _looks(hit, denominator) == _looks(miss, denominator)
        ]
        if twins:
            yield denominator, twins


def _looks(numerators: _Pair, denominator: int) -> list[tuple[int, int, bool]]:
    """How each fraction cancels, how long its numerator then is, and whether that is a multiple of four."""
    cancelled = ((gcd(each, denominator), each // gcd(each, denominator)) for each in numerators)
    return sorted((factor, len(str(top)), top % 4 == 0) for factor, top in cancelled)


def _two_squares(target: int) -> Iterator[_Pair]:
    """The roots of two positive squares that add up to `target`, the smaller first."""
    for small in range(isqrt(max(target, 0) // 2), 0, -1):
        large = isqrt(target - small * small)
        if small * small + large * large == target:
            yield small, large


def _work(space: Space, points: Sequence[_Point], odd: int | None, notation: Notation) -> Work:
    zeros = " Coordinates that are not listed are zero, and add nothing." if space.sparse else ""
    work = [say(f"A point is on the unit sphere when the squares of its coordinates add up to one.{zeros}\n")]
    if notation.name == "table":
        work.append(table_head("Point", "Sum of squares", "On the sphere?"))
    for place, point in enumerate(points if odd is None else points[: odd + 1]):
        write = partial(_substitution, space, place + 1, notation, place != odd)
        # Another point's sum is true arithmetic, and says nothing of this point.
        others = [each for each in rotated(points, place) if each.shape != point.shape] if odd is None else []
        slips = [Slip("given", write(other)) for other in others[:1]]
        work.append(say(*write(point), shows=[point.shape] if odd in (None, place) else [], slips=slips))
    gap = "\n" if notation.name == "table" else ""
    if odd is None:
        work.append(say(f"{gap}So every point lies on the unit sphere."))
    else:
        work.append(say(f"{gap}So {notation.math(notation.label('P', odd + 1))} is not on the unit sphere."))
    return [*work, final_verdict(odd is None, notation)]


def _twins(space: Space, points: Sequence[_Point], odd: int | None, notation: Notation, choices: Choices) -> Twins:
    """The slip makes a point on the sphere miss by as much as a near miss does, or makes the near miss hit."""
    place = choices.below(len(points)) if odd is None else odd
    point, slipped = points[place], list(points)
    squares = [each * each for each in point.numerators]
    error = choices.pick(_MISSES) if odd is None else point.denominator**2 - sum(squares)
    # A square is spoilt only where it keeps its length.
    fitting = [at for at, each in enumerate(squares) if len(str(max(each + error, 0))) == len(str(each)) > 1]
    slipped[place] = replace(point, error=error, misworked=choices.pick([None, *fitting]))
    return _work(space, points, odd, notation), _work(space, slipped, place if odd is None else None, notation)


def _substitution(space: Space, number: int, notation: Notation, on_sphere: bool, point: _Point) -> list[Piece]:
    squares = [each * each + point.error * (at == point.misworked) for at, each in enumerate(point.numerators)]
    top, bottom = sum(squares) + point.error * (point.misworked is None), point.denominator**2
    sides: list[Term] = [
        total(term(each).squared() for each in point.coordinates),
        total(squares) / bottom if notation.name == "unicode" else total(term(each) / bottom for each in squares),
        term(top) / bottom,
    ]
    if notation.name == "plain" and space.dimension <= 3 and not space.sparse:
        sides.insert(0, total(Symbol(*named).squared() for named in zip("xyz", point.coordinates, strict=False)))
    shown = partial(chain, *sides, display=True)
    calculation = shown(1) if on_sphere else shown(ending=("≠", 1))
    name = notation.label("P", number)
    if notation.name == "table":
        return row(name, calculation, yes_or_no(on_sphere))
    if notation.latex and not space.sparse:
        given = chain(Symbol("P", tuple(point.coordinates), number), vector(point.coordinates))
        return ["**Point ", given, ":**\n", calculation, "\n"]
    if notation.latex:
        return [f"**Point {notation.math(name)}:**\n", calculation, "\n"]
    return [f"{name}: ", calculation, " ✓" if on_sphere and notation.name == "unicode" else ""]
