"""The `predictions` of evalscope, and the `reviews` that repeat them with the gold answer and the score."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ..datasets import LOG_TASK
from ..extensions import bare_name
from ..fields import look_up
from ..rows import BadRow, Row
from .entries import AnyRow, Entry, accepted_gold, mapping, whole_gold
from .inspect_ai import failure_of_output
from .messages import question_of, replies, reply_of, turns
from .scores import is_of_the_answer

_FEW_SHOT = "Here are some examples of how to solve similar problems:"
_AFTER_AN_EXAMPLE = re.compile(r"^ANSWER:.*\n+|^(?=Problem:\n)", re.MULTILINE)


def is_prediction(record: Mapping[str, Any]) -> bool:
    has_output = "model_output" in record and isinstance(record["model_output"], dict | None)
    return has_output and "index" in record and "messages" in record


def is_review(record: Mapping[str, Any]) -> bool:
    return "index" in record and isinstance(record.get("sample_score"), dict)


def reviews_beside(path: str) -> str | None:
    """RUN/reviews/MODEL/NAME, for RUN/predictions/MODEL/NAME."""
    parts = list(Path(path).absolute().parts)
    if "predictions" not in parts[:-1]:
        return None
    parts[len(parts) - 1 - parts[::-1].index("predictions")] = "reviews"
    return str(Path(*parts)) if os.path.isfile(Path(*parts)) else None


def by_index(reviews: Iterable[Row | BadRow]) -> dict[str, dict[str, Any]]:
    """What a prediction needs of its review."""
    records = (row.data for row in reviews if isinstance(row, Row) and is_review(row.data))
    return {
        str(record["index"]): {"target": record.get("target"), "scores": _scores(record), "asked": hash(_asked(record))}
        for record in records
    }


def read_log(rows: Iterator[Row | BadRow], path: str, reviews: Mapping[str, Mapping[str, Any]]) -> Iterator[AnyRow]:
    for row in rows:
        is_own = isinstance(row, Row) and (is_prediction(row.data) or is_review(row.data))
        yield from _entries(row, path, reviews) if isinstance(row, Row) and is_own else [row]


def _entries(row: Row, path: str, reviews: Mapping[str, Mapping[str, Any]]) -> Iterator[Entry]:
    record, asked = row.data, _asked(row.data)
    review = reviews.get(str(record["index"]), {})
    # Another subset's reviews have the same indexes.
    review = (
        review if review.get("asked") == hash(asked) else {"target": record.get("target"), "scores": _scores(record)}
    )
    output, score = mapping(record.get("model_output")), mapping(record.get("sample_score"))
    details = mapping(record.get("metadata") or score.get("sample_metadata"))
    failure = failure_of_output(output)
    found = replies(output) or [reply_of(turns(record.get("messages"))) or {"response": _scored_text(score)}]
    question = _AFTER_AN_EXAMPLE.split(asked)[-1] if asked and asked.startswith(_FEW_SHOT) else asked
    folders = Path(path).absolute().parts[-3:-1]
    is_in_place = len(folders) == 2 and folders[0] in ("predictions", "reviews")
    model = record.get("model") or look_up(record, "messages.-1.model")
    model = model if isinstance(model, str) else folders[1] if is_in_place else None
    kept = {"metadata": details} if details else {}
    labels = {LOG_TASK: bare_name(Path(path).name)} if is_in_place else {}
    target = review["target"]
    for index, reply in enumerate([{"response": None}] if failure else found):
        gold = accepted_gold(target if isinstance(target, list) else [target], reply["response"], question)
        known = reply | {
            "question": question,
            "answer": whole_gold(gold, details),
            "model": model,
            "id": record["index"],
        }
        yield Entry(
            line=row.line,
            original=record,
            known=known,
            kept=kept | labels | {"scores": {} if index else review["scores"]},
            failure=failure and f"the request failed: {failure}",
            repeat=index,
            sample=index if len(found) > 1 else None,
        )


def _asked(record: Mapping[str, Any]) -> str | None:
    asked = question_of(turns(record.get("messages"))) or record.get("input")
    return asked if isinstance(asked, str) else None


def _scored_text(score: Mapping[str, Any]) -> Any:
    return mapping(score.get("score")).get("prediction")


def _scores(record: Mapping[str, Any]) -> dict[str, Any]:
    score = mapping(mapping(record.get("sample_score")).get("score"))
    read = {"answer": score["extracted_prediction"]} if score.get("extracted_prediction") else {}
    values = mapping(score.get("value"))
    return {name: {"value": value, **read} for name, value in values.items() if is_of_the_answer(name)}
