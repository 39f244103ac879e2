"""Finds the lines that add up a point's squares: at once or in parts, in fractions or over a common denominator."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import product
from math import isqrt
from typing import NamedTuple

from ....grammar.math.nodes import Call, Listing, Node, Power, Product, Quotient, Sum, core, is_value, walk
from ....grammar.math.rationals import Fraction
from ...checker.tasks.notation import Point, numbers_of
from ...checker.tasks.unit_sphere import Sphere
from ...checker.values.algebra import ONE
from ...checker.values.arrays import unknowns_of
from ...steps.exact.terms import signed_terms
from ...steps.exact.work import Equality, Obligation, Work


class _Sum(NamedTuple):
    terms: Counter[Fraction]
    result: Fraction
    equality: Equality
    others: list[int]
    """The lines that state its terms, where it only names them."""


def summands(node: Node, number: Callable[[Node], Fraction | None], *, repeats: bool = False) -> Counter[Fraction]:
    """The terms of `a + b`, `(a + b)/n`, `(1/n)(a + b)` or `√(a + b)`. With `repeats`, `2a` is two of them."""
    inner, found = core(node), Counter[Fraction]()
    if isinstance(inner, Call) and inner.function == "root":
        return summands(inner.operands[0], number, repeats=repeats)
    factors = inner.operands if isinstance(inner, Quotient | Product) and len(inner.operands) == 2 else ()
    for at, operand in enumerate(factors):
        divides = isinstance(inner, Quotient) or getattr(inner, "operators", "")[-1] == "/"
        other = None if divides and at else number(factors[1 - at])
        if other and (inside := summands(operand, number, repeats=repeats)):
            return Counter({value / other if divides else value * other: n for value, n in inside.items()})
    is_multiple = isinstance(inner, Product) and (repeats or isinstance(core(inner.operands[-1]), Power))
    if not is_multiple and (not isinstance(inner, Sum) or set(inner.signs[:-1]) != {"+"}):
        return found
    # What is taken off at the end is the 1 that the sum is held against.
    for term in (core(term) for sign, term in signed_terms(inner) if sign > 0):
        value = number(term)
        times = number(term.operands[0]) if repeats and isinstance(term, Product) else None
        if value is None:
            return Counter()
        count = int(times) if times and times.denominator == 1 and times > 1 else 1
        nested = summands(term, number, repeats=repeats) if isinstance(term, Sum | Quotient) else None
        found.update(nested or {value / count: count})
    return found


def squares_of(point: Point, scale: Fraction | int = 1) -> Counter[Fraction]:
    return Counter(each * each * scale for each in point if each)


def scale_of(values: Counter[Fraction], point: Point) -> Fraction | None:
    """The square by which these values are all the point's squares, scaled."""
    scale = max(values, default=Fraction(0)) / (max(map(abs, point)) ** 2 or 1)
    is_square = scale.denominator == 1 and scale > 0 and isqrt(scale.numerator) ** 2 == scale
    return scale if is_square and Counter({v: n for v, n in values.items() if v}) == squares_of(point, scale) else None


def route(sphere: Sphere, work: Work) -> Iterator[Obligation]:
    sums, done = list(_sums(sphere, work)), dict[Point, list[int]]()
    # A sum of numerators means nothing until the squared denominator is there to hold it against.
    held = Counter(token.value for token in work.page.numerals(0, len(work.page.text)) if len(token.text) < 600)
    sides = (side for each in work.asserted.values() for side in each)
    held.update(side.number(part) or Fraction(0) for side in sides for part in walk(side.node) if type(part) is Power)
    for at, point in enumerate(sphere.space.points, 1):
        if point not in done and (sphere.answer or sphere.totals[point] != 1):
            done[point] = _summed(sphere, point, sums, held)
        if sphere.answer or done.get(point):
            yield Obligation(f"P{at} is not substituted and summed", point, done[point])
    if not sphere.answer and not any(done.values()):
        yield Obligation("no point that is off the sphere is substituted and summed", None, [])


def _sums(sphere: Sphere, work: Work) -> Iterator[_Sum]:
    """`x² + y² + z²` counts as one once the squares have been stated."""
    stated: dict[Fraction | None, list[int]] = {}
    for equality, side in ((each, side) for each in work.equalities for side in each.sides):
        result = _result(equality)
        is_square = isinstance(core(side.node), Power) and result is not None
        if result is not None and side.line.witness and sphere.is_norm(side.value):
            point = tuple(side.line.witness.values())
            for squares in (squares_of(point), squares_of(point, sphere.scales.get(point, 1))):
                if stated.keys() >= squares.keys():
                    yield _Sum(squares_of(point), result, equality, [at for each in squares for at in stated.pop(each)])
        elif result is not None and not unknowns_of(side.value) and not side.is_value:
            readings = [summands(side.node, side.number, repeats=each) for each in (False, True)]
            readings = [Counter([result])] if is_square and not readings[0] else readings[: len({*map(str, readings)})]
            yield from (_Sum(each, result, equality, []) for each in readings if each)
        listed = numbers_of(side.value) if isinstance(side.node, Listing) else ()
        stated |= dict.fromkeys([result] if is_square else listed, equality.lines)


def _result(equality: Equality) -> Fraction | None:
    """The number that it comes to, which may be left under its root."""
    roots = (
        s.number(s.node.operands[0])
        for s in equality.sides[1:]
        if isinstance(s.node, Call) and s.node.function == "root" and is_value(s.node.operands[0])
    )
    return next(roots, equality.result)


def _summed(sphere: Sphere, point: Point, sums: list[_Sum], held: Counter[Fraction]) -> list[int]:
    """The last of the lines serves no other point, though another may have the same squares."""
    total, states = sphere.totals[point], [(squares_of(point), list[int]())]
    for terms, result, equality, others in sums:
        sphere.budget.spend(1 + len(terms) // 4)
        scales = {1, sphere.scales[point], (terms.total() > 1 and scale_of(terms, point)) or 1}
        for (left, lines), scale in product([*states[:0:-1][:8], states[0]], sorted(scales)):
            taken = Counter({each / scale: count for each, count in terms.items() if each})
            lines = [*lines, *others, *equality.lines]
            is_total = result**2 == total or result in (each * by for each in (total, total - 1) for by in (1, scale))
            if taken == left and is_total and (scale == 1 or held[ONE * scale] > (result == scale)):
                sums[:] = [each for each in sums if each.equality is not equality]
                return lines
            if taken < left and taken.total() > 1:
                states.append((left - taken + Counter([sum(taken.elements(), Fraction(0))]), lines))
    return []
