"""The summary's figures, and the command that it suggests."""

import io
import shlex

import pytest
from command_line import FLAWED, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from quus.runners.display.summary import Summary
from quus.verifier import Audit
from rich.console import Console


def audit(verdict, reason=None, **more):
    correct = {"wrong": False, "invalid": None}.get(verdict, True)
    return Audit(**{"response": "", "checker": {}, "verdict": verdict, "reason": reason, "correct": correct} | more)


def printed(*audits):
    summary = Summary()
    for each in audits:
        summary.add(each)
    screen = io.StringIO()
    summary.print(Console(file=screen, width=80, force_terminal=False))
    return screen.getvalue()


def rows(text, label):
    return [" ".join(line.split()[1:]) for line in text.splitlines() if line.split()[:1] == [label]]


def test_each_outcome_has_its_own_column_and_invalid_is_in_no_rate():
    counts = {
        ("consistent", "no_reference"): 10,
        ("unverified", "false_step"): 1,
        ("unverified", "undecided"): 2,
        ("unverified", "incomplete"): 3,
        ("wrong", "wrong_answer"): 4,
        ("wrong", "no_answer"): 14,
        ("wrong", "truncated"): 6,
        ("invalid", "no_response"): 7,
    }
    text = printed(*(audit(*outcome, model="m") for outcome, times in counts.items() for _ in range(times)))
    assert text.startswith("47 records, EM 40.0% (16 of 40), 7 invalid")
    assert rows(text, "m") == ["40 40.0% 10.0% 35.0% 15.0%", "n/a 25.0% 2.5% 5.0% 7.5%"]
    assert rows(text, "count") == ["40 16 4 14 6", "n/a 10 1 2 3"]
    assert "7 no_response" in text


def test_verified_is_zero_only_where_it_was_possible():
    text = printed(
        audit("consistent", "no_reference", model="a"),
        audit("wrong", "wrong_answer", model="a", task="addition"),
        audit("verified", model="b", task="recursion"),
    )
    assert [rows(text, task)[1].split()[0] for task in ("math", "addition", "recursion")] == ["n/a", "0.0%", "100.0%"]
    assert rows(text, "total")[0].startswith("3 66.7%")


def test_records_without_gold_are_outside_em():
    without_gold = audit("unverified", "false_step", correct=None, model="m")
    assert printed(without_gold).startswith("1 record, 1 with no gold answer\n")
    mixed = printed(without_gold, audit("consistent", "no_reference", model="m"))
    assert mixed.startswith("2 records, EM 100.0% (1 of 1), 1 with no gold answer")
    assert rows(mixed, "m")[1:] == ["n/a 100.0% 0.0% 0.0% 0.0%", "1 0.0% 100.0% 0.0% 0.0%"]


def test_a_long_model_name_is_folded_and_no_figure_is_cut():
    text = printed(audit("consistent", "no_reference", model="Z" * 90), audit("wrong", "no_answer", model=7))
    assert max(map(len, text.splitlines())) <= 80
    assert (text.count("Z"), "…" in text) == (180, False)


def test_a_model_name_stays_text(shell):
    result = shell.run("audit", shell.write("in.jsonl", json_lines(record(model="[red]\x1b[2J:cat:"))))
    assert r"[red]\x1b[2J:cat:" in result.out


@pytest.mark.parametrize("options", [[], ["-o", "my audits.jsonl"]])
def test_the_suggested_command_shows_the_false_steps(shell, options):
    records = [{"said": each, "answer": 7, "id": name} for name, each in (("a", SOUND), ("b", FLAWED), ("c", WRONG))]
    result = shell.run("audit", shell.write("in.jsonl", json_lines(*records)), "--field", "response=said", *options)
    *_, finding, command = result.out.splitlines()
    assert finding.startswith("1 right answer has a false step")
    assert rows(shell.run(*shlex.split(command)[1:]).out, "==")[0].startswith("b (in)")
