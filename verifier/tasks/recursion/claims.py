"""Judges the claims of one sentence against one call. The checker is left to reject what is only doubtful."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from ....grammar.document.spans import Span
from ....grammar.rules.nodes import RuleError
from ...checker.scan import Token
from ...checker.tasks.recursion import Call, Judge, relates
from ...checker.tasks.recursion_reading import Text, digits, read
from ...formal.execution import Machine, as_text
from ...records import Step
from .notations import name_before, with_quotes
from .values import like, shortened

_RELATION = re.compile(" (==|[=≠<>≤≥]) ")
_OPERATORS = {"/": "//", "^": "**"}
_HEDGED = re.compile(r"\b(?:would|should|could|instead|example|always|never|each|every|must|condition|stops|if)\b")
_ANSWERED = re.compile(r"\b(?:yes|true|holds)\b|✓")
_JOINS, _FLOORS = re.compile("[\"“]|'[0-9']|str"), re.compile("//|floor|⌊| div ")
_OF_THE_RULE = re.compile(r"[\"'“%⌊]|//|mod|div|floor|carr|borrow")
_LOOSE_NAMES = re.compile(r"\$(?!carry|digit\b|return|state)[a-z]")
"""Words such as "total" and "digits", which may mean something else."""


class _Computing(Judge):
    """Works out any calculation, where the checker's judge knows only the call's own."""

    machine: Machine
    written: str

    def made(self, sign: str, operands: list[set[str]]) -> set[str]:
        found = super().made(sign, operands)
        for each in product(*operands):
            with suppress(RuleError):
                values = [like(text, "" if sign == "+" and _JOINS.search(self.written) else 0) for text in each]
                if sign != "/" or _FLOORS.search(self.written) or not self.machine.apply("%", *values):
                    found.add(as_text(self.machine.apply(_OPERATORS.get(sign, sign), *values)))
        return found


class Chain(NamedTuple):
    words: list[str]
    said: bool | None
    is_reason: bool
    span: Span
    is_plain: bool
    """It is arithmetic that owes nothing to the rule's names or notation."""

    @property
    def head(self) -> str:
        return _RELATION.split(" ".join(self.words))[0]


