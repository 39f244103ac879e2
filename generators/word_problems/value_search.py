"""Asks z3 for whole values that keep a pair's constraints.

Only linear questions are asked, and only for the least solution from some point on. That is one number, whichever
model z3 happens to find, so the values do not change with its version.
"""

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from math import lcm
from typing import Any

import z3

from ...grammar.math.rationals import Fraction
from ...grammar.tokens.numerals import whole
from ...verifier.checker.values.algebra import Scalar, UndefinedError, parts
from ...verifier.checker.values.atom import Atom
from ...verifier.checker.values.budget import Budget
from ...verifier.checker.values.functions import substitute
from ..core.drafts import RequestError
from .pairing import Pair, Values

SOLVER_EFFORT = 2_000_000
"""z3's `rlimit` for one question. Unlike a time-out, it gives the same answer on every run."""

Bounds = Mapping[Atom, tuple[int, int]]


class Search:
    """A context of its own for each search: contexts are not thread-safe, and remember what they were asked.

    Make it and use it in a function under `signals_put_off`.
    """

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._context = z3.Context()
        self._symbols = {letter: z3.Int(letter, self._context) for letter in pair.quantities}

    def near(self, wishes: Mapping[Atom, Sequence[int]], bounds: Bounds, *, distinct: bool) -> Values | None:
        """Values within the bounds, each at or just above one of its wishes if that can be; None if there are none.

        The earlier a letter is among the wishes, the likelier it is to be moved. The rest keep their first wish.
        """
        free = _linear(self._pair, wishes)
        values = {letter: Fraction(wished[0]) for letter, wished in wishes.items() if letter not in free}
        self._solver = z3.SimpleSolver(ctx=self._context)
        self._solver.set(rlimit=SOLVER_EFFORT, ctrl_c=False)
        try:
            period = self._assert_pair(values)
        except UndefinedError:
            return None
        self._solver.add(*(self._within(letter, *bounds[letter]) for letter in free))
        if distinct:
            terms = [self._symbols[each] if each in free else self._number(wishes[each][0]) for each in wishes]
            self._solver.add(z3.Distinct(*terms))
        if not self._holds():
            return None
        for letter in reversed(free):
            low, high = bounds[letter]
            # Divisibility repeats within a period. Looking further would crowd the values against an inequality.
            windows = [*((wish, wish + period) for wish in wishes[letter]), (wishes[letter][0], high), (low, high)]
            value = next(found for window in windows if (found := self._least(letter, *window)) is not None)
            self._solver.add(self._within(letter, value, value))
            values[letter] = Fraction(value)
        return {letter: values[letter] for letter in self._pair.quantities} if self._pair.allows(values) else None

    def _assert_pair(self, values: Values) -> int:
        """Returns the period after which the whole-number conditions repeat."""
        for condition in self._pair.constraints:
            top, _ = self._over_a_number(substitute(condition.value, values, Budget()))
            tests = {"=": top == 0, "≠": top != 0, "<": top < 0, "≤": top <= 0, ">": top > 0, "≥": top >= 0}
            self._solver.add(tests[condition.relation])
        period = 1
        for each in self._pair.whole:
            top, bottom = self._over_a_number(substitute(each, values, Budget()))
            if bottom > 1:
                self._solver.add(top == self._number(bottom) * z3.FreshInt(ctx=self._context))
                period = lcm(period, bottom)
        return period

    def _over_a_number(self, linear: Scalar) -> tuple[Any, int]:
        """A linear formula as a whole numerator and a positive denominator."""
        terms = parts(linear)[0]
        bottom = lcm(*(coefficient.denominator for coefficient in terms.values()))
        top = self._number(0)
        for monomial, coefficient in sorted(terms.items()):
            factor = self._number(int(coefficient * bottom))
            top += factor * self._symbols[monomial[0][0]] if monomial else factor
        return top, bottom

    def _least(self, letter: Atom, low: int, high: int) -> int | None:
        if self._holds(self._within(letter, low, low)):
            return low
        least, halve = None, False
        while low <= high:
            # A solution is often the only one in the window, so every other question is whether any is lower.
            limit = (low + high) // 2 if halve else high
            if self._holds(self._within(letter, low, limit)):
                least = whole(self._solver.model().eval(self._symbols[letter], model_completion=True).as_string())
                high = least - 1
            else:
                low = limit + 1
            halve = not halve and least is not None
        return least

    def _holds(self, *assumed: Any) -> bool:
        answer = self._solver.check(*assumed)
        if answer == z3.unknown:
            raise RequestError(f"z3 could not find values for the pair {self._pair.name} within SOLVER_EFFORT")
        return bool(answer == z3.sat)

    def _within(self, letter: Atom, low: int, high: int) -> Any:
        symbol = self._symbols[letter]
        return z3.And(symbol >= self._number(low), symbol <= self._number(high))

    def _number(self, value: int) -> Any:
        return z3.IntVal(str(Decimal(value)), self._context)  # `str` refuses a long `int`.


def _linear(pair: Pair, letters: Iterable[Atom]) -> list[Atom]:
    """As many of the letters, taken in order, as leave every condition linear once the others have values."""
    formulas = [*pair.whole, *(condition.value for condition in pair.constraints)]
    tops = [dict(monomial) for each in formulas for monomial in parts(each)[0]]
    divisors = {letter for each in formulas for monomial in parts(each)[1] for letter, _ in monomial}
    free: list[Atom] = []
    for letter in letters:
        if letter not in divisors and all(sum(top.get(each, 0) for each in (*free, letter)) <= 1 for top in tops):
            free.append(letter)
    return free
