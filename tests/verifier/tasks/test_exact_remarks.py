"""What a response says of its problem is checked, and sound work verifies in many styles."""

import json
import re
from pathlib import Path

import pytest
from formal import assert_verified, outcome, problem
from proofs import proposal
from quus.verifier import audit
from quus.verifier.checker.check import check
from quus.verifier.checker.proof import Certified

_, *PARTS = re.split(r"\n=== (\w+) (.*)\n", (Path(__file__).parents[2] / "data/exact_responses.txt").read_text("utf-8"))
WRITTEN = list(zip(PARTS[::3], PARTS[1::3], PARTS[2::3], strict=True))
SPHERE = (
    problem("unit_sphere", points=[["2/7", "-3/7", "6/7"], ["1/3", "2/3", "1/3"], ["3/5", "4/5", "0"]]),
    "P1: 4/49 + 9/49 + 36/49 = 1.\nP2: 1/9 + 4/9 + 1/9 = 2/3.\nP3: 9/25 + 16/25 + 0 = 1.\n{}\n\nNo.",
)
LINE = (
    problem("collinearity", points=[[1, 2, 3], [3, 5, 7], [7, 11, 15]]),
    "B - A = (2, 3, 4)\nC - A = (6, 9, 12)\n6/2 = 3, 9/3 = 3, 12/4 = 3\n{}\n\nYes.",
)
NO_LINE = (
    problem("collinearity", points=[[1, 2, 3], [3, 5, 7], [7, 11, 16]]),
    "B - A = (2, 3, 4)\nC - A = (6, 9, 13)\n6/2 = 3, 9/3 = 3, 13/4 = 3.25\n{}\n\nNo.",
)
EDGE = (
    problem("convex_hull", q=[2, 0], vertices=[[0, 0], [4, 0], [0, 4]]),
    "4λ2 = 2, so λ2 = 1/2.\n4λ3 = 0, so λ3 = 0.\nλ1 = 1 - 1/2 - 0 = 1/2.\n{}\n\nYes.",
)
INSIDE = (
    problem("convex_hull", q=[1, 2], vertices=[[0, 0], [4, 0], [0, 6]]),
    "4λ2 = 1, so λ2 = 1/4.\n6λ3 = 2, so λ3 = 1/3.\nλ1 = 1 - 1/4 - 1/3 = 5/12.\n{}\n\nYes.",
)
OUTSIDE = (
    problem("convex_hull", q=[3, 2], vertices=[[0, 0], [4, 0], [0, 6]]),
    "4λ2 = 3, so λ2 = 3/4.\n6λ3 = 2, so λ3 = 1/3.\nλ1 = 1 - 3/4 - 1/3 = -1/12.\n{}\n\nNo.",
)
COMPOSED = (
    problem("composition", functions={"f": "2*x + 1", "g": "x^2 - 3"}, apply=["f", "g"], input="3"),
    "f(3) = 2*3 + 1 = 7\ng(7) = 7^2 - 3 = 46\n{}\n\nThe answer is 46.",
)
FORMULA = (
    problem("formula", reference="a*b + c", variables=["a", "b", "c"]),
    "The boxes hold a*b pens.\n{}\n\nThe answer is a*b + c.",
)
FALSE = [
    (
        SPHERE,
        [
            "P1 is the point that fails.",
            "The third point is off the sphere.",
            "P2 lies outside the sphere.",
            "So P3 is the counterexample.",
            "The test fails for P1.",
            "Two of the points fail.",
            "P1 and P2 are on the sphere.",
            "P2 and P3 are not on the sphere.",
            "Only P1 is on the sphere.",
            "None of the points is on the sphere.",
            "The sum for P2 is 1.",
            "The sum for P2 is greater than 1.",
            "P2 is too far from the origin.",
            "The squared norm of P2 is 4/9.",
            "P2 has length 2/3.",
            "The sphere has radius 3.",
            "P1 lies inside the sphere.",
            "Point 2 satisfies the equation.",
            "P3 does not lie on it.",
            "Its sum exceeds 1, so P2 is out.",
            "The offending point is P3.",
            "P2 misses by 1/9.",
            "All three sums equal 1.",
            "P2 is at distance 2/3 from the origin.",
            "Each of the points has norm 1.",
            "The unit sphere is x^2 + y^2 + z^2 = 2.",
            "P2 is on the surface of the sphere.",
            "The squares of P2 add up to 1.",
            "The points are antipodal.",
            "Neither point satisfies the equation.",
            "All four sums are worked out.",
            "(2/7)² + (3/7)² + (6/7)² = 6/49 + 7/49 + 36/49",
            "We can verify that the sum is 4/9.",
        ],
    ),
    (
        LINE,
        [
            "So C lies between A and B.",
            "A is between B and C.",
            "B is the midpoint of AC.",
            "B is halfway between A and C.",
            "The scale factor is 2.",
            "C is twice as far from A as B is.",
            "The two vectors point in opposite directions.",
            "AC is 4 times as long as AB.",
            "The vectors are perpendicular.",
            "The three points form a triangle.",
            "The ratios are different.",
            "C lies on the segment AB.",
            "The common ratio equals 4.",
            "The cross product is nonzero.",
            "B lies beyond C.",
            "The constant of proportionality is 2.",
            "B is not between A and C.",
        ],
    ),
    (
        NO_LINE,
        [
            "The first and second ratios differ.",
            "The second coordinate fails.",
            "The y-coordinate does not match.",
            "The mismatch is in the first coordinate.",
            "The second and third ratios agree.",
            "The vectors are parallel.",
            "The third ratio is 4.",
            "The cross product is zero.",
            "So B lies between A and C.",
            "Only the first two coordinates disagree.",
            "The z-coordinate fits.",
            "Their cross product is (3, 2, 0).",
        ],
    ),
    (
        EDGE,
        [
            "So q is strictly inside the triangle.",
            "q is an interior point.",
            "All weights are positive.",
            "q lies on the edge V2V3.",
            "q is a vertex of the triangle.",
            "The weights add up to 1/2.",
            "The weights sum to 2.",
            "q is the centroid of the triangle.",
            "q is the midpoint of V1 and V3.",
            "It is not on the boundary.",
            "None of the weights is zero.",
            "The weight of V3 is 1/2.",
            "q coincides with V2.",
            "The point lies in the interior of the hull.",
            "Their sum is 2.",
            "The three weights are equal.",
            "The triangle is degenerate.",
        ],
    ),
    (
        INSIDE,
        [
            "q lies on the boundary.",
            "The point is on an edge of the triangle.",
            "One weight is zero.",
            "The largest weight is 1/3.",
            "The solution is not unique.",
            "One of the weights is negative.",
            "q lies between V2 and V3.",
            "The edges are (4, 0) and (0, 2).",
        ],
    ),
    (
        OUTSIDE,
        [
            "The weight of V2 is negative.",
            "The second weight is negative.",
            "Two weights are negative.",
            "The weights do not sum to 1.",
            "All the weights are negative.",
            "The system has no solution.",
            "q lies on the boundary.",
            "The weights add up to 13/12.",
            "The negative weight is λ3.",
            "One weight exceeds 1.",
            "All weights are non-negative.",
        ],
    ),
    (
        COMPOSED,
        [
            "Applying g to 3 gives 7.",
            "f of 7 is 46.",
            "g sends 7 to 49.",
            "So f gives 46.",
            "The output of f is 6.",
            "g is applied first.",
            "f(3) = 3^2 - 2 = 7",
            "g(7) = 7*6 + 4 = 46",
            "The intermediate result is 6.",
            "Here f(x) = 3x - 2.",
            "f(g(3)) = 46",
        ],
    ),
    (
        FORMULA,
        [
            "a*b + c < c.",
            "Note that a*b < 0.",
            "Also a*b + c = a*(b + c).",
            "For a = 2, b = 3 and c = 4 this is 14.",
            "Note that a + b > a + b + c.",
            "So a*b = a + b.",
            "For example, 3 boxes of 4 pens and 5 more make 18 pens.",
            "With a = 31, b = 2 and c = 5 it gives 30*2 + 5 = 65.",
        ],
    ),
]
TRUE = [
    (
        SPHERE,
        [
            "P2 is the point that fails.",
            "P1 and P3 are on the sphere.",
            "Only P2 fails.",
            "P2 lies inside the sphere.",
            "Two of the points are on the sphere.",
            "One of the points fails.",
            "The sum for P2 is 2/3.",
            "Not all of the points are on the sphere.",
            "If P2 were on the sphere, its sum would be 1.",
            "Is P2 on the sphere? It is not.",
            "P2 misses by 1/3.",
            "The sum for P2 is less than 1.",
            "Every point on the sphere has norm 1.",
            "We must check that each point lies on the sphere.",
            "A point is on the sphere when its sum is 1.",
            "At least one point fails.",
        ],
    ),
    (
        LINE,
        [
            "B lies between A and C.",
            "C is three times as far from A as B is.",
            "The vectors point in the same direction.",
            "The ratios are all equal.",
            "The common ratio is 3.",
            "C lies beyond B.",
            "The cross product is zero.",
            "The points do not form a triangle.",
            "B is not the midpoint of AC.",
            "If the ratios differ, the points are not collinear.",
            "C - A is 3 times B - A.",
        ],
    ),
    (
        NO_LINE,
        [
            "The third coordinate fails.",
            "The first and second ratios agree.",
            "The ratios are not all equal.",
            "The vectors are not parallel.",
            "The three points form a triangle.",
            "The first two coordinates agree.",
            "The z-coordinate does not match.",
            "The third ratio is different.",
            "The mismatch is in the last coordinate.",
            "The ratios are different.",
        ],
    ),
    (
        EDGE,
        [
            "q lies on the boundary.",
            "q is the midpoint of V1 and V2.",
            "q lies on the edge V1V2.",
            "One weight is zero.",
            "All weights are non-negative.",
            "The weights add up to 1.",
            "q is not strictly inside.",
            "None of the weights is negative.",
            "The solution is unique.",
            "Their sum is 1.",
        ],
    ),
    (
        OUTSIDE,
        [
            "The first weight is negative.",
            "One of the weights is negative.",
            "The weights sum to 1, but they are not all non-negative.",
            "q lies outside the triangle.",
            "The other two weights add up to 13/12.",
            "q lies beyond the edge V2V3.",
            "Not all weights are non-negative.",
            "Membership requires that all weights are non-negative.",
            "A negative weight is not allowed.",
        ],
    ),
    (
        COMPOSED,
        ["Applying g to 7 gives 46.", "f is applied first.", "The intermediate result is 7.", "So f maps 3 to 7."],
    ),
    (FORMULA, ["For a = 2, b = 3 and c = 4 this is 10.", "Clearly a*b + c > c."]),
]


