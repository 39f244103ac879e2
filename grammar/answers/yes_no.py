"""Reads the answer to a yes-or-no question: the word itself, or the claim that was asked about."""

import re

from ..document.document import Document
from .commitment import CUT_OFF, HEDGE, Commitment
from .reading import plain

_WORDS = {"yes": True, "true": True, "no": False, "false": False}
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\.\.)\**\s+|\n")
_OPENS = re.compile(
    r"\W*(?:(?:so|thus|therefore|hence|answer|conclusion|result|verdict|final)\W+){0,3}(yes|no)\b(?! [a-z])"
)
_CLOSES = re.compile(r"(?:[,:;—–→⇒>✗❌✓✅-]|\bis|\bso|\btherefore|\bhence|\bthus|arrow|implies)\W*(yes|no)\W*$")
_NEGATION = re.compile(r"\b(?:not|cannot|never|non|neither|none|no)\b|n't|notin|∉")
_BOTH = re.compile(r"\byes\W+(?:or|and)\W+no\b|\bno\W+(?:or|and)\W+yes\b|yes/no|\bnot (?:yes|no)\b")
_CONDITIONAL = re.compile(r"\b(?:if|iff|whether|unless|when|need|must|check|determine|would)\b")
_CLAUSE = re.compile(r"[,;:]|\b(?:so|and|but|because|since|as|therefore|thus|hence|means)\b")
_LOOK_BACK = 4


def read_yes_or_no(
    document: Document, commitment: Commitment, affirms: re.Pattern[str], denies: re.Pattern[str]
) -> bool | None:
    """`affirms` and `denies` match a clause, in lower case, that says so in other words. A negation turns `affirms`."""
    text = document.text
    if commitment is CUT_OFF or not commitment.spans:
        return None

    def claimed(sentence: str) -> bool | None:
        for clause in reversed(_CLAUSE.split(re.sub(r"(?<=\b\w),? and (?=\w\b)|, (?=\w\b)", " ", sentence))):
            if not _CONDITIONAL.search(clause) and (affirms.search(clause) or denies.search(clause)):
                negated = _NEGATION.search(clause) is not None
                return not negated if affirms.search(clause) else None if negated and "side" in clause else False
        return None

    def said(sentence: str) -> bool | None:
        words = {_WORDS[found[1]] for found in (_OPENS.match(sentence), _CLOSES.search(sentence)) if found}
        words |= {_WORDS[word]} if (word := re.sub(r"\W", "", sentence)) in _WORDS else set()
        claim = None if "?" in sentence else claimed(sentence)
        if (
            _BOTH.search(sentence)
            or HEDGE.search(sentence)
            or len(words) > 1
            or (words and claim not in (None, *words))
        ):
            raise ValueError(sentence)
        return words.pop() if words else claim

    start, end = document.reply
    sentences = [plain(each).lower() for each in _SENTENCE_END.split(text[max(start, end - 3000) : end])]
    sentences = [each for each in sentences if any(map(str.isalnum, each))]
    try:
        if commitment.kind != "sentence":
            marked = {said(plain(text[first:last][:3000]).lower()) for first, last in commitment.spans}
            if marked != {None}:
                return marked.pop() if len(marked) == 1 else None
        for at in reversed(range(max(0, len(sentences) - _LOOK_BACK), len(sentences))):
            answers_own_question = at < len(sentences) - 1 and at and sentences[at - 1].endswith("?")
            if not answers_own_question and (answer := said(sentences[at])) is not None:
                return answer
        opening = _OPENS.match(plain(text[start : start + 200]).lower())
        return _WORDS[opening[1]] if opening else None
    except ValueError:  # It hedges, or says both.
        return None
