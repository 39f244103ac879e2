"""The `recursion` task: a rule is executed by hand, and every entry state must be shown."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ....grammar.english.cues import Cues
from ....grammar.limits import LimitError
from ....grammar.rules.nodes import Rule, RuleError, State
from ....grammar.traces.nodes import Claim, Shown, Trace, Unread
from ....grammar.traces.reading import read_trace
from ...formal.execution import MAX_RULE_WORK, Execution, Machine
from ...formal.gold import confirm_gold
from ...formal.problems import as_mapping, bad_problem, fields, whole_number
from ...formal.rulebook import load_rule, result, run
from ...records import Step
from ...task import Assessment, Attempt
from .answer import graded
from .lookalikes import lookalikes
from .rest import judge_rest
from .states import Placed, States
from .values import vocabulary_of
from .working import Lag, Working, faults

_LAGS: tuple[Lag, ...] = ("line", "block")
_WORK_A_CHARACTER = 4
"""A trace may spend this on each of its characters, beyond what one execution may."""


def assess(attempt: Attempt) -> Assessment:
    rule, inputs = _problem(attempt.problem)
    try:
        gold = result(rule, inputs)
    except RuleError as error:
        raise bad_problem(f"the rule: {error}") from error
    confirm_gold(attempt, gold)
    text = attempt.work_with_keys()
    stated, correct = graded(attempt, gold)
    try:
        execution = run(rule, inputs)
    except RuleError as error:  # A built-in rule has an answer even where its states are too long to hold.
        refusal = Step(0, len(text), "undecided", "limit", note=str(error))
        return Assessment(correct, stated, (refusal,), (), gold=gold, measures={"state_sequence": False})
    attempt.limit_length(len(execution.calls))
    trace = read_trace(text, vocabulary_of(rule, execution.calls[0].state))
    try:
        steps, states = _check(text, trace, rule, execution, inputs)
        unmet, is_exact = states.unmet(), states.is_exact()
    except LimitError as limit:
        steps, unmet, is_exact = [Step(0, len(text), "undecided", "limit", note=str(limit))], [], False
    steps = sorted(judge_rest(text, trace, steps, attempt), key=lambda step: step.start)
    measures = {"state_sequence": correct and is_exact}
    return Assessment(correct, stated, tuple(steps), tuple(unmet), gold=gold, measures=measures)


def shown_states(attempt: Attempt) -> tuple[State, ...]:
    """The states that a response stands by, true or false, in order and each once. Empty past the bounds."""
    rule, inputs = _problem(attempt.problem)
    text = attempt.work_with_keys()
    try:
        execution = run(rule, inputs)
        attempt.limit_length(len(execution.calls))
        trace = read_trace(text, vocabulary_of(rule, execution.calls[0].state))
        return _check(text, trace, rule, execution, inputs)[1].sequence()
    except (RuleError, LimitError):
        return ()


def _problem(problem: Any) -> tuple[Rule, dict[str, int]]:
    text, given = fields(problem, "rule", "inputs")
    if not isinstance(text, str):
        raise bad_problem("the rule must be a built-in's name or a rule's text")
    try:
        rule = load_rule(text)
    except RuleError as error:
        raise bad_problem(f"the rule: {error}") from error
    if isinstance(given, list | tuple) and len(given) == len(rule.inputs):
        given = dict(zip(rule.inputs, given, strict=True))
    named = {str(name).strip().lower(): value for name, value in (as_mapping(given) or {}).items()}
    if named.keys() != {name.lower() for name in rule.inputs}:
        raise bad_problem(f"the inputs of {rule.name} are {', '.join(rule.inputs) or 'none'}")
    return rule, {name: whole_number(named[name.lower()], f"the input {name}") for name in rule.inputs}


def _check(
    text: str, trace: Trace, rule: Rule, execution: Execution, inputs: Mapping[str, int]
) -> tuple[list[Step], States]:
    machine = Machine(MAX_RULE_WORK + _WORK_A_CHARACTER * len(text))
    states = States(rule, execution, machine, Cues(text))
    items: list[Placed | Claim] = []
    for item in trace.items:
        if isinstance(item, Shown):
            items += item.members if states.is_foreign(item) else [states.place(item)]
        elif isinstance(item, Claim):
            # What follows a state that may be no part of the execution may be said of that state.
            is_stray = bool(items) and isinstance(items[-1], Placed) and items[-1].step.status == "undecided"
            items.append(replace(item, doubtful=True) if is_stray else item)
    states.question_repeat()

    def working(lag: Lag) -> list[Step]:
        return Working(text, rule, inputs, execution, machine, lag).check(items, is_complete=not states.unmet())

    steps = working("none")
    for lag in _LAGS:
        # A response keeps to one habit, so a few slips cannot pass for the other.
        is_one_slip = faults(steps) <= 2 and any(step.status == "refuted" for step in steps)
        if faults(steps) and not is_one_slip and 2 * faults(other := working(lag)) < faults(steps):
            steps = other
    steps += [placed.step for placed in states.placed]
    steps += [
        Step(each.start, each.end, "undecided", "unread", note=each.why)
        for each in (*trace.items, *lookalikes(text, trace, len(rule.registers)))
        if isinstance(each, Unread)
    ]
    return steps, states
