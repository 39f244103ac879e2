"""Every response, packed so that a page unpacks only the ones it shows or searches."""

import base64
import gzip
import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ....grammar.document.document import Document, read_document
from ....verifier import Audit, Step
from ...audit.jobs import why_invalid
from ...display.lifting_fields import lifting_fields
from ...display.terminal import as_text
from ...labels.disputes import fingerprint
from ..labels import reading_order
from ..results import FACETS, RIGHT, WRONG, Result
from .typesetting import Formula, formulas, to_mathml

_PACK_CHARACTERS = 600_000
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_ESCAPED_BREAK = re.compile(r"\\n")
_BARE_LATEX = re.compile(r"[^$\n]*[\\^][^$\n]*")
_OUTCOMES = (*RIGHT, *WRONG, "invalid")


class Responses:
    """Packs of consecutive responses. A search reads only the texts, so they are apart from the details."""

    def __init__(self) -> None:
        self.packs: list[tuple[str, str]] = []
        self._starts: list[int] = []
        self._ids: list[str] = []
        self._characters = 0
        self._texts: list[str] = []
        self._details: list[str] = []

    def add(self, audit: Audit) -> None:
        if not self._texts:
            self._starts.append(len(self._ids))
        asked = audit.problem if audit.question is None else audit.question
        id, question, response = ("" if text is None else as_text(text) for text in (audit.id, asked, audit.response))
        moved = _offsets_in(response)
        cuts = sorted({cut for step in audit.steps for cut in (step.start, step.end)})
        document = read_document(response, question)
        # A reply in JSON is typeset as it reads, not as it is escaped.
        decoded = document.text + response[len(document.text) :]
        escapes = () if decoded == response else _ESCAPED_BREAK.finditer(response)
        lifted = lifting_fields(audit, audit.lifting) if audit.lifting else ()
        details = {
            "fingerprint": fingerprint(audit),
            "steps": [_step(step, moved) for step in audit.steps],
            "parts": [(moved(start), moved(end), kind) for start, end, kind in _parts(audit, document, len(response))],
            "formulas": _formulas(formulas(decoded, cuts), moved),
            "breaks": [moved(each.start()) for each in escapes if decoded[each.end() - 1] == "\n"],
            "questionFormulas": _formulas(formulas(question), _offsets_in(question)),
            "answers": [] if audit.verdict == "invalid" else [_answer(audit.stated), _answer(audit.answer)],
            "facts": [(label, as_text(value)) for label, value in _facts(audit) if value is not None],
            "lifting": [(label, as_text(value)) for label, value in lifted if value is not None],
            "more": [(name, as_text(value)) for name, value in _other_fields(audit) if value is not None],
        }
        self._ids.append(id)
        self._texts.append(_json([question, response]))
        self._details.append(_json(details))
        self._characters += len(self._texts[-1]) + len(self._details[-1])
        if self._characters >= _PACK_CHARACTERS:
            self._close_pack()

    def finish(self, results: Sequence[Result]) -> str:
        """The index: where each pack starts, and each response's id, problem and value of each facet."""
        if self._texts:
            self._close_pack()
        facets = {}
        for name, value_of in FACETS.items():
            values = list(map(value_of, results))
            distinct = sorted(set(values), key=_OUTCOMES.index if name == "outcome" else reading_order)
            codes = {value: code for code, value in enumerate(distinct)}
            facets[name] = {"values": distinct, "codes": [codes[value] for value in values]}
        numbers: dict[object, int] = {}
        # The stages of a transfer share their `problem`, and are not answers to one question.
        keys = ((each.problem, each.setting.stage, each.setting.condition) for each in results)
        problems = [numbers.setdefault(key, len(numbers)) for key in keys]
        return _packed(_json({"ids": self._ids, "problems": problems, "starts": self._starts, "facets": facets}))

    def _close_pack(self) -> None:
        self.packs.append((_packed(f"[{','.join(self._texts)}]"), _packed(f"[{','.join(self._details)}]")))
        self._texts, self._details, self._characters = [], [], 0


def _offsets_in(text: str) -> Callable[[int], int]:
    """JavaScript counts a character outside the basic plane twice, so an offset moves past each of those."""
    astral = [] if text.isascii() else [match.start() for match in _ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(astral, offset)


def _step(step: Step, moved: Callable[[int], int]) -> list[Any]:
    counterexample: object = step.counterexample
    if isinstance(counterexample, Mapping):
        counterexample = ", ".join(f"{unknown} = {value}" for unknown, value in counterexample.items()) or None
    evidence = (step.rule, step.read, step.expected, step.found, counterexample, step.note)
    texts = (None if each is None else as_text(each) for each in evidence)
    return [moved(step.start), moved(step.end), step.status, step.used if isinstance(step.used, bool) else None, *texts]


def _parts(audit: Audit, document: Document, length: int) -> list[tuple[int, int, str]]:
    """What is not the reply. Thinking that was audited is not among the parts that were set aside."""
    unread = [(part.start, min(part.end, length), part.kind) for part in audit.set_aside]
    if all(kind != "thinking" for *_, kind in unread):
        return sorted([*unread, *((*span, "read thinking") for span in document.thinking)])
    return sorted(unread)


def _formulas(found: Iterable[Formula], moved: Callable[[int], int]) -> list[Any]:
    return [
        (moved(start), moved(end), is_display, mathml, {moved(cut): drawn for cut, drawn in cuts.items()})
        for start, end, is_display, mathml, cuts in found
    ]


def _answer(value: object) -> tuple[str, list[Any]] | None:
    """A final answer is often LaTeX with no delimiters."""
    if value is None:
        return None
    found = list(formulas(text := as_text(value)))
    if not found and len(text) < 300 and _BARE_LATEX.fullmatch(text) and (mathml := to_mathml(text)):
        found = [Formula(0, len(text), False, mathml, {})]
    return text, _formulas(found, _offsets_in(text))


def _facts(audit: Audit) -> Iterator[tuple[str, object]]:
    if audit.verdict == "invalid":
        yield "cause", why_invalid(audit)
        return
    yield "note", audit.note
    yield from (("unmet", obligation) for obligation in audit.unmet)
    for measure, is_met in audit.measures.items() if isinstance(audit.measures, Mapping) else ():
        yield measure.replace("_", " "), "yes" if is_met is True else "no"


def _other_fields(audit: Audit) -> Iterator[tuple[str, object]]:
    yield "problem", None if audit.question is None else audit.problem
    yield "finish_reason", audit.finish_reason
    yield from audit.extra.items()


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _packed(text: str) -> str:
    """Base64 has no character that HTML gives a meaning."""
    return base64.b64encode(gzip.compress(text.encode("ascii"), 6, mtime=0)).decode("ascii")
