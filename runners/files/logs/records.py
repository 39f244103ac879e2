"""Records whose response is not one string: chat messages, an API's reply, or a list of steps."""

from collections.abc import Mapping
from typing import Any

from ..fields import candidates
from ..rows import Row
from .entries import AnyRow, Entry, mapping, sample_id, without
from .messages import Turn, decoded, question_of, replies, reply_of, turns

_STEP_SEPARATOR = "\n\n"
_CONVERSATIONS = ("messages", "conversations", "conversation", "chat")


def unfolded(row: Row) -> list[AnyRow]:
    """The responses of a record. A plain one is returned as it is."""
    record = row.data
    context, kept = context_of(record)
    if (steps := _steps(record)) is not None:
        kept["steps"] = steps
    if steps is not None or "final_answer_correct" in record:
        # Here `label` is the index of the first wrong step.
        kept |= {name: record[name] for name in record if name.lower() == "label"}
    if found := _responses(record, steps):
        kept |= {name: record[name] for name in candidates(record, "response", doubtful=True)}
    elif not (context or kept):
        return [row]
    rest = without(record, *kept)
    id = next((record[name] for name in candidates(record, "id")), None) if len(found) > 1 else None
    return [
        Entry(
            line=row.line,
            original=record,
            known=context | reply | ({} if id is None else {"id": sample_id(id, index)}),
            rest=rest,
            kept=kept,
            repeat=index,
        )
        for index, reply in enumerate(found or [{}])
    ]


def context_of(record: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The question and gold that a record holds only in nested form, and the fields to keep from being misread."""
    known = {}
    prompts = {name: record[name] for name in candidates(record, "question") if turns(record[name])}
    plain = [name for name in (*candidates(record, "question"), *candidates(record, "problem")) if name not in prompts]
    if not any(isinstance(record[name], str) and record[name] for name in plain):
        conversation = next(map(turns, prompts.values()), None) or _conversation(record)
        if question := question_of(conversation):
            known["question"] = question
    # verl's data sets keep the gold here.
    if (gold := mapping(record.get("reward_model")).get("ground_truth")) is not None and not candidates(
        record, "answer"
    ):
        known["answer"] = gold
    return known, prompts


def _conversation(record: Mapping[str, Any]) -> list[Turn]:
    return next(filter(None, (turns(record[name]) for name in record if name.lower() in _CONVERSATIONS)), [])


def _steps(record: Mapping[str, Any]) -> list[str] | None:
    """ProcessBench's `steps`, or the `completions` of TRL's stepwise form."""
    names = [name for name in record if name.lower() == "steps" or (name == "completions" and "labels" in record)]
    steps = decoded(record[names[0]]) if names else None
    return steps if isinstance(steps, list) and all(isinstance(step, str) for step in steps) else None


def _responses(record: Mapping[str, Any], steps: list[str] | None) -> list[dict[str, Any]]:
    """Empty where the record has a plain response, or none."""
    if record.get("object") == "response":
        return replies(record)
    for name in candidates(record, "response"):
        value = decoded(record[name])
        if not isinstance(value, str) and (found := replies(value) or _as_list(reply_of(turns(value)))):
            return found
        if value not in (None, ""):
            return []
    if steps:
        return [{"response": _STEP_SEPARATOR.join(steps)}]
    return _as_list(reply_of(_conversation(record))) or replies(record)


def _as_list(reply: dict[str, Any]) -> list[dict[str, Any]]:
    return [reply] if reply else []
