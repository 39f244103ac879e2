"""Sequences of symbols as a form of answer."""

import re

from ....grammar.answers.forms import RESULT, VALUE, WEAK, Form, Mention
from ....grammar.document.unmarked import Unmarked
from ....grammar.traces.sequence_cues import SequenceCues
from ....grammar.traces.sequences import Written, find_sequences
from ...errors import InvalidRecordError
from ...formal.sequence_problem import SequenceProblem, spaced
from ...task import Attempt

_UNFINISHED = re.compile(r",? ?(?:[0-9a-z]|\.\.\.|…|→)[ .)\]]*+(?:\n|\Z)")


def sequences_in(problem: SequenceProblem, text: str) -> list[Written]:
    return find_sequences(text, problem.alphabet, problem.rules, empty="" in problem.values)


class Sequences(Form):
    def __init__(self, problem: SequenceProblem) -> None:
        super().__init__(look_back=12)
        self.problem = problem

    def mentions(self, text: str, start: int, end: int, *, latex: bool) -> list[Mention]:
        """`f(A B) = B A` and "A B becomes B A" are one mention each, of B A."""
        unmarked = Unmarked(text[start:end])
        found = sequences_in(self.problem, unmarked.text)
        if len(self.problem.values[-1]) > 1:
            found = [each for each in found if len(each.symbols) > 1] or found
        cues, mentions, first = SequenceCues(unmarked.text, self.problem.rules), [], 0
        for at, each in enumerate(found):
            following = found[at + 1] if at + 1 < len(found) else None
            role = cues.show(each, found[at - 1] if at else None, following).role
            if following and (role == "input" or cues.show(following, each, None).joint):
                continue
            is_short = len(each.symbols) == 1 < len(self.problem.values[-1])
            left, right = unmarked.origin(found[first].start, each.end)
            said = spaced(each.symbols) + " ..." * bool(_UNFINISHED.match(unmarked.text, each.end))
            weight = WEAK if is_short else RESULT if first < at else VALUE
            mentions.append(Mention(start + left, start + right, said, weight))
            first = at + 1
        return mentions


def confirm_gold(attempt: Attempt, problem: SequenceProblem) -> None:
    given, gold = attempt.answer, problem.values[-1]
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else "" if given is None else str(given).strip()
    if text and [each.symbols for each in sequences_in(problem, Unmarked(text).text)] != [gold]:
        raise InvalidRecordError("bad_answer", f"the problem's answer is {spaced(gold)[:80]}, not {text[:80]}")
