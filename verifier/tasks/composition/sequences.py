"""Composition by rewriting a sequence of symbols. An adequate derivation shows the result of every operation."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ....grammar.document.spans import blanked
from ....grammar.document.unmarked import Unmarked
from ....grammar.limits import MAX_CHARACTERS, LimitError
from ....grammar.traces.sequence_cues import SequenceCues, Shown, says_unchanged
from ....grammar.traces.sequences import Written
from ...formal.sequence_problem import SequenceProblem, is_sequence_problem, read_problem, spaced
from ...records import Step
from ...steps.exact.walker import Walker
from ...task import Assessment, Attempt
from .sequence_form import Sequences, confirm_gold
from .sequence_ledger import Ledger
from .sequence_parts import Operation, parts_explained
from .sequence_trace import Trace

__all__ = ["assess", "is_sequence_problem"]

_CALCULATION = re.compile(r"(?<![\w.])[0-9(][0-9.() ]*+(?:[-+*/×÷=] *+[0-9(][0-9.() ]*+)++")
_LENGTH = re.compile(r"(?<!first )(?<!last )\b([0-9]{1,6}) (?:symbols|letters|elements)\b")
_MAX_UNMET = 20
_REACH = 600


def assess(attempt: Attempt) -> Assessment:
    problem = read_problem(attempt.problem)
    gold = problem.values[-1]
    confirm_gold(attempt, problem)
    if len(attempt.response) > MAX_CHARACTERS:
        raise LimitError("MAX_CHARACTERS", MAX_CHARACTERS)
    attempt.limit_length(len(problem.order) + sum(map(len, problem.values)) // 10)
    stated = attempt.stated(Sequences(problem))
    steps, done = _checked(Unmarked(attempt.work_with_keys()), attempt, problem)
    missing = [level for level in range(1, len(problem.values)) if level not in done]
    unmet = tuple(f"the result of operation {level} ({problem.order[level - 1]})" for level in missing[:_MAX_UNMET])
    written = stated.text if stated and stated.mentions and not stated.text.endswith("...") else None
    return Assessment(written == spaced(gold), written, tuple(steps), unmet, gold=spaced(gold))


def _checked(unmarked: Unmarked, attempt: Attempt, problem: SequenceProblem) -> tuple[list[Step], set[int]]:
    text = unmarked.text
    found, cues, ledger = problem.sequences_in(text), SequenceCues(text, problem.rules), Ledger(problem, text)
    trace = Trace(ledger)
    previous: Written | None = None
    index = 0
    while index < len(found):
        written, following, beyond = [*found[index : index + 3], None, None][:3]
        shown = cues.show(found[index], previous, following)
        gap = text[max(shown.written.start - _REACH, previous.end if previous else 0) : shown.written.start]
        if says_unchanged(gap) and (shown.role == "input" or not ledger.follows(ledger.level, shown.written.symbols)):
            trace.take_unchanged(cues.names_in(gap))
        if count := _remark(text, shown, following, ledger):
            start, end = shown.written.start, found[index + count - 1].end
            ledger.steps.append(Step(start, end, "proved", "part", text[start:end][:_REACH]))
        elif _is_part(shown, ledger):
            ledger.record(shown, "undecided", "part", note="the operation gives no cause to mention these symbols")
        else:
            trace.take(shown, cues.show(following, written, beyond) if following else None)
            previous = written
        index += count or 1
    steps = sorted([*ledger.steps, *_about_numbers(text, attempt, problem)], key=lambda step: step.start)
    spans = [unmarked.origin(step.start, step.end) for step in steps]
    return [replace(step, start=start, end=end) for step, (start, end) in zip(steps, spans, strict=True)], ledger.done


def _is_part(shown: Shown, ledger: Ledger) -> bool:
    """Whether the symbols are too few to be meant as a whole value."""
    symbols, level = shown.written.symbols, ledger.level
    after = ledger.operation(level).after if level < ledger.last else ledger.value(level)
    is_short = len(symbols) < min(len(ledger.value(level)), len(after), 3)
    return is_short and not shown.calls and not ledger.is_known(symbols)


def _remark(text: str, shown: Shown, following: Written | None, ledger: Ledger) -> int:
    """How many sequences make a true remark about a part of the operation at hand, or restate a rule."""
    symbols, level, rules = shown.written.symbols, ledger.level, ledger.problem.rules
    is_at_hand = ledger.holds(level, symbols) or ledger.follows(level, symbols)
    is_plainly_whole = len(symbols) > 2 or shown.role == "output" or bool(shown.calls)
    may_be_rest = level < ledger.last and len(symbols) < len(ledger.value(level))
    if is_plainly_whole and (is_at_hand or (ledger.is_known(symbols) and not may_be_rest)):
        return 0
    # On the line of a result, a remark may still be about the operation that gave it.
    latest = next((step.rule for step in ledger.steps[:-9:-1] if step.rule != "part"), None)
    trails = latest == "transition" and level > 0 and "\n" not in shown.lead and not shown.names
    operations = [ledger.operation(at) for at in (level - 1,) * trails + (level,) if at < ledger.last]
    if not ledger.done or level == ledger.last:
        line = text[max(0, shown.written.start - 200) : shown.written.start].rpartition("\n")[2]
        named = [name for name in shown.names[-1:] if name in line and name != ledger.name_after(level)]
        defined = [Operation(rules[name], "", "") for name in named or rules if rules[name].words]
        operations = defined if named and defined else operations + defined
    return max((parts_explained(text, shown.written, following, each) for each in operations), default=0)


def _about_numbers(text: str, attempt: Attempt, problem: SequenceProblem) -> Iterator[Step]:
    """Arithmetic about places, and the lengths of sequences."""
    lengths = {2, *(length + spare for length in map(len, problem.values) for spare in (0, -1, -2))}
    for claim in _LENGTH.finditer(text):
        if int(claim[1]) not in lengths:
            yield Step(*claim.span(), "undecided", "part", claim[0], note="no sequence of the problem is that long")
    found = [each.span() for each in _CALCULATION.finditer(text) if "=" in each[0] and re.search("[-+*/×÷]", each[0])]
    if found:
        prose = [(before[1], after[0]) for before, after in pairwise([(0, 0), *found, (len(text), len(text))])]
        yield from (each.step() for each in Walker(blanked(text, prose), attempt).run())
