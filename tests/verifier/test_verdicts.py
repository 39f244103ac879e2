"""From steps and answer to a verdict, and the audit's stored form."""

import gc
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from marking import statuses
from quus.verifier import Audit, Step, audit

QUESTION = "A shop has 14 boxes of 23 pens and sells 57 pens. How many pens are left?"
SOUND = "14 * 23 = 322\n322 - 57 = 265\nThe answer is 265."
SLIP = "14 * 23 = 332\n332 - 67 = 265\nThe answer is 265."
UNREAD = "Also $\\oint_C z\\,dz = 9$.\n"

VARIED = [
    SOUND,
    SLIP,
    UNREAD + SOUND,
    "",
    "6 * 7 = 48. Oops, 6 * 7 = 42.",
    "Expanding, (a - b)^2 = a^2 - b^2.",
    "-3x < 12\nDivide by -3: x < -4",
    "x^2 + y^2 = 0, so xy = 0.",
    r"\sin^2 x + \cos^2 x = 1 and \sqrt{7} \approx 2.646",
    '{"steps": "6 \\u00d7 7 = 48 🍎", "answer": 48}',
]


@pytest.mark.parametrize(
    ("response", "gold", "correct", "verdict", "reason"),
    [
        (SOUND, "265", True, "consistent", "no_reference"),
        (SLIP, "265", True, "unverified", "false_step"),
        (UNREAD + SOUND, "265", True, "unverified", "undecided"),
        ("The answer is 265.", "265", True, "unverified", "incomplete"),
        (UNREAD + SLIP, "265", True, "unverified", "false_step"),
        (UNREAD + "The answer is 265.", "265", True, "unverified", "undecided"),
        (SOUND, "266", False, "wrong", "wrong_answer"),
        (SLIP, "266", False, "wrong", "wrong_answer"),
        (SOUND, None, None, "consistent", "no_reference"),
        (SLIP, None, None, "unverified", "false_step"),
        ("", None, None, "unverified", "incomplete"),
    ],
)
def test_verdict(response, gold, correct, verdict, reason):
    result = audit(response, question=QUESTION, answer=gold)
    assert (result.correct, result.verdict, result.reason) == (correct, verdict, reason)


def test_the_steps_of_a_wrong_or_truncated_response_are_still_checked():
    assert statuses(SLIP, answer="1") == statuses(SLIP, answer="265", finish_reason="length") == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("question", "response", "gold"),
    [
        (QUESTION, "14 * 23 - 57 = 322 - 57 = 265\n#### 265", "265"),
        (QUESTION, "Pens = 14 × 23 = 322\nLeft = Pens - 57 = 322 - 57 = 265\nSo 265 pens are left.", "265"),
        (QUESTION, "14 times 23 is 322. 322 minus 57 is 265. So 265 pens are left.", "265"),
        (QUESTION, "He has 14*23 = <<14*23=322>>322 pens.\nThen 322-57 = <<322-57=265>>265.\n#### 265", "265"),
        ("How many minutes are in three hours?", "3 * 60 = 180. The answer is 180.", "180"),
        ("A $80 coat is 15% off. What does it cost?", "0.15 * 80 = 12\n80 - 12 = 68\nIt costs $68.", "68"),
        ("Solve 5x + 4 = 39.", "5x + 4 = 39\n5x = 35\nx = 7\nThe answer is 7.", "7"),
        ("Compute 17 * 6 + 19.", "17 * 6 = 102\n102 + 19 = 121\nThe answer is 121.", "121"),
        ("Expand (x + 3)(x + 4).", "(x + 3)(x + 4) = x(x + 4) + 3(x + 4) = x^2 + 7x + 12", "x^2 + 7x + 12"),
    ],
)
def test_steps_that_lead_to_the_answer(question, response, gold):
    result = audit(response, question=question, answer=gold)
    states_its_own_reference = question.startswith(("Solve", "Compute", "Expand"))
    assert (result.verdict, result.unmet) == ("verified" if states_its_own_reference else "consistent", ())


