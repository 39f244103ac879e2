"""The transfer pairs: two stories with one formula, and the conditions that the target story puts on its values."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from ...grammar.math.dialect import Dialect
from ...grammar.math.rationals import Fraction, fraction_of
from ...verifier.checker.values.algebra import Scalar, UndefinedError, is_rational_function, subtract, unknowns
from ...verifier.checker.values.atom import Atom
from ...verifier.checker.values.budget import Budget
from ...verifier.checker.values.functions import substitute
from ...verifier.checker.values.kernel import HOLDS
from ...verifier.search.entailment import Condition, holds_at
from ...verifier.steps.exact.expressions import read_formula

Values = Mapping[Atom, Fraction]

_KINDS = ("count", "price", "measure", "fixed")
_RELATIONS = {"<": "<", ">": ">", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_PLACE = re.compile(r"\{([a-z])\}")
# Eight, eighty, eleven and eighteen begin with a vowel, and so do eleven and eighteen thousand.
_SAID_WITH_A_VOWEL = re.compile(r"8[0-9]*|1[18](?:[0-9]{3})*")


@dataclass(frozen=True, slots=True)
class Quantity:
    kind: str
    means: str
    """What it is in the source story."""
    source: str
    """Its value there."""
    low: int
    high: int
    """The bounds of its baseline value in the target story."""


@dataclass(frozen=True, slots=True, eq=False)
class Pair:
    name: str
    gsm8k: int | None
    hash: str | None
    source: str | None
    """None where it is GSM8K's."""
    answer: Fraction
    """The source's."""
    target: str
    formula: str
    reference: Scalar
    quantities: Mapping[Atom, Quantity]
    constraints: tuple[Condition, ...]
    whole: tuple[Scalar, ...]

    def allows(self, values: Values) -> bool:
        """Whether the target story makes sense with these values, by exact arithmetic."""
        try:
            return self.keeps_constraints(values) and all(value_at(e, values).denominator == 1 for e in self.whole)
        except UndefinedError:
            return False

    def keeps_constraints(self, values: Values) -> bool:
        return all(holds_at(each, values, Budget()) is HOLDS for each in self.constraints)


def value_at(formula: Scalar, values: Values) -> Fraction:
    value = substitute(formula, values, Budget())
    if not isinstance(value, Fraction):
        raise ValueError(f"{min(unknowns(value))} has no value")
    return value


def told(story: str, numerals: Mapping[str, str]) -> str:
    """The story with its numbers put in.

    >>> told("A {a}-metre rope and a ${b} hook", {"a": "18", "b": "8"})
    'An 18-metre rope and an $8 hook'
    """

    def agreed(article: re.Match[str]) -> str:
        is_vowel = _SAID_WITH_A_VOWEL.fullmatch(numerals[article[3]].partition(".")[0])
        return article[1] + "n" * bool(is_vowel) + article[2]

    story = re.sub(r"((?<![a-z,] )\bA|\ba)n?( \$?\{([a-z])\})", agreed, story)
    return _PLACE.sub(lambda place: numerals[place[1]], story)


@cache
def all_pairs() -> tuple[Pair, ...]:
    """GSM8K's pairs by their index, then those with a source story of their own."""
    paths = sorted(files(__package__).joinpath("pairs").iterdir(), key=lambda path: path.name)
    return tuple(
        pair for path in paths if path.name.endswith(".toml") for pair in read_pairs(path.read_text("utf-8"), path.name)
    )


def read_pairs(text: str, file: str) -> list[Pair]:
    pairs = []
    for place, entry in enumerate(tomllib.loads(text)["pair"], 1):
        name = f"gsm8k{entry['gsm8k']}" if "gsm8k" in entry else f"{file.removesuffix('.toml')}_{place}"
        try:
            pairs.append(_pair(name, entry))
        except KeyError as error:
            raise ValueError(f"{file}: pair {place} ({name}) has no {error}") from error
        except ValueError as error:
            raise ValueError(f"{file}: pair {place} ({name}): {error}") from error
    return pairs


def _pair(name: str, entry: Mapping[str, Any]) -> Pair:
    quantities = {Atom(key): _quantity(entry[key]) for key in sorted(entry) if len(key) == 1}
    dialect = Dialect(exact=True, variables=frozenset(quantities))

    def read(text: str) -> Scalar:
        value = read_formula(text, "an expression", dialect)
        if not is_rational_function(value) or not unknowns(value) <= quantities.keys():
            raise ValueError(f"{text} must be made of the pair's letters, numbers and + - * /")
        return value

    reference = read(entry["formula"])
    constraints = [] if fraction_of(str(entry["answer"])) <= 0 else [Condition(reference, ">")]
    for text in entry["constraints"]:
        parts = re.split(r"([<>=!]=|[<>])", text)
        if len(parts) < 3:
            raise ValueError(f"{text} is not a comparison")
        for left, relation, right in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
            constraints.append(Condition(subtract(read(left), read(right), Budget()), _RELATIONS[relation]))
    source = None if "gsm8k" in entry else entry["source"]
    if set(_PLACE.findall(entry["target"])) != quantities.keys():
        raise ValueError(f"the target must have a place for each of {', '.join(quantities)}, and no other")
    return Pair(
        name,
        entry.get("gsm8k"),
        None if source else entry["hash"],
        source and told(source, {letter: each.source for letter, each in quantities.items()}),
        fraction_of(str(entry["answer"])),
        entry["target"],
        entry["formula"],
        reference,
        quantities,
        tuple(constraints),
        # An answer with more than two decimal places would invite rounding.
        tuple(map(read, [*entry["whole"], f"100*({entry['formula']})"])),
    )


def _quantity(entry: Mapping[str, Any]) -> Quantity:
    low, high = entry["range"]
    if entry["kind"] not in _KINDS:
        raise ValueError(f"the kind {entry['kind']} is not one of {', '.join(_KINDS)}")
    if not (isinstance(low, int) and isinstance(high, int) and 0 < low <= high):
        raise ValueError(f"the range {entry['range']} must be two positive whole numbers, the smaller first")
    return Quantity(entry["kind"], entry["means"], entry["source"], low, high)
