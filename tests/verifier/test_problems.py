"""Formal problems as users write them, and the message for one that is unusable."""

import json
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from formal import problem
from quus.verifier import Audit, audit

CIRCLE = "9/25 + 16/25 = 1, so it is on the unit circle. Yes."


@pytest.mark.parametrize(
    "fields",
    [
        {"points": [["3/5", "4/5"]]},
        {"Points": [[0.6, Decimal("0.8")]]},
        {"points": [[" −3 / 5", "8e-1"]]},
        {"points": [{"1": "3/5", 7: "4/5"}], "dimension": "7"},
        json.dumps({"points": [[0.6, 0.8]]}),
    ],
)
def test_numbers_and_fields_may_be_written_in_many_ways(fields):
    result = audit(CIRCLE, task="Unit-Sphere", problem=fields)
    assert (result.verdict, result.answer) == ("verified", "yes")


@pytest.mark.parametrize(
    ("fields", "task"),
    [
        ({"points": [["3/5", "4/5"]]}, "unit_sphere"),
        ({"q": [0], "vertices": [[1]]}, "convex_hull"),
        ({"a": 1, "b": 2}, "addition"),
        ({"rule": "add", "inputs": {"A": 1, "B": 2}}, "recursion"),
        ({"functions": {"f": "x"}, "apply": ["f"], "input": 1}, "composition"),
        ({"reference": "a + b"}, "formula"),
        ({"source": "a book"}, "math"),
    ],
)
def test_the_task_follows_from_the_problem(fields, task):
    result = audit(CIRCLE, problem=fields)
    assert result.task == task
    assert result.verdict != "invalid"


def test_points_alone_do_not_say_which_task():
    result = audit("Yes", problem={"points": [[0], [1], [2]]})
    assert (result.reason, "collinearity" in result.note) == ("unknown_task", True)


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"task": "unit_sphere", "problem": None}, "an object with points"),
        (problem("unit_sphere", points=[]), "list of points"),
        (problem("unit_sphere", points=[["1/0"]]), "not a number: '1/0'"),
        (problem("unit_sphere", points=[[True]]), "not a number"),
        (problem("unit_sphere", points=[[1], [1, 0]]), "differ in dimension"),
        (problem("unit_sphere", points=[{"1": 1}]), "need a dimension"),
        (problem("unit_sphere", points=[{"9": 1}], dimension=3), "past the dimension"),
        (problem("unit_sphere", points=[[0] * 200_001]), "MAX_COORDINATES"),
        (problem("collinearity", points=[[0], [1]]), "three points"),
        (problem("collinearity", points=[[1], [1], [2]]), "the same"),
        (problem("convex_hull", q=[1]), "no vertices"),
        (problem("convex_hull", q=[0] * 100, vertices=[[0] * 100] * 100), "MAX_HULL_SIZE"),
        (problem("composition", functions={"f": "x +"}, apply=["f"], input=1), "function f is not an expression"),
        (problem("composition", functions={"f": "__import__('os')"}, apply=["f"], input=1), "function f"),
        (problem("composition", functions={"f": "x + y"}, apply=["f"], input=1), "in one variable"),
        (problem("composition", functions={"f": "x"}, apply=["g"], input=1), "not among the functions"),
        (problem("composition", functions={"f": "1/x"}, apply=["f"], input=0), "no value"),
        (problem("composition", functions={"f": "x^2"}, apply=["f"] * 99, input=3), "past the limit"),
        (problem("formula", reference="a + b", variables=["a"]), "not among the variables"),
    ],
)
def test_an_unusable_problem_is_invalid_and_says_why(record, words):
    result = audit("Yes", **record)
    assert (result.verdict, result.reason) == ("invalid", "bad_problem")
    assert words in result.note


@pytest.mark.parametrize(("answer", "reason"), [("Yes", None), (True, None), ("no", "bad_answer")])
def test_a_record_s_own_answer_must_be_the_problem_s(answer, reason):
    assert audit(CIRCLE, answer=answer, **problem("unit_sphere", points=[["3/5", "4/5"]])).reason == reason


def test_audits_are_the_same_in_any_thread_and_survive_storage():
    record = problem("convex_hull", q=[5, 3], vertices=[[0, 0], [4, 0], [0, 4], [4, 4]])
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: audit("Every vertex has x ≤ 4, but q has x = 5. No", **record), range(12)))
    assert results[0].verdict == "verified"
    assert all(Audit.from_dict(json.loads(json.dumps(each.to_dict()))) == results[0] for each in results)
