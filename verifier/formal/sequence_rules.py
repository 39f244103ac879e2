"""What each rewriting rule does. Every rule is total: where it finds too few symbols, it does what it can."""

from collections.abc import Callable
from functools import lru_cache

from ...grammar.limits import LimitError
from ...grammar.rules.sequence_rules import Rule, RuleError, Symbols, read_rule

__all__ = ["MAX_SYMBOLS", "Rule", "RuleError", "Symbols", "apply_rule", "parse_rule"]

MAX_SYMBOLS = 10_000
"""In one sequence. Rules that repeat or replace can double a sequence at every step."""


@lru_cache(maxsize=1024)
def parse_rule(text: str) -> Rule:
    """Raises `RuleError`, a `ValueError`, where the text is no rule."""
    return read_rule(text)


def apply_rule(rule: Rule, symbols: Symbols) -> Symbols:
    """Raises `LimitError` where the result has more than `MAX_SYMBOLS`.

    >>> apply_rule(parse_rule("replace every A with B C"), ("A", "D", "A"))
    ('B', 'C', 'D', 'B', 'C')
    """
    result = _ACTIONS[rule.kind]("".join(symbols), rule)
    if len(result) > MAX_SYMBOLS:
        raise LimitError("MAX_SYMBOLS", MAX_SYMBOLS)
    return tuple(result)


def _word(rule: Rule, index: int = 0) -> str:
    return "".join(rule.words[index])


def _swap_pairs(text: str, _: Rule) -> str:
    return "".join(text[index : index + 2][::-1] for index in range(0, len(text), 2))


def _exchange(text: str, rule: Rule) -> str:
    pair = _word(rule) + _word(rule, 1)
    return text.translate(str.maketrans(pair, pair[::-1]))


_ACTIONS: dict[str, Callable[[str, Rule], str]] = {
    "reverse": lambda text, _: text[::-1],
    "rotate_left": lambda text, rule: text[rule.count :] + text[: rule.count],
    "rotate_right": lambda text, rule: text[-rule.count :] + text[: -rule.count],
    "swap_ends": lambda text, _: text[-1] + text[1:-1] + text[0] if len(text) > 1 else text,
    "swap_first_two": lambda text, _: text[:2][::-1] + text[2:],
    "swap_last_two": lambda text, _: text[:-2] + text[-2:][::-1],
    "swap_pairs": _swap_pairs,
    "remove_first": lambda text, rule: text[rule.count :],
    "remove_last": lambda text, rule: text[: -rule.count],
    "remove": lambda text, rule: text.replace(_word(rule), ""),
    "repeat_first": lambda text, _: text[:1] + text,
    "repeat_last": lambda text, _: text + text[-1:],
    "repeat_each": lambda text, _: "".join(symbol * 2 for symbol in text),
    "repeat_all": lambda text, _: text * 2,
    "append": lambda text, rule: text + _word(rule),
    "prepend": lambda text, rule: _word(rule) + text,
    "replace": lambda text, rule: text.replace(_word(rule), _word(rule, 1)),
    "exchange": _exchange,
    "sort": lambda text, _: "".join(sorted(text)),
    "sort_descending": lambda text, _: "".join(sorted(text, reverse=True)),
}
