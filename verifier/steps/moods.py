"""Only what is asserted or denied can be refuted. A supposition counts as asserted once later steps use it."""

from ...grammar.math.nodes import Number, walk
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
    if not is_false or statement.mood == "asserted" or cues.affirms(statement.end):
        return finding
    is_adopted = statement.mood == "supposed" and is_used(link, context) and not cues.rejects(statement.end)
    return finding if is_adopted else assumed("supposition")


def _is_plain(link: Link) -> bool:
    return not link.left.names and not link.right.names


def is_used(link: Link, context: Context) -> bool:
    """Whether the false result turns up again, in a later statement or in prose."""
    results = {number.value for number in link.right.numbers} if link.right.is_value else {link.right.value}
    end = link.statement.end
    later = [side for statement in context.upcoming(30) for side in statement.sides]
    later += context.derivation.mentions(end, end + 3000)
    return any(isinstance(part, Number) and part.value in results for side in later for part in walk(side))
