"""Lists that were stored as text: as JSON, or as Python and NumPy print them. Nothing is evaluated."""

import json
import re
from contextlib import suppress
from typing import Any

from . import exact_json

_ESCAPE = r"""\\(?:[\\'"nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})"""
_TOKEN = re.compile(
    rf"""\s*+(?:(?P<text>'(?:[^'\\]++|{_ESCAPE})*+'|"(?:[^"\\]++|{_ESCAPE})*+")|(?P<other>[\[\]{{}},:]|[-+.\w]++))"""
)
_CONSTANTS = {"None": "null", "nan": "null", "True": "true", "False": "false"}


def decoded(value: Any) -> Any:
    """The list that a text spells. Anything else is returned as it is.

    >>> decoded("['a' \\"it's\\"]"), decoded("[{'role': 'user', 'name': None}]"), decoded("[0, 1)")
    (['a', "it's"], [{'role': 'user', 'name': None}], '[0, 1)')
    """
    if isinstance(value, str) and value.lstrip().startswith("[") and value.rstrip().endswith("]"):
        with suppress(json.JSONDecodeError):
            return exact_json.loads(value)
        with suppress(json.JSONDecodeError):
            return exact_json.loads(_as_json(value.strip()))
    return value


def listed_texts(text: str) -> list[Any] | None:
    """The members of a list of quoted texts or of objects. [1, 2] is none, since it may be an interval."""
    members = decoded(text)
    is_listed = isinstance(members, list) and all(isinstance(each, str | dict | None) for each in members)
    return members if is_listed else None


def _as_json(text: str) -> str:
    """Empty where the text is no Python literal."""
    tokens, position = ["["], 1
    while position < len(text):
        if not (token := _TOKEN.match(text, position)):
            return ""
        word = token["other"] or json.dumps(
            token["text"][1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape")
        )
        # NumPy writes no commas.
        if tokens[-1][-1] in '"}' and word[0] in '"{':
            tokens.append(",")
        tokens.append(_CONSTANTS.get(word, word))
        position = token.end()
    return " ".join(tokens)
