"""What the tasks about formulas share: reading a problem's expressions, and judging equations as identities."""

import re
from collections.abc import Sequence
from typing import Any

from ....grammar.math.derivation import expression_in
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Node, is_closed
from ....grammar.math.rationals import Fraction
from ...checker.tasks.notation import Case
from ...checker.values.algebra import Scalar, unknowns
from ...checker.values.arrays import unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.evaluation import Scope, evaluate
from ...formal.problems import bad_problem
from ..findings import Finding, Link, assumed
from .hints import Hints
from .judging import compared
from .terms import TROUBLES, Chain
from .walker import Walker

MAX_EXPRESSION = 20_000
"""Characters in one expression of a problem."""
_INDEXED = re.compile(r"(?<=^[A-Za-z])_?(?=[0-9]+$)")


def as_read(name: str) -> str:
    """A name as the reader spells it.

    >>> as_read("f12"), as_read("x_1"), as_read("cost")
    ('f_12', 'x_1', 'cost')
    """
    return _INDEXED.sub("_", name.strip(), count=1)


def read_formula(text: Any, what: str, dialect: Dialect) -> Scalar:
    return read_with_tree(text, what, dialect)[0]


def read_with_tree(text: Any, what: str, dialect: Dialect) -> tuple[Scalar, Node]:
    """An expression of a problem, read by the same grammar as a response."""
    written = str(text).strip() if isinstance(text, str | int | float) or hasattr(text, "as_integer_ratio") else ""
    if len(written) > MAX_EXPRESSION:
        raise bad_problem(f"{what} is past the limit MAX_EXPRESSION ({MAX_EXPRESSION:,})")
    product = f"1 * ({written})"  # So that no sign is taken for a bullet.
    node = expression_in(product, (0, len(product)), dialect)
    try:
        value = evaluate(node, Scope()) if node else None
    except TROUBLES as trouble:
        raise bad_problem(f"{what} has no value: {trouble}") from trouble
    if node is None or not isinstance(value, Scalar) or any(atom.arguments for atom in unknowns(value)):
        raise bad_problem(f"{what} is not an expression: {written[:60]!r}")
    return value, node


class Identities(Hints):
    """An equation in the variables must hold for all their values, unless the response is trying an example."""

    def __init__(self, walker: Walker, variables: frozenset[Atom]) -> None:
        super().__init__(walker)
        self.variables = variables
        self.example: dict[Atom, Scalar] = {}

    def cases(self, chain: Chain) -> Sequence[Case]:
        if self.example and is_closed(chain.statement.sides[-1]):
            return dict(self.example), {}
        return ({}, dict(self.example)) if chain.terms[0].lone_name else ({},)

    def rule_on(self, link: Link) -> Finding | None:
        walker, name, value = self.walker, link.left.lone_name, link.right.value
        if link.relation != "=" or not isinstance(value, Scalar):
            return None
        if name and name.text in self.variables and not link.index and not link.statement.continues:
            if not unknowns_of(value):
                self.example[Atom(name.text)] = value
            walker.put_in({Atom(name.text): value} if isinstance(value, Fraction) else {})
            return assumed("supposition")
        both = unknowns_of(link.left.value), unknowns_of(value)
        if walker.case and not name and all(both) and both[0] | both[1] <= self.variables:
            case = walker.case
            walker.put_in({})
            finding = compared(link, walker)
            walker.put_in(case)
            return finding
        return None
