"""Whether the steps lead from the question's quantities to the stated answer.

A step counts if its numbers are grounded, and then grounds its result. This is no proof of the
method: it only keeps a bare answer, or one padded with unrelated arithmetic, from passing as work.
"""

import math
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Final

from ....grammar.answers.answer import Answer
from ....grammar.limits import LimitError
from ....grammar.math.nodes import Group, Listing, Node, Percent, Previous, Quotient, Remainder, Statement, Sum, core
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import UndefinedError, UnsupportedError, proportional
from ...checker.values.arrays import Members, Value, difference, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.evaluation import Reading, evaluate
from ...checker.values.kernel import HOLDS, decide
from ...steps.context import Context
from ...steps.findings import Judged, Side, show
from ...steps.shorthand import measures
from .grounding import Grounds

_NO_WORK = "No step works the answer out."
_NO_ANSWER = "No answer is stated."
_NOT_REACHED = "No step arrives at the stated answer."
ONLY_RESTATED = "The question's own expression is restated with its result, and no work between."
_STEPS_OF_AN_ARGUMENT: Final = 3
_NUMERAL = re.compile(r"(?<![A-Za-z0-9])[0-9A-F]{2,}(?![A-Za-z])")
_BASE = re.compile(r"base[- $]{1,2}([2-9]|1[0-6])\b")
_HUNDREDTHS = re.compile(r"%|cent|penn|pence|¢")


def unmet_obligations(context: Context, answer: Answer | None, *, has_reference: bool) -> tuple[str, ...]:
    work = [each for each in context.judged if is_work(each)]
    if not work or answer is None:
        return (_NO_ANSWER if work else _NO_WORK,)
    asked = context.question.expression
    if asked and all(_only_restates(each, asked, answer) or _is_beside(each, context) for each in work):
        return (ONLY_RESTATED,)
    if all(each.sides[0].lone_name and each.sides[-1].is_value for each in work) and not _has_own_equation(context):
        return (_NO_WORK,)  # The question's equations entail `x = 7`, but the response did not show it.
    if not context.strict and (
        _is_by_columns(work, answer, context) or (not has_reference and _is_argued(context, answer))
    ):
        return ()
    try:
        trail = _Trail(context, answer)
        for _, links in groupby(context.judged, key=lambda each: id(each.statement)):
            trail.follow(links)
        return trail.unmet()
    except (UndefinedError, UnsupportedError):
        return (_NOT_REACHED,)
    except LimitError as error:
        return (f"The steps were not traced to the answer: {error}.",)


def _is_argued(context: Context, answer: Answer) -> bool:
    """Whether several steps take up the question's own numbers or names, and the answer is made of what steps have.

    Much of a long argument is in words, so that a gap in its arithmetic is no fault of the model's.
    """
    sides = [side for each in context.judged if each.finding.status != "retracted" for side in each.sides]
    steps = [each for each in context.judged if len(each.sides) > 1 and each.sides[0].node != each.sides[1].node]
    given = context.question.numbers - {0, 1}
    letters = {name.text for each in context.question.statements for side in each.sides for name in Side(side).names}
    on_the_question = [
        each
        for each in steps
        if any(n.value in given for side in each.sides for n in side.numbers)
        or any(name.text in letters for side in each.sides for name in side.names)
    ]
    if len(steps) < _STEPS_OF_AN_ARGUMENT or not on_the_question:
        return False
    found = {number.value for side in sides for number in side.numbers}
    found.update([abs(side.value) for side in sides if isinstance(side.value, Fraction)])
    wanted = [number for part in answer.parts for number in Side(part.sides[-1]).numbers]
    if steps[0].finding.status == "assumed" and steps[0].sides[-1].node in wanted:
        return False  # It starts from the answer.
    if sum(isinstance(each.sides[-1].node, Remainder) for each in steps) > 1:
        return True
    grounds = Grounds(context)
    return all(number.value in found or number.value <= 2 or grounds.needs_no_source(number.value) for number in wanted)


def _is_by_columns(work: list[Judged], answer: Answer, context: Context) -> bool:
    """Whether sums of the question's digits and of carries give the answer's digits from the right, in any base.

    Its first digit may be only a carry.
    """
    numeral, asked = _digits(answer.text), context.question.text
    sums = [each.sides for each in work if isinstance(each.sides[0].node, Sum) and each.sides[-1].is_value]
    if len(numeral) < 2 or not sums:
        return False
    given = {0, 1, *[int(digit, 16) for each in _NUMERAL.findall(asked) for digit in each]}
    bases = [int(each) for each in _BASE.findall(asked)]
    left = list(numeral.removeprefix("1") if len(numeral) > 2 else numeral)
    for sides in sums:
        if left and given.issuperset([each.value for each in sides[0].numbers]):
            # A column's total may be in base ten, and its digit in the question's.
            last = sides[-1]
            written = {_digits(last.written())[-1:], *[f"{int(last.numbers[0].value) % base:X}" for base in bases]}
            left = left[:-1] if left[-1] in written else left
    return not left


