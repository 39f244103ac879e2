"""Judges the two numbers set one over the other, with a row of carries above and a result or partial sums below."""

from itertools import pairwise

from ....grammar.document.stacks import Row, Stack
from ....grammar.limits import MAX_DIGITS
from ....grammar.tokens.numerals import whole
from ...checker.tasks.addition.addends import Addends
from ...checker.tasks.addition.route import Equation
from ...formal.long_numbers import digits_of
from ...records import Step
from .ledger import Ledger, claim, written_sum
from .partial_sums import miscopied
from .sheet import Sheet


def operand_rows(stack: Stack, addends: Addends) -> list[Row]:
    """The rows that hold the problem's numbers, or a slip for one of them; none for any other stack."""
    rows = [row for row in stack.groups[0] if not row.is_carries]
    if len(rows) == 4 and not rows[3].sign:  # A result with no rule over it.
        rows.pop()
    if len(rows) == 3:
        rows = rows[:2] if rows[1].sign == "+" else rows[1:] if not rows[0].sign else []
    if len(rows) != 2 or any(row.end - row.start > MAX_DIGITS for group in stack.groups for row in group):
        return []
    top, bottom = (row.numeral for row in rows)
    is_copied = sorted((top, bottom)) == sorted(addends.numerals[:2])
    return rows if is_copied or miscopied(top, bottom, addends) or miscopied(bottom, top, addends) else []


def judge_stack(stack: Stack, operands: list[Row], sheet: Sheet) -> None:
    ledger, addends = sheet.ledger, sheet.addends
    copies = range(len(ledger.steps), len(ledger.steps) + 2)
    for row, other in (operands, operands[::-1]):
        meant = miscopied(row.numeral, other.numeral, addends) or row.numeral
        ledger.add(claim((row.start, row.end), "given", row.numeral, row.numeral, meant), "digits", 0)
    others = [row for group in stack.groups for row in group if row not in operands]
    below = [row for row in others if not row.is_carries and row.start > operands[0].start]
    shown = len(below[0].digits) if len(below) == 1 else 0
    marked = [row for row in others if row not in below] + operands[:1] * bool(operands[0].raised)
    carried = [_carries(row, operands, shown, ledger) for row in marked]
    if len(below) > 1:
        _partial_sums(below, operands, copies, ledger)
    elif below and _result(below[0], operands, sheet) and carried and None not in carried:
        lines = tuple(filter(None, carried))
        for place in range(addends.width):
            column = addends.column(place)
            ledger.equations.append(Equation(column[:3], (column.total,), place, lines))


def _carries(row: Row, operands: list[Row], shown: int, ledger: Ledger) -> int | None:
    """The number of its step, if the marks stand over the columns that they go to, or those that they come from."""
    width, longest = ledger.addends.width, max(operands, key=lambda each: len(each.digits))
    places = {column: place for place, column in enumerate(reversed(longest.columns))}
    marks = list(row.raised) or [
        (places.get(column, len(places) if column < longest.columns[0] else -1), digit)
        for column, digit in zip(row.columns, row.digits, strict=True)
    ]
    written, given = "".join(digit for _, digit in marks), sorted(place for place, digit in marks if digit != "0")
    span, read, counts = (row.start, row.end), f"carries {' '.join(written)}", set()
    for top in (width, width - 1, *[max(shown, 1)] * (shown < width)) if set(written) <= {"0", "1"} else ():
        pattern = "".join(map(str, ledger.addends.carries[:top][::-1]))
        true = [place for place, carry in enumerate(reversed(pattern), 1) if carry == "1"]
        is_aligned = true in (given, [place + 1 for place in given]) and -1 not in given
        is_spelled = written.strip("0") == pattern.strip("0")
        gaps, spaces = ([b - a for a, b in pairwise(each)] for each in (true, row.columns[::-1]))
        is_spaced = written == "1" * len(true) and [-each for each in spaces] in (gaps, [2 * each for each in gaps])
        if is_aligned or is_spelled or is_spaced:
            number = ledger.add(
                Step(*span, "proved", "carry_row", read), "carries", min(top + (top == width - 1), width)
            )
            is_placed = is_aligned or (is_spelled and len(written) >= width - 1) or "0" not in pattern[:-1].lstrip("0")
            return number if is_placed else None
        counts.add(len(true))
    if counts and (shown < width or len(given) in counts):
        ledger.add(Step(*span, "undecided", "carry_row", read, note="it is not clear which columns they stand over"))
    else:
        ledger.add(claim(span, "carry_row", read, " ".join(written), " ".join(map(str, ledger.addends.carries[::-1]))))
    return None


def _result(row: Row, operands: list[Row], sheet: Sheet) -> bool:
    """Whether it is the whole sum. It may be the last digits, in a stack that shows the work so far."""
    addends, count = sheet.addends, len(row.digits)
    total = digits_of(sum(whole(each.digits) for each in operands))
    is_partial = count < len(total) and (count < addends.width or bool(sheet.worked))
    size = count if is_partial else max(count, len(total))
    accepted = [total.zfill(size)[-size:], addends.sum.zfill(size)[-size:], sheet.digits(size)]
    read = f"so far {row.digits}" if is_partial else f"{operands[0].numeral} + {operands[1].numeral} = {row.numeral}"
    step = claim(
        (row.start, row.end), "assembly" if is_partial else "arithmetic", read, row.digits.zfill(size), *accepted
    )
    sheet.ledger.add(step, "digits", 0)
    return row.numeral == addends.sum


def _partial_sums(rows: list[Row], operands: list[Row], copies: range, ledger: Ledger) -> None:
    """They add up to the two numbers, and to the last row."""
    given, (*parts, total) = [whole(row.digits) for row in operands], [whole(row.digits) for row in rows]
    span, read = (rows[0].start, rows[-1].end), f"{written_sum(given)} = {written_sum(parts)} = {rows[-1].numeral}"
    for row in [row for row in rows if row.terms]:
        ledger.add_sum((row.start, row.end), list(map(whole, row.terms)), [whole(row.digits)])
    if not sum(given) == sum(parts) == total:
        ledger.add(Step(*span, "undecided", "unread", read, note="the rows do not add up to those above them"))
        return
    ledger.equations.append(Equation(tuple(given), tuple(parts), lines=(*copies, len(ledger.steps))))
    if any(row.terms for row in rows):
        ledger.add_sum((rows[-1].start, rows[-1].end), [], [total], tuple(parts))
    else:
        ledger.add_sum(span, parts, [total])
