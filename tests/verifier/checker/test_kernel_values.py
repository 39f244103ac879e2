"""The value that the kernel gives each kind of expression, and what it refuses."""

import re

import pytest
from kernel_values import tree, value
from quus.grammar.limits import LimitError
from quus.grammar.math.nodes import Call, Either, Previous
from quus.grammar.math.rationals import Fraction, fraction_of
from quus.verifier.checker.values import algebra
from quus.verifier.checker.values.algebra import UndefinedError, UnsupportedError
from quus.verifier.checker.values.arrays import (
    Array,
    Members,
    difference,
    multiply_values,
    substitute_value,
    unknowns_of,
)
from quus.verifier.checker.values.atom import Atom
from quus.verifier.checker.values.budget import MAX_WORK, Budget
from quus.verifier.checker.values.evaluation import Reading, Scope, evaluate

X, Y = Atom("x"), Atom("y")


def spell(scalar):
    """With fractions in place of decimals."""
    return re.sub(r"[0-9]+\.[0-9]+", lambda decimal: str(fraction_of(decimal[0])), algebra.spell(scalar))


def shown(found):
    if isinstance(found, Array):
        return "; ".join(", ".join(map(spell, row)) for row in found.rows).join("[]")
    return ", ".join(map(spell, found.entries)).join("{}") if isinstance(found, Members) else spell(found)


def rows(table):
    return [tuple(part.strip() for part in line.split(" is ")) for line in table.strip().splitlines()]


