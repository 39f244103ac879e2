"""All that a summary needs of an audit. It is JSON data."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ...verifier import Audit, Step
from ..display.terminal import as_text
from ..files.logs.scores import compared_scores
from .grouping import group_of
from .identity import answer_key, presentation_of, sample_key

MAX_ROWS = 1000
"""Models, pairs of model and task, and scores that are counted apart. Any more are counted together."""

OTHERS = "(others)"
RIGHT = "right"


class Finding(NamedTuple):
    model: str
    group: str
    kind: str
    """What `group` is: a task, a data set, or the fields of `--by`."""
    invalid: bool
    outcome: str
    """For an invalid audit, its reason."""
    graded: bool = False
    formal: bool = False
    measures: Sequence[tuple[str, bool]] = ()
    scores: Sequence[tuple[str, bool, bool]] = ()
    """The name of each of a log's own scores, what it says, and what quus says."""
    unread_thinking: bool = False
    rests_on_false_step: bool | None = None
    prompt: str = ""
    """The same for every sample of one prompt."""
    vote: str = ""
    """`RIGHT`, or the wrong answer; empty where there is none."""
    instance: str = ""
    """The same for every presentation of one generated problem."""
    presentation: str = ""


def has_room(rows: Mapping[Any, Any], key: object) -> bool:
    return key in rows or len(rows) < MAX_ROWS


def finding_of(audit: Audit, by: Sequence[str] = ()) -> Finding:
    if audit.verdict == "invalid":
        return Finding(model_name(audit), *group_of(audit, by), True, as_text(audit.reason))
    # An audit read back from a file may hold anything.
    measures = audit.measures if isinstance(audit.measures, Mapping) else {}
    return Finding(
        model_name(audit),
        *group_of(audit, by),
        False,
        outcome(audit),
        audit.correct is not None,
        is_formal(audit),
        tuple((name, is_met is True) for name, is_met in measures.items()),
        tuple((score.name, score.theirs, score.ours) for score in compared_scores(audit)),
        any(part.kind == "thinking" for part in audit.set_aside),
        rests_on_false_step(audit),
        sample_key(audit),
        RIGHT if audit.correct else answer_key(audit),
        *presentation_of(audit),
    )


def false_steps(audit: Audit) -> list[Step]:
    """Those that count against the response. A retracted one does so only under --strict, as its reason then shows."""
    refuted = [step for step in audit.steps if step.status == "refuted"]
    return refuted or [step for step in audit.steps if step.status == "retracted" and audit.reason == "false_step"]


def rests_on_false_step(audit: Audit) -> bool | None:
    """False if every false step is in a side check. None if there is none, or the audit is too old to say."""
    uses = [step.used for step in false_steps(audit)]
    return True if True in uses else False if uses and all(used is False for used in uses) else None


def outcome(audit: Audit) -> str:
    """A valid audit's verdict or, for `unverified` and `wrong`, its reason."""
    return audit.verdict if audit.verdict in ("verified", "consistent") else str(audit.reason)


def is_formal(audit: Audit) -> bool:
    """Whether the problem had a formal statement or a usable reference, without which nothing can be `verified`."""
    has_reference = audit.lifting is not None and audit.lifting.reference is not None
    return audit.task != "math" or has_reference or audit.verdict == "verified" or audit.reason == "other_method"


def model_name(audit: Audit) -> str:
    return "(no model)" if audit.model is None else as_text(audit.model)
