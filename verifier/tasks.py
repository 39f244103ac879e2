"""What a task is given and what it returns. Each task is one function from the first to the second."""

from dataclasses import dataclass
from typing import Any

from ..grammar.answers import Answer
from ..grammar.derivation import Derivation
from .records import Step


class InvalidRecordError(ValueError):
    """The record cannot be audited. The argument is the audit's `reason`."""


@dataclass(frozen=True, slots=True)
class Attempt:
    derivation: Derivation
    stated: Answer | None
    question: str | None
    answer: Any
    problem: Any
    strict: bool


@dataclass(frozen=True, slots=True)
class Assessment:
    correct: bool | None
    """None where there is no gold."""
    steps: tuple[Step, ...]
    unmet: tuple[str, ...]
    unproved: str | None
    """Why sound and complete work is still only `consistent`; None where it is a proof."""
