"""Whether the steps lead from the question's quantities to the stated answer.

A number is grounded if it is in the question, is a common constant, or comes out of a step whose own
numbers are grounded. This is no proof of the method: it only keeps unrelated arithmetic from counting.
"""

import math
import re
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from ..grammar.answers import Answer
from ..grammar.limits import LimitError
from ..grammar.nodes import Previous, Compound, Listing, Node, Percent, Remainder, core, is_value, walk
from ..grammar.units import measures_named
from .algebra import Atom, Scalar, UndefinedError, UnsupportedError, proportional
from .arrays import Value, difference, unknowns_of
from .budget import bits
from .context import Context
from .evaluation import Reading, evaluate
from .findings import Judged, Side
from .shorthand import measures
from .kernel import HOLDS, decide

NO_WORK = "No step works the answer out."
NOT_REACHED = "No step arrives at the stated answer."
ONLY_RESTATED = "The question's own expression is restated with its result, and no work between."

_COUNTS = frozenset(map(Fraction, range(13)))
_ALWAYS = frozenset(map(Fraction, (0, 1, 2, 10, 100, "1/2")))
_CONSTANTS = [
    (r"second|minute|hour|[0-9]:[0-9]|mph", (24, 60, 3600, 1440)),
    (r"\bday|week|month|year|annual|daily", (7, 14, 24, 28, 29, 30, 31, 52, 365, 366)),
    (r"angle|degree|°|circ|polygon|triangle", (90, 180, 360)),
    (r"cent|quarter|dime|nickel|penn", (5, 25, "0.25", "0.1", "0.05", "0.01")),
    (r"kilo|milli|gram|lit(?:er|re)|met(?:er|re)|k[gm]|ml|ton", (1000, 2000)),
    (r"letter|alphabet|card|deck", (13, 26, 52)),
    (r"circle|radius|diameter|\\pi|π", ("3.14", "3.1416", "3.14159", 22)),
]
_MAX_PARTS = 80
_DERIVED = ("proved", "refuted")


def unmet_obligations(context: Context, answer: Answer | None) -> tuple[str, ...]:
    work = [each for each in context.judged if each.finding.status in _DERIVED and _does_work(each)]
    if not work:
        return (NO_WORK,)
    if answer is None:
        return ("No answer is stated.",)
    asked = context.question.expression
    if asked and all(core(each.sides[0].node) == core(asked) and _is_final(each) or len(each.sides) == 1 and _is_answer(each, answer) for each in work):
        return (ONLY_RESTATED,)
    trail = _Trail(context, answer)
    try:
        trail.follow()
        return trail.unmet()
    except (UndefinedError, UnsupportedError, LimitError):
        return (NOT_REACHED,)


def _does_work(judged: Judged) -> bool:
    """`7 = 7` does none."""
    return judged.sides[0].node != judged.sides[-1].node or len(judged.sides) == 1


def _is_final(judged: Judged) -> bool:
    """Whether the right side is a result, with nothing left to work out."""
    last = judged.sides[-1]
    return last.is_value or (bool(last.names) and not any(type(part).__name__ == "Group" for part in last.parts))


def _is_answer(judged: Judged, answer: Answer) -> bool:
    return any(judged.sides[0].node == part.sides[-1] for part in answer.parts)


