"""The language of rules, their execution, and the proof that `add` adds."""

import math
import random
import sys
from pathlib import Path

import pytest
from lark import Lark
from lark.lexer import Lexer
from quus.grammar.rules import procedures as rules
from quus.grammar.tokens.numerals import whole
from quus.verifier.formal.invariants import OutOfReachError, prove_addition
from quus.verifier.formal.long_numbers import digits_of
from quus.verifier.formal.rulebook import BUILT_IN, RuleError, load_rule, prompt, result, run
from traces import inputs_for

ADD = load_rule("add")


def rule_of(*body, start="F(A)"):
    return "\n".join(["F(A):", *(f"    {line}" for line in body), f"Start with {start}."])


def inputs_of(rule, digits, seed):
    return dict(zip("AB", inputs_for(rule, digits, seed), strict=True))


def test_neither_grammar_has_a_conflict():
    class NoLexer(Lexer):
        def __init__(self, configuration):
            pass

        def lex(self, text):
            return iter(())

    grammar = Path(rules.__file__).with_name("rule.lark").read_text(encoding="utf-8")
    Lark(grammar, start=["procedure", "opening", "expression"], parser="lalr", lexer=NoLexer, strict=True)


def test_table_11_s_example():
    execution = run(ADD, {"A": 95, "B": 17})
    assert execution.states == ((95, 17, 0, ""), (9, 1, 1, "2"), (0, 0, 1, "12"))
    assert (execution.calls[0].variables["T"], execution.calls[0].variables["D"], execution.result) == (12, 2, "112")


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_prompt_is_the_rule_and_reads_back_as_it(name):
    question = prompt(load_rule(name), {"A": 75, "B": 8})
    assert question.endswith(".\n\nA = 75, B = 8")
    assert load_rule(question) == load_rule(name.upper())


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace("    ", "\t"),
        lambda text: "  " + text.replace("\n", "\n  "),
        lambda text: text.replace('"1"', "“1”").replace("% 10", "mod 10"),
        lambda text: text.replace("ADD(A, B, C, O):", "```\ndef ADD(A, B, C, O):").replace("O)\n\n", "O)\n```\n"),
        lambda text: text.replace("    T =", "\n    # One column.\n    T =").replace("+ C", "+ C  # with the carry"),
        lambda text: text.replace(": O =", ":\n            O ="),
    ],
)
def test_layout_changes_nothing(rewrite):
    assert load_rule(rewrite(ADD.text)) == ADD


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_quick_answer_is_the_execution_s(name):
    rule, source = load_rule(name), random.Random(name)
    cases = [inputs_of(name, digits, seed) for digits in (1, 2, 3, 4, 9, 700) for seed in range(60 // digits + 1)]
    cases += [{"A": source.randrange(10, 10**6), "B": source.randrange(2, 10)} for _ in range(50)]
    cases += [{"A": 0, "B": 2 * (name == "base")}, {"A": 10**6, "B": 2}, {"A": 2**20, "B": 2}, {"A": 9, "B": 9}]
    for inputs in cases:
        assert result(rule, inputs) == run(rule, inputs).result, inputs


def test_quus_is_kripke_s_below_100():
    quus = load_rule("quus")
    for a in range(0, 100, 7):
        for b in (0, 56, 57, 99):
            assert run(quus, {"A": a, "B": b}).result == str(a + b if a < 57 and b < 57 else 5)


def test_a_rule_that_only_shares_a_built_in_s_name_is_run():
    assert result(load_rule(ADD.text.replace("+ C", "+ 0")), {"A": 95, "B": 17}) == "102"


def test_long_numbers_leave_python_s_limit_alone():
    limit, digits = sys.get_int_max_str_digits(), "1234567890" * 10_000
    assert result(ADD, {"A": whole(digits), "B": 1}) == digits[:-1] + "1"
    assert digits_of(-whole(digits)) == "-" + digits
    assert sys.get_int_max_str_digits() == limit


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-A // 2 + -A % 5", "-1"),
        ("2 ** 3 ** 2 - -A * 2", "526"),
        ("max(A, 9) - min(A, 9) + abs(1 - A)", "8"),
        ("len(str(A * A) + 'x') + int('-012')", "-9"),
        ("'abcdefgh'[A] + str(A)[-1]", "h7"),
        ("1 if 0 < A <= 7 and not A == 3 else 0", "1"),
        ("1 if A == 7 or A // 0 > 1 else 0", "1"),
        ("'00' with leading zeros removed, or 'none'", "none"),
    ],
)
def test_expressions_mean_what_they_do_in_python(expression, value):
    assert run(load_rule(rule_of(f"return {expression}")), {"A": 7}).result == value


def test_branches():
    rule = load_rule(
        rule_of("if A < 1: R = 1", "elif A < 2: R = 2", "else if A < 3:", "  R = 3", "else: R = 4", "return R")
    )
    assert [run(rule, {"A": a}).result for a in range(4)] == ["1", "2", "3", "4"]


