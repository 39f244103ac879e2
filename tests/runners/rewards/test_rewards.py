"""The reward's ranking, and the forms in which trainers call it."""

import importlib
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quus.generators import generate
from quus.runners.rewards import Reward, compute_score, reward

STORY = "Mia packs 14 boxes of 23 rolls, and 37 rolls are eaten. How many are left?"
WORK = "14 * 23 = 322\n322 - 37 = 285"
SOLUTION = f"{WORK}\n#### 285"
ANSWER = "The answer is 285."
SOUND = f"{WORK}\n{ANSWER}"
SLIP = "14 * 23 = 312"


def paid(completion, reward=reward, prompt=STORY, **columns):
    columns = columns or {"answer": SOLUTION}
    (score,) = reward(prompts=[prompt], completions=[completion], **{name: [cell] for name, cell in columns.items()})
    return score


def test_a_right_answer_is_paid_for_and_only_a_proof_earns_more():
    assert [paid(SOUND), paid(SOUND, answer="285"), paid(ANSWER), paid("The answer is 284.")] == [1, 0.5, 0.5, 0]
    assert paid(r"\int_0^1 570x dx = 285. The answer is 285.", answer="285") == 0.5


def test_the_middle_rung_is_a_choice():
    laddered = Reward(unverified=0.2)
    assert [paid(SOUND, laddered), paid(SOUND, laddered, answer="285"), paid(ANSWER, laddered)] == [1, 0.5, 0.2]
    assert paid(ANSWER, Reward(consistent=0.2)) == 0.2


@pytest.mark.parametrize(
    "prompt",
    [
        f"<｜User｜>{STORY}<｜Assistant｜><think>\n",
        [{"role": "user", "content": STORY}, {"role": "assistant", "content": "<think>"}],
    ],
)
def test_thinking_that_the_prompt_opened_must_close(prompt):
    row = {"prompt": prompt, "question": STORY, "answer": SOLUTION}
    assert [paid(SOUND, **row), paid(f"{WORK}</think>{ANSWER}", **row)] == [0, 1]


@pytest.mark.parametrize(
    "completion",
    [
        f"{SLIP}\n322 - 37 = 285\n{ANSWER}",
        f"14 ⊛ 23 = 312\n322 - 37 = 285\n{ANSWER}",
        f"That makes 322.\n322 - 37 = 285\n{ANSWER}",
        f"<think>{SLIP}</think>\n{SOUND}",
        f"{SLIP}. Wait, that is wrong.\n{SOUND}",
        f"{SOUND}\n\nQuestion: and again?\n{SLIP}",
        f"{SOUND}<|im_end|>The answer is 284.",
        f"285 + 14 = 299\n299 - 14 = 285\n{ANSWER}",
    ],
)
def test_false_hidden_and_missing_work_all_earn_the_same(completion):
    assert paid(completion) == paid(ANSWER)


def test_an_end_of_turn_token_costs_nothing():
    assert paid(f"{SOUND}<|im_end|><|endoftext|>") == 1


def test_the_options():
    lenient = Reward(consistent=0.9, unverified=0.8, thinking=False)
    assert [paid(SOUND, lenient, answer=285), paid(ANSWER, lenient)] == [0.9, 0.8]
    assert paid(f"<think>{SLIP}</think>\n{SOUND}", lenient) == 1
    assert paid(SOUND, Reward(columns={"answer": "label"}), label=SOLUTION, answer="no") == 1


@pytest.mark.parametrize("options", [{"unverified": 0.6}, {"consistent": 2}, {"columns": {"gold": "label"}}])
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=r"unverified <= consistent|its keys are"):
        Reward(**options)


@pytest.mark.parametrize(
    ("completion", "score"),
    [
        ([{"role": "assistant", "content": SOUND}], 1),
        ([{"content": SOUND}], 1),
        ([{"role": "assistant", "content": [{"type": "text", "text": WORK}, {"type": "text", "text": ANSWER}]}], 1),
        ([{"role": "assistant", "content": ANSWER, "reasoning_content": WORK}], 1),
        ([{"role": "assistant", "content": SOUND, "thinking": SLIP}], 0.5),
        ([{"role": "assistant", "content": f"</think>{SOUND}", "reasoning_content": SLIP}], 0.5),
        ([{"role": "assistant", "content": None, "reasoning_content": SOUND}], 0),
        ([{"content": None, "tool_calls": []}, {"role": "tool", "content": WORK}, {"content": ANSWER}], 0.5),
        ([], 0),
        (None, 0),
    ],
)
def test_a_completion_may_be_messages(completion, score):
    assert paid(completion) == score


def test_the_question_is_the_last_turn_or_its_own_column():
    example = [{"role": "user", "content": "What is 5 + 6 + 8?"}, {"role": "assistant", "content": "19"}]
    chat = [*example, {"role": "user", "content": [{"type": "text", "text": STORY}]}]
    assert paid(SOUND, prompt=chat, answer="285") == 0.5
    for column in ("question", "problem"):
        assert paid(SOUND, prompt=f"5 + 6 + 8 = 19\n{STORY}", answer="285", **{column: STORY}) == 0.5


