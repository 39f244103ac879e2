"""Reads a function that is defined by cases."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .derivation import expression_in, read
from .dialect import FREE_FORM
from .nodes import Node, Statement

_APPLIED = re.compile(r"\([a-z]\)\s*&?=")
_BY_CASES = re.compile(
    r"\b([A-Za-z])\(([a-z])\)\s*&?=\s*(?:\\left\s*\\\{\s*)?\\begin\{(?:cases|array)\}(?:\{[lcr ]*\})?(.{1,600}?)\\end",
    re.DOTALL,
)
_IN_A_SENTENCE = re.compile(
    r"\((?<=\b([A-Za-z])\()([a-z])\) ?= ?([^=\n]{1,80}?)(?:[$ ,]|\\\))++((?:if|for|when|on|otherwise)\b[^,;\n]{0,60}?)"
    r"(?=[,;\n]|\.(?!\d)|\Z| and | while )"
)
_NOISE = re.compile(r"\\(?:text\w*|mbox)\s*\{([^{}]*)\}|\\q?quad|\\[(), ]|[$,;]|\.(?!\d)")
_WORDS = re.compile(
    r"\s*(?:(?:if|for|when)\b)?\s*(?:(?:[a-z] (?:is )?)?(even|odd|otherwise)(?: [a-z])?|(.*?))\s*", re.S
)


class Case(NamedTuple):
    function: str
    parameter: str
    body: Node | None
    condition: Statement | str | None
    """An inequality or an equation, or else "even", "odd" or "otherwise". None where it could not be read."""


def read_cases(text: str) -> Iterator[Case]:
    if not _APPLIED.search(text):
        return
    for found in _BY_CASES.finditer(text) if "\\begin" in text else ():
        for row in filter(str.strip, found[3].split("\\\\")):
            body, _, condition = row.partition("&")
            yield _case(found[1], found[2], body, condition)
    for found in _IN_A_SENTENCE.finditer(text):
        if "\\begin" not in found[3] and not re.match(r"for (?:all|any|every|each|some)\b", found[4]):
            yield _case(*found.groups())


def _case(function: str, parameter: str, body: str, condition: str) -> Case:
    body, condition = [_NOISE.sub(lambda found: f" {found[1] or ''} ", each).strip() for each in (body, condition)]
    words = _WORDS.fullmatch(" ".join(condition.split()).rstrip(".,"))
    statements = read(f"${words[2]}$").statements if words and words[2] else ()
    is_whole = len(statements) == 1 and not re.search(r"(?<![\\a-z])[a-z]{2}", words[2] if words else "")
    node = expression_in(body, (0, len(body)), FREE_FORM, math=True) if body else None
    return Case(function, parameter, node, statements[0] if is_whole else words[1] if words else None)
