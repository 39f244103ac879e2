"""The table of generators, and the checks on a request for a problem."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from typing import Any

from .choices import Choices
from .drafts import Draft, Options, RequestError, check_range

KINDS = ("numeric", "algebraic", "sequence")
MAX_SPARSE_DIMENSION = 10**9

_TEXT = ("plain", "unicode", "latex")
_TEXT_AND_TABLE = (*_TEXT, "table")


@dataclass(frozen=True, slots=True)
class Generator:
    version: int
    """Part of the key. Raise it with any change to the problems that a seed gives."""
    unit: str
    smallest: int
    largest: int
    options: tuple[str, ...] = ()
    styles: tuple[str, ...] = ("cot",)
    """The first is the default."""
    notations: tuple[str, ...] = _TEXT_AND_TABLE


GENERATORS = {
    "unit_sphere": Generator(1, "dimension", 2, 10_000, ("points", "sparse")),
    "convex_hull": Generator(1, "dimension", 2, 500, ("vertices", "corner", "boundary")),
    "collinearity": Generator(1, "dimension", 2, 10_000, ("sparse",)),
    "recursion": Generator(1, "digits", 1, 100_000, ("rule",), ("rule",), (*_TEXT_AND_TABLE, "json")),
    "addition": Generator(1, "digits", 1, 100_000, (), ("cot", "direct", "rule")),
    "composition": Generator(1, "operations", 1, 10_000, ("kind",), ("model-made", "provided", "direct")),
    "formula": Generator(1, "operations", 1, 1_000, notations=_TEXT),
}
"""Each task's `draw` is in the module of its name, which is imported on first use."""


def generator_of(task: str) -> Generator:
    check_choice("task", task, tuple(GENERATORS))
    return GENERATORS[task]


def draw_of(task: str) -> Callable[[Choices, int, Options], Draft]:
    draw: Callable[[Choices, int, Options], Draft] = import_module(f"..tasks.{task}", __package__).draw
    return draw


def check_choice(what: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        close = get_close_matches(str(value), allowed, 1)
        hint = f"; did you mean {close[0]}?" if close else ""
        raise RequestError(f"{what} must be one of {', '.join(allowed)}, not {value!r}{hint}")


def check_size(task: str, size: int, options: Mapping[str, Any]) -> None:
    generator = generator_of(task)
    largest = MAX_SPARSE_DIMENSION if options.get("sparse") else generator.largest
    name = task if "sparse" not in generator.options or options.get("sparse") else f"{task}, unless sparse,"
    check_range(f"the size ({generator.unit}) of {name}", size, generator.smallest, largest)


def checked_options(task: str, style: str | None, given: Mapping[str, Any]) -> Options:
    generator = generator_of(task)
    for name in given:
        if name not in generator.options:
            owners = " and ".join(other for other, each in GENERATORS.items() if name in each.options)
            known = f"its options are {', '.join(generator.options)}" if generator.options else "it has none"
            raise RequestError(f"{task} has no option {name}; {f'that is for {owners}' if owners else known}")
    options = Options(style=generator.styles[0] if style is None else style, **given)
    check_choice(f"the style of {task}", options.style, generator.styles)
    check_choice("kind", options.kind, KINDS)
    if not isinstance(options.rule, str):
        raise RequestError(f"rule must be a built-in's name or a rule's text, not {options.rule!r}")
    for name in ("sparse", "corner", "boundary"):
        if not isinstance(value := getattr(options, name), bool):
            raise RequestError(f"{name} must be True or False, not {value!r}")
    return options