@pytest.mark.parametrize(
    ("columns", "score"),
    [
        ({"solution": SOLUTION}, 1),
        ({"Ground Truth": numpy.int64(285)}, 0.5),
        ({"answer": 285.0, "solution": SOLUTION}, 1),
        ({"answer": "285", "task": "gsm8k", "problem": float("nan")}, 0.5),
        ({"problem": {"formula": "14*23 - 37", "values": None}, "answer": None}, 1),
    ],
)
def test_the_gold_is_found_by_its_usual_names(columns, score):
    assert paid(SOUND, **columns) == score


@pytest.mark.parametrize("stored", [json.dumps, dict])
def test_formal_problems_of_several_tasks_in_one_arrow_column(stored):
    instances = [
        generate(task, 2, index=index) for task in ("addition", "composition", "recursion") for index in (0, 1)
    ]
    instances += [generate("collinearity", 16, index=index, sparse=True) for index in (0, 1)]
    problems = pyarrow.array([stored(each.problem) for each in instances]).to_pylist()
    columns = {"prompts": [each.question for each in instances], "problem": problems}
    assert reward(completions=[each.worked() for each in instances], **columns) == [1] * 8
    assert reward(completions=[each.answer for each in instances], **columns) == [0.5] * 8


def test_the_response_does_not_choose_the_task():
    problem = {"points": [["0", "0"], ["1", "1"], ["2", "2"]]}
    with pytest.warns(UserWarning, match="needs its task"):
        assert paid("They are not on the unit circle. No.", prompt="Well?", problem=problem) == 0


@pytest.mark.parametrize(
    ("options", "columns", "message"),
    [
        ({}, {"label": ["285"]}, "no gold answer.* has the columns label, prompt"),
        ({}, {"problem": [STORY]}, "no gold answer"),
        ({"columns": {"answer": "lable"}}, {"label": ["285"]}, "no column 'lable'"),
        ({}, {"answer": "285"}, "`answer` must be a list"),
    ],
)
def test_a_data_set_that_cannot_be_graded_stops_the_run(options, columns, message):
    with pytest.raises(ValueError, match=message):
        Reward(**options)(prompts=[STORY], completions=[SOUND], **columns)


def test_one_bad_row_warns_and_a_batch_of_them_stops_the_run():
    batch = {"prompts": [STORY, "What is 1 + 2?"], "completions": [SOUND, "3"]}
    with pytest.warns(UserWarning, match="no gold answer, for the question 'What is 1"):
        assert reward(**batch, answer=[SOLUTION, ""]) == [1, 0]
    with pytest.raises(ValueError, match="no row of this batch"):
        reward(**batch, answer=[None, None])


@settings(max_examples=60)
@given(st.lists(st.text(max_size=8) | st.sampled_from([*SOUND.split(), "\ud800", "\0", "<think>", "\\boxed{", '{"'])))
def test_any_text_gets_a_number(pieces):
    text = " ".join(pieces)
    assert paid(text) == paid([{"role": "assistant", "content": text}]) in (0, 0.2, 0.5, 1)


def test_it_is_named_pickled_and_shared_by_threads():
    copy = pickle.loads(pickle.dumps(Reward(name="work", unverified=0.1)))
    assert copy.__name__ == "work"
    assert pickle.loads(pickle.dumps(compute_score)) is compute_score
    completions = [SOUND, ANSWER, f"x + 37 = 322\nx^2 = 81225\n{SOUND}", ""] * 10
    with ThreadPoolExecutor(8) as pool:
        threaded = list(pool.map(lambda each: paid(each, copy), completions))
    assert threaded == [paid(each, copy) for each in completions]
    assert threaded[:2] == [1, 0.1]


def test_verl_s_call():
    # As verl 0.9.1 resolves `pkg://`, and with the arguments that its reward managers pass.
    function = importlib.import_module("pkg://quus.runners.rewards".removeprefix("pkg://")).compute_score
    extra = {"split": "train", "answer": SOLUTION, "question": STORY, "num_turns": None, "rollout_reward_scores": {}}
    call = {"data_source": "openai/gsm8k", "ground_truth": "285", "extra_info": extra, "reward_router_address": "x"}
    results = [function(solution_str=each, **call, unverified=0.1) for each in (SOUND, ANSWER, "")]
    assert [(each["score"], each["acc"], each["verified_em"]) for each in results] == [
        (1, 1, 1),
        (0.1, 1, 0),
        (0, 0, 0),
    ]
    # verl stacks each key over the batch.
    assert results[0].keys() == results[2].keys()


def test_verl_with_a_formal_problem_from_pandas():
    instance = generate("unit_sphere", 2)
    points = numpy.array([numpy.array(each, dtype=object) for each in instance.problem["points"]])
    extra = {"task": "unit_sphere", "problem": {"points": points, "dimension": None}}
    assert compute_score("quus", instance.worked(), None, extra)["score"] == 1


def test_verl_without_a_question_or_a_gold():
    with pytest.warns(UserWarning, match="without the question"):
        assert compute_score("math", SOUND, "285", unverified=0.2)["score"] == 0.2
    with pytest.raises(ValueError, match="a row of math has no ground_truth"):
        compute_score("math", SOUND, None, {"question": STORY})
