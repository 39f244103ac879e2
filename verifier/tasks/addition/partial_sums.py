"""Judges what belongs to no column and is said in words or in cells: partial sums, and copies of the numbers."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

from ....grammar.tokens.numerals import whole
from ....grammar.traces.sum_phrases import Phrase, Term
from ....grammar.traces.sum_words import Word
from ...checker.page import Page
from ...checker.tasks.addition.addends import Addends, digits_at, is_part, is_rounding
from ...checker.tasks.addition.route import Equation
from ...formal.long_numbers import digits_of
from .ledger import claim
from .sheet import Sheet

_GIVES = ("=", "is", "→", ":", "with")
_ASSEMBLES = re.compile(r"read|put|combin|assembl|concatenat|collect|revers|result|total|answer|digits")
_REACH = 80


class PartialSums:
    def __init__(self, sheet: Sheet, words: list[Word]) -> None:
        self.ledger, self.addends, self._words, self._sheet = sheet.ledger, sheet.addends, words, sheet
        self._operands = [whole(each) for each in self.addends.numerals[:2]]
        self.written = {word.value for word in words if word.kind == "NUMBER"}
        self._running: int | None = None
        self._own = sheet.digits(len(self.addends.sum)).lstrip("0") or "0"

    def run(self, phrases: list[Phrase]) -> Iterator[Phrase]:
        """Gives the phrases that it deals with."""
        for earlier, phrase in zip([*phrases[:1], *phrases], phrases, strict=False):
            is_beside = phrase.has(":") and phrase.index - earlier.index - len(earlier.words) < 3
            is_open = earlier.kind == "digits" or (earlier.kind == "sum" and len(earlier.sides()) == 1)
            if phrase.kind in ("total", "result") and is_beside and is_open and len(earlier.numbers) > 1:
                left = [each.value for each in earlier.numbers]
                self.ledger.add_sum((earlier.start, phrase.end), left, [phrase.numbers[0].value])
                yield from (earlier, phrase)
            elif self._is_judged(phrase):
                yield phrase

    def _is_judged(self, phrase: Phrase) -> bool:
        ledger, span, values = self.ledger, phrase.span, [number.value for number in phrase.numbers]
        is_worded = phrase.has("PLACE", "and", "to", "→", ":", "carry", "carried", "from")
        match phrase.kind:
            case "listed" | "joined":
                ands = [at for at, word in enumerate(phrase.words) if word.kind == "and"][:1]
                halves = [replace(phrase, words=part) for at in ands for part in (phrase.words[:at], phrase.words[at:])]
                if self._is_listed(phrase) or [each for each in halves if self._is_listed(each)]:
                    return True
                return phrase.has("→") and len(values) == 2 and self._goes_on(phrase)  # Jump 700 → 5841.
            case "into" | "sum" if not phrase.has("+", "plus", "add") and self._is_listed(phrase):
                pass
            case "sum" | "split" | "into" if is_worded:
                return self._worded_sum(phrase)
            case "more" | "less":
                return self._goes_on(phrase)
            case "hop" if starts := [
                each for each in self._words[max(0, phrase.index - 5) : phrase.index] if each.kind == "NUMBER"
            ]:
                base = starts[-1] if self._words[phrase.index - 1].kind == "NUMBER" else starts[0]
                ledger.add_sum(span, values[1:], values[:1], (base.value,))
            case "running" | "so_far" | "total":
                return self._running_total(phrase)
            case "never_carry":
                ledger.add(claim(span, "carry_out", "no column carries", 0, max(self.addends.carries)))
            case "digit_of" if values[1] < 10:
                numeral, place = phrase.numbers[0].numeral, phrase.words[0].place
                read = f"the digit of {numeral} at place 10^{place} is {values[1]}"
                ledger.add(claim(span, "given", read, values[1], digits_at(numeral, place)))
            case _:
                return False
        return True

    def _is_listed(self, phrase: Phrase) -> bool:
        """ "The digits read 1, 4, 4, 7", in either direction; or those of one of the two numbers."""
        numbers = phrase.numbers
        if phrase.kind in ("into", "sum") or phrase.has("="):  # "10, 0 and 72 give 10072" joins them, and adds nothing.
            numbers = numbers[1:] if phrase.kind == "into" else numbers[:-1]
        parts, span = [each.digits for each in numbers], (numbers[0].start, numbers[-1].end) if numbers else (0, 0)
        joined, worked = "".join(parts), self._sheet.worked
        if numbers != phrase.numbers and joined.lstrip("0") not in [each.numeral for each in phrase.numbers]:
            return False
        span = phrase.span if phrase.has("=") else span
        meant = {*self.addends.numerals, self._own, self._own[-len(joined) :].lstrip("0") if worked else ""}
        is_read = not meant.isdisjoint({joined.lstrip("0") or "0", "".join(parts[::-1]).lstrip("0") or "0"})
        is_whole = len(parts) == len(joined) in (len(self._own), self.addends.width) and len(parts) > 2
        if len(parts) > 1 and (is_read or (phrase.kind == "listed" and is_whole and self._assembles(phrase.index))):
            read = f"the digits {', '.join(parts)}"
            self.ledger.add(claim(span, "assembly", read, joined, joined if is_read else self._own), "digits", 0)
            return True
        return False

    def _assembles(self, index: int) -> bool:
        before = " ".join(each.kind for each in self._words[max(0, index - 14) : index]).rpartition(".")[2]
        return len(self._sheet.worked) >= self.addends.width and _ASSEMBLES.search(before) is not None

    def _worded_sum(self, phrase: Phrase) -> bool:
        sides = phrase.sides()
        if len(sides) < 2 or any(term.value is None or (term.unit or 0) > 40 for side in sides for term in side):
            return False
        amounts = list(map(_amounts, sides))
        is_said = phrase.has("+", "plus", "add", "total", "into") or (phrase.kind == "split" and not phrase.has("("))
        if sum(amounts[0]) != sum(amounts[1]) and (
            not is_said or sum(amounts[0]) == sum(each[0] or 0 for each in sides[1])
        ):
            return False
        for left, right in pairwise(amounts):
            self.ledger.add_sum(phrase.span, left, right)
        return True

    def _goes_on(self, phrase: Phrase) -> bool:
        """ "Adding 600 gives 175041" goes on from the last result, or from one of the two numbers."""
        sides, (numbers, results) = phrase.sides(), self._before(phrase)
        if len(sides) != 2 or any(term.value is None or (term.unit or 0) > 40 for side in sides for term in side):
            return False
        added, total = map(_amounts, sides)
        added = [-each for each in added] if phrase.kind == "less" else added
        is_begun = any(len(each.left) > 1 and [*each.right] == results[-1:] for each in self.ledger.equations[-1:])
        bases = results[-1:] + ([] if is_begun else [*numbers[-1:], *self._operands])
        bases = [each for each in bases if each + sum(added) == sum(total)]
        bases += results[-1:] if phrase.has("add", "plus", "+") else []
        if bases:
            self.ledger.add_sum(phrase.span, added, total, (bases[0],))
        return bool(bases)

    def _running_total(self, phrase: Phrase) -> bool:
        """It is the last result, or that added to the running total before."""
        total, (numbers, results) = phrase.numbers[0].value, self._before(phrase)
        earlier, is_called_so = self._running, phrase.kind != "total"
        if not numbers or total == numbers[-1] or total < 20:
            self._running = total if is_called_so else earlier
            return False
        bases = [
            each
            for each in ([earlier] if earlier else [*results[-4:-1], *self._operands])
            if each + numbers[-1] == total
        ]
        bases += [earlier] if earlier and is_called_so and results[-1:] == numbers[-1:] else []
        if bases:
            self.ledger.add_sum(phrase.span, [], [total], (bases[0], numbers[-1]))
            self._running = total
        return bool(bases)

    def _before(self, phrase: Phrase) -> tuple[list[int], list[int]]:
        """The numbers shortly before a phrase, and those of them that are given as results."""
        words = self._words[max(0, phrase.index - _REACH) : phrase.index]
        kinds = ["", "", *(each.kind for each in words)]
        found = [(at, each.value) for at, each in enumerate(words) if each.kind == "NUMBER" and kinds[at] != "item"]
        return [value for _, value in found], [value for at, value in found if kinds[at + 1] in _GIVES]

    def judge_copies(self, page: Page) -> None:
        """Refutes a number in prose that is a slip for one of the two, or for the digits that the columns gave."""
        worked_out = set[str]()
        for token, numeral in [(token, _plain(token.text)) for token in page.tokens]:
            worked_out.update([numeral] * page.is_covered(token))
            if numeral in worked_out or not re.fullmatch("[1-9][0-9]+", numeral):
                continue
            near = (*page.before(token.start, 5), *page.after(token.end, 5))
            meant = [miscopied(numeral, _plain(other.text), self.addends) for other in near]
            index = bisect_left(self._words, token.start, key=lambda word: word.start)
            if operand := next(filter(None, meant), None):
                self.ledger.add(claim((token.start, token.end), "given", numeral, numeral, operand))
            elif len(numeral) == len(self._own) > 2 and numeral not in (*self.addends.numerals, self._own):
                is_result = self._assembles(index) and self._words[index - 1].kind in (*_GIVES[:4], "BREAK")
                if is_result and not is_rounding(numeral, *self.addends.numerals):
                    read = f"the digits make {numeral}"
                    self.ledger.add(claim((token.start, token.end), "assembly", read, numeral, self._own))

    def roundings(self) -> Iterator[Equation]:
        """What may be said in any words: that 850 is 2 more than 848, and that the 2 is taken from the other number."""
        (a, b), written, numerals = self._operands, self.written, [digits_of(each) for each in sorted(self.written)]
        operands = self.addends.numerals[:2]
        parts = [n for n in numerals if n[-1] != "0" and len(n) > 1 and is_part(n, *operands)][:9]
        near = {whole(of): [whole(n) for n in numerals if is_rounding(n, of)][:9] for of in (*operands, *parts)}
        gaps = {of: [each - of for each in rounded] for of, rounded in near.items()}
        for own, gap in [(of, gap) for of in gaps for gap in gaps[of] if abs(gap) in written]:
            yield Equation((own,), (own + gap, -gap))
            if own in (a, b) and (other := a + b - own) - gap in written:
                yield Equation((other,), (other - gap, gap))
        for first, second in product(gaps[a], gaps[b]):
            if first * second > 0 and abs(first + second) in written:
                yield Equation((a, b), (a + first, b + second, -first - second))


def miscopied(numeral: str, other: str, addends: Addends) -> str | None:
    """The operand that a numeral beside the other one is a slip for: by one digit, or by two that are exchanged."""
    operand = addends.a if other == addends.b else addends.b if other == addends.a else ""
    if len(operand) < 2 or numeral in addends.numerals or is_part(numeral, operand) or is_rounding(numeral, operand):
        return None
    same = next((at for at, pair in enumerate(zip(numeral, operand, strict=False)) if pair[0] != pair[1]), None)
    ours, theirs = (each[min(len(numeral), len(operand)) if same is None else same :] for each in (numeral, operand))
    is_changed = len(ours) == len(theirs) and (ours[1:] == theirs[1:] or ours == theirs[1::-1] + theirs[2:])
    return operand if is_changed or (len(operand) > 3 and (ours[1:] == theirs or ours == theirs[1:])) else None


def _amounts(terms: list[Term]) -> list[int]:
    return [(term.value or 0) * 10 ** (term.unit or 0) for term in terms]


def _plain(numeral: str) -> str:
    return re.sub(r"[,{}\\!\s]", "", numeral)
