"""The three kinds of figure: stacked bars, grouped bars and curves."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from .elements import Bars, Curves, Stacks
from .labels import joined
from .layout import CURVE_ROW, WIDTH, grid_of, lines_in, series_of, union, wrapped
from .rates import Rate
from .splits import SIDE_CHECK

_INK = "#1a1a1a"
_MOST_TICKS = 8
# Colours that readers who confuse red and green can tell apart, and hatching for where they cannot.
LOOKS = {
    "verified": ("#00795c", ""),
    "consistent": ("#8fd3b6", ""),
    "undecided": ("#f5d564", "...."),
    "incomplete": ("#7fa8dc", ""),
    SIDE_CHECK: ("#f4b896", "////"),
    "false step": ("#e0662b", "////"),
    "wrong answer": ("#e2e2e2", ""),
    "no answer": ("#b4b4b4", ""),
    "truncated": ("#ffffff", 3 * "\\"),
}
_COLOURS = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#666666", "#44aa99", "#000000"),
)
_MARKERS = "osD^vP<>Xhp*"


class Mark(NamedTuple):
    axes: Axes
    box: tuple[float, float, float, float]
    """The corner, width and height, in the data's units. A point has no extent."""
    rate: Rate
    label: str


class Plot(Canvas):
    """A canvas that knows which responses each of its marks stands for."""

    def __init__(self, height: float) -> None:
        super().__init__((WIDTH, height), layout="constrained")
        self.marks: list[Mark] = []


def stacks(figure: Stacks, models: Mapping[str, str]) -> Plot:
    canvas, panels = _bar_panels(figure, models)
    handles: dict[str, Artist] = {}
    for axes, (title, bars) in zip(panels, figure.panels.items(), strict=True):
        for place, (name, stack) in enumerate(bars.items()):
            left = 0.0
            for part, rate in stack.parts.items():
                colour, hatch = LOOKS[part]
                look: dict[str, Any] = {"facecolor": colour, "hatch": hatch, "edgecolor": "#707070", "linewidth": 0.3}
                box = (left, place - 0.36, 100 * rate.share, 0.72)
                handles[part] = _bar(canvas, Mark(axes, box, rate, joined(title, name, part)), look)
                left += 100 * rate.share
            if stack.is_whole:
                _whisker(axes, stack.figure, place)
            _margin_note(axes, stack.figure, place)
    ends = [
        1 if each.is_whole else 1.05 * each.figure.share for bars in figure.panels.values() for each in bars.values()
    ]
    panels[0].set_xlim(0, 100 * min(1, max(ends)))
    _legend(canvas, {part: handles[part] for part in LOOKS if part in handles})
    return canvas


def bars(figure: Bars, models: Mapping[str, str]) -> Plot:
    series = series_of(figure)
    canvas, panels = _bar_panels(figure, models)
    panels[0].set_xlim(0, 100)
    height = 0.8 / len(series)
    handles: dict[str, Artist] = {}
    for axes, (title, panel) in zip(panels, figure.panels.items(), strict=True):
        for row, (group, rates) in enumerate(panel.items()):
            for name, rate in rates.items():
                number = series.index(name)
                place = row + height * (number - (len(series) - 1) / 2)
                if isinstance(rate, Rate):
                    box = (0, place - 0.45 * height, 100 * rate.share, 0.9 * height)
                    look = {"facecolor": _colour(number)}
                    handles[name] = _bar(canvas, Mark(axes, box, rate, joined(title, group, name)), look)
                    _whisker(axes, rate, place)
                else:
                    (bar,) = axes.barh(place, float(rate), 0.9 * height, color=_colour(number), alpha=0.4)
                    handles.setdefault(name, bar)
                _margin_note(axes, rate, place)
    _legend(canvas, {name: handles[name] for name in series})
    return canvas


def _bar(canvas: Plot, mark: Mark, look: Mapping[str, Any]) -> Artist:
    canvas.marks.append(mark)
    x, y, width, height = mark.box
    bar = mark.axes.add_artist(Rectangle((x, y), width, height, **look))
    bar.set_in_layout(False)
    return bar


def curves(figure: Curves, models: Mapping[str, str]) -> Plot:
    columns = union(figure.panels.values())
    names = union(lines for row in figure.panels.values() for lines in row.values())
    palette = list(models) if set(names) <= set(models) and len(models) <= len(_COLOURS) else names
    canvas = Plot(0.35 + CURVE_ROW * len(figure.panels))
    grid = canvas.subplots(len(figure.panels), len(columns), sharex=True, sharey=True, squeeze=False)
    handles: dict[str, Artist] = {}
    sizes: set[int] = set()
    for row, (title, panels) in zip(grid, figure.panels.items(), strict=True):
        row[0].set_title(wrapped(title, 90)).set_in_layout(len(title) < 30)
        for axes, column in zip(row, columns, strict=True):
            axes.set(ylim=(-3, 103), ylabel=f"{'verified EM' if column == 'verified' else column} (%)")
            if not title:  # Then the columns are not measures, but the panels of one.
                axes.set(title=column, ylabel="EM (%)" * (axes is row[0]))
            axes.tick_params(labelleft=True)
            axes.grid()
            for name, points in panels.get(column, {}).items():
                handles[name] = _line(axes, points, palette.index(name), len(names))
                sizes.update(points)
                for size, rate in points.items():
                    label = joined(title, name, f"{size} {figure.unit}", column)
                    canvas.marks.append(Mark(axes, (size, 100 * rate.share, 0, 0), rate, label))
    for axes in grid[-1]:
        _size_axis(axes, sorted(sizes), figure.unit)
    _legend(canvas, {models.get(name, name): handles[name] for name in names})
    return canvas


