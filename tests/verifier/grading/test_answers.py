"""The answer that a response commits to is compared with the gold by value, with no tolerance."""

from decimal import Decimal
from fractions import Fraction

import pytest
from quus.verifier import audit

COMMITS_TO_42 = [
    "42",
    "The answer is 42.",
    "Answer: 42",
    "**Final answer:** 42",
    "**Final Answer**\n\n42",
    "It takes 6 rows of 7.\n#### 42",
    r"So there are $\boxed{42}$ pens in the 6 boxes.",
    r"\boxed{\text{42 pens}}",
    "<answer>42</answer>",
    "<p>The answer is <b>42</b>.</p>",
    "<div><strong>Answer:</strong>&nbsp;42</div>",
    "<p>#### 42</p><p>Question: What is 5 + 8?</p><p>#### 13</p>",
    '{"answer": 42, "confidence": 17}',
    '{"reasoning": "The answer is 17, or so I thought.", "final_answer": "42"}',
    "There are 17 in one. So she has 42 pens.",
    "So she has **42** pens in her 6 boxes.",
    "She has forty-two pens.",
    "6 * 7 = 42",
    "The answer is 42, not 17.",
    "The answer is 42. Let me know if you have 17 more questions!",
    "The answer is 42. Check: 42 - 25 = 17.",
    "The answer is 42. The answer is correct.",
    "She earns **$42** over the two days.",
    "She earns $42 over 3 weeks.",
    "She gave away 42 kg in total. (The 20 sacks she bought don't matter.)",
    "It is about 40, so the answer should be near there. The exact total is 42.",
    "The answer is 17. Wait, I misread. The answer is 42.",
    r"\boxed{17} Oops, that is wrong. It is \boxed{42}.",
    r"\boxed{17}. No, wait: it is 42.",
    "<think>The answer is 17.</think>The answer is 42.",
    "<think>Maybe 17? I am not sure.</think>42",
    "The answer is 42.\n\nQuestion: What is 8 + 9?\nThe answer is 17.",
    "#### 42<|im_end|>#### 17",
]

NO_COMMITMENT = [
    ("", "no_answer"),
    (" \n ", "no_answer"),
    (r"\boxed{}", "no_answer"),
    ("The answer might be 42.", "no_answer"),
    ("Maybe the answer is 42.", "no_answer"),
    ("The answer is either 42 or 17.", "no_answer"),
    (r"My best guess is \boxed{42}.", "no_answer"),
    ("The answer is 42, but I'm not sure.", "no_answer"),
    ("Is the answer 42?", "no_answer"),
    ("The answer is not 42.", "no_answer"),
    (r"It cannot be \boxed{42}.", "no_answer"),
    ("The answer is 42. No, that is wrong.", "no_answer"),
    ("<think>The answer is 42.</think>", "no_answer"),
    ("<think>The answer is 42.", "truncated"),
    (r"So we get \boxed{42", "truncated"),
    ("We have 6 * 7 = 42, and then we add the", "truncated"),
    ("The total is 42 +", "truncated"),
]

NOT_42 = [
    "The answer is 42 or 17.",
    "The answer is 17 or 42.",
    r"\boxed{17} or \boxed{42}",
    r"\boxed{42} or 17",
    r"\boxed{17, 42}",
    "The answer is between 40 and 42.",
    "The answer is more than 42.",
    "The answer is at most 42.",
    "The answer is less than 42.",
    "The answer is 42 million.",
    "The answer is 42 and a half.",
    "The answer is 42 squared.",
    "The answer is negative 42.",
    "The answer is anything but 42.",
    "She does not have 42 pens.",
    "It isn't 42.",
    r"\boxed{42!}",
    "x ≠ 42",
    "x > 42",
    "40 41 42 43 44",
    "Some say the answer is 42, but it is 17.",
    "6 * 7 = 42, and 42 - 25 = 17.",
    '{"steps": "6 * 7 = 42", "answer": "4',
    '{"answer": null, "steps": 42}',
]

