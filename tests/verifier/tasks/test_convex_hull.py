import random

import pytest
from formal import assert_verified, outcome, problem, slip
from quus.grammar.limits import LimitError
from quus.grammar.math.rationals import Fraction
from quus.verifier.checker.tasks.convex_hull import Hull
from quus.verifier.checker.tasks.notation import Space, height
from quus.verifier.search import certificates
from quus.verifier.steps.exact.walker import Walker

TRIANGLE = [["0", "0"], ["4", "0"], ["0", "6"]]
SQUARE = [["0", "0"], ["4", "0"], ["0", "4"], ["4", "4"]]
IN = problem("convex_hull", q=["1", "2"], vertices=TRIANGLE)
OUT = problem("convex_hull", q=["3", "2"], vertices=TRIANGLE)
IN_SQUARE = problem("convex_hull", q=["3", "3"], vertices=SQUARE)
OUT_OF_SQUARE = problem("convex_hull", q=["5", "3"], vertices=SQUARE)
OFF_THE_PLANE = problem("convex_hull", q=["1", "2", "3"], vertices=[["0", "0", "0"], ["4", "0", "4"], ["0", "6", "0"]])


@pytest.mark.parametrize(
    ("work", "record"),
    [
        ("4λ2 = 1, so λ2 = 1/4. 6λ3 = 2, so λ3 = 1/3. Then λ1 = 1 - 1/4 - 1/3 = 5/12.", IN),
        ("a + b + c = 1, 4b = 1 and 6c = 2, so (a, b, c) = (5/12, 1/4, 1/3).", IN),
        ("q = V1 + s(V2 - V1) + t(V3 - V1) gives s = 1/4 and t = 1/3, and s + t = 7/12 ≤ 1.", IN),
        ("The weights are 5/12, 1/4 and 1/3.", IN),
        ('{"lambda": ["5/12", "1/4", "1/3"]}', IN),
        ("[1 1 1 | 1]\n[0 4 0 | 1]\n[0 0 6 | 2]\nreduces to\n[1 0 0 | 5/12]\n[0 1 0 | 1/4]\n[0 0 1 | 1/3]", IN),
        ("(4)(2) - (0)(1) = 8, (-4)(2) - (6)(-3) = 10 and (0)(-4) - (-6)(1) = 6 have one sign.", IN),
        ("q = (1/4)V1 + (3/4)V4", IN_SQUARE),
        ("Try λ4 = 0: λ2 = 3/4, λ3 = 3/4, λ1 = -1/2. Instead try λ1 = 0: λ2 = 1/4, λ3 = 1/4, λ4 = 1/2.", IN_SQUARE),
        ("q = (1/2)(0, 0) + (1/2)(4, 0)", problem("convex_hull", q=["2", "0"], vertices=TRIANGLE)),
    ],
)
def test_yes_by_any_route(work, record):
    assert_verified(f"{work}\n\nYes", record)


@pytest.mark.parametrize(
    ("work", "record"),
    [
        ("4λ2 = 3 and 6λ3 = 2, so λ1 = -1/12. We need λ1 ≥ 0.", OUT),
        ("λ = (-1/12, 3/4, 1/3)", OUT),
        ("Every point of the hull has 3x + 2y ≤ 12, but 3(3) + 2(2) = 13 > 12.", OUT),
        ("Let f(x, y) = 3x + 2y. f(V1) = 0, f(V2) = 12, f(V3) = 12, but f(q) = 13.", OUT),
        ("Every vertex has x ≤ 4, but q has x = 5.", OUT_OF_SQUARE),
        ("4λ2 + 4λ4 = 5, so λ2 + λ4 = 5/4 > 1.", OUT_OF_SQUARE),
        ("From x, 4λ2 = 1, so λ2 = 1/4. From z, 4λ2 = 3, so λ2 = 3/4.", OFF_THE_PLANE),
        ("λ2 = 1/4 and λ3 = 1/3, but then z is 4(1/4) = 1 ≠ 3.", OFF_THE_PLANE),
    ],
)
def test_no_by_any_route(work, record):
    assert_verified(f"{work}\n\nThe answer is no.", record)


@pytest.mark.parametrize(
    ("response", "record"),
    [
        ("λ2 = 1/4 and λ3 = 1/3. Yes", IN),
        ("4λ2 = 1, 6λ3 = 2, and the weights come out positive. Yes", IN),
        ("λ1 = -1/12 < 0, so no.", OUT),
        ("4λ2 = 3 and 6λ3 = 2, and one weight is negative, so no.", OUT),
        ("Take λ4 = 0. Then λ2 = 5/4, λ3 = 3/4 and λ1 = -1, so no.", OUT_OF_SQUARE),
        ("Every vertex has x ≤ 4, so no.", OUT_OF_SQUARE),
    ],
)
def test_what_is_true_but_forces_nothing_is_incomplete(response, record):
    assert outcome(response, record) == "incomplete"


@pytest.mark.parametrize(
    "marked",
    [
        "«V2 = (4, 1)»",
        "We need «4λ2 + λ3 = 3».",
        "«λ2 < 0», which is not allowed.",
        "«λ2 is negative».",
        "«λ1 ≥ 0» ✓",
        "«λ2 = 7». No.",
        "The weights are «-1/12, 2/3 and 5/12».",
        "«[1 1 1 | 1]\n[0 4 0 | 2]»",
    ],
)
def test_an_equation_is_true_only_if_the_problem_entails_it(marked):
    slip(f"λ = (-1/12, 3/4, 1/3)\n\n{marked}\n\nThe answer is no.", OUT)


