"""Compares a stated answer with the gold. docs/reference/answers.md gives the policy."""

import re
from dataclasses import replace

from ...grammar.answers.answer import Answer
from ...grammar.answers.forms import Choice
from ...grammar.answers.request import request_of
from ...grammar.answers.sentences import plain
from ...grammar.answers.yes_no import YesNo
from ...grammar.limits import LimitError
from ...grammar.math.rationals import Fraction
from ..checker.values.algebra import UndefinedError, UnsupportedError
from .bases import same_numeral
from .gold import Gold, as_mathematics
from .structure import same_structure
from .values import Values

_LAYOUT = re.compile(
    r"\\(?:left|right|displaystyle|q?quad|[,;:! ()\[\]])|\\(?:text|mathrm"
    r"|textbf)(?=\{)|(?<=\\)[dt](?=frac)|(?<![0-9,])\s|\s(?![0-9])|\$|\.\Z"
)
_ARTICLE = re.compile(r"^(?:the|an?) ")
_SYNONYMS = dict.fromkeys(("dne", "doesn't exist", "it does not exist"), "does not exist") | {
    "divergent": "diverges",
    "convergent": "converges",
}


def is_right(
    stated: Answer, gold: Gold, question: str = "", *, tolerance: Fraction | None = None, rounding: bool = False
) -> bool:
    """`tolerance` is relative to the gold. With `rounding`, a decimal equals what rounds to it."""
    if stated.text.isdecimal() and stated.text == gold.answer.text:
        return True
    request = request_of(question)

    def same(ours: Answer, theirs: Answer) -> bool:
        return _same(ours, theirs, Values(request, tolerance=tolerance, rounding=rounding))

    if gold.spellings and all(same(each, gold.spellings[0]) for each in (stated, *gold.spellings[1:])):
        return True
    if isinstance(gold.form, YesNo):
        return {each.text for each in stated.mentions} == {gold.answer.text}
    if isinstance(gold.form, Choice) and stated.mentions:
        letters = "".join(sorted({letter for each in stated.mentions for letter in each.text}))
        return letters == gold.answer.text and (len(letters) == 1 or not stated.alternatives)
    return same(stated, gold.answer)


def _same(stated: Answer, gold: Answer, values: Values) -> bool:
    question = values.request.question
    if _LAYOUT.sub("", stated.whole) == _LAYOUT.sub("", gold.whole) != "":
        return True
    if not gold.parts and "\\" not in gold.text and _folded(gold.text) in (_folded(stated.text), _folded(stated.whole)):
        return True
    if stated.marked and not stated.parts:
        stated = as_mathematics(stated.whole, question)
    gold = gold if gold.parts else as_mathematics(gold.whole, question)
    is_numeral = len(stated.parts) < 2 and len(gold.parts) < 2 and not any(part.relations for part in gold.parts)
    for text in dict.fromkeys((stated.whole if stated.marked else stated.text, stated.text)) if is_numeral else ():
        if (same := same_numeral(text, gold.whole, values.request)) is not None:
            return same
    if not (stated.parts and gold.parts):
        return False
    try:
        forms = [stated]
        for other in stated.restatements:
            if other.statement and values.restates(other.statement.sides[-1], stated.parts[-1].sides[-1], roughly=True):
                forms.append(replace(stated, mentions=(other,)))
        return any(same_structure(each, gold, values) for each in forms)
    except (UndefinedError, UnsupportedError, LimitError):
        return False


def _folded(text: str) -> str:
    words = _ARTICLE.sub("", re.sub(r"(?<=\w\w)-(?=\w\w)", " ", plain(text).casefold()).strip(".!"))
    return _SYNONYMS.get(words, words)