def test_more_calls_than_python_s_stack_holds():
    rule = load_rule("F(N, P):\n if N == 0: return P\n return F(N - 1, P * N)\nStart with F(N, 1).")
    assert run(rule, {"N": 2000}).result == digits_of(math.factorial(2000))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Add (them).", "no line opens a procedure"),
        ("F(A):\n    return A", "no line gives the first call"),
        ("F(A):\nreturn A\nStart with F(A).", "line 1: the procedure has no indented body"),
        ("F(A, a):\n  return A\nStart with F(A, 0).", "line 1: two registers"),
        (rule_of("X = 1", "return A / 2"), "line 3: unexpected '/'; whole division is written //"),
        (rule_of("return A +"), "line 2: the line stops short"),
        (rule_of("if A > 1:", "return 1"), "line 3: an indented block is missing"),
        (rule_of("X = 1", "  return X"), "line 3: unexpected indent"),
        (rule_of("if A > 1:", "    X = 1", "  return 2"), "line 4: the indentation matches no earlier line"),
        (rule_of("return __import__('os')"), "line 2: unexpected '_'"),
        (rule_of("return open('x')"), r"line 2: there is no function open\(\)"),
        (rule_of("record the entry state (B)", "return A"), r"the recorded state must be \(A\)"),
        (rule_of("return A * F(A - 1)"), "line 2: a call of F must be the whole of a `return`"),
        (rule_of("return F(A, 1)"), "line 2: F takes 1 values, not 2"),
        (rule_of("return F('x')"), "line 2: A is a number, and cannot become a string"),
        (rule_of("if A > 1: X = 1", "return X"), "line 3: X may have no value here"),
        (rule_of("if A: return 1", "return 2"), "line 2: `if` needs a condition"),
        (rule_of("if A > 1: return 1"), "can end without a `return`"),
        (rule_of("return 1", "return 2"), "line 3: this line is never reached"),
        (rule_of("return A", start="G(A)"), "line 3: the first call must be of F"),
        (rule_of("return " + "-" * 500 + "A"), "line 2: an expression may be 60 levels deep"),
        (rule_of("return A" + " " * 10_000), "10,000 characters at most"),
    ],
)
def test_a_faulty_rule_names_its_line(text, message):
    with pytest.raises(RuleError, match=message):
        load_rule(text)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("return F(A + 1)", "MAX_CALLS"),
        ("return F(A * A)", "MAX_DIGITS|MAX_RULE_WORK"),
        ("return F(A * 1000000007)", "MAX_RULE_WORK"),
        ("return 9 ** 9 ** 9", "MAX_DIGITS"),
        ("return A // (A - 7)", "line 2: division by zero"),
        ("return 2 ** -A", "line 2: a negative power"),
        ("return 'ab'[A]", "line 2: the string has no such position"),
        ("return int('x')", "line 2: 'x' is no whole number"),
    ],
)
def test_execution_is_bounded_and_says_why_it_stops(line, message):
    with pytest.raises(RuleError, match=message):
        run(load_rule(rule_of(line)), {"A": 7})


def test_a_string_cannot_double_for_ever():
    with pytest.raises(RuleError, match="MAX_DIGITS"):
        run(load_rule(rule_of("return F(A + A)", start="F('x')")), {})


def test_z3_proves_that_add_adds():
    proof = prove_addition(ADD)
    assert proof.holds
    assert {"start", "carry is a bit", "value", "termination", "result"} <= set(proof.proved)


def test_the_proof_is_of_the_rule_s_meaning_and_not_its_wording():
    text = ADD.text.replace("D = T % 10", "D = T - 10 if T > 9 else T").replace("T // 10", "1 if T > 9 else 0")
    assert prove_addition(load_rule(text)).holds


@pytest.mark.parametrize(
    ("old", "new", "obligation"),
    [
        ("+ C\n", "\n", "value"),
        ("T // 10", "T // 5", "carry is a bit"),
        ("T // 10", "0", "value"),
        ("D = T % 10", "D = T % 9", "value"),
        ("D = T % 10", "D = T", "one digit"),
        ("str(D) + O", "O + str(D)", "value"),
        ("A // 10", "A", "termination"),
        ("A // 10", "-A // -10", "positive divisor"),
        ("A == 0 and B == 0", "A == 0 or B == 0", "result"),
        ("C == 1", "C == 0", "result"),
        ('"1" + O', 'O + "1"', "result"),
        (' with leading zeros removed, or "0"', "", "result"),
        (', or "0"', "", "result"),
        ('B, 0, "")', 'B, 1, "")', "start"),
        ('B, 0, "")', 'B, 0, "0")', "start"),
        ("D = T % 10", "D = 5 if A == 123456789057 else T % 10", "value"),
    ],
)
def test_a_mutated_rule_fails_the_proof(old, new, obligation):
    assert obligation in prove_addition(load_rule(ADD.text.replace(old, new))).failed


def test_the_proof_refuses_a_rule_of_another_form():
    for rule in (load_rule("gcd"), load_rule(ADD.text.replace("str(D)", "'0123456789'[D]"))):
        with pytest.raises(OutOfReachError):
            prove_addition(rule)
