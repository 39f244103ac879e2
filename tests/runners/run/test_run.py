"""`quus run` on a scripted server: suites, problem files, and going on after an interruption."""

import json
import re
import signal
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import pytest
from command_line import QUESTION, QUUS, SOUND, json_lines, parse_lines, shell_fixture  # noqa: F401
from quus.generators import generate
from servers import completion, scripted_server
from word_problem_files import asdiv_file, many_asdiv_problems


def adds(prompt):
    a, b = map(int, re.findall(r"\d+", prompt)[-2:])
    return f"{a} + {b} = {a + b}. The answer is {a + b}."


def sums(count):
    return json_lines(*({"id": f"p{n}", "question": f"Add {n} and 20.", "answer": n + 20} for n in range(count)))


def arguments(server, problems="in.jsonl", *options):
    model = [] if "--model" in options else ["--model", "m"]
    return ["run", problems, *model, "--base-url", server.url, "-o", "out.jsonl", *options]


def stored():
    return parse_lines(Path("out.jsonl").read_text())


@pytest.fixture
def server():
    with scripted_server(adds) as running:
        yield running


def test_responses_are_stored_verbatim_in_order_with_their_settings(shell):
    text = "  3 + 4 = 7\r\n\x1b[2J\ud800 The answer is 7. \n"
    last_asked = threading.Event()

    def first_is_slow(prompt):
        last_asked.set() if prompt.startswith("Add 3") else last_asked.wait(10) if prompt.startswith("Add 0") else None
        return text

    shell.write("in.jsonl", sums(4))
    with scripted_server(first_is_slow) as server:
        result = shell.run(*arguments(server, "in.jsonl", "--concurrency", "2", "--system", "Be brief."))
    assert result.status == 0
    assert [(audit["id"], audit["response"], audit["model"]) for audit in stored()] == [
        (f"p{n}", text, "m") for n in range(4)
    ]
    extra = stored()[0]["extra"]
    assert (extra["run"]["system"], extra["run"]["temperature"], extra["served_by"]) == (
        "Be brief.",
        0,
        {"model": "scripted"},
    )
    assert server.bodies[0]["messages"][0] == {"role": "system", "content": "Be brief."}
    assert sorted(path.name for path in Path().iterdir()) == ["in.jsonl", "out.jsonl"]
    assert shell.run("audit", "out.jsonl", "-o", "-").out == Path("out.jsonl").read_text()


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_the_same_command_goes_on_after_an_interruption(shell, ending):
    shell.write("in.jsonl", sums(12))
    may_go_on = threading.Event()

    def stalls(prompt):
        if int(prompt.split()[1]) >= 5:
            may_go_on.wait(60)
        return adds(prompt)

    with scripted_server(stalls) as server:
        command = arguments(server, "in.jsonl", "--concurrency", "3")
        with subprocess.Popen(
            [*QUUS, *command], stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        ) as process:
            while len(server.prompts) < 8 and process.poll() is None:
                time.sleep(0.02)
            second = shell.run(*command)
            process.send_signal(ending)
            said = process.communicate()[1].decode()
        assert (second.status, "another run is writing" in second.err) == (2, True)
        assert "Traceback" not in said
        assert ending == signal.SIGKILL or (process.returncode, "has 5 of 12" in said) == (130, True)
        assert len(stored()) == 5
        may_go_on.set()
        server.bodies.clear()
        assert shell.run(*command).status == 0
    assert sorted(int(prompt.split()[1]) for prompt in server.prompts) == list(range(5, 12))
    assert [audit["id"] for audit in stored()] == [f"p{n}" for n in range(12)]


@pytest.mark.parametrize(("cut", "asked_again"), [(0, 0), (1, 0), (2, 1), (300, 1)])
def test_a_torn_last_line_costs_only_its_own_response(shell, server, cut, asked_again):
    shell.write("in.jsonl", sums(3))
    shell.run(*arguments(server))
    whole = Path("out.jsonl").read_bytes()
    shell.write("out.jsonl", whole[: len(whole) - cut])
    assert shell.run(*arguments(server)).status == 0
    assert (Path("out.jsonl").read_bytes(), len(server.prompts)) == (whole, 3 + asked_again)


def test_a_trial_grows_into_a_whole_run_with_more_samples(shell, server):
    shell.write("in.jsonl", sums(3))
    shell.run(*arguments(server, "in.jsonl", "--limit", "2", "--temperature", "0.7"))
    assert shell.run(*arguments(server, "in.jsonl", "--samples", "2", "--concurrency", "1")).status == 0
    assert [(audit["id"], audit["extra"]["sample"]) for audit in stored()] == [
        (f"p{n}{suffix}", sample) for n in range(3) for sample, suffix in enumerate(("", "#1"))
    ]
    assert len({body["seed"] for body in server.bodies}) == len(server.bodies) == 6


