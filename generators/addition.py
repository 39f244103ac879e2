"""The sum of two whole numbers. Size is the number of digits in each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, Context, Decimal
from functools import partial

from .choices import Choices
from .drafts import Draft, Options
from .notations import Notation
from .terms import term, total
from .work import Figure, Piece, Slip, Work, chain, final_answer, row, say, table_head

_REQUESTS = {"direct": "Give only the answer.", "cot": "Work step by step."}
_PLACES = ("Ones", "Tens", "Hundreds", "Thousands", "Ten thousands", "Hundred thousands", "Millions")
# Partial sums repeat the whole number on each line, so nobody uses them for long numbers.
_MAX_PARTIAL_SUMS = 12


@dataclass(frozen=True, slots=True)
class _Column:
    place: int
    top: int
    bottom: int
    carry: int

    @property
    def total(self) -> int:
        return self.top + self.bottom + self.carry


def draw(choices: Choices, size: int, options: Options) -> Draft:
    a, b = choices.numeral(size), choices.numeral(size)
    if options.style == "rule":
        # Only this style needs the rule's parser, which takes longer to load than the others take in all.
        from .recursion import supplied_addition

        return supplied_addition(a, b)
    answer = str(Context(prec=size + 1, Emax=MAX_EMAX).add(Decimal(a), Decimal(b)))
    question = f"What is {a} + {b}? {_REQUESTS[options.style]}"
    return Draft(question, {"a": a, "b": b}, answer, partial(_work, a, b, answer))


def _work(a: str, b: str, answer: str, notation: Notation) -> Work:
    by_parts = notation.name == "unicode" and len(b) <= _MAX_PARTIAL_SUMS and len(b.replace("0", "")) > 1
    work = _by_partial_sums(int(a), b) if by_parts else _by_columns(a, b, notation)
    return [*work, final_answer(answer, notation)]


def _by_partial_sums(running: int, b: str) -> Work:
    work = [say("Add the second number one place at a time, starting with the largest.\n")]
    parts = [int(digit) * 10 ** (len(b) - 1 - index) for index, digit in enumerate(b) if digit != "0"]
    for part in parts:
        miscopied = Slip("given", [chain(term(running + 1) + part, running + 1 + part)])
        fact = frozenset((running, part))
        work.append(say(chain(term(running) + part, running + part), shows=[fact], slips=[miscopied]))
        running += part
    return work


def _columns(a: str, b: str) -> Iterator[_Column]:
    carry = 0
    for place, (top, bottom) in enumerate(zip(reversed(a), reversed(b), strict=True)):
        yield (column := _Column(place, int(top), int(bottom), carry))
        carry = column.total // 10


def _by_columns(a: str, b: str, notation: Notation) -> Work:
    work = [say("Add column by column, from right to left.\n")]
    if notation.name == "table":
        work.append(table_head("Place", "Digits", "Carry in", "Total", "Write", "Carry out"))
    write = partial(_write_column, notation, len(a))
    for column in _columns(a, b):
        slips = [Slip("carry", write(replace(column, carry=1 - column.carry)))]
        if column.top < 9 and column.bottom > 0 and column.top + 1 != column.bottom:
            slips.append(Slip("given", write(replace(column, top=column.top + 1, bottom=column.bottom - 1))))
        # A column with one digit and no carry has nothing to work out.
        needed = sum(map(bool, (column.top, column.bottom, column.carry))) > 1
        fact = (column.place, frozenset((column.top, column.bottom)))
        work.append(say(*write(column), shows=[fact] if needed else [], slips=slips))
    if column.total > 9:
        work.append(say("\nNo columns are left, so the last carry becomes the leading digit."))
    return work


def _write_column(notation: Notation, width: int, column: _Column) -> list[Piece]:
    place = _PLACES[column.place] if width <= len(_PLACES) else f"Column {column.place + 1}"
    digit, carry = Figure(str(column.total % 10)), Figure(str(column.total // 10), "carry")
    if notation.name == "table":
        digits, carried = f"{column.top} + {column.bottom}", Figure(str(column.carry), "carry")
        return row(place, digits, carried, Figure(str(column.total)), digit, carry)
    calculation = chain(total([column.top, column.bottom, *[1] * column.carry]), column.total)
    if notation.latex:
        carrying: list[Piece] = [" and carry ", carry] if column.total > 9 else []
        return [f"- **{place}:** ", calculation, ". Write down ", digit, *carrying, "."]
    return [f"{place}: ", calculation, ", write ", digit, ", carry ", carry, "."]
