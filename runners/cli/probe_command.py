"""`quus probe`: its arguments. torch is imported on use, to keep `--help` quick."""

import argparse

from .arguments import Commands, positive
from .model_arguments import DEVICE_HELP, whole


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "probe",
        help="read residues of a, b and a + b from a trained model's hidden state",
        description="Fit linear probes to the hidden state at which a trained model starts its answer. "
        "Print their held-out accuracy beside chance and a control with shuffled labels, and write DIR/probes.json.",
        epilog="Example: quus probe runs/plain runs/aux",
    )
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("folders", nargs="+", metavar="DIR", help="a folder that quus train wrote; name several to compare them")
    add("--count", type=positive, default=10_000, metavar="K", help="sums, a fifth of them to test on (default: 10000)")
    add("--seed", type=whole, default=0, metavar="S", help="of the sums and their split (default: 0)")
    add("--device", type=str.lower, help=DEVICE_HELP)


def _run(arguments: argparse.Namespace) -> int:
    from ..training.probing import run

    return run(arguments)
