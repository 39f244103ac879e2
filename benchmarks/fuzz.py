"""Fuzz every parser behind `audit` with atheris: the response, the question, the gold, and a problem's own text.

Usage: python benchmarks/fuzz.py FOLDER SECONDS [RECORDS.jsonl...]

It starts from generated problems and any records given, and keeps its inputs in FOLDER. It goes on after a finding,
and writes the first record of each kind to FOLDER/findings.jsonl, which `quus audit` reads.
atheris's own memory grows with each input, so run it for about five minutes at a time.
"""

import json
import random
import re
import sys
import time
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["quus"], enable_loader_override=False):
    from quus.generators import generate
    from quus.verifier import Audit, audit, registry

    for module in registry.TASKS.values():
        __import__(f"quus.verifier{module}")

FIELDS = ("response", "question", "answer", "task", "problem")
SLOW_SECONDS = 8
"""Instrumented code is several times slower."""

_TOKEN = re.compile(r"\\[a-zA-Z]+|\w+|\s+|.", re.DOTALL)
_ODD = [
    "\0",
    "\ud800",
    "\u200b",
    "\r\n",
    "²",
    "½",
    "٣",
    "①",
    "0",
    "1/0",
    "0^0",
    "1e400",
    "9" * 5000,
    "İ",
    "ß",
    '"',
    "\\",
    "<b>",
    "</b>",
    "</p><p>",
    "&minus;",
]


def seeds(files: list[str]) -> Iterator[dict[str, Any]]:
    for task in sorted(registry.TASKS.keys() - {"math"}):
        for index in range(4):
            instance = generate(task, 2 + index // 2, index=index)
            yield {"response": instance.worked(), "task": task, "problem": instance.problem}
    for rule in Path(registry.__file__).parent.glob("formal/rules/*.txt"):
        problem = {"rule": rule.read_text(encoding="utf-8"), "inputs": ["12", "34"]}
        yield {"response": "The result is 46.", "task": "recursion", "problem": problem}
    for file in [*files, *Path(__file__).parents[1].glob("examples/*.jsonl")]:
        lines = Path(file).read_text(encoding="utf-8").split("\n")
        records = [json.loads(line) for line in lines if 0 < len(line) < 1500]
        for record in records[:: len(records) // 60 + 1]:
            yield {name: record[name] for name in FIELDS if name in record}


def texts(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, str) and key != "task":
            yield holder, key
        elif isinstance(value, dict | list):
            yield from texts(value)


def mutated(data: bytes, max_size: int, seed: int) -> bytes:
    """The record stays JSON, and one of its texts changes by tokens or by bytes."""
    source, record = random.Random(seed), json.loads(data) if data.startswith(b"{") else {"response": "1"}
    holder, key = source.choice(list(texts(record))) if source.random() < 0.35 else (record, "response")
    tokens = _TOKEN.findall(holder[key])
    for _ in range(source.choice((1, 1, 2, 4, 12))):
        start, other = source.randint(0, len(tokens)), source.choice(DONORS)
        end, at = start + source.choice((0, 0, 1, 1, 2, 5, 30)), source.randrange(len(other))
        own = "".join(tokens[start:end]).encode(errors="ignore")
        tokens[start:end] = source.choice(
            [
                [],
                other[at : at + source.choice((1, 1, 3, 10, 40))],
                other[at : at + 1],
                [source.choice(_ODD)],
                tokens[start:end] * source.choice((2, 3, 20)),
                [atheris.Mutate(own, len(own) + 4).decode(errors="ignore")],
            ]
        )
    holder[key] = "".join(tokens)
    written = json.dumps(record).encode()
    return written if len(written) <= max_size else data


def check(record: dict[str, Any], **options: bool) -> None:
    start = time.process_time()
    result = audit(**record, **options)
    assert time.process_time() - start < SLOW_SECONDS, "slow"
    assert all(0 <= step.start < step.end <= len(record["response"]) for step in result.steps), "a span"
    if result.verdict in ("verified", "consistent"):
        assert result.correct is not False and not result.unmet, "passed with something open"
        assert not {step.status for step in result.steps} & {"refuted", "undecided"}, "passed with a bad step"
    assert Audit.from_dict(json.loads(json.dumps(result.to_dict()))).steps == result.steps, "stored"


def trial(data: bytes) -> None:
    if not data.startswith(b"{"):
        return
    record = json.loads(data)
    try:
        check(record, strict=len(data) % 4 == 0, thinking=len(data) % 3 == 0)
    except Exception as error:  # noqa: BLE001 - Any exception is a finding.
        fault = error.__context__ if isinstance(error, RuntimeWarning) and error.__context__ else error
        place = traceback.extract_tb(fault.__traceback__)[-1]
        kind = f"{type(fault).__name__} at {Path(place.filename).name}:{place.lineno}"
        if kind not in KINDS:
            KINDS.add(kind)
            with (FOLDER / "findings.jsonl").open("a", encoding="ascii") as file:
                print(json.dumps({"id": kind, "strict": len(data) % 4 == 0, **record}), file=file)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    warnings.simplefilter("error", RuntimeWarning)
    FOLDER, KINDS, RECORDS = Path(sys.argv[1]), set[str](), list(seeds(sys.argv[3:]))
    DONORS = [tokens for record in RECORDS for holder, key in texts(record) if (tokens := _TOKEN.findall(holder[key]))]
    DONORS += [tokens for record in RECORDS if (tokens := _TOKEN.findall(record["response"]))] * 5
    (inputs := FOLDER / "inputs").mkdir(parents=True, exist_ok=True)
    for number, record in enumerate(RECORDS):
        (inputs / f"seed-{number}").write_text(json.dumps(record), encoding="ascii")
    flags = [f"-max_total_time={sys.argv[2]}", "-max_len=9000", "-timeout=60", f"-artifact_prefix={FOLDER}/"]
    atheris.Setup([sys.argv[0], str(inputs), *flags, "-rss_limit_mb=6000"], trial, custom_mutator=mutated)
    atheris.Fuzz()
