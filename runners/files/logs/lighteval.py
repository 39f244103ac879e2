"""The `details_*.parquet` files of lighteval: `doc`, `model_response` and `metric`, or its older flat columns."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from ...errors import InputError
from ..datasets import LOG_TASK
from ..literals import decoded
from ..rows import BadRow, Row
from .entries import AnyRow, Entry, accepted_gold, items, mapping, whole_gold
from .scores import is_of_the_answer

_FILE_NAME = re.compile(r"details_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.\w+(?:\.\w+)?")
_NO_RESPONSES = "has log-likelihoods and no responses, as a multiple-choice task writes; run a generative task"


def is_detail(record: Mapping[str, Any]) -> bool:
    is_nested = "query" in mapping(record.get("doc")) and isinstance(record.get("model_response"), dict)
    return is_nested or {"example", "full_prompt", "predictions"} <= record.keys()


def lacks_responses(record: Mapping[str, Any]) -> bool:
    if not is_detail(record):
        return False
    if said := mapping(record.get("model_response")):
        return not said.get("text") and bool(said.get("logprobs"))
    return not all(isinstance(each, str) for each in _flat(record.get("predictions")))


def read_details(first: Row, rows: Iterator[Row | BadRow], path: str) -> Iterator[AnyRow]:
    if lacks_responses(first.data):
        raise InputError(_NO_RESPONSES)
    origin = _origin(path)
    for row in rows:
        yield from _entries(row, origin) if isinstance(row, Row) and is_detail(row.data) else [row]


def _origin(path: str) -> dict[str, Any]:
    """The task and the model, which only the path holds: details/MODEL/DATE/details_TASK_DATE.parquet."""
    if not (named := _FILE_NAME.fullmatch(Path(path).name)):
        return {}
    *folders, date, _ = Path(path).absolute().parts
    has_model = date == named[2] and "details" in folders
    # A model that was loaded from a folder is named by its whole path.
    model = folders[len(folders) - folders[::-1].index("details") :][-2:] if has_model else []
    return {"task": named[1], "model": "/".join(model) or None}


def _entries(row: Row, origin: Mapping[str, Any]) -> Iterator[Entry]:
    record = row.data
    doc, said = mapping(record.get("doc")), mapping(record.get("model_response"))
    if doc:
        choices, places = items(doc.get("choices")), _flat(doc.get("gold_index"))
        golds = _flat([choices[place] for place in places if place in range(len(choices))])
        responses, asked, details = (
            items(said.get("text")),
            doc.get("original_query") or doc.get("query"),
            doc.get("specific"),
        )
    else:
        golds, responses = _flat(record.get("gold")), _flat(record.get("predictions"))
        asked, details = record.get("example"), record.get("specifics")
    golds = [each.strip().removeprefix("ANSWER:").strip() if isinstance(each, str) else each for each in golds]
    instruction = (doc or record).get("instruction")
    question = asked.removeprefix(instruction) if isinstance(asked, str) and isinstance(instruction, str) else asked
    metrics = mapping(record.get("metric", record.get("metrics")))
    scores = {name: {"value": value} for name, value in metrics.items() if is_of_the_answer(name)}
    kept = {LOG_TASK: origin.get("task") or doc.get("task_name"), "specific": details, "metrics": metrics}
    kept = {name: value for name, value in kept.items() if value}
    thoughts, id = items(said.get("reasonings")), doc.get("id") or None
    for index, response in enumerate(responses or [None]):
        answer = whole_gold(accepted_gold(golds, response, question), mapping(details))
        known = {"response": response, "question": question, "answer": answer, "model": origin.get("model"), "id": id}
        known["thinking"] = thoughts[index] if index < len(thoughts) else None
        # With several samples, a metric such as pass@k is the problem's.
        own = {"scores": {} if len(responses) > 1 else scores}
        sample = index if len(responses) > 1 else None
        yield Entry(line=row.line, original=record, known=known, kept=kept | own, repeat=index, sample=sample)


def _flat(value: Any) -> list[Any]:
    """Some releases nest a list, and some store it as Python prints it."""
    value = decoded(value)
    members = value if isinstance(value, list) else [] if value is None else [value]
    return [each for member in members for each in (member if isinstance(member, list) else [member])]
