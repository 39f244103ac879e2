"""Sets of real numbers. Each is known by a test for its members, and by the points at which that test may change."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....grammar.math.nodes import Call, Listing, Name, Node, Sum, core, is_value
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ZERO, Scalar, UndefinedError, UnsupportedError, atoms, degree, unknowns
from ...checker.values.arrays import Value
from ...checker.values.budget import Budget
from ...checker.values.enclosure import enclose
from ...checker.values.kernel import HOLDS, UNKNOWN, Outcome, decide
from ...search.entailment import Condition, holds_at
from .polynomials import top_and_bottom, zeros
from .values import infinity_in

_HIGHEST_DEGREE = 4
_MAX_ENDS = 200
_NOT_A_SET = "no set of real numbers"
_OPERATIONS: Mapping[str, Callable[[Sequence[bool]], bool]] = {
    "union": any,
    "intersection": all,
    "without": lambda found: found[0] and not any(found[1:]),
}


class Region(NamedTuple):
    ends: Sequence[Scalar]
    has: Callable[[Scalar], bool]


def is_operation(node: Node) -> bool:
    return isinstance(node, Call) and node.function in _OPERATIONS


def _is_so(outcome: Outcome) -> bool:
    if outcome is UNKNOWN:
        raise UnsupportedError("two numbers could not be compared")
    return outcome is HOLDS


def combined(operation: str, regions: Sequence[Region]) -> Region:
    ends = [end for each in regions for end in each.ends]
    return Region(ends, lambda point: _OPERATIONS[operation]([each.has(point) for each in regions]))


def region_of(node: Node, named: Mapping[str, Region], value: Callable[[Node], Value | None], budget: Budget) -> Region:
    """Of an interval, a finite set, a name for one, or what operations make of them."""

    def number(part: Node) -> Scalar:
        if not isinstance(found := value(part), Scalar) or enclose(found) is None:
            raise UnsupportedError(_NOT_A_SET)
        return found

    def members(parts: Sequence[Node]) -> Region:
        ends = list(map(number, parts))
        return Region(ends, lambda point: any(_is_so(decide(point, "=", each, budget)) for each in ends))

    def operand(part: Node) -> Region:  # Outside LaTeX, the braces of {2} only group.
        return members([part]) if is_value(part) else region_of(part, named, value, budget)

    node = core(node)
    if isinstance(node, Name) and node.text in named:
        return named[node.text]
    if isinstance(node, Call) and node.function == "reals":
        return Region((), lambda _: True)
    if isinstance(node, Call) and is_operation(node):
        return combined(node.function, list(map(operand, node.operands)))
    if isinstance(node, Sum) and node.signs == ("+", "-") and not is_value(node.operands[0]):
        return combined("without", list(map(operand, node.operands)))
    if isinstance(node, Listing) and node.brackets == "{}":
        return members(node.operands)
    if not isinstance(node, Listing) or len(node.operands) != 2 or node.brackets == "⟨⟩":
        raise UnsupportedError(_NOT_A_SET)
    relations = ">" if node.brackets[0] == "(" else "≥", "<" if node.brackets[1] == ")" else "≤"
    sides = zip(node.operands, relations, (-1, 1), strict=True)
    bounds = [(relation, number(part)) for part, relation, open_end in sides if infinity_in(part) != open_end]
    if len(bounds) == 2 and not _is_so(decide(bounds[0][1], "≤", bounds[1][1], budget)):
        raise UnsupportedError(_NOT_A_SET)
    return Region(
        [end for _, end in bounds], lambda point: all(_is_so(decide(point, *each, budget)) for each in bounds)
    )


def solutions(condition: Condition, budget: Budget) -> Region:
    """Of a condition on a quotient of polynomials in one unknown, which may hold absolute values."""
    (variable,) = unknowns(condition.value)
    parts = list(top_and_bottom(condition.value))
    for atom in atoms(condition.value) - {variable}:
        if variable in unknowns(atom.arguments[0] if atom.arguments else ZERO):
            if atom.function != "abs" or atoms(atom.arguments[0]) != {variable}:
                raise UnsupportedError("an inequality that no rule solves")
            parts += top_and_bottom(atom.arguments[0])
    if variable.arguments or max(map(degree, parts)) > _HIGHEST_DEGREE:
        raise UnsupportedError("an inequality that no rule solves")

    def has(point: Scalar) -> bool:
        try:
            return _is_so(holds_at(condition, {variable: point}, budget))
        except UndefinedError:
            return False

    return Region([end for each in parts for end in zeros(each, variable, budget)], has)


def outside(region: Region, other: Region, *, whole: bool = False) -> Scalar | None:
    """A member of the one that the other lacks, if there is any. A whole number comes first."""
    ends = [*region.ends, *other.ends]
    if len(ends) > _MAX_ENDS:
        raise UnsupportedError("a set with too many parts")
    return next((point for point in _trials(ends, whole) if region.has(point) and not other.has(point)), None)


def _trials(ends: Sequence[Scalar], whole: bool) -> Iterator[Scalar]:
    bounds = sorted({enclose(each) or (ZERO, ZERO) for each in ends})
    near = {math.floor(low) + step for low, _ in bounds for step in (-1, 0, 1, 2)} or {0}
    yield from map(Fraction, sorted(near, key=lambda each: (each <= 0, abs(each))))
    if not whole:
        yield from ends
        yield from [(below[1] + above[0]) / 2 for below, above in pairwise(bounds) if below[1] < above[0]]
