"""What a task is given and what it returns. Each task is one function from the first to the second."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from ..grammar.answers.commitment import Commitment
from ..grammar.answers.reading import Answer, read_answer
from ..grammar.document.document import Document
from ..grammar.limits import LimitError
from ..grammar.math.dialect import FREE_FORM, Dialect
from .records import Lifting, Step

MAX_WORDS = 6_000
"""Words, numbers and marks in the work on a formal problem, besides those that its size allows."""

WORDS_FOR_EACH_PART = 150

_WORD = re.compile(r"\w{1,500}+|[^ ]| {200}")
_NUMBER = re.compile(r"(?<![\w{.,])[0-9][0-9,./]*+")


class InvalidRecordError(ValueError):
    """The record cannot be audited."""

    def __init__(self, reason: str, note: str | None = None) -> None:
        super().__init__(note or reason)
        self.reason, self.note = reason, note


@dataclass(frozen=True, slots=True)
class Attempt:
    response: str
    document: Document
    commitment: Commitment
    question: str | None
    answer: Any
    problem: Any
    thinking: bool
    strict: bool

    def stated(self, dialect: Dialect = FREE_FORM) -> Answer | None:
        return read_answer(self.document.text, self.commitment, dialect) if self.commitment.spans else None

    def limit_length(self, parts: int) -> None:
        """Refuse work that is far longer than a problem of so many digits, coordinates or operations calls for."""
        text, allowed = self.work(), MAX_WORDS + WORDS_FOR_EACH_PART * parts
        if len(text) > allowed and next(islice(_WORD.finditer(text), allowed, None), None):
            raise LimitError("MAX_WORDS", allowed)

    def work(self) -> str:
        """The text to check, at the response's offsets. Thinking is left in if nothing but the answer follows it."""
        if self.thinking or not self.document.thinking:
            return self.document.text
        reply = self.document.without_thinking()
        shows_work = "=" in reply or len(list(islice(_NUMBER.finditer(reply), 4))) == 4
        return reply if shows_work else self.document.text


@dataclass(frozen=True, slots=True)
class Assessment:
    correct: bool | None
    """None where there is no gold."""
    stated: str | None
    steps: tuple[Step, ...]
    unmet: tuple[str, ...]
    unproved: str | None = None
    """Why sound and complete work is still only `consistent`; None where it is a proof."""
    gold: str | None = None
    """The answer that follows from the problem."""
    note: str | None = None
    measures: Mapping[str, bool] = field(default_factory=dict)
    lifting: Lifting | None = None
