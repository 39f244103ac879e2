"""Whether the response believes a false link. It may quote, test or derive one on purpose."""

import re

from ....grammar.math.nodes import is_value
from ....grammar.math.rationals import Fraction
from ...checker.values.arrays import difference
from ..findings import Finding, undecided
from .charge import Charge

_TYPESET = re.compile(r"(?:\\[([]|\$)\s*\Z")


def not_believed(charge: Charge) -> Finding | None:
    context, statement = charge.context, charge.statement
    if charge.finding.rule == "denial":  # After "since 3 + 4 = 7", what is called false is something else.
        is_about_it = not charge.is_thinking and not charge.sentence.gives_as_reason()
        return None if is_about_it else undecided("fragment", "true, and the denial may be about something else")
    if context.cues.affirms(statement.end) and not charge.is_thinking:
        return None
    if context.quotes_question(statement) or _is_shown_to_fail(charge) or _is_rejected(charge):
        return undecided("fragment", "false, but the response may be saying so")
    if not _is_put_forward(charge) or (charge.is_thinking and not _is_settled(charge)):
        return undecided("fragment", "false, but nothing shows that the response believes it")
    return None


def _is_shown_to_fail(charge: Charge) -> bool:
    """`2(5) + 1 = 13`, then `11 = 13`: the sides are worked out until anyone can see that they differ."""
    context, link = charge.context, charge.link
    if not charge.is_last or link.index:
        return False
    gap = difference(link.left.value, link.right.value, context.scope.budget)
    for later in context.upcoming(4):
        first, last = context.value(later.sides[0]), context.value(later.sides[-1])
        if not later.relations or gap is None:
            return False
        is_plain = later.relations != ("=",) or (is_value(later.sides[0]) and is_value(later.sides[-1]))
        if is_plain and isinstance(first, Fraction) and isinstance(last, Fraction) and first != last:
            return charge.has_unknowns or (first, last) == (link.left.value, link.right.value)
        if not context.equal(gap, difference(first, last, context.scope.budget)):
            return False
    return False


def _is_rejected(charge: Charge) -> bool:
    """The less a link is like a plain calculation, the further off the words that reject it may be."""
    context, right, end, cues = charge.context, charge.right, charge.close, charge.context.cues
    if not charge.is_last:
        return False
    if charge.has_unknowns and charge.is_first:
        return cues.rejects_at_once(end) if charge.is_derived else cues.rejects(end) or cues.fails(end)
    is_target = right.is_value and charge.is_first and right.value in context.question.numbers
    if is_target or not charge.is_equation:
        return cues.rejects(end) or (cues.fails(end) and not charge.sentence.gives_as_reason())
    is_trial = charge.is_first and not right.is_value and charge.sentence.is_failed_test()
    return is_trial or (cues.rejects_at_once(end) and not charge.is_carried)


def _is_put_forward(charge: Charge) -> bool:
    sentence, link, right = charge.sentence, charge.link, charge.right
    stance, is_chain = sentence.stance(), len(charge.statement.sides) > 2 or charge.statement.continues
    if link.relation in "<≤>≥" and not charge.has_unknowns:  # A comparison of numbers is most often a test.
        is_plain = not sentence.may_be_a_test() and not sentence.is_foreign()
        return stance == "asserts" and (is_plain or sentence.gives_as_reason())
    if charge.has_unknowns and charge.finding.premises:
        return is_chain or stance != "disowns"
    if charge.has_unknowns:
        return is_chain or (stance == "asserts" and not sentence.is_foreign())
    if stance == "disowns":
        return (charge.is_carried or is_chain) and not sentence.is_contrasted()
    if is_chain or charge.is_carried or ((right.units or stance == "asserts") and not sentence.is_foreign()):
        return True
    return charge.true_value_recurs and not sentence.is_contrasted()


def _is_settled(charge: Charge) -> bool:
    """Thinking jots, guesses and tries things out. Only a finished calculation that goes wrong is held against it."""
    left, right, statement = charge.left, charge.right, charge.statement
    if not charge.is_equation or statement.mood != "asserted":
        return False
    if charge.has_unknowns:
        is_chain = len(statement.sides) > 2 or statement.continues
        return (is_chain or charge.follows_its_premise) and not charge.context.cues.rejects(charge.close)
    if _TYPESET.search(charge.text, max(0, statement.start - 12), statement.start) or left.units + right.units:
        return True
    if not isinstance(left.value, Fraction) or not isinstance(right.value, Fraction):
        return len(statement.sides) > 2 or statement.continues
    return charge.looks_like_a_slip or (charge.is_carried and charge.sentence.is_whole_clause()) or charge.is_undone
