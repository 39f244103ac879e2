"""Tasks from outside quus, in every command and function that takes a built-in one."""

import json
import os
import pickle
import random
import re
import shutil
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from command_line import QUUS, json_lines, shell_fixture  # noqa: F401
from hypothesis import find, given, settings
from manual import examples, run_script
from own_tasks import OWN_SUITE, PACKAGE, PENS, SPEC, forget_tasks, own_tasks_fixture, solves  # noqa: F401
from quus.generators import Draft, Task, check_task, generate, load_task, problems
from quus.generators.core import registry
from quus.runners import audit_all
from quus.runners.audit import cores
from quus.runners.hunting import hunt
from quus.runners.rewards import Reward
from quus.verifier import audit
from quus.verifier.extending import Assessment, by_route
from quus.verifier.registry import built_in
from servers import scripted_server

RECORD = {"task": "long_multiplication", "question": "Multiply 47 by 23.", "problem": {"a": "47", "b": "23"}}
SOUND = "47 × 3 = 141\n47 × 20 = 940\n141 + 940 = 1081\nThe answer is 1081."


pytestmark = pytest.mark.usefixtures("own_tasks")


def area(choices, size, options):
    a = choices.numeral(size)
    question = f"A square field has sides of {a} m. What is its area?"
    return Draft(question, {"formula": f"{a} * {a}"}, work=f"{a} × {a} = {int(a) ** 2}\nAnswer: {int(a) ** 2}")


def rule(choices, size, options):
    return Draft("Run the rule gcd.", {"rule": "gcd", "inputs": [choices.numeral(size), 6]})


@pytest.mark.parametrize("task", [SPEC, PENS, Task(name="area", draw=area)], ids=["route", "template", "formula"])
def test_the_contract_holds(task):
    check_task(task, sizes=[2, 3], count=2)


def test_ordering_needs_nothing_that_an_outside_task_lacks():
    from quus.generators.tasks import ordering

    own = replace(registry.GENERATORS["ordering"], name="ranking", draw=ordering.draw, assess=built_in("ordering"))
    check_task(own, count=2)
    assert generate(own, 3).audit("").checker["task"]["code"] == "quus.verifier.tasks.ordering.task:assess"


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"draw": lambda choices, size, options: area(choices, random.randrange(5, 500), options)}, "the same seed"),
        ({"draw": lambda *given: replace(area(*given), work="1 + 1 = 3")}, "its own work is not verified"),
        ({"draw": lambda *given: replace(draft := area(*given), flawed=f"{draft.work} ")}, "gives as flawed"),
        (
            {
                "draw": lambda choices, size, o: area(choices, size + (o.presentation == "wide"), o),
                "presentations": ["wide"],
            },
            "its presentation wide changes the answer",
        ),
    ],
)
def test_the_contract_can_fail(change, broken):
    with pytest.raises(AssertionError, match=broken):
        check_task(Task(**{"name": "area", "draw": area} | change), sizes=[2])


def test_the_contract_finds_a_route_that_takes_any_work():
    lax = replace(load_task(SPEC), assess=by_route(lambda problem, statements: statements))
    with pytest.raises(AssertionError, match="work is verified that shows none of its own"):
        check_task(lax, sizes=[2])


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        (SOUND, None),
        (r"First, \(20 \times 47 = 940\). Then \(3 \cdot 47 = 141\). So \(940 + 141 = \boxed{1081}\).", None),
        ("47 × 23 = 47 × 20 + 47 × 3 = 940 + 141 = 1081", None),
        ("47 × 23 = 1081", "incomplete"),
        ("47 × 3 = 141\n141 + 940 = 1081\nThe answer is 1081.", "incomplete"),
        ("The answer is 1081.", "incomplete"),
        ("47 × 3 = 141\n47 × 20 = 20 × 47\n47 × 23 = 1081", "incomplete"),
        (SOUND.replace("940\n141 + 940", "930\n151 + 930"), "false_step"),
        (f"We can see that 7 × 16 = 102.\n{SOUND}", "false_step"),
        (f"47 is even.\n{SOUND}", "undecided"),
        (SOUND.replace("1081", "1091"), "wrong_answer"),
    ],
)
def test_a_route_of_its_own(response, reason):
    result = audit(response, **RECORD | {"task": load_task(SPEC)}, answer="1081")
    assert (result.task, result.reason) == ("long_multiplication", reason)
    assert result.checker["task"]["code"] == "lab_tasks:route"
    assert re.fullmatch("[0-9a-f]{64}", result.checker["task"]["sha256"])


