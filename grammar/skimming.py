"""Finds the clauses that cannot hold a calculation. Most of a response is such prose, and the lexer passes over it."""

import re

from .numerals import NUMBER_WORDS

_CLAUSES = re.compile(
    r"[ \t*]*+[A-Za-z]{2}"
    r"(?:[A-Za-z'’ ,.:]++|[0-9]++(?![.,:]?[-*(0-9]|[A-Za-z]|\.\.)|[0-9]++[.,](?=[0-9])|\$(?=[0-9])|(?<=[0-9])%|\*\*(?![0-9(])"
    r"|(?<=[a-z]{2})-(?=[a-z]{2})|\((?:[A-Za-z]{2}[A-Za-z'’ ]*+)\)){0,80}"
)
_CLAUSE_END = re.compile(r".*[a-z0-9%)][.:,]\**(?=\s)")
_NUMBER = rf"(?:[0-9]|\b(?:{'|'.join(sorted(NUMBER_WORDS))})\b)"
_CALCULATES = re.compile(
    r" (?:plus|minus|times|divided|multiplied|equals?|squared|cubed|mod|modulo|over|power|root|remainder|ratio|[xX]|[Tt]wice|half)\b"
    r"|[0-9](?:[xX!]|\$|%? ?(?:percent )?of| :)|[a-z]\$|\b(?:[Aa]dd|[Ss]ubtract|[Mm]ultipl|[Dd]ivid|[Ss]um|[Pp]roduct|[Dd]ifference|[Hh]alf)"
    rf"[a-z ]{{0,30}}\$?{_NUMBER}|(?:third|quarter|th)s? of|s of {_NUMBER} [a-z ]{{0,20}}(?:is|are|make)"
)
_STATES_RESULT = re.compile(r"\b(?:is|are|was|be|makes?|gives|us|yields|leaves|with|to|in|get|totals|than) (?:about )?\$?[0-9]")
_DIGIT = re.compile("[0-9]")


def end_of_plain_prose(text: str, start: int, end: int) -> int:
    """The end of the whole clauses from `start` that hold no calculation; `start` if there are none."""
    allowed = _CLAUSES.match(text, start, end)
    clauses = allowed and _CLAUSE_END.match(text, start, min(allowed.end() + 1, end))
    if not clauses or _CALCULATES.search(text, start, clauses.end()):
        return start
    digit = _DIGIT.search(text, start, clauses.end())
    return start if digit and _STATES_RESULT.search(text, digit.end(), clauses.end()) else clauses.end()
