"""Judges claims about integrals by differentiating them, and follows a change of variable."""

from contextlib import suppress
from typing import TypeGuard

from ....grammar.math.nodes import Call, Node, Statement
from ....grammar.math.printer import write
from ...checker.values.algebra import (
    ZERO,
    Scalar,
    UnboundedError,
    UnsupportedError,
    is_zero,
    multiply,
    of_atom,
    unknowns,
)
from ...checker.values.arrays import difference, unknowns_of
from ...checker.values.atom import Atom
from ...checker.values.budget import Budget
from ...checker.values.calculus import CONSTANTS, INTEGRAL, derivative, slopes, variable_of
from ...checker.values.evaluation import Reading
from ...checker.values.functions import substitute
from ...checker.values.kernel import FAILS, HOLDS
from ...search.entailment import Condition, identical
from ..arithmetic import judge_arithmetic
from ..context import Context
from ..findings import Finding, Link, Side, assumed, proved, undecided
from .values import infinity_in

_DIFFER = "the derivatives of its sides differ"
_VARIABLES = ("u", "v", "w", "t", "θ", "theta")


def judge_calculus(link: Link, context: Context) -> Finding | None:
    """None for a link that has no derivative, no integral and no constant of integration."""
    budget, sides = context.scope.budget, (link.left, link.right)
    gap = difference(link.left.value, link.right.value, budget) if link.relation == "=" else None
    finding = None if gap is None else _judged(link, gap, context)
    if finding and finding.status != "proved" and any(_has(side, "log") for side in sides):  # Here it may be natural.
        first, last = [context.value(side.node, Reading(other=True)) for side in sides]
        other = None if (gap := difference(first, last, budget)) is None else _judged(link, gap, context)
        return other if other and other.status == "proved" else finding
    return finding


def _has(side: Side, *functions: str) -> bool:
    return any(isinstance(part, Call) and part.function.startswith(functions) for part in side.parts)


def _slopes(gap: Scalar, budget: Budget) -> list[Scalar]:
    """In `∫ u dv = uv - ∫ v du`, each integral changes with its own variable alone."""
    integrals = {atom: variable_of(atom.arguments[1]) for atom in unknowns(gap) if atom.startswith(INTEGRAL)}
    others = [
        (own, {atom: ZERO for atom in integrals if integrals[atom] != own}) for own in sorted({*integrals.values()})
    ]
    return [derivative(substitute(gap, zeros, budget), own, budget) for own, zeros in others]


def _judged(link: Link, gap: Scalar, context: Context) -> Finding | None:
    budget = context.scope.budget
    integrates = any(atom.startswith(INTEGRAL) for atom in unknowns(gap))
    if not integrates and not any(map(_is_worked_out, (link.left, link.right))):
        constants = CONSTANTS & (unknowns_of(link.left.value) | unknowns_of(link.right.value))
        if constants and not unknowns(gap) and not is_zero(gap) and context.has_calculus:
            return proved("antiderivative")  # The constant takes in a number.
        is_constant = bool(unknowns(gap)) and unknowns(gap) <= CONSTANTS and not link.left.lone_name
        return proved("antiderivative") if is_constant and is_zero(slopes(gap, budget)[0]) else None
    if link.left.lone_name and link.index == 0:
        return None
    if not link.left.names and not link.right.names and not unknowns(gap):
        finding = judge_arithmetic(link, context)
        if finding.status == "refuted" and any(_keeps_old_bounds(side, context) for side in (link.left, link.right)):
            return undecided("unsupported", "its bounds may still be those of the old variable")
        finding.rule = "calculus" if finding.rule == "arithmetic" else finding.rule
        return finding
    rests = [rest for rest in (_slopes(gap, budget) if integrates else [gap]) if not is_zero(rest)]
    rule = "antiderivative" if integrates else "calculus"
    decisions = [identical(rest, budget) for rest in rests]
    if all(each.outcome is HOLDS for each in decisions):
        return proved(rule)
    is_solved = not (link.left.names and link.right.names) or context.is_used_later(link.statement, gap)
    if not integrates and unknowns(gap) and (is_solved or any(atom.endswith("'") for atom in unknowns(gap))):
        return None  # f'(x) = 0 is an equation to solve, and y' = 2x says what y' is.
    is_unclear = len(rests) > 1 or (integrates and len(unknowns(rests[0])) > 1) or _may_mean_more(link, gap, context)
    if decisions[0].outcome is not FAILS or is_unclear:
        return undecided("not_entailed", "its sides were not shown to agree")
    sides = (None, None) if integrates else (link.left.value, link.right.value)
    finding = Finding("refuted", rule, *sides, decisions[0].counterexample, _DIFFER if integrates else None)
    finding.breaks = Condition(rests[0], "=")
    return finding


