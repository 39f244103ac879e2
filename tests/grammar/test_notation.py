"""Every notation is read whole: the true version is proved, and its false twin is refuted."""

from fractions import Fraction

import pytest
from marking import finding, refutation, statuses, step_at, unmarked
from quus.grammar.math.parser import STANDS_FOR
from quus.grammar.math.plans import load

# The text, with @ for the result; the true result; a false one.
NUMERIC = [
    # Operators
    ("17 + 26 = @", "43", "42"),
    ("17+26=@", "43", "33"),
    ("17 - 26 = @", "-9", "9"),
    ("52 − 17 = @", "35", "45"),
    ("52 – 17 = @", "35", "45"),
    ("17 * 6 = @", "102", "112"),
    ("17 × 6 = @", "102", "112"),
    ("17 · 6 = @", "102", "112"),
    ("17 x 6 = @", "102", "112"),
    (r"17 \times 6 = @", "102", "112"),
    (r"17 \cdot 6 = @", "102", "112"),
    ("91 / 7 = @", "13", "14"),
    ("91 ÷ 7 = @", "13", "14"),
    (r"91 \div 7 = @", "13", "14"),
    ("38 mod 7 = @", "3", "4"),
    # Precedence
    ("4 + 5 * 6 = @", "34", "54"),
    ("(4 + 5) * 6 = @", "54", "34"),
    ("30 - 8 - 5 = @", "17", "27"),
    ("72 / 6 / 3 = @", "4", "36"),
    ("72 ÷ 6 × 3 = @", "36", "4"),
    ("9 - (-4) = @", "13", "5"),
    ("(-6) * (-7) = @", "42", "-42"),
    ("1 + -3^2 = @", "-8", "10"),
    ("2^3^2 = @", "512", "64"),
    ("2 * [3 + (8 - 1)] = @", "20", "13"),
    (r"3 \times \left(4 + 9\right) = @", "39", "21"),
    # Fractions and mixed numbers
    ("3/4 + 1/8 = @", "7/8", "1/3"),
    (r"\frac{3}{4} + \frac{1}{8} = @", "7/8", "1/3"),
    (r"\dfrac{18 + 6}{5 - 1} = @", "6", "8"),
    (r"\frac{\frac{3}{4}}{\frac{1}{8}} = @", "6", "8"),
    (r"\frac12 + \frac13 = @", "5/6", "2/5"),
    ("3/4 ÷ 3/8 = @", "2", "3"),
    ("½ + ¾ = @", "5/4", "2/3"),
    ("2 1/2 + 3 3/4 = @", "25/4", "23/4"),
    ("2½ × 6 = @", "15", "6"),
    (r"2\frac{1}{2} \times 6 = @", "15", "13"),
    # Decimals, separators and scientific notation
    ("0.1 + 0.2 = @", "0.3", "0.4"),
    (".25 * 12 = @", "3", "4"),
    (r"0.\overline{3} \times 6 = @", "2", "3"),
    ("12,500 + 1,750 = @", "14,250", "13,250"),
    ("1,000,000 / 8 = @", "125,000", "12,500"),
    (r"12{,}500 + 1{,}750 = @", "14250", "13250"),
    (r"12\,500 + 750 = @", "13250", "13350"),
    ("2.5e3 + 40 = @", "2540", "290"),
    ("4.2 × 10^3 = @", "4200", "420"),
    (r"4.2 \times 10^{-2} = @", "0.042", "0.42"),
    ("9007199254740992 + 1 = @", "9007199254740993", "9007199254740992"),
    # Money, percent, units and words in a calculation
    ("$14.50 + $3.25 = $@", "17.75", "18.75"),
    (r"\$14 \times 3 = \$@", "42", "52"),
    ("€14 + €9 = €@", "23", "24"),
    ("£40 - £12 = £@", "28", "38"),
    ("35% of 60 = @", "21", "24"),
    (r"35\% \times 60 = @", "21", "24"),
    ("3/5 of 45 = @", "27", "25"),
    ("12% + 30% = @%", "42", "43"),
    ("150 acres x 3 = @ acres", "450", "350"),
    ("14 pears + 9 pears = @ pears", "23", "22"),
    ("45 miles/hour * 3 hours = @ miles", "135", "145"),
    ("$12 per hour × 7 hours = $@", "84", "74"),
    (r"«14 \text{ cm} \times 3 = @»", "42", "52"),
    ("180° - 65° = @°", "115", "125"),
    # Powers, roots, implicit products and functions
    ("3^4 = @", "81", "12"),
    ("3**4 = @", "81", "12"),
    ("3⁴ = @", "81", "12"),
    ("2^{10} = @", "1024", "1000"),
    ("2^-3 = @", "1/8", "-8"),
    ("27^(2/3) = @", "9", "18"),
    ("sqrt(169) = @", "13", "14"),
    ("√169 = @", "13", "-13"),
    (r"\sqrt{5^2 + 12^2} = @", "13", "17"),
    (r"\sqrt[3]{125} = @", "5", "25"),
    ("∛125 = @", "5", "25"),
    ("√2 × √18 = @", "6", "36"),
    ("4(3 + 6) = @", "36", "18"),
    ("(2 + 5)(9 - 3) = @", "42", "13"),
    ("6! = @", "720", "120"),
    (r"\binom{7}{2} = @", "21", "42"),
    ("|4 - 11| = @", "7", "-7"),
    (r"\lfloor 17/5 \rfloor = @", "3", "4"),
    ("⌈17/5⌉ = @", "4", "3"),
    ("gcd(24, 36) = @", "12", "6"),
    ("lcm(6, 8) = @", "24", "48"),
    (r"\log_2 32 = @", "5", "16"),
    (r"\sin(\pi/6) = @", "1/2", "1/3"),
    (r"\cos 60^\circ = @", "1/2", "1/3"),
    (r"\sum_{k=1}^{5} k^2 = @", "55", "45"),
    (r"\det \begin{pmatrix} 3 & 1 \\ 4 & 2 \end{pmatrix} = @", "2", "10"),
    ("(1, 2, 3) · (4, 5, 6) = @", "32", "21"),
    # Words
    ("9 plus 6 is @", "15", "16"),
    ("19 minus 6 equals @", "13", "12"),
    ("9 times 6 is @", "54", "56"),
    ("9 multiplied by 6 gives @", "54", "56"),
    ("54 divided by 6 is @", "9", "8"),
    ("9 squared is @", "81", "18"),
    ("2 to the power of 5 is @", "32", "10"),
    ("The «square root of 81 is @».", "9", "8"),
    ("The «sum of 14 and 8 is @».", "22", "21"),
    ("«Subtracting 6 from 20 gives @».", "14", "-14"),
    ("«Multiply 12 by 4 to get @».", "48", "46"),
    ("nine plus six is @", "15", "16"),
    # Markdown, LaTeX delimiters and prose around
    ("She has «17 + 26 = @» in all.", "43", "42"),
    ("**«17 + 26 = @»**", "43", "42"),
    ("«17 + 26 = **@»**", "43", "42"),
    ("`«17 * 6 = @»`", "102", "112"),
    ("- «17 + 26 = @»", "43", "42"),
    ("* «17 + 26 = @»", "43", "42"),
    ("2. «17 + 26 = @»", "43", "42"),
    ("### Step 3: «17 + 26 = @»", "43", "42"),
    ("> «17 + 26 = @»", "43", "42"),
    ("So $«17 + 26 = @»$.", "43", "42"),
    ("$$«17 + 26 = @»$$", "43", "42"),
    (r"So \( «17 + 26 = @» \).", "43", "42"),
    ("\\[\n«17 + 26 = @»\n\\]", "43", "42"),
    ("🍎 Voilà: «17 + 26 = @»", "43", "42"),
    ("First line.\r\n«17 + 26 = @»\r\n", "43", "42"),
    # Subscripted and worded names, and functions that the response defines
    ("x_1 = «17 + 26 = @»", "43", "42"),
    ("Total cost = «17 + 26 = @»", "43", "42"),
    (r"\text{Total cost} = «17 + 26 = @»", "43", "42"),
    ("x_1 = 4 and x_2 = 9. Then «x_1 + x_2 = @».", "13", "14"),
    ("a₁ = 4 and a₂ = 9. Then «a₁ × a₂ = @».", "36", "35"),
    ("Let f(x) = x^2 + 1. Then «f(4) = @».", "17", "9"),
    ("Let g(x, y) = 2x - y. Then «g(7, 3) = @».", "11", "-1"),
]

