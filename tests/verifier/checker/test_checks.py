"""Each check by itself, on proofs that the walker would never propose."""

import pytest
from quus.grammar.math.derivation import read
from quus.grammar.math.nodes import Product
from quus.grammar.math.rationals import Fraction
from quus.verifier.checker.check import check
from quus.verifier.checker.mood import mood_of
from quus.verifier.checker.page import Page
from quus.verifier.checker.problem import Problem
from quus.verifier.checker.proof import Line, Proof, Waiver
from quus.verifier.checker.values.algebra import add, of_atom
from quus.verifier.checker.values.atom import Atom
from quus.verifier.checker.values.budget import Budget


def lines_of(text, rule="exact", **fields):
    return tuple(
        Line(left.start, right.end, rule, (left, right), relation, **{"witness": each.modulus, **fields})
        for each in read(text).statements
        for left, relation, right in zip(each.sides, each.relations, each.sides[1:], strict=False)
    )


def failed(text, lines, waivers=(), question=None, exact=False):
    """The checks that fail, but for the route. By default, every number of the text is given."""
    result = check(text, Problem(text if question is None else question, exact=exact), Proof(lines, waivers))
    return {fault.check for fault in result.faults} - {"route"}


@pytest.mark.parametrize(
    ("rule", "true", "false"),
    [
        ("exact", "7 × 8 = 56", "7 × 8 = 54"),
        ("exact", "7 × 8 > 55", "7 × 8 > 56"),
        ("exact", "1/2x = x/2", "1/2x = x/3"),
        ("exact", "4 × 25 cents = 100 cents", "4 × 25 cents = $100"),
        ("exact", "2 hours + 3 hours = 5 hours", "2 hours + 3 minutes = 5 hours"),
        ("exact", "2 feet + 3 inches = 27 inches", "2 feet + 3 inches = 5 inches"),
        ("exact", "3 feet × 12 = 36 inches", "3 feet × 10 = 30 inches"),
        ("exact", "1 foot = 12 inches", "1 foot = 1 inches"),
        ("exact", "In minutes, 3 × 40 = 2 hours", "In minutes, 3 × 40 = 3 hours"),
        ("exact", "47 × 60 - 47 × 2 = 2820 - 94", "47 × 60 - 47 × 2 = 2810 - 84"),
        ("percent", "0.2 × 100 = 20%", "0.2 × 50 = 10%"),
        ("percent", "100 - 30 = 70%", "100 - 30 = 60%"),
        ("percent", "100% - 30% = 70", "100% × 30% = 3000"),
        ("percent", "50 × 20% / 100 = 10", "20% × 50 = 1000"),
        ("percent_change", "50 + 10% = 55", "50% + 10% = 0.55"),
        ("rounding", "2/3 = 0.67", "2/3 = 0.68"),
        ("rounding", "2/3 = 0.66", "1/3 = 0.34"),
        ("rounding", "Rounded, 1/8 = 0.13", "So 1/8 = 0.13"),
        ("rounding", "To the nearest tenth, 17/7 = 2.4", "To the nearest hundredth, 17/7 = 2.4"),
        ("rounding", "To the nearest ten, 170/7 = 20", "To the nearest ten, 170/7 = 24"),
        ("rounding", "Round up: 50/12 = 5", "Round down: 50/12 = 5"),
        ("rounding", "Round down: 59/12 = 4", "Round up: 59/12 = 4"),
        ("rounding", "In full boxes, 59/12 = 4", "In full boxes, 49/12 = 5"),
        ("rounding", "In full boxes, 59/12 = 4", "In full boxes, 7 × 0.7 = 4"),
        ("rounding", "About 7 × 143 = 1000", "About 7 × 163 = 1000"),
        ("rounding", "2/3 = 66.7%", "2/3 = 67.7%"),
        ("approximation", "√2 ≈ 1.414", "√2 ≈ 1.416"),
        ("carried_precision", "9 × 2/3 = 9 × 0.667", "9 × 2/3 = 9 × 0.677"),
        ("running_total", "3 + 4 = 7 × 2 = 14", "3 + 4 = 8 × 2 = 16"),
        ("running_total", "3 + 4 = 7 × 2 = 14", "3 + 4 = 7 × 2"),
        ("remainder", "629/7 = 89 R 6", "629/7 = 88 R 13"),
        ("remainder", "629 ÷ 7 = 89 R 6", "629 × 7 = 4403 R 0"),
        ("congruence", "17 ≡ 2 (mod 5)", "17 ≡ 3 (mod 5)"),
        ("antiderivative", "∫ 2x dx = x^2 + 3", "∫ 2x dx = x^2 + x"),
        ("caption", "17 pots = 17 × $2", "17 pots = 16 × $2"),
        ("caption", "Cost of 6 suits = 600", "Twice 6 = 600"),
        ("caption", "20% more than cost = 50 × 1.2", "20% less than cost = 50 × 1.2"),
        ("caption", "Cost on day 3 = 600", "The cost of more than 6 suits = 600"),
        ("caption", "Cost of 6 suits = 600", "It comes to 60 = 600"),
        ("pairing", "3 boxes = 36 eggs", "3 boxes = 36 boxes"),
        ("rounding", "About 7 × 143 = 1000", "About 7 × 143 = 1040"),
        ("rounding", "About 7 × 145 = 1020", "About 7 × 147 = 1020"),
        ("condition", "n ≥ 1", "3 ≥ 4"),
        ("condition", "n ≠ 0", "n = 0"),
        ("exact", "3 \\not= 4", "3 \\not= 3"),
    ],
)
def test_a_rule_is_replayed(rule, true, false):
    assert "replay" not in failed(true, lines_of(true, rule)[:1])
    assert "replay" in failed(false, lines_of(false, rule)[:1])


