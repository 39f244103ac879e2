"""Questions that state their own mathematics: what is read, and what counts as a route."""

import re

import pytest
from quus.grammar.questions.reading import read_question
from quus.verifier import audit


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("Find the product of 1234 and 56.", "find 1234 * 56"),
        ("What is the remainder when $2^9$ is divided by $7$? Give only the number.", "find 2^9 mod 7"),
        ("Compute the least common multiple of 18, 24 and 30.", "find lcm(18, 24, 30)"),
        (r"If $x + \frac{1}{x} = 3$, find $x^2 + \frac{1}{x^2}$.", "given x + 1/x = 3: find x^2 + 1/(x^2)"),
        ("Solve the system x + y = 10 and x - y = 4 for x and y.", "given x + y = 10; x - y = 4: solve for x, y"),
        ("Convert the base-16 number 2f to binary.", "convert 47 (given in base 16) to base 2"),
        ("Factor $x^2 - 9$ completely.", "factor x^2 - 9"),
        ("Find the sum of the digits of 1234.", None),
        ("Solve x^2 = 16 for x > 0.", "given x^2 = 16; x > 0: solve for its unknowns"),
        ("What is the largest number x for which x^2 = 7x?", "given x^2 = 7 * x: solve for the largest x"),
        ("Find the product of 3 and 4. Then double it.", None),
        ("Find the number of integers n for which 4 < n < 9.", None),
        ("Find x if 2x is not 8.", None),
        ("If the value of $5m + 2$ is $3$, then $m$ = ____ ?", "given 5 * m + 2 = 3: solve for m"),
        ("Determine the value of h that satisfies: 20 - 5*h = 35", "given 20 - 5 * h = 35: solve for h"),
        ("Let x be a positive number with x^2 = 9. Find x + 1.", "given x > 0; x^2 = 9: find x + 1"),
        (
            r"Find $(x,y)$ if \begin{align*} x+y&=5, \\ x-y&=1. \end{align*}",
            "given x + y = 5; x - y = 1: solve for x, y",
        ),
        ("Solve $1 < 2x \\le 8$. (Give your answer as an interval.)", "given 1 < 2 * x ≤ 8: solve for its unknowns"),
        ("Find the roots of $x^2 - 1$.", "given x^2 - 1 = 0: solve for its unknowns"),
    ],
)
def test_a_question_gives_a_statement_only_if_each_word_is_read(question, statement):
    posed = read_question(question)
    assert (posed and str(posed)) == statement


