"""Finds the prose that cannot hold a calculation. Most of a response is such prose, and the lexer passes over it."""

import re

from .numerals import NUMBER_WORDS

# Words and plain numbers, up to the end of a sentence or the first symbol.
_WORDS = re.compile(
    r"[ \t*]*+(?:[A-Za-z]{2}|[AI] [a-z]{2})"
    r"(?:[A-Za-z'’ ,:]++|[0-9]++(?![.,:]?[-*(0-9]|[A-Za-z$]|\.\.)|[0-9]++[.,](?=[0-9])|(?<![a-z])\$(?=[0-9])"
    r"|(?<=[0-9])%"
    r"|\*\*(?![0-9(])|(?<=[a-z]{2})-(?=[a-z]{2})|\([A-Za-z]{2}[A-Za-z'’ ]*+\)){0,80}+\.?\**"
)
# Skimming stops at punctuation, or before a word that ends any name or label.
_STOP = re.compile(r".*[a-z0-9%)](?:[.:,]\**(?=\s|\Z)|(?<=[a-z]{3})(?= (?:is|are|so|then|we) ))")
_SEPARATORS = str.maketrans(dict.fromkeys(",.:*()$%-", " "))
_DIGITS = re.compile(r"[0-9][0-9,.]*")
_OPERANDS = NUMBER_WORDS | frozenset("bcdefghjklmnopqrstuvwxyz")
_CALCULATING = frozenset(
    [
        "plus",
        "minus",
        "times",
        "divided",
        "multiplied",
        "equal",
        "equals",
        "squared",
        "cubed",
        "mod",
        "modulo",
        "over",
        "power",
        "root",
        "remainder",
        "ratio",
        "x",
        "twice",
        "double",
        "triple",
        "thrice",
        "half",
        "add",
        "adding",
        "subtract",
        "subtracting",
        "multiply",
        "multiplying",
        "divide",
        "dividing",
        "sum",
        "product",
        "difference",
        "average",
        "mean",
        "than",
    ]
)
_SHARE = re.compile(r"(?:[0-9%]|percent|third|quarter|th)s? of (?:\w+ ){0,3}\$?(?:[0-9]|[a-z]+ty\b)|[0-9] :| out of ")
_RESULT = re.compile(
    r"\b(?:is|are|was|be|makes?|gives|yields|leaves|totals|comes? to) (?:\w+ )?\$?(?:[0-9]|[a-z]+ty\b)"
)


def end_of_plain_prose(text: str, start: int, end: int) -> int:
    """The end of the clauses from `start` that hold no calculation; `start` if there are none."""
    while words := _WORDS.match(text, start, end):
        clauses = _STOP.match(text, start, min(words.end() + 1, end))
        if (
            clauses is None
            or clauses.end() > words.end()
            or _may_calculate(clauses[0].lower(), text[clauses.end() - 1])
        ):
            break
        start = clauses.end()
        if not text.startswith(". ", start - 1):
            break
    return start


def _may_calculate(prose: str, last: str) -> bool:
    words = prose.translate(_SEPARATORS).split()
    operands = len(_DIGITS.findall(prose)) + sum(map(_OPERANDS.__contains__, words))
    if operands < 2:
        return operands == 1 and (
            last.isalpha() or "root of" in prose or "modulo" in prose
        )  # "95 minutes" before "is 1 hour..."
    if last.isalpha() or not _CALCULATING.isdisjoint(words):
        return True
    return bool(_SHARE.search(prose) or _RESULT.search(prose))
