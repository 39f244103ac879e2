"""Rates against the size of the problem: its digits, its dimension or its number of operations."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from .comparisons import stage_of
from .elements import Cell, Curves, Element, Row, Table
from .labels import joined, unit_of
from .rates import Rate, Sample
from .results import Result, by_model, grouped

_COLUMNS: Mapping[str, Callable[[Sample], Rate | None]] = {
    "EM": Sample.em,
    "verified": Sample.verified,
    "state sequence": lambda sample: sample.measure("state_sequence"),
    "undecided": lambda sample: sample.of("undecided"),
    "truncated": lambda sample: sample.of("truncated"),
}


def curve_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    sized = (result for result in results if result.size)
    for kind, group in grouped(sized, lambda result: result.setting.problems).items():
        if len({result.size for result in group}) > 1:
            yield from _curves(joined(suite, kind), kind, unit_of(group[0].setting.family), group)


def _style(result: Result) -> str:
    return stage_of(result) if result.setting.stage else result.setting.style


def _curves(name: str, kind: str, unit: str, results: Sequence[Result]) -> Iterator[Element]:
    styles = grouped(results, _style)
    has_one_model = len({result.model for result in results}) == 1
    panels: dict[str, dict[str, dict[str, dict[int, Rate]]]] = defaultdict(lambda: defaultdict(dict))
    rows = []
    for style, group in styles.items():
        setting = group[0].setting
        task = setting.in_part(setting.dataset, setting.family, setting.variant, style)
        for model, own in by_model(group).items():
            # With one model its styles share a panel; with several, each style has a row, and the models share that.
            by_style = has_one_model and len(styles) > 1
            row, line = (f"{kind}: {model}", style or kind) if by_style else (task, model)
            for size, point in grouped(own, lambda result: str(result.size)).items():
                sample = Sample(point)
                rates = {column: rate_of(sample) for column, rate_of in _COLUMNS.items()}
                for column, rate in rates.items():
                    if rate:
                        panels[row][column].setdefault(line, {})[int(size)] = rate
                labels: dict[str, Cell] = {"task": task, "model": model, unit: int(size), "n": len(point)}
                rows.append(Row(labels | rates, point))

    drawn = ["EM", "verified"] + ["truncated"] * any(result.outcome == "truncated" for result in results)
    name = f"{name}, by {unit}"
    yield Curves(
        name,
        f"Results in {kind}, by {unit}. Bands are 95% intervals.",
        unit,
        {row: {column: lines[column] for column in drawn if column in lines} for row, lines in panels.items()},
    )
    unused = [column for column in _COLUMNS if not any(row.cells[column] for row in rows)]
    caption = f"Results in {kind}, by {unit}, in percent of n responses, with 95% intervals."
    yield Table(name, caption, rows).without(*unused)
