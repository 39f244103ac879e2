"""Follows a column addition: finds the column that each calculation works, and keeps what the response has written."""

from dataclasses import replace

from ....grammar.english.cues import Cues
from ....grammar.traces.sum_columns import Calculation, sides_of
from ....grammar.traces.sum_phrases import Phrase
from ....grammar.traces.sum_words import Word
from ...records import Step
from .addends import Addends, step
from .column import Column, Sheet
from .column_reading import Figures, beyond_digits, figures_of, fits, numerals_of, restates, without
from .column_remarks import MAX_WIDTH, judge_column
from .partial_sums import Equation

_COLUMN_WORDS = ("write", "carry", "no_carry", "carry_in", "either_carry", "remainder", "quotient")
_LONE = ("final_carry", "bring", "value", "write", "unchanged", "carry_in", "carry", "no_carry_in", "operand")
_NEAR_LABEL = 8
_MAX_APART = 30
_MAX_GAP = 4


class Columns:
    def __init__(self, addends: Addends, text: str, words: list[Word]) -> None:
        self.addends, self.sheet, self._cues = addends, Sheet(addends, words), Cues(text)
        self.steps: list[Step] = []
        self.equations: list[Equation] = []
        """The sums of several digits, in their places."""
        self.digit_sums: list[Equation] = []
        self.partial_sums: list[Phrase] = []
        """Those that the columns of several digits, or of round numbers, are worked in."""
        self.count = 0
        self._next, self._last_width = 0, 1
        self._slips: dict[int, list[int]] = {}

    def goes_on(self, calculation: Calculation, phrase: Phrase) -> bool:
        """Whether a phrase belongs to the same column as the calculation before it."""
        figures = figures_of(calculation)
        if phrase.kind in ("write", "bring"):
            return not self._is_brought_down(calculation, figures, phrase)
        first = sides_of(phrase)[0]
        if figures.total is None:
            is_small = max(map(len, numerals_of(first)), default=0) <= figures.width
            return not calculation.has("total") and is_small and (restates(first, figures) or figures.width == 1)
        others = without(first, figures.total)
        if others is None or len(others) > 1 or len(figures.digits) + len(figures.carries) > 2:
            return False
        place = self._labelled(calculation, figures)
        place = self._next if place is None else place
        rest = beyond_digits(figures.digits, self.addends.column(place, figures.width))
        if others[0].is_carry or rest is None:
            return others[0].is_carry or (
                figures.width == 1 and self.sheet.carry(place) != "0" and not calculation.has("carry")
            )
        return (
            numerals_of(others) == [self.sheet.carry(place)]
            and not rest
            and not figures.carries
            and (self.sheet.carry(place) != "0" or bool(calculation.label))
        )

    def _is_brought_down(self, calculation: Calculation, figures: Figures, phrase: Phrase) -> bool:
        """Whether a digit after a sum with no carry is the next column's, where that has nothing to add to it."""
        if len(figures.total or "") != 1 or not phrase.numbers:
            return False
        if phrase.kind == "bring" and phrase.numbers[0].numeral != figures.total:
            return True
        label = self._labelled(calculation, figures)
        last = next(each for each in reversed(calculation.phrases) if each.kind != "number")
        place = (self._next if label is None else label) + 1
        column = self.addends.column(place)
        between = {word.kind for word in self.sheet.words[last.index : min(phrase.index, last.index + _MAX_APART)]}
        # A line with a heading is about one column, and a zero that is written still has to be added.
        breaks = {".", "BREAK"} if label is None and not calculation.has("item") else {"BREAK"}
        is_apart = bool(between & breaks) and place >= min(len(self.addends.a), len(self.addends.b))
        is_alone = sorted(column) == ["0", phrase.numbers[0].numeral] and column != ["0", "0"]
        return is_alone and (phrase.kind == "bring" or (is_apart and phrase.numbers[0].numeral != figures.total))

    def take(self, calculation: Calculation) -> list[Phrase]:
        """Judges the calculation if it is a column, and gives the phrases that it has dealt with."""
        figures = figures_of(calculation)
        column = self._of_sum(calculation, figures) if figures.digits else self._without_sum(calculation)
        if column is None:
            return []
        taken = judge_column(column, calculation.phrases)
        if not figures.digits and not calculation.label and column.place and column.place - 1 not in self.sheet.worked:
            column.steps = [_doubted(each) for each in column.steps]
        self.partial_sums += taken if column.width > 1 or column.scale else []
        if column.steps:
            self._record(column)
        if column.has_sum or column.is_worked:
            self._next, self._last_width = column.place + column.width, column.width
            self.count += column.has_sum
        return taken

    def _record(self, column: Column) -> None:
        """A slip is retracted when the response owns up to it and then works the column rightly."""
        refuted = [len(self.steps) + at for at, each in enumerate(column.steps) if each.status == "refuted"]
        self.steps += column.steps
        if refuted:
            self._slips.setdefault(column.place, []).extend(refuted)
        elif column.is_worked:
            for index in self._slips.pop(column.place, []):
                slip = self.steps[index]
                if self._cues.correction_after(slip.end, min(column.steps[0].start - slip.end, 3000)) is not None:
                    self.steps[index] = replace(slip, status="retracted")
        (self.digit_sums if column.width == 1 and not column.scale else self.equations).extend(column.equations)

    @staticmethod
    def _labelled(calculation: Calculation, figures: Figures) -> int | None:
        label = calculation.label
        return figures.unit if figures.unit is not None else label.words[0].place if label else None

    def _of_sum(self, calculation: Calculation, figures: Figures) -> Column | None:
        addends, label = self.addends, self._labelled(calculation, figures)
        if (
            len(figures.digits) + len(figures.carries) > 4
            or figures.width > MAX_WIDTH
            or "." in "".join(figures.digits)
        ):
            return None
        if figures.has_mixed_units:
            return None
        is_told = calculation.has(*_COLUMN_WORDS) or bool(figures.carries)
        earlier = self.sheet.totals.get(self._next if label is None else label)
        place = self._next if label is None else label
        if (
            earlier
            and figures.digits[0] == earlier
            and figures.digits[1:] in ([], ["0"], ["1"])
            and not fits(figures, addends, place)
        ):
            return Column(self.sheet, place, resumes=earlier)
        if label is not None and figures.width > 1 and (scaled := figures.scaled_down(label)):
            is_near = (
                calculation.label and figures.source and figures.source.index - calculation.label.index <= _NEAR_LABEL
            )
            if fits(scaled, addends, label) or (is_near and len(scaled.digits) == 2 and not self._is_running(figures)):
                return Column(self.sheet, label, scale=label)
            return None
        if figures.width > 1:
            return self._of_several_digits(figures, label, is_told=is_told)
        if label is not None:
            return self._under_label(calculation, figures, label, is_told=is_told)
        previous = self._next - self._last_width
        places = [self._next, previous, *([0] if is_told or self._next >= addends.width else [])]
        places += [previous - 1, addends.width - 1] * (not is_told)
        places += range(self._next + 1, self._next + _MAX_GAP) if is_told or self.count else ()
        for place in places:
            if place < addends.width + (place == self._next and is_told) and fits(figures, addends, place):
                return Column(self.sheet, place)
        if self._next < addends.width and (is_told or (self.count > 1 and self._next == self.count)):
            return Column(self.sheet, self._next)
        return None

    def _is_running(self, figures: Figures) -> bool:
        return any(each in self.sheet.results for each in figures.digits)

    def _under_label(self, calculation: Calculation, figures: Figures, label: int, *, is_told: bool) -> Column | None:
        if fits(figures, self.addends, label):
            return Column(self.sheet, label)
        is_near = (
            not calculation.label or not figures.source or figures.source.index - calculation.label.index <= _NEAR_LABEL
        )
        if self._next < self.addends.width and fits(figures, self.addends, self._next):
            if is_near and calculation.label:
                span = calculation.label.start, calculation.label.end
                self.steps.append(
                    step(span, "undecided", "place", f"place 10^{label}", note="the digits are those of another place")
                )
            return Column(self.sheet, self._next)
        return Column(self.sheet, label) if is_near or is_told else None

    def _of_several_digits(self, figures: Figures, label: int | None, *, is_told: bool) -> Column | None:
        addends = self.addends
        if addends.are(figures.digits) or not is_told:
            return None
        for place in (self._next, 0, *([] if label is None else [label])):
            for width in (max(self._last_width, figures.width), figures.width):
                if place < addends.width and fits(figures, addends, place, width):
                    return Column(self.sheet, place, width)
        width = max(self._last_width, figures.width)
        shares_a_term = set(figures.digits) & set(addends.column(self._next, width)) - {addends.a, addends.b, "0"}
        return Column(self.sheet, self._next, width) if shares_a_term else None

    def _without_sum(self, calculation: Calculation) -> Column | None:
        """ "Bring down the 1", "Hundreds: 3", or a remark about the carry."""
        if not calculation.has(*_LONE, "total", "no_carry", "more", "number") or calculation.has("sum"):
            return None
        label = calculation.label.words[0].place if calculation.label else None
        if label is None and not self._is_next_column(calculation):
            return None
        place = self._next if label is None else label
        if label is None and calculation.has("final_carry") and self._next >= self.addends.width:
            place = self.addends.width
        is_idle = label is not None and not self.count and not calculation.has("value", "bring", "write")
        if is_idle or place > self.addends.width + 1:
            return None
        return Column(self.sheet, place, resumes=self.sheet.totals.get(place) if label is not None else None)

    def _is_next_column(self, calculation: Calculation) -> bool:
        """With neither a sum nor a place named, only the words for a lone digit or a carry say so."""
        if calculation.has("total") and not calculation.has("final_carry", "bring"):
            return self._next == self.addends.width and calculation.has("carry_in")
        if not self.count and (calculation.has("write", "bring", "final_carry") or len(calculation.phrases) > 3):
            return False
        return calculation.has(*_LONE, "no_carry")


def _doubted(judged: Step) -> Step:
    """After a column that was not read, it is a guess which one a remark is about."""
    if judged.status != "refuted":
        return judged
    return replace(judged, status="undecided", expected=None, found=None, note="it is not clear which column this is")
