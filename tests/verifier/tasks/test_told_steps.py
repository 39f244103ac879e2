"""Steps that are told in words, and other sound ways to a word problem's answer. Each has flawed twins."""

import pytest
from quus.grammar.math.rationals import Fraction
from quus.verifier import audit
from quus.verifier.attempts import attempt_at
from quus.verifier.checker.check import check
from quus.verifier.checker.proof import Certified
from quus.verifier.tasks.math.task import assess

PLUMS = "Tom has 5 plums, buys 3 more and eats 2. How many has he?", "5 + 3 = 8\n8 - 2 = 6"
PENS = "A shop has 14 boxes of 23 pens and sells 57 pens. How many pens are left?", "14 * 23 = 322\n322 - 57 = 265"
PINS = "Jo has 18 pins and drops 9. The rest are worth $7 each. How much is that?", "18 - 9 = 9\n9 * 7 = 63"
TWINS = "A car weighs 900 kg. Two children of 35 kg each get in. What is the weight?", "2 * 35 = 70\n900 + 70 = 970"
SAVING = "Ann has $40 and saves $15 a day for 3 days. How much has she?", "15 * 3 = 45\n40 + 45 = 85"
VANS = "A van holds 12 people. How many vans do 50 people need?", "50 / 12 = 4.17, so round up to 5.\n5 = 5"
SHIFT = "Kim works from 9 am to 4 pm at $13 an hour. What does she earn?", "12 - 9 = 3\n3 + 4 = 7\n7 * 13 = 91"
LOAD = "A lift takes 900 kg. A man of 84 kg loads boxes of 17 kg. How many at most?", "900 - 84 = 816\n816 / 17 = 48"
AGES = "Two ages are in the ratio 4:7 and add up to 88. What is the greater?", "4 + 7 = 11\n88 / 11 = 8\n8 * 7 = 56"
FLOUR = "6 cakes take 15 eggs. How many eggs do 14 cakes take?", "15 / 6 = 2.5\n2.5 * 14 = 35"
DESKS = "Three fourths of a class walk, and 19 do not. How large is the class?", "1 - 3/4 = 1/4\n4 * 19 = 76"
SALAD = "An adult eats 10 pounds and a child half of that. How much do 5 children eat?", "10 / 2 = 5\n5 * 5 = 25"
PHONE = "Al had 24 apps, and now has 12 apps and 5 files. How many more apps than files has he?", "12 - 5 = 7"
FROST = "It is 2 degrees, then drops 8 and rises 3. How warm is it?", "2 - 8 = -6\n-6 + 3 = -3"
BOYS = "Al is 70 inches tall, Bo 4 inches taller, and Cy 5 shorter than Bo. How tall is Cy?", "70 + 4 = 74\n74 - 5 = 69"
EGGS = "Jan has 16 eggs, eats three and bakes with four. How many are left?", "16 - 3 - 4 = 9"
WEEKS = "Al rides 25 km a week for 4 weeks, then 60 km a week for 3 weeks. How far?", "25 * 4 + 60 * 3 = 280"
TANK = "A tank holds 900 litres. Pumps add 35 and 25 a minute, and 15 leak. How long?", "35+25-15 = 45\n900/45 = 20"

