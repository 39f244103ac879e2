"""Reads the answer that a response commits to: the last one that it marks, or else the one that it closes with."""

import re
from dataclasses import replace

from ..document.document import Document
from ..document.spans import Span
from ..limits import MAX_ANSWER_CHARACTERS
from .answer import Answer
from .boxes import boxed_answer, is_same_text, whole_answer
from .clauses import Picker
from .closing import CLOSING, closing_answer, with_items
from .forms import Form
from .marks import Announcement, announcements_in, boxes_in, is_filled, last_tagged
from .phrases import ADMITS, CONCLUDES, CONFIRMS, DESCRIBES, OFFERS_HELP, OVERRULES, PAUSES, REJECTS, STOPS_SHORT
from .prominence import is_given
from .request import request_of
from .sentences import REACH, plain, sentence_end, sentences_in
from .stance import ASSERTED, DENIAL, HEDGE

_PROSE = re.compile(
    r"(?<![\\a-z])[A-Za-z]{2}[^\n]{0,300}+\n\s*+\S|\n *+[A-Z][a-z]|(?<!\.)(?<![ap]\.m)[.!?。] +[A-Z]"
    r"|\A[A-Z][a-z]+ [a-z]+ "
)


def read_answer(document: Document, form: Form, question: str = "") -> Answer | None:
    """None where the reply commits to nothing."""
    text, request, (start, end) = document.text, request_of(question), document.reply
    if document.unfinished_thinking:
        return None
    if document.answer_field:
        return _in_field(Picker(text, *document.answer_field, form, request))
    tagged = last_tagged(text, start, end)
    if tagged is None:
        return _in_reply(Picker(text, start, end, form, request))
    rest = Picker(text, text.find(">", tagged[1], end) + 1 or end, end, form, request)
    if boxes_in(text, rest.start, end):
        return _in_reply(rest)
    answer = _in_field(Picker(text, *tagged, form, request))
    return answer and _unless_corrected(rest, answer, rest.start, ASSERTED)


def read_field(text: str, form: Form, question: str, *, latex: bool) -> Answer:
    """A text that is an answer and nothing else, such as a gold."""
    picker = Picker(text, 0, len(text), form, request_of(question))
    if _holds_prose(picker) and (answer := _in_reply(picker)) and (answer.marked or answer.mentions):
        return answer
    answer, said = whole_answer(picker, (0, len(text)), latex=latex)
    return answer if said == ASSERTED else Answer(plain(text), whole=text)


def is_cut_off(document: Document) -> bool:
    """Whether a reply that gave no answer stopped before it could."""
    text, (start, end) = document.text, document.reply
    return document.unfinished_thinking or boxes_in(text, start, end) is None or _stops_short(text, start, end)


def _stops_short(text: str, start: int, end: int) -> bool:
    return STOPS_SHORT.search(text, max(start, end - 30), end) is not None


def _in_field(picker: Picker) -> Answer | None:
    """A field is meant to hold the answer alone, but may hold a whole explanation."""
    if not picker.text[picker.start : picker.end].strip():
        return None
    if _holds_prose(picker):
        return _in_reply(picker)
    answer, said = whole_answer(picker, (picker.start, picker.end), latex=False)
    return answer if said == ASSERTED else None


def _holds_prose(picker: Picker) -> bool:
    text, start, end = picker.text, picker.start, picker.end
    if text[start:end].strip().isdecimal():
        return False
    is_marked = boxes_in(text, start, end) != [] or bool(announcements_in(text, start, end))
    return is_marked or _PROSE.search(text[start:end].strip()) is not None


