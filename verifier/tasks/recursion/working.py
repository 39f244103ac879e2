"""Decides which call each claim of a trace's working is about, and has it judged against that call."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from ....grammar.document.spans import Span
from ....grammar.english.cues import Cues
from ....grammar.rules.nodes import Assignment, Expression, Operation, Rule, State, instructions
from ...checker.tasks.recursion.calls import Call
from ...checker.tasks.recursion.text import Text
from ...formal.execution import MAX_RULE_WORK, Execution, Machine
from ...records import Step
from .claims import Chain, Sentence
from .states import Placed

_SOON = 800
"""Characters within which a slip may be admitted and corrected."""
_MOST_SEARCHED = 24
"""Calls, for a claim that stands apart from the states."""
_ELSEWHERE = re.compile(r"label|\b(?:first|second|third|units|ones|tens|hundreds|columns?|earlier|initial\w*)\b")


def _slips(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.status == "refuted"]


def _signs(expression: Expression) -> list[str]:
    """Between the terms of a sum."""
    if isinstance(expression, Operation) and expression.operator in ("+", "-"):
        return [*_signs(expression.operands[0]), expression.operator]
    return []


def _between_terms(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in " ".join(words).split(" = ")[0].split()[1:] if word in "+-")


def _calculates(chain: Chain) -> bool:
    """Whether a claim is a piece of a call's working."""
    is_local = re.fullmatch(r"\$(?:[D-NP-Z]|digit|total)", chain.head) is not None
    return (
        "=" in chain.words
        and chain.said is True
        and (is_local or "+" in chain.words or "-" in chain.words[1:-2] or "*" in chain.words)
    )


def _may_be_elsewhere(sentence: Sentence, chain: Chain) -> bool:
    """Whether a claim after the last state may be about another call than that state's."""
    return _calculates(chain) or " " in chain.head or _ELSEWHERE.search(sentence.words) is not None


def _lies_in(chain: Chain, state: Placed) -> bool:
    return state.shown.start <= chain.span[0] < state.shown.end


