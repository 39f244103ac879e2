"""Only what is asserted or denied can be refuted. A supposition counts as asserted once later steps use it."""

from ...grammar.math.nodes import Number, walk
from ...grammar.math.rationals import Fraction
from .context import Context
from .findings import Finding, Link, assumed, proved, undecided


def in_mood(finding: Finding, link: Link, context: Context) -> Finding:
    """The finding on a link, once its statement's mood is taken into account."""
    statement, cues = link.statement, context.cues
    is_false = finding.status == "refuted" or (finding.rule == "fragment" and link.left.is_value)
    if statement.mood == "denied":
        if is_false and (link.is_last or not link.right.is_value):
            if link.relation == "=" and not link.left.is_value and cues.calls_it_a_miss(statement.end):
                return undecided("fragment", "false, but the response may be saying so")
            return proved("denial") if _is_plain(link) else assumed("supposition")
        if finding.status == "proved" and _is_plain(link) and len(statement.relations) == 1:
            exact = finding.rule in ("arithmetic", "comparison")
            if exact and cues.calls_false(statement):
                return Finding("refuted", "denial", "a false statement", "a true one")
        return finding
    if not is_false:
        return finding
    if statement.mood != "asserted" and not cues.affirms(statement.end):
        return finding if is_used(link, context) and not cues.rejects(statement.end) else assumed("supposition")
    if link.is_last and _is_tested(link, context):
        return assumed("supposition")
    if link.relation in "<≤>≥" and cues.rejects(statement.end):
        return undecided("fragment", "false, but the response may be saying so")
    if (
        link.is_last
        and link.right.is_value
        and _is_plain(link)
        and cues.rejects_at_once(statement.end)
        and not is_used(link, context)
    ):
        return undecided("fragment", "false, but the response may be saying so")
    return finding


def _is_plain(link: Link) -> bool:
    return not link.left.names and not link.right.names


def is_used(link: Link, context: Context) -> bool:
    """Whether the false result turns up again, in a later statement or in prose."""
    results = {number.value for number in link.right.numbers} if link.right.is_value else {link.right.value}
    end = link.statement.end
    later = [side for statement in context.upcoming(30) for side in statement.sides]
    later += context.derivation.mentions(end, end + 3000)
    return any(isinstance(part, Number) and part.value in results for side in later for part in walk(side))


def _is_tested(link: Link, context: Context) -> bool:
    """`2(2) + 1 = 7`, then `5 = 7`, which is false: the first was a trial, and its sides were worked out."""
    values = link.left.value, link.right.value
    if not all(isinstance(value, Fraction) for value in values) or link.index:
        return False
    for later in context.upcoming(4):
        if not later.relations or (context.value(later.sides[0]), context.value(later.sides[-1])) != values:
            return False
        if later.mood == "denied" or "≠" in later.relations or context.cues.rejects(later.end):
            return True
    return False
