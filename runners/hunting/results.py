"""What a hunt found, for a caller in Python."""

from ...verifier import Audit
from .diagnosis import Deviant
from .search import Bound, Findings
from .wording import account, shortfall

_WIDTH = 100


class Hunt:
    """What `hunt` returns. `str` gives the account that `quus hunt` prints."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def failure(self) -> Audit | None:
        """Of the smallest failing problem that was found. Its size is `extra["size"]`."""
        shrinking = self._findings.shrinking
        return shrinking.best.audit if shrinking else None

    @property
    def pair(self) -> tuple[Audit, Audit] | None:
        """Of the smallest problem found that passes in one presentation and fails in another: the pass, the failure."""
        pair = self._findings.pair
        return (pair.contrast.audit, pair.best.audit) if pair and pair.contrast else None

    @property
    def largest_passed(self) -> int | None:
        """The largest size with a pass, below every failure."""
        return self._findings.largest_passed

    @property
    def bound(self) -> Bound | None:
        """On the pass rate at one size. None where no size passed."""
        return self._findings.bound

    @property
    def deviants(self) -> tuple[Deviant, ...]:
        """The deviant rules that fit the failures best, and equally well."""
        diagnosis = self._findings.diagnosis
        return diagnosis.deviants if diagnosis else ()

    @property
    def audits(self) -> tuple[Audit, ...]:
        """One for each call of the model."""
        return tuple(trial.audit for trial in self._findings.trials.by_prompt.values())

    def check(self, *, size: int | None = None) -> None:
        """Raises `AssertionError`, with the account, unless `largest_passed` is `size` or more.

        The default is the largest size of the hunt. So a hunt that was inconclusive does not pass either.
        """
        __tracebackhide__ = True
        if reason := shortfall(self._findings, size):
            raise AssertionError(f"{reason}\n\n{self}")

    def __str__(self) -> str:
        return "\n".join(line.plain.rstrip() for line in account(self._findings, _WIDTH))

    def __repr__(self) -> str:
        failed = self.failure and self.failure.extra["size"]
        return f"<Hunt: largest size passed {self.largest_passed}, smallest failed {failed}, {len(self.audits)} calls>"