@pytest.mark.parametrize(("task", "fields", "response"), WRITTEN, ids=range(len(WRITTEN)))
def test_sound_work_verifies_in_any_style(task, fields, response):
    assert_verified(response, {"task": task, "problem": json.loads(fields)})


@pytest.mark.parametrize(("case", "remark"), [(case, each) for case, remarks in FALSE for each in remarks])
def test_a_false_remark_is_not_verified(case, remark):
    record, work = case
    assert outcome(work.format(""), record) == "verified"
    assert outcome(work.format(remark), record) != "verified"


@pytest.mark.parametrize(("case", "remark"), [(case, each) for case, remarks in TRUE for each in remarks])
def test_a_true_remark_costs_nothing(case, remark):
    assert_verified(case[1].format(remark), case[0])


@pytest.mark.parametrize("work", ["{} is false.", "It is not true that {}.", "We need {}.", "Is {}? I cannot tell."])
def test_a_sum_that_is_not_asserted_settles_nothing(work):
    record = problem("unit_sphere", points=[["2/7", "-3/7", "6/7"]])
    assert outcome(work.format("4/49 + 9/49 + 36/49 = 1") + "\nThe answer is yes.", record) != "verified"


@pytest.mark.parametrize("line", ["Note that 9 is smaller than 4.", "1 week = 9 days.", "36 lies between 0 and 9."])
def test_the_answer_no_denies_nothing_before_it(line):
    record, work = SPHERE
    assert outcome(work.format(line), record | {"question": "Do the points lie on the sphere?"}) != "verified"