def _digits(numeral: str) -> str:
    return numeral.partition("_")[0].replace(".", "").replace(",", "").upper()


def is_work(judged: Judged) -> bool:
    """A refuted step counts, so that its slip is reported once. `7 = 7` does not."""
    sides = judged.sides
    decided = judged.finding.status in ("proved", "refuted") and judged.finding.rule != "denial"
    return decided and (len(sides) == 1 or sides[0].node != sides[1].node)


def _is_beside(judged: Judged, context: Context) -> bool:
    """Whether a step uses nothing of the expression that the question asks for."""
    first, digits = judged.sides[0], context.question.squeezed
    return not first.names and not any(number.text in digits for number in first.numbers if number.value > 1)


def _has_own_equation(context: Context) -> bool:
    own = [each for each in context.judged if each.finding.rule in ("premise", "definition", "substitution")]
    return any(not each.sides[-1].is_value or not each.sides[0].lone_name for each in own)


def _only_restates(judged: Judged, asked: Node, answer: Answer) -> bool:
    first, last = judged.sides[0], judged.sides[-1]
    is_answer = any(last.node == part.sides[-1] for part in answer.parts)
    if len(judged.sides) == 1:
        return is_answer
    is_final = is_answer or last.is_value or (bool(last.names) and not last.has(Group))
    return is_final and core(first.node) == core(asked)


