"""The same problems, asked in several ways and set side by side."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from .elements import Bars, Element, Row, Table, arranged
from .labels import joined
from .rates import Rate, Sample
from .results import Result, by_model, by_task, grouped

Panels = Mapping[str, Mapping[str, Mapping[str, Rate]]]
_MOST_DATA_SETS = 12
_MEASURES = {
    "state_sequence": "the answer and every state of the trace are right",
    "exact_formula": "the formula has the reference's symbols in the reference's order",
}


def comparison_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    for family, members in grouped(results, lambda result: result.setting.family).items():
        if family == "abstraction":
            yield from _abstraction(suite, members)
        elif family == "transfer":
            yield from _transfer(suite, members)
        else:
            yield from _styles(joined(suite, family), members)
    yield from _measures(suite, [result for result in results if result.setting.family != "abstraction"])


def _abstraction(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    def series(own: Sequence[Result]) -> dict[str, Rate]:
        rates = _em_by(own, lambda result: result.setting.style or result.setting.task)
        exact = Sample(own).measure("exact_formula")
        return rates | ({"abstracted, exact match": exact} if exact else {})

    panels = {
        shots: {model: series(own) for model, own in by_model(group).items()}
        for shots, group in grouped(results, _shots).items()
    }
    name = joined(suite, "abstraction", "shots")
    caption = (
        "Word problems with numbers (original) and with letters (abstracted). An abstracted answer is right if it is "
        f"equivalent to the reference, and an exact match if {_MEASURES['exact_formula']}."
    )
    yield _bars(name, caption, panels)
    wide: dict[str, dict[str, Rate]] = {model: {} for model in by_model(results)}
    for shots, models in panels.items():
        for model, rates in models.items():
            wide[model] |= {f"{shots} {style}": rate for style, rate in rates.items()}
    yield rates_table(name, caption, None, {"": wide})


def _shots(result: Result) -> str:
    return result.setting.in_part(result.setting.shots and f"{result.setting.shots}-shot")


def _transfer(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    # The abstraction prompt holds no target value, so it has no condition and serves them all.
    shared = [result for result in results if not result.setting.condition]
    conditions = grouped(
        (result for result in results if result.setting.condition),
        lambda result: result.setting.in_part(result.setting.condition),
    )
    if not conditions:
        return
    panels, applied = {}, {}
    for condition, group in conditions.items():
        parts = {result.setting.part for result in group}
        beside = [result for result in shared if result.setting.part in parts] or shared
        models = by_model([*group, *beside])
        panels[condition] = {model: _em_by(own, stage_of) for model, own in models.items()}
        applied[condition] = {
            model: panels[condition][model] | _em_by(filter(_had_the_formula, own), _given_the_formula)
            for model, own in models.items()
        }
    name = joined(suite, "transfer", "stages")
    caption = (
        "EM in solving a target problem (direct), in stating its source's formula (abstraction), and in solving the "
        "target through that formula (transfer). The control is the model's formula worked out without error. The "
        "conditions share their abstractions."
    )
    yield _bars(name, caption, panels)
    yield rates_table(name, caption, "condition", applied)


def stage_of(result: Result) -> str:
    stage, style = result.setting.stage or result.setting.task, result.setting.style
    return stage if style in ("", "bound") else f"{stage} ({style})"


def _had_the_formula(result: Result) -> bool:
    return result.setting.stage == "transfer" and result.own_formula_right


def _given_the_formula(result: Result) -> str:
    return f"{stage_of(result)}, where its formula was right"


def _styles(name: str, results: Sequence[Result]) -> Iterator[Element]:
    styled = (result for result in results if result.setting.style)
    kinds = grouped(styled, lambda result: result.setting.problems)
    panels = {
        kind: {model: _em_by(own, lambda result: result.setting.style) for model, own in by_model(group).items()}
        for kind, group in kinds.items()
        if len({result.setting.style for result in group}) > 1
    }
    if panels:
        caption = "EM by the style of the prompt, over all sizes."
        yield _bars(joined(name, "styles"), caption, panels)
        yield rates_table(joined(name, "styles"), caption, "task", panels)


def _measures(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    for measure in sorted({name for result in results for name in result.measures} & _MEASURES.keys()):
        heading = measure.replace("_", " ")
        panels = {
            task: {
                model: {"EM": sample.em(), heading: rate}
                for model, own in by_model(group).items()
                if (rate := (sample := Sample(own)).measure(measure))
            }
            for task, group in by_task(result for result in results if measure in result.measures).items()
        }
        caption = f"EM beside {heading}, which means that {_MEASURES[measure]}."
        yield _bars(joined(suite, heading), caption, panels)
        yield rates_table(joined(suite, heading), caption, "task", panels)


def data_set_elements(results: Sequence[Result]) -> Iterator[Element]:
    """With one model, the table of EM has its data sets side by side already."""
    named = [result for result in results if result.setting.dataset]
    datasets = grouped(named, lambda result: result.setting.dataset)
    if not 1 < len(datasets) <= _MOST_DATA_SETS or len(models := by_model(named)) == 1:
        return
    rates: dict[str, dict[str, Rate]] = {model: {} for model in models}
    for dataset, group in datasets.items():
        for model, own in by_model(group).items():
            sample = Sample(own)
            rates[model] |= {f"{dataset}: EM": sample.em(), f"{dataset}: false step": sample.of("false step")}
    order = [f"{dataset}: {column}" for dataset in datasets for column in ("EM", "false step")]
    rows = [Row({"model": model} | {each: own.get(each) for each in order}) for model, own in rates.items()]
    caption = "The data sets side by side: right answers, and right answers with a false step, in percent of responses."
    yield Table("data-sets", caption, rows)


def _em_by(results: Iterable[Result], key: Callable[[Result], str]) -> dict[str, Rate]:
    return {name: Sample(group).em() for name, group in grouped(results, key).items()}


def _bars(name: str, caption: str, panels: Panels) -> Bars:
    return Bars(name, f"{caption} Whiskers are 95% intervals.", arranged(panels))


def rates_table(name: str, caption: str, heading: str | None, panels: Panels) -> Table:
    """A row for each panel and model, and a column for each series."""
    columns = dict.fromkeys(series for models in panels.values() for rates in models.values() for series in rates)
    rows = [
        Row(({heading: panel} if heading else {}) | {"model": model} | {each: rates.get(each) for each in columns})
        for panel, models in panels.items()
        for model, rates in models.items()
    ]
    return Table(name, f"{caption} In percent, with 95% intervals.", rows)
