"""One column of an addition, as a response works it.

A claim is accepted if it is true of the problem, or follows from the response's own figures. So one slip is
reported once.
"""

from collections import Counter
from dataclasses import replace

from ....grammar.traces.sum_phrases import Phrase, Term
from ...checker.tasks.addition.route import Equation
from ...records import Step
from .ledger import Ledger, claim, written_sum

_READS = {
    "given": "a digit is",
    "column": "the total is",
    "digit": "write",
    "carry_in": "carry in",
    "carry_out": "carry",
}
_LAST_SCALED = 30
"""The last place at which a figure may be written with its zeros."""


class WorkedColumn:
    def __init__(self, ledger: Ledger, place: int, width: int, carry: int | None) -> None:
        self.ledger, self.place, self.width = ledger, place, width
        self.true = ledger.addends.column(place, width)
        self.base: int = 10**width
        self.scale: int = 10**place if place < _LAST_SCALED else 1
        self.is_last = place + width >= ledger.addends.width
        self.carry = self.true.carry_in if carry is None else carry
        self.added: list[int] = []
        """Its digits, as the response copied them."""
        self.total: int | None = None
        self.written: int | None = None
        self.carried: int | None = None
        self.has_carry = self.names_carry = self.is_miscopied = self.is_scaled = False
        """`has_carry`: the total includes it."""
        self.terms = (0, 0)
        """Where its last sum stands, without the result."""
        self.numbers: list[int] = []
        """Of its steps."""

    @property
    def is_begun(self) -> bool:
        return self.total is not None or self.written is not None

    @property
    def is_alone(self) -> bool:
        """It has a digit or a carry, and nothing to add to that."""
        return self.true[:3].count(0) > 1

    @property
    def carry_out(self) -> int | None:
        if self.written is not None and self.written >= self.base:
            return self.written // self.base
        is_added = self.total is not None and (self.has_carry or not self.carry)
        return self.own_total // self.base if self.carried is None and is_added else self.carried

    @property
    def own_total(self) -> int:
        """With the carry, whether or not the response has added it."""
        if self.total is None:
            return sum(self.added if len(self.added) > 1 else self.true[:2]) + self.carry
        return self.total + self.carry * (not self.has_carry)

    def accepted(self, rule: str) -> list[int]:
        true, totals = self.true, [self.own_total, self.true.total]
        if rule == "digit":
            return [each % self.base for each in totals] + totals * self.is_last
        if rule == "carry_out":
            is_all_written = self.written is not None and self.written >= self.base
            return [each // self.base for each in totals] + [0] * is_all_written
        if rule == "column":
            bare = [sum(self.added)] * (bool(self.added) and not self.names_carry)
            return totals + (bare if self.total is None else [self.total])
        return [self.carry, true.carry_in] if rule == "carry_in" else [true.top, true.bottom]

    def figure(self, value: int, rule: str) -> int:
        """Without the zeros of its place: "write 30", "carry 100"."""
        units = [1, self.scale, *[self.base, self.base * self.scale] * (rule == "carry_out")]
        plain = value // self.scale if self.is_scaled and value % self.scale == 0 else value
        return next((each for each in self.accepted(rule) for unit in units if each * unit == value), plain)

    def holds(self, rule: str, value: int) -> bool:
        return self.figure(value, rule) in self.accepted(rule)

    def record(self, step: Step, rule: str = "") -> None:
        """The checker's rules for a column have the names of the steps' own."""
        self.numbers.append(self.ledger.add(step, rule or step.rule, (self.place, self.width)))

    def claim(self, phrase: Phrase, rule: str, value: int) -> None:
        found, accepted = self.figure(value, rule), self.accepted(rule)
        accepted = accepted[2:] + accepted if rule == "digit" and found >= self.base else accepted
        self.record(claim(phrase.span, rule, f"{_READS[rule]} {found}", found, *accepted))
        if rule == "digit":
            self.written = found
        elif rule == "carry_out":
            self.carried = found
        elif rule == "carry_in":
            self.carry, self.names_carry = found, True
        elif rule == "column" and self.added and found != self.total:
            self.has_carry = found in accepted[:2] or self.names_carry
            self.total = found

    def values(self, terms: list[Term]) -> list[int]:
        """In the column's own unit: "1 hundred" is 10 among the tens, and so may 100 be."""
        values = [
            self.carry if value is None else value * 10 ** min(max(0, (unit or 0) - self.place), _LAST_SCALED)
            for value, _, unit in terms
        ]
        is_scaled = all(each % self.scale == 0 for each in values) and max(values) >= 2 * self.base
        return [each // self.scale for each in values] if is_scaled else values

    def beyond_digits(self, values: list[int]) -> list[int] | None:
        """What is added besides the column's digits; None if one of those is missing. Zeros may be left out."""
        given, own = (Counter(each for each in side if each) for side in (self.true[:2], values))
        return None if given - own else list((own - given).elements())

    def fits(self, terms: list[Term], *, may_scale: bool = False) -> bool:
        """Whether the terms are its digits, with at most a carry besides."""
        digits = [term for term in terms if not term.is_carry]
        rest = self.beyond_digits(self.values(digits) if may_scale and digits else [each.value or 0 for each in digits])
        return rest == [] or (rest == [1] and len(digits) == len(terms))

    def name_digits(self, phrase: Phrase) -> None:
        self.added = self.values([Term(each.value) for each in phrase.numbers])
        self.is_scaled = self.added != [each.value for each in phrase.numbers]
        if self._is_copied(phrase) and not self.is_miscopied:
            self.record(Step(*phrase.span, "proved", "given", f"the digits are {written_sum(self.added)}"))

    def add(self, phrase: Phrase, *, goes_on: bool, is_last: bool, is_before_carry: bool) -> None:
        """A sum that begins the column, or that `goes_on` from its total so far."""
        first, *rest = phrase.sides()
        left, earlier = self.values(first), sum(self.added) if self.total is None else self.total
        self.terms = phrase.start, phrase.numbers[-2].end if len(phrase.numbers) > 1 else phrase.start
        fresh = list(zip(first, left, strict=True))
        if not goes_on:
            self.is_miscopied &= Counter(self.added) <= Counter(left)
            self.added, self.has_carry = [], False
        elif phrase.kind == "more":
            left = [earlier, *left]
        else:
            del fresh[left.index(earlier)]
        taken = [self._take(phrase, term, value) for term, value in fresh]
        is_copied = (not is_last or self._is_copied(phrase)) and all(taken)
        for side in map(self.values, rest):
            # `9 + 5 = 4 carry 1` is a way to write 14, and so among the tens is 140.
            forms = [sum(left) * self.scale], [sum(left) - self.base * is_before_carry]
            right = [sum(left)] if side in forms else side
            read = f"{written_sum(left)} = {written_sum(right)}"
            if len(right) > 1 and sum(left) in right and sum(left) != sum(right):
                self.record(Step(*phrase.span, "undecided", "running_on", read, note="the sign joins two sums"))
                self.has_carry = True
            elif is_copied or sum(right) != self.true.total:  # Else the miscopied figure is the only slip.
                self.record(claim(phrase.span, "column", read, sum(right), sum(left)))
            left, self.total = right, sum(right)
        if not rest and is_copied:
            self.record(Step(*phrase.span, "proved", "given", written_sum(left)), "column")

    def _take(self, phrase: Phrase, term: Term, value: int) -> bool:
        if not term.is_carry or self.has_carry:
            self.added.append(value)
            return True
        if not (holds := self.holds("carry_in", value)):
            self.claim(phrase, "carry_in", value)
        self.carry, self.has_carry, self.names_carry = value, True, True
        return holds

    def _is_copied(self, phrase: Phrase) -> bool:
        """Refutes digits that are not the column's. One more may be the carry."""
        rest = self.beyond_digits(self.added)
        may_be_carry = phrase.kind != "digits" and not self.has_carry
        if rest and len(rest) == 1 and may_be_carry and (self.holds("carry_in", rest[0]) or len(self.added) > 2):
            self.added.remove(rest[0])
            return self._take(phrase, Term(rest[0], is_carry=True), rest[0])
        if rest != [] and not self.is_miscopied:
            found, self.is_miscopied = written_sum(self.added), True
            read = f"the digits at place 10^{self.place} are {found}"
            self.record(claim(phrase.span, "given", read, found, written_sum(list(self.true[:2]))))
            self.has_carry |= len(self.added) > 2
            return False
        return True

    def take_aside(self, phrase: Phrase) -> bool:
        """What is said of the total: "16 is 1 ten and 6 ones", "which is less than 10", "no wait, that's 14"."""
        if self.total is None or phrase.kind not in ("split", "comparison", "correction"):
            return False
        *_, subject, last = self.total, *(each.value for each in phrase.numbers)
        if phrase.kind == "split":
            amounts = [sum(self.values(side)) for side in phrase.sides()]
            is_taken = self.holds("column", amounts[0]) and max(amounts) < 10 * self.base
            for amount in amounts * is_taken:
                self.record(claim(phrase.span, "column", f"the total is {amount}", amount, *self.accepted("column")))
        elif phrase.kind == "comparison":
            if (is_taken := last in (self.base - 1, self.base)) and not self.holds("column", subject):
                self.claim(phrase, "column", subject)
            elif is_taken:
                self.record(_compared(phrase, subject, last))
        elif is_taken := (slip := self.ledger.steps[self.numbers[-1]]).expected == str(last):
            is_sum = slip.rule == "column" and slip.start == self.terms[0]
            self.ledger.retract(self.numbers[-1:], phrase.start, self.terms[1] if is_sum else None)
            if is_sum:  # Its digits still stand.
                self.record(Step(*self.terms, "proved", "given", written_sum(self.added)), "column")
            self.total = last if slip.rule == "column" else self.total
            self.claim(replace(phrase, words=phrase.numbers), slip.rule, last)
        return is_taken

    def equation(self) -> Equation | None:
        """The sum that the response has shown of it."""
        top, bottom, carry, total = self.true[:4]
        is_spelled_out = self.written is not None and bool(self.added) and self.names_carry

        lines = tuple(each for each in self.numbers if each in self.ledger.lines)
        if self.total == total or is_spelled_out or (self.written is not None and self.is_alone):
            return Equation((top, bottom, carry), (total,), self.place, lines)
        return Equation((top, bottom), (top + bottom,), self.place, lines) if self.total == top + bottom else None


def _compared(phrase: Phrase, left: int, right: int) -> Step:
    is_lower = phrase.has("<", "less", "most", "under", "below")
    or_equal = phrase.has("or", "at") or any(word.kind in ("<", ">") and word.digits for word in phrase.words)
    holds = or_equal if left == right else (left < right) == is_lower
    read = f"{'not ' * phrase.has('no')}{left} {'<>≤≥'[2 * or_equal + (not is_lower)]} {right}"
    return Step(*phrase.span, "proved" if holds != phrase.has("no") else "refuted", "comparison", read)