def test_a_miscopied_coefficient_is_found_though_its_weight_is_zero():
    record, work = EDGE
    assert outcome(work.format("Check: 4λ2 + 5λ3 = 2."), record) == "undecided"


@pytest.mark.parametrize(("last", "holds"), [("0.333", True), ("0.353", False)])
def test_a_vector_may_be_rounded_entry_by_entry(last, holds):
    record, work = INSIDE
    found = outcome(work.format(f"So λ = (5/12, 1/4, 1/3) ≈ (0.417, 0.25, {last})."), record)
    assert (found == "verified") is holds


def test_the_route_leaves_out_a_point_that_the_answer_does_not_need():
    record, work = SPHERE
    assert [step.used for step in audit(work.format(""), **record).steps] == [False, True, False]


@pytest.mark.parametrize("case", [SPHERE, LINE, NO_LINE, INSIDE, OUTSIDE, COMPOSED])
def test_the_checker_refuses_a_route_that_cites_other_lines(case):
    text, checked, proof = proposal(case[1].format("Note that 1 + 1 = 2."), **case[0])
    assert isinstance(check(text, checked, proof), Certified)
    route = [(claim, [len(proof.lines) - 1]) for claim, _ in proof.route]
    assert [fault.check for fault in check(text, checked, proof._replace(route=route)).faults] == ["route"]


def test_the_checker_refuses_weights_that_do_not_solve_the_equations():
    text, checked, proof = proposal(INSIDE[1].format(""), **INSIDE[0])
    first = proof.lines[0]
    wrong = first._replace(witness={**first.witness, checked.weights[0]: checked.q[0]})
    assert "replay" in [
        fault.check for fault in check(text, checked, proof._replace(lines=(wrong, *proof.lines[1:]))).faults
    ]


@pytest.mark.parametrize(
    ("work", "task", "problem"),
    [
        (
            "Suppose λ1 = 1/2, λ2 = 1/4, λ3 = 1/4.\nThe answer is yes.",
            "convex_hull",
            {"q": [2, 2], "vertices": [[0, 0], [8, 0], [0, 8]]},
        ),
        ("P1: adding up, 1 + 0 + 1 = 2, which is not 1.\nNo.", "unit_sphere", {"points": [[1, 0, 1]]}),
    ],
)
def test_weights_that_are_only_supposed_and_coordinates_that_are_not_squared_settle_nothing(work, task, problem):
    result = audit(work, task=task, problem=problem)
    assert (result.correct, result.verdict) == (True, "unverified")


def test_a_value_that_words_govern_is_no_claim_about_the_letter():
    work = "With x = 1 the equation forces y = 0, which is not so here: 1 + 4/25 = 29/25.\nNo."
    assert audit(work, task="unit_sphere", problem={"points": [["1", "2/5"]]}).reason == "undecided"
