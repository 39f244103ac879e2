"""Which code assesses each task. A record only looks a name up here, and so can never have a module imported."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache, lru_cache
from importlib import import_module
from typing import Any, Protocol

from .errors import InvalidRecordError
from .task import Assessment, Attempt

Assess = Callable[[Attempt], Assessment]

TASKS = {
    "math": ".tasks.math.task",
    "unit_sphere": ".tasks.geometry.unit_sphere",
    "convex_hull": ".tasks.geometry.convex_hull",
    "collinearity": ".tasks.geometry.collinearity",
    "recursion": ".tasks.recursion.task",
    "addition": ".tasks.addition.task",
    "composition": ".tasks.composition.task",
    "formula": ".tasks.formula.task",
    "ordering": ".tasks.ordering.task",
}
"""The module whose `assess` checks each built-in task. It is imported on first use."""


class Assessed(Protocol):
    """The half of `quus.generators.Task` that an audit needs."""

    @property
    def name(self) -> str: ...
    @property
    def assess(self) -> Assess | None: ...


class Assessor:
    """The `assess` of a task from outside quus, and what an audit says of that code."""

    def __init__(self, name: str, assess: Assess, code: dict[str, Any] | None = None) -> None:
        self.name, self.assess, self.code = name, assess, code or _code_of(assess)
        self._pickled: bytes | None = None

    def __call__(self, attempt: Attempt) -> Assessment:
        return self.assess(attempt)

    def __reduce__(self) -> tuple[Any, ...]:
        """For a worker, which cannot import a function of a notebook or a script. Raises `ValueError`."""
        import cloudpickle

        try:
            self._pickled = self._pickled or cloudpickle.dumps((self.name, self.assess, self.code))
        except Exception as error:
            raise ValueError(f"the task {self.name} cannot be sent to a worker: {error}") from error
        return _unpickled, (self._pickled,)


ADDED: dict[str, Assessor] = {}
"""The tasks from outside that this process has been given, by name."""


def added(task: Assessed) -> Assessor | None:
    """From now on, records may name the task. None for a built-in one, or one with no `assess` of its own."""
    if isinstance(task, Assessor):
        return task
    if task.name in TASKS or task.assess is None:
        return None
    if (known := ADDED.get(task.name)) is None or known.assess is not task.assess:
        known = ADDED[task.name] = Assessor(task.name, task.assess)
    return known


def name_of(task: Any) -> str:
    """However a record spells it."""
    return str(task).strip().lower().replace("-", "_").replace(" ", "_")


@cache
def built_in(name: str) -> Assess:
    if name not in TASKS:
        raise InvalidRecordError("unknown_task")
    assess: Assess = import_module(TASKS[name], __package__).assess
    return assess


@lru_cache(maxsize=64)
def _unpickled(data: bytes) -> Assessor:
    import cloudpickle

    return Assessor(*cloudpickle.loads(data))


def _code_of(assess: Assess) -> dict[str, Any]:
    """The function, and a digest of its module. In a notebook there is only the function's own source, if that."""
    function = inspect.unwrap(assess)
    function = getattr(function, "func", function)
    function = function if hasattr(function, "__qualname__") else type(function)
    code = {"code": f"{function.__module__}:{function.__qualname__}", "sha256": None}
    for owner in (inspect.getmodule(function) or function, function):
        try:
            return code | {"sha256": hashlib.sha256(inspect.getsource(owner).encode()).hexdigest()}
        except (OSError, TypeError):
            continue
    return code
