"""Judges an inequality that the facts do not entail."""

from ...grammar.math.nodes import Name
from ..checker.values.algebra import UNIT, Scalar, degree, is_rational_function, parts, proportional, unknowns
from ..checker.values.kernel import FAILS, HOLDS
from ..search.entailment import Condition, entails
from .claims import Claim
from .findings import Finding, assumed, proved, undecided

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
            and (claim.link.index > 0 or claim.cues.concludes(source, claim.statement))
            and not claim.cues.rejects(claim.statement.end)
        ):
            return undecided("conflict", "it is false at the values found so far")
        return assumed("condition")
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


def _is_linear(value: Scalar) -> bool:
    return is_rational_function(value) and degree(value) == 1 and parts(value)[1] == UNIT
