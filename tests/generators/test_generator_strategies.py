"""The Hypothesis strategies reach any length, and shrink to the smallest problem that fails."""

from fractions import Fraction

import pytest
from hypothesis import find, given, settings
from quus.generators import problems
from quus.grammar.tokens.numerals import whole

SEARCH = settings(max_examples=300)


def without_carries(a, b):
    return "".join(str((int(one) + int(other)) % 10) for one, other in zip(a, b, strict=True))


def test_a_dropped_carry_shrinks_to_one_column_that_makes_ten():
    found = find(problems("addition"), lambda each: without_carries(**each.problem) != each.answer, settings=SEARCH)
    assert found.answer == "10"


def test_a_limit_on_length_shrinks_to_the_first_length_past_it():
    found = find(problems("addition", max_size=5000), lambda each: len(each.problem["a"]) > 57, settings=SEARCH)
    assert found.problem == {"a": "1" + "0" * 57, "b": "1" + "0" * 57}


def test_a_model_that_always_says_yes_fails_in_the_plane():
    found = find(problems("collinearity"), lambda each: each.answer == "no", settings=SEARCH)
    assert found.problem == {"points": [["0", "0"], ["8", "8"], ["20", "16"]]}


def test_a_rule_that_is_misapplied_shrinks_to_that_rule_alone():
    found = find(problems("composition"), lambda each: "^" in str(each.problem), settings=SEARCH)
    assert len(found.problem["apply"]) == 1


@settings(max_examples=3)
@given(problems("addition", min_size=100_000))
def test_operands_reach_any_length(instance):
    assert len(instance.problem["a"]) == 100_000
    assert sum(map(whole, instance.problem.values())) == whole(instance.answer)


@settings(max_examples=3)
@given(problems("convex_hull", min_size=70))
def test_more_lists_than_hypothesis_can_draw(instance):
    assert len(set(map(tuple, instance.problem["vertices"]))) == 71


@settings(max_examples=60)
@given(problems("unit_sphere", max_size=300))
def test_repeated_patterns_still_find_points_on_the_sphere(instance):
    sums = {sum(Fraction(each) ** 2 for each in point) for point in instance.problem["points"]}
    assert (sums == {1}) == (instance.answer == "yes")


@pytest.mark.parametrize("kind", ["numeric", "algebraic", "sequence"])
def test_a_repeated_rule_keeps_a_composition_within_bounds(kind):
    @settings(max_examples=4)
    @given(problems("composition", min_size=600, kind=kind))
    def check(instance):
        assert len(instance.problem["apply"]) == 600
        assert len(instance.answer) < 36

    check()


def test_a_bad_request_fails_before_anything_is_drawn():
    with pytest.raises(ValueError, match="more than max_size"):
        problems("addition", min_size=5, max_size=4)
    with pytest.raises(ValueError, match="from 2 to 500"):
        problems("convex_hull", max_size=501)
    with pytest.raises(ValueError, match="no option kind"):
        problems("addition", kind="numeric")
