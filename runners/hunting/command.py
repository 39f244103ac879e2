"""Hunting in a model of the command line."""

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

from ...generators import Instance
from ...generators.core.drafts import RequestError
from ...verifier import Audit
from ..cli.task_arguments import refusal, task_options
from ..display.terminal import PlainConsole, visible
from ..errors import UsageError
from ..files import exact_json
from ..files.extensions import check_audit_extension
from ..files.reading import STANDARD_STREAM
from ..files.writing import Write, open_output
from ..run.models import open_model
from ..run.models.asking import Model, Request, audited
from .search import Findings, search
from .target import Target, checked_target
from .wording import account, shortfall

_SETTINGS = ("style", "presentation", "metric", "min_size", "max_size", "budget", "seed", "confidence")


def run(arguments: argparse.Namespace) -> int:
    if output := arguments.output:
        check_audit_extension(output)
    options, rule_file = task_options(arguments)
    try:
        target = checked_target(arguments.task, options, **{name: getattr(arguments, name) for name in _SETTINGS})
        if (required := arguments.require_size) and required > target.max_size:
            raise UsageError(f"--require-size {required} is past --max-size, which is {target.max_size:,}")
        with nullcontext() if output is None else open_output(output, rule_file, force=arguments.force) as write:
            findings = _Questioning(target, open_model(arguments), write).findings()
        if isinstance(findings, BaseException):
            raise findings
    except RequestError as error:
        raise refusal(error, rule_file) from error

    console = PlainConsole(stderr=output == STANDARD_STREAM)
    for line in account(findings, console.width):
        console.print(line, soft_wrap=True)
    if output and output != STANDARD_STREAM and os.path.isfile(output):
        console.print(f"\nWrote {visible(output)}", soft_wrap=True)
    if all(trial.outcome == "unanswered" for trial in findings.trials.by_prompt.values()):
        raise UsageError("every request failed")
    if required and (reason := shortfall(findings, required)):
        print(f"quus: --require-size {required} is not met: {reason}", file=sys.stderr)
        return 1
    return 0


class _Questioning:
    """Writes each audit as it comes, and shows progress on a terminal."""

    def __init__(self, target: Target, model: Model, write: Write | None) -> None:
        self._target, self._model, self._write = target, model, write
        self._status, self._calls = PlainConsole(stderr=True).status("starting"), 0

    def findings(self) -> Findings | BaseException:
        """What stops a hunt midway is returned and not raised, so that the responses so far are kept."""
        try:
            with self._status:
                return search(self._target, self._ask)
        except BaseException as stop:
            if not self._calls:
                raise
            return stop

    def _ask(self, instances: Sequence[Instance]) -> Iterator[Audit]:
        model, about = self._model, instances[0].extra
        records = {each.id: each.to_dict() for each in instances}
        requests = [Request(id, record["question"], model.budget(record)) for id, record in records.items()]
        doing = f"{about['part']}, size {about['size']:,}"
        self._show(doing)
        for request, reply in model.complete(requests):
            audit = audited(records[request.id], model, request, reply)
            if self._write:
                self._write(exact_json.line_of(audit.to_dict()))
            self._calls += 1
            self._show(doing)
            yield audit

    def _show(self, doing: str) -> None:
        self._status.update(f"{doing}; {self._calls:,} of {self._target.budget:,} calls")
