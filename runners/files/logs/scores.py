"""A log's own scores, beside what quus found."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from ....verifier import Audit
from .entries import mapping

_OF_THE_ANSWER = re.compile(
    r"(?:is_?|final_?answer_?|answer_?)?correct|exact_?match|em|acc|accuracy|score|(?:correctness_)?math_verify"
    r"|correctness|extractive_match|qem",
    re.IGNORECASE,
)
# Inspect writes C, I and N for correct, incorrect and no answer. A table's cell is text.
_WORDS = dict.fromkeys(("c", "correct", "true", "yes", "1", "1.0"), True) | dict.fromkeys(
    ("i", "n", "incorrect", "false", "no", "0", "0.0"), False
)


class Score(NamedTuple):
    name: str
    theirs: bool
    ours: bool
    read: Any = None
    """The answer as the log's scorer read it."""

    @property
    def disputed(self) -> bool:
        return self.theirs != self.ours


def is_of_the_answer(name: str) -> bool:
    """Whether a score of this name says if the final answer is right."""
    return _OF_THE_ANSWER.fullmatch(name) is not None


def compared_scores(audit: Audit) -> list[Score]:
    """Each right-or-wrong score in `extra`, where quus has decided the same thing."""
    extra = audit.extra
    if not extra or not isinstance(extra, Mapping) or audit.verdict == "invalid":
        return []
    scores = [
        Score(name, theirs, audit.correct, read)
        for name, value, read in _answer_scores(extra)
        if audit.correct is not None and (theirs := _as_verdict(value)) is not None
    ]
    # ProcessBench's label is the first wrong step, or -1. Where quus finds none, the error may be one of method.
    if isinstance(extra.get("steps"), list) and re.fullmatch(r"-1|\d+", label := str(extra.get("label"))):
        refuted = any(step.status == "refuted" for step in audit.steps)
        if refuted or audit.verdict == "verified":
            scores.append(Score("label (all steps)", label == "-1", not refuted))
    return scores


def _answer_scores(extra: Mapping[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    scorers = extra.get("scores")
    if not isinstance(scorers, dict) or not all(isinstance(score, dict) for score in scorers.values()):
        yield from ((name, value, None) for name, value in extra.items() if _OF_THE_ANSWER.fullmatch(name))
        return
    for name, score in scorers.items():
        value, read = score.get("value"), score.get("answer")
        metric, comma, _ = name.partition(",")
        # The harness's metrics include such as BLEU, which may be 0 for a right answer.
        if not comma or _OF_THE_ANSWER.fullmatch(metric):
            yield name, value, read
        yield from (
            (f"{name}/{key}", each, read) for key, each in mapping(value).items() if _OF_THE_ANSWER.fullmatch(key)
        )


def _as_verdict(value: Any) -> bool | None:
    """None for partial credit, and for anything else that says neither right nor wrong."""
    if isinstance(value, int | float | Decimal):
        return bool(value) if value in (0, 1) else None
    return _WORDS.get(value.strip().lower()) if isinstance(value, str) else None