# The problem, sound work, and the edits that each make it flawed.
CASES = [
    (
        PLUMS,
        "He has 5, and buying 3 more brings him to 8. Eating 2 leaves him with 6.",
        [
            ("to 8", "to 9"),
            ("buying 3 more", "losing 3"),
            ("Eating", "Finding"),
            ("buying 3 more", "dropping 3"),
            ("Eating 2", "Eating 3"),
        ],
    ),
    (
        PENS,
        "We multiply the 14 boxes by 23, and get 322 pens. Selling 57 of them leaves 265.",
        [("multiply", "divide"), ("322", "332"), ("Selling", "Adding"), ("Selling 57 of them leaves", "That is")],
    ),
    (
        PENS,
        "14 × 23 = 322. Next we subtract the 57 sold pens from it. So there are 265 pens.",
        [("subtract", "add"), ("57", "75"), ("Next we subtract the 57 sold pens from it.", "It sells 57 pens.")],
    ),
    (
        PINS,
        "Of her 18 pins she drops 9, which leaves 9. 9 × 7 = 63.",
        [(", which leaves 9", ""), ("leaves 9", "leaves 8"), ("drops 9", "adds 9")],
    ),
    (TWINS, "35 + 35 = 70, and 900 + 70 = 970.", [("35 + 35", "35 × 35"), ("35 + 35", "34 + 36")]),
    (
        SAVING,
        "Day 1: 40 + 15 = 55\nDay 2: 55 + 15 = 70\nDay 3: 70 + 15 = 85",
        [("55 + 15", "55 - 15"), ("Day 2: 55 + 15 = 70\nDay 3: 70 + 15", "Day 2: 55 + 30")],
    ),
    (
        VANS,
        "50 / 12 ≈ 4.17. Four vans hold 4 × 12 = 48 people, so we round up to 5 vans.",
        [("round up", "round down"), ("4.17", "4.71")],
    ),
    (
        SHIFT,
        "From 9 am to 4 pm is 7 hours. 7 × 13 = 91.",
        [("is 7 hours", "is 8 hours"), ("From 9 am to 4 pm is 7 hours. ", "")],
    ),
    (
        LOAD,
        "Let x be the boxes.\n84 + 17x ≤ 900\n17x ≤ 816\nx ≤ 48",
        [("≤ 816", "≤ 861"), ("84 + 17x", "84 - 17x"), ("≤", "≥")],
    ),
    (AGES, "4x + 7x = 88\n11x = 88\nx = 8\n7 × 8 = 56", [("4x + 7x", "5x + 6x"), ("4x + 7x", "4x - 7x")]),
    (FLOUR, "15/6 = x/14\n6x = 210\nx = 35", [("x/14", "14/x"), ("210", "201")]),
    (DESKS, "Let x be the class.\n(1 - 3/4)x = 19\nx = 76", [("1 - 3/4", "1 + 3/4"), ("= 19", "= 18")]),
    (
        SALAD,
        "A child eats half as much, which is 5 pounds. 5 children × 5 pounds = 25 pounds.",
        [("A child eats half as much, which is 5 pounds. ", ""), ("is 5 pounds", "is 6 pounds")],
    ),
    (
        PHONE,
        "He deleted 24 - 12 = 12 icons. He has 12 apps - 5 files = 7 more.",
        [("12 apps", "12 icons"), ("5 files", "6 files")],
    ),
    (
        FROST,
        "It starts at 2. After dropping 8 degrees it is -6. Then it rises by 3 degrees, to -3.",
        [("dropping", "rising"), ("is -6", "is 6"), ("rises by", "falls by")],
    ),
    (
        BOYS,
        "1. Al = 70 inches\n2. Bo is 4 inches taller = 74 inches\n3. Cy is 5 inches shorter = 69 inches",
        [("taller", "shorter"), ("= 74", "= 75"), (" taller", "")],
    ),
    (
        EGGS,
        "She uses 3 eggs and 4 eggs, which totals 7 eggs. 16 - 7 = 9.",
        [("totals 7", "totals 8"), ("3 eggs and 4", "3 eggs times 4")],
    ),
    (
        WEEKS,
        "25 × 4 = 100, and from week 5 on 60 × 3 = 180. Over the 7 weeks, 100 + 180 = 280.",
        [("the 7 weeks", "the 8 weeks"), ("100 + 180", "100 × 180")],
    ),
    (
        TANK,
        "Pumping 35 and 25 while losing 15 leaves 45 litres a minute. 900 / 45 = 20.",
        [("Pumping 35 and 25 while losing 15 leaves", "We ignore the leak, and the pumps give"), ("15", "16")],
    ),
]


def record(problem, work):
    question, solution = problem
    gold = solution.rpartition("=")[2].strip()
    return {"response": f"{work}\nThe answer is {gold}.", "question": question, "answer": f"{solution}\n#### {gold}"}


@pytest.mark.parametrize(("problem", "work"), [case[:2] for case in CASES])
def test_sound_work_is_verified(problem, work):
    result = audit(**record(problem, work))
    assert result.verdict == "verified", (result.lifting, result.steps, result.unmet)


@pytest.mark.parametrize(("problem", "work", "edit"), [(*case[:2], edit) for case in CASES for edit in case[2]])
def test_a_changed_digit_or_word_is_not(problem, work, edit):
    assert edit[0] in work
    assert audit(**record(problem, work.replace(*edit))).verdict != "verified"


@pytest.mark.parametrize(("problem", "work"), [case[:2] for case in CASES])
def test_nor_is_the_solution_of_another_question_with_the_same_answer(problem, work):
    gold = int(problem[1].rpartition("=")[2])
    other = f"Sam has {gold + 101} stamps and gives away 101. How many are left?", f"{gold + 101} - 101 = {gold}"
    assert audit(**record(other, work)).verdict != "verified"


