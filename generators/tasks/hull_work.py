"""A convex hull problem with its certificate, and the derivations that follow from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import mul
from typing import TypeAlias

from ...grammar.math.rationals import Fraction
from ..core.choices import Choices
from ..core.drafts import RequestError
from ..derivations.notations import Notation
from ..derivations.terms import Symbol, Term, combination, term, total, vector
from ..derivations.work import Passage, Slip, Twins, Work, chain, joined, row, say, table_head
from .points import Point, final_verdict

Vertex: TypeAlias = list[int]

LEAST_SHARE = 3
"""Over the denominator, the least weight of a vertex of the facet beside q."""


@dataclass(frozen=True, slots=True)
class Hull:
    vertices: Sequence[Vertex]
    q: Sequence[Fraction]
    weights: Sequence[Fraction]
    """They sum to 1, and give q on every axis but the stray one."""
    denominator: int
    corner: bool = False
    stray_axis: int | None = None
    """Where q leaves the flat of the vertices. The other axes fix the weights."""
    normal: Sequence[int] | None = None
    """Of the facet beside q, where the vertices are too many to fix the weights. It points outwards."""

    def rearranged(self, order: Sequence[int], axes: Sequence[int], shift: Sequence[int]) -> "Hull":
        """With its vertices and axes in another order, and moved."""
        return replace(
            self,
            vertices=[[self.vertices[index][axis] + shift[axis] for axis in axes] for index in order],
            q=[self.q[axis] + shift[axis] for axis in axes],
            weights=[self.weights[index] for index in order],
            stray_axis=None if self.stray_axis is None else axes.index(self.stray_axis),
            normal=self.normal and [self.normal[axis] for axis in axes],
        )

    @property
    def unknowns(self) -> list[Term]:
        return [Symbol("λ", weight, index) for index, weight in enumerate(self.weights, 1)]

    @property
    def fact(self) -> tuple[Fraction, ...]:
        return tuple(self.q)

    def axis(self, index: int) -> list[int]:
        return [vertex[index] for vertex in self.vertices]


def dot(left: Point, right: Point) -> Fraction:
    return sum(map(mul, left, right), Fraction(0))


def work(hull: Hull, yes: bool, notation: Notation) -> Work:
    if hull.normal and not yes:
        return [*_by_separation(hull, hull.normal, notation), final_verdict(yes, notation)]
    steps = _system(hull, notation)
    if hull.stray_axis is not None:
        steps += _by_inconsistency(hull, hull.stray_axis)
    elif hull.corner and not notation.latex:
        steps += [*_by_elimination(hull), _signs(hull, yes)]
    else:
        steps += [*_by_checking(hull, notation), _signs(hull, yes)]
    return [*steps, final_verdict(yes, notation)]


def twins(hull: Hull, yes: bool, notation: Notation, choices: Choices) -> Twins:
    """The smallest weight is found last, from the others. A slip of two shares, there or before, changes its sign.

    A check of the weights would show the slip up, so neither twin makes one.
    """
    if len(hull.vertices) != len(hull.q) + 1:
        raise RequestError("errors are planted only in a simplex; leave out vertices")
    last, share = hull.weights.index(min(hull.weights)), Fraction(-2 if yes else 2, hull.denominator)
    # The slipped weight stays as large as those of a sound derivation are.
    least = share + Fraction(LEAST_SHARE, hull.denominator)
    roomy = [index for index, weight in enumerate(hull.weights) if index != last and weight >= least]
    weights, earlier = list(hull.weights), choices.pick([None, *roomy])
    weights[last] += share
    if earlier is not None:
        weights[earlier] -= share

    def solved(found: Hull, is_inside: bool) -> Work:
        steps = _by_elimination(found) if hull.corner else _by_solving(found, last)
        return [*_system(hull, notation), *steps, _signs(found, is_inside), final_verdict(is_inside, notation)]

    return solved(hull, yes), solved(replace(hull, weights=weights), not yes)


def _system(hull: Hull, notation: Notation) -> Work:
    def equation(axis: int) -> Passage:
        written = chain(combination(hull.axis(axis), hull.unknowns), hull.q[axis], display=True)
        if axis != hull.stray_axis:
            return say(written)
        # The weights do not satisfy this one, so it is not offered as a chain of equal terms.
        return say(notation.math(" = ".join(map(notation.write, written.sides)), display=True))

    return [
        say("Write q as a weighted sum of the vertices. Each coordinate gives an equation:\n"),
        *map(equation, range(len(hull.q))),
        say("\nThe weights must also satisfy ", chain(total(hull.unknowns), 1), ".\n"),
    ]


def _by_elimination(hull: Hull) -> Work:
    """Along each axis, all but one vertex of a corner simplex have the same coordinate."""
    steps = [say("Since the weights sum to one, each coordinate's equation has a single unknown.\n")]
    others = set(range(len(hull.weights)))
    for axis, target in enumerate(hull.q):
        values = hull.axis(axis)
        base, far = min(values), values.index(max(values))
        others.remove(far)
        unknown, length = hull.unknowns[far], values[far] - base
        left = total([base, length * unknown] if base else [length * unknown])
        solved = chain(unknown, hull.weights[far])
        steps.append(say(f"Coordinate {axis + 1}: ", chain(left, target), ", so ", solved, ".", shows=[hull.fact]))
    (last,) = others
    return [*steps, _remaining(hull, last)]


def _by_solving(hull: Hull, last: int) -> Work:
    found = (chain(*pair) for index, pair in enumerate(zip(hull.unknowns, hull.weights, strict=True)) if index != last)
    return [*(say("Solving the system gives ", each, ".") for each in found), _remaining(hull, last)]


def _remaining(hull: Hull, last: int) -> Passage:
    rest = total([1, *(-term(weight) for index, weight in enumerate(hull.weights) if index != last)])
    return say("Then ", chain(hull.unknowns[last], rest, hull.weights[last]), ".\n", shows=[hull.fact])


def _weights(hull: Hull, lead: str) -> Passage:
    values = (chain(unknown, weight) for unknown, weight in zip(hull.unknowns, hull.weights, strict=True))
    return say(f"{lead} ", *joined(", ", values), ".\n", shows=[hull.fact])


def _mixed(hull: Hull, axis: int) -> Term:
    return total(term(weight) * value for weight, value in zip(hull.weights, hull.axis(axis), strict=True))


def _by_checking(hull: Hull, notation: Notation) -> Work:
    checks: Work
    if notation.name == "table":
        rows = (row(str(axis + 1), chain(_mixed(hull, axis), target)) for axis, target in enumerate(hull.q))
        checks = [table_head("Coordinate", "Check"), *(say(*each, shows=[hull.fact]) for each in rows), say()]
    elif notation.name == "plain":
        sums = (chain(_mixed(hull, axis), target) for axis, target in enumerate(hull.q))
        checks = [say(f"Check coordinate {axis}: ", each, shows=[hull.fact]) for axis, each in enumerate(sums, 1)]
    else:
        mixture = total(
            term(weight) * vector(vertex) for weight, vertex in zip(hull.weights, hull.vertices, strict=True)
        )
        check = chain(mixture, vector(hull.q), Symbol("q", hull.fact), display=True)
        checks = [say("Check:\n", check, shows=[hull.fact])]
    summed = say("The weights add up: ", chain(total(hull.weights), 1), ".\n", shows=[hull.fact])
    return [_weights(hull, "One solution is" if hull.normal else "The only solution is"), *checks, summed]


def _signs(hull: Hull, yes: bool) -> Passage:
    if yes:
        return say("No weight is negative, so q is in the convex hull.")
    weight = min(hull.weights)
    negative = chain(hull.unknowns[hull.weights.index(weight)], weight, ending=("<", 0))
    return say("But ", negative, ", so q is not in the convex hull.", shows=[hull.fact])


def _by_inconsistency(hull: Hull, axis: int) -> Work:
    reached = chain(_mixed(hull, axis), dot(hull.weights, hull.axis(axis)), ending=("≠", hull.q[axis]))
    checks = (chain(_mixed(hull, other), target) for other, target in enumerate(hull.q) if other != axis)
    return [
        _weights(hull, f"Leave coordinate {axis + 1} aside. The only solution of the other equations is"),
        say("Check: ", *joined(" and ", checks), ".\n", shows=[hull.fact]),
        say(f"But in coordinate {axis + 1} these weights give ", reached, ".\n", shows=[hull.fact]),
        say("The system has no solution, so q is not in the convex hull."),
    ]


def _by_separation(hull: Hull, normal: Sequence[int], notation: Notation) -> Work:
    def signed(slope: int, value: Fraction | int) -> Term:
        return term(slope) * value if slope > 0 else -(term(-slope) * value)

    def at(point: Point) -> tuple[Term, Fraction]:
        return total(signed(a, b) for a, b in zip(normal, point, strict=True)), dot(normal, point)

    bound = max(dot(normal, vertex) for vertex in hull.vertices)
    unknowns = (Symbol("x", Fraction(0), axis + 1) for axis in range(len(normal)))
    inequality = f"{notation.write(combination(normal, unknowns))} {notation.spell('≤')} {notation.write(bound)}"
    steps = [say(f"Look for a separating inequality. Try {notation.math(inequality)} at each vertex.\n")]
    for index, vertex in enumerate(hull.vertices, 1):
        name = f"{notation.math(notation.label('V', index))}: "
        lower = [*vertex[:-1], vertex[-1] - (1 if normal[-1] > 0 else -1)]
        slips = [] if lower in hull.vertices else [Slip("given", [name, chain(*at(lower), ending=("≤", bound))])]
        steps.append(say(name, chain(*at(vertex), ending=("≤", bound)), slips=slips))
    return [
        *steps,
        say("\nIt holds at every vertex, and so on the whole hull.\n"),
        say("At q: ", chain(*at(hull.q), ending=(">", bound)), ".\n", shows=[hull.fact]),
        say("So q is not in the convex hull."),
    ]
