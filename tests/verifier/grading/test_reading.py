"""Which value a reply gives as its answer. `grade` and `audit` must agree on every case."""

import pytest
from quus.grammar.limits import MAX_ANSWER_CHARACTERS
from quus.verifier import audit, grade

NUTS = "Al has 6 bags of 4 nuts and eats 9. How many nuts are left?"


def graded(response, answer, question=None, **options):
    result, full = (each(response, answer=answer, question=question, **options) for each in (grade, audit))
    assert (result.correct, result.stated) == (full.correct, full.stated)
    assert result.correct or result.reason == full.reason
    return result


@pytest.mark.parametrize(
    "response",
    [
        r"In either case, the answer is \boxed{15}.",
        r"Whether or not he might share them, the answer is \boxed{15}.",
        "So, yes, the total is 15.",
        "No, he does not run out: 15 nuts are left.",
        "The number of nuts that he might still eat is 15.",
        "The number of nuts that he did not eat is 15.",
        "Of the 24 nuts, 15 are left.",
        "After he eats 9, 15 nuts are left in the 6 bags.",
        "It is not 24 but 15.",
        "Al has 15 nuts left, which is 6 more than he ate.",
        "Al has 15 nuts left. That is 6 more than he ate.",
        "Al has 15 nuts left. If he had 7 bags, he would have 19.",
        "**15 nuts are left.**\n\nHe began with 6 × 4 = 24.",
        "Al has **15** nuts.\n\n**Check:**\n15 + 9 = 24\n24 / 4 = 6",
        "| Item | Nuts |\n|---|---|\n| Start | 24 |\n| **Left** | **15** |",
        "Answer: 6 × 4 = 24 nuts.\nThen 24 - 9 = 15.\nSo 15 are left.",
        r"\boxed{15}. The answer is a whole number, as it must be.",
        r"\boxed{15}. The answer is between 0 and 24, as it must be.",
        r"\boxed{15}. The answer is not 24, since he ate some.",
        r"\boxed{15}. The answer is consistent with 24 nuts at the start.",
        r"I will put it in \boxed{}: \boxed{15}",
        r"He has \boxed{24} nuts, and 24 - 9 = \boxed{15}.",
        "He has \\boxed{24}.\n\n**Final answer:** \\boxed{15}",
        r"\boxed{14}. Wait, I miscounted. \boxed{15}",
        r"\boxed{15}, that is \boxed{15.0}",
        "The answer is 14. Actually, he has 15 nuts left.",
        "The answer is 15. Wait, let me check: 15 + 9 = 24. Yes.",
        "<answer>14</answer> Oops, I misread. He has 15 nuts left.",
        "Answer:\n- 15 nuts",
        "15\n\nExplanation: he had 24 and ate 9.",
        "The answer should be a number n with 0 <= n < 24.\n\nTherefore, it is 15.",
        "Verify:\n6 × 4 = 24 ✓\n\nTherefore he has 24 and eats 9.\n\nThat leaves 24 - 9 = 15.",
        "He has \\boxed{24} and eats \\boxed{9}. Altogether he keeps **15**.",
        "So he has 24 - 9 = <<24-9=15>>15 nuts left",
        "答案是 15",
        "答：还剩**15个**。",
        "所以最终答案为：15。",
        "La réponse est donc 15.",
        "Die Antwort lautet 15.",
        "La respuesta es 15.",
        "A resposta é 15.",
        "La risposta è 15.",
        "Het antwoord is 15.",
        "Odpowiedź: 15",
        "Ответ: 15 орехов.",
    ],
)
def test_the_value_that_the_reply_asserts_is_its_answer(response):
    assert graded(response, "15", NUTS).correct is True
    assert [graded(response, other, NUTS).correct for other in ("24", "14", "6", "9")] == [False] * 4


