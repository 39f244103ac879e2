"""The output of a run. It is an ordinary audit file at every moment, and all that a run needs to go on."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...verifier import Audit
from ..display.terminal import as_text
from ..errors import UsageError
from ..files import exact_json
from ..files.datasets import INPUT_FILE, dataset_of
from ..files.extensions import check_audit_extension, compression_of
from ..files.writing import ANOTHER_OUTPUT as ANOTHER_OUTPUT
from ..files.writing import claimed, failures_named, is_file, refuse_inputs, rewritten
from .credentials import remove_stored_secrets
from .models.asking import has_failed

_LINE_START = b'{"id": '


class Journal:
    """Audits by id. Only their places in the file are kept in memory."""

    def __init__(self, path: str, inputs: Sequence[str], force: bool) -> None:
        self.path, self._inputs, self._force = path, inputs, force
        self._offsets: dict[str, int] = {}
        self._is_tidy = True
        self._is_unlabelled = False

    def __contains__(self, id: Any) -> bool:
        return as_text(id) in self._offsets

    def __len__(self) -> int:
        return len(self._offsets)

    def __getitem__(self, id: Any) -> Audit:
        with open(self.path, "rb") as file:
            file.seek(self._offsets[as_text(id)])
            return _parsed(file.readline())

    def ids(self) -> list[str]:
        return list(self._offsets)

    @contextmanager
    def starting_again_if_forced(self) -> Iterator[None]:
        """A `UsageError` in the block says why the run cannot go on with the file, which --force then replaces.

        It does so at the first response, so that a command that fails before that has lost nothing.
        """
        try:
            yield
        except UsageError:
            if not self._force:
                raise
            refuse_inputs(self.path, os.stat(self.path), {name: os.stat(name) for name in self._inputs})
            self._offsets, self._is_tidy, self._is_unlabelled = {}, False, False

    def load(self, settings: Mapping[str, Any]) -> None:
        """Find the responses that an earlier run left. Raises `UsageError` unless it had these settings."""
        if not os.path.exists(self.path):
            return
        with self.starting_again_if_forced(), open(self.path, "rb") as file:
            offset = 0
            for number, line in enumerate(file, 1):
                stored = self._stored(line, number)
                if stored is None or has_failed(stored):
                    # A line that a kill tore, or a failed request. Either is asked again.
                    self._is_tidy = False
                else:
                    self._check_settings(stored.extra["run"], settings)
                    self._is_tidy &= line.endswith(b"\n") and stored.id not in self
                    self._offsets[as_text(stored.id)] = offset
                    self._is_unlabelled |= stored.task == "math" and not dataset_of(stored.extra)
                offset += len(line)

    def append(self, audit: Audit) -> None:
        if not self._is_tidy:
            self.arrange(self.ids())
        if self._is_unlabelled:
            # A run that began with no name for its data set would be counted as two.
            audit = replace(audit, extra={name: value for name, value in audit.extra.items() if name != INPUT_FILE})
        with failures_named(self.path), open(self.path, "ab") as file:
            offset = file.tell()
            file.write(exact_json.line_of(audit.to_dict()))
        self._offsets[as_text(audit.id)] = offset

    def arrange(self, ids: Iterable[Any]) -> None:
        """Rewrite the file in this order, whole or not at all."""
        offsets, position = {}, 0
        with rewritten(self.path) as write, open(self.path, "rb") as file:
            for id in map(as_text, ids):
                file.seek(self._offsets[id])
                line = file.readline().strip() + b"\n"
                write(line := _without_secrets(line))
                offsets[id], position = position, position + len(line)
        self._offsets, self._is_tidy = offsets, True

    def _stored(self, line: bytes, number: int) -> Audit | None:
        if line.isspace():
            return None
        try:
            stored = _parsed(line)
            if isinstance(stored.extra, dict) and isinstance(stored.extra.get("run"), dict):
                return stored
        except json.JSONDecodeError:
            if not line.endswith(b"\n") and _LINE_START.startswith(line[: len(_LINE_START)]):
                return None
        except ValueError:
            pass
        raise UsageError(f"{self.path}:{number}: this is not an audit that quus run wrote; {ANOTHER_OUTPUT}")

    def _check_settings(self, stored: Mapping[str, Any], settings: Mapping[str, Any]) -> None:
        shown = [
            {name: exact_json.dumps(each.get(name)) for name in (*settings, *stored)} for each in (stored, settings)
        ]
        if changes := [
            f"{name} was {old}, not {shown[1][name]}" for name, old in shown[0].items() if old != shown[1][name]
        ]:
            raise UsageError(
                f"{self.path} was made with other settings: {'; '.join(changes)}. Use those, {ANOTHER_OUTPUT}"
            )


def _parsed(line: bytes) -> Audit:
    data = exact_json.loads(line.decode("utf-8-sig"))
    if not isinstance(data, dict):
        raise ValueError("not a record")
    remove_stored_secrets(data)
    return Audit.from_dict(data)


def _without_secrets(line: bytes) -> bytes:
    data = exact_json.loads(line.decode("utf-8-sig")) if b'"request": {' in line else {}
    return exact_json.line_of(data) if remove_stored_secrets(data) else line


@contextmanager
def open_journal(path: str, inputs: Iterable[str | None] = (), *, force: bool = False) -> Iterator[Journal]:
    """`inputs` are the arguments that may name a file, which not even `force` replaces."""
    if not is_file(path) or compression_of(path):
        raise UsageError(f"a run adds to its output as it goes, so -o takes a plain file, not {path}")
    check_audit_extension(path)
    if not os.path.isdir(os.path.dirname(os.path.realpath(path))):
        raise UsageError(f"cannot write {path}: there is no such folder")
    with claimed(path, {}, force=force, goes_on=True):
        yield Journal(path, [name for name in inputs if name and os.path.isfile(name)], force)
