"""How many tokens a response may take. A fixed number would pass off long problems as the model's failures."""

import re
from collections.abc import Mapping
from typing import Any

from ...files import exact_json

BASE = 1024
MOST = 32_768
THINKING_FACTOR = 4

_PER_DIGIT = 32
_PER_OPERATION = 128
_PER_STATE = 160
_NUMERAL = re.compile(r"[0-9]+")


def token_budget(record: Mapping[str, Any], *, thinking: bool = False) -> int:
    """Room for a wordy derivation of this problem, even at a token for each character of its mathematics.

    >>> [token_budget({"problem": {"a": "7" * digits, "b": "8" * digits}}) for digits in (1, 10, 100)]
    [1088, 1664, 7424]
    """
    return min(MOST, (BASE + _growth(record)) * (THINKING_FACTOR if thinking else 1))


def _growth(record: Mapping[str, Any]) -> int:
    problem = record.get("problem")
    if not isinstance(problem, Mapping):
        return _PER_DIGIT * sum(_lengths(record.get("question") or problem))
    if "inputs" in problem:
        # A trace has about a state for each digit, and each state repeats the registers.
        digits = sum(_lengths(problem["inputs"]))
        return digits * (_PER_STATE + 4 * digits)
    growth = _PER_DIGIT * sum(_lengths(problem))
    if isinstance(vertices := problem.get("vertices"), list):
        # Elimination rewrites the whole system for each weight.
        growth += growth * len(vertices) // 4
    steps = (problem.get(name) for name in ("apply", "variables", "greater"))
    return growth + _PER_OPERATION * next((len(each) for each in steps if isinstance(each, list)), 0)


def _lengths(value: Any) -> list[int]:
    return list(map(len, _NUMERAL.findall(value if isinstance(value, str) else exact_json.dumps(value))))
