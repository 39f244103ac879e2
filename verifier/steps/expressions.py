"""Judges an expression that stands without a relation. A calculation is never dropped: it must be accounted for."""

import re
from typing import Final

from ...grammar.math.nodes import Node, Previous, Product, Quotient, Statement, Sum, is_atomic, is_value, walk
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Scalar, is_rational_function, is_zero, parts, proportional, subtract, unknowns
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, decide
from ..search.entailment import Condition, identical
from .arithmetic import judge_arithmetic
from .context import Context
from .findings import Finding, Judged, Link, Side, assumed, proved, undecided

_REACH: Final = 300
"""Characters within which a number may be the result of a calculation before it."""


_ANNOUNCES = re.compile(r"[ *]*[:|][ *]*(?=-?\$?[0-9])")
_NUMBER_ALONE = re.compile(r" *\n *-?[0-9][0-9,.]* *(?:\n|\Z)")
_NO_RESULT = "a calculation whose result is not stated, or not stated rightly"


def result_on_next_line(judged: Judged, context: Context) -> list[Judged]:
    """A number alone under expressions on successive lines, each equal to the one before, is their value."""
    statement, side = judged.statement, judged.sides[-1]
    if judged.finding.rule != "rewriting" or not statement.displayed or not _calculates(side):
        return []
    if not _NUMBER_ALONE.match(context.derivation.text, statement.end):
        return []
    links = [Link(statement, 0, side, "=", number) for number in _numbers_nearby(statement, context)[:1]]
    return [Judged(statement, (side, link.right), judge_arithmetic(link, context)) for link in links]


def judge_expression(statement: Statement, side: Side, context: Context) -> Judged:
    def judged(finding: Finding, *sides: Side) -> Judged:
        return Judged(statement, sides or (side,), finding)

    before = context.judged[-1] if context.judged else None
    earlier = before.sides[-1] if before and before.statement.end <= statement.start else None
    if side.node in context.question.parts:
        return judged(assumed("given"))
    if earlier and (finding := _rewriting(earlier, side, statement, context)):
        return judged(finding, earlier, side)
    if finding := _form_of_question(side, statement, context):
        return judged(finding)
    if not _calculates(side) or context.answer[0] <= statement.start < context.answer[1]:
        return judged(assumed("expression"))
    announces = _ANNOUNCES.match(context.derivation.text, statement.end)
    if not announces and any(side.node in later.sides for later in context.upcoming(2) if later.relations):
        return judged(assumed("goal"))
    if _is_divided_with_remainder(side, context):
        return judged(assumed("goal"))
    nearby = _numbers_nearby(statement, context)
    if stated := _stated_result(statement, side, nearby, context):
        return stated
    if announces and any(each.node.start == announces.end() for each in nearby):
        return judged(undecided("no_result", "the number after it is not its value"))
    if _is_taken_up(side, context) or _is_part_of(side, earlier) or _only_describes(statement, side, nearby, context):
        return judged(assumed("goal"))
    return judged(undecided("no_result", _NO_RESULT))


def result_of_last_side(statement: Statement, sides: list[Side], context: Context) -> list[Judged]:
    """`Total = 43 - 12` leaves a calculation to be done. Unless the name is used again, its result must be stated."""
    side, following = sides[-1], context.upcoming(1)
    if (
        not _calculates(side)
        or statement.mood != "asserted"
        or context.answer[0] <= side.node.start < context.answer[1]
    ):
        return []
    names = {name for each in sides for name in each.names}
    recurs = any(part in names for each in context.upcoming(12) for node in each.sides for part in walk(node))
    if recurs or (following and isinstance(following[0].sides[0], Previous)):
        return []
    if any(context.value(each.sides[0]) == side.value for each in following if each.relations):
        return []
    if stated := _stated_result(statement, side, _numbers_nearby(statement, context), context):
        return [stated]
    if _is_taken_up(side, context) or side.node in context.question.parts:
        return []
    return [Judged(statement, (side,), undecided("no_result", _NO_RESULT))]


