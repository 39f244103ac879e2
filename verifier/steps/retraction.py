"""A slip is retracted when the response says that it slipped, and then corrects or abandons that work."""

from typing import Final

from ...grammar.english.stance import thinks_aloud
from ...grammar.limits import LimitError
from ...grammar.math.nodes import Statement, core, literal
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import Scalar, UndefinedError, UnsupportedError, spell
from ..checker.values.arrays import Value, unknowns_of
from ..checker.values.kernel import HOLDS, decide
from .context import Context
from .findings import Judged, undecided

_SOON: Final = 400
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
        if slip.finding.status == "refuted":
            later = context.judged[index + 1 : index + 200]
            mended_at = _mending(slip, later, context)
            if mended_at is None:
                is_retracted = _is_abandoned(slip, later, context)
            else:
                is_retracted = not _is_still_used(slip, [each for each in later if each.start > mended_at], context)
            if is_retracted:
                slip.finding.status = "retracted"
            elif thinks_aloud(context.derivation.text, slip.start) and _is_doubted(slip, later, context):
                slip.finding = undecided("fragment", "false, but the response goes on to doubt it or to redo it")


def _is_doubted(slip: Judged, later: list[Judged], context: Context) -> bool:
    """Thinking seldom says which of its steps was wrong. It stops short, or works the same thing out again."""
    if slip.sides[-1].value in _concluded(slip, context):
        return False
    if context.cues.correction_after(slip.statement.end, _SOON // 8) is not None:
        return True
    return any(each.finding.status == "proved" and len(each.sides) == 2 and _redoes(each, slip) for each in later)


def _is_abandoned(slip: Judged, later: list[Judged], context: Context) -> bool:
    """Whether all that was made from the slip ends at an admission, after which the work goes on without it."""
    false = slip.sides[0] if slip.sides[0].is_value and not slip.sides[-1].is_value else slip.sides[-1]
    if not isinstance(false.value, Scalar) or unknowns_of(false.value) or false.value == slip.finding.expected:
        return False
    tainted, last = {spell(false.value, exact=True)}, slip.end

    def is_tainted(value: Value | None) -> bool:
        return isinstance(value, Scalar) and spell(value, exact=True) in tainted

    for each in [each for each in later if each.start - slip.end < 10 * _SOON]:
        first, result = each.sides[0], each.sides[-1].value
        if is_tainted(result) or is_tainted(first.value) or any(is_tainted(n.value) for n in first.numbers):
            if each.start - last > _SOON:
                return False
            last = each.end
            tainted |= {spell(result, exact=True)} if isinstance(result, Scalar) and each.relation in "=≈" else set()
    admission = context.cues.correction_after(last, _SOON // 4)
    if admission is None or not any(each.start > admission and each.finding.status == "proved" for each in later):
        return False
    is_unnoticed = last == slip.end and not context.cues.owns_up(admission)  # A "wait" may be about anything.
    return not is_unnoticed and not any(map(is_tainted, _concluded(slip, context)))


def _concluded(slip: Judged, context: Context) -> list[Value | None]:
    """The numbers of the answer, and of the last words."""
    derivation, end = context.derivation, len(context.derivation.text)
    nodes = derivation.mentions(*context.answer, 3) + derivation.mentions(max(slip.end, end - _SOON // 4), end, 9)
    return [context.value(node) for node in nodes]


def _is_still_used(slip: Judged, later: list[Judged], context: Context) -> bool:
    """Whether the wrong number goes into a calculation even after the mending."""
    found = slip.sides[-1].value
    if not slip.sides[-1].is_value or found in context.question.numbers:
        return False
    for each in later:
        first = each.sides[0]
        if each.statement.mood == "asserted" and not first.is_value and any(n.value == found for n in first.numbers):
            return True
        if each.sides[-1].value == found:
            return False  # It has come about again, by another calculation.
    return False


def _mending(slip: Judged, later: list[Judged], context: Context) -> int | None:
    """Where the response admits and mends a slip, if it does."""
    cues = context.cues
    later = [each for each in later if each.statement is not slip.statement]
    for redone in later:
        if redone.finding.status == "proved" and _redoes(redone, slip) and len(redone.sides) == 2:
            start = max(slip.end, redone.start - _SOON)
            if cues.correction_after(start, redone.end + _SOON // 2 - start) is not None:
                return redone.start
    admission = cues.correction_after(core(slip.sides[-1].node).end, _SOON)
    return admission if admission is not None and _gives_right_value(slip, later, admission, context) else None


def _gives_right_value(slip: Judged, later: list[Judged], admission: int, context: Context) -> bool:
    expected = slip.finding.expected
    soon = [each for each in later if admission <= each.start <= admission + _SOON]
    unknowns = unknowns_of(slip.sides[0].value) | unknowns_of(slip.sides[-1].value)
    if (unknowns and not isinstance(expected, Fraction)) or slip.finding.counterexample:
        return any(
            (each.finding.status == "proved" and unknowns_of(each.sides[0].value) & unknowns)
            or _same_value(each, slip, context)
            for each in soon
        )
    values = [context.value(mention) for mention in context.derivation.mentions(admission, admission + _SOON, 3)]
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
    calculation = slip.sides[-1] if literal(slip.sides[0].node) else slip.sides[0]
    return not calculation.lone_name and redone.sides[0].node == calculation.node and redone.relation != "≠"