# The question, its gold, sound work, a leap, and another question with the same answer.
CASES = {
    "gcd": (
        "Find the greatest common divisor of 329 and 301.",
        "7",
        "Divide 329 by 301: 329 = 301 × 1 + 28\n301 = 28 × 10 + 21\n28 = 21 × 1 + 7\n21 = 7 × 3 + 0",
        "329 = 301 × 1 + 28\n21 = 7 × 3 + 0",
        "Find the greatest common divisor of 343 and 301.",
    ),
    "lcm": (
        "Find the least common multiple of 48 and 76.",
        "912",
        "48 = 2^4 × 3\n76 = 2^2 × 19\nLCM = 2^4 × 3 × 19 = 912",
        "48 × 19 = 912",
        "Find the least common multiple of 57 and 304.",
    ),
    "primes": (
        "Find the prime factorization of 812.",
        "2 × 2 × 7 × 29",
        "812 ÷ 2 = 406\n406 ÷ 2 = 203\n203 is not divisible by 2, 3 or 5.\n203 ÷ 7 = 29, and 29 is prime.",
        "812 = 2 × 2 × 7 × 29",
        None,
    ),
    "fraction": (
        "Reduce the fraction 126/198 to lowest terms.",
        "7/11",
        "The greatest common divisor of 126 and 198 is 18.\n126 ÷ 18 = 7\n198 ÷ 18 = 11",
        "126/198 = 7/11",
        "Reduce the fraction 133/209 to lowest terms.",
    ),
    "base": (
        "Convert the base-14 number 41c to base 9.",
        "1100",
        "41c₁₄ = 4×14² + 1×14 + 12 = 810\n810 ÷ 9 = 90 remainder 0\n90 ÷ 9 = 10 remainder 0\n10 ÷ 9 = 1 remainder 1",
        "41c₁₄ = 4×14² + 1×14 + 12 = 810",
        "Convert the base-8 number 1452 to base 9.",
    ),
    "remainder": (
        "What is the remainder when 7^13 is divided by 11?",
        "2",
        "7^2 = 49 ≡ 5 (mod 11)\n7^4 ≡ 5^2 = 25 ≡ 3 (mod 11)\n7^8 ≡ 3^2 = 9 (mod 11)\n"
        "7^13 = 7^8 · 7^4 · 7 ≡ 9 · 3 · 7 = 189 ≡ 2 (mod 11)",
        "7^13 mod 11 = 2\n7^13 ≡ 2 (mod 11)",
        "What is the remainder when 6^19 is divided by 11?",
    ),
    "division": (
        "What is the remainder when 2019 is divided by 14?",
        "3",
        "2019 = 14 × 144 + 3",
        "2019 mod 14 = 3",
        "What is the remainder when 2033 is divided by 14?",
    ),
    "radical": (
        r"Simplify $\sqrt{242}$.",
        r"11\sqrt{2}",
        r"$\sqrt{242} = \sqrt{121 \cdot 2} = 11\sqrt{2}$",
        r"$\sqrt{242} = 11\sqrt{2}$",
        r"Simplify $\sqrt{50} + \sqrt{72}$.",
    ),
    "complex": (
        "Compute (44 + 40i) - (13 + 57i).",
        "31 - 17i",
        "Real part: 44 - 13 = 31\nImaginary part: 40 - 57 = -17",
        "(44 + 40i) - (13 + 57i) = 31 - 17i",
        "Compute (50 + 9i) - (19 + 26i).",
    ),
    "function": (
        "If f(x) = 3x + 14, find f(25) - f(6).",
        "57",
        "f(25) = 3(25) + 14 = 89\nf(6) = 3(6) + 14 = 32\n89 - 32 = 57",
        "f(25) - f(6) = 57",
        "If f(x) = 19x + 5, find f(8) - f(5).",
    ),
    "quadratic": (
        "Solve x^2 - 15x + 56 = 0.",
        "7, 8",
        "(x - 7)(x - 8) = 0\nSo x = 7 or x = 8.",
        "x^2 - 15x + 56 = 0, so x = 7 or x = 8.",
        None,
    ),
    "factors": (
        "Factor x^2 + 17x + 60.",
        "(x + 5)(x + 12)",
        "x^2 + 17x + 60 = x^2 + 5x + 12x + 60 = x(x + 5) + 12(x + 5) = (x + 5)(x + 12)",
        "After some algebra, it is (x + 12)(x + 5).",
        None,
    ),
    "extraneous root": (
        "Solve sqrt(x + 7) = x - 5.",
        "9",
        "x + 7 = x^2 - 10x + 25\nx^2 - 11x + 18 = 0\n(x - 2)(x - 9) = 0\nSo x = 2 or x = 9, and the first is rejected.",
        "2x = 18, so x = 9.",
        "Solve sqrt(x + 16) = x - 4.",
    ),
    "absolute value": (
        "Solve |2x - 3| = 31.",
        "-14, 17",
        "2x - 3 = 31, so x = 17.\n2x - 3 = -31, so x = -14.",
        "2x - 3 = 31, so x = 17.",
        None,
    ),
    "both sides": (
        "Solve for x: 5(x - 3) + 4 = 3x + 27.",
        "19",
        "5x - 15 + 4 = 3x + 27\n5x - 11 = 3x + 27\n2x = 38\nx = 19",
        "7x = 133\nx = 19",
        "Solve for x: 4(x - 3) + 4 = x + 49.",
    ),
    "formula": (
        "Solve x^2 - 6x - 11 = 0.",
        r"3 \pm 2\sqrt{5}",
        "The discriminant is 6^2 + 4 × 11 = 80.\n" r"$x = \frac{6 \pm \sqrt{80}}{2} = 3 \pm 2\sqrt{5}$",
        r"$x = 3 \pm 2\sqrt{5}$",
        None,
    ),
    "system": (
        "Solve the system x + y = 31 and x - y = 7 for x and y.",
        "(19, 12)",
        "Adding them, 2x = 38, so x = 19.\nThen 19 + y = 31, so y = 12.",
        "x = 19 and y = 12.",
        "Solve the system 2x + y = 50 and x + 3y = 55 for x and y.",
    ),
    "expression": (
        "If x + 1/x = 5, find x^2 + 1/x^2.",
        "23",
        "(x + 1/x)^2 = 25\nx^2 + 2 + 1/x^2 = 25\nx^2 + 1/x^2 = 23",
        "x^2 + 1/x^2 = 23",
        "If x - 1/x = sqrt(21), find x^2 + 1/x^2.",
    ),
    "identity": (
        "If a + b = 19 and ab = 34, find a^2 + b^2.",
        "293",
        "a^2 + b^2 = (a + b)^2 - 2ab = 361 - 68 = 293",
        "a^2 + b^2 = 293",
        "If a - b = 15 and ab = 34, find a^2 + b^2.",
    ),
    "three equations": (
        "Solve a + b = 37, b + c = 52, a + c = 45.",
        "a = 15, b = 22, c = 30",
        "2a + 2b + 2c = 134\na + b + c = 67\na = 67 - 52 = 15\nb = 67 - 45 = 22\nc = 67 - 37 = 30",
        "a = 15\nb = 22\nc = 30",
        None,
    ),
    "cancelled denominator": (
        "Solve x^2/(x - 13) = 169/(x - 13).",
        "-13",
        "We need x ≠ 13. Then x^2 = 169\nSo x = 13 or x = -13.",
        "x + 30 = 17\nx = -13",
        "Solve x^2/(x + 1) = (156 - x)/(x + 1) for x < 0.",
    ),
    "complex roots": (
        "Solve x^2 + 14x + 74 = 0.",
        r"-7 \pm 5i",
        "The discriminant is 14^2 - 4 × 74 = -100.\n" r"$x = \frac{-14 \pm \sqrt{-100}}{2} = -7 \pm 5i$",
        r"$x = -7 \pm 5i$",
        None,
    ),
    "vieta": (
        "Find the sum of all solutions of 3x^2 - 51x + 20 = 0.",
        "17",
        r"By Vieta's formulas it is $-\frac{-51}{3} = 17$",
        "It is 14 + 3 = 17.",
        "Find the sum of all solutions of 2x^2 - 34x + 5 = 0.",
    ),
    "exponents": (
        "Solve 4^(x + 7) = 8^(x - 3).",
        "23",
        "2^(2x + 14) = 2^(3x - 9)\n2x + 14 = 3x - 9\nx = 23",
        "5x = 115\nx = 23",
        "Solve 9^(x + 1) = 27^(x - 7).",
    ),
    "new unknown": (
        "Solve 4^x - 40 * 2^x + 256 = 0.",
        "3, 5",
        "Let t = 2^x\nt^2 - 40t + 256 = 0\n(t - 8)(t - 32) = 0\nSo 2^x = 8 or 2^x = 32\nSo x = 3 or x = 5",
        "Let t = 2^x\n2^x = 8, so x = 3.",
        None,
    ),
    "logarithms": (
        r"Solve $\log_2 x + \log_2(x - 14) = 5$.",
        "16",
        "x(x - 14) = 32\nx^2 - 14x - 32 = 0\n(x - 16)(x + 2) = 0\nSo x = 16 or x = -2, and the second is rejected.",
        "3x = 48\nx = 16",
        r"Solve $\log_2 x + \log_2(x - 12) = 6$.",
    ),
    "inequality": (
        "Solve 17 - 3x ≥ 59.",
        r"x \le -14",
        "-3x ≥ 42\nx ≤ -14\nThat is the interval $(-\\infty, -14]$",
        "x ≤ -14",
        "Solve 15 - 2x ≥ 43.",
    ),
    "two intervals": (
        "Solve |2x - 15| > 41.",
        r"(-\infty, -13) \cup (28, \infty)",
        "Either 2x - 15 > 41 or 2x - 15 < -41\n2x > 56, so x > 28\n2x < -26, so x < -13",
        "2x - 15 > 41\n2x > 56, so x > 28",
        None,
    ),
    "quadratic inequality": (
        "Solve x^2 - 4x < 221.",
        "(-13, 17)",
        "x^2 - 4x - 221 < 0\n(x - 17)(x + 13) < 0\nThe roots are x = 17 and x = -13.\nSo -13 < x < 17",
        "-13 < x < 17",
        None,
    ),
    "sum in a base": (
        "Find $356_8 + 247_8$. Express your answer in base 8.",
        "625_8",
        "$356_8 = 192 + 40 + 6 = 238$\n$247_8 = 128 + 32 + 7 = 167$\n238 + 167 = 405\n405 = 6 × 64 + 2 × 8 + 5",
        "$356_8 + 247_8 = 625_8$",
        "Find $357_8 + 246_8$. Express your answer in base 8.",
    ),
    "long division": (
        r"Convert $\frac{57}{160}$ to a decimal.",
        "0.35625",
        "160 goes into 570 3 times: 160 × 3 = 480\n160 × 5 = 800\n160 × 6 = 960\n160 × 2 = 320",
        "160 × 3 = 480",
        None,
    ),
    "integral": (
        "Find the indefinite integral: ∫ 15*x**4 + 14*x dx",
        "3*x**5 + 7*x**2 + C",
        "∫ 15*x**4 dx = 15*x**5/5 = 3*x**5\n∫ 14*x dx = 14*x**2/2 = 7*x**2",
        "∫ 15*x**4 + 14*x dx = 3*x**5 + 7*x**2 + C",
        None,
    ),
    "substitution": (
        "Evaluate ∫ 24*(6*x + 5)**3 dx",
        "(6*x + 5)**4 + C",
        "Let u = 6*x + 5, so du = 6 dx.\n∫ 24*(6*x + 5)**3 dx = ∫ 4*u**3 du = u**4 + C",
        "∫ 24*(6*x + 5)**3 dx = (6*x + 5)**4 + C",
        None,
    ),
    "derivative": (
        "Find the derivative of 7x^3 + 15x^2.",
        "21x^2 + 30x",
        "d/dx(7x^3) = 21x^2\nd/dx(15x^2) = 30x",
        "d/dx(7x^3 + 15x^2) = 21x^2 + 30x",
        None,
    ),
    "worded product": (
        "Find the product of 1234 and 56.",
        "69104",
        "1234 × 50 = 61700\n1234 × 6 = 7404\n61700 + 7404 = 69104",
        "1234 × 56 = 69104",
        "Find the product of 617 and 112.",
    ),
    "columns": (
        "What is 2948 + 3411?",
        "6359",
        "Ones: 8 + 1 = 9\nTens: 4 + 1 = 5\nHundreds: 9 + 4 = 13, write 3 and carry 1\nThousands: 2 + 3 + 1 = 6",
        "2948 + 3411 = 6359",
        "What is 2847 + 3512?",
    ),
}
each_case = pytest.mark.parametrize("case", CASES)


