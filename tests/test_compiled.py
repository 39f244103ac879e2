"""The compiled modules must mean what their source means."""

import ast
import gc
import json
import os
import re
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import numpy
import pytest
from quus.generators import generate
from quus.runners import main
from quus.verifier import audit

ROOT = Path(__file__).parents[1]
LISTED = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["quus"]["compiled"]
MODULES = [f"{folder}/{name}" for folder, names in LISTED.items() for name in names]
EXAMPLES = sorted((ROOT / "examples").glob("*.jsonl"))
# mypyc turns any other generator expression into a list, which does work that the source would have skipped.
TAKES_A_GENERATOR = {"all", "any", "next", "sum", "min", "max", "sorted", "tuple", "frozenset", "join", "update"}

needs_compiled = pytest.mark.skipif("QUUS_TEST_COMPILED" not in os.environ, reason="this is the uncompiled build")


@pytest.mark.parametrize("module", MODULES)
def test_a_module_uses_nothing_that_compiles_to_something_else(module):
    source = (ROOT / f"{module}.py").read_text(encoding="utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    calls = [node for node in nodes if isinstance(node, ast.Call) and node.args]
    taken = [call.args[0] for call in calls if ast.unparse(call.func).rpartition(".")[2] in TAKES_A_GENERATOR]
    assert [node.lineno for node in nodes if isinstance(node, ast.GeneratorExp) and node not in taken] == []
    for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
        handlers = [each for each in ast.walk(function) if isinstance(each, ast.ExceptHandler) and each.name]
        types = {each.name: ast.unparse(each.type) for each in handlers}
        # A name keeps the type of its first exception.
        assert all(types[each.name] == ast.unparse(each.type) for each in handlers), function.name
    compared = [each for node in nodes if isinstance(node, ast.Compare) for each in node.comparators]
    # mypyc 2.5 stops at `a in (*b, c)`.
    assert not any(isinstance(part, ast.Starred) for each in compared for part in getattr(each, "elts", ()))
    assert "acyclic" not in source  # mypyc 2.5 writes outside such an object when it frees a deep tree.
    # mypyc 2.5 may free an object twice when a branch of an expression reads a final attribute of it.
    assert not re.search(r"self\.\w+: Final", source)
    assert "cached_property" not in source  # Compiled, it does not cache.


@needs_compiled
def test_every_listed_module_is_compiled(capsys):
    files = [import_module(f"quus.{module.replace('/', '.')}").__file__ for module in MODULES]
    assert [file for file in files if file.endswith(".py")] == []
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.endswith(" (compiled)\n")


@needs_compiled
def test_every_subclass_of_a_compiled_class_can_be_made():
    def is_compiled(kind):
        return kind.__module__.removeprefix("quus.").replace(".", "/") in MODULES

    for path in (ROOT / "verifier").rglob("[!_]*.py"):
        module = import_module(".".join(["quus", *path.relative_to(ROOT).with_suffix("").parts]))
        for kind in vars(module).values():
            if isinstance(kind, type) and not is_compiled(kind) and any(map(is_compiled, kind.__bases__)):
                assert isinstance(kind.__new__(kind), kind), kind
                assert not issubclass(kind, Exception), kind  # A compiled handler would refuse it.


def damaged(record):
    """The record, and copies with a line left out or a digit changed, which reach the rules for flawed work."""
    lines = record["response"].split("\n")
    yield record
    for at, line in enumerate(lines[:12]):
        for changed in {"", line.replace("2", "3", 1), line.replace("1", "x", 1), line[: len(line) // 2]} - {line}:
            yield record | {"response": "\n".join([*lines[:at], changed, *lines[at + 1 :]])}


@pytest.fixture(scope="module")
def records():
    found = [json.loads(line) for path in EXAMPLES for line in path.read_text(encoding="utf-8").splitlines()]
    for task in ("unit_sphere", "convex_hull", "collinearity", "composition", "formula"):
        found += [each.to_dict() | {"response": each.worked()} for each in (generate(task, 3), generate(task, 4))]
    return [copy for record in found if isinstance(record.get("response"), str) for copy in damaged(record)]


@needs_compiled
def test_both_builds_write_the_same_audits(records, tmp_path):
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))

    def audits(environment):
        command = [sys.executable, "-W", "error:quus", "-m", "quus.runners", "audit", "in.jsonl", "-j1", "-o", "-"]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True).stdout.splitlines()

    uncompiled = audits({name: value for name, value in os.environ.items() if name != "PYTHONPATH"})
    assert len(uncompiled) == len(records)
    # The debugging allocator ends the process if memory is used after it is freed.
    assert audits(os.environ | {"PYTHONMALLOC": "debug"}) == uncompiled


@needs_compiled
def test_audits_leak_no_memory(records):
    def blocks_after_auditing():
        for record in records[::4]:
            audit(**{name: record.get(name) for name in ("response", "question", "answer", "task", "problem")})
        gc.collect()
        return sys.getallocatedblocks()

    counts = [blocks_after_auditing() for _ in range(4)]
    assert counts[-1] - counts[1] < 100


def test_arguments_need_not_have_the_exact_types():
    """Compiled code checks types as it runs, and a data frame hands over NumPy's."""
    text = numpy.str_("3 * 4 = 12. The answer is 12.")
    result = audit(text, question=numpy.str_("What is 3 * 4?"), answer=numpy.int64(12), thinking=0, strict=numpy.True_)
    assert (result.correct, [step.status for step in result.steps]) == (True, ["proved"])


def on_a_small_stack(response, **record):
    """Compiled code has no recursion limit, so what would be an exception would end the process."""
    usual = threading.stack_size(512 * 1024)
    try:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(audit, response, **record).result()
    finally:
        threading.stack_size(usual)


@pytest.mark.parametrize(("opening", "closing"), [("-", ""), ("(", ")"), ("√", ""), ("2^", ""), ("", "%")])
def test_depth_needs_no_large_stack(opening, closing):
    steps = on_a_small_stack(f"So 1 + {opening * 25_000}1/2{closing * 25_000} = 3").steps
    assert [(step.status, "MAX_NESTING" in step.note) for step in steps] == [("undecided", True)]


def test_functions_of_functions_need_no_large_stack():
    definitions = f"F(x) = {'sin(' * 25}x{')' * 25}\nG(x) = F(F(F(F(x))))\n"
    step = on_a_small_stack(definitions + "So G(G(G(G(G(G(G(1))))))) = 2").steps[-1]
    assert (step.status, "MAX_NESTING" in step.note) == ("undecided", True)


def test_a_root_that_repeats_often_needs_no_large_stack():
    result = on_a_small_stack("The answer is 0, 1.", question="Solve $x^{4001} - x^{4000} = 0$.", answer="0, 1")
    assert (result.correct, result.lifting.source) == (True, "statement")
