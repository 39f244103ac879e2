"""`quus train`: train, test, and sum up."""

import argparse
import shlex
from collections.abc import Mapping
from typing import Any

from rich import box
from rich.table import Table

from ..display.terminal import PlainConsole, visible
from ..errors import UsageError
from ..extras import require
from .folder import Folder
from .lengths import RANGES, range_of
from .settings import TESTED_PAST, Settings, chosen_settings

MOST_TEST_SUMS = 100_000


def run(arguments: argparse.Namespace) -> int:
    settings, folder = chosen_settings(vars(arguments)), Folder(arguments.output)
    if arguments.count > (most := MOST_TEST_SUMS // (settings.digits + TESTED_PAST)):
        raise UsageError(f"a test has at most {MOST_TEST_SUMS:,} sums, so --count may be at most {most:,}")
    if arguments.output.strip() in ("", "-"):
        raise UsageError("-o takes a folder's name")
    require("models", "quus train")
    with folder.held_for(settings, force=arguments.force):
        from ..run.models.asking import Decoding
        from ..run.models.devices import chosen_device
        from ..run.models.trained import TrainedModel
        from .evaluation import evaluate
        from .loop import train

        train(folder, settings, chosen_device(arguments.device))
        # Opened afresh, so that the results are those of the stored weights.
        results = evaluate(folder, TrainedModel(str(folder), Decoding(), device=arguments.device), arguments.count)
    console = PlainConsole()
    console.print(_table(settings, results))
    report = shlex.join(["quus", "report", str(folder.audits), "-o", "report.html"])
    for line in ("", f"Wrote {folder.results}. To see the curves and the responses:", f"  {report}"):
        console.print(visible(line), soft_wrap=True)
    return 0


def _table(settings: Settings, results: Mapping[str, Any]) -> Table:
    rates = {"em": "EM"} | ({"verified": "verified"} if settings.interface == "trace" else {})
    table = Table("operand digits", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in ("sums", *rates.values()):
        table.add_column(heading, justify="right")

    def add(label: str, tally: Mapping[str, float], style: str | None = None) -> None:
        table.add_row(label, f"{tally['sums']:,}", *(f"{tally[rate]:.2f}%" for rate in rates), style=style)

    for name, title in RANGES.items():
        add(title, results["by_range"][name], "bold")
        for length, tally in results["by_operand_length"].items():
            if range_of(int(length) - settings.digits) == name:
                add(f"  {length}", tally)
    return table
