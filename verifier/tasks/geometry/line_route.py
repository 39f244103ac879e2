"""Finds the lines that show two differences of the points to be in proportion, or not.

Coordinates are tied when the response has compared them: through the scalar, a minor or a slope.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import combinations, permutations, product

from ....grammar.math.nodes import Call, Name, Node, Product, Quotient, Sum, is_value, walk
from ....grammar.math.rationals import Fraction
from ...checker.tasks.collinearity import Collinearity, Pair, times
from ...checker.tasks.notation import Point, height, numbers_of
from ...checker.tasks.phrases import words_of
from ...checker.values.algebra import Scalar, multiply
from ...checker.values.arrays import Value, difference, unknowns_of
from ...checker.values.linear import linear_form
from ...steps.exact.terms import signed_terms
from ...steps.exact.work import Equality, Obligation, Part, Work, all_of

FEW = 24
"""Coordinates among which every minor, and every trial of a ratio, is looked for."""
_OF_ALL = re.compile(r"\b(?:each|every|all|both) (?!(?:the )?(?:other|remaining|sides))")
_Ties = dict[int, list[int]]


def _times(first: Fraction, second: Fraction) -> Hashable:
    return "*", frozenset((abs(first), abs(second)))


def _over(top: Fraction, bottom: Fraction) -> Hashable:
    return "/", top / (bottom or 1), abs(bottom)


def route(line: Collinearity, work: Work) -> Iterator[Obligation]:
    done = _Done(line, work)
    number, ties, needed = 0, _Ties(), len(line.moving) if line.answer else 1
    for at, pair in enumerate(line.pairs):
        found = {} if len(ties) >= needed else done.ties(pair) if line.answer else done.conflict(pair)
        number, ties = (at, found) if len(found) > len(ties) else (number, ties)
    if len(ties) < needed and (lines := done.by_lengths()):
        number, ties = 0, dict.fromkeys(line.moving, lines)
    cited = sorted({at for lines in ties.values() for at in lines})
    complaints = [f"coordinate {line.space.indexes[at]} is not shown to fit" for at in line.moving if at not in ties]
    for complaint in (
        (complaints if line.answer else ["no two coordinates are shown to conflict"]) if len(ties) < needed else [""]
    ):
        yield Obligation(complaint, (number, list(ties)), [] if complaint else cited)


class _Done:
    def __init__(self, line: Collinearity, work: Work) -> None:
        self.line, self.work = line, work
        self._vectors = {times(each, sign) for each in line.sides for sign in (1, -1)}
        self._written: dict[Point | Fraction, list[int]] = defaultdict(list)
        """The differences that stand in the text whole, and the sizes of all entries that do."""
        self._done: dict[Hashable, list[list[int]]] = defaultdict(list)
        """For each operation, the lines of each equality that has it."""
        for equality, side in ((each, side) for each in work.equalities for side in each.sides):
            for part in walk(side.node):
                is_written = not is_value(part) and all(e.text[0] in "eijk" for e in walk(part) if isinstance(e, Name))
                if is_written and (vector := numbers_of(side.of(part))) in self._vectors:
                    self._written |= dict.fromkeys((vector, times(vector, -1), *map(abs, vector)), equality.lines)
            if equality.result is not None and not side.is_value and not unknowns_of(side.value):
                self._written[abs(equality.result)] = self._written[abs(equality.result)] or equality.lines
        for equality in work.equalities:
            for key in {key for side in equality.sides for key in self._operations(side, equality)}:
                self._done[key].append(equality.lines)

    def _lines(self, key: Hashable, count: int = 1) -> list[int]:
        return all_of(*self._done[key][: max(count, 1)]) if len(self._done[key]) >= count else []

    def _operations(self, side: Part, equality: Equality) -> Iterator[Hashable]:
        """An equation in the scalar divides, and a multiple of a vector or a determinant multiplies entries."""
        gaps = (difference(side.value, other.value, self.line.budget) for other in equality.sides[:8])
        forms = [linear_form(gap, tuple(unknowns_of(gap))) for gap in gaps if len(unknowns_of(gap)) == 1]
        is_scalar = isinstance(side.node, Name) and side.node.text.partition("_")[0] in self.line.scalars
        for slope, constant in (form for form in forms if form and unknowns_of(side.value)):
            yield ("stated", -constant) if isinstance(side.node, Name) else _over(-constant, slope)
        yield from [("stated", equality.result)] if is_scalar else []
        if isinstance(side.node, Call) and equality.sides[1:] and len(walk(side.node)) > 5:
            yield "length", self._squared(side.value)
        listed = numbers_of(side.value)
        yield from [("listed", listed[0])] if len(listed) == len(self.line.moving) and len(set(listed)) == 1 else []
        for part in walk(side.node) if len(equality.sides) > 1 or side.line.rule != "mention" else ():
            yield from self._of_part(part, side, is_last=side is equality.sides[-1])

    def _of_part(self, whole: Node, side: Part, *, is_last: bool) -> Iterator[Hashable]:
        sign, part = (-1, whole.operands[0]) if isinstance(whole, Sum) and whole.signs == ("-",) else (1, whole)
        values = [side.of(each) for each in getattr(part, "operands", ())[:3]]
        numbers, function = [each for each in values if isinstance(each, Fraction)], getattr(part, "function", "")
        rows: list[Point] = (
            getattr(values[0], "rows", []) if function == "det" else [numbers_of(each) for each in values]
        )
        is_division = isinstance(part, Quotient) or getattr(part, "operators", "") == ("*", "/")
        for lines in (rows, list(zip(*rows, strict=False))) if function in ("det", "cross") and not is_last else ():
            found = [each for each in lines if each in self._vectors and (self._is_shown(each) or function == "det")]
            found = self.line.sides if {(*point, 1) for point in self.line.space.points} == set(lines) else found
            yield from (_times(a, b) for u, v in combinations(found, 2) for a, b in product(u, v))
        if isinstance(part, Call) and function in self.line.notation.functions and numbers and not is_last:
            yield ("point", numbers[0]) if numbers_of(side.settled) else None  # L(3), where L(t) = A + t (B - A)
        yield ("lengths", frozenset(map(self._squared, values))) if isinstance(part, Sum) and len(values) == 2 else None
        if len(numbers) == len(values) == 2 and isinstance(part, Sum):
            yield "+", frozenset(by * each for (by, _), each in zip(signed_terms(part), numbers, strict=True))
        elif len(numbers) == len(values) == 2 and is_division:
            is_term = is_value(part) and len(signed_terms(side.node)) > 1  # As in 9/2 - 7/2.
            yield None if is_term else _over(sign * numbers[0], numbers[1])
        elif isinstance(part, Product) and len(values) == 2 and numbers:
            is_equation = (
                side.line.witness and unknowns_of(side.value) and not max(rows)
            )  # `24 = -14t` multiplies nothing.
            yield from (_times(numbers[0], each) for each in (numbers[1:] or [*max(rows)]) if not is_equation)
            is_point = part is not side.node and max(rows) == self.line.sides[1] and numbers_of(side.settled)
            yield ("point", sign * numbers[0]) if is_point and not is_last else None

    def _squared(self, value: Value | None) -> Fraction | None:
        square = (
            multiply(value, value, self.line.budget) if isinstance(value, Scalar) and not unknowns_of(value) else None
        )
        return square if isinstance(square, Fraction) else None

    def by_lengths(self) -> list[int]:
        """The three distances are worked out, and the shorter two are added."""
        squares = sorted(height(side, side) for side in self.line.sides)
        return all_of(
            *[self._lines(("length", each)) for each in squares], self._lines(("lengths", frozenset(squares[:2])))
        )

    def _is_shown(self, vector: Point) -> bool:
        return all(self._written[abs(entry)] for entry in vector if entry)

    def _entries(self, pair: Pair, at: int) -> list[int]:
        """The lines that show a coordinate's two differences."""
        return all_of(*[self._written[abs(vector[at])] for vector in pair.vectors if vector[at]] or [[]])

    def _by_scalar(self, pair: Pair) -> _Ties:
        """For a yes, one coordinate's work does not stand in for its twin's."""
        (u, v), ratios, answer = pair.vectors, pair.ratios, self.line.answer
        twins = Counter(map(_over, u, v) if answer and not (self._written[u] and self._written[v]) else ())
        ties, count = {}, len(ratios) if answer else 1
        claims = {
            t: self._lines(("stated", t), count) or self._of_all(t) or self._lines(("listed", t)) for t in pair.scalars
        }
        for at, t in ratios.items():
            said = claims[t]
            ties[at] = (
                self._lines(_over(u[at], v[at]), twins[_over(u[at], v[at])])
                or all_of(self._entries(pair, at), said or self._lines(_times(t, v[at])))
                or (self._lines(("point", t)) if pair == self.line.pairs[0] else [])
            )
        return {at: lines for at, lines in ties.items() if lines}

    def _of_all(self, ratio: Fraction) -> list[int]:
        """ "Each entry is half of the other's, so t = 1/2" is a claim about every coordinate."""
        page = self.work.page
        for lines in self._done["stated", ratio][:FEW]:
            end = self.work.asserted[lines[-1]][0].line.end
            if _OF_ALL.search(words_of([*page.before(end, 60), *page.after(end)], page)):
                return lines
        return []

    def _joins(self, pair: Pair) -> Iterator[tuple[int, int, list[int]]]:
        """Two coordinates, and the lines of a minor, of two slopes, of an area or of a line tried at C."""
        (u, v), (a, b, c) = pair.vectors, self.line.space.points
        first, rest = self.line.moving[0], self.line.moving[FEW:]
        for i, j in (*permutations(self.line.moving[:FEW], 2), *((first, at) for at in rest)):
            ways = [[_times(u[i], v[j]), _times(u[j], v[i])], [_over(u[j], u[i]), _over(v[j], v[i])]]
            ways.append([_times(p[i], q[j] - r[j]) for p, q, r in ((a, b, c), (b, c, a), (c, a, b))])
            if v[i] and pair == self.line.pairs[0] and (len(c) == 2 or not self.line.answer):
                ways += [[_times(v[j] / v[i], c[i] - by)] for by in (0, a[i], b[i]) if len(c) == 2 and not i]
                terms = frozenset((v[j] / v[i] * c[i], a[j] - v[j] / v[i] * a[i]))
                ways += [
                    [_times(v[j], c[i]), _times(v[i], c[j])],
                    [("+", terms)] + [_over(v[j], v[i])] * (0 in terms),  # Any `21 - 0` has such terms.
                ]
            minor = self._lines(("+", frozenset((u[i] * v[j], -u[j] * v[i]))))
            found = [all_of(*map(self._lines, way)) for way in ways]
            if lines := max(found) or all_of(minor, self._entries(pair, i), self._entries(pair, j)):
                yield i, j, [*lines, *self._entries(pair, i), *self._entries(pair, j)]

    def ties(self, pair: Pair) -> _Ties:
        ties = self._by_scalar(pair)
        joins = list(self._joins(pair)) if len(ties) < len(self.line.moving) else []
        for start in (ties, *({i: lines} for i, _, lines in joins[:1])):
            for i, j, lines in joins * 3:
                start |= {i: start.get(i, lines), j: start.get(j, lines)} if i in start or j in start else {}
            ties = max(ties, start, key=len)
        return ties

    def conflict(self, pair: Pair) -> _Ties:
        (u, v), ties, moving = pair.vectors, self._by_scalar(pair), self.line.moving
        for at in (at for at in moving if u[at] and not v[at]):
            if lines := self.work.compared.get(frozenset((u[at], v[at]))):
                return {at: lines}
        for t, first in list({u[at] / v[at]: at for at in ties}.items())[:FEW]:
            for at in (at for at in moving if t * v[at] != u[at]):
                if lines := ties.get(at) or all_of(self._entries(pair, at), self._lines(_times(t, v[at]))):
                    return {first: ties[first], at: lines}
        return next(({i: lines, j: lines} for i, j, lines in self._joins(pair) if u[i] * v[j] != u[j] * v[i]), {})
