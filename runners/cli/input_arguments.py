"""The options that say how input is read and audited. Nothing slow is imported, to keep `--help` quick."""

import argparse
import os
from typing import TYPE_CHECKING

from ..files.fields import FIELDS
from .arguments import field_choice
from .task_arguments import task_name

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
        help="a batch's requests, or problems with gold answers or worked solutions, to join to the responses "
        "by id or by question (repeatable)",
    )
    add_encoding(parser)
    add_tasks(parser)
    parser.add_argument("--thinking", action="store_true", help="audit the model's thinking as well as its reply")
    parser.add_argument(
        "--strict",
        action="store_true",
        help="allow no shorthand, count retracted slips as false, and trace every number",
    )
    parser.add_argument(
        "--tolerance",
        type=_tolerance,
        metavar="SHARE",
        help="let a free-form answer differ from the gold by this share of it, as in 0.001 or 1%% (default: none)",
    )


def _tolerance(text: str) -> str | None:
    from ...verifier.attempts import tolerance_of

    try:
        share = tolerance_of(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return str(share) if share else None


def add_tasks(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task",
        action="append",
        default=[],
        dest="tasks",
        type=_loaded,
        metavar="TASK",
        help="load a task that assesses its own records: an installed one's name, or MODULE:NAME (repeatable)",
    )


def _loaded(text: str) -> str:
    from ...generators import load_task

    try:
        load_task(task_name(text))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return text


def add_encoding(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--encoding",
        action="append",
        default=[],
        type=_encoding,
        metavar="[FILE=]NAME",
        help="of the input, or of that file alone, as in cp1252 or utf-16 (default: utf-8; repeatable)",
    )


def _encoding(text: str) -> tuple[str, str]:
    path, _, name = text.rpartition("=")
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise argparse.ArgumentTypeError(f"{name!r} is not an encoding, such as cp1252, utf-16 or gbk") from None
    if path not in ("", "-") and not os.path.exists(path):
        raise argparse.ArgumentTypeError(f"there is no file {path!r}")
    return path and os.path.abspath(path), name


def add_grouping(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        type=_field_name,
        metavar="FIELD",
        help="group by this field of the records, such as level or doc.subject, and not by data set (repeatable)",
    )


def _field_name(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("the name is empty")
    return text.strip()


def reading_options(arguments: argparse.Namespace) -> "Options":
    from ..audit.jobs import Options

    return Options(
        dict(arguments.field),
        thinking=arguments.thinking,
        strict=arguments.strict,
        tolerance=arguments.tolerance,
        problems=arguments.problems,
        encodings=dict(arguments.encoding),
        tasks=arguments.tasks,
    )
