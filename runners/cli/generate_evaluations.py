"""`quus generate abstraction` and `quus generate transfer`: the evaluations that are built on word problems."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..errors import UsageError

if TYPE_CHECKING:
    from ...verifier import Audit
    from ..display.reporting import Reporter

OPTIONS = {
    "abstraction": ("source", "shots", "style"),
    "transfer": ("source", "condition", "size", "stage", "pairs", "replies", "style", "planted"),
}
"""Beside `--count`, `--seed` and `-o`."""

Records = Iterator[dict[str, Any]]


def abstraction_records(arguments: argparse.Namespace) -> Records:
    from ...generators import abstraction

    if arguments.source is None:
        raise UsageError("abstraction needs --source ASDiv.xml; its licence keeps it out of quus")
    if not all(word.isdecimal() and len(word) < 10 for word in arguments.shots or ()):
        raise UsageError(f"--shots takes whole numbers, as in 0,5, not {','.join(arguments.shots)!r}")
    return abstraction.records(
        arguments.source,
        styles=list(dict.fromkeys(arguments.style or abstraction.STYLES)),
        shots=list(dict.fromkeys(map(int, arguments.shots or abstraction.SHOTS))),
        count=arguments.count or abstraction.COUNT,
        seed=arguments.seed,
    )


def transfer_records(arguments: argparse.Namespace, sizes: Iterable[int], reporter: "Reporter") -> Records:
    from ...generators import transfer
    from ...generators.core.registry import check_choice

    default = transfer.DEPENDENT_STAGES[:1] if arguments.replies else transfer.FIRST_STAGES
    stages = list(dict.fromkeys(arguments.stage or default))
    for stage in stages:
        check_choice("stage", stage, transfer.FIRST_STAGES + transfer.DEPENDENT_STAGES)
        if stage in transfer.DEPENDENT_STAGES and not arguments.replies:
            raise UsageError(f"the {stage} stage is made from a model's abstractions; name them with --replies FILE")
        if stage in transfer.FIRST_STAGES and arguments.replies:
            raise UsageError(f"the {stage} stage depends on no reply; with --replies, --stage is transfer or control")
    if arguments.style and "transfer" not in stages:
        raise UsageError("--style is for the prompts of the transfer stage, which is made with --replies FILE")
    conditions: list[str | int] = [*dict.fromkeys(arguments.condition or ())]
    for size in sizes:
        transfer.check_condition(size)
        conditions.append(size)
    if arguments.planted:
        if unused := [name for name in ("stage", "replies", "source") if getattr(arguments, name)]:
            raise UsageError(f"--{unused[0]} does not go with --planted, which works the direct problems")
        request = {"pairs": arguments.pairs or "all", "count": arguments.count, "seed": arguments.seed}
        return chain(*[transfer.planted_records(each, **request) for each in conditions or ["baseline"]])
    if not conditions and stages != ["abstraction"]:
        raise UsageError(f"transfer needs --condition ({', '.join(transfer.CONDITIONS)}) or --size DIGITS")
    for condition in conditions:
        transfer.check_condition(condition)
    if arguments.replies:
        return _dependent_stages(arguments, conditions, stages, reporter)
    return _first_stages(arguments, conditions, stages)


def _first_stages(arguments: argparse.Namespace, conditions: Sequence[str | int], stages: Sequence[str]) -> Records:
    from ...generators.transfer import records
    from ...generators.word_problems.gsm8k import DownloadError

    request = {"pairs": arguments.pairs or "all", "count": arguments.count, "seed": arguments.seed}
    abstractions = [stage for stage in stages if stage == "abstraction"]
    try:
        # The abstraction prompts are the same in every condition, so they are written once.
        shared = records(stages=abstractions, source=arguments.source, **request)
    except DownloadError as error:
        if arguments.pairs:
            raise UsageError(f"{error}; name a copy with --source FILE, or use --pairs own") from error
        from ..display.terminal import visible

        advice = "Writing only the pairs that have their own source story; for all, add --source FILE"
        print(visible(f"quus: warning: {error}. {advice}"), file=sys.stderr)
        request["pairs"] = "own"
        shared = records(stages=abstractions, **request)
    direct = [records(condition, stages=["direct"], **request) for condition in conditions if "direct" in stages]
    return chain(*direct, shared)


def _dependent_stages(
    arguments: argparse.Namespace, conditions: Sequence[str | int], stages: Sequence[str], reporter: "Reporter"
) -> Records:
    from ...generators.transfer import STYLES, dependent_records

    if unused := [name for name in ("count", "pairs") if getattr(arguments, name)]:
        raise UsageError(f"--{unused[0]} does not go with --replies: there is one record for each reply")
    replies = _abstractions(arguments.replies, dict(arguments.encoding), arguments.seed, reporter)
    styles = list(dict.fromkeys(arguments.style or STYLES[:1]))
    parts = [
        dependent_records(replies, condition, stages=[stage], style=style, seed=arguments.seed)
        for condition in conditions
        for stage in stages
        for style in (styles if stage == "transfer" else styles[:1])
    ]
    return chain(*parts)


def _abstractions(paths: Sequence[str], encodings: dict[str, str], seed: int, reporter: "Reporter") -> list["Audit"]:
    from ...generators.transfer import abstracted_pair
    from ..audit.jobs import Options, audit_files
    from ..files.reading import input_name

    replies, seeds = [], set()
    for audit in audit_files(paths, Options({}, encodings=encodings), reporter, keep_stored=True):
        if abstracted_pair(audit):
            replies.append(audit)
        elif audit.extra.get("stage") == "direct" and "seed" in audit.extra:
            seeds.add(str(audit.extra["seed"]))
    names = ", ".join(map(input_name, paths))
    if not replies:
        raise UsageError(
            f"{names}: no reply to an abstraction prompt; add `response` to the records of `quus generate transfer`"
        )
    if seeds and str(seed) not in seeds:
        reporter.note(names, f"its direct problems have other values; for the same ones, add --seed {min(seeds)}")
    return replies
