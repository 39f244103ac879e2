"""Follows column talk: which column each phrase is about, and which of its figures the phrase gives."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from ....grammar.tokens.numerals import whole
from ....grammar.traces.sum_phrases import Phrase, Term
from ....grammar.traces.sum_words import Word
from ...checker.tasks.addition.addends import digits_at
from ...checker.tasks.addition.route import Equation
from ...records import Step
from .column import WorkedColumn
from .ledger import claim
from .sheet import Sheet

_MEANINGS = {
    **dict.fromkeys(("write", "bring", "remainder"), ("digit",)),
    **dict.fromkeys(("carry_in", "no_carry_in"), ("carry_in",)),
    **dict.fromkeys(("carry", "no_carry", "final_carry", "quotient"), ("carry_out",)),
    **dict.fromkeys(("total", "result"), ("column", "digit")),
    "either_carry": ("carry_out", "carry_in"),
    "carry_total": ("column", "carry_out"),
    "value": ("digit", "column"),
}
"""The figures that a phrase may give. If it gives none of them, it is refuted as the first."""
_OPENS = ("sum", "digits", "place", "row", "value")
_TELLS = ("write", "carry", "no_carry", "carry_in", "either_carry", "remainder", "quotient")
_WIDEST = 40
_NEAR, _REACH = 8, 50
"""Words from a place's name to its sum, and to the last phrase that may be about it."""