# The true statement, its false twin, and the rule that refutes the twin.
TWINS = [
    ("(1, 2) + (3, 5) = (4, 7)", "(1, 2) + (3, 5) = (4, 8)", "arithmetic"),
    ("3(2, -1, 4) = (6, -3, 12)", "3(2, -1, 4) = (6, 3, 12)", "arithmetic"),
    ("⟨5, 1⟩ - ⟨2, 4⟩ = ⟨3, -3⟩", "⟨5, 1⟩ - ⟨2, 4⟩ = ⟨3, 3⟩", "arithmetic"),
    ("2[[1, 2], [3, 4]] = [[2, 4], [6, 8]]", "2[[1, 2], [3, 4]] = [[2, 4], [6, 9]]", "arithmetic"),
    (
        r"\begin{pmatrix} 1 & 2 \\ 0 & 3 \end{pmatrix} \begin{pmatrix} 4 \\ 5 \end{pmatrix} = "
        r"\begin{pmatrix} 14 \\ 15 \end{pmatrix}",
        r"\begin{pmatrix} 1 & 2 \\ 0 & 3 \end{pmatrix} \begin{pmatrix} 4 \\ 5 \end{pmatrix} = "
        r"\begin{pmatrix} 4 \\ 23 \end{pmatrix}",
        "arithmetic",
    ),
    (r"\sqrt{50} = 5\sqrt{2}", r"\sqrt{50} = 2\sqrt{5}", "arithmetic"),
    ("(2 + i)(2 - i) = 5", "(2 + i)(2 - i) = 3", "arithmetic"),
    ("6 * 7 < 43", "6 * 7 < 42", "comparison"),
    ("6 * 7 > 41", "6 * 7 > 42", "comparison"),
    ("6 * 7 <= 42", "6 * 7 <= 41", "comparison"),
    ("6 * 7 ≥ 42", "6 * 7 ≥ 43", "comparison"),
    (r"\frac{2}{3} \leq \frac{3}{4}", r"\frac{2}{3} \geq \frac{3}{4}", "comparison"),
    ("√10 > π", "√10 < π", "comparison"),
    ("6 * 7 is greater than 40", "6 * 7 is less than 40", "comparison"),
    ("6 * 7 ≠ 41", "6 * 7 ≠ 42", "comparison"),
    ("6 * 7 != 41", "6 * 7 != 42", "comparison"),
    (r"6 \cdot 7 \neq 41", r"6 \cdot 7 \neq 42", "comparison"),
    ("22/7 ≈ 3.14", "22/7 ≈ 3.24", "approximation"),
    (r"\sqrt{7} \approx 2.646", r"\sqrt{7} \approx 2.846", "approximation"),
    ("49 * 21 ≈ 1000", "49 * 21 ≈ 2000", "approximation"),
    ("38 ≡ 3 (mod 7)", "38 ≡ 4 (mod 7)", "congruence"),
]


