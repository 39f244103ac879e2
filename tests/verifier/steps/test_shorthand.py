"""People's shorthand is proved by a named rule, reaches no further than its convention, and is off when strict."""

from fractions import Fraction

import pytest
from marking import finding, refutation, step_at

ACCEPTED = [
    ("remainder", "437/6 = 72 R 5"),
    ("remainder", "437 ÷ 6 = 72 remainder 5"),
    ("remainder", "23 divided by 4 is 5 with a remainder of 3"),
    ("percent", "0.35 * 100 = 35%"),
    ("percent", "(18/40) × 100 = 45%"),
    ("percent", "100 - 35 = 65%"),
    ("percent_change", "80 + 25% = 100"),
    ("percent_change", "$80 - 25% = $60"),
    ("unit_conversion", "4 × 25 cents = $1"),
    ("unit_conversion", "1 yard = 3 feet"),
    ("unit_conversion", "3 hours = 180 minutes"),
    ("unit_conversion", "2.5 kg = 2500 g"),
    ("unit_conversion", "1 hour + 15 minutes = 75 minutes"),
    ("rounding", "7.40/3 = 2.47"),
    ("rounding", "1/7 = 0.143"),
    ("rounding", "«1.25 × 0.5 = 0.63», rounded to the cent."),
    ("rounding", "sqrt(3) = 1.732"),
    ("rounding", "2/3 = 66.7%"),
    ("truncation", "5/3 = 1.66"),
    ("truncation", "1/7 = 0.1428"),
    ("carried_precision", "20/3 = 6.67. Then «6.67 × 3 = 20»."),
    ("rounded_operand", "12 × 5/6 = 12 × 0.833"),
    ("running_total", "«5 + 6 = 11 * 3» = 33"),
    ("running_total", "«40 / 8 = 5 + 2» = 7"),
    ("whole_number", "«75/20 = 4 vans», rounding up."),
    ("whole_number", "«75/20 = 3» when rounded down."),
]

# The text, and the numbers expected and found.
REJECTED = [
    ("0.35 * 100 = 45%", 35, 45),
    ("(18/40) × 100 = 40%", 45, 40),
    ("1/5 = 0.2%", 20, "0.2"),
    ("30% × 60 = 1800", 18, 1800),
    ("12% + 30% = 52%", 42, 52),
    ("3 hours = 120 minutes", 180, 120),
    ("3 hours = 3 minutes", 180, 3),
    ("1 yard = 4 feet", 3, 4),
    ("2.5 kg = 250 g", 2500, 250),
    ("1 hour + 15 minutes = 16 minutes", 75, 16),
    ("7.40/3 = 2.48", "37/15", "2.48"),
    ("7.40/3 = 2.45", "37/15", "2.45"),
    ("1/7 = 0.15", "1/7", "0.15"),
    ("5/3 = 1.68", "5/3", "1.68"),
    ("1/3 = 0.34", "1/3", "0.34"),
    ("7/8 = 0.8", "7/8", "0.8"),
    ("1.5 * 2.5 = 3.70", "3.75", "3.7"),
    ("6.5 × 3 = 20", "19.5", 20),
    ("20/3 = 6.67. Then «6.67 × 3 = 21».", "20.01", 21),
    ("12 × 5/6 = 12 × 0.9", 10, "10.8"),
    ("«5 + 6 = 12 * 3» = 36", 11, 36),
    ("5 + 6 = «11 * 3 = 34»", 33, 34),
    ("«5 + 6 = 3 * 12» = 36", 11, 36),
    ("75/20 = 4", "3.75", 4),
    ("«75/20 = 5 vans», rounding up.", "3.75", 5),
    ("«80/20 = 5 vans», rounding up.", 4, 5),
    ("«75/20 = 2» when rounded down.", "3.75", 2),
    ("«75/20 = 3 vans», rounding up.", "3.75", 3),
]


@pytest.mark.parametrize(("rule", "text"), ACCEPTED)
def test_shorthand_is_proved_by_its_named_rule(rule, text):
    assert finding(text) == ("proved", rule)


@pytest.mark.parametrize(("rule", "text"), ACCEPTED)
def test_only_what_is_exact_passes_when_strict(rule, text):
    step = step_at(text.replace("20/3 = 6.67", "20/3 ≈ 6.67"), strict=True)
    assert (step.status == "proved") == (rule in ("remainder", "unit_conversion"))


@pytest.mark.parametrize(
    "text",
    [
        "4 × 25 cents = $100",
        "8 million / 2 million = 4 million",
        "10:00 am + 4 hours = 2:00 am",
        "0.2 × 0.2 = 0.0",
        "1.25 × 0.5 = 0.63",
        "0.45 = 0.45%",
        "20% of 100 = 2000",
        "40% + 10% = 44%",
        "To the nearest whole number, «43/10 = 5».",
        "1000/7 ≈ 100",
        "2.12 ≈ 2.2",
        "«4 × 7 = 26» ✗",
        "x^2 = 25 and x > 0.\nSo «x = -5».",
    ],
)
def test_a_guess_proves_nothing(text):
    assert step_at(text).status in ("refuted", "undecided")


@pytest.mark.parametrize(("text", "expected", "found"), REJECTED)
def test_shorthand_excuses_no_slip(text, expected, found):
    assert refutation(text) == ("arithmetic", Fraction(expected), Fraction(found))


@pytest.mark.parametrize("found", ["72 R 4", "73 R 5", "71 R 11"])
def test_a_false_remainder_is_refuted(found):
    step = step_at(f"437/6 = {found}")
    assert (step.status, step.rule, step.expected, step.found) == ("refuted", "remainder", "72 R 5", found)


@pytest.mark.parametrize("text", ["80 + 25% = 105", "$80 - 25% = $55", "80 - 25% = 100", "sqrt(3) = 1.832"])
def test_other_slips_are_refuted(text):
    assert finding(text) == ("refuted", "arithmetic")


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("text", ["1/7 ≈ 0.14", "1/7 ≈ 0.142857", "π ≈ 3.1416", "1/3 = 0.333...", "2/3 ≈ 66.7%"])
def test_an_approximation_is_not_shorthand(text, strict):
    assert finding(text, strict=strict) == ("proved", "approximation")


@pytest.mark.parametrize(
    "text", ["1/7 ≈ 0.16", "1/7 ≈ 0.14290", "π ≈ 3.1426", "1/3 = 0.353...", "2/3 ≈ 67.7%", "6 * 7 ≈ 43", "√2 ≈ -1.41"]
)
def test_an_approximation_is_held_to_the_precision_shown(text):
    assert step_at(text).status in ("refuted", "undecided")
