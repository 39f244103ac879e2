"""Arguments that several commands take. Nothing slow is imported, to keep `--help` quick."""

import argparse
from typing import Any, TypeAlias

from ..files.fields import FIELDS

Commands: TypeAlias = "argparse._SubParsersAction[Any]"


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
