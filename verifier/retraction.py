"""A slip is retracted when the response says that it slipped and then gives the right value."""

from fractions import Fraction

from ..grammar.limits import LimitError
from ..grammar.nodes import Statement
from .algebra import UndefinedError, UnsupportedError
from .arrays import unknowns_of
from .context import Context
from .findings import Judged
from .kernel import HOLDS, decide

_SOON = 400
"""Characters within which an admission is taken to be about a slip, and a number to be its mending."""


def forget_what_is_taken_back(statement: Statement, context: Context) -> None:
    """After "wait, that is wrong", the response no longer stands on its last slip."""
    for fact in context.facts.all[-6:]:
        if fact.flawed and fact.statement:
            admission = context.cues.correction_after(fact.statement.end, _SOON)
            if admission is not None and admission < statement.start:
                context.facts.withdraw_from(fact)
                return


def mark_retractions(context: Context) -> None:
    for index, slip in enumerate(context.judged):
        if slip.finding.status == "refuted" and _is_mended(slip, context.judged[index + 1 : index + 200], context):
            slip.finding.status = "retracted"


def _is_mended(slip: Judged, later: list[Judged], context: Context) -> bool:
    cues, expected = context.cues, slip.finding.expected
    later = [each for each in later if each.statement is not slip.statement]
    for redone in later:
        if redone.finding.status == "proved" and _redoes(redone, slip) and len(redone.sides) == 2:
            start = max(slip.end, redone.start - _SOON)
            if cues.correction_after(start, redone.end + _SOON // 2 - start) is not None:
                return True
    admission = cues.correction_after(slip.end, _SOON)
    if admission is None:
        return False
    soon = [each for each in later if admission <= each.start <= admission + _SOON]
    unknowns = unknowns_of(slip.sides[0].value) | unknowns_of(slip.sides[-1].value)
    if (unknowns and not isinstance(expected, Fraction)) or slip.finding.counterexample:
        return any(
            (each.finding.status == "proved" and unknowns_of(each.sides[0].value) & unknowns)
            or _same_value(each, slip, context)
            for each in soon
        )
    values = [context.value(mention) for mention in context.derivation.mentions(admission, admission + _SOON)[:3]]
    values += [each.sides[-1].value for each in soon if each.finding.status in ("proved", "assumed")]
    return isinstance(expected, Fraction) and expected in values


def _same_value(redone: Judged, slip: Judged, context: Context) -> bool:
    """Whether an expression is given anew that equals the one which was rewritten wrongly."""
    wanted, given = slip.sides[0], redone.sides[-1]
    if wanted.value is None or given.value is None or wanted.node == given.node or len(redone.sides) > 1:
        return False
    try:
        return decide(wanted.value, "=", given.value, context.scope.budget) is HOLDS
    except (UndefinedError, UnsupportedError, LimitError):
        return False


def _redoes(redone: Judged, slip: Judged) -> bool:
    calculation = slip.sides[0] if not slip.sides[0].is_value else slip.sides[-1]
    return not calculation.lone_name and redone.sides[0].node == calculation.node and redone.relation != "≠"