def _stated_result(statement: Statement, side: Side, nearby: list[Side], context: Context) -> Judged | None:
    slip = None
    for other in sorted(nearby, key=lambda other: other.value != side.value):
        finding = judge_arithmetic(Link(statement, 0, side, "=", other), context)
        finding.rule = "stated_result" if finding.rule == "arithmetic" else finding.rule
        if finding.status == "proved":
            return Judged(statement, (side, other), finding)
        if finding.status == "refuted" and _is_said_to_be(statement, side, other, context):
            slip = slip or Judged(statement, (side, other), finding)
    return slip


def _is_said_to_be(statement: Statement, side: Side, number: Side, context: Context) -> bool:
    """`3 × 4, which simplifies to 13`, and `$122 (12 × $11)`; but `4 pieces (2 × 3)` may give a size."""
    text = context.derivation.text
    if number.node.end > statement.start:
        if text[statement.end : number.node.start].strip(" *") == "|":  # The next cell: money, or as in the row above.
            return ("$" in side.units and "$" in number.units) or any(
                each.finding.rule == "stated_result" for each in context.judged[-2:]
            )
        in_brackets = text[statement.end : number.node.start] == " (" and text.startswith(")", number.node.end)
        return (in_brackets and not side.units and not number.units) or context.cues.keeps_its_value(
            side.node, number.node
        )
    bracketed = text[number.node.end : statement.start].strip(" *") == "(" and text.startswith(")", statement.end)
    may_be_size = set(number.units) - {"$"} and "$" not in side.units and not side.has(Sum)
    explains_another = number.numbers[0] in side.numbers or side.value in context.mentioned_near(
        statement
    )  # divisible by 3 (3 × 9)
    return (
        bracketed
        and not explains_another
        and not may_be_size
        and " " in text[statement.start : statement.end]
        and not side.has(Previous)
    )


def _only_describes(statement: Statement, side: Side, nearby: list[Side], context: Context) -> bool:
    """Whether a calculation in a sentence just describes an amount: no new number follows that could be its result."""
    numbers = [number.value for number in side.numbers]
    if any(
        run[at : at + len(numbers)] == numbers for run in context.question.number_runs for at in range(min(len(run), 3))
    ):
        return True
    known = all(
        number.value in context.question.numbers or number.value in context.seen
        for each in nearby
        for number in each.numbers
    )
    distant = all(each.node.start > statement.end + 15 or each.node.end < statement.start - 15 for each in nearby)
    return known and distant and not statement.displayed and bool(context.upcoming(1))


def _calculates(side: Side) -> bool:
    """`3 + 4` is a calculation; `2√3`, `2^10` and `1 + π` are ways to write a number."""
    operations = [part for part in side.parts if isinstance(part, (Sum, Product, Quotient)) and len(part.operands) > 1]
    return not side.names and isinstance(side.value, Fraction) and any(not is_value(part) for part in operations)


def _rewriting(earlier: Side, side: Side, statement: Statement, context: Context) -> Finding | None:
    """One expression after another, as on successive lines."""
    before = context.judged[-1]
    if not isinstance(earlier.value, Scalar) or not isinstance(side.value, Scalar) or earlier.is_value:
        return None
    if earlier.node == side.node or earlier.is_worded or side.is_worded:
        return None
    if context.equal(earlier.value, side.value):
        return proved("rewriting")
    if before.statement.relations or unknowns(earlier.value) != unknowns(side.value) or _is_part_of(side, earlier):
        return None
    said = _is_said_to_be_tidied(
        before.statement, statement, earlier.value, side.value, context
    ) or context.cues.keeps_its_value(earlier.node, side.node)
    if said and not before.statement.doubtful and (finding := _difference(earlier.value, side.value, context)):
        return finding
    on_lines = statement.displayed and before.statement.displayed and context.cues.derives(before.statement, statement)
    if on_lines and side.names and not _recurs(side, context):
        return undecided("not_entailed", "it differs from the expression before it")
    return None


def _is_said_to_be_tidied(first: Statement, second: Statement, old: Scalar, new: Scalar, context: Context) -> bool:
    """Two displayed sums with the same kinds of term, and only talk of simplifying between them."""
    cues, are_alike = context.cues, parts(old)[0].keys() == parts(new)[0].keys() and parts(old)[1] == parts(new)[1]
    if not (first.displayed and second.displayed and are_alike and unknowns(old)) or proportional(old, new) in (1, -1):
        return False
    terms = [len(each.operands) for each in (first.sides[0], second.sides[0]) if isinstance(each, Sum)]
    return len(terms) == 2 and min(terms) > 2 and cues.only_rewrites(first, second) and cues.tidies(first, second)


