"""Are three points collinear? Size is the dimension."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ...grammar.math.rationals import Fraction, fraction_of
from ..core.choices import Choices
from ..core.drafts import Draft, Options
from ..derivations.notations import Notation
from ..derivations.terms import Symbol, term, vector
from ..derivations.work import Chain, Figure, Passage, Piece, Slip, Twins, Work, chain, row, say, table_head
from .points import INSTRUCTION, Space, draw_space, final_verdict, given, yes_or_no

_QUESTION = "Are A, B and C collinear? They are iff C - A = t (B - A) for one scalar t."
_REWORDED = "Does one straight line pass through A, B and C? It does just when some scalar t has C - A = t (B - A)."
# None is so near 1 that a miss would change the order of A, B and C along its coordinate.
_SCALARS = tuple(
    map(fraction_of, ("2", "3", "-2", "4", "-3", "1/2", "3/2", "-1/2", "5/2", "-3/2", "1/3", "2/3", "-2/3"))
)


@dataclass(frozen=True, slots=True)
class _Coordinate:
    """The three points along one axis."""

    axis: int
    a: int
    b: int
    c: int
    error: int = 0
    """Planted in C - A."""

    @property
    def differences(self) -> tuple[int, int]:
        return self.b - self.a, self.c - self.a + self.error

    @property
    def ratio(self) -> Fraction:
        return Fraction(self.differences[1], self.differences[0])

    @property
    def fact(self) -> tuple[int, ...]:
        return (self.axis, *self.differences)

    def miscopied(self) -> "_Coordinate":
        """The same differences, from numbers that are not the problem's."""
        # `-6 - 7` for `-7 - 6` would only change the order of the terms.
        shift = next(each for each in (1, 2, 3) if -self.a - each not in (self.b, self.c))
        return replace(self, a=self.a + shift, b=self.b + shift, c=self.c + shift)


def draw(choices: Choices, size: int, options: Options) -> Draft:
    yes = choices.yes()
    space = draw_space(choices, size, sparse=options.sparse)
    count = len(space.axes)
    scalar, odd = choices.pick(_SCALARS), choices.below(count)
    starts, signs = choices.signed(count, 20), choices.signs(count)
    if space.sparse:
        # An entry that one point lists and another does not is the trap of this notation.
        starts = [start if kept else 0 for start, kept in zip(starts, choices.many(count, 4), strict=True)]
    to_b = [8 + each for each in choices.many(count, 16)]
    to_c = list(to_b)
    if not yes:
        # This permutes 8..23 and keeps parity. So C has the same distribution, and C - A the same divisor, either way.
        to_c[odd] ^= 2
    coordinates = [
        _Coordinate(axis, start, start + sign * scalar.denominator * first, start + sign * scalar.numerator * second)
        for axis, start, sign, first, second in zip(space.axes, starts, signs, to_b, to_c, strict=True)
    ]
    points = _points(coordinates)
    listed = [given(name, space.write(point), options.presentation) for name, point in zip("ABC", points, strict=True)]
    lines = [
        (_REWORDED if options.presentation == "reworded" else _QUESTION) + space.convention,
        *(reversed(listed) if options.presentation == "reordered" else listed),
        INSTRUCTION,
    ]
    work = partial(_work, space, coordinates, None if yes else odd)
    twins = partial(_twins, space, coordinates, scalar, None if yes else odd)
    return Draft("\n".join(lines), space.problem(points), yes_or_no(yes), work, twins)


def _points(coordinates: Sequence[_Coordinate]) -> list[list[int]]:
    return [[getattr(each, name) for each in coordinates] for name in "abc"]