def test_only_the_checker_says_verified():
    trusting = Task(name="trusting", draw=area, assess=lambda attempt: Assessment(True, "4", (), ()))
    assert audit("4", task=trusting).verdict == "consistent"


def test_a_task_that_raises_costs_its_record():
    result = audit("4", task=Task(name="broken", draw=area, assess=lambda attempt: 1 / 0))
    assert (result.verdict, "ZeroDivisionError" in result.note) == ("invalid", True)


def test_a_record_alone_imports_nothing(shell):
    record = generate(SPEC, 2).to_dict() | {"response": SOUND}
    forget_tasks()
    named = [record, record | {"task": SPEC, "family": SPEC}, record | {"task": PENS, "family": PENS}]
    result = shell.audit(json_lines(*named))
    assert result.column("reason") == ["unknown_task"] * 3
    assert "--task long_multiplication" in result.err
    assert "lab_tasks" not in sys.modules


def test_a_statement_needs_no_code_to_audit(shell):
    shell.run("generate", PENS, "--size", "1-2", "--count", "2", "--worked", "--presentation", "all", "-o", "p.jsonl")
    forget_tasks()
    result = shell.run("audit", "p.jsonl", "-o", "-")
    assert set(result.column("verdict")) == {"verified"}
    assert "(task: pens)" in result.err
    assert "pens" in shell.run("report", "p.jsonl").out
    failure = hunt(lambda prompt: "The answer is 77.", Task(name="euclid", draw=rule), budget=10).failure
    assert (failure.task, failure.reason) == ("recursion", "wrong_answer")


def test_a_package_that_is_installed_beside_quus(tmp_path):
    source, site = shutil.copytree(PACKAGE, tmp_path / "source"), tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-build-isolation", "--no-deps"]
    subprocess.run([*pip, "--target", site, source], check=True, timeout=120)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), os.environ.get("PYTHONPATH", "")])}

    def quus(*arguments):
        done = subprocess.run([*QUUS, *arguments], cwd=tmp_path, env=environment, capture_output=True, timeout=120)
        return done.returncode, done.stdout.decode()

    quus("generate", "long-multiplication", "--size", "2", "--option", "wider=1", "--worked", "-o", "p.jsonl")
    assert quus("audit", "p.jsonl")[0] == 2
    status, audits = quus("audit", "p.jsonl", "--task", "long_multiplication", "-o", "-")
    first = json.loads(audits.splitlines()[0])
    assert (status, first["verdict"], len(first["problem"]["a"])) == (0, "verified", 3)


def test_stored_audits_are_compared_exported_and_reported_without_the_code(shell):
    shell.run("generate", SPEC, "--size", "2", "--count", "3", "--worked", "-o", "p.jsonl")
    assert f"--task {SPEC}" in shell.run("audit", "p.jsonl", "--task", SPEC).out
    shell.run("audit", "p.jsonl", "--task", SPEC, "-o", "a.jsonl")
    forget_tasks()
    assert shell.run("diff", "a.jsonl", "a.jsonl", "--metric", "verified").status == 0
    assert "long_multiplication" in shell.run("report", "a.jsonl").out
    assert len(shell.run("export", "a.jsonl", "--as", "trl").audits) == 3
    shell.write("b.jsonl", re.sub('"sha256": "', '"sha256": "0', Path("a.jsonl").read_text()))
    result = shell.run("diff", "a.jsonl", "b.jsonl", "--task", SPEC)
    assert (result.status, "different code for the task long_multiplication" in result.out) == (0, True)


