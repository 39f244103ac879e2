"""The little that tables and figures need of each audit, and ways to group it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ...verifier import Audit
from ..audit.findings import false_steps, is_formal, model_name, rests_on_false_step
from ..audit.grouping import Spellings
from ..audit.identity import presentation_of, problem_key
from .labels import Setting, label, reading_order, setting_of, size_of

RIGHT = ("verified", "consistent", "undecided", "incomplete", "false step")
WRONG = ("wrong answer", "no answer", "truncated")
NO_FALSE_STEP = "no false step found"
RESTS, ASIDE, UNRECORDED = "the answer rests on it", "in a side check", "use not recorded"
# Not the seed: another seed only gives more samples.
_RUN_SETTINGS = ("revision", "dtype", "thinking", "temperature", "top_p", "max_tokens", "system", "request")


class Lengths(NamedTuple):
    """In digits, for a sum that `quus train` tested."""

    trained: int
    operand: int
    answer: int


@dataclass(frozen=True, slots=True)
class Result:
    model: str
    setting: Setting
    size: int | None
    problem: str
    """Equal for the samples of one problem."""
    standing: Literal["graded", "no gold answer", "invalid"]
    outcome: str
    cause: str
    """What first kept the response from being sound, or made the record invalid."""
    false_step: str
    """`RESTS`, `ASIDE` or `UNRECORDED`; empty if there is none."""
    formal: bool
    measures: Mapping[str, bool]
    own_formula_right: bool
    run: tuple[str, ...]
    """How the model was run, as values of `_RUN_SETTINGS`; empty if the record does not say."""
    lengths: Lengths | None
    instance: str = ""
    """Equal for the presentations of one generated problem."""
    presentation: str = ""


def result_of(audit: Audit, by: Sequence[str] = ()) -> Result:
    own, outcome = setting_of(audit), _outcome(audit)
    measures = audit.measures if isinstance(audit.measures, Mapping) else {}  # A stored audit may hold anything.
    # A transfer prompt quotes the sample's own formula, so its text differs between samples of one problem.
    instance = label(audit.extra.get("instance")) if own.stage else ""
    run, (generated, presentation) = audit.extra.get("run"), presentation_of(audit)
    # The presentations of one problem are no more independent than its samples.
    instance = generated if "presentation" in audit.extra else instance
    return Result(
        model=label(model_name(audit)),
        setting=setting_of(audit, by) if by else own,
        size=None if by else size_of(audit),
        problem=instance or problem_key(audit),
        standing="invalid" if outcome == "invalid" else "no gold answer" if audit.correct is None else "graded",
        outcome=outcome,
        cause=_cause(audit, outcome),
        false_step={True: RESTS, False: ASIDE, None: UNRECORDED}[rests_on_false_step(audit)] * bool(false_steps(audit)),
        formal=is_formal(audit),
        measures={label(name): is_met is True for name, is_met in measures.items()},
        own_formula_right=audit.extra.get("own_correct") is True,
        run=tuple(label(run.get(name)) for name in _RUN_SETTINGS) if isinstance(run, Mapping) else (),
        lengths=None if by else _lengths(audit),
        instance=generated,
        presentation=label(presentation),
    )


def _lengths(audit: Audit) -> Lengths | None:
    run = audit.extra.get("run")
    if not isinstance(run, Mapping) or run.get("backend") != "trained":
        return None
    values = [label(each) for each in (run.get("digits"), audit.extra.get("size"), audit.extra.get("answer_length"))]
    return Lengths(*map(int, values)) if all(each.isdecimal() and len(each) < 5 for each in values) else None


def spelt_alike(results: Iterable[Result]) -> list[Result]:
    """With one spelling for each model and data set."""
    models, datasets, alike = Spellings(), Spellings(), []
    for result in results:
        setting, model, dataset = result.setting, models(result.model), datasets(result.setting.dataset)
        if (model, dataset) != (result.model, setting.dataset):
            family = dataset if setting.family == setting.dataset else setting.family
            result = replace(result, model=model, setting=replace(setting, dataset=dataset, family=family))
        alike.append(result)
    return alike


def runs_told_apart(results: Sequence[Result]) -> list[Result]:
    """A model that ran a suite under several settings becomes several models, named for what differs."""
    runs = defaultdict(set)
    for result in results:
        if result.run:
            runs[result.model, result.setting.suite].add(result.run)
    names = {}
    for (model, suite), own in runs.items():
        differing = [at for at, values in enumerate(zip(*own, strict=True)) if len(set(values)) > 1]
        for run in own if differing else ():
            settings = ", ".join(f"{_RUN_SETTINGS[at]} {run[at] or 'default'}" for at in differing)
            names[model, suite, run] = f"{model} ({settings})"
    return [
        replace(result, model=name) if (name := names.get((result.model, result.setting.suite, result.run))) else result
        for result in results
    ]


def _outcome(audit: Audit) -> str:
    reason = label(audit.reason).replace("_", " ")
    if audit.verdict == "unverified":
        return reason if reason in ("false step", "incomplete") else "undecided"
    if audit.verdict == "wrong":
        return reason if reason in WRONG else "wrong answer"
    return audit.verdict


def _cause(audit: Audit, outcome: str) -> str:
    def first(status: str) -> str:
        return next((label(step.rule).replace("_", " ") for step in audit.steps if step.status == status), "")

    if outcome in ("invalid", "consistent"):
        return label(audit.reason).replace("_", " ")
    if outcome == "undecided":
        return first("undecided") and f"undecided step: {first('undecided')}"
    if outcome == "incomplete":
        # Obligations name the point or the state that is missing, which would make every response a kind of its own.
        return "unmet: " + re.sub(r"-?[0-9]+([./][0-9]+)?", "#", label(audit.unmet[0])) if audit.unmet else ""
    if refuted := first("refuted"):
        return f"false step: {refuted}"
    return NO_FALSE_STEP if outcome in WRONG else ""


def grouped(results: Iterable[Result], key: Callable[[Result], str]) -> dict[str, list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return {name: groups[name] for name in sorted(groups, key=reading_order)}


def by_model(results: Iterable[Result]) -> dict[str, list[Result]]:
    return grouped(results, lambda result: result.model)


def by_task(results: Iterable[Result]) -> dict[str, list[Result]]:
    return grouped(results, lambda result: result.setting.task)


_MET = {True: "right", False: "wrong", None: ""}
FACETS: Mapping[str, Callable[[Result], str]] = {
    "model": lambda result: result.model,
    "data set": lambda result: result.setting.dataset,
    "suite": lambda result: result.setting.suite,
    "task": lambda result: result.setting.task,
    "size": lambda result: str(result.size or ""),
    "presentation": lambda result: result.presentation,
    "outcome": lambda result: result.outcome,
    "false step": lambda result: result.false_step,
    "cause": lambda result: result.cause,
    "standing": lambda result: result.standing,
    "state sequence": lambda result: _MET[result.measures.get("state_sequence")],
    "exact formula": lambda result: _MET[result.measures.get("exact_formula")],
    "own formula": lambda result: _MET[result.own_formula_right if result.setting.stage == "transfer" else None],
    "answer length": lambda result: str(result.lengths.answer) if result.lengths else "",
}
"""What the page's responses can be filtered by. Whatever a table counts must be told by these, or it gets no link."""
