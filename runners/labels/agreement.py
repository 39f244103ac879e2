"""Another evaluator's labels beside what quus decided, step by step."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, get_args

from ...verifier import Audit
from ..audit.grouping import Spellings, group_of
from ..display.lifting_fields import departure_in_words
from .labelling import Standing, is_false, labels_of, planted_step, standings
from .opinions import Opinion
from .parts import Part, own_steps, parts_of
from .reasons import LeftOutError

_VERDICTS: tuple[tuple[Standing, bool], ...] = (("right", True), ("false", False), ("astray", False))
"""The standings that decide a step, each with whether it is to be accepted."""


@dataclass(slots=True)
class Agreement:
    """Of one response, or of many."""

    steps: Counter[tuple[Standing, bool]] = field(default_factory=Counter)
    """By what quus makes of a step, and whether the evaluator accepts it."""
    responses: Counter[str] = field(default_factory=Counter)
    conflicts: list[dict[str, Any]] = field(default_factory=list)
    datasets: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    _spellings: Spellings = field(default_factory=Spellings)

    def add(self, other: "Agreement") -> None:
        self.steps += other.steps
        self.responses += other.responses
        self.conflicts += other.conflicts
        for name, counts in other.datasets.items():
            self.datasets[self._spellings(name)].update(counts)

    def headline(self) -> dict[str, int]:
        agreed = sum(self.steps[standing, accepted] for standing, accepted in _VERDICTS)
        decided = agreed + sum(self.steps[standing, not accepted] for standing, accepted in _VERDICTS)
        firsts = {name: self.responses[name] for name in ("labelled", "same_first_error")}
        return {"agreed": agreed, "decided": decided, **firsts}

    def to_dict(self) -> dict[str, Any]:
        agreed, decided = map(self.headline().__getitem__, ("agreed", "decided"))
        return {
            "agreement": agreed / decided if decided else None,
            "agreed": agreed,
            "decided": decided,
            "steps": {
                standing: {"accepted": self.steps[standing, True], "rejected": self.steps[standing, False]}
                for standing in get_args(Standing)
            },
            "responses": {name: self.responses[name] for name in ("compared", "split", "labelled", "same_first_error")},
            "datasets": {name: dict(counts) for name, counts in sorted(self.datasets.items())},
            "conflicts": self.conflicts,
        }


def compare(audit: Audit, opinion: Opinion, separator: str | None) -> Agreement:
    """Raises `LeftOutError`."""
    parts = parts_of(audit, separator, opinion.steps)
    if (accepts := opinion.on(len(parts))) is None:
        raise LeftOutError("misaligned")
    result = Agreement()
    result.responses.update(compared=1, split=int(not (opinion.steps or own_steps(audit) or separator)))
    for index, (standing, accepted) in enumerate(zip(standings(audit, parts), accepts, strict=True)):
        if accepted is not None:
            result.steps[standing, accepted] += 1
        if accepted is not None and (standing, not accepted) in _VERDICTS:
            label = opinion.given[index] if opinion.given else opinion.first_error
            conflict = {"id": audit.id, "step": index, "text": parts[index].text, "label": label, "quus": standing}
            result.conflicts.append(conflict | _evidence(audit, parts, index, standing))
    with suppress(LeftOutError):
        labels = labels_of(audit, parts)
        theirs = accepts[: accepts.index(False) + 1] if False in accepts else accepts
        if None not in theirs[: len(labels)]:
            result.responses.update(labelled=1, same_first_error=int(theirs == labels))
    result.datasets[group_of(audit).name].update(result.headline())
    return result


def _evidence(audit: Audit, parts: Sequence[Part], index: int, standing: Standing) -> dict[str, Any]:
    claims = [claim for claim in parts[index].claims if standing != "false" or is_false(claim, audit)]
    if planted_step(audit, parts) is not None:
        ground = "the error was planted here" if standing == "false" else "it was generated without an error"
    elif standing == "astray" and audit.lifting:
        ground = f"it leaves the reference: {departure_in_words(audit.lifting)}"
    elif standing == "false":
        ground = "a claim in it is false"
    else:
        ground = "the response is verified" if audit.verdict == "verified" else "the work keeps to the reference so far"
    return {"ground": ground, "claims": [claim.to_dict() for claim in claims]}
