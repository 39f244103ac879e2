"""Products and powers of complex numbers in polar form, whose angles add."""

from ....grammar.math.nodes import Call, Node, Power, Product, Quotient, Sum, core, walk
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import ONE, ZERO, Scalar, UnsupportedError, add, multiply, subtract, whole_power
from ...checker.values.budget import Budget
from ...checker.values.evaluation import Reading, scalar
from ...checker.values.functions import EULER, IMAGINARY, power
from ..context import Context
from .identities import by_euler


def by_angles(node: Node, context: Context) -> Scalar:
    size, angle = _polar(node, context)
    budget = context.scope.budget
    return multiply(size, _turned(angle, budget), budget)


def _turned(angle: Scalar, budget: Budget) -> Scalar:
    return by_euler(power(EULER, multiply(IMAGINARY, angle, budget), budget), budget)


def _value(node: Node, context: Context) -> Scalar:
    if (value := context.value(node, Reading(units=True))) is None:
        raise UnsupportedError("it has no value of its own")
    return scalar(value)


def _polar(node: Node, context: Context) -> tuple[Scalar, Scalar]:
    """A factor and an angle. What is not in polar form is all factor."""
    node, budget = core(node), context.scope.budget
    if isinstance(node, Power) and isinstance(times := context.value(node.operands[1]), Fraction) and times % 1 == 0:
        size, angle = _polar(node.operands[0], context)
        return whole_power(size, times.numerator, budget), multiply(times, angle, budget)
    if isinstance(node, Quotient) or (isinstance(node, Product) and "mod" not in node.operators):
        size, angle = ONE, ZERO
        for operand, mark in zip(node.operands, getattr(node, "operators", "*/"), strict=True):
            factor, turn = _polar(operand, context)
            size = multiply(size, whole_power(factor, 1 if mark == "*" else -1, budget), budget)
            angle = (add if mark == "*" else subtract)(angle, turn, budget)
        return size, angle
    value = _value(node, context)
    first = core(node.operands[0]) if isinstance(node, Sum) else node
    if isinstance(first, Call) and first.function in ("cos", "cis") and len(walk(node)) < 40:
        angle = _value(first.operands[0], context)
        if context.equal(value, _turned(angle, budget)):
            return ONE, angle
    return value, ZERO
