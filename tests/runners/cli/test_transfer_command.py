"""`quus generate transfer`: its stages, and where GSM8K comes from."""

import json
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest
from command_line import json_lines, shell_fixture  # noqa: F401
from quus.generators import transfer
from quus.generators.word_problems.pairing import all_pairs, read_pairs
from word_problem_files import PAIR, QUESTION, gsm8k_lines

GSM8K = "".join(gsm8k_lines())
PAIRS = (*read_pairs(PAIR, "p.toml"), next(pair for pair in all_pairs() if pair.source))
CACHED = Path("cache/quus/gsm8k-test.jsonl")
BASELINE = ("generate", "transfer", "--condition", "baseline")


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.content.encode())

    def log_message(self, *unused):
        pass


@pytest.fixture(autouse=True)
def mirror(shell, monkeypatch):
    """Two pairs, an empty cache, and a local server in place of GSM8K's address."""
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests, server.status, server.content = 0, 200, GSM8K
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("QUUS_GSM8K_URL", f"http://127.0.0.1:{server.server_port}/test.jsonl")
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setenv("XDG_CACHE_HOME", str(Path("cache").resolve()))
        monkeypatch.setattr(transfer, "all_pairs", lambda: PAIRS)
        yield server
        server.shutdown()


def records(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def answered(shell, *replies, seed="0", **more):
    """A file with the first pair's direct problem, and its abstraction prompt once for each reply."""
    direct, asked = records(shell.run(*BASELINE, "--count", "1", "--seed", seed))
    rows = [direct | {"response": "The answer is 1."}, *(asked | {"response": reply} for reply in replies)]
    return shell.write("replies.jsonl", json_lines(*(row | {"model": "m"} | more for row in rows)))


def test_the_abstraction_prompt_names_the_letters_and_serves_every_condition(shell):
    source = shell.write("test.jsonl", GSM8K)
    request = ("generate", "transfer", "--source", source, "--count", "1", "--condition")
    (_, of_scaled), (_, of_perturbed) = (records(shell.run(*request, name)) for name in ("scaled", "perturbed"))
    assert of_scaled == of_perturbed
    assert of_scaled["question"].startswith(QUESTION)
    assert "b: the eggs eaten (here 2)" in of_scaled["question"]
    both = records(shell.run(*request, "scaled,perturbed", "--size", "20"))
    assert [each["evaluation"] for each in both] == [
        *(f"direct, {name}" for name in ("scaled", "perturbed", "digits20")),
        "abstraction",
    ]


@pytest.mark.parametrize(
    ("reply", "formula", "result", "is_right"),
    [
        ("The answer is c(a - b) dollars.", "c * (a - b)", lambda a, b, c: c * (a - b), True),
        ("Let S = a - b. The answer is S*c.", "a*c - b*c", lambda a, b, c: c * (a - b), True),
        ("<think>a + b?</think>The answer is a - bc.", "a - b * c", lambda a, b, c: a - b * c, False),
        ("The answer is a/(b + c).", "a / (b + c)", lambda a, b, c: a / (b + c), False),
    ],
)
def test_the_model_s_own_formula_is_asked_for_and_run(shell, reply, formula, result, is_right):
    request = ("generate", "transfer", "--condition", "perturbed")
    (direct,) = records(shell.run(*request, "--stage", "direct", "--count", "1"))
    asked, control = records(shell.run(*request, "--replies", answered(shell, reply), "--stage", "transfer,control"))
    values = direct["problem"]["values"]
    assert asked["problem"] == control["problem"] == direct["problem"]
    assert (asked["own_formula"], asked["own_correct"], asked["model"]) == (formula, is_right, "m")
    assert "response" not in asked
    for part in (f"Your answer was: {formula}\n", direct["question"].partition("\n")[0], f"c = {values['c']}."):
        assert part in asked["question"]
    (audited,) = shell.audit(json_lines(control)).audits
    assert Fraction(audited["stated"]) == result(*map(Fraction, values.values()))
    assert audited["correct"] is is_right


@pytest.mark.parametrize(
    ("reply", "more"),
    [
        ("I cannot say.", {}),
        ("The answer is (p - q)*r.", {}),
        ("\\boxed{(a - b)c} or \\boxed{a - bc}", {}),
        ("So (a - b)*c", {"finish_reason": "length"}),
    ],
)
def test_a_reply_with_no_usable_formula_is_quoted_and_counts_against_the_control(shell, reply, more):
    replies = answered(shell, reply, **more)
    asked, control = records(shell.run(*BASELINE, "--replies", replies, "--stage", "transfer,control"))
    assert asked["own_formula"] is None
    assert f"Your answer was: {reply}\n" in asked["question"]
    assert shell.audit(json_lines(control)).column("reason") == ["no_answer"]


def test_audits_give_the_same_third_stage_as_responses_with_a_record_for_each_sample(shell):
    replies = answered(shell, "(a - b)c", "a - b")
    shell.run("audit", replies, "-o", "audits.jsonl")
    first, second = (records(shell.run(*BASELINE, "--replies", file)) for file in (replies, "audits.jsonl"))
    assert first == second
    assert len({record["id"] for record in first}) == 2


def test_the_analogy_style_leaves_the_binding_to_the_model(shell):
    request = (*BASELINE, "--replies", answered(shell, "(a - b)c"), "--style", "bound,analogy")
    bound, analogy = records(shell.run(*request))
    assert ("a = " in bound["question"], "a = " in analogy["question"]) == (True, False)
    assert bound["id"] != analogy["id"]


def test_a_forgotten_seed_is_pointed_out(shell):
    replies = answered(shell, "(a - b)c", seed="7")
    assert "add --seed 7" in shell.run(*BASELINE, "--replies", replies).err
    assert shell.run(*BASELINE, "--replies", replies, "--seed", "7").err == ""


def test_a_damaged_reply_is_named_and_the_rest_are_used(shell):
    replies = Path(answered(shell, "(a - b)c"))
    replies.write_text(replies.read_text() + '{"response": "cut\n')
    result = shell.run(*BASELINE, "--replies", str(replies))
    assert (result.status, len(result.audits)) == (2, 1)
    assert "replies.jsonl:3: not valid JSON" in result.err


def test_gsm8k_is_downloaded_once_and_only_on_demand(shell, mirror):
    for options in (("--pairs", "own"), ("--stage", "direct"), ("--source", shell.write("test.jsonl", GSM8K))):
        assert records(shell.run(*BASELINE, *options))
    assert mirror.requests == 0
    from_file = shell.run(*BASELINE, "--source", "test.jsonl").out
    assert shell.run(*BASELINE).out == shell.run(*BASELINE).out == from_file
    assert (mirror.requests, CACHED.read_text()) == (1, GSM8K)
    CACHED.write_text(GSM8K[:60])
    assert "Delete it" in shell.run(*BASELINE).err


@pytest.mark.parametrize(
    ("status", "content", "message"),
    [(404, "", "Not Found"), (200, "<html>Sign in</html>", "test.jsonl:1:"), (200, "".join(gsm8k_lines(9)), "9 lines")],
    ids=["missing", "another page", "cut short"],
)
def test_a_failed_download_is_not_cached_and_leaves_the_own_pairs(shell, mirror, status, content, message):
    mirror.status, mirror.content = status, content
    refused = shell.run(*BASELINE, "--pairs", "all")
    assert (refused.status, refused.out) == (2, "")
    assert message in refused.err
    reduced = shell.run(*BASELINE)
    assert "warning: cannot download GSM8K" in reduced.err
    assert [record["origin"] for record in records(reduced)] == ["own", "own"]
    assert not CACHED.exists()


def test_a_file_saved_on_windows_gives_the_same_records(shell):
    saved = shell.write("t.jsonl", "\ufeff" + GSM8K.replace("\n", "\r\n\r\n"))
    assert records(shell.run(*BASELINE, "--source", saved)) == records(shell.run(*BASELINE))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GSM8K.replace("20 eggs", "21 eggs"), "t.jsonl:3: this is not problem 2 of GSM8K's test split"),
        (GSM8K.replace('54\\n#### 54"', '54\\n#### 45"'), "t.jsonl:3: the answer to problem 2 should end in #### 54"),
        ("".join(gsm8k_lines(7473)), "t.jsonl: has 7,473 problems, so it is GSM8K's train split"),
        ("".join(gsm8k_lines(2)), "t.jsonl:2: ends after 2 of the 1,319 problems"),
        (GSM8K[:-9], "t.jsonl:1319: damaged, cut short"),
        ('<?xml version="1.0"?>\n', "t.jsonl:1: damaged, cut short or not GSM8K's JSON Lines"),
        (GSM8K.encode("utf-16"), "t.jsonl:1: damaged, cut short or not GSM8K's JSON Lines (not UTF-8"),
        ('{"problem": "1 + 1"}\n', "t.jsonl:1: a GSM8K problem is an object with"),
        ("\n", "t.jsonl: is empty"),
    ],
    ids=range(9),
)
def test_a_wrong_or_damaged_file_is_named_with_its_line(shell, content, message):
    result = shell.run(*BASELINE, "--source", shell.write("t.jsonl", content))
    assert (result.status, result.out) == (2, "")
    assert message in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("transfer", "needs --condition"),
        ("tranfser --condition scaled", "did you mean transfer?"),
        ("transfer --condition baseline,scale", "did you mean scaled?"),
        ("transfer --size 3", "must be from 6 to 10,000"),
        ("transfer --size 6 --pairs some", "pairs must be one of"),
        ("transfer --size 6 --stage control", "name them with --replies"),
        ("transfer --size 6 --stage direct --replies r.jsonl", "depends on no reply"),
        ("transfer --size 6 --style analogy", "--style is for the prompts of the transfer stage"),
        ("transfer --size 6 --replies r.jsonl", "r.jsonl: no reply to an abstraction prompt"),
        ("transfer --size 6 --replies r.jsonl --count 2", "does not go with --replies"),
        ("transfer --size 6 --replies r.jsonl -o r.jsonl", "refusing to overwrite"),
        ("transfer --size 6 --worked", "transfer has no option --worked"),
        ("addition --size 3 --condition scaled", "addition has no option --condition"),
    ],
)
def test_bad_usage_is_refused_before_any_record(shell, arguments, message):
    shell.write("r.jsonl", json_lines({"response": "7", "answer": "7"}))
    result = shell.run("generate", *arguments.split())
    assert (result.status, result.out) == (2, "")
    assert message in result.err
