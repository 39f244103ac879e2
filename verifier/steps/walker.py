"""Checks a derivation statement by statement, each in the context of those before it."""

from bisect import insort
from collections.abc import Sequence
from contextlib import suppress
from typing import Final

from ...grammar.document.spans import Span
from ...grammar.limits import LimitError
from ...grammar.math.derivation import Derivation
from ...grammar.math.nodes import (
    OWN_OPERATORS,
    Call,
    Either,
    Listing,
    Previous,
    Ratio,
    Remainder,
    Statement,
    Unread,
    core,
    is_closed,
    is_value,
)
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Scalar, UndefinedError, UnsupportedError
from ..checker.values.arrays import Array, difference, unknowns_of
from ..checker.values.evaluation import USUAL
from ..tasks.math.question import Question
from .allowance import Allowance
from .arithmetic import judge_arithmetic
from .bindings import learn, learn_question, signature
from .burden.stage import report_once, under_burden
from .context import Context
from .equations import judge_equation
from .expressions import judge_expression, result_of_last_side, result_on_next_line
from .findings import Finding, Judged, Link, Side, assumed, naming_limit, undecided
from .retraction import forget_what_is_taken_back, mark_retractions
from .rewriting import goes_on_solving
from .subjects.bases import in_its_base
from .subjects.calculus import change_of_variable, judge_calculus, judge_infinite
from .subjects.dots import is_dots
from .subjects.numbers import misdescribed
from .subjects.regions import is_operation
from .subjects.roots import notice_roots
from .subjects.sets import judge_sets
from .subjects.values import value_of
from .substitution import of_vectors

MAX_FAILED_STEPS: Final = 1_500
"""Refuted or undecided. Each costs many times what a true step does."""


def check_steps(
    derivation: Derivation, question: Question, answer: Span, *, strict: bool, thinking: Sequence[Span] = ()
) -> Context:
    """The context after the last statement. Its `judged` has a finding on every link."""
    context = Context(derivation, question, answer, strict)
    context.thinking = thinking
    statements = [(statement, [Side(node) for node in statement.sides]) for statement in derivation.statements]
    names = {name.text for _, sides in statements for side in sides for name in side.names if not name.worded}
    if names or any(side.has(Call) for _, sides in statements for side in sides):
        context.notice_constants(names)
        with suppress(LimitError):
            learn_question(context)
    last_use = {name.text: at for at, (_, sides) in enumerate(statements) for side in sides for name in side.names}
    allowance = Allowance(context.scope.budget, len(derivation.text))
    failed = 0
    for context.position, (statement, sides) in enumerate(statements):
        if failed > MAX_FAILED_STEPS:
            context.judged.append(_the_rest(statement.start, statements[-1][0].end))
            break
        done = len(context.judged)
        allowance.renew(statement.end)
        forget_what_is_taken_back(statement, context)
        # Most worded names caption one line and never return, so nothing need be kept of them.
        head = sides[0].lone_name
        is_caption = (
            head
            and head.worded
            and last_use[head.text] == context.position
            and not any(side.names for side in sides[1:])
        )
        try:
            _check(statement, sides, context, remember=not is_caption)
        except LimitError as limit:
            context.judged.append(Judged(statement, (sides[0], sides[-1])[: len(sides)], _undecided(sides[0], limit)))
        failed += sum(each.finding.status in ("refuted", "undecided") for each in context.judged[done:])
    allowance.start_over()
    mark_retractions(context)
    report_once(context)
    with suppress(LimitError):
        for each in misdescribed(context):
            insort(context.judged, each, key=lambda judged: judged.start)
    return context


def _the_rest(start: int, end: int) -> Judged:
    note = str(LimitError("MAX_FAILED_STEPS", MAX_FAILED_STEPS))
    rest = Unread(start, end, note)
    return Judged(Statement((rest,)), (Side(rest),), undecided("limit", note))


