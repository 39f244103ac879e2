"""Reads the fields of a formal problem, and says what is wrong with one that is unusable."""

import json
import re
from collections.abc import Mapping
from decimal import Decimal
from numbers import Rational
from typing import Any

from ...grammar.limits import LimitError
from ...grammar.math.rationals import Fraction
from ...grammar.tokens.numerals import read_number
from ..errors import InvalidRecordError

_NUMBER = re.compile(r"([-+−]?)\s*([0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]+)?|\.[0-9]+)(?:\s*/\s*([0-9]+))?")


def bad_problem(note: str) -> InvalidRecordError:
    return InvalidRecordError("bad_problem", note)


def as_mapping(problem: Any) -> Mapping[str, Any] | None:
    """The problem as an object. A table's cell holds it as JSON text."""
    if isinstance(problem, str) and problem.lstrip().startswith("{"):
        try:
            problem = json.loads(problem, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            return None
    return problem if isinstance(problem, Mapping) else None


def fields(problem: Any, *names: str) -> list[Any]:
    """The named fields, in any letter case. A name that ends in `?` may be missing, and is then None."""
    mapping = as_mapping(problem)
    needed = [name for name in names if not name.endswith("?")]
    if mapping is None:
        raise bad_problem(f"the problem must be an object with {', '.join(needed)}")
    found = {str(key).strip().lower(): value for key, value in mapping.items()}
    if missing := [name for name in needed if found.get(name) is None]:
        raise bad_problem(f"the problem has no {' and no '.join(missing)}")
    return [found.get(name.removesuffix("?")) for name in names]


def number(value: Any, what: str) -> Fraction:
    """A whole number, a decimal or a fraction, as a number or as text. A float means the digits it was written with."""
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    parts = _NUMBER.fullmatch(str(value).strip()) if isinstance(value, str | float | Decimal) else None
    try:
        if parts and (bottom := read_number(parts[3] or "1", 0, 0).value):
            return (-1 if parts[1] in ("-", "−") else 1) * read_number(parts[2], 0, 0).value / bottom
    except LimitError as limit:
        raise bad_problem(f"{what} is {limit}") from limit
    raise bad_problem(f"{what} is not a number: {str(value)[:40]!r}")


def whole_number(value: Any, what: str, at_least: int = 0) -> int:
    found = number(value, what)
    if found.denominator != 1 or found < at_least:
        raise bad_problem(f"{what} must be a whole number of {at_least} or more")
    return found.numerator
