"""Searches for weights that give q, or for a linear function that is larger at q than at every vertex.

By Farkas's lemma exactly one of the two exists.
"""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

from ...grammar.math.rationals import Fraction
from ..checker.tasks.convex_hull import Hull
from ..checker.tasks.notation import height
from ..checker.values.linear import Row
from ..formal.problems import bad_problem

MAX_PIVOTS = 5_000


class Certificate(NamedTuple):
    weights: Sequence[Fraction] | None = None
    normal: Sequence[Fraction] | None = None


def contains_q(hull: Hull) -> bool:
    """Decided by a certificate that is rechecked in exact arithmetic."""
    if hull.system.contradictions:
        return False
    if len(fixed := hull.system.fixed()) == hull.count:  # A simplex needs no search.
        return hull.is_given_by([fixed[at] for at in range(hull.count)])
    weights, normal = find_certificate([hull.total, *hull.rows])
    if weights and hull.is_given_by(weights):
        return True
    if normal and height(normal, hull.q) > max(height(normal, vertex) for vertex in hull.vertices):
        return False
    raise bad_problem(f"the hull could not be decided within MAX_PIVOTS ({MAX_PIVOTS:,})")


def find_certificate(rows: list[Row]) -> Certificate:
    """The first phase of the simplex method, in whole numbers over one common divisor.

    The first row says that the weights sum to 1, and each other that they give one coordinate of q.
    """
    count = len(rows[0]) - 1
    scales = [lcm(*(each.denominator for each in row)) * (-1 if row[-1] > 0 else 1) for row in rows]
    table = [
        [*(int(each * scale) for each in row[:-1]), *(int(k == at) for k in range(len(rows))), int(-row[-1] * scale)]
        for at, (row, scale) in enumerate(zip(rows, scales, strict=True))
    ]
    costs = [-sum(column) for column in zip(*table, strict=True)]
    table.append([*costs[:count], *[0] * len(rows), costs[-1]])
    basis, divisor = list(range(count, count + len(rows))), 1
    for pivots in range(MAX_PIVOTS):
        improving = [at for at in range(count) if table[-1][at] < 0]
        if not improving:
            break
        # The steepest column is the quickest, but only the first is sure not to go round in circles.
        column = min(improving, key=table[-1].__getitem__) if pivots < MAX_PIVOTS // 2 else improving[0]
        limits = (
            (Fraction(row[-1], row[column]), basis[at], at) for at, row in enumerate(table[:-1]) if row[column] > 0
        )
        at = min(limits)[-1]
        pivot = table[at]
        table = [
            row
            if row is pivot
            else [(a * pivot[column] - row[column] * b) // divisor for a, b in zip(row, pivot, strict=True)]
            for row in table
        ]
        basis[at], divisor = column, pivot[column]
    if table[-1][-1]:
        prices = (1 - Fraction(cost, divisor) for cost in table[-1][count:-1])
        return Certificate(normal=[price * scale for price, scale in zip(prices, scales, strict=True)][1:])
    values = {column: Fraction(row[-1], divisor) for column, row in zip(basis, table, strict=False)}
    return Certificate(weights=[values.get(at, Fraction(0)) for at in range(count)])
