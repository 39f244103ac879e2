"""What every log reader yields, and the choices that they share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias

from ....verifier import audit
from ....verifier.formal.problems import as_mapping
from ....verifier.registry import ADDED, TASKS
from ...display.terminal import as_text
from ..datasets import own_family
from ..fields import FIELDS, MISSING, FieldMap, is_missing, look_up
from ..literals import listed_texts
from ..rows import BadRow, Row

_SOLUTION_NAMES = ("answer", "solution", "reasoning", "rationale")
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """One response of a log."""

    line: int
    original: Mapping[str, Any]
    """The log's own record, in which `--field` looks."""
    known: Mapping[str, Any]
    """The fields that the reader is sure of, under their own names."""
    rest: Mapping[str, Any] = field(default_factory=dict)
    """Fields among whose names the others are still to be found."""
    kept: Mapping[str, Any] = field(default_factory=dict)
    """What goes to `extra` unread."""
    failure: str | None = None
    """Why there is no response."""
    repeat: int = 0
    """Its place among the responses of one record, of which `--field response=` leaves one."""
    sample: int | None = None
    """What is still to be added to its id, where the record has several responses."""

    def record(self, chosen: Mapping[str, str]) -> dict[str, Any]:
        """The entry as a plain record, with the values that the `--field` options name."""
        found = {name: look_up(self.original, name) for name in chosen.values() if name}
        named = {name: value for name, value in found.items() if value is not MISSING}
        return {**self.rest, **named, **{name: value for name, value in self.known.items() if name not in chosen}}

    def arguments(self, field_map: FieldMap) -> dict[str, Any]:
        """The arguments of `audit`. Raises `InputError` where the other fields' names are ambiguous."""
        arguments = field_map.arguments(self.record(field_map.chosen))
        unread = {name: value for name, value in self.rest.items() if name in self.known or name in arguments["extra"]}
        displaced = {name: self.known[name] for name in field_map.chosen if self.known.get(name) is not None}
        return arguments | {"extra": displaced | unread | dict(self.kept)}


AnyRow: TypeAlias = Row | BadRow | Entry


def mapping(value: Any) -> dict[str, Any]:
    """A part of a log that should be an object, but may be anything."""
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """A part of a log that should be a list, but may be anything."""
    return value if isinstance(value, list) else []


def without(record: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: value for name, value in record.items() if name not in names}


def id_key(id: Any) -> str:
    """An id as two files are joined on it. pandas writes 12 as 12.0 in a column that has a gap."""
    return re.sub(r"^(\d+)\.0$", r"\1", as_text(id).strip())


def sample_id(id: Any, sample: Any) -> str:
    """The id of one of several responses to a problem."""
    return f"{id}#{sample}"


def whole_gold(target: Any, details: Mapping[str, Any]) -> Any:
    r"""The worked solution that ends in `target`, if `details` has one: work is verified only against that.

    >>> whole_gold("7", {"answer": "3 + 4 = 7\n#### 7"}), whole_gold("7", {"reasoning": "3 + 4 = 7"})
    ('3 + 4 = 7\n#### 7', '3 + 4 = 7\n#### 7')
    >>> whole_gold("8", {"answer": "3 + 4 = 7\n#### 7"})
    '8'
    """
    bare = str(target).strip().removeprefix("####").strip()
    if not _NUMBER.fullmatch(bare):
        return target
    solutions = [text for name, text in details.items() if name.lower() in _SOLUTION_NAMES and isinstance(text, str)]
    for text in solutions:
        work, _, result = text.rpartition("####")
        if work.strip() and final_number(result) == final_number(bare):
            return text
    # A boxed solution is rarely plain arithmetic, and would displace the reference that a question itself can give.
    unmarked = (text for text in solutions if "=" in text and "####" not in text and "\\boxed" not in text)
    return next((f"{text.strip()}\n#### {bare}" for text in unmarked), target)


def final_number(gold: Any) -> Decimal | None:
    """The value of a gold that is a number, or a worked solution that ends in one."""
    result = str(gold).rpartition("####")[2].strip()
    return Decimal(result.replace(",", "")) if _NUMBER.fullmatch(result) else None


def tidy_gold(gold: Any) -> Any:
    """None for a mark of a missing value, and a list for one that was stored as text.

    >>> tidy_gold("NaN"), tidy_gold("['18']"), tidy_gold("[1, 2]")
    (None, ['18'], '[1, 2]')
    """
    if is_missing(gold) or gold == "":
        return None
    return (listed_texts(gold) or gold) if isinstance(gold, str) else gold


def accepted_gold(alternatives: Sequence[Any], response: Any, question: Any) -> Any:
    """Of several acceptable answers, the one that the response gives, or else the first. An audit has one gold."""
    if len(alternatives) < 2:
        return alternatives[0] if alternatives else None
    given = (each for each in alternatives if audit(response, question=question, answer=each).correct)
    return next(given, alternatives[0])


def generated_labels(details: Mapping[str, Any]) -> dict[str, Any]:
    """A generated problem's size, style and so on, which reports look for at the top of `extra`."""
    return without(details, *FIELDS) if "instance" in details and "family" in details else {}


def formal_fields(details: Mapping[str, Any]) -> dict[str, Any]:
    """The task and formal statement, where a log's problem came from `quus generate` or is written like one."""
    task, problem = details.get("task"), details.get("problem")
    if (
        isinstance(task, str)
        and (task in TASKS or task in ADDED or task == own_family(details))
        and as_mapping(problem) is not None
    ):
        return {"task": task, "problem": problem}
    return {}
