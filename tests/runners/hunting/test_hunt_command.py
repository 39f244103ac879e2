"""`quus hunt`, against a scripted server."""

import json
from pathlib import Path

import pytest
from command_line import shell_fixture  # noqa: F401
from hunted_models import numbers, tracing, up_to
from servers import completion, scripted_server

DIRECT = ("addition", "--style", "direct")


def hunted(shell, script, *arguments):
    with scripted_server(script) as server:
        model = ("--model", "scripted", "--base-url", server.url, "--retries", "0")
        return shell.run("hunt", "--budget", "20", "--max-size", "8", *arguments, *model), server


def saved(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def said(text):
    return " ".join(text.split())


def test_a_hunt_is_told_and_every_audit_is_written(shell):
    result, server = hunted(shell, tracing(most=2), "addition", "--style", "rule", "--budget", "60", "-o", "hunt.jsonl")
    assert (result.status, result.err) == (0, "")
    for words in (
        "A = 100, B = 100",
        "Largest size verified: 2.",
        "Smallest failure: size 3",
        '"stops after 2 digits"',
    ):
        assert words in said(result.out)
    assert result.out.endswith("\n\nWrote hunt.jsonl\n")
    assert max(map(len, result.out.splitlines())) <= 80
    audits = saved("hunt.jsonl")
    assert sorted(audit["question"] for audit in audits) == sorted(server.prompts)
    assert len(audits) <= 60
    assert {audit["extra"]["part"] for audit in audits} == {"search", "shrink", "measure", "diagnose"}
    assert {audit["model"] for audit in audits} == {"scripted"}
    assert shell.run("audit", "hunt.jsonl").status == 0
    assert not Path(".hypothesis").exists()


@pytest.mark.parametrize(("size", "status"), [("1", 0), ("2", 1)])
def test_the_gate(shell, size, status):
    result, _ = hunted(shell, up_to(1), *DIRECT, "--require-size", size)
    assert result.status == status
    assert ("fails at size 2" in result.err) == bool(status)


def test_truncation_is_no_failure_and_does_not_meet_the_gate(shell):
    def script(prompt):
        return completion("First we", "length") if numbers(prompt)[0] > 99 else up_to(9)(prompt)

    result, server = hunted(shell, script, *DIRECT, "--require-size", "3", "--max-tokens", "7")
    assert result.status == 1
    assert "Smallest failure: none" in result.out
    assert "cut off by the token limit" in said(result.out)
    assert {body["max_tokens"] for body in server.bodies} == {7}


def test_audits_on_standard_output_move_the_account_aside(shell):
    result, server = hunted(shell, up_to(9), *DIRECT, "-o", "-")
    assert len(result.audits) == len(server.prompts)
    assert "Largest size answered right: 8" in result.err


def test_a_server_that_never_answers(shell):
    result, _ = hunted(shell, lambda prompt: (500, {"error": "out of memory"}), *DIRECT)
    assert result.status == 2
    assert "out of memory" in said(result.out)


@pytest.mark.parametrize("finish_reason", ["error", "abort", "insufficient_system_resource"])
def test_a_reply_that_the_server_broke_off_is_asked_again(shell, finish_reason):
    def script(prompt):
        return up_to(9)(prompt) if server.prompts.count(prompt) > 1 else completion("The answer is 1", finish_reason)

    with scripted_server(script) as server:
        model = ("--model", "scripted", "--base-url", server.url, "-o", "hunt.jsonl")
        result = shell.run("hunt", *DIRECT, "--budget", "20", "--max-size", "8", "--require-size", "8", *model)
    assert (result.status, "Smallest failure: none" in result.out, "Inconclusive" in result.out) == (0, True, False)
    assert {audit["correct"] for audit in saved("hunt.jsonl")} == {True}


def test_a_hunt_that_is_stopped_keeps_its_responses(shell):
    def script(prompt):
        return (401, {"error": "expired"}) if numbers(prompt)[0] > 999 else up_to(9)(prompt)

    result, _ = hunted(shell, script, *DIRECT, "-o", "hunt.jsonl")
    assert (result.status, "expired" in result.err) == (2, True)
    assert {audit["extra"]["size"] for audit in saved("hunt.jsonl")} == {1, 2}


def test_a_response_cannot_act_on_the_terminal(shell):
    result, _ = hunted(shell, lambda prompt: "\x1b[2J[bold]\ud800 The answer is 0.", *DIRECT)
    assert "\x1b" not in result.out
    assert r"\x1b[2J[bold]\ud800" in result.out


def test_a_rule_s_file_is_read_and_not_overwritten(shell):
    shell.write("rule.txt", "F(A, B):\n    return A + B\nStart with F(A, B).")
    result, server = hunted(shell, lambda prompt: "0", "recursion", "--rule", "rule.txt")
    assert (result.status, server.prompts[0].startswith("F(A, B):")) == (0, True)
    result, server = hunted(shell, lambda prompt: "0", "recursion", "--rule", "rule.txt", "-o", "rule.txt")
    assert (result.status, server.prompts) == (2, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("adition",), "did you mean addition"),
        (("addition", "--kind", "numeric"), "that is for composition"),
        ((*DIRECT, "--metric", "verified"), "nothing can be verified"),
        (("addition", "--model", "another"), "--model: takes one model"),
        (("addition", "--require-size", "9"), "past --max-size"),
        (("addition", "--confidence", "95"), "such as 0.95"),
        (("addition", "-o", "hunt.csv"), "end it in .jsonl"),
        (("addition", "-o", "missing/hunt.jsonl"), "cannot write"),
        (("convex_hull", "--corner", "--vertices", "9"), "has 3 vertices"),
    ],
)
def test_bad_usage_costs_no_call(shell, arguments, message):
    result, server = hunted(shell, up_to(2), *arguments)
    assert (result.status, server.prompts) == (2, [])
    assert message in result.err
