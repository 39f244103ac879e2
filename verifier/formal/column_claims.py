"""Judges what is said about one column: its digits, the carry into it, its total, and what is written and carried.

A claim is accepted if it is true of the problem, or follows from the response's own figures: so one slip is reported once.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...grammar.sum_columns import Addend, Calculation, sides_of
from ...grammar.sum_phrases import Phrase
from ...grammar.sum_words import Word
from ..records import Step
from .addends import Addends, add, claim, digits_at, shifted, step
from .column_reading import beyond_digits, without
from .partial_sums import Equation
from .sum_remarks import compared, is_plain

_MAX_LENGTH = 510
_MENTION_REACH = 100
_CARRY_WORDS = ("carry", "carried", "over", "next", "previous", "forget")


@dataclass(slots=True)
class Sheet:
    """What the response has made of the columns so far, by place."""

    addends: Addends
    words: list[Word]
    carries: dict[int, str] = field(default_factory=dict)
    written: dict[int, str] = field(default_factory=dict)
    totals: dict[int, str] = field(default_factory=dict)
    """Of the columns that were added without their carries being dealt with."""
    results: set[str] = field(default_factory=set)
    worked: set[int] = field(default_factory=set)

    def carry(self, place: int) -> str:
        return self.carries.get(place) or str(self.addends.carry(place))

    def digits(self, count: int) -> str:
        """The last digits of the result, as the response has them."""
        true = self.addends.sum.zfill(count)
        return "".join(self.written.get(place, true[-1 - place]) for place in reversed(range(count)))


class Column:
    def __init__(self, sheet: Sheet, place: int, width: int = 1, *, scale: int = 0, resumes: str | None = None) -> None:
        self.sheet, self.addends, self.place, self.width, self.scale = sheet, sheet.addends, place, width, scale
        self.steps: list[Step] = []
        self.equations: list[Equation] = []
        self.has_sum = self.is_worked = False
        self._digits = self.addends.column(place, width)
        self._carry = sheet.carry(place)
        self._carries = (self._carry, str(self.addends.carry(place)))
        self._added: list[str] = list(self._digits) if resumes else []
        self._total = resumes
        self._knows_carry = self._is_miscopied = False
        self._has_carry = resumes is not None and place in sheet.worked
        self._written: str | None = None
        self._carried: str | None = None
        self._first: Phrase | None = None
        self._is_last = place + width >= self.addends.width

    def judge(self, calculation: Calculation) -> list[Phrase]:
        rules: dict[str, Callable[[Phrase], bool | None]] = {
            **dict.fromkeys(("sum", "more"), self._sum),
            **dict.fromkeys(("digits", "operand"), self._named),
            **dict.fromkeys(("carry in", "no carry in", "final carry"), self._carry_in),
            **dict.fromkeys(("carry", "no carry", "either carry"), self._carry_out),
            **dict.fromkeys(("write", "bring"), self._write),
            **dict.fromkeys(("remainder", "quotient"), self._division),
            **dict.fromkeys(("total", "carry total"), self._stated_total),
            "value": self._value, "result": self._result, "so far": self._so_far, "split": self._split,

                "comparison": self._comparison,
                "unchanged": self._unchanged,
                "mend": self._mend,
                "number": self._mention
            ,
        }
        self._phrases = calculation.phrases
        taken = [
            phrase
            for phrase in calculation.phrases
            if phrase.kind in rules
            and is_plain(phrase, None if phrase.kind in ("so far", "unchanged", "result") else _MAX_LENGTH)
            and rules[phrase.kind](phrase) is not False
        ]
        self._close()
        return taken

    def _claim(self, phrase: Phrase, rule: str, read: str, found: str, *accepted: str) -> None:
        self.steps.append(claim((phrase.start, phrase.end), rule, read, found, *accepted))

    def _unscaled(self, number: Word) -> str:
        numeral = number.digits if len(number.digits) > self.width and not self.scale else number.numeral
        return (
            numeral[: -self.scale] if self.scale and numeral.endswith("0" * self.scale) and numeral != "0" else numeral
        )

    def _values(self, addends: list[Addend]) -> list[str]:
        """In the column's own unit: "1 hundred" is 10 among the tens."""
        return [
            shifted(each.number.numeral, max(0, (each.unit or 0) - self.place))
            if each.number
            else shifted(self._carry, self.scale)
            for each in addends
        ]

    def _named(self, phrase: Phrase) -> None:
        self._first = self._first or phrase
        self._added += map(self._unscaled, phrase.numbers)
        if len(self._added) > 1:
            self._check_digits(phrase, complete=True)

    def _sum(self, phrase: Phrase) -> bool | None:
        first, *rest = sides_of(phrase)
        if phrase.kind == "more" and self._total is None and not self._added:
            return False
        earlier = self._total or (add(*self._added) if phrase.kind == "more" else None)
        fresh = first if phrase.kind == "more" else without(first, earlier and shifted(earlier, self.scale))
        if fresh is None:
            if self._first and self._added:
                self._check_digits(self._first, complete=True)
            named, fresh, self._added, self._has_carry = self._added, first, [], False
            self._first = phrase
            self._is_miscopied = self._is_miscopied and sorted(named) == sorted(self._values(first))[-len(named) :]
        self._take(fresh, phrase)
        sides = [
            [shifted(earlier or "0", self.scale)] * (phrase.kind == "more") + self._values(first),
            *map(self._values, rest),
        ]
        for left, right, addends in zip(sides, sides[1:], rest, strict=False):
            read = f"{' + '.join(left)} = {' + '.join(right)}"
            total, found = add(*left), add(*right)
            if len(left) == 1 and found == shifted(total, self.place):
                self._claim(phrase, "column", read, found, found)
                sides[-1] = [total]
            elif total != found and len(right) > 1 and (run_on := without(addends, total)):
                self._take(run_on, phrase)
                self.steps.append(
                    step(
                        (phrase.start, phrase.end),
                        "undecided",
                        "running_on",
                        read,
                        note="the sign joins two different sums",
                    )
                )
            elif total != found and self._is_digit_and_carry(phrase, total, found):
                self._claim(phrase, "column", f"{read} carry 1", found, found)
                sides[-1] = [total]
            else:
                self._claim(phrase, "column", read, found, total)
                self.equations += [Equation.of(left, right, self.place - self.scale)] * (total == found)
        if rest:
            total = add(*sides[-1])
            self.sheet.results.add(total)
            self._total, self.has_sum = total[: len(total) - self.scale] or "0", True
        later = self._phrases[self._phrases.index(phrase) + 1 :]
        self._check_digits(phrase, complete=not any(each.kind in ("sum", "more") for each in later))
        return None

    def _is_digit_and_carry(self, phrase: Phrase, total: str, found: str) -> bool:
        """ "9 + 5 = 4 carry 1" is a way to write 14."""
        following = self._phrases[self._phrases.index(phrase) + 1 :][:1]
        adjoins = any(
            each.kind in ("carry", "either carry") and each.index == phrase.index + len(phrase.words)
            for each in following
        )
        return adjoins and total == f"1{found}"

    def _take(self, addends: list[Addend], phrase: Phrase) -> None:
        for addend in addends:
            numeral = self._unscaled(addend.number) if addend.number else self._carry
            if addend.is_carry and not self._has_carry:
                self._has_carry, self._knows_carry = True, True
                if numeral not in self._carries:
                    self._claim(phrase, "carry_in", f"carry in {numeral}", numeral, *self._carries)
                self._carry = numeral
            else:
                self._added.append(numeral)

    def _check_digits(self, phrase: Phrase, *, complete: bool) -> None:
        rest = beyond_digits(self._added, self._digits)
        if self._is_miscopied or (rest is None and not complete) or rest == []:
            return
        may_carry = phrase.kind in ("sum", "more") and not self._has_carry
        if rest and len(rest) == 1 and rest[0] in self._carries and may_carry:
            self._added.remove(rest[0])
            self._has_carry, self._carry = True, rest[0]
            return
        self._is_miscopied = True
        span = (self._first or phrase).start, phrase.end
        found = " + ".join(self._added)
        if rest and len(rest) == 1 and len(self._added) > 2:
            self.steps.append(
                claim(span, "carry_in", f"carry in {rest[0]}", rest[0], "0" if self._has_carry else self._carry)
            )
        else:
            self.steps.append(
                claim(
                    span, "given", f"the digits at place 10^{self.place} are {found}", found, " + ".join(self._digits)
                )
            )
        self._has_carry = self._has_carry or len(self._added) > 2

    def _true_total(self) -> str:
        return add(*self._digits, self._carries[1])

    def _own_total(self) -> str:
        """With the carry, whether or not the response has added it."""
        if self._total is None:
            return add(*(self._added if len(self._added) > 1 else self._digits), self._carry)
        return self._total if self._has_carry else add(self._total, self._carry)

    def _totals(self) -> list[str]:
        return [self._own_total(), self._true_total()]

    def _stated_total(self, phrase: Phrase) -> bool | None:
        found = self._unscaled(phrase.numbers[-(phrase.kind == "carry total")])
        if phrase.words[-1].kind in ("digit", "digits") and phrase.numbers[-1].numeral != str(len(found)):
            return False
        if self._total and self.place and found == shifted(self._total, self.place):
            self._claim(phrase, "column", f"the total is worth {found}", found, found)
            self.sheet.results.add(found)
            return None
        if len(found) > self.width + 1 or (self._written and phrase.has("T")):
            return (
                self._so_far(phrase)
                if phrase.has("T") and self._written and found == self.sheet.digits(self.place + self.width).lstrip("0")
                else False
            )
        accepted = [
            *self._totals(),
            *filter(None, [self._total]),
            *([add(*self._added)] if self._added and not (self._knows_carry or self._total) else []),
        ]
        if phrase.has("T") and found not in accepted:
            return self._write(phrase) if self._total and found == self._own_total()[-self.width :] else False
        self._claim(
            phrase, "column", f"{' + '.join([*(self._added or self._digits), self._carry])} = {found}", found, *accepted
        )
        if self._added:
            if self._total is None and found in accepted and found != self._own_total():
                self.equations.append(Equation.of(self._added, [found], self.place))
            elif self._total is None and found == self._own_total():
                self.equations.append(Equation.of([*self._added, self._carry], [found], self.place))
            self._has_carry = self._has_carry or found in self._totals() or (self._knows_carry and self._total is None)
            self._total, self.has_sum = found, True
        return None

    def _mend(self, phrase: Phrase) -> bool | None:
        """ "Wait, that's 14", straight after the slip."""
        found = phrase.numbers[0].numeral
        if not self.steps or self.steps[-1].status != "refuted" or self.steps[-1].expected != found:
            return False
        slip = self.steps[-1] = replace(self.steps[-1], status="retracted")
        self._claim(phrase, slip.rule, f"it should be {found}", found, found)
        if slip.rule == "column":
            self._total = found
        elif slip.rule == "carry_out":
            self._carried = found
        elif slip.rule == "digit":
            self._written = found
            self._note_written(found)
        return None

    def _mention(self, phrase: Phrase) -> bool | None:
        """A number in words that no phrase reads. It passes only as the one figure that the column still lacks."""
        found = phrase.numbers[0].numeral
        near = {word.kind for word in self.sheet.words[max(0, phrase.index - 3) : phrase.index + 4]}
        is_about_carry = not near.isdisjoint(_CARRY_WORDS)
        if self.steps and phrase.start - self.steps[-1].end > _MENTION_REACH:
            return False
        later = {each.kind for each in self._phrases if each.index > phrase.index}
        if self._total is None:
            is_given = found in self._digits or (found == self._carry and is_about_carry)
            return None if is_given and "sum" in later else False
        if len(found) > self.width and found == self._total:
            return None
        if self._written is None and "write" not in later and found == digits_at(self._own_total(), 0, self.width):
            is_carried = self.sheet.words[phrase.index - 1].kind in _CARRY_WORDS
            return False if is_carried or not (self._has_carry or self._carry == "0") else self._write(phrase)
        if is_about_carry and found == "1" == self._carry and not self._has_carry and later & {"sum", "more", "total"}:
            return None
        if (
            is_about_carry
            and self._carried is None
            and not later & {"carry", "either carry"}
            and found == "1" == self._own_total()[: -self.width]
        ):
            return self._carry_out(phrase)
        return None if "left" in near and found == self.sheet.written.get(self.place - 1) else False

    def _carry_in(self, phrase: Phrase) -> bool | None:
        found = self._unscaled(phrase.numbers[0]) if phrase.numbers else "0" if phrase.kind == "no carry in" else None
        is_final = phrase.kind == "final carry"
        if is_final and self.place < self.addends.width and not phrase.has("carry", "carried"):
            return self._write(phrase)
        if is_final and self.place < self.addends.width and (self.has_sum or not phrase.has("only")):
            return self._carry_out(phrase) if self.has_sum and found else False
        if found is not None:
            self._claim(phrase, "carry_in", f"carry in {found}", found, *self._carries)
            self._carry = found
        elif is_final:
            self._claim(phrase, "carry_in", "a carry is left", "1", *self._carries)
        self._knows_carry = True
        return None

    def _carry_out(self, phrase: Phrase) -> bool | None:
        number = phrase.numbers[0] if phrase.numbers else None
        found = number.numeral if number else "1" if phrase.has("yes") else "0"
        if number and len(found) > 1 and found[1:] in ("0" * (self.place + self.width), "0"):
            found = found[0]  # "Carry 10", or "carry 100" out of the tens.
        if len(found) > 1:
            return self._stated_total(phrase) if phrase.has("is") and found in self._totals() else False
        accepted = [digits_at(total, self.width, 2) for total in self._totals()]
        is_before = self._total is None and self._written is None and not phrase.has("out", "to", "into")
        has_other = any(each is not phrase and each.kind == "carry" for each in self._phrases)
        may_be_in = (
            (phrase.kind == "either carry"
            and found != "0")
            or (phrase.kind == "no carry" and has_other and not self._written)
        )
        if is_before or (may_be_in and found in self._carries and (found not in accepted or not self._has_carry)):
            if self._total is None and not self._added and phrase.kind == "no carry" and found not in self._carries:
                return False
            self._claim(phrase, "carry_in", f"carry in {found}", found, *self._carries)
            self._carry, self._knows_carry = found, True
            return None
        if self._total and self._written == self._total and self._is_last and len(self._total) > self.width:
            accepted.append("0")  # The whole total was written.
        if any(each.status == "refuted" for each in self.steps) and self._total:
            accepted.append(digits_at(self._total, self.width, 2))
        self._claim(phrase, "carry_out", f"carry {found}", found, *accepted)
        onward = phrase.words[-1]
        if onward.kind == "P" and phrase.has("to", "into") and onward.place != self.place + self.width:
            self.steps.append(
                step(
                    (onward.start, onward.end),
                    "undecided",
                    "place",
                    f"place 10^{onward.place}",
                    note="the carry goes to another place",
                )
            )
        self._carried = (
            found if self._written != self._total or found != "0" or len(self._total or "") <= self.width else None
        )
        return None

    def _write(self, phrase: Phrase) -> bool | None:
        number = phrase.numbers[-1]
        found, totals = self._unscaled(number), self._totals()
        is_placed = phrase.words[-1].kind == "P" and phrase.words[-2].kind != "N"
        if is_placed and self.width == 1 and phrase.words[-1].place != self.place:
            return self._digit_elsewhere(phrase, phrase.words[-1].place, found)
        if not self._added and self._total is None and len(found) > 1:
            return (
                self._unchanged(phrase)
                if found == digits_at(self.addends.sum, self.place, len(self.addends.sum))
                else False
            )
        if len(found) > self.width + 1 or (
            len(found) > self.width and not self._is_last and found in (*totals, self._total)
        ):
            return False
        accepted = [digits_at(total, 0, self.width) for total in totals] + totals * self._is_last
        accepted += [shifted(accepted[0], self.place)] * (self.place < 30)
        if len(found) > self.width and self._is_last:
            accepted.insert(0, totals[0])
        self._claim(phrase, "digit", f"write {found}", found, *accepted)
        self._written = found
        self._note_written(found)
        return None

    def _note_written(self, found: str) -> None:
        for offset, digit in enumerate(reversed(found.zfill(self.width))):
            self.sheet.written[self.place + offset] = digit

    def _digit_elsewhere(self, phrase: Phrase, place: int, found: str) -> None:
        accepted = [
            self.sheet.written.get(place) or digits_at(self.addends.sum, place),
            digits_at(self.addends.sum, place),
        ]
        if place == self.addends.width:
            accepted.append(self._carried or self.sheet.carry(place))
        self._claim(phrase, "digit", f"the digit at place 10^{place} is {found}", found, *accepted)

    def _value(self, phrase: Phrase) -> bool | None:
        found = phrase.numbers[0].numeral
        if not self.sheet.worked and not self.sheet.totals and not self.has_sum:
            is_operand_s = found in self._digits or found in [shifted(each, self.place) for each in self._digits]
            if is_operand_s or len(found) > 1:
                return self._claim(phrase, "given", f"a digit is {found}", found, found) if is_operand_s else False  # type: ignore[func-returns-value]
        if self.has_sum and phrase.words[0].place != self.place:
            return self._claim(
                phrase,
                "digit",
                f"a digit of the total is {found}",
                found,
                digits_at(self._own_total(), phrase.words[0].place),
            )  # type: ignore[func-returns-value]
        if found == self._total and not self.has_sum and (len(found) > 1 or self._carry != "0"):
            return self._claim(phrase, "column", f"the total is {found}", found, found)  # type: ignore[func-returns-value]
        if len(found) > 1 and found in self._totals() and not self._is_last:
            return self._stated_total(phrase)
        return self._write(replace(phrase, words=phrase.words[: phrase.words.index(phrase.numbers[0]) + 1]))

    def _result(self, phrase: Phrase) -> bool | None:
        """A column's "result" may be its total, its digit, or all the digits so far."""
        found = phrase.numbers[0].numeral
        if self._written is None and self._total is None and self._added and found in self._totals():
            return self._stated_total(phrase)
        if self._written is None and len(found) <= self.width + (found in self._totals()):
            return self._stated_total(phrase) if len(found) > self.width and not self._is_last else self._write(phrase)
        return self._so_far(phrase) if len(found) <= self.place + self.width + self._is_last else False

    def _so_far(self, phrase: Phrase) -> bool | None:
        found, count = phrase.numbers[0].numeral, self.place + self.width
        if self._total is None and self._written is None and self.place < self.addends.width:
            return False
        if len(phrase.numbers[0].digits) > count and phrase.numbers[0].digits[0] == "0":
            return False
        if self.scale or (len(found) > count + 1 and self._written is None):
            return False  # A running total of partial sums.
        if self._written is None and self._total:
            self._note_written(digits_at(self._own_total(), 0, self.width))
        counts = (count, count + 1) if self._is_last else (count,)
        accepted = [
            each.lstrip("0") or "0"
            for count in counts
            for each in (self.sheet.digits(count), self.addends.sum[-count:])
        ]
        self._claim(phrase, "assembly", f"so far {found}", found, *accepted)
        return None

    def _division(self, phrase: Phrase) -> bool | None:
        *dividend, divisor, result = [number.numeral for number in phrase.numbers]
        if divisor != shifted("1", self.width):
            return False
        if dividend and dividend[0] not in self._totals():
            self._claim(phrase, "column", f"the total is {dividend[0]}", dividend[0], *self._totals())
            return None
        self._total = self._total or self._own_total()
        last = replace(
            phrase,
            kind="carry",
            words=[replace(phrase.words[0], kind="out"), replace(phrase.numbers[-1], digits=result)],
        )
        return self._write(last) if phrase.kind == "remainder" else self._carry_out(last)

    def _split(self, phrase: Phrase) -> bool | None:
        """ "16 is 1 ten and 6 ones", "that is 13 tens, or 130": each side must be the column's total."""
        sides: list[list[tuple[str, int | None]]] = [[]]
        for word in phrase.words:
            if word.kind == "N":
                sides[-1].append((word.numeral, None))
            elif word.kind == "P":
                sides[-1][-1] = sides[-1][-1][0], word.place
            elif word.kind in ("E", "is", "or", "L", "T", "as", "into"):
                sides.append([])
        values = [add(*(shifted(numeral, place or 0) for numeral, place in side)) for side in sides if side]
        totals = [total for total in (*self._totals(), self._total) if total]
        accepted = [shifted(total, place) for total in totals for place in (self.place, 0)]
        if self._total is None or not (len(values) == 1 or any(value in accepted for value in values)):
            return False
        for value in values:
            self._claim(phrase, "column", f"the total is {value}", value, *accepted)
        return None

    def _comparison(self, phrase: Phrase) -> bool | None:
        numerals = [number.numeral for number in phrase.numbers]
        if self._total is None or numerals[-1] not in ("9" * self.width, shifted("1", self.width)):
            return False
        if len(numerals) > 1 and numerals[0] not in (self._total, *self._totals()):
            self._claim(phrase, "column", f"the total is {numerals[0]}", numerals[0], self._total)
        else:
            self.steps.append(compared(phrase, numerals[0] if len(numerals) > 1 else self._total, numerals[-1]))
        return None

    def _unchanged(self, phrase: Phrase) -> bool | None:
        """The digits of the longer number that have nothing under them."""
        addends, place = self.addends, self.place
        if self.has_sum or place < min(len(addends.a), len(addends.b)) or place >= addends.width:
            return False
        rest = digits_at(max(addends.a, addends.b, key=len), place, addends.width)
        found = next((each.numeral for each in phrase.numbers if each.numeral not in (addends.a, addends.b)), rest)
        self._claim(
            phrase, "digit", f"the other digits are {found}", found, digits_at(addends.sum, place, addends.width + 1)
        )
        self.sheet.worked.update(range(place, addends.width))
        return None

    def _close(self) -> None:
        sheet, place = self.sheet, self.place
        if self._added and self._first and len(self._added) < 2:
            self._check_digits(self._first, complete=True)
        is_given = self._written is not None and bool(self._added) and self._knows_carry
        if self._total is None:
            self.is_worked = is_given or (self._written is not None and [*self._digits, self._carry].count("0") > 1)
        else:
            self.is_worked = self._has_carry or self._carry == "0" or is_given
            sheet.totals[place] = self._total
        if self.is_worked:
            sheet.worked.update(range(place, place + self.width))
        if self._carried is not None or (self._total is not None and self.is_worked):
            sheet.carries[place + self.width] = self._carried or digits_at(self._own_total(), self.width, 2)
        if self._written is None and self._total is not None and self.is_worked:
            self._note_written(digits_at(self._own_total(), 0, self.width))
