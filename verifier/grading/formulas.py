"""Compares two answers that have variables."""

import re
from contextlib import suppress

from ...grammar.answers.request import Request
from ...grammar.math.nodes import Call, Group, Name, Node, Power, Product, Sum, core, rebuilt, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Formula, Scalar, UndefinedError, atoms, subtract, unknowns
from ..checker.values.budget import Budget
from ..checker.values.enclosure import enclose
from ..checker.values.functions import substitute
from ..checker.values.identities import simplifies_to_zero
from ..checker.values.kernel import HOLDS, UNKNOWN
from ..search.entailment import identical

_ASKS_FOR_INTEGRAL = re.compile(
    r"indefinite|antideriv|primitive|(?:\\int|∫)(?! ?(?:_|\\limits))|不定积分|\bintegra(?:l of|te)\b"
)
_POSITIVE = re.compile(r"positive|non-?negative|(?:>|≥|\\geq?) ?0")
_CONSTANTS = ("C", "c", "K", "C_1", "C_2")


def spelled_alike(stated: Node, gold: Node, request: Request) -> tuple[Node, Node]:
    """Both, with notation that has two readings read the same way: `c(u - v)`, `log`, `E`, and `+ C`."""
    nodes = [*walk(stated), *walk(gold)]
    names = {node.text for node in nodes if isinstance(node, Name)}
    functions = {node.function for node in nodes if isinstance(node, Call)}
    if not names and not functions:
        return stated, gold
    is_integral = _ASKS_FOR_INTEGRAL.search(request.question.lower()) is not None
    is_natural = is_integral or (not functions.isdisjoint(("ln", "exp")) and "\\" not in request.question)

    def respelled(node: Node) -> Node:
        span = node.start, node.end
        if isinstance(node, Power) and node.operands[0] == Name(0, 0, "E") and is_natural:
            return Call(*span, node.operands[1:], "exp")
        if not isinstance(node, Call) or len(node.operands) != 1:
            return node
        inner = core(node.operands[0])
        if node.function in ("log", "ln") and is_natural:
            is_absolute = is_integral and isinstance(inner, Call) and inner.function == "abs"
            return Call(*span, inner.operands if is_absolute and isinstance(inner, Call) else node.operands, "ln")
        is_factor = (
            len(node.function) == 1 and node.function not in "fghCP" and f"{node.function}(" not in request.question
        )
        if is_factor or (node.function in names and len(node.function) == 1 and "function" not in request.words):
            return Product(*span, (Name(*span, node.function), Group(*span, node.operands)), ("*", "*"))
        return node

    stated, gold = rebuilt(stated, respelled), rebuilt(gold, respelled)
    if is_integral or (_constant_of(stated) and _constant_of(gold)):
        return _with_constant(stated), _with_constant(gold)
    return stated, gold


def _constant_of(node: Node) -> Node | None:
    last = core(node.operands[-1]) if isinstance(node, Sum) and len(node.operands) > 1 else None
    return last if isinstance(last, Name) and last.text in _CONSTANTS and walk(node).count(last) == 1 else None


_ARBITRARY = Name(0, 0, "any constant")


def _with_constant(node: Node) -> Node:
    """An antiderivative, with one name for its constant, whether it was written or not."""
    if isinstance(node, Sum) and _constant_of(node):
        node = Sum(node.start, node.end, node.operands[:-1], node.signs[:-1])
    if not any(isinstance(part, Name) and part.text not in "ei" for part in walk(node)):
        return node
    return Sum(node.start, node.end, (node, _ARBITRARY), ("+", "+"))


def same_formula(first: Scalar, second: Scalar, request: Request, budget: Budget) -> bool:
    """Whether they are the same wherever both are defined. Antiderivatives may differ by a constant."""
    gap = subtract(first, second, budget)
    if _ARBITRARY.text in unknowns(first) & unknowns(second):
        gap = _less_its_constant(gap, budget)
    outcome = identical(gap, budget).outcome
    if outcome is not UNKNOWN or not any(atom.function in ("power", "abs") for atom in atoms(gap)):
        return outcome is HOLDS
    # √(ab) and √a √b agree wherever both are real. √(x²) and x do not.
    return (_POSITIVE.search(request.words) is not None or not _hides_a_sign(gap)) and simplifies_to_zero(
        gap, budget, positive=True
    )


def _less_its_constant(gap: Scalar, budget: Budget) -> Scalar:
    variables = unknowns(gap)
    for point in (0, 1, 2, 10) if len(variables) < 2 else ():
        with suppress(UndefinedError):
            constant = substitute(gap, dict.fromkeys(variables, Fraction(point)), budget)
            if constant and enclose(constant):
                return subtract(gap, constant, budget)
    return gap


def _hides_a_sign(value: Scalar) -> bool:
    for atom in atoms(value):
        base = atom.arguments[0] if atom.function == "power" else None
        has_even_power = isinstance(base, Formula) and any(
            power % 2 == 0 for term in (*base.top, *base.bottom) for _, power in term
        )
        if atom.function == "abs" or has_even_power or any(map(_hides_a_sign, atom.arguments)):
            return True
    return False
