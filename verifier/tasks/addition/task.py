"""The sum of two whole numbers. An adequate derivation works every column with its carry, or adds partial sums."""

import re
from collections.abc import Iterator
from typing import Any

from ....grammar.answers.mathematics import Mathematics
from ....grammar.document.code import code_lines
from ....grammar.document.spans import Span, blanked
from ....grammar.document.stacks import find_stacks
from ....grammar.document.tables import titled_tables
from ....grammar.limits import MAX_CHARACTERS, LimitError
from ....grammar.math.dialect import EXACT
from ....grammar.traces.sum_phrases import Phrase, find_phrases, without_general_rules
from ....grammar.traces.sum_words import Word, cut_words
from ...checker.mood import mood_of
from ...checker.page import Page
from ...checker.proof import NoRouteError, Waiver
from ...checker.tasks.addition.addends import Addends
from ...checker.tasks.addition.problem import Addition
from ...checker.tasks.addition.route import route
from ...formal.gold import confirm_gold
from ...formal.long_numbers import digits_of
from ...formal.problems import bad_problem, fields, whole_number
from ...grading.answers import is_right
from ...grading.gold import read_gold
from ...records import Step
from ...task import Assessment, Attempt, Proposal
from .arithmetic import Arithmetic
from .columns import Columns
from .ledger import Ledger
from .partial_sums import PartialSums
from .sheet import Sheet
from .stacks import judge_stack, operand_rows

MAX_OPERAND_DIGITS = 100_000

_RULE = re.compile(r"\\hline|^[-|: ]++$|\|", re.MULTILINE)
_BREAKS = (".", "BREAK", "|", "ROW")


def assess(attempt: Attempt) -> Assessment:
    a, b = fields(attempt.problem, "a", "b")
    addends = Addends(_operand(a, "a"), _operand(b, "b"))
    confirm_gold(attempt, addends.sum)
    if len(attempt.response) > MAX_CHARACTERS:
        raise LimitError("MAX_CHARACTERS", MAX_CHARACTERS)
    attempt.limit_length(addends.width)
    stated = attempt.stated(Mathematics(dialect=EXACT))
    correct = stated is not None and (stated.text == addends.sum or is_right(stated, read_gold(addends.sum)))
    ledger, text, unmet = Ledger(addends), attempt.work_with_keys(), tuple[str, ...]()
    arithmetic = _judge(text, attempt, ledger)
    try:
        route(addends, ledger.route())
    except NoRouteError as error:
        unmet = (str(error),)
    except LimitError as limit:
        ledger.add(Step(0, len(text), "undecided", "limit", note=str(limit)))
    return Assessment(
        correct,
        stated.text if stated else None,
        tuple(sorted(ledger.steps, key=lambda each: each.start)),
        unmet,
        gold=addends.sum,
        propose=lambda: Proposal(text, Addition(addends), arithmetic.proof(stated.span if stated else (0, 0))),
    )


def _operand(value: Any, name: str) -> str:
    is_numeral = isinstance(value, str) and value.isascii() and value.isdecimal()
    numeral = (value.lstrip("0") or "0") if is_numeral else digits_of(whole_number(value, name))
    if len(numeral) > MAX_OPERAND_DIGITS:
        raise bad_problem(f"{name} has more than {MAX_OPERAND_DIGITS:,} digits")
    return numeral


def _judge(text: str, attempt: Attempt, ledger: Ledger) -> Arithmetic:
    """Stacks, columns and sums in words are read first. The shared walker gets the rest."""
    work, page = attempt.work(), Page(text)
    code = code_lines(work)
    for span in code:
        ledger.add(Step(*span, "assumed", "code", "program code"))
        ledger.waivers.append(Waiver(*span, "code"))
    stacks = [(each, rows) for each in find_stacks(blanked(work, code)) if (rows := operand_rows(each, ledger.addends))]
    set_apart = sorted([*code, *((stack.start, stack.end) for stack, _ in stacks)])
    words = without_general_rules(cut_words(rest := blanked(text, set_apart)))
    phrases = [each for each in find_phrases(words) if each.kind == "place" or mood_of(*each.span, page) == "asserted"]

    sheet = Sheet(ledger, text)
    taken = {phrase.index: phrase for phrase in Columns(sheet, words).run(phrases)}
    sums = PartialSums(sheet, words)
    taken |= {phrase.index: phrase for phrase in sums.run([each for each in phrases if each.index not in taken])}
    taken |= {phrase.index: phrase for phrase in phrases if phrase.kind == "item" and phrase.numbers}
    for stack, rows in stacks:
        judge_stack(stack, rows, sheet)
    ledger.equations += sums.roundings()

    spans = [*set_apart, *_table_spans(rest), *_read_spans(words, taken)]
    arithmetic = Arithmetic(blanked(work, sorted(spans, key=lambda span: (span[0], -span[1]))), sums.written, ledger)
    for step in ledger.steps:
        page.cover(
            step.start, step.start if step.status in ("assumed", "undecided") and step.rule != "code" else step.end
        )
    sums.judge_copies(page)
    return arithmetic


def _read_spans(words: list[Word], taken: dict[int, Phrase]) -> Iterator[Span]:
    """The phrases that were read; and the whole of a sentence that has no other number, lest its signs be left over."""
    yield from (phrase.span for phrase in taken.values())
    read, first = {word.start for phrase in taken.values() for word in phrase.words}, 0
    for index in [*(at for at, word in enumerate(words) if word.kind in _BREAKS), len(words)]:
        numbers = [word.start for word in words[first:index] if word.kind in ("NUMBER", "DECIMAL")]
        if not taken.keys().isdisjoint(range(first, index)) and read.issuperset(numbers):
            yield words[first - 1].end if first else 0, words[index].start if index < len(words) else words[-1].end
        first = index + 1


def _table_spans(text: str) -> Iterator[Span]:
    """The headers and rules, without which ordinary arithmetic sees only cells."""
    for table in titled_tables(text):
        yield table.start, max(end for _, end in (*table.rows[0], (0, table.start)))
        yield from (rule.span() for rule in _RULE.finditer(text, table.start, table.end))
