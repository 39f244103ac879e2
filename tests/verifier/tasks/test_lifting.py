"""Word problems are verified when their work lifts to the reference's formula, and only then."""

import pytest
from quus.verifier import audit

PENS = "A shop has 14 boxes of 23 pens and sells 57 pens. How many pens are left?"
PENS_SOLVED = "It has 14*23 = <<14*23=322>>322 pens.\nThen 322-57 = <<322-57=265>>265 are left.\n#### 265"


def lifted(question, solution, work):
    """The audit of some work that ends on the solution's answer."""
    gold = solution.rpartition("=")[2].strip()
    return audit(f"{work}\nThe answer is {gold}.", question=question, answer=f"{solution}\n#### {gold}")


def outcome(result):
    return result.reason or result.verdict


@pytest.mark.parametrize(
    ("question", "solution", "work"),
    [
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "23 × 14 - 57 = 322 - 57 = 265"),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "Pens = 14 × 23 = 322\nLeft = Pens - 57 = 265"),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "14 * 23 = 322 - 57 = 265"),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "14 times 23 is 322. 322 minus 57 is 265."),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "There are 322 pens, and 322 - 57 = 265."),
        (
            "Al has 90 nuts, eats 13 and loses 29. How many are left?",
            "90-13 = 77\n77-29 = 48",
            "13+29 = 42\n90-42 = 48",
        ),
        ("7 kids each buy a $13 hat and a $6 pin. What is spent?", "7*13 = 91\n7*6 = 42\n91+42 = 133", "7(13+6) = 133"),
        ("Bo has forty-two eggs and sells seventeen. How many are left?", "42 - 17 = 25", "42 - 17 = 25"),
        ("Bo has 19 eggs. Cy has twice as many. How many has Cy?", "19 * 2 = 38", "19 + 19 = 38"),
        ("A $80 coat is 15% off. What does it cost?", "80 * .15 = 12\n80 - 12 = 68", "80 * 0.85 = 68"),
        ("A $80 coat is 15% off. What does it cost?", "80 * 15/100 = 12\n80 - 12 = 68", "80 * (1 - 15%) = 68"),
        ("A $100 coat is 15% off. What does it cost?", "100 * .15 = 15\n100 - 15 = 85", "100 * 0.85 = 85"),
        ("9 of 45 cats are grey. What percentage is that?", "9/45 * 100 = 20", "9/45 = 0.2 = 20%"),
        ("Two thirds of 51 hens are brown. How many are not?", "51 * 2/3 = 34\n51 - 34 = 17", "1/3 * 51 = 17"),
        ("A quarter of 52 hens are brown. How many is that?", "52 / 4 = 13", "0.25 * 52 = 13"),
        ("A tap runs 7 litres a minute. How much in 3 hours?", "3 * 60 = 180\n180 * 7 = 1260", "7 * 60 * 3 = 1260"),
        ("Di buys 5 dozen eggs and breaks 9. How many are left?", "5 * 12 = 60\n60 - 9 = 51", "60 - 9 = 51"),
        ("A bun costs 35 cents. How many dollars are 40 buns?", "35*40 = 1400\n1400/100 = 14", "0.35 * 40 = 14"),
        ("A van holds 12 people. How many vans for 50?", "50 / 12 = 4.17, so round up to 5.\n5 = 5", "50/12 ≈ 4.17"),
        ("3 pies cost $10. What do 21 cost?", "21 / 3 = 7\n7 * 10 = 70", "10/3 ≈ 3.33\n3.33 * 21 = 70"),
        (
            "Ed has 9 more stamps than Flo. Ed and Flo have 71. How many has Flo?",
            "71 - 9 = 62\n62 / 2 = 31",
            "x + (x + 9) = 71\n2x + 9 = 71\n2x = 62\nx = 31",
        ),
        (
            "Gus is 4 times as old as Hal. Their ages add up to 65. How old is Gus?",
            "h + 4h = 65\n5h = 65\nh = 13\n4 * 13 = 52",
            "g = 4h\ng + h = 65\n4h + h = 65\nh = 13\ng = 52",
        ),
        (
            "Ivy had some figs, got 5, ate 17, and has 30. How many at first?",
            "30+17 = 47\n47-5 = 42",
            "x + 5 - 17 = x - 12\nx - 12 = 30\nx = 42",
        ),
        ("Jo has 18 pins and drops 9. The rest are worth $7 each. How much?", "18-9 = 9\n9*7 = 63", "(18-9)*7 = 63"),
        (
            "A field of 91 acres is cut in 7 plots, for 13 farmers. How many acres of a plot has each?",
            "91 / (7 * 13) = 1",
            "91 / 7 = 13\n13 / 13 = 1",
        ),
    ],
)
def test_the_same_method_is_verified(question, solution, work):
    result = lifted(question, solution, work)
    assert (result.verdict, result.lifting.equivalent) == ("verified", True), result.lifting


