"""The built-in tasks, how another is found, and the checks on a request for a problem."""

import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import partial, reduce
from importlib import import_module
from typing import Any

from .drafts import Options, RequestError, check_range
from .presentations import DEFAULT
from .task import Task

KINDS = ("numeric", "algebraic", "sequence")
MAX_SPARSE_DIMENSION = 10**9
ENTRY_POINTS = "quus.tasks"

_TEXT = ("plain", "unicode", "latex")
_TEXT_AND_TABLE = (*_TEXT, "table")
_RESERVED = ("math", "abstraction", "transfer")


def _draw(name: str, *arguments: Any) -> Any:
    return import_module(f"..tasks.{name}", __package__).draw(*arguments)


def _assess(name: str, attempt: Any) -> Any:
    from ...verifier.registry import built_in

    return built_in(name)(attempt)


def _built_in(name: str, unit: str, smallest: int, largest: int, presentations: str, **more: Any) -> Task:
    """Its two functions are imported on first use, since generating alone should not pay to load the checker."""
    sizes: dict[str, Any] = {"unit": unit, "smallest": smallest, "largest": largest, "notations": _TEXT_AND_TABLE}
    draw, assess = partial(_draw, name), partial(_assess, name)
    return Task(name=name, draw=draw, assess=assess, presentations=presentations.split(), **sizes | more)


_EVERY_KIND = "reworded renamed reordered numbers notation"
_TASKS = (
    _built_in(
        "unit_sphere",
        "dimension",
        2,
        10_000,
        "reworded reordered numbers notation",
        options={"points": 3, "sparse": False},
    ),
    _built_in(
        "convex_hull",
        "dimension",
        2,
        500,
        "reworded reordered notation",
        options={"vertices": None, "corner": False, "boundary": False},
    ),
    _built_in("collinearity", "dimension", 2, 10_000, "reworded reordered notation", options={"sparse": False}),
    _built_in(
        "recursion",
        "digits",
        1,
        100_000,
        _EVERY_KIND,
        options={"rule": "add"},
        styles=("rule",),
        notations=(*_TEXT_AND_TABLE, "json"),
    ),
    _built_in("addition", "digits", 1, 100_000, _EVERY_KIND, styles=("cot", "direct", "rule")),
    _built_in(
        "composition",
        "operations",
        1,
        10_000,
        "reworded renamed reordered notation",
        options={"kind": "numeric"},
        styles=("model-made", "provided", "direct"),
    ),
    _built_in("formula", "operations", 1, 1_000, "reworded renamed reordered notation", notations=_TEXT),
    _built_in(
        "ordering",
        "things",
        2,
        200,
        "reworded renamed reordered notation",
        styles=("cot", "direct"),
        notations=("plain",),
    ),
)
GENERATORS = {task.name: task for task in _TASKS}

_loaded: dict[str, Task] = {}


def load_task(task: "Task | str | os.PathLike[str]", *, others: Sequence[str] = ()) -> Task:
    """A task from itself, its name, `module:name`, the name of an entry point, or a template's `.toml` file.

    From then on this process knows it by its name, in records too. Raises `ValueError`, which offers `others` too.
    """
    task = os.fspath(task) if isinstance(task, os.PathLike) else task
    found = _found(task, others) if isinstance(task, str) else task
    if not isinstance(found, Task):
        what = f"{task} is a {type(found).__name__}" if isinstance(task, str) else f"this is a {type(found).__name__}"
        raise RequestError(f"a task must be a quus.generators.Task or the name of one, and {what}")
    if found is GENERATORS.get(found.name):
        return found
    if found.name in GENERATORS or found.name in _RESERVED:
        raise RequestError(f"{found.name} is the name of a built-in task; give yours another")
    if found.assess:
        from ...verifier.registry import added

        added(found)
    _loaded[found.name] = found
    return found


def _found(name: str, others: Sequence[str]) -> Any:
    if known := GENERATORS.get(name) or _loaded.get(name):
        return known
    if name.lower().endswith(".toml"):
        from .templates import read_template

        return read_template(name)
    if ":" in name:
        # A console script does not have the working folder on its path. Last, it can hide no installed module.
        sys.path += [os.getcwd()] * (os.getcwd() not in sys.path)
        return _imported(name)
    from importlib.metadata import entry_points

    installed = {each.name.lower().replace("-", "_"): each.value for each in entry_points(group=ENTRY_POINTS)}
    check_choice("task", name, (*GENERATORS, *others, *sorted({*installed, *_loaded})))
    return _imported(installed[name])


def _imported(name: str) -> Any:
    module, _, path = name.partition(":")
    try:
        return reduce(getattr, path.split("."), import_module(module))
    except Exception as error:
        raise RequestError(f"cannot load the task {name}: {type(error).__name__}: {error}") from error


def check_choice(what: str, value: object, allowed: Sequence[str]) -> None:
    if value not in allowed:
        close = get_close_matches(str(value), allowed, 1)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise RequestError(f"{what} must be one of {', '.join(allowed)}, not {value!r}{hint}")


def check_size(task: Task, size: int, options: Mapping[str, Any]) -> None:
    may_be_sparse = "sparse" in task.options and task.name in GENERATORS
    is_sparse = may_be_sparse and options.get("sparse")
    name = f"{task.name}, unless sparse," if may_be_sparse and not is_sparse else task.name
    what = f"the size of {name}" if task.unit == "size" else f"the size ({task.unit}) of {name}"
    check_range(what, size, task.smallest, MAX_SPARSE_DIMENSION if is_sparse else task.largest)


def checked_presentations(task: Task, wanted: str | Iterable[str] | None) -> tuple[str, ...]:
    """From a name, a list of them, or `all`. Empty where none is asked for."""
    spelt = {name.replace("_", "-"): name for name in task.presentations}
    names = [spelt.get(name, name) for name in ([wanted] if isinstance(wanted, str) else wanted or ())]
    for name in names:
        check_choice(f"the presentation of {task.name}", name, (*task.all_presentations, "all"))
    return task.all_presentations if "all" in names else tuple(dict.fromkeys(names))


def checked_options(
    task: Task, style: str | None, given: Mapping[str, Any], presentation: str | None = None
) -> Options:
    for name, value in given.items():
        if name not in task.options:
            owners = " and ".join(other for other, each in GENERATORS.items() if name in each.options)
            known = f"its options are {', '.join(task.options)}" if task.options else "it has none"
            raise RequestError(f"{task.name} has no option {name}; {f'that is for {owners}' if owners else known}")
        if type(value) is not (kind := type(task.options[name])) and kind in _KINDS_OF_VALUE:
            raise RequestError(f"{name} must be {_KINDS_OF_VALUE[kind]}, not {value!r}")
    style, presentation = task.styles[0] if style is None else style, presentation or DEFAULT
    check_choice(f"the style of {task.name}", style, task.styles)
    check_choice(f"the presentation of {task.name}", presentation, task.all_presentations)
    if task.name == "composition":
        check_choice("kind", given.get("kind", KINDS[0]), KINDS)
    return Options(style, presentation, {**task.options, **given})


_KINDS_OF_VALUE: dict[type, str] = {bool: "True or False", int: "a whole number", str: "text"}
