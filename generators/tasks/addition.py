"""The sum of two whole numbers. Size is the number of digits in each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, Context, Decimal
from functools import partial

from ..core.choices import Choices
from ..core.drafts import Draft, Options
from ..core.presentations import grouped
from ..derivations.notations import Notation
from ..derivations.terms import term, total
from ..derivations.work import Figure, Piece, Slip, Twins, Work, chain, final_answer, row, say, table_head

_QUESTIONS = {
    "reworded": "Find the sum of {} and {}.",
    "renamed": "A shop sold {} pens on Monday and {} pens on Tuesday. How many pens did it sell in all?",
    "notation": r"What is \( {} + {} \)?",
}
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
    error: int = 0
    """Planted in the total."""

    @property
    def total(self) -> int:
        return self.top + self.bottom + self.carry + self.error


def draw(choices: Choices, size: int, options: Options) -> Draft:
    a, b = choices.numeral(size), choices.numeral(size)
    if options.style == "rule":
        # Only this style needs the rule's parser, which takes longer to load than the others take in all.
        from .recursion import supplied_addition

        return supplied_addition(a, b, options.presentation)
    answer = str(Context(prec=size + 1, Emax=MAX_EMAX).add(Decimal(a), Decimal(b)))
    a, b = (b, a) if options.presentation == "reordered" else (a, b)
    written = map(grouped, (a, b)) if options.presentation == "numbers" else (a, b)
    question = f"{_QUESTIONS.get(options.presentation, 'What is {} + {}?').format(*written)} {_REQUESTS[options.style]}"
    return Draft(question, {"a": a, "b": b}, answer, partial(_work, a, b, answer), partial(_twins, a, b, answer))


def _work(a: str, b: str, answer: str, notation: Notation) -> Work:
    if _is_by_parts(b, notation):
        return [*_by_partial_sums(int(a), _parts(b), {}), final_answer(answer, notation)]
    return [*_by_columns(list(_columns(a, b)), notation), final_answer(answer, notation)]


def _twins(a: str, b: str, answer: str, notation: Notation, choices: Choices) -> Twins:
    if _is_by_parts(b, notation):
        work, result = _slipped_sums(int(a), _parts(b), choices)
    else:
        columns = _slipped_columns(a, b, choices)
        work = _by_columns(columns, notation)
        result = str(columns[-1].total) + "".join(str(column.total % 10) for column in columns[-2::-1])
    return _work(a, b, answer, notation), [*work, final_answer(result, notation)]


def _slipped_sums(start: int, parts: Sequence[int], choices: Choices) -> tuple[Work, str]:
    """One digit of one sum is off by one, as after a lost or an invented carry."""
    index = choices.below(len(parts))
    reached = start + sum(parts[: index + 1])
    errors = (sign * 10**place for place in range(len(str(reached))) for sign in (1, -1))
    error = choices.pick([each for each in errors if len(str(abs(reached + each))) == len(str(reached))])
    return _by_partial_sums(start, parts, {index: error}), str(start + sum(parts) + error)


def _slipped_columns(a: str, b: str, choices: Choices) -> list[_Column]:
    """One column has a wrong total, which digits could give; or it takes the wrong carry."""
    columns = list(_columns(a, b))
    sound = choices.pick(columns)
    if sound.place and choices.below(2):
        slipped = replace(sound, carry=1 - sound.carry)
    else:
        # The leading digits are not zero.
        totals = range(2 * (sound is columns[-1]) + sound.carry, 19 + sound.carry)
        slipped = replace(sound, error=choices.pick([each for each in (-2, -1, 1, 2) if sound.total + each in totals]))
    return list(_columns(a, b, slipped))


def _is_by_parts(b: str, notation: Notation) -> bool:
    return notation.name == "unicode" and len(b) <= _MAX_PARTIAL_SUMS and len(b.replace("0", "")) > 1


def _parts(b: str) -> list[int]:
    return [int(digit) * 10 ** (len(b) - 1 - index) for index, digit in enumerate(b) if digit != "0"]


def _by_partial_sums(running: int, parts: Sequence[int], errors: Mapping[int, int]) -> Work:
    work = [say("Add the second number one place at a time, starting with the largest.\n")]
    for index, part in enumerate(parts):
        miscopied = Slip("given", [chain(term(running + 1) + part, running + 1 + part)])
        fact = frozenset((running, part))
        reached = running + part + errors.get(index, 0)
        work.append(say(chain(term(running) + part, reached), shows=[fact], slips=[miscopied]))
        running = reached
    return work


def _columns(a: str, b: str, slipped: _Column | None = None) -> Iterator[_Column]:
    carry = 0
    for place, (top, bottom) in enumerate(zip(reversed(a), reversed(b), strict=True)):
        column = slipped if slipped and slipped.place == place else _Column(place, int(top), int(bottom), carry)
        yield column
        carry = column.total // 10


def _by_columns(columns: Sequence[_Column], notation: Notation) -> Work:
    work = [say("Add column by column, from right to left.\n")]
    if notation.name == "table":
        work.append(table_head("Place", "Digits", "Carry in", "Total", "Write", "Carry out"))
    write = partial(_write_column, notation, len(columns))
    for column in columns:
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
