"""Count audits by model and by data set or task, and print EM with its split."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ...verifier import Audit
from ...verifier.grading.outcome import ROUNDING
from ..audit.findings import MAX_ROWS, OTHERS, Finding, finding_of, has_room
from ..audit.grouping import TASK, Spellings
from ..audit.metrics import EM, Metric
from ..audit.samples import Repeats
from .sample_summary import print_repeats
from .score_summary import ScoreSummary
from .terminal import visible

_UNVERIFIED = ("false_step", "undecided", "incomplete")
_RIGHT = ("verified", "consistent", *_UNVERIFIED)
_WRONG = ("wrong_answer", "no_answer", "truncated")
_MEASURES = {
    "state_sequence": "Right answer and right state sequence (recursion)",
    "exact_formula": "Formula is also an exact match of the reference",
}
_SHORTEST_LABEL = 12


@dataclass(slots=True)
class Tally:
    """How many audits had each `outcome`."""

    graded: Counter[str] = field(default_factory=Counter)
    without_gold: Counter[str] = field(default_factory=Counter)
    invalid: Counter[str] = field(default_factory=Counter)
    measured: Counter[str] = field(default_factory=Counter)
    """For each of a task's own measures, how many audits have it."""
    met: Counter[str] = field(default_factory=Counter)
    resting: Counter[bool | None] = field(default_factory=Counter)
    """The audits whose outcome is `false_step`, by whether the answer rests on it."""
    unread_thinking: int = 0
    formal: bool = False
    """Whether any audit `is_formal`."""

    def count(self, finding: Finding, times: int) -> None:
        counts = self.invalid if finding.invalid else self.graded if finding.graded else self.without_gold
        counts[finding.outcome] += times
        for name, is_met in finding.measures:
            self.measured[name] += times
            self.met[name] += times * is_met
        if finding.outcome == "false_step":
            self.resting[finding.rests_on_false_step] += times
        self.unread_thinking += times * finding.unread_thinking
        self.formal |= finding.formal

    def successes(self, metric: Metric) -> int:
        return sum(self.graded[outcome] for outcome in metric.outcomes)

    def figures(self) -> dict[str, Any]:
        graded = self.graded.total()
        parts = {"em": self.successes(EM), "verified_em": self.graded["verified"]}
        parts |= {outcome: self.graded[outcome] for outcome in (*_RIGHT[1:], *_WRONG)}
        counts = {"graded": graded, "no_gold": self.without_gold.total(), "invalid": self.invalid.total()}
        return counts | {name: part / graded if graded else None for name, part in parts.items()}