@pytest.mark.parametrize(
    "response",
    [
        r"\boxed{\text{not } 15}",
        r"\boxed{\text{at most } 15}",
        r"\boxed{15 \text{ or more}}",
        r"\boxed{\neq 15}",
        r"\boxed{\le 15}",
        r"\boxed{>15}",
        r"\boxed{15 \text{ is wrong}}",
        r"\boxed{15} is not the answer.",
        r"The answer is less than \boxed{15}.",
        "Al has more than 15 nuts.",
        "Al has fewer than 15 nuts left.",
        "Al has just over 15 nuts.",
        "Al has 15 nuts at most.",
        "Al does not have 15 nuts.",
        "I don't think it is 15.",
        "Al might have 15 nuts.",
        "Perhaps Al has 15 nuts.",
        "Does Al have 15 nuts?",
        "\\boxed{13}\n\\boxed{14}\n\\boxed{15}",
        r"One way gives \boxed{14}. Another gives \boxed{15}.",
        "Al has 15 nuts. No, scratch that.",
        r"\boxed{15 \text{ or } 15.2}",
        r"\boxed{\text{(a) } 15, \text{(b) } 29}",
        "A careless pupil's answer would be 15. The true count is 14.",
        "Al has 5 × 3 nuts.",
        "答案不是 15。",
        "答案可能是 15。",
        "La réponse n'est pas 15.",
    ],
)
def test_a_denial_a_bound_or_a_hedge_is_no_answer(response):
    assert graded(response, "15", NUTS).correct is False


@pytest.mark.parametrize(
    ("response", "right", "wrong"),
    [
        ("<answer>- 15</answer>", "-15", "15"),
        ("The answer is - 15.", "-15", "15"),
        ("The answer is minus 15.", "-15", "15"),
        (r"So x = -\boxed{15}.", "-15", "15"),
        ("It is 15 degrees below zero.", "-15", "15"),
        (r"There are \boxed{15} million.", "15000000", "15"),
        ("It costs $15 million.", "15000000", "15"),
        ("The answer is 15k.", "15000", "15"),
        ("答案是 15 万", "150000", "15"),
        ("La respuesta es 15 mil.", "15000", "15"),
        ("La réponse est 7,5.", "7.5", "7, 5"),
        ("Die Antwort ist 1.250,50 Euro.", "1250.5", "1.25"),
        ("Die Antwort ist 1.250.", "1250", "1.25"),
        (r"\boxed{7{,}5}", "7.5", "75"),
        ("The answer is 1,250.", "1250", "1.25"),
    ],
)
def test_a_sign_a_scale_and_a_decimal_comma_are_kept(response, right, wrong):
    assert [graded(response, gold).correct for gold in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("question", "response", "right", "wrong"),
    [
        ("What is the least number of buses that she needs?", "She needs at least 5 buses.", "5", "4"),
        ("She buys at $30 and sells at $25. What is her profit?", "She makes a loss of $5.", "-5", "5"),
        ("A firm earns 3 million, then 4 million. How much is that?", "It earns 7 million.", "7", "70"),
        ("How many pears are left?", "There are 5 apples and 3 pears left.", "3", "5"),
        ("If x + y = 7 and x - y = 1, find y.", "So x = 4 and y = 3.", "3", "4"),
        ("Ana has twice Ben's marbles, 54 in all. How many does Ben have?", "Ben has 18 and Ana has 36.", "18", "36"),
        ("How many minutes does it take?", "It takes 2 hours.", "120", "2"),
        ("Find the length in cm.", "The answer is 3 m.", "300", "3"),
        ("What percentage passed?", "The answer is 50%.", "50", "0.5"),
        ("What is the probability?", "The answer is 0.5%.", "0.005", "0.5"),
        ("How many pupils walk?", "The answer is 40%.", "0.4", "40"),
        (None, "The answer is 2800%.", "2800", "28"),
        ("Find the length and the width.", "The length is 8 m and the width is 5 m.", "8, 5", "8"),
        ("Solve for x and y.", "The solution is:\n- x = 7\n- y = 2", "(7, 2)", "(2, 7)"),
        ("Solve x^2 = 9.", "So x could be 3 or -3.", "3, -3", "3"),
        ("Solve x^2 = -9 in real numbers.", "There are no real solutions.", r"\emptyset", "0"),
        ("Who is tallest?", "Maria is the tallest.", "Maria", "Omar"),
        ("Which? (A) 1 (B) 2 (C) 3", "Option A is too small, so the answer is (B) 2.", "B", "A"),
        ("Which hold? A. p B. q C. r D. s", r"\boxed{A, C, D}", "ACD", "AC"),
        ("Which hold? A. p B. q C. r D. s", "故选 AC。", "A, C", "ACD"),
        ("Is 91 prime?", "No, 91 = 7 × 13.", "no", "yes"),
        ("91 est-il premier ?", "Non, 91 = 7 × 13.", "no", "yes"),
    ],
)
def test_the_question_says_what_kind_of_value_answers_it(question, response, right, wrong):
    assert [graded(response, gold, question).correct for gold in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("question", "stated", "gold"),
    [
        ("Solve 2x + 3 = 11.", "2x + 3 = 11", "4"),
        ("Solve 2x + 3 = 11.", "2x + 3 = 11", "11"),
        ("Solve 2x + 3 = 11.", "11 = 3 + 2x", "x = 4"),
        ("Solve 2x + 3 = 11.", "2x = 8", "x = 4"),
        ("Solve 2x + 3 < 11.", "2x + 3 < 11", "x < 4"),
        ("Compute 17 × 23.", r"23 \cdot 17", "391"),
        ("What is 2^10?", "2^{10}", "1024"),
        ("Expand (x + 1)^2.", "(x+1)^2", "x^2 + 2x + 1"),
        ("Simplify 6/8.", r"\frac{6}{8}", "3/4"),
        ("Find the product of 17 and 23.", r"17 \times 23", "391"),
    ],
)
def test_the_question_s_own_expression_or_equation_is_no_answer(question, stated, gold):
    assert graded(rf"\boxed{{{stated}}}", gold, question).correct is False


