"""Answers with structure. Each row has a stated answer, a gold that it equals, and a near miss that it does not."""

import pytest
from quus.verifier import audit, grade

SOLUTIONS = [
    (r"(2, 1), (1, 2)", "(1,2),(2,1)", "(1,2),(2,2)"),
    (r"(x, y) = (1, 2) \text{ or } (2, 1)", "$(2,1)$, $(1,2)$", "(1,2)"),
    (r"x = 1, y = 2; x = 3, y = 4", "(3;4),(1;2)", "(4;3),(2;1)"),
    (r"\{(1, 2), (3, 4)\}", "(3,4),(1,2)", "(4,3),(2,1)"),
    (r"y = 4, x = 3", "(3, 4)", "(4, 3)"),
    (r"y = 4, x = 3", "x = 3, y = 4", "x = 4, y = 3"),
    (r"y = 4, x = 3", "3, 4", "4, 3"),
    (r"x_1 = 3, x_2 = -1", "-1, 3", "1, 3"),
    (r"x_1 = 3, x_2 = -1", "x_1 = -1, x_2 = 3", "x = 3"),
    (r"(\pm 1, \pm 2)", "(1,2),(-1,2),(1,-2),(-1,-2)", "(1,2),(-1,2)"),
    (r"(1,2,300)", "(1, 2, 300)", "(1, 2300)"),
    (r"(1,250)", "(1, 250)", "(250, 1)"),
    (r"100, 200, 300", "100,200,300", "100,200"),
    (r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}", "(1, 2)", "(2, 1)"),
    (r"\langle 1, 2, 3 \rangle", "(1, 2, 3)", "(1, 3, 2)"),
    (r"\text{(a) } 4, \text{(b) } 29", "4, 29", "4"),
    (r"\{2, 5\}", "5, 2", "(2, 5)"),
    (r"\begin{cases} x = 1 \\ y = 2 \end{cases}", "(1, 2)", "(2, 1)"),
]
REGIONS = [
    (r"[2, 5]", r"2 \le x \le 5", "2, 5"),
    (r"2, 5", r"\{5, 2\}", "[2, 5]"),
    (r"x = 2 \text{ or } x = 5", "2, 5", "[2, 5]"),
    (r"[1,100]", r"1 \le x \le 100", "1100"),
    (r"\{x \mid x > 1\}", r"(1, +\infty)", r"[1, \infty)"),
    (r"\{x \in \mathbb{R} : -1 \le x < 2\}", "[-1, 2)", "(-1, 2)"),
    (r"\left\{ x \,\middle|\, x < \frac{1}{2} \right\}", r"(-\infty, 0.5)", r"(0.5, \infty)"),
    (r"\{x \in \mathbb{Z} \mid x > 1\}", r"\{x \in \mathbb{Z} \mid x > 1\}", r"(1, \infty)"),
    (r"x < 1 \text{ or } x > 3", r"(-\infty,1)\cup(3,\infty)", "(1, 3)"),
    (r"x < 1, x > 3", r"(-\infty,1)\cup(3,\infty)", r"\emptyset"),
    (r"x > 1 \text{ and } x \ne 3", r"(1,3)\cup(3,\infty)", r"(1, \infty)"),
    (r"\mathbb{R} \setminus \{2\}", r"x \ne 2", r"\mathbb{R}"),
    (r"|x - 1| < 2", "(-1, 3)", "(-2, 2)"),
    (r"\text{all real numbers}", r"(-\infty, \infty)", r"(0, \infty)"),
    (r"\text{no real solutions}", r"\emptyset", "0"),
    (r"\left]0 ; 1\right]", "(0, 1]", "[0, 1]"),
    (r"a < x < 2a", "2a > x > a", "a < x < 3a"),
    (r"(a, 2a]", "(a, a + a]", "(a, 2a)"),
]
FORMULAS = [
    (r"f(t) = t^2 + 1", "f(x) = x^2 + 1", "f(x) = x^2 + x"),
    (r"f(a, b) = a - b", "f(x, y) = x - y", "f(x, y) = y - x"),
    (r"x = \frac{\pi}{2} + n\pi, n \in \mathbb{Z}", r"x = \pi/2 + k\pi", r"x = \pi/2 + 2k\pi"),
    (r"\sqrt{ab}", r"\sqrt{a}\sqrt{b}", r"a\sqrt{b}"),
    (r"\sqrt[4]{t^5}", "t^{5/4}", "t^{4/5}"),
    (r"\sqrt{x^2}", "|x|", "x"),
    (r"\sqrt[3]{54}", r"3\sqrt[3]{2}", r"2\sqrt[3]{3}"),
    (r"\sqrt{3 + 2\sqrt{2}}", r"1 + \sqrt2", r"1 + \sqrt3"),
    (r"\sin^2 x + C", r"-\cos^2 x + C", r"\cos^2 x + C"),
    (r"\frac{(x+1)^2}{2} + C", "x^2/2 + x + C", "x^2/2 + C"),
    (r"\sin^{-1} x", r"\arcsin x", r"\csc x"),
    (r"\log_2 8x", r"3 + \log_2 x", r"8 + \log_2 x"),
    (r"x \equiv 7 \pmod 5", r"x \equiv 2 \pmod{5}", r"x \equiv 2 \pmod{7}"),
    (r"x - 4 = 0", "x = 4", "x = -4"),
    (r"1A_{16}", "1a_{16}", "1B_{16}"),
    (r"(1011)_2", "1011_2", "1011_3"),
    (r"3 : 4", "6:8", "4:3"),
    (r"\text{DNE}", "does not exist", "0"),
]


