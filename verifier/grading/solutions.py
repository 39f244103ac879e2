"""An answer as a list of solutions, each with a value for one or more names.

`(x, y) = (1, 2) or (2, 1)` and `x = 1, y = 2; x = 2, y = 1` are the same two solutions.
"""

import re
from collections.abc import Sequence
from itertools import product

from ...grammar.math.nodes import (
    Call,
    Compound,
    Either,
    Group,
    Listing,
    Name,
    Node,
    Number,
    Power,
    Product,
    Quotient,
    Ratio,
    Statement,
    Sum,
    core,
    is_atomic,
    is_closed,
    walk,
)
from ...grammar.math.printer import write
from ...grammar.tokens.numerals import read_number
from ..checker.values.functions import KNOWN_FUNCTIONS

Solution = list[Statement]
_MOST_SIGNS = 4


def readings_of(parts: Sequence[Statement]) -> list[list[Solution]]:
    """The usual reading first. `(100,200)` may be a pair, and `(±1, ±2)` two points or four."""
    readings = [_solutions(parts, free_signs=False)]
    regrouped = [each.changed(sides=(*each.sides[:-1], as_pair(each.sides[-1]))) for each in parts]
    if any(new.sides[-1] is not old.sides[-1] for new, old in zip(regrouped, parts, strict=True)):
        readings.append(_solutions(regrouped, free_signs=False))
    if any(_signs_in(each) > 1 for each in parts):
        readings.append(_solutions(parts, free_signs=True))
    return readings


def _solutions(parts: Sequence[Statement], *, free_signs: bool) -> list[Solution]:
    """With `free_signs`, each ± is chosen by itself, and otherwise all are chosen together."""
    if len(parts) == 1 and isinstance(members := core(parts[0].sides[-1]), Listing) and members.brackets == "{}":
        parts = [Statement((each,)) for each in members.operands]
    solutions: list[Solution] = []
    heads: Sequence[Node] = ()
    is_open = False
    for part in parts:
        signed = _with_each_sign(part, free_signs)
        for each in signed:
            value, name = core(each.sides[-1]), name_of(each)
            if isinstance(value, Listing) and value.brackets in ("()", "⟨⟩"):
                head = core(each.sides[0])
                heads = head.operands if each.relations and isinstance(head, Listing) else heads
                is_named = len(heads) == len(value.operands) and all(map(_label, heads))
                pairs = zip(heads, value.operands, strict=False)
                solutions.append(
                    [Statement(pair, ("=",)) for pair in pairs]
                    if is_named
                    else [Statement((entry,)) for entry in value.operands]
                )
                is_open = False
            elif is_open and name and len(signed) == 1 and name not in map(name_of, solutions[-1]):
                solutions[-1].append(each)
            else:
                solutions.append([each])
                is_open = name is not None and len(signed) == 1
    return solutions


def name_of(statement: Statement) -> str | None:
    """What `x = 3`, `f(x) = 2x` or `AB : CD = 1 : 2` gives a value to."""
    return _label(statement.sides[0]) if statement.relations and statement.relations[0] in "=≈" else None


def _label(node: Node) -> str | None:
    node = core(node)
    if isinstance(node, Name):
        return node.text
    if (
        isinstance(node, Call)
        and (node.function not in KNOWN_FUNCTIONS or node.function == "abs")
        and node.function != "root"
    ):
        if node.function == "abs":
            return write(node) if isinstance(node.operands[0], Name) and len(node.operands[0].text) > 1 else None
        return write(node) if all(map(is_closed, node.operands)) else node.function
    if isinstance(node, Power) and isinstance(node.operands[0], Name) and node.operands[0].text.isupper():
        return write(node)  # A⁻¹
    if isinstance(node, Product) and [type(each) for each in node.operands] == [Name, Group]:  # y(t)
        return _label(node.operands[0]) if is_atomic(node.operands[1]) else None
    if isinstance(node, Ratio | Quotient) and all(isinstance(core(each), Name) for each in node.operands):
        return write(node)
    return None


def as_pair(node: Node) -> Node:
    inner = node.operands[0] if isinstance(node, Group) else node
    sign = inner.signs if isinstance(inner, Sum) and len(inner.operands) == 1 else None
    inner = inner.operands[0] if sign and isinstance(inner, Sum) else inner
    if not (isinstance(inner, Number) and re.fullmatch(r"[0-9]+(?:,[0-9]+)+", inner.text)):
        return node
    first, *rest = (read_number(part, inner.start, inner.end) for part in inner.text.split(","))
    entries = (Sum(node.start, node.end, (first,), sign) if sign else first, *rest)
    return Listing(node.start, node.end, entries, "()" if isinstance(node, Group) else "{}")


def _signs_in(statement: Statement) -> int:
    return sum(sign in "±∓" for part in walk(statement.sides[-1]) if isinstance(part, Sum) for sign in part.signs)


def _with_each_sign(statement: Statement, free: bool) -> list[Statement]:
    last, signs = statement.sides[-1], _signs_in(statement)
    if not signs:
        return [statement]
    choices = (
        product((False, True), repeat=signs) if free and signs <= _MOST_SIGNS else ((False,) * signs, (True,) * signs)
    )
    return [statement.changed(sides=(*statement.sides[:-1], _with_signs(last, list(each)))) for each in choices]


def _with_signs(node: Node, lower: list[bool]) -> Node:
    if isinstance(node, Either):
        return _with_signs(node.operands[0], lower)
    if not isinstance(node, Compound):
        return node
    operands = tuple(_with_signs(each, lower) for each in node.operands)
    if not isinstance(node, Sum):
        return node.over(operands)
    signs = tuple(sign if sign in "+-" else "+-"[lower.pop() != (sign == "∓")] for sign in node.signs)
    return Sum(node.start, node.end, operands, signs)
