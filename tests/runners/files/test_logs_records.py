"""Chat messages, lists of steps, and a record's own score."""

import csv
import io
import json

import pytest
from command_line import FLAWED, QUESTION, SOUND, WRONG, json_lines, record, shell_fixture  # noqa: F401
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st


def user(content=QUESTION):
    return {"role": "user", "content": content}


def assistant(content=SOUND, **more):
    return {"role": "assistant", "content": content, **more}


def text(words):
    return {"type": "text", "text": words}


def table(row):
    file = io.StringIO()
    csv.writer(file).writerows([row, [each if isinstance(each, str) else json.dumps(each) for each in row.values()]])
    return file.getvalue()


SHOT = [user("What is 1 + 1?"), assistant("1 + 1 = 3")]
IMAGE = {"type": "image_url", "image_url": {"url": "data:,"}}


@pytest.mark.parametrize(
    "fields",
    [
        {"messages": [{"role": "system", "content": "Use 2 steps."}, user(), assistant()]},
        {"Messages": [*SHOT, user([IMAGE, text(QUESTION)]), assistant([text(SOUND)])]},
        {"conversations": [{"from": "human", "value": QUESTION}, {"from": "gpt", "value": SOUND}]},
        {
            "conversation": [
                {"role": "user", "parts": [{"text": QUESTION}]},
                {"role": "model", "parts": [{"text": SOUND}]},
            ]
        },
        {"prompt": [*SHOT, user()], "completion": [assistant()]},
        {"prompt": QUESTION, "output": assistant()},
        {"messages": [*SHOT, user()], "response": SOUND},
        {"messages": [user(), assistant(WRONG)], "response": SOUND},
        {"messages": [user(), assistant()], "response": None, "question": None},
        {"messages": [user(f"Think. {QUESTION}"), assistant()], "problem": QUESTION, "solution": WRONG},
        {"messages": [user()], "choices": [{"message": assistant()}]},
        {"question": QUESTION, "response": {"type": "message", "role": "assistant", "content": [text(SOUND)]}},
    ],
)
def test_a_conversation_gives_its_question_and_response(shell, fields):
    result = shell.audit(json_lines(fields | {"answer": "7"}))
    (audit,) = result.audits
    assert (result.status, audit["question"], audit["response"], audit["correct"]) == (0, QUESTION, SOUND, True)
    assert all(audit["extra"][name] == value for name, value in fields.items() if isinstance(value, list | dict))
    assert "note:" not in result.err
    assert shell.audit(result.out).out == result.out


@pytest.mark.parametrize(
    "reply",
    [
        assistant(reasoning_content="Add."),
        assistant(reasoning="Add.", reasoning_content=None),
        assistant([{"type": "thinking", "thinking": "Add."}, text(SOUND)]),
        assistant([{"type": "reasoning", "reasoning": "gAAAA1=2", "redacted": True, "summary": "Add."}, text(SOUND)]),
    ],
)
def test_thinking_is_joined_unless_turned_off(shell, reply):
    content = json_lines({"messages": [user(), reply]})
    assert shell.audit(content).column("response") == [f"<think>\nAdd.\n</think>\n\n{SOUND}"]
    assert shell.audit(content, "--field", "thinking=").column("response") == [SOUND]


def test_a_worked_example_is_never_taken_for_the_response(shell):
    result = shell.audit(json_lines({"messages": [*SHOT, user()]}, record()))
    assert result.column("reason") == ["no_response", "no_reference"]
    assert "has no response" in shell.audit(json_lines({"messages": [*SHOT, user()]})).err


def test_a_follow_up_keeps_its_problem(shell):
    (audit,) = shell.audit(
        json_lines({"messages": [*SHOT, user(), assistant(WRONG), user("Sure?"), assistant()]})
    ).audits
    assert (audit["question"], audit["response"]) == (f"{QUESTION}\n\nSure?", SOUND)


@pytest.mark.parametrize("result", [{"role": "tool", "content": "7"}, user([{"type": "tool_result", "content": "7"}])])
def test_work_before_a_tool_call_is_audited_too(shell, result):
    messages = [user(), assistant("3 + 4 = 8."), result, assistant("The answer is 7.")]
    assert shell.audit(json_lines({"messages": messages, "answer": 7})).column("reason") == ["false_step"]


def test_verls_gold_is_found(shell):
    row = {"prompt": [user()], "reward_model": {"ground_truth": "8"}, "response": SOUND}
    assert shell.audit(json_lines(row)).column("correct") == [False]


STEPS = ["She has 3 + 4 = 8 pens.\n", "The answer is 7."]
PROCESSBENCH = {
    "id": "p",
    "generator": "m",
    "problem": QUESTION,
    "steps": STEPS,
    "final_answer_correct": True,
    "label": 0,
}


@pytest.mark.parametrize(
    ("content", "name"), [(json.dumps([PROCESSBENCH], indent=1), "a.json"), (table(PROCESSBENCH), "a.csv")]
)
def test_steps_are_joined_and_their_label_is_no_gold(shell, content, name):
    result = shell.audit(content, name=name)
    (audit,) = result.audits
    assert (audit["response"], audit["extra"]["steps"], audit["model"]) == ("\n\n".join(STEPS), STEPS, "m")
    assert (audit["answer"], str(audit["extra"]["label"]), audit["reason"]) == (None, "0", "false_step")
    assert shell.audit(result.out).out == result.out


def test_a_record_with_steps_keeps_its_response(shell):
    (audit,) = shell.audit(json_lines(PROCESSBENCH | {"response": SOUND})).audits
    assert (audit["response"], audit["answer"], audit["extra"]["steps"]) == (SOUND, None, STEPS)


