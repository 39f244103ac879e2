"""`quus judge`: how another evaluator's step labels agree with quus. The work is imported on use, for `--help`."""

import argparse
import re
from decimal import Decimal

from .arguments import Commands, add_output, positive
from .export_command import add_separator
from .input_arguments import add_encoding, add_tasks

_EPILOG = """\
labels, one record for each response:
  label, first_error  the first wrong step from 0, or -1, as in ProcessBench
  labels              true or false for each step, as in TRL; or 1 and 0, + and -
  ratings             -1, 0 or 1, as in PRM800K, whose own records are read too
  scores, rewards     a reward model's number for each step

LABELS may also be the disputes that a report's page saved.

Examples:
  quus judge audits.jsonl prm.jsonl --threshold 0.7
  quus judge processbench.jsonl -o agreement.json"""


def add_command(commands: Commands) -> None:
    parser = commands.add_parser(
        "judge",
        help="compare another evaluator's step labels with quus",
        description="Report how the step labels of a reward model, an LLM judge or people agree\n"
        "with quus on the steps that quus decided, and list the conflicts.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(run=_run)
    add = parser.add_argument
    add("audits", metavar="AUDITS", help="audits, or responses to audit on the way; - is standard input")
    add("labels", nargs="?", metavar="LABELS", help="joined by id; without it, the labels are in AUDITS' own records")
    add("--label-field", metavar="NAME", help="where the labels are, if not as below; a path such as judge.labels")
    scale = parser.add_mutually_exclusive_group().add_argument
    scale("--threshold", type=_number, metavar="T", help="the lowest score that accepts a step (default: 0.5)")
    scale("--ratings", action="store_true", help="the labels are -1, 0 and 1, and only -1 rejects a step")
    add_separator(parser)
    add_encoding(parser)
    add_tasks(parser)
    add("--limit", type=positive, default=20, metavar="N", help="print at most N conflicts (default: 20)")
    add_output(parser, "write the figures and every conflict as JSON; - is standard output", metavar="FILE")


def _number(text: str) -> Decimal:
    if not re.fullmatch(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,3})?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 0.5")
    return Decimal(text)


def _run(arguments: argparse.Namespace) -> int:
    from ..labels.judging import run_judge

    return run_judge(arguments)
