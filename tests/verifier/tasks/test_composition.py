import pytest
from formal import assert_verified, outcome, problem, slip

FUNCTIONS = {"f": "2*x + 1", "g": "x^2 - 3", "h": "5 - x"}
NUMERIC = problem("composition", functions=FUNCTIONS, apply=["f", "g", "h"], input="3")
ALGEBRAIC = problem("composition", functions=FUNCTIONS, apply=["f", "g"], input="x")


@pytest.mark.parametrize(
    "work",
    [
        "f(3) = 7, g(7) = 46, h(46) = -41",
        "(h ∘ g ∘ f)(3) = h(g(f(3))) = h(g(7)) = h(46) = -41",
        "3 --f--> 7 --g--> 46 --h--> -41",
        r"$3 \xrightarrow{f} 7 \xrightarrow{g} 46 \xrightarrow{h} -41$",
        "Twice 3 is 6, and 6 plus 1 is 7. Then 7² = 49 and 49 - 3 = 46. Last, 5 - 46 = -41.",
        "f gives 7, then g gives 46, and h gives -41.",
        "| Step | Function | Input | Output |\n|-|-|-|-|\n| 1 | f | 3 | 7 |\n| 2 | g | 7 | 46 |\n| 3 | h | 46 | -41 |",
        "g(f(x)) = (2x + 1)² - 3 = 4x² + 4x - 2, so h(g(f(x))) = 7 - 4x² - 4x, and 7 - 36 - 12 = -41.",
    ],
)
def test_intermediate_results_may_be_shown_in_many_ways(work):
    assert_verified(f"{work}\n\nThe answer is -41.", NUMERIC)


@pytest.mark.parametrize(
    "response",
    [
        "g(f(x)) = (2x + 1)^2 - 3",
        "g(2x + 1) = 4x² + 4x - 2",
        "Put u = 2x + 1. Then g(u) = u(u + 1) - u - 3, so g(f(x)) = (2x + 1)² - 3 = 4x² + 4x - 2",
        "g(f(x)) = (2x + 1)<sup>2</sup> - 3 = 4x² + 4x - 2\n\nAt x = 1 this is 4 + 4 - 2 = 6.",
    ],
)
def test_any_equivalent_formula_is_the_answer(response):
    assert_verified(response, ALGEBRAIC)


@pytest.mark.parametrize(
    ("response", "record"),
    [
        ("h(g(f(3))) = -41", NUMERIC),
        ("f(3) = 7, and the rest gives -41.", NUMERIC),
        ("With f(x) = 2x + 1, g(x) = x² - 3 and h(x) = 5 - x, the answer is -41.", NUMERIC),
        ("f(x) = 2x + 1 and 2 × 2 = 4, so g(f(x)) = 4x² + 4x - 2", ALGEBRAIC),
    ],
)
def test_a_skipped_result_is_incomplete(response, record):
    assert outcome(response, record) == "incomplete"


@pytest.mark.parametrize(
    "marked",
    [
        "«f(3) = 8», g(8) = 61, so h(g(f(3))) = h(61) = -56",
        "«g(x) = x² + 3»",
        "3 → 7 → «47» → -41",
        "| Function | Input | Output |\n|-|-|-|\n| f | 3 | 7 |\n| g | 7 | «45» |",
    ],
)
def test_a_slip_is_reported_once(marked):
    slip(f"{marked}\n\nThe answer is -41.", NUMERIC)


def test_a_false_expansion_has_a_counterexample():
    step = slip("g(f(x)) = «(2x + 1)² - 3 = 4x² - 2».\nSo g(f(x)) = 4x² - 2.", ALGEBRAIC)
    assert step.counterexample


def test_a_miscopied_result_is_a_false_step():
    step = slip("f(3) = 7, g(7) = 46, «h(47)» = -42. The answer is -41.", NUMERIC)
    assert (step.rule, step.expected, step.found) == ("given", "46", "47")
    slip("f(x) = 2x + 1, and «g(2x - 1)» = 4x² - 4x - 2. The answer is 4x² + 4x - 2.", ALGEBRAIC)


def test_true_work_on_another_value_is_not_refuted_nor_verified():
    assert outcome("Note that f(0) = 1 and f(9) = 19. The answer is -41.", NUMERIC) == "incomplete"
    assert outcome("f(3) = 7, g(8) = 61, 7² - 3 = 46, h(46) = -41. The answer is -41.", NUMERIC) == "undecided"


def test_saying_the_question_again_is_no_answer():
    assert outcome("f(3) = 7 and g(7) = 46, so the answer is h(46).", NUMERIC) == "wrong_answer"


def test_a_nest_too_deep_for_a_tree():
    record = problem("composition", functions={"f1": "x + 1"}, apply=["f1"] * 300, input="0")
    steps = "\n".join(f"f1({n}) = {n + 1}" for n in range(300))
    assert_verified(f"{steps}\nSo {'f1(' * 300}0{')' * 300} = 300.", record)
