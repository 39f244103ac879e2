"""Text that is easy to misread. Each sound case has a twin whose slip must not pass."""

import pytest
from marking import statuses
from quus.verifier import audit

# The response with @ for one number, the right value, and a wrong one.
DECIDED = [
    (r"\cos 60^\circ (4 + 2) = @", "3", "6"),
    ("They are coprime. - 26 × 5 = @", "130", "135"),
    ("(3, 4) × (-2, 2) = @", "14", "15"),
    (r"$17 \% 5 = @$", "2", "3"),
    ("Day 3 : 4 × 5 = @", "20", "25"),
    ("24 km/h × (1/3) h = @ km", "8", "9"),
    ("250/7 ≈ @", "35.71", "35.86"),
    ("Modulo 7, we use 81 = 7 * @ + 4", "11", "12"),
    ("Adding the two amounts together, $3 + $4 = $@.", "7", "9"),
    ("A third of 84 is @.", "28", "26"),
    ("Doubling seventeen gives @.", "thirty-four", "thirty-two"),
    ("Note that, in short, 3 yd is @ in.", "108", "106"),
    ("5 snacks at $1.25 apiece → $@", "6.25", "6.50"),
    ("If we round both up we get 70 + 80 = @.", "150", "160"),
    ("Bread   $2.40\nCheese  $8.75\n--------------\nTOTAL   $@", "11.15", "11.25"),
    ("| Item | Working | Cost |\n|---|---|---|\n| Buns | 6 × $2.45 | $@ |", "14.70", "14.60"),
    ("stock = 300 + 10 = 310\nstock = stock - 125 = @", "185", "175"),
    ("8t^3 - 27 = (2t - 3)(4t^2 + @t + 9). Now solve 2t - 3 = 0.", "6", "12"),
    ("The third angle is 180°-72°-44° = @°.", "64", "54"),
    (r"\binom64 = @", "15", "24"),
    ("-2x < -8, so x @ 4.", ">", "<"),
    ("14 * 23 = @ thousand", "0.322", "322"),
    ("(14 + 9) * 2\n23 * 2\n@", "46", "48"),
]

NEVER_REFUTED = [
    "λ1 + 2λ2 = 5\n3λ1 + λ2 = 5\nλ1 + λ2 = 3",
    "d[5] = 7 - 1\nd[8] = 2 - 1",
    "We compare both sides:\n1) 2 = 6t\n2) 3 = 4t",
    '"1" + "559" = "1559"',
    "A=96 B=0 C=0 D=8",
    "10 → 7.5 → -22 → -57",
    "It is a 30°-60°-90° triangle, which is 12 units long.",
    "The area of a 20 × 20 board is 100 square feet.",
    "So x ≤ 0 + 1, which simplifies to -2 ≤ x ≤ 1.",
    r"\frac{2 \cdot 1}{1 - 1} = \frac{2}{0}",
    "x/(x - 3) = 3/(x - 3) + 2\nMultiply by x - 3: x = 3 + 2(x - 3)",
    "y^2 = 132.66^2 + 4900\ny^2 = 17600 + 4900",
    "So 30°C = 86°F.",
    "5 # 3 = 17",
]


@pytest.mark.parametrize(("template", "right", "wrong"), DECIDED)
def test_the_true_form_is_proved_and_the_false_refuted(template, right, wrong):
    true = statuses(template.replace("@", right))
    assert "proved" in true
    assert {"refuted", "undecided"}.isdisjoint(true)
    assert "refuted" in statuses(template.replace("@", wrong))


@pytest.mark.parametrize("response", NEVER_REFUTED)
def test_sound_text_is_not_refuted(response):
    assert "refuted" not in statuses(response)


@pytest.mark.parametrize(
    "identity", [r"8^{x+1} = 8 \cdot 2^{3x}", r"(1/2)^n \cdot 6^n = 3^n", r"\cos(90^\circ - x) = \sin x"]
)
def test_identities_with_exponents_and_degrees(identity):
    assert statuses(identity) == ["proved"]
    assert "proved" not in statuses(identity.replace("=", "= 2 *"))


@pytest.mark.parametrize(
    ("response", "gold", "correct"),
    [
        ("Many would say 50, but that's incorrect.", "50", False),
        ("**False.** A counterexample is n = 4.", "False", True),
        ("**False.** A counterexample is n = 4.", "True", False),
        ("Answer: ４７", "47", True),
        ("She needs a 96 on test 4.", "96", True),
        ("She needs a 96 on test 4.", "4", False),
    ],
)
def test_answers_among_other_words(response, gold, correct):
    assert audit(response, answer=gold).correct is correct


@pytest.mark.parametrize(("stated", "correct"), [("120 minutes", True), ("2 hours", True), ("120 hours", False)])
def test_a_bare_gold_is_in_the_unit_asked_for(stated, correct):
    assert audit(f"Answer: {stated}", question="How many minutes does it last?", answer="120").correct is correct


@pytest.mark.parametrize("response", ["25 - 5 = 20 - tax", "2 hours + 3 hours = 17:00"])
def test_a_link_is_not_proved_on_part_of_what_it_says(response):
    assert statuses(response) == ["undecided"]


@pytest.mark.parametrize("response", ["25 - 5 = 20 - that is what remains.", "3 + 4 = 7 ∎"])
def test_a_closing_remark_is_no_part_of_the_result(response):
    assert statuses(response) == ["proved"]
