"""The work of `quus judge`, and what it prints."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from typing import Any

from rich import box
from rich.table import Table

from ...verifier import Audit
from ..audit.jobs import Options, audit_files, input_statuses
from ..display.reporting import Reporter
from ..display.terminal import PlainConsole, as_text, visible
from ..errors import InputError, UsageError
from ..files import exact_json
from ..files.extensions import JSON, check_extension
from ..files.fields import list_fields
from ..files.reading import STANDARD_STREAM, checked_inputs, input_name
from ..files.writing import open_output
from .agreement import Agreement, compare
from .disputes import dispute_lines, holds_disputes, judged_disputes
from .joining import LabelFile, LabelRow
from .opinions import OpinionReader
from .parts import extra_of
from .reasons import LeftOutError, counted, listed

_STANDINGS = {
    "right": "right",
    "false": "false",
    "astray": "error of method",
    "true": "only true",
    "unknown": "undecided",
}
_EVIDENCE = ("expected", "found", "counterexample", "note")
_MAX_CLAIMS, _MAX_TEXT = 3, 400


def run_judge(arguments: argparse.Namespace) -> int:
    if arguments.audits == arguments.labels == STANDARD_STREAM:
        raise UsageError("only one of the two files can be standard input")
    inputs = input_statuses([arguments.audits], Options({}, encodings=dict(arguments.encoding)))
    inputs |= checked_inputs([arguments.labels] if arguments.labels else [])
    if (output := arguments.output) and output not in inputs:
        check_extension(output, "the agreement is written as JSON", *JSON)
    with open_output(output, inputs, force=arguments.force) if output else nullcontext() as write:
        with Reporter(progress=True) as reporter:
            is_disputed = holds_disputes(arguments.labels)
            report = judged_disputes(arguments, reporter) if is_disputed else _agreement(arguments, reporter)
        if write:
            write(exact_json.dumps(report).encode("ascii") + b"\n")
    console = PlainConsole(stderr=output == STANDARD_STREAM)
    for each in (dispute_lines if is_disputed else _summary)(report, arguments.limit):
        console.print(visible(each) if isinstance(each, str) else each, soft_wrap=isinstance(each, str))
    return 2 if reporter.failed else 0


def _agreement(arguments: argparse.Namespace, reporter: Reporter) -> dict[str, Any]:
    agreement, left_out = _judged(arguments, reporter)
    if not agreement.responses["compared"]:
        for line in listed(left_out):
            PlainConsole(stderr=True).print(visible(line), soft_wrap=True)
        raise UsageError("no response could be compared with its labels")
    return {"left_out": left_out} | agreement.to_dict()


def _judged(arguments: argparse.Namespace, reporter: Reporter) -> tuple[Agreement, Counter[str]]:
    reader = OpinionReader(arguments.label_field, arguments.threshold, arguments.ratings)
    encodings = dict(arguments.encoding)
    labels = LabelFile(arguments.labels, reader, encodings, reporter) if arguments.labels else None
    audits = audit_files([arguments.audits], Options({}, encodings=encodings), reporter, keep_stored=True)
    return judged(audits, input_name(arguments.audits), labels, reader, arguments.step_separator, reporter)


def judged(
    audits: Iterable[Audit],
    name: str,
    labels: LabelFile | None,
    reader: OpinionReader,
    separator: str | None,
    reporter: Reporter,
) -> tuple[Agreement, Counter[str]]:
    """The agreement, and how many responses were left out for each reason."""
    total, left_out = Agreement(), Counter[str]()
    # Labels without their steps cannot tell two responses with one id apart, and the second may come last.
    unsure: list[tuple[LabelRow, Agreement]] = []
    fields: Mapping[str, Any] = {}
    for audit in audits:
        fields = fields or extra_of(audit)
        try:
            row = labels.row_for(audit) if labels else None
            if (opinion := row.opinion if row else reader.read(extra_of(audit))) is None:
                raise LeftOutError("no_labels")
            result = compare(audit, opinion, separator)
        except LeftOutError as error:
            left_out[error.reason] += 1
        except InputError as error:
            reporter.error(name, f"{as_text(audit.id)[:80]}: {error}")
            left_out["bad_labels"] += 1
        else:
            if row and not opinion.steps:
                unsure.append((row, result))
            else:
                total.add(result)
    for row, result in unsure:
        left_out["ambiguous"] += row.uses > 1
        total.add(Agreement() if row.uses > 1 else result)
    if not labels and not total.responses and set(left_out) == {"no_labels"}:
        advice = "name a file of labels after it, or a field with --label-field"
        raise UsageError(f"{name} has no step labels; {advice}. Its other fields are: {list_fields([fields])}")
    left_out["no_response"] = labels.unused if labels else 0
    return total, +left_out


def _summary(report: Mapping[str, Any], limit: int) -> Iterator[str | Table]:
    responses, conflicts = report["responses"], report["conflicts"]
    yield f"Agreement on the steps that quus decided: {_share(report['agreed'], report['decided'])}"
    yield f"Same first error, or none in both: {_share(responses['same_first_error'], responses['labelled'])}"
    for name, part in report["datasets"].items() if len(report["datasets"]) > 1 else ():
        firsts = _share(part["same_first_error"], part["labelled"])
        yield f"  {_short(name)}: steps {_share(part['agreed'], part['decided'])}, first error {firsts}"
    yield ""
    table = Table("quus", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column("judge accepts", justify="right")
    table.add_column("judge rejects", justify="right")
    for standing, counts in report["steps"].items():
        table.add_row(_STANDINGS[standing], f"{counts['accepted']:,}", f"{counts['rejected']:,}")
    yield table
    true = report["steps"]["true"]
    if any(true.values()):
        wider = _share(report["agreed"] + true["accepted"], report["decided"] + sum(true.values()))
        yield "A step that is only true may be the wrong step, so to reject it is no conflict."
        yield f"If those counted as right, agreement would be {wider}."
    yield ""
    yield f"Compared {counted(responses['compared'], 'response')}."
    if responses["split"]:
        yield f"{responses['split']:,} had no steps given, and were cut as `quus export` cuts; see --step-separator."
    yield from listed(report["left_out"])
    shown = f", of which the first {limit:,} follow; -o FILE writes all" if len(conflicts) > limit else ""
    yield f"{counted(len(conflicts), 'conflict')}{shown}."
    for conflict in conflicts[:limit]:
        yield from ("", *_conflict(conflict))


def _conflict(conflict: Mapping[str, Any]) -> Iterator[str]:
    verb = "rejects" if conflict["quus"] == "right" else "accepts"
    said = f"the judge {verb} it (label: {as_text(conflict['label'])}), but {conflict['ground']}"
    yield f"{_short(as_text(conflict['id']))}, step {conflict['step']}: {said}"
    yield from (f"  | {line}" for line in _short(conflict["text"]).splitlines())
    for claim in conflict["claims"][:_MAX_CLAIMS]:
        details = (f"; {name} {as_text(claim[name])}" for name in _EVIDENCE if name in claim)
        yield _short(f"  = {claim['status']} [{claim['rule']}]: {claim.get('read', '')}{''.join(details)}")


def _short(text: str) -> str:
    return text if len(text) <= _MAX_TEXT else f"{text[: _MAX_TEXT // 2]} … {text[-_MAX_TEXT // 2 :]}"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else "n/a"