VALUES = r"""
    1/2 + 1/3 is 5/6
    1/3 + 1/3 is 2/3
    1/2 + 5/2 is 3
    2 + 1/3 is 7/3
    1/3 + 2 is 7/3
    2/3 * (5/7) is 10/21
    (2/3) / (5/7) is 14/15
    7 - 2 - 1 is 4
    20% is 1/5
    (-2)^3 is -8
    2^(-2) is 1/4
    2^(-1) is 1/2
    5^0 is 1
    0^0 is 1
    (-1)^0 is 1
    (-1)^(10^30 + 1) is -1
    (-1)^(10^30) is 1
    1^(10^30) is 1
    0^(10^30) is 0
    x - x is 0
    0 * x is 0
    x + 0 is x
    1 * x is x
    x / 2 is 1/2*x
    (x + 1) / 2 is 1/2*x + 1/2
    (2x + 4) / (x - x + 2) is x + 2
    x / x is (x)/(x)
    1/x + 2/x is (3)/(x)
    1/x + 1/y is (x + y)/(x*y)
    1/(x + 1) is (1)/(x + 1)
    1/x - 1/x is 0
    -(1/x) is (-1)/(x)
    (x/y) / (2/z) is (x*z^2)/(2*y*z)
    (x + 1)^3 is x^3 + 3*x^2 + 3*x + 1
    (x - y)^2 is -2*x*y + x^2 + y^2
    x^0 is 1
    x^(-2) is (1)/(x^2)
    1 - x is -x + 1
    x^5000 is x^5000
    sqrt(0) is 0
    sqrt(1) is 1
    sqrt(2) is √2
    sqrt(4/9) is 2/3
    sqrt(4/3) is 2/3*√3
    sqrt(3/4) is 1/2*√3
    sqrt(12) is 2*√3
    sqrt(6) is √2*√3
    sqrt(2) * sqrt(2) is 2
    sqrt(3) * sqrt(6) is 3*√2
    sqrt(211) is √211
    sqrt(2 * 211^2) is 211*√2
    sqrt(-4) is 2*ⅈ
    sqrt(-1/4) is 1/2*ⅈ
    i^3 is -ⅈ
    8^(2/3) is 4
    8^(-1/3) is 1/2
    (-27)^(1/3) is -3
    (-32)^(1/5) is -2
    (27/343)^(1/3) is 3/7
    1^(1/3) is 1
    (2^30)^(1/30) is 2
    (123456789^3)^(1/3) is 123456789
    9^(1/3) is power(3, 1/3)^2
    2^(1/3) is power(2, 1/3)
    3^(1/1000000000) is power(3, 1/1000000000)
    \sqrt[4]{81} is 3
    sqrt(x) is power(x, 1/2)
    sqrt(x)^2 is x
    sqrt(x)^4 is x^2
    sqrt(x)^3 is power(x, 1/2)^3
    (2 * sqrt(x))^2 is 4*power(x, 1/2)^2
    (sqrt(x) / y)^2 is (power(x, 1/2)^2)/(y^2)
    (x^(1/3))^2 is power(x, 1/3)^2
    sin(x)^2 is sin(x)^2
    8^(x + 1) is 8*power(2, x)^3
    6^x is power(2, x)*power(3, x)
    1^x is 1
    (2/9)^x is (power(2, x))/(power(3, x)^2)
    2^(99x) is power(2, x)^99
    2^(100x) is power(2, 100*x)
    2^(x/2) is power(2, 1/2*x)
    2^(1/x) is power(2, (1)/(x))
    0^x is power(0, x)
    (-2)^x is power(-2, x)
    211^x is power(211, x)
    x^y is power(x, y)
    exp(2) is ℯ^2
    (0!) is 1
    (5!) is 120
    (x!) is factorial(x)
    \binom{5}{2} is 10
    \binom{2}{5} is 0
    \binom{0}{0} is 1
    C(6, 2) is 15
    gcd(12, 18) is 6
    lcm(4, 6, 10) is 60
    max(2, 7, 3) is 7
    min(2, 7, 3) is 2
    max(x, 1) is max(x, 1)
    |-3| is 3
    |x| is abs(x)
    |1 - sqrt(2)| is √2 - 1
    |sqrt(2) - 1| is √2 - 1
    |sqrt(3 + 2 * sqrt(2)) - sqrt(2) - 1| is abs(power(2*√2 + 3, 1/2) - √2 - 1)
    |i| is 1
    ⌊-7/2⌋ is -4
    ⌈7/2⌉ is 4
    ⌊π⌋ is 3
    ⌈π⌉ is 4
    ⌊sqrt(3 + 2 * sqrt(2)) - sqrt(2)⌋ is floor(power(2*√2 + 3, 1/2) - √2)
    (-7) mod 3 is 2
    7 mod 1 is 0
    x mod 3 is mod(x, 3)
    log(1000) is 3
    log(1) is 0
    log(0.1) is -1
    \log_{4} 8 is 3/2
    \log_{1/2} 8 is -3
    \log_{4096} 2 is 1/12
    log(2) is log(2, 10)
    ln(2) is log(2, ℯ)
    sin(0) is 0
    cos(0) is 1
    sin(π/6) is 1/2
    sin(π/4) is 1/2*√2
    cos(π/6) is 1/2*√3
    sin(5π/6) is 1/2
    sin(7π/6) is -1/2
    sin(-π/2) is -1
    sin(13π/6) is 1/2
    cos(π) is -1
    sin(π) is 0
    tan(π/3) is √3
    cot(π/6) is √3
    sec(π/3) is 2
    csc(π/6) is 2
    sin(π/5) is sin(1/5*π)
    sin(π/12) is sin(1/12*π)
    sin(π/x) is sin((π)/(x))
    sin(π + 1) is sin(π + 1)
    sin(1) is sin(1)
    sin(30°) is 1/2
    arcsin(1) is 1/2*π
    arccos(-sqrt(3)/2) is 5/6*π
    arctan(1/sqrt(3)) is 1/6*π
    arcsin(1/3) is arcsin(1/3)
    f(2, x) is f(2, x)
    1 + 2 + 3 + ... + 100 is 5050
    1 + 2 + ... + 100 is 5050
    1 + 2 + ... + 10 is 55
    \{\} is {}
    3 apples is 3
    (x + 1)/(x + 1) * 0 + 2 is (2*x + 2)/(x + 1)
    x * 1^2 * x^0 is x
    (2x)/(sqrt(2) * sqrt(2)) is x
    (1/sqrt(2))^2 is 1/2
    (x/sqrt(2))^2 is 1/2*x^2
    ((x + 1)/sqrt(3))^2 is 1/3*x^2 + 2/3*x + 1/3
    (2^40)^x is power(1099511627776, x)
    (2^39)^x is power(549755813888, x)
    (2^38)^x is power(2, x)^38
    4^x * (1/8)^x is (power(2, x)^2)/(power(2, x)^3)
    sin(2π/3 + π) is -1/2*√3
    \log_{2^13} 2 is log(2, 8192)
    max(π, 1) is max(π, 1)
    3 + 4 + ... + 8 is 33
    2 + 4 + 6 + ... + 18 + 20 is 110
    9 + 7 + 5 + ... + 1 is 25
    1 + 2 + 3 + ... + 4 is 10
    1 + 2 + 3 + ... + 1000000 is 500000500000
    \sum_{k=1}^{4} k^2 is 30
    \sum_{k=2}^{3} k x is 5*x
    \prod_{k=2}^{4} k is 24
    \sum_{k=3}^{2} k is 0
    3 ± 1 is {4, 2}
    3 ∓ 1 is {2, 4}
    1 - 3 ± 1 - 5 is {-6, -8}
    {1, 2} is {1, 2}
    \{3 ± 1, 7\} is {4, 7}
    6:4 is 3/2
    2:4:8 is [1; 2; 4]
    (1, 2) + (3, 5) is [4; 7]
    (1, 2) - (3, 5) is [-2; -3]
    2 * (1, 3) is [2; 6]
    (1, 3) * 2 is [2; 6]
    (1, 3) / 2 is [1/2; 3/2]
    (1, 2) * (3, 5) is 13
    |(3, 4)| is 5
    [[1, 2], [3, 4]] is [1, 2; 3, 4]
    [[1, 2, 3], [4, 5, 6]] is [1, 2, 3; 4, 5, 6]
    [[1, 2], [3, 4]] + [[1, 0], [0, 1]] is [2, 2; 3, 5]
    -[[1, 2], [3, 4]] is [-1, -2; -3, -4]
    2 * [[1, 2], [3, 4]] is [2, 4; 6, 8]
    [[1, 2], [3, 4]] * (5, 6) is [17; 39]
    [[1, 2], [3, 4]] * [[0, 1], [5, 0]] is [10, 1; 20, 3]
    \begin{pmatrix} 1 & 2 \end{pmatrix} * (3, 5) is 13
    (3, 5) * \begin{pmatrix} 1 & 2 \end{pmatrix} is [3, 6; 5, 10]
    \begin{pmatrix} 1 & 2 \end{pmatrix} + (3, 5) is [4, 7]
    \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} is [1, 2; 3, 4]
    \begin{vmatrix} 1 & 2 \\ 3 & 5 \end{vmatrix} is -1
    |[[2, 0, 1], [1, 3, 2], [1, 1, 4]]| is 18
    det([[1, 2], [3, 4]]) is -2
    det(A) is det(A)
    2 hours 30 minutes is 5/2
"""
UNDEFINED = [
    "1/0",
    "x/0",
    "1/(x - x)",
    "1/(1/x - 1/x)",
    "0^(-1)",
    "((-1)!)",
    "log(0)",
    "tan(π/2)",
    r"\log_{1} 2",
    r"\log_{0} 2",
]
UNSUPPORTED = [
    *[
        "(-16)^(1/4)",
        "((1/2)!)",
        "gcd(1/2, 4)",
        "sin(1, 2)",
        r"\binom{-1}{2}",
        r"\binom{2}{-1}",
        "7 mod 0",
        "(7/2) mod 2",
    ],
    *["1 + 2 + ... + 64", "2 + 4 + ... + 20", "1 + 2 + 4 + ... + 64", "1 + 3 + 5 + ... + 10", "3 + ... + 4"],
    *["1 + 1 + 1 + ... + 1", "1 + 2 + 3 + ... + x", "1 + 2 + 3 + ... + 3", "1 - 2 + 3 + ... + 9", "1 + 2 + 3 + ..."],
    *["1 + 2 + 3 + ... + 1000001", "1 + 2 + 3 + ... + 8 + 10", r"\sum_{k=1}^{n} k", r"\sum_{k=1}^{5/2} k"],
    *[
        r"\sum_{k=1/2}^{5/2} k",
        "(1, 2) + 1",
        "1 + (1, 2)",
        "(1, 2) + (1, 2, 3)",
        "(1, 2)^2",
        "1 / (1, 2)",
        "[0, 1)",
        "(0, 1]",
    ],
    *["-{1, 2}", "2 * {1, 2}", "{1, 2} * 2", "{1, 2} + 1", "|{1, 2}|", "[[1, 2], [3]]", "((1, 2), (3, 4))"],
    *["[[1, 2], [3, 4]] + (1, 2, 3, 4)", "[[1, 2], [3, 4]] * (1, 2, 3)", "det([[1, 2, 3], [4, 5, 6]])", "det((1, 2))"],
]


