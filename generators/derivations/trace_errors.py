"""Runs a rule with one slip in it."""

from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ...grammar.limits import LimitError
from ...grammar.rules.nodes import State
from ...verifier.formal.execution import Machine, as_text
from ...verifier.formal.rulebook import Call, Execution, Rule, RuleError
from ..core.choices import Choices
from ..core.drafts import RequestError

MAX_ATTEMPTS = 200
"""At a slip after which the rule still halts."""


def slipped(rule: Rule, sound: Execution, choices: Choices) -> Execution:
    """One call works out one wrong value. The rule then runs on from there, for about as long as it would have."""
    # A slip in the last call has nothing to carry through, so that is the last resort.
    places = [*choices.shuffled(range(len(sound.calls) - 1)), len(sound.calls) - 1]
    # With another value for an input that never changes, such as a base, a digit could be one that the base lacks.
    columns = zip(rule.registers, zip(*sound.states, strict=True), strict=True)
    fixed = {name for name, values in columns if name in rule.inputs and len({*values}) == 1 < len(values)}
    slips = ((place, call) for place in places for call in _slips(rule, sound.calls[place], fixed, choices))
    for place, call in islice(slips, MAX_ATTEMPTS):
        calls, machine = [*sound.calls[:place], call], Machine()
        with suppress(RuleError, LimitError):
            while (state := calls[-1].next_state) is not None and len(calls) < 2 * len(sound.calls) + 5:
                calls.append(machine.call(rule, state))
            # A slip that leads to a later state of the rule's own would read as a step left out.
            if (result := calls[-1].returned) is not None and call.next_state not in sound.states:
                return Execution(tuple(calls), as_text(result))
    raise RequestError("found no error to plant after which the rule still halts")


def _slips(rule: Rule, call: Call, fixed: Set[str], choices: Choices) -> Iterator[Call]:
    """A wrong value is one that the call would have from a state close by, so that it looks like any other."""
    for state in choices.shuffled(list(_close_by(rule, call.state, fixed if call.next_state else set()))):
        with suppress(RuleError, LimitError):
            other = Machine().call(rule, state)
            names = dict.fromkeys(assignment.name for assignment, _ in call.assigned)
            wrong = [name for name in names if other.variables.get(name, call.variables[name]) != call.variables[name]]
            local = next((name for name in wrong if name not in rule.registers), None)
            if local is not None:
                slip = Machine().call(rule, call.state, {local: other.variables[local]})
            else:
                slip = _with_one_register_of(other, call)
            if (slip.next_state, slip.returned) != (call.next_state, call.returned):
                yield slip


def _close_by(rule: Rule, state: State, fixed: Set[str]) -> Iterator[State]:
    for place, (name, value) in enumerate(zip(rule.registers, state, strict=True)):
        if isinstance(value, int) and name not in fixed:
            # A register that starts from no input may be a carry, which is never 2.
            is_bit = value == 0 or (value == 1 and name not in rule.inputs)
            others = [1 - value] if is_bit else [value - 1, value + 1]
            yield from ((*state[:place], other, *state[place + 1 :]) for other in others)


def _with_one_register_of(other: Call, call: Call) -> Call:
    """For a call with no local variable to get wrong. The last call can only return another value."""
    if call.next_state is None or other.next_state is None:
        return replace(call, returned=other.returned) if call.next_state is other.next_state else call
    pairs = enumerate(zip(call.next_state, other.next_state, strict=True))
    place = next((at for at, (ours, theirs) in pairs if ours != theirs), 0)
    return replace(call, next_state=(*call.next_state[:place], other.next_state[place], *call.next_state[place + 1 :]))
