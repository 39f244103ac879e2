"""Are A, B and C on one line? Yes needs every coordinate tied to the others. No needs two that conflict."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, combinations, permutations

from ....grammar.math.nodes import Call, Product, Quotient
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..proof import Line
from ..values.algebra import ONE, ZERO, Scalar, add, multiply, of_atom
from ..values.arrays import Array, Value, add_values, negate_value, unknowns_of
from ..values.atom import Atom
from ..values.kernel import HOLDS
from ..values.linear import linear_form
from .exact import ExactProblem, Shown
from .notation import Case, Point, Space, height, index_of, numbers_of
from .phrases import AMOUNT, IS, IS_AMOUNT, ORDINALS, Found, amount_in, of_items

AXES = (Atom("x"), Atom("y"), Atom("z"))
_NOUNS = "coordinate|component|ratio|index"
_AGREE = r"(?:(?:all|both|do|not|don't|are|aren't|the) )*(?:equal|same|agree|match|(differ|disagree))\w* (?![\w(-])"
_PLACE = "|".join([*ORDINALS, *"xyz", "last"])
_TWO = rf"(?:({_PLACE}) (?:- )?(?:\w+ )?and (?:the )?({_PLACE})|(first) 2) (?:- )?(?:{_NOUNS})s?"
_TRIANGLE = r"(?:do not |don't )?form a (?:\w+ )?triangle "
_VECTORS = r"\b(?:vectors|points|they|and C) "
_BETWEEN = r"(?:strictly )?(?:(halfway|midway|(?:at )?the midpoint) (?:of|between)|between|on the (?:line )?segment)"


def times(vector: Point, scalar: Fraction | int) -> Point:
    return tuple(scalar * entry for entry in vector)


class Pair:
    """Two differences of the points. They are on a line if `top` is a multiple of `bottom`."""

    def __init__(self, top: Point, bottom: Point) -> None:
        self.top, self.bottom, self.vectors = top, bottom, (top, bottom)

    @cached_property
    def ratios(self) -> dict[int, Fraction]:
        return {at: top / bottom for at, (top, bottom) in enumerate(zip(*self.vectors, strict=True)) if bottom}

    @cached_property
    def scalars(self) -> list[Fraction]:
        """The different ratios, and last the scalar that fits best."""
        return [*dict.fromkeys(self.ratios.values()), height(*self.vectors) / height(self.bottom, self.bottom)]


class Collinearity(ExactProblem):
    def __init__(self, question: str, space: Space) -> None:
        super().__init__(question, space, space.indexes)
        self.named = dict(zip("ABC", space.points, strict=True))
        for p, q in permutations("ABC", 2):
            self.named[p + q] = tuple(b - a for a, b in zip(self.named[p], self.named[q], strict=True))
        self.sides = [self.named[name] for name in ("AC", "AB", "BC")]
        self.moving = [at for at, entries in enumerate(zip(*self.sides, strict=True)) if any(entries)]
        self.pairs = [Pair(times(a, sign), b) for a, b in permutations(self.sides, 2) for sign in (1, -1) if any(b)]
        self.scalars = {Atom("t"): self.pairs[0]}
        """Each letter that stands for the scalar, and the two vectors that it is the ratio of."""
        t, *_ = self.ratios = self.pairs[0].scalars[:-1]
        self.slopes = [v[j] / v[i] for v in self.sides for i, j in combinations(self.moving[:12], 2) if v[i]]
        self.answer = times(self.sides[1], t) == self.sides[0]
        (u, v), [(commonest, _)] = self.pairs[0].vectors, Counter(self.pairs[0].ratios.values()).most_common(1)
        # A coordinate fits the first scalar, or the commonest.
        fits = [[u[at] == each * v[at] for each in (t, commonest)] for at in range(self.count)]
        self.remarks |= {
            rf"\b([ABC]) {IS}{_BETWEEN} (?:the |segment |from )*([ABC]) ?(?:and |to )?([ABC]) ": self._is_between,
            rf"\b([BC]) {IS}(?:beyond|past) ([ABC]) ": lambda f: {"CB": t > 1, "CA": t < 0, "BC": 0 < t < 1}.get(
                f[1] + f[2]
            ),
            r"\b(?:point|are) in (?:the same|(opposite)) dir": lambda f: (t < 0) == bool(f[1]) if self.answer else None,
            rf"{_VECTORS}{IS}(?:parallel|proportional|collinear) |cross product {IS}(?:0|the 0 vector) ": self.answer,
            rf"{IS}(?:an? )?(?:scalar |constant )?multiples? of (?:[A-Z]|each|1 another)": self.answer,
            rf"{_VECTORS}{_TRIANGLE}|cross product {IS}non ?-? ?(?:zero|0) ": not self.answer,
            rf"{_VECTORS}{IS}(?:perpendicular|orthogonal) ": not height(u, v),
            rf"\b(?:{_TWO}|(?:the|all|both) (?:\d+ |the )?(?:ratios|slopes)) {_AGREE}": self._agree,
            r"\b(?:(?:fail|mismatch|break)\w*|(?:needs|gives) a different) ": of_items(
                _NOUNS, space.places, lambda _: [not all(each) for each in fits]
            ),
            r"\b(?:fits|works|match(?:es)?) (?!\w)": of_items(_NOUNS, space.places, lambda _: list(map(any, fits))),
            rf"\b(?:ratio|scalar|scale factor|multiplier|constant) {IS_AMOUNT}": lambda f: amount_in(f) in self.ratios,
            rf"\bA?C {IS}{AMOUNT}(?:times )?as (?:far from A|long as AB) ": lambda found: amount_in(found) == abs(t),
            rf"\b(?:length|norm) (?:is |of )?{AMOUNT}": lambda f: any(
                amount_in(f) ** 2 == height(e, e) for e in self.sides
            ),
            rf"\bslope {IS_AMOUNT}": lambda found: amount_in(found) in self.slopes,
        }

    def givens(self) -> Iterator[Fraction]:
        space, entries = self.space, [entry for vector in self.named.values() for entry in vector]
        yield from map(Fraction, (0, 1, 3, space.dimension, space.dimension - len(space.indexes), *space.indexes))
        yield from (ONE * part for entry in entries for part in (entry, entry.numerator, entry.denominator))
        yield from (*self.ratios, *self.slopes, *[each for t in self.ratios[:12] for each in times(self.sides[1], t)])
        yield from (each for t in self.ratios[:12] for each in numbers_of(self.point_at(t)))

    def value_of(self, name: str, *, other: bool = False) -> Value | None:
        stem, _, index = name.partition("_")
        own, places, number = self.notation.names.get(stem), self.space.places, index_of(index)
        at = places.get(index, number - 1 if number <= self.space.dimension else -1)  # Or it counts the listed ones.
        if name in self.scalars or name in AXES:
            return of_atom(Atom(name))
        if (other and name in ("i", "j", "k")) or (stem == "e" and own is None and index in places):
            return Array(tuple(ONE * (k == (at if index else "ijk".index(name))) for k in range(self.count)))
        if stem == "m" and len(index) == len(vector := self.named.get(index, ())) == 2 and vector[0]:
            return vector[1] / vector[0]
        if stem in self.scalars:
            return self.scalars[Atom(stem)].ratios.get(at)
        vector = self.named.get(stem) or (numbers_of(own) if index else ())
        if stem in AXES:  # x_A and x₁
            vector, at = self.named.get("ABC"[number - 1 : number] or index, ()), places.get(stem, -1)
        elif vector and index in ("", "i", "k"):  # What is said of each Aᵢ is said of A.
            return Array(vector)
        return None if not vector or at < 0 else vector[at] if at < len(vector) else ZERO

    def allows(self, case: Case, page: Page) -> bool:
        """Anything follows from equations that conflict, so a line is judged at one coordinate's scalar or the best."""
        point = Array(tuple(case[axis] for axis in AXES if axis in case))
        steps: list[Scalar] = [ZERO, ONE, of_atom(Atom("t")), *self.ratios[:24]]
        allowed = chain([Array(self.named["C"])], map(self.point_at, steps))
        if point.entries and not any(self.compare(point, "=", each) is HOLDS for each in allowed):
            return False
        letters = (
            (t, [self.scalars[k]] if k in self.scalars else self.pairs) for k, t in case.items() if k not in AXES
        )
        return all(any(t in pair.scalars for pair in pairs) for t, pairs in letters)

    def point_at(self, t: Scalar) -> Array:
        """A + t (B - A)."""
        steps = (multiply(t, step, self.budget) for step in self.sides[1])
        return Array(tuple(add(a, step, self.budget) for a, step in zip(self.named["A"], steps, strict=True)))

    def is_goal(self, left: Value, relation: str, right: Value) -> bool:
        """One difference is an unknown multiple of another, or a coordinate says that a number is `0t`."""
        if len(letters := unknowns_of(left) | unknowns_of(right)) != 1 or not type(left) is type(right) is Array:
            return any(
                (u, v) in ((left, right), (right, left))
                for pair in self.pairs
                for u, v in zip(*pair.vectors, strict=True)
                if not v
            )
        gap = getattr(add_values(left, negate_value(right), self.budget), "entries", ())
        bottom, top = zip(*[linear_form(each, tuple(letters)) or [ZERO] * 2 for each in gap], strict=True)
        pair = next(
            (each for each in self.pairs if each.vectors in ((top, times(bottom, -1)), (times(top, -1), bottom))), None
        )
        self.scalars |= {min(letters): pair} if pair else {}
        return pair is not None and (relation == "=" or not self.answer)

    def is_faithful(self, line: Line) -> bool:
        (u, v), ratios = self.pairs[0].vectors, self.pairs[0].ratios
        normal = tuple(u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3)) if self.count == 3 else ()
        others = [normal, times(normal, -1), tuple(ratios.values()), *(times(v, t) for t in self.ratios[:12])]
        points = (numbers_of(self.point_at(t)) for t in self.ratios[:12])
        return self.is_known(line, chain(self.named.values(), others, points))

    def is_settled(self, cited: Sequence[tuple[tuple[int, list[int]], Shown]]) -> bool:
        """The one part has a pair and some coordinates. Its lines work on their entries, or put C into the line AB."""
        (a, b, c), (((number, places), shown),) = self.space.points, cited
        tried = {abs(slope * (c[0] - by)) for slope in self.slopes[:3] for by in (0, a[0], b[0])}
        (u, v), ratios, numbers = self.pairs[number].vectors, self.pairs[number].ratios, shown.numbers | {ZERO, ONE}
        is_multiplied = any(shown.operands[kind] for kind in (Product, Quotient, Call))
        for at in places:
            has_entries = {abs(u[at]), abs(v[at])} <= numbers or not shown.numbers.isdisjoint((*tried, abs(c[at])))
            if not has_entries or not (is_multiplied or abs(ratios.get(at, ZERO)) in shown.numbers):
                return False
        # Two coordinates may have the same differences. Work that goes by index must then name both.
        sizes = Counter([(abs(u[at]), abs(v[at])) for at in places])
        text, is_sparse = unicodedata.normalize("NFKC", shown.text), self.space.dimension > self.count
        # A sparse index may stand anywhere, so any numeral may be one. But only one that heads a line is sure to be.
        sure = set(re.findall(r"(?m)(?:\b[ABC]_?\{?" + r"|^ *(?:- )?[^\d\n=-]*" * is_sparse + r")(\d+)", text))
        indexes = {at: str(self.space.indexes[at]) for at in places}
        is_by_index = not set(re.findall(r"\d+", text) if is_sparse else sure).isdisjoint(indexes.values())
        if is_by_index and any(sizes[abs(u[at]), abs(v[at])] > 1 and indexes[at] not in sure for at in places):
            return False
        conflicts = (u[i] * v[j] != u[j] * v[i] or (u[i] and not v[i]) for i in places for j in places)
        return set(places) >= set(self.moving) if self.answer else any(conflicts)

    def _is_between(self, found: Found) -> bool:
        before, after = self.named.get(found[3] + found[1], ()), self.named.get(found[1] + found[4], ())
        return self.answer and (before == after if found[2] else height(before, after) >= 0)

    def _agree(self, found: Found) -> bool:
        places = {word: at for words in (ORDINALS, "xyz") for at, word in enumerate(words[: self.count])}
        (u, v), i, j = (
            self.pairs[0].vectors,
            places.get(found[1] or found[3], -1),
            1 if found[3] else places.get(found[2], -1),
        )
        return (u[i] * v[j] == u[j] * v[i] if found[1] or found[3] else self.answer) != bool(found[4])
