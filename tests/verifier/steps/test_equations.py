"""Steps with unknowns: bindings, identities, entailment, inequalities and congruences."""

from fractions import Fraction

import pytest
from marking import finding, number, refutation, statuses, step_at, unmarked
from quus.verifier import audit

PROVED = [
    ("substitution", "a = 6 and b = -11. Then «a + b = 6 + (-11)» = -5."),
    ("substitution", "a = 6 and b = -11. Then «a + b = 6 - 11» = -5."),
    ("substitution", "r = 4 + 1 = 5. So «3r = 15»."),
    ("substitution", "a = 6. Now suppose instead a = 9. Then «2a = 18»."),
    ("identity", "(x + 3)^2 = x^2 + 6x + 9"),
    ("identity", "(a - b)(a + b) = a² - b²"),
    ("identity", "4(y - 2) - 3(y - 5) = y + 7"),
    ("identity", r"\frac{1}{n} - \frac{1}{n + 1} = \frac{1}{n(n + 1)}"),
    ("identity", r"\frac{x^2 - 25}{x - 5} = x + 5"),
    ("identity", r"\sin^2 x + \cos^2 x = 1"),
    ("entailment", "5x + 4 = 39\n«5x = 35»\nx = 7"),
    ("entailment", "5x + 4 = 39\n5x = 35\n«x = 7»"),
    ("entailment", "5x + 4 = 39 ⇒ «x = 7»"),
    ("entailment", "7y - 3 = 4y + 9\nSubtract 4y from both sides: «3y - 3 = 9»"),
    ("entailment", "x + y = 11 and x - y = 3. Adding, «2x = 14»."),
    ("entailment", r"\begin{cases} x + y = 11 \\ x - y = 3 \end{cases} So «y = 4»."),
    ("entailment", "x^2 - 7x + 10 = 0\nFactoring: «(x - 2)(x - 5) = 0»"),
    ("entailment", "3x + 2 < 14\nSubtract 2: «3x < 12»"),
    ("entailment", "-3x < 12\nDivide by -3: «x > -4»"),
    ("root", "x^2 = 49, so «x = 7»."),
    ("root", "(x - 2)(x - 5) = 0, so x = 2 or «x = 5»."),
    ("rewriting", "Simplify:\n«3(x + 2) + 4x\n7x + 6»"),
    ("congruence", "2^10 ≡ 2 (mod 7)"),
    ("congruence", r"-3 \equiv 8 \pmod{11}"),
    ("congruence", "3x ≡ 1 (mod 7), so «x ≡ 5 (mod 7)»."),
    ("congruence", r"6 \mid 42"),
    ("congruence", r"6 \nmid 40"),
    ("congruence", r"10 \not\equiv 2 \pmod{3}"),
    ("congruence", "n^2 + 5 ≡ 14 (mod n + 3)"),
    ("congruence", "Let d = n + 3. Then «n^2 ≡ 9 (mod d)»."),
    ("congruence", r"We need $n + 3 \mid n^2 + 5$, so $«n + 3 \mid 14»$."),
    ("congruence", "4 | 3y, so «4 | y»."),
    ("entailment", r"2x^2 - xy - 3y^2 = 0, so «x = \frac{y \pm \sqrt{y^2 + 24y^2}}{4}»."),
    ("identity", r"x = «\frac{y \pm \sqrt{25y^2}}{4} = \frac{y \pm 5|y|}{4}»"),
    ("arithmetic", "For a complex number, «|3 + 2i| = √13»."),
    ("arithmetic", "共有 5 个（$«2 + 3 = 5»$ 是奇数）"),
]

ASSUMED = [
    ("definition", "Let «n = 14»."),
    ("definition", "«y = 3x + 2»"),
    ("definition", "Area = length × width"),
    ("premise", "5x + 4 = 39"),
    ("condition", "We need «x > 0»."),
    ("condition", "x > 0\n«x < 5»"),
    ("condition", "x ≠ 3"),
    ("restatement", "5x + 4 = 39. Recall that «5x + 4 = 39»."),
    ("condition", r"For $«n \in \mathbb{N}^*»$."),
    ("condition", "a^x = 7\nSolving, «x = ln(7)/ln(a)»"),
    ("definition", "S_n = a_1 + a_2 + ... + a_n"),
    ("definition", r"\mathbf{v}_1 = (3, 2, -6)"),
    ("definition", "- d = 3 gives n = 1\n- d = 13 gives «n = 11»"),
    ("label", "Cost of «4 chairs = 4 × 35» = 140"),
    ("correspondence", "4 × 12 = 48, so «4 crates = 48 bottles»"),
]