@pytest.mark.parametrize(("stated", "gold", "near_miss"), SOLUTIONS + REGIONS + FORMULAS)
def test_the_same_answer_in_another_form_is_right_and_a_near_miss_is_not(stated, gold, near_miss):
    assert [grade(rf"\boxed{{{stated}}}", answer=each).correct for each in (gold, near_miss)] == [True, False]


@pytest.mark.parametrize(
    ("question", "gold", "right", "wrong"),
    [
        (r"Find \int \frac{1}{x} dx.", "log(x) + C", r"\ln|2x|", r"2\ln|x| + C"),
        ("Find an antiderivative of 2x.", "x^2", "x^2 + 5", "x^2 + x"),
        (r"Evaluate \int_0^t 2x dx.", "t^2", "t^2", "t^2 + 5"),
        ("Write 26 in base 7.", "35_7", "35", "26"),
        ("Write 255 in hexadecimal.", "FF", "0xff", "255"),
        ("Convert 101 in base 2 to decimal.", "5", "5_{10}", "101_2"),
        ("Find the range of k.", "(1, 3)", "1 < k < 3", "1, 3"),
        ("Find the width w and the length l. Give (w, l).", "(5, 8)", "l = 8, w = 5", "l = 5, w = 8"),
        ("Give the roots in decreasing order.", "3, 1", "3, 1", "1, 3"),
        ("Simplify the root of 8x^2, where x > 0.", r"2x\sqrt2", r"\sqrt{8x^2}", r"4x\sqrt2"),
    ],
)
def test_the_question_decides_what_counts_as_the_same(question, gold, right, wrong):
    results = [grade(rf"\boxed{{{each}}}", answer=gold, question=question).correct for each in (right, wrong)]
    assert results == [True, False]


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        (["0.5", "1/2"], "0.5", "2"),
        (["18", "eighteen"], "18", "8"),
        (["Paris", "paris"], "Paris", "Rome"),
        (["2", "5"], "2, 5", "2"),
        ([3, 3], "3, 3", "3, 4"),
        ("['3/8']", "0.375", "3"),
        ("Answer: D", "D", "A"),
        ("The sum is 12.", "12", "21"),
        ("$1$ and $2$", "2, 1", "1"),
        (r"\frac{5}{7} \approx 0.714", "5/7", "0.7"),
    ],
)
def test_a_gold_may_list_spellings_or_be_a_sentence(gold, right, wrong):
    assert [grade(f"The answer is {each}.", answer=gold).correct for each in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    ("stated", "gold", "by_rounding"),
    [
        ("0.33", "1/3", True),
        ("2/3", "0.667", True),
        ("84.289", "84.29", True),
        (r"33.3\%", "1/3", True),
        ("(1.41, 2)", r"(\sqrt2, 2)", True),
        ("0.66", "2/3", False),
        ("3", "3.2", False),
        ("0.5", "1/3", False),
    ],
)
def test_a_miss_by_rounding_is_wrong_and_is_counted(stated, gold, by_rounding):
    response = rf"\boxed{{{stated}}}"
    assert (grade(response, answer=gold).correct, grade(response, answer=gold).misses_by_rounding) == (
        False,
        by_rounding,
    )
    assert audit(response, answer=gold).measures == ({"misses_by_rounding": True} if by_rounding else {})


@pytest.mark.parametrize("tolerance", ["1%", 0.01, "0.01"])
def test_a_tolerance_is_a_share_of_the_gold(tolerance):
    asked = [("101", "100"), ("101.1", "100"), ("3.14", r"\pi"), ("0.001", "0"), ("x + 0.001", "x")]
    results = [audit(rf"\boxed{{{stated}}}", answer=gold, tolerance=tolerance) for stated, gold in asked]
    assert [each.correct for each in results] == [True, False, True, False, False]
    assert results[0].checker["options"]["tolerance"] == "1/100"


@pytest.mark.parametrize("tolerance", [-0.1, 1, "5", "wide", float("nan")])
def test_a_tolerance_that_is_no_share_is_refused(tolerance):
    with pytest.raises(ValueError, match="tolerance"):
        grade("1", answer=1, tolerance=tolerance)
