"""`quus run paper`, from a scripted server to the paper's tables and figures."""

import csv
import json
import re
from pathlib import Path

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from quus.generators import generate
from quus.runners.report import outputs
from quus.runners.report.drawing import Drawing
from quus.runners.run.suites import load_suite
from quus.runners.training.settings import Settings, chosen_settings
from quus.verifier import audit
from servers import scripted_server
from word_problem_files import asdiv_file, many_asdiv_problems

GOOD, BAD = "Qwen/Qwen3-8B", "mute"
SMALL = ("--part", "addition", "--limit", "3")
FROM_SUITES = [
    *(f"table-{number}" for number in (8, 9)),
    *(f"figure-{number}" for number in (2, 3, 4, "5a", "5b", "6a", "6b", 9, 10, 11, 12)),
]


@pytest.fixture(autouse=True)
def without_gsm8k(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("QUUS_GSM8K_URL", (tmp_path / "absent.jsonl").as_uri())


@pytest.fixture(name="undrawn")
def undrawn_fixture(monkeypatch):
    """Drawing takes most of a small report's time, and the first test does it for real."""
    monkeypatch.setattr(outputs, "rendered", lambda *unused: Drawing({".svg": b"<svg/>"}, (1, 1), []))


def paper(shell, server, *options, models=(GOOD, BAD)):
    names = [word for model in models for word in ("--model", model)]
    return shell.run("run", "paper", *names, "--base-url", server.url, "--concurrency", "1", "-o", "out", *options)


def table(name, *columns):
    rows = csv.DictReader(Path("out/files", f"{name}.csv").read_text().splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def announced(result):
    return int(re.search(r"^(\d+) requests? to make", result.err, re.MULTILINE)[1])


def test_every_suite_is_asked_of_every_model_and_ends_in_the_paper_s_tables_and_figures(shell):
    shell.write("ASDiv.xml", asdiv_file(*many_asdiv_problems(30)))
    planned = [
        *load_suite("abstraction").plan(source="ASDiv.xml", count=1),
        *load_suite("geometry").plan(count=1, limit=15),
    ]
    golds = {each["question"]: each["answer"] for each in planned}

    def script(prompt):
        return f"The answer is {golds.get(prompt, 0)}." if server.bodies[-1]["model"] == GOOD else "I cannot say."

    with scripted_server(script) as server:
        result = paper(shell, server, "--count", "1", "--limit", "15", "--source", "ASDiv.xml")
    assert (result.status, announced(result)) == (0, len(server.bodies))
    assert "leaving out transfer/gsm8k: cannot download GSM8K" in result.err
    assert len(list(Path("out/audits").glob("*/*.jsonl"))) == 10
    page = Path("out/report.html").read_text()
    for name in FROM_SUITES:
        assert Path("out/files", name + (".tex" if "table" in name else ".pdf")).stat().st_size
        assert f"<b>{name.replace('-', ' ').capitalize()}.</b>" in page
    assert "Not here: Table 2, Table 3" in page and "own pairs, for want of GSM8K" in page
    assert table("table-9", "model", "n", "EM", "verified EM", "unverified")[:3] == [
        (BAD, "10", "0.0000", "0.0000", "0.0000"),
        (GOOD, "10", "100.0000", "0.0000", "100.0000"),
        ("Qwen3-8B (paper)", "500", "66.2", "64.8", "1.4"),
    ]
    assert table("table-8", "model", "five-shot, abstracted")[1:3] == [(GOOD, "100.0000"), ("Qwen3-8B (paper)", "76.3")]
    assert "76.3" in Path("out/files/figure-2.svg").read_text()


def test_a_run_that_was_cut_short_goes_on_and_asks_nothing_twice(shell, undrawn):
    with scripted_server(lambda prompt: "7" if len(server.bodies) < 3 else (401, {"error": "expired"})) as server:
        assert (announced(paper(shell, server, *SMALL, "--dry-run")), server.bodies) == (6, [])
        assert paper(shell, server, *SMALL).status == 2
        answered = [(GOOD, prompt) for prompt in server.prompts[:2]]
    assert Path("out/report.html").exists()
    with scripted_server(lambda prompt: "7") as server:
        result = paper(shell, server, *SMALL)
        assert (result.status, announced(result), len(server.bodies)) == (0, 4, 4)
        assert not {(body["model"], body["messages"][-1]["content"]) for body in server.bodies} & set(answered)
        assert announced(paper(shell, server, *SMALL)) == 0
        assert paper(shell, server, *SMALL, models=["third"]).status == 0
        assert {model for (model,) in table("figure-12", "model")} == {GOOD, BAD, "third"}
        refused = paper(shell, server, *SMALL, "--temperature", "1", models=["fourth", BAD])
        assert (refused.status, "other settings" in refused.err, len(server.bodies)) == (2, True, 7)


def trained(interface, longest_right, probes=None):
    """A folder as `quus train` leaves it, but for the weights."""
    given = {"interface": interface, "digits": 2, "backbone": "small", "seed": 0}
    settings = chosen_settings(dict.fromkeys(Settings.model_fields) | given)
    audits = []
    for size in (2, 3, 5):
        problem = generate("addition", size, seed=0, style="direct").to_dict()
        run = {"backend": "trained", "digits": 2, "revision": interface}
        extra = {"family": "addition", "suite": "training", "size": size, "answer_length": size, "run": run}
        response = problem["answer"] if size <= longest_right else "0"
        audits.append(audit(response, problem=problem["problem"], model=interface, extra=extra).to_dict())
    files = {
        "training.json": {"format": 1, "settings": settings.model_dump(exclude_none=True)},
        "results.json": {"revision": interface},
        **({"probes.json": probes} if probes else {}),
    }
    Path(interface).mkdir()
    Path(interface, "audits.jsonl").write_text(json_lines(*audits))
    for name, content in files.items():
        Path(interface, name).write_text(json.dumps(content))
    return "--training", interface


def test_training_folders_add_their_tables_and_figures(shell, undrawn):
    probes = {f"{name} mod {modulus}": {"accuracy": 12.5} for name, modulus in (("a", 10), ("(a+b)", 10), ("(a+b)", 2))}
    folders = [
        *trained("plain", 2, {"revision": "plain", "probes": probes}),
        *trained("abacus", 3, {"revision": "earlier weights", "probes": probes}),
    ]
    with scripted_server(lambda prompt: "7") as server:
        assert paper(shell, server, *SMALL, *folders, models=[BAD]).status == 0
        assert table("table-2", "method") == [("plain",), ("abacus",)]
        assert table("table-3", "method", "ID", "near-OOD")[:2] == [
            ("plain", "100.0000", "0.0000"),
            ("plain", "30.18", "0.00"),
        ]
        assert table("table-4", "near-OOD") == [("0.0000",), ("100.0000",), ("0.00",), ("72.85",)]
        assert table("table-5", "(a+b) mod 10") == [("12.5",), ("12.7",), ("84.8",)]
        assert table("table-6", "(a+b) mod 2") == [("12.5",), ("62.5",), ("100.0",)]
        assert table("figure-1", "digits past")[:3] == table("figure-8", "digits past")[:3] == [("0",), ("1",), ("3",)]
        Path("plain/probes.json").write_text("[]")
        result = paper(shell, server, *SMALL, *folders, models=["unasked"])
        assert (result.status, "probes.json is damaged" in result.err, len(server.bodies)) == (2, True, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--part", "sweep"], "geometry/sweep"),
        (["--part", "abstraction"], "nothing left to ask"),
        (["--source", "absent.xml"], "no such file"),
        (["--training", "."], "not a folder that quus train"),
        (["--model", "MUTE"], "would share the folder"),
        (["-o", "out.jsonl"], "writes a folder"),
    ],
)
def test_a_mistake_is_refused_before_any_request(shell, options, message):
    with scripted_server(lambda prompt: "7") as server:
        result = paper(shell, server, *options)
    assert (result.status, message in result.err, server.bodies, Path("out").exists()) == (2, True, [], False)
