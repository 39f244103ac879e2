"""Judges an inequality that the facts do not entail."""

from contextlib import suppress

from ...grammar.math.nodes import Name
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import (
    UNIT,
    Scalar,
    UnsupportedError,
    degree,
    is_rational_function,
    parts,
    proportional,
    unknowns,
)
from ..checker.values.kernel import FAILS, HOLDS
from ..search.entailment import Condition, entails
from .claims import Claim
from .findings import Finding, assumed, proved, undecided
from .subjects.regions import outside, solutions

ORDERS = frozenset("<≤>≥")


def inequality(claim: Claim) -> Finding:
    """It is a new condition, unless it is said to come from the inequality before it."""
    previous = claim.previous()
    if previous is None or claim.statement.mood != "asserted":
        return assumed("condition")
    fact, source = previous
    alike = fact.relation in ORDERS and fact.unknowns == claim.unknowns
    single = len(source.relations) == len(claim.statement.relations) == 1
    # With no words between them, `x < 5` under `-2x < -10` is its solution, but under `x > 0` a second condition.
    in_sequence = source.displayed or claim.cues.concludes(source, claim.statement)
    solves = in_sequence and claim.name and not any(isinstance(side, Name) for side in source.sides)
    said = claim.cues.says_how(source, claim.statement) or (solves and proportional(fact.value, claim.gap))
    if not (
        alike
        and single
        and said
        and claim.context.follows_directly(source)
        and claim.cues.derives(source, claim.statement)
    ):
        if (
            not unknowns(claim.rest)
            and ("=" in claim.statement.relations[: claim.link.index] or claim.cues.concludes(source, claim.statement))
            and not claim.cues.rejects(claim.statement.end)
        ):
            return undecided("conflict", "it is false at the values found so far")
        return assumed("condition")
    if len(claim.unknowns) == 1 and not (_is_linear(fact.value) and _is_linear(claim.gap)):
        with suppress(UnsupportedError):
            return _by_solutions(Condition(fact.value, fact.relation), claim)
    # x > 2.5 gives x ≥ 3 for a count, so a counterexample must be a whole number.
    linear = _is_linear(fact.value) and _is_linear(claim.gap)
    premise, claimed = Condition(fact.value, fact.relation), Condition(claim.gap, claim.relation)
    verdict = entails([premise], claimed, claim.budget, integers=linear)
    if verdict.outcome is HOLDS:
        return assumed("whole_unknowns") if linear else proved("entailment")
    if verdict.outcome is FAILS and linear and len(claim.unknowns) == 1:
        note = "this meets the inequality before it"
        return Finding("refuted", "entailment", counterexample=verdict.counterexample, note=note)
    return undecided("not_entailed", "it could not be shown to follow from the inequality before it")


def _by_solutions(premise: Condition, claim: Claim) -> Finding:
    """`x² > 4` has the branches `x < -2` and `x > 2`, and `|3k| ≤ 100` gives `|k| ≤ 33` for whole numbers."""
    before, after = solutions(premise, claim.budget), solutions(Condition(claim.gap, claim.relation), claim.budget)
    lost = outside(before, after, whole=True)
    if outside(before, after) is None:
        return proved("entailment")
    if lost is None and parts(premise.value)[1] == UNIT and outside(after, before, whole=True) is None:
        return assumed("whole_unknowns")
    shares_an_end = any(claim.context.equal(one, other) for one in before.ends for other in after.ends)
    is_listed = any(claim.cues.joins(claim.statement, each) for each in claim.context.upcoming(1))
    if shares_an_end and outside(after, before) is None and (is_listed or "positive" in claim.context.words):
        return assumed("root")
    extra = outside(after, before, whole=True)
    is_bound = not all(proportional(fact.value, premise.value) for fact in claim.facts)
    is_bound |= not claim.name and degree(claim.gap) < degree(premise.value)  # It may be about one factor.
    if extra is None or is_bound or parts(premise.value)[1] != UNIT or not isinstance(lost, Fraction) or lost <= 0:
        return undecided("not_entailed", "it could not be shown to follow from the inequality before it")
    note = "this meets the inequality before it"
    return Finding("refuted", "entailment", counterexample=dict.fromkeys(claim.unknowns, lost), note=note)


def _is_linear(value: Scalar) -> bool:
    return is_rational_function(value) and degree(value) == 1 and parts(value)[1] == UNIT
