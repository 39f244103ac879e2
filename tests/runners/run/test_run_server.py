"""The server back end, against faults of every kind and against a real server."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from quus.runners.run.models.server import TRIAL, ServedModel
from servers import CUT, DROP, completion, scripted_server
from test_run import adds, arguments, stored, sums

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def problems(shell, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    shell.write("in.jsonl", sums(3))


def interrupted(finish_reason, **more):
    reply = completion("0 + 20 = 2", finish_reason)
    reply["choices"][0] |= more
    return reply


STOPPED_MIDWAY = {
    "the finish reason error": interrupted("error"),
    "the finish reason abort": interrupted("abort"),
    "the finish reason insufficient_system_resource": interrupted("insufficient_system_resource"),
    "the finish reason network_error": interrupted("network_error"),
    "Provider disconnected": interrupted("error", error={"code": 502, "message": "Provider disconnected"}),
    "Overloaded": interrupted("stop", error={"code": "server_error", "message": "Overloaded"}),
    "Rate limited": {"error": {"code": 429, "message": "Rate limited"}},
    "the reply is empty": completion("", None),
}


@pytest.mark.parametrize("fault", STOPPED_MIDWAY.values(), ids=STOPPED_MIDWAY)
def test_a_fault_under_http_200_is_retried_like_any_other(shell, fault):
    faults = [fault, (503, {}), fault]
    with scripted_server(lambda prompt: faults.pop() if faults else adds(prompt)) as server:
        assert shell.run(*arguments(server, "in.jsonl", "--limit", "1", "--retries", "3")).status == 0
    assert ([audit["correct"] for audit in stored()], len(server.prompts)) == ([True], 4)


@pytest.mark.parametrize("finish_reason", ["content_filter", "SAFETY"])
def test_a_filtered_reply_is_not_paid_for_again_at_once(shell, finish_reason):
    with scripted_server(lambda prompt: interrupted(finish_reason)) as server:
        assert shell.run(*arguments(server)).status == 2
    assert ([audit["verdict"] for audit in stored()], len(server.prompts)) == (["invalid"] * 3, 3)


def test_an_interrupted_reply_that_an_earlier_version_graded_is_asked_again(shell):
    with scripted_server(adds) as server:
        shell.run(*arguments(server))
        audits = [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()]
        audits[1] |= {"response": "So", "finish_reason": "abort", "steps": []}
        audits[1] |= {"verdict": "wrong", "reason": "no_answer", "correct": False}
        shell.write("out.jsonl", json_lines(*audits))
        assert shell.run(*arguments(server)).status == 0
    assert (server.prompts[3:], [audit["correct"] for audit in stored()]) == (["Add 1 and 20."], [True] * 3)


def test_faults_that_pass_are_retried(shell):
    faults = {"Add 0": [(429, {}), (500, {}), (503, b"<html>")], "Add 1": [DROP], "Add 2": [CUT]}
    with scripted_server(lambda prompt: left.pop() if (left := faults[prompt[:5]]) else adds(prompt)) as server:
        assert shell.run(*arguments(server)).status == 0
    assert [audit["correct"] for audit in stored()] == [True] * 3
    assert Counter(prompt[:5] for prompt in server.prompts) == {"Add 0": 4, "Add 1": 2, "Add 2": 2}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((500, {"error": f"no room for {KEY}"}), 'HTTP 500: {"error": "no room for [key]"}'),
        ((400, {"error": "too long"}), "HTTP 400"),
        (DROP, "the connection failed"),
        ((200, b"<html>Sign in"), "not a chat completion: <html>Sign in"),
        ({"choices": []}, "not a chat completion"),
        (interrupted("content_filter"), "the finish reason content_filter"),
        *((fault, cause) for cause, fault in STOPPED_MIDWAY.items()),
    ],
)
def test_a_failed_request_is_no_wrong_answer_and_is_asked_again(shell, fault, cause):
    with scripted_server(lambda prompt: fault if "Add 1" in prompt else adds(prompt)) as server:
        first = shell.run(*arguments(server, "in.jsonl", "--retries", "0"))
    assert (first.status, cause in first.err, "EM 100.0% (2 of 2), 1 invalid" in first.out) == (2, True, True)
    assert (stored()[1]["verdict"], cause in stored()[1]["note"]) == ("invalid", True)
    assert set(server.keys) == {f"Bearer {KEY}"}
    assert KEY not in Path("out.jsonl").read_text() + first.out + first.err
    with scripted_server(adds) as moved:
        assert shell.run(*arguments(moved)).status == 0
    assert (moved.prompts, [audit["correct"] for audit in stored()]) == (["Add 1 and 20."], [True] * 3)


@pytest.mark.parametrize(
    ("status", "message", "most_requests"),
    [
        (401, "check the key in the environment variable OPENAI_API_KEY", 2),
        (404, "check --model", 2),
        (403, "check the key in the environment variable OPENAI_API_KEY", 3),
        (500, "8 requests in a row", 10),
        (400, "8 requests in a row", 10),
    ],
)
def test_a_server_that_answers_nothing_ends_the_run_early(shell, status, message, most_requests):
    shell.write("in.jsonl", sums(40))
    with scripted_server(lambda prompt: (status, {"error": KEY})) as server:
        result = shell.run(*arguments(server, "in.jsonl", "--retries", "0", "--concurrency", "2"))
    assert (result.status, message in result.err, KEY in result.err) == (2, True, False)
    assert len(server.prompts) <= most_requests


@pytest.mark.parametrize("status", [400, 403, 413, 422, 500])
def test_a_server_that_works_may_refuse_any_number_of_prompts(shell, status):
    def script(prompt):
        return adds(prompt) if prompt == TRIAL.prompt or prompt.split()[1] in answered else (status, {})

    shell.write("in.jsonl", sums(22))
    with scripted_server(script) as server:
        # The second run meets the refusals before it has had any answer.
        for answered, last in ((["0"], None), (["21"], True)):  # noqa: B007 - The script reads it.
            result = shell.run(*arguments(server, "in.jsonl", "--concurrency", "3", "--retries", "0"))
            assert (result.status, f"HTTP {status}" in result.err) == (2, True)
            assert [audit["correct"] for audit in stored()] == [True, *[None] * 20, last]


def test_replies_under_way_are_kept_when_the_run_has_to_end(shell, monkeypatch):
    refused, explained = threading.Event(), ServedModel._explained
    monkeypatch.setattr(ServedModel, "_explained", lambda *given: (refused.set(), explained(*given))[1])
    with scripted_server(
        lambda prompt: (401, {}) if "Add 0" in prompt else refused.wait(30) and adds(prompt)
    ) as server:
        result = shell.run(*arguments(server))
    assert (result.status, "has 2 of 3 responses" in result.err, len(stored())) == (2, True, 2)


@pytest.mark.parametrize(
    ("switch", "thinks", "trials"),
    [
        ("chat_template_kwargs", completion("43", reasoning="Let me see."), 1),
        ("reasoning_effort", completion("43", reasoning="Let me see."), 2),
        ("reasoning_effort", completion("<think>\nLet me", "length"), 2),
    ],
)
def test_thinking_is_turned_off_by_the_switch_that_the_server_reads(shell, switch, thinks, trials):
    def script(prompt):
        body = server.bodies[-1]
        if "reasoning_effort" in body and switch != "reasoning_effort":
            return 400, {"error": "Input should be 'low', 'medium' or 'high'"}
        is_off = body.get(switch) in ("none", {"enable_thinking": False})
        return f"<think>\n\n</think>\n{adds(prompt)}" if is_off else thinks

    with scripted_server(script) as server:
        assert shell.run(*arguments(server, "in.jsonl", "--thinking", "off", "--concurrency", "1")).status == 0
        assert shell.run(*arguments(server, "in.jsonl", "--thinking", "off")).status == 0
    assert ([audit["correct"] for audit in stored()], len(server.prompts)) == ([True] * 3, 3 + trials)


def test_thinking_that_cannot_be_turned_off_is_not_recorded_as_off(shell):
    with scripted_server(lambda prompt: completion(adds(prompt), reasoning="Let me see.")) as server:
        result = shell.run(*arguments(server, "in.jsonl", "--thinking", "off"))
    assert (result.status, "thinks despite --thinking off" in result.err) == (2, True)
    assert (set(server.prompts), Path("out.jsonl").exists()) == ({TRIAL.prompt}, False)


def test_requests_run_side_by_side(shell):
    together = threading.Barrier(3, timeout=30)
    with scripted_server(lambda prompt: (together.wait(), adds(prompt))[1]) as server:
        assert shell.run(*arguments(server, "in.jsonl", "--concurrency", "3", "--retries", "0")).status == 0


THOUGHT, ANSWER = "0 + 20 = 20", "The answer is 20."
REFUSAL = "I am sorry, but I cannot help you with that request."
JOINED = f"<think>\n{THOUGHT}\n</think>\n\n{ANSWER}"
THINKING_PART = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}


@pytest.mark.parametrize(
    ("reply", "response", "reason"),
    [
        (completion(ANSWER, reasoning=THOUGHT), JOINED, None),
        (completion(ANSWER, reasoning_content=THOUGHT), JOINED, None),
        (completion(ANSWER, reasoning=THOUGHT, reasoning_content=THOUGHT), JOINED, None),
        (completion(JOINED, reasoning=THOUGHT), JOINED, None),
        (completion(JOINED), JOINED, None),
        (completion(None, "length", reasoning=THOUGHT), f"<think>\n{THOUGHT}", "truncated"),
        (completion([THINKING_PART, {"type": "text", "text": ANSWER}]), JOINED, None),
        (completion([THINKING_PART], "length"), f"<think>\n{THOUGHT}", "truncated"),
        (completion(None), "", "no_answer"),
        (completion(None, refusal=REFUSAL), REFUSAL, "no_answer"),
    ],
)
def test_thinking_is_stored_once_wherever_it_arrives(shell, reply, response, reason):
    with scripted_server(lambda prompt: reply) as server:
        assert shell.run(*arguments(server, "in.jsonl", "--limit", "1")).status == 0
    (audit,) = stored()
    assert (audit["response"], None if audit["correct"] else audit["reason"]) == (response, reason)


def test_the_request_holds_what_was_asked_for(shell, monkeypatch):
    monkeypatch.setenv("MY_KEY", "another")
    more = '{"temperature": null, "reasoning_effort": "low"}'
    options = ["--thinking", "on", "--request", more, "--max-tokens-field", "max_completion_tokens"]
    with scripted_server(adds) as server:
        shell.run(*arguments(server, "in.jsonl", "--limit", "1", "--api-key-env", "MY_KEY", *options))
    (body,) = server.bodies
    assert body.pop("max_completion_tokens") > 4096
    assert (server.keys, body) == (
        ["Bearer another"],
        {
            "model": "m",
            "messages": [{"role": "user", "content": "Add 0 and 20."}],
            "chat_template_kwargs": {"enable_thinking": True},
            "reasoning_effort": "low",
        },
    )


@pytest.fixture
def real_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", SMALL_MODEL, "--host", "127.0.0.1"]
    command += ["--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    environment = os.environ | {"HF_HUB_DISABLE_UPDATE_CHECK": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
    with log.open("w") as file, subprocess.Popen(command, stdout=file, stderr=file, env=environment) as process:
        try:
            for _ in range(6000):
                assert process.poll() is None, log.read_text()
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def test_a_real_server_and_the_same_model_in_process_write_the_same(shell, real_server):
    common = ["run", "addition", "--model", SMALL_MODEL, "--limit", "2", "--max-tokens", "12", "-o", "out.jsonl"]
    runs = []
    for options in (["--base-url", real_server], ["--device", "cpu"]):
        result = shell.run(*common, *options)
        assert result.status == 0, result.err
        runs.append([(audit["response"], audit["finish_reason"], audit["reason"]) for audit in stored()])
        settings = stored()[0]["extra"]["run"]
        Path("out.jsonl").unlink()
    assert runs[0] == runs[1]
    assert [finish for _, finish, _ in runs[0]] == ["stop", "length"]
    assert len(settings["revision"]) == 40
