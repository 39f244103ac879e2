"""Which audits answer the same problem."""

import hashlib
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ...verifier import Audit
from ...verifier.formal.problems import as_mapping
from ..display.terminal import as_text
from ..files import exact_json

_DECORATION = re.compile(r"\\(?:left|right|boxed|text|[,!;()\[\]$])|[\s$*{}]|\.$")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}")
_NUMBER = re.compile(r"(?:[a-z]=)?(-?[0-9]{1,200}(?:,[0-9]{3}){0,60}(?:\.[0-9]{1,200})?)(?:/([1-9][0-9]{0,200}))?")


def problem_key(audit: Audit) -> str:
    """The same for every sample and every model's response to one prompt. Ids differ between those, or are row numbers.

    Where a record holds no problem at all, only its id can tell.
    """
    if audit.question is None and audit.problem is None:
        return _digest([audit.id])
    statement = as_mapping(audit.problem)
    # A problem that is text is the question, or the bare form of it.
    text = audit.problem if statement is None and audit.problem != audit.question else None
    return _digest([audit.task, *([text, None] if audit.question is None else [audit.question, text]), statement])


def sample_key(audit: Audit) -> str:
    """A short `problem_key`, under which samples of one prompt are counted together. Empty where nothing tells."""
    if audit.question is None and audit.problem is None:
        return "" if audit.id is None else _digest([problem_id(audit), audit.answer])[:20]
    return problem_key(audit)[:20] + presentation_of(audit)[1]


def answer_key(audit: Audit) -> str:
    """The same for 1/2, $0.50 and x = 0.5, and otherwise for answers that differ only in spacing and case."""
    if audit.stated is None:
        return ""
    text = _DECORATION.sub("", _LATEX_FRACTION.sub(r"\1/\2", as_text(audit.stated))).casefold()
    if found := _NUMBER.fullmatch(text):
        text = str(Fraction(found[1].replace(",", "")) / int(found[2] or 1))
    return _digest([text])[:12]


def presentation_of(audit: Audit) -> tuple[str, str]:
    """What the presentations of one generated problem share, and which this is. Both are empty for any other."""
    extra = audit.extra if isinstance(audit.extra, Mapping) else {}
    if "instance" not in extra or "family" not in extra or "evaluation" in extra:
        return "", ""
    return f"{as_text(extra['instance'])} {as_text(extra.get('style'))}", as_text(
        extra.get("presentation") or "default"
    )


def statement_key(audit: Audit) -> str | None:
    """The same for every wording of one problem, where something other than its words can tell."""
    if isinstance(audit.extra, Mapping) and {"presentation", "instance"} <= audit.extra.keys():
        return _digest([audit.extra["instance"]])  # A presentation may rename or reorder the statement's parts.
    if audit.task not in ("math", "formula"):
        return _digest([audit.task, as_mapping(audit.problem)])
    # Many stories share a formula. But a generated id names its problem, even where the prompt quotes the model.
    is_generated = isinstance(audit.extra, Mapping) and "instance" in audit.extra
    return _digest([audit.task, problem_id(audit), audit.answer]) if is_generated else None


def problem_id(audit: Audit) -> str:
    """The id without the number that tells one sample from another."""
    return re.sub(r"(?:#\d+)+$", "", as_text(audit.id))


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(exact_json.dumps(_canonical(parts)).encode("ascii")).hexdigest()


def _canonical(value: Any) -> Any:
    """Without what a change of file format alters: white space, the order of names, and 7 against "7"."""
    if isinstance(value, Mapping):
        return {str(name): _canonical(value[name]) for name in sorted(value, key=str) if value[name] is not None}
    if isinstance(value, list | tuple):
        return list(map(_canonical, value))
    return None if value is None else " ".join(str(value).split())
