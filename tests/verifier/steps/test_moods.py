"""Only what is asserted or denied can be refuted, and a slip that is owned and mended is retracted."""

import pytest
from marking import finding, refutation, step_at, unmarked
from quus.grammar.math.derivation import read
from quus.verifier import audit


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("So 6 * 7 = 42.", "asserted"),
        ("If it rains, we stay. 6 * 7 = 42.", "asserted"),
        ("6 * 7 = 48, which is false.", "denied"),
        ("It is not true that 6 * 7 = 48.", "denied"),
        ("6 * 7 = 48 ❌", "denied"),
        ("Is 6 * 7 = 48?", "asked"),
        ("Check whether 6 * 7 = 48.", "asked"),
        ("Suppose 6 * 7 = 48.", "supposed"),
        ("If 6 * 7 = 48, we are done.", "supposed"),
    ],
)
def test_mood(text, mood):
    assert [statement.mood for statement in read(text).statements] == [mood]


@pytest.mark.parametrize(
    ("text", "status", "rule"),
    [
        ("«6 * 7 = 48», which is false.", "proved", "denial"),
        ("«6 * 7 = 48», a contradiction.", "proved", "denial"),
        ("It is not true that «6 * 7 = 48».", "proved", "denial"),
        ("«6 * 7 < 40», which is impossible.", "proved", "denial"),
        ("«6 * 7 does not equal 48».", "proved", "comparison"),
        ("«6 * 7 is not 48».", "proved", "comparison"),
        ("Is «6 * 7 = 48»?", "undecided", "replay"),
        ("Let us check whether «6 * 7 = 48».", "undecided", "replay"),
        ("Suppose «6 * 7 = 48».", "undecided", "replay"),
        ("If «6 * 7 = 48», pigs fly.", "undecided", "replay"),
        ("Is «6 * 7 = 42»?", "proved", "arithmetic"),
        ("Try 3: «2(3) + 1 = 9», so 7 = 9, which is false.", "undecided", "replay"),
        ("«6 * 7 = 42», which is false.", "refuted", "denial"),
        ("It is not true that «6 * 7 = 42».", "refuted", "denial"),
        ("«6 * 7 does not equal 42».", "refuted", "comparison"),
        ("«6 * 7 is not 42».", "refuted", "comparison"),
    ],
)
def test_a_step_is_judged_in_its_mood(text, status, rule):
    assert finding(text) == (status, rule)


@pytest.mark.parametrize(
    "text",
    [
        "If «6 * 7 = 48», then 48 + 2 = 50.",
        "Suppose «6 * 7 = 48». Then she has 48 pens.",
        "Assuming «6 * 7 = 48», the answer is 48.",
        "Is «6 * 7 = 48»? Yes.",
        "Check that «6 * 7 = 48» ✓",
        "If he has 6 boxes, then «6 * 7 = 48».",
        "If he has 6 boxes, he has «6 * 7 = 48 pens».",
        "How many are there? «6 * 7 = 48».",
        "«6 * 7 = 48». What comes next?",
        "«6 * 7 = 48», which is correct.",
        "«6 * 7 = 48», which is not odd.",
    ],
)
def test_false_arithmetic_does_not_escape_by_its_wording(text):
    assert refutation(text) == ("arithmetic", 42, 48)


MENDED = [
    "«6 * 7 = 48». Wait, that's wrong: 6 * 7 = 42. The answer is 42.",
    "«6 * 7 = 48». Oops, I made a mistake. 6 × 7 = 42. The answer is 42.",
    "«6 * 7 = 48». Let me recalculate. 7 * 6 = 42. The answer is 42.",
    "«6 * 7 = 48». Sorry, I meant 6 * 7 = 42.\n#### 42",
]


@pytest.mark.parametrize("text", MENDED)
def test_a_mended_slip_blocks_nothing_unless_strict(text):
    step = step_at(text)
    assert (step.status, step.expected, step.found) == ("retracted", "42", "48")
    assert audit(unmarked(text), answer="42").verdict == "consistent"
    assert audit(unmarked(text), answer="42", strict=True).reason == "false_step"


@pytest.mark.parametrize(
    "text",
    [
        "«6 * 7 = 48». Actually, it should be 42.",
        "«6 * 7 = 48», and 48 + 9 = 57. No, that is the wrong way to go. Instead, 2 + 3 = 5.",
        "3x = 12\n«x = 5»\nWait, that is a mistake. Dividing by 3 gives x = 4.",
        "Expanding, «(x + 3)^2 = x^2 + 9». Oops, that's a mistake: (x + 3)^2 = x^2 + 6x + 9.",
    ],
)
def test_other_ways_to_mend_a_slip(text):
    assert step_at(text).status == "retracted"


@pytest.mark.parametrize(
    "text",
    [
        "«6 * 7 = 48». Also 6 * 7 = 42.",
        "«6 * 7 = 48». There is no mistake here, as we had 42.",
        "«6 * 7 = 48». Wait, let me think. The answer is 48.",
        "«6 * 7 = 48». Oops, I made a mistake. 48 + 2 = 50. The answer is 50.",
        "«6 * 7 = 48». Actually, it should be 44.",
        "Wait, I made a mistake. «6 * 7 = 48».",
        "6 * 7 = 42. Wait, that is a mistake. «6 * 7 = 48».",
        "«6 * 7 = 48». They wait 42 minutes, so 48 + 42 = 90.",
        "«6 * 7 = 48». Actually, 6 * 7 = 42. So 48 + 2 = 50. The answer is 50.",
    ],
)
def test_a_slip_stands_unless_it_is_both_owned_and_mended(text):
    assert refutation(text) == ("arithmetic", 42, 48)
