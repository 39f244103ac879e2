"""Compares two values. The question decides what a percent sign and a missing unit mean."""

import re
from collections.abc import Iterator
from functools import cached_property

from ...grammar.answers.request import Request
from ...grammar.math.derivation import read
from ...grammar.math.nodes import (
    Call,
    Listing,
    Name,
    Node,
    Number,
    Percent,
    Quantity,
    Statement,
    Sum,
    Unread,
    core,
    is_value,
    literal,
    walk,
)
from ...grammar.math.rationals import Fraction
from ...grammar.math.units import Measure, measure_of, scale_of, sizes_in
from ..checker.values.algebra import ONE, Scalar, UndefinedError, UnsupportedError, subtract, unknowns
from ..checker.values.arrays import Array, Value, multiply_values
from ..checker.values.enclosure import enclose
from ..checker.values.evaluation import USUAL, Reading, Scope, evaluate
from ..checker.values.kernel import HOLDS, decide
from .formulas import same_formula, spelled_alike

_HUNDRED = Fraction(100)
_SCALED = Reading(units=True)
_BARE = Reading(bare_percent=True)
_ASKS_FOR_SHARE = re.compile(r"probabilit|chance|fraction|decimal|ratio|proportion|概率")


class Values:
    def __init__(self, request: Request, *, tolerance: Fraction | None = None, rounding: bool = False) -> None:
        """`tolerance` is relative to the gold. With `rounding`, a decimal equals what rounds to it."""
        self.request, self.tolerance, self.rounding = request, tolerance, rounding
        self.scope = Scope()
        self.scope.use_constants(imaginary=True, euler=True)
        self.budget = self.scope.budget

    def expressions_asked(self) -> list[Node]:
        return self._expressions

    @cached_property
    def _expressions(self) -> list[Node]:
        statements = read(self.request.question).statements
        return [each.sides[0] for each in statements if all(isinstance(side, Unread) for side in each.sides[1:])]

    def forms(self, statement: Statement) -> list[Node]:
        """`1/3 ≈ 0.33` is one answer in two forms. `18 ≈ 19` is a hedge, and `2/3 ≈ 19` an error on the way to 19."""
        last = statement.sides[-1]
        if not statement.relations or isinstance(core(exact := statement.sides[-2]), Name):
            return [last]
        if self.restates(last, exact, roughly=True):
            is_calculation = statement.relations[-1] == "=" and not is_value(exact) and self.same(last, exact)
            return [last] if is_calculation else [last, exact]
        converts = _units(exact) and _units(last) and _units(exact) != _units(last)
        is_hedge = statement.relations[-1] == "≈" and literal(exact) and literal(last) and not converts
        return [] if is_hedge else [last]

    def restates(self, one: Node, other: Node, *, roughly: bool = False) -> bool:
        """Whether two values are one, but for a unit or for rounding: to decimals or, `roughly`, to any place."""
        if any(isinstance(part, Name) and part.text not in "ei" for node in (one, other) for part in walk(node)):
            return False
        try:
            for first, second in ((one, other), (other, one)):
                if any(
                    self._is_rounded(first, *pair, whole=roughly) or self._equal(*pair)
                    for pair in self._readings(first, second)
                ):
                    return True
                measure, value = _measure(first), evaluate(first, self.scope, _SCALED)
                if (
                    measure
                    and not _units(second)
                    and isinstance(value, Fraction)
                    and any(value / size == evaluate(second, self.scope) for size in sizes_in(measure.dimension))
                ):
                    return True
        except (UndefinedError, UnsupportedError):
            pass
        return False

    def same(self, stated: Node, gold: Node) -> bool:
        """False too where a value is undefined: only what is shown equal earns credit."""
        try:
            return self._same(stated, gold)
        except UnsupportedError:
            return core(stated) == core(gold) and not any(isinstance(each, Unread) for each in walk(gold))
        except UndefinedError:
            return False

    def _same(self, stated: Node, gold: Node) -> bool:
        ours, theirs = core(stated), core(gold)
        if isinstance(ours, Listing) and isinstance(theirs, Listing):
            is_alike = (
                ours.brackets == theirs.brackets or len(ours.operands) > 2 or "⟨⟩" in (ours.brackets, theirs.brackets)
            )
            if "{}" in (ours.brackets, theirs.brackets):
                return (
                    is_alike
                    and ours.brackets == theirs.brackets
                    and all(
                        any(self.same(a, b) for b in other.operands)
                        for one, other in ((ours, theirs), (theirs, ours))
                        for a in one.operands
                    )
                )
            return (
                is_alike
                and len(ours.operands) == len(theirs.operands)
                and all(map(self.same, ours.operands, theirs.operands))
            )
        if sign := infinite_sign(gold):
            return sign == infinite_sign(stated)
        if (time := _time_of_day(gold)) and (other := _time_of_day(stated)):
            return time[0] == other[0] and (time[1] == other[1] or None in (time[1], other[1]))
        stated, gold = spelled_alike(stated, gold, self.request)
        for first, second in self._readings(stated, gold):
            if self._equal(first, second) or self._is_near(first, second):
                return True
            if self.rounding and (self._is_rounded(stated, first, second) or self._is_rounded(gold, second, first)):
                return True
        return False

    def _readings(self, stated: Node, gold: Node) -> Iterator[tuple[Value, Value]]:
        """Pairs of values, one of which must be equal for the answers to be."""

        def under(reading: Reading) -> tuple[Value, Value]:
            return evaluate(stated, self.scope, reading), evaluate(gold, self.scope, reading)

        scales = [_scale(stated), _scale(gold)]
        if scales[0] != scales[1]:
            ours, theirs = under(USUAL)
            yield multiply_values(ours, scales[0][1], self.budget), multiply_values(theirs, scales[1][1], self.budget)
            if ONE in (scales[0][1], scales[1][1]) and (scales[0][0] or scales[1][0]) in self.request.words:
                yield ours, theirs  # The question counts in millions.
            return
        measures = _measure(stated), _measure(gold)
        asked = self.request.measure() if measures[0] and not _units(gold) else None
        if measures[0] and asked and asked != measures[0] and asked.dimension == measures[0].dimension:
            yield (
                multiply_values(evaluate(stated, self.scope), measures[0].size / asked.size, self.budget),
                evaluate(gold, self.scope),
            )
        elif measures[0] and measures[1] and measures[0] != measures[1]:
            if measures[0].dimension == measures[1].dimension:
                yield under(_SCALED)
            elif (
                measures[0].dimension.partition("/")[0] == measures[1].dimension.partition("/")[0]
            ):  # "$5" for "$5 per hour"
                yield under(USUAL)
        elif _is_percent(stated) != _is_percent(gold):
            yield from map(under, self._percent_readings(stated, gold))
        else:
            yield under(USUAL)
            if any(unit in ("°", "degrees") for node in (stated, gold) for unit in _units(node)):
                yield under(_SCALED)

    def _percent_readings(self, stated: Node, gold: Node) -> list[Reading]:
        """`28%` is 28 where a percentage is asked for, and 0.28 where a share is. Never is it both."""
        if _is_percent(gold):
            return [USUAL, _BARE]
        request, value = self.request, evaluate(gold, self.scope)
        if not isinstance(value, Fraction):
            return [USUAL, _BARE]
        if request.wants_percent():
            return [_BARE]
        if request.nouns and "percent" not in request.ask:
            return [USUAL]  # A count is asked for.
        if abs(value) <= 1:
            is_share = _ASKS_FOR_SHARE.search(request.ask) is not None or not literal(gold)
            return [USUAL] if is_share else [USUAL, _BARE]
        return [USUAL, _BARE] if abs(value) < 10 else [_BARE]

    def _equal(self, first: Value, second: Value) -> bool:
        if isinstance(first, Scalar) and isinstance(second, Scalar) and unknowns(first) | unknowns(second):
            return same_formula(first, second, self.request, self.budget)
        if isinstance(first, Array) and isinstance(second, Array):
            return first.fits(second) and all(map(self._equal, first.entries, second.entries))
        return decide(first, "=", second, self.budget) is HOLDS

    def _is_near(self, stated: Value, gold: Value) -> bool:
        size = enclose(gold) if self.tolerance and isinstance(gold, Scalar) else None
        return bool(size and self.tolerance and self._is_within(stated, gold, self.tolerance * min(map(abs, size))))

    def _is_rounded(self, node: Node, value: Value, exact: Value, *, whole: bool = False) -> bool:
        """Whether the numeral at `node`, which has `value`, is `exact` rounded. With `whole`, an integer may be."""
        numeral = literal(node)
        if numeral is None or not numeral.value or not isinstance(value, Fraction) or not (whole or numeral.places > 0):
            return False
        digits = numeral.text.replace(",", "")
        zeros = len(digits) - len(digits.rstrip("0")) if digits.isdecimal() and len(digits.rstrip("0")) > 1 else 0
        last_place = Fraction(10) ** (zeros - numeral.places) * abs(value) / numeral.value
        return self._is_within(value, exact, last_place / 2)

    def _is_within(self, first: Value, second: Value, distance: Fraction) -> bool:
        gap = (
            enclose(subtract(first, second, self.budget))
            if isinstance(first, Scalar) and isinstance(second, Scalar)
            else None
        )
        return gap is not None and max(map(abs, gap)) <= distance


