"""An undecided step says why, and notation with two readings gets the benefit of both, and of no third."""

import pytest
from marking import finding, step_at


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("unread", "3 + * 4 = 9"),
        ("fragment", "So «5 = 7» here."),
        ("no_result", "67 × 41"),
        ("imprecise", "49 * 21 ≈ 50 * 20"),
        ("imprecise", "3.1416 * 250 = 785.3"),
        ("other_arithmetic", "The answer is wanted in base 8. So «7 + 5 = 14»."),
        ("other_arithmetic", "Working modulo 5, «3 * 4 = 2»."),
        ("conflict", "x + 1 = x + 2"),
        ("unsupported", "(1, 2) < (3, 4)"),
        ("unsupported", r"6 \mid 40"),
    ],
)
def test_an_undecided_step_says_why(rule, text):
    step = step_at(text)
    assert (step.status, step.rule) == ("undecided", rule)
    assert step.note


@pytest.mark.parametrize("text", ["In base 8, «7 + 5 = 15».", "Working modulo 5, «3 * 4 = 13»."])
def test_another_arithmetic_excuses_only_what_holds_in_it(text):
    assert finding(text) == ("refuted", "arithmetic")


def test_an_operation_that_the_question_defines_is_not_taken_for_a_product():
    assert finding("3 * 4 = 10", question="Define a * b = 2a + b. Find 3 * 4.") == ("undecided", "other_arithmetic")


@pytest.mark.parametrize(
    ("text", "readings", "others"),
    [
        ("12 ÷ 2(1 + 2) = @", ["2", "18"], ["6", "8"]),
        ("sin(30) = @", ["1/2"], ["1/3", "30"]),
        ("log(100) = @", ["2"], ["10", "3"]),
        ("(1, 0, 0) × (0, 1, 0) = @", ["(0, 0, 1)"], ["(0, 0, -1)", "1"]),
        ("10:50 am + 25 minutes = @", ["11:15 am"], ["11:25 am", "10:15 am"]),
    ],
)
def test_notation_with_two_readings(text, readings, others):
    assert {step_at(text.replace("@", result)).status for result in readings} == {"proved"}
    assert {step_at(text.replace("@", result)).status for result in others} <= {"refuted", "undecided"}


def test_a_step_that_holds_only_of_whole_numbers_is_not_proved():
    assert finding("2n > 7\nDivide by 2: «n ≥ 4»") == ("assumed", "whole_unknowns")
