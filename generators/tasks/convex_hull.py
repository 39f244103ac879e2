"""Is a point in the convex hull of some vertices? Size is the dimension.

The point is a mixture of a facet's vertices, and one more vertex, the apex, gets a weight just above zero, zero,
or just below. So a yes and a no are both close to that facet, and have the same prime denominator.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from math import isqrt

from ...grammar.math.rationals import Fraction
from ...verifier.tasks.geometry.convex_hull import MAX_HULL_SIZE
from ..core.choices import Choices, rotated
from ..core.drafts import Draft, Options, RequestError, check_range
from .hull_work import LEAST_SHARE, Hull, Vertex, dot, twins, work
from .points import INSTRUCTION, given, write_point, yes_or_no

MAX_VERTICES = 1_000

_QUESTION = (
    "Is q in the convex hull of the vertices? "
    "Solve q = sum_i λ_i V_i with sum_i λ_i = 1; membership holds iff every λ_i >= 0."
)
_REWORDED = (
    "Can q be written as a weighted average of the vertices? "
    "That needs weights λ_i with sum_i λ_i = 1 and q = sum_i λ_i V_i, none of them negative."
)
_SOME_SOLUTION = "membership holds iff some solution has every"


def draw(choices: Choices, size: int, options: Options) -> Draft:
    number = size + 1 if options.vertices is None else options.vertices
    check_range("vertices", number, 2, MAX_VERTICES)
    if number * size > MAX_HULL_SIZE:
        raise RequestError(
            f"{number} vertices of dimension {size} are past the limit MAX_HULL_SIZE ({MAX_HULL_SIZE:,} coordinates)"
        )
    if options.corner and number != size + 1:
        raise RequestError(f"a corner simplex of dimension {size} has {size + 1} vertices, not {number}")
    if options.boundary and number == 2:
        raise RequestError("boundary needs three vertices or more: the boundary of a segment is its vertices")
    yes = choices.yes()
    on_boundary = choices.below(4) == 3 or options.boundary
    # A miss has the parity of the hit that it stands in for.
    lift = (0 if on_boundary else 1) - (0 if yes else 2)
    if options.corner:
        # Any other negative weight would put q outside the bounding box.
        hull = replace(_beside_facet(choices, _corner(choices, size), [0], lift), corner=True)
    elif number > size + 1:
        hull = _polytope(choices, size, number, lift)
    else:
        hull = _simplex(choices, size, number, lift)
    hull = hull.rearranged(choices.shuffled(range(number)), choices.shuffled(range(size)), choices.signed(size, 9))
    question, presentation = _REWORDED if options.presentation == "reworded" else _QUESTION, options.presentation
    vertices = [given(f"V{index}", write_point(each), presentation) for index, each in enumerate(hull.vertices, 1)]
    q = given("q", write_point(hull.q), presentation)
    lines = [
        question.replace("membership holds iff every", _SOME_SOLUTION) if hull.normal else question,
        *((", ".join(reversed(vertices)), q) if presentation == "reordered" else (q, ", ".join(vertices))),
        INSTRUCTION,
    ]
    problem = {"q": list(map(str, hull.q)), "vertices": [list(map(str, vertex)) for vertex in hull.vertices]}
    return Draft("\n".join(lines), problem, yes_or_no(yes), partial(work, hull, yes), partial(twins, hull, yes))


def _corner(choices: Choices, dimension: int) -> list[Vertex]:
    lengths = [4 + each for each in choices.many(dimension, 9)]
    return [[length if axis == edge else 0 for axis, length in enumerate(lengths)] for edge in range(-1, dimension)]


def _independent(choices: Choices, number: int, dimension: int) -> list[Vertex]:
    """The origin, and vertices that are affinely independent in their first `number` - 1 coordinates alone.

    Modulo 2 those coordinates make a triangular matrix with ones on its diagonal, so its determinant is odd.
    """
    vertices = [[0] * dimension]
    for edge in range(number - 1):
        sizes = [1 + each for each in choices.many(dimension, 8)]
        sizes[:edge] = [each + each % 2 for each in sizes[:edge]]
        sizes[edge] |= 1
        vertices.append([sign * each for sign, each in zip(choices.signs(dimension), sizes, strict=True)])
    return vertices


def _simplex(choices: Choices, dimension: int, number: int, lift: int) -> Hull:
    """With too few vertices to fill the space, half the misses or more lie beside the flat that they span."""
    vertices = _independent(choices, number, dimension)
    apexes = rotated(range(number), choices.below(number))
    if number == 2:  # A point beyond a segment's end is outside its bounding box.
        hull = _beside_facet(choices, vertices, apexes, choices.between(5, 25))
    else:
        hull = _beside_facet(choices, vertices, apexes, lift)
    if lift >= 0 or number > dimension:
        return hull
    if number > 2:
        if choices.below(2) and _depth_in_box(hull) > 0:
            return hull
        hull = _beside_facet(choices, vertices, apexes, lift + 2)
    axis = choices.between(number - 1, dimension - 1)
    step = Fraction(choices.pick((2, -2)), hull.denominator)
    return replace(hull, q=[each + step * (index == axis) for index, each in enumerate(hull.q)], stray_axis=axis)


def _polytope(choices: Choices, dimension: int, number: int, lift: int) -> Hull:
    """A facet in the plane `normal`·x = 0, and the other vertices below it."""
    slopes = [(1, -1, 2, -2)[each] for each in choices.many(dimension - 1, 4)]
    places = _independent(choices, dimension, dimension - 1)
    depths = [0] * dimension + [2 + each for each in choices.many(number - dimension, 8)]
    places += [choices.signed(dimension - 1, 8) for _ in range(number - dimension)]
    vertices: list[Vertex] = []
    seen = set[tuple[int, ...]]()
    for place, depth in zip(places, depths, strict=True):
        vertex = [*place, -int(dot(slopes, place)) - depth]
        while tuple(vertex) in seen:
            vertex[-1] -= 1
        seen.add(tuple(vertex))
        vertices.append(vertex)
    hull = _beside_facet(choices, vertices, rotated(range(dimension, number), choices.below(number)), lift)
    return replace(hull, normal=[*slopes, 1])


def _beside_facet(choices: Choices, vertices: Sequence[Vertex], apexes: Sequence[int], lift: int) -> Hull:
    """The apex gets `lift` shares. It is the one whose miss, wanted or not, is deepest in the bounding box."""
    facet_size = min(len(vertices) - 1, len(vertices[0]))
    denominator = _next_prime(4 * facet_size + choices.between(25, 75))
    # Cuts at random places spread q over the whole facet, which hides so small a step off it.
    spare = denominator - LEAST_SHARE * facet_size
    cuts = [0, *sorted(choices.many(facet_size - 1, spare + 1)), spare]
    shares = [LEAST_SHARE + high - low for low, high in pairwise(cuts)]

    def mixture(apex: int, share: int) -> Hull:
        weights = [0] * len(vertices)
        facet = [index for index in range(len(vertices)) if index != apex][:facet_size]
        for index, each in zip(facet, shares, strict=True):
            weights[index] = each
        # The largest weight makes up the difference, where it shows least.
        weights[weights.index(max(shares))] -= share
        weights[apex] = share
        q = [dot(weights, axis) / denominator for axis in zip(*vertices, strict=True)]
        return Hull(vertices, q, [Fraction(each, denominator) for each in weights], denominator)

    return mixture(max(apexes[:4], key=lambda apex: _depth_in_box(mixture(apex, -2))), lift)


def _depth_in_box(hull: Hull) -> Fraction:
    """The distance from q to the nearest wall of the vertices' bounding box, as a share of its width."""
    walls: list[tuple[int, int]] = [(min(axis), max(axis)) for axis in zip(*hull.vertices, strict=True)]
    sides = zip(hull.q, walls, strict=True)
    return min(Fraction(1, high - low or 1) * min(each - low, high - each) for each, (low, high) in sides)


def _next_prime(least: int) -> int:
    return next(each for each in count(least) if all(each % divisor for divisor in range(2, isqrt(each) + 1)))
