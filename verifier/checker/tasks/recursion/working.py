"""Follows a trace's working from sentence to sentence, and finds a call of which each one is true."""

import re
from collections.abc import Callable, Iterator

from .....grammar.math.rationals import Fraction
from .....grammar.rules.nodes import Rule
from .....grammar.tokens.numerals import whole
from ...page import Page
from ...proof import Proof
from ...scan import WORD, Token, scan
from .calls import Call, Judge
from .claims import Sentence, read
from .text import Text, digits, mark

MOST_TRIED = 60
"""Calls, for a sentence that stands apart from the states."""

_LABEL, _NTH = re.compile(r"(\b(?:in|at|from) )?label#(\d+)"), {"first": 0, "second": 1, "third": 2}
_CALCULATES = re.compile(r"(?:\d|\)|\$\w+) [-+*/%] |checked|\$(?:[D-NP-Z]|digit|total)")


class Working:
    """The state of one check. `call` gives each of the rule's `count` calls by its number."""

    def __init__(self, page: Page, rule: Rule, call: Callable[[int], Call], count: int, given: set[str]) -> None:
        self.text, self.shown = Text(page, rule), dict[Token, tuple[int, int]]()
        """By the token at which a state takes effect: its call, and the end of any text that only shows it."""
        self._page, self._call, self._count = page, call, count
        self._quoted = {" ".join(token.text for token in scan(line)) for line in rule.text.split("\n")}
        self._constants = {"", "0", "1", "2", "9", "10", *re.findall(r"\d+", rule.text)}
        self._given, self._labels, self._habits = given | self._constants, set[str](), set[bool]()
        self._last, self._at, self._has_worked = -1, 0, False

    def false_ends(self, proof: Proof) -> Iterator[int]:
        """Where each sentence that does not hold ends. Other lines and waivers have checked what they cover."""
        own = {token for line in proof.lines if not line.terms for token in self._page.within(line.start, line.end)}
        checked = {token for token in self._page.tokens if self._page.is_covered(token)} - own
        for part, entered, is_bound in self.text.parts(self.shown):
            if entered >= 0:
                self._last, self._at, self._has_worked = entered, entered, False
            words, numerals = self.text.spelled([mark("checked") if token in checked else token for token in part])
            holds = self._holds(read(words), list(map(digits, numerals)), is_bound and self._last + 1 < self._count)
            if holds or " ".join(token.text for token in part).strip("\n ") in self._quoted:
                self._cover(part, read(words), numerals)
            else:
                yield max([each.end for each in part if each.text != "\n"], default=0)

    def _holds(self, sentence: Sentence, values: list[str], is_bound: bool) -> bool:
        """Between two states that follow each other, working is about one call. Elsewhere it may move on."""
        (labels, named), judges = self._steps(sentence, values), list[Judge]()
        unknown = set(values) - self._given - (labels if is_bound else self._labels)
        unknown -= {each for each in unknown if not is_bound and each.isdecimal() and whole(each) in self._page.known}

        def holds(at: int, *moments: bool) -> bool:
            judges[:] = [Judge(sentence, values, self._call(at), has_worked) for has_worked in moments]
            return unknown <= self._call(at).values and any(judge.holds(self._constants) for judge in judges)

        at, last, calculates = self._at, self._last, bool(_CALCULATES.search(sentence.words))
        # Working may explain the state before it, but then it must do so throughout.
        is_sum = False in self._habits or re.search(r"#\d+ [-+*%] #|T = #", sentence.words)
        may_lag = is_bound and last > 0 and calculates and is_sum
        is_earlier, is_true = may_lag and holds(last - 1, False), holds(at, self._has_worked)
        if may_lag and is_true != is_earlier:
            self._habits.add(is_true)
            is_true = len(self._habits) == 1
        elif named and not (is_bound and is_true):
            is_true = all(holds(each, False, True) for each in named)
        elif not is_true and not is_bound:
            later = [(at + step) % self._count for step in range(min(self._count, MOST_TRIED))]
            others = [max(last, 0), *later * (last < 0 or calculates)]
            at = next((each for each in others if holds(each, each == at and self._has_worked)), -1)
            is_true = at >= 0
        self._at, self._has_worked = max(at, 0), judges[0].has_worked or "checked" in sentence.words
        return is_true

    def _steps(self, sentence: Sentence, values: list[str]) -> tuple[set[str], list[int]]:
        """The numbers of steps in a sentence, and the calls that it says it is about. A call may take several steps."""
        count, found = self._count, [(word, values[int(at)]) for word, at in _LABEL.findall(sentence.words)]
        found = [(word, step) for word, step in found if re.fullmatch(r"\d{1,5}", step) and int(step) < 9 * count + 9]
        self._labels |= (labels := {step for _, step in found})
        named = [int(step) - ("0" not in self._labels) for word, step in found if word]
        named += [_NTH.get(nth, count) for nth in re.findall("label([a-z]+)", sentence.words)]
        return labels, [min(at, count - 1) for at in named]

    def _cover(self, tokens: list[Token], sentence: Sentence, numerals: list[Token]) -> None:
        """What is said of the numbers that stand alone is left to the general reading of prose."""
        page, lone = self._page, {chain[0] for ways, *_ in sentence.claims for chain in ways[0] if len(chain) == 1}
        loose = {each for at, each in enumerate(numerals) if f"#{at}" in lone and page.text[each.start - 1] != '"'}
        page.known.update([Fraction(whole(digits(each))) for each in loose if digits(each).isdecimal()])
        compares = () if re.search("less|more", sentence.words) else ("than", "exceeds", "below", "under", "above")
        for token in [token for token in tokens if token not in loose and token.text not in [*",;:.()?\n|→$"]]:
            if token.kind != WORD or token.text in compares:
                page.cover(token.start, token.end)