def _twins(
    space: Space,
    coordinates: Sequence[_Coordinate],
    scalar: Fraction,
    odd: int | None,
    notation: Notation,
    choices: Choices,
) -> Twins:
    """One coordinate of C - A is worked out as a near miss would have it, or the near miss's as if it fitted."""
    place = choices.below(len(coordinates)) if odd is None else odd
    (to_b, to_c), slipped = coordinates[place].differences, list(coordinates)
    unit = scalar.numerator * (1 if to_b > 0 else -1)
    slipped[place] = replace(coordinates[place], error=unit * ((to_c // unit) ^ 2) - to_c)
    # Neither twin may know beforehand which coordinate will not fit.
    work = partial(_work, space, notation=notation, in_order=True)
    return work(coordinates, odd), work(slipped, place if odd is None else None)


def _work(
    space: Space, coordinates: Sequence[_Coordinate], odd: int | None, notation: Notation, *, in_order: bool = False
) -> Work:
    # One coordinate that fits and one that does not are enough for a no.
    used = coordinates if odd is None else [*coordinates[: (odd or 1) if in_order else 1], coordinates[odd or 1]]
    work = [say("The points are collinear exactly when one scalar t fits every coordinate.\n")]
    if space.sparse:
        work.append(say("An index that no point lists is zero in all three, and fits any t.\n"))
    if notation.name == "table":
        work.append(table_head("Index", "A", "B", "C", "B − A", "C − A", "Ratio"))
        work += [*(_passage(each, _row(each, notation), _row(each.miscopied(), notation)) for each in used), say()]
    elif space.sparse or notation.name == "unicode":
        work += [*(_passage(each, _line(each, notation), _line(each.miscopied(), notation)) for each in used), say()]
    else:
        work += _differences(coordinates, notation)
        work += _by_scalar(coordinates, notation) if odd is None else _by_conflict(used[0], used[-1], notation)
    if odd is None:
        work.append(say("The same scalar fits every coordinate, so the points are collinear."))
    else:
        work.append(say("No single scalar fits both coordinates, so the points are not collinear."))
    return [*work, final_verdict(odd is None, notation)]


def _passage(coordinate: _Coordinate, sound: list[Piece], miscopied: list[Piece]) -> Passage:
    return say(*sound, shows=[coordinate.fact], slips=[Slip("given", miscopied)])


def _row(coordinate: _Coordinate, notation: Notation) -> list[Piece]:
    values = (coordinate.a, coordinate.b, coordinate.c, *coordinate.differences, coordinate.ratio)
    return row(str(coordinate.axis), *(Figure(notation.write(value)) for value in values))


def _line(coordinate: _Coordinate, notation: Notation) -> list[Piece]:
    axis, (to_b, to_c) = coordinate.axis, coordinate.differences
    a, b, c = (Symbol(name.upper(), Fraction(getattr(coordinate, name)), axis) for name in "abc")
    first = chain(b - a, term(coordinate.b) - coordinate.a, to_b)
    second = chain(c - a, term(coordinate.c) - coordinate.a, to_c)
    scalar = chain(Symbol("t", coordinate.ratio), term(to_c) / to_b, coordinate.ratio)
    return [f"Index {axis}: ", first, " and ", second, ", so ", scalar, "."]


def _differences(coordinates: Sequence[_Coordinate], notation: Notation) -> Work:
    def subtraction(name: str, rows: Sequence[_Coordinate]) -> Chain:
        pairs = [(getattr(each, name.lower()), each.a) for each in rows]
        end = Symbol(name, tuple(Fraction(one) for one, _ in pairs))
        start = Symbol("A", tuple(Fraction(other) for _, other in pairs))
        shown = vector(term(one) - other for one, other in pairs)
        return chain(end - start, shown, vector(each.differences[name == "C"] for each in rows), display=True)

    miscopied = [*coordinates[:-1], coordinates[-1].miscopied()]
    work = [say(subtraction(name, coordinates), slips=[Slip("given", [subtraction(name, miscopied)])]) for name in "BC"]
    return [*work, say()]


def _equation(coordinate: _Coordinate) -> list[Piece]:
    (to_b, to_c), t = coordinate.differences, Symbol("t", coordinate.ratio)
    return [f"Coordinate {coordinate.axis} gives ", chain(to_c, to_b * t), ", so ", chain(t, coordinate.ratio), "."]


def _by_scalar(coordinates: Sequence[_Coordinate], notation: Notation) -> Work:
    to_b, to_c = (vector(each.differences[side] for each in coordinates) for side in (0, 1))
    check = chain(term(coordinates[0].ratio) * to_b, to_c)
    closing = f", which is {notation.math('C - A')}."
    # Where every coordinate has the first one's equation, but for its sign, that equation is the whole check.
    needed = len({abs(each.differences[0]) for each in coordinates}) > 1
    facts = [tuple(each.fact for each in coordinates)] if needed else []
    return [say(*_equation(coordinates[0])), say("Then ", check, closing, shows=facts)]


def _by_conflict(first: _Coordinate, second: _Coordinate, notation: Notation) -> Work:
    fact = (first.fact, second.fact)
    if not notation.latex:
        return [say(*_equation(first)), say(*_equation(second), shows=[fact])]
    (b1, c1), (b2, c2) = first.differences, second.differences
    sides = (term(b1) * c2 - term(b2) * c1, term(b1 * c2) - b2 * c1, b1 * c2 - b2 * c1)
    lead = f"If these were parallel, the minor of coordinates {first.axis} and {second.axis} would vanish. But\n"
    return [say(lead, chain(*sides, ending=("≠", 0), display=True), shows=[fact])]
