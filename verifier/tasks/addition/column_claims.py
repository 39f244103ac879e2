"""Judges what is said of a column once it is added: what is written, what is carried, and the result so far.

Each rule returns whether the phrase is about the column. One that is not is left for others to account for.
"""

from dataclasses import replace

from ....grammar.traces.sum_phrases import Phrase
from .addends import digits_at, shifted, step
from .column import Column
from .column_totals import total_in_words

_MAX_WORTH = 30
"""The last place at which a digit may be written with its zeros."""


def total(column: Column, phrase: Phrase) -> bool:
    """`Sum: 14`, "that's 14" or `→ 14`. The last two, and a table's "sum", may be the digit instead."""
    found = column.figure(phrase.numbers[-(phrase.kind == "carry_total")])
    if phrase.words[-1].kind in ("digit", "digits") and phrase.numbers[-1].numeral != str(len(found)):
        return False
    if column.total and column.place and found == shifted(column.total, column.place):
        column.sheet.results.add(found)
        return column.claim(phrase, "column", f"the total is worth {found}", found, found)
    if len(found) > column.width + 1 or (column.written and phrase.has("→")):
        so_far = column.sheet.digits(column.place + column.width).lstrip("0") if column.written else None
        return phrase.has("→") and found == so_far and result_so_far(column, phrase)
    if found not in (*column.totals(), column.total):
        later = column.after(phrase)
        if found == column.own_digit() and "write" not in later and (column.total or "carry" in later):
            return write(column, phrase)
        if phrase.has("→") or (not phrase.has("total", "digit", "add", "carry") and (column.total or not column.added)):
            return False
    return total_in_words(column, phrase, found)


def carry_in(column: Column, phrase: Phrase) -> bool:
    is_final = phrase.kind == "final_carry"
    if is_final and column.place < column.addends.width:
        if not phrase.has("carry", "carried"):
            return write(column, phrase)
        if column.has_sum or not phrase.has("only"):
            return column.has_sum and bool(phrase.numbers) and carry_out(column, phrase)
    unspoken = "1" if is_final else "0" if phrase.kind == "no_carry_in" else column.carry
    return _carries_in(column, phrase, column.figure(phrase.numbers[0]) if phrase.numbers else unspoken)


def _carries_in(column: Column, phrase: Phrase, found: str) -> bool:
    column.carry, column.names_carry = found, True
    return column.claim(phrase, "carry_in", f"carry in {found}", found, *column.carries)


def carry_out(column: Column, phrase: Phrase) -> bool:
    """Before the total, or with a second one to follow, a plain "carry" is the carry in."""
    found = phrase.numbers[0].numeral if phrase.numbers else "1" if phrase.has("yes") else "0"
    if found[1:] in ("0" * (column.place + column.width), "0"):
        found = found[0]  # "Carry 10", or "carry 100" out of the tens.
    if len(found) > 1:
        return phrase.has("is") and found in column.totals() and total(column, phrase)
    accepted = [digits_at(each, column.width, 2) for each in column.totals()]
    is_before = column.total is None and column.written is None and not phrase.has("out", "to", "into")
    may_be_in = (phrase.kind == "either_carry" and found != "0") or (
        phrase.kind == "no_carry" and "carry" in column.after(phrase) and not column.written
    )
    if is_before and not column.added and phrase.kind == "no_carry" and found not in column.carries:
        return False
    if is_before or (may_be_in and found in column.carries and (found not in accepted or not column.has_carry)):
        return _carries_in(column, phrase, found)
    is_all_written = column.written is not None and len(column.written) > column.width
    if is_all_written:
        accepted.append("0")
    if column.total and any(each.status == "refuted" for each in column.steps):
        accepted.append(digits_at(column.total, column.width, 2))
    column.claim(phrase, "carry_out", f"carry {found}", found, *accepted)
    column.carried = None if is_all_written else found
    onward = phrase.words[-1]
    if onward.kind == "PLACE" and phrase.has("to", "into") and onward.place != column.place + column.width:
        span, note = (onward.start, onward.end), "the carry goes to another place"
        column.steps.append(step(span, "undecided", "place", f"place 10^{onward.place}", note=note))
    return True


