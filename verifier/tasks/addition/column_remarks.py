"""Judges the asides of a column, and sends each of its phrases to the rule for its kind."""

from collections.abc import Callable
from dataclasses import replace

from ....grammar.traces.sum_columns import amounts_of
from ....grammar.traces.sum_phrases import Phrase
from . import column_claims as claims
from .addends import add, is_part, shifted
from .column import Column
from .column_totals import named_digits, sums
from .sum_remarks import compared, is_plain

MAX_WIDTH = 500
"""Digits in one column."""

_OF_ANY_LENGTH = ("so_far", "unchanged", "result")
_MENTION_REACH = 100
_CARRY_WORDS = ("carry", "carried", "over", "next", "previous", "forget")


def judge_column(column: Column, phrases: list[Phrase]) -> list[Phrase]:
    """Gives the phrases that proved to be about the column."""
    column.phrases = phrases
    taken = [
        phrase
        for phrase in phrases
        if phrase.kind in _RULES
        and is_plain(phrase, None if phrase.kind in _OF_ANY_LENGTH else MAX_WIDTH + 1)
        and _RULES[phrase.kind](column, phrase)
    ]
    column.close()
    return taken


def _total(column: Column, phrase: Phrase) -> bool:
    return claims.total(column, phrase) or (
        column.total is None and len(phrase.numbers) == 1 and _mention(column, phrase)
    )


def _division(column: Column, phrase: Phrase) -> bool:
    """`14 mod 10 = 4` is the digit, and `14 // 10 = 1` the carry."""
    *dividend, divisor, _ = [number.numeral for number in phrase.numbers]
    if divisor != shifted("1", column.width):
        return False
    if dividend and dividend[0] not in column.totals():
        return column.claim(phrase, "column", f"the total is {dividend[0]}", dividend[0], *column.totals())
    if column.total is None:
        column.total, column.has_carry = column.own_total(), bool(column.added) and column.names_carry
    outcome = replace(phrase, kind="carry", words=[replace(phrase.words[0], kind="out"), phrase.numbers[-1]])
    return claims.write(column, outcome) if phrase.kind == "remainder" else claims.carry_out(column, outcome)


def _split(column: Column, phrase: Phrase) -> bool:
    """Each side of "16 is 1 ten and 6 ones" or "13 tens, or 130" must be the column's total."""
    if column.total is None:
        return False
    values = [add(*side) for side in amounts_of(phrase)]
    accepted = [shifted(total, place) for total in (*column.totals(), column.total) for place in (column.place, 0)]
    if not any(value in accepted for value in values) and (len(values) > 1 or is_part(values[0], column.addends.sum)):
        return False
    return all(column.claim(phrase, "column", f"the total is {value}", value, *accepted) for value in values)


def _comparison(column: Column, phrase: Phrase) -> bool:
    *subject, bound = [number.numeral for number in phrase.numbers]
    if column.total is None or bound not in ("9" * column.width, shifted("1", column.width)):
        return False
    if subject and subject[0] not in (column.total, *column.totals()):
        return column.claim(phrase, "column", f"the total is {subject[0]}", subject[0], column.total)
    column.steps.append(compared(phrase, subject[0] if subject else column.total, bound))
    return True


def _correction(column: Column, phrase: Phrase) -> bool:
    """The right figure, straight after the slip: "wait, that's 14"."""
    found = phrase.numbers[0].numeral
    if not column.steps or column.steps[-1].status != "refuted" or column.steps[-1].expected != found:
        return False
    slip = column.steps[-1] = replace(column.steps[-1], status="retracted")
    if slip.rule == "column":
        column.total = found
    elif slip.rule == "carry_out":
        column.carried = found
    elif slip.rule == "digit":
        column.written = found
        column.put(found)
    return column.claim(phrase, slip.rule, f"it should be {found}", found, found)


def _mention(column: Column, phrase: Phrase) -> bool:
    """A number in words that no phrase reads. It passes only as a figure that the column lacks at that point."""
    found, later, words = phrase.numbers[0].numeral, column.after(phrase), column.sheet.words
    near = {word.kind for word in words[max(0, phrase.index - 3) : phrase.index + 4]}
    is_carry = found == "1" and not near.isdisjoint(_CARRY_WORDS)
    if column.steps and phrase.start - column.steps[-1].end > _MENTION_REACH:
        return False
    if column.total is None:
        is_absent = found == "0" and column.place >= min(len(column.addends.a), len(column.addends.b))
        is_given = (found in column.digits and not is_absent) or (is_carry and column.carry == "1")
        if is_given and later & {"sum", "write", "bring", "number"}:
            return True
        is_alone = column.carry == "0" and sorted(column.digits) == ["0", found]
        return is_alone and column.written is None and claims.write(column, phrase)
    if len(found) > column.width:
        return found == column.total or (column.carried == "1" and found == shifted("1", column.place + column.width))
    if column.written is None and "write" not in later and found == column.own_digit():
        is_added = column.has_carry or column.carry == "0"
        return is_added and words[phrase.index - 1].kind not in _CARRY_WORDS and claims.write(column, phrase)
    if is_carry and column.carry == "1" and not column.has_carry and later & {"sum", "more", "total"}:
        return True
    if is_carry and column.carried is None and not later & {"carry", "either_carry"}:
        return len(column.own_total()) > column.width and claims.carry_out(column, phrase)
    return "left" in near and found == column.sheet.written.get(column.place - 1)


_RULES: dict[str, Callable[[Column, Phrase], bool]] = {
    **dict.fromkeys(("sum", "more"), sums),
    **dict.fromkeys(("digits", "operand"), named_digits),
    **dict.fromkeys(("total", "carry_total"), _total),
    **dict.fromkeys(("carry_in", "no_carry_in", "final_carry"), claims.carry_in),
    **dict.fromkeys(("carry", "no_carry", "either_carry"), claims.carry_out),
    **dict.fromkeys(("write", "bring"), claims.write),
    **dict.fromkeys(("remainder", "quotient"), _division),
    "value": claims.value,
    "result": claims.result,
    "so_far": claims.result_so_far,
    "unchanged": claims.unchanged,
    "split": _split,
    "comparison": _comparison,
    "correction": _correction,
    "number": _mention,
}
