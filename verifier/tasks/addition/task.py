"""The sum of two whole numbers. An adequate derivation works every column with its carry, or adds partial sums."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from ....grammar.answers.mathematics import Mathematics
from ....grammar.document.code import code_lines
from ....grammar.document.spans import Span, blanked
from ....grammar.document.stacks import find_stacks
from ....grammar.document.tables import titled_tables
from ....grammar.limits import MAX_CHARACTERS, LimitError
from ....grammar.math.dialect import EXACT
from ....grammar.math.nodes import Previous
from ....grammar.traces.sum_columns import gather
from ....grammar.traces.sum_phrases import Phrase, find_phrases, without_general_rules
from ....grammar.traces.sum_words import Word, cut_words
from ...formal.gold import confirm_gold
from ...formal.long_numbers import digits_of
from ...formal.problems import bad_problem, fields, whole_number
from ...grading.answers import is_right
from ...grading.gold import read_gold
from ...records import Step
from ...search.loose_numbers import Strays
from ...steps.findings import Judged
from ...task import Assessment, Attempt
from .addends import Addends, step
from .column_sums import Columns
from .partial_sums import leads_to_the_sum
from .stacked_sums import StackedSum, operand_rows
from .sum_arithmetic import Arithmetic
from .sum_remarks import Remarks

MAX_OPERAND_DIGITS = 100_000

_RULE = re.compile(r"\\hline|^[-|: ]++$|\|", re.MULTILINE)
_BREAKS = (".", "BREAK", "|", "ROW")
_UNCHECKED = ("expression", "definition", "condition")


def assess(attempt: Attempt) -> Assessment:
    a, b = fields(attempt.problem, "a", "b")
    addends = Addends(_operand(a, "a"), _operand(b, "b"))
    confirm_gold(attempt, addends.sum)
    if len(attempt.response) > MAX_CHARACTERS:
        raise LimitError("MAX_CHARACTERS", MAX_CHARACTERS)
    attempt.limit_length(addends.width)
    stated = attempt.stated(Mathematics(dialect=EXACT))
    correct = stated is not None and (stated.text == addends.sum or is_right(stated, read_gold(addends.sum)))
    steps, unmet = _checked(attempt, addends)
    steps.sort(key=lambda each: each.start)
    return Assessment(correct, stated.text if stated else None, tuple(steps), unmet, gold=addends.sum)


def _operand(value: Any, name: str) -> str:
    is_numeral = isinstance(value, str) and value.isascii() and value.isdecimal()
    numeral = (value.lstrip("0") or "0") if is_numeral else digits_of(whole_number(value, name))
    if len(numeral) > MAX_OPERAND_DIGITS:
        raise bad_problem(f"{name} has more than {MAX_OPERAND_DIGITS:,} digits")
    return numeral


def _checked(attempt: Attempt, addends: Addends) -> tuple[list[Step], tuple[str, ...]]:
    """Stacks, columns and worded sums are read first. Ordinary arithmetic gets the rest, and no number is left over."""
    work = attempt.work()
    code = code_lines(work)
    stacks = [(stack, rows) for stack in find_stacks(blanked(work, code)) if (rows := operand_rows(stack, addends))]
    set_apart = sorted([*code, *((stack.start, stack.end) for stack, _ in stacks)])
    text = blanked(attempt.work_with_keys(), set_apart)
    words = without_general_rules(cut_words(text))
    phrases = list(find_phrases(words))

    columns, remarks = Columns(addends, text, words), Remarks(addends, words)
    taken = [phrase for phrase in phrases if phrase.kind == "item"]
    in_words: list[Phrase] = []
    for calculation in gather(phrases, words, columns.goes_on):
        in_column = columns.take(calculation)
        taken += in_column
        in_words += remarks.take(
            [each for each in calculation.phrases if all(each is not other for other in in_column)]
        )
    stacked = [StackedSum(stack, rows, columns.sheet) for stack, rows in stacks]
    lists = Strays(text, words, columns.sheet, [])
    listed = [(phrase, found) for phrase in phrases if phrase.kind == "listed" and (found := lists.listed(phrase))]
    taken += [*in_words, *(phrase for phrase, _ in listed)]

    read = {number.start for phrase in taken for number in phrase.numbers}
    spans = sorted(
        [*set_apart, *_table_spans(text), *_read_spans(words, taken, read)], key=lambda span: (span[0], -span[1])
    )
    arithmetic = Arithmetic(blanked(work, spans), attempt, addends)
    judged = [each for each in arithmetic.run() if not _leaves_its_numbers(each)]
    covered = _merged([(each.start, each.end) for each in judged])
    rest = [at for at, word in enumerate(words) if word.kind == "NUMBER" and word.start not in read]
    calculated = [words[at] for at in rest if _is_within(words[at], covered)]
    calculated += [number for phrase in (*in_words, *columns.partial_sums) for number in phrase.numbers]
    strays = Strays(text, words, columns.sheet, sorted(calculated, key=lambda word: word.start))

    steps = [step(span, "assumed", "code", "program code") for span in code]
    steps += [*columns.steps, *remarks.steps, *(each for stack in stacked for each in stack.steps)]
    steps += [*(each for _, each in listed), *(each.step() for each in judged), *arithmetic.results_in_words(words)]
    in_prose = [at for at in rest if not _is_within(words[at], covered)]
    steps += strays.judge(in_prose)

    missing = [place for place in range(addends.width) if place not in columns.sheet.worked]
    if not missing or any(stack.shows_every_column for stack in stacked):
        return steps, ()
    equations = [*columns.equations, *remarks.equations, *arithmetic.equations()]
    equations += [each for stack in stacked for each in stack.equations]
    mentioned = {words[at].numeral for at in in_prose}
    try:
        if leads_to_the_sum(addends, equations, columns.digit_sums, mentioned):
            return steps, ()
    except LimitError as limit:
        return [*steps, Step(0, len(work), "undecided", "limit", note=str(limit))], ()
    if len(missing) == addends.width:
        return steps, ("every column with its carry, or a chain of partial sums",)
    more = f", and {len(missing) - 1:,} more" if len(missing) > 1 else ""
    return steps, (f"column {missing[0] + 1:,} from the right with its carry{more}",)


def _leaves_its_numbers(judged: Judged) -> bool:
    """Nothing is taken on trust: the numbers of a mere definition, or after a bare `=`, must still be accounted for."""
    follows_a_column = isinstance(judged.sides[0].node, Previous) and judged.sides[-1].is_value
    return judged.finding.rule in _UNCHECKED or (follows_a_column and judged.finding.status == "undecided")


def _read_spans(words: list[Word], taken: list[Phrase], read: set[int]) -> Iterator[Span]:
    """The phrases that were read; and the whole of a sentence that has no other number, lest its signs be left over."""
    indexes = {phrase.index for phrase in taken if phrase.kind != "item" or phrase.numbers}
    yield from ((phrase.start, phrase.end) for phrase in taken if phrase.index in indexes)
    first = 0
    for index in [*(at for at, word in enumerate(words) if word.kind in _BREAKS), len(words)]:
        sentence = range(first, index)
        if not indexes.isdisjoint(sentence) and all(
            words[at].kind != "NUMBER" or words[at].start in read for at in sentence
        ):
            yield words[first - 1].end if first else 0, words[index].start if index < len(words) else words[-1].end
        first = index + 1


def _table_spans(text: str) -> Iterator[Span]:
    """The headers and rules, without which ordinary arithmetic sees only cells."""
    for table in titled_tables(text):
        yield table.start, max(end for _, end in (*table.rows[0], (0, table.start)))
        yield from (rule.span() for rule in _RULE.finditer(text, table.start, table.end))


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _is_within(word: Word, spans: list[Span]) -> bool:
    at = bisect_right(spans, word.start, key=lambda span: span[0]) - 1
    return at >= 0 and word.start < spans[at][1]
