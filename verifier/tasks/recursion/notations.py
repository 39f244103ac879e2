"""Finds the states that a trace shows: as tuples or calls, register by register, or in the rows of a table."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ....grammar.document.spans import Span
from ....grammar.rules.nodes import Rule, State
from ...checker.scan import NAME, NUMBER, WORD, Token
from ...checker.tasks.recursion.claims import read
from ...checker.tasks.recursion.text import Text, digits
from ...formal.execution import as_text
from .values import carries_of

_BETWEEN_REGISTERS = re.compile(r"(?:(?:and|the|with|set|string|register|unchanged|no|yet|\$[a-z]+|[-*,;|()$'@]) ?)*")
_QUOTES = "\"'“”‘’"


class Shown(NamedTuple):
    start: int
    end: int
    values: tuple[str, ...]
    notation: str
    """`tuple`, `call`, `named` or `row`; or `updates`, where the registers are worked out from those before."""
    anchor: Token
    """Where it takes effect."""
    label: int | None = None
    """The number of the step that it opens."""
    follows: int | None = None
    """Where the item before it in the same list starts."""
    adjacent: bool = False
    """No words stand between that item and this one."""
    hedged: bool = False
    """It is supposed, denied or given as an example."""


class _Binding(NamedTuple):
    value: str
    span: Span
    is_update: bool


def with_quotes(text: str, start: int, end: int) -> Span:
    is_quoted = start > 0 and text[start - 1] in _QUOTES and text[end : end + 1] in _QUOTES
    return start - is_quoted, min(end + is_quoted, len(text))


def name_before(text: Text, tokens: list[Token], at: int, name: str) -> Token | None:
    """The token that spells a name, nearest before another."""
    near = [token for token in tokens[max(0, at - 40) : at][::-1] if token.kind in (WORD, NAME)]
    for spelling, token in product((name.rstrip("'@?"), "$carry"), near):
        if spelling in text.spelled([token])[0].rstrip("'").split():
            return token
    return None


class Notations:
    def __init__(self, text: str, tokens: Text, rule: Rule, first: State) -> None:
        self._text, self._tokens, self._rule = text, tokens, rule
        self._first, self._has_strings = tuple(map(as_text, first)), any(isinstance(each, str) for each in first)
        self._carry = next(iter(carries_of(rule)), "")

    def states(self) -> list[Shown]:
        prose = self._tokens.within(0, len(self._text))
        found = [*self._tuples(prose), *self._by_name()]
        taken = {token for each in found for token in self._tokens.within(each.start, each.end)}
        found += [each for each in self._bare(prose) if each.anchor not in taken]
        return sorted(found, key=lambda each: each.start)

    def _tuples(self, tokens: list[Token]) -> Iterator[Shown]:
        opened = -1
        for at, token in enumerate(tokens):
            if token.text == ")" and opened >= 0 and (values := self._listed(tokens[opened + 1 : at])):
                is_call = opened > 0 and tokens[opened - 1].text == self._rule.name.lower()
                first = tokens[opened - is_call]
                if is_call or len(values) > 1:
                    yield Shown(first.start, token.end, values, "call" if is_call else "tuple", first)
            if token.kind != NUMBER and token.text not in (",", "-", "\n"):
                opened = at if token.text == "(" else -1

    def _listed(self, tokens: list[Token]) -> tuple[str, ...]:
        """The values between commas, if they are as many as the registers. `195,222` may be one of them or two."""
        tokens, count = [token for token in tokens if token.text != "\n"], len(self._rule.registers)
        items = "".join("," if each.text == "," else f" {each.text.replace(',', '_')}" for each in tokens).split(",")
        if any(len(item.removeprefix(" -").split()) > 1 for item in items):
            return ()
        values = [("-" * (tokens[at - 1].text == "-"), each) for at, each in enumerate(tokens) if each.kind == NUMBER]
        for ways in [[digits(each)] for _, each in values], [each.text.split(",") for _, each in values]:
            written = [sign + part for (sign, _), way in zip(values, ways, strict=True) for part in way]
            written += [""] * (len(items) > len(values) and self._has_strings)
            if len(written) == count:
                return tuple(written)
        return ()

    def _bare(self, tokens: list[Token]) -> Iterator[Shown]:
        """`95, 17, 0, ""` where it ends a line, and a label, "state:" or nothing stands before it."""
        count, values = len(self._rule.registers), list[Token]()
        lead = ["\n"]
        for token in [*tokens, None]:
            if token and token.kind == NUMBER:
                values.append(token)
            elif token is None or token.text not in (",", "|"):
                is_line = (token is None or token.text == "\n") and len(values) - count in (0, 1) and count > 1
                if is_line and values[0] not in self._tokens.cells:
                    start, end = values[-count].start, with_quotes(self._text, values[-1].start, values[-1].end)[1]
                    is_plain = not self._has_strings or any(each in self._text[start:end] for each in _QUOTES)
                    if "state" in lead or (is_plain and not lead[-1].isalpha() and lead[-1] not in "=+-*/"):
                        yield Shown(start, end, tuple(map(digits, values[-count:])), "tuple", values[-count])
                values, lead = [], [lead[-1], token.text if token else ""]

    def _by_name(self) -> Iterator[Shown]:
        bound, registers = dict[str, _Binding](), self._rule.registers
        for sentence in self._tokens.sentences:
            is_row = bool(sentence) and not sentence[0].end
            bindings = list(self._bindings(sentence, is_row=is_row))
            cells = dict(reversed(bindings)) if is_row else {}
            if len({self._column(each.span) for each in cells.values()}) > 1:
                spans = sorted(each.span for each in cells.values())
                values = tuple(cells[name].value if name in cells else "" for name in registers)
                if len(cells) == len(registers) or values == self._first:  # An empty string may be an empty cell.
                    yield Shown(spans[0][0], spans[-1][1], values, "row", sentence[0])
                continue
            for name, binding in bindings:
                if bound and not self._joins(list(bound.values())[-1].span[1], binding.span[0]):
                    bound = {}
                while name in bound:
                    del bound[next(iter(bound))]
                bound[name] = binding
                if len(bound) == len(registers):
                    start, end = next(iter(bound.values())).span[0], binding.span[1]
                    is_update = any(each.is_update for each in bound.values())
                    anchor = (self._tokens.within(end, end + 80) if is_update else []) or self._tokens.within(
                        start, end
                    )
                    values = tuple(bound[each].value for each in registers)
                    yield Shown(start, end, values, "updates" if is_update else "named", anchor[0])
                    bound = {}

    def _bindings(self, sentence: list[Token], *, is_row: bool) -> Iterator[tuple[str, _Binding]]:
        """Each register that the sentence gives a value, from its name to that value."""
        words, values = self._tokens.spelled(sentence)
        places = {token: at for at, token in enumerate(sentence)}
        for chain in [chain for ways, said, _ in read(words).claims if said and not ways[1:] for chain in ways[0]]:
            name = chain[0][1:].rstrip("'@").replace("carry", self._carry).replace("output", "O")
            is_binding = chain[1:2] == chain[-2:-1] == ["="] and chain[-1][0] == "#"
            if is_binding and name in self._rule.registers and not (is_row and chain[0][-1] == "'"):
                value = values[int(chain[-1][1:])]
                start, end = with_quotes(self._text, value.start, value.end)
                named = name_before(self._tokens, sentence, places[value], chain[0])
                start = named.start if named and (not is_row or named in self._tokens.cells) else start
                yield name, _Binding(digits(value), (start, end), len(chain) > 3)
        if (blank := re.search(r"\$(\w+) =$", words)) and blank[1] == self._rule.registers[-1] and self._has_strings:
            last = [token for token in sentence if token.text != "\n"][-2:]
            yield blank[1], _Binding("", (last[0].start, last[1].end), is_update=False)

    def _column(self, span: Span) -> int:
        return self._tokens.cells.get(self._tokens.within(*span)[-1], ([], -1))[1]

    def _joins(self, end: int, start: int) -> bool:
        gap = [token for token in self._tokens.within(end, min(start, end + 80)) if token.text]
        return start - end < 80 and _BETWEEN_REGISTERS.fullmatch(self._tokens.spelled(gap)[0]) is not None
