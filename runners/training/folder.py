"""A training's folder: what is in it, and whether a command may use it."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import UsageError
from ..files.writing import locked, open_output
from .settings import Settings, first_fault, option

FORMAT = 1
_ELSEWHERE = "name another folder with -o"


class Folder:
    def __init__(self, name: str) -> None:
        self.path = Path(name)
        self.manifest = self.path / "training.json"
        self.checkpoint = self.path / "checkpoint.safetensors"
        self.backbone = self.path / "backbone"
        self.audits = self.path / "audits.jsonl"
        self.results = self.path / "results.json"
        self.probes = self.path / "probes.json"

    def __str__(self) -> str:
        return str(self.path)

    @property
    def is_trained(self) -> bool:
        """A transformers model's folder may hold a training.json of some other tool's."""
        has_ours = any(map(os.path.exists, (self.manifest, self.checkpoint)))
        return has_ours and not os.path.exists(self.path / "config.json")

    def settings(self) -> Settings:
        try:
            stored = json.loads(self.manifest.read_bytes())
            if isinstance(stored["format"], int) and stored["format"] > FORMAT:
                raise UsageError(f"{self} has format {stored['format']}, which needs a later release of quus")
            return Settings.model_validate(stored["settings"])
        except (FileNotFoundError, NotADirectoryError):
            raise UsageError(f"{self} is not a folder that quus train wrote: it has no {self.manifest.name}") from None
        except ValidationError as error:
            raise UsageError(f"{self.manifest} is damaged: {first_fault(error)}") from error
        except (ValueError, LookupError, TypeError, RecursionError) as error:
            raise UsageError(f"{self.manifest} is damaged, or quus train did not write it") from error

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        with open_output(str(path), {}) as write:
            write(json.dumps({"format": FORMAT, **content}, indent=2).encode() + b"\n")

    @contextmanager
    def held_for(self, settings: Settings) -> Iterator[None]:
        """Keep other trainings out. Raises `UsageError` if training here would lose or mix anything."""
        is_new = not os.path.lexists(self.path)
        if not is_new and not self.path.is_dir():
            raise UsageError(f"{self} is not a folder; {_ELSEWHERE}")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"cannot make {self}: {error.strerror}") from error
        if not os.access(self.path, os.W_OK):
            raise UsageError(f"cannot write in {self}: Permission denied")
        try:
            with locked(str(self.checkpoint)):
                self._check(settings)
                yield
        finally:
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()

    def _check(self, settings: Settings) -> None:
        if not self.manifest.exists():
            if others := sorted(name for name in os.listdir(self.path) if not name.startswith(".")):
                raise UsageError(f"{self} holds {others[0]} and no {self.manifest.name}; {_ELSEWHERE}")
            return
        changes = [
            f"{option(name)} was {old}, not {getattr(settings, name)}"
            for name, old in self.settings()
            if old != getattr(settings, name) and None not in (old, getattr(settings, name))
        ]
        # A training that failed at its first step, as with too large a batch, has left nothing to lose.
        if changes and any(path.exists() for path in (self.checkpoint, self.audits, self.results, self.probes)):
            raise UsageError(
                f"{self} was trained with other settings: {'; '.join(changes)}. Use those, or {_ELSEWHERE}"
            )
