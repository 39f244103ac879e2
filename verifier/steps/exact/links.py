"""Judges one link of an exact derivation. No premise is taken on trust.

A link that is neither shown to hold nor a definition, a goal or a failed test is refuted or undecided.
"""

import re
from contextlib import suppress

from ....grammar.limits import LimitError
from ....grammar.math.nodes import Call, Either, Listing
from ....grammar.math.rationals import Fraction
from ...checker.values.algebra import Scalar, UndefinedError
from ...checker.values.arrays import Array, Value, difference, unknowns_of
from ...checker.values.entailment import identical
from ...checker.values.evaluation import Reading
from ...checker.values.kernel import FAILS, HOLDS, UNKNOWN
from ..findings import FRAGMENT, Finding, Link, assumed, proved, undecided
from ..moods import is_used
from ..shorthand import measures
from .comparing import estimates
from .terms import Term
from .valuing import TROUBLES, Valuer

_OTHER = Reading(other=True)
_ANSWERS_NO = re.compile(r"[^\w?]*+(?:\\[a-z]+\W*+)*+no\b", re.IGNORECASE)
_ANY_INDEX = re.compile(r".+_\W*[ijk]\b.*")


class LinkJudge(Valuer):
    def rule_on(self, link: Link) -> Finding | None:
        """The task's own finding on a link, before the general rules."""
        return None

    def is_test(self, link: Link) -> bool:
        """Whether a link compares what the problem asks to have compared, and so may rightly come out false."""
        return False

    def _judge(self, link: Link, left: Term, right: Term) -> Finding:
        try:
            if defined := self.definitions.of_function(link, self):
                return defined
            if link.relation == "∈" and left.names and not left.trouble and names_a_set(right):
                return assumed("condition")
            if trouble := left.trouble or right.trouble:
                return self._without_value(link, left if left.trouble else right, trouble)
            return self.rule_on(link) or self.definitions.of_name(link, self) or self.compared(link)
        except TROUBLES as later_trouble:
            return unreadable(left, later_trouble)

    def _without_value(self, link: Link, term: Term, trouble: Exception) -> Finding:
        given_a_value = term is link.left and not term.names and link.relation == "=" and link.right.is_value
        if isinstance(trouble, UndefinedError) and given_a_value and not link.doubtful:
            return Finding("refuted", "arithmetic", f"no value: {trouble}", link.right.value)
        return unreadable(term, trouble)

    def compared(self, link: Link) -> Finding:
        left, right = self.chain.terms[link.index : link.index + 2]
        named = bool(left.names or right.names) or any(map(self._calls_a_function, (left, right)))
        rule = "comparison" if link.relation not in "=≈" else "substitution" if named else "arithmetic"
        rule = "approximation" if link.relation == "≈" else rule
        outcome = UNKNOWN if link.statement.modulus else self.outcome(link)
        open_names = unknowns_of(left.settled) | unknowns_of(right.settled)
        if outcome is HOLDS:
            return proved("identity" if open_names else rule)
        if self._holds_in_another_reading(link):
            return proved("other_reading")
        if left.units and right.units and left.units[-1] != right.units[-1] and link.relation == "=":
            holds = self.equal(*(self.evaluate(term.node, Reading(units=True)) for term in (left, right)))
            if holds or (left.is_value and right.is_value and not (measures(left) and measures(right))):
                return proved("unit_conversion") if holds else undecided("fragment", "the sides count different things")
        if (
            link.relation == "≈"
            and outcome is UNKNOWN
            and estimates(left.settled or Fraction(0), right.settled or Fraction(0))
        ):
            return assumed("estimate")
        if outcome is FAILS:
            swapped = left.is_value and not right.is_value and not right.names and not link.index
            expected, found = (right.settled, left.settled) if swapped else (left.settled, right.settled)
            if link.relation in "=≈":
                return Finding("refuted", "given" if self._is_given(left) else rule, expected, found)
            return Finding("refuted", rule, f"left {link.relation} right", Array(_entries(expected, found)))
        if open_names and open_names <= self.variables:
            return self._as_identity(link, left, right)
        if open_names - self.variables and self._is_general(link):
            return assumed("condition")
        names = ", ".join(sorted(open_names - self.variables))
        return undecided(
            "unsupported", f"nothing says what {names} stands for" if names else "the sides differ in shape"
        )

    def _is_general(self, link: Link) -> bool:
        """`λᵢ ≥ 0` and `u × v = u₁v₂ - u₂v₁` say how to go about it, and compute nothing."""
        left, right = link.left, link.right
        names = [name.text for name in left.names + right.names]
        if any(number.value > 2 for number in left.numbers + right.numbers):
            return False
        if any(map(_ANY_INDEX.fullmatch, names)) or any(name.worded for name in left.names + right.names):
            return True
        if not all(map(self.is_free, names)):
            return False
        is_identity = link.relation == "=" and unknowns_of(left.value) == unknowns_of(right.value)
        return not is_identity and (len(names) > 1 or link.relation != "=")

    def _calls_a_function(self, term: Term) -> bool:
        return term.has(Call) and any(getattr(part, "function", None) in self.scope.functions for part in term.parts)

    def _is_given(self, term: Term) -> bool:
        name = term.lone_name
        return name is not None and name.text not in self.definitions.values and not unknowns_of(term.value)

    def _holds_in_another_reading(self, link: Link) -> bool:
        if not (link.left.has(Either) or link.right.has(Either)) or link.relation != "=":
            return False
        lefts, rights = (
            [self.settled(value, self.meaning) for value in (side.value, self.evaluate(side.node, _OTHER))]
            for side in (link.left, link.right)
        )
        return any(self.equal(left, right) for left in lefts for right in rights)

    def _as_identity(self, link: Link, left: Term, right: Term) -> Finding:
        gap = difference(left.settled, right.settled, self.budget)
        if gap is None or link.relation not in "=≠":
            return assumed("condition") if gap is not None else undecided("unsupported", "the sides differ in shape")
        outcome, values = identical(gap, self.budget)
        if outcome is UNKNOWN:
            return undecided("unsupported", "the two sides could not be compared")
        if (outcome is HOLDS) == (link.relation == "="):
            return proved("identity")
        return Finding("refuted", "identity", left.settled, right.settled, values)

    def _in_mood(self, finding: Finding, link: Link) -> Finding:
        """A false link is excused only where the response itself does not stand on it."""
        statement, cues = link.statement, self.cues
        if finding.status != "refuted":
            return finding
        fails = statement.mood == "denied" or cues.fails(statement.end)
        is_open = statement.mood != "asserted" or cues.demands(statement.start)
        with suppress(*TROUBLES):
            is_whole = link.is_last or statement.relations[link.index + 1] == link.relation
            is_whole &= statement.mood == "asked" or link.right.is_value == link.left.is_value or not link.index
            if is_whole and (fails or (is_open and not cues.affirms(statement.end))) and self.is_test(link):
                return assumed("test")
        in_words = statement.mood != "asserted" and cues.fails(statement.end) and not cues.marks_failure(statement.end)
        in_words &= not _ANSWERS_NO.match(self.text, statement.end)
        if in_words and link.is_last and not (link.right.is_value and is_used(link, self.context)):
            return assumed("supposition")
        return undecided("fragment", FRAGMENT) if link.doubtful else finding


def _entries(*values: Value | None) -> tuple[Scalar, ...]:
    parts = (value.entries if isinstance(value, Array) else (value,) for value in values)
    return tuple(entry for part in parts for entry in part if isinstance(entry, Scalar))


def names_a_set(term: Term) -> bool:
    """`ℝ³` and `[0, 1]`."""
    is_interval = isinstance(term.node, Listing) and [each.value for each in term.numbers] == [0, 1]
    return is_interval or any(isinstance(part, Call) and part.function == "reals" for part in term.parts)


def unreadable(term: Term, trouble: Exception) -> Finding:
    if isinstance(trouble, LimitError) or (term.unread or "").startswith("past the limit"):
        return undecided("limit", str(trouble))
    return undecided("unread" if term.unread else "unsupported", str(trouble))
