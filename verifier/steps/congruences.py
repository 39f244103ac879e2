"""Judges congruences. In one unknown, every residue is tried."""

import math

from ...grammar.math.nodes import Product
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import UNIT, ZERO, Scalar, is_rational_function, parts, unknowns
from ..checker.values.arrays import difference
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, HOLDS, UNKNOWN, congruent, decide
from .context import Context
from .findings import Finding, Link, assumed, proved, undecided

_MAX_RESIDUES = 1000


def judge_congruence(link: Link, context: Context) -> Finding:
    budget, node = context.scope.budget, link.statement.modulus
    gap, modulus = difference(link.left.value, link.right.value, budget), context.value(node) if node else None
    if context.quotes_question(link.statement):
        finding = assumed("given")
    else:
        finding = undecided("unsupported", "a congruence with unknowns")
    if gap is None or not isinstance(modulus, Fraction) or link.relation not in "=≡":
        return finding
    known = context.facts.knowledge(context.facts.bearing_on(unknowns(gap)))
    if congruent(substitute(gap, known.values, budget), ZERO, modulus) is HOLDS:
        return proved("congruence")
    if not _is_whole_polynomial(gap) or modulus.denominator > 1 or modulus < 1:
        return finding
    earlier = [(value, by) for value, by in context.congruences[-6:] if unknowns(value) == unknowns(gap)]
    context.congruences.append((gap, modulus))
    period = math.lcm(modulus.numerator, *[by.numerator for _, by in earlier])
    if period > _MAX_RESIDUES:
        return finding

    def holds(value: Scalar, by: Fraction, residue: int) -> bool:
        return congruent(substitute(value, dict.fromkeys(unknowns(gap), Fraction(residue)), budget), ZERO, by) is HOLDS

    left = [residue for residue in range(period) if all(holds(value, by, residue) for value, by in earlier)]
    if left and all(holds(gap, modulus, residue) for residue in left):
        return proved("congruence")
    is_new = all(math.gcd(modulus.numerator, by.numerator) == 1 for _, by in earlier)
    return assumed("premise") if is_new else finding


def _is_whole_polynomial(value: Scalar) -> bool:
    top, bottom = parts(value)
    whole = all(coefficient.denominator == 1 for coefficient in top.values())
    return whole and bottom == UNIT and is_rational_function(value) and len(unknowns(value)) == 1


def ends_in_modulus(link: Link, context: Context) -> bool:
    """`27 = 3 mod 8` is a congruence."""
    node = link.right.node
    is_mod = isinstance(node, Product) and node.operators[-1] == "mod"
    return is_mod and link.relation == "=" and link.left.value != link.right.value and not link.left.has(Product)


def closed_congruence(link: Link, context: Context) -> Finding:
    left, right, node = link.left.value, link.right.value, link.statement.modulus
    if node is None and isinstance(link.right.node, Product) and link.right.node.operators[-1] == "mod":
        node = link.right.node.operands[-1]
    modulus = context.value(node) if node else None
    if left is None or right is None or link.relation not in "=≡":
        return undecided("unsupported", "not a congruence between numbers")
    if decide(left, "=", right, context.scope.budget) is HOLDS:
        return proved("arithmetic")
    outcome = UNKNOWN if modulus is None else congruent(left, right, modulus)
    if outcome is FAILS and not link.doubtful and isinstance(left, Fraction) and isinstance(modulus, Fraction):
        return Finding("refuted", "congruence", left % modulus, right)
    return proved("congruence") if outcome is HOLDS else undecided("unsupported", "no whole-number modulus decides it")


def divides(link: Link) -> Finding:
    outcome = UNKNOWN
    if link.left.value is not None and link.right.value is not None:
        outcome = congruent(link.right.value, Fraction(0), link.left.value)
    return proved("congruence") if outcome is HOLDS else undecided("unsupported", "the bar may not mean 'divides'")
