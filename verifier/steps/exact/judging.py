"""Judges one link of an exact derivation. No premise is taken on trust.

A link that is neither shown to hold nor a definition, a goal or a failed test is refuted or undecided.
"""

import re
from contextlib import suppress
from itertools import combinations
from typing import TYPE_CHECKING

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Call, Either, Listing, Statement
from ...checker.values.algebra import Scalar, UndefinedError
from ...checker.values.arrays import Array, Value, difference, unknowns_of
from ...checker.values.evaluation import Reading
from ...checker.values.kernel import FAILS, HOLDS, UNKNOWN
from ...search.entailment import identical
from ..arithmetic import judge_arithmetic
from ..burden.belief import not_believed
from ..burden.charge import Charge
from ..burden.scope import out_of_scope
from ..burden.stage import under_burden
from ..findings import FRAGMENT, Finding, Link, assumed, proved, undecided
from ..moods import is_used
from .terms import TROUBLES, Term

if TYPE_CHECKING:
    from .walker import Walker

_ANSWERS_NO = re.compile(r"[^\w?]*+(?:\\[a-z]+\W*+)*+no\b", re.IGNORECASE)
_WORD = re.compile(r"(?<![\\A-Za-z])[a-z]{2}")
_WORDS_BEFORE = re.compile(r"[A-Za-z]+ [a-z]+[ $\\(]*\Z")
_VERB_BEFORE = re.compile(r"[a-z]s[ $\\(]+\Z")
_ANY_INDEX = re.compile(r".+_\W*[ijk]\b.*")
_COMBINES_EQUATIONS = re.compile(r"(?:[-+− ]*+(?:[0-9]+ ?[*×·]? ?)?\([1-9]\)(?: ?[*×·/] ?[0-9]+)?){2,6}")


def judge_expression(statement: Statement, term: Term, walker: "Walker") -> Finding:
    is_title = term.trouble and any(a <= statement.start < b for _, (a, b), *_ in walker.derivation.cells[:50])
    if is_title or _names_a_set(term):
        return assumed("expression")
    if _COMBINES_EQUATIONS.fullmatch(walker.text, statement.start, statement.end):
        return assumed("row_operation")
    try:
        return _unreadable(term, term.trouble) if term.trouble else walker.hints.rule_on_expression(statement, term)
    except TROUBLES as trouble:
        return _unreadable(term, trouble)


def judge_link(link: Link, walker: "Walker") -> Finding:
    finding = _judged(link, walker)
    if finding.status == "refuted" or (finding.rule == "fragment" and walker.outcome(link) is FAILS):
        finding = _in_mood(finding, link, walker)
    is_amid_words = _WORDS_BEFORE.search(walker.text[max(0, link.statement.start - 30) : link.statement.start])
    is_governed = is_amid_words or _VERB_BEFORE.search(
        walker.text[max(0, link.statement.start - 9) : link.statement.start]
    )
    is_of_a_variable = getattr(link.left.lone_name, "text", "") in ("x", "y", "z") and not link.right.names
    if finding.status == "refuted" and is_governed and is_of_a_variable and len(link.statement.sides) == 2:
        return undecided("fragment", FRAGMENT)  # "It is zero at x = 2" does not say that x is 2.
    is_plain = finding.rule in ("arithmetic", "comparison") and not link.left.names and not link.right.names
    if finding.status != "refuted" or not is_plain or walker.chain.is_titled:
        return finding
    # Arithmetic amid words bears the same burden as in any other task. Elsewhere "no" or ✗ is said of the point.
    if _WORD.search(walker.text, link.left.node.end, link.right.node.start) and not link.statement.continues:
        return under_burden(finding, link, walker.context)
    charge = Charge(finding, link, walker.context)
    return out_of_scope(charge) or (is_amid_words and not_believed(charge)) or finding


def _judged(link: Link, walker: "Walker") -> Finding:
    left, right = walker.chain.terms[link.index : link.index + 2]
    try:
        if defined := walker.definitions.of_function(link):
            return defined
        if link.relation == "∈" and left.names and not left.trouble and _names_a_set(right):
            return assumed("condition")
        if trouble := left.trouble or right.trouble:
            is_given_a_value = left.trouble and not left.names and link.relation == "=" and right.is_value
            if isinstance(trouble, UndefinedError) and is_given_a_value and not link.doubtful:
                return Finding("refuted", "arithmetic", f"no value: {trouble}", right.value)
            return _unreadable(left if left.trouble else right, trouble)
        return walker.hints.rule_on(link) or walker.definitions.of_name(link) or compared(link, walker)
    except TROUBLES as later_trouble:
        return _unreadable(left, later_trouble)


