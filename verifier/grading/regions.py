"""Intervals, their unions and inequalities in one unknown, compared as sets of real numbers."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cmp_to_key
from itertools import pairwise

from ...grammar.answers.answer import Answer
from ...grammar.math.nodes import Call, Listing, Name, Node, Statement, Sum, core, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    ONE,
    ZERO,
    Scalar,
    UndefinedError,
    UnsupportedError,
    add,
    atoms,
    degree,
    divide,
    multiply,
    of_atom,
    parts,
    subtract,
    unknowns,
)
from ..checker.values.evaluation import evaluate, scalar
from ..checker.values.functions import substitute
from ..checker.values.kernel import FLIPPED, HOLDS, decide, sign_of
from .solutions import as_pair
from .values import Values, infinite_sign

_MAX_ENDS = 40
_ASKS_FOR_REGION = re.compile(r"interval|\brange\b|\bdomain\b|inequalit|范围|区间|解集")


@dataclass(frozen=True, slots=True)
class _Region:
    contains: Callable[[Scalar], bool]
    ends: list[Scalar]
    """Membership changes nowhere else."""
    name: str | None = None


def same_region(stated: Answer, gold: Answer, values: Values) -> bool | None:
    """None unless one of the two is plainly a region, and both can be read as one."""
    asks = _ASKS_FOR_REGION.search(values.request.ask) is not None
    if not (_is_plainly_region(stated, asks) or _is_plainly_region(gold, asks)):
        return None
    reader, budget = _Regions(values), values.budget

    def order(a: Scalar, b: Scalar) -> int:
        sign = sign_of(subtract(a, b, budget), budget)
        if sign is None:
            raise UnsupportedError("ends that cannot be ordered")
        return sign

    try:
        first, second = reader.of_answer(stated), reader.of_answer(gold)
        ends = [*first.ends, *second.ends] or [ZERO]
        if len(ends) > _MAX_ENDS:
            return None
        ends.sort(key=cmp_to_key(order))
    except (UndefinedError, UnsupportedError):
        return None
    if first.name and second.name and first.name != second.name:
        return False
    points = [subtract(ends[0], ONE, budget), *ends, add(ends[-1], ONE, budget)]
    points += [divide(add(a, b, budget), Fraction(2), budget) for a, b in pairwise(ends)]
    is_same = list(map(first.contains, points)) == list(map(second.contains, points))
    return is_same or (None if values.tolerance or values.rounding else False)


def _is_plainly_region(answer: Answer, is_asked: bool) -> bool:
    """`(1, 3)` alone may be a point."""
    nodes = [node for statement in answer.parts for side in statement.sides for node in walk(side)]
    pairs = [node.brackets for node in nodes if isinstance(node, Listing) and len(node.operands) == 2]
    return (
        any(set(statement.relations) - set("=≈≡") for statement in answer.parts)
        or any(brackets in ("(]", "[)", "[]") or (is_asked and brackets == "()") for brackets in pairs)
        or any(isinstance(node, Call) and node.function in ("union", "reals") for node in nodes)
        or (bool(pairs) and any(map(infinite_sign, nodes)))
    )


class _Regions:
    """Each method raises `UnsupportedError` on what is no set of real numbers."""

    def __init__(self, values: Values) -> None:
        self.scope, self.budget = values.scope, values.budget

    def of_answer(self, answer: Answer) -> _Region:
        regions = [self._of_statement(part) for part in answer.parts]
        if len({region.name for region in regions} - {None}) > 1:
            raise UnsupportedError("several unknowns")
        is_condition = [
            region.name is not None and part.relations != ("=",)
            for region, part in zip(regions, answer.parts, strict=True)
        ]
        if answer.alternatives or not all(is_condition):
            return _combined(regions, any)
        both = _combined(regions, all)
        inner = [
            divide(add(a, b, self.budget), Fraction(2), self.budget)
            for a in both.ends[:_MAX_ENDS]
            for b in both.ends[:_MAX_ENDS]
        ]
        outer = [add(end, step, self.budget) for end in both.ends for step in (ONE, -ONE)]
        is_possible = not both.ends or any(map(both.contains, [*inner, *outer]))
        return both if is_possible or " and " in answer.whole else _combined(regions, any)  # "x < 1, x > 3"

    def _of_statement(self, statement: Statement) -> _Region:
        sides, relations = statement.sides, statement.relations
        if not relations or relations in (("∈",), ("=",)):
            region = self._of_set(sides[-1])
            is_member = (
                relations
                and isinstance(sides[0], Name)
                and (relations == ("∈",) or (len(region.ends) == 1 and not isinstance(core(sides[1]), Listing | Call)))
            )
            if relations and not isinstance(sides[0], Name):
                raise UnsupportedError("an equation")
            return _Region(
                region.contains, region.ends, sides[0].text if is_member and isinstance(sides[0], Name) else None
            )
        links = [
            link
            for link in zip(sides, relations, sides[1:], strict=False)
            if not (infinite_sign(link[0]) or infinite_sign(link[2]))
        ]
        return _combined([self._of_condition(*link) for link in links], all)

    def _of_condition(self, left: Node, relation: str, right: Node) -> _Region:
        if isinstance(left, Call) and len(left.function) == 1:
            left = Name(left.start, left.end, "y")  # The range of a function.
        gap = subtract(self._number(left), self._number(right), self.budget)
        if relation not in FLIPPED or len(unknowns(gap)) != 1:
            raise UnsupportedError("no condition on one unknown")
        (unknown,) = unknowns(gap)

        def contains(point: Scalar) -> bool:
            return decide(substitute(gap, {unknown: point}, self.budget), relation, ZERO, self.budget) is HOLDS

        return _Region(contains, list(self._zeros(gap)), unknown)

    def _zeros(self, gap: Scalar) -> Iterator[Scalar]:
        """Of a formula that is linear in the unknown, or in the absolute value of a linear formula."""
        absolute = [atom for atom in atoms(gap) if atom.function == "abs" and unknowns(atom.arguments[0])]
        if not absolute:
            yield self._root(gap)
            return
        top, bottom = parts(gap)
        inner = absolute[0].arguments[0]
        slope = top.get(((absolute[0], 1),), ZERO)
        rest = subtract(gap, multiply(slope, of_atom(absolute[0]), self.budget), self.budget)
        if unknowns(rest) or not slope or len(bottom) > 1:
            raise UnsupportedError("no linear condition")
        for sign in (slope, -slope):
            yield self._root(add(inner, divide(rest, sign, self.budget), self.budget))

    def _root(self, line: Scalar) -> Scalar:
        (unknown,) = unknowns(line)
        at_0, at_1 = (substitute(line, {unknown: point}, self.budget) for point in (ZERO, ONE))
        is_hidden = any(unknowns(argument) for atom in atoms(line) for argument in atom.arguments)
        if degree(line) != 1 or is_hidden or any(unknown == atom for term in parts(line)[1] for atom, _ in term):
            raise UnsupportedError("no linear condition")
        return divide(at_0, subtract(at_0, at_1, self.budget), self.budget)

    def _number(self, node: Node) -> Scalar:
        return scalar(evaluate(node, self.scope))

    def _of_set(self, node: Node) -> _Region:
        node = core(as_pair(node) if not isinstance(node, Sum | Name) and node is not core(node) else node)
        if (isinstance(node, Call) and node.function == "reals") or (isinstance(node, Name) and node.text == "R"):
            return _Region(lambda _: True, [])
        if isinstance(node, Call) and node.function == "union":
            return _combined([self._of_set(each) for each in node.operands], any)
        if isinstance(node, Sum) and node.signs == ("+", "-") and isinstance(node.operands[1], Listing):
            whole, removed = map(self._of_set, node.operands)
            return _Region(lambda x: whole.contains(x) and not removed.contains(x), whole.ends + removed.ends)
        if not isinstance(node, Listing):
            return self._bounded([("=", node)])
        if node.brackets == "{}":
            return _combined([self._bounded([("=", member)]) for member in node.operands], any)
        if len(node.operands) != 2 or infinite_sign(node.operands[0]) > 0 or infinite_sign(node.operands[1]) < 0:
            raise UnsupportedError("no interval")
        relations = ">" if node.brackets[0] == "(" else "≥", "<" if node.brackets[1] == ")" else "≤"
        return self._bounded(
            [pair for pair in zip(relations, node.operands, strict=True) if not infinite_sign(pair[1])]
        )

    def _bounded(self, conditions: list[tuple[str, Node]]) -> _Region:
        bounds = [(relation, self._number(end)) for relation, end in conditions]
        if any(unknowns(end) for _, end in bounds):
            raise UnsupportedError("an end that is not a number")
        if len(bounds) == 2 and decide(bounds[0][1], "<", bounds[1][1], self.budget) is not HOLDS:
            raise UnsupportedError("a pair that is no interval")
        return _Region(
            lambda x: all(decide(x, how, end, self.budget) is HOLDS for how, end in bounds), [end for _, end in bounds]
        )


def _combined(regions: list[_Region], combine: Callable[[Iterator[bool]], bool]) -> _Region:
    names = {region.name for region in regions} - {None}
    if len(names) > 1:
        raise UnsupportedError("several unknowns")
    ends = [end for region in regions for end in region.ends]
    return _Region(lambda x: combine(region.contains(x) for region in regions), ends, next(iter(names), None))
