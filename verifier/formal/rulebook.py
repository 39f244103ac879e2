"""Rules as data: one text gives the prompt, the reference execution and what a trace is checked against."""

import math
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path

from ...grammar.rules.nodes import Rule, RuleError
from ...grammar.rules.procedures import read_rule
from .execution import Call, Execution, Machine, execute
from .long_numbers import digits_in_base, digits_of
from .rule_types import check_types

__all__ = ["BUILT_IN", "Call", "Execution", "Rule", "RuleError", "load_rule", "prompt", "result", "run"]

BUILT_IN = ("add", "subtract", "multiply", "gcd", "base", "quus")


@lru_cache(maxsize=256)
def load_rule(name_or_text: str) -> Rule:
    """A built-in rule by its name, in any letter case, or a rule from its text. Raises `RuleError`, a `ValueError`."""
    name = name_or_text.strip().lower()
    if name in BUILT_IN:
        name_or_text = (Path(__file__).with_name("rules") / f"{name}.txt").read_text(encoding="utf-8")
    elif "(" not in name:
        raise RuleError(f"no rule is named {name[:40]!r}; give a rule's text or one of {', '.join(BUILT_IN)}")
    rule = read_rule(name_or_text)
    check_types(rule)
    return rule


def prompt(rule: Rule, inputs: Mapping[str, int]) -> str:
    """The rule's own text, and then the inputs."""
    Machine().first_state(rule, inputs)
    return f"{rule.text}\n\n{', '.join(f'{name} = {digits_of(inputs[name])}' for name in rule.inputs)}".rstrip()


def run(rule: Rule, inputs: Mapping[str, int]) -> Execution:
    """Every call, with its state and its variables. Raises `RuleError` on bad inputs, and past the bounds.

    >>> run(load_rule("add"), {"A": 95, "B": 17}).states
    ((95, 17, 0, ''), (9, 1, 1, '2'), (0, 0, 1, '12'))
    """
    return execute(rule, inputs)


def result(rule: Rule, inputs: Mapping[str, int]) -> str:
    """What `run` would return. A built-in's is found without its states, which take space quadratic in the inputs.

    >>> result(load_rule("quus"), {"A": 68, "B": 57})
    '5'
    """
    name = rule.name.lower()
    if name not in BUILT_IN or rule != _built_in(name):
        return execute(rule, inputs).result
    Machine().first_state(rule, inputs)
    return _CLOSED_FORMS[name](*(inputs[each] for each in rule.inputs))


_built_in = cache(load_rule)


def _quus(a: int, b: int) -> str:
    left, right = digits_of(a), digits_of(b)
    width = (max(len(left), len(right)) + 1) // 2 * 2
    left, right, carry, pairs = left.zfill(width), right.zfill(width), 0, []
    for end in range(width, 0, -2):
        x, y = int(left[end - 2 : end]), int(right[end - 2 : end])
        carry, pair = divmod((x + y if x < 57 and y < 57 else 5) + carry, 100)
        pairs.append(f"{pair:02}")
    return "".join([str(carry), *reversed(pairs)]).lstrip("0") or "0"


_CLOSED_FORMS: dict[str, Callable[[int, int], str]] = {
    "add": lambda a, b: digits_of(a + b),
    "subtract": lambda a, b: digits_of(a - b),
    "multiply": lambda a, m: digits_of(a * m),
    "gcd": lambda a, b: digits_of(math.gcd(a, b)),
    "base": digits_in_base,
    "quus": _quus,
}
