"""Whether the response stands on a line, by the words around it."""

import re
from typing import Final, Literal

from .page import Page

Mood = Literal["asserted", "supposed", "asked", "denied", "failed"]
"""`failed` marks a trial that came out wrong, which may be so although the line's arithmetic is true."""

_MARKS: Final = r"(?:[.,:;()$→⇒\n|] )*+"
_IT_IS: Final = r"(?:(?:but|and|however ,) )?(?:(?:which|this|that|it) (?:statement |equation |claim )?)?"
_SURELY: Final = r"(?:(?:clearly|obviously|simply|also|still|of course|plainly) )?"
_UNTRUE: Final = r"(?:false|untrue|not (?:true|correct|right|the case)|incorrect|wrong|a mistake|an error)"
_DENIED_AFTER: Final = re.compile(
    rf"{_MARKS}(?:{_IT_IS}is |that's |it's ){_SURELY}{_UNTRUE} (?!that )"
    r"|(?:[,:(→⇒|] )*+(?:false|not true) [.)\n|]"
    rf"|{_MARKS}{_IT_IS}(?:does not|doesn't) hold "
)
_FAILED_AFTER: Final = re.compile(
    r"(?:[,:;()$→⇒|] )*+no [.)\n,]"  # A "no" in a sentence of its own may be the answer.
    rf"|{_MARKS}(?:✗|{_IT_IS}(?:is )?{_SURELY}(?:(?:a )?contradict|impossible|absurd|fails|invalid"
    r"|inconsistent|not (?:possible|satisfied|valid)|never|(?:does not|doesn't|cannot|can't) (?:work|be|hold)))"
)
_DENIED_BEFORE: Final = re.compile(
    rf"(?:{_UNTRUE}|deny|impossible) (?:that|to (?:say|write|claim|think)(?: that)?) $"
    r"|(?:mistake|error) (?:is|would be) (?:to )?(?:say|writ|claim|think)\w* (?:that )?$|(?:cannot|can't) have $"
)
_ASKED_BEFORE: Final = re.compile(r"(?:whether|(?:check|see|test|verify|determine)(?:ing|s)? if) (?:[^,:;] ?)*$")
_OPENS_A_QUESTION: Final = re.compile(
    r"(?:[-*(] |(?:so|but|and|now|check|wait) (?:[,:] )?)*(?:is|does|do|are|can|could) "
)
_SUPPOSED_BEFORE: Final = re.compile(
    r"\b(?:if|suppose|supposing|assume|assuming|we (?:would )?(?:need|want|require)|we must have)(?: that)? (?:: )?$"
)
_YES: Final = re.compile(rf"{_MARKS}(?:yes|✓|it (?:does|is) (?!not)|true|indeed|correct)")
_NO: Final = re.compile(rf"{_MARKS}(?:no|nope|✗|false|it (?:does|is) not|it (?:doesn't|isn't)) ")
_MAY_MATTER: Final = frozenset(
    """? ✗ no not false untrue incorrect wrong mistake error doesn't cannot can't contradiction contradicts impossible
    absurd fails invalid inconsistent never deny whether if suppose supposing assume assuming need want require
    must""".split()  # noqa: SIM905
)


def mood_of(start: int, end: int, page: Page) -> Mood:
    first, last = page.index(start), page.index(end)
    following = [token.text for token in page.tokens[last : last + 12]]
    if _MAY_MATTER.isdisjoint(following) and not any(
        token.text in _MAY_MATTER or token.text == "≟" for token in page.tokens[max(0, first - 12) : last]
    ):
        return "asserted"
    before = "".join([f"{token.text} " for token in page.before(start, 12)])
    after = " ".join([*following, "."]) + " "
    if _DENIED_BEFORE.search(before) or _DENIED_AFTER.match(after):
        return "denied"
    ends_in_question = [token.text for token in page.after(end, 12)][-1:] == ["?"]
    if following[:1] == ["?"] or (ends_in_question and _OPENS_A_QUESTION.match(before)):
        reply = after.partition("? ")[2]
        return "asserted" if _YES.match(reply) else "denied" if _NO.match(reply) else "asked"
    if _FAILED_AFTER.match(after):
        return "failed"
    if _ASKED_BEFORE.search(before) or any(token.text in "?≟" for token in page.tokens[first:last]):
        return "asserted" if _YES.match(after) else "asked"
    return "supposed" if _SUPPOSED_BEFORE.search(before) and not _YES.match(after) else "asserted"
