"""The output of a batch job, joined to its problems."""

import itertools

import pytest
from command_line import QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from openai.types import Completion
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

OTHER = "Bo has 5 pens and loses 3. How many has he?"


def chat(*messages, finish_reason="stop"):
    """Checked by the official client's own schema."""
    choices = [
        {"index": index, "finish_reason": finish_reason, "message": {"role": "assistant", **message}}
        for index, message in enumerate(messages)
    ]
    body = {"id": "c", "object": "chat.completion", "created": 0, "model": "tiny-2025", "choices": choices}
    return ChatCompletion.model_validate(body).model_dump()


def output(id, body, status=200):
    return {"id": f"batch_req_{id}", "custom_id": id, "response": {"status_code": status, "body": body}, "error": None}


def request(id, question):
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": f"Solve this. {question}"}]
    return {
        "custom_id": id,
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": {"model": "tiny", "messages": messages},
    }


@pytest.fixture
def files(shell):
    outputs = [output("2", chat({"content": "5 - 3 = 2. The answer is 2."})), output("1", chat({"content": WRONG}))]
    shell.write("output.jsonl", json_lines(*outputs))
    shell.write("input.jsonl", json_lines(request("1", QUESTION), request("2", OTHER)))
    shell.write("problems.csv", f"id,question,answer,solution\n1,{QUESTION},7,3 + 4 = 7\n2,{OTHER},2,5 - 3 = 2\n")
    shell.write("gold.jsonl", json_lines({"id": 1, "gold": 7}, {"id": 2, "gold": 2}))


@pytest.mark.parametrize("names", list(itertools.permutations(["output.jsonl", "input.jsonl", "problems.csv"])))
def test_files_are_joined_in_any_order(shell, files, names):
    result = shell.run("audit", *names, "-o", "-")
    assert (result.status, result.column("id"), result.column("question")) == (0, ["2", "1"], [OTHER, QUESTION])
    assert (result.column("verdict"), result.column("model")) == (["verified", "wrong"], ["tiny", "tiny"])
    assert shell.audit(result.out).out == result.out


def test_the_requests_give_the_question_and_another_file_the_gold(shell, files):
    result = shell.run("audit", "output.jsonl", "--problems", "input.jsonl", "--problems", "gold.jsonl", "-o", "-")
    assert (result.column("question")[0], result.column("correct")) == (f"Solve this. {OTHER}", [True, False])


def test_field_names_the_columns_of_the_problems(shell, files):
    shell.write("odd.jsonl", json_lines({"key": 1, "sum": 8}, {"key": 2, "sum": 2}))
    assert "--field id=NAME" in shell.run("audit", "output.jsonl", "odd.jsonl").err
    result = shell.run("audit", "output.jsonl", "odd.jsonl", "--field", "id=key", "--field", "answer=sum", "-o", "-")
    assert (result.status, result.column("correct")) == (0, [True, True])


def test_plain_responses_are_joined_only_by_request(shell, files):
    shell.write("plain.jsonl", json_lines({"id": 1, "completion": SOUND}, {"custom_id": "2", "completion": SOUND}))
    joined = shell.run("audit", "plain.jsonl", "--problems", "problems.csv", "-o", "-")
    assert (joined.column("question"), joined.column("correct")) == ([QUESTION, OTHER], [True, False])
    beside = shell.run("audit", "plain.jsonl", "output.jsonl", "problems.csv", "-o", "-")
    assert beside.column("correct") == [None, None, True, False]


def test_a_batch_is_compared_with_stored_audits(shell, files):
    shell.run("audit", "output.jsonl", "problems.csv", "-o", "old.jsonl")
    result = shell.run("diff", "old.jsonl", "output.jsonl", "--problems", "problems.csv")
    assert (result.status, "2 problems paired" in result.out) == (0, True)


