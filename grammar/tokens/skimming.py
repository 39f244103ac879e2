"""Finds the prose that cannot hold a calculation. Most of a response is such prose, and the lexer passes over it."""

import re
from typing import Final

from ..english.words import CALCULATING_WORDS
from .numerals import NUMBER_WORDS

# Words, plain numbers and lone letters, up to the end of a sentence or the first symbol.
_WORDS = re.compile(
    r"[ \t*]*+(?:[A-Za-z]{2}|[AI] [a-z]{2})"
    r"(?:[A-Za-z' ,:]++|’|[0-9]++(?![.,:]?[-*(0-9]|[A-Za-z$]|\.\.)|[0-9]++[.,](?=[0-9])|(?<![a-z])\$(?=[0-9])"
    r"|(?<=[0-9])%|(?<= )\\\( ?(?:[A-Za-z]|[0-9][0-9,.]*+|\\boxed\{[0-9][0-9,.]*+\}) ?\\\)"
    r"|\*\*(?![0-9(])|(?<=[a-z]{2})-(?=[a-z]{2})|\([A-Za-z]{2}[A-Za-z'’ ]*+\)){0,80}+\.?\**"
)
# Skimming stops at punctuation, or before a word that ends any name or label.
_STOP = re.compile(r".*[a-z0-9%)](?:[.:,]\**(?=\s|\Z)|(?<=[a-z]{3})(?= (?:is|are|so|then|we) ))")
_FOLDS: Final = bytes.maketrans(b"123456789,.:*()$%-\\{}", b"0" * 9 + b" " * 12).lower()
_OPENS_NO_PROSE: Final = "0123456789\\<("
_DIGITS = re.compile(r"[0-9][0-9,.]*")
_OPERAND_WORDS: Final = (*NUMBER_WORDS, "third", "quarter", "hundred", *"bcdefghjklmnopqrstuvwxyz")
_OPERANDS: Final = frozenset(map(str.encode, _OPERAND_WORDS))
_CALCULATING: Final = frozenset(map(str.encode, CALCULATING_WORDS))
_SHARE = re.compile(r"(?:[0-9%]|percent|third|quarter|th)s? of (?:\w+ ){0,3}\$?(?:[0-9]|[a-z]+ty\b)|[0-9] :| out of ")
_RESULT = re.compile(
    r"\b(?:is|are|was|be|makes?|gives|giving|yields|leaves|total(?:s|l?ing)|get|(?:comes?|up|amounts) to|result\w+ in) "
    rf"(?:\w+ ){{0,2}}\$?(?:[0-9]|(?:{'|'.join(sorted(NUMBER_WORDS))})\b|a (?:third|quarter|hundred))"
)


def end_of_plain_prose(text: str, start: int, end: int) -> int:
    """The end of the clauses from `start` that hold no calculation; `start` if there are none."""
    while start < end and text[start] not in _OPENS_NO_PROSE and (words := _WORDS.match(text, start, end)):
        clauses = _up_to_last_stop(text, start, words.group(), end)
        if not clauses or _may_calculate(clauses):
            break
        start += len(clauses)
        if not text.startswith(". ", start - 1):
            break
    return start


def _up_to_last_stop(text: str, start: int, words: str, end: int) -> str:
    last, bare = start + len(words), words.rstrip("*")
    if bare[-1] in ".:" and "a" <= bare[-2] <= "z" and last < end and text[last] in " \n":
        return words  # The usual case needs no search.
    found = _STOP.match(text, start, min(last + 1, end))
    return found.group() if found and found.end() <= last else ""


def holds_a_number(prose: str) -> bool:
    folded = _folded(prose)
    return ord("0") in folded or not _OPERANDS.isdisjoint(folded.split())


def _folded(prose: str) -> bytes:
    """In lower case, with 0 for each digit and a space for each mark. Bytes are translated faster than text."""
    return prose.encode(errors="replace").translate(_FOLDS)


def _may_calculate(clauses: str) -> bool:
    folded = _folded(clauses)
    words = folded.split()
    operands = len(_DIGITS.findall(clauses)) if ord("0") in folded else 0
    if "\\" in clauses and (b"a" in words or b"i" in words):
        operands += 1
    if not _OPERANDS.isdisjoint(words):
        operands += sum(map(_OPERANDS.__contains__, words))
    if not operands:
        return False
    prose, last = clauses.lower(), clauses[-1]
    if operands == 1:
        # Cut off before "is", one number may be the start of "95 minutes is 1 hour and 35 minutes".
        return last.isalpha() or "root of" in prose or "modulo" in prose
    if last.isalpha() or "\\" in prose or not _CALCULATING.isdisjoint(words):
        return True
    return bool(_SHARE.search(prose) or _RESULT.search(prose))
