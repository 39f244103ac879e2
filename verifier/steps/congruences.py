"""Judges congruences. Every residue of their unknowns is tried."""

import math
from itertools import product
from typing import Final

from ...grammar.math.nodes import Power, Product
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import UNIT, ZERO, Formula, Scalar, degree, is_rational_function, is_zero, parts, unknowns
from ..checker.values.arrays import Value, difference
from ..checker.values.budget import Budget, bits
from ..checker.values.functions import substitute
from ..checker.values.kernel import FAILS, HOLDS, UNKNOWN, congruent, decide
from ..checker.values.solutions import divided
from .context import Context
from .findings import Finding, Link, Side, assumed, proved, undecided

_MAX_RESIDUES: Final = 1000


def judge_congruence(link: Link, context: Context) -> Finding:
    budget, node = context.scope.budget, link.statement.modulus
    gap, modulus = difference(link.left.value, link.right.value, budget), context.value(node) if node else None
    if link.relation == "∣" and isinstance(link.right.value, Scalar):
        gap, modulus = link.right.value, link.left.value
    if context.quotes_question(link.statement):
        finding = assumed("given")
    else:
        finding = undecided("unsupported", "a congruence with unknowns")
    if link.relation in "∤≢" or (node is None and link.left.lone_name and link.right.is_value and link.relation == "≡"):
        return assumed("condition")
    if gap is None or not isinstance(modulus, Scalar) or link.relation not in "=≡∣":
        return finding
    if _is_multiple(gap, modulus, budget):
        return proved("congruence")
    if isinstance(modulus, Formula):
        return _with_unknown_modulus(link, gap, modulus, context) or finding
    known = context.facts.knowledge(context.facts.bearing_on(unknowns(gap)))
    if congruent(substitute(gap, known.values, budget), ZERO, modulus) is HOLDS:
        return proved("congruence")
    if not _is_whole(gap) or not unknowns(gap) or modulus.denominator > 1 or modulus < 1:
        return assumed("condition") if link.relation == "∣" else finding
    recent = [(value, by) for value, by in context.congruences[-6:] if unknowns(value) & unknowns(gap)]
    earlier = [(value, by) for value, by in recent if isinstance(by, Fraction)]
    context.congruences.append((gap, modulus))
    period = math.lcm(modulus.numerator, *[by.numerator for _, by in earlier])
    letters = sorted(unknowns(gap).union(*[unknowns(value) for value, _ in earlier]))
    is_new = all(
        math.gcd(modulus.numerator, by.numerator) == 1 or unknowns(each) != unknowns(gap) for each, by in earlier
    )
    is_new &= len(earlier) < 2 or len(letters) == 1
    if period ** len(letters) > _MAX_RESIDUES:
        return finding if earlier else assumed("premise")

    def holds(value: Scalar, by: Fraction, residues: tuple[int, ...]) -> bool:
        point = dict(zip(letters, map(Fraction, residues), strict=True))
        return congruent(substitute(value, point, budget), ZERO, by) is HOLDS

    trials = product(range(period), repeat=len(letters))
    left = [residues for residues in trials if all(holds(value, by, residues) for value, by in earlier)]
    if left and all(holds(gap, modulus, residues) for residues in left):
        return proved("congruence")
    if (
        left
        and not any(holds(gap, modulus, residues) for residues in left)
        and _solves(link, earlier, modulus, context)
    ):
        return Finding("refuted", "congruence", note="it has no solution in common with the congruence before it")
    is_next_case = _names_a_residue(gap) and all(_names_a_residue(value) for value, _ in earlier)
    return assumed("premise") if is_new or is_next_case else finding


def _solves(link: Link, earlier: list[tuple[Scalar, Fraction]], modulus: Fraction, context: Context) -> bool:
    """Whether it is put forward as the solution of the line before it, which is the one congruence so far."""
    before = context.derivation.statements[max(0, context.position - 1)]
    if len(earlier) != 1 or earlier[0][1] % modulus or _names_a_residue(earlier[0][0]) or not before.modulus:
        return False
    is_single = len(before.relations) == len(link.statement.relations) == 1 and link.left.lone_name is not None
    return is_single and context.cues.derives(before, link.statement)


