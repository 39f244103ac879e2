"""The answer of a reply that marks none: the value that its last sentences conclude with."""

import re
from typing import Final

from ..document.spans import Span
from ..limits import MAX_DIGITS
from .answer import Answer
from .clauses import Pick, Picker
from .forms import RESULT, WEAK
from .phrases import ADMITS, CHECKS, CONCLUDES, CONFIRMS, OFFERS_HELP, PLANS, REJECTS, SUPPOSES, UNDECIDED
from .prominence import NUMERAL, is_given
from .sentences import plain, sentence_end, sentences_in
from .stance import ASSERTED

CLOSING: Final = 6_000
"""Characters at the end of a reply in which its closing sentences are looked for."""
_MOST_CANDIDATES: Final = 3
_CONCLUSION: Final = 3
_EACH_LATER_SENTENCE: Final = -4
_ANSWERS_QUESTION: Final = 10
_ASIDE: Final = -100
_IN_BRACKETS = re.compile(r"[\s*_]*\((?!So\b|Thus|Therefore|Hence)[A-Z][a-z]+\b(?:[^()]|\([^()]*\))*\)?[\s.*_]*\Z")
_RESULT_ALONE = re.compile(r"the \w+ is [-\d.,/]+")
_ITEM = re.compile(r"\s*(?:[-*•]|\(?[a-d1-9][.)])\s|[\s$*\\(\[]*[\w ]{1,30}\**\s?[=:]")


def closing_answer(picker: Picker, start: int) -> Answer | None:
    """Of the text after `start`. Where that has no value, the answer is its last sentence, in words."""
    text, form = picker.text, picker.form
    cut = max(start, picker.end - CLOSING)
    floor = max(start, cut - MAX_DIGITS)  # The window opens at a space, and so cuts no number.
    sentences = sentences_in(text, max(floor, text.rfind(" ", floor, cut), text.rfind("\n", floor, cut)), picker.end)
    candidates = _candidates(picker, sentences)
    if candidates is None:
        return None
    if not candidates:
        words = plain(text[sentences[-1][0] : sentences[-1][1]]) if sentences else ""
        opening = _opening(picker, start) if form.reads_negation else None
        return opening or (Answer(words, (), sentences[-1], words, marked=False) if words else None)
    score, at, pick = max(candidates, key=lambda candidate: candidate[:2])
    _, last, closing = candidates[0]
    is_stated = pick.is_bold or pick.mentions[-1].weight == RESULT or score >= _CONCLUSION
    if not is_stated and last == len(sentences) - 1 and _RESULT_ALONE.fullmatch(picker.words(*sentences[last])):
        at, pick = last, closing  # A heading about checking hides no result where none came before it.
    if form.several:
        pick = with_items(picker, pick, sentences[at::-1])
    return picker.answer(pick, sentences[at], marked=False) if pick.stance == ASSERTED else None