def test_a_task_of_a_notebook_reaches_the_workers(monkeypatch):
    from quus.runners.audit.processes import Processes

    def route(problem, statements):
        print("a worker must not take this for its reply")
        assert os.getpid() != parent
        yield statements.need("*", 47, 3)

    parent, start = os.getpid(), Processes.start
    monkeypatch.setattr(cores, "_SECONDS_ALONE", -1)
    monkeypatch.setattr(Processes, "start", lambda self: (start(self), self.ready.wait(60)))
    task = replace(load_task(SPEC), assess=by_route(route))
    audits = audit_all([RECORD | {"answer": 1081, "response": "47 × 3 = 141\nAnswer: 1081"}] * 3, tasks=task, jobs=2)
    assert [each.steps[0].used for each in audits] == [True] * 3
    lock = threading.Lock()
    with pytest.raises(ValueError, match="cannot be sent to a worker"):
        audit_all([RECORD | {"response": ""}], tasks=replace(task, assess=lambda attempt: lock))


def test_a_reward():
    copy = pickle.dumps(Reward(tasks=[SPEC]))
    forget_tasks()
    columns = {name: [value] * 2 for name, value in (RECORD | {"answer": "1081"}).items()}
    assert pickle.loads(copy)(completions=[SOUND, "47 × 23 = 1081"], **columns) == [1.0, 0.5]


