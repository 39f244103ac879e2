"""The tasks and the scorer, run by Inspect itself on scripted models."""

import re
import shlex
import subprocess
import sys
from collections import Counter

import pytest
from click.testing import CliRunner
from inspect_ai import Task, eval
from inspect_ai._cli.main import inspect as inspect_command
from inspect_ai._util.entrypoints import ensure_entry_points
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentReasoning,
    ContentText,
    ModelAPI,
    ModelOutput,
    ModelUsage,
    get_model,
    modelapi,
)
from inspect_ai.scorer import match
from manual import examples
from own_tasks import OWN_SUITE, SPEC, forget_tasks, own_tasks_fixture, solves  # noqa: F401
from quus.generators import transfer
from quus.runners import audit_all, main
from quus.runners.run.suites import BUILT_IN
from servers import completion, scripted_server
from suite_replies import SMALL_SUITE, reply_to
from word_problem_files import asdiv_file, many_asdiv_problems

STORY = "Mia packs 14 boxes of 23 rolls, and 37 rolls are eaten. How many are left?"
WORK = "14 * 23 = 322\n322 - 37 = 285"


def output(content, stop_reason="stop"):
    result = ModelOutput.from_content("scripted", content, stop_reason=stop_reason)
    result.usage = ModelUsage()  # Otherwise the mock downloads a tokenizer to count.
    return result


@modelapi(name="scripted")
class Scripted(ModelAPI):
    async def generate(self, input, tools, tool_choice, config):
        return output("The answer is 1.")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("INSPECT_DISPLAY", "none")


def run(task, answer, *, calls=None, **options):
    def reply(messages, tools, tool_choice, config):
        if calls is not None:
            calls.append((messages[-1].text, config))
        said = answer(messages[-1].text)
        return said if isinstance(said, ModelOutput) else output(said)

    (log,) = eval(task, model=get_model("mockllm/model", custom_outputs=reply, memoize=False), **options)
    assert log.status == "success", log.error
    return read_eval_log(log.location)


def metrics(log, name="mean"):
    scores = log.results.scores
    return {score.name: each.value for score in scores for each in score.metrics.values() if each.name == name}


@pytest.fixture
def small_suite(tmp_path):
    (tmp_path / "mine.toml").write_text(SMALL_SUITE)
    return {"path": "mine.toml"}


def test_flawed_work_counts_in_em_and_not_in_verified_em(small_suite, capfd):
    calls = []
    log = run("quus/suite", reply_to, task_args=small_suite, calls=calls)
    assert {name: value for name, value in metrics(log).items() if value} == {
        "em": 1,
        "verified_em": 0.5,
        "false_step": 0.5,
    }
    assert metrics(log, "main addition cot") == {"em": 1, "verified_em": 0.5}
    flawed = next(each.scores["audit"] for each in log.samples if each.metadata["size"] == 30)
    assert flawed.explanation.startswith("unverified (false_step)\n\nrefuted: ")

    shortest, longest = sorted({config.max_tokens for _, config in calls})
    assert 1000 < shortest < longest / 2

    assert main(["audit", log.location, "-o", "audits.jsonl"]) == 0
    assert "EM 100.0% (4 of 4)" in capfd.readouterr().out


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {"error": {"code": "context_length_exceeded", "message": "The most is 4096."}}),
        (400, {"error": {"code": "content_filter", "message": "The prompt was filtered."}}),
        (400, {"error": {"message": "The input length is 5000."}}),
        completion("So the answer is 1", "content_filter"),
    ],
)
def test_a_refused_request_is_in_no_metric(small_suite, refusal):
    with scripted_server(lambda prompt: refusal if re.search(r"\d{30}", prompt) else reply_to(prompt)) as server:
        model = get_model("openai-api/local/m", base_url=server.url, api_key="none", memoize=False)
        (log,) = eval("quus/suite", model=model, task_args=small_suite)
    assert log.status == "success", log.error.message
    assert {name for name, value in metrics(log).items() if value} == {"em", "verified_em"}
    assert metrics(log)["em"] == 1
    refused = [each.scores["audit"] for each in read_eval_log(log.location).samples if each.metadata["size"] == 30]
    assert [each.explanation.startswith("invalid") for each in refused] == [True] * 2


def test_a_reply_that_filled_the_context_is_truncated(small_suite):
    log = run("quus/suite", lambda prompt: output("First we add", "model_length"), task_args=small_suite, limit=1)
    assert metrics(log)["truncated"] == 1


def test_a_refused_abstraction_starts_no_transfer():
    refusal = output("The prompt was filtered.", "content_filter")
    log = run("quus/transfer", lambda prompt: refusal, task_args={"part": "own", "count": 1})
    assert {each.metadata["stage"] for each in log.samples} == {"abstraction", "direct"}


def test_the_user_s_token_limit_wins(small_suite):
    calls = []
    run("quus/suite", reply_to, task_args=small_suite, calls=calls, max_tokens=50, limit=1)
    assert [config.max_tokens for _, config in calls] == [50]


@pytest.mark.parametrize("name", ["geometry", "composition", "abstraction"])
def test_each_suite_is_a_task(name, tmp_path):
    (tmp_path / "ASDiv.xml").write_text(asdiv_file(*many_asdiv_problems(30)))
    log = run(f"quus/{name}", lambda prompt: "", task_args={"count": 1, "source": "ASDiv.xml"}, limit=4)
    assert log.eval.task == f"quus/{name}"
    assert {each.metadata["suite"] for each in log.samples} == {name}
    assert metrics(log)["no_answer"] == 1


