"""The answer that a trace gives. It is often a string in quotes, or only what the last call returns."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ....grammar.answers.commitment import CUT_OFF, Commitment, find_commitment
from ....grammar.answers.reading import plain, read_gold
from ....grammar.math.dialect import EXACT
from ....grammar.math.nodes import Number
from ....grammar.rules.nodes import Constant, Variable
from ....grammar.traces.nodes import RESULT, Claim, Shown, Unread
from ...formal.execution import as_text
from ...grading.answers import same_answer
from ...task import Attempt

_Items = Sequence[Shown | Claim | Unread]

_IN_A_BASE = re.compile(r"([0-9]+)\)?\}?(?:_\{?[0-9]{1,2}\}?|[₀-₉]{1,2})\}*")
_REGISTER_A = re.compile("^A:", re.MULTILINE)
_NAMED = re.compile(
    r"\b(?:sum|result|difference|product|divisor|gcd)\b(?: of [0-9,]++ and [0-9,]++)?[* ]*+(?:is\b|:|=)[\s*:`\"'$]*+"
    r"([0-9](?:[0-9,]*[0-9])?)(?=[*`\"'$]*+(?:[.!]?[*]*+\s*(?:\n|\Z)|[.!]\** |,? \(|, (?:which|and)\b))",
    re.IGNORECASE,
)
_CONCLUDES = re.compile(r"\b(?:so|thus|therefore|hence|actually|wait|instead|correct\w*|final\w*)\b|=", re.IGNORECASE)
_CHOICE = re.compile(r"\bor\b(?! \W?0\b)")
_CLOSING = 1_000


def graded(attempt: Attempt, gold: str, items: _Items) -> tuple[str | None, bool]:
    """The answer as stated, and whether it is the gold."""
    attempt = replace(attempt, commitment=_commitment(attempt, items))
    if not attempt.commitment.spans:
        return None, False
    start, end = attempt.commitment.spans[0][0], attempt.commitment.spans[-1][1]
    within = [item for item in items if item.end > start and item.start < end]
    if attempt.commitment.kind == "sentence" and within and isinstance(within[-1], Shown):
        return None, False
    is_choice = _CHOICE.search(attempt.document.text, start, end) is not None
    if not is_choice and (returned := _returned(within, is_marked=attempt.commitment.kind != "sentence")) is not None:
        return returned, returned == gold
    if not gold.lstrip("-").isdecimal():
        words = plain(attempt.document.text[start:end]).replace("'", " ").split()
        said = " ".join(words[-max(len(gold.split()), 1) :])
        return said or None, said == gold and not {"or", "not"} & set(words)
    stated = attempt.stated(EXACT)
    if stated is None:
        return None, False
    if len(stated.parts) < 2 and (in_base := _IN_A_BASE.fullmatch(stated.text.rpartition("=")[2].strip(" ("))):
        return stated.text, in_base[1] == gold
    value = stated.parts[0].sides[-1] if len(stated.parts) == 1 else None
    return value.text if isinstance(value, Number) else stated.text, same_answer(stated, read_gold(gold), "")


def _commitment(attempt: Attempt, items: _Items) -> Commitment:
    """In a trace `A:` opens a register and no answer, and "the sum is 712" outranks a remark after it."""
    commitment, document = attempt.commitment, attempt.document
    if commitment is not CUT_OFF and _REGISTER_A.search(document.text):
        commitment = find_commitment(replace(document, text=_REGISTER_A.sub("A=", document.text)))
    if commitment.kind != "sentence":
        return commitment
    start, end = commitment.spans[0]
    last_state = next((item.end for item in reversed(items) if isinstance(item, Shown) and item.end <= start), 0)
    for named in list(_NAMED.finditer(document.text, max(document.reply[0], last_state, start - _CLOSING), end))[-1:]:
        if not _CONCLUDES.search(document.text, named.end(), end):
            return Commitment((named.span(1),), "marked")
    return commitment


def _returned(items: _Items, *, is_marked: bool) -> str | None:
    """The general reader knows neither `return` nor strings, as in `"1" + "10" = "110"`."""
    claims = [item for item in items if isinstance(item, Claim)]
    if not claims or (claim := claims[0 if is_marked else -1]).mood not in ("asserted", "cited"):
        return None
    value = claim.sides[-1].expression
    if not isinstance(value, Constant):
        return None
    if claim.sides[0].expression == Variable(RESULT):
        return value.digits or as_text(value.value)
    # In `95 + 17 = 112, from "12"` the string is an aside.
    has_rival = any(len(getattr(each.sides[-1].expression, "digits", "")) > 1 for each in claims)
    is_chosen = bool(claim.relations) if is_marked else not has_rival
    return value.value if isinstance(value.value, str) and len(value.value) > 1 and is_chosen else None
