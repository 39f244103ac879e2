"""The three kinds of figure: stacked bars, grouped bars and curves."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from .elements import Bars, Curves, Stacks
from .rates import Rate

_WIDTH = 7.0
_INK = "#1a1a1a"
_MOST_TICKS = 8
# Colours that readers who confuse red and green can tell apart, and hatching for where they cannot.
_OUTCOMES = {
    "verified": ("#00795c", ""),
    "consistent": ("#8fd3b6", ""),
    "undecided": ("#f5d564", "...."),
    "incomplete": ("#7fa8dc", ""),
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


def stacks(figure: Stacks, models: Mapping[str, str]) -> Canvas:
    names = _union(figure.panels.values())
    canvas, panels = _bar_panels(_shown(figure.panels, models), _shown(names, models), 0.21)
    handles: dict[str, Artist] = {}
    for axes, bars in zip(panels, figure.panels.values(), strict=True):
        for name, stack in bars.items():
            place, left = names.index(name), 0.0
            for outcome, share in stack.shares.items():
                if share:
                    colour, hatch = _OUTCOMES[outcome]
                    look: dict[str, Any] = {"color": colour, "hatch": hatch, "edgecolor": "#707070", "linewidth": 0.3}
                    (handles[outcome],) = axes.barh(place, 100 * share, 0.72, left, **look)
                    left += 100 * share
            if stack.is_whole:
                _whisker(axes, stack.figure, place)
                axes.set_xlim(0, 100)
            _margin_note(axes, stack.figure, place)
    _legend(canvas, {outcome: handles[outcome] for outcome in _OUTCOMES if outcome in handles})
    return canvas


def bars(figure: Bars, models: Mapping[str, str]) -> Canvas:
    names = _union(figure.panels.values())
    series = _union(rates for panel in figure.panels.values() for rates in panel.values())
    canvas, panels = _bar_panels(_shown(figure.panels, models), _shown(names, models), 0.09 + 0.125 * len(series))
    height = 0.8 / len(series)
    handles: dict[str, Artist] = {}
    for axes, panel in zip(panels, figure.panels.values(), strict=True):
        axes.set_xlim(0, 100)
        for group, rates in panel.items():
            for name, rate in rates.items():
                number = series.index(name)
                place = names.index(group) + height * (number - (len(series) - 1) / 2)
                (handles[name],) = axes.barh(place, 100 * rate.share, 0.9 * height, color=_colour(number))
                _whisker(axes, rate, place)
                _margin_note(axes, rate, place)
    _legend(canvas, {name: handles[name] for name in series})
    return canvas


def curves(figure: Curves, models: Mapping[str, str]) -> Canvas:
    columns = _union(figure.panels.values())
    names = _union(lines for row in figure.panels.values() for lines in row.values())
    palette = list(models) if set(names) <= set(models) else names
    canvas = Canvas((_WIDTH, 0.35 + 1.85 * len(figure.panels)), layout="constrained")
    grid = canvas.subplots(len(figure.panels), len(columns), sharex=True, sharey=True, squeeze=False)
    handles: dict[str, Artist] = {}
    sizes: set[int] = set()
    for row, (title, panels) in zip(grid, figure.panels.items(), strict=True):
        row[0].set_title(_wrapped(title, 90)).set_in_layout(len(title) < 30)
        for axes, column in zip(row, columns, strict=True):
            axes.set(ylim=(-3, 103), ylabel=f"{'verified EM' if column == 'verified' else column} (%)")
            axes.tick_params(labelleft=True)
            axes.grid()
            for name, points in panels.get(column, {}).items():
                handles[name] = _line(axes, points, palette.index(name), len(names))
                sizes.update(points)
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


def _bar_panels(titles: Sequence[str], names: Sequence[str], inches_each: float) -> tuple[Canvas, list[Axes]]:
    labels = [_wrapped(name, 44 if len(titles) == 1 else 34) for name in names]
    columns = 2 if len(titles) in (4, 8) else min(len(titles), 3)
    rows = math.ceil(len(titles) / columns)
    titles = [_wrapped(title, 66 // columns) for title in titles]
    height = len(names) * max(inches_each, 0.13 * _lines(labels)) + 0.14 * _lines(titles) + 0.2
    canvas = Canvas((_WIDTH, 0.4 + rows * height), layout="constrained")
    panels: list[Axes] = []
    for number, title in enumerate(titles):
        axes = canvas.add_subplot(rows, columns, number + 1, sharex=panels[0] if panels else None)
        axes.set_title(title)
        axes.set_ylim(len(names) - 0.4, -0.6)
        axes.set_yticks(*(([], []) if number % columns else (range(len(names)), labels)))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        if number + columns >= len(titles):
            axes.set_xlabel("% of responses")
        else:
            axes.tick_params(labelbottom=False)
        panels.append(axes)
    return canvas, panels


def _whisker(axes: Axes, rate: Rate, place: float) -> None:
    ends = (100 * rate.low, 100 * rate.high)
    halo = [withStroke(linewidth=1.5, foreground="white", alpha=0.6)]
    axes.plot(ends, (place, place), color=_INK, lw=0.7, marker="|", ms=3.5, mew=0.7, clip_on=False, path_effects=halo)


def _margin_note(axes: Axes, rate: Rate, place: float) -> None:
    spot: dict[str, Any] = {"xycoords": axes.get_yaxis_transform(), "xytext": (25, 0), "textcoords": "offset points"}
    axes.annotate(str(rate), (1, place), ha="right", va="center", fontsize=7, annotation_clip=False, **spot)


def _legend(canvas: Canvas, handles: Mapping[str, Artist]) -> None:
    """Under the panels, which keep their height."""
    labels = [_wrapped(name, 50) for name in handles]
    fits_a_line = sum(len(label) + 6 for label in labels) <= 125
    columns = len(labels) if fits_a_line else max(1, min(4, 115 // (max(map(len, labels)) + 6)))
    canvas.legend(list(handles.values()), labels, loc="outside lower center", ncols=columns, handlelength=1.4)
    lines = math.ceil(len(labels) / columns) * _lines(labels)
    canvas.set_figheight(canvas.get_figheight() + 0.1 + 0.16 * lines)


def _shown(names: Iterable[str], models: Mapping[str, str]) -> list[str]:
    return [models.get(name, name) for name in names]


def _colour(number: int) -> str:
    return _COLOURS[number % len(_COLOURS)]


def _union(groups: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(name for group in groups for name in group))


def _lines(texts: Iterable[str]) -> int:
    return max(text.count("\n") + 1 for text in texts)


def _wrapped(text: str, width: int) -> str:
    """On two lines at most. Both ends are kept, since names of checkpoints differ at the end."""
    lines = textwrap.wrap(text, width)
    return "\n".join(lines if len(lines) <= 2 else (lines[0], f"…{text[2 - width :]}"))
