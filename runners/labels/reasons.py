"""Why a response is left out of an export or of a comparison."""

from collections import Counter

REASONS = {
    "invalid": "the record is unusable",
    "no_question": "there is no question to be the prompt",
    "no_gold": "there is no gold answer to grade the response by",
    "steps_not_found": "the given steps are not in the response",
    "no_reference": "no step is false, but there is no reference to prove the steps against",
    "other_method": "no step is false, but the work was not shown to match the reference",
    "undecided": "a step could not be read or decided",
    "incomplete": "the work does not establish the answer",
    "false_step": "a step is false",
    "wrong_answer": "the answer is wrong",
    "no_answer": "no answer is stated",
    "truncated": "the response was cut off",
    "error_not_found": "the answer is wrong, but no step is false or surely an error of method",
    "unsure_prefix": "a step is false, but an earlier one is not known to be right",
    "retracted": "a slip was made and then mended",
    "unaudited": "the record's own steps take in thinking or run-on that was not audited",
    "planted_conflict": "the audit contradicts the record's planted_step",
    "no_verified": "it is flawed, and its problem has no verified response",
    "no_flawed": "it is verified, and its problem has no flawed response left for it",
    "repeated": "its problem already has this very response",
    "no_labels": "no labels were found for the response",
    "no_response": "no response was found for the row of labels",
    "bad_labels": "the labels could not be read",
    "ambiguous": "several responses, or several rows of labels, have this id",
    "misaligned": "the labels are for another number of steps; see --step-separator",
}


class LeftOutError(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


def listed(left_out: Counter[str]) -> list[str]:
    """The lines that say how many were left out, and why."""
    width = len(f"{max(left_out.values(), default=0):,}")
    lines = [f"  {count:>{width},} {why}: {REASONS.get(why, why)}" for why, count in (+left_out).most_common()]
    return [f"Left out {left_out.total():,}:", *lines] if lines else []


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
