"""Judges the claims of one sentence against one call. The checker is left to reject what is only doubtful."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from ....grammar.document.spans import Span
from ....grammar.rules.nodes import RuleError
from ...checker.scan import WORD, Token
from ...checker.tasks.recursion.calls import Call, Judge, relates
from ...checker.tasks.recursion.claims import read
from ...checker.tasks.recursion.text import Text, digits
from ...checker.words import wordlist
from ...formal.execution import Machine, as_text
from ...records import Step
from .notations import name_before, with_quotes
from .values import like, shortened

_RELATION = re.compile(" (==|[=≠<>≤≥]) ")
_OPERATORS = {"/": "//", "^": "**"}
_HEDGED = re.compile(
    r"\b(?:perhaps|would|should|could|instead|example|always|never|each|every|must|stops|if|without|before|in label)"
)
_ASSERTING = wordlist(
    """so then and but thus hence therefore here now since because as we i get have set compute calculate update gives
    giving with the a an is are new next last units ones digit digits of sum total carry borrow write down keep out over
    in plus minus times mod div equals becomes stays remains return returns call calls recurse check which that this
    also finally again still just str floor to be"""
)
"""A claim is refuted only if its clause has no other word up to its end: another may say that it is of another call."""
_ANSWERED = re.compile(r"\b(?:yes|true|holds)\b|✓")
_JOINS, _FLOORS = re.compile("[\"“]|'[0-9']|str"), re.compile("//|floor|⌊| div ")
_OF_THE_RULE = re.compile(r"[\"'“%⌊]|//|mod|div|floor|carr|borrow")
_SUM = re.compile(r"(?:\$T|\$D|\$digit|\+) ")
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
        for ways, said, role in self._read.claims:
            is_alone = not ways[1:] and (said is not False or not ways[0][1:])
            for words in [chain for way in ways for chain in way if chain[1:] or chain[0][0] == "&"]:
                if span := self._span(words):
                    is_own = re.search("[$,]", self._written(words)) or _OF_THE_RULE.search(self._text, *span)
                    yield Chain(words, said if is_alone else None, role == "since", span, is_alone and not is_own)

    def is_made(self, chain: Chain, call: Call, has_worked: bool) -> bool:
        """Whether it is true, and made of the call's own calculations."""
        return Judge(self._read, self._values, call, has_worked).is_true(chain.words, chain.is_reason)

    def steps(self, chain: Chain, call: Call, has_worked: bool) -> list[Step]:
        """One for each link that is true, or false however it is read."""
        judge = _Computing(self._read, self._values, call, has_worked)
        judge.machine, judge.written = self._machine, self._text[slice(*chain.span)]
        pieces, steps = _RELATION.split(" ".join(chain.words)), self._false_argument(chain, call)
        for at, (left, right) in enumerate(pairwise(judge.sides(chain.words, chain.is_reason))):
            relation, words = pieces[2 * at + 1], " ".join(pieces[2 * at : 2 * at + 3]).split()
            span, written = self._span(words), self._written(words)
            if not (span and left and right) or chain.said is None or _LOOSE_NAMES.search(written):
                continue
            rule = "comparison" if relation not in "==" else "working" if "$" in written else "arithmetic"
            step = Step(*span, "proved", rule if chain.said else "condition", re.sub("[$@?]", "", written)[:400])
            expected, found = (shortened(min(each, key=lambda text: (len(text), text))) for each in (left, right))
            if step.rule in ("comparison", "condition"):
                expected, found = str(not chain.said).lower(), str(chain.said).lower()
            if any(relates(each, relation, other) for each in left for other in right) == chain.said:
                steps.append(step)
            elif not self._may_be_misread(chain, words, call, right):
                steps.append(replace(step, status="refuted", expected=expected, found=found))
        return steps

    def _false_argument(self, chain: Chain, call: Call) -> list[Step]:
        """`ADD(473 // 10, ...)` with an argument that is neither this call's nor the next one's."""
        items = self._read.groups[int(chain.words[0][1:])][1:] if chain.words[0][0] == "&" else []
        if len(items) == len(call.registers) > 1 and "1" not in call.names["base"]:
            for name, item in zip(call.registers, items, strict=True):
                for step in self.steps(chain._replace(words=[f"${name}?", "=", *item.split()]), call, True):
                    if step.status == "refuted":
                        return [replace(step, start=chain.span[0], end=chain.span[1])]
        return []

    def _may_be_misread(self, chain: Chain, link: list[str], call: Call, found: set[str]) -> bool:
        is_answered = chain.said is False or _ANSWERED.search(self.words) is not None
        is_general = all(self._values[at] in ("0", "1", "10") for at in self._indexes(link))
        if not is_answered and (_HEDGED.search(self.words) or not self._is_plainly_said(link)):
            return True
        if chain.said is False:
            return not is_general  # The words after it may be about something else.
        if link[3:] or len(list(self._expanded(link[:1]))) > 3:
            return False
        if link[0][0] != "$":
            return link[1] in "=="  # "Adding the carry of 0 gives 13."
        if is_general and link[1] != "=":  # It may only cite the rule's condition.
            return not (chain.is_reason or is_answered or "1" in call.names["base"])
        name = link[0][1:].rstrip("'@?").replace("carry", call.carry)
        if name == call.carry and link[0][-1] not in "'@":
            # A carry may be this call's or the next one's, but straight after the sum it is the next.
            earlier = self.words.replace(" is ", " = ").partition(" ".join(link))[0]
            return any(found & call.names[name + time] for time in ("'" if _SUM.search(earlier) else "@'"))
        # As in "the digit of A = 6", the words may name another of the call's values.
        is_of_call = not found.isdisjoint(call.values - {"0", "1"}) and not chain.words[3:]
        return is_of_call and (name in call.registers or (name == "digit" and "$T" not in self.words))

    def _is_plainly_said(self, link: list[str]) -> bool:
        if "$" not in self._written(link):
            return True
        last = max(self._places[self._numerals[at]] for at in self._indexes(link))
        clause = takewhile(lambda token: token.text not in (",", ";", ":", "→", "⇒"), self._part[last::-1])
        return all(token.kind != WORD or len(token.text) == 1 or token.text in _ASSERTING for token in clause)

    def _expanded(self, words: list[str]) -> Iterator[str]:
        for word in words:
            if word[0] == "&":
                yield from ("(", *self._expanded(" , ".join(self._read.groups[int(word[1:])][1:]).split()), ")")
            else:
                yield word

    def _indexes(self, words: list[str]) -> list[int]:
        return [int(word[1:]) for word in self._expanded(words) if word[0] == "#"]

    def _written(self, words: list[str]) -> str:
        spaced = " ".join(self._expanded(words)).replace("( ", "(").replace(" )", ")")
        return re.sub(r"#(\d+)", lambda found: shortened(self._values[int(found[1])]) or '""', spaced)

    def _span(self, words: list[str]) -> Span | None:
        """From the first name or value to the last value. The titles of a table are no part of it."""
        text, numerals = self._text, [self._numerals[at] for at in self._indexes(words)]
        in_cells = [token for token in numerals if token in self._tokens.cells]
        if not (numerals := sorted(in_cells or numerals, key=lambda token: token.start)):
            return None
        (start, _), (_, end) = (with_quotes(text, each.start, each.end) for each in (numerals[0], numerals[-1]))
        first = next(word for word in self._expanded(words) if word[0] in "#$")
        named = name_before(self._tokens, self._part, self._places[numerals[0]], first) if first[0] == "$" else None
        start = named.start if named and (not in_cells or named in self._tokens.cells) else start
        unclosed = text.count("(", start, end) - text.count(")", start, end)
        return start - (unclosed < 0 and text[start - 1] == "("), end + (unclosed > 0 and text[end : end + 1] == ")")