@pytest.mark.parametrize(
    ("question", "solution", "work", "note"),
    [
        ("Al has 6 bags of 3 nuts and eats 9. How many are left?", "6*3 = 18\n18-9 = 9", "6 + 3 = 9", "differ"),
        ("A $100 coat is 15% off. What does it cost?", "100 * 0.85 = 85", "100 - 15 = 85", "differ"),
        (
            "Jo has 18 pins and drops 9. The rest are worth $7 each. How much?",
            "18-9 = 9\n9*7 = 63",
            "9*7 = 63",
            "differ",
        ),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "1855 / 7 = 265", "could not be traced"),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "265 - 14 = 251\n251 + 14 = 265", "could not be traced"),
        ("A shop has 14 boxes of 23 pens. How many pens?", "14*23 = 322", "322+14 = 336\n336-14 = 322", "be traced"),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "322 - 57 = 265", "does not show where 322"),
        (PENS, "14 * 23 = 322\n322 - 57 = 265", "x + 35 = 300\nx = 265", "could not be traced"),
        (
            "Al walks 4 hours a day for 8 days, and a bar lasts 8 hours. How many bars?",
            "4*8 = 32\n32/8 = 4",
            "4 + 8 = 12\n12 - 8 = 4",
            "cancel",
        ),
        (
            "Bo, 30, is 2 years more than 2 times as old as Cy. How old is Cy?",
            "30-2 = 28\n28/2 = 14",
            "30/2 = 15\n15 - 1 = 14",
            "two equal quantities",
        ),
        (
            "Di has 10 eggs and Ed twice as many. How many together?",
            "10*2 = 20\n10+20 = 30",
            "Take 12 and 8.\n12+10 = 22\n22+8 = 30",
            "does not show",
        ),
        ("Al, 41, has 14 boxes of 23 pens. How many pens?", "14 * 23 = 322", "14 * 23 + 41 - 41 = 322", "cancel it"),
        ("Al had 80 pins, got some, and has 243. How many did he get?", "243 - 80 = 163", "80 - 243 = -163", "No step"),
        (
            "Al had 80 pins, got some at $3, and has 243. What did he pay?",
            "243 - 80 = 163\n163 * 3 = 489",
            "80 - 243 = -163\n163 * 3 = 489",
            "could not be traced",
        ),
        # 12 is both 7 + 5 and 4 × 3, and the reference is not asked which.
        (
            "Al has 7 red and 5 blue bags, 4 cats and 3 dogs. A bag holds 50 nuts. How many nuts?",
            "7 + 5 = 12\n12 * 50 = 600",
            "12 * 50 = 600",
            "could not be traced",
        ),
    ],
)
def test_a_right_answer_by_another_way_is_not_verified(question, solution, work, note):
    result = lifted(question, solution, work)
    assert (result.correct, result.lifting.equivalent) == (True, False)
    assert outcome(result) in ("other_method", "incomplete")
    assert note in result.lifting.note


@pytest.mark.parametrize(
    ("solution", "work", "expected"),
    [
        # Unrounded, it comes to 103.33.
        ("20 / 6 * 31 ≈ 103\n103 = 103", "20 / 6 ≈ 3.33\n3.33 * 31 ≈ 103", "verified"),
        ("20 / 6 ≈ 3\n3 * 31 = 93", "20 / 6 ≈ 3\n31 * 3 = 93", "verified"),
        ("20 / 6 ≈ 3.3\n3.3 * 31 ≈ 102\n102 = 102", "31 / 6 ≈ 5.1\n5.1 * 20 = 102", "other_method"),
    ],
)
def test_rounding(solution, work, expected):
    result = lifted("20 sweets fill 6 bags. How many sweets fill 31 bags?", solution, work)
    assert outcome(result) == expected
    assert expected != "other_method" or "rounding" in result.lifting.note


