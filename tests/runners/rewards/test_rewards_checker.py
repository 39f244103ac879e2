"""What the checker does so that a reward cannot be gamed: strict tracing, and hedges."""

import re

import pytest
from quus.verifier import audit

STORY = "Mia packs 14 boxes of 23 rolls, and 37 rolls are eaten. How many are left?"
SOLUTION = "14 * 23 = 322\n322 - 37 = 285\n#### 285"


@pytest.mark.parametrize("gold", [SOLUTION, "285"])
@pytest.mark.parametrize(
    ("work", "unmet"),
    [
        ("23 × 12 + 9 = 285", "No step shows where 9 comes from."),
        ("That makes 322 rolls.\n322 - 37 = 285", "No step shows where 322 comes from."),
    ],
)
def test_strict_work_shows_where_each_number_comes_from(work, unmet, gold):
    response = f"{work}\nThe answer is 285."
    assert audit(response, question=STORY, answer=gold).verdict in ("verified", "consistent")
    result = audit(response, question=STORY, answer=gold, strict=True)
    assert (result.reason, result.unmet) == ("incomplete", (unmet,))


@pytest.mark.parametrize(
    ("work", "gold", "unmet"),
    [
        ("20 + 1 + 1 = 22", "22", "The answer depends on no more than half"),
        ("20 + 7 + 5 = 32\n32 - 7 = 25", "25", "The question's 7 is brought in only to cancel."),
        ("20 + 7 + 5 + 2 + 2 + 2 + 2 + 2 = 42", "42", "The answer takes more operations or constants"),
        ("20 + 7 + 5" + " + 5" * 9 + " = 77", "77", "The answer takes more operations or constants"),
        ("20 - 5 = 15", "7 * 5 = 35\n35 - 20 = 15\n#### 15", "The answer makes no use of the question's 7."),
    ],
)
def test_strict_work_is_made_of_the_question_s_quantities(work, gold, unmet):
    record = {"question": "Bo has 20 figs, 7 plums and 5 pears. How many does he keep?", "answer": gold}
    response = f"{work}\nThe answer is {work.split()[-1]}."
    assert audit(response, **record).verdict == "consistent"
    result = audit(response, **record, strict=True)
    assert result.reason == "incomplete"
    assert result.unmet[0].startswith(unmet)


@pytest.mark.parametrize(
    ("question", "response", "gold"),
    [
        ("What is 17 * 23?", "17 + 23 = 40\n17 * 23 = 391. The answer is 391.", "391"),
        ("Solve 13x + 8 = 229.", "x + 13 = 30\nx = 17. The answer is 17.", "17"),
        ("Is 3 bags of 4 more than 10? (A) yes (B) no", "3 + 4 = 7. The answer is (A).", "A"),
    ],
)
def test_an_idle_step_is_no_work_on_other_kinds_of_question(question, response, gold):
    assert audit(response, question=question, answer=gold).verdict == "consistent"
    assert audit(response, question=question, answer=gold, strict=True).reason == "incomplete"


@pytest.mark.parametrize(
    ("question", "work", "gold"),
    [
        (STORY, "14 × 23 = 322\n322 - 37 = 285", "285"),
        ("A right triangle has legs of 9 and 12. How long is the third side?", r"\sqrt{9^2 + 12^2} = 15", "15"),
        ("In how many ways can 3 of 7 people be chosen?", r"\binom{7}{3} = 35", "35"),
        ("A coat of $80 is 15% off. What does it cost?", "80 × 0.85 = 68", "68"),
        ("Jo reads 8 pages a day for 3 weeks. How many is that?", "3 × 7 = 21\n21 × 8 = 168", "168"),
        ("Solve x^2 - 5x + 6 = 0.", "(x - 2)(x - 3) = 0\nx = 2 or x = 3", "2, 3"),
        ("If x + y = 10 and x - y = 4, find x.", "2x = 14\nx = 7", "7"),
        ("Factor x^2 + 5x + 6.", "x^2 + 5x + 6 = x^2 + 2x + 3x + 6 = (x + 2)(x + 3)", "(x + 2)(x + 3)"),
        (None, "6 × 7 = 42", "42"),
    ],
)
def test_sound_work_without_a_worked_reference_passes_when_strict(question, work, gold):
    result = audit(f"{work}\nThe answer is {gold}.", question=question, answer=gold, strict=True)
    assert result.verdict == ("verified" if result.lifting else "consistent")


@pytest.mark.parametrize(
    "hedge",
    [
        "The answer is A (or B).",
        "The answer is A. Or B.",
        "The answer is A, or else B.",
        "The answer is A. Alternatively, it is B.",
        "The answer is A. It could also be B.",
        "The answer is A, though B is also possible.",
        "The answer is A, unless it is B.",
        "The answer is A if the last one counts, otherwise B.",
        r"\boxed{A} (or B)",
    ],
)
@pytest.mark.parametrize("pair", [("18", "19"), ("2.5", "3.5"), ("1,200", "1,300"), ("yes", "no"), ("no", "yes")])
def test_a_hedge_matches_neither_answer(hedge, pair):
    response = re.sub(r"\b[AB]\b", lambda letter: pair[letter[0] == "B"], hedge)
    assert [audit(response, answer=gold).correct for gold in pair] == [False, False]


@pytest.mark.parametrize("hedge", [r"\boxed{18 \approx 19}", "The answer is 18 ≈ 19.", "The answer is 18 to 19."])
def test_two_numbers_are_not_one_answer(hedge):
    assert [audit(hedge, answer=gold).correct for gold in ("18", "19")] == [False, False]


@pytest.mark.parametrize(
    ("response", "golds"),
    [
        (r"\boxed{\frac13 \approx 0.33}", ["1/3", "0.33"]),
        (r"\boxed{\frac13 \approx 33.3\%}", ["1/3", "33.3"]),
        (r"\boxed{1234 \approx 1200}", ["1234", "1200"]),
        (r"\boxed{x \approx 7}", ["7"]),
        ("The answer is $0.50 (or 50 cents).", ["0.5"]),
        ("The answer is 2 hours (or 120).", ["2"]),
        ("The answer is 1,000 (or 1000).", ["1000"]),
        ("The answer is 2 or 3.", ["2, 3"]),
        ("The answer is 5 to 2 decimal places.", ["5"]),
        ("The answer is 18. Alternatively, 9 + 9 gives the same.", ["18"]),
    ],
)
def test_one_answer_in_two_forms_is_no_hedge(response, golds):
    assert all(audit(response, answer=gold).correct for gold in golds)


def test_a_false_approximation_commits_only_to_its_result():
    assert [audit(r"\boxed{\frac23 \approx 19}", answer=gold).correct for gold in ("2/3", "19")] == [False, True]
