"""Suites: small TOML files that say which problems to ask. The built-in ones stand beside this module."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path

from pydantic import ValidationError

from ....generators.core.drafts import RequestError
from ...errors import UsageError
from .parts import Dependent, Part, Planned, SuiteFile

BUILT_IN = ("addition", "geometry", "composition", "abstraction", "transfer")
MAX_SUITE_BYTES = 1_000_000
MAX_PROBLEMS = 1_000_000


@dataclass(frozen=True, slots=True)
class Suite:
    name: str
    description: str
    parts: Sequence[Part]
    label: str
    """How messages name it."""

    def plan(
        self,
        *,
        source: str | None = None,
        parts: Sequence[str] = (),
        count: int | None = None,
        limit: int | None = None,
    ) -> list[Planned]:
        """The problems, one from each group in turn, so that a `limit` samples every size and style.

        `count` replaces each part's own. A `Dependent` comes after the record that it needs. Raises `UsageError`.
        """
        names = dict.fromkeys(part.name for part in self.parts)
        if unknown := [name for name in parts if name not in names]:
            raise UsageError(f"{self.label} has no part {unknown[0]}; its parts are {', '.join(names)}")
        groups: list[Sequence[Planned]] = []
        for number, part in enumerate(self.parts, 1):
            if parts and part.name not in parts:
                continue
            wanted = min(count or part.count, limit or MAX_PROBLEMS + 1)
            if sum(map(len, groups)) + wanted * part.breadth > MAX_PROBLEMS:
                raise UsageError(f"{self.label} would have more than {MAX_PROBLEMS:,} problems")
            try:
                groups += part.groups(wanted, source, {"suite": self.name, "part": part.name})
            except RequestError as error:
                raise UsageError(f"{self.label}, [[part]] {number}: {error}") from error
        planned = [each for each in chain.from_iterable(zip_longest(*groups)) if each is not None]
        seen = set()
        for id in (each.id if isinstance(each, Dependent) else each["id"] for each in planned):
            if id in seen:
                raise UsageError(f"{self.label} asks twice for {id}; give one of the two parts another seed")
            seen.add(id)
        return planned[:limit]


def suite_path(name: str) -> Path:
    """A built-in's name wins over a file of that name."""
    return Path(__file__).with_name(f"{name.lower()}.toml") if name.lower() in BUILT_IN else Path(name)


def load_suite(name: str) -> Suite:
    """A built-in suite, or a file. Raises `UsageError`."""
    path = suite_path(name)
    try:
        if path.stat().st_size > MAX_SUITE_BYTES:
            raise UsageError(f"{name} is too long for a suite: it has more than {MAX_SUITE_BYTES:,} bytes")
        if "variables" in (data := tomllib.loads(path.read_text(encoding="utf-8-sig"))):
            raise UsageError(f"{name} is a template and no suite; to run it, add --size 1")
        content = SuiteFile.model_validate(data)
    except OSError as error:
        raise UsageError(
            f"cannot read {name}: {error.strerror}; the built-in suites are {', '.join(BUILT_IN)}"
        ) from error
    except UnicodeDecodeError:
        raise UsageError(f"cannot read {name}: it is not UTF-8 text") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{name}: not valid TOML: {error}") from error
    except ValidationError as error:
        raise UsageError(f"{name}: {'; '.join(_faults(error))}") from error
    return Suite(path.stem, content.description, content.part, name)


def _faults(error: ValidationError) -> list[str]:
    faults = []
    for each in error.errors():
        place = [str(step) for step in each["loc"]]
        if place[0] == "part" and len(place) > 1:
            # The third step is the kind of part, which the file does not spell.
            place = [f"[[part]] {int(place[1]) + 1}", *place[3:4]]
        cause = "there is no such key" if each["type"] == "extra_forbidden" else each["msg"].lower()
        faults.append(f"{', '.join(place)}: {cause}")
    return faults
