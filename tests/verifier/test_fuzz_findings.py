"""Each kind of fault that fuzzing has found."""

import pytest
from quus.verifier import audit

ADD = {"rule": "add", "inputs": [15, 3]}
FUNCTIONS = (
    "root sqrt cbrt factorial binom log ln exp abs det gcd max mod floor sum prod cross clock measures sparse pi C P"
)


@pytest.mark.parametrize("header", ["# | State | Digit |", "| # | State | Digit |"])
def test_a_table_may_leave_out_its_opening_bar_in_some_rows(header):
    rows = '| 1 | (15, 3, 0, "") | 8 |\n| 2 | (1, 0, 0, "8") | 1 |\n| 3 | (0, 0, 0, "18") | - |'
    assert audit(f"{header}\n|---|---|---|\n{rows}\n\nThe sum is 18.", problem=ADD).verdict == "verified"


def test_a_state_under_the_wrong_heading_is_not_that_name():
    rows = '| 1 | (15, 3, 0, "") |\n| 2 | (1, 0, 0, "8") |\n| 3 | (0, 0, 0, "18") |'
    result = audit(f"| # | Digit |\n|---|---|\n{rows}\n\nThe sum is 18.", problem=ADD)
    statuses = [step.status for step in result.steps]
    assert (statuses.count("proved"), statuses.count("refuted")) == (3, 0)


def test_the_step_for_an_empty_cell_has_a_place():
    result = audit("|A|B|C|O|\n|-|-|-|-|\n|15|3|0||\n\n| | |C|O\n| | |0|\n", problem=ADD)
    assert '(15, 3, 0, "")' in [step.read for step in result.steps]
    assert all(step.start < step.end for step in result.steps)


@pytest.mark.parametrize("function", FUNCTIONS.split())
@pytest.mark.parametrize("arguments", ["", "5", "5, 2", "5, 2, x"])
def test_a_function_may_be_given_any_number_of_arguments(function, arguments):
    steps = audit(f"1 + {function}({arguments}) = 1000").steps
    assert steps
    assert not {"proved", "checker_fault"} & {*(step.status for step in steps), *(step.rule for step in steps)}


def test_a_nul_is_not_a_raised_digit():
    assert audit("m\0\n3 + 4 = 7\nThe answer is 7.", problem={"a": 3, "b": 4}).correct


def test_products_of_long_coefficients_use_up_the_work():
    assert "MAX_WORK" in audit("(a/3 + b/7)^{500} = 1\n" * 3).steps[-1].note


def test_a_result_that_is_only_carried_on_is_no_formula():
    problem = {"reference": "(b + c)*d", "variables": ["b", "c", "d"]}
    steps = audit("So (b + c)*d = b*d + c*d.\n\nThis = c)*d", problem=problem).steps
    assert steps
    assert all(step.start < step.end for step in steps)
