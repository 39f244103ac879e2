"""Checks a derivation statement by statement, each in the context of those before it."""

from collections.abc import Sequence
from contextlib import suppress

from ...grammar.document.spans import Span
from ...grammar.limits import LimitError
from ...grammar.math.derivation import Derivation
from ...grammar.math.nodes import Call, Either, Listing, Name, Node, Previous, Ratio, Remainder, Statement, Sum, core
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Scalar, UndefinedError, UnsupportedError
from ..checker.values.arrays import Array, difference, unknowns_of
from ..checker.values.evaluation import evaluate
from ..tasks.math.question import Question
from .allowance import Allowance
from .arithmetic import judge_arithmetic
from .bindings import learn, learn_question, signature
from .burden.stage import report_once, under_burden
from .calculus import change_of_variable, judge_calculus
from .context import Context
from .equations import judge_equation
from .expressions import judge_expression, result_of_last_side, result_on_next_line
from .findings import Finding, Judged, Link, Side, assumed, naming_limit, undecided
from .retraction import forget_what_is_taken_back, mark_retractions
from .rewriting import goes_on_solving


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
    allowance = Allowance(context.scope.budget)
    for context.position, (statement, sides) in enumerate(statements):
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
    allowance.start_over()
    mark_retractions(context)
    report_once(context)
    return context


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
    context.scope.budget.declined = None
    judged: list[Judged] = []
    if not statement.relations:
        judged.append(_expression(statement, sides[0], troubles[0], context))
        judged = [_as_link(each, context) for each in judged + result_on_next_line(judged[0], context)]
    for index, relation in enumerate(statement.relations):
        link = Link(statement, index, sides[index], relation, sides[index + 1])
        finding = naming_limit(_link(link, troubles[index], troubles[index + 1], context), context.scope.budget)
        judged.append(Judged(statement, (link.left, link.right), under_burden(finding, link, context), relation))
    if statement.relations and judged[-1].finding.status == "assumed":
        judged += [_as_link(each, context) for each in result_of_last_side(statement, sides, context)]
    context.judged += judged
    if (
        remember
        and statement.relations
        and statement.mood != "denied"
        and any(unknowns_of(side.value) for side in sides)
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
    in_passing = not before.statement.displayed and len(interrupted.split()) > 3
    doubtful = statement.doubtful | (
        {0} if any(map(str.isdigit, interrupted[:400])) or last.is_value or in_passing else set()
    )
    continued = statement.changed(sides=(last.node, *statement.sides[1:]), doubtful=doubtful, continues=True)
    return continued, [Side(last.node), *sides[1:]]


def _evaluate(side: Side, context: Context) -> Exception | None:
    """Give the side its value, or return why it has none."""
    try:
        side.value = evaluate(side.node, context.scope)
    except (UndefinedError, UnsupportedError, LimitError) as trouble:
        return trouble
    return None


def _undecided(side: Side, trouble: Exception) -> Finding:
    if isinstance(trouble, LimitError) or (side.unread or "").startswith("past the limit"):
        return undecided("limit", str(trouble))
    return undecided("unread" if side.unread else "unsupported", str(trouble))


def _is_description(side: Side) -> bool:
    """An interval, or a set or tuple that is only displayed, claims nothing by itself."""
    inner = core(side.node)
    return isinstance(inner, Listing) or (isinstance(inner, Call) and inner.function in ("union", "infinity", "reals"))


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
    if trouble := on_left or on_right:
        if context.quotes_question(link.statement):
            return assumed("given")
        if not isinstance(trouble, LimitError) and (rule := _sets_up(link)):
            return assumed(rule)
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


def _sets_up(link: Link) -> str | None:
    """`n ∈ ℕ*` and `S = a_1 + ... + a_n` have no value, but there is nothing in them to be false."""
    left, right = link.left, link.right
    if (left.lone_name and _is_description(right)) or (link.relation == "∈" and left.names and right.unread):
        return "condition"
    dotted = [side for side in (left, right) if side.value is None]
    if len(dotted) > 1 or link.relation != "=" or not isinstance(series := dotted[0].node, Sum):
        return None
    terms = [term for term in series.operands if not (isinstance(term, Call) and term.function == "...")]
    is_indexed = all("_" in term.text if isinstance(term, Name) else _is_opaque(term) for term in terms)
    return "premise" if is_indexed and 1 < len(terms) < len(series.operands) else None


def _is_opaque(term: Node) -> bool:
    return isinstance(term, Call) and len(term.function) == 1


def _binds_array(link: Link) -> bool:
    return link.index == 0 and link.left.lone_name is not None and isinstance(link.left.value, Array)


def _with_fixed_names(link: Link, context: Context) -> Finding:
    """Names that cancel, or stand for constants, leave plain arithmetic; but a vector may have been renamed."""
    finding = judge_arithmetic(link, context)
    constants = all(name.text in "ie" for name in link.left.names + link.right.names)
    if finding.status == "refuted" and not constants and link.index == 0 and not link.statement.continues:
        return undecided("conflict", "it contradicts what was said before")
    return finding
