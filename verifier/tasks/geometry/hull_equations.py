"""Judges equations in a hull's weights. One is true exactly when the problem's equations entail it."""

from ....grammar.math.rationals import Fraction
from ...checker.tasks.convex_hull import Hull
from ...checker.tasks.notation import numbers_of
from ...checker.values.algebra import ZERO
from ...checker.values.arrays import Array
from ...checker.values.linear import Row, System
from ...steps.findings import Finding, assumed, proved, undecided


class HullEquations:
    def __init__(self, hull: Hull) -> None:
        self._hull, self._budget, self._count = hull, hull.budget, hull.count
        self._chosen = hull.system.copy(hull.budget)
        """The problem's equations, and the values that the response picks where they leave a choice."""

    @property
    def systems(self) -> list[System]:
        """Those of which an equation may now be true."""
        return self._hull.systems if self._hull.system.contradictions else [self._chosen]

    def may_hold(self, row: Row) -> bool:
        """Whether an equation follows from the problem's, or could by a choice."""
        return any(not any(rest := each.reduced(row)) or any(rest[:-1]) for each in self._hull.systems)

    def judge(self, rows: list[Row], *, sets_values: bool, opens_case: bool) -> Finding | None:
        """None where putting in the values of the weights will decide it."""
        hull = self._hull
        if hull.system.contradictions:
            is_given = (row == hull.total or row in hull.rows or [-each for each in row] in hull.rows for row in rows)
            return proved("coordinate") if all(is_given) else None
        if all(map(self._chosen.entails, rows)):
            return None
        trial = self._with_choice(self._chosen, rows, sets_values)
        if trial is None and opens_case and self._chosen.pivots != hull.system.pivots:
            trial = self._with_choice(hull.system, rows, sets_values)
        if trial is not None:
            self._chosen = trial
            return assumed("choice")
        is_open = all(any(rest[:-1]) or not rest[-1] for rest in map(self._chosen.reduced, rows))
        return undecided("not_entailed", "the equations so far leave it open") if is_open else None

    def _with_choice(self, system: System, rows: list[Row], sets_values: bool) -> System | None:
        """Spare vertices let a response give weights their values, or leave some vertices out."""
        trial = system.copy(self._budget)
        if sets_values and all(map(trial.add, rows)):
            return trial
        trial = system.copy(self._budget)
        for at in range(self._count):
            is_absent = not any(row[at] for row in rows)
            if is_absent and not all(map(trial.entails, rows)):
                trial.add([Fraction(at == each) for each in range(self._count + 1)])
        return trial if all(map(trial.entails, rows)) else None

    def augmented(self, matrix: Array) -> list[Row] | None:
        """Each row of an augmented matrix is an equation in the weights, or in all but the first or the last."""
        rows = [numbers_of(Array(row)) for row in matrix.rows]
        spare = self._count + 1 - matrix.columns
        if spare not in (0, 1) or not all(rows):
            return None
        for before, after in (([ZERO], []), ([], [ZERO])) if spare else (([], []),):
            equations = [[*before, *row[:-1], *after, -row[-1]] for row in rows]
            if not spare or all(map(self.follows, equations)):  # Otherwise it may be the matrix of the system alone.
                return equations
        return None

    def follows(self, row: Row) -> bool:
        is_contradiction = bool(self._hull.system.contradictions) and not any(row[:-1])
        return is_contradiction or any(each.entails(row) for each in self._hull.systems)
