"""The tasks, run by lm-evaluation-harness itself on a scripted model."""

import runpy

import pytest
from lm_eval import simple_evaluate
from lm_eval.models.dummy import DummyLM
from lm_eval.models.huggingface import HFLM
from lm_eval.models.openai_completions import LocalCompletionsAPI
from lm_eval.tasks import TaskManager
from manual import examples, run_script
from own_tasks import OWN_SUITE, own_tasks_fixture, solves  # noqa: F401
from quus.runners.plugins.lm_eval import INCLUDE_PATH
from quus.runners.run.suites import BUILT_IN, load_suite
from servers import scripted_server
from suite_replies import SMALL_SUITE, reply_to
from tiny_models import save_model
from word_problem_files import asdiv_file, many_asdiv_problems


class Scripted(DummyLM):
    def __init__(self, answer):
        super().__init__()
        self.answer, self.settings = answer, []

    def generate_until(self, requests):
        self.settings += [each.args[1] for each in requests]
        return [self.answer(each.args[0]) for each in requests]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(SMALL_SUITE)
    # The harness describes the machine by running pip and nvidia-smi, which takes longer than all the rest.
    monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)


def run(task, model, metadata, **options):
    tasks = TaskManager(include_path=INCLUDE_PATH, include_defaults=False, metadata=metadata)
    results = simple_evaluate(model, tasks=[task], task_manager=tasks, torch_random_seed=None, **options)["results"]
    return {name.removesuffix(",none"): value for name, value in results[task].items()}


def test_flawed_work_counts_in_em_and_not_in_verified_em():
    model = Scripted(reply_to)
    metrics = run("quus_suite", model, {"suite": "mine.toml"})
    assert [metrics[name] for name in ("em", "verified_em", "false_step", "wrong_answer")] == [1, 0.5, 0.5, 0]
    assert all(each["until"] == [] for each in model.settings)
    shortest, longest = sorted({each["max_gen_toks"] for each in model.settings})
    assert 1000 < shortest < longest / 2


@pytest.mark.parametrize("name", ["max_gen_toks", "max_tokens"])
def test_the_user_s_token_limit_wins(name):
    model = Scripted(reply_to)
    run("quus_suite", model, {"suite": "mine.toml"}, gen_kwargs={name: 50}, limit=1)
    assert model.settings == [{"until": [], "temperature": 0, name: 50}]


def questions():
    return sorted(each["question"] for each in load_suite("mine.toml").plan())


def served(server, **arguments):
    return LocalCompletionsAPI(server.url, "huggingface", model=save_model("tiny"), **arguments)


@pytest.mark.parametrize(
    ("arguments", "settings", "limits"),
    [({}, {}, {1280, 3072}), ({}, {"max_gen_toks": 4000}, {4000}), ({"max_length": 2000}, {}, {1280, 1792})],
)
def test_a_server_gets_each_prompt_whole(arguments, settings, limits):
    with scripted_server(lambda prompt: {"choices": [{"index": 0, "text": "1"}]}) as server:
        model = served(server, **arguments)
        run("quus_suite", model, {"suite": "mine.toml", **arguments}, gen_kwargs=settings)
    assert sorted(model.tokenizer.decode(tokens) for (tokens,) in server.prompts) == questions()
    assert {body["max_tokens"] for body in server.bodies} == limits


def test_a_prompt_that_would_be_cut_is_refused():
    with scripted_server(reply_to) as server, pytest.raises(ValueError, match="add max_length=N to --model_args"):
        run("quus_suite", served(server, max_length=300), {"suite": "mine.toml"})
    assert server.prompts == []


def test_a_local_model_gets_each_prompt_whole_and_what_its_context_leaves():
    model, lengths = HFLM(save_model("tiny", max_position_embeddings=150), device="cpu"), []
    model.model.get_input_embeddings().register_forward_pre_hook(lambda _, inputs: lengths.append(inputs[0].shape[1]))
    run("quus_suite", model, {"suite": "mine.toml"})
    assert sorted(length for length in lengths if length > 1) == sorted(map(len, questions()))


@pytest.mark.parametrize("name", sorted(set(BUILT_IN) - {"transfer"}))
def test_each_single_stage_suite_is_a_task(name, tmp_path):
    (tmp_path / "ASDiv.xml").write_text(asdiv_file(*many_asdiv_problems(30)))
    options = {"count": 1, "source": "ASDiv.xml"}
    golds = {each["question"]: each["answer"] for each in load_suite(name).plan(**options)}
    metrics = run(f"quus_{name}", Scripted(lambda prompt: f"The answer is {golds[prompt]}."), options)
    assert metrics["em"] == 1
    assert metrics["verified_em"] <= 0.5 <= metrics["incomplete"]


@pytest.mark.parametrize(
    ("task", "metadata", "message"),
    [
        ("quus_abstraction", {}, "needs source=ASDiv.xml"),
        ("quus_suite", {}, "name a suite file"),
        ("quus_suite", {"suite": "transfer", "part": "own", "count": 1}, "stages that depend on a reply"),
    ],
)
def test_a_bad_option_is_named(task, metadata, message):
    with pytest.raises(ValueError, match=message):
        run(task, Scripted(reply_to), metadata)


def test_the_manual_s_example(tmp_path):
    (script,) = examples("reference/models.md", "python")
    results = run_script(script, tmp_path)["run"]
    assert results["n-samples"]["quus_addition"]["effective"] == 60
    assert results["results"]["quus_addition"]["em,none"] == 0


def test_the_module_prints_its_folder(capsys):
    runpy.run_module("quus.runners.plugins.lm_eval", run_name="__main__")
    assert capsys.readouterr().out == f"{INCLUDE_PATH}\n"


def test_tasks_from_outside(tmp_path, own_tasks):
    (tmp_path / "own.toml").write_text(OWN_SUITE)
    assert run("quus_suite", Scripted(solves), {"suite": "own.toml"})["verified_em"] == 1