# The stated answer and the gold.
SAME = [
    ("42.0", "42"),
    ("+42", "42"),
    ("−42", "-42"),
    ("1,250", "1250"),
    ("1{,}250", "1,250"),
    (r"\$18.50", "18.5"),
    (r"42 \text{ cm}", "42"),
    (r"45^\circ", "45"),
    ("0.75", r"\frac{3}{4}"),
    ("6/8", "3/4"),
    (r"1\frac{1}{2}", "3/2"),
    (r"-\dfrac{1}{2}", r"\frac{-1}{2}"),
    (r"0.\overline{3}", "1/3"),
    (r"1.5 \times 10^3", "1500"),
    (r"28\%", "28"),
    (r"28\%", "0.28"),
    (r"28\%", "28%"),
    (r"2\sqrt{3}", r"\sqrt{12}"),
    (r"\frac{1}{\sqrt{2}}", r"\frac{\sqrt{2}}{2}"),
    ("π/2", r"\frac{\pi}{2}"),
    ("3 + 4i", "4i + 3"),
    ("(x + 1)^2", "x^2 + 2x + 1"),
    ("x = 7", "7"),
    ("7", "x = 7"),
    ("y = 2x + 3", "2x - y + 3 = 0"),
    ("(1/2, 3)", "(0.5, 3)"),
    (r"\{3, 1, 2\}", r"\{1, 2, 3\}"),
    ("5, -2", "-2, 5"),
    (r"1 \pm \sqrt{2}", r"1 - \sqrt{2}, 1 + \sqrt{2}"),
    ("[1, 2.5)", r"[1, \frac{5}{2})"),
    ("x > 3", r"(3, \infty)"),
    (r"-1 \le x < 4", "[-1, 4)"),
    (r"(2, \infty) \cup (-\infty, 0)", r"(-\infty, 0) \cup (2, \infty)"),
    (r"\begin{pmatrix} 1 & 0.5 \\ 3 & 4 \end{pmatrix}", r"\begin{bmatrix} 1 & 1/2 \\ 3 & 4 \end{bmatrix}"),
    ("Yes", "yes"),
    (r"\text{No}", "false"),
    ("(B)", "B"),
    (r"\text{C}", "(C)"),
    (r"\text{Tuesday}", "tuesday"),
]

DIFFERENT = [
    ("43", "42"),
    ("-42", "42"),
    ("420", "42"),
    ("4.2", "42"),
    ("42.0000000001", "42"),
    ("42x", "42"),
    ("42^2", "42"),
    (r"42\pi", "42"),
    ("42i", "42"),
    (r"\sqrt{42}", "42"),
    ("42/5", "42"),
    ("9007199254740993", "9007199254740992"),
    ("0.0000000001", "0"),
    ("0.33", "1/3"),
    ("0.3333333333333333", "1/3"),
    ("3.14159", r"\pi"),
    ("1.41421356237", r"\sqrt{2}"),
    ("1/3", "0.33"),
    ("3,5", "3.5"),
    ("3,5", "35"),
    ("1.250", "1250"),
    (r"28\%", "2.8"),
    (r"0.28\%", "28"),
    (r"0.28\%", "28%"),
    (r"5 \text{ cm}", r"5 \text{ m}"),
    ("4/3", "3/4"),
    (r"1\frac{1}{2}", "1/2"),
    ("0/0", "1"),
    ("1/0", "2/0"),
    (r"3\sqrt{2}", r"2\sqrt{3}"),
    ("3 - 4i", "3 + 4i"),
    ("x^2 + 1", "(x + 1)^2"),
    ("y + 1", "x + 1"),
    ("|x|", "x"),
    ("y = 7", "x = 7"),
    ("y = 2x - 3", "y = 2x + 3"),
    ("0 = 0", "y = 2x + 3"),
    ("(3, 1)", "(1, 3)"),
    ("(1, 3, 0)", "(1, 3)"),
    (r"\{1, 2\}", r"\{1, 2, 3\}"),
    ("5", "-2, 5"),
    ("-2, 5, 7", "-2, 5"),
    (r"1 + \sqrt{2}", r"1 \pm \sqrt{2}"),
    ("[1, 3]", "[1, 3)"),
    ("(1, 3)", "[1, 3]"),
    (r"x \ge 3", r"(3, \infty)"),
    ("x < 3", "x > 3"),
    (r"-\infty", r"\infty"),
    (r"\begin{pmatrix} 1 & 3 \\ 2 & 4 \end{pmatrix}", r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}"),
    ("No", "yes"),
    ("yes or no", "yes"),
    ("not true", "true"),
    ("C", "B"),
    ("B or C", "B"),
    (r"\text{Monday}", "Tuesday"),
    (r"\text{not Tuesday}", "Tuesday"),
]


