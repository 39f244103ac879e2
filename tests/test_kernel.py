"""The kernel, the enclosures and the solver, against tables and against independent arithmetic."""

import operator
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from quus.grammar.derivation import read
from quus.verifier.budget import Budget
from quus.verifier.enclosure import enclose
from quus.verifier.entailment import Condition, entails, identical, recheck
from quus.verifier.evaluation import Scope, evaluate
from quus.verifier.kernel import FAILS, HOLDS, UNKNOWN, decide
from trees import exact_value, expressions, in_ascii, symbolic_value

RELATIONS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
relations = st.sampled_from(list(RELATIONS))
small = st.integers(-6, 6)


def value(text):
    (statement,) = read(f"q = {text}").statements
    scope = Scope()
    scope.use_constants(imaginary=True, euler=True)
    return evaluate(statement.sides[1], scope)


def outcome(left, relation, right):
    return decide(value(left), relation, value(right), Budget())


def condition(text):
    expression, relation, _zero = text.rsplit(" ", 2)
    return Condition(value(expression), relation)


def by_name(counterexample):
    return {str(atom): number for atom, number in counterexample.items()}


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
    ],
)
def test_decide(left, relation, right, expected):
    assert outcome(left, relation, right) is expected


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
    ],
)
def test_an_enclosure_is_tight_and_holds_the_value(text, exact):
    low, high = enclose(value(text))
    assert low <= Fraction(str(exact.evalf(150))) <= high < low + Fraction(1, 10**50)


@pytest.mark.parametrize("text", ["x + 1", "2i", "sqrt(-2)"])
def test_what_is_not_a_real_number_has_no_enclosure(text):
    assert enclose(value(text)) is None


@pytest.mark.parametrize(
    ("premises", "claim", "expected"),
    [
        (["x + y - 5 = 0", "x - y - 1 = 0"], "x - 3 = 0", HOLDS),
        (["x^2 + y^2 = 0"], "x = 0", HOLDS),
        (["x - 2 > 0"], "x^2 - 4 > 0", HOLDS),
        (["1/x > 0"], "x > 0", HOLDS),
        ([], "x^2 + 1 > 0", HOLDS),
        (["x^2 - 4 = 0"], "x - 2 = 0", FAILS),
        (["x^2 - 4 > 0"], "x - 2 > 0", FAILS),
        (["x * y = 0"], "x = 0", FAILS),
        (["x + 0 ≥ 0"], "x > 0", FAILS),
        (["1/x - 1 < 0"], "x - 1 > 0", FAILS),
        (["x - 1 = 0", "x - 2 = 0"], "x - 3 = 0", UNKNOWN),
        (["x^2 + 1 = 0"], "x - 3 = 0", UNKNOWN),
        (["1/x = 0"], "x = 0", UNKNOWN),
        (["sin(x) = 0"], "x = 0", UNKNOWN),
    ],
)
def test_entails(premises, claim, expected):
    result = entails([condition(premise) for premise in premises], condition(claim), Budget())
    assert result.outcome is expected
    assert (result.counterexample is not None) == (expected is FAILS)


def test_whole_unknowns_entail_more():
    premises, claim = [condition("2x - 5 > 0")], condition("x - 3 ≥ 0")
    assert entails(premises, claim, Budget()).outcome is FAILS
    assert entails(premises, claim, Budget(), integers=True).outcome is HOLDS


@pytest.mark.parametrize(("witness", "expected"), [(-2, FAILS), (2, UNKNOWN), (3, UNKNOWN), (0, UNKNOWN)])
def test_a_witness_counts_only_if_it_meets_the_premises_and_breaks_the_claim(witness, expected):
    premises, claim = [condition("x - 4/x = 0")], condition("x - 2 = 0")
    (x,) = entails(premises, claim, Budget()).counterexample
    assert recheck(premises, claim, {x: Fraction(witness)}, Budget()).outcome is expected


@settings(max_examples=60)
@given(small.filter(bool), small, relations, small.filter(bool), small, relations)
def test_linear_entailment_agrees_with_trying_every_region(a, b, first, c, d, second):
    def breaks(x):
        return RELATIONS[first](a * x + b, 0) and not RELATIONS[second](c * x + d, 0)

    ends = Fraction(-b, a), Fraction(-d, c)
    points = [*ends, sum(ends) / 2, min(ends) - 1, max(ends) + 1]
    premise, claim = Condition(value(f"({a}) * x + ({b})"), first), Condition(value(f"({c}) * x + ({d})"), second)
    result = entails([premise], claim, Budget())
    assert result.outcome is (FAILS if any(map(breaks, points)) else HOLDS)
    assert result.outcome is HOLDS or breaks(**by_name(result.counterexample))


@settings(max_examples=200)
@given(expressions(), relations, expressions())
def test_the_kernel_agrees_with_fractions(left, relation, right):
    assert value(in_ascii(left)) == exact_value(left)
    holds = RELATIONS[relation](exact_value(left), exact_value(right))
    assert outcome(in_ascii(left), relation, in_ascii(right)) is (HOLDS if holds else FAILS)


@given(expressions(roots=True), relations, expressions(roots=True))
def test_the_kernel_agrees_with_sympy_on_roots(left, relation, right):
    gap = Fraction(str((symbolic_value(left) - symbolic_value(right)).evalf(60, chop=True)))
    holds = RELATIONS[relation](gap, 0)
    assert outcome(in_ascii(left), relation, in_ascii(right)) is (HOLDS if holds else FAILS)


def written(polynomial):
    return " + ".join(f"({c}) * x^{m} * y^{n}" for (m, n), c in polynomial.terms())


@given(expressions(names="xy"), st.sampled_from(["0", "1", "x", "x * y - y", "1/y"]))
def test_the_kernel_agrees_with_sympy_on_rational_functions(tree, error):
    parts = sympy.fraction(sympy.cancel(symbolic_value(tree)))
    top, bottom = (sympy.Poly(part, *sympy.symbols("x y")) for part in parts)
    assume(len(top.terms()) + len(bottom.terms()) < 30)
    gap = value(f"({in_ascii(tree)}) - ({written(top)}) / ({written(bottom)}) + {error}")
    assert identical(gap, Budget()).outcome is (HOLDS if error == "0" else FAILS)