class Working:
    """One pass over a trace. The last state shown says which call a claim is about."""

    def __init__(self, text: str, tokens: Text, rule: Rule, inputs: Mapping[str, int], execution: Execution) -> None:
        self.taken: list[Span] = []
        """The claims that are the rule's. Plain arithmetic is left to the walker."""
        self._text, self._tokens, self._calls, self._result = text, tokens, execution.calls, execution.result
        self._machine, given = Machine(MAX_RULE_WORK + 4 * len(text)), [inputs[name] for name in rule.inputs]
        self._call = lru_cache(2 * _MOST_SEARCHED)(lambda state: Call(rule, given, execution, state))
        lines = [line for line in instructions(rule.body) if isinstance(line, Assignment)]
        self._sums = {(f"${line.name}", *_signs(line.value)) for line in lines if _signs(line.value)[1:]}
        self._steps, self._open = list[Step](), list[tuple[int, Chain]]()
        self._doubted = -_SOON
        """Where plain arithmetic was last false. The walker must see what corrects it."""
        self._state: Placed | None = None
        self._before: State | None = None
        """The state before, where the response's habit is to show how each state came about."""
        self._index, self._entry = 0, self._true_state(0)
        self._is_bound = self._has_worked = self._has_slipped = False

    def _enter(self, state: Placed, *, lags: bool) -> None:
        before = self._entry if state.index == self._index + 1 else self._true_state(state.index - 1)
        self._state, self._index, self._before = state, state.index, before if lags and state.index else None
        self._entry = state.call.state if state.call else self._true_state(state.index)
        # What follows a state that may be no part of the execution may be said of that state.
        self._has_worked, self._has_slipped = False, state.step.status == "undecided" or state.call is None

    def _true_state(self, index: int) -> State:
        return self._calls[min(index, len(self._calls) - 1)].state

    def check(self, placed: Sequence[Placed]) -> list[Step]:
        shown = {each.shown.anchor: (each.index, each.shown.end * each.is_only_shown) for each in placed}
        by_anchor = {each.shown.anchor: each for each in placed}
        states = (by_anchor[token] for each in self._tokens.sentences for token in each if token in by_anchor)
        parts = [
            (Sentence(self._text, self._tokens, part, self._machine), entered, is_bound)
            for part, entered, is_bound in self._tokens.parts(shown)
        ]
        lags, ends = self._lags(parts), {each.shown.end for each in placed}
        for sentence, entered, is_bound in parts:
            if entered >= 0:
                self._enter(next(states), lags=lags)
            self._is_bound = is_bound and bool(self._state and self._state.call and self._state.call.next_state)
            for chain in sentence.chains():
                if self._state and not chain.words[3:] and _lies_in(chain, self._state):
                    continue
                if (steps := self._judged(sentence, chain)) is not None:
                    # A false register has its state's step.
                    self._record(chain, [step for step in steps if step.end not in ends or step.rule != "working"])
        return self._steps

    def _lags(self, parts: Sequence[tuple[Sentence, int, bool]]) -> bool:
        """Whether the working after a state mostly shows how that state came about, and not what follows from it."""
        votes = index = 0
        for sentence, entered, _ in parts:
            index = entered if entered >= 0 else index
            if index and abs(votes) < 8 and (chain := next(filter(_calculates, sentence.chains()), None)):
                earlier, here = (
                    sentence.is_made(chain, self._call(self._true_state(index - at)), False) for at in (1, 0)
                )
                weight = 2 if chain.words[3:] and len(self._calls) < 4 else 1  # One among many may be a slip.
                votes, index = votes + weight * (earlier - here), 0
        return votes > 1

    def _judged(self, sentence: Sentence, chain: Chain) -> list[Step] | None:
        """None where the claim is left to the walker."""
        others, count = [self._before] if self._before else [], len(self._calls)
        is_adrift = not self._is_bound and (not self._state or _may_be_elsewhere(sentence, chain))
        if is_adrift:
            others += [self._true_state((self._index + at) % count) for at in range(min(count, _MOST_SEARCHED))]
        tries = [(self._entry, self._has_worked), *product(others, (False, True))]
        made = next((each for each in tries if sentence.is_made(chain, self._call(each[0]), each[1])), None)
        entry, has_worked = made or tries[bool(self._before) and _calculates(chain)]
        if _calculates(chain):
            self._entry, self._has_worked = entry if is_adrift else self._entry, True
        steps = sentence.steps(chain, self._call(entry), has_worked)
        # A true sum must also be of the call's own numbers: `T = 4 + 8 + 0` is no way to add 3 and 9.
        may_be_miscopied = not made and self._is_bound and chain.said and steps and not _slips(steps)
        if may_be_miscopied and (chain.head, *_between_terms(chain.words[2:])) in self._sums:
            note = f"the rule's {chain.head[1:]} has other operands"
            steps[0] = replace(steps[0], status="refuted", rule="operand", note=note)
        elif chain.is_plain:
            is_like_the_rule = may_be_miscopied and any(_between_terms(chain.words) == each[1:] for each in self._sums)
            self._doubted = chain.span[1] if _slips(steps) else self._doubted
            # The rule's own sum of its inputs may be no ordinary one.
            is_result = self._text[slice(*chain.span)].replace(",", "").endswith(self._result)
            is_own = made and chain.said and (is_result or chain.span[0] > self._doubted + _SOON)
            return steps if is_own else [] if is_like_the_rule else None
        is_sure = not self._has_slipped
        if is_adrift and is_sure and _slips(steps):  # It is false only if it is so in each call.
            is_sure = count <= _MOST_SEARCHED and all(
                _slips(sentence.steps(chain, self._call(at), False)) for at in others
            )
        return [step for step in steps if is_sure or step.status == "proved" or step.rule == "arithmetic"]

    def _record(self, chain: Chain, steps: list[Step]) -> None:
        self.taken.append(chain.span)
        slips = [(len(self._steps) + at, chain) for at, step in enumerate(steps) if step.status == "refuted"]
        self._steps += steps
        self._has_slipped |= bool(slips)  # What follows in this call may follow from the slip.
        for position, slip in self._open[-4:] if steps and not slips else ():
            # A slip is retracted where the response owns up, and then gives the same thing its true value.
            reach = chain.span[0] - slip.span[1]
            is_redone = chain.head.rstrip("#0123456789") == slip.head.rstrip("#0123456789") and 0 < reach < _SOON
            if is_redone and self._has_slipped and Cues(self._text).correction_after(slip.span[1], reach) is not None:
                self._steps[position], self._has_slipped = replace(self._steps[position], status="retracted"), False
        self._open += slips