def audited(question, gold, work):
    result = audit(f"{work}\n\nThe answer is $\\boxed{{{gold}}}$.", question=question, answer=gold)
    assert result.correct
    return result


@each_case
def test_sound_work_is_verified(case):
    question, gold, work, *_ = CASES[case]
    result = audited(question, gold, work)
    assert result.verdict == "verified", (result.reason, result.unmet, result.steps)
    assert result.lifting.reference


@each_case
def test_a_leap_is_not(case):
    question, gold, _, leap, _ = CASES[case]
    assert audited(question, gold, leap).verdict != "verified"


@pytest.mark.parametrize("case", [name for name, case in CASES.items() if case[4]])
def test_nor_is_the_solution_of_another_question(case):
    _, gold, work, _, other = CASES[case]
    assert audited(other, gold, work).verdict != "verified"


@each_case
def test_nor_is_work_with_a_digit_changed(case):
    question, gold, work, *_ = CASES[case]
    for digit in re.finditer(r"[0-9](?=[0-9]*(?: =|\n| ×|\$|\Z))", work):
        changed = f"{work[: digit.start()]}{int(digit[0]) % 9 + 1}{work[digit.end() :]}"
        assert audited(question, gold, changed).verdict != "verified", changed


@each_case
@pytest.mark.parametrize("line", ["Note that 15 is prime.", "Also 413 is involved.", "It is not true that 2 + 2 = 4."])
def test_nor_is_work_with_a_false_line(case, line):
    question, gold, work, *_ = CASES[case]
    assert audited(question, gold, f"{work}\n\n{line}").verdict != "verified"


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        ("inequality", "-3x ≥ 42", "-3x ≤ 42"),
        ("inequality", "x ≤ -14", "x ≥ -14"),
        ("inequality", "x ≤ -14", "x < -14"),
        ("inequality", "x ≤ -14", "x = -14"),
        ("inequality", "-14]", "-14)"),
        ("inequality", "(-\\infty, -14]", "[-14, \\infty)"),
        ("two intervals", "2x - 15 < -41", "2x - 15 > -41"),
        ("quadratic inequality", "-13 < x < 17", "x < -13 or x > 17"),
        ("quadratic inequality", "x = -13", "x = 13"),
        ("exponents", "x = 23", "x = 23, since (a^b)^c = a^(b + c)"),
        ("radical", "$\\sqrt{242} =", "$\\sqrt{a + b} = \\sqrt{a} + \\sqrt{b}$, so $\\sqrt{242} ="),
        ("function", "f(25) =", "Take x = 14. f(25) ="),
        ("long division", "570 3 times", "570 5 times"),
        ("quadratic", "So x = 7", "That is, x^2 - 15x + 56 = (x - 7)(x + 8). So x = 7"),
        ("formula", "The discriminant", "Here a = 1, b = 6, c = -11. The discriminant"),
        ("both sides", "2x = 38", "Add 3x to both sides: 2x - 11 = 27\n2x = 38"),
        ("both sides", "x = 19", "Multiply both sides by 2: x = 19"),
        ("function", "= 89", "= 89\nSo $f(6) = 32$, a prime"),
    ],
)
def test_nor_is_work_with_a_wrong_bound_law_or_value(case, right, wrong):
    question, gold, work, *_ = CASES[case]
    assert right in work
    assert audited(question, gold, work.replace(right, wrong)).verdict != "verified"