# The text, the rule, and the numbers expected and found.
FALSE_VALUES = [
    ("a = 6 and b = -11. Then «a + b = 6 + 11» = 17.", "substitution", -11, 11),
    ("B = 8 - 40 = -32. Then «2B = 2 × 32» = 64.", "substitution", -32, 32),
    ("w = 3 + 4 = 7. Then «w^2 = 8^2» = 64.", "substitution", 7, 8),
    ("5x + 4 = 39\n5x = 35\n«x = 6»", "entailment", 7, 6),
    ("5x = 35\nDivide both sides by 5: «x = 30»", "entailment", 7, 30),
    ("-2x = 18\n«x = 9»", "entailment", -9, 9),
    ("x/4 = 12\n«x = 3»", "entailment", 48, 3),
    ("2^10 ≡ 3 (mod 7)", "congruence", 2, 3),
    (r"-3 \equiv 3 \pmod{11}", "congruence", 8, 3),
    ("100 ≡ 0 (mod 9)", "congruence", 1, 0),
]

# The text, and the two sides as functions of the unknowns.
FALSE_IDENTITIES = [
    ("Expanding, «(x + 3)^2 = x^2 + 9».", lambda x: ((x + 3) ** 2, x**2 + 9)),
    ("Distribute: «-2(y - 4) = 2y + 8»", lambda y: (-2 * (y - 4), 2 * y + 8)),
    ("Factoring, «x^2 - x - 6 = (x + 3)(x - 2)».", lambda x: (x**2 - x - 6, (x + 3) * (x - 2))),
    ("Expand: «(a - b)^2 = a^2 - b^2»", lambda a, b: ((a - b) ** 2, a**2 - b**2)),
    ("Simplifying, «x^2 * x^3 = x^6».", lambda x: (x**5, x**6)),
    ("Combine the fractions: «1/a + 1/b = 2/(a + b)»", lambda a, b: (1 / a + 1 / b, 2 / (a + b))),
]

# The text, and whether some values meet what came before and break the marked step.
NOT_ENTAILED = [
    ("5x + 4 = 39\nSubtract 4 from both sides: «5x = 43»", lambda x: 5 * x + 4 == 39 and 5 * x != 43),
    ("7y - 3 = 4y + 9\nSubtract 4y: «11y - 3 = 9»", lambda y: 7 * y - 3 == 4 * y + 9 and 11 * y - 3 != 9),
    ("3(x - 2) = 15\nDistribute: «3x - 2 = 15»", lambda x: 3 * (x - 2) == 15 and 3 * x - 2 != 15),
    ("2x + y = 10\nRearranging, «y = 10 + 2x»", lambda x, y: 2 * x + y == 10 and y != 10 + 2 * x),
    ("x^2 - 7x + 10 = 0\nFactoring: «(x + 2)(x + 5) = 0»", lambda x: x in (2, 5)),
    ("-3x < 12\nDivide by -3: «x < -4»", lambda x: -3 * x < 12 and not x < -4),
    ("3x + 2 < 14\nSubtract 2: «3x < 6»", lambda x: 3 * x + 2 < 14 and not 3 * x < 6),
    ("2x ≥ 10\nDivide by 2: «x > 5»", lambda x: 2 * x >= 10 and not x > 5),
]


def counterexample(step):
    return {name: number(value) for name, value in step.counterexample.items()}


@pytest.mark.parametrize(("rule", "text"), PROVED)
def test_proved(rule, text):
    assert finding(text) == ("proved", rule)


@pytest.mark.parametrize(("rule", "text"), ASSUMED)
def test_assumed(rule, text):
    assert finding(text) == ("assumed", rule)


@pytest.mark.parametrize(("text", "rule", "expected", "found"), FALSE_VALUES)
def test_a_false_value_is_refuted(text, rule, expected, found):
    assert refutation(text) == (rule, Fraction(expected), Fraction(found))


@pytest.mark.parametrize(("text", "sides"), FALSE_IDENTITIES)
def test_a_false_identity_has_a_real_counterexample(text, sides):
    step = step_at(text)
    assert step.status == "refuted"
    assert step.rule in ("identity", "rewriting")
    left, right = sides(**counterexample(step))
    assert (number(step.expected), number(step.found)) == (left, right)
    assert left != right


@pytest.mark.parametrize(("text", "breaks"), NOT_ENTAILED)
def test_a_step_that_does_not_follow_has_a_real_counterexample(text, breaks):
    step = step_at(text)
    assert (step.status, step.rule) == ("refuted", "entailment")
    assert breaks(**counterexample(step))


