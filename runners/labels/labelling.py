"""What an audit shows about each step of its response, and the labels that may be given on that ground."""

import re
from collections.abc import Sequence
from typing import Literal

from ...grammar.answers.mathematics import Mathematics
from ...grammar.document.code import code_lines
from ...verifier import Audit
from ...verifier.records import Step
from ...verifier.task import Attempt
from .parts import Part, extra_of, has_option, own_steps, response_of
from .reasons import LeftOutError

Standing = Literal["right", "false", "astray", "true", "unknown"]
"""`right` is part of a proof, or of an opening that keeps to the reference. `astray` has a confident error of
method. `true` has true claims, and no more."""

_SOUND = ("proved", "assumed")
# The rules that hold a claim against a formal problem. Any other may prove arithmetic that is beside the point.
_BY_THE_PROBLEM = ("given", "column", "carry_in", "carry_out", "digit", "assembly", "transition", "coordinate", "bound")
_GIVEN = r"(?:\A|answer(?: is)?|boxed)\W{0,9}(?:text\W)?(ANSWER)(?! ?[-+*/×÷=]|\w|[.,][0-9])"


def is_false(claim: Step, audit: Audit) -> bool:
    if audit.reason == "truncated" and not response_of(audit)[claim.end : claim.end + 20].strip(" .,/"):
        return False  # It may have lost its last digits.
    return claim.status == "refuted" or (claim.status == "retracted" and has_option(audit, "strict"))


def is_trusted(audit: Audit, *, lenient: bool) -> bool:
    return audit.verdict == "verified" or (lenient and audit.verdict == "consistent" and is_correct(audit) is True)


def is_correct(audit: Audit) -> bool | None:
    """ProcessBench has no gold answers, but says whether each final answer is right."""
    correct = extra_of(audit).get("final_answer_correct") if audit.correct is None else audit.correct
    return correct if isinstance(correct, bool) else None


def standings(audit: Audit, parts: Sequence[Part], *, lenient: bool = False) -> list[Standing]:
    """With `lenient`, true work counts as right whether or not it matches a reference. Raises `LeftOutError`."""
    checked = _checked_standings(audit, parts, lenient)
    if (planted := planted_step(audit, parts)) is None:
        return checked
    # The generator knows where it put the error, even where the checker cannot tell. The checker may still object.
    sound = len(parts) if planted < 0 else planted
    if "false" in checked[:sound] or audit.verdict == ("wrong" if planted < 0 else "verified"):
        raise LeftOutError("planted_conflict")
    return ["right" if index < sound else "false" if index == sound else "true" for index in range(len(parts))]


def planted_step(audit: Audit, parts: Sequence[Part]) -> int | None:
    """What `quus generate --planted` wrote, if the parts are the steps that it counts."""
    planted = extra_of(audit).get("planted_step")
    is_index = type(planted) is int and -1 <= planted < len(parts)
    return planted if is_index and own_steps(audit) == [part.text for part in parts] else None


def _checked_standings(audit: Audit, parts: Sequence[Part], lenient: bool) -> list[Standing]:
    flaw = next((claim for claim in audit.steps if claim.status not in _SOUND), None)
    is_whole = flaw is None and is_trusted(audit, lenient=lenient)
    length = len(response_of(audit))
    end = length if flaw is None else flaw.end if is_false(flaw, audit) else flaw.start
    answered = _answer_start(audit) if audit.correct is False else length
    astray = error_of_method(audit)
    if not lenient and not is_whole:
        programs = (start for start, _ in code_lines(response_of(audit)))  # No audit reads them.
        end = min(end, astray[1] if astray else _matched_length(audit, end), *programs)
    # Prose is not checked, so it is right only if it leads up to a right calculation.
    last = max((claim.end for claim in audit.steps if claim.status != "assumed" and claim.end <= end), default=0)

    def standing(part: Part) -> Standing:
        if any(is_false(claim, audit) for claim in part.claims):
            return "false"
        if astray and part.start < astray[1] <= part.end:
            return "astray"
        if not part.is_audited or any(claim.status not in _SOUND for claim in part.claims):
            return "unknown"
        if is_whole or (part.start < last and part.end <= min(end, answered, astray[0] if astray else end)):
            return "right"
        return "true" if any(claim.status == "proved" for claim in part.claims) else "unknown"

    return list(map(standing, parts))