@pytest.mark.parametrize(("text", "expected"), rows(VALUES))
def test_the_usual_value(text, expected):
    assert shown(value(text)) == expected


@pytest.mark.parametrize("text", ["sqrt(2) * sqrt(2)", "x + 1 - x", "(1/sqrt(2))^2"])
def test_a_formula_that_comes_to_a_number_is_a_fraction(text):
    assert type(value(text)) is Fraction


def test_a_logarithm_that_cannot_be_bounded_is_left_as_it_is():
    assert spell(value(r"\log_{1 + 10^{-100}} 2")).startswith("log(2, ")


def test_products_and_quotients_of_values():
    x, budget = value("x"), Budget()
    assert spell(algebra.multiply(x, algebra.ONE, budget)) == spell(algebra.multiply(algebra.ONE, x, budget)) == "x"
    assert spell(algebra.divide(x, value("y/z"), budget)) == "(x*z^2)/(y*z)"
    assert multiply_values(value("(1, 2)"), value("(3, 5)"), budget) == 13


@pytest.mark.parametrize("text", UNDEFINED)
def test_what_has_no_value(text):
    with pytest.raises(UndefinedError):
        value(text)


@pytest.mark.parametrize("text", UNSUPPORTED)
def test_what_the_kernel_has_no_rule_for(text):
    with pytest.raises(UnsupportedError):
        value(text)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x^5001", "MAX_DEGREE"),
        ("2^(10^6)", "MAX_DIGITS"),
        ("(100000!)", "MAX_DIGITS"),
        (r"\binom{100000}{50000}", "MAX_DIGITS"),
        ("2^300000 * 2^300000", "MAX_DIGITS"),
        ("1/2^300000 + 1/3^100000", "MAX_DIGITS"),
        ("lcm(2^300000, 3^100000)", "MAX_DIGITS"),
        ("(2^300000 * x)^2", "MAX_DIGITS"),
        ("sin(x + 10^5000)", "MAX_ATOM_LENGTH"),
    ],
)
def test_what_is_too_large(text, limit):
    with pytest.raises(LimitError, match=limit):
        value(text)


