"""Composition by rewriting a sequence of symbols. An adequate derivation shows the result of every operation."""

from dataclasses import replace

from ....grammar.document.unmarked import Unmarked
from ....grammar.limits import MAX_CHARACTERS, LimitError
from ....grammar.traces.sequence_cues import SequenceCues, Shown
from ....grammar.traces.sequences import Written
from ...checker.page import Page
from ...checker.proof import Line
from ...checker.tasks.sequences import UNCHANGED, Rewriting, parts_explained
from ...formal.sequence_problem import SequenceProblem, is_sequence_problem, read_problem, spaced
from ...formal.sequence_rules import Rule
from ...records import Step
from ...search.arithmetic import Arithmetic
from ...task import Assessment, Attempt
from .sequence_form import Sequences, confirm_gold, sequences_in
from .sequence_ledger import Ledger
from .sequence_trace import Trace

__all__ = ["assess", "is_sequence_problem"]

_MAX_UNMET = 20
_REACH = 600


def assess(attempt: Attempt) -> Assessment:
    problem = read_problem(attempt.problem)
    gold = spaced(problem.values[-1])
    confirm_gold(attempt, problem)
    if len(attempt.response) > MAX_CHARACTERS:
        raise LimitError("MAX_CHARACTERS", MAX_CHARACTERS)
    attempt.limit_length(len(problem.order) + sum(map(len, problem.values)) // 10)
    stated, text = attempt.stated(Sequences(problem)), attempt.work_with_keys()
    unmarked = Unmarked(text)
    ledger = _placed(Page(text), unmarked, problem)
    spans = [unmarked.origin(step.start, step.end) for step in ledger.steps]
    steps = [replace(step, start=start, end=end) for step, (start, end) in zip(ledger.steps, spans, strict=True)]
    lines = [Line(*unmarked.origin(line.start, line.end), line.rule, witness=line.witness) for line in ledger.lines]
    arithmetic = Arithmetic(text, spans)
    missing = [level for level in range(1, len(problem.values)) if level not in ledger.done]
    written = stated.text if stated and stated.mentions and not stated.text.endswith("...") else None
    return Assessment(
        written == gold,
        written,
        tuple(sorted([*steps, *arithmetic.steps], key=lambda step: step.start)),
        tuple(f"the result of operation {level} ({problem.order[level - 1]})" for level in missing[:_MAX_UNMET]),
        gold=gold,
        propose=lambda: arithmetic.proposal(Rewriting(problem), lines, steps),
    )


def _placed(page: Page, unmarked: Unmarked, problem: SequenceProblem) -> Ledger:
    text = unmarked.text
    found, cues, ledger = sequences_in(problem, text), SequenceCues(text, problem.rules), Ledger(problem, text)
    trace, index = Trace(ledger), 0
    previous: Written | None = None
    while index < len(found):
        written, following, beyond = [*found[index : index + 3], None, None][:3]
        shown = cues.show(found[index], previous, following)
        gap = max(shown.written.start - _REACH, previous.end if previous else 0), shown.written.start
        unchanged = UNCHANGED.search(text, *gap)
        if unchanged and (shown.role == "input" or not ledger.follows(ledger.level, shown.written.symbols)):
            trace.take_unchanged(unchanged.span(), cues.names_in(text[slice(*gap)]))
        spans = [unmarked.origin(each.start, each.end) for each in found[index : index + 2]]
        if count := max([parts_explained(page, spans, *each) for each in _at_hand(text, shown, ledger)], default=0):
            start, end = shown.written.start, found[index + count - 1].end
            ledger.steps.append(Step(start, end, "proved", "part", text[start:end][:_REACH]))
            ledger.lines.append(Line(start, end, "part", witness=spans))
        elif _is_part(shown, ledger):
            ledger.record(shown, "undecided", "part", note="the operation gives no cause to mention these symbols")
        else:
            trace.take(shown, cues.show(following, written, beyond) if following else None)
            previous = written
        index += count or 1
    return ledger


def _is_part(shown: Shown, ledger: Ledger) -> bool:
    """Whether the symbols are too few to be meant as a whole value."""
    symbols, level = shown.written.symbols, ledger.level
    after = ledger.after(level) if level < ledger.last else ledger.value(level)
    is_short = len(symbols) < min(len(ledger.value(level)), len(after), 3)
    return is_short and not shown.calls and not ledger.is_known(symbols)


def _at_hand(text: str, shown: Shown, ledger: Ledger) -> list[tuple[Rule, str]]:
    """The rules that some symbols may be a remark about, each with its input. One that is only restated has none."""
    symbols, level, rules = shown.written.symbols, ledger.level, ledger.problem.rules
    is_at_hand = ledger.holds(level, symbols) or ledger.follows(level, symbols)
    is_plainly_whole = len(symbols) > 2 or shown.role == "output" or bool(shown.calls)
    may_be_rest = level < ledger.last and len(symbols) < len(ledger.value(level))
    if is_plainly_whole and (is_at_hand or (ledger.is_known(symbols) and not may_be_rest)):
        return []
    # On the line of a result, a remark may still be about the operation that gave it.
    latest = next((step.rule for step in ledger.steps[:-9:-1] if step.rule != "part"), None)
    trails = latest == "transition" and level > 0
    trails = trails and "\n" not in shown.lead and {*shown.names} <= {ledger.order[level - 1]}
    applied = [(ledger.rule(at), ledger.value(at)) for at in (level - 1,) * trails + (level,) if at < ledger.last]
    if ledger.done and level < ledger.last:
        return applied
    line = text[max(0, shown.written.start - 200) : shown.written.start].rpartition("\n")[2]
    named = [name for name in shown.names[-1:] if name in line and name != ledger.name_after(level)]
    restated = [(rules[name], "") for name in named or rules if rules[name].words]
    return restated if named and restated else applied + restated