@pytest.mark.parametrize(
    ("rule", "text"), [("rounding", "2/3 = 0.67"), ("approximation", "2/3 = 0.67"), ("?", "2 = 2")]
)
def test_an_exact_problem_takes_no_shorthand_and_none_takes_an_unknown_rule(rule, text):
    assert "replay" in failed(text, lines_of(text, rule), exact=True)


@pytest.mark.parametrize(
    ("written", "read_as"),
    [
        ("7 × 9 = 56", "7 × 8 = 56"),
        ("7 + 8 = 56", "7 × 8 = 56"),
        ("7 - 8 = 15", "7 + 8 = 15"),
        ("7 × 8 < 56", "7 × 8 = 56"),
        ("7 × 8 = 567", "7 × 8 = 56 "),
        ("17 × 8 = 56", " 7 × 8 = 56"),
        ("8*4 = 2", "8/4 = 2"),
        ("2+3 = 8", "2^3 = 8"),
        (" 3 + 7 = 4", "-3 + 7 = 4"),
        ("50  = 0.5", "50% = 0.5"),
        ("a_12 + 0 = a_13", "a_12 + 0 = a_12"),
    ],
)
def test_a_term_must_be_what_the_text_spells(written, read_as):
    assert "spelling" not in failed(read_as, lines_of(read_as))
    assert "spelling" in failed(written, lines_of(read_as))


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("So «3 + 4 = 7».", "asserted"),
        ("It is not true that «3 + 4 = 7».", "denied"),
        ("Here «3 + 4 = 7», which is false.", "denied"),
        ("Is «3 + 4 = 7»?", "asked"),
        ("Is «3 + 4 = 7» here? Yes.", "asserted"),
        ("Is «3 + 4 = 7»? No.", "denied"),
        ("We check whether «3 + 4 = 7» and go on.", "asked"),
        ("We check whether «3 + 4 = 7»: yes.", "asserted"),
        ("Then «3 + 4 ≟ 7» is next.", "asked"),
        ("Then «3 + 4 = 7», a contradiction.", "failed"),
        ("Suppose «3 + 4 = 7».", "supposed"),
        ("We need «3 + 4 = 7». ✓", "asserted"),
    ],
)
def test_the_mood_is_read_from_the_text(text, mood):
    start, end = text.index("«"), text.index("»") - 1
    assert mood_of(start, end, Page(text.replace("«", "").replace("»", ""))) == mood


