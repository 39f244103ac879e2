"""Addition: sound work verifies in any wording, and flawed or missing work does not."""

import random
import re
from pathlib import Path

import pytest
from marking import described, unmarked
from quus.verifier import audit

_PARTS = re.split(
    r"\n=== (\d+) \+ (\d+)\n", (Path(__file__).parents[2] / "data/addition_responses.txt").read_text("utf-8")
)
SOUND = [(a, b, text.strip("\n")) for a, b, text in zip(_PARTS[1::3], _PARTS[2::3], _PARTS[3::3], strict=True)]

COLUMNS = ["4 + 9 = 13", "7 + 5 + 1 = 13", "8 + 7 + 1 = 16", "6 + 2 + 1 = 9"]
WORKED = ". ".join(COLUMNS)
ANSWER = "\nThe answer is 9633."


def audited(response, a="6874", b="2759", **options):
    return audit(response, task="addition", problem={"a": a, "b": b}, **options)


def with_column(index, text):
    return ".\n".join([*COLUMNS[:index], text, *COLUMNS[index + 1 :]]) + "." + ANSWER


@pytest.mark.parametrize(("a", "b", "response"), SOUND, ids=range(len(SOUND)))
def test_sound_work_is_verified(a, b, response):
    result = audited(response, a, b)
    assert result.verdict == "verified", (described(result), result.unmet)


# Numbers that claim nothing or that are free to vary: labels, bounds, estimates, code, and a slip that is taken back.
FREE = re.compile(
    r"(?:Step|step\"?:|Column|Chunk|digit|i =) ?\d+(?=\W*[:,.(\n])|^\W*\d+(?:[.)] | \|)|\b[Sdc]_?\d|10\^\d|[\d,]+s\b"
    r"|\\phantom\{\d+\}|(?:than|≥|%|below) \d+|\d+-digit|(?:If|Sanity|As a quick|\d+ is close).*|```python[^`]*"
    r"|(?:Step|Position|steps|through) \d+|(?:about|roughly) \d+ thousand|^\| \d \(|= 10\. Oops|leaving 25"
    r"|9 \+ 2 = 11, write 1|= 13\. No wait|\(there is no[^)]*\)",
    re.MULTILINE,
)


@pytest.mark.parametrize(("a", "b", "response"), SOUND, ids=range(len(SOUND)))
def test_a_changed_digit_is_never_verified(a, b, response):
    choices = random.Random(response)
    fixed = FREE.sub(lambda free: " " * len(free[0]), response)
    places = [digit.start() for digit in re.finditer(r"\d", fixed)]
    for at in choices.sample(places, min(8, len(places))):
        mutant = response[:at] + str((int(response[at]) + choices.randint(2, 8)) % 10) + response[at + 1 :]
        assert audited(mutant, a, b).verdict != "verified", mutant[max(0, at - 40) : at + 20]


@pytest.mark.parametrize(
    ("marked", "rule", "expected"),
    [
        (with_column(0, "Ones: «5 + 8 = 13»"), "given", "4 + 9"),
        (with_column(0, "Ones: «5 + 9 = 13»"), "given", "4 + 9"),
        (with_column(1, "The tens «digits are 7 and 6». 7 + 6 = 13"), "given", "7 + 5"),
        (with_column(2, "«8 + 7 + 1 = 15». Write 6, carry 1"), "column", "16"),
        (with_column(2, "«eight plus seven plus the carry is fifteen»"), "column", "16"),
        (with_column(1, "7 + 5 = 12, «write 2», carry 1"), "digit", "3"),
        (with_column(0, "4 + 9 = 13, «write 1», carry 1"), "digit", "3"),
        (with_column(0, "4 + 9 = 13, «no carry»"), "carry_out", "1"),
        (with_column(0, "«4 + 9 + 1 (carry) = 14»"), "carry_in", "0"),
        (with_column(3, "6 + 2 + 1 = 9, and «carry the one»"), "carry_out", "0"),
        (with_column(3, "6 + 2 + 1 = 9. «Bring down the final carry»"), "carry_in", "0"),
        (with_column(1, "7 + 5 + 1 = 13, write 3, carry 1. Result so «far: 43»"), "assembly", "33"),
        (f"{WORKED}. Reading the digits gives «9363».{ANSWER}", "assembly", "9633"),
        (f"{WORKED}. The digits read «9, 3, 6, 3».{ANSWER}", "assembly", "9633"),
        (f"{WORKED}. «No column needed a carry».{ANSWER}", "carry_out", "1"),
        (f"{WORKED}. Check: «7000 + 2800 = 9700».{ANSWER}", "arithmetic", "9800"),
        (f"{WORKED}. And «9633 - 2759 = 2759».{ANSWER}", "arithmetic", "6874"),
        (f"We add «6784» and 2759. {WORKED}.{ANSWER}", "given", "6874"),
        (f"  6874\n«+ 2795»\n------\n{WORKED}.{ANSWER}", "given", "2759"),
        (f"«   1 1»\n  6874\n+ 2759\n------\n  9633\n{ANSWER}", "carry_row", "0 1 1 1"),
        (f"Hundreds: «900 + 700 = 1600»\n8000 + 1500 + 120 + 13 = 9633{ANSWER}", "given", "8 + 7"),
        (f"Start with 6874. Adding 2000 gives 8874. «Adding 759 gives 9533».{ANSWER}", "arithmetic", "9633"),
    ],
)
def test_a_slip_is_refuted_once_where_it_stands(marked, rule, expected):
    result = audited(unmarked(marked))
    refuted = [(step.start, step.end, step.rule, step.expected) for step in result.steps if step.status == "refuted"]
    assert refuted == [(marked.index("«"), marked.index("»") - 1, rule, expected)], described(result)
    assert (result.correct, result.reason) == (True, "false_step")


