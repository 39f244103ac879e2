"""Finds the lines that show each result of a composition, as what its function makes of the one before."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ....grammar.math.nodes import Call, Name, Node, Sum, is_atomic, walk
from ....grammar.math.rationals import Fraction
from ...checker.tasks.composition import Formulas, X
from ...checker.values.algebra import Scalar, of_atom, spell
from ...checker.values.arrays import Value, unknowns_of
from ...steps.exact.terms import TROUBLES
from ...steps.exact.work import Equality, Obligation, Part, Work
from ...steps.facts import lone_unknown


def key_of(value: Value | None) -> str | None:
    """The same text for equal scalars, by which results are looked up."""
    return spell(value, exact=True) if isinstance(value, Scalar) else None


def calls_in(node: Node, problem: Formulas) -> list[Call]:
    return [p for p in walk(node) if isinstance(p, Call) and p.function.partition("∘")[0] in problem.functions]


def route(problem: Formulas, work: Work) -> list[Obligation]:
    """A response may compose the formulas first and put the number in last."""
    direct = list(_Stages(problem, work).obligations(problem.results, is_general=False))
    if all(each.lines for each in direct) or not isinstance(problem.results[0], Fraction):
        return direct
    try:
        has_formulas = any(unknowns_of(side.value) for sides in work.asserted.values() for side in sides)
        results = problem.results_from(of_atom(X)) if has_formulas else []
    except TROUBLES:
        return direct
    general = list(_Stages(problem, work).obligations(results, is_general=True)) if results else direct
    return general if all(each.lines for each in general) else direct


class _Stages:
    def __init__(self, problem: Formulas, work: Work) -> None:
        self.problem = problem
        self._giving: dict[str | None, list[Equality]] = defaultdict(list)
        """The equalities that give each value. One serves one operation."""
        self._nested: dict[tuple[str | None, str | None], list[int]] = {}
        for equality in work.equalities:
            calls = [calls_in(side.node, problem) for side in equality.sides]
            results = [
                side for side, found in zip(equality.sides, calls, strict=True) if not found and _is_result(side)
            ]
            self._giving[key_of(results[-1].value) if results else None].append(equality)
            # In h(g(f(2))) = h(g(5)), the 5 is shown to be what f gives.
            for earlier, later in pairwise(filter(None, calls)):
                if len(later) < len(earlier) or "∘" in earlier[-1].function:
                    before, after = (
                        key_of(problem.notation.settled(each[-1].operands[0])) for each in (earlier, later)
                    )
                    self._nested[before, after] = equality.lines

    def obligations(self, results: list[Scalar], *, is_general: bool) -> Iterator[Obligation]:
        order, is_symbolic = self.problem.order, lone_unknown(results[0]) is not None
        # With no other result to show, the question's own expression and the answer would be all the work.
        needs_working = len(order) == 1 or (len(order) == 2 and is_symbolic)
        for at, (name, (before, after)) in enumerate(zip(order, pairwise(results), strict=True), 1):
            found = self._giving[key_of(after)]
            equality = next((each for each in found if self._makes(each, name, before, is_strict=needs_working)), None)
            lines = equality.lines if equality else self._nested.get((key_of(before), key_of(after)), [])
            found[:] = [each for each in found if each is not equality]
            is_given = at == 1 and is_symbolic and len(order) > 1  # Then the first result is the function itself.
            if not is_given and (lines or at < len(order) or needs_working):
                complaint = f"the result of operation {at}, {name.replace('_', '')}, is not shown"
                yield Obligation(complaint, (is_general, at), lines)

    def _makes(self, equality: Equality, name: str, before: Scalar, *, is_strict: bool) -> bool:
        problem, key = self.problem, key_of(before)
        for side in equality.sides:
            calls = calls_in(side.node, problem)
            if calls and calls[0] is side.node and calls[0].function.partition("∘")[0] == name:
                is_direct = calls[0].function == name and len(calls) == 1
                is_applied = is_direct and key_of(problem.notation.settled(calls[0].operands[0])) == key
                if (is_applied and len(problem.order) > 1) or not (is_direct or is_strict):
                    return True
            elif not calls and not is_atomic(side.node) and isinstance(before, Fraction):
                if not unknowns_of(side.value) and problem.follows(name, before, side.node):
                    return True
            elif not calls and not is_atomic(side.node):
                pieces = (piece for part in walk(side.node)[:300] for piece in _pieces(part) if piece is not side.node)
                is_given = any(key_of(body) == key_of(side.value) for _, body, _ in problem.functions.values())
                if not (is_strict or is_given) or any(key_of(side.of(piece)) == key for piece in pieces):
                    return True
        return False


def _pieces(node: Node) -> Iterator[Node]:
    """A node, and if it is a sum, what is left without its first or its last term: `-8x - 23` in `-8x - 23 + 12`."""
    yield node
    if isinstance(node, Sum) and len(node.operands) > 2:
        yield Sum(node.start, node.end, node.operands[:-1], node.signs[:-1])
        yield Sum(node.start, node.end, node.operands[1:], node.signs[1:])


def _is_result(side: Part) -> bool:
    """A number or a formula, as against a calculation still to be done or a name for the result."""
    return (
        side.is_value or side.node == Name(0, 0, X) or (bool(unknowns_of(side.value)) and type(side.node) is not Name)
    )