def test_the_strategy_and_the_hunt_keep_to_a_templates_constraints():
    def numbers(question):
        return list(map(int, re.findall(r"\d+", question)))

    @settings(max_examples=25, deadline=None)
    @given(problems(PENS, max_size=2))
    def holds(instance):
        boxes, each, given_away = numbers(instance.question)
        assert boxes != each
        assert int(instance.answer) == boxes * each - given_away > 0

    def model(prompt):
        boxes, each, given_away = numbers(prompt)
        total = boxes * each + (each >= 150)
        return f"{boxes} × {each} = {total}. {total} - {given_away} = {total - given_away}."

    holds()
    assert numbers(hunt(model, PENS, budget=80).failure.question) == [2, 200, 2]
    assert find(problems(SPEC), lambda each: len(each.answer) > 2).problem == {"a": "10", "b": "10"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("formula =", "formual =", "formula: field required"),
        ("min = 2, max = 9", "min = 2, most = 9", "variables.boxes.max: field required"),
        ("{given}.", "{gven}.", "question: no variable gven"),
        ('"boxes * each - given"', '"boxes * name"', "name is a word"),
        ('"boxes * each - given"', '"boxes * (each"', "cannot read"),
        ('"boxes * each - given"', "\"__import__('os')\"", "mine.toml"),
        ('"answer > 0"', '"answer"', "cannot read|must compare"),
        ('["Ana", "Ravi", "Mei"]', "[]", "variables.name: list should have at least 1 item"),
        ("max = 9", "max = 1", "none of 2,000 draws met the conditions"),
        ("reworded =", "message =", "another name for message"),
        ("[variables]", "[variables", "not valid TOML.*line 5"),
    ],
)
def test_a_fault_in_a_template_is_named(shell, old, new, message):
    result = shell.run("generate", shell.write("mine.toml", Path(PENS).read_text().replace(old, new)), "--size", "1")
    assert (result.status, result.out) == (2, "")
    assert re.search(message, result.err), result.err
    assert result.err.startswith("quus: mine.toml: ")


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ("lab_tasks:absent", "cannot load the task lab_tasks:absent: AttributeError"),
        ("lab_tasks:route", "lab_tasks:route is a function"),
        (problems("addition"), "a task must be a quus.generators.Task"),
        (Task(name="addition", draw=area), "the name of a built-in task"),
        (Task(name="text", draw=lambda *_: "What is 1 + 1?"), r"must return Draft\(question, problem\)"),
        (Task(name="vague", draw=lambda *_: Draft("Why?", {"x": 1}, 2)), "needs a statement that quus can prove"),
        (Task(name="off", draw=lambda *given: replace(area(*given), answer=-1)), "gives the answer -1, but"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_task_is_refused_before_a_model_is_asked(task, message):
    with pytest.raises(ValueError, match=message):
        hunt(lambda prompt: pytest.fail("the model was asked"), task)


def test_the_guides_pytest_file_finds_the_threshold_and_prints_the_failure(tmp_path, capsys):
    (text,) = examples("guide/regression-tests.md", "python", "long_multiplication")
    tests = [each for name, each in run_script(text, tmp_path).items() if name.startswith("test_")]
    assert [test() for test in tests] == [None, None]
    printed = capsys.readouterr().out
    assert "1002 × 5 = 5000" in printed
    assert "false step" in printed


def test_the_manuals_template_is_the_example():
    assert examples("reference/own-tasks.md", "toml", "[variables]") == [Path(PENS).read_text(encoding="utf-8")]


@pytest.mark.parametrize(
    ("asked", "responses"),
    [
        (["own.toml"], 4),
        (["own.toml", "--presentation", "default,message"], 8),
        ([SPEC, "--size", "2", "--count", "1", "--presentation", "all"], 5),
        (["p.jsonl", "--task", SPEC], 2),
    ],
)
def test_run(shell, asked, responses):
    shell.write("own.toml", OWN_SUITE)
    shell.run("generate", SPEC, "--size", "2", "--count", "2", "-o", "p.jsonl")
    forget_tasks()
    with scripted_server(solves) as server:
        result = shell.run("run", *asked, "--model", "m", "--base-url", server.url, "-o", "out.jsonl")
    assert [each.verdict for each in audit_all("out.jsonl", keep_stored=True)] == ["verified"] * responses
    assert ("in every presentation" in result.out) == ("--presentation" in asked)


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ([PENS], "add --size 1"),
        (["transfer", "--presentation", "all"], "transfer has no presentations"),
        (["ordering", "--size", "1-3"], "must be from 2 to 200"),
        (["p.jsonl", "--presentation", "all"], "give it to quus generate"),
    ],
)
def test_a_run_that_cannot_be_planned(shell, asked, message):
    result = shell.run("run", *asked, "--model", "m", "-o", "out.jsonl")
    assert (result.status, message in result.err) == (2, True)


def test_a_template_with_money_and_one_size(shell):
    template = """
        question = "A mug costs ${price:.2f}. What do {n} cost, in dollars?"
        formula = "n * price"
        require = ["2 < n <= 4", "answer mod 1 = 0"]
        variables = { price = { min = 1.5, max = 1.75, step = 0.5 }, n = [2, 3, 4, 6] }
    """
    (record,) = shell.run("generate", shell.write("mugs.toml", template), "--count", "1").audits
    assert (record["question"], record["answer"]) == ("A mug costs $1.50. What do 4 cost, in dollars?", "6")
    for old, new, message in (("2f", "0f", "mugs.toml"), ("n * price", "n * price + 1907", "could not be traced")):
        result = shell.run("generate", shell.write("mugs.toml", template.replace(old, new)))
        assert (result.status, message in result.err) == (2, True), result.err


def test_a_hunt_from_the_command_line(shell):
    def model(prompt):
        return "The answer is 0." if prompt.startswith("Hi!") else solves(prompt)

    with scripted_server(model) as server:
        asked = ["--presentation", "default,message", "--max-size", "3", "--budget", "40", "--require-size", "2"]
        result = shell.run("hunt", PENS, *asked, "--model", "m", "--base-url", server.url)
    assert result.status == 1
    assert "passes as default, and as message has a wrong answer" in " ".join(result.out.split())
