"""Each kind of flawed work that a long run of mutants or of corrupted proofs has had verified."""

import pytest
from quus.verifier import audit

SQUARE = {"functions": {"f": "x^2 - 3", "g": "8 - x"}, "apply": ["f", "g"], "input": "-1"}
SEGMENT = {"q": ["572/59", "34/59"], "vertices": [["8", "1"], ["12", "0"]]}
WEIGHTS = "8λ₁ + 12λ₂ = 572/59\nλ₁ = 34/59\nλ₁ + λ₂ = 1\n@No weight is negative.\nAnswer: yes"
LINE = {"points": [[1, 0, 4], [4, 5, 1], [7, 10, -2]]}
COORDINATES = (
    "B₁ − A₁ = 4 − 1 = 3 and C₁ − A₁ = 7 − 1 = 6, so t = 6/3 = 2.\n"
    "B₂ − A₂ = 5 − 0 = 5 and C₂ − A₂ = 10 − 0 = 10, so t = 10/5 = 2.\n@The points are collinear.\nAnswer: yes"
)
STEEPER = {"q": ["572/59", "136/59"], "vertices": [["8", "4"], ["12", "0"]]}
COPIES = "8λ₁ + 12λ₂ = 572/59\n4 × 34/59 = 136/59", "2λ₁ + λ₂ = 93/59\n3 × 34/59 = 102/59"
SOLVED = "So λ₁ = 34/59 and λ₂ = 25/59.\n34/59 + 25/59 = 1\nNo weight is negative.\nAnswer: yes"
STEPS = {"1": -20, "2": -30, "3": -42, "4": 20, "63": 30}
SPARSE = {"dimension": 99, "points": [{"1": 0}, STEPS, {at: b * 3 // 2 for at, b in STEPS.items()}]}
*INDEXES, INDEX_63 = (
    f"B{at} - A{at} = {b} - 0 = {b} and C{at} - A{at} = {c} - 0 = {c}, so t = {c}/({b}) = 3/2.\n"
    for (at, b), c in zip(STEPS.items(), SPARSE["points"][2].values(), strict=True)
)
ON_AXES = {"points": [[8, 0], [-8, 42], [0, 21]]}
DIFFERENCES = (
    "B - A = (-8 - 8, 42 - 0) = (-16, 42)\nC - A = (0 - 8, 21 - 0) = (-8, 21)\n"
    "Coordinate 1 gives -8 = -16t, so t = 1/2.\n@The points are collinear.\nAnswer: yes"
)
APART = {"q": [3, 2], "vertices": [[1, 5], [6, 0]]}
CONFLICT = (
    "λ₁ + 6λ₂ = @\n5λ₁ = 2\nλ₁ + λ₂ = 1\nThe first and the last give λ₁ = 3/5 and λ₂ = 2/5.\n"
    "But 5 × 3/5 + 0 × 2/5 = 3 ≠ 2.\nThe system has no solution.\nAnswer: no"
)
RATIO = {"reference": "b/c", "variables": ["b", "c"]}


@pytest.mark.parametrize(
    ("problem", "work", "right", "wrong"),
    [
        (SQUARE, "f(@) = (@)^2 - 3 = -2\ng(-2) = 8 - (-2) = 10\nThe answer is 10.", "-1", "1"),
        (SEGMENT, WEIGHTS, "λ₂ = 1 - 34/59 = 25/59\n8 × 34/59 + 12 × 25/59 = 572/59\n", ""),
        ({"a": "10", "b": "12"}, "@\n20 + 2 = 22\nThe answer is 22.", "10 + 10 = 20", "11 + 10 = 21"),
        (LINE, COORDINATES, "B₃ − A₃ = 1 − 4 = −3 and C₃ − A₃ = −2 − 4 = −6, so t = −6/(−3) = 2.\n", ""),
        (SPARSE, "".join(INDEXES) + "@The points are collinear.\nAnswer: yes", INDEX_63, ""),
        (ON_AXES, DIFFERENCES, "Coordinate 2 gives 21 = 42t, so t = 1/2.\n", ""),
        (APART, CONFLICT, "3", "4"),
        (STEEPER, "@\nλ₁ + λ₂ = 1\n" + SOLVED, *COPIES),
        (RATIO, "For example, with b = 100, c = @ it gives 100/5 = 20.\nThe answer is b/c.", "5", "6"),
    ],
)
def test_a_coincidence_is_no_proof(problem, work, right, wrong):
    assert audit(work.replace("@", right), problem=problem).verdict == "verified"
    assert audit(work.replace("@", wrong), problem=problem).verdict != "verified"


@pytest.mark.parametrize("heading", ["- Index {}", "Next - index {}"])
def test_a_sparse_coordinate_is_not_left_out_however_the_others_are_headed(heading):
    lines = [
        f"{heading.format(at)}: {b} - 0 = {b} and {c} - 0 = {c}, so t = {c}/({b}) = 3/2.\n"
        for (at, b), c in zip(STEPS.items(), SPARSE["points"][2].values(), strict=True)
    ]
    result = audit("".join(lines[:-1]) + "The points are collinear.\nAnswer: yes", problem=SPARSE)
    assert result.reason == "incomplete"