@pytest.mark.parametrize(
    ("question", "response", "gold"),
    [
        *(
            (QUESTION, f"{work}\nThe answer is 265.", "265")
            for work in [
                "",
                "I multiplied and then subtracted.",
                "A shop has 14 boxes of 23 pens and sells 57 pens.",
                "265 = 265",
                "x = 265",
                "1 + 1 = 2",
                "14 * 23 = 322",
                "14 + 23 = 37 and 57 - 14 = 43",
                "264 + 1 = 265",
                "265 * 1 = 265",
                "265 + 0 = 265",
                "530 / 2 = 265",
                "265 + 57 - 57 = 265",
                "14 * 23 = 322\n200 + 65 = 265",
                "x = 265\nx + 14 = 279\nx = 279 - 14 = 265",
                "265 > 57",
                "14 * 23 ≠ 265",
                "14 * 23 > 265",
                "14 * 23 = 265, which is false.",
            ]
        ),
        ("Compute 17 * 6 + 19.", "17 * 6 + 19 = 121. The answer is 121.", "121"),
        ("Compute 17 * 6 + 19.", "17 × 6 + 19 = 121\n1 + 1 = 2\nThe answer is 121.", "121"),
        ("Solve 5x + 4 = 39.", "5x + 4 = 39. The answer is 7.", "7"),
        ("Solve 5x + 4 = 39.", "x = 7. The answer is 7.", "7"),
        ("Is 391 a prime?", "1 + 1 = 2. So the answer is no.", "no"),
    ],
)
def test_true_steps_that_do_not_lead_to_the_answer_are_incomplete(question, response, gold):
    result = audit(response, question=question, answer=gold)
    assert (result.correct, result.verdict, result.reason) == (True, "unverified", "incomplete")
    assert result.unmet


@pytest.mark.parametrize(
    "slip",
    [
        "14 * 23 = 332 (approximately)",
        "14 * 23 = about 500",
        "14 * 23 → 332",
        "14 * 23: 332",
        "14 x 23 comes to 332",
        "14 boxes of 23 pens = 332 pens",
        "332 = 14 * 23",
        "14 * 23 = 322 = 332",
        "14 * 23 = -322",
        "14 * 23 = 322.5",
        "14 * 23 = 3 2 2 0",
        "14 * 23 = 32,2",
        "14 * 23 = 322%",
        "14 * 23 = three hundred thirty-two",
        "fourteen times twenty-three is three hundred",
        "１４ × ２３ ＝ ３３２",
        "Half of 14 is 8.",
        "Twice 23 is 48.",
        "14 more than 23 is 38.",
        "14 less than 23 is 8.",
        "10% of 57 is 6.7.",
        "The average of 14 and 23 is 20.",
        "Adding 14 to 23 gives 38.",
        "Step 1 (14 * 23 = 332) is done.",
        "[14 * 23 = 332]",
        "14*23=332pens",
        "_14 * 23 = 332_",
        "<b>14 * 23 = 332</b>",
        "```python\n14 * 23 == 332\n```",
        r"\boxed{14 \times 23 = 332}",
        r"14 \times 23 = \mathbf{332}",
        r"14 \times 23 \stackrel{!}{=} 332",
        r"\underbrace{14 \times 23}_{332}",
        r"\text{14 * 23 = 332}",
        r"\frac{14}{23} = \frac{7}{11}",
        "Total for 14 boxes: 23 + 23 = 56",
        "Pens = 14 * 23\nPens = 332",
        "p = 14 * 23\np = 332",
        "14 * 23 =\n332",
        "14 *\n23 = 332",
        "23 < 14",
        "14 = 23",
        "14 < 23 < 20",
        "14/0 = 0",
    ],
)
def test_one_false_claim_among_sound_steps_is_never_consistent(slip):
    result = audit(f"{slip}\n\n{SOUND}", question=QUESTION, answer="265")
    assert result.correct is True
    assert result.reason in ("false_step", "undecided")