def _with_unknown_modulus(link: Link, gap: Scalar, modulus: Scalar, context: Context) -> Finding | None:
    """`n + 2` divides a polynomial just where it divides the remainder, so two such conditions can be compared."""
    budget = context.scope.budget
    known = context.facts.knowledge(context.facts.bearing_on(unknowns(gap) | unknowns(modulus))).values
    renamed = {atom: value for atom, value in known.items() if unknowns(value)}
    gap, modulus = substitute(gap, renamed, budget), substitute(modulus, renamed, budget)
    if _is_multiple(gap, modulus, budget):
        return proved("congruence")
    if link.relation != "∣" and link.right.value != ZERO:
        return None
    rest = _remainder(gap, modulus, budget)
    if not isinstance(rest, Fraction):
        return assumed("condition")
    earlier = [value for value, by in context.congruences[-6:] if context.equal(by, modulus)]
    context.congruences.append((rest, modulus))
    if any(congruent(rest, ZERO, abs(value)) is HOLDS for value in earlier if isinstance(value, Fraction)):
        return proved("congruence")
    return None if earlier else assumed("condition")


def _remainder(value: Scalar, modulus: Scalar, budget: Budget) -> Scalar | None:
    """None unless the quotient is whole wherever the unknowns are."""
    if not _is_whole(value) or not _is_whole(modulus) or is_zero(modulus):
        return None
    times, rest = divided(value, modulus, budget)
    return rest if _is_whole(times) else None


def _is_multiple(value: Scalar, modulus: Scalar, budget: Budget) -> bool:
    return is_zero(value) or _remainder(value, modulus, budget) == ZERO


def _names_a_residue(gap: Scalar) -> bool:
    return degree(gap) == 1 and all(coefficient == 1 for monomial, coefficient in parts(gap)[0].items() if monomial)


def _is_whole(value: Scalar) -> bool:
    top, bottom = parts(value)
    whole = all(coefficient.denominator == 1 for coefficient in top.values())
    return whole and bottom == UNIT and is_rational_function(value)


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
    if isinstance(modulus, Formula) and unknowns(modulus) and left != right:
        return judge_congruence(link, context)
    if left is None or right is None or link.relation not in "=≡≢":
        return undecided("unsupported", "not a congruence between numbers")
    if link.relation == "≢":
        differ = modulus is not None and congruent(left, right, modulus) is FAILS
        return proved("congruence") if differ else undecided("unsupported", "they could not be shown to differ")
    if decide(left, "=", right, context.scope.budget) is HOLDS:
        return proved("arithmetic")
    left, right = _as_residue(left, link.left, modulus), _as_residue(right, link.right, modulus)
    outcome = UNKNOWN if modulus is None else congruent(left, right, modulus)
    if outcome is FAILS and not link.doubtful and isinstance(left, Fraction) and isinstance(modulus, Fraction):
        return Finding("refuted", "congruence", left % modulus, right)
    return proved("congruence") if outcome is HOLDS else undecided("unsupported", "no whole-number modulus decides it")


def _as_residue(value: Value, side: Side, modulus: Value | None) -> Value:
    """`3^-1` is an inverse. A fraction may be one too, or a division that did not come out."""
    if not isinstance(value, Fraction) or not isinstance(modulus, Fraction) or modulus.denominator > 1 or modulus < 2:
        return value
    is_inverse = value.denominator > 1 and (side.has(Power) or side.is_value) and bits(value) + bits(modulus) < 2000
    if not is_inverse or math.gcd(value.denominator, modulus.numerator) > 1 or any(n.places for n in side.numbers):
        return value
    return Fraction(value.numerator * pow(value.denominator, -1, modulus.numerator) % modulus.numerator)


def divides(link: Link) -> Finding:
    outcome = UNKNOWN
    if link.left.value is not None and link.right.value is not None:
        outcome = congruent(link.right.value, Fraction(0), link.left.value)
    wanted = HOLDS if link.relation == "∣" else FAILS
    return proved("congruence") if outcome is wanted else undecided("unsupported", "the bar may not mean 'divides'")