class Columns:
    def __init__(self, sheet: Sheet, words: list[Word]) -> None:
        self.sheet, self.ledger, self.addends, self._words = sheet, sheet.ledger, sheet.addends, words
        self._label: Phrase | None = None
        """The name of a place, until its column is entered."""
        self._ahead: list[Phrase] = []
        """What is still to be said before another calculation opens, and the phrase that opens it."""
        self._last_word = 0

    def run(self, phrases: list[Phrase]) -> Iterator[Phrase]:
        """Gives the phrases that are about a column."""
        for at, phrase in enumerate(phrases):
            following = phrases[at + 1 : at + 20]
            self._ahead = following[: len(list(takewhile(lambda each: each.kind not in _OPENS, following))) + 1]
            if self._label and phrase.index - self._label.index > _REACH:
                self._label = None
            if phrase.kind in ("place", "row", "value"):
                self._name_place(phrase)
            if self._take(phrase):
                self._last_word = phrase.index + len(phrase.words)
                yield phrase
        self.sheet.close()

    def _take(self, phrase: Phrase) -> bool:
        kind, column = phrase.kind, self.sheet.current
        is_short = all(len(each.digits) <= _WIDEST for each in phrase.numbers)
        if is_short and kind in ("sum", "more", "digits"):
            return self._sum(phrase)
        if is_short and kind in _MEANINGS and self._figure(phrase):
            return True
        if kind in ("so_far", "result") or (kind == "total" and phrase.has("→")):
            return self._so_far(phrase)
        if kind == "unchanged" or (kind in ("write", "bring") and self.sheet.count):
            return self._unchanged(phrase)
        if is_short and kind == "number":
            return self._mention(phrase)
        return is_short and column is not None and not self._is_apart(phrase) and column.take_aside(phrase)

    def _enter(self, column: WorkedColumn | None, label: Phrase | None = None) -> None:
        self.sheet.enter(column)
        self._label = label

    def _later(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self._ahead)

    def _is_parted(self, start: int, end: int, *marks: str) -> bool:
        return any(each.kind in (".", "BREAK", *marks) for each in self._words[max(start, end - _REACH) : end])

    def _is_apart(self, phrase: Phrase) -> bool:
        """Whether it stands in a paragraph or a sentence of its own, which may be about the whole addition."""
        between = " ".join(each.kind for each in self._words[max(self._last_word, phrase.index - 21) : phrase.index])
        is_led = (
            re.search(r"BREAK BREAK (?!(?:is|since|because|as)$)[a-zN]", between) or phrase.index - self._last_word > 20
        )
        return not self._label and (not self.sheet.current or bool(is_led))

    def _name_place(self, phrase: Phrase) -> None:
        column, earlier, place = self.sheet.current, self._label, phrase.words[0].place
        if column and phrase.kind == "value" and column.added and not phrase.has(":"):
            return  # "So the tens digit is 4" concludes a column, where "Hundreds: 3" is the next one.
        if column and phrase.kind == "place" and column.place == place and column.written is None:
            return
        is_vague = earlier and earlier.place != place and not self._is_parted(earlier.index, phrase.index, "|", ":")
        self._enter(None, None if phrase.kind == "row" or is_vague else phrase)

    def _sum(self, phrase: Phrase) -> bool:
        sheet, label = self.sheet, self._label
        sides = [[Term(each.value) for each in phrase.numbers]] if phrase.kind == "digits" else phrase.sides()
        column = sheet.current or (sheet.worked.get(label.words[0].place) if label else None)
        goes_on, rest = column is not None and sheet.goes_on(column, phrase, sides[0]), self._added_later(sides[-1])
        if not goes_on:
            column = None if phrase.kind == "more" else self._column_of(phrase, sides[0], rest)
            sheet.count += column is not None
        self._enter(column)
        if column is None:
            return False
        sheet.advance(column)
        if phrase.kind == "digits":
            column.name_digits(phrase)
        else:
            is_open = not goes_on and rest and column.beyond_digits(column.values(sides[0])) is None
            adjoins = [each.kind for each in self._ahead if each.index == phrase.index + len(phrase.words)]
            is_before_carry = adjoins in (["carry"], ["either_carry"])
            column.add(phrase, goes_on=goes_on, is_last=not is_open, is_before_carry=is_before_carry)
        return True

    def _added_later(self, result: list[Term]) -> list[Term]:
        """What the next sum adds to a result, as in "1 + 7 = 8, and 8 + 5 = 13"."""
        for phrase in [each for each in self._ahead if each.kind in ("more", "sum") and not self._later("write")][:1]:
            terms = phrase.sides()[0]
            if phrase.kind == "more" or result[0] in terms:
                return [term for term in terms if phrase.kind == "more" or term != result[0]]
        return []

    def _column_of(self, phrase: Phrase, terms: list[Term], rest: list[Term]) -> WorkedColumn | None:
        sheet, label, operands = self.sheet, self._label, self.addends.numerals[:2]
        digits = [term.value for term in terms if term.value is not None and not term.is_carry]
        units = {term.unit for term in terms if not term.is_carry} - {None}
        is_problem = self.addends.width > 1 and sorted(map(str, digits)) == sorted(operands)
        if not digits or len(terms) > 4 or len(units) > 1 or is_problem:
            return None
        named = units.pop() if units else label.words[0].place if label else None
        if named is None and sheet.current and sheet.current.added and not sheet.current.is_begun:
            named = sheet.current.place
        is_told = self._later(*_TELLS) or len(digits) < len(terms)
        is_near = not label or phrase.index - label.index <= _NEAR
        width = max(len(each.digits) for each in phrase.numbers if each.value in digits)
        if column := sheet.find([terms, terms + rest], width, named, is_told=is_told):
            if label and named != column.place and width == 1 and is_near:
                note = "the digits are those of another place"
                self.ledger.add(Step(*label.span, "undecided", "place", f"place 10^{named}", note=note))
            return column

        # No column has these digits, so they are a miscopy if the response surely means a column.
        if named is not None:
            column = sheet.at(named)
            earlier = pairwise(self._words[max(0, phrase.index - 4 * _REACH) : phrase.index])
            is_running = width > 1 and any(sign.kind == "=" and word.value in digits for sign, word in earlier)
            is_column = max(column.values(terms)) < 10 and (width == 1 or len(digits) == 2) and not is_running
            return column if is_column and named <= self.addends.width and (is_near or is_told) else None
        column = sheet.at(sheet.following, sheet.usual(width))
        if width > 1:
            is_meant = is_told and any(each in column.true[:2] and str(each) not in operands for each in digits)
        else:
            is_aside = phrase.kind == "sum" and any(
                each.kind == "place" or (each.kind == "sum" and column.fits(each.sides()[0])) for each in self._ahead
            )
            is_meant = is_told or (1 < sheet.following == sheet.count and not is_aside)
        return column if is_meant and column.place < self.addends.width else None

    def _figure(self, phrase: Phrase) -> bool:
        """A total, a digit or a carry: of the current column, or else of the next."""
        kind, column, last = phrase.kind, self.sheet.current, phrase.words[-1]
        values = [each.value for each in phrase.numbers] or [int(not phrase.has("no"))]
        value = values[-1] if kind in ("remainder", "quotient", "carry_total") else values[0]
        if kind in ("remainder", "quotient"):
            if not column or values[-2] != column.base:
                return False
            if len(values) > 2 and not column.holds("column", values[0]):
                column.claim(phrase, "column", values[0])
                return True
        if kind == "value" and column and phrase.words[0].place != column.place:  # A digit of the column's total.
            return digits_at(str(column.own_total), phrase.words[0].place) == value and self._mention(phrase)
        if kind == "write" and last.kind == "PLACE" and phrase.words[-2].kind != "NUMBER" and column:
            is_elsewhere = column.width == 1 and column.added and last.place != column.place
            column = self.sheet.at(last.place) if is_elsewhere else column
        elif not column or self._is_of_the_next(column, phrase, value):
            column = self._without_sum(phrase)
        if not column or (not phrase.numbers and (kind == "carry_in" or self._is_apart(phrase))):
            return False
        rules = self._meanings(column, phrase, value)
        rule = next((each for each in rules if column.holds(each, value)), None)
        if rule is None and not self._is_sure(column, phrase, rules[0], value):
            return False
        self._enter(column)
        column.claim(phrase, rule or rules[0], value)
        if column.written is not None:
            self.sheet.advance(column)
        return True

    def _meanings(self, column: WorkedColumn, phrase: Phrase, value: int) -> tuple[str, ...]:
        kind, rules = phrase.kind, _MEANINGS[phrase.kind]
        if rules[0] == "carry_out" and kind != "quotient":
            is_onward = kind != "final_carry" and phrase.has("out", "to", "into")
            if not is_onward and (
                not column.is_begun or (kind == "final_carry" and column.place >= self.addends.width)
            ):
                return ("carry_in",)
            is_to_add = not is_onward and column.written is None and not column.has_carry
            return (*rules, "carry_in") if is_to_add and (self._later("carry") or value == column.carry == 1) else rules
        if kind == "value" and not self.sheet.count:
            return ("given", "digit")
        if kind in ("total", "result") and (column.total is not None or self._later("carry")):
            is_digit = value < column.base and column.total is not None
            return rules[:1] if kind == "total" and self._later("write") else rules[::-1] if is_digit else rules
        return rules[:1] if kind == "total" else rules

    def _is_sure(self, column: WorkedColumn, phrase: Phrase, rule: str, value: int) -> bool:
        """Whether a number that is not the column's figure can be nothing else, and so is a slip."""
        longest = column.base * (10 if rule in ("column", "digit") and phrase.kind != "bring" else 1)
        if column.figure(value, rule) >= longest or (value > 9 and str(value) in self.addends.numerals):
            return False
        if phrase.kind in ("total", "result"):
            is_named = column.total is None or (phrase.has("total", "result") and column.written is None)
            is_more = phrase.has("→") or (phrase.kind == "result" and value >= column.base and column.place > 0)
            return is_named and not is_more and not self._is_apart(phrase) and bool(column.added or column.names_carry)
        is_deferred = rule == "digit" and value >= column.base and column.holds("column", value)
        return not is_deferred and (self.sheet.count > 0 or phrase.kind == "value")

    def _is_of_the_next(self, column: WorkedColumn, phrase: Phrase, value: int) -> bool:
        is_done, addends = column.written is not None and column.carried is not None, self.addends
        if phrase.kind == "final_carry":
            return column.is_begun and column.is_last and column.place < addends.width
        if phrase.kind in ("carry_in", "no_carry_in"):
            return is_done and not phrase.has("(")
        if phrase.kind not in ("write", "bring") or not column.is_begun:
            return False
        following = self.sheet.at(self.sheet.next)
        if is_done:
            return value != column.written or following.is_alone
        is_new = column.written is not None or not column.holds("digit", value)
        fits = following.is_alone and following.true.digit == value
        if phrase.kind == "bring":
            return is_new or fits
        # A zero that is written still has to be added, so only a digit with nothing under it may go without a sum.
        is_spare = min(len(addends.a), len(addends.b)) <= following.place < addends.width + (column.written is not None)
        return fits and is_new and is_spare and self._is_parted(self._last_word, phrase.index)

    def _without_sum(self, phrase: Phrase) -> WorkedColumn | None:
        """ "Bring down the 1", "Hundreds: 3", or the carry that a column begins with."""
        sheet, kind = self.sheet, phrase.kind
        if self._label:
            place = self._label.words[0].place
            is_meant = sheet.count or kind in ("value", "bring", "write", "carry_in", "carry")
            return sheet.worked.get(place) or sheet.at(place) if is_meant and place <= self.addends.width + 1 else None
        is_lone = kind in ("write", "bring", "final_carry") and sheet.count
        is_carry = kind in ("carry_in", "no_carry_in", "carry", "no_carry")
        return sheet.at(min(sheet.next, self.addends.width)) if is_lone or is_carry else None

    def _mention(self, phrase: Phrase) -> bool:
        """A number that no phrase explains. It passes only as a figure that the column lacks at that point."""
        column, value = self.sheet.current, phrase.numbers[0].value
        if not column and self._label and self.sheet.count:
            column = self._without_sum(phrase)
        elif self._is_apart(phrase):
            return False
        if not column:
            return False
        near = {each.kind for each in self._words[max(0, phrase.index - 3) : phrase.index + 4]}
        is_carry = value == 1 and not near.isdisjoint(("carry", "carried", "over", "previous", "forget", "move"))
        is_added = column.total is not None and (column.has_carry or not column.carry)
        has_digit = is_added or (column.is_alone and not self._later("sum", "write", "bring"))
        lacking = {
            "carry_out": is_added and (is_carry or value >= column.base),
            "carry_in": is_carry and not is_added,
            "digit": has_digit and (column.written is None or phrase.kind == "value"),
            "column": value >= column.base and column.total is not None,
            "given": column.total is None,
        }
        if rule := next((each for each in lacking if lacking[each] and column.holds(each, value)), None):
            self._enter(column)
            column.claim(phrase, rule, value)
        return rule is not None

    def _unchanged(self, phrase: Phrase) -> bool:
        """The digits of the longer number that have nothing under them."""
        addends, place = self.addends, self.sheet.next
        if not min(len(addends.a), len(addends.b)) <= place < addends.width:
            return False
        rest = max(addends.a, addends.b, key=len)[:-place]
        parts = [each.digits for each in phrase.numbers if each.numeral not in (addends.a, addends.b)]
        found = rest if "".join(parts[::-1]) == rest else "".join(parts) or rest
        step = claim(phrase.span, "digit", f"the other digits are {found}", found, addends.sum[:-place])
        if phrase.kind != "unchanged" and step.status != "proved":
            return False
        number = self.ledger.add(step, "digits", place)
        self.ledger.equations.append(Equation((whole(rest),), (whole(rest),), place, (number,)))
        self._enter(None)
        self.sheet.next = addends.width
        return True

    def _so_far(self, phrase: Phrase) -> bool:
        column, number = self.sheet.current, phrase.numbers[0]
        if not column or not (column.is_begun or column.place >= self.addends.width):
            return False
        counts = range(column.place + column.width, column.place + column.width + 1 + column.is_last)
        if len(number.digits) > counts[-1]:
            return False
        endings = [each for count in counts for each in (self.sheet.digits(count), self.addends.sum[-count:])]
        accepted = [each.lstrip("0") or "0" for each in endings]
        may_be_a_total = phrase.has("→") or (column.written is None and len(number.digits) > counts[0])
        if is_taken := number.numeral in accepted or not may_be_a_total:
            step = claim(phrase.span, "assembly", f"so far {number.digits}", number.numeral, *accepted)
            self.ledger.add(step, "digits", 0)
        return is_taken