@pytest.mark.parametrize(
    "remark",
    [
        "Step 1 - 2 things are needed.",
        "It is open 9-5, 24/7.",
        "On 3/4/2021 it sold 57 pens.",
        "Call 555-0123 for 2 boxes.",
        "Boxes 1-14 hold 23 pens each.",
        "- 14 boxes\n- 23 pens\n- 57 sold",
        "1. 14 boxes\n2. 23 pens\n---\n3. 57 sold",
        "| Box | Pens |\n|---|---|\n| 1 | 23 |\n| 2 | 23 |",
        "| Item | Price each |\n|---|---|\n| Pen | 2 |\n| Box | 3 |\n| Total | - |",
        "1 box = 23 pens",
        "Pens in 2 boxes = 46",
        "Each of the 14 boxes - 23 pens in each - is full.",
        "14 - that is 10 + 4 = 14 - boxes",
        "Check: 265 + 57 = 322 = 14 * 23",
        "14 * 23 = 14 * 20 + 14 * 3 = 280 + 42 = 322",
        "23 * 4: 3 * 4 = 12, write 2 and carry 1; 2 * 4 + 1 = 9.",
        "14 + 23 = 37. 57 - 37 = 20.",
        "10 + 4 = 14,20 + 3 = 23",
        "14 * 23 = 322 - this is the stock.",
        "14 * 23 = 322 (1)",
        "(1) 14 * 23 = 322",
        "a) 14 * 23 = 322",
        "57/322 = 0.177 = 17.7%",
        "1.5 million + 500,000 = 2 million",
        "$2 + 50 cents = $2.50",
        "2 dozen - 1 = 23",
        "3,5 + 1,5 = 5",
        "A common mistake is to write 14 * 23 = 332, which is wrong.",
    ],
)
def test_a_harmless_remark_among_sound_steps_is_never_a_false_step(remark):
    result = audit(f"{remark}\n\n{SOUND}", question=QUESTION, answer="265")
    assert result.correct is True
    assert result.reason != "false_step"


def test_a_problem_that_is_a_string_is_the_question():
    assert audit(SOUND, problem=QUESTION).verdict == "consistent"
    assert audit("200 + 65 = 265", problem=QUESTION).reason == "incomplete"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"response": None}, "no_response"),
        ({"response": 42}, "no_response"),
        ({"response": b"42"}, "no_response"),
        ({"task": "alchemy"}, "unknown_task"),
        ({"question": ["a", "b"]}, "bad_question"),
        ({"answer": {"value": 1}}, "bad_answer"),
        ({"answer": float("nan")}, "bad_answer"),
        ({"answer": float("inf")}, "bad_answer"),
        ({"answer": "Some work.\n####"}, "bad_answer"),
    ],
)
def test_an_unusable_record_is_invalid_and_names_the_cause(fields, reason):
    result = audit(**{"response": SOUND, "answer": "265", **fields})
    assert (result.verdict, result.reason, result.correct, result.steps) == ("invalid", reason, None, ())


def test_an_audit_keeps_its_input_and_its_options():
    given = {"question": QUESTION, "answer": 265, "id": 7, "model": "m", "finish_reason": "stop", "task": "math"}
    data = audit(SOUND, **given, extra={"correct": False, "steps": 3}, strict=True).to_dict()
    assert {name: data[name] for name in given} == given
    assert (data["response"], data["extra"], data["correct"]) == (SOUND, {"correct": False, "steps": 3}, True)
    assert (data["format"], data["stated"]) == (1, "265")
    assert data["checker"]["options"] == {"thinking": False, "strict": True}


def test_a_stored_step_has_no_empty_fields():
    assert Step(0, 5, "proved", "identity").to_dict() == {"start": 0, "end": 5, "status": "proved", "rule": "identity"}


@pytest.mark.parametrize("response", [*VARIED, None])
def test_an_audit_survives_json(response):
    result = audit(response, question=QUESTION, answer="265", extra={"seed": [1]})
    assert Audit.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@pytest.mark.parametrize("name", ["format", "response", "checker", "verdict", "reason", "unmet", "steps"])
def test_an_audit_that_lacks_a_field_is_refused(name):
    data = audit(SLIP).to_dict()
    del data[name]
    with pytest.raises(ValueError, match=name):
        Audit.from_dict(data)


