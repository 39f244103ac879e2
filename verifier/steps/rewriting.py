"""Refutes a false identity, `(x + 1)^2 = x^2 + 1`, once it is clear that it is no equation to be solved."""

from collections.abc import Iterator
from string import digits
from typing import Final

from ...grammar.math.nodes import Call, Node, Number, rebuilt
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    Scalar,
    UndefinedError,
    UnsupportedError,
    degree,
    is_rational_function,
    numerator,
    of_atom,
    parts,
    proportional,
    subtract,
    unknowns,
)
from ..checker.values.arrays import Members, Value, difference
from ..checker.values.atom import Atom
from ..checker.values.evaluation import Scope, evaluate
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, HOLDS, UNKNOWN, Outcome, decide
from ..search.entailment import Condition, identical
from .claims import Claim
from .context import Context
from .facts import lone_unknown
from .findings import Finding, Link, Side, show
from .forms import is_evident_rewriting, is_expanded, is_product, may_be_solved, same_lead
from .shorthand import measures

_MAX_PARTS: Final = 80
_FEW_PARTS: Final = 20
_COST_OF_A_TRIAL: Final = 10
_CYCLIC: Final = frozenset({"i", "I", "z", "w", "ω", "omega", "ζ", "zeta"})
"""The usual names of roots of unity, whose powers may be reduced."""


def rewriting(claim: Claim) -> Finding | None:
    link, budget = claim.link, claim.budget
    left, right = link.left.value, link.right.value
    if not isinstance(left, Scalar) or not isinstance(right, Scalar) or claim.name or lone_unknown(left):
        return None
    if unknowns(left) != unknowns(right) or link.left.is_worded or link.right.is_worded or measures(link.left):
        return None
    if goes_on_solving(link, claim.gap, claim.context) or claim.context.is_used_later(claim.statement, claim.gap):
        return None
    recalled = link.index == 0 and claim.cues.recalls(claim.statement, claim.context.floor)
    if claim.unknowns.isdisjoint(_CYCLIC) and is_evident_rewriting(claim, left, right):
        values = identical(claim.gap, budget).counterexample
        return None if values is None else _refutation(left, right, dict(values), claim.context)
    solved = {atom: of_atom(atom) if recalled else claim.put_in(of_atom(atom)) for atom in claim.unknowns}
    first, second = substitute(left, solved, budget), substitute(right, solved, budget)
    free = unknowns(first)
    is_bound = not recalled and any(unknowns(c.value) & free for c in claim.known.conditions if c.relation == "=")
    # An unknown i or I may be the imaginary unit or the identity matrix.
    if not free.isdisjoint("iI"):
        return None
    if (
        is_bound
        or not free
        or free != unknowns(second)
        or not _is_meant_for_all_values(claim, first, second, recalled=recalled)
    ):
        return miswritten(link, claim.context)
    values = identical(subtract(first, second, budget), budget).counterexample
    if values is None:
        return None
    values = {atom: substitute(value, values, budget) for atom, value in solved.items()}
    return _refutation(left, right, values, claim.context)


def goes_on_solving(link: Link, gap: Scalar, context: Context) -> bool:
    """Whether the link is the equation before it, with its denominators cleared or its terms moved."""
    for each in context.judged[-1:] if link.index == 0 and not link.statement.continues else []:
        first, last = each.sides[0], each.sides[-1]
        before = difference(first.value, last.value, context.scope.budget)
        if before is not None and (first.names or last.names) and each.finding.status != "refuted":
            return each.relation == "=" and bool(proportional(numerator(before), numerator(gap)))
    return False


def _refutation(left: Scalar, right: Scalar, values: dict[Atom, Scalar], context: Context) -> Finding:
    budget, text = context.scope.budget, show(left)
    note = f"the left side is {text}" if values and len(text) < 200 else None
    expected, found = substitute(left, values, budget), substitute(right, values, budget)
    finding = Finding("refuted", "identity", expected, found, values, note)
    finding.breaks = Condition(subtract(left, right, budget), "=")
    return finding


def miswritten(link: Link, context: Context) -> Finding | None:
    """A link that one other digit would make an identity was meant as one, whatever else holds of its unknowns."""
    left, right = _upper(link.left.value), _upper(link.right.value)
    is_chain = len(link.statement.sides) > 2 or link.statement.continues
    if left is None or right is None or not (is_chain or is_expanded(link.left) != is_expanded(link.right)):
        return None
    names, parts_ = sorted(unknowns(left)), link.left.parts + link.right.parts
    if not names or unknowns(right) != unknowns(left) or len(parts_) > _MAX_PARTS or link.relation != "=":
        return None
    if any(isinstance(part, Call) and part.function not in ("root", "abs") for part in parts_):
        return None
    if not _CYCLIC.isdisjoint(names) or context.quotes_question(link.statement):
        return None
    points = [{name: Fraction(first + step * at) for at, name in enumerate(names)} for first, step in ((5, 2), (13, 4))]
    scopes = [context.scope.with_names(context.scope.names | dict(point.items())) for point in points]
    if any(_outcome(link.left.node, link.right.node, scope) is not FAILS for scope in scopes):
        return None
    for side, other in ((link.left, link.right), (link.right, link.left)):
        for mended in _with_another_digit(side):
            if all(_outcome(mended, other.node, scope) is HOLDS for scope in scopes):
                return _refutation(left, right, dict(points[0].items()), context)
    return None


