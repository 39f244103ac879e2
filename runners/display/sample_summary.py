"""The parts of the summary that set several responses to one problem side by side."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..audit.samples import MOST_PROBLEMS, Key, Repeats
from .terminal import visible


def print_repeats(repeats: Repeats, console: Console) -> None:
    sampled, presented = dict(repeats.sampled()), dict(repeats.presented())
    rows: list[Sequence[str]] = []
    for key, each in sampled.items():
        for k in each.passed:
            lead = (_label(key, sampled), f"{each.problems:,}") if k == 1 else ("", "")
            majority = f"{each.majority:.1%}" if k == each.samples else ""
            rows.append((*lead, f"{k:,}", f"{each.passed[k]:.1%}", f"{each.verified[k]:.1%}", majority))
    headings = ("problems", "k", "pass@k", "verified\npass@k", "majority\nvote")
    _print_table(console, "Samples of one problem", headings, rows)
    if left_out := sum(each.left_out for each in sampled.values()):
        console.print(f"Problems left out for having fewer samples: {left_out:,}.", style="dim")

    rows = []
    for key, shown in presented.items():
        rows.append((_label(key, presented), f"{shown.problems:,}"))
        parts = [*shown.each.items(), ("mean", shown.mean), ("in every presentation", shown.every)]
        rows += [(f"  {name}", "", f"{rates.right:.1%}", f"{rates.verified:.1%}") for name, rates in parts]
    _print_table(console, "Presentations of one problem", ("problems", "right", "verified"), rows)
    if left_out := sum(each.left_out for each in presented.values()):
        console.print(f"Problems left out for lacking a presentation: {left_out:,}.", style="dim")
    if repeats.is_partial and (sampled or presented):
        console.print(f"Only the first {MOST_PROBLEMS:,} prompts, over all models, are counted here.", style="dim")


def _label(key: Key, keys: Iterable[Key]) -> str:
    return ", ".join(key) if len({group for _, group in keys}) > 1 else key[0]


def _print_table(console: Console, title: str, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    if not rows:
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("model", overflow="fold")
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    for label, *cells in rows:
        table.add_row(Text(visible(label)), *cells)
    console.print()
    console.print(title, style="bold")
    console.print(table)
