import pytest
from formal import assert_verified, outcome, problem, slip
from quus.verifier import audit

ON = problem("unit_sphere", points=[["2/7", "-3/7", "6/7"], ["1/3", "2/3", "2/3"]])
OFF = problem("unit_sphere", points=[["2/7", "-3/7", "6/7"], ["1/3", "2/3", "1/3"]])
FIRST = "P1: 4/49 + 9/49 + 36/49 = 1.\n"
SECOND = "P2: 1/9 + 4/9 + 1/9 = 2/3.\n"


@pytest.mark.parametrize(
    "second",
    [
        "P2: (1/3)^2 + (2/3)^2 + (2/3)^2 = 1",
        r"Point 2: \(\frac{1 + 4 + 4}{9} = \frac{9}{9} = 1\)",
        "P2: 1 + 4 + 4 = 9 = 3²",
        "P2: x² = 1/9, y² = 4/9, z² = 4/9, so x² + y² + z² = 1",
        "P2: 1/9 + 4/9 = 5/9, and 5/9 + 4/9 = 1",
        "P2: (1/3)² + 2(2/3)² = 1",
        "‖P2‖ = √(1/9 + 4/9 + 4/9) = 1",
        "P2: LHS = 1/9 + 4/9 + 4/9\nLHS = 9/9\nLHS = 1",
        "For the second point the squares are 1/9, 4/9 and 4/9, which add up to 1.",
        "| Point | x² | y² | z² | Sum |\n|---|---|---|---|---|\n| P2 | 1/9 | 4/9 | 4/9 | 1 |",
        "Let f(x, y, z) = x² + y² + z². Then f(P2) = 1/9 + 4/9 + 4/9 = 1",
        "P2: 1/9 + 4/9 + 4/9 = 8/9. Wait, that's wrong: 1/9 + 4/9 + 4/9 = 9/9 = 1",
    ],
)
def test_a_point_may_be_summed_in_many_ways(second):
    assert_verified(f"{FIRST}{second}\n\nYes", ON)


@pytest.mark.parametrize(
    "work",
    [
        SECOND,
        "P2: 1/9 + 4/9 + 1/9 = 2/3 = 1 ❌",
        "P2: 1/9 + 4/9 + 1/9 =? 1\n6/9 ≠ 1",
        "P2: r = (1 + 4 + 1 - 9)/9 = -1/3",
        SECOND + "If z had been 2/3, we would have had 1 + 4 + 4 = 9.",
    ],
)
def test_one_point_off_the_sphere_is_enough(work):
    assert_verified(f"{work}\n\nNo", OFF)


@pytest.mark.parametrize(
    ("response", "record"),
    [
        ("Yes", ON),
        ("1 = 1 and 1 = 1. Yes", ON),
        (FIRST + "P2 goes the same way. Yes", ON),
        (FIRST + FIRST + "Yes", ON),
        ("‖P1‖² = 1 and ‖P2‖² = 1. Yes", ON),
        ("P1: x² + y² + z² = 1 ✓\nP2: x² + y² + z² = 1 ✓\nYes", ON),
        ("P1: 4 + 9 + 36 = 49. P2: 1 + 4 + 4 = 9. Yes", ON),
        (FIRST + "So the other one fails. No", OFF),
    ],
)
def test_true_statements_that_leave_a_point_out_are_incomplete(response, record):
    assert outcome(response, record) == "incomplete"


@pytest.mark.parametrize(
    "marked",
    [
        "«P1 = (2/7, 3/7, 6/7)»",
        "Point «P1 (2/7, -3/7, 5/7)»",
        "P1: «(2/7)² + (3/7)² + (5/7)² = 38/49»",
        "P1: «z² = 35/49», so x² + y² + z² = 48/49",
        "P1: «4/49 + 9/49 + 36/49 = 48/49» ❌",
        "P1: «4/49 + 9/49 + 36/49 = 48/49». No.",
        "P1: its squares are «4/49, 9/49 and 25/49».",
        "Since «2/3 > 1», it is not on the sphere.",
        "«2/3 = 0.667»",
        "«P1 is not on the sphere».",
    ],
)
def test_a_slip_beside_a_full_proof_is_found_once(marked):
    slip(f"{SECOND}{marked}\n\nNo", OFF)


def test_a_mended_slip_counts_when_strict():
    response = "P2: 1/9 + 4/9 + 1/9 = 7/9. Oops: 1/9 + 4/9 + 1/9 = 6/9.\nNo"
    assert (outcome(response, OFF), outcome(response, OFF, strict=True)) == ("verified", "false_step")


def test_a_number_from_nowhere_keeps_work_from_being_verified():
    assert outcome(SECOND + "That is short of 1 by 1/3.\nNo", OFF) == "verified"
    assert outcome(SECOND + "That is short of 1 by 5/17.\nNo", OFF) == "undecided"


def test_sparse_points():
    record = problem("unit_sphere", dimension=10_000, points=[{"17": "3/5", "9000": "-4/5"}])
    assert_verified("P1 = {17: 3/5, 9000: -4/5}, so Σ x_i^2 = 9/25 + 16/25 = 1. Yes.", record)


@pytest.mark.parametrize(
    ("ending", "stated"),
    [
        ("**No**", "no"),
        (r"\boxed{\text{Yes}}", "yes"),
        ("So not all of the points lie on the unit sphere.", "no"),
        ("P2 is not on the sphere.", "no"),
        ("Both points lie on the unit sphere.", "yes"),
        ("P1 lies on the unit sphere.", None),
        ("Yes or no, I can't tell.", None),
        ("Yes, they are not all on the unit sphere.", None),
        ("So the answer is no. Let me know if you need more.", "no"),
    ],
)
def test_the_answer_may_be_given_in_the_response_s_own_words(ending, stated):
    assert audit(SECOND + ending, **OFF).stated == stated


def test_membership_in_symbols_is_a_claim():
    assert_verified(SECOND + r"So $P_{2} \notin S^2$, though P1 ∈ S². No.", OFF)
    assert audit(SECOND + r"So $P_1 \notin S^2$. No.", **OFF).reason == "false_step"


def test_one_point_summed_under_the_name_of_another_is_a_false_step():
    assert slip("P1: «1/9 + 4/9 + 1/9» = 2/3.\n\nNo", OFF).rule == "given"
    assert_verified("P0: 4/49 + 9/49 + 36/49 = 1.\nP1: 1/9 + 4/9 + 1/9 = 2/3.\n\nNo", OFF)