def value(text):
    return Fraction(text.replace(",", ""))


def test_the_grammar_has_no_conflicts():
    assert load(strict=True).rules


def test_operators_that_share_a_plan_stand_in_the_same_rules():
    rules = {(rule.origin.name, rule.alias, *(each.name for each in rule.expansion)) for rule in load().rules}
    for rule in rules:
        for at, name in enumerate(rule):
            alike = [each for each in STANDS_FOR if STANDS_FOR[each] == STANDS_FOR.get(name, name)]
            for other in {*alike, STANDS_FOR.get(name, name)}:
                assert (*rule[:at], other, *rule[at + 1 :]) in rules


@pytest.mark.parametrize(("text", "true", "false"), NUMERIC)
def test_a_true_result_is_proved_and_a_false_one_refuted(text, true, false):
    assert step_at(text.replace("@", true)).status == "proved"
    assert "undecided" not in statuses(unmarked(text).replace("@", true))
    assert refutation(text.replace("@", false))[1:] == (value(true), value(false))


@pytest.mark.parametrize(("true", "false", "rule"), TWINS)
def test_other_relations_and_shapes(true, false, rule):
    assert step_at(true).status == "proved"
    assert finding(false) == ("refuted", rule)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (r"17 \times 6 = 102", "17 * 6 = 102"),
        ("3⁴ − 1 = 80", "3^4 - 1 = 80"),
        (r"\frac{18 + 6}{4} = 6", "(18 + 6)/4 = 6"),
        ("9 plus 6 is 15", "9 + 6 = 15"),
        ("√169 >= 13", "sqrt(169) ≥ 13"),
    ],
)
def test_a_step_shows_how_it_was_read(text, read):
    assert step_at(text).read == read


@pytest.mark.parametrize(
    "text",
    [
        "4x - 12 = 300",
        "Solve y + 7 = 19.",
        "n/4 + 3 = 10",
        "2a + 5 = 3b - 1",
        "The price of a hat - 15 = 40",
        "half of the class + 4 = 19",
        "Her age plus 6 is 20.",
        "Twice the number minus 3 equals 11.",
        "? + 8 = 20",
        "___ - 8 = 20",
        "□ × 4 + 2 = 30",
        r"\mystery{3} + 4 = 19",
        r"\int_0^2 x\,dx + 1 = 3",
        r"\lim_{n \to \infty} 1/n + 2 = 2",
        "5 ⊕ 3 + 1 = 20",
        "5 # 3 = 17",
        "1 + 2 + ... + 10 = 55",
        "101_2 + 11_2 = 1000_2",
        "In base 8, 7 + 5 = 14.",
        "Cost of 4 chairs = 4 × 35 = 140",
        "Day 3 = 18 pages",
        "4 crates = 96 bottles",
        "On days 3-5 = 12 pages were read.",
        "The meeting on 2021-03-04 is 2 hours long.",
        "The ratio is 6:8 = 3:4.",
        "9:40 + 35 minutes = 10:15",
    ],
)
def test_a_piece_of_something_larger_is_never_refuted(text):
    assert "refuted" not in statuses(text)


@pytest.mark.parametrize(
    "text",
    [
        r"\int_0^2 x\,dx = 7",
        r"\mystery{3} + 4 = 19",
        "5 ⊕ 3 = 20",
        "(3 + 4 * 2 = 15",
        "3 + * 4 = 9",
        "She works out 67 × 41 and goes home.",
        "0/0 = 1",
        "7/(3 - 3) = 0",
    ],
)
def test_mathematics_that_cannot_be_checked_is_neither_dropped_nor_proved(text):
    found = statuses(text)
    assert {"undecided", "refuted"} & set(found)
    assert "proved" not in found


@pytest.mark.parametrize("text", ["", "No numbers here.", "She has 12 pears and 3 baskets.", "1. Read.\n2. Think."])
def test_prose_has_no_steps(text):
    assert statuses(text) == []
