"""The kernel and its use of z3, against Python's fractions, sympy and z3 itself on random expressions."""

import operator

import pytest
import sympy
import z3
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from kernel_values import by_name, condition, outcome, value
from quus.grammar.math.rationals import Fraction, fraction_of
from quus.verifier.checker.values.budget import Budget
from quus.verifier.checker.values.kernel import FAILS, HOLDS, UNKNOWN
from quus.verifier.search.entailment import Condition, entails, identical, recheck
from trees import exact_value, expressions, folded, in_ascii, symbolic_value

RELATIONS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}
relations = st.sampled_from(list(RELATIONS))
small = st.integers(-6, 6)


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


@pytest.mark.parametrize(
    ("premises", "claim", "expected"),
    [
        (["sqrt(3) * s^2 / 4 - 16 * sqrt(3) = 0"], "s^2 - 64 = 0", HOLDS),
        (["k + 0 < 0", "2 * k > 0"], "k * x - 1 = 0", UNKNOWN),
        (["x^4 + y^2 - 3 = 0", "2 * x^4 + 2 * y^2 - 5 = 0"], "y - 1 = 0", UNKNOWN),
    ],
)
def test_plain_questions_need_no_solver(premises, claim, expected):
    budget = Budget()
    budget.solver_calls = 0
    assert entails([condition(premise) for premise in premises], condition(claim), budget).outcome is expected


@pytest.mark.parametrize("premises", [["k + 0 ≤ 0", "2 * k ≥ 0"], ["k + 0 ≤ 0", "-k ≥ 0", "k^3 = 0"]])
def test_conditions_that_meet_at_zero_are_no_contradiction(premises):
    assert entails([condition(premise) for premise in premises], condition("k^2 = 0"), Budget()).outcome is HOLDS


def test_what_fails_below_zero_is_neither_shown_nor_refuted_and_needs_no_solver():
    budget = Budget()
    budget.solver_calls = 0
    assert identical(value("abs(x) - x"), budget).outcome is UNKNOWN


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
    assert value(in_ascii(left)).as_integer_ratio() == exact_value(left).as_integer_ratio()
    holds = RELATIONS[relation](exact_value(left), exact_value(right))
    assert outcome(in_ascii(left), relation, in_ascii(right)) is (HOLDS if holds else FAILS)


@given(expressions(roots=True), relations, expressions(roots=True))
def test_the_kernel_agrees_with_sympy_on_roots(left, relation, right):
    gap = fraction_of(str((symbolic_value(left) - symbolic_value(right)).evalf(60, chop=True)))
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


def in_z3(tree, divisors):
    """z3's own term for a tree. What it divides by is gathered, since z3 gives 1/0 a value."""
    match tree:
        case ("/", top, bottom):
            divisors.append(divisor := in_z3(bottom, divisors))
            return in_z3(top, divisors) / divisor
        case ("sqrt", radicand):
            return z3.simplify(z3.Sqrt(z3.RealVal(radicand)))
        case ("negate", operand):
            return -in_z3(operand, divisors)
        case ("^", base, 2):
            return in_z3(base, divisors) * in_z3(base, divisors)
        case (operation, left, right):
            return folded((operation, [in_z3(left, divisors)], [in_z3(right, divisors)]), lambda term: term[0])
    return z3.Real(tree) if isinstance(tree, str) else z3.RealVal(tree)


def is_possible(*conditions):
    solver = z3.Tactic("qfnra-nlsat").solver()  # The default solver overruns its rlimit on some of these.
    solver.set("rlimit", 100_000)
    solver.add(*conditions)
    answer = solver.check()
    assume(answer != z3.unknown)
    return answer == z3.sat


@settings(max_examples=100)
@given(expressions(roots=True), relations, expressions(roots=True))
def test_the_kernel_agrees_with_z3_on_roots(left, relation, right):
    holds = is_possible(RELATIONS[relation](in_z3(left, []), in_z3(right, [])))
    assert outcome(in_ascii(left), relation, in_ascii(right)) is (HOLDS if holds else FAILS)


@settings(max_examples=100)
@given(expressions(names="xy"), expressions(names="xy"), st.booleans())
def test_the_kernel_agrees_with_z3_on_identities(first, second, is_spoiled):
    left = ("*", ("+", first, second), ("-", first, second))
    right = ("-", ("^", first, 2), ("*", second, ("+", second, "x") if is_spoiled else second))
    divisors = []
    differ = in_z3(left, divisors) != in_z3(right, divisors)
    can_differ = is_possible(differ, *(each != 0 for each in divisors))
    assert (outcome(in_ascii(left), "=", in_ascii(right)) is HOLDS) == (not can_differ)


@settings(max_examples=80)
@given(expressions(names="xy"), relations, expressions(names="xy"), relations)
def test_no_entailment_is_against_z3s_own_reading(premise, first, claim, second):
    result = entails([Condition(value(in_ascii(premise)), first)], Condition(value(in_ascii(claim)), second), Budget())
    assume(result.outcome is not UNKNOWN)
    divisors = []
    given, claimed = RELATIONS[first](in_z3(premise, divisors), 0), RELATIONS[second](in_z3(claim, divisors), 0)
    assert is_possible(given, z3.Not(claimed), *(each != 0 for each in divisors)) == (result.outcome is FAILS)
