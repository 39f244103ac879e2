"""A reader's disputes, as a report's page saves them, beside what quus says now."""

import argparse
import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from ...verifier import Audit
from ..audit.findings import outcome
from ..audit.jobs import Options, audit_files
from ..display.reporting import Reporter
from ..display.summary import counted
from ..display.terminal import as_text
from ..errors import InputError, UsageError
from ..files import exact_json
from ..files.reading import Reader
from ..files.rows import MAIN, BadRow, Row

_STEP_STATUSES = {"true": ("proved",), "false": ("refuted", "retracted"), "no claim": ("assumed", "not a step")}
_GRAVEST_FIRST = ("refuted", "retracted", "undecided", "proved", "assumed")
_RIGHT = ("verified", "consistent", "undecided", "incomplete", "false_step")
_OUTCOMES = {
    "sound": ("verified", "consistent"),
    "flawed": ("false_step", "incomplete"),
    "right answer": _RIGHT,
    "wrong answer": ("wrong_answer", "no_answer", "truncated"),
}
_EVIDENCE = ("read", "expected", "found", "note")
_LONGEST_TEXT = 400


class _Dispute(BaseModel):
    dispute: Literal["step", "verdict"]
    fingerprint: str
    reader: str
    note: str = ""
    start: NonNegativeInt = 0
    end: NonNegativeInt = 0


def fingerprint(audit: Audit) -> str:
    """Without the id, which may be only the number of a row."""
    return hashlib.sha256(exact_json.dumps([audit.model, audit.question, audit.response]).encode()).hexdigest()[:16]


def holds_disputes(path: str | None) -> bool:
    """Never of a pipe, which could not be read again."""
    if path and os.path.isfile(path):
        with suppress(InputError), closing(_rows(path)) as rows:
            first = next((row for row in rows if not isinstance(row, BadRow)), None)
            return first is not None and {"dispute", "fingerprint"} <= first.data.keys()
    return False


def _rows(path: str) -> Any:
    return Reader(lambda title: MAIN if title == "dispute" else 0, {}).rows(path)


def judged_disputes(arguments: argparse.Namespace, reporter: Reporter) -> dict[str, Any]:
    waiting: defaultdict[str, list[_Dispute]] = defaultdict(list)
    for row in _rows(arguments.labels):
        try:
            dispute = _dispute(row)
            waiting[dispute.fingerprint].append(dispute)
        except InputError as error:
            reporter.error(arguments.labels, str(error), row.line)
    found = []
    options = Options({}, encodings=dict(arguments.encoding))
    for audit in audit_files([arguments.audits], options, reporter, keep_stored=True):
        found += [_compared(audit, dispute) for dispute in waiting.pop(fingerprint(audit), ())]
    if not found:
        raise UsageError(f"no dispute in {arguments.labels} is about a response in these audits")
    return {
        "left_out": {"no_response": sum(map(len, waiting.values()))} if waiting else {},
        "disputes": len(found),
        "settled": [each for agrees, each in found if agrees],
        "conflicts": [each for agrees, each in found if not agrees],
    }


def _dispute(row: Row | BadRow) -> _Dispute:
    if isinstance(row, BadRow):
        raise InputError(row.error)
    try:
        dispute = _Dispute.model_validate(row.data)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f'"{fault["loc"][0]}": {fault["msg"].lower()}') from error
    if dispute.reader not in (choices := _STEP_STATUSES if dispute.dispute == "step" else _OUTCOMES):
        raise InputError(f'"reader" is one of {", ".join(choices)} for a {dispute.dispute}')
    return dispute


def _compared(audit: Audit, dispute: _Dispute) -> tuple[bool, dict[str, Any]]:
    entry = {"id": audit.id, "model": audit.model, "dispute": dispute.dispute, "reader": dispute.reader}
    entry["note"] = dispute.note
    if dispute.dispute == "verdict":
        return outcome(audit) in _OUTCOMES[dispute.reader], entry | {"quus": outcome(audit)}
    # Another version may cut the steps differently.
    near = [step for step in audit.steps if step.start < dispute.end and dispute.start < step.end]
    steps = [step for step in near if (step.start, step.end) == (dispute.start, dispute.end)] or near
    status = min((step.status for step in steps), key=_GRAVEST_FIRST.index, default="not a step")
    entry |= {"start": dispute.start, "end": dispute.end, "text": as_text(audit.response)[dispute.start : dispute.end]}
    claims = [step.to_dict() for step in steps if step.status == status]
    return status in _STEP_STATUSES[dispute.reader], entry | {"quus": status, "claims": claims}


def dispute_lines(report: Mapping[str, Any], limit: int) -> Iterator[str]:
    conflicts = report["conflicts"]
    yield f"{counted(report['disputes'], 'dispute')}: quus agrees with the reader on {len(report['settled']):,}."
    if absent := report["left_out"].get("no_response"):
        yield f"Left out {absent:,} about responses that are not in these audits."
    shown = f", of which the first {limit:,} follow; -o FILE writes all" if len(conflicts) > limit else ""
    yield f"{counted(len(conflicts), 'conflict')}{shown}."
    for each in conflicts[:limit]:
        yield ""
        yield f"{as_text(each['id'])}, {each['dispute']}: the reader says {each['reader']}; quus says {each['quus']}"
        yield from (f"  | {line}" for line in each.get("text", "")[:_LONGEST_TEXT].splitlines())
        for claim in each.get("claims", ())[:1]:
            evidence = "; ".join(f"{name} {as_text(claim[name])}" for name in _EVIDENCE if name in claim)
            yield f"  = [{claim['rule']}] {evidence[:_LONGEST_TEXT]}"
        yield from (f"  note: {line}" for line in each["note"].splitlines())
