"""Picks the answer among the values of one sentence, or of one box."""

import re
from itertools import pairwise
from typing import Final

from ..document.spans import Span
from ..limits import MAX_ANSWER_CHARACTERS
from ..math.units import measure_of
from .answer import Answer
from .forms import RESULT, WEAK, Form, Mention
from .phrases import (
    BELOW_ZERO,
    CHANGES_MEANING,
    CIRCUMSTANCE,
    COPULA,
    FALLS,
    FILLERS,
    JOINT,
    OFFERS_CHOICE,
    OR_ELSE,
    QUALIFIES,
    RANGES_OVER,
    REMARK,
    RESTATES,
    RESTRICTS,
    RISES,
    ROUGHLY,
    SUBORDINATES,
)
from .prominence import BOLD, CLAUSE_END, is_asked_for, prominence_of
from .request import Request
from .sentences import REACH, plain, sentence_end, words_of
from .stance import ASSERTED, DENIAL, stance

_ANNOUNCED: Final = 2 * BOLD
_BOLD = re.compile(r"\*\*[^*\n]+\*\*|\\(?:mathbf|textbf)\{[^{}]+\}")
_ENDS_CLAUSE = re.compile(r"(?: is also possible)?(?:[$*}]|\\[)\]])*(?:[.)。）,;]|\s*\Z|\n| (?:if|depending)\b)")


class Pick:
    """The values that a stretch of text offers as the answer, and its stance towards them."""

    def __init__(self, mentions: list[Mention], said: str, alternatives: bool) -> None:
        self.mentions, self.stance, self.alternatives = mentions, said, alternatives
        self.restatements: list[Mention] = []
        self.is_whole = True
        """No word that could change their meaning was passed over."""
        self.is_direct = False
        """It follows its marker at once."""
        self.is_bold = False
        self.score = 0