@pytest.mark.parametrize(
    ("change", "problems", "message"),
    [
        (["--temperature", "0.5"], sums(2), "temperature was 0.0, not 0.5"),
        (["--max-tokens", "9"], sums(2), "max_tokens was null, not 9"),
        (["--model", "other"], sums(2), 'model was "m", not "other"'),
        (["--thinking", "off"], sums(2), "thinking was null"),
        (["--request", '{"top_k": 2}'], sums(2), "request was null"),
        (["--limit", "1"], sums(2), "1 response that this command does not ask for, such as p1"),
        ([], sums(2).replace("Add 1", "Sum 1"), "p1 with another question"),
        ([], sums(2).replace(": 21", ": 22"), "p1 with another answer"),
    ],
)
def test_other_settings_or_problems_are_refused(shell, server, change, problems, message):
    shell.write("in.jsonl", sums(2))
    shell.run(*arguments(server))
    before = Path("out.jsonl").read_bytes()
    shell.write("in.jsonl", problems)
    result = shell.run(*arguments(server, "in.jsonl", *change))
    assert (result.status, message in result.err) == (2, True), result.err
    assert (Path("out.jsonl").read_bytes(), len(server.prompts)) == (before, 2)


@pytest.mark.parametrize("content", ["my notes", sums(1), sums(1).strip(), "[1]\n", b"\xff\xfe"])
def test_a_file_that_no_run_wrote_is_left_alone(shell, server, content):
    shell.write("in.jsonl", sums(2))
    before = Path(shell.write("out.jsonl", content)).read_bytes()
    result = shell.run(*arguments(server))
    assert (result.status, "out.jsonl:1: this is not an audit that quus run wrote" in result.err) == (2, True)
    assert (Path("out.jsonl").read_bytes(), server.prompts) == (before, [])


def test_truncation_is_apart_from_a_wrong_answer(shell):
    shell.write("in.jsonl", sums(2))
    with scripted_server(
        lambda prompt: completion("The answer is 2", "length" if "Add 0" in prompt else "stop")
    ) as server:
        result = shell.run(*arguments(server, "in.jsonl", "--max-tokens", "5"))
    assert [audit["reason"] for audit in stored()] == ["truncated", "wrong_answer"]
    assert "1 response ran out of tokens" in result.out
    assert [body["max_tokens"] for body in server.bodies] == [5, 5]


def test_a_problems_file_is_read_as_users_save_it(shell):
    table = f"\ufeffMy problems\r\nPrompt;Gold;Solution;Response;Tokens\r\n{QUESTION};7;by adding;old;many\r\n;;;;\r\n"
    with scripted_server(lambda prompt: SOUND) as server:
        assert shell.run(*arguments(server, shell.write("in.csv", table.replace("Tokens", "tokens")))).status == 0
    ((audit,), (prompt,)) = stored(), server.prompts
    assert (prompt, audit["id"], audit["correct"], audit["response"]) == (QUESTION, "row-1", True, SOUND)
    assert {"Solution": "by adding", "Response": "old", "input_tokens": "many"}.items() <= audit["extra"].items()


def test_worked_problems_and_audits_are_asked_afresh(shell, server):
    instance = generate("addition", 2)
    shell.write("in.jsonl", json_lines(instance.to_dict() | {"response": "old"}))
    shell.run(*arguments(server))
    Path("out.jsonl").rename("audits.jsonl")
    assert shell.run(*arguments(server, "audits.jsonl")).status == 0
    assert server.prompts == [instance.question] * 2
    assert (stored()[0]["response"], stored()[0]["extra"]["size"]) == (adds(instance.question), 2)


def test_unusable_problems_are_named_and_cost_no_request(shell, server):
    bad = [
        {"answer": 3},
        {"question": "Add 1 and 2.", "task": "additon", "problem": {}},
        {"question": "Add 1 and 2 \ud800"},
    ]
    shell.write("in.jsonl", sums(1) + "{broken\n" + json_lines(*bad))
    result = shell.run(*arguments(server))
    assert (result.status, len(stored()), len(server.prompts)) == (2, 1, 1)
    for fault in ("2: not valid JSON", "3: no question", '4: unknown task "additon"', "5: the question has a lone"):
        assert f"in.jsonl:{fault}" in result.err


