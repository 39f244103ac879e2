"""A refutation bears a burden of proof. Each sound text here has a near twin whose error is still found."""

import pytest
from marking import statuses, step_at, unmarked
from quus.verifier import audit

# A sound text, and one much like it with a false step.
READ_WHOLE = [
    (r"For \( k = 4 \): \( 4 + 9 = 13 \).", r"For \( k = 4 \): \( «4 + 9 = 14» \)."),
    ("t=9:72*9=648", "t=9:«72*9=658»"),
    ("The units digit of 7^4 = 1.", "The value of «7^4 = 2411»."),
    (r"\( 10^{8} \) is a 1 followed by 8 zeros.", "«10^3 is 1010»."),
    ("The square roots of 25 and 6^2, which are 5 and 6, bound it.", "Take «6^2, which is 38»."),
    ("2^3 × 3^2 → 12 divisors", "«2^3 × 3^2 → 74»"),
    ("1 + 6, 2 + 5, 3 + 4 = 3 ways", "«3 + 4 = 8 ways»"),
    ("A 3 × 4 grid = 20 lattice points.", "«3 × 4 boxes = 20 eggs»."),
    ("There are !4 = 4! × 3/8 derangements.", "There are «4 = 4! × 3/8 derangements»."),
    ("1 < k < 10/3 ≈ 1 < k < 3.33", "1 < k < «10/3 ≈ 3.53»"),
    ("52 × 120 = 52 × 100 = 5200, 52 × 20 = 1040, together 6240.", "«52 × 120 = 52 × 100» = 5200."),
    ("7*6*11 = 7*6 = 42. 42*11 = 462.", "«7*6*11 = 7*6» = 42. 42 + 1 = 43."),
    ("43 ÷ 5 = 8 × 5 = 40, remainder 3", "«43 ÷ 5 = 8 × 6» = 48"),
    ("4 (tens place) + 7 (ones place) = 47", "«4 (tens place) + 3 (tens place) = 8» (tens place)"),
]
EVERY_READING = [
    ("350° + 20° = 10°", "«350° + 20° = 20°»"),
    ("The angle is 17π/6 = 5π/6.", "The angle is «17π/6 = 7π/6»."),
    ("2/3 = 67%", "«2/3 = 69%»"),
    ("6.02 × 10^23 × 2 = 1.2 × 10^24", "«6.02 × 10^23 × 2 = 1.4 × 10^24»"),
    ("1/2 + 1/4 = 45 minutes", "«1/2 + 1/4 = 35 minutes»"),
    ("60t = 30, so t = 30 minutes.", "60t = 30, so «t = 20 minutes»."),
    ("The distance is 3 - 8 = 5.", "The balance is «3 - 8 = 5»."),
    ("1×1 squares = 16\n2×2 squares = 9", "1×1 squares = 1\n«2×2 squares = 9»"),
    ("2024/5 = 404, 404/5 = 80", "«2024/5 = 414», 400/5 = 80"),
    ("So 3 plus 4 squared is 49.", "So «4 squared is 18»."),
    ("Let f(x) = 2x + 1 for x > 0. Then f(-1) = 5.", "Let f(x) = 2x + 1 for all x. Then «f(-1) = 5»."),
    ("1 + 4 + ... + 100 = 385", "«1 + 4 + 7 + ... + 100 = 385»"),
    (r"$3 + x^2 \Big|_0^2 = 7$", r"$«[3 + x^2]_0^2 = 7»$"),
    ("sin 7π/6 = -1/2", "«sin 7π/6 = 1/2»"),
    ("As a complex number, e^{iπ/2} = i.", "As a complex number, «(1 + i)^2 = -2i»."),
    ("The eccentricity has e^2 = 9/4.", "«ln(e^2) = 3»"),
    ("With that value, 49π = 154.", "With that value, «49π = 164»."),
    ("arctan(-1) = 3π/4", "«arctan(1) = π/3»"),
    ("The angle is 3π/4 = 135.", "The angle is «3π/4 = 125»."),
    ("In Z_12, 7 + 8 = 3.", "In Z_12, «7 + 8 = 4»."),
    ("Modulo 9, 4·16 = 4·7.", "Modulo 9, «4·16 = 4·8»."),
    ("In hexadecimal, 9 + 7 = 10.", "In hexadecimal, «9 + 7 = 11»."),
    ("[7/2] + [7/4] = 4", "«[7/2] + [7/4] = 5»"),
    ("The slope is 7-3/5-3 = 2.", "The slope is «7-3/5-3 = 3»."),
    ("2 sin π/6 = 1", "«2 sin π/6 = 2»"),
    ("Let n! denote 1 + 2 + 3 and so on up to n. Then 4! = 10.", "Let n denote the count. Then «4! = 10»."),
    ("So 100 + 9 ≈ 3 * pi^pi.", "So «7 + 1 = 3 * pi^pi»."),
    ("Take π as 3, so π × 10^2 = 300.", "So «π × 10^2 = 300»."),
    ("2 GB + 512 MB = 2.5 GB", "«3 boys + 4 girls = 8 children»"),
    ("12 × 5² (25) = 300", "«12 × 5² (25) = 320»"),
    ("The direction is (1/2, 1/3, -1) = (3, 2, -6).", "The direction is «(1/2, 1/3, -1) = (3, 2, -5)»."),
    ("F = 250 g × 8 m/s^2 = 2 N", "F = «250 g × 8 m/s^2 = 3 N»"),
    ("Let x = 0.777...\n10x = 7.777...\nSubtracting, 9x = 7.", "10x = 70 + x\nSubtracting x, «9x = 71»."),
]
BELIEVED = [
    ("A common mistake is to write 1/2 + 1/5 = 2/7.", "We write «1/2 + 1/5 = 2/7»."),
    ("Writing 8 + 7 = 16 is a typical slip.", "Writing «8 + 7 = 16», we go on."),
    ("One might say 2^5 = 10, but it is 32.", "So «2^5 = 10», and 10 + 1 = 11."),
    ("A triangle requires 3 + 4 > 9.", "Since «3 + 4 > 9», we have a triangle."),
    ("Last pair: 4>9 false.", "Last pair: «4>9 true»."),
    ("3(4) + 1 = 16\n13 = 16\nSo try another.", "«3(4) + 1 = 16»\n16 + 1 = 17"),
    ("Then 16 = 3 × 5, no good.", "Then «16 = 3 × 5», good."),
    ("(n+1)/n = (n+2)/(n+1), so (n+1)^2 = n^2 + 2n.", "Expanding, «(n+1)^2 = n^2 + 2n»."),
    ("Тогда 2 + 3 = 7, противоречие.", "Тогда «2 + 3 = 7», и 7 × 2 = 14."),
    (
        "En ese caso resultaría que 2 + 3 = 7, lo cual es absurdo.",
        "En ese caso resulta que «2 + 3 = 7», y por lo tanto 7 × 2 = 14.",
    ),
    ("That gives 1 ≡ 0 (mod 2).", "That gives «11 ≡ 0 (mod 2)»."),
    ("Test: 4^2 + 5^2 = 6^2. So the angle is not right.", "Test: «4^2 + 5^2 = 6^2». So the angle is right."),
    ("Hmm, so 1 + 1 = 7.", r"Hmm, so \(«1 + 1 = 7»\)."),
    ("Hmm, 500/3 = 166.", "Hmm, «500/4 = 135»."),
]
IN_SCOPE = [
    ("n = 2\nn + 3 = 5\n5 divides 40? Yes.\n\nn = 7\nn + 3 = 10", "n + 3 = 5\nSubtract 3: «n = 7»"),
    ("The asymptotes:\nx - 2 = 0\nx + 3 = 0", "3x - 2 = 10\n«3x = 8»"),
    ("u(u - 4) = 0, so u = 0.\nNext we solve u - 4 = 0.", "u + 1 = 5\nSolving, «u = 3»."),
    ("r = 1 + 2 = 3, so 2r = 2 × 3. In the big circle, 2r = 2 × 5.", "r = 1 + 2 = 3, so «2r = 2 × 5»."),
    ("As r is a root, r^3 = r · r^2 = r(r + 1).", "A = «r(r + 1) = r^2 + 2r»"),
    ("Equating, t = d/40 = d/50 + 1.", "t = «d/40 + d/40 = d/30»"),
]


