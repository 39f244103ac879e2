"""Judges what goes into a column: its digits against the problem's, the carry in, and the sums that add them."""

from ....grammar.traces.sum_columns import Addend, sides_of
from ....grammar.traces.sum_phrases import Phrase
from .addends import add, claim, shifted, step
from .column import Column
from .column_reading import beyond_digits, without
from .partial_sums import Equation


def named_digits(column: Column, phrase: Phrase) -> bool:
    column.source = column.source or phrase
    column.added += map(column.figure, phrase.numbers)
    if len(column.added) > 1 or not column.after(phrase) & {"operand", "sum"}:
        _check_digits(column, phrase, complete=True)
    return True


def sums(column: Column, phrase: Phrase) -> bool:
    """A sum that begins the column, or that goes on from its total so far."""
    first, *rest = sides_of(phrase)
    goes_on = phrase.kind == "more"
    if goes_on and column.total is None and not column.added:
        return False
    first_step = len(column.steps)
    earlier = column.total or (add(*column.added) if goes_on else None)
    earlier = earlier and shifted(earlier, column.scale)
    fresh = first if goes_on else without(first, earlier)
    if fresh is None:
        _begin_again(column, phrase, first)
    _take(column, phrase, first if fresh is None else fresh)
    left = [*([earlier] if goes_on and earlier else []), *_values(column, first)]
    for side in rest:
        left = _link(column, phrase, left, side)
    if rest:
        total = add(*left)
        column.sheet.results.add(total)
        column.total, column.has_sum = total[: len(total) - column.scale] or "0", True
    _check_digits(column, phrase, complete=not column.after(phrase) & {"sum", "more"})
    own = column.steps[first_step:]
    if any(each.status == "refuted" and each.rule != "column" for each in own) and column.total == column.totals()[1]:
        # The total is the true one, so the miscopied figure is the only slip.
        column.steps[first_step:] = [each for each in own if each.status != "refuted" or each.rule != "column"]
    return True


def _begin_again(column: Column, phrase: Phrase, first: list[Addend]) -> None:
    """The digits were named, and are now written as a sum. A miscopy that it repeats is not reported twice."""
    if column.source and column.added:
        _check_digits(column, column.source, complete=len(column.added) > 1 or column.source.kind == "sum")
    column.is_miscopied = column.is_miscopied and beyond_digits(_values(column, first), column.added) is not None
    column.added, column.has_carry, column.source = [], False, phrase


def _values(column: Column, addends: list[Addend]) -> list[str]:
    """In the column's own unit: "1 hundred" is 10 among the tens."""
    return [
        shifted(each.number.numeral, max(0, (each.unit or 0) - column.place))
        if each.number
        else shifted(column.carry, column.scale)
        for each in addends
    ]


def _link(column: Column, phrase: Phrase, left: list[str], side: list[Addend]) -> list[str]:
    """Judges one equals sign, and gives the terms that the response goes on from."""
    right = _values(column, side)
    read, total, found = f"{' + '.join(left)} = {' + '.join(right)}", add(*left), add(*right)
    if total == found:
        column.equations.append(Equation.of(left, right, column.place - column.scale))
    elif (len(left) == 1 and found == shifted(total, column.place)) or _is_digit_and_carry(
        column, phrase, total, found
    ):
        column.claim(phrase, "column", read, found, found)
        return [total]
    elif len(right) > 1 and (run_on := without(side, total)):
        _take(column, phrase, run_on)
        note = "the sign joins two different sums"
        column.steps.append(step((phrase.start, phrase.end), "undecided", "running_on", read, note=note))
        return right
    column.claim(phrase, "column", read, found, total)
    return right


def _is_digit_and_carry(column: Column, phrase: Phrase, total: str, found: str) -> bool:
    """`9 + 5 = 4 carry 1` is a way to write 14."""
    end = phrase.index + len(phrase.words)
    adjoins = any(each.kind in ("carry", "either_carry") and each.index == end for each in column.phrases)
    return adjoins and total == f"1{found}"


def _take(column: Column, phrase: Phrase, addends: list[Addend]) -> None:
    for addend in addends:
        numeral = column.figure(addend.number) if addend.number else column.carry
        if addend.is_carry and not column.has_carry:
            if numeral not in column.carries:
                column.claim(phrase, "carry_in", f"carry in {numeral}", numeral, *column.carries)
            column.carry, column.has_carry, column.names_carry = numeral, True, True
        else:
            column.added.append(numeral)


def _check_digits(column: Column, phrase: Phrase, *, complete: bool) -> None:
    rest = beyond_digits(column.added, column.digits)
    if column.is_miscopied or rest == [] or (rest is None and not complete):
        return
    extra = rest[0] if rest and len(rest) == 1 else None
    if extra in column.carries and extra and phrase.kind in ("sum", "more") and not column.has_carry:
        column.added.remove(extra)
        column.has_carry, column.carry = True, extra
        return
    column.is_miscopied = True
    span, found = ((column.source or phrase).start, phrase.end), " + ".join(column.added)
    if extra and len(column.added) > 2:
        column.steps.append(
            claim(span, "carry_in", f"carry in {extra}", extra, "0" if column.has_carry else column.carry)
        )
    else:
        read = f"the digits at place 10^{column.place} are {found}"
        column.steps.append(step(span, "refuted", "given", read, expected=" + ".join(column.digits), found=found))
    column.has_carry = column.has_carry or len(column.added) > 2


def total_in_words(column: Column, phrase: Phrase, found: str) -> bool:
    """A total with no sum before it, as in a table, or one that is said again."""
    bare = [add(*column.added)] if column.added and not (column.names_carry or column.total) else []
    totals, is_first = column.totals(), column.total is None
    terms = [*(column.added or column.digits), *([] if found in bare and found != totals[0] else [column.carry])]
    column.claim(
        phrase, "column", f"{' + '.join(terms)} = {found}", found, *totals, *filter(None, [column.total]), *bare
    )
    if column.added:
        if is_first and add(*terms) == found:
            column.equations.append(Equation.of(terms, [found], column.place))
        column.has_carry = column.has_carry or found in totals or (column.names_carry and is_first)
        column.total, column.has_sum = found, True
    return True