class _Trail:
    def __init__(self, context: Context, answer: Answer) -> None:
        self.context, self.answer, self.grounds = context, answer, Grounds(context)
        self.wanted = [node for part in answer.parts for node in _components(part.sides[-1])]
        self.wanted_numbers = [value for node in self.wanted if isinstance(value := context.value(node), Fraction)]
        self.derived: list[Judged] = []
        self.results: list[Side] = []
        self.rests_on: dict[Fraction | Atom, Fraction] = {}
        """For a result or an unknown that depends on an ungrounded number, that number."""
        self._has_hundredths: bool | None = None

    @property
    def has_hundredths(self) -> bool:
        if self._has_hundredths is None:
            self._has_hundredths = _HUNDREDTHS.search(self.context.all_text) is not None
        return self._has_hundredths

    def follow(self, links: Iterable[Judged]) -> None:
        """Go along one statement. Once a side is accounted for, so is each side proved equal to it."""
        stray, under_way = None, False
        for judged in links:
            finding, first, last = judged.finding, judged.sides[0], judged.sides[-1]
            if finding.status == "retracted":
                return
            if not is_work(judged):
                under_way = under_way and finding.rule == "correspondence"
                if finding.rule in ("premise", "definition"):
                    self._posit(first, last)
                continue
            if not under_way:
                inputs = first
                if (stray := self._stray(first)) is not None and first.is_value and not last.is_value:
                    inputs, stray = last, self._stray(last)  # 56 = 7 × 8
                unrelated = stray is None and not (inputs.names or inputs.has(Previous) or self.grounds.anchors(inputs))
                if unrelated or self._passes_through(first, last):
                    return
            self._derive(judged, stray)
            under_way = True

    def _stray(self, side: Side) -> Fraction | None:
        """A number of the side, or behind one of its unknowns, that is not grounded."""
        for number in side.numbers:
            if not self.grounds.allows(number.value) and not self.grounds.spells(number):
                return self.rests_on.get(number.value, number.value)
        loose = sorted(unknowns_of(side.value).intersection(self.rests_on)) if self.rests_on else None
        return self.rests_on[loose[0]] if loose else None

    def _posit(self, first: Side, last: Side) -> None:
        """A premise or a definition is as grounded as its numbers."""
        if first.lone_name and not self.context.facts.about(Atom(first.lone_name.text)):
            return  # Nothing was kept of this name, so nothing can rest on it.
        atoms = unknowns_of(first.value) | (set() if first.lone_name else unknowns_of(last.value))
        for atom in atoms:
            self.rests_on.pop(atom, None)
        strays = [stray for side in (first, last) if (stray := self._stray(side)) is not None]
        if strays:
            self.rests_on.update(dict.fromkeys(atoms, strays[0]))

    def _passes_through(self, first: Side, last: Side) -> bool:
        """`24 - 24 + 7 = 7` returns the answer only because the answer was put in."""
        result = last.value
        if not isinstance(result, Fraction) or first.units or result not in self.wanted_numbers:
            return False
        if all(each.value != result for each in first.numbers) or any(each.value == result for each in self.results):
            return False
        if sorted(each.value for each in first.numbers) == [0, result] and {0, result} <= self.context.question.numbers:
            return False  # With "zero fewer" in the story, 12 - 0 = 12 is the work.
        earlier = [each.value for each in self.results if each.has(Quotient)]
        if any(self.context.value(part) in earlier for part in first.parts[1:40] if isinstance(part, Quotient)):
            return False  # 1 ÷ 1/4 = 4 inverts an earlier result.
        scope = self.context.scope.with_rounded({result: result + 1})
        try:
            return evaluate(first.node, scope, Reading(unrounded=True)) == result + 1
        except UndefinedError:
            return False

    def _derive(self, judged: Judged, stray: Fraction | None) -> None:
        first, last = judged.sides[0], judged.sides[-1]
        compares = judged.finding.rule == "comparison"  # 14 × 23 > 265 does not work 265 out.
        values = [] if compares else self._amounts(last) + [n.value for n in last.numbers if n is not last.node]
        if first.is_value or judged.finding.rule != "arithmetic":
            values += self._amounts(first)
        if stray is not None:
            self.rests_on.update({abs(value): stray for value in values if abs(value) not in self.rests_on})
            return
        self.grounds.add(values)
        self.grounds.add_parts_of(first)
        self.grounds.add_parts_of(last)
        self.derived.append(judged)
        if not compares:
            self.results += [first, last] if (first.is_value and not last.is_value) or last.lone_name else [last]

    def _amounts(self, side: Side) -> list[Fraction]:
        """What a side comes to: as it stands, and with its unit applied or its percent mark dropped."""
        if type(side.value) is Fraction and not side.units and not side.has(Percent):
            return [side.value]
        values: list[Value | None] = list(side.value.entries) if isinstance(side.value, Members) else [side.value]
        if side.has(Percent) or any(measure.size != 1 for measure in measures(side)):
            values.append(self.context.value(side.node, Reading(units=True, bare_percent=True)))
        if isinstance(side.node, Remainder) or (side.is_value and len(side.units) > 1):
            values += [number.value for number in side.numbers]
        return [value for value in values if isinstance(value, Fraction)]

    def unmet(self) -> tuple[str, ...]:
        if self.derived and all(map(self._reaches, self.wanted)):
            return ()
        for value in self.wanted_numbers:
            if (stray := self.rests_on.get(abs(value))) is not None:
                return (f"The answer rests on {show(stray)}, which neither the question nor a step gives.",)
        return (_NOT_REACHED,)

    def _reaches(self, node: Node) -> bool:
        side, budget = Side(node), self.context.scope.budget
        side.value = value = self.context.value(node)
        if value is None or side.is_worded or (side.lone_name and len(self.wanted) == 1):
            return True  # A word, a choice or an interval is concluded in prose, from the steps that there are.
        if isinstance(value, Fraction):
            if self.results and self.results[-1].value == value:
                return True
            targets = set(map(abs, self._amounts(side)))
            return any(
                self._gives(abs(each), targets) for result in self.results[::-1] for each in self._amounts(result)
            )
        results = [result.value for result in self.results[-50:] if result.value is not None]
        if any(decide(value, "=", result, budget) is HOLDS for result in results):
            return True
        return any(map(self._is_derived_equation, self.answer.parts))

    def _gives(self, value: Fraction, targets: set[Fraction]) -> bool:
        """A result may be stated rounded, in hundredths, or as a loss without its sign."""
        if value in targets:
            return True
        forms = [value, value * 100, value / 100] if self.has_hundredths else [value]
        wholes = (math.floor(value), math.ceil(value), *map(round, forms[:2]))
        return not targets.isdisjoint((*forms, *wholes, *[round(form, n) for form in forms for n in range(1, 5)]))

    def _is_derived_equation(self, part: Statement) -> bool:
        context, budget = self.context, self.context.scope.budget
        gap = difference(context.value(part.sides[0]), context.value(part.sides[-1]), budget)
        return gap is not None and any(
            (other := difference(each.sides[0].value, each.sides[-1].value, budget)) is not None
            and proportional(gap, other)
            for each in self.derived[-50:]
        )


def _components(node: Node) -> tuple[Node, ...]:
    inner = core(node)
    return inner.operands if isinstance(inner, Listing) and inner.brackets in ("()", "{}") else (node,)
