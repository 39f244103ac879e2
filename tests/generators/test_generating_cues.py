"""Yes and no are balanced and close, and nothing short of the mathematics tells them apart."""

from fractions import Fraction
from functools import cache

import pytest
from quus.generators import generate
from surface_cues import best_guess

COUNT = 1000
# Guessing 500 held-out records has a standard deviation of 2.2%.
CHANCE = 0.57


@cache
def sample(task, size, **options):
    return [generate(task, size, index=index, **options).to_dict() for index in range(COUNT)]


@pytest.mark.parametrize(
    ("task", "size", "options"),
    [
        ("unit_sphere", 2, {}),
        ("unit_sphere", 4, {"points": 1}),
        ("unit_sphere", 3, {}),
        ("collinearity", 2, {}),
        ("collinearity", 16, {"sparse": True}),
        ("convex_hull", 2, {}),
        ("convex_hull", 2, {"corner": True}),
        ("convex_hull", 2, {"vertices": 5}),
        ("convex_hull", 6, {"vertices": 3}),
        ("convex_hull", 3, {"vertices": 2}),
    ],
    ids=str,
)
def test_no_learner_beats_chance(task, size, options):
    records = sample(task, size, **options)
    assert sum(record["answer"] == "yes" for record in records) == COUNT // 2
    accuracy, learner = best_guess(records)
    assert accuracy < CHANCE, learner


def nudged(record):
    """The usual near miss: one more in one numerator."""
    *points, (*coordinates, last) = record["problem"]["points"]
    top, slash, bottom = last.partition("/")
    return {"points": [*points, [*coordinates, f"{int(top) + 1}{slash}{bottom}"]]}


def outside_the_box(record):
    """The usual near miss: a small negative weight along one edge of a corner simplex."""
    vertices, (_, *q) = record["problem"]["vertices"], record["problem"]["q"]
    bottom = Fraction(q[0]).denominator
    return {"vertices": vertices, "q": [str(min(int(each[0]) for each in vertices) - Fraction(1, bottom)), *q]}


@pytest.mark.parametrize(
    ("task", "size", "options", "spoil"),
    [
        ("unit_sphere", 3, {}, nudged),
        ("collinearity", 2, {}, nudged),
        ("convex_hull", 2, {"corner": True}, outside_the_box),
    ],
)
def test_the_learners_see_through_careless_near_misses(task, size, options, spoil):
    sound = [record for record in sample(task, size, **options) if record["answer"] == "yes"]
    answers = [record["answer"] for record in sample(task, size, **options)]
    records = [
        record if answer == "yes" else record | {"answer": "no", "problem": spoil(record)}
        for record, answer in zip(sound, answers, strict=False)
    ]
    assert best_guess(records)[0] > 0.65


def test_the_learners_see_answers_that_alternate():
    records = [each | {"answer": ("yes", "no")[each["index"] % 2]} for each in sample("collinearity", 2)[:200]]
    assert best_guess(records)[0] == 1


def test_a_miss_of_the_sphere_is_one_point_in_any_place_and_close():
    places, sums = [], []
    for record in sample("unit_sphere", 3):
        squares = [sum(Fraction(each) ** 2 for each in point) for point in record["problem"]["points"]]
        assert sum(each != 1 for each in squares) == (record["answer"] == "no")
        places += [place for place, each in enumerate(squares) if each != 1]
        sums += [each for each in squares if each != 1]
    assert min(map(places.count, range(3))) > 130
    assert 200 < sum(each > 1 for each in sums) < 300
    assert max(abs(each - 1) for each in sums) < Fraction(1, 10)


def test_a_miss_of_the_line_is_one_coordinate_in_any_place():
    places = []
    for index in range(400):
        instance = generate("collinearity", 4, index=index)
        axes = zip(*(map(int, point) for point in instance.problem["points"]), strict=True)
        ratios = [Fraction(c - a, b - a) for a, b, c in axes]
        odd = [place for place, each in enumerate(ratios) if ratios.count(each) == 1]
        assert len(odd) == (instance.answer == "no")
        places += odd
    assert min(map(places.count, range(4))) > 30
