"""Judges the two numbers set one over the other, with a row of carries above and a result or partial sums below."""

from itertools import pairwise

from ....grammar.document.stacks import Row, Stack
from ....grammar.limits import MAX_DIGITS
from ...records import Step
from .addends import Addends, add, claim, step
from .column import Sheet
from .partial_sums import Equation


def operand_rows(stack: Stack, addends: Addends) -> tuple[Row, Row] | None:
    """The rows that hold the problem's numbers, or a slip for one of them; None for any other stack."""
    rows = [row for row in stack.groups[0] if not row.is_carries]
    if len(rows) == 4 and not rows[3].sign:  # A result with no rule over it.
        rows.pop()
    if len(rows) == 3:
        rows = rows[:2] if rows[1].sign == "+" else rows[1:] if not rows[0].sign else []
    if len(rows) != 2 or any(row.end - row.start > MAX_DIGITS for group in stack.groups for row in group):
        return None
    top, bottom = (row.numeral for row in rows)
    is_problem = addends.are([top, bottom]) or addends.is_miscopy(top, bottom) or addends.is_miscopy(bottom, top)
    return (rows[0], rows[1]) if is_problem else None


class StackedSum:
    def __init__(self, stack: Stack, operands: tuple[Row, Row], sheet: Sheet) -> None:
        self.addends, self._sheet, self._operands = sheet.addends, sheet, operands
        self.steps: list[Step] = []
        self.equations: list[Equation] = []
        self.shows_every_column = False
        others = [row for row in stack.groups[0] if all(row is not operand for operand in operands)]
        carry_rows = [row for row in others if row.is_carries or row.start < operands[0].start]
        below = [[row for row in others if row not in carry_rows], *map(list, stack.groups[1:])]
        carry_rows += [row for group in below[1:] for row in group if row.is_carries]
        below = [rows for group in below if (rows := [row for row in group if not row.is_carries])]
        is_copied = self._copy()
        shown = len(below[0][0].digits) if len(below) == 1 and len(below[0]) == 1 else None
        carried = [self._carries(row, self._marks(row), shown) for row in carry_rows]
        if raised := operands[0].raised:
            carried.append(self._carries(operands[0], [dict(raised)], shown))
        for row in (row for group in stack.groups for row in group if row.terms):
            read = f"{' + '.join(row.terms)} = {row.numeral}"
            self.steps.append(claim((row.start, row.end), "arithmetic", read, row.numeral, add(*row.terms)))
        if shown is not None:
            is_whole = self._result(below[0][0])
            self.shows_every_column = is_copied and is_whole and bool(carried) and all(carried)
        else:
            self._partial_sums(below)

    def _copy(self) -> bool:
        top, bottom = self._operands
        for row, other in ((top, bottom), (bottom, top)):
            if not self.addends.are([top.numeral, bottom.numeral]) and (
                meant := self.addends.is_miscopy(row.numeral, other.numeral)
            ):
                self.steps.append(claim((row.start, row.end), "given", row.numeral, row.numeral, meant))
                return False
        self.steps.append(step((top.start, bottom.end), "proved", "given", f"{top.numeral} + {bottom.numeral}"))
        return True

    def _marks(self, row: Row) -> list[dict[int, str]]:
        """The readings of a row of carries, by place: as it is aligned, and as a plain string of digits."""
        longest = max(self._operands, key=lambda operand: len(operand.digits))
        places = {column: place for place, column in enumerate(reversed(longest.columns))}
        beyond = {column: len(longest.columns) for column in row.columns if column < longest.columns[0]}
        aligned = {
            places.get(column, beyond.get(column, -1)): digit
            for column, digit in zip(row.columns, row.digits, strict=True)
        }
        return [aligned] if len(aligned) == len(row.digits) else [{-1: "1"}]

    def _carries(self, row: Row, readings: list[dict[int, str]], shown: int | None) -> bool:
        """A carry may stand over the column that it goes to or the one that it comes from; the last may be left out."""
        width = self.addends.width
        marks = readings[0]
        written = "".join(marks.values()) if row.raised else row.digits
        whole = shown is not None and shown >= width
        span, read = (row.start, row.end), f"carries {' '.join(written)}"
        patterns = set()
        for carry in (self.addends.carry, lambda place: int(self._sheet.carry(place))):
            for top in {width, width - 1} if whole else {width, width - 1, shown or 1}:
                true = {place for place in range(top + 1) if carry(place)}
                pattern = "".join(str(carry(place)) for place in range(top, 0, -1))
                patterns.add(pattern)
                given = {place for place, digit in marks.items() if digit != "0"}
                is_aligned = true in (given, {place + 1 for place in given}) and -1 not in marks
                is_spelled = "0" in written and written.strip("0") == pattern.strip("0") and len(written) >= width - 1
                is_unbroken = written == pattern.strip("0") or (not row.raised and self._is_spaced_like(row, pattern))
                if set(written) <= {"0", "1"} and (is_aligned or is_spelled or is_unbroken):
                    self.steps.append(step(span, "proved", "carry_row", read))
                    return is_aligned or is_spelled or "0" not in pattern[:-1].lstrip("0")
        expected = "".join(str(self.addends.carry(place)) for place in range(width, 0, -1))
        if set(written) <= {"0", "1"} and (not whole or written.count("1") in {each.count("1") for each in patterns}):
            self.steps.append(
                step(span, "undecided", "carry_row", read, note="it is not clear which columns the carries stand over")
            )
        else:
            self.steps.append(
                step(span, "refuted", "carry_row", read, expected=" ".join(expected), found=" ".join(written))
            )
        return False

    @staticmethod
    def _is_spaced_like(row: Row, pattern: str) -> bool:
        """Whether the marks are as far apart as the carries, though the whole row is out of line."""
        gaps = [second - first for first, second in pairwise(at for at, digit in enumerate(pattern) if digit == "1")]
        spaces = [second - first for first, second in pairwise(row.columns)]
        return (
            set(row.digits) == {"1"}
            and pattern.count("1") == len(row.digits)
            and spaces in (gaps, [2 * gap for gap in gaps])
        )

    def _result(self, row: Row) -> bool:
        """The whole sum, or its last digits in a stack that shows the work so far."""
        top, bottom = self._operands
        total, count = add(top.numeral, bottom.numeral), len(row.digits)
        is_partial = count < len(total) and (count < self.addends.width or bool(self._sheet.worked))
        if is_partial:
            accepted = [total[-count:], self._sheet.digits(count)]
        else:
            accepted = [each.zfill(count) for each in (total, self.addends.sum, self._sheet.digits(len(total)))]
        read = f"so far {row.digits}" if is_partial else f"{top.numeral} + {bottom.numeral} = {row.numeral}"
        self.steps.append(
            claim(
                (row.start if is_partial else top.start, row.end),
                "assembly" if is_partial else "arithmetic",
                read,
                row.digits,
                *accepted,
            )
        )
        return row.numeral == self.addends.sum

    def _partial_sums(self, below: list[list[Row]]) -> None:
        for upper, lower in pairwise([list(self._operands), *below]):
            left, right = ([row.numeral for row in rows] for rows in (upper, lower))
            span, read = (upper[0].start, lower[-1].end), f"{' + '.join(left)} = {' + '.join(right)}"
            if add(*left) == add(*right):
                self.steps.append(step(span, "proved", "arithmetic", read))
                self.equations.append(Equation.of(left, right))
            else:
                self.steps.append(
                    step(span, "undecided", "unread", read, note="the rows do not add up to those above them")
                )
