"""A composition of rewriting rules, as a record states it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...grammar.limits import LimitError
from .problems import as_mapping, bad_problem, fields
from .sequence_rules import MAX_SYMBOLS, Rule, RuleError, apply_rule, parse_rule

MAX_TOTAL_SYMBOLS = 5_000_000
"""In all the intermediate results of one problem."""

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,30}")
_IN_WORDS = re.compile(
    r"\s*(?:reverse|move|swap|remove|repeat|append|prepend|replace|exchange|sort)\b(?!\()", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class SequenceProblem:
    rules: Mapping[str, Rule]
    order: tuple[str, ...]
    """The names to apply, innermost first."""
    values: tuple[str, ...]
    """The input, and the result of each operation. Each character is a symbol."""

    @property
    def alphabet(self) -> set[str]:
        named = (symbol for rule in self.rules.values() for word in rule.words for symbol in word)
        return {*self.values[0], *named}

    def result(self, name: str, symbols: str) -> str | None:
        """None where it is too long to be a result of this problem."""
        try:
            return "".join(apply_rule(self.rules[name], tuple(symbols)))
        except LimitError:
            return None


def is_sequence_problem(problem: Any) -> bool:
    """Whether a composition's functions are rewriting rules, and not formulas."""
    found = {str(key).strip().lower(): value for key, value in (as_mapping(problem) or {}).items()}
    functions = as_mapping(found.get("functions")) or {}
    return any(isinstance(text, str) and _IN_WORDS.match(text) for text in functions.values())


def read_problem(problem: Any) -> SequenceProblem:
    functions, order, given = fields(problem, "functions", "apply", "input")
    rules = {str(name): _rule(str(name), text) for name, text in (as_mapping(functions) or {}).items()}
    if isinstance(order, str):
        order = re.findall(r"\w+", order)
    if not isinstance(order, list | tuple) or not order:
        raise bad_problem("apply must list the functions, innermost first")
    if unknown := [name for name in order if not isinstance(name, str) or name not in rules]:
        raise bad_problem(f"apply names a function that is not defined: {str(unknown[0])[:40]!r}")
    values, total = [_symbols(given)], 0
    for name in order:
        try:
            values.append("".join(apply_rule(rules[name], tuple(values[-1]))))
            if (total := total + len(values[-1]) + 1) > MAX_TOTAL_SYMBOLS:
                raise LimitError("MAX_TOTAL_SYMBOLS", MAX_TOTAL_SYMBOLS)
        except LimitError as limit:
            raise bad_problem(f"the result of operation {len(values)} is {limit}") from limit
    read = SequenceProblem(rules, tuple(order), tuple(values))
    if clashes := sorted(read.alphabet & rules.keys()):
        raise bad_problem(f"{clashes[0]} is both a function and a symbol")
    return read


def spaced(symbols: str) -> str:
    return " ".join(symbols) or "empty"


def _rule(name: str, text: Any) -> Rule:
    if not _NAME.fullmatch(name):
        raise bad_problem(f"{name[:40]!r} is no name for a function")
    try:
        return parse_rule(str(text))
    except RuleError as error:
        raise bad_problem(f"function {name}: {error}") from error


def _symbols(given: Any) -> str:
    is_list = isinstance(given, list | tuple) and all(isinstance(each, str) and len(each) == 1 for each in given)
    symbols = "".join(given) if is_list else re.sub(r"[\s,\[\]()\"']", "", given) if isinstance(given, str) else ""
    if not re.fullmatch("[A-Z]+", symbols) or len(symbols) > MAX_SYMBOLS:
        raise bad_problem(f"the input must be 1 to {MAX_SYMBOLS:,} symbols, each a capital letter")
    return symbols
