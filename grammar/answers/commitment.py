"""Finds the answer that a response commits to: the last one that it marks, or else its closing sentence."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..document.document import Document, Span
from ..math.units import measure_of

_BOX = re.compile(r"\\(?:boxed|fbox|framebox)\s*\{")
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_TAGGED = re.compile(r"<answer>(.*?)(?:</answer>|(?=<answer>)|\Z)", re.DOTALL | re.IGNORECASE)
_HASHES = re.compile(r"####(?<!#####)[ \t]*(?=[-−$\\(.]{0,3}[0-9])([^\n]*)")
_HEADING = re.compile(r"[0-9]+[.):] +\W*[A-Za-z]")
_SAID = re.compile(
    r"(?<!digit of the )\b(?:answers?(?: (?:to|for) (?:the|this|your) (?:\w+ ){0,2}(?:question|problem))?"
    r"|(?:correct|right|final) (?:value|result|total|choice|option))\b"
    r"[*_ ]*+(?:(?:is|are|should be|would be|must be|will be)\b[*_ ]*+[:=]?|[:=：]|(?<=\*\*)(?=\n))"
    r"|^[ #*]{0,9}final answer[ *]{0,9}$|(?-i:^A:(?![^\n]{0,200}\n\W*B:))",
    re.IGNORECASE | re.MULTILINE,
)
_SKIPPED = re.compile(r"(?:[\s:*_#\u200b]|\\\[|\$\$)*+")
_SENTENCE_END = re.compile(r"[.!?\n](?:(?<=\n)|(?<!\b[ap]\.m.)(?<!\\right.)(?=[\s*\"]|\Z)(?<!\.\.))")
_DISPLAY_END = re.compile(r"\\\]|\$\$")
HEDGE = re.compile(
    r"\b(?:either|might|maybe|perhaps|possibly|could be|may be|not (?:sure|certain)|unsure|(?:I|my|best"
    r"|wild) guess|somewhere"
    r"|(?:cannot|can't|can not|unable to) (?:tell|decide|determine|say|choose)|don't know|do not know)\b",
    re.IGNORECASE,
)
_UNDECIDED = re.compile(r"\b(?:cannot|can't|can not) (?:tell|decide|say|choose)|not sure|don't know", re.IGNORECASE)
_DENIED_BEFORE = re.compile(
    r"(?:\bnot|\bcannot|n't|\bnever|≠|\\neq?)(?: be| equal(?: to)?)?[\s$*(\\:]*$", re.IGNORECASE
)
_ONLY_BOUNDS = re.compile(
    r"\W*(?:not|(?:more|less|greater|fewer|larger|smaller|other) than|at (?:most|least)|anything|between|over|under)\b"
)
_OR_ANOTHER = re.compile(
    r"\}[\s$,]*(?:\\\))?\s*or (?:\$|\\\()?(-?[0-9][0-9.,/]*[0-9%]|-?[0-9])(?![\w%]| [a-z]|[.,/][0-9])"
)
_AMOUNT = r"[$\\(*]*(?P<number>-?[0-9](?:,?[0-9])*+(?:\.[0-9]+)?)(?P<unit> (?!(?:or|if|is|to)\b)[a-z]+)?"
_OWN_AMOUNT = re.compile(rf"\s*{_AMOUNT}")
_MIGHT_BE = r"(?:it|that|the answer) (?:could|might|may)(?: also)? be"
_OR_ELSE = (
    r"(?: if [^.\n]{1,60}?)?[\s}$*.,;()\\\]]{1,12}+(?:(?:but|and|though|although) )?"
    rf"(?:or(?: else| maybe| perhaps| possibly)?|otherwise|alternatively|unless|to|{_MIGHT_BE}"
    rf"|(?=\S{{1,30}} is also possible))(?:,? (?:{_MIGHT_BE}|(?:it|that|the answer)(?: is|['’]s)))?,? ?"
)
_FULL_STOP = r"(?: is also possible)?[$*\\)]*(?:\.?\s*\Z|\.\s|\n)"
_RIVAL = re.compile(_OR_ELSE + _AMOUNT + _FULL_STOP, re.IGNORECASE)
_YES_AND_NO = re.compile(rf"\W{{0,9}}(?:yes{_OR_ELSE}no|no{_OR_ELSE}yes){_FULL_STOP}", re.IGNORECASE)
_BUT_ANOTHER = re.compile(
    r"\b(?:but|however|yet),? (?:it|that|this|the \w+(?: answer)?)(?: really| actually)?(?: is|['’]s) (?=\D{0,9}[0-9])"
)
_TAKEN_BACK = re.compile(
    r"[\W_]*(?:\w+\W+){0,2}?(?:no[,.!]|wait\b|oops|scratch that|(?:that|this|which|it)?(?: ?is|['’]s) "
    r"(?:wrong|incorrect|not (?:right|correct))|i made (?:a mistake|an error)|actually,? (?:no|it))",
    re.IGNORECASE,
)
_OR = re.compile(r"[\W_]*or\b")
_JOINT = re.compile(r"(?:[\s,;$*]|\\[()\[\]]|\\q?quad|\\text\{|\}|\b(?:and|or)\b|\b[a-zA-Z](?:_\w)? ?=)*+")
_OFFERS_HELP = re.compile(
    r"\b(?:let me know|hope (?:this|that|it)|feel free|would you like|if you (?:have|need))", re.I
)
_CHECKS = re.compile(
    r"\W*(?:(?:(?:as )?(?:an? )?(?:rough|quick|sanity|spot|final)[ -]|as a )?check"
    r"|verif|to (?:check|verify|confirm)|double-check|indeed|note\b)",
    re.IGNORECASE,
)
_IN_BRACKETS = re.compile(r"[\s*_]*\((?!So\b|Thus|Therefore|Hence)[A-Z][a-z]+ [^()]*\)?[\s.*_]*\Z")
_CUT_OFF = re.compile(
    r"(?:[-+*/=×÷^(,]|\\[a-z]+|\b(?:the|(?<![-+*/×÷·−])(?<![-+*/×÷·−] )an?"
    r"|of|to|and|is|so|we|by|with|that|but|then))\s*\Z"
)


@dataclass(frozen=True, slots=True)
class Commitment:
    """Where the answer stands. It has several spans when it comes in parts, as two roots in two boxes."""

    spans: tuple[Span, ...] = ()
    kind: str = "none"
    """`box` (LaTeX), `marked` (the value comes first), `sentence`; or, with no spans, `none` or `cut_off`."""


NONE, CUT_OFF = Commitment(), Commitment(kind="cut_off")


def find_commitment(document: Document) -> Commitment:
    text, (start, end) = document.text, document.reply
    if document.unfinished_thinking:
        return CUT_OFF
    if document.answer_field:
        return _within(text, *document.answer_field)
    for tagged in list(_TAGGED.finditer(text, start, end))[-1:] if "<" in text else ():
        closed = tagged[0].lower().endswith("</answer>")
        if not closed or not (_BOX.search(text, tagged.end()) or _TAKEN_BACK.match(text, tagged.end())):
            return _within(text, *tagged.span(1))
    return _last_marked(text, start, end) or _closing_sentence(text, start, end)


def _within(text: str, start: int, end: int) -> Commitment:
    """The answer in a field that is meant to hold nothing else, but may hold a whole explanation."""
    if marked := _last_marked(text, start, end):
        return marked
    content = text[start:end].strip()
    if "\n" in content or _SENTENCE_END.search(content[:-1]) or re.match(r"[A-Z][a-z]+ [a-z]+ ", content):
        return _closing_sentence(text, start, end)
    return Commitment(((start, end),), "marked") if content and not HEDGE.search(content) else NONE


def _boxes(text: str, start: int, end: int) -> list[Span] | None:
    """The contents of the outermost boxes; None if the last is never closed."""
    boxes = []
    while box := _BOX.search(text, start, end):
        depth = 1
        for brace in _BRACE.finditer(text, box.end(), end):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                boxes.append((box.end(), brace.start()))
                start = brace.end()
                break
        else:
            return None
    return boxes


def _last_marked(text: str, start: int, end: int) -> Commitment | None:
    boxes = _boxes(text, start, end)
    if boxes is None:
        return CUT_OFF
    filled = [box for box in boxes if text[slice(*box)].strip()]
    marks = [found.span(1) for found in _HASHES.finditer(text, start, end) if not _HEADING.match(found[1])][-1:]
    for said in list(_SAID.finditer(text, filled[-1][1] if filled else start, end))[:-6:-1]:
        span = _rest_of_sentence(text, said.end(), end)
        if _holds_an_answer(
            text[slice(*span)], strictly=bool(filled or marks or not said[0].lower().startswith("final"))
        ):
            marks.append(span)
            break
    if marks and (not filled or max(marks)[0] > filled[-1][1]):
        return _unless_withdrawn(text, Commitment((max(marks),), "marked"), start, end)
    if filled:
        return _unless_withdrawn(text, Commitment(_last_group(text, filled), "box"), start, end)
    return NONE if boxes else None


def _holds_an_answer(text: str, *, strictly: bool) -> bool:
    """ "The answer is correct" and "the answer is the same" commit to nothing."""
    if not strictly or re.search(r"[0-9\\=¼-¾⅐-⅞π]", text):
        return bool(text.strip())
    vague = (
        r"\W*(?:correct|right|indeed|the same|consistent|as (?:follows|above)|reasonable|verified|confirmed|valid|$"
        r"|(?:near|around|about|close to|roughly) (?:there|that|this|it)\b)"
    )
    return not re.match(vague, text, re.IGNORECASE)


def _last_group(text: str, boxes: list[Span]) -> tuple[Span, ...]:
    """The last box, with those before it that only "and" or "or" joins to it."""
    group = [boxes[-1]]
    for later, earlier in pairwise(boxes[:-30:-1]):
        opening = text.rfind("\\", earlier[1], later[0])
        gap = text[earlier[1] + 1 : opening]
        if not _JOINT.fullmatch(gap) or not re.search(r",|and|or|quad", gap):
            break
        group.insert(0, earlier)
    return tuple(group)


def _rest_of_sentence(text: str, start: int, end: int) -> Span:
    skipped = _SKIPPED.match(text, start, end)
    first = skipped.end() if skipped else start
    display = (
        skipped and _DISPLAY_END.search(text, first, end) if skipped and re.search(r"\\\[|\$\$", skipped[0]) else None
    )
    stop = display or _SENTENCE_END.search(text, first, end)
    return first, stop.start() if stop else end


def _unless_withdrawn(text: str, commitment: Commitment, start: int, end: int) -> Commitment:
    """A hedge or a denial commits to nothing. After a change of mind, what is said last counts."""
    first, last = commitment.spans[0][0], commitment.spans[-1][1]
    opening = max((found.end() for found in _SENTENCE_END.finditer(text, max(start, first - 200), first)), default=0)
    before = _BOX.sub("", text[max(opening, start, first - 200) : first])
    closing = _SENTENCE_END.search(text, last, end)
    after = text[last : closing.end() if closing else end][:200]
    own = text[first:last] if commitment.kind == "marked" else ""
    if _TAKEN_BACK.match(text, last, min(end, last + 80)):
        revised = _closing_sentence(text, last + len(after), end)
        return revised if revised.spans and re.search("[0-9]", text[slice(*revised.spans[0])]) else NONE
    if contrary := _BUT_ANOTHER.search(text, first, last + len(after)):
        return Commitment(((contrary.end(), last + len(after)),), "marked")
    if other := _OR_ANOTHER.match(text, last, end):  # Each alternative must be right.
        commitment = Commitment((*commitment.spans, other.span(1)), commitment.kind)
    elif rivals := _rivals(text, first, end):
        commitment = Commitment(rivals, commitment.kind)
    if _YES_AND_NO.match(text, first, end):
        return NONE
    hedged = HEDGE.search(before) or HEDGE.search(own) or _UNDECIDED.search(text, last, min(end, last + 120))
    denied = _DENIED_BEFORE.search(before) or _ONLY_BOUNDS.match(own) or "?" in after[:6]
    return NONE if hedged or denied or (_OR.match(after) and HEDGE.search(after)) else commitment


def _rivals(text: str, start: int, end: int) -> tuple[Span, ...]:
    """Both numbers of `18 (or 19)`. One in another form or unit is the same answer again: `0.5 (or 50 cents)`."""
    own = _OWN_AMOUNT.match(text, start, end)
    rival = own and _RIVAL.match(text, own.end(), end)
    if not own or not rival:
        return ()
    if rival["unit"] != own["unit"] and (rival["unit"] or measure_of(own["unit"].strip())):
        return ()
    places = {len(each["number"].partition(".")[2]) for each in (own, rival)}
    return (own.span("number"), rival.span("number")) if len(places) == 1 else ()


def _closing_sentence(text: str, start: int, end: int) -> Commitment:
    if _CUT_OFF.search(text, max(start, end - 30), end) and not text[:end].rstrip().endswith("**"):
        return CUT_OFF
    start = max(start, end - 200_000)
    cuts = [start, *[found.end() for found in _SENTENCE_END.finditer(text, start, end)], end]
    sentences = [(first, last) for first, last in pairwise(cuts) if any(map(str.isalnum, text[first:last]))]
    for span in sentences[:-5:-1]:
        sentence = text[slice(*span)]
        if (HEDGE.search(sentence) and not _OFFERS_HELP.search(sentence)) or _TAKEN_BACK.fullmatch(
            sentence.strip(" .")
        ):
            return NONE
        is_remark = _CHECKS.match(sentence) or _IN_BRACKETS.match(sentence)
        aside = _OFFERS_HELP.search(sentence) or (is_remark and span != sentences[0])
        if not aside and (re.search(r"[0-9¼-¾⅐-⅞=]", sentence) or (span == sentences[-1] and _concludes(sentence))):
            return NONE if sentence.rstrip().endswith("?") else Commitment((span,), "sentence")
    return Commitment((sentences[-1],), "sentence") if sentences else NONE


def _concludes(sentence: str) -> bool:
    return re.match(r"\W*(?:so|thus|therefore|hence|yes|no)\b", sentence, re.IGNORECASE) is not None