def test_work_goes_on_from_its_own_slip():
    result = audited("4 + 9 = 13, write 3, carry 0. 7 + 5 + 0 = 12, write 2, carry 1. The digits so far: 23. So 9623.")
    assert [step.rule for step in result.steps if step.status != "proved"][:1] == ["carry_out"]
    assert sum(step.status == "refuted" for step in result.steps) == 1


def test_a_mended_slip_blocks_only_strict_audits():
    response = with_column(1, "7 + 5 = 12, write 2. Wait, I forgot the carry: 7 + 5 + 1 = 13, write 3, carry 1")
    assert audited(response).verdict == "verified"
    assert audited(response, strict=True).reason == "false_step"


@pytest.mark.parametrize(
    "work",
    [
        "",
        "6874 + 2759 = 9633",
        "6874 + 2759 = 2759 + 6874 = 9633",
        "6874 + 2759 + 0 = 9633",
        "  6874\n+ 2759\n------\n  9633",
        "6874 + 2759 = 9633. Check: 9633 - 2000 = 7633, 7633 - 759 = 6874.",
        "6874 + 2759 = 9000 + 633 = 9633",
        "6874 + 2759 = 9640 - 7 = 9633",
        "6874 + 2000 + 759 = 9633",
        "6874 + 2759 = 6000 + 800 + 70 + 4 + 2000 + 700 + 50 + 9 = 9633",
        "5000 + 4000 = 9000. 9000 + 633 = 9633.",
        "6900 + 2800 = 9700 is an estimate. 6874 + 2759 = 9633, and 9700 - 9633 = 67.",
        "6874 + 2000 = 8874. 9574 + 59 = 9633.",
        "6874 + 2000 = 8874. 8874 + 700 = 9574.",
        "6000 + 2000 = 8000, 800 + 700 = 1500, 70 + 50 = 120, 4 + 9 = 13.",
        "4 + 9 = 13, 7 + 5 = 12, 8 + 7 = 15, 6 + 2 = 8.",
        "Ones: write 3, carry 1. Tens: write 3, carry 1. Hundreds: write 6, carry 1. Thousands: write 9.",
        *(". ".join(COLUMNS[:index] + COLUMNS[index + 1 :]) + "." for index in range(4)),
    ],
)
def test_true_work_that_derives_nothing_is_incomplete(work):
    result = audited(work + ANSWER)
    assert (result.verdict, result.reason) == ("unverified", "incomplete"), described(result)


@pytest.mark.parametrize(
    ("a", "b", "response"),
    [
        ("206", "211", "200 + 200 = 400. The answer is 417."),
        ("206", "211", "400 + 17 = 417"),
        ("2126", "21", "6 + 1 = 7, 2 + 2 = 4. The answer is 2147."),
        ("4000", "321", "4000 + 321 = 4321 = 4000 + 300 + 21"),
        ("4000", "321", "4300 + 21 = 4321"),
        ("89", "36", "90 + 30 = 120. 119 + 6 = 125."),
        ("4980", "22", "4980 + 20 = 5000. 5001 + 2 = 5003. The answer is 5002."),
        ("13", "11", "14 + 10 = 24. 22 + 2 = 24."),
        ("600", "321", "600 + 300 = 900. 920 + 1 = 921."),
        ("44", "44", "Ones: 4 + 4 = 8. The answer is 88."),
        ("89", "56", "60 + 80 = 140. 140 + 5 = 145."),
        ("0", "0", "The answer is 0."),
    ],
)
def test_easy_sums_need_their_work_too(a, b, response):
    assert audited(response, a, b).reason == "incomplete"


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("7 + 5 = 12 + 1 = 13", "running_on"),
        ("Hundreds: 7 + 5 + 1 = 13", "place"),
        ("7 + 5 + 1 = 13, write 3, carry 1, which leaves us with 8 to think about", "remark"),
    ],
)
def test_what_is_unclear_is_undecided(text, rule):
    result = audited(with_column(1, text))
    assert [step.rule for step in result.steps if step.status != "proved"] == [rule], described(result)
    assert result.reason == "undecided"