def test_no_suite_lacks_a_task():
    from quus.runners.plugins import inspect_ai

    assert set(BUILT_IN) < set(inspect_ai.__all__)


def test_transfer_goes_on_from_the_model_s_own_formula():
    (asked,) = transfer.records(stages=["abstraction"], pairs="own", count=1)
    # Inspect stores a long text apart from its sample.
    replies = {asked["question"]: f"{'Let me think. ' * 200}The answer is {asked['answer']}."}
    calls = []
    options = {"task_args": {"part": "own", "count": 1}, "calls": calls, "epochs": 2}
    log = run("quus/transfer", lambda prompt: replies.get(prompt, "The answer is 0."), **options)
    stages = Counter(each.metadata["stage"] for each in log.samples if each.epoch == 2)
    assert stages == {"abstraction": 1, "direct": 4, "transfer": 4, "control": 4}
    assert len(calls) == 2 * (1 + 4 + 4)
    assert all("(a - b) / c + d" in each.input for each in log.samples if each.metadata["stage"] == "transfer")
    (em,) = (score.metrics for score in log.results.scores if score.name == "em")
    assert {each.value for name, each in em.items() if "control" in name or "abstraction" in name} == {1}
    assert {each.value for name, each in em.items() if "direct" in name} == {0}


@pytest.mark.parametrize(
    ("task", "arguments", "message"),
    [
        ("quus/abstraction", {}, "needs source=ASDiv.xml"),
        ("quus/geometry", {"part": "swept"}, "its parts are main, sweep"),
        ("quus/addition", {"count": 0}, "count must be a whole number"),
        ("quus/suite", {"path": "absent.toml"}, "cannot read absent.toml"),
    ],
)
def test_a_bad_option_is_named(task, arguments, message):
    with pytest.raises(ValueError, match=message):
        run(task, reply_to, task_args=arguments)


def foreign_log():
    """Another task's log, with its own scorer."""
    reasoned = [ContentReasoning(reasoning=WORK), ContentText(text="The answer is 285.")]
    aside = [ContentReasoning(reasoning="14 * 23 = 300."), ContentText(text=f"{WORK}\nThe answer is 285.")]
    replies = {
        "sound": output(f"{WORK}\nThe answer is 285."),
        "reasoned": output(reasoned),
        "aside": output(aside),
        "slip": output("14 * 23 = 312\n322 - 37 = 285\nThe answer is 285."),
        "cut": output(f"{WORK}\nThe answer is 285", "max_tokens"),
        "either": output("The answer is 285."),
        "ungraded": output(WORK),
    }
    targets = {"either": ["284", "285"], "ungraded": ""}
    earlier = [
        ChatMessageSystem(content="Be brief."),
        ChatMessageUser(content="1 + 8?"),
        ChatMessageAssistant(content="9"),
    ]
    samples = [
        Sample(
            id=name,
            input=[*earlier, ChatMessageUser(content=f"{STORY} ({name})")],
            target=targets.get(name, "285"),
            metadata={"reasoning": WORK},
        )
        for name in replies
    ]
    return run(Task(samples, scorer=match()), lambda prompt: replies[prompt.rpartition("(")[2][:-1]])


def command(line):
    ensure_entry_points()
    result = CliRunner().invoke(inspect_command, shlex.split(line)[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(("option", "aside"), [("", None), ("-S thinking=true", "false_step")])
def test_the_manual_s_command_rescores_a_log(option, aside):
    location = foreign_log().location
    command(examples("reference/models.md", "sh")[1].replace("LOG", f"{location} {option}"))
    log = read_eval_log(location)
    assert {each.id: each.scores["audit"].metadata["reason"] for each in log.samples if each.id != "ungraded"} == {
        "sound": None,
        "reasoned": None,
        "aside": aside,
        "slip": "false_step",
        "cut": "truncated",
        "either": "incomplete",
    }
    assert metrics(log)["em"] == pytest.approx(5 / 6)
    assert metrics(log)["verified_em"] == pytest.approx((2 if aside else 3) / 6)
    assert "match" in metrics(log, "accuracy")


def test_the_manual_s_command_runs_a_suite(tmp_path):
    line = examples("reference/models.md", "sh")[0].replace("hf/HuggingFaceTB/SmolLM2-135M-Instruct", "scripted/model")
    command(f"{line} --limit 3")
    (path,) = (tmp_path / "logs").glob("*.eval")
    assert [each.metadata["style"] for each in read_eval_log(path).samples] == ["cot", "direct", "rule"]


def test_the_entry_point_does_not_load_the_checker():
    script = """
import sys, unittest.mock
for name in ("", ".model", ".scorer", ".solver", ".util"):  # Importing Inspect itself takes seconds.
    sys.modules["inspect_ai" + name] = unittest.mock.MagicMock()
import quus.runners.plugins.inspect_ai
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "quus.runners.plugins.inspect_ai" in loaded
    assert "quus.verifier" not in loaded


def test_tasks_from_outside(tmp_path, own_tasks):
    (tmp_path / "own.toml").write_text(OWN_SUITE)
    log = run("quus/suite", solves, task_args={"path": "own.toml"})
    assert [score.metadata["verdict"] for each in log.samples for score in each.scores.values()] == ["verified"] * 4
    forget_tasks()
    assert Counter(each.reason for each in audit_all(log.location)) == {"unknown_task": 2, None: 2}
    rows = audit_all(log.location, tasks=SPEC).summary().rows()
    assert {row["group"]: row["verified_em"] for row in rows} == {"long_multiplication": 1, "pens": 1}
