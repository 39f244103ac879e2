"""The part of the summary that sets a log's own scores beside quus's."""

from collections import Counter, defaultdict

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..audit.findings import OTHERS, Finding, has_room
from .terminal import visible


class ScoreSummary:
    def __init__(self) -> None:
        self.disputed = 0
        """The responses on which any score disagrees."""
        self._counts: defaultdict[tuple[str, str], Counter[tuple[bool, bool]]] = defaultdict(Counter)

    def count(self, finding: Finding, group: str, times: int) -> None:
        self.disputed += times * any(theirs != ours for _, theirs, ours in finding.scores)
        for name, theirs, ours in finding.scores:
            self._counts[(group, name) if has_room(self._counts, (group, name)) else ("", OTHERS)][theirs, ours] += (
                times
            )

    def print(self, console: Console) -> None:
        if not self._counts:
            return
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        table.add_column("score", overflow="fold")
        for heading in ("compared", "both\nright", "both\nwrong", "right only\nby the log", "right only\nby quus"):
            table.add_column(heading, justify="right", no_wrap=True)
        is_grouped = len({group for group, _ in self._counts if group}) > 1
        for (group, name), counts in self._counts.items():
            cells = (counts.total(), counts[True, True], counts[False, False], counts[True, False], counts[False, True])
            table.add_row(
                Text(visible(f"{group}: {name}" if is_grouped and group else name)), *(f"{cell:,}" for cell in cells)
            )
        console.print()
        console.print("The log's own scores, beside quus's", style="bold")
        console.print(table)
