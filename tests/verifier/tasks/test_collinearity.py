import pytest
from formal import assert_verified, outcome, problem, slip

ON = problem("collinearity", points=[["1", "3", "-4"], ["-1", "7", "-1"], ["-5", "15", "5"]])
OFF = problem("collinearity", points=[["1", "3", "-4"], ["-1", "7", "-1"], ["-5", "15", "6"]])
FLAT = problem("collinearity", points=[["1", "3"], ["3", "8"], ["7", "18"]])
SPARSE = problem(
    "collinearity", dimension=16, points=[{"3": "3", "7": "-6"}, {"7": "-4", "9": "5"}, {"3": "-6", "9": "15"}]
)
BOTH = "B - A = (-2, 4, 3) and C - A = (-6, 12, 9).\n"
BOTH_OFF = "B - A = (-2, 4, 3) and C - A = (-6, 12, 10).\n"


@pytest.mark.parametrize(
    ("work", "record"),
    [
        (BOTH + "So C - A = 3 (B - A).", ON),
        (BOTH + "-6 = -2t, so t = 3. 12 = 4t, so t = 3. 9 = 3t, so t = 3.", ON),
        ("-6/-2 = 12/4 = 9/3 = 3", ON),
        ("AB = <-2, 4, 3>, AC = <-6, 12, 9>, and AB × AC = (0, 0, 0).", ON),
        (BOTH + "B - A = k(C - A) gives -2 = -6k, 4 = 12k and 3 = 9k, so k = 1/3.", ON),
        ("L(t) = (1 - 2t, 3 + 4t, -4 + 3t), and L(3) = (-5, 15, 5) = C.", ON),
        ("| i | B − A | C − A | Ratio |\n|-|-|-|-|\n| 1 | −2 | −6 | 3 |\n| 2 | 4 | 12 | 3 |\n| 3 | 3 | 9 | 3 |", ON),
        ("m1 = (8 - 3)/(3 - 1) = 5/2 and m2 = (18 - 8)/(7 - 3) = 5/2.", FLAT),
        ("Area = 1/2 |1(8 - 18) + 3(18 - 3) + 7(3 - 8)| = 0", FLAT),
        ("The line is y = (5/2)x + 1/2. At x = 7, y = 35/2 + 1/2 = 18.", FLAT),
        ("| 1 3 1 |\n| 3 8 1 | = 0\n| 7 18 1 |", FLAT),
        ("B - A = {3: -3, 7: 2, 9: 5}\nC - A = {3: -9, 7: 6, 9: 15} = 3 * {3: -3, 7: 2, 9: 5}", SPARSE),
        ("On indices 3, 7 and 9, u = B - A = (-3, 2, 5) and v = C - A = (-9, 6, 15), so v = 3u.", SPARSE),
        ('{"B_minus_A": {"3": -3, "7": 2, "9": 5}, "C_minus_A": [-9, 6, 15], "ratios": [3, 3, 3]}', SPARSE),
    ],
)
def test_yes_by_any_route(work, record):
    assert_verified(f"{work}\n\nYes", record)


@pytest.mark.parametrize(
    "work",
    [
        BOTH_OFF + "x gives t = 3, but z gives t = 10/3.",
        "-6 = -2t, so t = 3. Then 10 = 3t, so t = 10/3.",
        BOTH_OFF + "x: t = 3. Then z would need 3 × 3 = 10, which is false.",
        BOTH_OFF + r"With t = 3: $3 \cdot 3 \stackrel{?}{=} 10$ ❌",
        "One minor is (-2)(10) - (3)(-6) = -2 ≠ 0.",
    ],
)
def test_no_by_any_route(work):
    assert_verified(f"{work}\n\nNo", OFF)


@pytest.mark.parametrize(
    ("response", "record"),
    [
        ("t = 3, so C - A = 3(B - A). Yes", ON),
        ("AB × AC = 0. Yes", ON),
        (BOTH + "From the first coordinate t = -6/-2 = 3. Yes", ON),
        ("t = 3 and t = 10/3. No", OFF),
        (BOTH_OFF + "-6/-2 = 3 and 12/4 = 3, but they are not proportional. No", OFF),
    ],
)
def test_what_is_true_but_not_derived_is_incomplete(response, record):
    assert outcome(response, record) == "incomplete"


@pytest.mark.parametrize(
    "marked",
    [
        "«C = (-5, 15, -6)»",
        "«t = 5»",
        "«12 = 5t», so t = 12/5",
        "12 = 4t, so «t = 10/3»",
        "Index 2 gives «t = 10/3».",
        "We need «(-6, 12, 10) = t(-2, 4, 2)».",
        "«B_2 - A_2 = 8 - 4» = 4",
        "Index 2: «7 - 2 = 5»",
        "So «C - A = 3(B - A)».",
    ],
)
def test_no_scalar_fits_but_not_everything_follows(marked):
    slip(f"{BOTH_OFF}One minor is (-2)(10) - (3)(-6) = -2.\n\n{marked}\n\nThe answer is no.", OFF)


def test_one_coordinate_does_not_stand_in_for_its_twin():
    twins = problem("collinearity", points=[[0, 0, 1], [2, 2, 4], [6, 6, 10]])
    lines = [f"Index {at}: t = (6 - 0)/(2 - 0) = 6/2 = 3.\n" for at in (1, 2)]
    last = "Index 3: t = (10 - 1)/(4 - 1) = 9/3 = 3.\nYes"
    assert_verified("".join(lines) + last, twins)
    assert outcome(lines[0] + last, twins) == "incomplete"
    off = problem("collinearity", points=[[0, 0], [-14, -14], [24, 28]])
    assert outcome("B - A = (-14, -14), C - A = (24, 28).\n24 = -14*t, so t = -12/7.\nNo", off) == "incomplete"


def test_a_miscopy_is_false_though_it_comes_to_something_true():
    off = problem("collinearity", points=[[0, 0], [39, -48], [15, -16]])
    slip("Coordinate 1 gives «13 = 39t».\nCoordinate 2 gives -16 = -48t, so t = 1/3.\nNo", off)
    slip("Coordinate 1 gives 15 = 39t, so t = 5/13.\nCoordinate 2 gives -16 = -48t, so «t = 5/13».\nNo", off)
    on = problem("collinearity", points=[[-10, 0], [9, 1], [28, 2]])
    slip("«B - A = (10 - (-9), 1 - 0)» = (19, 1) and C - A = (38, 2) = 2(19, 1).\nYes", on)
