"""Figures as SVG and PDF, at the width of a paper's page."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from matplotlib import style
from matplotlib.backends.backend_pdf import PdfPages

from . import plots
from .elements import Bars, Figure, Stacks
from .rates import Rate

_STYLE: dict[str, Any] = {
    "font.size": 7.5,
    "axes.titlesize": 8,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "grid.color": "#e4e4e4",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    # A dollar sign in a name is a dollar sign.
    "text.parse_math": False,
    # Publishers refuse Type 3 fonts. An SVG keeps its text, for the viewer's fonts to draw in any script.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    # With no random ids and no dates, equal audits make equal files.
    "svg.hashsalt": "quus",
}
_NO_DATE: dict[str, dict[str, Any]] = {
    ".svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    ".pdf": {"CreationDate": None},
}


_SMALLEST_SPOT = 0.07


class Spot(NamedTuple):
    """Where a rate is drawn, in inches from the top left."""

    x: float
    y: float
    width: float
    height: float
    rate: Rate
    label: str


class Drawing(NamedTuple):
    files: dict[str, bytes]
    """By suffix."""
    size: tuple[float, float]
    spots: list[Spot]


def rendered(figure: Figure, models: Sequence[str], suffixes: Iterable[str]) -> Drawing:
    """`models` lists the report's models, so that each looks the same in every figure."""
    files = {}
    with _styled():
        canvas = _drawn(figure, models)
        for suffix in suffixes:
            canvas.savefig(file := io.BytesIO(), format=suffix[1:], metadata=_NO_DATE[suffix])
            files[suffix] = file.getvalue()
            canvas.set_layout_engine("none")  # Laying out takes most of the time, and once is enough.
    width, height = map(float, canvas.get_size_inches())
    return Drawing(files, (width, height), [_spot(canvas, mark) for mark in canvas.marks if mark.rate.count])


def _spot(canvas: plots.Plot, mark: plots.Mark) -> Spot:
    x, y, width, height = mark.box
    corners = mark.axes.transData.transform([(x, y), (x + width, y + height)]) / canvas.dpi
    middle = corners.mean(axis=0)
    width, height = (max(float(abs(side)), _SMALLEST_SPOT) for side in corners[1] - corners[0])
    top = canvas.get_figheight() - middle[1] - height / 2
    return Spot(float(middle[0] - width / 2), float(top), width, height, mark.rate, mark.label)


def pdf_pages(figures: Iterable[Figure], models: Sequence[str]) -> bytes:
    file = io.BytesIO()
    with _styled(), PdfPages(file, metadata=_NO_DATE[".pdf"]) as pages:
        for figure in figures:
            pages.savefig(_drawn(figure, models))
    return file.getvalue()


@contextmanager
def _styled() -> Iterator[None]:
    """Whatever the user's matplotlibrc says."""
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font|Matplotlib currently does not support")
        yield


def _drawn(figure: Figure, models: Sequence[str]) -> plots.Plot:
    names = _short_names(models)
    if isinstance(figure, Stacks):
        return plots.stacks(figure, names)
    return plots.bars(figure, names) if isinstance(figure, Bars) else plots.curves(figure, names)


def _short_names(models: Sequence[str]) -> dict[str, str]:
    """Each without its owner or folder, unless two would then be alike."""
    short = {model: re.sub(r"^[\w.~/-]*/(?=\S)", "", model) for model in models}
    return short if len(set(short.values())) == len(models) else {model: model for model in models}
