"""Thinking, reply, a repeated prompt and run-on, as real chat templates write them."""

import json

import pytest
from quus.verifier import Audit, audit

NUTS = {"question": "Al has 6 bags of 4 nuts and eats 9. How many are left?", "answer": "6*4=24\n24-9=15\n#### 15"}
WORK = "6 * 4 = 24. 24 - 9 = 15. The answer is 15."
TEMPLATES = [
    "<think>\nTHOUGHT\n</think>\n\nREPLY<|im_end|>",
    "THOUGHT\n</think>\nREPLY<｜end▁of▁sentence｜>",
    "[THINK]THOUGHT[/THINK]REPLY</s>",
    "<|channel|>analysis<|message|>THOUGHT<|end|><|start|>assistant<|channel|>final<|message|>REPLY<|return|>",
    "<|start|>assistant<|channel|>analysis<|message|>THOUGHT<|end|><|start|>assistant<|channel|>final<|message|>REPLY",
    "analysisTHOUGHTassistantfinalREPLY",
    "<|channel>thought\nTHOUGHT\n<channel|>REPLY<turn|>\n",
    "<|content_thinking|>THOUGHT<|end_message|><|message_model|><|content_text|>REPLY<|end_message|>",
    " to=self<|message|>THOUGHT<|eom|><|start|>assistant to=user<|message|>REPLY<|eot|>",
    " to=selfTHOUGHTassistant to=userREPLY",
    "<|START_THINKING|>THOUGHT<|END_THINKING|><|START_RESPONSE|>REPLY<|END_RESPONSE|>",
    "<seed:think>THOUGHT</seed:think>REPLY",
    "◁think▷THOUGHT◁/think▷REPLY",
]


def kinds(result):
    return [each.kind for each in result.set_aside]


@pytest.mark.parametrize("template", TEMPLATES)
def test_the_reply_is_graded_and_the_thinking_is_set_aside(template):
    wrong = audit(template.replace("THOUGHT", WORK).replace("REPLY", "The answer is 16."), **NUTS)
    assert (wrong.reason, wrong.stated) == ("wrong_answer", "16")
    response = template.replace("THOUGHT", "6 * 4 = 25, so it is 16.").replace("REPLY", WORK)
    right = audit(response, **NUTS)
    assert (right.verdict, kinds(right)) == ("verified", ["thinking"])
    assert "6 * 4 = 25" in response[right.set_aside[0].start : right.set_aside[0].end]
    both = audit(response, **NUTS, thinking=True)
    assert (both.reason, kinds(both)) == ("false_step", [])


@pytest.mark.parametrize("template", [each for each in TEMPLATES if not each.startswith("THOUGHT")])
def test_thinking_that_never_closes_is_truncated(template):
    assert audit(template.partition("THOUGHT")[0] + WORK, **NUTS).reason == "truncated"


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("<｜Assistant｜><think>\n", "truncated"),
        ("<|im_end|>\n<|im_start|>assistant\n<think>", "truncated"),
        ("<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n", None),
        (" Put your reasoning in <think>", None),
    ],
)
def test_a_prompt_may_open_the_thinking(ending, reason):
    record = NUTS | {"question": NUTS["question"] + ending}
    assert audit(WORK, **record).reason == reason
    assert audit(f"Easy.</think>{WORK}", **record).verdict == "verified"


@pytest.mark.parametrize("task", [{}, {"problem": {"a": 24, "b": 9}}])
def test_where_only_the_answer_follows_it_the_thinking_is_the_work(task):
    result = audit("<think>4 + 9 = 14.</think>The answer is 33.", answer=33, **task)
    assert (result.reason, kinds(result)) == ("false_step", [])


@pytest.mark.parametrize(
    "response", [f"Analysis: {WORK}", f"analysis of the bags: {WORK}", f"<answer>15</answer><think>{WORK}</think>"]
)
def test_a_reply_that_only_looks_like_thinking_is_graded(response):
    assert audit(response, **NUTS).correct is True


def test_a_repeated_prompt_is_no_part_of_the_response():
    prompt = f"Q: 2+3? A: 2+3=6. The answer is 6.\nQ: {NUTS['question']}\nA:"
    result = audit(f"{prompt} {WORK}\nQ: And 1+1? A: 3", question=prompt, answer=15)
    assert (result.correct, kinds(result)) == (True, ["prompt", "run_on"])
    assert {step.status for step in result.steps} == {"proved"}
    assert audit("12 * 4 = 47", question="12 * 4 =", answer=47).reason == "false_step"


@pytest.mark.parametrize("lead", ["#### Setup\n", "The answer is found below.\n\n", "The answer is 15.\n"])
def test_a_restated_question_is_not_run_on(lead):
    result = audit(f"{lead}**Question:** {NUTS['question']}\n\n{WORK}", **NUTS)
    assert (result.verdict, kinds(result)) == ("verified", [])


def test_what_was_set_aside_is_stored_and_older_audits_have_none():
    result = audit(f"<think>Hm.</think>{WORK}<|im_end|>more", **NUTS)
    data = json.loads(json.dumps(result.to_dict()))
    assert Audit.from_dict(data) == result
    del data["set_aside"]
    assert Audit.from_dict(data).set_aside == ()


@pytest.mark.parametrize(
    ("finish_reason", "verdict", "reason"),
    [
        *((each, "verified", None) for each in ("stop", "end_turn", "STOP", "eos_token", {"type": "stop"}, None, "")),
        *(
            (each, "wrong", "truncated")
            for each in (
                "FinishReason.MAX_TOKENS",
                {"type": "length"},
                "model_context_window_exceeded",
                "max_new_tokens",
            )
        ),
        *(
            (each, "invalid", "interrupted")
            for each in ("abort", "content_filter", "error", "SAFETY", {"type": "abort"})
        ),
    ],
)
def test_a_token_limit_is_the_model_s_failure_and_an_abort_is_not(finish_reason, verdict, reason):
    result = audit(WORK, **NUTS, finish_reason=finish_reason)
    assert (result.verdict, result.reason) == (verdict, reason)
