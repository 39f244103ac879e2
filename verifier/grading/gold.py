"""Reads a record's gold answer. Its form, never its value, tells the reader of a response what to look for."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from numbers import Rational
from typing import Any

from ...grammar.answers.answer import Answer
from ...grammar.answers.forms import Choice, Form, Words
from ...grammar.answers.mathematics import Mathematics
from ...grammar.answers.reading import read_field
from ...grammar.answers.sentences import plain
from ...grammar.answers.yes_no import YesNo, is_yes_or_no
from ...grammar.document.document import narrowed
from ...grammar.document.run_on import last_question
from ...grammar.limits import MAX_ANSWER_CHARACTERS, LimitError
from ...grammar.math.nodes import Listing, Name, core, walk
from ..errors import InvalidRecordError

_MOST_SPELLINGS = 100
_PRINTED_LIST = re.compile(r"""\[ *(?:(['"])[^'"]*\1,? *)+\]""")
_OPTIONS = re.compile(r"(?<!\w)A[.:)．、].*(?<!\w)B[.:)．、]", re.DOTALL)
_CHOICE = re.compile(
    r"(?:(?i:(?:the )?(?:correct )?answer(?: is)?:?|option|choice) )?\(? ?([A-J]|(?<=\()[a-j](?=\))) ?\)?"
)
_CHOICES = re.compile(r"[A-H](?:(?:,? and |, ?|、| )?[A-H])+")
_PROSE = re.compile(
    r"[0-9] (?!(?:sin|cos|tan|log|ln|exp|sqrt|pi)\b)(?:[A-Za-z]{3,}|[A-Za-z]\Z)|\A\$[0-9.,]+\Z|[0-9] ?[AaPp]\.?[Mm]\b"
)


@dataclass(frozen=True, slots=True)
class Gold:
    answer: Answer
    form: Form
    spellings: tuple[Answer, ...] = ()
    """The entries of a gold that is a list. One value that equals them all is right too."""


def given_gold(answer: Any, question: str = "") -> Gold | None:
    """A record's `answer`, read; None where it has none."""
    if isinstance(answer, str) and _PRINTED_LIST.fullmatch(answer.strip()):
        answer = [entry[1].replace("\\\\", "\\") for entry in re.findall(r"""(['"])(.*?)\1""", answer)]
    text = _text_of(answer).rpartition("####")[2].strip()
    if not text:
        if isinstance(answer, str) and "####" in answer:
            raise InvalidRecordError("bad_answer")
        return None
    if len(text) > MAX_ANSWER_CHARACTERS:
        raise InvalidRecordError("bad_answer", str(LimitError("MAX_ANSWER_CHARACTERS", MAX_ANSWER_CHARACTERS)))
    question = last_question(question)
    gold = (_remembered if len(text) + len(question) < 2000 else read_gold)(text, question)
    if not gold.answer.text:
        raise InvalidRecordError("bad_answer")
    if isinstance(answer, list | tuple) and 1 < len(answer) <= _MOST_SPELLINGS:
        spellings = [read_gold(_text_of(entry), question) for entry in answer]
        form = gold.form if isinstance(spellings[0].form, Mathematics) else spellings[0].form
        return Gold(gold.answer, form, tuple(each.answer for each in spellings))
    return gold


def read_gold(text: str, question: str = "") -> Gold:
    """A bare value, LaTeX, a sentence, or a worked solution that marks its answer."""
    text = narrowed(text).strip()
    form = Mathematics(question)
    if text.isdecimal() and (mentions := form.mentions(text, 0, len(text), latex=True)):
        return Gold(Answer(text, tuple(mentions), (0, len(text)), text), form)
    answer = as_mathematics(text, question)
    words = plain(text if answer.mentions else answer.text)
    if is_yes_or_no(words):
        return Gold(read_field(words, YesNo(), question, latex=True), YesNo())
    letter = _CHOICE.fullmatch(words) or _CHOICE.fullmatch(plain(answer.whole))
    if letter or (_CHOICES.fullmatch(words) and (not question or _OPTIONS.search(question))):
        return Gold(read_field(letter[1].upper() if letter else words, Choice(), question, latex=True), Choice())
    if not answer.mentions or _is_in_words(answer, words):
        return Gold(
            Answer(words, whole=answer.whole), Mathematics(question) if re.search(r"[0-9\\]", words) else Words()
        )
    last = core(answer.parts[-1].sides[-1])
    is_listed = len(answer.parts) == 1 and isinstance(last, Listing) and last.brackets in ("()", "{}")
    count = len(last.operands) if is_listed and isinstance(last, Listing) else len(answer.parts)
    return Gold(answer, Mathematics(question, parts=max(count, 1)))


def _is_in_words(answer: Answer, words: str) -> bool:
    """`odd` and `Maria` are, but not `abc`, `six` or `no solution`."""
    if not re.fullmatch(r"[^\W\d]{3,}(?: [^\W\d]+)*", words) or words == "".join(sorted(set(words.lower()))):
        return False
    nodes = [node for part in answer.parts for side in part.sides for node in walk(side)]
    is_letters = all(isinstance(node, Name) or getattr(node, "operands", None) for node in nodes)
    return is_letters and re.search("[aeiou]|[^ -~]", words) is not None


_remembered = lru_cache(maxsize=2048)(read_gold)


def as_mathematics(text: str, question: str) -> Answer:
    form = Mathematics(question, parts=2 if ", " in text else 1)
    return read_field(text, form, question, latex="\\" in text or not _PROSE.search(text))


def _text_of(answer: Any) -> str:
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
            return ", ".join(map(_text_of, answer))
    raise InvalidRecordError("bad_answer")