def _candidates(picker: Picker, sentences: list[Span]) -> list[tuple[int, int, Pick]] | None:
    """The last few sentences with a value: its score, their index, and it. None where the reply ends in doubt."""
    form = picker.form
    first = max(0, len(sentences) - 3 * form.look_back)
    worded = {at: picker.words(*sentences[at]) for at in range(first, len(sentences))}
    checks = _under_check(worded)
    candidates: list[tuple[int, int, Pick]] = []
    later: list[Pick] = []
    looked = 0
    for at in range(len(sentences) - 1, first - 1, -1):
        words = worded[at]
        is_cut = words.endswith(":") and at == len(sentences) - 1 and at > 0
        if is_cut or OFFERS_HELP.search(words) or PLANS.match(words) or _answers_own_question(picker, worded, at):
            continue
        takes_back = not form.reads_negation and bool(ADMITS.search(words) or REJECTS.match(words))
        if not later and (UNDECIDED.search(words) or (takes_back and not picker.in_sentence(*sentences[at]))):
            return None
        if later and takes_back:
            break
        concludes = CONCLUDES.search(words[:30]) is not None
        is_aside = not concludes and at > 0 and _is_aside(picker, sentences[at], words, at in checks)
        looked += not is_aside
        if pick := picker.in_sentence(*sentences[at]):
            last = pick.mentions[-1]
            is_aside &= CHECKS.match(words) is not None or not (pick.is_bold or pick.score >= _ANSWERS_QUESTION)
            is_aside |= last.weight == WEAK and not (last.text[0].isalpha() and (concludes or pick.score > 0))
            is_aside |= at > 0 and "=" in last.text and is_given(last, picker.request) and bool(CONFIRMS.search(words))
            if later and (pick.stance != ASSERTED or not all(_may_remark_on(picker, pick, each) for each in later)):
                break
            score = pick.score + _CONCLUSION * concludes + _EACH_LATER_SENTENCE * len(later)
            candidates.append((score + _ASIDE * is_aside, at, pick))
            later += [] if is_aside else [pick]
            if later and (pick.stance != ASSERTED or form.reads_negation or concludes):
                break
        if looked >= form.look_back or len(later) >= _MOST_CANDIDATES:
            break
    return candidates


def _under_check(worded: dict[int, str]) -> set[int]:
    """What stands under a heading such as "Check:" is a check too, up to a conclusion or the next heading."""
    checks, is_checking = set(), False
    for at, words in worded.items():
        if at and CHECKS.match(words) and words.count(" ") < 6:
            is_checking = True
        elif words.startswith("#") or CONCLUDES.search(words[:30]):
            is_checking = False
        checks |= {at} if is_checking else set()
    return checks


def _is_aside(picker: Picker, sentence: Span, words: str, is_under_check: bool) -> bool:
    return is_under_check or bool(
        CHECKS.match(words) or SUPPOSES.search(words) or _IN_BRACKETS.match(picker.text, *sentence)
    )


def _answers_own_question(picker: Picker, worded: dict[int, str], at: int) -> bool:
    """ "Is the first sum 1? Yes." is a step."""
    return picker.form.reads_negation and at + 1 in worded and worded.get(at - 1, "").endswith("?")


def _may_remark_on(picker: Picker, earlier: Pick, later: Pick) -> bool:
    """Whether a later value may be only a remark or a check. Work that goes on has left the earlier value behind."""
    own, result = earlier.mentions[-1], later.mentions[-1]
    if own.statement is None:
        return True
    if result.weight != RESULT:
        return own.weight != RESULT or is_given(result, picker.request)
    is_explained = earlier.is_bold and not set(NUMERAL.findall(own.text)) & set(NUMERAL.findall(result.text))
    return own.weight != RESULT and result.is_calculation() and (is_explained or is_given(result, picker.request))


def _opening(picker: Picker, start: int) -> Answer | None:
    """A reply may open with its yes or no, and then explain."""
    start = picker.end - len(picker.text[start : picker.end].lstrip("; \n"))
    span = start, sentence_end(picker.text, start, picker.end)
    pick = picker.in_sentence(*span)
    is_said = pick is not None and pick.stance == ASSERTED and pick.mentions[0].weight == RESULT
    return picker.answer(pick, span, marked=False) if pick and is_said else None


def with_items(picker: Picker, pick: Pick, lines: list[Span]) -> Pick:
    """An answer of several parts may have a line for each. `lines` lead away from the pick's own."""
    text = picker.text
    for start, end in lines[1:]:
        is_item = text[max(0, start - 1) : start] in "\n" and end - start < 100 and _ITEM.match(text, start, end)
        more = picker.in_sentence(start, end) if is_item and not CHECKS.match(picker.words(start, end)) else None
        if more is None or len(pick.mentions) >= picker.form.parts or "," in pick.mentions[0].text:
            break
        pick.mentions = sorted([*pick.mentions, *more.mentions], key=lambda each: each.start)
    return pick