def _in_reply(picker: Picker) -> Answer | None:
    text, start, end = picker.text, picker.start, picker.end
    boxes = boxes_in(text, start, end)
    if boxes is None:
        return None
    filled = [box for box in boxes if is_filled(text, box)]
    answer, said = boxed_answer(picker, filled) if filled else (None, ASSERTED)
    announcements = announcements_in(text, filled[-1][1] if filled else start, end)
    for announcement in announcements:
        answer, said = _displaced(picker, answer, said, announcement)
    if answer is not None and answer.alternatives and not picker.form.several and len(filled) > 1:
        summary = closing_answer(picker, sentence_end(text, answer.span[1], end))
        if summary and summary.mentions and CONCLUDES.search(summary.whole[:30].lower()):
            return summary  # The boxes held its parts.
    if answer is not None:
        return _unless_corrected(picker, answer, answer.span[1], said)
    if _stops_short(text, start, end) or (boxes and boxes[-1][1] > end - 10):
        return None
    closing = closing_answer(picker, start)
    if closing and not closing.mentions and len(closing.text) == len(plain(text[start:end])) < 3:
        return whole_answer(picker, (start, end), latex=False)[0]  # The reply is one letter.
    if announcements and not (closing and closing.mentions):
        return _in_words(picker, announcements[-1].span)
    return closing


def _in_words(picker: Picker, span: Span) -> Answer | None:
    """What is announced, where the reply has no value of the form looked for."""
    if span[1] - span[0] > MAX_ANSWER_CHARACTERS:
        return None
    written = plain(picker.text[span[0] : span[1]])
    return Answer(written, (), span, written) if written and picker.stance_towards(span) == ASSERTED else None


def _displaced(
    picker: Picker, answer: Answer | None, said: str, announcement: Announcement
) -> tuple[Answer | None, str]:
    """Only a new value displaces a marked answer: not "the answer is an integer", nor a rounded form of it."""
    text, (start, end) = picker.text, announcement.span
    pick = picker.in_sentence(start, end, announced=True)
    if pick is None or (not pick.is_direct and DESCRIBES.match(picker.gap(start, end))):
        return answer, said
    is_bare = pick.is_direct and all(each.name() or "=" not in each.text for each in pick.mentions)
    is_premise = is_given(pick.mentions[0], picker.request) and bool(pick.mentions[0].unit)
    is_heading = announcement.is_label or "\n" in text[announcement.start : start]
    if ((is_heading and not is_bare) or is_premise) and text.find("=", end, picker.end) >= 0:
        return answer, said  # It heads the solution, or says what a right answer scores.
    if picker.form.several:
        pick = with_items(picker, pick, sentences_in(text, start, min(picker.end, end + 2000)))
    new = picker.answer(pick, announcement.span, marked=True)
    if answer is None or said != ASSERTED or pick.stance == HEDGE:
        return new, pick.stance
    if pick.stance != ASSERTED:
        return (new, DENIAL) if pick.stance == DENIAL and is_same_text(new, answer) else (answer, said)
    if picker.is_rough(pick):
        return replace(answer, restatements=new.mentions), said
    return (new, ASSERTED) if pick.is_direct or pick.mentions[0].weight else (answer, said)


def _unless_corrected(picker: Picker, answer: Answer, position: int, said: str) -> Answer | None:
    """After a change of mind, what is said last counts."""
    after = picker.words(position, position + CLOSING)
    if said == HEDGE or len(after) < 4:
        return answer if said == ASSERTED else None
    stop = sentence_end(picker.text, position, picker.end)
    is_rejected = said != ASSERTED or REJECTS.match(after) or REJECTS.match(picker.words(stop, stop + REACH))
    is_withdrawn = bool(is_rejected or (ADMITS.search(after) and not OFFERS_HELP.search(after)))
    pause = PAUSES.search(after)
    if is_withdrawn or (pause and not CONFIRMS.search(after, pause.end())) or _is_overruled(picker, position, stop):
        revised = closing_answer(picker, position)
        return revised if revised and revised.mentions else None if is_withdrawn else answer
    return answer


def _is_overruled(picker: Picker, start: int, end: int) -> bool:
    """ "Some say 42, but it is 17"."""
    end = min(end, start + CLOSING)
    found = picker.form.mentions(picker.text, start, end, latex=False) if "but" in picker.text[start:end] else []
    return any(OVERRULES.search(picker.gap(start, each.start)) for each in found)
