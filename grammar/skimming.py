"""Finds the clauses that cannot hold a calculation. Most of a response is such prose, and the lexer passes over it."""

import re

from .numerals import NUMBER_WORDS

_CLAUSES = re.compile(
    r"[ \t*]*+[A-Za-z]{2}"
    r"(?:[A-Za-z'’ ,.:]++|[0-9]++(?![.,:]?[-*(0-9]|[A-Za-z]|\.\.)|[0-9]++[.,](?=[0-9])|(?<![a-z])\$(?=[0-9])|(?<=[0-9])%|\*\*(?![0-9(])"
    r"|(?<=[a-z]{2})-(?=[a-z]{2})|\((?:[A-Za-z]{2}[A-Za-z'’ ]*+)\)){0,80}"
)
_CLAUSE_END = re.compile(r".*[a-z0-9%)][.:,]\**(?=\s)")
_NUMBER = rf"(?:[0-9]|\b(?:{'|'.join(sorted(NUMBER_WORDS))})\b)"
_OPERATORS = frozenset(
    "plus minus times divided multiplied equal equals squared cubed mod modulo over power root remainder ratio x twice half".split()
)
_VERB = re.compile(rf"(?:add|subtract|multipl|divid|sum|product|difference)[a-z ]{{0,30}}\$?{_NUMBER}")
_SPOKEN_SHARE = re.compile(rf" of (?<=[dhrs] of )(?:the )?\$?{_NUMBER}[^,.]* (?:is|are|makes?) ")
_AFTER_DIGIT = re.compile(r"[0-9](?:[!$]|%? ?(?:percent )?of| :)")
_WORDS = str.maketrans(dict.fromkeys(",.:*()", " "))
_STATES_RESULT = re.compile(r"\b(?:is|are|was|be|makes?|gives|us|yields|leaves|with|to|in|get|totals|than) (?:about )?\$?[0-9]")
_DIGIT = re.compile("[0-9]")


def end_of_plain_prose(text: str, start: int, end: int) -> int:
    """The end of the whole clauses from `start` that hold no calculation; `start` if there are none."""
    allowed = _CLAUSES.match(text, start, end)
    clauses = allowed and _CLAUSE_END.match(text, start, min(allowed.end() + 1, end))
    if not clauses:
        return start
    prose = clauses[0].lower()
    if not _OPERATORS.isdisjoint(prose.translate(_WORDS).split()) or _VERB.search(prose) or _SPOKEN_SHARE.search(prose):
        return start
    digit = _DIGIT.search(prose)
    if digit and (_AFTER_DIGIT.search(prose, digit.start()) or _STATES_RESULT.search(prose, digit.end())):
        return start
    return clauses.end()
