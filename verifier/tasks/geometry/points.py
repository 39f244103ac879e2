"""The points of a geometry problem, and what the three geometry tasks share in reading a response."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ....grammar.document.cells import Cell
from ....grammar.document.code import code_lines
from ....grammar.document.spans import blanked
from ....grammar.math.rationals import Fraction
from ...checker.tasks.notation import Space
from ...checker.tasks.phrases import ORDINALS
from ...formal.problems import bad_problem, number, whole_number
from ...task import Attempt

MAX_COORDINATES = 200_000
"""In all the points of one problem, not counting those that a sparse point leaves out."""


def read_points(given: Any, dimension: Any, what: str) -> Space:
    if not isinstance(given, list | tuple) or not given:
        raise bad_problem(f"{what} must be a list of points")
    if not all(isinstance(point, list | tuple | Mapping) for point in given):
        raise bad_problem(f"each of the {what} must be a list of numbers, or an object from index to value")
    if sum(map(len, given)) > MAX_COORDINATES:
        raise bad_problem(f"the problem is past the limit MAX_COORDINATES ({MAX_COORDINATES:,})")
    lengths = {len(point) for point in given if not isinstance(point, Mapping)}
    lengths |= set() if dimension is None else {whole_number(dimension, "dimension", 1)}
    if len(lengths) != 1 or 0 in lengths:
        raise bad_problem(f"the {what} differ in dimension" if lengths else "sparse points need a dimension")
    (size,) = lengths
    entries = [
        {
            whole_number(index, "an index", 1): number(value, "a coordinate")
            for index, value in (point.items() if isinstance(point, Mapping) else enumerate(point, 1))
        }
        for point in given
    ]
    indexes = sorted({index for point in entries for index in point}) or [1]
    if indexes[-1] > size:
        raise bad_problem(f"index {indexes[-1]} is past the dimension, {size}")
    if len(indexes) * len(entries) > MAX_COORDINATES:
        raise bad_problem(f"the problem is past the limit MAX_COORDINATES ({MAX_COORDINATES:,})")
    return Space([tuple(point.get(index, Fraction(0)) for index in indexes) for point in entries], indexes, size)


def readable(attempt: Attempt) -> str:
    """The work, with the keys of a JSON reply put back and any program left out."""
    text = attempt.work_with_keys()
    return blanked(text, code_lines(text))


def differences(first: Sequence[Fraction], second: Sequence[Fraction]) -> int:
    return sum(a != b for a, b in zip(first, second, strict=True))


class Label(NamedTuple):
    start: int
    end: int
    place: int


class Labels:
    """The places where a response says which point or coordinate it turns to."""

    def __init__(self, text: str, labels: Iterable[Label]) -> None:
        self._text, self._labels = text, sorted(labels)

    def __iter__(self) -> Iterator[Label]:
        return iter(self._labels)

    def before(self, position: int) -> Label | None:
        at = bisect_right(self._labels, position, key=lambda label: label.start)
        return self._labels[at - 1] if at else None

    def alone_before(self, position: int) -> Label | None:
        """The last label, unless its sentence names another place too: "P2 and P3 are on the sphere"."""
        at = bisect_right(self._labels, position, key=lambda label: label.start)
        if not at:
            return None
        label = self._labels[at - 1]
        for other in self._labels[max(0, at - 2) : at + 1]:
            gap = self._text[min(label.end, other.end) : max(label.start, other.start)][:200]
            if other.place != label.place and not re.search(r"[.;:=\n|]", gap):
                return None
        return label


_COORDINATE = re.compile(
    r"\b(?:ind(?:ex|ices)|coordinates?|components?|positions?|dimension|entry|i ?=)[^\w:\n-]{1,4}"
    r"(?P<indexes>[0-9]{1,9}+(?:(?:,| and|, and) [0-9]{1,9}+)*+)(?!/|\.[0-9])"
    r"|(?<![\w\\])(?P<axis>[xyzw])"
    r"(?:(?: ?\\\)|\$)?[- ](?:coord|comp|row|axis|ratio|direction|entry|value|equation)|[ $*\\)]{0,4}:)"
    rf"|\b(?P<ordinal>{'|'.join(ORDINALS)}|last|[1-9](?:st|nd|rd|th))\W{{1,3}}(?:coordinate|component|entry)",
    re.IGNORECASE,
)


def coordinate_labels(text: str, space: Space) -> Labels:
    """ "Index 12", "the x-coordinate", "y:", "the second component"."""
    labels = []
    for found in _COORDINATE.finditer(text):
        places: list[int | None] = [space.places.get((found["axis"] or "").lower())]
        if found["indexes"]:
            places = list(map(space.places.get, re.findall("[0-9]+", found["indexes"])))
        elif word := (found["ordinal"] or "").lower():
            at = (
                len(space.indexes)
                if word == "last"
                else int(word[0])
                if word[0].isdigit()
                else ORDINALS.index(word) + 1
            )
            places = [at - 1 if at <= len(space.indexes) else None]
        labels += [Label(*found.span(), place) for place in places if place is not None]
    return Labels(text, labels)


def place_of_row(text: str, cell: Cell, space: Space) -> int | None:
    """The coordinate that a table's row or column is about."""
    for title in (cell.row_title, cell.column_title):
        words = re.sub(r"\b(?:index|coord\w*|component|axis|text|i)\b|\W", "", text[slice(*title)].lower())
        if (place := space.places.get(words)) is not None:
            return place
    return None