@pytest.mark.parametrize(
    ("case", "remark"),
    [
        ("exponents", "Recall that $(a^b)^c = a^{bc}$."),
        ("radical", r"Recall that $\sqrt{ab} = \sqrt{a}\sqrt{b}$."),
        ("function", "Take x = 25."),
        ("formula", "Here a = 1, b = -6, c = -11."),
        ("both sides", "5x - 11 = 3x + 27\nSubtract 3x from both sides: 2x - 11 = 27"),
    ],
)
def test_a_law_may_be_quoted_and_an_argument_named(case, remark):
    question, gold, work, *_ = CASES[case]
    assert audited(question, gold, f"{remark}\n{work}").verdict == "verified"


def test_nor_is_work_that_finds_one_root_of_two():
    assert audited("Solve x^2 - 15x + 56 = 0.", "7, 8", "Try x = 7: 49 - 105 + 56 = 0.").verdict != "verified"


def test_restating_the_question_with_its_result_is_incomplete():
    assert audited("Find the gcd of 329 and 301.", "7", "gcd(329, 301) = 7").reason == "incomplete"


def test_a_statement_whose_own_answer_is_not_the_gold_is_not_used():
    assert audited("Solve x^2 = 16.", "4", "x^2 - 16 = 0, so (x - 4)(x + 4) = 0 and x = 4.").lifting is None


