"""Where a record stands in an evaluation: its suite, its task, how it was asked, and how large it is."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ...generators.core.registry import GENERATORS
from ...verifier import Audit
from ..audit.grouping import group_of
from ..display.terminal import as_text, visible
from ..files.datasets import dataset_of, named_dataset, own_family

_FAMILIES = (*GENERATORS, "abstraction", "transfer")
_GEOMETRY = ("unit_sphere", "convex_hull", "collinearity")
_LONGEST_LABEL = 200
_MOST_SIZE_DIGITS = 12
# Words that a reader expects in this order, and not the alphabet's.
_SEQUENCE = (
    *("default", "original", "abstracted", "direct", "cot", "rule", "provided", "model"),
    *("abstraction", "transfer", "control", "baseline", "scaled", "perturbed", "extended"),
)


@dataclass(frozen=True, slots=True)
class Setting:
    """Records with equal settings may be counted together. A field that does not apply is empty."""

    family: str
    suite: str = ""
    part: str = ""
    variant: str = ""
    style: str = ""
    evaluation: str = ""
    stage: str = ""
    condition: str = ""
    shots: str = ""
    dataset: str = ""
    """Of a free-form problem it is the family too. With `--by`, it is the value of those fields."""

    @property
    def prompt(self) -> str:
        """How the problems were asked."""
        return self.evaluation or joined(self.stage, self.condition, self.style, self.shots and f"{self.shots}-shot")

    @property
    def task(self) -> str:
        return self.in_part(self.dataset, self.family, self.variant, self.prompt)

    @property
    def pool(self) -> str:
        """What is left of `task` when the problems differ but are asked alike. Tasks with equal pools may be summed."""
        return self.in_part("all tasks", self.prompt)

    @property
    def problems(self) -> str:
        """What is left of `task` when the same problems are asked in other ways."""
        return self.in_part(self.dataset, self.family, self.variant)

    def in_part(self, *words: str) -> str:
        return joined(*words) + (f" ({self.part})" if self.part and self.part not in words else "")


def setting_of(audit: Audit, by: Sequence[str] = ()) -> Setting:
    """Another tool's log may have a `style` or a `part` that means something else, so each counts only in context."""
    if by:
        group = label(group_of(audit, by).name)
        return Setting(group, dataset=group)
    labels = audit.extra if _is_labelled(audit) else {}
    text = {name: label(labels.get(name)) for name in ("variant", "style", "evaluation", "stage", "condition", "shots")}
    is_generated = _is_generated(audit)
    is_free = audit.task == "math" and not is_generated
    text["dataset"] = label(dataset_of(audit.extra) if is_free else named_dataset(audit.extra))
    family = label(audit.extra["family"]) if is_generated else text["dataset"] * is_free or label(audit.task)
    if tuple(GENERATORS[family].styles if family in GENERATORS else ["cot"] * is_generated) == (text["style"],):
        text["style"] = ""
    if suite := label(audit.extra.get("suite")):
        part = label(audit.extra.get("part"))
        text["part"] = "" if part in ("main", suite) else part
    elif is_generated:
        suite = "geometry" if family in _GEOMETRY else family
    return Setting(family, suite, **text)


def size_of(audit: Audit) -> int | None:
    """The record's own `size`, or else what its formal problem shows."""
    if not _is_labelled(audit):
        return None
    if audit.extra.get("family") == "transfer" and not label(audit.extra.get("condition")).startswith("digits"):
        return None  # The named conditions differ in more than size.
    size = label(audit.extra.get("size", _size_of_problem(audit.task, audit.problem)))
    return (int(size) or None) if size.isdecimal() and len(size) <= _MOST_SIZE_DIGITS else None


def unit_of(family: str) -> str:
    return GENERATORS[family].unit if family in GENERATORS else "digits" if family == "transfer" else "size"


def _is_generated(audit: Audit) -> bool:
    return audit.extra.get("family") in _FAMILIES or own_family(audit.extra) is not None


def _is_labelled(audit: Audit) -> bool:
    return audit.task != "math" or _is_generated(audit) or "suite" in audit.extra


def _size_of_problem(task: str, problem: Any) -> Any:
    match task, problem:
        case "addition", {"a": a, "b": b}:
            return max(map(_digits, (a, b)))
        case "recursion", {"inputs": Mapping() as inputs}:
            return max(map(_digits, inputs.values()), default=None)
        case "composition", {"apply": list(functions)}:
            return len(functions)
        case _, {"dimension": dimension} if task in _GEOMETRY:
            return dimension
        case _, {"q": list(point)} | {"points": [list(point), *_]} if task in _GEOMETRY:
            return len(point)
    return None


def _digits(number: Any) -> int:
    return sum(map(str.isdecimal, as_text(number)))


def label(value: Any) -> str:
    """Any JSON value as one line of printable text."""
    text = "" if value is None else as_text(value).strip()
    half = _LONGEST_LABEL // 2
    return visible(text if len(text) <= _LONGEST_LABEL else f"{text[:half]}…{text[-half:]}")


def joined(*words: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, words)))


def reading_order(text: str) -> tuple[list[tuple[int, int, str]], str]:
    """A sort key.

    >>> sorted(["Q-32B", "q-8B", "cot", "direct"], key=reading_order)
    ['direct', 'cot', 'q-8B', 'Q-32B']
    """
    words = re.findall(r"[0-9]+|[^\W\d]+", text.casefold())
    return [
        (0, int(word), "")
        if word.isdecimal()
        else (1, _SEQUENCE.index(word), "")
        if word in _SEQUENCE
        else (2, 0, word)
        for word in words
    ], text