def _difference(expected: Scalar, found: Scalar, context: Context) -> Finding | None:
    budget = context.scope.budget
    gap = subtract(expected, found, budget)
    if not unknowns(gap):
        return (
            Finding("refuted", "rewriting", expected, found) if decide(expected, "=", found, budget) is FAILS else None
        )
    known = context.facts.knowledge(context.facts.bearing_on(unknowns(gap)))
    is_bound = len(parts(gap)[0]) > 1 or is_zero(substitute(gap, known.values, budget))
    if (known.used and is_bound) or not is_rational_function(gap):
        return None
    values = identical(gap, budget).counterexample
    if values is None:
        return None
    finding = Finding("refuted", "rewriting", expected, found, values)
    finding.breaks = Condition(gap, "=")
    return finding


def _form_of_question(side: Side, statement: Statement, context: Context) -> Finding | None:
    """An expression that equals the one the question asks for, or is said to."""
    asked = context.question.expression
    goal = context.value(asked) if asked else None
    if not isinstance(goal, Scalar) or not isinstance(side.value, Scalar):
        return None
    if context.equal(goal, side.value):
        return proved("rewriting")
    if context.cues.restates_question(statement):
        if unknowns(side.value) - unknowns(goal):
            return _with_later_definitions(goal, side.value, context)
        return _difference(goal, side.value, context)
    return None


def _with_later_definitions(goal: Scalar, value: Scalar, context: Context) -> Finding | None:
    """`This can be written as A - B, where A = ... and B = ...`."""
    wanted = {str(atom): atom for atom in unknowns(value) - unknowns(goal)}
    values = {}
    for later in context.upcoming(len(wanted)):
        name, defined = Side(later.sides[0]).lone_name, context.value(later.sides[-1])
        if name and name.text in wanted and later.relations == ("=",) and isinstance(defined, Scalar):
            values[wanted[name.text]] = defined
    if len(values) < len(wanted):
        return None
    found = substitute(value, values, context.scope.budget)
    return proved("rewriting") if context.equal(goal, found) else _difference(goal, found, context)


def _numbers_nearby(statement: Statement, context: Context) -> list[Side]:
    """The next few numbers in prose, and one that stands just before: `40260 (671 × 60)`."""
    nodes = context.derivation.mentions(statement.end, statement.end + _REACH, 3)
    nodes += context.derivation.mentions(statement.start - 50, statement.start)[-1:]
    nodes += [each.sides[1] for each in context.upcoming(1) if len(each.sides) == 2 and all(map(is_atomic, each.sides))]
    sides = [Side(node) for node in nodes]
    for side in sides:
        side.value = context.value(side.node)
    return [side for side in sides if isinstance(side.value, Fraction)]


def _is_taken_up(side: Side, context: Context) -> bool:
    """Whether a later statement, or the prose, comes to the same value or works on a part."""
    if (
        any(context.value(later.sides[0]) == side.value for later in context.upcoming(3))
        or side.value in context.later_values
    ):
        return True
    return side.value in context.mentioned_near(context.statement)


def _is_divided_with_remainder(side: Side, context: Context) -> bool:
    """`Divide 17 by 5: 17 = 3 × 5 + 2`."""
    if getattr(side.node, "operators", ()) != ("*", "/") or len(side.numbers) != 2:
        return False
    whole, divisor = side.numbers
    return any(
        later.relations and later.sides[0] == whole and divisor in walk(later.sides[1]) for later in context.upcoming(1)
    )


def _is_part_of(side: Side, whole: Side | None) -> bool:
    return whole is not None and len(whole.parts) < 200 and side.node in whole.parts


def _recurs(side: Side, context: Context) -> bool:
    sides: list[Node] = [each for later in context.upcoming(2) for each in later.sides if each.end - each.start < 2000]
    return any(side.node == part for each in sides for part in walk(each))
