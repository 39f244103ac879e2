"""Intervals, their unions and inequalities in one unknown, compared as sets of real numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import pairwise

from ...grammar.answers.reading import Answer
from ...grammar.math.nodes import Call, Listing, Name, Node, Statement, Sum, core, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import ONE, ZERO, Scalar, UnsupportedError, add, divide, subtract, unknowns
from ..checker.values.evaluation import Scope, evaluate, scalar
from ..checker.values.kernel import FLIPPED, HOLDS, decide, sign_of

_MAX_ENDS = 40


@dataclass(frozen=True, slots=True)
class _Region:
    """A union of intersections of conditions `x relation number`."""

    pieces: list[list[tuple[str, Scalar]]]
    name: str | None = None


def same_region(stated: Answer, gold: Answer, scope: Scope) -> bool | None:
    """None unless one of the two is plainly a region, and both can be read as one."""
    if not (_is_plainly_region(stated) or _is_plainly_region(gold)):
        return None
    try:
        first, second = _region(stated, scope), _region(gold, scope)
    except UnsupportedError:
        return None
    if first is None or second is None:
        return None
    if first.name and second.name and first.name != second.name:
        return False
    budget = scope.budget

    def order(a: Scalar, b: Scalar) -> int:
        sign = sign_of(subtract(a, b, budget), budget)
        if sign is None:
            raise UnsupportedError("ends that cannot be ordered")
        return sign

    ends = [end for region in (first, second) for piece in region.pieces for _, end in piece] or [ZERO]
    if len(ends) > _MAX_ENDS:
        return None
    ends.sort(key=cmp_to_key(order))
    # Membership changes only at an end, so the ends and one point between each two decide it.
    points = [subtract(ends[0], ONE, budget), *ends, add(ends[-1], ONE, budget)]
    points += [divide(add(a, b, budget), Fraction(2), budget) for a, b in pairwise(ends)]

    def holds(region: _Region) -> Callable[[Scalar], bool]:
        return lambda x: any(all(decide(x, how, end, budget) is HOLDS for how, end in piece) for piece in region.pieces)

    return list(map(holds(first), points)) == list(map(holds(second), points))


def _is_plainly_region(answer: Answer) -> bool:
    """`(1, 3)` alone may be a point."""
    parts = [part for statement in answer.parts for side in statement.sides for part in walk(side)]
    return (
        any(set(statement.relations) - set("=≈") for statement in answer.parts)
        or any(
            isinstance(part, Listing) and part.brackets in ("(]", "[)", "[]") and len(part.operands) == 2
            for part in parts
        )
        or any(isinstance(part, Call) and part.function in ("union", "reals") for part in parts)
        or (isinstance(parts[0], Listing) and any(map(_infinity, parts)))
    )


def _infinity(node: Node) -> bool:
    node = node.operands[0] if isinstance(node, Sum) and len(node.operands) == 1 else node
    return isinstance(node, Call) and node.function == "infinity"


def _region(answer: Answer, scope: Scope) -> _Region | None:
    regions = [region for part in answer.parts if (region := _of_statement(part, scope))]
    names = {region.name for region in regions} - {None}
    if len(regions) < len(answer.parts) or len(names) > 1:
        return None
    conjoined = not answer.alternatives and all(len(region.pieces) == 1 and region.name for region in regions)
    pieces = [piece for region in regions for piece in region.pieces]
    return _Region([[each for piece in pieces for each in piece]] if conjoined else pieces, next(iter(names), None))


def _of_statement(statement: Statement, scope: Scope) -> _Region | None:
    sides, relations = statement.sides, statement.relations
    if not relations or (relations in (("∈",), ("=",)) and isinstance(core(sides[1]), Listing | Call)):
        pieces = _of_set(core(sides[-1]), scope)
        name = sides[0].text if relations == ("∈",) and isinstance(sides[0], Name) else None
        return None if pieces is None else _Region(pieces, name)
    conditions, names = [], set()
    for relation, left, right in zip(relations, sides, sides[1:], strict=False):
        if relation not in FLIPPED:
            return None
        if not isinstance(left, Name):
            left, relation, right = right, FLIPPED[relation], left
        if not isinstance(left, Name):
            return None
        names.add(left.text)
        if not _infinity(right):
            conditions.append((relation, scalar(evaluate(right, scope))))
    bounded = len(names) == 1 and not any(unknowns(end) for _, end in conditions)
    return _Region([conditions], names.pop()) if bounded else None


def _of_set(node: Node, scope: Scope) -> list[list[tuple[str, Scalar]]] | None:
    if isinstance(node, Call) and node.function == "reals":
        return [[]]
    if isinstance(node, Call) and node.function == "union":
        parts = [_of_set(core(operand), scope) for operand in node.operands]
        return None if None in parts else [piece for part in parts for piece in part or ()]
    if isinstance(node, Listing) and node.brackets == "{}":
        return [[("=", scalar(evaluate(member, scope)))] for member in node.operands]
    if not isinstance(node, Listing) or len(node.operands) != 2:
        return None
    (low, high), (opening, closing) = node.operands, tuple(node.brackets)
    if (_infinity(low) and getattr(low, "signs", None) != ("-",)) or (
        _infinity(high) and getattr(high, "signs", None) == ("-",)
    ):
        return None
    ends = ((">" if opening == "(" else "≥", low), ("<" if closing == ")" else "≤", high))
    piece = [(relation, scalar(evaluate(end, scope))) for relation, end in ends if not _infinity(end)]
    return None if any(unknowns(end) for _, end in piece) else [piece]
