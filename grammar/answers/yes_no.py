"""The answer to a yes-or-no question: the word itself, or the claim that was asked about."""

import re
from typing import Final, NamedTuple

from .forms import RESULT, Form, Mention
from .sentences import words_of

_YES: Final = "yes|true|oui|ja|sí|sì|sim|tak|да|是的"
_NO: Final = "no|false|non|nein|não|nee|nie|нет|不是|否"
_LEAD: Final = r"[\W_]*(?:(?:so|thus|therefore|hence|answer|conclusion|result|verdict|final|donc|also)[\W_]+){0,3}"
_OPENS = re.compile(
    rf"{_LEAD}(?P<word>{_YES}|{_NO})(?![^\W_]| +(?!or\b|and\b|if\b|is also\b|because|since|it\b|they\b)[a-z])", re.I
)
_CONCLUDED = re.compile(rf"\b(?:so|therefore|hence|thus|donc|więc|also|dus),? (?P<word>{_YES}|{_NO}),", re.I)
_CLOSES = re.compile(
    rf"(?:[,:;—–→⇒>✗❌✓✅-]|\b(?:is|so|therefore|hence|thus|or|and)|arrow|implies)(?:[\W_]|text(?:bf)?|boxed)*"
    rf"\b(?P<word>{_YES}|{_NO})[\W_]*\Z",
    re.IGNORECASE,
)
_WRAPPER = re.compile(r"\s*(?:\\[a-z]+\s*\{\s*)*")
_BOTH = re.compile(r"\byes\W+(?:or|and)\W+no\b|\bno\W+(?:or|and)\W+yes\b|yes/no")
_CONDITIONAL = re.compile(r"\b(?:if|iff|whether|unless|when|need|check|determine|would)\b")
_CLAUSE = re.compile(r"[,;:]|\b(?:so|and|but|because|since|as|therefore|thus|hence|means)\b")
_IN_A_LIST = re.compile(r"(?:(?<=\b\w)|(?<=\b\w\d)|(?<=\b\w \d))(?:,? and|,) (?=\w ?\d?\b)")
_NOT = re.compile(r"\b(?:not|cannot|never|fails?|failed|false that)\b|n't")
_NONE = re.compile(r"\b(?:no|none|neither)\b")
_NOT_ALL = re.compile(r"\bnot (?:all|every|each|both)\b")
_ALL = re.compile(r"\b(?:all|every|each|both|points|they)\b|^\W*(?:the|this) point\b(?! p?\W?\d)")
_SOME = re.compile(r"\b(?:some|only|one|two|other|remaining|first)\b")
_LONGEST: Final = 3000


def is_yes_or_no(word: str) -> bool:
    return re.fullmatch(f"{_YES}|{_NO}", word.lower()) is not None


class Claim(NamedTuple):
    """How a clause, in lower case, says what was asked about."""

    holds: re.Pattern[str]
    fails: re.Pattern[str]
    of_each: bool = False
    """It is asked of each of several things, so that one exception settles it."""


class YesNo(Form):
    """A sentence has one mention at most: `yes`, `no`, or `yes or no` where it says both."""

    def __init__(self, claim: Claim | None = None) -> None:
        super().__init__(look_back=4, reads_negation=True)
        self.claim = claim

    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        end = min(end, start + _LONGEST)
        wrapper = _WRAPPER.match(text, start, end)
        opens = _OPENS.match(text, wrapper.end() if wrapper else start, end)
        found = [
            each
            for each in (opens, _CONCLUDED.search(text, start, end), _CLOSES.search(text, max(start, end - 80), end))
            if each
        ]
        said = {re.fullmatch(_YES, each["word"].lower()) is not None for each in found}
        words = words_of(text[start:end])
        claimed = None if "?" in words else self._claimed(words)
        if claimed is not None:
            said.add(claimed)
        if not said:
            return []
        answer = "yes or no" if len(said) > 1 or _BOTH.search(words) else "yes" if True in said else "no"
        if found:
            return [Mention(found[0].start("word"), found[0].end("word"), answer, RESULT)]
        return [] if _UNSURE.search(words) else [Mention(start, start + len(text[start:end].rstrip(".\n ")), answer)]

    def _claimed(self, words: str) -> bool | None:
        claim = self.claim
        for clause in reversed(_CLAUSE.split(_IN_A_LIST.sub(" ", words))) if claim else ():
            if claim and not _CONDITIONAL.search(clause):
                fails = claim.fails.search(clause)
                if predicate := fails or claim.holds.search(clause):
                    said = _polarity(clause, predicate.start(), holds=not fails, of_each=claim.of_each)
                    if said is not None:
                        return said
        return None


_UNSURE = re.compile(r"\b(?:might|may|maybe|perhaps|possibly|could be|either)\b")


def _polarity(clause: str, predicate: int, *, holds: bool, of_each: bool) -> bool | None:
    """Only the words before the predicate can turn it: "with no exceptions" does not."""
    subject = clause[:predicate]
    if _NOT_ALL.search(subject):
        return False if holds else None
    is_none = _NONE.search(subject) is not None
    holds ^= (len(_NOT.findall(subject)) + is_none) % 2 == 1
    is_of_all = is_none or (_ALL.search(subject) is not None and not _SOME.search(re.sub(r"all \w+", "", subject)))
    return None if holds and of_each and not is_of_all else holds
