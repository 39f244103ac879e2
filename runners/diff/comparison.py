"""What changed between one model's two runs, and whether that fails the gate."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import sub
from statistics import mean
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.table import Table

from ...verifier import Audit
from ...verifier.grading.gold import given_gold
from ..audit.findings import outcome, rests_on_false_step
from ..audit.metrics import METRICS, VERIFIED, Metric, exact_percent
from ..display.summary import counted, false_step_split, percent
from ..display.terminal import as_text, visible
from .pairing import Pair, Pairing, Samples, problems_of
from .statistics import POWER, balanced_changes, detectable_drop, p_of_drop

# Below this, the rounding of the convolution is no longer small beside the value.
_SMALLEST_P = 1e-9
_Listed = TypeVar("_Listed")


@dataclass(frozen=True, slots=True, kw_only=True)
class Gate:
    metric: Metric
    alpha: float
    max_drop: Fraction | None

    def allowance(self) -> str:
        return "" if self.max_drop is None else f", and none past --max-drop {exact_percent(self.max_drop)}"


class _Measured:
    """One metric on every problem. Each has the same weight, however many prompts and samples it has."""

    def __init__(self, problems: Sequence[Sequence[Pair]], metric: Metric) -> None:
        counts = [tuple(pair.counts(metric) for pair in prompts) for prompts in problems]
        # Few problems have distinct counts, and exact arithmetic is slow.
        distinct = Counter(counts)
        rates = {each: [mean(Fraction(*both[side]) for both in each) for side in (0, 1)] for each in distinct}
        self.old, self.new = (
            Fraction(sum(rates[each][side] * times for each, times in distinct.items()), len(problems))
            for side in (0, 1)
        )
        change = {each: float(new - old) for each, (old, new) in rates.items()}
        moves = sorted(zip(map(change.__getitem__, counts), problems, strict=True), key=lambda move: -abs(move[0]))
        self.worse = [prompts for size, prompts in moves if size < 0]
        self.better = [prompts for size, prompts in moves if size > 0]
        self.changes = balanced_changes(counts)
        self.p = p_of_drop(self.changes)


class Comparison:
    def __init__(self, pairing: Pairing, gate: Gate, console: Console, *, limit: int, formal: bool) -> None:
        self.pairing, self.gate, self.console, self.limit, self.formal = pairing, gate, console, limit, formal
        self._problems = problems_of(pairing.pairs)
        self._measured = {metric: _Measured(self._problems, metric) for metric in METRICS.values()}

    def figures(self) -> dict[str, Any]:
        """Of the gate's metric. `worse` and `better` hold an id of the new run for each problem."""
        measured = self._measured[self.gate.metric]
        rates = {"problems": len(self._problems), "old": float(measured.old), "new": float(measured.new)}
        moved = {"worse": measured.worse, "better": measured.better}
        return rates | {"p": measured.p} | {name: [each[0].new[0].id for each in moved[name]] for name in moved}

    def show(self) -> list[str]:
        """Print the comparison, and return the reasons for which it fails the gate."""
        metric = self.gate.metric
        measured = self._measured[metric]
        self._print_rates()
        self._print_false_steps()
        self._print_list("Worse", measured.worse, self._move, always=True)
        self._print_list("Better", measured.better, self._move, always=True)
        self._print_list("Missing from the new run", self.pairing.missing, _named)
        self._print_list("Samples missing", [[pair] for pair in self.pairing.short_of_samples()], self._move)
        self._print_list("Only in the new run, and not compared", self.pairing.added, _named)

        p, old, new = measured.p, measured.old, measured.new
        self.console.print()
        self._say(f"Exact paired test for a drop in {metric.label}: {_p(p)} (one-sided).")
        smallest = detectable_drop(measured.changes, float(old), self.gate.alpha)
        setting = f"with {POWER:.0%} power at alpha {self.gate.alpha:.3g}"
        if smallest is None:
            self._say(f"No drop is detectable {setting}; use more problems, or --max-drop.", "yellow")
        else:
            self._say(f"Smallest detectable drop: {_points(smallest)}, {setting}.")
        for note in self._notes(significant=p <= self.gate.alpha):
            self._say(f"note: {note}")

        reasons = [f"{metric.label} dropped significantly, {_p(p)}"] if p <= self.gate.alpha else []
        if (most := self.gate.max_drop) is not None and old - new > most:
            reasons.append(f"{metric.label} dropped {_points(old - new)}, past --max-drop {exact_percent(most)}")
        return reasons

    def _print_rates(self) -> None:
        pairs = self.pairing.pairs
        old, new = sum(len(pair.old) for pair in pairs), sum(len(pair.new) for pair in pairs)
        prompts = "" if len(pairs) == len(self._problems) else f", in {len(pairs):,} prompts"
        samples = "" if old == new == len(pairs) else f" ({old:,} old samples, {new:,} new)"
        self._say(f"{counted(len(self._problems), 'problem')} paired{prompts}{samples}", "bold")
        table = Table("metric", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for heading in ("old", "new", "change", "worse", "better"):
            table.add_column(heading, justify="right")
        for metric, each in self._measured.items():
            cells = [percent(*rate.as_integer_ratio()) for rate in (each.old, each.new)]
            cells += [f"{float(each.new - each.old) * 100:+.1f}", f"{len(each.worse):,}", f"{len(each.better):,}"]
            is_gate = metric is self.gate.metric
            shown = cells if self.formal or metric is not VERIFIED else ["n/a", "n/a"]
            table.add_row(metric.label + " (gate)" * is_gate, *shown, style="bold" if is_gate else "")
        self.console.print()
        self.console.print(table)

    def _print_false_steps(self) -> None:
        pairs = self.pairing.pairs
        runs = {
            name: Counter(rests_on_false_step(each) for side in sides for each in side if each.reason == "false_step")
            for name, sides in (("old", [pair.old for pair in pairs]), ("new", [pair.new for pair in pairs]))
        }
        if any(runs.values()):
            self.console.print()
            self._say("Right answers with a false step", "bold")
            for name, resting in runs.items():
                self._say(f"  {name}: {false_step_split(resting) if resting else 'none'}")

    def _print_list(
        self, title: str, problems: Sequence[_Listed], line: Callable[[_Listed], str], *, always: bool = False
    ) -> None:
        if not (problems or always):
            return
        self.console.print()
        self._say(f"{title}: {counted(len(problems), 'problem')}", "bold")
        for problem in problems[: self.limit]:
            self.console.print(f"  {visible(line(problem))}", no_wrap=True, overflow="ellipsis")
        if len(problems) > self.limit:
            self._say(f"  and {len(problems) - self.limit:,} more; --limit {len(problems)} lists all")

    def _move(self, prompts: Sequence[Pair]) -> str:
        metric = self.gate.metric
        whole = Pair([each for pair in prompts for each in pair.old], [each for pair in prompts for each in pair.new])
        if len(whole.old) == len(whole.new) == 1:
            old, new = _worded(whole.old[0]), _worded(whole.new[0])
        else:
            old, new = (f"{each.successes} of {each.samples}" for each in whole.counts(metric))
        # The id is the new run's, of a sample that shows the fault, so that `quus show NEW --id` finds it.
        moved = max(prompts, key=lambda pair: abs(sub(*(Fraction(*each) for each in pair.counts(metric)))))
        shown = sorted(moved.new, key=lambda each: outcome(each) in metric.outcomes)
        return _named(shown, f"{old} -> {new}")

    def _notes(self, *, significant: bool) -> Iterator[str]:
        pairs = self.pairing.pairs
        if uneven := sum(len(pair.old) != len(pair.new) for pair in pairs):
            yield f"the runs' sample counts differ on {counted(uneven, 'problem')}; the test draws as many from each."
        if regraded := sum(map(_gold_changed, pairs)):
            yield f"the gold answer differs on {counted(regraded, 'problem')}; each run is graded by its own."
        if self.pairing.without_gold:
            yield f"left out for want of a gold answer: {counted(self.pairing.without_gold, 'record')}."
        for metric in () if significant else METRICS.values():
            if self._measured[metric].p <= self.gate.alpha:
                yield f"{metric.label} dropped significantly; to fail on that, add --metric {metric.name}."

    def _say(self, text: str, style: str = "") -> None:
        self.console.print(visible(text), style=style, soft_wrap=True)


def _worded(audit: Audit) -> str:
    return outcome(audit) + " (side check)" * (audit.reason == "false_step" and rests_on_false_step(audit) is False)


def _gold_changed(pair: Pair) -> bool:
    old, new = pair.old[0], pair.new[0]
    if old.answer == new.answer or old.task != "math":
        return False
    before, after = given_gold(old.answer), given_gold(new.answer)
    return (before and before.answer.text) != (after and after.answer.text)


def _named(samples: Samples, change: str = "") -> str:
    first = samples[0]
    asked = first.problem if first.question is None else first.question
    words = " ".join(as_text("" if asked is None else asked)[:400].split())
    return "  ".join(filter(None, (as_text(first.id), change, words)))


def _points(drop: Fraction | float) -> str:
    return f"{float(drop) * 100:.3g} points"


def _p(value: float) -> str:
    return f"p < {_SMALLEST_P:.0e}" if value < _SMALLEST_P else f"p = {value:.3g}"