def compared(link: Link, walker: "Walker") -> Finding:
    left, right = walker.chain.terms[link.index : link.index + 2]
    if not left.names and not right.names and not any(isinstance(term.value, Array) for term in (left, right)):
        return judge_arithmetic(link, walker.context)
    rule = {"=": "substitution" if left.names or right.names else "arithmetic", "≈": "approximation"}.get(
        link.relation, "comparison"
    )
    outcome = UNKNOWN if link.statement.modulus else walker.outcome(link)
    open_names, variables = unknowns_of(left.settled) | unknowns_of(right.settled), walker.hints.variables
    if outcome is HOLDS:
        return proved("identity" if open_names else rule)
    if link.relation == "=" and _holds_in_another_reading(link, walker):
        return proved("other_reading")
    if outcome is FAILS:
        swapped = left.is_value and not right.is_value and not right.names and not link.index
        expected, found = (right.settled, left.settled) if swapped else (left.settled, right.settled)
        if link.relation not in "=≈":
            return Finding("refuted", rule, f"left {link.relation} right", Array(_entries(expected, found)))
        is_given = left.lone_name and left.lone_name.text not in walker.definitions.origins
        return Finding("refuted", "given" if is_given and not unknowns_of(left.value) else rule, expected, found)
    if open_names and open_names <= variables:
        return _as_identity(link, left, right, walker)
    if open_names - variables and _is_general(link, walker):
        return assumed("condition")
    names = ", ".join(sorted(open_names - variables))
    return undecided("unsupported", f"nothing says what {names} stands for" if names else "the sides differ in shape")


def _is_general(link: Link, walker: "Walker") -> bool:
    """`λᵢ ≥ 0` and `u × v = u₁v₂ - u₂v₁` say how to go about it, and compute nothing."""
    left, right = link.left, link.right
    names = [name.text for name in left.names + right.names]
    if any(number.value > 2 for number in left.numbers + right.numbers):
        return False
    if any(map(_ANY_INDEX.fullmatch, names)) or any(name.worded for name in left.names + right.names):
        return True
    is_identity = link.relation == "=" and unknowns_of(left.value) == unknowns_of(right.value)
    return all(map(walker.is_free, names)) and not is_identity and (len(names) > 1 or link.relation != "=")


def _holds_in_another_reading(link: Link, walker: "Walker") -> bool:
    notation, sides = walker.notation, [side for side in (link.left, link.right) if side.has(Either)]
    others = [notation.settled(notation.evaluate(side.node, Reading(other=True)), walker.case) for side in sides]
    values = (*walker.settled_sides(link), *others)
    return any(walker.equal(first, second) for first, second in combinations(values, 2))


def _as_identity(link: Link, left: Term, right: Term, walker: "Walker") -> Finding:
    gap = difference(left.settled, right.settled, walker.budget)
    if gap is None or link.relation not in "=≠":
        return assumed("condition") if gap is not None else undecided("unsupported", "the sides differ in shape")
    outcome, values = identical(gap, walker.budget)
    if outcome is UNKNOWN:
        return undecided("unsupported", "the two sides could not be compared")
    if (outcome is HOLDS) == (link.relation == "="):
        return proved("identity")
    return Finding("refuted", "identity", left.settled, right.settled, values)


def _in_mood(finding: Finding, link: Link, walker: "Walker") -> Finding:
    """A false link is excused only where the response itself does not stand on it."""
    statement, cues = link.statement, walker.cues
    fails = statement.mood == "denied" or cues.fails(statement.end)
    is_open = statement.mood != "asserted" or cues.demands(statement.start)
    with suppress(*TROUBLES):
        is_whole = link.is_last or statement.relations[link.index + 1] == link.relation
        is_whole &= statement.mood == "asked" or link.right.is_value == link.left.is_value or not link.index
        if is_whole and (fails or (is_open and not cues.affirms(statement.end))) and walker.hints.is_test(link):
            return assumed("test")
    in_words = statement.mood != "asserted" and cues.fails(statement.end) and not cues.marks_failure(statement.end)
    in_words &= not _ANSWERS_NO.match(walker.text, statement.end)
    if in_words and link.is_last and not (link.right.is_value and is_used(link, walker.context)):
        return assumed("supposition")
    return undecided("fragment", FRAGMENT) if link.doubtful else finding


def _entries(*values: Value | None) -> tuple[Scalar, ...]:
    parts = (value.entries if isinstance(value, Array) else (value,) for value in values)
    return tuple(entry for part in parts for entry in part if isinstance(entry, Scalar))


def _names_a_set(term: Term) -> bool:
    """`ℝ³` and `[0, 1]`."""
    is_interval = isinstance(term.node, Listing) and [each.value for each in term.numbers] == [0, 1]
    return is_interval or any(isinstance(part, Call) and part.function == "reals" for part in term.parts)


def _unreadable(term: Term, trouble: Exception) -> Finding:
    if isinstance(trouble, LimitError) or (term.unread or "").startswith("past the limit"):
        return undecided("limit", str(trouble))
    return undecided("unread" if term.unread else "unsupported", str(trouble))
