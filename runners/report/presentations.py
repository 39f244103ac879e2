"""The same problems in several presentations: each beside the others, and the share that hold in all."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..audit import findings
from ..audit.samples import Outcomes, Presented, presented
from .comparisons import rates_table
from .elements import Element, Row, Table
from .labels import joined
from .rates import Rate, Sample
from .results import RIGHT, Result, by_model, by_task, grouped


def presentation_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    generated = [result for result in results if result.instance]
    groups = {
        (task, model): own for task, group in by_task(generated).items() for model, own in by_model(group).items()
    }
    figures = {key: found for key, own in groups.items() if (found := _presented(own))}
    if not figures:
        return
    caption = (
        "The percentage of problems that are right, and verified, in every presentation, beside the mean over "
        "presentations. With several samples, it is the chance that one from each presentation all succeed. A problem "
        "that lacks a presentation is left out."
    )
    rows = [Row({"task": task, "model": model, **_cells(each)}) for (task, model), each in figures.items()]
    yield Table(joined(suite, "in every presentation"), caption, rows)

    panels = defaultdict[str, dict[str, dict[str, Rate]]](dict)
    for task, model in figures:
        for name, own in grouped(groups[task, model], lambda result: result.presentation).items():
            sample = Sample(own)
            panels[f"{task}, as {name}"][model] = {"EM": sample.em(), "verified": sample.of("verified")}
    yield rates_table(joined(suite, "presentations"), "EM and verified EM in each presentation.", "task", panels)


def _presented(results: Sequence[Result]) -> Presented | None:
    problems: defaultdict[str, defaultdict[str, Outcomes]] = defaultdict(lambda: defaultdict(Counter))
    for each in results:
        vote = findings.RIGHT if each.outcome in RIGHT else ""
        problems[each.instance][each.presentation][vote, each.outcome == "verified"] += 1
    return presented(problems.values())


def _cells(figures: Presented) -> dict[str, int | Decimal]:
    shares = {
        "mean EM": figures.mean.right,
        "right in every": figures.every.right,
        "mean verified": figures.mean.verified,
        "verified in every": figures.every.verified,
    }
    counts = {"problems": figures.problems, "left out": figures.left_out}
    return {**counts, **{name: Decimal(f"{100 * share:.1f}") for name, share in shares.items()}}
