"""Reads a rule that rewrites a sequence of symbols, with the grammar in `sequence_rules.lark`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lark import Lark, Tree, UnexpectedInput

MAX_SEQUENCE_RULE = 300

Symbols = tuple[str, ...]

_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5}


class RuleError(ValueError):
    """The text is no rule that the grammar knows."""


@dataclass(frozen=True, slots=True)
class Rule:
    kind: str
    """The name of its alternative in the grammar."""
    words: tuple[Symbols, ...] = ()
    """The symbols that it names: what is appended, or what is replaced and by what."""
    count: int = 1
    """How many symbols it moves or removes."""


def load(*, strict: bool = False) -> Lark:
    """Build the parser. With `strict`, a conflict in the grammar is an error."""
    text = Path(__file__).with_suffix(".lark").read_text(encoding="utf-8")
    return Lark(text, start="rule", parser="lalr", strict=strict)


_shared_parser = cache(load)


def read_rule(text: str) -> Rule:
    if len(text) > MAX_SEQUENCE_RULE:
        raise RuleError(f"a rule may have {MAX_SEQUENCE_RULE} characters at most")
    sentence = " ".join(text.split()).removesuffix(".")
    try:
        tree = _shared_parser().parse(sentence[:1].lower() + sentence[1:])
    except UnexpectedInput as error:
        raise RuleError(f"no rule reads {sentence!r}") from error
    words: list[Symbols] = []
    count = 1
    for child in tree.children:
        if not isinstance(child, Tree):
            words.append((str(child),))
        elif child.data == "word":
            words.append(tuple(map(str, child.children)))
        elif child.children:
            count = _COUNTS.get(written := str(child.children[0])) or int(written)
    return Rule(str(tree.data), tuple(words), count)