class _Trail:
    def __init__(self, context: Context, answer: Answer) -> None:
        self.context, self.answer = context, answer
        self.grounded: set[Fraction] = set(context.question.numbers)
        self.open_question = not context.question.text.strip()
        self.grounded.update([part for each in self.grounded if each.denominator > 1 for part in (each - each % 1, each % 1)])
        self.unopened: list[Side] = []
        self.results: list[Side] = []
        self.derived: list[Judged] = []
        self.loose: dict[Fraction, Fraction] = {}
        """For a result that rests on an ungrounded number, that number."""
        self.loose_names: dict[Atom, Fraction] = {}
        self.wanted = [node for part in answer.parts for node in _components(part.sides[-1])]
        self.answer_values = {v for node in self.wanted if isinstance(v := context.value(node), Fraction)}

    def follow(self) -> None:
        for _, links in groupby(self.context.judged, key=lambda each: id(each.statement)):
            stray: Fraction | None = None
            derived_side = False
            for judged in links:
                status, (first, *_, last) = judged.finding.status, (judged.sides[0], *judged.sides)
                if status == "retracted":
                    break
                if status in _DERIVED and _does_work(judged):
                    spells_out = first.is_value and not last.is_value and self._stray(first) is not None
                    inputs = last if spells_out else first
                    if not derived_side:
                        stray = self._stray(inputs)
                        if stray is None and not self._is_anchored(inputs) or self._passes_through(judged):
                            break
                    self._derive(judged, stray)
                    derived_side = True
                else:
                    derived_side = derived_side and judged.finding.rule == "correspondence"
                    if judged.finding.rule in ("premise", "definition"):
                        self._posit(judged)

    def _stray(self, side: Side) -> Fraction | None:
        """A number of the side, or behind one of its unknowns, that is not grounded."""
        for number in side.numbers:
            if number.value not in self.grounded and not self._is_grounded(number.value) and "_" not in number.text:
                return self.loose.get(number.value, number.value)
        loose = sorted(unknowns_of(side.value) & self.loose_names.keys()) if self.loose_names else None
        return self.loose_names[loose[0]] if loose else None

    def _is_anchored(self, side: Side) -> bool:
        """Whether a side holds anything of this problem, and not only constants and small counts."""
        numbers = [number.value for number in side.numbers]
        if self.open_question or side.names or side.has(Previous) or not self.grounded or self.context.question.expression:
            return True
        if any(number in self.grounded for number in numbers) or any(n > 12 or self._is_known(n) for n in numbers):
            return True
        return not self.context.mentioned(0, side.node.start).isdisjoint(numbers)

    def _passes_through(self, judged: Judged) -> bool:
        """`24 - 24 + 7 = 7` returns one of its numbers, whatever that number is."""
        first, result = judged.sides[0], judged.sides[-1].value
        if not isinstance(result, Fraction) or result not in self.answer_values or first.units:
            return False
        if all(number.value != result for number in first.numbers) or any(each.value == result for each in self.results):
            return False
        scope = replace(self.context.scope, rounded={result: result + 1})
        try:
            return evaluate(first.node, scope, Reading(unrounded=True)) == result + 1
        except UndefinedError:
            return False

    def _is_known(self, value: Fraction) -> bool:
        """Whether a number is grounded already, as it is or as a percentage, complement or reciprocal."""
        if value in self.grounded:
            return True
        forms = (value * 100, value / 100, abs(1 - value), abs(1 - value) * 100, 100 - value, value - 100)
        return value.denominator > 1 and 1 / value in self.grounded or any(form in self.grounded for form in forms if value.denominator > 1 or value > 12)

    def _posit(self, judged: Judged) -> None:
        """A premise or a definition is as grounded as its numbers."""
        first, last = judged.sides[0], judged.sides[-1]
        atoms = unknowns_of(first.value) | (set() if first.lone_name else unknowns_of(last.value))
        for atom in atoms:
            self.loose_names.pop(atom, None)
        strays = [stray for side in judged.sides if (stray := self._stray(side)) is not None]
        self.loose_names.update(dict.fromkeys(atoms, strays[0]) if strays else {})

    def _derive(self, judged: Judged, stray: Fraction | None) -> None:
        # The numbers of the first side are grounded already, unless it only spells a result out.
        first, last = judged.sides[0], judged.sides[-1]
        values = self._values(last) + (self._values(first) if len(first.numbers) > 2 or first.is_value or judged.finding.rule != "arithmetic" else [])
        if stray is not None:
            self.unopened = [side for side in self.unopened if side not in judged.sides]
            self.loose.update({value: stray for value in values if value not in self.loose})
            return
        self.grounded.update(values)
        self.derived.append(judged)
        self.results += [first, last] if first.is_value and not last.is_value or last.lone_name else [last]

    def _values(self, side: Side) -> list[Fraction]:
        values: list[Value | None] = [side.value, *(number.value for number in side.numbers if number.value is not side.value)]
        if side.has(Percent) or any(measure.size != 1 for measure in measures(side)):
            values += [self.context.value(side.node, Reading(units=True, bare_percent=True))]
        if len(side.numbers) > 2 and len(side.parts) < _MAX_PARTS:
            self.unopened.append(side)
        return [value if value.numerator >= 0 else -value for value in values if isinstance(value, Fraction)]

    def _open_calculations(self) -> None:
        """Ground the partial results within earlier calculations. Seldom needed, so done on demand."""
        while self.unopened:
            values = (self.context.value(part) for part in self.unopened.pop().parts[1:] if isinstance(part, Compound))
            self.grounded.update(abs(value) for value in values if isinstance(value, Fraction))

    def _is_grounded(self, value: Fraction) -> bool:
        grounded = self.grounded
        if self.open_question or value in grounded or value in _ALWAYS:
            return True
        if bits(value) > 2000:
            return False
        self._open_calculations()
        if value in _COUNTS or self._is_known(value) or self._is_rounded(value) or self._is_constant(value):
            return True
        if self._is_digit_group(value) or self._is_done_in_head(value):
            grounded.add(value)
        return value in grounded

    def _is_rounded(self, value: Fraction) -> bool:
        """3.33 for 10/3, or 4 buses for 3.2."""
        unit = Fraction(1, next((10**places for places in range(7) if 10**places % value.denominator == 0), 10**7))
        return any(each.denominator > unit.denominator and abs(each - value) < unit for each in self.grounded)

    def _is_constant(self, value: Fraction) -> bool:
        text = self.context.question.text.lower()
        if any(value in map(Fraction, values) and re.search(cue, text) for cue, values in _CONSTANTS):
            return True
        named = measures_named(self.context.words)
        return any(a.dimension == b.dimension and a.size == value * b.size for a in named for b in named) or any(
            each.size == value for each in named if each.dimension == "count"
        )

    def _is_digit_group(self, value: Fraction) -> bool:
        """The 800 of 24891, as long multiplication takes it."""
        digits = str(value.numerator).rstrip("0") if value.denominator == 1 else ""
        asked = self.context.question.expression is not None
        return bool(digits) and asked and any(digits in str(each.numerator) for each in self.context.question.numbers if bits(each) < 2000)

    def _is_done_in_head(self, value: Fraction) -> bool:
        """One operation on grounded numbers, which the response did without writing it out."""
        grounded = self.grounded
        helpers = grounded | _ALWAYS | {Fraction(each) for each in (3, 4, 7, 12, 24, 60) if self._is_constant(Fraction(each))}
        self.context.scope.budget.spend(len(helpers) // 10)
        for each in helpers:
            if each and not grounded.isdisjoint((value - each, value + each, each - value, value / each, value * each, each / value)):
                return True
        return False

    def unmet(self) -> tuple[str, ...]:
        if self.derived and all(map(self._reaches, self.wanted)):
            return ()
        for value in self.answer_values:
            if abs(value) in self.loose:
                return (f"The answer rests on {self.loose[abs(value)]}, which neither the question nor a step gives.",)
        return (NOT_REACHED,)

    def _reaches(self, node: Node) -> bool:
        context = self.context
        value = context.value(node)
        side = Side(node)
        if value is None or side.is_worded or (side.lone_name and len(self.wanted) == 1):
            return True  # A word, a choice or an interval is concluded in prose, from the steps that there are.
        if isinstance(value, Fraction):
            if self.results[-1].value == value:
                return True
            forms = {value, context.value(node, Reading(bare_percent=True)), context.value(node, Reading(units=True))}
            targets = {abs(form) for form in forms if isinstance(form, Fraction)}
            return any(self._gives(result, targets) for result in reversed(self.results))
        budget = context.scope.budget
        if any(result.value is not None and decide(value, "=", result.value, budget) is HOLDS for result in self.results[-50:]):
            return True
        return any(self._is_derived_equation(part.sides) for part in self.answer.parts if part.relations)

    def _gives(self, result: Side, targets: set[Fraction]) -> bool:
        """A result may be stated as a percentage, rounded, or as a loss without its sign."""
        values = list(result.value.entries) if hasattr(result.value, "entries") else [result.value]  # type: ignore[union-attr]
        if result.units or result.has(Percent) or isinstance(result.node, Remainder):
            values += [number.value for number in result.numbers] if result.is_value or isinstance(result.node, Remainder) else []
            values += [self.context.value(result.node, Reading(units=True))]
        for value in (abs(each) for each in values if isinstance(each, Fraction)):
            if value in targets or value * 100 in targets or value / 100 in targets:
                return True
            if value.denominator > 1 and (math.floor(value) in targets or math.ceil(value) in targets):
                return True
            if value.denominator > 1 and any(round(v, n) in targets for v in (value, value * 100) for n in range(5)):
                return True
        return False

    def _is_derived_equation(self, sides: tuple[Node, ...]) -> bool:
        context = self.context
        gap = difference(context.value(sides[0]), context.value(sides[-1]), context.scope.budget)
        gaps = (difference(each.sides[0].value, each.sides[-1].value, context.scope.budget) for each in self.derived[-50:])
        return gap is not None and any(other is not None and proportional(gap, other) for other in gaps)


def _components(node: Node) -> tuple[Node, ...]:
    inner = core(node)
    return inner.operands if isinstance(inner, Listing) and inner.brackets in ("()", "{}") else (node,)
