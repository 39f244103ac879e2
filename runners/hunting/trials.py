"""Every call of the model goes through here, so that none is repeated and none is past the budget."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ...generators import Instance
from ...generators.core.drafts import RequestError
from ...verifier import Audit
from .target import Outcome, Target

Ask = Callable[[Sequence[Instance]], Iterable[Audit]]
"""Has a model answer some problems, and gives their audits in any order."""

Part = Literal["search", "shrink", "measure", "diagnose"]

_MOST_WASTED = 100
"""Draws in a row that give no new problem, after which a size is taken to have none."""
_MOST_REFUSED = 5
"""Draws at a size that gives no problem at all."""


@dataclass(frozen=True, slots=True)
class Trial:
    instance: Instance
    audit: Audit
    outcome: Outcome
    part: Part

    @property
    def size(self) -> int:
        return int(self.instance.extra["size"])

    @property
    def presentation(self) -> str | None:
        return self.instance.extra.get("presentation")


@dataclass(slots=True)
class Stream:
    """The keyed problems of one size, as far as they have been drawn."""

    drawn: int = 0
    repeats: int = 0
    refused: int = 0
    refusal: str | None = None
    """Why the generator last made no problem."""


class Trials:
    def __init__(self, target: Target, ask: Ask) -> None:
        self.target, self._ask = target, ask
        self.by_prompt: dict[str, Trial] = {}
        self.streams: defaultdict[int, Stream] = defaultdict(Stream)
        self.tallies: defaultdict[int, Counter[Outcome]] = defaultdict(Counter)
        """By size, of the uniform samples alone."""
        self.failures: list[Trial] = []

    @property
    def calls(self) -> int:
        return len(self.by_prompt)

    def sample(self, size: int, count: int, part: Part) -> list[Trial]:
        """Asks the next uniform problems that are new. They are fewer where the size or the budget runs out."""
        count = min(count, self.target.budget - self.calls)
        stream, fresh, wasted = self.streams[size], dict[str, Instance](), 0
        while len(fresh) < count and wasted < _MOST_WASTED and not stream.drawn == stream.refused >= _MOST_REFUSED:
            stream.drawn += 1
            wasted += 1
            try:
                instance = self.target.keyed(size, stream.drawn - 1)
            except RequestError as error:
                stream.refused, stream.refusal = stream.refused + 1, str(error)
                continue
            if instance.question in self.by_prompt or instance.question in fresh:
                stream.repeats += 1
            else:
                fresh[instance.question], wasted = instance, 0
        trials = self._asked(list(fresh.values()), part)
        self.tallies[size].update(trial.outcome for trial in trials)
        return trials

    def attempt(self, instance: Instance, *, reserve: int) -> Trial | None:
        """Of a problem that shrinking proposes. None where it is new, and only `reserve` calls are left."""
        if instance.question not in self.by_prompt and self.calls + reserve < self.target.budget:
            about = (self.target.task.name, instance.extra["variant"], f"s{self.target.seed}", f"call{self.calls + 1}")
            self._asked([replace(instance, id="-".join(filter(None, about)))], "shrink")
        return self.by_prompt.get(instance.question)

    def _asked(self, instances: list[Instance], part: Part) -> list[Trial]:
        instances = [replace(each, extra={**each.extra, "suite": "hunt", "part": part}) for each in instances]
        audits = {audit.id: audit for audit in self._ask(instances)} if instances else {}
        # In the order asked, so that a hunt does not depend on which reply comes first.
        trials = [Trial(each, audits[each.id], self.target.outcome(audits[each.id]), part) for each in instances]
        self.by_prompt.update((trial.instance.question, trial) for trial in trials)
        self.failures += [trial for trial in trials if trial.outcome == "failed"]
        return trials
