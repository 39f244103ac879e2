"""The checker's own reading of an addition. It must reject a proof whatever the proposer made of the text."""

import re

import pytest
from quus.verifier import audit
from quus.verifier.attempts import attempt_at
from quus.verifier.checker.check import check
from quus.verifier.checker.proof import Certified, Rejected
from quus.verifier.checker.tasks.addition.route import Equation
from quus.verifier.tasks.addition.task import assess

COLUMNS = """Ones: 4 + 9 = 13, write 3, carry 1.
Tens: 7 + 5 + 1 = 13, write 3, carry 1.
Hundreds: 8 + 3 + 1 = 12, write 2, carry 1.
Thousands: 6 + 0 + 1 = 7, write 7."""
PARTS = "6874 + 300 = 7174\n7174 + 59 = 7233"
TABLE = """| Place | Digits | Carry in | Total | Write | Carry out |
|---|---|---|---|---|---|
| Ones | 4, 9 | 0 | 13 | 3 | 1 |
| Tens | 7, 5 | 1 | 13 | 3 | 1 |
| Hundreds | 8, 3 | 1 | 12 | 2 | 1 |
| Thousands | 6, 0 | 1 | 7 | 7 | 0 |"""
STACK = "  111\n  6874\n+  359\n------\n  7233"
WORDS = "Start with 6874. Adding 300 gives 7174. Adding 59 gives 7233."
ANSWER = "\n\nThe answer is 7233."

FALSE = [
    "The final carry goes in front.",
    "The sum will have 5 or 6 digits.",
    "The last column produces a carry.",
    "There are no carries in this sum.",
    "No regrouping is needed anywhere.",
    "This sum can be done without carrying.",
    "Every column produces a carry.",
    "The thousands column produces a carry.",
    "The tens column does not carry.",
    "There is no carry from the ones to the tens.",
    "There is a carry out of the thousands.",
    "Only the ones column carries.",
    "There were two carries in total.",
    "We carried twice.",
    "There is only one carry.",
    "Four columns needed a carry.",
    "The sum has five digits.",
    "The result is a 3-digit number.",
    "Both numbers have four digits.",
    "The two numbers have the same number of digits.",
    "The second number has four digits.",
    "359 has four digits.",
    "The first number has two more digits than the second.",
    "The second number is larger.",
    "The second number is larger than the first.",
    "The first number is smaller than the second.",
    "359 is the larger number.",
    "The larger number is 359.",
    "Start with the larger number, 359.",
    "The sum is smaller than the first number.",
    "The sum is less than 7000.",
    "The sum exceeds 8000.",
    "The sum is even.",
    "Both numbers are odd.",
    "The sum ends in 4.",
    "The last digit of the sum is 2.",
    "The first digit of the sum is 6.",
    "The leading digit of the answer is 3.",
    "The tens digit of the sum is 2.",
    "The hundreds digit of 6874 is 7.",
    "6874 has 7 hundreds.",
    "The sum has 6 thousands.",
    "6874 is 26 more than 6900.",
    "6874 rounds down to 6900.",
    "6874 rounded to the nearest hundred is 6800.",
    "359 is close to 7000.",
    "The sum is 6874.",
    "The first number is 359.",
    "An odd number plus an even number is even.",
    "The sum is a multiple of 5.",
    "The sum is a palindrome.",
    "The digits of the sum add up to 13.",
    "A carry can be 2.",
    "The carry into the thousands is 0.",
    "The sum has more digits than the first number.",
    "The sum lies between 6000 and 7000.",
    "The ones digits add up to less than 10.",
    "None of the columns exceeds 9.",
    "The two numbers are equal.",
]
TRUE = [
    "There is no final carry.",
    "The sum will have 4 or 5 digits.",
    "Be careful not to drop a carry.",
    "So the sum of the two numbers is 7233.",
    "Each time a column makes 10 or more, we carry 1.",
    "There are three carries in this sum.",
    "We will need to carry.",
    "The ones column produces a carry.",
    "The thousands column does not carry.",
    "Remember to carry when a column reaches 10.",
    "The sum has four digits.",
    "The first number has four digits and the second has three.",
    "The first number is larger.",
    "6874 is the larger number.",
    "Start with the larger number, 6874.",
    "The sum is larger than both numbers.",
    "The sum is odd.",
    "The sum ends in 3.",
    "The first digit of the sum is 7.",
    "The tens digit of the sum is 3.",
    "6874 is 26 less than 6900.",
    "6874 rounds up to 6900.",
    "The sum should be a little over 7000.",
    "The sum lies between 7000 and 8000.",
    "We add one column at a time.",
    "We line up the two numbers by place value.",
    "It is even easier to do this on paper.",
    "Now we put the digits together.",
    "No more digits are left.",
    "This is the standard algorithm with carrying.",
    "So far we have used 6874 and 359.",
    "The first number is 6874 and the second number is 359.",
    "There are no more columns to add.",
    "Let me check the carries once more.",
]