def _check(statement: Statement, sides: list[Side], context: Context, *, remember: bool) -> None:
    if isinstance(statement.sides[0], Previous) and context.judged and statement.relations:
        statement, sides = _continued(statement, sides, context)
    elif sides[0].has(Either) or sides[0].has(Previous):
        context.scope.previous = context.value_before(statement)
    defined = signature(statement)
    if defined:
        context.scope.functions.pop(defined[0], None)
    if context.has_calculus and (changed := change_of_variable(statement, context)):
        context.judged.append(Judged(statement, tuple(sides), changed))
        return
    troubles = [_evaluate(side, context) for side in sides]
    if statement.relations == ("=",) and sides[0].value != sides[1].value and not sides[0].names:
        sides = in_its_base(statement, sides, context)
    elif sides[-1].names or sides[0].names:
        notice_roots(statement, context.derivation.text, context)
    context.scope.budget.declined = None
    judged: list[Judged] = []
    if not statement.relations:
        judged.append(_expression(statement, sides[0], troubles[0], context))
        judged = [_as_link(each, context) for each in judged + result_on_next_line(judged[0], context)]
    for index, relation in enumerate(statement.relations):
        left, trouble = sides[index], troubles[index]
        if index and isinstance(left.node, Remainder) and not is_value(left.node.operands[1]):
            left = Side(left.node.operands[1])  # 3 remainder 17 - 15 = 2
            trouble = _evaluate(left, context)
        link = Link(statement, index, left, relation, sides[index + 1])
        finding = naming_limit(_link(link, trouble, troubles[index + 1], context), context.scope.budget)
        judged.append(Judged(statement, (link.left, link.right), under_burden(finding, link, context), relation))
    if statement.relations and judged[-1].finding.status == "assumed":
        judged += [_as_link(each, context) for each in result_of_last_side(statement, sides, context)]
    context.judged += judged
    if (
        remember
        and statement.relations
        and statement.mood != "denied"
        and any(unknowns_of(side.value) for side in sides)
        and not all(each.finding.rule == "identity" and each.finding.status == "proved" for each in judged)
    ):
        with suppress(LimitError):  # The step is judged, and only a fact is lost.
            learn(statement, sides, judged, context)
        if defined and isinstance(sides[-1].value, Scalar):
            context.define(*defined, sides[-1].value)


def _as_link(judged: Judged, context: Context) -> Judged:
    """A calculation and a result that only words or layout join bear the same burden as a link."""
    if judged.finding.status == "refuted":
        link = Link(judged.statement, 0, judged.sides[0], "=", judged.sides[-1])
        judged.finding = under_burden(judged.finding, link, context)
    return judged


def _continued(statement: Statement, sides: list[Side], context: Context) -> tuple[Statement, list[Side]]:
    """A line that opens with `=` goes on from the last side of the statement before it."""
    before = next(
        (each for each in context.judged[:-6:-1] if each.statement.relations or each.statement.displayed),
        context.judged[-1],
    )
    last = before.sides[-1]
    interrupted = context.derivation.text[before.end : statement.start]
    goes_on = before.statement.continues and context.cues.only_rewrites(before.statement, statement)
    in_passing = not before.statement.displayed and len(interrupted.split()) > 3 and not goes_on
    doubtful = statement.doubtful | (
        {0} if any(map(str.isdigit, interrupted[:400])) or last.is_value or in_passing else set()
    )
    continued = statement.changed(sides=(last.node, *statement.sides[1:]), doubtful=doubtful, continues=True)
    return continued, [Side(last.node), *sides[1:]]


def _evaluate(side: Side, context: Context) -> Exception | None:
    """Give the side its value, or return why it has none."""
    try:
        side.value = value_of(side.node, context.scope, USUAL, context.formula_for)
    except (UndefinedError, UnsupportedError, LimitError) as trouble:
        return trouble
    if side.has(Call) and not side.names and any(atom[0] in OWN_OPERATORS for atom in unknowns_of(side.value)):
        side.value = None
        return UnsupportedError("an operation that is not defined")
    return None


def _undecided(side: Side, trouble: Exception) -> Finding:
    if isinstance(trouble, LimitError) or (side.unread or "").startswith("past the limit"):
        return undecided("limit", str(trouble))
    return undecided("unread" if side.unread else "unsupported", str(trouble))


