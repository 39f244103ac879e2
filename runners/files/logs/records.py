"""Records whose response is not one string: chat messages, an API's reply, a list of steps, or several responses."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ..fields import MISSING, FieldMap, candidates, field_of, is_several, look_up, numbered_responses
from ..literals import decoded
from ..rows import Row
from .entries import AnyRow, Entry, mapping, sample_id, without
from .messages import Turn, failure_of, question_of, replies, reply_of, turns
from .scores import is_of_the_answer

_STEP_SEPARATOR = "\n\n"
_CONVERSATIONS = ("messages", "conversations", "conversation", "chat")
_OF_ONE_RESPONSE = ("finish_reason", "thinking", "model")


def unfolded(row: Row, fields: FieldMap) -> list[AnyRow]:
    """The responses of a record. A plain one is returned as it is."""
    return [*(_several(row, fields) or _nested(row))]


def _several(row: Row, fields: FieldMap) -> list[Entry]:
    """Empty unless the record has a list of responses, or a column for each."""
    record = row.data
    names, members = _listed(record, fields)
    if not members:
        return []
    others = {name: record[name] for name in candidates(record, "response", doubtful=True) if name not in names}
    # The list would otherwise be stored with each of its members.
    shared = without(record, *names, *others, *(name for name in record if name.lower() in _CONVERSATIONS))
    context = context_of(record)[0]
    entries = []
    for index, member in enumerate(members):
        is_record = isinstance(member, dict) and not (replies(member) or turns(member))
        own = _share(shared, index, len(members)) | (member if is_record else {"response": member})
        for each in _nested(Row(row.line, own)):
            entry = each if isinstance(each, Entry) else Entry(line=row.line, original=own, known={}, rest=own)
            if chosen := fields.chosen.get("response"):
                text = next((own[name] for name in candidates(own, "response", doubtful=True)), None)
                original = record | {chosen: entry.known.get("response", text)}
                entry = replace(entry, original=original, rest=without(entry.rest, "response"))
            has_id = is_record and bool(candidates(member, "id"))
            sample = index if len(members) > 1 and not has_id else None
            known = entry.known if is_record and candidates(member, "question") else context | dict(entry.known)
            entries.append(replace(entry, known=known, kept=others | dict(entry.kept), repeat=0, sample=sample))
    return entries


def _listed(record: Mapping[str, Any], fields: FieldMap) -> tuple[tuple[str, ...], list[Any]]:
    """The names that hold several responses, and those."""
    if not (name := fields.chosen.get("response")):
        if not candidates(record, "response") and (columns := numbered_responses(record)):
            return columns, [record[column] for column in columns]
        names = candidates(record, "response", doubtful=True)
        if not any(_is_list_of_responses(record[each]) for each in names) or _steps(record) is not None:
            return (), []
        if record.get("object") == "response":
            return (), []
        try:
            name = fields.response_name(record)
        except InputError:
            return (), []  # It is raised again, and reported, when the record's fields are read.
    value = look_up(record, name) if name else MISSING
    return ((name,), value) if name and _is_list_of_responses(value) else ((), [])


def _is_list_of_responses(value: Any) -> bool:
    """A conversation is one response, and so are the parts of a message."""
    if not is_several(value):
        return False
    is_message = any(mapping(each).get("type") in ("text", "output_text", "message", "thinking") for each in value)
    return not is_message and not turns(value)


def _share(record: Mapping[str, Any], index: int, count: int) -> dict[str, Any]:
    """The record with one response's member of each list that goes with the responses, such as `finish_reasons`."""
    own = dict(record)
    for name, value in record.items():
        single = name.removesuffix("s") if not is_of_the_answer(name) else name
        members = decoded(value) if field_of(single) in _OF_ONE_RESPONSE or is_of_the_answer(single) else None
        if isinstance(members, list) and len(members) == count and (single == name or single not in record):
            del own[name]
            own[single] = members[index]
    return own


def _nested(row: Row) -> list[Row | Entry]:
    record = row.data
    context, kept = context_of(record)
    if (steps := _steps(record)) is not None:
        kept["steps"] = steps
    if steps is not None or "final_answer_correct" in record:
        # Here `label` is the index of the first wrong step.
        kept |= {name: record[name] for name in record if name.lower() == "label"}
    found, failure = _responses(record, steps)
    if found:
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
            failure=failure and f"the request failed: {failure}",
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


def _responses(record: Mapping[str, Any], steps: list[str] | None) -> tuple[list[dict[str, Any]], str | None]:
    """Empty where the record has a plain response, or none. With them, why an API's reply is a failure."""
    if record.get("object") == "response":
        return _of_api(record)
    for name in candidates(record, "response"):
        value = decoded(record[name])
        if replies(value) or failure_of(value):
            return _of_api(value)
        if not isinstance(value, str) and (found := _as_list(reply_of(turns(value)))):
            return found, None
        if value not in (None, "") and not (steps and name == "completions"):
            return [], None
    if steps:
        return [{"response": _STEP_SEPARATOR.join(steps)}], None
    if found := _as_list(reply_of(_conversation(record))):
        return found, None
    return _of_api(record) if replies(record) else ([], None)


def _of_api(body: Any) -> tuple[list[dict[str, Any]], str | None]:
    failure = failure_of(body)
    return [{"response": None}] if failure else replies(body), failure


def _as_list(reply: dict[str, Any]) -> list[dict[str, Any]]:
    return [reply] if reply else []