@pytest.mark.skipif(not algebra.__file__.endswith(".py"), reason="a compiled constant cannot be changed")
def test_a_polynomial_may_have_just_so_many_terms(monkeypatch):
    monkeypatch.setattr(algebra, "MAX_TERMS", 3)
    assert spell(value("x + y + z")) == "x + y + z"
    with pytest.raises(LimitError, match="MAX_TERMS"):
        value("w + x + y + z")


@pytest.mark.parametrize(
    ("choices", "text", "expected"),
    [
        ({"other": True}, "(1, 2, 3) * (4, 5, 7)", "[-1; 5; -3]"),
        ({"other": True}, "(1, 2) * (3, 5)", "-1"),
        ({"other": True}, "log(2)", "log(2, ℯ)"),
        ({"other": True}, "sin(30)", "1/2"),
        ({"other": True}, "arctan(1)", "(1/4*π)/(1/180*π)"),
        ({"other": True}, "P(5, 2)", "20"),
        ({}, "P(5, 2)", "P(5, 2)"),
        ({"other": True}, "2:30", "9000"),
        ({}, "2:30", "1/15"),
        ({}, "2:00", "7200"),
        ({"units": True}, "180°", "π"),
        ({"units": True}, "180 degrees", "π"),
        ({"units": True}, "sin(30°)", "1/2"),
        ({"units": True}, "2 hours", "7200"),
        ({"units": True}, "2 apples", "2"),
        ({"units": True}, "2 hours 30 minutes", "9000"),
        ({}, "2 hours", "2"),
        ({}, "2 hours + 1 hours", "3"),
        ({"bare_percent": True}, "20%", "20"),
        ({"percent_change": True}, "50 + 10%", "55"),
        ({"percent_change": True}, "50 - (10%)", "45"),
        ({"percent_change": True}, "10% + 1", "11/10"),
        ({}, "50 + 10%", "501/10"),
        ({"other": True}, r"\sum_{k=1}^{1} \sin(30k)", "1/2"),
        ({"other": True}, "sin(30) ± 1", "{3/2, -1/2}"),
    ],
)
def test_the_value_in_another_reading(choices, text, expected):
    assert shown(value(text, Reading(**choices))) == expected


