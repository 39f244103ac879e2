"""Judges a congruence that has unknowns. In one unknown, every residue is tried."""

import math
from fractions import Fraction

from .algebra import UNIT, ZERO, Scalar, is_rational_function, parts, unknowns
from .arrays import difference
from .context import Context
from .findings import Finding, Link, assumed, proved, undecided
from .functions import substitute
from .kernel import HOLDS, congruent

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
    period = math.lcm(modulus.numerator, *(by.numerator for _, by in earlier))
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
