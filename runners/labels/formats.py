"""The rows of each export format.

Every column has one type and, in JSON Lines, no nulls: Arrow takes a file's schema from its first rows.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, get_args

from ... import verifier
from ...verifier import Audit
from ...verifier.records import VERSION, Status
from ...verifier.task import Attempt
from ..display.terminal import as_text
from ..files import exact_json
from ..files.datasets import dataset_of
from ..files.logs.entries import mapping
from ..files.stored_audits import INPUT_FIELDS
from .labelling import is_correct, is_false, is_trusted, labels_of, lone_negative, why_untrusted
from .parts import Part, extra_of, has_option, parts_of, response_of
from .reasons import LeftOutError

Row = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(slots=True)
class Export:
    """The settings of one export, and its count of what became of the responses."""

    separator: str | None = None
    lenient: bool = False
    chat: bool = False
    counts: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)

    def rows(self, row_of: Callable[["Export", Audit], Row], audits: Iterable[Audit]) -> Iterator[Row]:
        for audit in audits:
            self.counts["responses"] += 1
            try:
                yield row_of(self, audit)
            except LeftOutError as error:
                self.left_out[error.reason] += 1

    def labelled(self, audit: Audit, *, may_skip: bool = True) -> tuple[list[str], list[bool | None]]:
        """With `may_skip`, the steps before a negative may have no label."""
        parts = parts_of(audit, self.separator)
        try:
            labels: list[bool | None] = [*labels_of(audit, parts, lenient=self.lenient)]
        except LeftOutError as error:
            if not may_skip or error.reason != "unsure_prefix" or (index := lone_negative(audit, parts)) is None:
                raise
            labels = [*[None] * index, False]
        self.counts["with an error" if False in labels else "with no error"] += 1
        self.counts["steps"] += len(labels) - labels.count(None)
        if False in labels:
            self.counts[_kind_of_error(audit, parts[len(labels) - 1])] += 1
        return [text(part.text) for part in parts], labels

    def message(self, role: str, content: str) -> Any:
        return [{"role": role, "content": content}] if self.chat else content


def _kind_of_error(audit: Audit, part: Part) -> str:
    if false := [claim for claim in part.claims if is_false(claim, audit)]:
        return "false_step" if any(claim.used is not False for claim in false) else "false_side_step"
    return "planted" if "planted_step" in extra_of(audit) else "method"


def text(value: Any) -> str:
    """Any value as text that UTF-8 can hold."""
    return "" if value is None else _SURROGATE.sub("\ufffd", as_text(value))


def prompt_of(audit: Audit) -> str:
    response_of(audit)
    if audit.question is None and isinstance(audit.problem, dict):
        return text(f"{audit.task}: {as_text(audit.problem)}")
    if prompt := text(audit.question or (audit.problem if isinstance(audit.problem, str) else None)):
        return prompt
    raise LeftOutError("no_question")


def current(audit: Audit) -> Audit:
    """An audit by another version is made again, since it may have read other parts of the response."""
    if audit.verdict == "invalid" or mapping(audit.checker).get("version") == VERSION:
        return audit
    options: dict[str, Any] = {name: has_option(audit, name) for name in ("thinking", "strict")}
    return replace(
        verifier.audit(**{name: getattr(audit, name) for name in INPUT_FIELDS}, **options), extra=audit.extra
    )


def completion_of(export: Export, audit: Audit) -> str:
    """Only what was checked: no repeated prompt, no run-on, and thinking only if it was audited."""
    response = response_of(audit)
    end = len(Attempt.behind(audit).document.text)
    kept, position = [], 0
    for part in audit.set_aside:
        kept.append(response[position : min(part.start, end)])
        position = part.end
    export.counts["unaudited thinking"] += any(part.kind == "thinking" for part in audit.set_aside)
    checked = "".join([*kept, response[position:end]])
    return text(response if checked == response else checked.strip())


def trl_row(export: Export, audit: Audit) -> Row:
    prompt = prompt_of(audit)
    steps, labels = export.labelled(audit)
    steps = steps[: len(labels)]
    if None in labels:  # TRL reads a label at the end of each completion, so steps that are joined to it get none.
        steps, labels = [(export.separator or "\n").join(steps)], [False]
    return {"id": text(audit.id), "prompt": prompt, "completions": steps, "labels": labels}


def processbench_row(export: Export, audit: Audit) -> Row:
    problem = prompt_of(audit)
    if (correct := is_correct(audit)) is None:
        raise LeftOutError("no_gold")
    steps, labels = export.labelled(audit, may_skip=False)
    return {
        "id": text(audit.id),
        "generator": text(audit.model),
        "problem": problem,
        "steps": steps,
        "final_answer_correct": correct,
        "label": _first_error(labels),
    }


def sft_row(export: Export, audit: Audit) -> Row:
    audit = current(audit)
    prompt = prompt_of(audit)
    if not is_trusted(audit, lenient=export.lenient):
        raise LeftOutError(why_untrusted(audit))
    return {
        "id": text(audit.id),
        "prompt": export.message("user", prompt),
        "completion": export.message("assistant", completion_of(export, audit)),
    }


def table_row(export: Export, audit: Audit) -> Row:
    """Every audit has one, whether or not it can be labelled."""
    try:
        (steps, labels), unlabelled = export.labelled(audit), None
    except LeftOutError as error:
        steps, labels, unlabelled = [], [], error.reason
    statuses = Counter(claim.status for claim in audit.steps)
    return {
        **_texts(audit, "id", "model", "task", "verdict", "reason"),
        "correct": audit.correct,
        **_texts(audit, "stated", "answer", "question", "response"),
        **{status: statuses[status] for status in get_args(Status)},
        "refuted_used": sum(claim.status == "refuted" and claim.used is not False for claim in audit.steps),
        "first_error": _first_error(labels) if labels and None not in labels else None,
        "cause": audit.lifting.cause if audit.lifting else None,
        "unlabelled": unlabelled,
        "steps": steps,
        "labels": labels,
        "claims": exact_json.dumps([claim.to_dict() for claim in audit.steps]),
        **_texts(audit, "problem"),
        "extra": exact_json.dumps({name: value for name, value in extra_of(audit).items() if name != "steps"}),
        "dataset": text(dataset) if (dataset := dataset_of(extra_of(audit))) else None,
        **_texts(audit, "finish_reason"),
    }


def _texts(audit: Audit, *names: str) -> Row:
    return {name: None if (value := getattr(audit, name)) is None else text(value) for name in names}


def _first_error(labels: list[bool | None]) -> int:
    return -1 if labels[-1] else len(labels) - 1