class Picker:
    def __init__(self, text: str, start: int, end: int, form: Form, request: Request) -> None:
        self.text, self.start, self.end, self.form, self.request = text, start, end, form, request

    def answer(self, pick: Pick, span: Span, *, marked: bool) -> Answer:
        whole, mentions = self.text[span[0] : span[1]].strip(), pick.mentions
        if not pick.is_whole:
            return Answer(plain(whole), (), span, whole, marked=marked)
        texts = [each.text for each in mentions]
        written = " or ".join(dict.fromkeys(texts)) if pick.alternatives else ", ".join(texts)
        within = mentions[0].start, mentions[-1].end
        whole = whole if span[0] <= within[0] and within[1] <= span[1] else written
        return Answer(written, tuple(mentions), within, whole, pick.alternatives, marked, tuple(pick.restatements))

    def words(self, start: int, end: int) -> str:
        return words_of(self.text[max(self.start, start) : min(self.end, end)])

    def gap(self, start: int, end: int) -> str:
        """The words between two values, without the middle of a long stretch, which bears on neither."""
        if end - start <= 2 * REACH:
            return self.words(start, end)
        return f"{self.words(start, start + REACH)} … {self.words(end - REACH, end)}"

    def in_box(self, start: int, end: int, *, latex: bool) -> Pick | None:
        """All the values of a box or a field are its answer, but for a closing "for all n" or a bracketed remark."""
        found = self.form.mentions(self.text, start, end, latex=latex)
        if not found:
            return None
        if found[0].statement is None:
            return self.with_rival(self._pick(self._joined(found, 0)), end)
        found, end = self._without_remarks(found, end)
        gaps = self._gaps(found, start, end)
        wordy = [gap for gap in gaps if not (JOINT.fullmatch(gap) or FILLERS.fullmatch(gap))]
        is_whole = not any(CHANGES_MEANING.search(gap.removeprefix("and ")) for gap in wordy if not COPULA.search(gap))
        is_whole &= "otherwise" not in self.text[start:end]
        is_sentence = all(
            SUBORDINATES.search(gap) or CIRCUMSTANCE.search(gap) or COPULA.search(gap) for gap in gaps[1:-1]
        )
        if len(found) > 1 and is_sentence and is_whole and not self.form.several:  # It is a sentence.
            return self._among(found, start, end, announced=True)
        pick = self.with_rival(self._pick(found), end)
        pick.is_whole = is_whole
        return pick

    def in_sentence(self, start: int, end: int, *, announced: bool = False) -> Pick | None:
        if end - start > MAX_ANSWER_CHARACTERS:
            return None
        found = self.form.mentions(self.text, start, end, latex=False)
        return self._among(found, start, end, announced=announced) if found else None

    def stance_towards(self, span: Span) -> str:
        return self._pick([Mention(span[0], span[1], "", RESULT)]).stance

    def is_rough(self, pick: Pick) -> bool:
        start = pick.mentions[0].start
        return ROUGHLY.search(self.words(start - 30, start)) is not None

    def with_rival(self, pick: Pick, after: int) -> Pick:
        """With the 19 of "18 (or 19)" and of "18. Alternatively, it is 19"."""
        joint = OR_ELSE.match(self.text, after, self.end) if pick.stance == ASSERTED else None
        if joint is None:
            return pick
        end = sentence_end(self.text, joint.end(), min(self.end, joint.end() + REACH))
        for rival in self.form.mentions(self.text, joint.end(), end, latex=False)[:1]:
            is_alike = rival.unit in (pick.mentions[-1].unit, "", "%") or measure_of(rival.unit) is not None
            is_next = FILLERS.fullmatch(self.words(joint.end(), rival.start)) is not None
            if rival.weight and is_alike and is_next and _ENDS_CLAUSE.match(self.text, rival.end, end):
                pick.mentions, pick.alternatives = [*pick.mentions, rival], True
        return pick

    def _gaps(self, found: list[Mention], start: int, end: int) -> list[str]:
        starts, ends = [start, *[each.end for each in found]], [*[each.start for each in found], end]
        return [self.gap(first, last) for first, last in zip(starts, ends, strict=True)]

    def _between(self, found: list[Mention]) -> list[str]:
        return [self.gap(earlier.end, later.start) for earlier, later in pairwise(found)]

    def _without_remarks(self, found: list[Mention], end: int) -> tuple[list[Mention], int]:
        """Without a closing remark, and without letters that only label the values."""
        for at, each in enumerate(found):
            rest = self.words(each.end, min(end, each.end + REACH))
            is_qualified = QUALIFIES.match(rest) or RANGES_OVER.match(rest.lstrip(" ,;，("))
            if (is_qualified and not RESTRICTS.search(rest)) or REMARK.fullmatch(rest):
                found, end = found[: at + 1], each.end
                break
        strong = [each for each in found if each.weight]
        is_listed = all(gap and JOINT.fullmatch(gap) for gap in self._between(found))
        return found if is_listed or not strong else strong, end

    def _pick(self, mentions: list[Mention]) -> Pick:
        first, last = mentions[0], mentions[-1]
        said = stance(self.text, first, last, self.start, self.end, self.request, polar=self.form.reads_negation)
        gaps = self._between(mentions)
        return Pick([self._signed(first)] if first is last else mentions, said, any(map(OFFERS_CHOICE.search, gaps)))

    def _signed(self, mention: Mention) -> Mention:
        """ "7 degrees below zero" is -7, and so is "a loss of $7" where the profit is asked for."""
        if not mention.is_number() or mention.text.lstrip("\\$")[:1] in "-−":
            return mention
        ask = self.request.ask
        is_fall = RISES.search(ask) and not re.search(r"loss|lose|decreas|less|fall|drop", ask)
        if (is_fall and FALLS.search(self.words(mention.start - 40, mention.start))) or (
            "below" not in ask and BELOW_ZERO.match(f"{mention.unit} {self.words(mention.end, mention.end + 40)}")
        ):
            return mention.negated()
        return mention

    def _among(self, found: list[Mention], start: int, end: int, *, announced: bool) -> Pick | None:
        gaps = self._gaps(found, start, end)
        rated = prominence_of(found, gaps, self.request)
        bold = [each.span() for each in _BOLD.finditer(self.text, max(self.start, start - 2), end + 2)]
        is_bold = [any(first <= each.start < last for first, last in bold) for each in found]
        scores = [each.score + each.rank + BOLD * stressed for each, stressed in zip(rated, is_bold, strict=True)]
        is_main = [each.is_main for each in rated]
        is_direct = announced and FILLERS.fullmatch(gaps[0]) is not None and _stands_alone(found, gaps)
        scores[0] += _ANNOUNCED * is_direct
        ranked = sorted(range(len(found)), key=lambda at: (-scores[at], -at))
        best = ranked[0]
        if found[best].weight == WEAK and not (is_direct and best == 0) and not found[best].is_number():
            return None
        chosen = self._parts(found, best, scores, is_main)
        pick, after = self._pick(chosen), found.index(chosen[-1]) + 1
        if pick.stance == DENIAL:  # "not 17 but 42"
            for other in [at for at in ranked if is_main[at] and found[at].weight and _are_apart(gaps, at, best)][:1]:
                pick, after = self._pick([found[other]]), other + 1
        pick.is_direct, pick.is_bold = is_direct and best == 0, is_bold[best]
        pick.score = scores[best] - rated[best].rank
        if after < len(found) and (RESTATES.match(gaps[after]) or FILLERS.fullmatch(gaps[after])):
            pick.restatements = [found[after]]
        pick.is_whole = not (QUALIFIES.match(gaps[after]) and "otherwise" in gaps[-1])
        return self.with_rival(pick, found[after - 1].end)

    def _parts(self, found: list[Mention], best: int, scores: list[int], is_main: list[bool]) -> list[Mention]:
        joined = self._joined(found, best)
        if self.form.several and len(joined) == 1 and "," not in joined[0].text:  # "It is 8 long and 5 wide."
            least = max(min(scores[best], 6) - 4, scores[best] - BOLD + 1)
            parts = [each for at, each in enumerate(found) if is_main[at] and each.weight and scores[at] >= least]
            joined = parts if found[best] in parts else joined
        if len(joined) == 1 or OFFERS_CHOICE.search(self.words(joined[0].end, joined[-1].start)):
            return joined
        asked = [each for each in joined if is_asked_for(each, self.request)]
        return asked if len(asked) == 1 and not self.form.several else _without_working(joined)

    def _joined(self, found: list[Mention], index: int) -> list[Mention]:
        """The value at `index`, with those that only commas, "and" and "or" join to it."""

        def joins(at: int) -> bool:
            earlier, later = found[at], found[at + 1]
            gap = self.gap(earlier.end, later.start)
            if not gap or not JOINT.fullmatch(gap) or RANGES_OVER.match(words_of(later.text)):
                return False
            if earlier.is_calculation() or later.is_calculation():
                return False
            lead = self.words(earlier.start - 30, earlier.start)
            ends_phrase = earlier.unit != later.unit or CIRCUMSTANCE.search(lead) or SUBORDINATES.search(lead)
            goes_on = at + 2 < len(found) and JOINT.fullmatch(self.words(later.end, found[at + 2].start))
            return gap not in ",，" or not ends_phrase or bool(goes_on)  # "In 3 days, 42 are sold" is no list.

        first = last = index
        while first and joins(first - 1):
            first -= 1
        while last + 1 < len(found) and joins(last):
            last += 1
        return found[first : last + 1]


def _stands_alone(found: list[Mention], gaps: list[str]) -> bool:
    """In "Answer: 4 kg cost $12" the first value only opens a sentence."""
    if len(found) == 1:
        return True
    if not found[0].weight:
        return JOINT.fullmatch(gaps[1]) is not None and bool(gaps[1])
    return bool(
        re.match(r"\W", gaps[1])
        or (gaps[1] and JOINT.fullmatch(gaps[1]))
        or not found[0].unit
        or SUBORDINATES.match(gaps[1])
    )


def _are_apart(gaps: list[str], one: int, other: int) -> bool:
    return any(map(CLAUSE_END.search, gaps[min(one, other) + 1 : max(one, other) + 1]))


def _without_working(mentions: list[Mention]) -> list[Mention]:
    """In "so 2x = 12 and x = 6" the first equation leads to the answer, and is no part of it."""
    first = 0
    while mentions[-1].name() and "=" in mentions[first].text and not mentions[first].name():
        first += 1
    return mentions[first:]
