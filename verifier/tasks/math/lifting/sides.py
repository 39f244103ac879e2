"""Lifts one side of a statement: each number is replaced by its source."""

from typing import Final

from mypy_extensions import mypyc_attr

from .....grammar.math.nodes import (
    Call,
    Either,
    Group,
    Name,
    Node,
    Number,
    Percent,
    Power,
    Previous,
    Product,
    Quantity,
    Quotient,
    Ratio,
    Sum,
    core,
    walk,
)
from .....grammar.math.rationals import Fraction
from ....checker.values.algebra import UnsupportedError
from .linear import Linear, System, operate
from .sources import Sources
from .terms import HUNDRED, NOUGHT, UNITY, Term, combine, constant, one_of, unsigned

_MAX_EXPONENT: Final = 24


@mypyc_attr(allow_interpreted_subclasses=True)
class SideLifter:
    """Raises `UnsupportedError` for what has no formula here, and `UndefinedError`."""

    def __init__(self, sources: Sources, system: System) -> None:
        self._sources, self._system, self._quantities = sources, system, sources.quantities
        self.previous: Term | None = None
        """What a running total stands at."""
        self.parts: list[Term] = []
        """The partial results of the last side."""
        self._has_minus = False
        self.is_wide = sources.is_wide

    def lift(self, node: Node) -> Linear:
        self.parts = []
        self._has_minus = bool(self._sources.negatives) and any(
            isinstance(part, Sum) and "-" in part.signs for part in walk(node)
        )
        return self._lift(node, alone=True)

    def equation(self, left: Node, right: Node) -> tuple[Linear, Linear]:
        """Both sides, multiplied out where an unknown divides, as in `120/x = 4`."""
        (a, b), (c, d) = self._as_fraction(left), self._as_fraction(right)
        return operate(a, "*", d), operate(c, "*", b)

    def _as_fraction(self, node: Node) -> tuple[Linear, Linear]:
        try:
            return self.lift(node), Linear(UNITY)
        except UnsupportedError:
            inner = core(node)
            if not (isinstance(inner, Quotient) or (isinstance(inner, Product) and inner.operators == ("*", "/"))):
                raise
            return self.lift(inner.operands[0]), self.lift(inner.operands[1])

    def _lift(self, node: Node, *, alone: bool = False) -> Linear:
        while isinstance(node, (Quantity, Group, Either)):
            node = node.operands[0]
        if isinstance(node, Number):
            return Linear(self._sources.of(node.value, after_minus=self._has_minus, at=(node.start, node.end)))
        if isinstance(node, Name):
            return self._system.meaning(node.text)
        lifted = self._compound(node, alone=alone)
        if not lifted.multiples:
            self.parts.append(lifted.rest)
        return lifted

    def _compound(self, node: Node, *, alone: bool) -> Linear:
        match node:
            case Sum() if "±" not in node.signs and "∓" not in node.signs:
                total = Linear(NOUGHT)
                for at, operand in enumerate(node.operands):
                    total = operate(total, "+" if node.signs[at] == "+" else "-", self._lift(operand))
                    if at and not total.multiples:
                        self.parts.append(total.rest)
                return total
            case Product() if "mod" not in node.operators:
                return self._product(node)
            case Quotient(operands=(top, bottom)) | Ratio(operands=(top, bottom)):
                if whole := self._fraction(core(top), core(bottom), alone=alone):
                    return Linear(whole)
                return operate(self._lift(top), "/", self._factor(bottom, "/", top))
            case Percent(operands=(Number() as number,)):
                return Linear(self._percentage(number.value))
            case Percent():
                return self._lift(node.operands[0]).scaled("/", HUNDRED)
            case Power(operands=(base, exponent)) if isinstance(times := core(exponent), Number):
                if times.value.denominator == 1 and times.value <= _MAX_EXPONENT:
                    factor, power = self._lift(base), Linear(UNITY)
                    for _ in range(times.value.numerator):
                        power = operate(power, "*", factor)
                    return power
            case Call(function="floor" | "ceil" | "ceiling", operands=(inside,)):
                if not (exact := self._lift(inside)).multiples:
                    value = exact.rest.value
                    whole_part = value // 1 if node.function == "floor" else -(-value // 1)
                    return Linear(Term("rounded", Fraction(whole_part), (exact.rest,)))
            case Call(function="abs", operands=(inside,)):
                if not (exact := self._lift(inside)).multiples:
                    return Linear(unsigned(exact.rest))
            case Call(function="clock", operands=(hours, Number() as minutes)) if not minutes.value:
                return self._lift(hours)
            case Previous() if self.previous:
                return Linear(self.previous)
        raise UnsupportedError("it has no formula")

    def _product(self, node: Product) -> Linear:
        product = self._factor(node.operands[0], node.operators[1], None)
        for at in range(1, len(node.operands)):
            before, operator, operand = node.operands[at - 1], node.operators[at], node.operands[at]
            product = operate(product, "*" if operator == "*" else "/", self._factor(operand, operator, before))
            if not product.multiples:
                self.parts.append(product.rest)
        return product

    def _factor(self, node: Node, operator: str, before: Node | None) -> Linear:
        """100 is the constant where it makes or unmakes a percentage, even if the question has a 100 of its own."""
        number, other, quantities = core(node), before and core(before), self._quantities
        if other and isinstance(number, Number) and number.value == 100:
            if operator == "/" and isinstance(other, Number) and other.value in quantities.percentages:
                return Linear(HUNDRED)
            is_share = not isinstance(other, Number) or other.value < 1
            if operator == "*" and quantities.asks_for_percent and is_share:
                return Linear(HUNDRED)
        lifted = self._lift(node)
        if self.is_wide and isinstance(number, Number) and lifted.rest.kind != "constant":
            # Beside a quantity of that size, 100 may make cents into dollars, and 2 may add an amount to itself.
            if operator == "/" and number.value == 100 and other and quantities.has_hundredths:
                return Linear(one_of([lifted.rest, HUNDRED]))
            if operator == "*" and number.value == 2:
                return Linear(one_of([lifted.rest, constant(2)]))
        return lifted

    def _percentage(self, value: Fraction) -> Term:
        sources, quantities = self._sources, self._quantities
        if value == 100 and value not in quantities.percentages:
            return UNITY
        key = value / 100
        stated = [combine(quantities.letter(value), "/", HUNDRED)] if value in quantities.percentages else []
        found = sources.results.get(key, []) + stated or quantities.fractions.get(key)
        return one_of(found) if found else combine(sources.of(value), "/", HUNDRED)

    def _fraction(self, top: Node, bottom: Node, *, alone: bool) -> Term | None:
        """The source of a fraction that is one number, as the 2/3 of `2/3 × 12` is. None for a division."""
        if not (isinstance(top, Number) and isinstance(bottom, Number) and bottom.value > 1):
            return None
        sources, quantities = self._sources, self._quantities
        key = top.value / bottom.value
        if bottom.value == 100 and top.value in quantities.percentages:
            return self._percentage(top.value)
        if top.value != key.numerator:  # 1/2 may be written 2/4, over a common denominator.
            if not self.is_wide or key not in quantities.fractions:
                return None
            return one_of([*quantities.fractions[key], combine(sources.of(top.value), "/", sources.of(bottom.value))])
        found = (sources.results.get(key, []) if key in sources.fractions else []) + quantities.fractions.get(key, [])
        if not found and not alone:
            is_share = key * 100 in quantities.percentages
            is_rest = 1 - key in quantities.fractions
            found = quantities.stated.get(key, []) if is_share else quantities.implied.get(key, []) if is_rest else []
        if found and self.is_wide:
            found = [
                *found,
                *quantities.implied.get(key, []),
                combine(sources.of(top.value), "/", sources.of(bottom.value)),
            ]
        return one_of(found) if found else None
