"""The demo has a verified and a flawed response for each formal task."""

import json
from pathlib import Path

from quus.verifier import audit

FLAWS = {
    "unit_sphere": "incomplete",
    "convex_hull": "false_step",
    "collinearity": "incomplete",
    "recursion": "false_step",
    "addition": "incomplete",
    "composition": "wrong_answer",
    "formula": "wrong_answer",
}


def test_each_task_has_one_of_each():
    lines = (Path(__file__).parents[1] / "examples" / "formal.jsonl").read_text(encoding="utf-8").splitlines()
    found = [(each.task, each.reason or each.verdict) for each in (audit(**json.loads(line)) for line in lines)]
    assert found == [(task, outcome) for task, flaw in FLAWS.items() for outcome in ("verified", flaw)]
