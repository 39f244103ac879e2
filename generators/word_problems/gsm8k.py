"""The source stories of the pairs, from the user's copy of GSM8K's test split or from a download of it."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from http.client import HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

from ...grammar.math.rationals import fraction_of
from ..core.drafts import RequestError
from .data_sets import MAX_SOURCE_BYTES, Source, SourceError, read_source
from .pairing import Pair

URL = "https://raw.githubusercontent.com/openai/grade-school-math/master/grade_school_math/data/test.jsonl"
TEST_PROBLEMS = 1319
TRAIN_PROBLEMS = 7473
DOWNLOAD_TIMEOUT_SECONDS = 20

_FINAL_ANSWER = re.compile(r"#### *(-?[0-9][0-9,]{0,30})\s*\Z")


class DownloadError(RequestError):
    """GSM8K is not in the cache, and could not be fetched."""


def fingerprint(question: str) -> str:
    return hashlib.sha256(question.encode(errors="replace")).hexdigest()[:16]


def source_stories(pairs: Sequence[Pair], source: Source | None) -> dict[str, str]:
    """Each pair's source story, by the pair's name. GSM8K is fetched only if a pair needs it and no file is named."""
    stories = {pair.name: pair.source for pair in pairs if pair.source}
    needing = [pair for pair in pairs if not pair.source]
    if source is not None:
        return stories | _checked(read_source(source), source, needing)
    return stories | (_cached(needing) if needing else {})


def _cached(pairs: Sequence[Pair]) -> dict[str, str]:
    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "quus", "gsm8k-test.jsonl")
    if os.path.exists(path):
        try:
            return _checked(read_source(path), path, pairs)
        except SourceError as error:
            raise RequestError(f"{error}. Delete it, and it will be downloaded again") from error
    url = os.environ.get("QUUS_GSM8K_URL") or URL
    try:
        with urlopen(url, timeout=DOWNLOAD_TIMEOUT_SECONDS) as reply:
            content = reply.read(MAX_SOURCE_BYTES)
        stories = _checked(content, url, pairs)
        if (count := len(content.splitlines())) != TEST_PROBLEMS:
            raise ValueError(f"it has {count:,} lines, not {TEST_PROBLEMS:,}")
    except (OSError, HTTPException, ValueError) as error:
        cause = error if isinstance(error, SourceError) else f"{url}: {getattr(error, 'reason', error)}"
        raise DownloadError(f"cannot download GSM8K: {cause}") from error
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as folder:
            Path(folder, path.name).write_bytes(content)
            os.replace(Path(folder, path.name), path)
    except OSError as error:
        raise SourceError(path, None, f"cannot be written: {error.strerror}; XDG_CACHE_HOME moves it") from error
    return stories


def _checked(content: bytes, file: Source, pairs: Sequence[Pair]) -> dict[str, str]:
    rows = [_row(line, file, number) for number, line in enumerate(content.splitlines(), 1) if line.strip()]
    if len(rows) == TRAIN_PROBLEMS:
        raise SourceError(file, None, f"has {len(rows):,} problems, so it is GSM8K's train split; name test.jsonl")
    stories = {}
    for pair in pairs:
        if pair.gsm8k is None or pair.gsm8k >= len(rows):
            fault = f"ends after {len(rows):,} of the {TEST_PROBLEMS:,} problems of GSM8K's test split"
            raise SourceError(file, rows[-1][0] if rows else None, fault)
        line, question, solution = rows[pair.gsm8k]
        if (found := fingerprint(question)) != pair.hash:
            fault = f"this is not problem {pair.gsm8k} of GSM8K's test split: its hash is {found}, not {pair.hash}"
            raise SourceError(file, line, f"{fault}; the file must be test.jsonl, unedited and in order")
        final = _FINAL_ANSWER.search(solution)
        if not final or fraction_of(final[1].replace(",", "")) != pair.answer:
            raise SourceError(file, line, f"the answer to problem {pair.gsm8k} should end in #### {pair.answer}")
        stories[pair.name] = question
    return stories


def _row(line: bytes, file: Source, number: int) -> tuple[int, str, str]:
    try:
        record = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        cause = error.msg.lower().removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "not UTF-8 JSON"
        raise SourceError(file, number, f"damaged, cut short or not GSM8K's JSON Lines ({cause})") from error
    if not isinstance(record, dict) or not all(isinstance(record.get(key), str) for key in ("question", "answer")):
        raise SourceError(file, number, 'a GSM8K problem is an object with the texts "question" and "answer"')
    return number, record["question"], record["answer"]
