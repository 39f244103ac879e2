"""Matches the rules of a Lark grammar against the start of running text. Lark's own parsers take only a whole text."""

from collections.abc import Iterable, Sequence
from typing import Any

from lark.grammar import Symbol
from lark.load_grammar import load_grammar

_CONDITIONS = ("BEFORE", "UNLESS", "AFTER")
_REACH = 150
"""Words that are read past the last match, which keeps a search of the whole text linear."""

Terminals = tuple[str, ...]
"""All that one word may be."""
_Expected = tuple[str, ...]
"""The symbols that a reading has still to meet, and last the name of its rule."""


class _State:
    """All the readings that are open after some words. States are made as they are met, and kept."""

    def __init__(self, readings: frozenset[_Expected]) -> None:
        self.readings = readings
        self.ended = [reading[0] for reading in readings if len(reading) == 1]
        self.conditions = sorted({reading[:2] for reading in readings if reading[0] in _CONDITIONS})
        self.next: dict[Terminals | tuple[bool, ...], _State] = {}


class PrefixMatcher:
    """The only recursion that the grammar may have is that of `*` and `+`."""

    def __init__(self, grammar: str, start: str) -> None:
        self._rules: dict[str, list[_Expected]] = {}
        self._literals: set[str] = set()
        for name, _, definition, _ in load_grammar(grammar, start, [], False)[0].rule_defs:  # type: ignore[no-untyped-call]
            self._rules[f"<{name}>"] = [(self._symbol(definition),)]
        alternatives = self._rules[self._rules[f"<{start}>"][0][0]]
        self._ranks = {name: rank for rank, (name,) in enumerate(alternatives)}
        self._states: dict[frozenset[_Expected], _State] = {}
        self._starts: dict[str, _State] = {}
        self._start = self._state((name, name) for name in self._ranks)

    def _symbol(self, tree: Any) -> str:
        """The name of a terminal or a rule. Each group and each repetition becomes a rule."""
        first = tree.children[0]
        if tree.data == "value" and isinstance(first, Symbol):
            return first.name if first.is_term else f"<{first.name}>"
        if tree.data == "value":
            self._literals.add(literal := first.children[0][1:-1])
            return str(literal)
        expansions = self._rules[name := f"<{len(self._rules)}>"] = []
        if tree.data == "expansions":
            expansions += [tuple(map(self._symbol, each.children)) for each in tree.children]
        else:
            once, (operator, *bounds) = (self._symbol(first),), tree.children[1:]
            least, most = map(int, bounds) if bounds else (operator == "+", 1)
            expansions += [once * count for count in range(least, most + 1)] + [(*once, name)] * (operator in "*+")
        return name

    def longest(self, words: Sequence[Terminals], at: int) -> tuple[str, int] | None:
        """The first alternative of the start rule that matches at a word, and where its longest match ends."""
        found = self._matches(self._start, words, at)
        name = min(found, key=self._ranks.__getitem__, default=None)
        return None if name is None else (name[1:-1], found[name])

    def _matches(self, state: _State, words: Sequence[Terminals], at: int) -> dict[str, int]:
        found, last = {}, at
        while state.readings and at - last < _REACH:
            while state.conditions:
                state = self._settled(state, tuple([self._holds(each, words, at) for each in state.conditions]))
            for name in state.ended:
                found[name] = last = at
            if at == len(words):
                break
            state, at = self._after(state, words[at]), at + 1
        return found

    def _holds(self, condition: _Expected, words: Sequence[Terminals], at: int) -> bool:
        kind, symbol = condition
        if kind == "AFTER":
            return at > 0 and symbol in words[at - 1]
        if symbol not in self._starts:
            self._starts[symbol] = self._state([(symbol, symbol)])
        return bool(self._matches(self._starts[symbol], words, at)) == (kind == "BEFORE")

    def _settled(self, state: _State, answers: tuple[bool, ...]) -> _State:
        if answers not in state.next:
            holds = dict(zip(state.conditions, answers, strict=True))
            kept = (each[2:] if each[:2] in holds else each for each in state.readings if holds.get(each[:2], True))
            state.next[answers] = self._state(kept)
        return state.next[answers]

    def _after(self, state: _State, word: Terminals) -> _State:
        if word[0].islower() and word[0] not in self._literals:
            word = word[1:]  # Lest every new word be remembered.
        if word not in state.next:
            state.next[word] = self._state(each[1:] for each in state.readings if len(each) > 1 and each[0] in word)
        return state.next[word]

    def _state(self, readings: Iterable[_Expected]) -> _State:
        waiting, opened = list(readings), set()
        while waiting:
            reading = waiting.pop()
            if len(reading) > 1 and reading[0] in self._rules:
                waiting += [expansion + reading[1:] for expansion in self._rules[reading[0]]]
            else:
                opened.add(reading)
        key = frozenset(opened)
        return self._states.get(key) or self._states.setdefault(key, _State(key))
