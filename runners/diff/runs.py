"""Read the two runs, and have the same checker judge both."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ...verifier import Audit, audit
from ...verifier.records import checker
from ..audit.findings import false_steps, is_formal, model_name
from ..audit.jobs import Options, audit_files
from ..display.reporting import Reporter
from ..display.terminal import as_text
from ..errors import UsageError
from ..files.logs.entries import mapping
from ..files.reading import input_name
from ..files.stored_audits import INPUT_FIELDS

_IDENTIFYING = ("family", "instance", "presentation")


@dataclass(slots=True)
class Run:
    name: str
    audits: list[Audit] = field(default_factory=list)
    """The valid ones, without the parts that a comparison does not need."""
    invalid: list[Audit] = field(default_factory=list)
    lacking: int = 0
    formal: bool = False

    def by_model(self) -> dict[str, list[Audit]]:
        models = defaultdict(list)
        for each in self.audits:
            models[model_name(each)].append(each)
        return dict(models)


def read_run(path: str, options: Options, model: str | None) -> Run:
    """The records of `model`, or of all. Raises `UsageError` where the file has no usable one."""
    with Reporter(progress=True) as reporter:
        run = run_of(input_name(path), audit_files([path], options, reporter, keep_stored=not options.fields), model)
    if reporter.refused_file:
        raise UsageError(f"{run.name} cannot be compared")
    run.lacking = reporter.lacking
    return run


def run_of(name: str, audits: Iterable[Audit], model: str | None) -> Run:
    run, others = Run(name), set()
    for result in audits:
        # A line too damaged to name its model may be any model's.
        if model not in (None, model_name(result)) and (result.verdict != "invalid" or result.model is not None):
            others.add(model_name(result))
        elif result.verdict == "invalid":
            run.invalid.append(result)
        else:
            run.audits.append(_slim(result, run))
    if others and not run.audits:
        raise UsageError(f'{run.name} has no usable record of the model "{model}"; it has {", ".join(sorted(others))}')
    if not (run.audits or run.invalid):
        raise UsageError(f"{run.name} cannot be compared")
    return run


def _slim(result: Audit, run: Run) -> Audit:
    run.formal |= is_formal(result)
    extra = {name: value for name, value in mapping(result.extra).items() if name in _IDENTIFYING}
    return replace(result, steps=tuple(false_steps(result)), lifting=None, extra=extra)


def level(runs: Sequence[Run], options: Options) -> list[str]:
    """Audit again whatever was judged otherwise than the rest, and say so.

    An option is on if any audit or the command line has it on, so that no comparison is laxer than a stored audit.
    """
    used = {_described(each.checker): each.checker for run in runs for each in run.audits}
    stored = [mapping(mapping(each).get("options")) for each in used.values()]
    thinking = options.thinking or any(each.get("thinking") is True for each in stored)
    strict = options.strict or any(each.get("strict") is True for each in stored)
    tolerances = [each.get("tolerance") for each in stored]
    shared = tolerances[0] if tolerances and tolerances.count(tolerances[0]) == len(tolerances) else None
    wanted = checker(thinking=thinking, strict=strict, tolerance=options.tolerance or shared)
    codes = {(each.task, as_text(mapping(each.checker).get("task"))) for run in runs for each in run.audits}
    edited = {task for task, count in Counter(task for task, _ in codes).items() if count > 1}
    if len(used) == 1 and stored[0] == wanted["options"] and not edited:
        return []

    def is_stale(each: Audit) -> bool:
        return each.task in edited or {name: mapping(each.checker).get(name) for name in wanted} != wanted

    notes = []
    for run in runs:
        if stale := {index: each for index, each in enumerate(run.audits) if is_stale(each)}:
            for index, each in stale.items():
                again = audit(**{name: getattr(each, name) for name in INPUT_FIELDS}, **wanted["options"])
                run.audits[index] = _slim(replace(again, extra=each.extra), run)
            run.invalid += [each for each in run.audits if each.verdict == "invalid"]
            run.audits = [each for each in run.audits if each.verdict != "invalid"]
            before = " and ".join(sorted({_described(each.checker) for each in stale.values()}))
            notes.append(f"Audited {run.name} again with {_described(wanted)}; it had {before}.")
    return notes + [f"The runs had been assessed by different code for the task {task}." for task in sorted(edited)]


def _described(stored: Mapping[str, Any]) -> str:
    options = mapping(mapping(stored).get("options"))
    flags = [f"--{name}" if value is True else f"--{name} {as_text(value)}" for name, value in options.items() if value]
    return " ".join([f"quus {as_text(mapping(stored).get('version'))}", *flags])
