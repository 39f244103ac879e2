"""Composition by rewriting a sequence of symbols. An adequate derivation shows the result of every operation."""

import re
from dataclasses import replace

from ...grammar.commitment import find_commitment
from ...grammar.envelope import Envelope, blanked
from ...grammar.fields import with_keys
from ...grammar.limits import MAX_CHARACTERS, LimitError
from ...grammar.sequence_cues import SequenceCues, Shown, says_unchanged
from ...grammar.sequences import Written, find_sequences
from ...grammar.unmarked import Unmarked
from ..records import Step
from ..tasks import Assessment, Attempt, InvalidRecordError
from .sequence_parts import Operation, parts_explained
from .sequence_problem import SequenceProblem, is_sequence_problem, read_problem, spaced
from .sequence_trace import Trace

__all__ = ["assess", "is_sequence_problem"]

_JSON_LIST = re.compile(r'\[\s*+(?:"[A-Z]"\s*+,?\s*+)++\]')
_SENTENCE_END = re.compile(r"[.!?](?=\s)|\n")
_DENIAL = re.compile(r"(?:\bnot|n['’]t|≠)(?: be)?[ (\[]*\Z")
_ALTERNATIVE = re.compile(r"[\s,)\]]*(?:or|and|/)\b(?: \w+){0,2}?[\s(\[]*")
_MAX_UNMET = 20


def assess(attempt: Attempt) -> Assessment:
    problem = read_problem(attempt.problem)
    gold = problem.values[-1]
    _confirm_gold(attempt, problem)
    stated = _stated(attempt, problem)
    if len(attempt.response) > MAX_CHARACTERS:
        refusal = str(LimitError("MAX_CHARACTERS", MAX_CHARACTERS))
        steps, done = [Step(0, len(attempt.response), "undecided", "unread", note=refusal)], set[int]()
    else:
        steps, done = _checked(Unmarked(_work(attempt, problem)), problem)
    missing = [level for level in range(1, len(problem.values)) if level not in done]
    unmet = tuple(f"the result of operation {level} ({problem.order[level - 1]})" for level in missing[:_MAX_UNMET])
    written = None if stated is None else " or ".join(map(spaced, stated))
    return Assessment(stated == [gold], written, tuple(steps), unmet, gold=spaced(gold))


def _sequences(text: str, problem: SequenceProblem) -> list[Written]:
    return find_sequences(text, problem.alphabet, problem.rules, empty="" in problem.values)


def _confirm_gold(attempt: Attempt, problem: SequenceProblem) -> None:
    given = " ".join(map(str, attempt.answer)) if isinstance(attempt.answer, list | tuple) else attempt.answer
    if given is not None and (text := str(given).strip()):
        found = [each.symbols for each in _sequences(Unmarked(text).text, problem)]
        if found != [problem.values[-1]]:
            raise InvalidRecordError(
                "bad_answer", f"the problem's answer is {spaced(problem.values[-1])[:80]}, not {text[:80]}"
            )


def _work(attempt: Attempt, problem: SequenceProblem) -> str:
    """As `Attempt.work`, but a reply shows work by its sequences, and JSON keeps its keys and its lists."""
    envelope = attempt.envelope
    text = with_keys(envelope.text, attempt.response, envelope.reply[0])
    parts, position = [], 0
    for listed in _JSON_LIST.finditer(attempt.response, envelope.reply[0], len(text)):
        parts += [text[position : listed.start()], listed[0]]
        position = listed.end()
    text = "".join([*parts, text[position:]])
    if attempt.thinking or not envelope.thinking:
        return text
    reply = blanked(text, list(envelope.thinking))
    shown = {each.symbols for each in _sequences(Unmarked(reply).text, problem) if len(each.symbols) > 1}
    return reply if shown - {problem.values[0], problem.values[-1]} else text


