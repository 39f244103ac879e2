"""What an audit is counted under, beside its model: its data set, or the fields that `--by` names."""

import unicodedata
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from ...verifier import Audit
from ..display.terminal import as_text
from ..errors import UsageError
from ..files.datasets import LOG_TASK, dataset_of, is_dataset_field, named_dataset, own_family
from ..files.fields import MISSING, field_of, look_up, plain

TASK, DATA_SET = "task", "data set"
_OWN_FIELDS = ("id", "model", "task", "question", "answer", "finish_reason", "verdict", "reason", "correct", "problem")
_LONGEST_VALUE = 200
_MOST_SPELLINGS = 10_000


class Group(NamedTuple):
    name: str
    kind: str
    """What the name is of, for a heading."""


class Spellings:
    """GSM8K and gsm8k are one group, under the spelling that came first."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
        return self._first.setdefault(key, name) if len(self._first) < _MOST_SPELLINGS else self._first.get(key, name)


def group_of(audit: Audit, by: Sequence[str] = ()) -> Group:
    if by:
        return Group(", ".join(_shown(name, _value(audit, name)) for name in by), ", ".join(by))
    extra = _extra(audit)
    # The records of `quus generate abstraction` and `transfer` put several evaluations under one task.
    if {"evaluation", "instance"} <= extra.keys():
        task = as_text(extra["evaluation"])
    # A prompt that asks for the answer alone is not to be summed with one that asks for work.
    elif extra.get("family") in ("addition", "composition", "ordering") and {"suite", "style"} <= extra.keys():
        task = f"{extra['family']}, {as_text(extra['style'])}"
    elif family := own_family(extra):
        task = family
    elif audit.task == "math" and (dataset := dataset_of(extra)):
        return Group(dataset, DATA_SET)
    else:
        task = as_text(audit.task)
    dataset = named_dataset(extra)
    return Group(f"{dataset}, {task}" if dataset and dataset != task else task, TASK)


def check_grouping(by: Sequence[str], groups: Collection[str]) -> None:
    """Raises `UsageError` where no record has a field that `--by` names, which is then most likely misspelt."""
    for name in by:
        if all(_shown(name, None) in group for group in groups):
            raise UsageError(f'--by {name}: no record has a field "{name}"')


def _extra(audit: Audit) -> Mapping[str, Any]:
    """An audit that was read back from a file may hold anything."""
    return audit.extra if isinstance(audit.extra, Mapping) else {}


def _value(audit: Audit, name: str) -> Any:
    extra = _extra(audit)
    if plain(name) == "dataset":
        return group_of(audit).name
    # A log keeps a problem's own fields one level down.
    places = (extra, *(extra.get(each) for each in ("doc", "metadata", "extra_info", "specific")))
    found = [look_up(place, name) for place in places]
    found.append(extra.get(LOG_TASK) if plain(name) == "task" and audit.task == "math" else None)
    found.append(look_up({own: getattr(audit, own) for own in _OWN_FIELDS}, field_of(name) or name))
    found.append(dataset_of(extra) if is_dataset_field(name) else None)
    return next((value for value in found if value is not MISSING and value not in (None, "")), None)


def _shown(name: str, value: Any) -> str:
    """A bare number or a truth value says little, so it follows the field's name."""
    if value is None:
        return f"(no {name})"
    text = as_text(value).strip()[:_LONGEST_VALUE]
    is_bare = text.lower() in ("true", "false") or not any(map(str.isalpha, text))
    return f"{name} {text.lower()}" if is_bare else text
