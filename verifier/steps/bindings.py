"""Turns a checked statement into facts. After a slip the response's own value is kept, so it is reported once."""

from itertools import islice
from typing import Final

from ...grammar.limits import LimitError
from ...grammar.math.cases import read_cases
from ...grammar.math.nodes import Call, Name, Percent, Statement
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Scalar, UndefinedError, UnsupportedError, of_atom, unknowns
from ..checker.values.arrays import Array, Value, difference, unknowns_of
from ..checker.values.atom import Atom
from ..checker.values.evaluation import Reading
from .context import Context
from .facts import Fact, lone_unknown
from .findings import Judged, Side
from .shorthand import ROUNDINGS
from .subjects.roots import notice_roots
from .substitution import paired_names

_MAX_GIVENS: Final = 20
_RESTATES: Final = (*ROUNDINGS, "correspondence", "unit_conversion", "percent")
_ORDERS: Final = ("=", "<", "≤", ">", "≥", "≠")


def signature(statement: Statement) -> tuple[str, tuple[Atom, ...]] | None:
    """The function and the parameters of `f(x, y) = ...`."""
    head = statement.sides[0]
    if not isinstance(head, Call) or len(head.function) > 1 or set(statement.relations) != {"="}:
        return None
    parameters = tuple(Atom(name.text) for name in head.operands if isinstance(name, Name) and not name.worded)
    body = {name.text for name in Side(statement.sides[-1]).names}
    defines = len(set(parameters)) == len(head.operands) > 0 and body.issuperset(parameters)
    return (head.function, parameters) if defines else None


def learn_question(context: Context) -> None:
    context.cases = list(islice(read_cases(context.all_text), _MAX_GIVENS))
    for statement in context.question.statements[:_MAX_GIVENS]:
        values = [context.value(side) for side in statement.sides]
        if (defined := signature(statement)) and isinstance(values[-1], Scalar) and not context.question.is_piecewise:
            context.define(*defined, values[-1])
        notice_roots(statement, context.question.text, context)
        is_named = statement.relations == ("=",) and isinstance(values[1], Array) and not unknowns_of(values[1])
        if (
            is_named
            and "[asy]" not in context.question.text
            and isinstance(head := statement.sides[0], Name)
            and values[1] is not None
        ):
            context.scope.names[head.text] = values[1]
        for index, relation in enumerate(statement.relations):
            if relation in _ORDERS and index not in statement.doubtful and not statement.modulus:
                _add(values[index], relation, values[index + 1], None, context)


def learn(statement: Statement, sides: list[Side], judged: list[Judged], context: Context) -> None:
    if statement.modulus:
        return
    if judged[0].finding.rule == "label":
        sides, judged = sides[1:], judged[1:]
    if not set(statement.relations) <= set("=≈"):
        for each in judged:
            if each.relation in _ORDERS:
                _add(each.sides[0].value, each.relation, each.sides[1].value, statement, context)
        return
    flawed = any(each.finding.status == "refuted" for each in judged)
    last = len(sides) - 1
    while last > 1 and judged[last - 1].finding.rule in _RESTATES:
        last -= 1
    for each in judged:
        if each.finding.rule == "substitution" and each.finding.status == "assumed":
            _learn_values_put_in(each, context)
    for index, side in reversed(list(enumerate(sides[:last]))):
        exact = not flawed and (index == 0 or side.names)
        if (exact or index == 0) and (fact := _add(side.value, "=", sides[last].value, statement, context)):
            fact.flawed = flawed
            fact.evaluated = sides[-1].is_value or sides[-1].lone_name is not None
            fact.computed = any(each.finding.status in ("proved", "refuted") for each in judged)
            fact.aliases = frozenset(_amounts(sides, context) if not flawed else ())
    name, value = sides[0].lone_name, sides[-1].value
    if name and isinstance(value, Array):
        context.scope.names[name.text] = value


def _learn_values_put_in(judged: Judged, context: Context) -> None:
    """`l × w = 3 × 4` says what l and w are, if nothing else has."""
    for name, node in paired_names(judged.sides[0].node, judged.sides[1].node) or ():
        if not name.worded and not context.facts.about(Atom(name.text)):
            _add(of_atom(Atom(name.text)), "=", context.value(node), judged.statement, context)


def _amounts(sides: list[Side], context: Context) -> list[Fraction]:
    values = [side.value for side in sides]
    values += [context.value(side.node, Reading(bare_percent=True)) for side in sides if side.has(Percent)]
    return [value for value in values if isinstance(value, Fraction)]


def _add(
    left: Value | None, relation: str, right: Value | None, source: Statement | None, context: Context
) -> Fact | None:
    if isinstance(left, Array) and isinstance(right, Array) and left.fits(right) and relation == "=":
        for pair in zip(left.entries, right.entries, strict=True):
            _add(pair[0], relation, pair[1], source, context)
        return None
    try:
        gap = difference(left, right, context.scope.budget)
    except (UndefinedError, UnsupportedError, LimitError):
        return None
    if gap is None:
        return None
    name = None
    if relation == "=" and isinstance(left, Scalar) and isinstance(right, Scalar):
        name = lone_unknown(left) or (None if unknowns(left) else lone_unknown(right))
        name = None if name in unknowns(left) & unknowns(right) else name
    fact = Fact(gap, relation, source, name, right if name and isinstance(right, Fraction) else None)
    context.facts.add(fact)
    return fact
