"""What the tasks about formulas share: reading a problem's expressions, and judging equations as identities."""

import re
from collections.abc import Sequence
from typing import Any

from ....grammar.math.derivation import expression_in
from ....grammar.math.dialect import Dialect
from ....grammar.math.nodes import Node, Statement, is_closed
from ...checker.values.algebra import Scalar, of_atom, unknowns
from ...checker.values.arrays import Value, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.evaluation import Scope, evaluate
from ...formal.problems import bad_problem
from ..findings import Finding, Link, assumed
from .checking import Checker
from .valuing import TROUBLES, Meaning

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


class IdentityChecker(Checker):
    """An equation in the variables must hold for all their values, unless the response is trying an example."""

    def __init__(self, *arguments: Any, variables: frozenset[Atom]) -> None:
        super().__init__(*arguments)
        self.variables = variables
        self.example: dict[Atom, Scalar] = {}

    def value_of(self, name: str) -> Value | None:
        return of_atom(Atom(name)) if name in self.variables else None

    def meanings(self, statement: Statement) -> Sequence[Meaning]:
        return (dict(self.example), {}) if self.example and is_closed(statement.sides[-1]) else ({},)

    def rule_on(self, link: Link) -> Finding | None:
        name, value = link.left.lone_name, link.right.value
        if link.relation != "=" or not isinstance(value, Scalar):
            return None
        if name and name.text in self.variables and not link.index and not link.statement.continues:
            if not unknowns_of(value):
                self.example[Atom(name.text)] = value
            return assumed("supposition")
        both = unknowns_of(link.left.value), unknowns_of(value)
        if self.meaning and all(both) and both[0] | both[1] <= self.variables:
            self.put_in({}, self.chain)
            finding = self.compared(link)
            self.put_in(self.meaning, self.chain)
            return finding
        return None