class Sentence:
    def __init__(self, text: str, tokens: Text, part: list[Token], machine: Machine) -> None:
        self._text, self._tokens, self._part, self._machine = text, tokens, part, machine
        words, self._numerals = tokens.spelled(part)
        self._read, self._values = read(words), list(map(digits, self._numerals))
        self.words, self._places = self._read.words, {token: at for at, token in enumerate(part)}

    def chains(self) -> Iterator[Chain]:
        """Those with a relation or brackets, and a value. One of several alternatives is not asserted by itself."""
        for ways, said, is_reason in self._read.claims:
            is_alone = not ways[1:] and (said is not False or not ways[0][1:])
            for words in [chain for way in ways for chain in way if chain[1:] or chain[0][0] == "&"]:
                if span := self._span(words):
                    is_plain = (
                        is_alone and "$" not in self._written(words) and not _OF_THE_RULE.search(self._text, *span)
                    )
                    yield Chain(
                        words,
                        said if is_alone else None,
                        is_reason,
                        span,
                        is_plain and " , " not in self._written(words),
                    )

    def is_made(self, chain: Chain, call: Call, has_worked: bool) -> bool:
        """Whether it is true, and made of the call's own calculations."""
        return Judge(self._read, self._values, call, has_worked).is_true(chain.words, chain.is_reason)

    def steps(self, chain: Chain, call: Call, has_worked: bool) -> list[Step]:
        """One for each link that is true, or false however it is read."""
        judge = _Computing(self._read, self._values, call, has_worked)
        judge.machine, judge.written = self._machine, self._text[slice(*chain.span)]
        pieces, sides = _RELATION.split(" ".join(chain.words)), judge.sides(chain.words, chain.is_reason)
        steps = []
        for at, (left, right) in enumerate(pairwise(sides)):
            relation, words = pieces[2 * at + 1], " ".join(pieces[2 * at : 2 * at + 3]).split()
            span, read_as = self._span(words), self._written(words)
            if not (span and left and right and chain.said is not None) or _LOOSE_NAMES.search(read_as):
                continue
            rule = "comparison" if relation not in "==" else "working" if "$" in read_as else "arithmetic"
            step = Step(*span, "proved", rule if chain.said else "condition", read_as.replace("$", "")[:400])
            if any(relates(each, relation, other) for each in left for other in right) == chain.said:
                steps.append(step)
            elif not self._may_be_misread(chain, words, call, right, is_first=not at):
                expected, found = (shortened(min(each, key=len)) for each in (left, right))
                expected = (
                    expected if relation in "==" and chain.said else f"left {relation} right is {chain.said}".lower()
                )
                steps.append(replace(step, status="refuted", expected=expected, found=found))
        return steps

    def unfit_call(self, chain: Chain, call: Call) -> list[Step]:
        """`ADD(473 // 10, ...)` with an argument that is neither this call's nor the next one's."""
        _, *items = self._read.groups[int(chain.words[0][1:])] if chain.words[0][0] == "&" else ("",)
        if len(items) != len(call.registers) or "1" in call.names["base"] or not chain.said or not items[1:]:
            return []
        steps = (
            self.steps(chain._replace(words=[f"${name}?", "=", *item.split()]), call, True)
            for name, item in zip(call.registers, items, strict=True)
        )
        return [
            replace(step, start=chain.span[0], end=chain.span[1])
            for each in steps
            for step in each
            if step.status == "refuted"
        ][:1]

    def _may_be_misread(self, chain: Chain, words: list[str], call: Call, found: set[str], *, is_first: bool) -> bool:
        name = words[0][1:].rstrip("'@?").replace("carry", call.carry) if words[0][0] == "$" and not words[3:] else ""
        is_general = all(
            self._values[int(word[1:])] in ("0", "1", "10") for word in self._expanded(words) if word[0] == "#"
        )
        if _HEDGED.search(self.words) and not (chain.said is False or _ANSWERED.search(self.words)):
            return True
        if all(word[0] in "#-=" for word in words) and not words[4:]:
            return True  # "Adding the carry of 0 gives 13."
        if chain.said is False:
            return not is_general  # The words after it may be about something else.
        if is_general and words[1] != "=" and not words[3:]:
            return not (chain.is_reason or _ANSWERED.search(self.words) or "1" in call.names["base"])
        if name == call.carry and words[0][-1] not in "'@":
            # A carry is of this call or the next, but straight after the sum it is the next.
            is_outcome = re.search(
                r"(?:\$T|\$D|\$digit|\+) [^.]*" + re.escape(" ".join(words)), self.words.replace(" is ", " = ")
            )
            return not is_outcome and not found.isdisjoint(call.names[f"{name}@"] | call.names[f"{name}'"])
        is_of_call = not found.isdisjoint(call.values - {"0", "1"}) and not chain.words[3:]
        return is_first and is_of_call and (name in call.registers or (name == "digit" and "$T" not in self.words))

    def _expanded(self, words: list[str]) -> list[str]:
        inner = (
            (f"( {' , '.join(self._read.groups[int(word[1:])][1:])} )" if word[0] == "&" else word) for word in words
        )
        flat = " ".join(inner).split()
        return flat if flat == words else self._expanded(flat)

    def _written(self, words: list[str]) -> str:
        said = (
            shortened(self._values[int(word[1:])]) or '""' if word[0] == "#" else word for word in self._expanded(words)
        )
        return " ".join(said)

    def _span(self, words: list[str]) -> Span | None:
        """From the first name or value to the last value. The titles of a table are no part of it."""
        flat = [word for word in self._expanded(words) if word[0] in "#$"]
        numerals = [self._numerals[int(word[1:])] for word in flat if word[0] == "#"]
        in_cells = [token for token in numerals if token in self._tokens.cells]
        if not (numerals := in_cells or numerals):
            return None
        first = min(numerals, key=lambda token: token.start)
        start, end = (
            with_quotes(self._text, first.start, first.end)[0],
            max(with_quotes(self._text, each.start, each.end)[1] for each in numerals),
        )
        named = name_before(self._tokens, self._part, self._places[first], flat[0]) if flat[0][0] == "$" else None
        start = named.start if named and (not in_cells or named in self._tokens.cells) else start
        surplus = self._text.count("(", start, end) - self._text.count(")", start, end)
        return start - (surplus < 0 and self._text[start - 1] == "("), end + (
            surplus > 0 and self._text[end : end + 1] == ")"
        )
