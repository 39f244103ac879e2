"""How much room a figure takes, in inches, and its division into figures that each fit a page."""

import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .elements import Bars, Curves, Element, Stacks, Table

WIDTH = 7.0
CURVE_ROW = 1.85

# With its axis and its legend, a figure is then at most 9 inches tall.
_TALLEST_PANELS = 7.9
_MOST_CURVE_ROWS = 3
_MOST_LINES = 12
_LINE = 0.13


class Grid(NamedTuple):
    columns: int
    rows: Sequence[int]
    """For each row of panels, how many labels it has."""
    label_width: int
    """In characters."""
    height: float


def grid_of(figure: Stacks | Bars, shown: Callable[[str], str] = str) -> Grid:
    """Panels stand side by side only if they have the same labels, so that none has an empty row."""
    labels = [list(panel) for panel in figure.panels.values()]
    count = len(labels)
    columns = 1 if any(each != labels[0] for each in labels) else 2 if count in (4, 8) else min(count, 3)
    rows, label_width = list(map(len, labels[::columns])), 48 if columns == 1 else 34
    bar = 0.16 if isinstance(figure, Stacks) else 0.08 + 0.115 * len(series_of(figure))
    label = _LINE * lines_in(wrapped(shown(name), label_width) for name in union(labels))
    title = 0.2 + _LINE * lines_in(wrapped(shown(title), 66 // columns) for title in figure.panels)
    return Grid(columns, rows, label_width, sum(rows) * max(bar, label) + len(rows) * title)


def series_of(figure: Bars) -> list[str]:
    return union(rates for panel in figure.panels.values() for rates in panel.values())


def fitted(element: Element) -> list[Element]:
    if isinstance(element, Table):
        return [element]
    pages: list[Any] = list(_curve_pages(element) if isinstance(element, Curves) else _bar_pages(element))
    if len(pages) == 1:
        return [element]
    return [
        replace(element, panels=panels, caption=f"{element.caption} Part {number} of {len(pages)}.")
        for number, panels in enumerate(pages, 1)
    ]


def _bar_pages(figure: Stacks | Bars) -> Iterator[Mapping[str, Any]]:
    def fits(panels: dict[str, Any]) -> bool:
        changes: dict[str, Any] = {"panels": panels}
        return grid_of(replace(figure, **changes)).height <= _TALLEST_PANELS

    if fits(dict(figure.panels)):
        yield figure.panels
        return
    pieces: list[tuple[int, str, Mapping[str, Any]]] = []
    for title, panel in figure.panels.items():
        splits = (_chunks(list(panel), count) for count in range(1, len(panel) + 1))
        tried = ([{name: panel[name] for name in chunk} for chunk in chunks] for chunks in splits)
        parts = next(each for each in tried if len(each) == len(panel) or all(fits({title: part}) for part in each))
        pieces += [(number, title, part) for number, part in enumerate(parts)]
    if grid_of(figure).columns > 1:
        pieces.sort(key=lambda piece: piece[0])  # So that the same models stay side by side.
    page: dict[str, Any] = {}
    for _, title, part in pieces:
        if page and (title in page or not fits(page | {title: part})):
            yield page
            page = {}
        page[title] = part
    yield page


def _curve_pages(figure: Curves) -> Iterator[Mapping[str, Any]]:
    names = union(lines for row in figure.panels.values() for lines in row.values())
    for chosen in _chunks(names, math.ceil(len(names) / _MOST_LINES)):
        rows = {
            title: {column: {name: lines[name] for name in chosen if name in lines} for column, lines in row.items()}
            for title, row in figure.panels.items()
        }
        titles = [title for title, row in rows.items() if any(row.values())]
        for some in _chunks(titles, math.ceil(len(titles) / _MOST_CURVE_ROWS)):
            yield {title: rows[title] for title in some}


def _chunks(names: Sequence[str], count: int) -> list[Sequence[str]]:
    """So many runs, as even in length as can be."""
    return [names[at * len(names) // count : (at + 1) * len(names) // count] for at in range(count)]


def union(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for group in groups for name in group))


def lines_in(texts: Iterable[str]) -> int:
    return max(text.count("\n") + 1 for text in texts)


def wrapped(text: str, width: int) -> str:
    """On two lines at most. Both ends are kept, since names of checkpoints differ at the end."""
    lines = [text] if len(text) <= width else textwrap.wrap(text, width)
    return "\n".join(lines if len(lines) <= 2 else (lines[0], f"…{text[2 - width :]}"))
