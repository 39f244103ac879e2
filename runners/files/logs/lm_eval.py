"""The `samples_*.jsonl` files of lm-evaluation-harness, which have a line for each document and filter."""

import glob
import hashlib
import pickle
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeAlias

from ....verifier.formal.problems import as_mapping
from ...errors import InputError
from .. import exact_json
from ..datasets import LOG_TASK
from ..fields import candidates, look_up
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
    without,
)
from .messages import question_of, turns

_FILE_NAME = re.compile(r"samples_(.+)_(\d{4}-\d\d-\d\dT[\d.-]+)\.jsonl?(?:\.\w+)?")
_BARE = ("question", "problem")
_PREAMBLES = ("body", "context", "passage")
_SHORTEST_QUESTION = 15
# A log does not say what a filter does. These are the harness's names for those that score only the first repeat.
_FIRST_REPEAT = re.compile("none|.*first.*|strict-match|flexible-extract")
_NO_RESPONSES = (
    "has log-likelihoods and no responses, as a multiple-choice or perplexity task writes; "
    "run a task whose output_type is generate_until, such as gsm8k"
)

Filters: TypeAlias = list[dict[str, Any]]
"""A document's lines, one for each filter."""


def is_sample(record: Mapping[str, Any]) -> bool:
    return "resps" in record and "doc_id" in record and "doc" in record


def is_results(record: Mapping[str, Any]) -> bool:
    return isinstance(record.get("results"), dict) and "configs" in record and "n-shot" in record


def lacks_responses(record: Mapping[str, Any]) -> bool:
    return _is_likelihood(record) if is_sample(record) else is_results(record) and not record.get("samples")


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
    """Each document's first line waits on disk, since few-shot prompts make a log large."""
    waiting: list[Filters] = []
    latest: dict[bytes, Filters] = {}
    with TemporaryFile() as spool:
        for task, row in rows:
            filters: Filters = []
            if isinstance(row, Row) and is_sample(row.data):
                if not latest and _is_likelihood(row.data):
                    raise InputError(_NO_RESPONSES)
                same = [task, *map(row.data.get, ("doc_id", "doc", "resps"))]
                key, line = hashlib.sha256(exact_json.dumps(same).encode()).digest(), _filter_line(row.data)
                # A filter that comes again belongs to another run in the same file.
                names = [each["filter"] for each in latest.get(key, ()) if "filter" in each]
                if key in latest and line.get("filter") not in names:
                    latest[key].append(line)
                    continue
                filters = latest[key] = [line]
            waiting.append(filters)
            pickle.dump((task, row), spool)
        spool.seek(0)
        for filters in waiting:
            task, row = pickle.load(spool)
            yield from _entries(row, filters, task, model) if filters else [row]


def _responses(sample: Mapping[str, Any]) -> list[Any]:
    """They are in `resps`. A filter leaves only the answer in `filtered_resps`."""
    groups = [] if _is_likelihood(sample) else items(sample["resps"])
    return [each for group in groups for each in (group if isinstance(group, list) else [group])]


def _filter_line(sample: Mapping[str, Any]) -> dict[str, Any]:
    """A line without the document, the prompt, and any copy of the responses."""
    line = without(sample, "doc", "target", "arguments", "resps")
    is_copy = line.get("filtered_resps") in (sample["resps"], _responses(sample)[:1])
    return without(line, "filtered_resps") if is_copy else line


def _request(sample: Mapping[str, Any]) -> list[Any]:
    """The prompt, then either the settings for generation or the text whose likelihood was asked for."""
    arguments = sample.get("arguments")
    first = next(iter(items(arguments) or mapping(arguments).values()), None)
    return items(first) or list(mapping(first).values())


def _is_likelihood(sample: Mapping[str, Any]) -> bool:
    request = _request(sample)
    return isinstance(look_up(sample, "resps.0.0"), list) or (bool(request) and not isinstance(request[-1], dict))


def _entries(row: Row, filters: Filters, task: str | None, model: Any) -> Iterator[Entry]:
    sample, doc, request = row.data, mapping(row.data["doc"]), _request(row.data)
    responses, target = _responses(sample), sample.get("target")
    question = _question(doc, request[0] if request else None)
    settings = {"generation_kwargs": mapping(request[-1]) if request else None, LOG_TASK: task}
    for index, response in enumerate(responses or [None]):
        answer = whole_gold(accepted_gold(_golds(target, doc), response, question), doc)
        known = {"response": response, "question": question, "answer": answer, "id": sample["doc_id"], "model": model}
        kept = generated_labels(doc) | filters[0] | {name: value for name, value in settings.items() if value}
        kept["doc"] = {name: value for name, value in doc.items() if value not in (question, answer)}
        kept |= {} if target == answer else {"target": target}
        kept["scores"] = _scores(filters)
        if len(responses) > 1:
            known["id"] = sample_id(sample["doc_id"], index)
            own = [] if index else [each for each in filters if _FIRST_REPEAT.fullmatch(str(each.get("filter")))]
            kept |= {"sample": index, "scores": _scores(own), "document_scores": kept["scores"]}
        yield Entry(line=row.line, original=sample, known=known | formal_fields(doc), kept=kept, repeat=index)


def _question(doc: Mapping[str, Any], prompt: Any) -> str | None:
    """The document's own words, without the instructions and worked examples that the prompt adds."""
    # With a chat template, a model behind an API is sent its messages as one JSON string in a list.
    prompt = next(iter(prompt), None) if isinstance(prompt, list) and not turns(prompt) else prompt
    sent = question_of(turns(prompt)) or (prompt if isinstance(prompt, str) else "")
    texts = {name: value for name, value in doc.items() if isinstance(value, str) and value.strip()}
    shown = {name: text for name, text in texts.items() if text.strip() in sent}
    # A document's `prompt` or `input` may hold instructions too, so it comes last.
    names = sorted(
        candidates(texts, "question") + candidates(texts, "problem"), key=lambda name: name.lower() not in _BARE
    )
    named = [texts[name] for name in names if as_mapping(texts[name]) is None]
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


def _scores(filters: Filters) -> dict[str, Any]:
    """Each metric under each filter, named as in the results file."""
    scores = {}
    for number, line in enumerate(filters, 1):
        # Older logs name neither their filters nor their metrics.
        unnamed = [name for name in without(line, "doc_id", "filtered_resps", "filter") if not name.endswith("_hash")]
        read = {"answer": line["filtered_resps"][0]} if items(line.get("filtered_resps")) else {}
        for metric in filter(line.__contains__, map(str, items(line.get("metrics")) or unnamed)):
            scores[f"{metric},{line.get('filter', number)}"] = {"value": line[metric], **read}
    return scores
