"""A training's folder: what is in it, and whether a command may use it."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..errors import UsageError
from ..files import protection
from ..files.writing import Write, failures_named, locked, rewritten
from .settings import Settings, first_fault, option

FORMAT = 1
_ELSEWHERE = "name another folder with -o"


class Folder:
    def __init__(self, name: str) -> None:
        self.path = Path(name)
        self.manifest = self.path / protection.MANIFEST
        self.checkpoint = self.path / protection.CHECKPOINT
        self.backbone = self.path / protection.BACKBONE
        self.audits = self.path / protection.AUDITS
        self.results = self.path / protection.RESULTS
        self.probes = self.path / protection.PROBES
        self._is_replaced = False

    def __str__(self) -> str:
        return str(self.path)

    @property
    def is_trained(self) -> bool:
        """A transformers model's folder may hold a training.json of some other tool's."""
        has_ours = any(map(os.path.exists, (self.manifest, self.checkpoint)))
        return has_ours and not os.path.exists(self.path / "config.json")

    @property
    def has_checkpoint(self) -> bool:
        """Whether there are weights to go on from."""
        return self.checkpoint.exists() and not self._is_replaced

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

    @contextmanager
    def writing(self, path: Path) -> Iterator[Write]:
        """For one of the folder's own files, which the writer keeps from every other command."""
        with failures_named(str(path)), locked(str(path)), rewritten(str(path)) as write:
            yield write

    def write(self, path: Path, content: Mapping[str, Any]) -> None:
        with self.writing(path) as write:
            write(json.dumps({"format": FORMAT, **content}, indent=2).encode() + b"\n")

    @contextmanager
    def held_for(self, settings: Settings, *, force: bool) -> Iterator[None]:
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
                self._check(settings, force)
                yield
        finally:
            if is_new:
                with suppress(OSError):
                    self.path.rmdir()

    def _check(self, settings: Settings, force: bool) -> None:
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
        if changes and any(path.exists() for path in self._products):
            if not force:
                advice = f"Use those, {_ELSEWHERE}, or add --force to replace this training"
                raise UsageError(f"{self} was trained with other settings: {'; '.join(changes)}. {advice}")
            self._is_replaced = True

    def begin(self, settings: Settings) -> None:
        """Only now is a replaced training deleted, so that a mistyped --backbone costs nothing."""
        if self._is_replaced:
            for path in self._products:
                path.unlink(missing_ok=True)
            shutil.rmtree(self.backbone, ignore_errors=True)
            self._is_replaced = False
        self.write(self.manifest, {"settings": settings.model_dump(exclude_none=True)})

    @property
    def _products(self) -> tuple[Path, ...]:
        return self.checkpoint, self.audits, self.results, self.probes