BIG = "7^2000"


@pytest.mark.parametrize(
    ("choices", "text"),
    [
        *[
            ({}, text)
            for text in (f"({BIG})%", f"1:({BIG}):3", f"({BIG})^(-1)", rf"\frac{{{BIG}}}{{3}}", "(1/x)/(1/y)")
        ],
        *[
            ({}, text)
            for text in ("(x, 1) + (y, 2)", "(x, 1) * y", "(x, y) * (y, x)", "|[[x, y], [y, x]]|", f"gcd({BIG}, 6)")
        ],
        *[({}, text) for text in (rf"\sqrt[{BIG}]{{1}}",)],
        *[({"other": True}, text) for text in ("(x, y, z) * (y, z, x)", "arctan(x)", "P(500, 400)")],
        ({"percent_change": True}, "x + y%"),
        ({"units": True}, f"({BIG}) hours"),
    ],
)
def test_every_operation_on_formulas_or_long_numbers_is_paid_for(choices, text):
    budget = Budget()
    value(text, Reading(**choices), budget=budget)
    with pytest.raises(LimitError):
        budget.spend(MAX_WORK)


def test_a_cross_product_has_two_or_three_dimensions():
    crossed = Call(0, 1, (tree("(x, 0, 0)"), tree("(0, y, 0)")), "cross")
    assert shown(evaluate(crossed, Scope())) == "[0; 0; x*y]"
    with pytest.raises(UnsupportedError):
        value("(1, 2, 3, 4) * (1, 2, 3, 5)", Reading(other=True))


@pytest.mark.parametrize("function", ["union", "component", "sparse", "inverse f"])
def test_notation_with_no_value(function):
    with pytest.raises(UnsupportedError):
        evaluate(Call(0, 1, (tree("2"),), function), Scope())


def test_a_determinant_has_up_to_six_rows():
    def doubling(size):
        return str([[2 * (row == column) for column in range(size)] for row in range(size)]).join("||")

    assert value(doubling(6)) == 64
    with pytest.raises(UnsupportedError):
        value(doubling(7))


def test_the_scope_gives_what_the_response_has_fixed():
    assert value("3 * 0.33 + 1", Reading(unrounded=True), rounded={Fraction(33, 100): Fraction(1, 3)}) == 2
    assert value("3 * 0.33", rounded={Fraction(33, 100): Fraction(1, 3)}) == Fraction(99, 100)
    assert value("v * v", names={"v": Array((Fraction(3), Fraction(4)))}) == 25
    functions = {"f": ((X, Y), value("x - 2y"))}
    assert [shown(value(text, functions=functions)) for text in ("f(y, 3)", "f(1)")] == ["y - 6", "f(1)"]
    assert evaluate(Previous(0, 0), Scope(previous=Fraction(7))) == 7
    with pytest.raises(UnsupportedError):
        evaluate(Previous(0, 0), Scope())
    scope = Scope()
    scope.use_constants(imaginary=False, euler=False)
    assert unknowns_of(evaluate(tree("i + e"), scope)) == {"i", "e"}


