"""JSON whose numbers pass through unchanged.

>>> dumps(loads('[0.1, 12345678901234567890.5, 2.50]'))
'[0.1, 12345678901234567890.5, 2.50]'
"""

import json
from decimal import Decimal, InvalidOperation
from typing import Any

import simplejson

MAX_NESTING = 200

# No interpreter setting makes `int` and `str` refuse this many digits.
_SAFE_DIGITS = 640
_TOO_DEEP = f"nested more than {MAX_NESTING} deep"


def _integer(digits: str) -> int | Decimal:
    return int(digits) if len(digits) <= _SAFE_DIGITS else Decimal(digits)


_DECODER = json.JSONDecoder(parse_float=Decimal, parse_int=_integer)
# The standard encoder cannot write a Decimal as a number. ASCII output carries lone surrogates through.
_ENCODER = simplejson.JSONEncoder(use_decimal=True, allow_nan=True, ensure_ascii=True)
# Asking each object whether it is a named tuple, or holds itself, would double the time.
_PLAIN_ENCODER = simplejson.JSONEncoder(
    use_decimal=True, allow_nan=True, ensure_ascii=True, namedtuple_as_object=False, check_circular=False
)


def line_of(data: dict[str, Any]) -> bytes:
    """A line of JSON Lines, from nothing but JSON's own types."""
    return f"{_PLAIN_ENCODER.encode(data)}\n".encode("ascii")


def dumps(value: Any) -> str:
    return str(_ENCODER.encode(value))


def loads(text: str) -> Any:
    """The one value in `text`. Raises `JSONDecodeError` on anything else."""
    value, end = load_at(text, len(text) - len(text.lstrip()))
    if text[end:].strip():
        raise json.JSONDecodeError("Extra data", text, end)
    return value


def load_at(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends. Raises `JSONDecodeError`."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise json.JSONDecodeError(_TOO_DEEP, text, start) from None
    except InvalidOperation:
        raise json.JSONDecodeError("a number's exponent is out of range", text, start) from None
    if text.count("[", start, end) + text.count("{", start, end) > MAX_NESTING and _is_too_deep(value):
        raise json.JSONDecodeError(_TOO_DEEP, text, start)
    return value, end


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        members = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        level = [member for group in members for member in group if isinstance(member, dict | list)]
        if not level:
            return False
    return True
