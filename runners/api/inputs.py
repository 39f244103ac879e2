"""A Python caller's arguments in the terms of the commands, and the commands' errors in the caller's."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ..display.reporting import Reporter
from ..errors import UsageError
from ..files.held import Held, records_of

_KEYWORDS = (
    (r"--field (\w+)=([^\s,;)]*?)(?=\.?(?:[\s,;)]|$))", r'fields={"\1": "\2"}'),
    (r"--encoding (?:FILE=)?([\w-]+)", r'encoding="\1"'),
    (r"--by id\b", "by_id=True"),
    (r"--by ([^\s:]+)", r'by="\1"'),
    (r"--metric (\w+)", r'metric="\1"'),
    (r"--task (\S+)", r'tasks=["\1"]'),
    (r"--model OLD_NAME --model NEW_NAME", "models=(OLD_NAME, NEW_NAME)"),
    (r"--(label-field|max-drop|step-separator|force)", lambda found: f"{found[1].replace('-', '_')}="),
)


def paths_of(source: Any, name: str) -> list[str]:
    """One path, several, or records in memory."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if isinstance(source, list | tuple) and source and all(isinstance(each, str | os.PathLike) for each in source):
        return list(map(os.fspath, source))
    return [Held(f"<{name}>", records_of(source))]


def several(names: str | Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def with_keywords(message: str) -> str:
    """
    >>> with_keywords("name it with --field response=NAME. Its fields are: a")
    'name it with fields={"response": "NAME"}. Its fields are: a'
    """
    for option, keyword in _KEYWORDS:
        message = re.sub(option, keyword, message)
    return message


class KeptMessages(Reporter):
    """Prints notes and bad records as a command does, and keeps the faults of whole files for an exception."""

    def __init__(self) -> None:
        super().__init__(progress=True)
        self.refusals: list[str] = []

    def error(self, name: str, message: str, line: int | None = None) -> None:
        if line is None:
            self.refusals.append(f"{name}: {message}")
        else:
            super().error(name, message, line)

    def _print(self, message: str) -> None:
        super()._print(with_keywords(message))


@contextmanager
def reporting() -> Iterator[KeptMessages]:
    """Raises `ValueError` where a command would stop, and where it would pass over a whole file."""
    reporter = KeptMessages()
    try:
        yield reporter
    except UsageError as error:
        reporter.refusals = reporter.refusals or [str(error)]
    if reporter.refusals:
        raise ValueError(with_keywords("\n".join(reporter.refusals)))
