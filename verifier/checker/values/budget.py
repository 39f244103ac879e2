"""Bounds on the work of checking. Work is counted before it is done, so no timer or signal is needed."""

from typing import Final

from ....grammar.limits import MAX_DIGITS, LimitError
from ....grammar.math.rationals import Fraction

MAX_TERMS: Final = 2_000
"""In one expanded polynomial."""

MAX_DEGREE: Final = 5_000
"""Of a variable in a polynomial."""

MAX_WORK: Final = 400_000
"""For one step. A unit is about one product of two short terms."""

MAX_EARNED_WORK: Final = 2_000_000
"""By the length of a response."""

MAX_SOLVER_CALLS: Final = 40
"""Of z3 and sympy together, for one step. A large question to sympy counts as several."""

MAX_BITS: Final = MAX_DIGITS * 3322 // 1000 + 1


class Budget:
    """What may still be spent."""

    def __init__(self) -> None:
        self.work = MAX_WORK
        self.solver_calls = MAX_SOLVER_CALLS
        self.shown_zero: dict[str, bool] = {}
        """What sympy has said of each formula. A question that is asked again is free."""
        self.declined: LimitError | None = None
        """The last limit that kept a solver from answering. The rules go on without it, so it is not raised."""

    def spend(self, work: int) -> None:
        if work > self.work:
            raise LimitError("MAX_WORK", MAX_WORK)
        self.work -= work

    def allow_bits(self, size: int) -> None:
        """Pay for a number of that size. Reducing a fraction takes quadratic time."""
        if size > MAX_BITS:
            raise LimitError("MAX_DIGITS", MAX_DIGITS)
        if size >= 400:
            self.spend(size // 400 + size * size // 2_000_000)

    def call_solver(self, calls: int = 1) -> None:
        if calls > self.solver_calls:
            raise LimitError("MAX_SOLVER_CALLS", MAX_SOLVER_CALLS)
        self.solver_calls -= calls


def work_for_a_character(length: int) -> int:
    return max(2, min(20, MAX_EARNED_WORK // (length + 1)))


def bits(value: Fraction) -> int:
    return (abs(value.numerator) | value.denominator).bit_length()
