"""What a model was seen to do on one problem, beside what the rule does."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ...grammar.rules.nodes import Rule, State
from ...grammar.tokens.numerals import whole
from ...verifier import Audit
from ...verifier.formal.execution import MAX_CALLS
from ...verifier.formal.rulebook import load_rule
from ...verifier.task import Attempt
from ...verifier.tasks.recursion.task import shown_states
from .endings import Run, run_of

_DECORATION = re.compile(r"[\s,\"'`*$]|\{,\}|\\,")
_LEADING_ZEROS = re.compile("^0+(?=[0-9]+$)")


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    size: int
    inputs: Mapping[str, int]
    true: Run
    states: tuple[State, ...] | None
    """None where the response shows no trace."""
    answer: str | None
    is_right: bool

    def has_states(self, run: Run) -> bool:
        return self.states == run.states

    def has_answer(self, run: Run) -> bool:
        return run.result is not None and self.answer == _bare(run.result)

    def is_explained_by(self, run: Run) -> bool:
        """Whether the run goes wrong as the response did. To agree where both are right explains nothing."""
        return (self.has_states(run) and not self.has_states(self.true)) or (self.has_answer(run) and not self.is_right)

    def agrees_with(self, run: Run) -> bool:
        """Of a pass. Where only answers count, its states may be false, and then they are not compared."""
        return self.has_answer(run) and (self.has_states(run) or not self.has_states(self.true))


def rule_of(audit: Audit) -> Rule | None:
    """The rule that was supplied or, for a plain sum, the one that adds by columns."""
    if audit.task not in ("recursion", "addition"):
        return None
    return load_rule(audit.problem.get("rule", "add"))


def observation_of(rule: Rule, audit: Audit) -> Observation:
    given = audit.problem.get("inputs", audit.problem)
    inputs = dict(zip(rule.inputs, map(whole, given.values()), strict=True))
    true, states = run_of(rule, inputs, MAX_CALLS), None
    if audit.measures.get("state_sequence"):
        states = true.states
    elif audit.task == "recursion" and audit.response:
        # To quote the first call is not to show a trace.
        states = shown if (shown := shown_states(Attempt.behind(audit))) not in ((), true.states[:1]) else None
    answer = audit.answer if audit.correct else audit.stated and audit.stated.rpartition("=")[2]
    return Observation(audit.extra["size"], inputs, true, states, answer and _bare(answer), bool(audit.correct))


def _bare(answer: str) -> str:
    return _LEADING_ZEROS.sub("", _DECORATION.sub("", answer))