def _stated(attempt: Attempt, problem: SequenceProblem) -> list[str] | None:
    """The answer, or each of several that the response offers."""
    envelope, commitment = attempt.envelope, attempt.commitment
    if not commitment.spans:
        return None
    start, end = commitment.spans[0][0], commitment.spans[-1][1]
    if commitment.kind == "sentence" and not envelope.answer_field:
        start, end = envelope.reply
    elif commitment.kind == "sentence" and envelope.answer_field:
        start, end = envelope.answer_field
    if not _sequences(Unmarked(envelope.text[start:end]).text, problem) and commitment.kind == "marked":
        end = min(envelope.reply[1], end + 20 + 4 * len(problem.values[-1]))  # It stands in a block below.
    text = Unmarked(_work(replace(attempt, thinking=True), problem)[start:end]).text
    found = _sequences(text, problem)
    found = [each for each in found if len(each.symbols) > 1] or found if len(problem.values[-1]) > 1 else found
    if not found:
        return None
    index = len(found) - 1 if commitment.kind == "sentence" else _end_of_chain(text, found, problem)
    chosen = found[index]
    opening = max((stop.end() for stop in _SENTENCE_END.finditer(text, 0, chosen.start)), default=0)
    closing = Envelope(text, (), (opening, len(text)))
    is_question = text[chosen.end :].lstrip(" )]").startswith("?")
    if is_question or _DENIAL.search(text, opening, chosen.start):
        return None
    if commitment.kind == "sentence" and not find_commitment(closing).spans:
        return None
    offered = [chosen]
    for other in found[max(0, index - 1) : index + 2]:
        first, second = sorted((other, chosen), key=lambda each: each.start)
        in_boxes = len(commitment.spans) > 1
        if other.symbols != chosen.symbols and (in_boxes or _ALTERNATIVE.fullmatch(text, first.end, second.start)):
            offered.append(other)
    return [each.symbols for each in sorted(offered, key=lambda each: each.start)]


def _end_of_chain(text: str, found: list[Written], problem: SequenceProblem) -> int:
    """In `f(A B) = B A` and "f applied to A B is B A" the answer is the last; in "B A, from A B" the first."""
    cues, index = SequenceCues(text, problem.rules), 0
    while index + 1 < len(found):
        this = cues.show(found[index], found[index - 1] if index else None, found[index + 1])
        if this.role != "input" and not cues.show(found[index + 1], found[index], None).joint:
            break
        index += 1
    return index


def _checked(unmarked: Unmarked, problem: SequenceProblem) -> tuple[list[Step], set[int]]:
    text = unmarked.text
    found, cues, trace = _sequences(text, problem), SequenceCues(text, problem.rules), Trace(problem, text)
    previous: Written | None = None
    index = 0
    while index < len(found):
        written, following = found[index], found[index + 1] if index + 1 < len(found) else None
        shown = cues.show(written, previous, following)
        if says_unchanged(
            gap := text[max(written.start - 600, previous.end if previous else 0) : written.start]
        ) and trace.level < len(problem.order):
            if trace.operation(trace.level).after != written.symbols or shown.role == "input":
                trace.take_unchanged(cues.names_in(gap))
        if count := _remark(text, shown, following, trace):
            end = found[index + count - 1].end
            trace.steps.append(Step(written.start, end, "proved", "part", text[written.start : end][:400]))
            index += count
            continue
        if _is_part(shown, trace):
            trace.record(shown, "undecided", "part", note="the operation gives no cause to mention these symbols")
        else:
            beyond = found[index + 2] if index + 2 < len(found) else None
            trace.take(shown, following and cues.show(following, written, beyond))
            previous = written
        index += 1
    steps = []
    for step in sorted(trace.steps, key=lambda step: step.start):
        start, end = unmarked.origin(step.start, step.end)
        steps.append(replace(step, start=start, end=end))
    return steps, trace.done


def _is_part(shown: Shown, trace: Trace) -> bool:
    """Whether the symbols are too few to be meant as a whole value."""
    level, size = trace.level, len(shown.written.symbols)
    sizes = [len(trace.value(level)), *([len(trace.operation(level).after)] if level < len(trace.order) else [])]
    return not shown.calls and size < min(*sizes, 3) and not trace.is_known(shown.written.symbols)


def _remark(text: str, shown: Shown, following: Written | None, trace: Trace) -> int:
    """How many sequences make a true remark about the operation at hand, or restate a rule."""
    symbols, level, problem = shown.written.symbols, trace.level, trace.problem
    is_whole = trace.is_known(symbols) and (len(symbols) > 2 or shown.role == "output" or shown.calls)
    if is_whole and (
        symbols == trace.value(level) or shown.role == "output" or shown.calls or not trace.done or len(symbols) > 2
    ):
        if not (
            level < len(trace.order)
            and len(symbols) < len(trace.value(level))
            and symbols != trace.operation(level).after
        ):
            return 0
    line = text[max(0, shown.written.start - 200) : shown.written.start].rpartition("\n")[2]
    trails = level > 0 and level in trace.done and "\n" not in shown.lead and not shown.names
    operations = [trace.operation(at) for at in (level - 1,) * trails + (level,) if at < len(trace.order)]
    if not trace.done or trace.level == len(trace.order):
        named = [name for name in shown.names[-1:] if name in line] or list(problem.rules)
        operations += [Operation(problem.rules[name], "", "") for name in named if problem.rules[name].words]
    return max((parts_explained(text, shown.written, following, each) for each in operations), default=0)
