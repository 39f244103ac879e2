"""Run `quus` on small files, for the tests of the command line."""

import json
import sys
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import pytest
from quus.runners import main

QUUS = [sys.executable, "-m", "quus.runners"]
QUESTION = "Ann has 3 pens and buys 4. How many has she?"
SOUND = "3 + 4 = 7. The answer is 7."
FLAWED = "3 + 4 = 8. The answer is 7."
WRONG = "3 + 4 = 8. The answer is 8."


def record(response=SOUND, **more):
    return {"question": QUESTION, "answer": "7", "response": response, **more}


def json_lines(*records):
    return "".join(json.dumps(each) + "\n" for each in records)


def parse_lines(text):
    return [json.loads(line, parse_float=Decimal, parse_int=Decimal) for line in text.splitlines()]


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def audits(self):
        return parse_lines(self.out)

    def column(self, name):
        return [audit[name] for audit in self.audits]


class Shell:
    """An empty working folder and an 80-column screen without colour."""

    def __init__(self, capfd):
        self._capfd = capfd

    def write(self, name, content):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def run(self, *arguments):
        try:
            status = main(arguments)
        except SystemExit as ending:
            status = ending.code
        return Result(status, *self._capfd.readouterr())

    def audit(self, content, *options, name="in.jsonl"):
        """Audit `content`, with the audits in `out` and the summary in `err`."""
        return self.run("audit", self.write(name, content), "-o", "-", *options)


@pytest.fixture(name="shell")
def shell_fixture(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    return Shell(capfd)
