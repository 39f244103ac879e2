"""What a task is given and what it returns. Each task is one function from the first to the second."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from ..grammar.answers.answer import Answer
from ..grammar.answers.forms import Form
from ..grammar.answers.reading import read_answer
from ..grammar.document.document import Document, read_document
from ..grammar.document.keys import with_keys
from ..grammar.document.run_on import has_run_on
from ..grammar.limits import LimitError
from ..grammar.math.rationals import Fraction
from .checker.problem import Problem
from .checker.proof import Proof
from .records import Audit, Lifting, SetAside, Step

MAX_WORDS = 6_000
"""Words, numbers and marks in the work on a formal problem, besides those that its size allows."""

WORDS_FOR_EACH_PART = 150

_WORD = re.compile(r"\w{1,500}+|[^ ]| {200}")


@dataclass(frozen=True, slots=True)
class Attempt:
    response: str
    document: Document
    question: str | None = None
    answer: Any = None
    problem: Any = None
    thinking: bool = False
    """The thinking is part of the work."""
    strict: bool = False
    ran_out: bool = False
    """The tokens ran out before the reply ended."""
    tolerance: Fraction | None = None

    @classmethod
    def behind(cls, audit: Audit) -> "Attempt":
        """What a stored audit was made from."""
        response = audit.response or ""
        document = read_document(response, audit.question if isinstance(audit.question, str) else "")
        options = audit.checker.get("options", {})
        has_steps = any(start <= step.start < end for start, end in document.thinking for step in audit.steps)
        thinking, strict = bool(options.get("thinking")) or has_steps, bool(options.get("strict"))
        return cls(response, document, audit.question, audit.answer, audit.problem, thinking, strict)

    def stated(self, form: Form, question: str = "") -> Answer | None:
        return None if self.ran_out else read_answer(self.document, form, question)

    def limit_length(self, parts: int) -> None:
        """Refuse work that is far longer than a problem of so many digits, coordinates or operations calls for."""
        text, allowed = self.work(), MAX_WORDS + WORDS_FOR_EACH_PART * parts
        if len(text) > allowed and next(islice(_WORD.finditer(text), allowed, None), None):
            raise LimitError("MAX_WORDS", allowed)

    def set_aside(self) -> tuple[SetAside, ...]:
        document, end = self.document, len(self.document.text)
        parts = [SetAside(0, document.echo, "prompt")] if document.echo else []
        parts += [] if self.thinking else [SetAside(*span, "thinking") for span in document.thinking]
        return (*parts, SetAside(end, len(self.response), "run_on")) if has_run_on(self.response, end) else tuple(parts)

    def work_with_keys(self) -> str:
        """The work, with the keys of a JSON reply before their values."""
        return with_keys(self.work(), self.response, self.document.wrapper)

    def work(self) -> str:
        """The text to check, at the response's offsets."""
        return self.document.text if self.thinking else self.document.without_thinking()


class Proposal(NamedTuple):
    """The arguments of `check`."""

    text: str
    problem: Problem
    proof: Proof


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
    propose: Callable[[], Proposal] | None = None
    """The proof for the checker. Without one, no work is `verified`."""