def verdicts(remark):
    responses = [f"{COLUMNS}\n\n{remark}", f"{PARTS}\n\n{remark}", f"{remark}\n\n{COLUMNS}"]
    return {audit(each + ANSWER, task="addition", problem={"a": 6874, "b": 359}).verdict for each in responses}


def proposal(work):
    proposed = assess(attempt_at(work + ANSWER, None, None, None, {"a": 6874, "b": 359}, False, False, None)).propose()
    assert isinstance(check(*proposed), Certified)
    return proposed


@pytest.mark.parametrize("remark", FALSE)
def test_a_false_remark_is_not_verified(remark):
    assert "verified" not in verdicts(remark)


@pytest.mark.parametrize("remark", TRUE)
def test_a_true_remark_changes_nothing(remark):
    assert verdicts(remark) == {"verified"}


@pytest.mark.parametrize("work", [COLUMNS, PARTS, TABLE, STACK, WORDS])
def test_the_proof_of_one_text_fails_for_any_other_digit(work):
    text, problem, proof = proposal(work)
    for digit in re.finditer(r"\d", work):
        for other in set("0123456789") - {digit[0]}:
            changed = text[: digit.start()] + other + text[digit.end() :]
            assert isinstance(check(changed, problem, proof), Rejected), changed


@pytest.mark.parametrize("work", [COLUMNS, PARTS])
@pytest.mark.parametrize(("sign", "other"), [("+", "-"), ("+", "×"), ("+", "/"), ("=", "<"), ("=", "≠"), ("=", "+")])
def test_a_changed_sign_is_rejected(work, sign, other):
    text, problem, proof = proposal(work)
    for found in re.finditer(re.escape(sign), work):
        changed = text[: found.start()] + other + text[found.end() :]
        assert isinstance(check(changed, problem, proof), Rejected), changed


@pytest.mark.parametrize("work", [COLUMNS, PARTS, TABLE, WORDS])
def test_no_line_can_be_dropped(work):
    text, problem, proof = proposal(work)
    for at in range(len(proof.lines)):
        route = [
            each._replace(lines=tuple(line - (line > at) for line in each.lines if line != at)) for each in proof.route
        ]
        shorter = proof._replace(lines=proof.lines[:at] + proof.lines[at + 1 :], route=route)
        assert isinstance(check(text, problem, shorter), Rejected), proof.lines[at]


@pytest.mark.parametrize(("right", "wrong"), [("5 + carry", "5 - carry"), ("+ 1 carried", "+ 9 carried")])
def test_a_carry_in_words_is_added_once(right, wrong):
    work = COLUMNS.replace("7 + 5 + 1", "7 + 5 + carry").replace("8 + 3 + 1 = 12", "8 + 3 = 11, + 1 carried = 12")
    text, problem, proof = proposal(work)
    assert isinstance(check(text.replace(right, wrong), problem, proof), Rejected)


def test_a_carry_in_cannot_pass_for_a_carry_out():
    text, problem, proof = proposal(COLUMNS[:-1] + ", carry 0.")
    lines = (*proof.lines[:-1], proof.lines[-1]._replace(rule="carry_in"))
    assert isinstance(check(text.replace("carry 0", "carry 1"), problem, proof._replace(lines=lines)), Rejected)


def test_a_route_must_stand_in_the_text():
    text, problem, proof = proposal(COLUMNS)
    first = text[: text.index("Tens")] + ANSWER
    for lines in ((), (0,), (0, 1, 2)):
        route = [each._replace(lines=lines) for each in proof.route]
        assert isinstance(check(first, problem, proof._replace(lines=proof.lines[:3], route=route)), Rejected)
    leap = Equation((6874, 359), (7233,))
    assert isinstance(check(ANSWER, problem, proof._replace(lines=(), route=[leap])), Rejected)
