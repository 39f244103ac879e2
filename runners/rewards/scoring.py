"""From a strict audit to a reward."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from ...generators import Task, load_task
from ...grammar.document.thinking import with_opening
from ...verifier import Audit, audit
from ..audit.em_split import METRICS, em_split
from .rows import columns_of, problem_of, response_of, sent_prompt

_FIELDS = ("question", "answer", "task", "problem")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, kw_only=True)
class Reward:
    """A reward function for TRL's `GRPOTrainer`: 0 for a wrong answer, 0.5 for a right one, and 1 for a proof.

    Every right answer that is not `verified` gets the same. Were a false step to cost more than an unreadable or a
    missing one, it would pay to hide it; and padding can reach `consistent`.

    >>> ask, solution = "Al has 6 bags of 3 nuts. How many nuts?", "6 * 3 = 18\\n#### 18"
    >>> replies = ["6 × 3 = 18. The answer is 18.", "9 + 9 = 18. The answer is 18.", "The answer is 9."]
    >>> Reward()(prompts=[ask] * 3, completions=replies, answer=[solution] * 3)
    [1.0, 0.5, 0.0]
    """

    consistent: float = 0.5
    unverified: float | None = None
    """By default, the same as `consistent`."""
    thinking: bool = True
    columns: Mapping[str, str] = field(default_factory=dict, hash=False)
    """For any of `question`, `answer`, `task` and `problem`, the column that holds it."""
    name: str = "quus"
    """Under which the trainer logs it."""
    tasks: Sequence[Task | str] = field(default=(), hash=False)
    """Those from outside quus that assess their own rows."""

    def __post_init__(self) -> None:
        given = [self.tasks] if isinstance(self.tasks, Task | str) else self.tasks
        object.__setattr__(self, "tasks", tuple(map(load_task, given)))
        if not 0 <= self._least <= self.consistent <= 1:
            given = f"unverified={self.unverified!r} and consistent={self.consistent!r}"
            raise ValueError(f"the rewards must keep 0 <= unverified <= consistent <= 1, not {given}")
        if unknown := self.columns.keys() - set(_FIELDS):
            raise ValueError(f"`columns` has {min(unknown)!r}; its keys are {', '.join(_FIELDS)}")

    @property
    def _least(self) -> float:
        return float(self.consistent if self.unverified is None else self.unverified)

    @property
    def __name__(self) -> str:
        return self.name

    def __call__(
        self,
        prompts: Sequence[Any] | None = None,
        completions: Sequence[Any] = (),
        *,
        log_metric: Callable[[str, float], None] | None = None,
        log_extra: Callable[[str, list[Any]], None] | None = None,
        **columns: Any,
    ) -> list[float]:
        """A reward for each completion. Raises `ValueError` on a fault of the data set, never of a completion."""
        rows = _rows(columns if prompts is None else {**columns, "prompt": prompts}, len(completions))
        audits = [self.audit(completion, row) for completion, row in zip(completions, rows, strict=True)]
        faults = {each.question: fault for each in audits if (fault := _fault(each))}
        if len(faults) > 1 and all(map(_fault, audits)):
            raise ValueError(f"no row of this batch can be graded: {next(iter(faults.values()))}")
        if log_metric and audits:
            splits = list(map(em_split, audits))
            for metric in METRICS:
                log_metric(f"{self.name}/{metric}", fmean(split[metric] for split in splits))
        if log_extra:
            log_extra(f"{self.name}/verdict", [each.reason or each.verdict for each in audits])
        return list(map(self.score, audits))

    def audit(self, completion: Any, row: Mapping[str, Any]) -> Audit:
        """The audit that a completion's reward comes from. Raises `ValueError` where the row lacks a column."""
        has = f"the data set has the columns {', '.join(row) or '(none)'}"
        if missing := set(self.columns.values()) - row.keys():
            raise ValueError(f"there is no column {min(missing)!r}; {has}")
        for task in self.tasks:
            load_task(task)  # A trainer's worker gets a copy of the reward, which does not run `__post_init__`.
        problem = problem_of(row, self.columns)
        if "answer" not in self.columns and not columns_of(row, "answer") and "problem" not in problem:
            raise ValueError(
                f"there is no gold answer and no formal `problem`; {has}. "
                'Name the gold, as in Reward(columns={"answer": "label"})'
            )
        return audit(
            with_opening(response_of(completion), sent_prompt(row)), **problem, thinking=self.thinking, strict=True
        )

    def score(self, result: Audit) -> float:
        """The reward for an audit. A row that cannot be graded gives 0, and a warning."""
        if fault := _fault(result):
            warnings.warn(f"quus gives 0 to a row that cannot be graded: {fault}", stacklevel=2)
            return 0.0
        if result.verdict == "wrong":
            return 0.0
        if result.verdict == "unverified" or _runs_on(result):
            return self._least
        if result.verdict == "consistent" and self._least < self.consistent and not (result.question or "").strip():
            warnings.warn(
                "without the question, quus cannot tell work from padding, and pays for neither", stacklevel=2
            )
            return self._least
        return 1.0 if result.verdict == "verified" else float(self.consistent)


def _rows(arguments: Mapping[str, Any], count: int) -> list[dict[str, Any]]:
    """The trainer passes its own state among the columns."""
    columns = {name: cells for name, cells in arguments.items() if hasattr(cells, "__len__")}
    for name, cells in columns.items():
        if isinstance(cells, str) or len(cells) != count:
            raise ValueError(f"`{name}` must be a list with an entry for each of the {count} completions")
    return [{name: cells[index] for name, cells in columns.items()} for index in range(count)]


def _fault(result: Audit) -> str | None:
    if result.correct is not None:
        return None
    cause = (result.note or result.reason) if result.verdict == "invalid" else "no gold answer"
    return f"{cause}, for the question {(result.question or '')[:80]!r}"


def _runs_on(result: Audit) -> bool:
    """Whether numbers stand after the end of the reply, where no step is read."""
    return any(part.kind == "run_on" and _DIGIT.search(result.response or "", part.start) for part in result.set_aside)
