"""The `recursion` task: a rule is executed by hand, and every entry state must be shown."""

from typing import Any

from ....grammar.document.code import code_lines
from ....grammar.document.spans import blanked
from ....grammar.english.cues import Cues
from ....grammar.limits import LimitError
from ....grammar.rules.nodes import Rule, RuleError, State
from ...checker.page import Page
from ...checker.proof import Line
from ...checker.tasks.recursion.problem import Recursion
from ...checker.tasks.recursion.text import Text
from ...formal.execution import MAX_RULE_WORK, Execution, Machine
from ...formal.gold import confirm_gold
from ...formal.problems import as_mapping, bad_problem, fields, whole_number
from ...formal.rulebook import load_rule, result, run
from ...records import Step
from ...search.arithmetic import Arithmetic
from ...task import Assessment, Attempt
from .answer import graded
from .lists import in_lists
from .notations import Notations
from .states import States
from .working import Working

MAX_TRACE_TOKENS = 400_000
"""In one response. A number is one token, however long."""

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
    try:
        states, tokens = _placed(text, rule, execution)
        working = Working(text, tokens, rule, inputs, execution)
        steps = [*working.check(states.placed), *(placed.step for placed in states.placed)]
    except LimitError as limit:
        refusal = Step(0, len(text), "undecided", "limit", note=str(limit))
        return Assessment(correct, stated, (refusal,), (), gold=gold, measures={"state_sequence": False})
    arithmetic = Arithmetic(text, [*working.taken, *((each.shown.start, each.shown.end) for each in states.placed)])
    shown = [Line(each.step.start, each.step.end, "state", witness=each.index) for each in states.standing()]
    return Assessment(
        correct,
        stated,
        tuple(sorted([*steps, *arithmetic.steps], key=lambda step: step.start)),
        tuple(states.unmet()),
        gold=gold,
        measures={"state_sequence": correct and states.is_exact()},
        propose=lambda: arithmetic.proposal(Recursion(rule, inputs, execution), shown, steps),
    )


def shown_states(attempt: Attempt) -> tuple[State, ...]:
    """The states that a response stands by, true or false, in order and each once. Empty past the bounds."""
    rule, inputs = _problem(attempt.problem)
    text = attempt.work_with_keys()
    try:
        execution = run(rule, inputs)
        attempt.limit_length(len(execution.calls))
        return _placed(text, rule, execution)[0].sequence()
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


def _placed(text: str, rule: Rule, execution: Execution) -> tuple[States, Text]:
    page = Page(blanked(text, code_lines(text)))
    if len(page.tokens) > MAX_TRACE_TOKENS:
        raise LimitError("MAX_TRACE_TOKENS", MAX_TRACE_TOKENS)
    tokens = Text(page, rule)
    states = States(rule, execution, Machine(MAX_RULE_WORK + _WORK_A_CHARACTER * len(text)), Cues(text))
    for shown in in_lists(text, tokens, Notations(text, tokens, rule, execution.calls[0].state).states()):
        if not states.is_foreign(shown):
            states.place(shown)
    states.question_repeat()
    return states, tokens
