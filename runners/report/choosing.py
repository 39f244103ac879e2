"""`--model` and `--only-task`: which records a report is about."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from ..errors import UsageError
from .labels import reading_order
from .results import Result

_MOST_LISTED = 40


class _Option:
    def __init__(self, noun: str, patterns: Sequence[str]) -> None:
        self._noun, self._patterns = noun, patterns
        self._matched: dict[tuple[str, ...], set[str]] = {}

    def takes(self, *names: str) -> bool:
        """Of one thing with several names, of which the first is the one to list."""
        if names not in self._matched:
            self._matched[names] = {each for each in self._patterns for name in names if _matches(each, name)}
        return not self._patterns or bool(self._matched[names])

    def check(self) -> None:
        known = sorted({names[0] for names in self._matched}, key=reading_order)
        for pattern in self._patterns:
            if known and not any(pattern in each for each in self._matched.values()):
                listed = "; ".join(known[:_MOST_LISTED]) + "; ..." * (len(known) > _MOST_LISTED)
                raise UsageError(f"there is no {self._noun} {pattern}; there are {listed}")


def _matches(pattern: str, name: str) -> bool:
    return bool(name) and fnmatchcase(name.casefold(), pattern.strip().casefold().replace("[", "[[]"))


class Choice:
    def __init__(self, models: Sequence[str], tasks: Sequence[str]) -> None:
        self._models, self._tasks = _Option("model", models), _Option("task", tasks)
        self._seen = self._taken = False

    def takes(self, result: Result) -> bool:
        setting = result.setting
        is_taken = self._models.takes(result.model, result.model.rpartition("/")[2])
        is_taken &= self._tasks.takes(setting.task, setting.dataset, setting.suite)
        self._seen, self._taken = True, self._taken or is_taken
        return is_taken

    def check(self) -> None:
        """Raises `UsageError` for a name that matched nothing, which is then most likely misspelt."""
        self._models.check()
        self._tasks.check()
        if self._seen and not self._taken:
            raise UsageError("none of those models has a response to one of those tasks")