class Summary:
    def __init__(self) -> None:
        self.total = Tally()
        self.models: defaultdict[str, Tally] = defaultdict(Tally)
        self.groups: defaultdict[tuple[str, str], Tally] = defaultdict(Tally)
        self.scores = ScoreSummary()
        self.repeats = Repeats()
        self._model_names, self._group_names = Spellings(), Spellings()
        self._kinds: dict[str, str] = {}

    def add(self, audit: Audit) -> None:
        self.count(finding_of(audit), 1)

    def count(self, finding: Finding, times: int) -> None:
        model, group = self._model_names(finding.model), self._group_names(finding.group)
        model = model if has_room(self.models, model) else OTHERS
        group = group if model not in self.models or has_room(self.groups, (model, group)) else OTHERS
        self._kinds.setdefault(group, finding.kind)
        for counts in (self.total, self.models[model], self.groups[model, group]):
            counts.count(finding, times)
        self.scores.count(finding, group, times)
        self.repeats.count((model, group), finding, times)

    def rows(self) -> list[dict[str, Any]]:
        """The figures of each model and group. A rate is a share of the `graded`, and None where there is none."""
        rows = {
            key: {"model": key[0], "group": key[1], **tally.figures()} for key, tally in sorted(self.groups.items())
        }
        for key, sampled in self.repeats.sampled():
            rows[key] |= {f"pass@{k}": rate for k, rate in sampled.passed.items()}
            rows[key] |= {f"verified_pass@{k}": rate for k, rate in sampled.verified.items()}
            rows[key] |= {"majority": sampled.majority}
        for key, presented in self.repeats.presented():
            rows[key] |= {"em_in_every": presented.every.right, "verified_em_in_every": presented.every.verified}
        return list(rows.values())

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self.rows())

    def __repr__(self) -> str:
        from .notebook import rendered

        return rendered(self.print)

    def _repr_html_(self) -> str:
        from .notebook import rendered

        return rendered(self.print, as_html=True)

    def print(self, console: Console) -> None:
        total = self.total
        console.print(self.headline(), style="bold")
        if total.graded:
            answers = {"EM": _RIGHT} | {outcome: (outcome,) for outcome in _WRONG}
            steps = {outcome: (outcome,) for outcome in _RIGHT}
            self._print_table(console, "Final answers", lambda tally: tally.graded, answers, "graded")
            self._print_table(console, "EM, split by the steps", lambda tally: tally.graded, steps)
            if any(tally.graded and not tally.formal for tally in self.groups.values()):
                console.print("n/a: no problem had a formal statement, so the best verdict is consistent.", style="dim")
        if total.without_gold:
            outcomes = ("consistent", *_UNVERIFIED, *(outcome for outcome in _WRONG if total.without_gold[outcome]))
            steps = {outcome: (outcome,) for outcome in outcomes}
            self._print_table(console, "No gold answer, so no EM", lambda tally: tally.without_gold, steps, "audited")
        if total.graded["undecided"] or total.without_gold["undecided"]:
            console.print("undecided: quus could not read or decide a step, which may well be sound.", style="dim")
        if unread := total.unread_thinking:
            console.print(
                f"The thinking of {counted(unread, 'response')} was not read; --thinking audits it.", style="dim"
            )
        if total.resting[True] or total.resting[False]:
            self._print_false_steps(console)
        if total.met[ROUNDING] and total.graded:
            self._print_rounding(console)
        for measure in sorted(total.measured.keys() - {ROUNDING}):
            self._print_measure(console, measure)
        print_repeats(self.repeats, console)
        self.scores.print(console)
        if total.invalid:
            self._print_invalid(console)
        if any(OTHERS in key for key in self.groups):
            console.print(f"{OTHERS}: the models and groups after the first {MAX_ROWS:,}.", style="dim")

    def headline(self) -> str:
        total = self.total
        graded, right = total.graded.total(), total.successes(EM)
        records = graded + total.without_gold.total() + total.invalid.total()
        parts = [counted(records, "record")]
        if graded:
            parts.append(f"EM {percent(right, graded)} ({right:,} of {graded:,})")
        if total.without_gold:
            parts.append(f"{total.without_gold.total():,} with no gold answer")
        if total.invalid:
            parts.append(f"{total.invalid.total():,} invalid")
        return ", ".join(parts)

    def _print_table(
        self,
        console: Console,
        title: str,
        outcomes_of: Callable[[Tally], Counter[str]],
        columns: Mapping[str, Sequence[str]],
        size_heading: str | None = None,
    ) -> None:
        groups = {key: tally for key, tally in sorted(self.groups.items()) if outcomes_of(tally)}
        tasks = {task for _, task in groups}
        kinds = {self._kinds[task] for task in tasks}
        kind = visible(min(kinds)) if len(kinds) == 1 else TASK
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        table.add_column("model" if len(tasks) == 1 else f"model, {kind}", overflow="fold", min_width=_SHORTEST_LABEL)
        for heading in filter(None, (size_heading, *columns)):
            table.add_column(heading.replace("_", "\n"), justify="right", no_wrap=True)

        def cells(tally: Tally, show: Callable[[int, int], str]) -> list[str]:
            counts = outcomes_of(tally)
            return [
                "n/a"
                if heading == "verified" and not tally.formal
                else show(sum(counts[outcome] for outcome in outcomes), counts.total())
                for heading, outcomes in columns.items()
            ]

        def size(tally: Tally) -> list[str]:
            return [f"{outcomes_of(tally).total():,}"] if size_heading else []

        for label, tally in self._labelled(groups, by_task=len(tasks) > 1):
            table.add_row(Text(visible(label)), *size(tally), *cells(tally, percent))
        if len({model for model, _ in groups}) > 1:
            table.add_row("total", *size(self.total), *cells(self.total, percent), style="bold")
        table.add_row("count", *size(self.total), *cells(self.total, lambda part, _: f"{part:,}"), style="dim")
        console.print()
        console.print(visible(f"{title} ({kind}: {min(tasks)})" if len(tasks) == 1 else title), style="bold")
        console.print(table)

    def _labelled(self, groups: Mapping[tuple[str, str], Tally], *, by_task: bool) -> Iterator[tuple[str, Tally]]:
        for model, keys in groupby(groups, key=lambda key: key[0]):
            yield model, self.models[model]
            if by_task:
                yield from ((f"  {task}", groups[model, task]) for _, task in keys)

    def _print_false_steps(self, console: Console) -> None:
        console.print()
        console.print(f"False step: {false_step_split(self.total.resting)}", style="bold")
        for model, tally in sorted(self.models.items()):
            if tally.resting and len(self.models) > 1:
                console.print(visible(f"  {model}: {false_step_split(tally.resting)}"))

    def _print_rounding(self, console: Console) -> None:
        def lenient(tally: Tally) -> str:
            right, graded = tally.successes(EM), tally.graded.total()
            return f"{tally.met[ROUNDING]:,}. With them EM is {percent(right + tally.met[ROUNDING], graded)}"

        console.print()
        console.print(f"Wrong only by rounding: {lenient(self.total)}", style="bold")
        for model, tally in sorted(self.models.items()):
            if tally.met[ROUNDING] and tally.graded and len(self.models) > 1:
                console.print(visible(f"  {model}: {lenient(tally)}"))

    def _print_measure(self, console: Console, measure: str) -> None:
        def share(tally: Tally) -> str:
            met, measured = tally.met[measure], tally.measured[measure]
            return f"{percent(met, measured)} ({met:,} of {measured:,})"

        models = {model: tally for model, tally in sorted(self.models.items()) if tally.measured[measure]}
        console.print()
        console.print(visible(f"{_MEASURES.get(measure, measure)}: {share(self.total)}"), style="bold")
        for model, tally in models.items():
            if len(models) > 1:
                console.print(visible(f"  {model}: {share(tally)}"))
            parts = {key[1]: part for key, part in self.groups.items() if key[0] == model and part.measured[measure]}
            for name, part in sorted(parts.items()) if len(parts) > 1 else ():
                console.print(visible(f"{'  ' * min(len(models), 2)}{name}: {share(part)}"))

    def _print_invalid(self, console: Console) -> None:
        console.print()
        reasons = ", ".join(f"{times:,} {reason}" for reason, times in sorted(self.total.invalid.items()))
        console.print(visible(f"Invalid, and in no rate: {reasons}"), style="bold")
        for model, tally in sorted(self.models.items()):
            if tally.invalid and len(self.models) > 1:
                console.print(visible(f"  {model}: {tally.invalid.total():,}"))


def false_step_split(resting: Counter[bool | None]) -> str:
    """Of responses, by `rests_on_false_step`."""
    unknown = f", {resting[None]:,} audited before quus told these apart" * bool(resting[None])
    return f"{resting[True]:,} where the answer rests on it, {resting[False]:,} in a side check{unknown}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def percent(part: int, whole: int) -> str:
    """A share that never rounds to none or to all.

    >>> percent(1, 8), percent(1, 5000), percent(4999, 5000)
    ('12.5%', '<0.1%', '>99.9%')
    """
    shown = f"{part / whole:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(shown, shown) if 0 < part < whole else shown
