"""The arguments of `quus diff`."""

import argparse
from fractions import Fraction

from ..audit.metrics import EM, add_metric_argument, allowed_drop, share
from .arguments import Commands, positive
from .input_arguments import add_reading_arguments, reading_options


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "diff",
        help="compare two runs problem by problem, and fail on a regression",
        description="Pair two runs by problem, list what got worse and better, and test for a drop. "
        "Exits 1 on a significant drop, on one past --max-drop, or on missing or invalid rows.",
        epilog="Example: quus diff old.jsonl new.jsonl --metric verified --max-drop 2%",
    )
    parser.add_argument("old", metavar="OLD", help="the baseline: audits, responses or a log")
    parser.add_argument("new", metavar="NEW", help="the run to check")
    add_metric_argument(parser)
    parser.add_argument(
        "--max-drop",
        type=allowed_drop,
        metavar="POINTS",
        help="also fail on a drop of more than this, significant or not; 2%% and 0.02 are two percentage points",
    )
    parser.add_argument(
        "--alpha", type=_alpha, default=0.05, metavar="A", help="the test's chance of a false alarm (default 0.05)"
    )
    parser.add_argument(
        "--by",
        choices=("problem", "id"),
        default="problem",
        type=str.lower,
        help="what to pair by (default problem); id is for runs whose prompts were reworded",
    )
    parser.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="NAME",
        help="compare only this model; twice, the old model and then the new",
    )
    parser.add_argument("--allow-missing", action="store_true", help="do not fail on missing or invalid rows")
    parser.add_argument("--limit", type=positive, default=10, metavar="N", help="problems in each list (default 10)")
    add_reading_arguments(parser)
    parser.set_defaults(run=_run)


def _alpha(text: str) -> float:
    if not 0 < (value := share(text)) < Fraction(1, 2):
        raise argparse.ArgumentTypeError(f"{text!r} is not above 0 and below 0.5")
    return float(value)


def _run(arguments: argparse.Namespace) -> int:
    from ..diff.comparison import Gate
    from ..diff.gate import run_diff

    return run_diff(
        (arguments.old, arguments.new),
        reading_options(arguments),
        Gate(metric=arguments.metric or EM, alpha=arguments.alpha, max_drop=arguments.max_drop),
        models=arguments.model,
        by_id=arguments.by == "id",
        allow_missing=arguments.allow_missing,
        limit=arguments.limit,
    )