@pytest.mark.parametrize(("sound", "flawed"), READ_WHOLE + EVERY_READING + BELIEVED + IN_SCOPE)
def test_only_the_real_error_is_refuted(sound, flawed):
    assert "refuted" not in statuses(sound)
    assert step_at(flawed).status == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "6x^2 - xy - y^2 = 0\nSo «6x^2 - xy - y^2 = (3x + y)(4x - y)» = 0.",
        r"x = «\frac{y \pm \sqrt{y^2 + 28y^2}}{12} = \frac{y \pm 5|y|}{12}»",
    ],
)
def test_a_side_that_is_one_digit_off_an_identity_is_refuted(text):
    step = step_at(text)
    assert (step.status, step.rule) == ("refuted", "identity")
    assert step.expected != step.found


@pytest.mark.parametrize(
    "text",
    [
        "«3 × 14 × 10 = 44 × 10» = 420",
        "9d = 54\n«d = 54/8» = 6",
        "«6 × 7 = 48». So again, 6 × 7 = 48.",
        "«(x + 2)(x + 3) = x^2 + 2x + 4x + 6» = x^2 + 5x + 6",
    ],
)
def test_one_error_is_reported_once(text):
    assert step_at(text).status == "refuted"
    assert statuses(unmarked(text)).count("refuted") == 1


