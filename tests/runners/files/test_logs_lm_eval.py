"""Logs that lm-evaluation-harness itself writes, with a scripted model."""

import json
import shlex
from pathlib import Path

import pytest
from command_line import json_lines, parse_lines, shell_fixture  # noqa: F401
from manual import read

DOCS = [
    {
        "question": f"Ann has {pens} pens and buys 4 more. How many has she?",
        "answer": f"{pens} + 4 = {pens + 4}\n#### {pens + 4}",
    }
    for pens in (3, 5, 6, 7, 8)
]
REPLIES = {
    DOCS[0]["question"]: ["3 + 4 = 7\n#### 7", "The answer is 1.", "3 + 4 = 7\n#### 7"],
    DOCS[1]["question"]: ["5 + 4 = 9. The answer is 9."] * 3,
    DOCS[2]["question"]: ["6 + 4 = 11\n#### 11"] * 3,
}


def extracting(name, pattern, *more, **options):
    steps = [{"function": "regex", "regex_pattern": pattern, **options}, *({"function": each} for each in more)]
    return {"name": name, "filter": [*steps, {"function": "take_first"}]}


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    import datasets
    from lm_eval import simple_evaluate
    from lm_eval.loggers import EvaluationTracker
    from lm_eval.models.dummy import DummyLM
    from lm_eval.tasks import TaskManager

    class Scripted(DummyLM):
        tokenizer_name = "scripted"

        def generate_until(self, requests, disable_tqdm=False):
            turns = {}
            return [next(turns.setdefault(id(each), iter(REPLIES[each.doc["question"]]))) for each in requests]

        def apply_chat_template(self, chat_history, add_generation_prompt=True):
            return "".join(f"<|{each['role']}|>{each['content']}" for each in chat_history)

    splits = {"test": datasets.Dataset.from_list(DOCS[:3]), "train": datasets.Dataset.from_list(DOCS[3:])}
    common = {
        "custom_dataset": lambda **_: datasets.DatasetDict(splits),
        "test_split": "test",
        "fewshot_split": "train",
        "doc_to_text": "Question: {{question}}\nAnswer:",
        "doc_to_target": "{{answer.split('#### ')[-1]}}",
    }
    generating = common | {
        "output_type": "generate_until",
        "metric_list": [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}],
    }
    filters = [extracting("strict-match", r"#### (\d+)"), extracting("flexible-extract", r"(\d+)", group_select=-1)]
    votes = [extracting("score-first", r"#### (\d+)"), extracting("maj@3", r"#### (\d+)", "majority_vote")]
    tasks = [
        generating | {"task": "pens", "num_fewshot": 2, "filter_list": filters},
        generating | {"task": "votes", "repeats": 3, "filter_list": votes},
        common | {"task": "choice", "output_type": "multiple_choice", "doc_to_choice": ["7", "9"], "doc_to_target": 0},
        common | {"task": "rolling", "output_type": "loglikelihood_rolling"},
    ]
    folder = tmp_path_factory.mktemp("lm_eval")
    tracker = EvaluationTracker(output_path=str(folder))
    results = simple_evaluate(
        Scripted(),
        model_args="pretrained=org/tiny",
        tasks=tasks,
        evaluation_tracker=tracker,
        apply_chat_template=True,
        task_manager=TaskManager(include_defaults=False),
        bootstrap_iters=0,
    )
    (folder / "returned.json").write_text(
        json.dumps(results | {"samples": {"pens": results["samples"]["pens"]}}, default=str)
    )
    samples = results.pop("samples")
    tracker.save_results_aggregated(results=results, samples=samples)
    for name, lines in samples.items():
        tracker.save_results_samples(name, lines)
    return lambda pattern: str(next(folder.rglob(pattern)))


def test_the_logs_of_a_real_run(shell, logs):
    """One test, so that the harness is imported and run once however the tests are shared out."""
    check_one_audit_for_each_response(shell, logs("samples_pens_*"))
    check_the_manuals_example(shell, logs("samples_pens_*"))
    check_repeats(shell, logs("samples_votes_*"))
    for pattern, advice in [
        ("samples_choice_*", "generate_until"),
        ("samples_rolling_*", "generate_until"),
        ("results_*", "--log_samples"),
    ]:
        refused = shell.run("audit", logs(pattern), logs("samples_pens_*"), "-o", "-")
        assert (refused.status, len(refused.audits), refused.err.count(advice)) == (2, 3, 1)
    returned = shell.run("audit", logs("returned.json"), "-o", "-")
    assert returned.column("verdict") == ["verified", "verified", "wrong"]


def check_one_audit_for_each_response(shell, path):
    assert len(Path(path).read_text().splitlines()) == 6
    result = shell.run("audit", path, "-o", "-")
    assert (result.status, result.column("id"), set(result.column("model"))) == (0, [0, 1, 2], {"org/tiny"})
    assert result.column("question") == [doc["question"] for doc in DOCS[:3]]
    assert result.column("answer") == [doc["answer"] for doc in DOCS[:3]]
    assert result.column("verdict") == ["verified", "verified", "wrong"]
    assert result.audits[1]["extra"]["scores"] == {
        "exact_match,strict-match": {"value": 0, "answer": "[invalid]"},
        "exact_match,flexible-extract": {"value": 1, "answer": "9"},
    }
    assert "Question:" not in result.out
    assert "(data set: pens)" in result.err
    assert shell.audit(result.out).out == result.out


