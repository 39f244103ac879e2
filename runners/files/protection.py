"""Tell what cannot be made again: the responses that a run or a hunt paid for, and a training."""

import hashlib
import json
import os
import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from . import exact_json
from .compression import unpacked
from .reading import STANDARD_STREAM, Reader, open_input
from .rows import Row
from .stored_audits import is_from_run

MANIFEST, CHECKPOINT, BACKBONE = "training.json", "checkpoint.safetensors", "backbone"
AUDITS, RESULTS, PROBES = "audits.jsonl", "results.json", "probes.json"

_RUN_FIELD = re.compile(rb'"run"\s*:\s*\{')
_BLOCK = 1 << 20


def training_of(target: str) -> Path | None:
    """The folder of the training that has this file, or is going to write it."""
    path = Path(target)
    folders = [each.parent for each in path.parents if each.name == BACKBONE]
    if path.name in (MANIFEST, CHECKPOINT, AUDITS, RESULTS, PROBES):
        folders.append(path.parent)
    return next(filter(_is_training, folders), None)


def _is_training(folder: Path) -> bool:
    """A data set may be called training.json too."""
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError), open(folder / MANIFEST, "rb") as file:
        manifest = json.loads(file.read(_BLOCK))
        return "format" in manifest and "interface" in manifest["settings"]
    return False


def responses_only_in(target: str, inputs: Mapping[str, os.stat_result]) -> int:
    """How many responses of a run or a hunt the file has that no input has too. So a run can be audited twice."""
    paid = set(_paid_responses(target))
    for path, status in inputs.items():
        if paid and path != STANDARD_STREAM and stat.S_ISREG(status.st_mode):
            paid.difference_update(_paid_responses(path))
    return len(paid)


def _paid_responses(path: str) -> Iterator[bytes]:
    with suppress(InputError):
        if not _mentions_a_run(path):
            return
        for row in Reader(lambda name: 0).rows(path):
            if isinstance(row, Row) and is_from_run(row.data) and row.data.get("response") is not None:
                said = [row.data.get(name) for name in ("id", "model", "response")]
                yield hashlib.sha256(exact_json.dumps(said).encode()).digest()


def _mentions_a_run(path: str) -> bool:
    """A search of the bytes spares most earlier outputs from being parsed."""
    with open_input(path) as file, suppress(OSError), unpacked(file) as content:
        tail = b""
        while block := content.read1(_BLOCK):
            if _RUN_FIELD.search(tail + block):
                return True
            tail = (tail + block)[-64:]
    return False
