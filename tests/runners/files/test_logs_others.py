"""The logs of Anthropic's batches, verl, lighteval and evalscope; failures inside logs; and `--problems`."""

import os
from pathlib import Path

import pyarrow
import pytest
from command_line import QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from pyarrow import parquet

WORKED = "3 + 4 = <<3+4=7>>7\n#### 7"
OTHER = "Bo has 5 pens and loses 3. How many has he?"
USER = {"role": "user", "content": QUESTION}


def write(path, content):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    Path(path).write_text(content)
    return path


def anthropic(id, text, stop_reason="end_turn"):
    content = [{"type": "thinking", "thinking": "Add.", "signature": "x"}, {"type": "text", "text": text}]
    message = {"type": "message", "role": "assistant", "model": "c-1", "content": content, "stop_reason": stop_reason}
    return {"custom_id": id, "result": {"type": "succeeded", "message": message}}


def test_an_anthropic_batch_is_joined_to_its_requests_and_problems(shell):
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    failed = [
        {"custom_id": "c", "result": {"type": "errored", "error": error}},
        {"custom_id": "d", "result": {"type": "expired"}},
    ]
    requests = [{"custom_id": id, "params": {"model": "c", "max_tokens": 9, "messages": [USER]}} for id in "abcd"]
    write("batch/results.jsonl", json_lines(anthropic("b", "3 + 4 =", "max_tokens"), anthropic("a", SOUND), *failed))
    write("batch/requests.jsonl", json_lines({"requests": requests}))
    write("batch/gold.csv", "id,answer\n" + "".join(f"{id},7\n" for id in "abcd"))
    result = shell.run("audit", "batch", "-o", "-")
    assert result.column("reason") == ["truncated", "no_reference", "no_response", "no_response"]
    assert result.column("note")[2:] == ["the request failed: Overloaded", "the request failed: expired"]
    assert (result.column("question"), result.column("model")) == ([QUESTION] * 4, ["c"] * 4)
    assert result.audits[1]["response"] == f"<think>\nAdd.\n</think>\n\n{SOUND}"


def responses_body(status, error=None):
    message = {"type": "message", "content": [{"type": "output_text", "text": "3 + 4 = 8"}]}
    return {"object": "response", "status": status, "error": error, "output": [message]}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (responses_body("failed", {"code": "server_error", "message": "It broke."}), "It broke."),
        (responses_body("failed") | {"output": []}, "its status is failed"),
        (responses_body("cancelled"), "its status is cancelled"),
        ({"choices": [{"message": {"content": "3 +"}, "error": {"message": "Provider gone"}}]}, "Provider gone"),
    ],
)
@pytest.mark.parametrize(
    "line",
    [lambda body: {"custom_id": "a", "response": {"status_code": 200, "body": body}}, record, lambda body: body],
    ids=["batch", "field", "record"],
)
def test_a_failed_reply_is_not_a_wrong_answer(shell, line, body, cause):
    (audit,) = shell.audit(json_lines(line(body))).audits
    assert (audit["verdict"], audit["note"]) == ("invalid", f"the request failed: {cause}")


@pytest.mark.parametrize(
    ("options", "usage", "reason"),
    [
        ({"stop_reason": "model_length"}, None, "no_response"),
        ({"stop_reason": "content_filter"}, None, "no_response"),
        ({"stop_reason": "unknown", "error": "Too large"}, None, "no_response"),
        ({"stop_reason": "model_length"}, {"output_tokens": 9}, "truncated"),
    ],
)
def test_an_error_that_inspect_made_into_output_is_not_a_wrong_answer(shell, options, usage, reason):
    from inspect_ai.model import ModelOutput

    output = ModelOutput.from_content("m", "The limit is 4096", **options).model_dump(mode="json") | {"usage": usage}
    sample = {"id": 1, "input": QUESTION, "target": "7", "output": output}
    log = {"version": 2, "status": "success", "eval": {"task": "pens", "model": "m"}, "samples": [sample]}
    assert shell.audit(json_lines(log)).column("reason") == [reason]


