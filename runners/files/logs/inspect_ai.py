"""Inspect AI's logs. Both kinds of file are read as a header, alone at first and then with each sample in turn."""

from collections.abc import Iterator, Mapping
from typing import Any

from ...display.reporting import Reporter
from ...errors import InputError
from ..datasets import LOG_TASK
from ..rows import BadRow, Row
from .entries import (
    AnyRow,
    Entry,
    accepted_gold,
    formal_fields,
    generated_labels,
    items,
    mapping,
    sample_id,
    whole_gold,
)
from .messages import failure_of, question_of, replies, turns

_KEPT = ("epoch", "choices", "metadata", "limit", "model_usage", "total_time", "uuid", "invalidation")


def is_log(record: Mapping[str, Any]) -> bool:
    return "eval" in record and {"task", "model"} <= mapping(record["eval"]).keys() and "version" in record


def read_log(rows: Iterator[Row | BadRow], name: str, reporter: Reporter) -> Iterator[AnyRow]:
    header: Mapping[str, Any] = {}
    seen = 0
    for row in rows:
        if isinstance(row, BadRow) or not is_log(row.data):
            seen += 1
            yield row
            continue
        header = row.data
        for sample in items(header.get("samples")):
            seen += 1
            yield from _entries(row.line, mapping(sample), header["eval"])
    status = header.get("status")
    if not seen:
        advice = "run the task again without --no-log-samples" if status == "success" else f"its status is {status}"
        raise InputError(f"is an Inspect log with no samples; {advice}")
    planned = len(items(mapping(header["eval"].get("dataset")).get("sample_ids"))) * _epochs(header["eval"])
    if status != "success" and planned > seen:
        reporter.lacks(
            name, planned - seen, f"the run's status is {status}, and it has {seen:,} of {planned:,} samples"
        )


def failure_of_output(output: Mapping[str, Any]) -> str | None:
    """Why a model's output is no reply. Inspect puts some refused requests' errors there as text, with no usage."""
    if failure := failure_of(output):
        return failure
    reply = next(iter(replies(output)), {})
    is_refusal = reply.get("finish_reason") in ("model_length", "content_filter") and not output.get("usage")
    return reply["response"] or reply["finish_reason"] if is_refusal else None


def _epochs(run: Mapping[str, Any]) -> int:
    epochs = mapping(run.get("config")).get("epochs")
    return epochs if isinstance(epochs, int) else 1


def _entries(line: int, sample: Mapping[str, Any], run: Mapping[str, Any]) -> Iterator[Entry]:
    output, metadata = mapping(sample.get("output")), mapping(sample.get("metadata"))
    # `completion` leaves out the reasoning, and so stands in only where a solver set nothing else.
    found = replies(output) or [{"response": output.get("completion") or None}]
    if refusal := failure_of_output(output):
        found = [{"response": None}]
    asked, target = sample.get("input"), sample.get("target")
    question = asked if isinstance(asked, str) else question_of(turns(asked))
    id = sample_id(sample.get("id"), sample.get("epoch")) if _epochs(run) > 1 else sample.get("id")
    kept = (
        generated_labels(metadata)
        | {name: sample[name] for name in _KEPT if sample.get(name)}
        | {LOG_TASK: run["task"]}
    )
    if error := mapping(sample.get("error")).get("message") or refusal:
        kept["error"] = error
    limit = mapping(sample.get("limit")).get("type")
    failure = f"the sample failed: {error}" if error else f"the sample hit its {limit} limit" if limit else None
    for index, reply in enumerate(found):
        # With choices, a list of targets means all of them; otherwise any one will do.
        alternatives = target if isinstance(target, list) and not sample.get("choices") else [target]
        answer = whole_gold(accepted_gold(alternatives, reply["response"], question), metadata)
        known = reply | {"question": question, "answer": answer, "model": run["model"]}
        known["id"] = sample_id(id, index) if len(found) > 1 else id
        # Inspect scores the first choice.
        own: dict[str, Any] = {"scores": {} if index else _scores(sample, reply["response"])}
        own |= {} if answer == target else {"target": target}
        known |= formal_fields(metadata)
        yield Entry(line=line, original=sample, known=known, kept=kept | own, failure=failure, repeat=index)


def _scores(sample: Mapping[str, Any], response: Any) -> dict[str, Any]:
    """The scores, without the copies of the response that most scorers put in them."""
    copy = str(response).strip().casefold()
    return {
        name: {
            key: value
            for key, value in mapping(score).items()
            if key == "value" or (value and key != "history" and str(value).strip().casefold() != copy)
        }
        for name, score in mapping(sample.get("scores")).items()
    }
