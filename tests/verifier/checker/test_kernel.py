"""The kernel's decisions and enclosures, against tables."""

import pytest
import sympy
from kernel_values import outcome, value
from quus.grammar.math.rationals import Fraction, fraction_of
from quus.verifier.checker.values.enclosure import enclose
from quus.verifier.checker.values.kernel import FAILS, HOLDS, UNKNOWN, congruent

NOUGHT = "(sqrt(3 + 2 * sqrt(2)) - sqrt(2) - 1)"
"""Zero, though not as a polynomial."""


@pytest.mark.parametrize(
    ("left", "relation", "right", "expected"),
    [
        ("0.1 + 0.2", "=", "0.3", HOLDS),
        ("sqrt(8)", "=", "2 * sqrt(2)", HOLDS),
        ("1/(sqrt(2) - 1)", "=", "sqrt(2) + 1", HOLDS),
        ("sqrt(3 + 2 * sqrt(2))", "=", "1 + sqrt(2)", HOLDS),
        ("ln(6)", "=", "ln(2) + ln(3)", HOLDS),
        ("i^2", "=", "-1", HOLDS),
        ("(-8)^(1/3)", "=", "-2", HOLDS),
        ("-7 mod 3", "=", "2", HOLDS),
        ("π", "<", "22/7", HOLDS),
        ("e^π", ">", "π^e", HOLDS),
        ("(x + 1)^2", "≥", "x^2 + 2x + 1", HOLDS),
        ("{1, 2}", "=", "{2, 1}", HOLDS),
        ("2", "∈", "{1, 2}", HOLDS),
        ("1/3", "=", "0.333333333333333333333333333333", FAILS),
        ("π", "=", "3.141592653589793238462643383279", FAILS),
        ("sqrt(10^40 + 1)", "=", "10^20", FAILS),
        ("sqrt(2) + sqrt(3)", "=", "sqrt(5)", FAILS),
        ("sqrt((-3)^2)", "=", "-3", FAILS),
        ("((-3)^2)^(1/2)", "=", "-3", FAILS),
        ("sqrt(-4) * sqrt(-9)", "=", "6", FAILS),
        ("ln(2) * ln(3)", "=", "ln(6)", FAILS),
        ("sqrt(2)", "<", "sqrt(2)", FAILS),
        ("sqrt(8)", "≠", "2 * sqrt(2)", FAILS),
        ("1 + i", "=", "1 - i", FAILS),
        ("x + 1", "=", "x", FAILS),
        ("(1, 2)", "=", "(2, 1)", FAILS),
        ("{1, 2}", "=", "{1, 2, 3}", FAILS),
        ("3", "∈", "{1, 2}", FAILS),
        ("x", "=", "1", UNKNOWN),
        ("x", "≠", "1", UNKNOWN),
        ("x^2", ">", "x", UNKNOWN),
        ("sqrt(x^2)", "=", "x", UNKNOWN),
        ("i", "<", "1", UNKNOWN),
        ("(1, 2)", "<", "(3, 4)", UNKNOWN),
        ("(1, 2)", "<", "3", UNKNOWN),
        ("(1, 2)", "=", "3", UNKNOWN),
        ("3", "=", "(1, 2)", UNKNOWN),
        ("{1, 2}", "=", "(1, 2)", UNKNOWN),
        ("(1, 2)", "≠", "(1, 3)", HOLDS),
        ("(x, 2)", "=", "(1, 2)", UNKNOWN),
        ("1", "⊂", "{1, 2}", UNKNOWN),
        ("1", "∈", "2", UNKNOWN),
        ("3", "<", "π", HOLDS),
        ("1/x", "=", "1/x", HOLDS),
        ("1/π", "=", "1/π", HOLDS),
        (f"1/{NOUGHT}", "=", f"1/{NOUGHT}", UNKNOWN),
        (f"1/(1/{NOUGHT})", "=", "0", UNKNOWN),
        (f"|{NOUGHT}|", ">", "0", FAILS),
        (f"-|{NOUGHT}|", "<", "0", FAILS),
        (f"|{NOUGHT}|", "<", "0", FAILS),
        ("(1, 3)", "=", "{1, 2}", UNKNOWN),
        ("i/π", "=", "0", FAILS),
        (f"i/{NOUGHT}", "=", "0", UNKNOWN),
        ("i + x", "=", "0", UNKNOWN),
    ],
)
def test_decide(left, relation, right, expected):
    assert outcome(left, relation, right) is expected


