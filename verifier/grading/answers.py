"""Compares a stated answer with the gold, by value and with no tolerance. docs/answers.md gives the policy."""

import re
from decimal import Decimal
from numbers import Rational
from typing import Any

from ...grammar.answers.commitment import find_commitment
from ...grammar.answers.reading import Answer, plain, read_answer, read_gold
from ...grammar.document.document import read_document
from ..task import InvalidRecordError
from .values import same_value, squeezed

_YES_NO = {"yes": True, "true": True, "no": False, "false": False}
_CHOICE = re.compile(r"(?:(?:[Oo]ption|[Cc]hoice) )?(?:\(? ?([A-J]) ?\)?|\(([a-j])\))(?:$|(?<=\))|[.:)](?: |$))")
_CHOICE_IN_SENTENCE = re.compile(r"\(([A-J])\)|(?:[Oo]ption|[Cc]hoice|is|be) ([A-J])\b(?! [a-z])")


def same_answer(stated: Answer, gold: Answer, question: str) -> bool:
    if stated.text.isdecimal() and stated.text == gold.text:
        return True
    gold_text = plain(gold.text)
    if gold_text.lower() in _YES_NO:
        return _yes_or_no(stated.opening or plain(stated.text)) == _YES_NO[gold_text.lower()]
    if (letter := _CHOICE.fullmatch(gold_text)) and (chosen := _choices(plain(stated.text))):
        return chosen == {(letter[1] or letter[2]).upper()}
    if _folded(stated.text) == _folded(gold.text) and (not gold.parts or squeezed(stated.text) == squeezed(gold.text)):
        return True
    if not gold.parts or not stated.parts:
        return not gold.parts and _ends_with(_folded(stated.text), _folded(gold.text))
    return same_value(stated, gold, question)


def _folded(text: str) -> str:
    return " ".join(plain(text).casefold().split()).strip(".!")


def _ends_with(sentence: str, words: str) -> bool:
    """ "The tallest is Maria" answers "Maria"; "It is not Maria" and "Omar or Maria" do not."""
    return (
        bool(words)
        and re.search(rf"\b(?:is|are|was|be|on|the|has|have) {re.escape(words)}$", sentence) is not None
        and (not re.search(r"\b(?:not|or|never)\b|n't", sentence))
    )


def _yes_or_no(text: str) -> bool | None:
    words = re.findall(r"[a-z]+", text.lower())
    while words and words[0] in ("so", "thus", "therefore", "hence"):
        words.pop(0)
    said = [_YES_NO[word] for word in (words[:1] + words[-1:]) if word in _YES_NO]
    opposed = len(set(said)) > 1 or words[1:2] in (["or"], ["and"]) or words[-2:-1] in (["not"], ["or"])
    return said[0] if said and not opposed else None


def _choices(text: str) -> set[str]:
    if re.fullmatch(r"\(?[A-J]\)?(?:(?:,| and| or|, and|, or) \(?[A-J]\)?)+", text):
        return set(re.findall("[A-J]", text))
    if opening := _CHOICE.match(text):
        return {(opening[1] or opening[2]).upper()} | set(re.findall(r"(?:or|and) \(?([A-J])\b", text))
    return {first or second for first, second in _CHOICE_IN_SENTENCE.findall(text)}


def given_gold(answer: Any) -> Answer | None:
    """A record's `answer`, read; None where it has none."""
    text = _gold_text(answer).strip()
    if not text:
        return None
    if "\\boxed" in text and "####" not in text:
        document = read_document(text)
        commitment = find_commitment(document)
        if commitment.spans:
            return read_answer(document.text, commitment)
    gold = read_gold(text)
    if not gold.text:
        raise InvalidRecordError("bad_answer")
    return gold


def _gold_text(answer: Any) -> str:
    match answer:
        case None:
            return ""
        case str():
            return answer
        case bool():
            return "yes" if answer else "no"
        case int() | float() | Decimal():
            # A float means the digits that it was written with, not its binary value.
            number = Decimal(repr(float(answer)) if isinstance(answer, float) else answer)
            if number.is_finite():
                return str(number)
        case Rational(numerator=top, denominator=bottom):
            return f"{Decimal(int(top))}/{Decimal(int(bottom))}".removesuffix("/1")
        case list() | tuple() if not any(isinstance(each, list | tuple) for each in answer):
            return ", ".join(map(_gold_text, answer))
    raise InvalidRecordError("bad_answer")
