"""From the arguments of `audit` or `grade` to the attempt that a task is given."""

import re
from collections.abc import Mapping
from typing import Any

from ..grammar.document.document import read_document
from ..grammar.math.rationals import Fraction
from ..grammar.tokens.numerals import read_number
from .errors import InvalidRecordError
from .task import Attempt

_SHARE = re.compile(
    r"((?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:[eE]-?[0-9]{1,2})?)(?:/([1-9][0-9]{0,99})| ?(%))?"
)
_TOKEN_LIMIT = re.compile(r"length|max_?(?:new_|output_|completion_)?tokens?|token_limit|context_window|^limit$")
INTERRUPTED = re.compile(r"abort|cancel|error|fail|time_?out|insufficient_system", re.IGNORECASE)
FILTERED = re.compile(r"filter|safety|recitation|blocklist|prohibited|spii|guardrail|refusal|sensitive", re.IGNORECASE)
"""The finish reasons by which a server says that it, and not the model, ended a reply."""


def attempt_at(
    response: Any,
    question: Any,
    answer: Any,
    finish_reason: Any,
    problem: Any = None,
    thinking: bool = False,
    strict: bool = False,
    tolerance: Fraction | None = None,
) -> Attempt:
    if not isinstance(response, str):
        raise InvalidRecordError("no_response")
    if not isinstance(question, str | None):
        raise InvalidRecordError("bad_question")
    document = read_document(response, question or "")
    # A response that ran on into another question had finished its own before the tokens ran out.
    ran_out = ran_out_of_tokens(finish_reason) and len(document.text) == len(response)
    return Attempt(response, document, question, answer, problem, thinking, strict, ran_out, tolerance)


def tolerance_of(given: Any) -> Fraction | None:
    """Raises `ValueError` on anything but a share from 0 to under 1.

    >>> str(tolerance_of("0.5%")), str(tolerance_of(1e-6))
    ('1/200', '1/1000000')
    """
    if given is None:
        return None
    parts = _SHARE.fullmatch(str(given).strip())
    share = parts and read_number(parts[1], 0, 0).value / (100 if parts[3] else int(parts[2] or 1))
    if share is None or share >= 1:
        raise ValueError(f"the tolerance must be a share of the gold under 1, as in 0.001 or 1%, not {given!r}")
    return share or None


def ran_out_of_tokens(finish_reason: Any) -> bool:
    """Raises `InvalidRecordError` where the server ended the response, since that is not the model's doing.

    >>> [ran_out_of_tokens(each) for each in ("stop", "FinishReason.MAX_TOKENS", {"type": "length"})]
    [False, True, True]
    """
    named = (
        finish_reason.get("type", finish_reason.get("reason")) if isinstance(finish_reason, Mapping) else finish_reason
    )
    if named is None:
        return False
    word = str(named)[:200].strip().lower()
    if _TOKEN_LIMIT.search(word):
        return True
    if INTERRUPTED.search(word) or FILTERED.search(word):
        raise InvalidRecordError("interrupted", f"the server did not finish the response: {word[:60]}")
    return False
