"""Tables and figures as data, before they take any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TypeAlias, TypeVar

from .rates import Rate
from .results import Result

_Mark = TypeVar("_Mark")


@dataclass(frozen=True, slots=True)
class Range:
    """What is known to hold, and what would if the checker's every doubt fell the model's way."""

    least: Rate
    most: Rate


Cell: TypeAlias = str | int | Rate | Range | Decimal | None
"""A Decimal is a percentage that comes with no responses, such as the paper's. None is "not applicable"."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: Mapping[str, Cell]
    responses: Sequence[Result] = field(default=(), repr=False)
    """Those that its column `n` or `responses` counts."""


@dataclass(frozen=True, slots=True)
class Table:
    name: str
    caption: str
    rows: Sequence[Row]
    """All have the same columns."""
    title: str = ""
    """Such as "Table 8". Without one, an element is numbered by its place."""

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0].cells)

    @property
    def heading(self) -> str | None:
        """A column of labels that repeat, which reads better as headings over groups of rows."""
        labels = [column for column in self.columns if self.is_text(column)]
        if len(labels) < 2:
            return None
        return "model" if "model" in labels and len({row.cells["model"] for row in self.rows}) == 1 else labels[0]

    def is_text(self, column: str) -> bool:
        return isinstance(self.rows[0].cells[column], str)

    def without(self, *columns: str) -> "Table":
        kept = [column for column in self.columns if column not in columns]
        return replace(self, rows=[Row({each: row.cells[each] for each in kept}, row.responses) for row in self.rows])


@dataclass(frozen=True, slots=True)
class Stack:
    parts: Mapping[str, Rate]
    """By outcome, without those that did not occur."""
    figure: Rate
    """Printed beside the bar."""
    is_whole: bool
    """Whether the bar holds every response. Then the figure is EM, and its interval is drawn."""


@dataclass(frozen=True, slots=True)
class Stacks:
    name: str
    caption: str
    panels: Mapping[str, Mapping[str, Stack]]
    """By panel, then bar."""
    title: str = ""


@dataclass(frozen=True, slots=True)
class Bars:
    name: str
    caption: str
    panels: Mapping[str, Mapping[str, Mapping[str, Rate | Decimal]]]
    """By panel, then group, then series."""
    title: str = ""


@dataclass(frozen=True, slots=True)
class Curves:
    name: str
    caption: str
    unit: str
    panels: Mapping[str, Mapping[str, Mapping[str, Mapping[int, Rate]]]]
    """By row, then column, then line, then size. A column is a measure or, in a row with no name, a panel of EM."""
    title: str = ""


Figure: TypeAlias = Stacks | Bars | Curves
Element: TypeAlias = Table | Figure


def arranged(panels: Mapping[str, Mapping[str, _Mark]]) -> Mapping[str, Mapping[str, _Mark]]:
    """Panels that each compare the models; or, with only one model, one panel that compares what they would show."""
    models = {model for panel in panels.values() for model in panel}
    if len(models) > 1:
        return panels
    return {model: {title: panel[model] for title, panel in panels.items()} for model in models}
