"""One audit as the numbers whose means are EM and its split, for tools that do their own averaging."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Inspect's entry point needs the names without the checker.
    from ...verifier import Audit

_REASONS = ("false_step", "undecided", "incomplete", "wrong_answer", "no_answer", "truncated")
METRICS = ("em", "verified_em", "consistent", *_REASONS)


def em_split(audit: "Audit") -> dict[str, float]:
    """Each of `METRICS` as 0 or 1. Those after `em` add up to 1, for a valid record."""
    verdicts = [audit.correct is True, audit.verdict == "verified", audit.verdict == "consistent"]
    return dict(zip(METRICS, map(float, verdicts + [audit.reason == each for each in _REASONS]), strict=True))
