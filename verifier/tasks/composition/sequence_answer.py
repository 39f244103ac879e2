"""Reads the sequence that a response gives as its answer, and the one that a record gives as the gold."""

import re

from ....grammar.answers.commitment import find_commitment
from ....grammar.document.document import Document
from ....grammar.document.unmarked import Unmarked
from ....grammar.traces.sequence_cues import SequenceCues
from ....grammar.traces.sequences import Written
from ...formal.sequence_problem import SequenceProblem, spaced
from ...task import Attempt, InvalidRecordError

_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_DENIAL = re.compile(r"(?:\bnot|n['’]t|≠)(?: be)?[ (\[]*\Z")
_UNFINISHED = re.compile(r"[ )\]]*+\?|,? ?(?:[0-9a-z]|\.\.\.|…|→)[ .)\]]*+(?:\n|\Z)")
_ALTERNATIVE = re.compile(r"[\s,)\]]*(?:or\b|and\b|/)(?: \w+){0,2}?[\s(\[]*")


def confirm_gold(attempt: Attempt, problem: SequenceProblem) -> None:
    given, gold = attempt.answer, problem.values[-1]
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else "" if given is None else str(given).strip()
    if text and [each.symbols for each in problem.sequences_in(Unmarked(text).text)] != [gold]:
        raise InvalidRecordError("bad_answer", f"the problem's answer is {spaced(gold)[:80]}, not {text[:80]}")


def stated_answers(attempt: Attempt, whole_text: str, problem: SequenceProblem) -> list[str] | None:
    """The answer, or each of several that the response offers. Where none is marked, it is the last sequence."""
    document, commitment = attempt.document, attempt.commitment
    if not commitment.spans:
        return None
    is_marked = commitment.kind != "sentence"
    start, end = document.answer_field or document.reply
    if is_marked:
        start, end = commitment.spans[0][0], commitment.spans[-1][1]
    text = Unmarked(whole_text[start:end]).text
    if commitment.kind == "marked" and not problem.sequences_in(text):  # It stands in a block below.
        text = Unmarked(whole_text[start : min(document.reply[1], end + 20 + 4 * len(problem.values[-1]))]).text
    found = problem.sequences_in(text)
    if len(problem.values[-1]) > 1:
        found = [each for each in found if len(each.symbols) > 1] or found
    if not found:
        return None
    index = _end_of_chain(text, found, problem) if is_marked else len(found) - 1
    chosen = found[index]
    opening = max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, chosen.start)), default=0)
    if _UNFINISHED.match(text, chosen.end) or _DENIAL.search(text, max(opening, chosen.start - 20), chosen.start):
        return None
    if not is_marked and not find_commitment(Document(text, (), (opening, len(text)))).spans:
        return None
    in_boxes = len(commitment.spans) > 1
    return [
        each.symbols
        for each in found[max(0, index - 1) : index + 2]
        if each is chosen or (each.symbols != chosen.symbols and (in_boxes or _are_alternatives(text, each, chosen)))
    ]


def _are_alternatives(text: str, one: Written, other: Written) -> bool:
    return _ALTERNATIVE.fullmatch(text, min(one.end, other.end), max(one.start, other.start)) is not None


def _end_of_chain(text: str, found: list[Written], problem: SequenceProblem) -> int:
    """In `f(A B) = B A` and "f applied to A B is B A" the answer is the last; in "B A, from A B" the first."""
    cues, index = SequenceCues(text, problem.rules), 0
    while index + 1 < len(found):
        this = cues.show(found[index], found[index - 1] if index else None, found[index + 1])
        if this.role != "input" and not cues.show(found[index + 1], found[index], None).joint:
            break
        index += 1
    return index
