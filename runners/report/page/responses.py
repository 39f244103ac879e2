"""Every response, packed so that a page unpacks only the ones it shows or searches."""

import base64
import gzip
import json
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ....verifier import Audit, Step
from ...audit.jobs import why_invalid
from ...display.lifting_fields import lifting_fields
from ...display.terminal import as_text
from ..labels import reading_order
from ..results import FACETS, RIGHT, WRONG, Result

_PACK_CHARACTERS = 400_000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_OUTCOMES = (*RIGHT, *WRONG, "invalid")


class Responses:
    """Packs of consecutive responses. A search reads only the texts, so they are apart from the details."""

    def __init__(self) -> None:
        self.packs: list[tuple[str, str]] = []
        self._starts: list[int] = []
        self._count = self._characters = 0
        self._texts: list[str] = []
        self._details: list[str] = []

    def add(self, audit: Audit) -> None:
        if not self._texts:
            self._starts.append(self._count)
        question = audit.problem if audit.question is None else audit.question
        texts = ["" if text is None else as_text(text) for text in (audit.id, question, audit.response)]
        astral = [match.start() for match in _ASTRAL.finditer(texts[-1])]
        details = {
            "steps": [_step(step, astral) for step in audit.steps],
            "facts": [(label, as_text(value)) for label, value in _facts(audit) if value is not None],
            "more": [(name, as_text(value)) for name, value in _other_fields(audit) if value is not None],
        }
        self._texts.append(_json(texts))
        self._details.append(_json(details))
        self._count += 1
        self._characters += len(self._texts[-1]) + len(self._details[-1])
        if self._characters >= _PACK_CHARACTERS:
            self._close_pack()

    def finish(self, results: Sequence[Result]) -> str:
        """The index: where each pack starts, and each response's value of each facet."""
        if self._texts:
            self._close_pack()
        facets = {}
        for name, value_of in FACETS.items():
            values = list(map(value_of, results))
            distinct = sorted(set(values), key=_OUTCOMES.index if name == "outcome" else reading_order)
            codes = {value: code for code, value in enumerate(distinct)}
            facets[name] = {"values": distinct, "codes": [codes[value] for value in values]}
        return _packed(_json({"count": self._count, "starts": self._starts, "facets": facets}))

    def _close_pack(self) -> None:
        self.packs.append((_packed(f"[{','.join(self._texts)}]"), _packed(f"[{','.join(self._details)}]")))
        self._texts, self._details, self._characters = [], [], 0


def _step(step: Step, astral: Sequence[int]) -> list[Any]:
    """JavaScript counts a character outside the basic plane twice, so the offsets move past each of those."""
    counterexample: object = step.counterexample
    if isinstance(counterexample, Mapping):
        counterexample = ", ".join(f"{unknown} = {value}" for unknown, value in counterexample.items()) or None
    evidence = (step.rule, step.read, step.expected, step.found, counterexample, step.note)
    start, end = (offset + bisect_left(astral, offset) for offset in (step.start, step.end))
    return [start, end, step.status, *(None if each is None else as_text(each) for each in evidence)]


def _facts(audit: Audit) -> Iterator[tuple[str, object]]:
    if audit.verdict == "invalid":
        yield "cause", why_invalid(audit)
        return
    yield "stated", "(no answer)" if audit.stated is None else audit.stated
    yield "gold", "(none)" if audit.answer is None else audit.answer
    yield "note", audit.note
    yield from (("unmet", obligation) for obligation in audit.unmet)
    for measure, is_met in audit.measures.items() if isinstance(audit.measures, Mapping) else ():
        yield measure.replace("_", " "), "yes" if is_met is True else "no"
    if audit.lifting:
        yield from lifting_fields(audit, audit.lifting)


def _other_fields(audit: Audit) -> Iterator[tuple[str, object]]:
    yield "problem", None if audit.question is None else audit.problem
    yield "finish_reason", audit.finish_reason
    yield from audit.extra.items()


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _packed(text: str) -> str:
    """Base64 has no character that HTML gives a meaning."""
    return base64.b64encode(gzip.compress(text.encode("ascii"), 6, mtime=0)).decode("ascii")
