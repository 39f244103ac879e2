"""Arguments that several commands take. Nothing slow is imported, to keep `--help` quick."""

import argparse
from typing import Any, TypeAlias

from ..files.fields import FIELDS

Commands: TypeAlias = "argparse._SubParsersAction[Any]"

MOST_JOBS = 256


def add_output(parser: argparse.ArgumentParser, help: str, *, metavar: str = "OUT", default: str | None = None) -> None:
    parser.add_argument("-o", "--output", type=_output, default=default, metavar=metavar, help=help)
    parser.add_argument(
        "--force", action="store_true", help="replace even a run's or a hunt's responses, or a training's files"
    )


def _output(path: str) -> str:
    return "-" if path == "/dev/stdout" else path


def positive(text: str) -> int:
    if not text.isdecimal() or len(text) > 18 or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def field_choice(text: str) -> tuple[str, str]:
    field, equals, name = (part.strip() for part in text.partition("="))
    field = field.lower()
    if not equals or field not in FIELDS:
        raise argparse.ArgumentTypeError(f"{text!r} is not FIELD=NAME with FIELD one of {', '.join(FIELDS)}")
    if field == "response" and not name:
        raise argparse.ArgumentTypeError("the response needs a name, as in response=completion")
    return field, name