def test_a_slip_in_one_weight_is_not_reported_again_in_the_last():
    slip("4λ2 = 3, so λ2 = 3/4. «6λ3 = 3», so λ3 = 1/2 and λ1 = -1/4. The answer is no.", OUT)


def test_a_system_with_no_solution_does_not_entail_everything():
    slip("4λ2 = 1 and 4λ2 = 3, so «λ2 = 7». The answer is no.", OFF_THE_PLANE)


def test_a_choice_of_weights_binds_what_follows():
    slip("Take λ4 = 1/2. Then λ2 = 1/4, «λ3 = 1/2» and λ1 = 0. Yes", IN_SQUARE)


def test_pivoting_finds_weights_or_a_separating_plane():
    choose = random.Random(3)
    answers = []
    for _ in range(60):
        size = choose.randint(1, 4)
        q, *vertices = (tuple(Fraction(choose.randint(-3, 3), 2) for _ in range(size)) for _ in range(2 * size + 3))
        hull = Hull("", Space([q, *vertices], range(1, size + 1), size))
        weights, normal = certificates.find_certificate([hull.total, *hull.rows])
        assert hull.is_given_by(weights) if weights else all(height(normal, q) > height(normal, v) for v in vertices)
        assert bool(weights) == certificates.contains_q(hull)
        answers.append(bool(weights))
    assert 10 < sum(answers) < 50


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        (r"$q \in \operatorname{conv}(V_1, V_2, V_3)$", "verified"),
        (r"$\mathbf{q} \in \text{conv}\{V_{1}, \dots, V_{3}\}$", "verified"),
        ("q ∈ conv(V)", "verified"),
        ("q ∈ conv(V1, V2)", "undecided"),
        ("q ∈ conv(A, B)", "undecided"),
        ("q ∈ conv{(1,1),(2,3)}", "undecided"),
        ("q ∈ conv{V1, V2, V3 + 2}", "undecided"),
    ],
)
def test_the_conclusion_may_be_put_in_symbols(claim, verdict):
    assert outcome(f"The weights are 5/12, 1/4 and 1/3, so {claim}.\n\nYes", IN) == verdict


def test_a_miscopied_equation_does_not_pass_by_fitting_some_of_the_others():
    record = problem("convex_hull", q=[1, 5], vertices=[[1, 2], [3, 4]])
    work = "λ1 + @λ2 = 1 and λ1 + λ2 = 1, so λ1 = 1 and λ2 = 0. But 2(1) + 4(0) = 2 ≠ 5.\n\nNo"
    assert_verified(work.replace("@", "3"), record)
    assert outcome(work.replace("@", "8"), record) == "undecided"


def test_one_weight_of_a_segment_must_be_placed():
    record = problem("convex_hull", q=[1, 2], vertices=[[0, 0], [4, 8]])
    assert outcome("4λ2 = 1, so λ2 = 1/4.\n\nYes", record) == "incomplete"
    assert_verified("4λ2 = 1, so λ2 = 1/4, which is between 0 and 1.\n\nYes", record)


def test_a_value_at_a_vertex_has_its_sign():
    record = problem("convex_hull", q=[9, 9], vertices=[[-3, 2], [10, 0], [0, 5]])
    work = "Every vertex has x + 2y ≤ 10.\nV1: @ ≤ 10\nAt q: 9 + 2(9) = 27 > 10.\n\nNo"
    assert_verified(work.replace("@", "-3 + 2(2) = 1"), record)
    assert outcome(work.replace("@", "-3 + 2(1) = -1"), record) == "undecided"


def test_weights_that_are_listed_together_come_from_one_solution():
    record = problem("convex_hull", q=[1, 3], vertices=[[0, 0], [4, 4]])
    slip("From x, λ1 = 3/4, «λ2 = 3/4», but 4(1/4) = 1 ≠ 3.\n\nNo", record)


def test_another_problem_with_the_same_weights_is_no_proof():
    record = problem("convex_hull", q=[2, 5], vertices=[[1, 4], [5, 8]])
    work = "{} and λ1 + λ2 = 1, so λ1 = 3/4 and λ2 = 1/4.\n\nYes"
    assert_verified(work.format("λ1 + 5λ2 = 2, 4λ1 + 8λ2 = 5"), record)
    assert outcome(work.format("2λ1 + 6λ2 = 3, 7λ1 + 3λ2 = 6"), record) == "incomplete"


def test_a_miscopied_total_is_no_failed_test():
    work = "The weights must satisfy «λ1 + λ2 + λ3 = 3». 4λ2 = 1, so λ2 = 1/4, and 4λ2 = 3 gives λ2 = 3/4.\n\nNo"
    slip(work, OFF_THE_PLANE)


def test_a_limit_that_cuts_the_choice_of_a_meaning_short_leaves_the_work_undecided(monkeypatch):
    def put_in_and_stop(walker, case):
        put_in(walker, case)
        raise LimitError("MAX_TERMS", 1)

    work = "4λ2 = 1, so λ2 = 1/4. 6λ3 = 2, so λ3 = 1/3. Then λ1 = 1 - 1/4 - 1/3 = 5/12.\nYes."
    put_in = Walker.put_in
    monkeypatch.setattr(Walker, "put_in", put_in_and_stop)
    assert outcome(work, IN) == "undecided"