def test_a_record_can_give_the_statement():
    problem = {"given": ["a + b = 31", "a - b = 7"], "find": "a * b"}
    work = "2a = 38, so a = 19. Then 19 + b = 31, so b = 12. 19 × 12 = 228. The answer is 228."
    result = audit(work, question="Two numbers have sum 31 and difference 7. What is their product?", problem=problem)
    assert (result.verdict, result.answer) == ("verified", "228")
    assert result.lifting.reference == "given a + b = 31; a - b = 7: find a * b"
    assert audit(work, problem=problem).verdict == "verified"


def test_a_given_product_may_be_worked_by_place_value():
    work = "47 × 3 = 141\n47 × 20 = 940\n141 + 940 = 1081\nThe answer is 1081."
    assert audit(work, question="Multiply 47 by 23.", problem={"find": "47*23"}).verdict == "verified"


@pytest.mark.parametrize(
    ("problem", "gold", "cause"),
    [
        ({"given": ["x +"], "find": "x"}, None, "not read as an equation"),
        ({"given": [3], "find": "x"}, None, "each as text"),
        ({"given": ["x + y = 3"], "find": "x"}, None, "do not fix the answer"),
        ({"given": ["2x = 6"], "find": "x"}, 4, "lead to 3"),
    ],
)
def test_a_statement_that_cannot_be_used_makes_the_record_invalid(problem, gold, cause):
    result = audit("The answer is 3.", problem=problem, answer=gold)
    assert (result.verdict, result.reason) == ("invalid", "bad_problem")
    assert cause in result.note


