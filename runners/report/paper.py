"""The paper's tables and figures, under its own names and with its own figures beside them."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import partial
from importlib.resources import files

from ..errors import UsageError
from ..training.folder import Folder
from ..training.settings import Settings
from .comparisons import Panels, rates_table
from .elements import Bars, Cell, Curves, Element, Row, Table
from .labels import label
from .ranges import RANGES_CAPTION, length_elements, range_cells
from .rates import Rate, Sample
from .results import RIGHT, Result, by_model, grouped

_Key = Callable[[Result], str]
_PUBLISHED = " (paper)"
_BESIDE = "Rows marked (paper) are the paper's own; its problems and prompts differ from these."
_SHOTS = {"0": "zero-shot", "5": "five-shot"}
_STAGES = ("direct", "abstraction", "transfer")
_INTERFACES = {
    "plain": ("372 + 158 =", "the language model's head, as the text 530"),
    "col": ("<num> + <num> =, with the columns (2,7,3), (8,5,1)", "a number decoder, last digit first: 0, 3, 5"),
    "aux": ("372 + 158 =, with an embedding of each value", "the language model's head, as the text 530"),
    "abacus": ("273 + 851 =, with an embedding of each place", "the language model's head, reversed: 035"),
    "trace": ("372 + 158 =", "the language model's head, as each state of the rule and then 530"),
}


@dataclass(frozen=True, slots=True)
class Training:
    name: str
    settings: Settings
    revision: str
    probes: Mapping[str, Decimal]
    """Accuracy by target; empty until these weights are probed."""


def read_training(folder: Folder) -> Training:
    """Raises `UsageError`."""
    settings, path = folder.settings(), folder.results
    try:
        revision, probes = json.loads(path.read_bytes())["revision"], {}
        if (path := folder.probes).exists() and (stored := json.loads(path.read_bytes()))["revision"] == revision:
            probes = {label(name): Decimal(f"{each['accuracy']:.1f}") for name, each in stored["probes"].items()}
    except FileNotFoundError:
        raise UsageError(f"{folder} has no results yet; run its quus train command again") from None
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UsageError(f"{path} is damaged, or quus did not write it") from error
    return Training(label(str(folder)), settings, label(revision), probes)


def paper_elements(
    results: Sequence[Result], trainings: Sequence[Training]
) -> tuple[dict[str, list[Element]], list[str]]:
    """By section; and a sentence for each section that lacks something."""
    suites = grouped(results, lambda result: result.setting.suite)
    builders: dict[str, tuple[Callable[[Sequence[Result]], Iterable[Element]], str, str]] = {
        "abstraction": (_abstraction, "Table 8, Figure 2", "the suite abstraction, with --source ASDiv.xml"),
        "transfer": (_transfer, "Figure 3, Figure 4, Figure 9", "the suite transfer"),
        "geometry": (_geometry, "Table 9, Figure 5a, Figure 5b", "both parts of the suite geometry"),
        "addition": (_addition, "Figure 6a, Figure 6b, Figure 12", "the suite addition, up to five digits at least"),
        "composition": (_composition, "Figure 10, Figure 11", "the suite composition"),
        "training": (
            partial(_training, trainings),
            "Table 2, Table 3, Table 4, Table 5, Table 6, Figure 1, Figure 8",
            "folders of quus train, with abacus for Table 4 and quus probe for Tables 5 and 6",
        ),
    }
    sections, omissions = {}, []
    for suite, (build, titles, needed) in builders.items():
        sections[suite] = list(map(_titled, build(suites[suite]))) if suite in suites else []
        if lacking := [each for each in titles.split(", ") if all(each != made.title for made in sections[suite])]:
            omissions.append(f"Not here: {', '.join(lacking)}. That takes {needed}.")
    return sections, omissions


def _titled(element: Element) -> Element:
    title = element.name.replace("-", " ").capitalize()
    is_companion = isinstance(element, Table) and title.startswith("Figure")
    return replace(element, title=f"{title}, in numbers" if is_companion else title)


def _abstraction(results: Sequence[Result]) -> Iterator[Element]:
    def score(own: Sequence[Result], shots: str, style: str) -> Rate | None:
        chosen = [each for each in own if (each.setting.shots, each.setting.style) == (shots, style)]
        if not chosen:
            return None
        return Sample(chosen).em() if style == "original" else Sample(chosen).measure("exact_formula")

    cells = {
        f"{name}, {style}": (shots, style) for shots, name in _SHOTS.items() for style in ("original", "abstracted")
    }
    rows = [
        Row({"model": model, "n": len(own), **{column: score(own, *cell) for column, cell in cells.items()}}, own)
        for model, own in by_model(results).items()
    ]
    caption = (
        "ASDiv's additions and subtractions, in percent. An original problem is scored by its number, and an "
        f"abstracted one by an exact match of its formula. {_BESIDE}"
    )
    table = Table("table-8", caption, _with_published("table-8", rows))
    panels = {
        name: _series(table, {style: f"{name}, {style}" for style in ("original", "abstracted")})
        for name in _SHOTS.values()
    }
    yield Bars("figure-2", f"{caption} Whiskers are 95% intervals.", panels)
    yield table


def _transfer(results: Sequence[Result]) -> Iterator[Element]:
    on_gsm8k = [result for result in results if result.setting.part == "gsm8k"]
    pairs = "GSM8K pairs" if on_gsm8k else "quus's own pairs, for want of GSM8K"
    asked = [result for result in on_gsm8k or results if result.setting.stage in _STAGES]
    # The abstraction prompt holds no target value, so it has no condition and serves them all.
    shared = [result for result in asked if not result.setting.condition]
    targets = [result for result in asked if result.setting.condition]
    panels = {
        condition: _em_panel([*group, *shared], _stage) for condition, group in grouped(targets, _condition).items()
    }
    caption = f"Direct solving, abstraction and transfer on {pairs}"
    if "baseline" in panels:
        yield from _bars(
            "figure-3", f"{caption}, in the baseline condition.", "condition", {"baseline": panels["baseline"]}
        )
    by_stage = {stage: _em_panel(group, _condition) for stage, group in grouped(targets, _stage).items()}
    yield from _bars("figure-4", f"Direct solving beside transfer on {pairs}.", "stage", by_stage)
    yield from _bars("figure-9", f"{caption}. The conditions share their abstractions.", "condition", panels)


def _geometry(results: Sequence[Result]) -> Iterator[Element]:
    if main := [result for result in results if not result.setting.part]:
        rows = []
        for model, own in by_model(main).items():
            sample = Sample(own)
            rates = {"EM": sample.em(), "verified EM": sample.of("verified"), "unverified": sample.of(*RIGHT[1:])}
            parts = {outcome: sample.of(outcome) for outcome in ("false step", "undecided", "incomplete", "truncated")}
            rows.append(Row({"model": model, "n": len(own), **rates, **parts}, own))
        caption = (
            "Geometry, in percent of n. Verified EM and unverified make up EM. An unverified answer has a false step, "
            f"a step that quus could not decide, or too little work. {_BESIDE}"
        )
        table = Table("table-9", caption, _with_published("table-9", rows))
        yield table
        panel = _series(table, {each: each for each in ("EM", "verified EM")})
        yield Bars("figure-5a", f"Exact match in geometry. {_BESIDE} Whiskers are 95% intervals.", {"geometry": panel})
    sweep = [result for result in results if result.setting.part == "sweep"]
    yield from _curves(
        "figure-5b", "EM in geometry, by dimension.", "dimension", sweep, lambda each: each.setting.family
    )


def _addition(results: Sequence[Result]) -> Iterator[Element]:
    by_rule = [result for result in results if result.setting.style == "rule"]
    yield from _curves("figure-6a", "Addition with a supplied rule: EM by operand length.", "digits", by_rule, _style)
    panel = {}
    for model, own in by_model(result for result in by_rule if result.size == 5).items():
        sample = Sample(own)
        traced = sample.where(lambda result: result.measures.get("state_sequence", False))
        panel[model] = {"EM": sample.em(), "right sum and states": traced, "verified": sample.of("verified")}
    caption = (
        "Addition with a supplied rule, at five digits. The paper's verified EM is a right sum with the right sequence "
        "of states; quus's also needs every other statement to hold."
    )
    yield from _bars("figure-6b", caption, None, {"five digits": panel} if panel else {})
    caption = "EM in addition for direct prompting, chain of thought and the supplied rule, on the same problems."
    yield from _curves("figure-12", caption, "digits", results, _style)


def _composition(results: Sequence[Result]) -> Iterator[Element]:
    parts = grouped(results, lambda result: result.setting.part or "composition")
    caption = "EM in composition, asked directly or with a provided or a model-made decomposition."
    yield from _bars("figure-10", caption, "part", {part: _em_panel(group, _style) for part, group in parts.items()})
    decomposed = [result for result in parts.get("symbolic", ()) if result.setting.style != "direct"]
    yield from _curves("figure-11", "EM in symbolic composition, by operation count.", "operations", decomposed, _style)


def _training(trainings: Sequence[Training], results: Sequence[Result]) -> Iterator[Element]:
    if not (tested := [result for result in results if result.lengths]):
        return
    by_revision = grouped(tested, lambda result: result.run[0])
    trainings = [each for each in trainings if each.revision in by_revision]

    def labels(training: Training) -> dict[str, Cell]:
        return {
            "model": f"{training.name} ({label(training.settings.backbone)})",
            "method": training.settings.interface,
        }

    def ranges(name: str, methods: Iterable[str]) -> Table:
        rows = []
        for each in (each for each in trainings if each.settings.interface in methods):
            own = by_revision[each.revision]
            rows.append(
                Row(labels(each) | {"trained digits": each.settings.digits, "n": len(own)} | range_cells(own), own)
            )
        return Table(name, f"{RANGES_CAPTION} {_BESIDE}", _with_published(name, rows))

    yield from length_elements("figure-1", "answer", tested)
    if methods := dict.fromkeys(each.settings.interface for each in trainings):
        headings = ("model input", "answer produced by")
        rows = [Row({"method": each} | dict(zip(headings, _INTERFACES[each], strict=True))) for each in methods]
        yield Table("table-2", "The same problem under each interface that was trained.", rows)
    if others := methods.keys() - {"abacus"}:
        yield ranges("table-3", others)
    if "abacus" in methods:
        yield ranges("table-4", ("plain", "abacus"))
    if probed := [Row(labels(each) | dict(each.probes)) for each in trainings if each.probes]:
        caption = (
            "Held-out accuracy of linear probes on the answer-context state, in percent. Chance is 100/T for mod T."
        )
        table = Table("table-6", f"{caption} {_BESIDE}", _with_published("table-6", probed))
        yield replace(table.without("(a+b) mod 2", "(a+b) mod 5", "(a+b) mod 100"), name="table-5")
        yield table
    yield from length_elements("figure-8", "operand", tested)


def _with_published(name: str, rows: Sequence[Row]) -> list[Row]:
    """Each of the paper's rows follows that of the same model, or else comes at the end."""
    source = files(__package__).joinpath("paper.toml").read_text(encoding="utf-8")
    printed = tomllib.loads(source, parse_float=Decimal)[name]
    columns = dict.fromkeys(column for row in rows for column in row.cells)
    places = {_plain_name(row.cells["model"]): at for at, row in enumerate(rows)}
    placed = [(at, Row(columns | dict(row.cells), row.responses)) for at, row in enumerate(rows)]
    for values in printed["rows"]:
        cells = dict(zip(printed["columns"], values, strict=True)) | {"model": values[0] + _PUBLISHED}
        placed.append((places.get(_plain_name(values[0]), len(rows)), Row({each: cells.get(each) for each in columns})))
    return [row for _, row in sorted(placed, key=lambda pair: pair[0])]