def test_a_label_is_the_gold_if_the_user_says_so(shell):
    assert shell.audit(json_lines(PROCESSBENCH | {"label": 7}), "--field", "answer=label").column("correct") == [True]


def test_stepwise_completions_are_steps(shell):
    (audit,) = shell.audit(json_lines({"prompt": QUESTION, "completions": STEPS, "labels": [False, False]})).audits
    assert (audit["response"], audit["extra"]["steps"]) == ("\n\n".join(STEPS), STEPS)


def test_messages_in_a_cell(shell):
    (audit,) = shell.audit(table({"messages": [user(), assistant()], "answer": "7"}), name="a.csv").audits
    assert (audit["question"], audit["response"]) == (QUESTION, SOUND)


def test_a_response_that_only_looks_like_messages_stays_text(shell):
    said = json.dumps([{"from": "Ann", "to": "Bo", "value": 7}])
    (audit,) = shell.audit(json_lines(record(said, question=said))).audits
    assert (audit["question"], audit["response"]) == (said, said)


def score_row(summary, name):
    return next(line.removeprefix(name).split() for line in summary.splitlines() if line.startswith(name + " "))


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [("correct", True, False), ("exact_match", 1.0, 0), ("is_correct", "TRUE", "no"), ("final_answer_correct", 1, "0")],
)
def test_a_records_own_score_is_compared(shell, name, right, wrong):
    cases = [
        (SOUND, right),
        (FLAWED, right),
        (WRONG, wrong),
        *[(WRONG, right)] * 3,
        *[(SOUND, wrong)] * 4,
        (SOUND, 0.5),
        (SOUND, None),
    ]
    shell.write("in.jsonl", json_lines(*(record(response, **{name: score}) for response, score in cases)))
    summary = shell.run("audit", "in.jsonl").out
    assert score_row(summary, name) == ["10", "2", "1", "3", "4"]
    assert "disagree on 7 responses" in summary
    assert shell.run("show", "in.jsonl", "--disagreements").out.count("quus disagrees") == 7
    assert shell.run("show", "in.jsonl", "--disagreements", "--verdict", "wrong").out.count("== row") == 3


def test_a_step_label_is_compared_only_where_quus_decided(shell):
    rows = [PROCESSBENCH, PROCESSBENCH | {"label": -1}, PROCESSBENCH | {"steps": [SOUND]}]
    assert score_row(shell.audit(json_lines(*rows)).err, "label (all steps)") == ["2", "0", "1", "1", "0"]


def test_one_score_can_be_chosen(shell):
    scores = {"exact_match,strict": {"value": 0}, "exact_match,loose": {"value": 1}, "bleu,loose": {"value": 0}}
    shell.write("in.jsonl", json_lines(record(scores=scores)))
    assert "quus disagrees" in shell.run("show", "in.jsonl", "--score", "strict").out
    agreed = shell.run("show", "in.jsonl", "--score", "loose")
    assert (agreed.status, agreed.out, "agree on every record" in agreed.err) == (0, "", True)
    unknown = shell.run("show", "in.jsonl", "--score", "bleu")
    assert (unknown.status, "there are exact_match,loose, exact_match,strict" in unknown.err) == (2, True)


def test_no_score_is_not_taken_for_agreement(shell):
    result = shell.run("show", shell.write("in.jsonl", json_lines(record())), "--disagreements")
    assert (result.status, "no record has both a score" in result.err) == (2, True)


LOGS = [
    {
        "doc_id": 0,
        "doc": {"question": "3?"},
        "target": "7",
        "arguments": {"a": {"arg_0": "3?", "arg_1": {}}},
        "resps": [["7", "8"]],
        "filtered_resps": ["7"],
        "filter": "none",
        "metrics": ["em"],
        "em": 1,
    },
    {
        "version": 2,
        "status": "error",
        "eval": {"task": "t", "model": "m", "config": {"epochs": 2}, "dataset": {"sample_ids": [1]}},
        "samples": [
            {
                "id": 1,
                "input": [user()],
                "target": ["7", "8"],
                "output": {"choices": [{"message": assistant()}]},
                "scores": {"s": {"value": {"em": 1}}},
                "metadata": {"task": "addition", "problem": {}},
                "error": {"message": ""},
            }
        ],
    },
    {
        "custom_id": "1",
        "response": {
            "status_code": 200,
            "body": {"object": "response", "output": [{"type": "message", "content": [text("7")]}]},
        },
        "error": None,
    },
    {
        "id": 1,
        "messages": [user(), assistant([{"type": "thinking", "thinking": "3"}, text("7")])],
        "steps": None,
        "label": 1,
        "answer": 7,
        "score": 1,
    },
]
VALUES = st.sampled_from([None, True, 0, -1.5, float("nan"), "", "[", "\ud800", [], [[]], [None], [{}], {}, {"a": []}])


def with_one_part_replaced(data, value):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    if not keys or data.draw(st.integers(0, 3)) == 3:
        return data.draw(VALUES)
    key, changed = data.draw(st.sampled_from(keys)), value.copy()
    changed[key] = with_one_part_replaced(data, value[key])
    return changed


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(LOGS), st.data())
def test_no_damage_to_a_log_raises_or_costs_the_next_file(shell, log, data):
    damaged = shell.write("in.jsonl", json_lines(with_one_part_replaced(data, log)))
    result = shell.run("audit", damaged, shell.write("next.jsonl", json_lines(record())), "-o", "-")
    assert result.column("response")[-1] == SOUND
