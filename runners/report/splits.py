"""EM split into its parts, the kinds of error, and the records that count in no rate."""

from collections import Counter
from collections.abc import Iterator, Sequence

from .elements import Cell, Element, Range, Row, Stack, Stacks, Table, arranged
from .labels import joined
from .rates import Sample
from .results import NO_FALSE_STEP, RIGHT, WRONG, Result, by_model, by_task, grouped

_MOST_CAUSES_DRAWN = 10
_MOST_PANELS = 24
_SOUND = ("verified", "consistent")
_UNVERIFIED = ("undecided", "incomplete", "false step")


def em_elements(suite: str, results: Sequence[Result]) -> Iterator[Element]:
    panels = {
        task.removeprefix(f"{suite}, "): {model: _stack(Sample(own)) for model, own in by_model(group).items()}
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
        pools = _pools(members)
        for task, group in (pools | by_task(members)).items():
            for model, own in by_model(group).items():
                cells = {"suite": name, "task": task, "model": model, **_split(Sample(own))}
                rows.append(Row(cells, {} if task in pools else _selection(own)))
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


def _stack(sample: Sample) -> Stack:
    return Stack({outcome: sample.of(outcome).share for outcome in (*RIGHT, *WRONG)}, sample.em(), is_whole=True)


def _opening(suite: str, subject: str) -> str:
    return f"{subject} in {suite}" if suite else subject


def error_elements(results: Sequence[Result]) -> Iterator[Element]:
    """The control stage is left out, since quus wrote its responses."""
    results = [result for result in results if result.setting.stage != "control"]
    if not (failed := [result for result in results if result.outcome not in _SOUND]):
        return
    commonest = [cause for cause, _ in Counter(sorted(map(_cause, failed))).most_common(_MOST_CAUSES_DRAWN)]
    panels = {}
    is_split = len({result.setting.dataset for result in results}) > 1
    groups = grouped(results, lambda result: joined(result.model, result.setting.dataset * is_split))
    largest = sorted(groups, key=lambda name: -len(groups[name]))[:_MOST_PANELS]
    for name, own in (each for each in groups.items() if each[0] in largest):
        counts = Counter((_cause(result), result.outcome) for result in own if result.outcome not in _SOUND)
        sample = Sample(own)
        panels[name] = {cause: _part(sample, counts, cause) for cause in commonest}
    yield Stacks(
        "errors",
        f"The commonest causes of failure{'' if is_split else ' over all tasks'}, coloured by the response's outcome. "
        "A response counts once, under the rule that refuted its first false step, or else under its first undecided "
        "step or unmet obligation."
        + f" Only the {_MOST_PANELS} largest groups are drawn."
        * (len(groups) > _MOST_PANELS),
        panels,
    )
    yield Table(
        "errors",
        "Kinds of error, in percent of n responses, with 95% intervals. A truncated response ran out of tokens "
        "before its answer, and is not counted as a wrong answer.",
        [
            Row({"task": task, "model": model} | _kinds(Sample(own)), _selection(own))
            for task, group in by_task(results).items()
            for model, own in by_model(group).items()
        ],
    )
    caption = (
        "The first cause in each response that is neither verified nor consistent. An undecided step is the checker's "
        "doubt, not the model's error. # stands for a number."
    )
    yield Table("causes", caption, _counted(failed))


def _part(sample: Sample, counts: Counter[tuple[str, str]], cause: str) -> Stack:
    own = {outcome: counts[cause, outcome] for outcome in (*RIGHT, *WRONG)}
    shares = {outcome: count / len(sample.results) for outcome, count in own.items()}
    return Stack(shares, sample.rate(sum(own.values())), is_whole=False)


def _cause(result: Result) -> str:
    if result.cause == NO_FALSE_STEP:
        return f"{result.outcome}; {result.cause}"
    return result.cause or result.outcome


def _kinds(sample: Sample) -> dict[str, Cell]:
    unexplained = sample.where(lambda result: (result.outcome, result.cause) == ("wrong answer", NO_FALSE_STEP))
    return {
        "n": len(sample.results),
        "wrong, with a false step": sample.rate(sample.of("wrong answer").count - unexplained.count),
        "wrong, none found": unexplained,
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
            kinds = Counter(sorted((result.outcome, result.cause) for result in own))
            for (outcome, cause), count in kinds.most_common():
                kind = {"outcome": outcome, "cause": cause}
                rows.append(Row({"task": task, "model": model, **kind, "responses": count}, _selection(own) | kind))
    return rows


def _selection(results: Sequence[Result]) -> dict[str, str]:
    """The filters for results of one task, model and standing."""
    first = results[0]
    suite = {"suite": first.setting.suite} if len({result.setting.suite for result in results}) == 1 else {}
    return {"model": first.model, **suite, "task": first.setting.task, "standing": first.standing}
