"""A suite of two tasks from outside quus, and a model that solves both."""

import re
import sys
from pathlib import Path

import pytest
from quus.generators.core import registry
from quus.verifier.registry import ADDED

ROOT = Path(__file__).parents[2]
PACKAGE, PENS = ROOT / "tests" / "data" / "lab_tasks", str(ROOT / "examples" / "pens.toml")
SPEC = "lab_tasks:long_multiplication"
OWN_SUITE = "".join(f"[[part]]\ntask = '{task}'\nsizes = [2]\ncount = 2\n" for task in (SPEC, PENS))


@pytest.fixture(name="own_tasks")
def own_tasks_fixture(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGE)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    forget_tasks()


def forget_tasks():
    ADDED.clear()
    registry._loaded.clear()
    sys.modules.pop("lab_tasks", None)


def solves(prompt):
    a, b, *given = map(int, re.findall(r"\d+", prompt))
    if given:
        return f"{a} × {b} = {a * b}\n{a * b} - {given[0]} = {a * b - given[0]}"
    return f"{a} × {b % 10} = {a * (b % 10)}\n{a} × {b - b % 10} = {a * (b - b % 10)}\n" + (
        f"{a * (b % 10)} + {a * (b - b % 10)} = {a * b}\nThe answer is {a * b}."
    )