def test_notation_with_two_readings_has_both():
    either = Either(0, 1, (tree("2"), tree("3")))
    assert [evaluate(either, Scope(), Reading(other=other)) for other in (False, True)] == [2, 3]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x^2 * y + 3x + 1", "4*y + 7"),
        ("(x + 1)/(x + y)", "(3)/(y + 2)"),
        ("sqrt(x + 2) + sin(y) + π", "sin(y) + π + 2"),
        ("max(x, 1)", "2"),
        ("(x + y)/(x * y)", "(y + 2)/(2*y)"),
        ("1/x - 1/x", "0"),
        ("y/(x * y + y^2)", "(y)/(y^2 + 2*y)"),
        ("f(x)", "f(x)"),
        ("y", "y"),
        ("(x, 2x)", "[2; 4]"),
        ("{x, 7}", "{2, 7}"),
    ],
)
def test_substituting_two_for_x(text, expected):
    assert shown(substitute_value(value(text), {X: Fraction(2)}, Budget())) == expected


def test_substituting_may_leave_no_value():
    with pytest.raises(UndefinedError):
        substitute_value(value("(x - 2)/(x - 2)"), {X: Fraction(2)}, Budget())


@pytest.mark.parametrize(
    ("text", "unknowns", "degree", "is_rational"),
    [
        ("3", "", 0, True),
        ("1/x - 1/x", "x", 0, True),
        ("x^2 * y + 1/z", "x y z", 4, True),
        ("sqrt(2) * x", "x", 1, False),
        ("sin(x + y) + π", "x y", 0, False),
        ("f(x)", "f(x)", 1, False),
        ("det(A)", "det(A)", 1, False),
    ],
)
def test_what_a_value_depends_on(text, unknowns, degree, is_rational):
    found = value(text)
    assert algebra.unknowns(found) == unknowns_of(found) == set(unknowns.split())
    assert (algebra.degree(found), algebra.is_rational_function(found)) == (degree, is_rational)


def test_the_unknowns_of_a_tuple_or_set_are_those_of_its_entries():
    assert unknowns_of(value("(x, 1, y)")) == unknowns_of(value("{x, y}")) == {X, Y}


@pytest.mark.parametrize(
    ("first", "second", "ratio"),
    [
        ("6x + 3", "4x + 2", Fraction(3, 2)),
        ("2x/y", "x", 2),
        ("2x + 1", "x + 1", None),
        ("x + 1", "x", None),
        ("0", "0", None),
    ],
)
def test_proportional_numerators(first, second, ratio):
    assert algebra.proportional(value(first), value(second)) == ratio


def test_zero_over_something_is_zero():
    assert [algebra.is_zero(value(text)) for text in ("1/x - 1/x", "0", "1/x", "2")] == [True, True, False, False]


def test_a_numerator_and_a_difference():
    assert [spell(algebra.numerator(value(text))) for text in ("(x + 1)/y", "3/y", "2/3")] == ["x + 1", "3", "2/3"]
    gaps = [difference(value(left), value(right), Budget()) for left, right in (("x", "3"), ("x", "3 ± 1"))]
    assert list(map(spell, gaps)) == ["x - 3", "x^2 - 6*x + 8"]
    for left, right in (("x", "{1, 2, 3}"), ("(1, 2)", "x"), ("(1, 2)", "3 ± 1"), ("x", "(1, 2)")):
        assert difference(value(left), value(right), Budget()) is None


def test_an_exact_spelling_tells_long_numbers_apart():
    for text in ("10^13000 + {}", "(10^13000 + {}) * x"):
        first, second = (value(text.format(last)) for last in (1, 2))
        assert algebra.spell(first) == algebra.spell(second)
        assert algebra.spell(first, exact=True) != algebra.spell(second, exact=True)
    with pytest.raises(LimitError):
        value("sin(10^13000 + 1) - sin(10^13000)")