@pytest.mark.parametrize(
    "work",
    [
        "Tom has 5 plums, buys 3 more and eats 2.",
        "He has 5 plums, and losing 3 plums brings him to 8 plums. So he has 8 plums. Eating 2 leaves 6 plums.",
        "There are 8, and then there are 6.",
        "He has 5, and buying 3 more brings him to 8. Eating 2 does not leave 6.",
        "He has 5, and buying 3 more brings him to 8. Does eating 2 leave him with 6?",
    ],
)
def test_the_last_step_must_be_told_and_asserted(work):
    assert audit(**record(PLUMS, work)).verdict != "verified"


def test_a_result_that_is_first_told_wrongly_is_not_mended_by_repeating_it():
    pizza = "Hal and 3 friends share 7 pizzas of 8 slices. How many each?", "7 * 8 = 56\n1 + 3 = 4\n56 / 4 = 14"
    work = "Hal and his 3 friends make a total of {} people. 7 × 8 = 56 slices for 4 people. 56 / 4 = 14."
    assert [audit(**record(pizza, work.format(n))).verdict == "verified" for n in (4, 7)] == [True, False]


def test_another_question_s_quantity_is_no_step_done_in_the_head():
    garden = "Of 10 rows of 20 flowers, 4/5 bloom. How many is that?", "10 * 20 = 200\n200 * 4/5 = 160"
    work = "There are 200 {}. 200 / 5 = 40, and 40 × 4 = 160."
    assert [audit(**record(garden, work.format(n))).verdict == "verified" for n in ("flowers", "bricks")] == [
        True,
        False,
    ]


def test_a_count_that_repetition_stands_for_may_not_be_used_as_well():
    candle = "A candle melts 2 cm an hour from 1 pm to 5 pm. How much melts?", "5 - 1 = 4\n2 * 4 = 8"
    assert audit(**record(candle, "5 - 1 = 4\n4 + 4 = 8")).verdict == "verified"
    assert audit(**record(candle, "5 - 2 = 3\n3 + 5 = 8")).verdict != "verified"


def test_a_step_in_words_is_shown_with_its_operation():
    result = audit(**record(*CASES[0][:2]))
    assert [(step.rule, step.read, step.used) for step in result.steps] == [
        ("told", "5 + 3 = 8", True),
        ("told", "8 - 2 = 6", True),
    ]


def test_strict_work_may_tell_a_step_but_not_skip_it():
    assert audit(**record(*CASES[0][:2]), strict=True).verdict == "verified"
    assert audit(**record(PENS, "There are 322 pens. 322 - 57 = 265."), strict=True).verdict != "verified"


def test_the_checker_rechecks_each_step_in_words():
    given = record(PLUMS, CASES[0][1])
    attempt = attempt_at(given["response"], given["question"], given["answer"], None, None, False, False, None)
    text, problem, proof = assess(attempt).propose()
    assert isinstance(check(text, problem, proof), Certified)
    first, last = proof.lines
    for operands in ([("+", 5), ("-", 3)], [("+", 6), ("+", 2)], [("*", 4), ("*", 2)]):
        forged = first._replace(witness=[(mark, Fraction(value)) for mark, value in operands])
        assert not isinstance(check(text, problem, proof._replace(lines=(forged, last))), Certified)
    assert not isinstance(check(text, problem, proof._replace(lines=(first,))), Certified)
    assert not isinstance(check(text.replace("Eating", "Adding"), problem, proof), Certified)


@pytest.mark.parametrize(
    ("caption", "is_true"),
    [
        *[(each, True) for each in ("60% more than red", "160% of red")],
        *[(each, False) for each in ("60% less than red", "160% more than red", "Twice the red")],
    ],
)
def test_a_caption_must_say_what_its_step_does(caption, is_true):
    question = "Ann has 15 red beads and 60% more green beads than red. How many beads has she?"
    work = f"{caption} = 15 × 1.6 = 24\n15 + 24 = 39\nThe answer is 39."
    result = audit(work, question=question, answer="15 * 1.6 = 24\n15 + 24 = 39\n#### 39")
    assert (result.verdict == "verified") is is_true


@pytest.mark.parametrize(
    ("work", "right", "wrong"),
    [
        ("She has 17. Al gives her 25 more, so she has 42. Then 42 - 30 = 12.", "gives her", "takes away"),
        ("17 + 25 = 42. Adding the two amounts gives 42. |30 - 42| = 12", "gives 42", "gives 47"),
    ],
)
def test_a_gift_a_tally_and_an_absolute_difference_are_read(work, right, wrong):
    given = {
        "question": "Erin has 17 pens, gets 25 and loses 30. How many now?",
        "answer": "17+25-30 = 12\n#### 12",
    }
    assert audit(f"{work}\nThe answer is 12.", **given).verdict == "verified"
    assert audit(f"{work.replace(right, wrong)}\nThe answer is 12.", **given).verdict != "verified"
