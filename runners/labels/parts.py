"""A response's steps as a reader counts them. Each holds some of the audit's own steps, here called claims."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...grammar.tokens.lexer import FILLER
from ...verifier import Audit
from ...verifier.records import Step
from ...verifier.task import Attempt
from .reasons import LeftOutError
from .splitting import located, split_as_read, split_at

_WRAPPING = re.compile(r"(?<![ ]) *;(?= *(?:\n|$))|^ *```(?:json)? *$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Part:
    text: str
    start: int
    end: int
    claims: Sequence[Step]
    """A claim that a given cut divides belongs to the part in which it ends, where its result is written."""
    is_audited: bool


def parts_of(audit: Audit, separator: str | None = None, steps: Sequence[str] | None = None) -> list[Part]:
    """By the `steps` given, or else the record's own, or else by splitting what was audited. Raises `LeftOutError`."""
    response = response_of(audit)
    attempt = Attempt.behind(audit)
    reply = attempt.document.reply
    first, last = (attempt.document.echo, len(attempt.document.text)) if attempt.thinking else reply
    is_json = attempt.document.wrapper[1] > 0 and not (steps or own_steps(audit))
    response = attempt.document.text.replace(FILLER, " ") if is_json else response
    if steps := steps or own_steps(audit):
        # The thinking may well hold the reply's words too.
        spans = located(steps, response, reply[0]) or located(steps, response)
        if spans is None:
            raise LeftOutError("steps_not_found")
    elif separator:
        spans = split_at(separator, response, (first, last))
    else:
        spans = split_as_read(response, (first, last), [(claim.start, claim.end) for claim in audit.steps])
    texts = steps or [
        _unwrapped(attempt.document.text[slice(*span)]) if is_json else response[slice(*span)] for span in spans
    ]
    claims = sorted(audit.steps, key=lambda claim: claim.end)
    ends = [claim.end for claim in claims]
    return [
        Part(
            text,
            start,
            end,
            claims[bisect_right(ends, start) : bisect_right(ends, end)],
            is_audited=start == end or first <= start < last,
        )
        for text, (start, end) in zip(texts, spans, strict=True)
        if text or not is_json
    ]


def _unwrapped(decoded: str) -> str:
    """Without what is left of a JSON wrapper: its fence, and the marks that stand for its keys and escapes."""
    return _WRAPPING.sub("", decoded.replace(FILLER, "")).strip()


def response_of(audit: Audit) -> str:
    if audit.verdict == "invalid" or not isinstance(audit.response, str):
        raise LeftOutError("invalid")
    return audit.response


def extra_of(audit: Audit) -> Mapping[str, Any]:
    """An audit that was read back from a file may hold anything."""
    return audit.extra if isinstance(audit.extra, Mapping) else {}


def own_steps(audit: Audit) -> list[str] | None:
    return as_steps(extra_of(audit).get("steps"))


def as_steps(value: object) -> list[str] | None:
    """None unless it is a list of texts. A log's `steps` may as well be a count."""
    return value if isinstance(value, list) and value and all(isinstance(each, str) for each in value) else None


def has_option(audit: Audit, name: str) -> bool:
    options = audit.checker.get("options")
    return isinstance(options, Mapping) and options.get(name) is True