@pytest.mark.parametrize(
    ("closing", "correct"),
    [
        ("So 6874 + 2759 = 9,633.\nRough check: 7 × 10³ + 3 × 10³ = 1 × 10⁴", True),
        ("The ones digit of the answer is 3. In all we get 9633.", True),
        ("The answer is 9632.", False),
        ("It might be 9633.", False),
    ],
)
def test_the_answer_is_read(closing, correct):
    assert audited(f"{WORKED}.\n{closing}").correct is correct


LONG = 738495026173849502, 592837461029384756


@pytest.mark.parametrize(
    ("a", "b", "work"),
    [
        (*LONG, "{a} + 1 = {a1}\n{a1} + {b} = {sum1}\n{sum1} - 1 = {sum}"),
        (*LONG, "{a0} + {b} = {sum0}\n{sum0} + 2 = {sum}"),
        (*LONG, "2 + 6 = 8, write 8.\n73849502617384950 + 59283746102938475 = 133133248720323425, write it in front."),
        (*LONG, "173849502 + 29384756 = 203234258\n738495026 + 592837461 = 1331332487"),
        (6872, 2759, "{a} + 1 = {a1}\n{a1} + {b} = {sum1}\n{sum1} - 1 = {sum}"),
        (58392, 46825, "{a0} + {b} = {sum0}\n{sum0} + 2 = {sum}"),
    ],
)
def test_a_long_leap_beside_a_small_step_is_incomplete(a, b, work):
    figures = {"a1": a + 1, "sum1": a + b + 1, "a0": a - 2, "sum0": a + b - 2}
    response = work.format(a=a, b=b, sum=a + b, **figures) + f"\nThe answer is {a + b}."
    assert audited(response, a, b).reason == "incomplete"


@pytest.mark.parametrize("line", ["A common mistake is to write 7 + 5 = 13.", "Is 7 + 5 = 13? No."])
def test_a_sum_that_is_not_asserted_is_no_column(line):
    assert audited(f"{WORKED}.\n{line}{ANSWER}").reason != "false_step"


@pytest.mark.parametrize("remark", ["Note that 90 exceeds 4000.", "4000 is 90 more than 85.", "5 and 8 make 4085."])
def test_a_remark_does_not_hide_behind_a_sum(remark):
    work = "Split 90 into 5 + 85.\n\n3995 + 5 = 4000\n4000 + 85 = 4085\n\n{}\n\nAnswer: 4085"
    assert audited(work.format(""), "3995", "90").verdict == "verified"
    assert audited(work.format(remark), "3995", "90").verdict != "verified"


def test_a_thousand_columns():
    choices = random.Random(1)
    a, b = (choices.randrange(10**999, 10**1000) for _ in range(2))
    lines, carry = [], 0
    for top, bottom in zip(map(int, str(a)[::-1]), map(int, str(b)[::-1]), strict=True):
        total = top + bottom + carry
        lines.append(f"{top} + {bottom} + {carry} = {total}, write {total % 10}, carry {total // 10}")
        carry = total // 10
    closing = f"\nThe answer is {a + b}."
    assert audited("\n".join(lines) + closing, a, b).verdict == "verified"
    assert audited("\n".join(lines[:500] + lines[501:]) + closing, a, b).verdict == "unverified"


def test_numbers_past_python_s_limit_on_digits():
    a, total = "9" * 5000, "1" + "0" * 5000
    result = audited(f"{a} + 1 = {total}", a, "1")
    assert (result.correct, result.reason, result.answer) == (True, "incomplete", total)


@pytest.mark.parametrize(
    ("problem", "answer", "reason"),
    [
        ({"a": "1"}, None, "bad_problem"),
        ({"a": "-1", "b": "2"}, None, "bad_problem"),
        ({"a": "1.5", "b": "2"}, None, "bad_problem"),
        ({"a": "1" * 100_001, "b": "2"}, None, "bad_problem"),
        ({"a": "1", "b": "2"}, "4", "bad_answer"),
    ],
)
def test_unusable_records_are_invalid(problem, answer, reason):
    assert audit("3", task="addition", problem=problem, answer=answer).reason == reason


def test_spliced_responses_never_raise():
    choices = random.Random(2)
    pieces = [re.findall(r"\w+|\s+|.", text) for _, _, text in SOUND]
    for _ in range(150):
        spliced = [
            each for source in choices.sample(pieces, 6) for each in source[choices.randrange(len(source)) :][:25]
        ]
        result = audited("".join(spliced))
        assert all(0 <= step.start <= step.end <= len(result.response) for step in result.steps)


def test_a_wrong_digit_is_not_taken_for_the_next_column():
    work = "Ones: 1 + 6 = 7. Write down 2.\nTens: 0 + 2 = 2. Write down 2.\nHundreds: 3 + 5 = 8.\nThe sum is 827."
    assert audited(work, "301", "526").reason == "false_step"
