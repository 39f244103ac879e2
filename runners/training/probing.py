"""`quus probe`: probe each folder, and set them side by side."""

import argparse
from collections.abc import Mapping
from typing import Any

from rich import box
from rich.table import Table

from ..display.terminal import PlainConsole, visible
from ..errors import UsageError
from ..extras import require
from .folder import Folder
from .sums import probing_sums

FEWEST_SUMS, MOST_SUMS = 250, 100_000


def run(arguments: argparse.Namespace) -> int:
    if not FEWEST_SUMS <= arguments.count <= MOST_SUMS:
        raise UsageError(f"--count must be from {FEWEST_SUMS} to {MOST_SUMS:,}")
    folders = {str(folder): folder for folder in map(Folder, arguments.folders)}
    digits = {name: folder.settings().digits for name, folder in folders.items()}
    require("models", "quus probe", also=["sklearn"])
    results: dict[str, dict[str, Any]] = {}
    with PlainConsole(stderr=True).status("") as status:
        for name, folder in folders.items():
            status.update(f"probing {len(results) + 1} of {len(folders)}")
            results[name] = _probed(folder, digits[name], arguments)
    console = PlainConsole()
    console.print("Held-out accuracy of linear probes on the answer-context state, in percent")
    console.print(_table(results))
    console.print()
    for name, folder in folders.items():
        folder.write(folder.probes, results[name])
        sizes = f"fitted to {results[name]['fitted']:,} sums, tested on {results[name]['tested']:,}"
        console.print(visible(f"Wrote {folder.probes}: {sizes}."), soft_wrap=True)
    return 0


def _probed(folder: Folder, digits: int, arguments: argparse.Namespace) -> dict[str, Any]:
    sums = probing_sums(digits, arguments.count, seed=arguments.seed)
    if len(sums) < FEWEST_SUMS:
        raise UsageError(
            f"{folder} has only {len(sums)} held-out sums, too few to probe; train with --digits 2 or more"
        )
    from ..run.models.devices import chosen_device
    from .networks import enough_memory, load
    from .probes import TESTED_ONE_IN, context_states, probe

    trained, tested = load(folder, chosen_device(arguments.device)), len(sums) // TESTED_ONE_IN
    with enough_memory("try --device cpu"):
        states = context_states(trained.network, sums)
    return {
        "probes": probe(states, sums, seed=arguments.seed),
        "fitted": len(sums) - tested,
        "tested": tested,
        "seed": arguments.seed,
        "revision": trained.revision,
    }


def _table(results: Mapping[str, Mapping[str, Any]]) -> Table:
    targets = next(iter(results.values()))["probes"]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("model", overflow="fold")
    for target in targets:
        table.add_column(target.replace(" ", "\n", 1), justify="right", no_wrap=True)
    for name, result in results.items():
        for label, figure, style in ((visible(name), "accuracy", None), ("  shuffled labels", "shuffled", "dim")):
            table.add_row(label, *(f"{each[figure]:.1f}" for each in result["probes"].values()), style=style)
    table.add_row("chance", *(f"{each['chance']:.1f}" for each in targets.values()), style="dim")
    return table