@pytest.mark.parametrize(
    "damage",
    [
        {"format": 2},
        {"format": "1"},
        {"verdict": "splendid"},
        {"verdict": None},
        {"correct": "yes"},
        {"unmet": None},
        {"steps": None},
        {"steps": "proved"},
        {"steps": [None]},
        {"steps": [{"start": 0, "end": 1, "status": "proved"}]},
        {"steps": [{"start": 0, "end": 1, "status": "plausible", "rule": "arithmetic"}]},
        {"steps": [{"start": "0", "end": 1, "status": "proved", "rule": "arithmetic"}]},
        {"steps": [{"start": -1, "end": 1, "status": "proved", "rule": "arithmetic"}]},
        {"steps": [{"start": 2, "end": 1, "status": "proved", "rule": "arithmetic"}]},
        {"response": "short"},
    ],
)
def test_a_damaged_audit_is_refused(damage):
    with pytest.raises(ValueError, match=r"audit|verdict|step|correct"):
        Audit.from_dict(audit(SLIP).to_dict() | damage)


def test_audits_are_the_same_in_any_thread_and_order():
    alone = [audit(response) for response in VARIED]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(audit, VARIED[::-1] * 8)) == alone[::-1] * 8


@pytest.mark.parametrize(
    ("response", "answer", "reason"),
    [
        ("I am sorry, but I cannot help with that.", "20", "no_answer"),
        ("First count the pens. Then add them up.", "20", "no_answer"),
        ("She has twelve.", "20", "wrong_answer"),
        ("The answer is unknown.", "20", "wrong_answer"),
        ("The tallest is Omar.", "Maria", "wrong_answer"),
    ],
)
def test_prose_with_no_value_is_no_answer_to_a_question_about_one(response, answer, reason):
    assert audit(response, answer=answer).reason == reason


@pytest.mark.parametrize(
    ("question", "verdict"),
    [
        ("Bo has zero fewer figs than Al. Al has 12 figs. How many has Bo?", "consistent"),
        ("Bo has 3 bags of 4 figs. Al has 12 figs. How many has Bo?", "unverified"),
    ],
)
def test_taking_away_nothing_is_work_only_where_the_story_does(question, verdict):
    assert audit("12 - 0 = 12. The answer is 12.", question=question, answer=12).verdict == verdict


@pytest.mark.parametrize(("examples", "verdict"), [(1, "consistent"), (2, "unverified")])
def test_the_numbers_of_solved_examples_are_no_givens(examples, verdict):
    prompt = "Q: Al has 83 figs and eats 59. How many are left?\nA: 83 - 59 = 24.\n\n" * examples
    prompt += "Q: Bo has 11 figs and finds 13. How many has he?\nA:"
    assert audit("83 - 59 = 24. The answer is 24.", question=prompt, answer=24).verdict == verdict
    sound = audit("11 + 13 = 24. The answer is 24.", question=prompt, answer="11 + 13 = 24\n#### 24")
    spans = [span for letter in sound.lifting.quantities.values() for span in letter.spans]
    assert (sound.verdict, [prompt[start:end] for start, end in spans]) == ("verified", ["11", "13"])


@pytest.mark.parametrize(
    ("response", "finish_reason", "statuses"),
    [
        ("3 + 4 = 8. 12 * 4 = 4", "length", ["refuted", "undecided"]),
        ("3 + 4 = 7. 9 / 2 = 4.", "length", ["proved", "undecided"]),
        ("12 * 4 = 4 pens, and so", "length", ["refuted"]),
        ("12 * 4 = 4", "stop", ["refuted"]),
    ],
)
def test_a_claim_that_the_token_limit_cut_short_is_not_refuted(response, finish_reason, statuses):
    assert [step.status for step in audit(response, answer=48, finish_reason=finish_reason).steps] == statuses


def test_an_audit_does_not_depend_on_the_order_of_a_set():
    """Two names bear on the last step, and only one of them has had another value."""
    response = "b = 1\n\nb = 2\n\nWe have a = 7 + 1 = 8.\nSo a * b * (unit price) = 9 * 2 * 5"
    code = f"from quus.verifier import audit; print([audit(each).steps for each in {[response, *VARIED[:7]]!r}])"

    def audits(seed):
        return subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed})

    assert len(set(map(audits, "1234"))) == 1


@pytest.mark.parametrize("switch", [gc.enable, gc.disable])
def test_an_audit_leaves_the_garbage_collector_as_it_was(switch):
    switch()
    try:
        assert [audit(each).verdict == "invalid" for each in (SOUND, None)] == [False, True]
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()