def check_the_manuals_example(shell, path):
    summary = shell.run("audit", path, "-o", "audits.jsonl").out
    manual = read("reference/records.md")
    table = summary[summary.index("The log's own scores") : summary.index("\nWrote")]
    assert all(line.rstrip() in manual for line in table.splitlines())
    shown = shell.run(*shlex.split(summary.splitlines()[-1])[1:]).out
    assert shown.count("== ") == 1
    assert 'log: exact_match,strict-match says wrong, reading "[invalid]"; quus disagrees' in shown


def check_repeats(shell, path):
    result = shell.run("audit", path, "-o", "-")
    assert result.column("id")[:4] == ["0#0", "0#1", "0#2", "1#0"]
    assert result.column("correct") == [True, False, True, True, True, True, False, False, False]
    # A vote is no score of any one response.
    assert [list(extra["scores"]) for extra in result.column("extra")[:2]] == [["exact_match,score-first"], []]
    assert "exact_match,maj@3" in result.audits[1]["extra"]["document_scores"]
    assert len(shell.run("audit", path, "--field", "response=resps.0.1", "-o", "-").audits) == 3


def line(doc=DOCS[0], prompt=None, response="3 + 4 = 7\n#### 7", **more):
    prompt = prompt or "Q: " + " ".join(value for value in doc.values() if isinstance(value, str))
    arguments = {"gen_args_0": {"arg_0": prompt, "arg_1": {"until": []}}}
    return {
        "doc_id": 0,
        "doc": doc,
        "target": "7",
        "arguments": arguments,
        "resps": [[response]],
        "filter": "none",
    } | more


ASKED = DOCS[0]["question"]
API_PROMPT = [
    json.dumps(
        [
            {"role": "user", "content": "1 + 1?"},
            {"role": "assistant", "content": "2"},
            {"role": "user", "content": ASKED},
        ]
    )
]


@pytest.mark.parametrize(
    ("doc", "prompt"),
    [
        ({"original_problem": "Bo has 2 pens.", "problem": ASKED}, f"Problem: {ASKED}"),
        ({"prompt": f"Think hard. {ASKED}", "Problem": ASKED}, None),
        ({"body": "Ann has 3 pens and buys 4 more.", "question": "How many has she?"}, None),
        ({"story": ASKED, "type": "Addition"}, None),
        ({"numbers": [3, 4]}, API_PROMPT),
    ],
)
def test_the_question_is_the_problem_alone(shell, doc, prompt):
    assert shell.audit(json_lines(line(doc, prompt))).column("question") == [ASKED]


def test_two_runs_in_one_file_are_not_taken_for_two_filters(shell):
    lines = [line(), line(filter="other"), line(), line(filter="other"), line(response="#### 8")]
    assert shell.audit(json_lines(*lines)).column("correct") == [True, True, False]


def test_an_older_log_names_no_filters(shell):
    old = {"doc_id": 0, "doc": DOCS[0], "target": "7", "arguments": [[ASKED, {}]], "resps": [["It is 7."]]}
    lines = [old | {"filtered_resps": [read], "exact_match": score} for read, score in (("[invalid]", 0), ("7", 1))]
    (audit,) = shell.audit(json.dumps(lines, indent=2)).audits
    assert {name: score["value"] for name, score in audit["extra"]["scores"].items()} == {
        "exact_match,1": 0,
        "exact_match,2": 1,
    }


def test_any_of_several_targets_is_right(shell):
    doc = {"question": "Who?", "names": ["Ann", "Miss Lee"]}
    lines = [line(doc, response=f"The answer is {name}.", target=str(doc["names"])) for name in ("Miss Lee", "Bo")]
    assert shell.audit(json_lines(*lines)).column("correct") == [True, False]


def test_a_generated_problem_keeps_its_task(shell):
    doc = {"question": "What is 3 + 4?", "task": "addition", "problem": json.dumps({"a": "3", "b": "4"})}
    (audit,) = shell.audit(json_lines(line(doc | {"family": "addition", "instance": "i", "size": 1}))).audits
    assert audit["extra"]["size"] == 1
    assert (audit["task"], audit["question"], audit["correct"]) == ("addition", "What is 3 + 4?", True)


def test_field_reaches_into_the_log_and_keeps_what_it_displaces(shell):
    (audit,) = shell.audit(json_lines(line(DOCS[0] | {"revised": "8"})), "--field", "answer=doc.revised").audits
    assert (audit["answer"], audit["extra"]["answer"]) == ("8", DOCS[0]["answer"])


def test_damaged_lines_keep_their_place(shell):
    lines = json_lines(line()) + "{broken\n" + json_lines(line(doc_id=1, resps=[]), line(doc_id=2, doc={}, arguments=3))
    result = shell.audit(lines)
    assert result.column("reason") == [None, "bad_record", "no_response", "no_reference"]
    assert parse_lines(shell.audit(result.out).out) == result.audits