@pytest.mark.parametrize(
    ("text", "expected", "found"),
    [
        ("(1 + √5)/2 + 1 = √65/2", "(3 + √5)/2", "√65/2"),
        ("Of complex numbers, (3 + 2i)(1 - i) = 5 + i", "5 - i", "5 + i"),
        ("2^(1/3) + ln(3) = 3π/4", "ln(3) + ∛2", "3π/4"),
        ("3(x + 1)^2 simplifies to 3x^2 + 3", "3x^2 + 6x + 3", "3x^2 + 3"),
        ("14 * 23 = 322 thousand", "322", "322000"),
    ],
)
def test_evidence_is_written_as_a_person_would(text, expected, found):
    (step,) = [step for step in audit(text).steps if step.status == "refuted"]
    assert [each.partition(" (about")[0] for each in (step.expected, step.found)] == [expected, found]


def test_a_counterexample_is_in_the_letters_of_the_step():
    step = step_at("Let n = d - 2. Then n^2 = «(d - 2)^2 = d^2 - 6d + 4».")
    d = int(step.counterexample["d"])
    assert (int(step.expected), int(step.found)) == ((d - 2) ** 2, d**2 - 6 * d + 4)


def test_thinking_that_stops_short_at_an_error_is_not_refuted():
    assert step_at("Hmm. So «17 × 23 = 381». Wait, let me look at the question. It asks for 5.").status == "undecided"
    assert step_at("Hmm. So «17 × 23 = 381». The answer is 381.").status == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "1 hour + 15 minutes = 1 + (15/60) hours",
        "The bill says 90 + 4 chairs = 210.",
        "20% more than $40 is $48.",
        "At t = 3π/2 slope = 0",
        "$t=0, y=0$.\n$t=\\pi/2, y=1$.\n$t=\\pi, y=0$.",
    ],
)
def test_a_unit_a_label_or_a_new_angle_is_no_slip(text):
    assert "refuted" not in [step.status for step in audit(text).steps]


def test_a_predicate_from_the_question_is_no_result():
    question = "He shoots 25 bucks, and 20% of them are 8 points. How many are those?"
    text = "20% of the 25 bucks are 8 points.\n0.2 × 25 = 5"
    assert "refuted" not in [step.status for step in audit(text, question=question).steps]
    assert audit(text.replace("8 points", "6 bucks"), question=question).steps[0].status == "refuted"
