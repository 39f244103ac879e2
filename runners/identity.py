"""Which audits answer the same problem."""

import hashlib
from collections.abc import Mapping
from typing import Any

from ..verifier import Audit
from ..verifier.formal.problems import as_mapping
from . import exact_json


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


def statement_key(audit: Audit) -> str | None:
    """The same for every wording of one formal problem. A formula is none: many stories share one."""
    statement = as_mapping(audit.problem)
    return None if statement is None or audit.task in ("math", "formula") else _digest([audit.task, statement])


def _digest(parts: list[Any]) -> str:
    return hashlib.sha256(exact_json.dumps(_canonical(parts)).encode("ascii")).hexdigest()


def _canonical(value: Any) -> Any:
    """Without what a change of file format alters: white space, the order of names, and 7 against "7"."""
    if isinstance(value, Mapping):
        return {str(name): _canonical(value[name]) for name in sorted(value, key=str) if value[name] is not None}
    if isinstance(value, list | tuple):
        return list(map(_canonical, value))
    return None if value is None else " ".join(str(value).split())