def _upper(value: Value | None) -> Scalar | None:
    """A value with ± read as plus."""
    return (
        value.entries[0]
        if isinstance(value, Members) and value.entries
        else value
        if isinstance(value, Scalar)
        else None
    )


def _outcome(left: Node, right: Node, scope: Scope) -> Outcome:
    scope.budget.spend(_COST_OF_A_TRIAL)
    try:
        first, second = _upper(evaluate(left, scope)), _upper(evaluate(right, scope))
    except (UndefinedError, UnsupportedError):
        return UNKNOWN
    return UNKNOWN if first is None or second is None else decide(first, "=", second, scope.budget)


def _with_another_digit(side: Side) -> Iterator[Node]:
    for number in [each for each in side.numbers if each.text.isdecimal() and len(each.text) < 5]:
        texts = {number.text[:at] + digit + number.text[at + 1 :] for at in range(len(number.text)) for digit in digits}
        for text in sorted(texts - {number.text, "0"}):
            yield _replaced(side.node, number, Number(number.start, number.end, Fraction(int(text)), text))


def _replaced(node: Node, old: Node, new: Node) -> Node:
    return rebuilt(node, lambda part: new if part is old else part)


def _is_meant_for_all_values(claim: Claim, left: Scalar, right: Scalar, *, recalled: bool) -> bool:
    link, context, cues = claim.link, claim.context, claim.cues
    if not is_rational_function(claim.gap) or context.quotes_question(claim.statement):
        return False
    if (
        len(parts(left)[0]) == 1
        and parts(left)[0].keys() == parts(right)[0].keys()
        and parts(left)[1] == parts(right)[1]
    ):
        # 4x - 2x = 8x: as an equation it would say only that x is 0.
        return len(link.left.parts) > len(link.right.parts) and not cues.rejects(claim.statement.end)
    is_polynomial = parts(left)[1] == parts(right)[1] == UNIT
    expanded = is_expanded(link.left), is_expanded(link.right)
    is_equation = cues.equates(claim.statement, context.floor)
    is_alike = is_polynomial and (same_lead(left, right) or parts(left)[0].keys() == parts(right)[0].keys())
    factors = is_polynomial and same_lead(left, right) and expanded == (True, False)
    is_one_term_off = len(parts(subtract(left, right, claim.budget))[0]) == 1
    factors &= is_product(link.right.node) or is_one_term_off or not link.index
    if context.question.expression or (factors and not is_equation):
        return True
    if link.index > 0 or claim.statement.continues:  # Unlike sides may be equal by a fact that was given in words.
        is_solved = link.index == 1 and not same_lead(left, right) and context.gives_a_value_next(claim.unknowns)
        is_long = min(len(link.left.parts), len(link.right.parts)) > _FEW_PARTS
        # h² = 13² - x² = 15² - (14 - x)² gives one amount in two ways.
        is_tidied = expanded[1] and len(link.left.parts) > len(link.right.parts) + 2
        is_alike &= (
            is_one_term_off or is_tidied or (expanded[0] and is_product(link.right.node)) or expanded == (False, True)
        )
        return (is_alike or is_long or claim.statement.continues or not unknowns(claim.gap)) and not is_solved
    if context.gives_a_value_next(claim.unknowns):
        return False
    if (
        is_alike
        and same_lead(left, right)
        and not all(expanded)
        and (len(claim.statement.sides) > 2 or degree(left) > 2)
        and not is_equation
    ):
        return True
    previous = claim.previous()
    solving = (
        previous and previous[0].relation == "=" and previous[0].unknowns >= claim.unknowns and not previous[0].name
    )
    collects = len(link.left.parts) > len(link.right.parts) and degree(claim.gap) < max(degree(left), 1)
    one_term = len(parts(left)[0]) == len(parts(right)[0]) == 1
    changes_form = (degree(left) == degree(right) and expanded[0] != expanded[1]) or collects or one_term
    if is_polynomial and (solving or not changes_form or cues.rejects(claim.statement.end)):
        return False
    announced = cues.rewrites(claim.statement, context.floor) and not is_equation
    return (announced and not may_be_solved(claim, left, right)) or (recalled and degree(left) > 1)
