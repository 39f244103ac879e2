"""Whether some sums lead from the two numbers to their total.

A sum is a linear relation among digits in their places, which are taken as mere names. So place value comes free.
The total is derived when `a + b = total` is a combination of such relations, none of which is a leap.
"""

from collections import Counter
from itertools import product
from typing import NamedTuple

from .....grammar.math.rationals import Fraction
from .....grammar.tokens.numerals import whole
from ....formal.long_numbers import digits_of
from ...proof import NoRouteError
from ...values.budget import Budget
from ...values.linear import System
from .addends import Addends, is_part, is_rounding


class Equation(NamedTuple):
    left: tuple[int, ...]
    right: tuple[int, ...]
    place: int | None = None
    """Of a column."""
    lines: tuple[int, ...] = ()
    """That state it. None does where it takes one of the two numbers apart, which may be said in any words."""


def route(addends: Addends, equations: list[Equation]) -> list[Equation]:
    (a, b, total), operands, usable, shown = map(whole, addends.numerals), addends.numerals[:2], [], set[int]()
    problem = Equation((a, b), (total,))
    allowed = min(max(3, (_effort(problem) + 1) // 2), 6)
    # Until a sum gathers the others, no place may be left out, however plain.
    missing, rest = {place for place, _ in _digits(a) + _digits(b)} or {0}, _relation(problem)
    for each in equations:
        place, (left, right) = each.place or 0, ([digits_of(abs(n)) for n in side] for side in each[:2])
        own = [n for n in left + right if is_part(n, *operands, place=place) or is_rounding(n, *operands)]
        is_whole = sum(each.left) == total and all(is_part(n, *operands) for n in left) and addends.width > 1
        is_leap = is_whole and not place and (all(is_part(n, addends.sum) for n in right) or own == left)
        is_by_places = len(right) > 1 and all(_is_partial_sum(n, addends) for n in right)
        is_grounded = digits_of(top := max(map(abs, each.left))) in own or top in shown or top == 1
        is_check = addends.sum in left and each.place is None
        if is_grounded and not is_check and (is_by_places or (not is_leap and _effort(each) <= allowed)):
            usable.append(each)
            rest.subtract(_relation(each))
            shown.update(abs(n) * 10**place for n in each.right if place < 100)
            parts = [whole(n) for n in left if is_part(n, *operands, place=place) and len(right) == 1]
            missing -= {place} if each.place is not None else set()
            missing -= {at for n in parts for at, _ in _digits(n, place)}
            missing = set() if each.right == (total,) and len(left) > 1 and each.place is None else missing
    if not missing and (not any(rest.values()) or _spans([_relation(each) for each in (*usable, problem)])):
        return usable
    place = min(missing or [place for (place, _), count in rest.items() if count])
    named = f"column {place + 1:,} from the right" if any(each.place is not None for each in usable) else "every column"
    raise NoRouteError(f"{named} with its carry, or a chain of partial sums that are each small")


def _spans(relations: list[Counter[tuple[int, str]]]) -> bool:
    """Whether the last is a combination of the others."""
    names, budget = sorted({name for each in relations for name in each}), Budget()
    budget.spend(len(names) * len(relations) // 4)
    *rows, goal = ([*(Fraction(each[name]) for name in names), Fraction(0)] for each in relations)
    return System(rows, budget).entails(goal)


def _digits(number: int, shift: int = 0) -> list[tuple[int, str]]:
    return [each for each in enumerate(reversed(digits_of(abs(number))), shift) if each[1] != "0"]


def _relation(equation: Equation) -> Counter[tuple[int, str]]:
    counts = Counter[tuple[int, str]]()
    for number in (*equation.left, *[-each for each in equation.right]):
        counts.update(dict.fromkeys(_digits(number, equation.place or 0), 1 if number > 0 else -1))
    return counts


def _effort(equation: Equation) -> int:
    """In how many places digits are added. A leading 1 is only a carry."""
    if len(equation.right) == 1:  # A digit that happens to be in the total too was added all the same.
        equation = equation._replace(left=tuple(map(abs, equation.left)), right=())
    leading = Counter(name for n in equation.left + equation.right for name in _digits(n, equation.place or 0)[-1:])
    added = Counter[tuple[int, bool]]()
    for name, count in _relation(equation).items():
        added[name[0], count > 0] += max(0, abs(count) - (name[1] == "1") * leading[name])
    return len({place for (place, _), count in added.items() if count > 1})


def _is_partial_sum(numeral: str, addends: Addends) -> bool:
    zeros = len(numeral) - len(numeral.rstrip("0"))
    columns = product(range(max(0, zeros - 2), zeros + 1), (1, 2, 3))
    return any(numeral == str(sum(addends.column(place, width)[:2])) + "0" * place for place, width in columns)
