"""What the geometry tasks share: points in a prompt and in a problem, and how a question ends."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ...grammar.math.rationals import Fraction
from ..core.choices import Choices
from ..derivations.notations import Notation
from ..derivations.work import Passage, final_answer

INSTRUCTION = "Show the substitution and the exact calculation, then end with yes or no."

Point = Sequence[Fraction | int]


@dataclass(frozen=True, slots=True)
class Space:
    dimension: int
    axes: Sequence[int]
    """The coordinates in use, from 1. A point has one value for each, and is zero on the rest."""
    sparse: bool

    def problem(self, points: Iterable[Point]) -> dict[str, Any]:
        if self.sparse:
            return {"dimension": self.dimension, "points": [self._nonzero(point) for point in points]}
        return {"points": [list(map(str, point)) for point in points]}

    def write(self, point: Point | Sequence[str]) -> str:
        if self.sparse:
            return "{" + ", ".join(f"{axis}: {value}" for axis, value in self._nonzero(point).items()) + "}"
        return write_point(point)

    @property
    def convention(self) -> str:
        listing = f" Vectors have {self.dimension} coordinates; only the nonzero ones are listed, as index: value."
        return listing if self.sparse else ""

    def _nonzero(self, point: Point | Sequence[str]) -> dict[str, str]:
        return {str(axis): str(value) for axis, value in zip(self.axes, point, strict=True) if value}


def draw_space(choices: Choices, dimension: int, *, sparse: bool) -> Space:
    """A sparse space uses one more coordinate each time its dimension grows fourfold."""
    if not sparse:
        return Space(dimension, range(1, dimension + 1), sparse)
    in_use = min(dimension, 2 + dimension.bit_length() // 2)
    return Space(dimension, [axis + 1 for axis in choices.subset(in_use, dimension)], sparse)


def write_point(point: Point | Sequence[str]) -> str:
    return f"({', '.join(map(str, point))})"


def given(name: str, point: str, presentation: str) -> str:
    r"""
    >>> print(given("P1", "(-3/5, 4/5)", "notation"))
    \( P_{1} = (-\frac{3}{5}, \frac{4}{5}) \)
    """
    if presentation != "notation":
        return f"{name} = {point}"
    point = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", point.replace("{", r"\{").replace("}", r"\}"))
    return rf"\( {name[0]}{f'_{{{name[1:]}}}' if name[1:] else ''} = {point} \)"


def yes_or_no(yes: bool) -> str:
    return "yes" if yes else "no"


def final_verdict(yes: bool, notation: Notation) -> Passage:
    return final_answer(yes_or_no(yes), notation, words=True)
