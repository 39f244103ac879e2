"""`quus train`: its arguments. torch is imported on use, to keep `--help` quick."""

import argparse

from .arguments import Commands, positive
from .model_arguments import DEVICE_HELP, whole

INTERFACES = {
    "plain": "text in, text out",
    "col": "each number is one token; a decoder writes the answer from digit columns",
    "aux": "text, with an embedding of each operand's value and a loss on residues",
    "abacus": "reversed digits, each with an embedding of its place in its number",
    "trace": "every state of the recursive rule, then the sum; it has a verified EM",
}

_LISTED = "\n".join(f"  {name:<8}{meaning}" for name, meaning in INTERFACES.items())
_EPILOG = f"""\
interfaces:
{_LISTED}

After an interruption, the same command goes on where it stopped.

Examples:
  quus train abacus --digits 6 -o runs/abacus
  quus train plain --digits 6 --backbone HuggingFaceTB/SmolLM-135M -o runs/smol"""


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "train",
        help="train a model to add, and test it on longer numbers",
        description="Train a model on sums of up to N digits, and test it on unseen sums of up to N + 4.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("interface", type=str.lower, choices=INTERFACES, metavar="INTERFACE", help="one of those below")
    add("--digits", type=positive, default=6, metavar="N", help="of the longest operands in training (default: 6)")
    add(
        "-o", "--output", required=True, metavar="DIR", help="the folder for the checkpoint, the audits and the results"
    )
    add("--force", action="store_true", help="replace a training in DIR that had other settings")
    help = "a causal transformers model's hub name or folder (default: small, a transformer trained from scratch)"
    add("--backbone", default="small", metavar="NAME", help=help)
    add("--seed", type=whole, default=0, metavar="S", help="default: 0")
    add("--count", type=positive, default=500, metavar="K", help="test sums of each length (default: 500)")
    add("--device", type=str.lower, help=DEVICE_HELP)

    add = parser.add_argument_group("with defaults that depend on the interface and the backbone").add_argument
    add("--steps", type=positive, metavar="N", help="of the optimiser")
    add("--batch-size", type=positive, metavar="N", help="sums in a step")
    add("--learning-rate", type=float, metavar="RATE", help="at its peak")
    add("--layers", type=positive, metavar="N", help="of the small backbone")
    add("--width", type=positive, metavar="N", help="of the small backbone; a multiple of 16")
    add("--places", type=positive, metavar="N", help="rows in abacus's table of places")


def _run(arguments: argparse.Namespace) -> int:
    from ..training.command import run

    return run(arguments)
