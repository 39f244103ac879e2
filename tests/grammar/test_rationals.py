"""The kernel's fractions, against the standard library's."""

import fractions
import math
import operator
import pickle
from decimal import Decimal

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from quus.grammar.math.rationals import Fraction, fraction_of

# A compiled integer leaves the machine's word at 2 ** 62, and a product does so from 2 ** 31.
INTEGERS = st.one_of(
    st.integers(-12, 12),
    st.builds(
        lambda power, near, sign: sign * (2**power + near),
        st.sampled_from([30, 31, 61, 62, 63, 64]),
        st.integers(-1, 1),
        st.sampled_from([1, -1]),
    ),
    st.integers(-(10**40), 10**40),
)
PAIRS = st.tuples(INTEGERS, INTEGERS.filter(bool))
ARITHMETIC = [operator.add, operator.sub, operator.mul, operator.truediv]
COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
SMALL = [(top, bottom) for top in range(-7, 8) for bottom in (-4, -2, -1, 1, 2, 3, 6)]


def outcome(function, *arguments):
    def plain(result):
        if isinstance(result, tuple):
            return tuple(map(plain, result))
        is_fraction = isinstance(result, Fraction | fractions.Fraction)
        return ("fraction", result.numerator, result.denominator) if is_fraction else (type(result), result)

    try:
        return plain(function(*arguments))
    except ZeroDivisionError:
        return "no value"


def assert_same(function, *operands):
    """Each pair stands for a fraction."""
    ours, theirs = (
        [kind(*each) if isinstance(each, tuple) else each for each in operands]
        for kind in (Fraction, fractions.Fraction)
    )
    assert outcome(function, *ours) == outcome(function, *theirs), (function, operands)


def assert_operations_agree(first, second, whole):
    for operation in [*ARITHMETIC, *COMPARISONS, operator.floordiv, operator.mod, divmod]:
        assert_same(operation, first, second)
        assert_same(operation, first, whole)
    for operation in [*ARITHMETIC, *COMPARISONS]:
        assert_same(operation, whole, first)


def assert_functions_agree(pair, small):
    for function in (operator.neg, abs, bool, int, str, repr, math.floor, math.ceil, round):
        assert_same(function, pair)
    assert_same(lambda value: value.as_integer_ratio(), pair)
    assert_same(lambda value: value.limit_denominator(abs(small) + 1), pair)
    assert_same(pow, pair, small)
    assert_same(round, pair, small)


def test_all_small_fractions_agree():
    for first in SMALL:
        for small in range(-3, 4):
            assert_functions_agree(first, small)
        for second in SMALL:
            assert_operations_agree(first, second, second[0])


@given(PAIRS, PAIRS, INTEGERS, st.integers(-5, 5))
@example((25, 1000), (1, 1), 1, 2)
@example((35, 1000), (1, 1), 1, 2)
def test_large_fractions_agree(first, second, whole, small):
    assert_operations_agree(first, second, whole)
    assert_functions_agree(first, small)


@given(PAIRS, INTEGERS)
def test_equal_values_are_one_key(pair, whole):
    assert len({Fraction(*pair), Fraction(-3 * pair[0], -3 * pair[1])}) == 1
    assert len({Fraction(whole), whole}) == 1


def test_a_fraction_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(Fraction(-2, 6))) == Fraction(-1, 3)


def test_no_denominator_is_zero():
    with pytest.raises(ZeroDivisionError):
        Fraction(1, 0)


@pytest.mark.parametrize("other", [0.5, Decimal("0.5"), "1"])
def test_nothing_but_an_integer_gets_into_a_calculation(other):
    half = Fraction(1, 2)
    assert half != other
    for attempt in (lambda: Fraction(other), lambda: Fraction(1, other), lambda: half + other, lambda: half < other):
        with pytest.raises((TypeError, AttributeError)):
            attempt()
    with pytest.raises(TypeError):
        float(half)


@pytest.mark.parametrize(("text", "pair"), [("3", (3, 1)), ("-0.25", (-1, 4)), ("6/4", (3, 2))])
def test_text_is_read_exactly(text, pair):
    assert fraction_of(text).as_integer_ratio() == pair
