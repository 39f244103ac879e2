"""Input past a limit is `undecided` and names the limit; input within one is decided exactly."""

import re
import sys
from pathlib import Path

import pytest
from quus.grammar import limits
from quus.verifier import audit

PAST_A_LIMIT = {
    "power tower": (r"7^{7^{7^7}} = 5", "MAX_DIGITS"),
    "factorial": ("(10^9)! = 3", "MAX_DIGITS"),
    "exponent": ("1e999999999 = 2", "MAX_DIGITS"),
    "numeral": ("9" * (limits.MAX_DIGITS + 1) + " + 1 = 2", "MAX_DIGITS"),
    "brackets": ("(" * 10_000 + "1" + ")" * 10_000 + " = 2", "MAX_NESTING"),
    "fractions": (r"\frac{1}{" * 500 + "2" + "}" * 500 + " = 3", "MAX_NESTING"),
    "signs": ("1 = " + "-" * 500 + "2", "MAX_NESTING"),
    "powers": ("1^" * 500 + "1 = 2", "MAX_NESTING"),
    "expansion": ("(a+b+c+d)^200 = a^200", "MAX_WORK"),
    "terms": ("(a+b+c+d+f+g+h+j)^7 = a^7", "MAX_TERMS"),
    "degree": ("x^6000 = x^6001", "MAX_DEGREE"),
    "nested sums": (r"\sum_{a=1}^{999}\sum_{b=1}^{999}\sum_{c=1}^{999} \gcd(a, bc) = 1", "MAX_WORK"),
    "length": ("1 + 1 = 3\n" + " " * limits.MAX_CHARACTERS, "MAX_CHARACTERS"),
}


@pytest.mark.parametrize(("response", "limit"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_the_limit_that_was_met_is_named(response, limit):
    (step,) = audit(response).steps
    assert (step.status, step.rule) == ("undecided", "limit")
    assert limit in step.note


def test_a_response_with_too_many_tokens_is_checked_up_to_the_limit():
    result = audit("2 + 2 = 5.\n" + "; " * limits.MAX_TOKENS + "3 + 3 = 7\n1 + 1 = 2")
    assert [step.status for step in result.steps] == ["undecided"]
    result = audit("2 + 2 = 5.\n1 + 1 = 2\n" + "; " * limits.MAX_TOKENS + "3 + 3 = 7")
    assert [step.status for step in result.steps] == ["refuted", "undecided"]
    assert "MAX_TOKENS" in result.steps[-1].note


def test_statements_past_the_limit_are_one_undecided_step():
    steps = audit("1+1=2\n" * (limits.MAX_STATEMENTS + 5)).steps
    assert len(steps) == limits.MAX_STATEMENTS + 1
    assert "MAX_STATEMENTS" in steps[-1].note


def test_an_overlong_response_still_has_its_answer_graded():
    result = audit("word " * (limits.MAX_CHARACTERS // 4) + r"\boxed{7}", answer="7")
    assert (result.correct, result.reason) == (True, "undecided")


def test_a_refused_step_does_not_cost_the_next():
    assert [step.status for step in audit(r"7^{7^{7^7}} = 5. 2 + 2 = 5.").steps] == ["undecided", "refuted"]


def test_a_power_tower_as_the_answer_earns_nothing():
    assert audit(r"\boxed{7^{7^{7^7}}}", answer="43").reason == "wrong_answer"


def test_long_numbers_are_exact_and_leave_the_interpreter_alone():
    setting = sys.get_int_max_str_digits()
    digits = "1234567890" * 500
    assert audit(rf"\boxed{{{digits}}}", answer=digits).correct
    assert not audit(rf"\boxed{{{digits}}}", answer=digits[:-1] + "1").correct
    (true,), (false,) = (audit(f"{digits} + 1 = {digits[:-1]}{last}").steps for last in "12")
    assert (true.status, false.status) == ("proved", "refuted")
    assert sys.get_int_max_str_digits() == setting


@pytest.mark.parametrize(("total", "status"), [(5000, "proved"), (5001, "refuted")])
def test_a_long_sum_is_not_deep(total, status):
    (step,) = audit(" + ".join(["1"] * 5000) + f" = {total}").steps
    assert step.status == status


def test_nesting_within_the_limit_is_decided():
    (step,) = audit("(" * 35 + "0" + " + 1) * 1" * 35 + " = 35").steps
    assert step.status == "proved"


def test_code_in_a_response_is_never_run(tmp_path):
    marker = tmp_path / "ran"
    call = f"__import__('pathlib').Path({str(marker)!r}).touch()"
    result = audit(rf"{call} = 1. The answer is \boxed{{{call}}}", question=call, answer="1")
    assert not result.correct
    assert not marker.exists()


@pytest.mark.parametrize(
    ("response", "limit"),
    [
        ("x^7 + y^7 = 3 and x^7 y = 1, so x^2 y^9 = 5 + x.", "MAX_SOLVER_DEGREE"),
        (r"\sin(40x) = 2\sin(20x)\cos(20x)", "MAX_SYMPY_SIZE"),
    ],
)
def test_a_limit_that_kept_a_solver_away_is_named(response, limit):
    last = audit(response).steps[-1]
    assert last.status != "proved"
    assert limit in last.note


def test_a_costly_step_does_not_starve_the_next():
    steps = audit("(a+b+c+d)^200 = a^200\n(x + 1)^2 = x^2 + 2x + 1\n6 * 7 = 48\n" * 12).steps
    assert [step.rule for step in steps[::3]] == ["limit"] * 12
    assert {step.status for step in steps[1::3]} == {"proved"}
    assert steps[-1].rule != "limit"


def test_the_allowance_grows_with_the_response():
    lines = [f"Expanding, (x + {n})^4 = (x^2 + {2 * n}x + {n * n})^2.\n" for n in range(1, 3500)]
    steps = audit("".join(lines) + "Last, 6 * 7 = 48.").steps
    assert [step.status for step in steps] == ["proved"] * len(lines) + ["refuted"]


def test_a_question_that_sympy_has_answered_is_free():
    assert {step.status for step in audit("ln(6) = ln(2) + ln(3).\n" * 50).steps} == {"proved"}


def test_the_table_of_limits_has_each_with_its_value():
    root = Path(__file__).parents[2]
    sources = [
        path.read_text(encoding="utf-8") for each in ("grammar", "verifier") for path in (root / each).rglob("*.py")
    ]
    limit = r"(?m)^(MAX_[A-Z_]+|[A-Z_]*SOLVER_EFFORT)(?:: Final)? = ([0-9_]+)$"
    defined = re.findall(limit, "\n".join(sources))
    listed = re.findall(
        r"^\| `(\w+)` \| ([0-9,]+) \|", (root / "docs/reference/limits.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert sorted((name, value.replace("_", ",")) for name, value in defined) == sorted(listed)