def _plain_name(model: Cell) -> str:
    return re.sub(r"^.*/(meta-)?|[\W_]", "", str(model).casefold())


def _series(table: Table, columns: Mapping[str, str]) -> dict[str, dict[str, Rate | Decimal]]:
    rows = {
        str(row.cells["model"]): {
            name: cell for name, column in columns.items() if isinstance(cell := row.cells[column], Rate | Decimal)
        }
        for row in table.rows
    }
    return {model: series for model, series in rows.items() if series}


def _em_panel(results: Sequence[Result], series: _Key) -> dict[str, dict[str, Rate]]:
    return {
        model: {name: Sample(group).em() for name, group in grouped(own, series).items()}
        for model, own in by_model(results).items()
    }


def _bars(name: str, caption: str, heading: str | None, panels: Panels) -> Iterator[Element]:
    if panels:
        yield Bars(name, f"{caption} Whiskers are 95% intervals.", panels)
        yield rates_table(name, caption, heading, panels)


def _curves(name: str, caption: str, unit: str, results: Sequence[Result], panel_of: _Key) -> Iterator[Element]:
    panels: dict[str, dict[str, dict[int, Rate]]] = {}
    rows = []
    for title, group in grouped((result for result in results if result.size), panel_of).items():
        for model, own in by_model(group).items():
            for size, point in grouped(own, lambda result: str(result.size)).items():
                sample = Sample(point)
                panels.setdefault(title, {}).setdefault(model, {})[int(size)] = sample.em()
                rates = {"EM": sample.em(), "verified": sample.verified(), "truncated": sample.of("truncated")}
                rows.append(Row({"task": title, "model": model, unit: int(size), "n": len(point), **rates}, point))
    if rows:
        yield Curves(name, f"{caption} Bands are 95% intervals.", unit, {"": panels})
        yield Table(name, f"{caption} In percent of n responses, with 95% intervals.", rows)


def _stage(result: Result) -> str:
    return result.setting.stage


def _condition(result: Result) -> str:
    return result.setting.condition


def _style(result: Result) -> str:
    return result.setting.style