@pytest.mark.parametrize(
    "template",
    [
        "system\nYou are Qwen2.5.\nuser\n{}\nassistant\n",
        "user\nAdd 1 and 1.\nassistant\n2\nuser\n{}\nassistant\n<think>\n",
        "system\n\nCutting Knowledge Date: December 2023\nToday Date: 26 Jul 2024\n\nuser\n\n{}assistant\n\n",
        "system\n\nUse at most 50 words.user\n\n{}assistant\n\n",
        "user\n{}\nmodel\n",
        "<|im_start|>system\nIt is 2025.<|im_end|>\n<|im_start|>user\n{}<|im_end|>\n<|im_start|>assistant\n",
        "<|start_header_id|>user<|end_header_id|>\n\n{}<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n",
        "<bos><start_of_turn>user\n{}<end_of_turn>\n<start_of_turn>model\n",
        "<s>[INST] <<SYS>>\nIt is 2025.\n<</SYS>>\n\n{} [/INST]",
        "<｜begin▁of▁sentence｜><｜User｜>{}<｜Assistant｜><think>\n",
    ],
)
def test_a_verl_rollout_has_its_gold_and_its_bare_question(shell, template):
    prompt = template.format(QUESTION)
    (audit,) = shell.audit(json_lines({"input": prompt, "output": SOUND, "gts": "7", "score": 1.0, "step": 3})).audits
    assert (audit["question"], audit["answer"], audit["extra"]["prompt"]) == (QUESTION, "7", prompt)
    assert audit["reason"] == ("truncated" if template.endswith("<think>\n") else "no_reference")


def test_a_question_about_users_and_an_echoed_prompt_are_left_alone(shell):
    prompt, about = f"user\n{QUESTION}\nassistant\n", "A user\nand an assistant\nshare 4 pens."
    result = shell.audit(json_lines(record(prompt + SOUND, question=prompt), record(question=about)))
    assert result.column("question") == [prompt, about]


def detail(texts, **said):
    doc = {
        "query": f"Be brief. {QUESTION}",
        "instruction": "Be brief. ",
        "choices": [f" {WORKED}"],
        "gold_index": 0,
        "id": "4",
    }
    return {"doc": doc, "metric": {"extractive_match": 1.0}, "model_response": {"text": texts, **said}}


def details(*records):
    folder = "out/details/org/tiny/2026-01-02T03-04-05.678"
    os.makedirs(folder)
    write("out/results/org/tiny/results_2026-01-02T03-04-05.678.json", '{"results": {"gsm8k|0": {"em": 1}}}')
    parquet.write_table(pyarrow.Table.from_pylist(records), f"{folder}/details_gsm8k|0_2026-01-02T03-04-05.678.parquet")
    return "out"


def test_lightevals_details(shell):
    result = shell.run("audit", details(detail([WRONG]), detail([SOUND, WRONG])), "-o", "-")
    assert (result.status, result.column("id")) == (0, ["4", "4#0", "4#1"])
    assert result.column("verdict") == ["wrong", "verified", "wrong"]
    assert (result.column("question"), result.column("model")) == ([QUESTION] * 3, ["org/tiny"] * 3)
    assert "(data set: gsm8k|0)" in result.err
    assert "disagree on 1 response" in result.err


@pytest.mark.parametrize("stored", [lambda value: value, repr])
def test_lightevals_older_details(shell, stored):
    flat = {"example": QUESTION, "full_prompt": "...", "predictions": stored([[SOUND]]), "gold": stored([WORKED])}
    assert shell.run("audit", details(flat), "-o", "-").column("verdict") == ["verified"]


def test_lightevals_likelihoods_are_refused(shell):
    details(detail([], logprobs=[-1.5]))
    assert "has log-likelihoods" in shell.run("audit", str(next(Path().rglob("*.parquet")))).err


def evalscope(index, question, text, target):
    shots = "Here are some examples of how to solve similar problems:\n\n"
    shots += "Add 1 and 1.\n\nReasoning:\n1 + 1 = 2\n\nANSWER: 2\n\n"
    reply = {"role": "assistant", "content": text}
    shared = {"index": index, "messages": [{"role": "user", "content": shots + question}, reply]}
    output = {"choices": [{"message": reply, "stop_reason": "stop"}], "usage": {"output_tokens": 9}, "error": None}
    score = {"score": {"value": {"acc": 1.0}, "prediction": text}, "sample_metadata": {"reasoning": "3 + 4 = 7"}}
    prediction = shared | {"model": "tiny", "model_output": output, "metadata": score["sample_metadata"]}
    return prediction, shared | {"target": target, "sample_score": score}


