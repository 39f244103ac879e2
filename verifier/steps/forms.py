"""Tells from the forms of two sides that one is meant as the other rewritten, and not as an equation to solve."""

from contextlib import suppress

from ...grammar.math.nodes import Call, Compound, Node, Power, Product, Quotient, Sum, core, is_closed
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    Formula,
    Scalar,
    UnsupportedError,
    atoms,
    degree,
    is_rational_function,
    parts,
    subtract,
    unknowns,
)
from ..checker.values.functions import PI
from .claims import Claim
from .findings import Side
from .subjects.dots import is_dots
from .subjects.polynomials import zeros
from .subjects.values import infinity_in

_TRIGONOMETRIC = frozenset({"sin", "cos", "tan", "cot", "sec", "csc"})


def is_evident_rewriting(claim: Claim, left: Scalar, right: Scalar) -> bool:
    """Whatever else is known of its letters."""
    link, context, cues = claim.link, claim.context, claim.cues
    if link.right.units or context.quotes_question(claim.statement) or may_be_solved(claim, left, right):
        return False
    functions = {part.function for part in link.left.parts + link.right.parts if isinstance(part, Call)}
    if (
        cues.quotes_an_identity(claim.statement)
        and len(claim.unknowns) == 1
        and functions
        and functions <= _TRIGONOMETRIC
    ):
        return all(number.value < 10 for number in link.left.numbers + link.right.numbers)  # No angle is in degrees.
    if context.gives_a_value_next(claim.unknowns):
        return False
    is_equation = cues.equates(claim.statement, context.floor)
    if not functions.isdisjoint(("sum", "...")):
        return not is_equation and _is_a_closed_form(link.left, left, right)
    is_said = cues.rewrites(claim.statement, context.floor)
    if is_said and not is_equation and link.index == 0:
        if _is_polynomial(left) and _is_polynomial(right) and len(claim.unknowns) == 1:
            return is_expanded(link.left) != is_expanded(link.right) and same_lead(left, right)
        if not link.is_last and functions <= _TRIGONOMETRIC | {"log", "ln"} and _keeps_a_term(claim):
            return True
    return _keeps_its_frame(claim, is_said=is_said)


def may_be_solved(claim: Claim, left: Scalar, right: Scalar) -> bool:
    """`(x + 3)² = x² + 51`: terms are missing on the right, and a whole number makes up for them."""
    if len(claim.unknowns) != 1 or not is_rational_function(claim.gap) or degree(claim.gap) > 2:
        return False
    is_sum = claim.link.left.has(Call)
    if is_product(claim.link.right.node) or (parts(left)[0].keys() == parts(right)[0].keys() and not is_sum):
        return False
    with suppress(UnsupportedError):
        roots = zeros(claim.gap, min(claim.unknowns), claim.budget)
        return any(isinstance(each, Fraction) and each.denominator == 1 and each > 1 for each in roots)
    return False


def _is_polynomial(value: Scalar) -> bool:
    return is_rational_function(value) and parts(value)[1] == UNIT


def _is_a_closed_form(side: Side, left: Scalar, right: Scalar) -> bool:
    """Of a finite sum, and of the same kind as its true one."""
    if any(infinity_in(part) or (isinstance(part, Sum) and is_dots(part.operands[-1])) for part in side.parts):
        return False
    if _is_polynomial(left) and _is_polynomial(right):
        return degree(left) == degree(right)
    return {atom.function for atom in atoms(left)} == {atom.function for atom in atoms(right)}


def _keeps_a_term(claim: Claim) -> bool:
    """No term of it may need whole numbers to be simplified, as (-1)^n and cos(πn) do."""
    if any(
        atom.function == "power" or any(atoms(PI) & atoms(each) for each in atom.arguments) for atom in atoms(claim.gap)
    ):
        return False
    sums = [each for side in (claim.link.left, claim.link.right) if isinstance(each := core(side.node), Sum)]
    return len(sums) == 2 and any(not is_closed(each) for each in set(sums[0].operands) & set(sums[1].operands))


def _keeps_its_frame(claim: Claim, *, is_said: bool) -> bool:
    """One root, logarithm or fraction on each side, in which one part is factored or has its numbers worked out."""
    link, context = claim.link, claim.context
    left, right = core(link.left.node), core(link.right.node)
    is_framed = isinstance(left, Quotient) or (isinstance(left, Call) and left.function in ("root", "log", "ln"))
    if not is_framed or not isinstance(left, Compound) or not isinstance(right, Compound):
        return False
    if len(left.operands) != len(right.operands) or left.over(right.operands) != right:
        return False
    values = [(context.value(a), context.value(b), b) for a, b in zip(left.operands, right.operands, strict=True)]
    changed = [each for each in values if not context.equal(*each[:2])]
    old, new, written = changed[0] if len(changed) == 1 else (None, None, left)
    if not isinstance(old, Formula) or not isinstance(new, Formula) or not same_lead(old, new):
        return False
    is_worked_out = not unknowns(subtract(old, new, claim.budget)) and len(link.left.parts) > len(link.right.parts)
    return _is_polynomial(old) and _is_polynomial(new) and (is_worked_out or (is_said and is_product(written)))


def is_product(node: Node) -> bool:
    return isinstance(core(node), Product | Power) and Side(node).has(Sum)


def is_expanded(side: Side) -> bool:
    """Whether no sum stands inside a product, power or quotient."""
    return not any(isinstance(part, Sum) and len(part.operands) > 1 for part in side.parts[1:])


def same_lead(left: Scalar, right: Scalar) -> bool:
    """Polynomials of degree two or more whose highest terms agree are seldom an equation to solve."""
    first, second = parts(left)[0], parts(right)[0]
    differing = Formula({monomial: c for monomial, c in first.items() if second.get(monomial) != c}, UNIT)
    return degree(left) > max(1, degree(differing))
