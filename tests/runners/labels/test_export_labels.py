"""Which steps get a label, and where a response is cut."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quus.runners.labels.labelling import labels_of
from quus.runners.labels.parts import parts_of
from quus.runners.labels.reasons import LeftOutError
from quus.verifier import Audit, audit

STORY = {
    "question": "Al has 6 bags of 4 nuts. He eats 9 nuts and shares the rest among 5 friends. How many does each get?",
    "answer": "6*4 = 24\n24-9 = 15\n15/5 = 3\n#### 3",
}
COMPOSITION = {"problem": {"functions": {"f": "2*x + 1", "g": "x^2 - 3"}, "apply": ["f", "g"], "input": "3"}}
SOUND = ["Count the nuts first.", "6 * 4 = 24 nuts.", "24 - 9 = 15 are left.", "15 / 5 = 3.", "The answer is 3."]


def labels(steps, problem=STORY, *, lenient=False, **options):
    result = Audit.from_dict(audit("\n\n".join(steps), **problem, **options).to_dict())
    try:
        return "".join("-+"[label] for label in labels_of(result, parts_of(result, "\n\n"), lenient=lenient))
    except LeftOutError as error:
        return error.reason


def cut(response, separator=None, **options):
    return [part.text for part in parts_of(audit(response, **options), separator)]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (SOUND, "+++++"),
        ([*SOUND[:2], "24 - 9 = 20.", "20 / 5 = 4.", "The answer is 4."], "++-"),
        ([*SOUND[:2], "24 - 9 = 16.", *SOUND[3:]], "++-"),
        ([SOUND[0], "6 * 4 = 29.", "29 - 9 = 25.", "The answer is 5."], "+-"),
        (["6 + 4 = 11.", "The answer is 11."], "-"),
        (["He has 30 nuts in each bag.", "6 * 4 = 26.", "The answer is 26."], "-"),
        # An error of method, where one change would give the reference.
        ([*SOUND[:2], "24 + 9 = 33.", "33 / 5 = 6.6.", "The answer is 6.6."], "++-"),
        ([*SOUND[:2], "24 - 9 - 9 = 6.", "6 / 5 = 1.2.", "The answer is 1.2."], "++-"),
        # Another route, once it has led to one of the reference's results.
        (["24 = 6 * 4, and 24 / 5 = 4.8.", "9 / 5 = 1.8.", "4.8 - 1.8 = 2.", "The answer is 2."], "++-"),
        (["Let x be the share, so 5x + 9 = 6 * 4.", "Then 5x = 15.", "So x = 4.", "The answer is 4."], "++-"),
    ],
)
def test_labels_stop_at_the_first_error(steps, expected):
    assert labels(steps) == expected


@pytest.mark.parametrize(
    ("steps", "reason"),
    [
        # True arithmetic, but the wrong step.
        (["6 + 4 = 10 nuts.", "10 - 9 = 2.", "The answer is 2."], "unsure_prefix"),
        (["Let x be the share, so 5x - 9 = 6 * 4.", "Then 5x = 33.", "So x = 7.", "The answer is 7."], "unsure_prefix"),
        # A part of the formula that the work never completes.
        (["Each friend misses 9 / 5 = 1.8 bags.", "6 * 4 = 25.", "The answer is 25."], "unsure_prefix"),
        # The wrong turn may be in the prose.
        (["6 * 4 = 24.", "Eating them adds to the pile.", "24 + 9 = 35.", "The answer is 7."], "unsure_prefix"),
        (["The answer is 5.", "6 * 4 = 24.", "24 - 9 = 25, and 25 / 5 = 5."], "unsure_prefix"),
        (["∮ x dx = 24", "6 * 4 = 26.", "The answer is 26."], "unsure_prefix"),
        ([*SOUND[:3], "The answer is 15."], "error_not_found"),
        ([*SOUND[:4], "The answer is 4."], "error_not_found"),
        (["9 - 6 = 3.", "The answer is 3."], "other_method"),
        (["The answer is 3."], "incomplete"),
        (["6 * 4 = 28. Wait, that is wrong.", *SOUND[1:]], "retracted"),
        ([*SOUND[:4], "∮ x dx = 3", SOUND[4]], "undecided"),
    ],
)
def test_a_response_that_cannot_be_labelled_is_left_out(steps, reason):
    assert labels(steps) == reason


def test_a_strict_audit_takes_a_mended_slip_for_the_first_error():
    assert labels(["6 * 4 = 28. Wait, that is wrong.", *SOUND[1:]], strict=True) == "-"


def test_a_number_that_was_cut_off_is_no_error():
    assert labels([*SOUND[:2], "24 - 9 = 1"], finish_reason="length") == "truncated"
    assert labels([*SOUND[:2], "24 - 9 = 1.", "Then we"], finish_reason="length") == "++-"


def test_without_a_reference_only_lenient_labels_are_positive():
    bare, slipped = STORY | {"answer": "3"}, [*SOUND[:2], "24 - 9 = 20.", "The answer is 4."]
    assert [labels(SOUND, bare), labels(slipped, bare)] == ["no_reference", "unsure_prefix"]
    assert [labels(SOUND, bare, lenient=True), labels(slipped, bare, lenient=True)] == ["+++++", "++-"]
    assert labels([*SOUND[:3], "The answer is 15."], bare, lenient=True) == "error_not_found"
    assert labels(SOUND, {"question": STORY["question"]}, lenient=True) == "no_gold"


def test_a_question_that_states_its_expression_is_the_reference():
    problem = {"question": "Calculate (17 - 45) * 6 + 2.", "answer": "-166"}
    assert labels(["17 - 45 = -28", "-28 * 6 = -158", "The answer is -156."], problem) == "+-"
    assert labels(["6 + 2 = 8", "-28 * 8 = -220", "The answer is -220."], problem) == "unsure_prefix"


@pytest.mark.parametrize(
    ("steps", "problem", "expected"),
    [
        (["f(3) = 7", "g(7) = 49 - 3 = 45", "Answer: 45"], COMPOSITION, "+-"),
        (["g(3) = 6", "f(6) = 12 + 1 = 14", "Answer: 14"], COMPOSITION, "unsure_prefix"),
        (["Answer: 45", "f(3) = 7", "g(7) = 49 - 3 = 45", "Answer: 45"], COMPOSITION, "unsure_prefix"),
        (["The answer is 45 as follows.", "f(3) = 7", "g(7) = 45", "Answer: 45"], COMPOSITION, "unsure_prefix"),
        (["```python\nprint(g(g(3)))\n```", "f(3) = 7", "g(7) = 45", "Answer: 45"], COMPOSITION, "unsure_prefix"),
        (["48 - 26 = 22", "22 + 5 = 28", "Answer: 28"], {"problem": {"a": "48", "b": "26"}}, "unsure_prefix"),
        (["8 + 6 = 14, carry 1", "4 + 2 + 1 = 8", "Answer: 84"], {"problem": {"a": "48", "b": "26"}}, "+-"),
        (["First b + c.", "Answer: (b + c)*d"], {"problem": {"reference": "(b - c)*d"}}, "unsure_prefix"),
    ],
)
def test_an_opening_must_keep_to_a_formal_problem(steps, problem, expected):
    assert labels(steps, problem) == expected


def test_an_audit_that_does_not_say_how_far_it_matched_vouches_for_nothing():
    stored = audit("6 * 4 = 24.\n\n24 - 9 = 20.\n\nThe answer is 4.", **STORY).to_dict()
    assert stored["lifting"].pop("matched") == len("6 * 4 = 24.\n\n24 - 9 = 20")
    older = Audit.from_dict(stored)
    with pytest.raises(LeftOutError, match="unsure_prefix"):
        labels_of(older, parts_of(older))


def test_only_audited_text_is_labelled():
    response = "<think>So 6 * 4 = 26.</think>\n" + "\n".join(SOUND[1:]) + "\n\nQuestion: What is 2 + 2?\n2 + 2 = 5"
    assert cut(response, **STORY) == SOUND[1:]
    assert labels([response], thinking=True) == "-"
    assert labels([response], extra={"steps": ["<think>So 6 * 4 = 26.</think>", *SOUND[1:]]}) == "unaudited"


@pytest.mark.parametrize("joint", ["\n\n", "\n", " ", " ки\r\n"])
def test_a_record_s_own_steps_are_kept_whatever_joins_them(joint):
    steps = [" Count them.\n\n6 * 4 = 24.", "", "24 - 9 = 20. So 20 / 5 = 4.", "The answer is 4."]
    assert cut(joint.join(steps), "\n", extra={"steps": steps}) == steps
    assert labels([joint.join(steps)], extra={"steps": steps}) == "++-"


def test_steps_that_are_not_the_response_s_are_not_used():
    assert labels(SOUND, extra={"steps": ["Something else."]}) == "steps_not_found"
    assert labels(SOUND, extra={"steps": 5}) == "+++++"


@pytest.mark.parametrize(
    "steps",
    [
        ["He has 3 + 4 = 7.\n", "Then 7 * 2 = 14.\r\n\r\n", "#### 14"],
        ["He has $3.50 + $4 = $7.50. ", "Mr. Li takes 7.5 / 3 = 2.5. ", "The answer is 2.5."],
        ["Add them:\n\n\\[\n3 + 4\n\n= 7\n\\]\n\n", "Double it.\n$$\na = 7\n\nb = 14\n$$\n", "Done."],
        ["8 * 7 + 5\n= 56 + 5\n= 61\n", "So it is 61."],
        ["  468\n+ 257\n-----\n  725\n\n", "It is 725."],
        ["## Pens\n\n6 * 7 = 42\n\n", "**Ink**\n2 + 3 = 5"],
        ["1. Pens\n   - 6 * 7 = 42\n\n   So 42.\n", "2. Ink\n2 + 3 = 5\n\n", "That is all."],
        ["Step 1: 6 * 7 = 42. And 2 + 3 = 5.\n", "Step 2: 42 + 5 = 47"],
        ["| Item | Work |\n|---|---|\n| Pens | 6 × 7 = 42. Or 7 × 6 = 42 |\n", "| Ink | 2 + 3 = 5 |"],
        ["| Item | Work |\n|---|---|\n| Pens | 6 × 7 = 42. Or 7 × 6 = 42 |"],
        ["The number of pens in all the\nboxes is 6 * 7 = 42.\n", "Done."],
    ],
)
def test_a_response_is_cut_as_a_reader_would(steps):
    assert cut("".join(steps)) == [step.strip() for step in steps]


FRAGMENTS = ["3 + 4", " = 7", "\n", "\n\n", "\r\n", ". So ", "\\[", "\\]", "$$", "| 1 | 2 |", "1. ", ":", " ", "- x"]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_cutting_loses_no_text_and_divides_no_claim(response):
    result = audit(response)
    parts = parts_of(result)
    assert all(part.text.strip() for part in parts)
    assert "".join(" ".join(part.text for part in parts).split()) == "".join(response.split())
    for claim in result.steps:
        assert not any(claim.start < part.start < claim.end for part in parts)
