"""Train to the last step, from the first or from a checkpoint."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import fmean
from typing import Any

import torch
from rich import progress as bars

from ...verifier.signals import signals_put_off
from ..display.terminal import PlainConsole, visible
from ..errors import UsageError
from .checkpoints import Progress, restore, save
from .folder import Folder
from .interface import Interface
from .networks import build, enough_memory
from .optimising import optimisers_of, seed_torch, take_step
from .settings import TESTED_PAST, Settings
from .sums import Sum

SAVE_SECONDS = 30.0
_SAVE_COST = 20
"""A large model is saved less often, so that saving takes at most one part in this many."""
_LOG_LINES = 20


def train(folder: Folder, settings: Settings, device: torch.device) -> None:
    with enough_memory("start again with a smaller --batch-size"):
        seed_torch(settings.seed, 0)
        network = build(settings, folder).to(device).train()
        _check_context(network, settings)
        optimisers = optimisers_of(network, settings)
        if folder.has_checkpoint:
            progress, _ = restore(folder, network, optimisers)
        else:
            progress = Progress()
            folder.begin(settings)
            network.backbone.describe(folder.backbone)
        if progress.step >= settings.steps:
            _say(f"{folder} has had its {settings.steps:,} steps.")
            return
        size = sum(weight.numel() for weight in network.parameters())
        going_on = f", from step {progress.step:,}" if progress.step else ""
        _say(f"Training {settings.interface}, {size:,} parameters, on {device}: {settings.steps:,} steps{going_on}.")
        _take_steps(folder, settings, network, optimisers, progress)


def _take_steps(
    folder: Folder, settings: Settings, network: Interface, optimisers: list[Any], progress: Progress
) -> None:
    saved, due = progress.step, time.monotonic() + SAVE_SECONDS
    try:
        # Half a step cannot be saved.
        with signals_put_off() as signals, _display(progress, settings.steps) as show:
            while progress.step < settings.steps and not signals:
                began, cpu_began = time.monotonic(), time.process_time()
                loss = take_step(network, optimisers, settings, progress.step)
                progress.step += 1
                progress.seconds += (now := time.monotonic()) - began
                progress.cpu_seconds += time.process_time() - cpu_began
                if (is_last := progress.step == settings.steps) or signals or now >= due:
                    save(folder, network, [] if is_last else optimisers, progress)
                    saved, due = progress.step, now + max(SAVE_SECONDS, _SAVE_COST * (time.monotonic() - now))
                show(loss)
            if saved < progress.step:
                save(folder, network, optimisers, progress)
                saved = progress.step
    except (KeyboardInterrupt, SystemExit, UsageError):
        if saved:
            _say(f"{folder} has {saved:,} of {settings.steps:,} steps; the same command goes on from there.")
        raise


def _check_context(network: Interface, settings: Settings) -> None:
    longest = Sum(*["9" * (settings.digits + TESTED_PAST)] * 2)
    prompt, budget = len(network.prompt(longest)), network.budget(longest)
    if network.room(prompt, budget) < budget:
        room = f"{settings.backbone} takes {network.backbone.context:,}; lower --digits"
        raise UsageError(f"a test sum of {longest.length} digits may need {prompt + budget:,} tokens, and {room}")


@contextmanager
def _display(progress: Progress, steps: int) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal; elsewhere, a few lines for the log."""
    console, losses = PlainConsole(stderr=True), deque[float](maxlen=min(100, -(-steps // _LOG_LINES)))
    columns = bars.BarColumn(), bars.MofNCompleteColumn(), "{task.description}", bars.TimeRemainingColumn()
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=steps, completed=progress.step)

        def show(loss: float) -> None:
            losses.append(loss)
            recent = f"loss {fmean(losses):.4f}"
            bar.update(task, advance=1, description=recent)
            if not console.is_terminal and progress.step * _LOG_LINES % steps < _LOG_LINES:
                _say(f"step {progress.step:,} of {steps:,}, {recent}, {progress.seconds:,.0f} s")

        yield show


def _say(line: str) -> None:
    print(visible(line), file=sys.stderr)
