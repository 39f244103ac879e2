"""The answer in a reply's boxes."""

import re
from typing import Final

from ..document.spans import Span
from ..limits import MAX_ANSWER_CHARACTERS
from ..math.nodes import Percent, Quantity, Statement
from .answer import Answer
from .clauses import Picker
from .closing import CLOSING
from .forms import Mention
from .phrases import ADMITS, BRANCHES, FINAL, OVERRULES, PAUSES, REJECTS
from .sentences import plain, words_of
from .stance import ASSERTED, DENIAL, HEDGE

_MOST_BOXES: Final = 30
_JOINS = re.compile(r"(?:[ ,;，、]|\b(?:and|or)\b|[和或]|\b[a-z]\w?(?: \w)? ?=)++")
_SCALE_AFTER = re.compile(
    r"\}(?:[\s$*]|\\[) ,]|\\text\{)*+(?:(\\?%|percent\b)|((?:hundred|thousand|million|billion|trillion)\b|[万亿]))"
)
_SIGN_BEFORE = re.compile(r"(?:[=$(]|\bis )\s*[-−]\s*\\(?:boxed|fbox)\s*\{\Z")
_NAME_BEFORE = re.compile(r"(?<![\w^+*/-])([A-Za-z](?:_\{?\w+\}?)?) ?= ?\\(?:boxed|fbox)\s*\{\Z")


def whole_answer(picker: Picker, span: Span, *, latex: bool) -> tuple[Answer, str]:
    """What a box or a field holds, and the stance of the words around it."""
    if span[1] - span[0] > MAX_ANSWER_CHARACTERS:
        return Answer("", (), span), HEDGE  # It commits to nothing that is read.
    pick = picker.in_box(*span, latex=latex)
    if pick is None:
        written = picker.text[span[0] : span[1]].strip()
        return Answer(plain(written), (), span, written), picker.stance_towards(span)
    if latex and len(pick.mentions) == 1:
        pick.mentions = [_with_surroundings(picker, pick.mentions[0], span)]
        if pick.mentions[0].text not in " ".join(picker.text[span[0] : span[1]].split()):
            return Answer(pick.mentions[0].text, tuple(pick.mentions), span, pick.mentions[0].text), pick.stance
    return picker.answer(pick, span, marked=True), pick.stance


def _with_surroundings(picker: Picker, mention: Mention, box: Span) -> Mention:
    """With a sign before its box, and a scale after it: `-\\boxed{5}`, `\\boxed{42} million`."""
    statement, text = mention.statement, picker.text
    if statement is None or statement.relations:
        return mention
    if not mention.unit.strip("$") and (scale := _SCALE_AFTER.match(text, box[1], picker.end)):
        node = statement.sides[0]
        scaled = (
            Percent(node.start, node.end, (node,)) if scale[1] else Quantity(node.start, node.end, (node,), scale[2])
        )
        written = f"{mention.text}%" if scale[1] else f"{mention.text} {scale[2]}"
        mention = Mention(mention.start, mention.end, written, mention.weight, Statement((scaled,)), scale[2] or "%")
    return mention.negated() if _SIGN_BEFORE.search(text, max(picker.start, box[0] - 20), box[0]) else mention


def boxed_answer(picker: Picker, boxes: list[Span]) -> tuple[Answer, str]:
    """The last box, with each different one before it that was neither corrected nor a step on the way."""
    last, said = whole_answer(picker, boxes[-1], latex=True)
    group, alternatives, is_list = [(boxes[-1], last)], last.alternatives, True
    for at in range(len(boxes) - 2, max(-1, len(boxes) - _MOST_BOXES), -1):
        box, following = boxes[at], boxes[at + 1]
        gap = picker.words(max(box[1], following[0] - CLOSING), following[0])
        is_list = is_list and _JOINS.fullmatch(gap) is not None
        if not is_list and any((REJECTS.match(gap), ADMITS.search(gap), PAUSES.search(gap), OVERRULES.search(gap))):
            break
        earlier, its_stance = whole_answer(picker, box, latex=True)
        is_repeat = not is_list and any(is_same_text(earlier, each) for _, each in group)
        if is_repeat or its_stance == DENIAL:
            continue
        if not is_list and len(group) == 1:
            if FINAL.search(gap[-120:]) or (picker.form.several and "," in last.text and not BRANCHES.search(gap[:40])):
                break
            if not picker.form.several and _is_interim(picker, earlier, last):
                continue
        alternatives |= BRANCHES.search(f"{gap[:40]} {gap[-40:]}") is not None or not (is_list or picker.form.several)
        group.insert(0, (box, earlier))
    if len(group) == 1:
        return last, said
    mentions = [_named(picker, each, box) for box, answer in group for each in answer.mentions]
    written = (" or " if alternatives else ", ").join([answer.text for _, answer in group])
    is_whole = all(answer.mentions for _, answer in group)
    answer = Answer(
        written, tuple(mentions) if is_whole else (), (group[0][1].span[0], last.span[1]), written, alternatives
    )
    return answer, ASSERTED if said == HEDGE and picker.form.several else said


def is_same_text(one: Answer, other: Answer) -> bool:
    first, second = ["".join(plain(each.text).replace("\\dfrac", "\\frac").split()) for each in (one, other)]
    return first == second


def _is_interim(picker: Picker, earlier: Answer, last: Answer) -> bool:
    """Whether a box holds a result on the way: it is of another name, or later work uses it."""
    gap = picker.words(max(earlier.span[1], last.span[0] - CLOSING), last.span[0])
    names = [_name(picker, each) for each in (earlier, last)]
    is_used = re.search(rf"(?<![\d.]){re.escape(words_of(earlier.text))}(?!\.?\d)", gap) is not None
    return (is_used and not BRANCHES.search(gap[:40])) or (bool(names[0]) and names[0] != names[1])


def _name(picker: Picker, answer: Answer) -> str:
    name = _NAME_BEFORE.search(picker.text, max(picker.start, answer.span[0] - 30), answer.span[0])
    return name[1] if name else answer.text.partition("=")[0].strip() if "=" in answer.text else ""


def _named(picker: Picker, mention: Mention, box: Span) -> Mention:
    """`x = \\boxed{3}` is `x = 3`."""
    name = _NAME_BEFORE.search(picker.text, max(picker.start, box[0] - 30), box[0])
    if name is None or mention.statement is None or mention.statement.relations:
        return mention
    return [*picker.form.mentions(picker.text, name.start(), box[1] + 1, latex=True), mention][0]