@pytest.mark.parametrize(
    ("question", "stated", "gold"),
    [
        ("Which is larger, 2^10 or 10^3?", "2^{10}", "1024"),
        ("Simplify x^2 + 1 if you can.", "1 + x^2", "x^2 + 1"),
        ("Compute 17 × 23.", r"17 \times 23 = 391", "391"),
        ("If x + 1/x = 3, find x^2 + 1/x^2.", "x^2 + 1/x^2 = 7", "7"),
    ],
)
def test_an_answer_may_hold_the_question_s_expression(question, stated, gold):
    assert graded(rf"\boxed{{{stated}}}", gold, question).correct is True


@pytest.mark.parametrize(
    ("closing", "on_sphere"),
    [
        ("Every point lies on the sphere with no exceptions.", True),
        ("No point is off the sphere.", True),
        ("None of the points fails to satisfy the equation.", True),
        ("The points fail to satisfy the equation.", False),
        ("Not all of the points lie on the sphere.", False),
        ("P1 is on the sphere, but P2 is not on the sphere.", False),
        ("P1 is on the sphere.", None),
        ("Perhaps they all lie on the sphere.", None),
        ("No, all the points lie on the sphere.", None),
    ],
)
def test_only_the_words_before_a_claim_turn_it(closing, on_sphere):
    stated = audit(closing, task="unit_sphere", problem={"points": [["3/5", "4/5"], [0, 1]]}).stated
    assert stated == {True: "yes", False: "no", None: None}[on_sphere]


def test_grade_says_why_an_answer_earns_nothing():
    asked = [("It is 8.", 7), ("I cannot tell.", 7), ("<think>It is 7.", 7), ("It is 7.", None), (None, 7), ("7", {})]
    reasons = [grade(response, answer=gold).reason for response, gold in asked]
    assert reasons == ["wrong_answer", "no_answer", "truncated", "no_gold", "no_response", "bad_answer"]


@pytest.mark.parametrize("layout", [r"\boxed{{7{}}}", "<answer>7{}</answer>", '{{"answer": "7{}"}}'])
def test_an_answer_past_the_limit_of_characters_is_no_answer(layout):
    assert grade(layout.format(" " * 1000), answer=7).correct
    assert grade(layout.format(" " * MAX_ANSWER_CHARACTERS), answer=7).reason == "no_answer"


def test_a_gold_past_the_limit_of_characters_is_invalid():
    assert grade("It is 1.", answer="1, " * MAX_ANSWER_CHARACTERS).reason == "bad_answer"


def test_a_formula_with_a_very_long_number_is_told_from_the_question():
    formula = "7" * 5000 + "x + 1"
    assert grade(rf"\boxed{{{formula}}}", answer=f"1 + {'7' * 5000}*x", question="What is the cost?").correct


@pytest.mark.parametrize(
    ("said", "is_right"), [("43 minutes ≈ 91", False), ("$100 ≈ 91", False), ("1.52 hours ≈ 91 minutes", True)]
)
def test_only_a_conversion_joins_two_far_values(said, is_right):
    assert grade(f"The answer is {said}.", answer=91).correct is is_right