@pytest.mark.parametrize(
    "text",
    [
        "(x + 3)^2 = x^2 + 9",
        "x + 1 = x + 2",
        r"Simplifying, «\sqrt{a^2 + b^2} = a + b».",
        r"Simplifying, «\sqrt{x^2} = x».",
        r"Expanding, «\log(a + b) = \log(a) + \log(b)».",
        r"Expanding, «\sin(2x) = 2\sin(x)».",
        "x^2 = 49, so «x = 8».",
        "x^2 = -4, so «x = 2».",
        "(x - 2)(x - 5) = 0, so x = 2 or «x = -5».",
        "x + y = 11 and x - y = 3. Adding, «2x = 8».",
        "x + y = 11 and x - y = 3. So «y = 5».",
        "(x - 1)/(x - 1) = 5, so «x = 1».",
        "1/x = 0, so «x = 0».",
        "2^x = 32, so «x = 6».",
        "x^2 > 9\nSimplifying, «x > 3»",
        "3x ≡ 1 (mod 7), so «x ≡ 4 (mod 7)».",
        "2x ≡ 2 (mod 6), so «x ≡ 1 (mod 6)».",
        r"6 \mid 40",
        r"6 \nmid 42",
        "n^2 + 5 ≡ 13 (mod n + 3)",
        r"We need $n + 3 \mid n^2 + 5$, so $«n + 3 \mid 15»$.",
        "6 | 3y, so «6 | y».",
        r"x = «\frac{y \pm \sqrt{25y^2}}{4} = \frac{y \pm 25|y|}{4}»",
        "For a complex number, «|3 + 2i| = 5».",
        "a^x = 7\nSolving, «x = ln(a)/ln(7)»",
    ],
)
def test_what_does_not_follow_is_neither_proved_nor_taken_on_trust(text):
    assert step_at(text).status in ("refuted", "undecided")


@pytest.mark.parametrize(
    "text",
    [
        "Case 1: x = 2, so 3x = 6.\nCase 2: x = 5, so 3x = 15.",
        "If n = 1, then 2n + 1 = 3. If n = 2, then 2n + 1 = 5.",
        "|x - 1| = 4\nx - 1 = 4 or x - 1 = -4\nx = 5 or x = -3",
        "x^2 = 3x\nx(x - 3) = 0\nx = 0 or x = 3",
        "2x + y = 7\nx - y = 2\n3x = 9\nx = 3\ny = 1",
        "2x + 3 = 2x + 5\n3 = 5, which is false, so there is no solution.",
        "(m+1)/m = (m+2)/(m+1) ⇒ (m+1)^2 = m(m+2) ⇒ 1 = 0",
        "Cost = 3 × 4 = 12\nCost = 5 × 6 = 30",
        "2n > 7\nDivide by 2: n > 3.5\nSo n ≥ 4.",
        "3x = 10\nx ≈ 3.33",
        r"x^2 - 2x - 1 = 0, so x = 1 \pm \sqrt{2}.",
    ],
)
def test_sound_algebra_is_not_refuted(text):
    found = statuses(text)
    assert found
    assert "refuted" not in found


@pytest.mark.parametrize("text", ["Distribute: «-2(y - 4) = -2y - 8»", "Simplify: «3x + 5 - x = 2x + 4»"])
def test_sides_that_are_equal_nowhere_need_no_counterexample(text):
    step = step_at(text)
    assert (step.status, step.rule) == ("refuted", "identity")
    assert step.expected != step.found


def test_the_work_goes_on_from_a_slip_so_that_it_is_reported_once():
    assert statuses("5x + 5 = 40\n5x = 45\nx = 9") == ["assumed", "refuted", "proved"]


def test_the_question_s_equation_is_a_given():
    question = "Solve 5x + 4 = 39."
    assert finding("We have «5x + 4 = 39».", question=question) == ("assumed", "given")
    assert finding("5x = 35", question=question) == ("proved", "entailment")
    assert finding("The given equation is «5x + 4 = 49».", question=question) == ("refuted", "given")


def test_the_question_s_function_is_applied():
    assert refutation("f(3) = 11", question="Let f(x) = 4x + 1. Find f(3).")[1:] == (13, 11)


@pytest.mark.parametrize("text", [text for text, *_ in FALSE_VALUES + FALSE_IDENTITIES + NOT_ENTAILED])
def test_false_algebra_spoils_a_right_answer(text):
    assert audit(unmarked(text) + "\nThe answer is 7.", answer="7").reason == "false_step"
