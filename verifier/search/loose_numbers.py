"""Accounts for every number that no calculation has taken up, so that nothing false hides in the prose."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ...grammar.traces.sum_phrases import Phrase
from ...grammar.traces.sum_words import Word
from ..records import Step
from ..tasks.addition.addends import add, claim, digits_at, is_rounding, shifted, step
from ..tasks.addition.column import Sheet

_COUNTED = ("digit", "digits", "column", "columns", "places", "place", "zeros")
_GROUPED = {"numbers", "parts", "steps", "chunks", "groups", "blocks", "ways", "pieces", "partial", "at", "by"}
_GROUPED |= {"results", "sums", "totals", "values", "terms", "methods"}
_ASSERTS = ("is", "=", "→", "write", "carry", "+", "plus")
_ASSEMBLES = re.compile(
    r"\b(?:read|put|combin|assembl|concatenat|collect|revers|together|result|sum\b|total|answer|digits)", re.IGNORECASE
)
_BEFORE_TEN = ("base", "past", "reaches", "of", "exceeds", "than", "nearest")
_ROUGHLY = re.compile(
    r"\b(?:about|rough|around|close|near|estimat|approx|expect|between|little|just (?:ov|und)er)|[≈~]", re.I
)
_PADS = re.compile(r"\b(?:pad|treat|missing|leading|blank|empty|assum|implicit|implied|use|zeros|no \w* ?digit)", re.I)
_SENTENCE_START = re.compile(r"[.!?]\s")
_NEIGHBOURS = 16
_NEAR = 200
"""Characters. A single digit is too common to be excused from further off."""
_LONG = 1_000


class Strays:
    def __init__(self, text: str, words: list[Word], sheet: Sheet, calculated: list[Word]) -> None:
        """`calculated` are the numbers of the checked calculations that are no columns."""
        self._text, self._words, self._sheet, self._addends = text, words, sheet, sheet.addends
        self._calculated, self._starts = calculated, [word.start for word in calculated]
        self._results = {word.numeral for word in calculated if len(word.numeral) > 2}
        self._results |= {result for result in sheet.results if len(result) > 1}
        addends = sheet.addends
        self._given = (addends.a, addends.b, addends.sum)
        self._own = sheet.digits(max(len(addends.sum), max(sheet.written, default=0) + 1)).lstrip("0") or "0"

    def listed(self, phrase: Phrase) -> Step | None:
        """ "The digits read 1, 4, 4, 7", in either direction; or those of one of the two numbers."""
        addends, numerals = self._addends, [number.digits for number in phrase.numbers]
        read, span = f"the digits {', '.join(numerals)}", (phrase.start, phrase.end)
        readings = {joined.lstrip("0") for joined in ("".join(numerals), "".join(reversed(numerals)))}
        if not readings.isdisjoint((*self._given, self._own)):
            return step(span, "proved", "assembly", read)
        if any(len(each) > 1 for each in numerals[1:-1]) or min(map(len, numerals)) > 1:
            return None
        count = sum(map(len, numerals))
        if count <= len(self._own) and self._sheet.digits(count).lstrip("0") in readings and self._sheet.worked:
            return step(span, "proved", "assembly", read)
        is_whole = count in (len(self._own), addends.width) and count > 2 and self._kind(phrase.index - 2) != "NUMBER"
        if is_whole and self._sheet.worked and self._assembles(phrase.start):
            return claim(span, "assembly", read, "".join(numerals), self._own)
        return None

    def judge(self, indexes: list[int]) -> Iterator[Step]:
        for index in indexes:
            word = self._words[index]
            span, numeral = (word.start, word.end), word.numeral
            if numeral in self._given and len(numeral) > 1:
                continue
            meant = self._miscopied(index)
            if meant and (numeral not in self._results or not bisect_left(self._starts, word.start)):
                yield claim(span, "given", numeral, numeral, meant)
            elif not self._is_harmless(index):
                is_assembled = len(self._sheet.worked) >= self._addends.width and len(numeral) == len(self._own) > 1
                if (
                    is_assembled
                    and self._assembles(word.start)
                    and self._kind(index - 1) in ("is", ":", "=", "→", "BREAK")
                ):
                    yield claim(span, "assembly", f"the digits make {numeral}", numeral, self._own)
                else:
                    yield step(span, "undecided", "unread", numeral, note="no calculation accounts for this number")

    def _miscopied(self, index: int) -> str | None:
        """The operand that a number is a slip for, where the other operand stands near it."""
        word = self._words[index]
        if not word.digits.isdecimal() or len(word.digits) > self._addends.width + 1:
            return None
        near = (each.numeral for each in self._words[max(0, index - 5) : index + 6] if each.kind == "NUMBER")
        return next(filter(None, (self._addends.is_miscopy(word.numeral, other) for other in near)), None)

    def _kind(self, index: int) -> str:
        return self._words[index].kind if 0 <= index < len(self._words) else "BREAK"

    def _assembles(self, position: int) -> bool:
        return _ASSEMBLES.search(_SENTENCE_START.split(self._text[max(0, position - 160) : position])[-1]) is not None

    def _is_harmless(self, index: int) -> bool:
        word, addends = self._words[index], self._addends
        numeral, before, after = word.numeral, self._kind(index - 1), self._kind(index + 1)
        if not numeral.isdecimal() or len(numeral) > len(addends.sum) + 2:
            return False
        is_spelled = self._text[word.start].isalpha()
        if after in _COUNTED or (after in ("more", "fewer", "less") and self._kind(index + 2) in _COUNTED):
            lengths = {len(each) for each in self._given} | {abs(len(addends.a) - len(addends.b))}
            return int(numeral[:9]) in {
                *lengths,
                *(() if before == "is" and after != "digit" else (1, 2, 3, 4)),
            } or before in ("last", "first", "next", "into", "less", "upper", "top", "bottom", "other", "of", "final")
        if after == "PLACE":
            return self._is_an_amount(word, self._words[index + 1].place)
        if (after in _GROUPED and len(numeral) == 1) or (is_spelled and numeral in "12" and before not in _ASSERTS):
            return True
        if (
            is_spelled
            and before in ("is", "of")
            and after in (".", ",", "BREAK", "and")
            and numeral in {str(len(each)) for each in self._given}
        ):
            return "digit" in self._text[max(0, word.start - 80) : word.start]
        if (word.digits == "0" and self._says(_PADS, word)) or (numeral in ("10", "9") and before in _BEFORE_TEN):
            return True
        if numeral in (*self._given, self._own) or (self._is_nearby(word) and not self._is_padded(word)):
            return True
        if len(numeral) == 1 or (self._sheet.worked and before in _ASSERTS and len(numeral) < 3):
            return False
        return self._is_estimate(word, numeral) or (numeral in self._results and not self._is_padded(word))

    def _is_an_amount(self, word: Word, place: int) -> bool:
        """As in "8 hundreds": digits of the sum in their place, or before it is known those of either number."""
        amount, is_summed = shifted(word.numeral, min(place, _LONG)), len(self._sheet.worked) >= self._addends.width
        given = self._given[2:] if is_summed else self._given
        if any(digits_at(each, place, len(word.numeral)) == word.numeral for each in given):
            return True
        is_calculated = amount in self._results or (amount != "0" and amount in self._nearby(word))
        return is_calculated or self._is_estimate(word, amount) or (len(word.numeral) > 1 and self._is_nearby(word))

    def _says(self, cue: re.Pattern[str], word: Word) -> bool:
        return cue.search(self._text, max(0, word.start - 60), word.end + 20) is not None

    def _is_estimate(self, word: Word, numeral: str) -> bool:
        return self._says(_ROUGHLY, word) and any(is_rounding(numeral, each) for each in self._given)

    def _is_padded(self, word: Word) -> bool:
        """Zeros in front are those of a group of digits, or else a slip."""
        return word.digits != word.numeral and not any(word.digits in f"00{each}" for each in self._given)

    def _nearby(self, word: Word) -> list[str]:
        at = bisect_left(self._starts, word.start)
        near = self._calculated[max(0, at - _NEIGHBOURS) : at + _NEIGHBOURS]
        return [each.numeral for each in near if len(each.digits) > 1 or abs(each.start - word.start) < _NEAR]

    def _is_nearby(self, word: Word) -> bool:
        """A heading such as "Add 800:" names a number of the calculation beside it, or what was added to round one."""
        nearby, numeral = self._nearby(word), word.numeral
        if numeral in nearby:
            return True
        roundings = (
            (each, of) for each in set(nearby) for of in self._given[:2] if len(of) < _LONG and is_rounding(each, of)
        )
        return any(add(each, numeral) == of or add(of, numeral) == each for each, of in roundings)