def _line(axes: Axes, points: Mapping[int, Rate], number: int, among: int) -> Artist:
    sizes, rates, colour = list(points), points.values(), _colour(number)
    lows, highs = [100 * rate.low for rate in rates], [100 * rate.high for rate in rates]
    if len(sizes) > 1:
        axes.fill_between(sizes, lows, highs, color=colour, alpha=min(0.15, 0.36 / among), linewidth=0)
    else:
        axes.vlines(sizes, lows, highs, color=colour, alpha=0.25, linewidth=4)
    marker = _MARKERS[number % len(_MARKERS)]
    return axes.plot(sizes, [100 * rate.share for rate in rates], color=colour, marker=marker, ms=3, lw=1.1)[0]


def _size_axis(axes: Axes, sizes: Sequence[int], unit: str) -> None:
    # Sizes that grow by a factor crowd into the left of a linear axis.
    is_logarithmic = (
        0 < 8 * sizes[0] <= sizes[-1] and sizes[len(sizes) // 2] * (4 if len(sizes) > 5 else 2) <= sizes[-1]
    )
    axes.set_xlabel(f"{unit} (log scale)" if is_logarithmic else unit)
    if is_logarithmic:
        axes.set_xscale("log")
        axes.minorticks_off()
    elif len(sizes) > _MOST_TICKS:
        axes.xaxis.set_major_locator(MaxNLocator(_MOST_TICKS, integer=True, steps=[1, 2, 5, 10]))
        return
    position = math.log if is_logarithmic else float
    room_for_a_digit = (position(sizes[-1]) - position(sizes[0])) / 22
    ticks = [sizes[0]]
    for size in sizes[1:]:
        if position(size) - position(ticks[-1]) >= room_for_a_digit * (len(f"{size:,}") + 0.5):
            ticks.append(size)
    axes.set_xticks(ticks, [f"{size:,}" for size in ticks])


def _bar_panels(figure: Stacks | Bars, models: Mapping[str, str]) -> tuple[Plot, list[Axes]]:
    grid = grid_of(figure, lambda name: models.get(name, name))
    canvas = Plot(0.4 + grid.height)
    cells = canvas.add_gridspec(len(grid.rows), grid.columns, height_ratios=[rows + 0.2 for rows in grid.rows])
    panels: list[Axes] = []
    for number, (title, names) in enumerate(figure.panels.items()):
        axes = canvas.add_subplot(cells[number], sharex=panels[0] if panels else None)
        axes.set_title(wrapped(models.get(title, title), 66 // grid.columns))
        axes.set_ylim(len(names) - 0.4, -0.6)
        labels = [wrapped(models.get(name, name), grid.label_width) for name in names]
        axes.set_yticks(*(([], []) if number % grid.columns else (range(len(names)), labels)))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        if number + grid.columns >= len(figure.panels):
            axes.set_xlabel("% of responses")
        else:
            axes.tick_params(labelbottom=False)
        panels.append(axes)
    return canvas, panels


def _whisker(axes: Axes, rate: Rate, place: float) -> None:
    ends = (100 * rate.low, 100 * rate.high)
    halo = [withStroke(linewidth=1.5, foreground="white", alpha=0.6)]
    axes.plot(ends, (place, place), color=_INK, lw=0.7, marker="|", ms=3.5, mew=0.7, clip_on=False, path_effects=halo)


def _margin_note(axes: Axes, rate: Rate | Decimal, place: float) -> None:
    spot: dict[str, Any] = {"xycoords": axes.get_yaxis_transform(), "xytext": (25, 0), "textcoords": "offset points"}
    axes.annotate(str(rate), (1, place), ha="right", va="center", fontsize=7, annotation_clip=False, **spot)


def _legend(canvas: Canvas, handles: Mapping[str, Artist]) -> None:
    """Under the panels, which keep their height."""
    labels = [wrapped(name, 50) for name in handles]
    fits_a_line = sum(len(label) + 6 for label in labels) <= 125
    columns = len(labels) if fits_a_line else max(1, min(4, 115 // (max(map(len, labels)) + 6)))
    canvas.legend(list(handles.values()), labels, loc="outside lower center", ncols=columns, handlelength=1.4)
    lines = math.ceil(len(labels) / columns) * lines_in(labels)
    canvas.set_figheight(canvas.get_figheight() + 0.1 + 0.16 * lines)


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]