def error_of_method(audit: Audit) -> tuple[int, int] | None:
    """The span of a departure that is sure enough for a label, and is no false step."""
    lifting = audit.lifting
    is_sure = lifting and lifting.confidence == "high" and lifting.cause != "false_step"
    return lifting.departure if lifting and is_sure and audit.reason == "wrong_answer" else None


def _answer_start(audit: Audit) -> int:
    """Where the final answer is first given. Some responses open with it."""
    response = response_of(audit)
    answer = Attempt.behind(audit).stated(Mathematics())
    starts = [answer.span[0]] if answer else []
    if stated := re.escape(str(audit.stated or "")[:100]):
        given = re.search(_GIVEN.replace("ANSWER", stated), response, re.IGNORECASE)
        starts += [given.start(1)] if given else []
    return min(starts, default=len(response))


def _matched_length(audit: Audit, sound_length: int) -> int:
    """How much of the response keeps to its reference, or to its formal problem."""
    if (task := str(audit.task).strip().lower()) == "formula":
        return 0  # Only its answer is held against the story.
    if task != "math":
        # With nothing unmet, the work takes the problem's own route, slip and all.
        free = (claim.start for claim in audit.steps if claim.status != "assumed" and claim.rule not in _BY_THE_PROBLEM)
        return next(free, sound_length) if audit.unmet else sound_length
    if audit.lifting is None or audit.lifting.matched is None:
        return 0
    # A story's wrong answer must be explained by a slip in the right calculation, or the wrong turn may be in prose.
    is_explained = audit.lifting.matched >= sound_length
    is_story = audit.lifting.source in ("solution", "formula")
    return audit.lifting.matched if audit.correct or is_explained or not is_story else 0


def labels_of(audit: Audit, parts: Sequence[Part], *, lenient: bool = False) -> list[bool]:
    """True for every step, or for those before the first error and then one False. Raises `LeftOutError`."""
    found = standings(audit, parts, lenient=lenient)
    count = next((index for index, standing in enumerate(found) if standing != "right"), len(found))
    if found[count : count + 1] in (["false"], ["astray"]):
        return [True] * count + [False]
    if found and count == len(found) and (is_trusted(audit, lenient=lenient) or planted_step(audit, parts) == -1):
        return [True] * count
    if any(is_false(claim, audit) for claim in audit.steps):
        raise LeftOutError("unsure_prefix")
    if any(claim.status == "retracted" for claim in audit.steps):
        raise LeftOutError("retracted")
    if is_trusted(audit, lenient=lenient):
        raise LeftOutError("unaudited")
    raise LeftOutError("error_not_found" if audit.reason == "wrong_answer" else why_untrusted(audit))


def lone_negative(audit: Audit, parts: Sequence[Part]) -> int | None:
    """With no reference, nothing shows a step to be right. The first false one that the answer rests on is wrong."""
    if audit.lifting and audit.lifting.reference:
        return None
    is_negative = (any(is_false(claim, audit) and claim.used is not False for claim in part.claims) for part in parts)
    return next((index for index, found in enumerate(is_negative) if found), None)


def flaw_of(audit: Audit) -> str | None:
    """Only what is shown to be wrong. Unread, unfinished or unanswered work may be sound."""
    if false := [claim for claim in audit.steps if is_false(claim, audit)]:
        return "false_step" if any(claim.used is not False for claim in false) else "false_side_step"
    return "wrong_answer" if audit.reason == "wrong_answer" else None


def why_untrusted(audit: Audit) -> str:
    return "no_gold" if audit.verdict == "consistent" and audit.correct is None else str(audit.reason)
