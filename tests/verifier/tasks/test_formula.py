from fractions import Fraction

import pytest
from formal import assert_verified, outcome, problem, slip
from quus.verifier import audit

EGGS = problem("formula", reference="(a - b)*c", variables=["a", "b", "c"])
HOSES = problem("formula", reference="a*b/(a + b)", variables=["a", "b"])


@pytest.mark.parametrize(
    ("response", "record"),
    [
        ("c(a - b)", EGGS),
        ("The formula is ac - bc.", EGGS),
        ("R = (a - b) x c", EGGS),
        ("The answer is (a - b)c = (16 - 3) × 2 = 26.", EGGS),
        ("The answer is 1/4 ab.", problem("formula", reference="a*b/4", variables=["a", "b"])),
        ("The answer is abc.", problem("formula", reference="a*b*c", variables=["a", "b", "c"])),
        ("abc", problem("formula", reference="a*b*c", variables=["a", "b", "c"])),
        (" c(a - b)\n\nQ: There are a pens and b more. How many?\nA: The answer is a + b.", EGGS),
        ("Revenue = c × a - c × b dollars, where a is the number of eggs.", EGGS),
        ("Let S = a - b. Then \\boxed{Sc}", EGGS),
        ("c(a, b, c) = (a - b)c", EGGS),
        ("**R = (a - b)c**\n\nThat is ac less the bc that she eats.", EGGS),
        ("```python\ndef revenue(a, b, c):\n    return (a - b) * c\n```", EGGS),
        ("T/a + T/b = 1, so T(a + b) = ab and T = ab/(a + b).", HOSES),
        ("T = 1/(1/a + 1/b). With a = 3 and b = 6, T = 2.", HOSES),
        ("cost = price * n1", problem("formula", reference="n1*price", variables=["n1", "price"])),
    ],
)
def test_the_formula_is_the_proof(response, record):
    assert_verified(response, record)


def test_another_formula_gets_a_counterexample():
    result = audit("R = a - bc", **EGGS)
    step = result.steps[-1]
    a, b, c = (Fraction(step.counterexample[name]) for name in "abc")
    assert (result.reason, step.rule) == ("wrong_answer", "equivalence")
    assert (Fraction(step.expected), Fraction(step.found)) == ((a - b) * c, a - b * c)
    assert step.expected != step.found


@pytest.mark.parametrize("response", ["(a - b)^2 c/(a - b)", "c/(1/(a - b))", "(a - b)c(c - 1)/(c - 1)"])
def test_a_denominator_that_can_be_zero_is_not_cancelled(response):
    result = audit(response, **EGGS)
    assert (result.reason, result.steps[-1].found) == ("wrong_answer", "no value")
    assert all(Fraction(value) > 0 for value in result.steps[-1].counterexample.values())


@pytest.mark.parametrize("response", ["Either (a - b)c or a - bc", "\\boxed{(a - b)c} or \\boxed{a - bc}", "(a - b)d"])
def test_hedges_and_strange_letters_get_no_credit(response):
    assert audit(response, **EGGS).correct is False


@pytest.mark.parametrize(
    "marked",
    [
        "«1/a + 1/b = 2/(a + b)»",
        "T/a + T/b = 1, so «T(a + b) = a + b».",
        "With a = 3 and b = 6, «ab/(a + b) = 3».",
        "T = ab/(a + b)\n\n| a | b | T |\n|-|-|-|\n| 3 | 6 | 2 |\n| 4 | 4 | «3» |",
    ],
)
def test_a_false_step_on_the_way_to_the_right_formula(marked):
    response = f"{marked}\n\n\\boxed{{\\frac{{ab}}{{a + b}}}}"
    slip(response, HOSES)
    assert outcome(response, HOSES) == "false_step"


def test_arithmetic_told_in_words_is_not_passed_over():
    told = "R = (a - b)c\n\nFor instance, 12 eggs times a price of 3 dollars an egg comes to {} dollars."
    assert [outcome(told.format(result), EGGS) for result in (36, 35)] == ["verified", "undecided"]


def test_numbers_that_are_put_in_must_be_the_question_s():
    asked = EGGS | {"question": "Hens lay 16 eggs (a), 3 are eaten (b), and each sells for $2 (c)."}
    assert outcome("(a - b)c = (16 - 3) × 2 = 26", asked) == "verified"
    assert outcome("(a - b)c = (17 - 3) × 2 = 28", asked) == "undecided"
    assert outcome("(a - b)c = (16 - 3) × 2 = 28", asked) == "false_step"
