"""The `samples_*.jsonl` files of lm-evaluation-harness, which have a line for each document and filter."""

import glob
import hashlib
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import exact_json
from ..errors import InputError
from ..fields import candidates, look_up
from ..rows import BadRow, Row
from .entries import (
    LOG_TASK,
    AnyRow,
    Entry,
    accepted_gold,
    formal_fields,
    items,
    mapping,
    sample_id,
    whole_gold,
    without,
)
from .messages import question_of, turns

_FILE_NAME = re.compile(r"samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?(?:\.gz)?")
_PREAMBLES = ("body", "context", "passage")
_SHORTEST_QUESTION = 15
# A log does not say what a filter does. These are the harness's names for those that score only the first repeat.
_FIRST_REPEAT = re.compile("none|.*first.*|strict-match|flexible-extract")
_NOT_METRICS = ("doc_id", "doc", "target", "arguments", "resps", "filtered_resps")


def is_sample(record: Mapping[str, Any]) -> bool:
    return "resps" in record and "doc_id" in record and "doc" in record


def is_results(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("results"), dict) and "configs" in record and "n-shot" in record


@dataclass(slots=True)
class _Document:
    """A document's first line, and the lines of all its filters without their bulk."""

    row: Row
    task: str | None
    filters: list[dict[str, Any]] = field(default_factory=list)


def read_samples(rows: Iterator[Row | BadRow], path: str) -> Iterator[AnyRow]:
    """An entry for each response. The harness writes one filter after another, so all is read before any is given."""
    named = _FILE_NAME.fullmatch(Path(path).name)
    model = _model_beside(Path(path), named[2]) if named else None
    return _merged(((named[1] if named else None, row) for row in rows), model)


def read_results(row: Row, path: str) -> Iterator[AnyRow]:
    """The samples inside what `simple_evaluate` returned. The results file of the command line has none."""
    samples = [(task, each) for task, group in mapping(row.data.get("samples")).items() for each in items(group)]
    if not samples:
        pattern = Path(path).with_name("samples_*.jsonl")
        raise InputError(
            f"has lm-evaluation-harness's totals and no responses; audit {pattern}, which it writes with --log_samples"
        )
    model = row.data.get("model_name") or mapping(row.data.get("config")).get("model")
    return _merged(((task, Row(row.line, mapping(sample))) for task, sample in samples), model)


def _model_beside(path: Path, date: str) -> Any:
    """Only the results file of the same run names the model."""
    for results in sorted(path.parent.glob(f"*_{glob.escape(date)}.json")):
        try:
            return mapping(exact_json.loads(results.read_text(encoding="utf-8"))).get("model_name")
        except (OSError, ValueError):
            continue
    return None


def _merged(rows: Iterator[tuple[str | None, Row | BadRow]], model: Any) -> Iterator[AnyRow]:
    held: list[_Document | Row | BadRow] = []
    latest: dict[bytes, _Document] = {}
    for task, row in rows:
        if isinstance(row, BadRow) or not is_sample(row.data):
            held.append(row)
            continue
        if not held and _is_likelihood(row.data):
            raise InputError(
                "has log-likelihoods and no responses, as a multiple-choice or perplexity task writes; "
                "run a task whose output_type is generate_until, such as gsm8k"
            )
        same = [task, *map(row.data.get, ("doc_id", "doc", "resps"))]
        key = hashlib.sha256(exact_json.dumps(same).encode()).digest()
        document, name = latest.get(key), row.data.get("filter")
        # A filter that comes again belongs to another run in the same file.
        if document is None or (name is not None and any(each.get("filter") == name for each in document.filters)):
            document = latest[key] = _Document(row, task)
            held.append(document)
        document.filters.append(without(row.data, "doc", "target", "arguments", "resps"))
    for each in held:
        yield from _entries(each, model) if isinstance(each, _Document) else [each]


def _request(sample: Mapping[str, Any]) -> list[Any]:
    """The prompt, then either the settings for generation or the text whose likelihood was asked for."""
    arguments = sample.get("arguments")
    first = next(iter(items(arguments) or mapping(arguments).values()), None)
    return items(first) or list(mapping(first).values())