@pytest.mark.parametrize("work", ["5x - 11 = 3x + 27", "5x - 15 + 4 = 3x + 27\nx = 19"])
def test_an_unknown_is_not_gathered_and_divided_in_one_move(work):
    question, gold, sound, *_ = CASES["both sides"]
    assert audited(question, gold, work).reason in ("incomplete", "other_method")
    assert [step.used for step in audited(question, gold, sound).steps] == [True] * 4


@pytest.mark.parametrize(
    ("question", "gold", "work"),
    [
        (
            "Let $f(x) = x - 13$ and $q(x) = bx + 21$. If $f(q(1)) = 30$, what is $b$?",
            "22",
            "Apply $q$ first: $q(1) = b + 21$. So $f(q(1)) = (b + 21) - 13 = b + 8$. Then $b + 8 = 30$ and $b = 22$.",
        ),
        (
            "Find the greatest common divisor of 273 and 156.",
            "39",
            "273 = 156 × 1 + 117\n156 = 117 × 1 + 39\n117 = 39 × 3 + 0\n"
            "The last non-zero remainder, 39, is the GCD of 273 and 156.",
        ),
    ],
)
def test_a_defined_function_and_an_apposition_are_read(question, gold, work):
    assert audited(question, gold, work).verdict == "verified"
    assert audited(question, gold, work.replace("+ 21$", "+ 12$").replace(", 39,", ", 117,")).verdict != "verified"


@pytest.mark.parametrize(("last", "reason"), [("2 + 4 + 1 = 7", "no_reference"), ("2 + 4 = 6", "incomplete")])
def test_columns_in_another_base_lead_to_the_answer(last, reason):
    work = f"5 + 6 = 11, so write 3.\n3 + 7 + 1 = 11, so write 3.\n{last}"
    assert audited("All numbers are in base-8. What is 235+476?", "733", work).reason == reason


@pytest.mark.parametrize(
    ("remark", "is_true"),
    [("We reject x = 2 as extraneous.", True), ("We reject x = 9 as extraneous.", False), ("Both check out.", False)],
)
def test_only_an_extraneous_root_may_be_rejected(remark, is_true):
    work = f"x + 7 = x^2 - 10x + 25\nx^2 - 11x + 18 = 0\n(x - 2)(x - 9) = 0\nx = 2 or x = 9. {remark}"
    assert (audited("Solve sqrt(x + 7) = x - 5.", "9", work).verdict == "verified") is is_true


@pytest.mark.parametrize(("middle", "is_shown"), [(r"\left[x^3 + 2x^2\right]_0^2 = 8 + 8", True), ("12 + 4", False)])
def test_a_definite_integral_needs_its_antiderivative(middle, is_shown):
    integral = r"\int_0^2 (3x^2 + 4x) dx"
    assert (audited(f"Evaluate ${integral}$.", "16", f"${integral} = {middle} = 16$").verdict == "verified") is is_shown
