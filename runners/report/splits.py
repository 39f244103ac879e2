"""EM split into its parts, the kinds of error, and the records that count in no rate."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ..display.summary import counted
from .elements import Cell, Element, Range, Row, Stack, Stacks, Table, arranged
from .labels import joined
from .rates import Rate, Sample
from .results import ASIDE, NO_FALSE_STEP, RESTS, RIGHT, UNRECORDED, WRONG, Result, by_model, by_task, grouped

SIDE_CHECK = "false step in a side check"
PARTS = (*RIGHT[:-1], SIDE_CHECK, RIGHT[-1], *WRONG)
"""Of a bar, from the left."""

_MOST_CAUSES_DRAWN = 10
_MOST_PANELS = 6
_SOUND = ("verified", "consistent")
_UNVERIFIED = ("undecided", "incomplete", "false step")


def em_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    panels = {
        task.removeprefix(f"{suite}, "): {model: em_stack(Sample(own)) for model, own in by_model(group).items()}
        for task, group in (_pools(results) | by_task(results)).items()
    }
    yield Stacks(
        joined("em", suite),
        f"{_opening(suite, 'What became of each graded response')}. The coloured parts make up exact match (EM), "
        "which is printed on the right; the whisker is its 95% interval.",
        arranged(panels),
    )
    yield em_table(suite, results)


def em_table(suite: str, results: Sequence[Result]) -> Table:
    """With a `suite` column, if the results are of several."""
    suites = grouped(results, lambda result: result.setting.suite)
    rows = []
    for name, members in suites.items():
        for task, group in (_pools(members) | by_task(members)).items():
            for model, own in by_model(group).items():
                cells = {"suite": name, "task": task, "model": model, **_split(Sample(own))}
                rows.append(Row(cells, own))
    table = Table(
        joined("em", suite),
        f"{_opening(suite, 'Exact match (EM) and its parts')}, in percent of n responses, with 95% intervals. "
        "EM = verified + consistent + unverified, and unverified = undecided + incomplete + false step. The verified "
        "range runs up to verified + undecided; n/a means that no problem had a formal statement.",
        rows,
    )
    if all(row.cells["n"] == row.cells["problems"] for row in rows):
        table = table.without("problems")
    return table if len(suites) > 1 else table.without("suite")


def _pools(results: Sequence[Result]) -> dict[str, list[Result]]:
    pools = grouped(results, lambda result: result.setting.pool)
    return {name: pool for name, pool in pools.items() if any(len(by_task(own)) > 1 for own in by_model(pool).values())}


def _split(sample: Sample) -> dict[str, Cell]:
    verified = sample.verified()
    return {
        "n": len(sample.results),
        "problems": sample.problems,
        "EM": sample.em(),
        "verified": verified,
        "verified range": verified and Range(verified, sample.of("verified", "undecided")),
        "consistent": sample.of("consistent"),
        "unverified": sample.of(*_UNVERIFIED),
        **{outcome: sample.of(outcome) for outcome in (*_UNVERIFIED, "truncated")},
    }


def part_of(result: Result) -> str:
    return SIDE_CHECK if result.outcome == "false step" and result.false_step == ASIDE else result.outcome


def em_stack(sample: Sample) -> Stack:
    counts = Counter(map(part_of, sample.results))

    def rate(part: str) -> Rate:
        return sample.rate(counts[part], lambda result: part_of(result) == part)

    return Stack({part: rate(part) for part in PARTS if counts[part]}, sample.em(), is_whole=True)


def false_step_rates(right: Sample) -> dict[str, Rate]:
    """Of responses with a right answer."""

    def rate(use: str) -> Rate:
        return right.where(lambda result: result.outcome == "false step" and result.false_step == use)

    return {"false step": right.of("false step")} | {use: rate(use) for use in (RESTS, ASIDE, UNRECORDED)}


def false_step_table(results: Sequence[Result]) -> Table | None:
    """Of the models that have one, with the worst first."""
    right = (result for result in results if result.outcome in RIGHT and result.setting.stage != "control")
    models = by_model(right)
    rates = {model: false_step_rates(Sample(own)) for model, own in models.items()}
    flawed = [model for model in models if rates[model]["false step"].count]
    flawed.sort(key=lambda model: (-rates[model][RESTS].share, -rates[model]["false step"].share))
    caption = (
        "False steps in right answers, in percent of each model's n right answers, with 95% intervals. A side check is "
        "work that the answer does not rest on."
    )
    if others := len(models) - len(flawed):
        caption += f" None was found in the right answers of {counted(others, 'other model')}."
    rows = [Row({"model": model, "n": len(models[model]), **rates[model]}, models[model]) for model in flawed]
    unused = [] if any(each[UNRECORDED].count for each in rates.values()) else [UNRECORDED]
    return Table("false-steps", caption, rows).without(*unused) if rows else None


def _opening(suite: str, subject: str) -> str:
    return f"{subject} in {suite}" if suite else subject


def error_elements(results: Sequence[Result]) -> Iterator[Element]:
    """The control stage is left out, since quus wrote its responses."""
    results = [result for result in results if result.setting.stage != "control"]
    if not (failed := [result for result in results if result.outcome not in _SOUND]):
        return
    yield _causes(results, failed)
    yield Table(
        "errors",
        "Kinds of error, in percent of n responses, with 95% intervals. A truncated response ran out of tokens "
        "before its answer, and is not counted as a wrong answer.",
        [
            Row({"task": task, "model": model} | _kinds(Sample(own)), own)
            for task, group in by_task(results).items()
            for model, own in by_model(group).items()
        ],
    )
    caption = (
        "The first cause in each response that is neither verified nor consistent. An undecided step is the checker's "
        "doubt, not the model's error. # stands for a number."
    )
    yield Table("causes", caption, _counted(failed))


def _causes(results: Sequence[Result], failed: Sequence[Result]) -> Stacks:
    commonest = [cause for cause, _ in Counter(sorted(map(_cause, failed))).most_common(_MOST_CAUSES_DRAWN)]
    is_split = len({result.setting.dataset for result in results}) > 1
    keys: list[Callable[[Result], str]] = [
        lambda result: joined(result.model, result.setting.dataset * is_split),
        lambda result: result.setting.dataset or result.setting.suite or result.setting.family,
        lambda result: "all responses",
    ]
    groups = next(groups for key in keys if len(groups := grouped(results, key)) <= _MOST_PANELS)
    panels = {name: _cause_bars(Sample(own), commonest) for name, own in groups.items()}
    filled = {name: {cause: bar for cause, bar in bars.items() if bar.parts} for name, bars in panels.items()}
    # A few zeros keep the panels in step, and so side by side.
    if 3 * sum(map(len, filled.values())) < 2 * len(panels) * len(commonest):
        panels = {name: bars for name, bars in filled.items() if bars}
    caption = (
        "The commonest causes of failure, coloured by the response's outcome. A response counts once, under the rule "
        "that refuted its first false step, or else under its first undecided step or unmet obligation."
    )
    return Stacks("errors", caption, panels)


def _cause_bars(sample: Sample, causes: Sequence[str]) -> dict[str, Stack]:
    counts = Counter((_cause(result), part_of(result)) for result in sample.results if result.outcome not in _SOUND)

    def rate(cause: str, parts: Sequence[str]) -> Rate:
        return sample.rate(
            sum(counts[cause, part] for part in parts),
            lambda result: result.outcome not in _SOUND and _cause(result) == cause and part_of(result) in parts,
        )

    return {
        cause: Stack({part: rate(cause, [part]) for part in PARTS if counts[cause, part]}, rate(cause, PARTS), False)
        for cause in causes
    }


def _cause(result: Result) -> str:
    if result.cause == NO_FALSE_STEP:
        return f"{result.outcome}; {result.cause}"
    return result.cause or result.outcome


def _kinds(sample: Sample) -> dict[str, Cell]:
    def wrong(*, explained: bool) -> Rate:
        return sample.where(lambda each: each.outcome == "wrong answer" and bool(each.false_step) == explained)

    return {
        "n": len(sample.results),
        "wrong, with a false step": wrong(explained=True),
        "wrong, none found": wrong(explained=False),
        "no answer": sample.of("no answer"),
        "truncated": sample.of("truncated"),
        "right, with a false step": sample.of("false step"),
        "right, incomplete": sample.of("incomplete"),
    }


def unrated_elements(results: Sequence[Result]) -> Iterator[Element]:
    for name, standing, caption in (
        ("no-gold", "no gold answer", "Responses with no gold answer. They have no EM; their steps are still checked."),
        ("invalid", "invalid", "Invalid records, such as failed requests and unreadable lines."),
    ):
        if chosen := [result for result in results if result.standing == standing]:
            yield Table(name, caption, _counted(chosen))


def _counted(results: Sequence[Result]) -> list[Row]:
    rows = []
    for task, group in by_task(results).items():
        for model, own in by_model(group).items():
            kinds = grouped(own, lambda result: f"{result.outcome}: {result.cause}").values()
            for kind in sorted(kinds, key=len, reverse=True):
                labels = {"task": task, "model": model, "outcome": kind[0].outcome, "cause": kind[0].cause}
                rows.append(Row({**labels, "responses": len(kind)}, kind))
    return rows