def infinite_sign(node: Node) -> int:
    """1 or -1 for an infinity, and otherwise 0."""
    if isinstance(node, Sum) and len(node.operands) == 1:
        return infinite_sign(node.operands[0]) * (-1 if node.signs == ("-",) else 1)
    return int(isinstance(node, Call) and node.function == "infinity")


def _units(node: Node) -> list[str]:
    return [part.unit for part in walk(node) if isinstance(part, Quantity)]


def _measure(node: Node) -> Measure | None:
    found = [measure for unit in _units(node) if (measure := measure_of(unit)) and measure.dimension != "count"]
    return found[0] if found else None


def _scale(node: Node) -> tuple[str, Fraction]:
    """A word such as "million" after the number, and its size."""
    return next((scale for unit in _units(node) if (scale := scale_of(unit))), ("", ONE))


def _is_percent(node: Node) -> bool:
    return any(isinstance(part, Percent) for part in walk(node))


def _time_of_day(node: Node) -> tuple[Fraction, bool | None] | None:
    """The minutes on a twelve-hour dial, and whether it is after noon, if that is said."""
    half = re.match(r"([ap])\.?m\b", node.unit.lower()) if isinstance(node, Quantity) else None
    inner = core(node)
    is_clock = isinstance(inner, Call) and inner.function == "clock"
    if not is_clock and not (half and isinstance(inner, Number)):
        return None
    hours, minutes = [*(part.value for part in walk(inner) if isinstance(part, Number)), Fraction(0)][:2]
    return hours % 12 * 60 + minutes, half[1] == "p" if half else (hours > 12) or None
