"""Tells an answer from the question's own expression or equation, said again."""

import re
from collections import Counter
from collections.abc import Hashable

from ...grammar.answers.answer import Answer
from ...grammar.answers.request import Request
from ...grammar.math.derivation import read
from ...grammar.math.nodes import (
    Compound,
    Listing,
    Name,
    Node,
    Product,
    Quotient,
    Statement,
    Sum,
    Unread,
    core,
    is_atomic,
    literal,
    walk,
)

_PICKS_ONE = re.compile(r"\bwhich\b|larger|smaller|greater|\(a\)|\ba[.)] ")
_CHANGES_FORM = re.compile(r"simplif|reduce|lowest terms|simplest")


def repeats_question(stated: Answer, gold: Answer, request: Request) -> bool:
    """The order of terms and factors makes no difference. It is no repeat if the gold is written that way too."""
    if len(stated.parts) != 1 or _PICKS_ONE.search(request.words):
        return False
    part = stated.parts[0]
    last = core(part.sides[-1])
    is_fraction = is_atomic(last) and not literal(last) and not isinstance(last, Name)
    shapes = (
        {_chain(part)}
        if part.relations
        and not isinstance(part.sides[0], Name)
        and any(isinstance(each, Name) for each in walk(part.sides[0]))
        else set()
    )
    if (
        set(part.relations) <= {"="}
        and not isinstance(last, Listing)
        and (not is_atomic(last) or (is_fraction and _CHANGES_FORM.search(request.words)))
    ):
        shapes.add(_shape(last))
    shapes -= {shape for each in gold.parts for shape in (_chain(each), _shape(each.sides[-1]))}
    if not shapes:
        return False
    question = read(request.question)
    if is_fraction and not shapes.isdisjoint(map(_shape, question.mentions(0, len(request.question)))):
        return True
    for given in question.statements:
        is_open = all(isinstance(side, Unread) for side in given.sides[1:])
        if (_shape(given.sides[0]) if is_open else _chain(given)) in shapes:
            return True
    return False


def _chain(statement: Statement) -> Hashable:
    return frozenset(map(_shape, statement.sides)), statement.relations


def _shape(node: Node) -> Hashable:
    node = core(node)
    if isinstance(node, Sum | Product | Quotient):
        marks = node.signs if isinstance(node, Sum) else node.operators if isinstance(node, Product) else "*/"
        return frozenset(Counter(zip(marks, map(_shape, node.operands), strict=True)).items())
    if isinstance(node, Compound):
        return type(node).__name__, *node.fields()[1:], *map(_shape, node.operands)
    return node.meaning()