def test_a_line_must_be_meant_as_it_holds():
    for text, checks in [("3 + 4 = 7, which is false.", {"mood"}), ("3 + 4 = 8, which is false.", set())]:
        assert failed(text, lines_of(text)) - {"coverage", "remark"} == checks


def test_a_name_keeps_the_value_that_a_premise_gives_it():
    text, three, five = "x + 1 = 4\nx + 2 = 7", {"x": Fraction(3)}, {"x": Fraction(5)}
    first, second = lines_of(text, "premise", values=three)
    assert failed(text, (first, second)) >= {"replay"}
    assert failed(text, (first, second._replace(values=five))) >= {"premise"}
    assert failed(text[:9], (first,)) == set()
    assert failed(text[:9], (first._replace(rule="exact"),)) == {"premise"}


@pytest.mark.parametrize(
    ("text", "checks"),
    [("17 × 20 = 340", set()), ("17 × 21 = 357", {"coverage"}), ("17 × 20 = 340. And 341.", {"coverage"})],
)
def test_a_number_must_be_given_or_worked_out(text, checks):
    assert failed(text, lines_of(text), question="Take 17 and 20.") == checks


@pytest.mark.parametrize(
    ("after", "distance", "is_waived"),
    [
        ("Oops, my slip.", 1, True),
        ("On we go.", 1, False),
        ("I see no mistake.", 1, False),
        ("Oops, my slip.", -9, False),
        ("So it goes. " * 170 + "Oops.", 2041, False),
    ],
)
def test_a_retraction_needs_its_admission(after, distance, is_waived):
    text = f"7 × 8 = 54. {after}"
    assert (failed(text, (), (Waiver(0, 10, "retracted", 10 + distance),), "") == set()) is is_waived


@pytest.mark.parametrize(
    ("fence", "line", "is_waived"),
    [
        ("```", "total = 7 * 8", True),
        ("```", "if 7 < 8:", True),
        ("```", "7 == 8", False),
        ("```", "total = 7 * 13", False),
        ("```", "a = 7\nb = 8", False),
        ("Now", "total = 7 * 8", False),
    ],
)
def test_only_a_line_of_a_program_is_code(fence, line, is_waived):
    waiver = Waiver(4, 4 + len(line), "code")
    assert (failed(f"{fence}\n{line}\n{fence}", (), (waiver,), "") == set()) is is_waived


@pytest.mark.parametrize(
    ("text", "is_covered"),
    [
        *[(each, True) for each in ("Pages 17-20.", "> Take 17.", "- 17 pens\n- 20 pens", "It is 17% or so.")],
        *[(each, True) for each in ("Pens + paper.", "| a | b | a + b |\n|--|--|--|\n| 17 | 20 | 37 |")],
        *[(each, False) for each in ("Take 20-17.", "Take 17 - 20.", "Take 17 + 20.", "So x > y.", "So 17 > it.")],
        *[(each, False) for each in ("So it = $17.", "Take √17.", "Take 2 pens.", "| a | sum |\n|--|--|\n| 17 | 20 |")],
        ("| a | b | a - b |\n|--|--|--|\n| 20 | 17 | 37 |", False),
    ],
)
def test_a_sign_or_a_cell_that_no_line_has_is_a_fault(text, is_covered):
    assert (failed(text, (), question="Take 17, 20 and 37.") == set()) is is_covered


def test_a_sum_in_a_product_needs_its_brackets():
    (line,) = lines_of("(3 + 4) × 2 = 14")
    product = line.terms[0]
    loose = Product(0, product.end, (product.operands[0].operands[0], product.operands[1]), product.operators)
    assert "spelling" in failed(" 3 + 4  × 2 = 14", (line._replace(terms=(loose, line.terms[1])),))


def test_a_line_must_lie_within_the_text():
    (line,) = lines_of("3 + 4 = 7")
    assert "spelling" in failed("3 + 4 = 7", (line._replace(end=99),))


def test_a_formula_is_not_a_name_s_earlier_number():
    text = "x = 3\nx = y + 1"
    first, second = lines_of(text, "premise", values={"x": Fraction(3)})
    values = {"x": add(of_atom(Atom("y")), Fraction(1), Budget())}
    assert "premise" in failed(text, (first, second._replace(values=values)))
