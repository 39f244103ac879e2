"""The compiled fractions against the standard library's, most of all where machine integers would overflow."""

import fractions
import math
import operator

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quus.grammar.exact import Fraction
from quus.verifier import audit

EDGES = [
    sign * 2**power + step for power in (0, 15, 31, 32, 62, 63, 64, 127) for sign in (1, -1) for step in (-1, 0, 1)
]
whole = st.sampled_from(EDGES) | st.integers()
pairs = st.tuples(whole, whole.filter(bool))
BINARY = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod]
BINARY += [operator.eq, operator.lt, operator.le]
UNARY = [operator.neg, abs, hash, int, round, math.floor, math.ceil, lambda x: x**3, lambda x: x.limit_denominator(12)]


def ratio(value):
    return value.numerator, value.denominator


def agree(first, second):
    for operation in UNARY:
        assert ratio(operation(Fraction(*first))) == ratio(operation(fractions.Fraction(*first)))
    for operation in BINARY if second[0] else ():
        expected = operation(fractions.Fraction(*first), fractions.Fraction(*second))
        assert ratio(operation(Fraction(*first), Fraction(*second))) == ratio(expected)
        assert ratio(operation(Fraction(*first), second[0])) == ratio(operation(fractions.Fraction(*first), second[0]))


@settings(max_examples=300)
@given(pairs, pairs)
def test_arithmetic_agrees(first, second):
    agree(first, second)


@pytest.mark.parametrize("top", EDGES[::4])
def test_arithmetic_agrees_at_the_edges_of_machine_integers(top):
    for bottom in filter(None, EDGES):
        agree((top, 1), (bottom, 1))
        agree((top, bottom), (bottom, top or 1))


def test_a_caller_may_give_the_standard_fractions():
    assert audit("1/2 + 1/4 = 3/4. The answer is 3/4.", answer=fractions.Fraction(3, 4)).correct
    assert not audit("The answer is 3.", answer=fractions.Fraction(3, 4)).correct
    problem = {"points": [[fractions.Fraction(3, 5), fractions.Fraction(4, 5)]]}
    assert (
        audit("(3/5)^2 + (4/5)^2 = 9/25 + 16/25 = 1. Yes.", task="unit_sphere", problem=problem).verdict == "verified"
    )
