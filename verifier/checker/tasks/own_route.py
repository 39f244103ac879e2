"""The problem of a task that brings its own route, as a function over the statements that the checker has proved."""

import fractions
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ....grammar.math.nodes import Call, Compound, Node, Power, Product, Quotient, Sum, core
from ....grammar.math.rationals import Fraction
from ..page import Page
from ..problem import Problem
from ..proof import NoRouteError, Proof
from ..rules import numbers_in, value_in
from ..values.evaluation import Scope


class Term(NamedTuple):
    value: fractions.Fraction | None
    """None unless it is a rational number."""
    operator: str | None = None
    """`+`, `*`, `/`, `^`, `mod` or a function's name. `a - b` is the sum of a and -b."""
    operands: tuple["Term", ...] = ()

    def does(self, operator: str, values: Sequence[Any]) -> bool:
        """Whether it, or a part of it, is this operation on these values. A sum or a product may have any order."""
        own: list[Any] = [each.value for each in self.operands]
        if self.operator == operator and None not in own:
            order = sorted if operator in ("+", "*") else list
            if order(own) == order(values):
                return True
        return any(each.does(operator, values) for each in self.operands)


class Statement(NamedTuple):
    """One link of the response's work that it asserts, and that holds exactly."""

    text: str
    left: Term
    relation: str
    right: Term
    number: int


class Statements(tuple[Statement, ...]):
    def need(self, operator: str, *values: Any) -> Statement:
        """The first that works out this operation. Raises `NoRouteError`, which makes the work `incomplete`."""
        for each in self:
            sides = each.left, each.right
            if each.relation in ("=", "≡") and len({side.does(operator, values) for side in sides}) == 2:
                return each
        raise NoRouteError(f"No step works out {f' {operator} '.join(map(str, values))}.")


Route = Callable[[Mapping[str, Any], Statements], Iterable[Statement]]


class OwnRoute(Problem):
    def __init__(self, question: str, fields: Mapping[str, Any], route: Route) -> None:
        super().__init__(question)
        self._fields, self._route = fields, route

    def route(self, proof: Proof, asserted: frozenset[int], page: Page) -> Iterable[int]:
        scope, statements = Scope(page.budget), []
        for number in sorted(asserted):
            if len((line := proof.lines[number]).terms) == 2:
                scope.names = dict(line.values)
                left, right = [_term(each, scope) for each in line.terms]
                statements.append(Statement(page.text[line.start : line.end], left, line.relation, right, number))
        try:
            if not (used := [each.number for each in self._route(self._fields, Statements(statements))]):
                raise NoRouteError("No step leads to the answer.")
        except NoRouteError:
            # The missing step is the fault to report, and not each number that it would have accounted for.
            page.known.update([each.value for each in page.numerals(0, len(page.text)) if len(each.text) < 600])
            raise
        # The route has matched these numbers with the problem, so they do not come from nowhere.
        page.known.update([each for number in used for term in proof.lines[number].terms for each in numbers_in(term)])
        return used


def _term(node: Node, scope: Scope) -> Term:
    found, node = value_in(node, scope), core(node)
    value = fractions.Fraction(found.numerator, found.denominator) if isinstance(found, Fraction) else None
    parts = [_term(each, scope) for each in node.operands] if isinstance(node, Compound) else []
    if isinstance(node, Sum) and len(parts) > 1:
        signed = zip(node.signs, parts, strict=True)
        parts = [each._replace(value=each.value and -each.value) if sign == "-" else each for sign, each in signed]
        return Term(value, "+", tuple(parts))
    if isinstance(node, Product) and len(parts) > 1:
        if set(node.operators) != {"*"} and len(parts) > 2:
            parts = [_term(Product(node.start, node.end, node.operands[:-1], node.operators[:-1]), scope), parts[-1]]
        return Term(value, node.operators[-1], tuple(parts))
    if isinstance(node, Quotient | Power | Call):
        operator = node.function if isinstance(node, Call) else "/" if isinstance(node, Quotient) else "^"
        return Term(value, operator, tuple(parts))
    return Term(value)
