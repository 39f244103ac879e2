"""Get back from an audit to the input that it was made from."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from ...verifier import Audit
from .fields import FIELDS, MISSING, look_up, with_thinking

_AUDIT_FIELDS = frozenset(each.name for each in fields(Audit))
INPUT_FIELDS = tuple(name for name in FIELDS if name in _AUDIT_FIELDS)


def is_audit(record: Mapping[str, Any]) -> bool:
    return (
        "format" in record
        and "verdict" in record
        and isinstance(record.get("checker"), dict)
        and isinstance(record.get("extra"), dict)
    )


def is_exported(record: Mapping[str, Any]) -> bool:
    """Whether this is a row of the table that `quus export` writes."""
    return "claims" in record and "unlabelled" in record


def is_from_run(record: Mapping[str, Any]) -> bool:
    """Whether quus itself asked a model for this audit's response. Another tool's log may have a `run` too."""
    extra = record["extra"] if is_audit(record) else {}
    return isinstance(extra.get("run"), dict) and {"sample", "max_tokens"} <= extra.keys()


def chosen_from_audit(record: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, Any]:
    """The values that `--field` names in an audit, whose original fields are now in `extra`."""
    found = {}
    for field, name in chosen.items():
        values = (look_up(record["extra"], name), look_up(record, name)) if name else (None,)
        if present := [value for value in values if value is not MISSING]:
            found[field] = present[0]
    return found


def stored_arguments(record: Mapping[str, Any], chosen: Mapping[str, str]) -> dict[str, Any]:
    """The input that an audit was made from."""
    arguments = {name: record.get(name) for name in INPUT_FIELDS}
    replacements = chosen_from_audit(record, chosen)
    thinking = replacements.pop("thinking", None)
    displaced = {name: arguments[name] for name, value in replacements.items() if arguments[name] not in (None, value)}
    added = {name: value for name, value in record.items() if name not in _AUDIT_FIELDS}
    arguments |= replacements
    return arguments | {
        "response": with_thinking(arguments["response"], thinking),
        "extra": displaced | record["extra"] | added,
    }
