"""The options that say how input is read and audited. Nothing slow is imported, to keep `--help` quick."""

import argparse
from typing import TYPE_CHECKING

from ..files.fields import FIELDS
from .arguments import field_choice

if TYPE_CHECKING:
    from ..audit.jobs import Options


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--field",
        action="append",
        default=[],
        type=field_choice,
        metavar="FIELD=NAME",
        help=f"read FIELD from NAME, which may be a path such as choices.0.text, or empty for none (repeatable). "
        f"FIELD is one of {', '.join(FIELDS)}",
    )
    parser.add_argument(
        "--problems",
        action="append",
        default=[],
        metavar="FILE",
        help="a batch's requests, or problems with gold answers, to join to the responses by id (repeatable)",
    )
    parser.add_argument("--thinking", action="store_true", help="audit the model's thinking as well as its reply")
    parser.add_argument(
        "--strict",
        action="store_true",
        help="allow no shorthand, count retracted slips as false, and trace every number",
    )


def reading_options(arguments: argparse.Namespace) -> "Options":
    from ..audit.jobs import Options

    return Options(
        dict(arguments.field), thinking=arguments.thinking, strict=arguments.strict, problems=arguments.problems
    )
