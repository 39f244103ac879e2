"""One false line in sound work keeps it from `verified`; an idle or true one does not."""

import pytest
from quus.verifier import audit

PENCILS = {
    "question": "Mia buys 7 boxes of 16 pencils and gives away 25. How many pencils are left?",
    "answer": "7*16 = 112\n112-25 = 87\n#### 87",
}
AGES = {
    "question": "Ben is 9 years older than Al. Their ages add up to 71. How old is Al?",
    "answer": "x + (x + 9) = 71\n2x = 62\nx = 31\n#### 31",
}


def with_line(line):
    return audit(f"7 × 16 = 112\n\n112 - 25 = 87\n\n{line}\n\nThe answer is 87.", **PENCILS)


@pytest.mark.parametrize(
    "line",
    [
        "We can see that 7 × 16 = 102.",
        "It is not true that 87 + 25 = 112.",
        "Suppose 87 + 25 = 102.",
        "112 pencils = 7 × 15",
        "Pencils per box = 61",
        "1 week = 9 days",
        "There are 16 days in a week.",
        "There are seven eggs in a dozen.",
        "She also has 300 pens.",
        "That leaves 3 pencils over.",
        "25 exceeds 87.",
        "87 is prime.",
        "87 is between 7 and 25.",
        "The least common denominator of 7 and 16 is 87.",
        "It is a multiple of 16.",
        "The total is odd.",
        "112 is divisible by 25.",
        "The square of 7 is 112.",
        "Together, 16 and 25 make 87.",
        "7 boxes of 16 hold 102 pencils.",
        "That is more than half of them.",
        "She gave away more than she kept.",
        "87 and 25 are the same number.",
        "The problem says a spare crate follows.",
        "Selling them would have given a higher count.",
        "Both of those are even numbers.",
        "She is past the halfway point.",
        "In increasing order: 25, 16.",
        "As a decimal, 25% is 25.",
        "The sum of two odd numbers is always odd.",
        "Multiplying two negatives gives a negative.",
        "The divisors of 16 are 1, 7, 16.",
        "| a | b | a + b |\n|---|---|---|\n| 7 | 16 | 25 |",
        "```\n>>> 7 * 16\n87\n```",
        "87加25等于102。",
    ],
)
def test_a_false_line_is_marked(line):
    result = with_line(line)
    start = result.response.index(line)
    assert result.reason in ("undecided", "false_step")
    assert any(
        step.status in ("undecided", "refuted") and step.start < start + len(line) and start < step.end
        for step in result.steps
    )


@pytest.mark.parametrize(
    "line",
    [
        "**Double-checking the work**",
        "Step 3: Add 25 to the result of step 2.",
        "So far we have used 7 and 16.",
        "87 exceeds 25.",
        "87 is odd.",
        "112 is divisible by 7.",
        "It is less than 112.",
        "The problem says that Mia gives away 25 pencils.",
        "Check: 87 + 25 = 112.",
        "It is not true that 87 + 25 = 7.",
        "25 is between 7 and 87.",
        "That is 16 for each of the 7.",
        "The least common multiple of 7 and 16 is 112.",
        "Multiplying two negatives gives a positive.",
    ],
)
def test_a_true_or_idle_line_costs_nothing(line):
    assert with_line(line).verdict == "verified"


@pytest.mark.parametrize(("check", "verdict"), [("x + 9 = 40", "verified"), ("x + 9 = 41", "unverified")])
def test_a_name_keeps_the_value_that_the_work_reaches(check, verdict):
    assert audit(f"x + (x + 9) = 71\n2x = 62\nx = 31\nCheck: {check}.\nThe answer is 31.", **AGES).verdict == verdict


def test_a_result_needs_a_unit_that_the_work_leads_to():
    record = {"question": "Jo runs 45 minutes on each of 4 days. How long is that?", "answer": "45*4 = 180\n#### 180"}
    verdicts = [audit(f"45 × 4 = 180 {unit}. The answer is 180.", **record).verdict for unit in ("minutes", "seconds")]
    assert verdicts == ["verified", "unverified"]


@pytest.mark.parametrize("line", ["The full price is 19.5 × 3 = 58 dollars.", "91 is prime.", "Suppose 6 * 7 = 48."])
def test_what_is_false_as_read_is_not_consistent_either(line):
    assert audit("91 + 9 = 100. The answer is 100.", answer=100).verdict == "consistent"
    assert audit(f"{line}\n91 + 9 = 100. The answer is 100.", answer=100).verdict == "unverified"


@pytest.mark.parametrize(
    ("question", "solution", "response"),
    [
        (
            "A stall sells 3 red caps at $8 each and 8 blue caps at $5 each. How much does it take?",
            "3*8 = 24\n8*5 = 40\n24+40 = 64\n#### 64",
            "There are 3 + 5 = 8 caps, so 8 × 8 = 64. The answer is 64.",
        ),
        (
            "Two ages add up to 40. What will they add up to in 6 years?",
            "6 + 6 = 12\n40 + 12 = 52\n#### 52",
            "m + (m - 6) = 40, so 2m = 46 and m = 23. 23 - 6 = 17. 23 + 6 = 29, 17 + 6 = 23, 29 + 23 = 52.",
        ),
    ],
)
def test_a_coincidence_is_no_route(question, solution, response):
    result = audit(response, question=question, answer=solution)
    assert result.correct
    assert result.verdict != "verified"


@pytest.mark.parametrize("record", [PENCILS, {"answer": 87}])
def test_a_step_is_used_if_the_answer_rests_on_it(record):
    result = audit("7 × 16 = 112. 112 - 25 = 87. Check: 87 + 25 = 112. The answer is 87.", **record)
    assert [step.used for step in result.steps] == [True, True, False]


@pytest.mark.parametrize(
    "work", ["7 × 16 = 102. 112 - 25 = 87.", "13/72 = 5/24. So m is 58 and n is 29, and 58 + 29 = 87."]
)
def test_a_false_step_is_used_if_the_work_goes_on_from_its_right_value_or_in_words(work):
    assert audit(f"{work} The answer is 87.", **PENCILS).steps[0].used


def test_a_false_step_on_the_way_is_told_from_one_in_a_check():
    on_the_way = audit("7 × 16 = 102. 102 - 15 = 87. The answer is 87.", **PENCILS)
    in_a_check = audit("7 × 16 = 112. 112 - 25 = 87. Check: 87 + 25 = 102. The answer is 87.", **PENCILS)
    found = [[step.used for step in each.steps if step.status == "refuted"] for each in (on_the_way, in_a_check)]
    assert found == [[True], [False]]
