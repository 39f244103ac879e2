"""Names the deviant rules that reproduce what a model did. Each is executed on the model's own problems."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import chain, combinations
from typing import NamedTuple

from ...generators.core.registry import GENERATORS
from ...grammar.rules.nodes import Rule
from .deviations import Slip, slips_of
from .endings import Ending, Run, endings_of, run_of
from .observations import Observation, observation_of, rule_of
from .shortcuts import shortcuts_of
from .trials import Trials

_LEAST_EVIDENCE = 3
"""Failures that a deviant must reproduce if any pass contradicts it, or if it has a number that was fitted to them."""
_LEAST_GAIN = 2
"""More agreements that a combination of slips needs than the best with fewer, since there are so many to try."""
_LONGEST_COMBINED = 64
"""States in the shortest failure, past which pairs of slips would take too long to run."""
_MOST_STOPS = 3
_PROBES = 6
"""Failures, evenly spread, of which a candidate must reproduce one before it is run on the rest."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Deviant:
    name: str
    failures: int
    """How many it reproduces: the false states, the wrong answer, or both."""
    states: int
    """Of those, how many have exactly its states."""
    answers: int
    """Of those, how many have its answer."""
    passes: int
    """How many passes it reproduces too."""
    contradicted_up_to: int | None
    """The size of the largest pass that it would have failed."""


class Diagnosis(NamedTuple):
    deviants: tuple[Deviant, ...]
    """All that fit best."""
    failures: int
    passes: int
    traces: int
    """Failures that show states."""


class _Candidate(NamedTuple):
    name: str
    predict: Callable[[Observation], Run]
    is_fitted: bool = False


def diagnose(trials: Trials) -> Diagnosis | None:
    """None where nothing failed, or the task has no rule to deviate from."""
    named = min(trials.failures, key=lambda trial: trial.presentation == "renamed", default=None)
    # A task from outside may draw another rule for each problem.
    if named is None or trials.target.task.name not in GENERATORS or (rule := rule_of(named.audit)) is None:
        return None
    failures = [observation_of(rule, trial.audit) for trial in sorted(trials.failures, key=lambda trial: trial.size)]
    passes = [observation_of(rule, trial.audit) for trial in trials.by_prompt.values() if trial.outcome == "passed"]
    traces = sum(each.states is not None for each in failures)
    best: list[Deviant] = []
    for candidates in _candidates(rule, failures):
        fits = [fit for each in candidates if (fit := _fit(each, failures, passes))]
        most = max(map(_agreement, fits), default=0)
        if fits and (not best or most >= _agreement(best[0]) + _LEAST_GAIN):
            best = list({fit.name: fit for fit in fits if _agreement(fit) == most}.values())
        if best and best[0].states + best[0].answers + _LEAST_GAIN > traces + len(failures):
            break
    return Diagnosis(tuple(best), len(failures), len(passes), traces)


def _agreement(deviant: Deviant) -> int:
    return deviant.states + deviant.answers + deviant.passes


def _fit(candidate: _Candidate, failures: Sequence[Observation], passes: Sequence[Observation]) -> Deviant | None:
    """None unless it reproduces more than half of the failures."""
    if not any(each.is_explained_by(candidate.predict(each)) for each in failures[:: -(-len(failures) // _PROBES)]):
        return None
    explained = states = answers = 0
    for seen, failure in enumerate(failures, 1):
        if failure.is_explained_by(run := candidate.predict(failure)):
            explained += 1
            states += failure.has_states(run)
            answers += failure.has_answer(run)
        elif 2 * (seen - explained) >= len(failures):
            return None
    against = [each.size for each in passes if not each.agrees_with(candidate.predict(each))]
    if explained < _LEAST_EVIDENCE and (candidate.is_fitted or against):
        return None
    return Deviant(
        name=candidate.name,
        failures=explained,
        states=states,
        answers=answers,
        passes=len(passes) - len(against),
        contradicted_up_to=max(against, default=None),
    )


def _candidates(rule: Rule, failures: Sequence[Observation]) -> Iterator[Iterator[_Candidate]]:
    """Those with one fault, then two, then three. Of these, one at most is in how the run ends."""
    first = failures[0].true.states[0]
    slips, is_traced = slips_of(rule, first), any(each.states for each in failures)
    endings = list(endings_of(rule, first, _likely_stops(failures), is_traced=is_traced))

    def combined(count: int, endings: Sequence[Ending | None]) -> Iterator[_Candidate]:
        is_short = len(failures[0].true.states) <= _LONGEST_COMBINED
        chosen = combinations(slips, count) if count < 2 or is_short else ()
        return (candidate for some in chosen for candidate in _with_endings(rule, some, endings))

    shortcuts = [_Candidate(*each) for each in shortcuts_of(rule, failures)]
    yield chain(combined(1, [None]), combined(0, endings), shortcuts)
    yield chain(combined(2, [None]), combined(1, endings))
    yield combined(2, endings)


def _with_endings(rule: Rule, slips: Sequence[Slip], endings: Sequence[Ending | None]) -> Iterator[_Candidate]:
    deviant = reduce(lambda edited, slip: slip.edit(edited), slips, rule)
    runs: dict[Observation, Run] = {}

    def predict(ending: Ending | None, observation: Observation) -> Run:
        if observation not in runs:
            runs[observation] = run_of(deviant, observation.inputs, 2 * len(observation.true.states) + 1)
        return ending.end(deviant, runs[observation]) if ending else runs[observation]

    for ending in endings:
        *first, last = (part.name for part in (*slips, ending) if part)
        yield _Candidate(f"{', '.join(first)}, and {last}" if first else last, partial(predict, ending))


def _likely_stops(failures: Sequence[Observation]) -> list[int]:
    """After how many calls the model may have stopped, going by the lengths of its traces or else of its answers."""
    lengths = [len(each.states or each.answer or "") for each in failures]
    votes = Counter(calls for length in lengths for calls in (length - 1, length) if calls > 0)
    # An answer may have lost its leading zeros, but a model that stops after k digits first fails on k + 1.
    return list({len(failures[0].true.states) - 2, *dict(votes.most_common(_MOST_STOPS))} - {0, -1})