def _is_likelihood(sample: Mapping[str, Any]) -> bool:
    request = _request(sample)
    return isinstance(look_up(sample, "resps.0.0"), list) or (bool(request) and not isinstance(request[-1], dict))


def _entries(document: _Document, model: Any) -> Iterator[Entry]:
    sample, line = document.row.data, document.row.line
    groups = [] if _is_likelihood(sample) else items(sample["resps"])
    responses = [each for group in groups for each in (group if isinstance(group, list) else [group])]
    doc, request = mapping(sample["doc"]), _request(sample)
    question = _question(doc, request[0] if request else None)
    for index, response in enumerate(responses or [None]):
        golds = _golds(sample.get("target"), doc)
        answer = whole_gold(accepted_gold(golds, response, question), doc)
        known = {"response": response, "question": question, "answer": answer, "id": sample["doc_id"], "model": model}
        kept = without(sample, "arguments", "resps", "doc", *["target"] * (sample.get("target") == answer))
        kept["doc"] = {name: value for name, value in doc.items() if value not in (question, answer)}
        if kept.get("filtered_resps") in (responses, groups):
            kept.pop("filtered_resps", None)
        if request and isinstance(request[-1], dict):
            kept["generation_kwargs"] = request[-1]
        if document.task:
            kept[LOG_TASK] = document.task
        kept["scores"] = _scores(document.filters, responses, None if len(responses) == 1 else index)
        if len(responses) > 1:
            known["id"] = sample_id(sample["doc_id"], index)
            kept |= {"sample": index, "document_scores": _scores(document.filters, responses, None)}
        yield Entry(line=line, original=sample, known=known | formal_fields(doc), kept=kept, repeat=index)


def _question(doc: Mapping[str, Any], prompt: Any) -> str | None:
    """The document's own words, without the instructions and worked examples that the prompt adds."""
    # With a chat template, a model behind an API is sent its messages as one JSON string in a list.
    prompt = next(iter(prompt), None) if isinstance(prompt, list) and not turns(prompt) else prompt
    sent = question_of(turns(prompt)) or (prompt if isinstance(prompt, str) else "")
    texts = {name: value for name, value in doc.items() if isinstance(value, str) and value.strip()}
    shown = {name: text for name, text in texts.items() if text.strip() in sent}
    own, *others = candidates(texts, "question") or [""]
    named = [texts[name] for name in (own, *candidates(texts, "problem"), *others) if name in texts]
    long = sorted((text for text in shown.values() if len(text) >= _SHORTEST_QUESTION), key=len, reverse=True)
    question = next(iter([text for text in named if text in shown.values()] or named or long), None)
    if question is None:
        return sent or None
    before = [text for name, text in shown.items() if name.lower() in _PREAMBLES and text not in question]
    return " ".join([*before, question])


def _golds(target: Any, doc: Mapping[str, Any]) -> list[Any]:
    """The acceptable answers. The harness writes a list of them, and a missing one, as Python prints it."""
    if target is None or target == "None":
        return []
    listed = (each for each in doc.values() if isinstance(each, list) and (each == target or str(each) == target))
    return next((each for each in listed if all(isinstance(member, str) for member in each)), [target])


def _scores(filters: list[dict[str, Any]], responses: list[Any], repeat: int | None) -> dict[str, Any]:
    """Each metric under each filter, named as in the results file. With `repeat`, only those of that response."""
    scores = {}
    for number, line in enumerate(filters, 1):
        name, read = line.get("filter", number), next(iter(items(line.get("filtered_resps"))), None)
        if repeat is not None and (repeat or not isinstance(read, str) or not _FIRST_REPEAT.fullmatch(str(name))):
            continue
        # Older logs name neither their filters nor their metrics.
        metrics = items(line.get("metrics")) or [each for each in without(line, *_NOT_METRICS) if "_hash" not in each]
        answer = {} if read is None or read in responses or read == responses else {"answer": read}
        for metric in filter(line.__contains__, map(str, metrics)):
            scores[f"{metric},{name}"] = {"value": line[metric], **answer}
    return scores