@pytest.mark.parametrize(("left", "holding"), [("1", "≠<≤"), ("2", "=≤≥"), ("3", "≠>≥")])
def test_each_relation_between_numbers(left, holding):
    found = {relation: outcome(left, relation, "2") for relation in "=≠<≤>≥"}
    assert found == {relation: HOLDS if relation in holding else FAILS for relation in found}


@pytest.mark.parametrize(
    ("left", "right", "modulus", "expected"),
    [
        ("17", "2", "5", HOLDS),
        ("17", "3", "5", FAILS),
        ("17", "3", "1", HOLDS),
        ("3", "3", "0", HOLDS),
        ("3", "4", "0", UNKNOWN),
        ("1/2", "3", "5", UNKNOWN),
        ("x", "3", "5", UNKNOWN),
        ("3", "3", "x", UNKNOWN),
    ],
)
def test_congruence(left, right, modulus, expected):
    assert congruent(value(left), value(right), value(modulus)) is expected


def test_values_closer_than_the_enclosures_are_not_equal():
    assert outcome("sqrt(10^200 + 1)", "=", "10^100") is not HOLDS
    assert outcome("π + 10^(-200)", "=", "π") is FAILS


@pytest.mark.parametrize("result", [HOLDS, FAILS, UNKNOWN])
def test_an_outcome_is_not_a_boolean(result):
    with pytest.raises(TypeError, match="three values"):
        bool(result)


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("π", sympy.pi),
        ("e^2", sympy.E**2),
        ("-sqrt(7)/3", -sympy.sqrt(7) / 3),
        ("5^(1/3)", sympy.cbrt(5)),
        ("ln(10)", sympy.log(10)),
        ("sin(1) - tan(2)", sympy.sin(1) - sympy.tan(2)),
        ("arccos(-1/3)", sympy.acos(sympy.Rational(-1, 3))),
        ("arctan(-5)", sympy.atan(-5)),
        ("arcsin(1/3)", sympy.asin(sympy.Rational(1, 3))),
        ("arcsin(1)", sympy.pi / 2),
        ("arccos(-1)", sympy.pi),
        ("cos(1) + 2 * cot(2)", sympy.cos(1) + 2 * sympy.cot(2)),
        ("sec(1) + 2 * csc(2)", sympy.sec(1) + 2 * sympy.csc(2)),
        ("(π + 1)/(π + 2) + 1/(π + 2)^2", (sympy.pi + 1) / (sympy.pi + 2) + (sympy.pi + 2) ** -2),
        ("sin(10000)", sympy.sin(10000)),
        (f"|{NOUGHT}|", sympy.S.Zero),
    ],
)
def test_an_enclosure_is_tight_and_holds_the_value(text, exact):
    low, high = enclose(value(text))
    assert low <= fraction_of(str(exact.evalf(150))) <= high < low + Fraction(1, 10**50)


@pytest.mark.parametrize(
    "text",
    [
        "x + 1",
        "2i",
        "sqrt(-2)",
        f"ln{NOUGHT}",
        f"sqrt(|{NOUGHT}|)",
        "arcsin(2)",
        "sin(10001)",
        "2^100001 * π",
        "(e^(9000 + π))^50",
    ],
)
def test_what_is_not_a_real_number_of_moderate_size_has_no_enclosure(text):
    assert enclose(value(text)) is None
