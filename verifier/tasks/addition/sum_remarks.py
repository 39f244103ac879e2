"""Judges the claims of a worked addition that belong to no column and that are made in words or in fields."""

from collections.abc import Iterator
from itertools import pairwise

from ....grammar.limits import MAX_DIGITS
from ....grammar.traces.sum_columns import Addend, amounts_of, sides_of
from ....grammar.traces.sum_phrases import Phrase
from ....grammar.traces.sum_words import Word
from ...records import Step
from .addends import Addends, add, claim, digits_at, shifted, step
from .partial_sums import Equation

_RESULT_MARKS = ("=", "is", "→", ":", "with")
_REACH = 80
_LONGEST = MAX_DIGITS - 10_000
"""With room for the zeros of a place."""


def is_plain(phrase: Phrase, longest: int | None = None) -> bool:
    """Whether its numbers are whole and its places are no more than a number can have."""
    limit = longest or _LONGEST
    return all("." not in word.digits and len(word.digits) <= limit and word.place < 5_000 for word in phrase.words)


def compared(phrase: Phrase, left: str, right: str) -> Step:
    first, second = (len(left), left), (len(right), right)
    is_lower = phrase.has("<", "less", "most", "under", "below")
    or_equal = phrase.has("or", "at") or any(word.kind in (">", "<") and word.digits for word in phrase.words)
    holds = or_equal if first == second else (first < second) == is_lower
    read = f"{'not ' * phrase.has('no')}{left} {'<>≤≥'[2 * or_equal + (not is_lower)]} {right}"
    return step((phrase.start, phrase.end), "proved" if holds != phrase.has("no") else "refuted", "comparison", read)