@pytest.mark.parametrize("last", ["6 * 2 = 12", "120 / 20 = 6, and he sold twice that."])
def test_a_reference_that_passes_through_the_gold_by_chance_is_not_used(last):
    question = (
        "A toy costs $4 and a big one 3 times that. Al sold twice as many toys as big ones for $120. How many toys?"
    )
    solution = f"A big one costs 3 * 4 = 12.\n120 / 20 = 6\n{last}\n#### 12"
    assert audit("3 * 4 = 12\n#### 12", question=question, answer=solution).verdict == "consistent"


def test_a_constant_needs_a_cue():
    solution, work = "9 * 60 = 540", "60 * 9 = 540"
    assert outcome(lifted("How many minutes are 9 hours?", solution, work)) == "verified"
    assert lifted("How many blips are 9 blops?", solution, work).lifting.reference is None


def test_a_link_in_doubt_proves_nothing():
    result = audit("It is 9 more than 14 * 23 - 57 = 265.\n#### 265", question=PENS, answer=PENS_SOLVED)
    assert [step.status for step in result.steps] == ["proved"]
    assert result.verdict != "verified"


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("The answer is 265.", "incomplete"),
        ("2 + 2 = 4. The answer is 265.", "incomplete"),
        ("14 * 23 = 322. 322 - 57 = 265. Also 6 * 7 = 43. The answer is 265.", "false_step"),
        ("14 * 23 = 312. Wait, that is wrong: 14 * 23 = 322. 322 - 57 = 265. The answer is 265.", "verified"),
    ],
)
def test_every_step_must_hold(response, expected):
    assert outcome(audit(response, question=PENS, answer=PENS_SOLVED)) == expected


def test_the_mapping_and_the_values_at_which_a_lucky_formula_fails():
    question = "Al has 6 bags of 3 nuts and eats nine. How many are left?"
    lifting = lifted(question, "6*3 = 18\n18-9 = 9", "6 + 3 = 9").lifting
    assert (lifting.source, lifting.response, lifting.reference) == ("solution", "a + b", "a * b - c")
    said = {name: [question[start:end] for start, end in each.spans] for name, each in lifting.quantities.items()}
    assert said == {"a": ["6"], "b": ["3"], "c": ["nine"]}
    a, b, c = (int(lifting.difference.values[name]) for name in "abc")
    assert int(lifting.difference.found) == a + b != a * b - c == int(lifting.difference.expected)


def test_equal_quantities_share_a_letter_and_a_constant_shows_its_cue():
    question = "5 taps each run for 5 hours. How many minutes is that?"
    letters = lifted(question, "5 * 5 * 60 = 1500", "5 * 5 = 25\n25 * 60 = 1500").lifting.quantities
    assert [(each.value, len(each.spans), each.constant) for each in letters.values()] == [
        ("5", 2, False),
        ("60", 1, True),
    ]
    assert question[slice(*letters["b"].spans[0])] == "hours"


@pytest.mark.parametrize(
    ("response", "step"),
    [
        ("13 + 29 = 42\n90 + 42 = 132\n132 * 4 = 528\n#### 528", "90 + 42 = 132"),
        ("29 - 13 = 16\n90 - 16 = 74\n74 * 4 = 296\n#### 296", "29 - 13 = 16"),
        ("90 - 13 = 77\n77 - 29 = 58\n58 * 4 = 232\n#### 232", "77 - 29 = 58"),
    ],
)
def test_a_wrong_answer_gets_a_hint(response, step):
    question = "Al has 90 nuts, eats 13 and loses 29. He sells the rest at $4. What does he earn?"
    result = audit(response, question=question, answer="90-13 = 77\n77-29 = 48\n48*4 = 192\n#### 192")
    assert result.reason == "wrong_answer"
    assert response[slice(*result.lifting.departure)] == step
    assert any(each.status == "refuted" for each in result.steps) == ("= 58" in step)
