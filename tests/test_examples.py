"""The responses behind `make demo` show each verdict."""

import json
from pathlib import Path

from quus.verifier import audit

EXPECTED = {
    "bakery": "false_step",
    "sale": "no_reference",
    "linear": "false_step",
    "buses": "no_reference",
    "limit": "undecided",
    "crates": "no_reference",
    "trip": "no_reference",
    "square": None,
    "pages": "incomplete",
    "tiles": "wrong_answer",
}


def test_each_example_has_its_reason():
    lines = (Path(__file__).parents[1] / "examples" / "responses.jsonl").read_text(encoding="utf-8").splitlines()
    assert {result.id: result.reason for result in (audit(**json.loads(line)) for line in lines)} == EXPECTED