def _is_description(side: Side) -> bool:
    """An interval, or a set or tuple that is only displayed, claims nothing by itself."""
    inner = core(side.node)
    if isinstance(inner, Call):
        return is_operation(inner) or inner.function in ("infinity", "reals")
    return isinstance(inner, Listing) or (isinstance(inner, Ratio) and not is_closed(inner))


def _expression(statement: Statement, side: Side, trouble: Exception | None, context: Context) -> Judged:
    try:
        if trouble is None:
            return judge_expression(statement, side, context)
    except (UndefinedError, UnsupportedError, LimitError) as later_trouble:
        trouble = later_trouble
    described = _is_description(side) or side.node in context.question.parts or context.quotes_question(statement)
    harmless = described and not isinstance(trouble, LimitError)
    return Judged(statement, (side,), assumed("expression") if harmless else _undecided(side, trouble))


def _link(link: Link, on_left: Exception | None, on_right: Exception | None, context: Context) -> Finding:
    left, right = link.left, link.right
    if isinstance(right.node, Remainder) and not left.names and on_left is None:
        on_right = None
    if (
        isinstance(on_left, UndefinedError)
        and link.relation in "=≈"
        and on_right is None
        and right.is_value
        and not left.names
        and not left.has(Call)
        and not left.has(Ratio)
    ):
        return Finding("refuted", "arithmetic", f"no value: {on_left}", right.value)
    if link.relation in "∈∉⊆" or on_left or on_right or right.has(Listing):
        with suppress(UndefinedError, UnsupportedError):
            if finding := judge_sets(link, context) or judge_infinite(link, (on_left, on_right)):
                return finding
    if trouble := on_left or on_right:
        if context.quotes_question(link.statement):
            return assumed("given")
        if not isinstance(trouble, LimitError) and (finding := _sets_up(link) or of_vectors(link, context)):
            return finding
        return _undecided(left if on_left else right, trouble)
    try:
        if (context.has_calculus or left.has(Call)) and (finding := judge_calculus(link, context)):
            return finding
        if type(left.value) is Fraction and type(right.value) is Fraction and not left.names and not right.names:
            return _closed(link, context)
        if unknowns_of(left.value) or unknowns_of(right.value) or _binds_array(link):
            return judge_equation(link, context)
        if left.names or right.names:
            return _with_fixed_names(link, context)
        return judge_arithmetic(link, context)
    except (UndefinedError, UnsupportedError, LimitError) as later_trouble:
        return _undecided(left, later_trouble)


def _closed(link: Link, context: Context) -> Finding:
    """`4 = 3`, where the equation before it can never hold, is the contradiction that was sought."""
    first, second = link.left.value, link.right.value
    if first != second and link.relation == "=" and link.left.is_value and link.right.is_value and link.is_last:
        gap = difference(first, second, context.scope.budget)
        if gap is not None and link.statement.mood == "asserted" and goes_on_solving(link, gap, context):
            return assumed("supposition")
    return judge_arithmetic(link, context)


def _sets_up(link: Link) -> Finding | None:
    """`S = (0, ∞)` and `a_1 = ... = a_n` have no value, but there is nothing in them to be false."""
    left, right = link.left, link.right
    if left.lone_name and _is_description(right):
        return assumed("condition")
    is_listed = (is_dots(left.node) and right.lone_name) or (
        left.lone_name and is_dots(right.node) and not link.is_last
    )
    return assumed("premise") if is_listed else None


def _binds_array(link: Link) -> bool:
    return link.index == 0 and link.left.lone_name is not None and isinstance(link.left.value, Array)


def _with_fixed_names(link: Link, context: Context) -> Finding:
    """Names that cancel, or stand for constants, leave plain arithmetic; but a vector may have been renamed."""
    finding = judge_arithmetic(link, context)
    constants = all(name.text in "ieT" for name in link.left.names + link.right.names)
    if finding.status == "refuted" and not constants and link.index == 0 and not link.statement.continues:
        return undecided("conflict", "it contradicts what was said before")
    return finding
