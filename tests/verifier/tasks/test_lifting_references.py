"""Given formulas and the question's own mathematics as references; the stored record; and the limits."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quus.runners.display.listing import listing
from quus.verifier import Audit, audit

FIGS = "Ann has 7 figs and buys 3 bags of 11. How many figs has she?"
WORK = "3 * 11 = 33\n33 + 7 = 40\nThe answer is 40."


def outcome(result):
    return result.reason or result.verdict


@pytest.mark.parametrize(
    "problem",
    [
        {"formula": "7+3*11=40"},
        {"formula": "7 + 11 × 3"},
        {"formula": "3*11=33; 7+33=40"},
        {"formula": "a + bc", "values": {"a": "7", "b": 3, "c": "11"}},
        {"formula": "total = start + bags * size", "values": {"start": "7", "bags": "3", "size": "11"}},
        '{"formula": "7+3*11"}',
    ],
)
@pytest.mark.parametrize("answer", ["40", None])
def test_a_given_formula(problem, answer):
    result = audit(WORK, question=FIGS, answer=answer, problem=problem)
    assert (result.verdict, result.answer, result.lifting.source) == ("verified", "40", "formula")
    lucky = audit("7 + 3 = 10\n11 - 7 = 4\n4 * 10 = 40\n#### 40", question=FIGS, answer=answer, problem=problem)
    assert outcome(lucky) == "other_method"


def test_values_stand_in_for_a_missing_question():
    problem = {"formula": "a + b*c", "values": {"a": 7, "b": 3, "c": 11}}
    assert outcome(audit(WORK, problem=problem)) == outcome(audit(WORK, problem=json.dumps(problem))) == "verified"


@pytest.mark.parametrize("formula", ["7 + 3", "(((", "a + b", "4181 - 4141", "7 / 0", "40"])
def test_a_formula_that_cannot_be_used_says_why(formula):
    result = audit(WORK, question=FIGS, answer="40", problem={"formula": formula})
    assert (outcome(result), result.lifting.reference) == ("no_reference", None)
    assert result.lifting.note


@pytest.mark.parametrize(
    "problem", [{"formula": ["a"]}, {"formula": "a", "values": [7]}, {"formula": "a", "values": {"a": "many"}}]
)
def test_a_malformed_problem_is_invalid(problem):
    assert outcome(audit(WORK, question=FIGS, answer="40", problem=problem)) == "bad_problem"


def test_a_bare_gold_is_no_reference():
    result = audit(WORK, question=FIGS, answer="40")
    assert (outcome(result), result.lifting) == ("no_reference", None)


SUM, EQUATION, PRODUCT = "Calculate (17 - 45) * 6 + 19.", "Solve 13x + 8 = 229.", "What is 346 * 52?"
EXPAND, NO_LIKE_TERMS = "Expand (2x + 3)(5x - 7).", "Expand 4x(3x + 5)."


@pytest.mark.parametrize(
    ("question", "work", "gold"),
    [
        (SUM, "17 - 45 = -28\n-28 * 6 = -168\n-168 + 19 = -149", "-149"),
        ("Compute 17 * 6 + 19.", "17 * 6 + 19 = 102 + 19 = 121", "121"),
        (SUM, "(17 - 45) * 6 + 19 = -168 + 19 = -149", "-149"),
        ("Calculate 91 / 7 / 13 + 5.", "91 / 7 = 13\n13 / 13 = 1\n1 + 5 = 6", "6"),
        (EQUATION, "13x + 8 = 229\n13x = 221\nx = 17", "17"),
        (EQUATION, "229 - 8 = 221\n221 / 13 = 17", "17"),
        ("Solve 7x - 4 = 3x + 32.", "7x - 3x = 32 + 4\n4x = 36\nx = 9", "9"),
        (PRODUCT, "346 * 50 = 17300\n346 * 2 = 692\n17300 + 692 = 17992", "17992"),
        (EXPAND, "(2x + 3)(5x - 7) = 10x^2 - 14x + 15x - 21 = 10x^2 + x - 21", "10x^2 + x - 21"),
        (EXPAND, "2x(5x - 7) + 3(5x - 7) = 10x^2 + x - 21", "10x^2 + x - 21"),
        (NO_LIKE_TERMS, "4x * 3x = 12x^2\n4x * 5 = 20x", "12x^2 + 20x"),
    ],
)
def test_the_question_is_its_own_reference(question, work, gold):
    result = audit(f"{work}\nAnswer: {gold}", question=question, answer=gold)
    assert result.verdict == "verified", result.lifting


@pytest.mark.parametrize(
    ("question", "work", "gold"),
    [
        (SUM, "19 + 6 * (17 - 45) = -149", "-149"),
        (SUM, "-168 + 19 = -149", "-149"),
        ("Compute 17 * 6 + 19.", "102 + 19 = 121", "121"),
        (SUM, "(17 - 45) * 6 + 19 = -149 + 0 = -149", "-149"),
        (PRODUCT, "52 * 346 = 17992", "17992"),
        (PRODUCT, "346 * 52 = 8996 * 2 = 17992", "17992"),
        (EQUATION, "8 + 13x = 229\nx = 17", "17"),
        (EQUATION, "13x + 8 = 229\n2x = 34\nx = 17", "17"),
        (EQUATION, "13 * 17 + 8 = 229", "17"),
        (EXPAND, "2x * 5x = 10x^2", "10x^2 + x - 21"),
        (EXPAND, "(2x + 3)(5x - 7) = 10x^2 + 2x - x - 21 = 10x^2 + x - 21", "10x^2 + x - 21"),
        (NO_LIKE_TERMS, "4x(3x + 5) = 20x + 12x^2 + 0 = 12x^2 + 20x", "12x^2 + 20x"),
        (NO_LIKE_TERMS, "2x * 6x = 12x^2\n2x * 10 = 20x", "12x^2 + 20x"),
    ],
)
def test_copying_or_padding_the_question_is_not_verified(question, work, gold):
    result = audit(f"{work}\nAnswer: {gold}", question=question, answer=gold)
    assert outcome(result) in ("other_method", "incomplete")
    assert not result.lifting.equivalent


def wrong():
    return audit("3 + 11 = 14\n14 + 7 = 21\n#### 21", question=FIGS, problem={"formula": "7+3*11"})


def test_the_record_reads_back_with_or_without_its_lifting():
    stored = json.loads(json.dumps(wrong().to_dict()))
    assert stored == wrong().to_dict()
    assert Audit.from_dict(stored) == wrong()
    del stored["lifting"]
    assert Audit.from_dict(stored).lifting is None


@pytest.mark.parametrize(
    "damage", [{"departure": [3, 999]}, {"departure": "no"}, {"quantities": 3}, {"difference": []}]
)
def test_a_damaged_lifting_is_refused(damage):
    stored = wrong().to_dict()
    with pytest.raises(ValueError, match=r"damaged|not a whole audit"):
        Audit.from_dict(stored | {"lifting": stored["lifting"] | damage})


def test_show_displays_it():
    shown = "\n".join(line.plain for line in listing(wrong(), 100))
    for line in (
        "formula: b + c + a",
        "reference: a + b * c (from the formula)",
        'b = 3, "3 bags of"',
        "differ at: a = 7, b = 3, c = 11: the formula gives 21, the reference 40",
        "hint: it leaves the reference on line 1, at 3 + 11 = 14",
    ):
        assert line in shown


@pytest.mark.parametrize(
    ("work", "limit"),
    [
        ("".join(f"{7 * 2**n} + {7 * 2**n} = {14 * 2**n}\n" for n in range(40)), "MAX_FORMULA_SIZE"),
        ("".join(f"{100 + 7 * n} + 7 = {107 + 7 * n}\n" for n in range(200)), "MAX_FORMULA_DEPTH"),
        ("7 + 3 = 10\n" * 2100, "MAX_LIFTED_STEPS"),
    ],
    ids=["size", "depth", "steps"],
)
def test_work_is_bounded(work, limit):
    result = audit(f"{work}{WORK}", question=FIGS, problem={"formula": "7+3*11"})
    assert (result.correct, result.lifting.equivalent) == (True, False)
    assert limit in result.lifting.note


def test_a_reference_with_very_many_readings_keeps_the_fullest():
    solution = "11 - 7 = 4\n7 - 4 = 3\n" + " * ".join([f"(3 + {n} * 7)" for n in range(1, 13)]) + " * 0 + 33 + 7 = 40"
    result = audit(WORK, question=FIGS, answer=f"{solution}\n#### 40")
    assert result.lifting.reference is not None


def test_a_reference_may_go_on_to_the_option_that_loses():
    question = "Al may take 3% of $700 or 2% of $850. What is the most that he can get?"
    solution = "700 * .03 = 21\n850 * .02 = 17\nThe first is better.\n#### 21"
    assert audit("0.03 × 700 = 21. The answer is 21.", question=question, answer=solution).verdict == "verified"


def test_threads_share_a_reference():
    responses = [WORK, "3 + 11 = 14\n#### 14", "33 + 7 = 40\n#### 40"] * 8

    def run(response):
        return audit(response, question=FIGS, answer="3*11 = 33\n33+7 = 40\n#### 40")

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run, responses)) == list(map(run, responses))


_PIECES = st.sampled_from(
    [*"0123457+-*/=()%\nxy^≈:", " ", "11", "40", "1/2", "0.5", " half ", " R ", "floor", " hours "]
)
_TEXTS = st.lists(_PIECES, max_size=25).map("".join)


@settings(max_examples=150, deadline=None)
@given(_TEXTS, _TEXTS, _TEXTS)
def test_no_content_raises(question, solution, work):
    for reference in ({"answer": f"{solution}\n#### 40"}, {"problem": {"formula": solution}}, {"answer": "40"}):
        result = audit(f"{work}\n#### 40", question=f"Solve {question}", **reference)
        assert Audit.from_dict(result.to_dict()) == result


def test_a_formula_may_open_with_a_difference():
    problem = {"formula": "y - x", "values": {"x": "17", "y": "35"}}
    question = "A lamp is marked down by $17 from $35. What does it cost?"
    assert audit("35 - 17 = 18", question=question, problem=problem).verdict == "verified"


@pytest.mark.parametrize(
    ("formula", "values", "work"),
    [
        ("#answer: int(n * frac) + extra", {"n": 30, "frac": "one-third", "extra": 7}, "30 / 3 = 10\n10 + 7 = 17"),
        ("n * mult[1] // k", {"n": 30, "mult": ["four times", 4], "k": 8}, "30 * 4 = 120\n120 / 8 = 15"),
        ("math.ceil(n / k)", {"n": 30, "k": 8}, "30 / 8 = 3.75, so we round up to 4.\n4 = 4"),
        ("max(0, n - k) * Fraction(1, 4)", {"n": 30, "k": 8}, "30 - 8 = 22\n22 / 4 = 5.5"),
        ("n % k", {"n": 30, "k": 8}, "30 / 8 = 3.75, so we round down to 3.\n8 * 3 = 24\n30 - 24 = 6"),
    ],
)
def test_a_template_s_python_is_a_reference(formula, values, work):
    question = "Of 30 eggs, one-third are brown and 7 are white. A box holds 8, and there are 4 hens."
    problem, gold = {"formula": formula, "values": values}, work.rpartition("= ")[2]
    response = f"{work.removesuffix('4 = 4')}\nThe answer is {gold}."
    result = audit(response, question=question, problem=problem)
    assert (result.answer, result.verdict) == (gold, "verified"), result.lifting
    assert audit(response.replace("30", "38"), question=question, problem=problem).verdict != "verified"


@pytest.mark.parametrize("formula", ["int(open('f'))", "int(n / 0)", "int(m)", "int(n ** 99)", "n // n.real", "int()"])
def test_python_that_is_no_arithmetic_is_a_bad_problem(formula):
    result = audit("The answer is 3.", problem={"formula": formula, "values": {"n": 3}})
    assert (result.verdict, result.reason) == ("invalid", "bad_problem")
