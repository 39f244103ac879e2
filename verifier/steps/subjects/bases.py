"""Reads a calculation in the base that its own sentence, or the question, says that it is in."""

import re

from ....grammar.math.nodes import Node, Number, Statement, rebuilt
from ....grammar.math.rationals import Fraction
from ..context import Context
from ..findings import Side

_AFTER = re.compile(r"[$\\) ]*\(?(?:in )?base[- ](\d\d?)\b")
_BEFORE = re.compile(r"\b[Ii]n base[- ](\d\d?)[,:][$\\( ]*\Z")
_THROUGHOUT = re.compile(r"numbers are (?:written )?in base[- ](\d\d?)\b")


def in_its_base(statement: Statement, sides: list[Side], context: Context) -> list[Side]:
    """The sides as they are, unless that base makes them equal. Their numerals then carry it, as `13_8` does."""
    text, (left, right) = context.derivation.text, sides
    if not isinstance(left.value, Fraction) or not isinstance(right.value, Fraction) or "base" not in context.words:
        return sides
    said = (
        _AFTER.match(text, statement.end)
        or _BEFORE.search(text, max(0, statement.start - 30), statement.start)
        or _THROUGHOUT.search(context.question.text)
    )
    base, digits = int(said[1]) if said else 0, "".join([each.text for each in left.numbers + right.numbers])
    if not digits.isdecimal() or len(digits) > 600 or not max(1, int(max(digits))) < base <= 36:
        return sides

    def reread(node: Node) -> Node:
        if not isinstance(node, Number) or len(node.text) < 2:
            return node
        return Number(node.start, node.end, Fraction(int(node.text, base)), f"{node.text}_{base}")

    others = [Side(rebuilt(side.node, reread)) for side in sides]
    for side in others:
        side.value = context.value(side.node)
    return others if context.equal(others[0].value, others[1].value) else sides
