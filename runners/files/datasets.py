"""Which data set a record is from. An audit keeps the answer in `extra`."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import lru_cache
from pathlib import PurePath
from typing import Any

from ...verifier.formal.problems import as_mapping
from ...verifier.registry import ADDED, TASKS
from .extensions import bare_name
from .fields import plain

LOG_TASK = "log_task"
"""The field of `extra` that holds a log's own name for its task, such as gsm8k."""

INPUT_FILE = "input_file"
"""The field of `extra` that names the file, where nothing else names the data set."""

DATASET_FIELDS = ("dataset", "dataset_name", "data_source", "benchmark", "benchmark_name", "task_name")
_PLAIN_FIELDS = tuple(map(plain, DATASET_FIELDS))
_SHARD = re.compile(r"[-_.]\d+-of-\d+$")
_SAYS_NOTHING = re.compile(
    r"(?:out|output|result|response|prediction|generation|completion|sample|audit|data|test|train|validation|dev)s?|\d+"
)
_LONGEST_NAME = 80


def is_dataset_field(name: str) -> bool:
    return plain(name) in _PLAIN_FIELDS


def named_dataset(extra: Mapping[str, Any]) -> str | None:
    """What the record's own `dataset`, or a field like it, says."""
    return next(filter(None, (_name(extra[key]) for key in _dataset_keys(tuple(extra)))), None)


def own_family(extra: Mapping[str, Any]) -> str | None:
    """The task from outside quus that generated a record."""
    family = extra.get("family")
    is_own = isinstance(family, str) and family not in TASKS and family not in ("abstraction", "transfer")
    return family if is_own and {"variant", "size", "style"} <= extra.keys() else None


def dataset_of(extra: Mapping[str, Any]) -> str | None:
    return named_dataset(extra) or _name(extra.get(LOG_TASK)) or _name(extra.get(INPUT_FILE))


@lru_cache(maxsize=1024)
def _dataset_keys(keys: tuple[str, ...]) -> list[str]:
    return sorted(filter(is_dataset_field, keys), key=lambda key: _PLAIN_FIELDS.index(plain(key)))


def _name(value: Any) -> str | None:
    return str(value).strip() or None if isinstance(value, str | int) else None


def is_other_task(task: Any, problem: Any) -> bool:
    """Whether a record's `task` is no task of quus's, nor a misspelling of one beside a formal problem."""
    if task in (None, ""):
        return False
    name = re.sub("[- ]", "_", str(task).strip().lower())
    if name in TASKS or name in ADDED:
        # MATH is a data set.
        return name == "math" and task != "math"
    return as_mapping(problem) is None or not get_close_matches(name, TASKS, cutoff=0.7)


def with_task_settled(arguments: dict[str, Any], *, math_is_a_dataset: bool = False) -> dict[str, Any]:
    """The arguments of `audit`, with a `task` such as gsm8k moved to `extra`."""
    task = arguments.get("task")
    if task and task == own_family(arguments["extra"]):
        return arguments  # Were it read as a data set, another task's checker would judge it.
    if not (is_other_task(task, arguments.get("problem")) or (math_is_a_dataset and task == "math")):
        return arguments
    # A `task` may as well be a number, or the instruction.
    is_name = isinstance(task, str) and len(task) <= _LONGEST_NAME and not task.rstrip().endswith((".", "?"))
    extra = {LOG_TASK if is_name and LOG_TASK not in arguments["extra"] else "task": task} | arguments["extra"]
    # With no task, a formal problem would choose its own.
    stays = str(task).strip().lower() == "math" and as_mapping(arguments.get("problem")) is not None
    return arguments | {"task": "math" if stays else None, "extra": extra}


def file_labels(paths: Sequence[str]) -> dict[str, str]:
    """A name for each file: its own, with as few of its folders as tell it from the others. Never a whole path.

    >>> list(file_labels(["/data/gsm8k.jsonl.gz", "a/math.csv", "b/math.csv", "aime/test-00000-of-00002.pq"]).values())
    ['gsm8k', 'a/math', 'b/math', 'aime/test']
    """
    parts = {path: PurePath(_SHARD.sub("", bare_name(os.path.abspath(path)))).parts[1:] for path in paths}
    endings = Counter(each[-length:] for each in set(parts.values()) for length in range(1, len(each) + 1))
    labels = {}
    for path, own in parts.items():
        has_folder = not os.path.isabs(path) and PurePath(path).parent.name not in ("", "..")
        least = 2 if has_folder and _SAYS_NOTHING.fullmatch(own[-1].lower()) else 1
        length = next((length for length in range(least, len(own)) if endings[own[-length:]] == 1), len(own))
        labels[path] = "/".join(own[-length:])
    return labels
