"""The values of a trace. A response often leaves the quotes off a string, or puts them on a number."""

import re

from ....grammar.rules.nodes import Rule, Value
from ....grammar.tokens.numerals import whole

_ROLE = re.compile(r"\b(\w+) is (?:an?|the) (carry|borrow)\b")
_INTEGER = re.compile("-?[0-9]+")
_LONGEST_SHOWN = 80


def carries_of(rule: Rule) -> dict[str, str]:
    """The registers to which the rule's English gives a word, as "C is a carry bit" does."""
    return {name: word for name, word in _ROLE.findall(rule.text) if name in rule.registers}


def like(written: str, model: Value) -> Value:
    """As a string if the model is one, and otherwise as a number if it can be."""
    if isinstance(model, str) or not _INTEGER.fullmatch(written):
        return written
    return -whole(written[1:]) if written[0] == "-" else whole(written)


def shown(value: Value) -> str:
    """A value for a reader. Where it is long, both its ends."""
    if isinstance(value, int) and value.bit_length() > 4 * _LONGEST_SHOWN:
        # Writing out all of it would cost time quadratic in its length, at every step.
        return f"…{abs(value) % 10**20:020}"
    text = shortened(str(value))
    return f'"{text}"' if isinstance(value, str) else text


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:20]}…{text[-20:]}"