@pytest.mark.parametrize("paths", [["run"], ["run/predictions"], ["run/reviews"], ["r.jsonl", "p.jsonl"]])
def test_evalscopes_predictions_get_their_golds_and_are_counted_once(shell, paths):
    predictions, reviews = zip(evalscope(0, QUESTION, SOUND, "7"), evalscope(1, OTHER, SOUND, ["2"]), strict=True)
    for name in ("run/predictions/tiny/gsm8k_main.jsonl", "./p.jsonl"):
        write(name, json_lines(*predictions))
    for name in ("run/reviews/tiny/gsm8k_main.jsonl", "./r.jsonl"):
        write(name, json_lines(*reviews))
    result = shell.run("audit", *paths, "-o", "-")
    assert (result.status, result.column("verdict")) == (0, ["verified", "wrong"])
    assert (result.column("question"), result.column("model")) == ([QUESTION, OTHER], ["tiny"] * 2)
    assert "disagree on 1 response" in result.err


def test_another_subsets_reviews_give_no_gold(shell):
    shell.write("p.jsonl", json_lines(evalscope(0, QUESTION, SOUND, "7")[0]))
    shell.write("r.jsonl", json_lines(evalscope(0, OTHER, SOUND, "2")[1]))
    assert shell.run("audit", "p.jsonl", "r.jsonl", "-o", "-").column("correct")[0] is None


HARNESS = {"doc_id": 0, "doc": {"question": QUESTION}, "target": "7", "resps": [[SOUND]], "arguments": [[QUESTION, {}]]}


@pytest.mark.parametrize(
    ("log", "problem"),
    [
        (record(id=1), {"id": 1.0, "answer": WORKED}),
        (record(id=1, answer=7.0), {"id": "1", "answer": 7, "solution": "3 + 4 = 7"}),
        (record(), {"question": QUESTION, "answer": WORKED}),
        (record(answer=None), {"problem": QUESTION, "gold": WORKED}),
        (record([SOUND], question=f"Q: {OTHER}\nA: 2\n\nQ: {QUESTION}\nThink first."), record(None, answer=WORKED)),
        (HARNESS, {"question": QUESTION, "answer": WORKED}),
    ],
)
def test_problems_give_the_working_of_a_bare_gold(shell, log, problem):
    shell.write("problems.jsonl", json_lines({"id": 0, "question": OTHER, "answer": "5 - 3 = 2\n#### 2"}, problem))
    stored = shell.audit(json_lines(log))
    assert stored.column("verdict") == ["consistent"]
    for content in (json_lines(log), stored.out):
        result = shell.audit(content, "--problems", "problems.jsonl")
        assert (result.status, result.column("verdict")) == (0, ["verified"])
    assert "verdict: verified" in shell.run("show", "in.jsonl", "--problems", "problems.jsonl").out


@pytest.mark.parametrize(
    "problem",
    [
        {"id": 1, "question": OTHER, "answer": "5 + 2 = 7\n#### 7"},
        {"id": 1, "answer": 8, "solution": "4 + 4 = 8"},
        {"question": QUESTION, "answer": "4 + 4 = 8\n#### 8"},
    ],
)
def test_another_problems_working_is_not_used(shell, problem):
    result = shell.audit(json_lines(record(id=1)), "--problems", shell.write("problems.jsonl", json_lines(problem)))
    assert (result.column("answer"), "problems.jsonl: note: not used" in result.err) == (["7"], True)


def test_a_log_of_some_of_the_problems_passes_a_gate(shell):
    shell.write("problems.jsonl", json_lines({"id": 1, "answer": WORKED}, {"id": 2, "answer": "2"}))
    options = ("--problems", "problems.jsonl", "--fail-under", "100%", "--metric", "verified")
    assert shell.audit(json_lines(record(id=1)), *options).status == 0