def test_other_responses_beside_a_batch_are_audited(shell, files):
    talk = {"messages": [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": SOUND}]}
    names = [shell.write("a.jsonl", json_lines(record())), shell.write("b.jsonl", json_lines(talk))]
    assert len(shell.run("audit", *names, "output.jsonl", "gold.jsonl", "-o", "-").audits) == 4


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (["output.jsonl"], 0, "name its problems file too"),
        (["input.jsonl"], 2, "name the batch's output file with it"),
        (["output.jsonl", "one.jsonl"], 2, "output.jsonl:1: its id is not in one.jsonl"),
        (["output.jsonl", "one.jsonl", "gold.jsonl"], 2, 'the id "1" already has another problem in one.jsonl'),
        (["whole.jsonl", "--problems", "gold.jsonl"], 0, "gold.jsonl: note: not used"),
    ],
)
def test_what_cannot_be_joined_is_named(shell, files, arguments, status, advice):
    shell.write("whole.jsonl", json_lines(record(id=1)))
    shell.write("one.jsonl", json_lines({"id": 1, "gold": 8}))
    result = shell.run("audit", *arguments)
    assert (result.status, advice in result.err) == (status, True)


def test_requests_with_no_output_are_counted_and_fail_a_gate(shell, files):
    shell.write("more.jsonl", json_lines(*({"id": id, "gold": 2} for id in range(1, 8))))
    result = shell.run("audit", "output.jsonl", "more.jsonl")
    assert (result.status, "5 requests have no output, and so no audit: 3, 4, 5, ..." in result.err) == (0, True)
    assert shell.run("audit", "output.jsonl", "more.jsonl", "--fail-under", "10%").status == 1


def test_failed_requests_are_invalid_and_say_why(shell, files):
    expired = {
        "id": "b",
        "custom_id": "1",
        "response": None,
        "error": {"code": "batch_expired", "message": "Too late."},
    }
    refused = output("2", {"error": {"message": "Slow down."}}, 429)
    result = shell.audit(json_lines(expired, refused, expired | {"error": None}), "--problems", "problems.csv")
    assert (result.status, set(result.column("verdict")), result.column("question")[0]) == (2, {"invalid"}, QUESTION)
    assert result.column("note") == [
        f"the request failed: {why}" for why in ("Too late.", "Slow down.", "it has no response")
    ]
    assert shell.audit(result.out).out == result.out


THOUGHT = f"<think>\n3 + 4 = 7\n</think>\n\n{SOUND}"
RESPONSE = {
    "id": "r",
    "object": "response",
    "created_at": 0,
    "model": "tiny",
    "parallel_tool_calls": False,
    "tool_choice": "none",
    "tools": [],
    "output": [
        {"type": "reasoning", "id": "1", "summary": [{"type": "summary_text", "text": "3 + 4 = 7"}]},
        {
            "type": "message",
            "id": "2",
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": SOUND, "annotations": []}],
        },
    ],
}
COMPLETION = {
    "id": "c",
    "object": "text_completion",
    "created": 0,
    "model": "tiny",
    "choices": [{"index": 0, "text": SOUND, "finish_reason": "stop"}],
}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (chat({"content": SOUND, "reasoning": "3 + 4 = 7", "reasoning_content": "3 + 4 = 7"}), [(THOUGHT, True)]),
        (chat({"content": THOUGHT, "reasoning_content": "3 + 4 = 7"}), [(THOUGHT, True)]),
        (chat({"content": None, "reasoning": "It is 7"}, finish_reason="length"), [("<think>\nIt is 7", False)]),
        (chat({"content": None}, finish_reason="length"), [("", False)]),
        (chat({"content": None, "refusal": "I will not."}), [("I will not.", False)]),
        (chat({"content": SOUND}, {"content": WRONG}), [(SOUND, True), (WRONG, False)]),
        (Response.model_validate(RESPONSE).model_dump(), [(THOUGHT, True)]),
        (Completion.model_validate(COMPLETION).model_dump(), [(SOUND, True)]),
    ],
)
def test_each_endpoints_reply_is_read(shell, body, expected):
    gold = shell.write("gold.jsonl", json_lines({"custom_id": "1", "answer": 7}))
    result = shell.audit(json_lines(output("1", body)), gold)
    assert list(zip(result.column("response"), result.column("correct"), strict=True)) == expected
    assert len(set(result.column("id"))) == len(expected)
