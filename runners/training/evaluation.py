"""Ask a trained folder held-out sums of each length, and write the audits and their rates."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from ...verifier import Audit
from ..display.terminal import PlainConsole
from ..files import exact_json
from ..run.models.asking import Request, audited
from ..run.models.trained import TrainedModel
from .folder import Folder
from .lengths import RANGES, range_of
from .settings import TESTED_PAST, Settings
from .sums import held_out_sums, problem_of

_SEED = 0
"""Whatever the training's seed, so that all models are asked the same sums."""


def evaluate(folder: Folder, model: TrainedModel, count: int) -> dict[str, Any]:
    """`count` sums of each length. Returns what it wrote to results.json."""
    settings, audits = model.trained.settings, []
    with PlainConsole(stderr=True).status("") as status:
        for length in range(1, settings.digits + TESTED_PAST + 1):
            status.update(f"testing at length {length} of {settings.digits + TESTED_PAST}")
            audits += _ask(model, _records(settings, length, count))
    with folder.writing(folder.audits) as write:
        for audit in audits:
            write(exact_json.line_of(audit.to_dict()))
    by_range = _tallies(audits, lambda audit: range_of(audit.extra["size"] - settings.digits))
    results = {
        **{name: by_range[name]["em"] for name in RANGES},
        "by_range": by_range,
        "by_operand_length": _tallies(audits, lambda audit: audit.extra["size"]),
        "by_answer_length": _tallies(
            sorted(audits, key=lambda audit: audit.extra["answer_length"]), lambda audit: audit.extra["answer_length"]
        ),
        "settings": settings.model_dump(exclude_none=True),
        "training": asdict(model.trained.progress),
        "revision": model.settings["revision"],
    }
    folder.write(folder.results, results)
    return results


def _records(settings: Settings, length: int, count: int) -> list[dict[str, Any]]:
    style = "rule" if settings.interface == "trace" else "direct"
    return [
        problem_of(pair, style).to_dict() | {"suite": "training", "answer_length": len(str(pair.total))}
        for pair in held_out_sums(length, count, seed=_SEED)
    ]


def _ask(model: TrainedModel, records: Sequence[dict[str, Any]]) -> list[Audit]:
    requests = [Request(record["id"], record["question"], model.budget(record)) for record in records]
    replies = dict(model.complete(requests))
    return [audited(record, model, asked, replies[asked]) for record, asked in zip(records, requests, strict=True)]


def _tallies(audits: Sequence[Audit], key: Callable[[Audit], object]) -> dict[str, dict[str, float]]:
    groups = defaultdict(list)
    for audit in audits:
        groups[str(key(audit))].append(audit)
    return {
        name: {
            "sums": len(group),
            "em": round(100 * sum(audit.correct is True for audit in group) / len(group), 2),
            "verified": round(100 * sum(audit.verdict == "verified" for audit in group) / len(group), 2),
        }
        for name, group in groups.items()
    }
