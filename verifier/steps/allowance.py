"""Shares out the work on a response, so that it takes linear time and a costly step does not starve the next."""

from typing import Final

from ..checker.values.budget import MAX_SOLVER_CALLS, MAX_WORK, Budget, work_for_a_character

_CHARACTERS_FOR_A_CALL: Final = 1_000


class Allowance:
    """Each character that is read earns some work. A step may spend half of what has been saved."""

    def __init__(self, budget: Budget, length: int) -> None:
        self._budget, self._rate = budget, work_for_a_character(length)
        self._spacing = max(_CHARACTERS_FOR_A_CALL, length // MAX_SOLVER_CALLS)
        self._work, self._calls, self._read = MAX_WORK, MAX_SOLVER_CALLS, 0

    def renew(self, end: int) -> None:
        """Before a step that ends at that offset."""
        budget, end = self._budget, max(end, self._read)
        work = self._work + budget.work + self._rate * (end - self._read)
        earned = end // self._spacing - self._read // self._spacing
        calls = self._calls + budget.solver_calls + earned
        budget.work, budget.solver_calls = min(MAX_WORK, work // 2), min(MAX_SOLVER_CALLS, (calls + 1) // 2)
        self._work, self._calls, self._read = work - budget.work, calls - budget.solver_calls, end

    def start_over(self) -> None:
        """For a further pass over the whole response."""
        self._budget.work = MAX_WORK + self._read
        self._budget.solver_calls = MAX_SOLVER_CALLS
