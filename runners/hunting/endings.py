"""Runs a deviant rule, and ends it early or late."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...grammar.limits import LimitError
from ...grammar.rules.nodes import Choice, Rule, RuleError, State
from ...verifier.formal.execution import Machine, as_text
from ...verifier.tasks.recursion.values import carries_of
from .deviations import built_in_name, counters


class Run(NamedTuple):
    states: tuple[State, ...]
    result: str | None
    """None where the rule fails or does not halt."""


class Ending(NamedTuple):
    name: str
    end: Callable[[Rule, Run], Run]


def run_of(rule: Rule, inputs: Mapping[str, int], most: int) -> Run:
    """As far as the rule goes, within `most` calls. A deviant need not halt, nor accept the inputs."""
    machine, states = Machine(), list[State]()
    with suppress(RuleError, LimitError):
        state: State | None = machine.first_state(rule, inputs)
        while state is not None and len(states) < most:
            states.append(state)
            call = machine.call(rule, state)
            if call.returned is not None:
                return Run(tuple(states), as_text(call.returned))
            state = call.next_state
    return Run(tuple(states), None)


def endings_of(rule: Rule, first: State, stops: Collection[int], *, is_traced: bool) -> Iterator[Ending]:
    """Unless `is_traced`, only those that differ in their answers."""
    if is_traced:
        yield Ending("leaves out the first state", lambda _, run: run._replace(states=run.states[1:]))
        yield Ending("leaves out the last state", lambda _, run: run._replace(states=run.states[:-1]))
        yield Ending("adds a state after the base case", _overrun)
    unit = "digit" if built_in_name(rule) in ("add", "subtract", "multiply", "base") else "call"
    carries = set(carries_of(rule))
    for calls in sorted(stops):
        name = f"stops after {calls:,} {unit}{'s' * (calls != 1)}"
        for cleared in dict.fromkeys((frozenset(counters(rule)), frozenset(counters(rule) | carries))):
            for last in ("reached", "cleared", "none") if is_traced else ("none",):
                yield Ending(name, partial(_stopped, calls, cleared, last))


def _overrun(rule: Rule, run: Run) -> Run:
    """The last call is made as if the rule had no base case."""
    if run.result is None or not isinstance(test := rule.body[0], Choice):
        return run
    with suppress(RuleError, LimitError):
        endless = replace(rule, body=(*test.otherwise, *rule.body[1:]))
        if endless.body and (added := Machine().call(endless, run.states[-1]).next_state):
            return run._replace(states=(*run.states, added))
    return run


def _stopped(calls: int, cleared: Collection[str], last: str, rule: Rule, run: Run) -> Run:
    """Takes the base case after so many calls, as if the `cleared` registers had run out.

    `last` is the state that it shows for that: the one `reached`, the one with those registers `cleared`, or `none`.
    """
    if len(run.states) <= calls + 1:
        return run
    reached = run.states[calls]
    pairs = zip(rule.registers, reached, strict=True)
    ended = tuple(type(value)() if register in cleared else value for register, value in pairs)
    states = run.states[:calls] + {"reached": (reached,), "cleared": (ended,), "none": ()}[last]
    with suppress(RuleError, LimitError):
        if (returned := Machine().call(rule, ended).returned) is not None:
            return Run(states, as_text(returned))
    return Run(states, None)