class Remarks:
    def __init__(self, addends: Addends, words: list[Word]) -> None:
        self.addends, self._words = addends, words
        self.steps: list[Step] = []
        self.equations: list[Equation] = []
        self._running: str | None = None

    def take(self, phrases: list[Phrase]) -> Iterator[Phrase]:
        """Those of a calculation's phrases that it deals with."""
        terms: list[Phrase] = []
        for phrase in filter(is_plain, phrases):
            is_open_sum = phrase.kind == "sum" and len(sides_of(phrase)) == 1
            if phrase.kind in ("operand", "digits") or is_open_sum:
                terms = [*terms, phrase] if phrase.kind == "operand" else [phrase]
            elif phrase.kind in ("total", "result") and sum(len(each.numbers) for each in terms) > 1:
                numerals = [number.numeral for each in terms for number in each.numbers]
                if phrase.has(":") and phrase.index - terms[-1].index - len(terms[-1].words) < 3:
                    self._equal((terms[0].start, phrase.end), numerals, [phrase.numbers[0].numeral])
                    yield from (*terms, phrase)
                terms = []
            elif self._is_judged(phrase):
                yield phrase

    def _equal(self, span: tuple[int, int], left: list[str], right: list[str]) -> None:
        judged = claim(span, "arithmetic", f"{' + '.join(left)} = {' + '.join(right)}", add(*right), add(*left))
        self.steps.append(judged)
        self.equations += [Equation.of(left, right)] * (judged.status == "proved")

    def _is_judged(self, phrase: Phrase) -> bool:
        span, numerals = (phrase.start, phrase.end), [number.numeral for number in phrase.numbers]
        match phrase.kind:
            case "sum" if phrase.has("PLACE", "and", "to", "→", ":", "carry", "carried", "from"):
                return self._worded_sum(phrase)
            case "more" if not (phrase.words[0].kind == "+" and phrase.has("=")):
                return self._more(phrase)
            case "hop" if starts := [
                word for word in self._words[max(0, phrase.index - 5) : phrase.index] if word.kind == "NUMBER"
            ]:
                base = starts[-1] if self._words[phrase.index - 1].kind == "NUMBER" else starts[0]
                if not base.digits.isdecimal():
                    return False
                self._equal(span, [base.numeral, numerals[1]], numerals[:1])
            case "into" if "".join(number.digits for number in phrase.numbers[1:]).lstrip("0") == numerals[0]:
                self.steps.append(
                    step(span, "proved", "assembly", f"{numerals[0]} has the digits {', '.join(numerals[1:])}")
                )
            case "into":
                self._equal(span, numerals[1:], numerals[:1])
            case "never_carry":
                self.steps.append(claim(span, "carry_out", "no column carries", "0", str(max(self.addends.carries))))
            case "less":
                return self._less(phrase)
            case "ending":
                digits = add(*numerals[:-1])[-len(phrase.numbers[-1].digits) :]
                self.steps.append(
                    claim(span, "arithmetic", f"it ends in {numerals[-1]}", phrase.numbers[-1].digits, digits)
                )
            case "running" | "so_far" | "total":
                return self._running_total(phrase)
            case "difference":
                first, gap, second = numerals
                is_less = phrase.has("less", "short", "below") or (phrase.has("away") and add(first, gap) == second)
                self._equal(span, *(([first, gap], [second]) if is_less else ([second, gap], [first])))
            case "digit_of":
                place = phrase.words[0].place
                read = f"the digit of {numerals[0]} at place 10^{place} is {numerals[1]}"
                digit = digits_at(numerals[0], place)
                self.steps.append(claim(span, "given", read, numerals[1], digit, shifted(digit, place)))
                phrase.words[:] = [word for word in phrase.words if word is not phrase.numbers[0]]
            case "split" if phrase.words[0].kind == "NUMBER":
                return self._split(phrase)
            case "comparison" if len(numerals) == 2 and not phrase.has(">", "<"):
                self.steps.append(compared(phrase, *numerals))
            case _:
                return False
        return True

    def _worded_sum(self, phrase: Phrase) -> bool:
        sides = sides_of(phrase)
        if len(sides) < 2 or any(addend.number is None for side in sides for addend in side):
            return False
        if not phrase.has("+", "plus", "add", "total") and add(*_amounts(sides[0])) != add(*_amounts(sides[1])):
            joined = "".join(number.digits for number in phrase.numbers[:-1])
            if joined == phrase.numbers[-1].digits:  # "10, 0 and 72 give 10072" joins them, and adds nothing.
                self.steps.append(step((phrase.start, phrase.end), "proved", "assembly", f"the digits make {joined}"))
            return joined == phrase.numbers[-1].digits
        for left, right in pairwise(sides):
            # In "92 + 82 = 174 thousand" the unit is that of both sides.
            units = {addend.unit for addend in (*left, *right)}
            shares_unit = len(units - {None}) == 1 and add(*_amounts(left)) != add(*_amounts(right))
            unit = max(unit or 0 for unit in units) if shares_unit and all(each.unit is None for each in left) else None
            self._equal((phrase.start, phrase.end), _amounts(left, unit), _amounts(right, unit))
        return True

    def _more(self, phrase: Phrase) -> bool:
        """ "Adding 600 gives 175041" goes on from the last result, or from one of the two numbers."""
        sides = sides_of(phrase)
        if len(sides) != 2 or any(addend.number is None for side in sides for addend in side):
            return False
        added, total = map(_amounts, sides)
        numbers, results = self._before(phrase)
        is_begun = any(
            len(each.left) > 1 and each.right == ((1, results[-1]),) for each in self.equations[-1:] if results
        )
        bases = results[-1:] + ([] if is_begun else [*numbers[-1:], self.addends.a, self.addends.b])
        base = next((each for each in bases if add(each, *added) == add(*total)), results[-1] if results else None)
        if base is None or (add(base, *added) != add(*total) and not (results and phrase.has("add", "plus"))):
            return False
        self._equal((phrase.start, phrase.end), [base, *added], total)
        return True

    def _less(self, phrase: Phrase) -> bool:
        taken, left = (number.numeral for number in phrase.numbers)
        results = self._before(phrase)[1]
        if not results or add(left, taken) != results[-1]:
            return False
        self.steps.append(step((phrase.start, phrase.end), "proved", "arithmetic", f"{results[-1]} - {taken} = {left}"))
        self.equations.append(Equation(((1, results[-1]), (-1, taken)), ((1, left),)))
        return True

    def _running_total(self, phrase: Phrase) -> bool:
        """It is the last result, or that added to the running total before."""
        total, (numbers, results) = phrase.numbers[0].numeral, self._before(phrase)
        earlier, is_called_so = self._running, phrase.kind != "total"
        if not numbers or total == numbers[-1]:
            self._running = total if is_called_so else earlier
            return False
        bases = [earlier] if earlier else [*results[-4:-1], self.addends.a, self.addends.b]
        base = next((each for each in bases if add(each, numbers[-1]) == total), None)
        base = base or (earlier if is_called_so and results[-1:] == numbers[-1:] else None)
        if base:
            self._equal((phrase.start, phrase.end), [base, numbers[-1]], [total])
            self._running = total
        return base is not None

    def _before(self, phrase: Phrase) -> tuple[list[str], list[str]]:
        """The numbers shortly before a phrase, and those of them that are given as results."""
        words, numbers, results = self._words, [], []
        for at in range(max(0, phrase.index - _REACH), phrase.index):
            marks = [word.kind for word in words[max(0, at - 2) : at]]
            if (
                words[at].kind == "NUMBER"
                and words[at].digits.isdecimal()
                and len(words[at].digits) <= _LONGEST
                and "item" not in marks
            ):
                numbers.append(words[at].numeral)
                results += [words[at].numeral] * any(mark in _RESULT_MARKS for mark in marks[-1:])
        return numbers, results

    def _split(self, phrase: Phrase) -> bool:
        sides = amounts_of(phrase)
        if phrase.has("(") and add(*sides[0]) != add(*sides[1]):
            return False
        self._equal((phrase.start, phrase.end), sides[0], sides[1])
        return True


def _amounts(addends: list[Addend], unit: int | None = None) -> list[str]:
    return [shifted(each.number.numeral, each.unit or unit or 0) for each in addends if each.number]