def test_a_limit_samples_every_style_on_the_same_problems(shell, server):
    result = shell.run(*arguments(server, "Addition", "--limit", "6"))
    assert (result.status, "addition, direct" in result.out, "addition, rule" in result.out) == (0, True, True)
    instances = Counter(audit["extra"]["instance"] for audit in stored())
    assert instances == {"addition-n1-s0-0": 3, "addition-n2-s0-0": 3}
    budgets = {audit["extra"]["size"]: audit["extra"]["max_tokens"] for audit in stored()}
    assert budgets[1] < budgets[2] == max(body["max_tokens"] for body in server.bodies)


def test_abstraction_has_four_evaluations(shell, server):
    source = shell.write("ASDiv.xml", asdiv_file(*many_asdiv_problems(12)))
    server.script = lambda prompt: "The answer is x + y."
    result = shell.run(*arguments(server, "abstraction", "--source", source, "--count", "3"))
    assert set(Counter(audit["extra"]["evaluation"] for audit in stored()).values()) == {3}
    assert (result.status, len(stored()), "abstracted, 5-shot" in result.out) == (0, 12, True)


def test_transfer_is_made_from_each_samples_own_abstraction(shell, server):
    formulas = iter(["(a - b)/c + d", "a + d"])
    abstraction_is_up = False

    def script(prompt):
        if "Write a formula" not in prompt:
            return "The answer is 1."
        return f"The answer is {next(formulas)}." if abstraction_is_up else (500, {})

    server.script = script
    options = ["--part", "own", "--count", "1", "--samples", "2", "--concurrency", "1", "--retries", "0"]
    first = shell.run(*arguments(server, "transfer", *options))
    assert (first.status, len(stored()), "lacks 18 responses" in first.err) == (2, 10, True)
    abstraction_is_up = True
    server.bodies.clear()
    assert shell.run(*arguments(server, "transfer", *options)).status == 0
    assert (len(stored()), len(server.prompts)) == (26, 10)
    for audit in stored():
        stage, is_first = audit["extra"]["stage"], audit["extra"]["sample"] == 0
        if stage == "transfer":
            shown = audit["question"].partition("Your answer was: ")[2].splitlines()[0]
            assert shown.replace(" ", "") == ("(a-b)/c+d" if is_first else "a+d")
        if stage == "control":
            assert (audit["correct"], audit["model"]) == (is_first, "m")
    server.bodies.clear()
    assert (shell.run(*arguments(server, "transfer", *options)).status, server.prompts) == (0, [])


def test_a_printed_suite_can_be_edited_and_run(shell, server):
    text = re.sub(r"sizes = .*", "sizes = 7", shell.run("run", "addition", "--print-suite").out)
    shell.write("mine.toml", "\ufeff" + text.replace('"cot"', '"CoT"').replace("\n", "\r\n"))
    assert shell.run(*arguments(server, "mine.toml", "--count", "1")).status == 0
    labels = [[audit["extra"][name] for name in ("suite", "size", "style")] for audit in stored()]
    assert labels == [["mine", 7, style] for style in ("direct", "cot", "rule")]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["adition"], "neither a file nor one of the suites: addition, geometry"),
        (["abstraction"], "needs --source ASDiv.xml"),
        (["geometry", "--part", "all"], "its parts are main, sweep"),
        (["in.jsonl", "--count", "2"], "--count is for a suite"),
        (["twice.jsonl"], "twice.jsonl:2: the id p0 is that of line 1 too"),
        (["in.jsonl", "-o", "in.jsonl"], "not an audit that quus run wrote"),
        (["in.jsonl", "-o", "out.jsonl.gz"], "-o takes a plain file"),
        (["in.jsonl", "-o", "nowhere/out.jsonl"], "there is no such folder"),
        (["in.jsonl", "--device", "cpu"], "--device does not go with --base-url"),
        (["in.jsonl", "--base-url", "127.0.0.1/v1"], "needs a whole address"),
        (["in.jsonl", "--samples", "1000001"], "at most 1,000,000"),
        (["addition", "--count", "1000000"], "more than 1,000,000"),
        (["in.jsonl", "--temperature", "nan"], "is not from 0 to 100"),
        (["in.jsonl", "--model", "a", "--model", "b"], "--model: takes one model"),
        (["in.jsonl", "--request", "[]"], "give a JSON object"),
    ],
)
def test_bad_usage_is_refused_before_any_request(shell, server, words, message):
    shell.write("in.jsonl", sums(1))
    shell.write("twice.jsonl", sums(1) * 2)
    result = shell.run(*arguments(server, *words))
    assert (result.status, message in result.err, server.prompts) == (2, True, []), result.err
    assert json.loads(Path("in.jsonl").read_text())["id"] == "p0"
    assert not Path("out.jsonl").exists()