def _is_worked_out(side: Side) -> bool:
    """Whether it has a derivative or a definite integral, whose value the kernel has found."""
    functions = [part.function for part in side.parts if isinstance(part, Call)]
    is_known = isinstance(side.value, Scalar) and not any(atom.arguments for atom in unknowns(side.value))
    return is_known and (_has(side, "d/d", "∂", INTEGRAL, "at", "lim") or any(each[-1] in "'′" for each in functions))


def _may_mean_more(link: Link, gap: Scalar, context: Context) -> bool:
    """A letter that one side lacks may have a value or a formula, and the y of `dy/dx` may be another curve's."""
    left, right = link.left, link.right
    if _has(left, "lim", "at") and unknowns_of(right.value) - {name.text for name in left.names}:
        return True
    named = [name.text for name in left.names if len(left.parts) == 2 and name.text not in context.scope.names]
    sources = [fact.statement for name in named for fact in context.facts.about(Atom(name)) if fact.name == name]
    if any(each and context.cues.branches(each, link.statement) for each in sources[:1]):
        return True
    return len(unknowns(gap)) > 1 and not _has(left, "∂", INTEGRAL)


def _keeps_old_bounds(side: Side, context: Context) -> bool:
    """Whether a new variable runs between bounds that an earlier integral had for the old one."""
    earlier = [part for each in context.judged[-8:] for part in each.sides[0].parts] + list(context.statement.sides)
    old = {
        part.operands[2:]
        for part in earlier
        if _is_bounded(part) and write(part.operands[1]) not in context.scope.names
    }
    return any(
        _is_bounded(part) and write(part.operands[1]) in context.scope.names and (part.operands[2:] in old or not old)
        for part in side.parts
    )


def _is_bounded(node: Node) -> TypeGuard[Call]:
    return isinstance(node, Call) and node.function in (INTEGRAL, "at") and len(node.operands) == 4


def judge_infinite(link: Link, troubles: tuple[Exception | None, Exception | None]) -> Finding | None:
    """A limit that is said to be infinite, or is."""
    signs = [
        trouble.sign if isinstance(trouble, UnboundedError) else infinity_in(side.node)
        for side, trouble in zip((link.left, link.right), troubles, strict=True)
    ]
    has_limit = _has(link.left, "lim") and (signs[0] or troubles[0] is None) and (signs[1] or troubles[1] is None)
    if (
        link.relation != "="
        or not any(signs)
        or not has_limit
        or link.left.names
        or link.right.names
        or link.right.units
    ):
        return None
    expected, found = [
        ("-∞" if sign < 0 else "∞") if sign else side.value
        for side, sign in zip((link.left, link.right), signs, strict=True)
    ]
    return proved("calculus") if signs[0] == signs[1] else Finding("refuted", "calculus", expected, found)


def change_of_variable(statement: Statement, context: Context) -> Finding | None:
    """After `u = 6x - 8`, u and du are read in terms of x."""
    name, names = Side(statement.sides[0]).lone_name, context.scope.names
    if name is None or name.text not in _VARIABLES or statement.relations != ("=",):
        return None
    value = context.value(statement.sides[1])
    if not isinstance(value, Scalar) or context.equal(names.get(name.text), value):
        return None
    with suppress(UnsupportedError):
        if (variable := variable_of(value)) != name.text and not variable.startswith("d"):
            rate = derivative(value, variable, context.scope.budget)
            names[name.text] = value
            names[f"d{name.text}"] = multiply(rate, of_atom(Atom(f"d{variable.lower()}")), context.scope.budget)
            return assumed("definition")
    return None
