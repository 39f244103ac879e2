"""What is hunted: which problems, what counts as failing one, and within what budget."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ...generators import Instance, Task, generate
from ...generators.core.choices import Choices, KeyedChoices
from ...generators.core.drafts import RequestError, check_range
from ...generators.core.instances import MAX_SEED, drawn_instance
from ...generators.core.registry import check_choice, check_size, checked_options, checked_presentations, load_task
from ...verifier import Audit

METRICS = ("verified", "em")
DEFAULT_MAX_SIZE = 1_000
LEAST_BUDGET, MOST_BUDGET = 10, 1_000_000

Outcome = Literal["passed", "failed", "undecided", "truncated", "unanswered"]
"""The last three are inconclusive: the checker's ignorance, the token limit, and a request that failed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Target:
    task: Task
    style: str
    presentations: tuple[str, ...]
    """Empty where none was asked for."""
    options: Mapping[str, Any]
    metric: str
    min_size: int
    max_size: int
    budget: int
    seed: int
    confidence: float

    @property
    def measured(self) -> int:
        """Calls that are kept for the confidence bound."""
        return self.budget // 5

    def keyed(self, size: int, index: int) -> Instance:
        """The presentations take turns, each on a problem of its own, so that the trials are independent."""
        presentation = self.presentations[index % len(self.presentations)] if self.presentations else None
        asked: dict[str, Any] = {"style": self.style, "presentation": presentation, **self.options}
        return generate(self.task, size, seed=self.seed, index=index, **asked)

    def keyed_choices(self, size: int, index: int) -> Choices:
        """Those that `keyed` draws from."""
        return KeyedChoices(self.task.name, self.task.version, self.seed, size, index=index)

    def drawn(self, size: int, choices: Choices, presentation: str | None = None) -> Instance:
        options = checked_options(self.task, self.style, self.options, presentation)
        return drawn_instance(self.task, size, options, choices, is_presented=presentation is not None)

    def outcome(self, audit: Audit) -> Outcome:
        if audit.verdict == "invalid":
            return "unanswered"
        if audit.reason == "truncated":
            return "truncated"
        if audit.verdict == "verified" or (self.metric == "em" and audit.correct):
            return "passed"
        return "failed" if audit.verdict == "wrong" or audit.reason in ("false_step", "incomplete") else "undecided"


def checked_target(
    task: Task | str,
    options: Mapping[str, Any],
    *,
    style: str | None,
    presentation: str | Iterable[str] | None = None,
    metric: str | None,
    min_size: int | None,
    max_size: int | None,
    budget: int,
    seed: int,
    confidence: float,
) -> Target:
    """With the defaults filled in. Raises `RequestError`, a `ValueError`, before any call is spent."""
    task = load_task(task)
    style = checked_options(task, style, options).style
    if metric is None:
        metric = "em" if style == "direct" else "verified"
    check_choice("metric", metric, METRICS)
    if style == "direct" and metric == "verified":
        raise RequestError("the style direct asks for no work, so nothing can be verified; use the metric em")
    low = task.smallest if min_size is None else min_size
    check_size(task, low, options)
    high = max(low, min(DEFAULT_MAX_SIZE, task.largest)) if max_size is None else max_size
    check_size(task, high, options)
    if low > high:
        raise RequestError(f"the smallest size, {low:,}, is more than the largest, {high:,}")
    check_range("the budget of model calls", budget, LEAST_BUDGET, MOST_BUDGET)
    check_range("seed", seed, 0, MAX_SEED)
    if not isinstance(confidence, float) or not 0 < confidence < 1:
        raise RequestError(f"confidence must be between 0 and 1, such as 0.95, not {confidence!r}")
    return Target(
        task=task,
        style=style,
        presentations=checked_presentations(task, presentation),
        options=options,
        metric=metric,
        min_size=low,
        max_size=high,
        budget=budget,
        seed=seed,
        confidence=confidence,
    )
