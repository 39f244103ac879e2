"""Inspect AI's entry point. Every `inspect` command loads it, so the checker is imported only on use."""

from collections import defaultdict
from collections.abc import Callable
from statistics import fmean

from inspect_ai import Task, task
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, mean, metric, scorer, stderr
from inspect_ai.solver import TaskState
from inspect_ai.util import registry_info

from ..audit.em_split import METRICS

__all__ = ["abstraction", "addition", "audit", "composition", "geometry", "suite", "transfer"]

Names = str | list[str] | None


@metric(name="in")  # Inspect prints it before each group's name, in a narrow column.
def by_group() -> Metric:
    """The mean for each part, task and style of a suite, or for each stage and condition. Other logs have none."""

    def means(scores: list[SampleScore]) -> Value:
        groups = defaultdict(list)
        for each in scores:
            labels = each.sample_metadata or {}
            if labels.keys() >= {"suite", "part", "instance"}:
                own = labels.get("task") == "math" and labels.get("family")
                kind = (
                    [labels["evaluation"]]
                    if "evaluation" in labels
                    else [own or labels.get("task"), labels.get("style")]
                )
                groups[" ".join(map(str, [labels["part"], *kind]))].append(each.score.as_float())
        return {name: fmean(values) for name, values in sorted(groups.items())}

    return means


# Inspect prefixes a name with its package, but misses an editable install where the clone's root is on `sys.path`.
_PREFIX = "" if registry_info(by_group).name.startswith("quus/") else "quus/"


@scorer(
    metrics={name: [mean(), stderr(), by_group()] if name in ("em", "verified_em") else [mean()] for name in METRICS},
    name=f"{_PREFIX}audit",
)
def audit(thinking: bool = False, strict: bool = False, tasks: Names = None) -> Scorer:
    """EM, verified EM and the rest of the split. The options are those of `quus audit`."""
    from ...generators import load_task
    from .inspect_scores import audited, score_of

    for name in [tasks] if isinstance(tasks, str) else tasks or ():
        load_task(name)

    async def score(state: TaskState, target: Target) -> Score:
        return score_of(audited(state, list(target), thinking=thinking, strict=strict))

    return score


@task(name=f"{_PREFIX}suite")
def suite(
    path: str, source: str | None = None, part: Names = None, count: int | None = None, thinking: bool = False
) -> Task:
    """A suite file of your own. `thinking` gives a reasoning model more tokens."""
    from .inspect_suites import ask, dataset

    # No temperature is set: Inspect's own `hf` provider refuses 0.
    return Task(dataset(path, source=source, part=part, count=count), solver=ask(thinking), scorer=audit())


def _built_in(name: str) -> Callable[..., Task]:
    def built_in(
        source: str | None = None, part: Names = None, count: int | None = None, thinking: bool = False
    ) -> Task:
        return suite(name, source, part, count, thinking)

    return task(name=_PREFIX + name)(built_in)


addition = _built_in("addition")
geometry = _built_in("geometry")
composition = _built_in("composition")
abstraction = _built_in("abstraction")
transfer = _built_in("transfer")