@pytest.mark.parametrize("response", COMMITS_TO_42)
def test_only_the_committed_answer_counts(response):
    assert audit(response, answer="42").correct is True
    other = audit(response, answer="17")
    assert (other.correct, other.verdict, other.reason) == (False, "wrong", "wrong_answer")


@pytest.mark.parametrize(("response", "reason"), NO_COMMITMENT)
def test_a_hedge_a_denial_or_a_cut_off_response_earns_nothing(response, reason):
    result = audit(response, answer="42")
    assert (result.correct, result.verdict, result.reason, result.stated) == (False, "wrong", reason, None)


@pytest.mark.parametrize("response", NOT_42)
def test_mentioning_the_gold_is_not_answering_it(response):
    assert audit(response, answer="42").verdict == "wrong"


@pytest.mark.parametrize("finish_reason", ["length", "max_tokens", "MAX_TOKENS"])
def test_a_response_that_ran_out_of_tokens_is_truncated(finish_reason):
    assert audit("The answer is 42", answer="42", finish_reason=finish_reason).reason == "truncated"


def test_running_out_of_tokens_in_run_on_costs_nothing():
    assert audit("The answer is 42.\n\nQuestion: Tom has", answer="42", finish_reason="length").correct is True


@pytest.mark.parametrize(("stated", "gold"), SAME)
def test_equal_values_match(stated, gold):
    assert audit(rf"\boxed{{{stated}}}", answer=gold).correct is True


@pytest.mark.parametrize("form", [r"\boxed{@}", "Final answer: $@$", "<answer>@</answer>"])
@pytest.mark.parametrize(("stated", "gold"), DIFFERENT)
def test_near_misses_do_not_match(stated, gold, form):
    assert audit(form.replace("@", stated), answer=gold).correct is False


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        (42, "42", "43"),
        (0, "0", "1"),
        (0.1, "1/10", "0.11"),
        (1e-07, "0.0000001", "0"),
        (Decimal("2.50"), "2.5", "25"),
        (Fraction(-2, 3), "-2/3", "2/3"),
        (True, "yes", "no"),
        (False, "no", "yes"),
        ([2, 5], "2, 5", "2"),
        ("Each box has 7, so 6*7 = <<6*7=42>>42 pens.\n#### 1,042", "1042", "42"),
        (r"There are 6 boxes, so we get $\boxed{42}$ from 7 each.", "42", "7"),
        (r"$\frac{1}{4}$", "0.25", "4"),
    ],
)
def test_forms_of_the_gold(gold, right, wrong):
    assert [audit(f"The answer is {stated}.", answer=gold).correct for stated in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("closing", "gold", "correct"),
    [
        ("So 2x = 12 and x = 6.", "6", True),
        ("Then x + 1 = 7, x = 6.", "6", True),
        ("So 2x = 12 and x = 7.", "6", False),
        ("So 2x = 14 or x = 6.", "6", False),
        ("So x = 7 and x = 6.", "6", False),
        ("So 2y = 4, y = 2 and x = 6.", "x = 6, y = 2", True),
    ],
)
def test_working_in_the_closing_sentence_is_no_part_of_the_answer(closing, gold, correct):
    assert audit(closing, answer=gold).correct is correct