def write(column: Column, phrase: Phrase) -> bool:
    found, totals, width = column.figure(phrase.numbers[-1]), column.totals(), column.width
    named = phrase.words[-1]
    if named.kind == "PLACE" and phrase.words[-2].kind != "NUMBER" and width == 1 and named.place != column.place:
        return _digit_elsewhere(column, phrase, named.place, found)
    if not column.added and column.total is None and len(found) > 1:
        return found == _rest_of_sum(column) and unchanged(column, phrase)
    worth = shifted(column.own_digit(), column.place) if column.place < _MAX_WORTH else None
    is_deferred = len(found) > width and not column.is_last and found in (*totals, column.total)
    if found != worth and (len(found) > width + 1 or is_deferred):
        return False
    accepted = [digits_at(each, 0, width) for each in totals]
    if column.is_last:
        accepted = [*totals, *accepted] if len(found) > width else accepted
    column.claim(phrase, "digit", f"write {found}", found, *accepted, *filter(None, [worth]))
    column.written = column.own_digit() if found == worth else found
    column.put(column.written)
    return True


def _digit_elsewhere(column: Column, phrase: Phrase, place: int, found: str) -> bool:
    true = digits_at(column.addends.sum, place)
    accepted = [column.sheet.written.get(place, true), true]
    if place == column.addends.width:
        accepted.append(column.carried or column.sheet.carry(place))
    return column.claim(phrase, "digit", f"the digit at place 10^{place} is {found}", found, *accepted)


def value(column: Column, phrase: Phrase) -> bool:
    """`Hundreds: 3` is a digit of the result, or before any work one of the problem's."""
    number, place = phrase.numbers[0], phrase.words[0].place
    found = number.numeral
    if not column.sheet.worked and not column.sheet.totals and not column.has_sum:
        if any(found in (each, shifted(each, column.place)) for each in column.digits):
            return column.claim(phrase, "given", f"a digit is {found}", found, found)
        if len(found) > 1:
            return False
    if column.has_sum and place != column.place:
        digit = digits_at(column.own_total(), place)
        return column.claim(phrase, "digit", f"a digit of the total is {found}", found, digit)
    if found == column.total and not column.has_sum and (len(found) > 1 or not column.has_carry):
        return column.claim(phrase, "column", f"the total is {found}", found, found)
    if len(found) > 1 and found in column.totals() and not column.is_last:
        return total(column, phrase)
    return write(column, replace(phrase, words=phrase.words[: phrase.words.index(number) + 1]))


def result(column: Column, phrase: Phrase) -> bool:
    """A column's "result" may be its total, its digit, or all the digits so far."""
    found = phrase.numbers[0].numeral
    is_total = found in column.totals()
    if column.written is None and is_total and column.added and (column.total is None or not column.is_last):
        return total(column, phrase)
    if column.written is None and len(found) <= column.width + is_total:
        return write(column, phrase)
    return len(found) <= column.place + column.width + column.is_last and result_so_far(column, phrase)


def result_so_far(column: Column, phrase: Phrase) -> bool:
    number, count = phrase.numbers[0], column.place + column.width
    is_begun = column.total is not None or column.written is not None or column.place >= column.addends.width
    is_running_total = column.scale or (len(number.digits) > count + 1 and column.written is None)
    if not is_begun or is_running_total or (len(number.digits) > count and number.digits[0] == "0"):
        return False
    if column.written is None and column.total:
        column.put(column.own_digit())
    counts = (count, count + 1) if column.is_last else (count,)
    endings = [each for count in counts for each in (column.sheet.digits(count), column.addends.sum[-count:])]
    accepted = [each.lstrip("0") or "0" for each in endings]
    return column.claim(phrase, "assembly", f"so far {number.digits}", number.numeral, *accepted)


def unchanged(column: Column, phrase: Phrase) -> bool:
    """The digits of the longer number that have nothing under them."""
    addends, place = column.addends, column.place
    if column.has_sum or not min(len(addends.a), len(addends.b)) <= place < addends.width:
        return False
    rest = digits_at(max(addends.a, addends.b, key=len), place, addends.width)
    digits = "".join(each.digits for each in phrase.numbers if each.numeral not in (addends.a, addends.b))
    found = rest if digits[::-1] == rest and len(phrase.numbers) > 1 else digits or rest
    column.sheet.worked.update(range(place, addends.width))
    return column.claim(phrase, "digit", f"the other digits are {found}", found, _rest_of_sum(column))


def _rest_of_sum(column: Column) -> str:
    return digits_at(column.addends.sum, column.place, len(column.addends.sum))
