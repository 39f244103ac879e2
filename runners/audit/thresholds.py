"""The gate of `quus audit --fail-under`."""

from collections.abc import Iterator
from fractions import Fraction

from rich.console import Console

from ..display.reporting import Reporter
from ..display.summary import Summary, counted, percent
from ..display.terminal import visible
from ..errors import UsageError
from .metrics import NOT_VERIFIABLE, VERIFIED, Metric, exact_percent


def check_threshold(summary: Summary, metric: Metric, least: Fraction, reporter: Reporter, console: Console) -> bool:
    """Print and return whether each model reaches `least` by itself, with no record left out.

    Raises `UsageError` where there is nothing to measure, so that the gate cannot pass on no evidence.
    """
    rates = list(_rates(summary, metric, least))
    failures = [text for reached, text in rates if not reached]
    if invalid := summary.total.invalid.total():
        failures.append(f"the rate leaves out {counted(invalid, 'invalid record')}")
    if reporter.lacking:
        failures.append(f"the rate leaves out {counted(reporter.lacking, 'response')} that the log lacks")
    if reporter.refused_file:
        failures.append("the rate leaves out a file that could not be used")
    for text in failures or [text for _, text in rates]:
        print_verdict(console, text, passed=not failures)
    return not failures


def print_verdict(console: Console, text: str, *, passed: bool) -> None:
    word, colour = ("PASS", "green") if passed else ("FAIL", "red")
    console.print(visible(f"{word}: {text}."), style=f"bold {colour}", soft_wrap=True)


def _rates(summary: Summary, metric: Metric, least: Fraction) -> Iterator[tuple[bool, str]]:
    models = {model: tally for model, tally in sorted(summary.models.items()) if tally.graded or tally.without_gold}
    if not models:
        raise UsageError("--fail-under has nothing to measure: no record is usable")
    for model, tally in models.items():
        whose = f"{model}: " if len(models) > 1 else ""
        if not tally.graded:
            raise UsageError(f"{whose}--fail-under has nothing to measure: no record has a gold answer")
        if metric is VERIFIED and not tally.formal:
            raise UsageError(whose + NOT_VERIFIABLE)
        met, graded, ungraded = tally.successes(metric), tally.graded.total(), tally.without_gold.total()
        # A record with no gold answer may be wrong, so the rate has to hold even if every such one is.
        reached = Fraction(met, graded + ungraded) >= least
        rate = f"{metric.label} {percent(met, graded + ungraded)} ({met:,} of {graded + ungraded:,})"
        counting = f", counting as wrong {counted(ungraded, 'record')} with no gold answer" * bool(ungraded)
        yield reached, f"{whose}{rate} is {'at least' if reached else 'under'} {exact_percent(least)}{counting}"
