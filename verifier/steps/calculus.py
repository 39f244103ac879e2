"""Judges claims about integrals by differentiating them, and follows a change of variable."""

from contextlib import suppress

from ...grammar.math.nodes import Call, Statement
from ..checker.values.algebra import Scalar, UnsupportedError, is_zero, multiply, of_atom, unknowns
from ..checker.values.arrays import difference
from ..checker.values.atom import Atom
from ..checker.values.calculus import CONSTANTS, INTEGRAL, derivative, slopes, variable_of
from ..checker.values.kernel import FAILS, HOLDS
from ..search.entailment import Condition, identical
from .context import Context
from .findings import Finding, Link, Side, assumed, proved, undecided

_DIFFER = "the derivatives of its sides differ"
_VARIABLES = ("u", "v", "w", "t", "θ", "theta")


def judge_calculus(link: Link, context: Context) -> Finding | None:
    """None for a link that has no derivative, no integral and no constant of integration."""
    budget = context.scope.budget
    gap = difference(link.left.value, link.right.value, budget) if link.relation == "=" else None
    if gap is None:
        return None
    integrates = any(atom.startswith(INTEGRAL) for atom in unknowns(gap))
    if not integrates and not any(map(_is_worked_out, (link.left, link.right))):
        is_constant = bool(unknowns(gap)) and unknowns(gap) <= CONSTANTS and not link.left.lone_name
        return proved("antiderivative") if is_constant and is_zero(slopes(gap, budget)[0]) else None
    if link.left.lone_name and link.index == 0:
        return None
    rests = [rest for rest in (slopes(gap, budget) if integrates else [gap]) if not is_zero(rest)]
    rule = "antiderivative" if integrates else "calculus"
    decisions = [identical(rest, budget) for rest in rests]
    if all(each.outcome is HOLDS for each in decisions):
        return proved(rule)
    if not integrates and unknowns(gap) and not (link.left.names and link.right.names):
        return None  # f'(x) = 0 is an equation to solve.
    if decisions[0].outcome is not FAILS or len(rests) > 1 or len(unknowns(rests[0])) > 1:
        return undecided("not_entailed", "its sides were not shown to agree")
    sides = (None, None) if integrates else (link.left.value, link.right.value)
    finding = Finding("refuted", rule, *sides, decisions[0].counterexample, _DIFFER if integrates else None)
    finding.breaks = Condition(rests[0], "=")
    return finding


def _is_worked_out(side: Side) -> bool:
    """Whether it has a derivative or a definite integral, whose value the kernel has found."""
    functions = [part.function for part in side.parts if isinstance(part, Call)]
    is_known = isinstance(side.value, Scalar) and not any(atom.arguments for atom in unknowns(side.value))
    return is_known and any(each.startswith(("d/d", INTEGRAL)) or each.endswith(("'", "′")) for each in functions)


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
