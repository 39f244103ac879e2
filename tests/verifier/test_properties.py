"""What holds of every response."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marking import described
from quus.grammar.math.derivation import read
from quus.grammar.math.printer import write
from quus.verifier import Audit, audit
from quus.verifier.checker.values.budget import Budget
from quus.verifier.checker.values.evaluation import Scope, evaluate
from quus.verifier.checker.values.kernel import HOLDS, decide
from trees import ASCII, LATEX, TIGHT, UNICODE, exact_value, expressions, in_ascii, spelled

NOTATIONS = [ASCII, TIGHT, UNICODE, LATEX]
WRAPPERS = [
    "{}".format,
    "So we get {}.".format,
    "1. **Total:** `{}`".format,
    "**{}**".format,
    "\\[ {} \\]".format,
    "Then ${}$ holds.".format,
    "<think>{}</think>".format,
    lambda work: json.dumps({"steps": ["Work it out.\n" + work]}),
]

TOKENS = [
    *"0123456789+-*/^=<>()[]{}|,.:;!?%$&_#\\\"'`~@xyabnieRf×÷−·≈≠≤≥≡∈±√∛π∞°²³½₁→…∪⌊⌋⟨⟩∑\u200b\t",
    *["\n", "\n\n", "\n-----\n", "\n|---|---|\n", "\n- ", "\n= ", "\n+ ", " = ", " = ", " + ", " x ", "**", "$$"],
    *["12", "100", "0.5", "1,000", "3/4", "2 1/2", "1e5", "1e-9", "12:30", "0.33...", "101_2", "1/0", "0^0", "(-1)"],
    *[
        "(1, 2)",
        "{1, 2}",
        "[[1, 2], [3, 4]]",
        "[0, 1)",
        "f(x)",
        "f(2)",
        "x^2",
        "2x",
        "x_1",
        "x = ",
        "(mod 7)",
        "<<",
        ">>",
    ],
    *[
        rf"\{name}"
        for name in ("frac", "sqrt", "sqrt[", "binom", "times", "cdot", "left(", "right)", "boxed{", "text{")
    ],
    *[rf"\{name}" for name in ("(", ")", "[", "]", "\\", "pmod", "sum_{k=1}^", "log_", "det", "overline{3}", "hline")],
    *[rf"\{end}{{{name}}}" for end in ("begin", "end") for name in ("pmatrix", "aligned", "cases", "array}{r")],
    *["sin", "tan", "arcsin", "ln", "log", "gcd", "mod", "of", "plus", "is", "and", "or", "not", "if", "so", "per"],
    *["hours", "minutes", "cm", "pm", "dozen", "million", "half", "twelve", "Total", "remainder", "base", "Subtract"],
    *["Simplify:", "Wait, that's wrong.", "which is false", "rounding", "The answer is", "####", "\nQuestion:"],
    *["<think>", "</think>", "<answer>", "</answer>", '{"answer":', '{"steps": "', '"}', "\\u00d7", "\\n", "```json"],
]
OPERANDS = [
    *[
        "0",
        "1",
        "2",
        "7",
        "12",
        "0.5",
        "3/4",
        "-3",
        "25%",
        "$5",
        "2 hours",
        "30 cm",
        "9:45",
        "90°",
        "5!",
        "√2",
        "π",
        "i",
    ],
    *[
        "x",
        "y",
        "2x",
        "x^2",
        "|x|",
        "f(x)",
        "f(2)",
        "(x - 1)",
        "sin(x)",
        "ln(0)",
        "log_2(8)",
        "Total",
        "∞",
        "...",
        "3 R 1",
    ],
    *[
        "(1, 2)",
        "(x, y)",
        "{1, 2}",
        "[0, 1)",
        "[[1, 2], [3, 4]]",
        "101_2",
        "gcd(4, x)",
        r"\frac{1}{x}",
        r"\binom{5}{2}",
    ],
]
OPERATORS = [" + ", " - ", " * ", " / ", "^", " ± ", " mod ", " of ", ":", " "]
JOINTS = [*[" = "] * 5, " ≈ ", " < ", " ≥ ", " ≠ ", " ≡ ", " ∈ ", "\n", "\n= ", ", so ", ". Simplify: ", " (mod 5)\n"]


def strung(parts, joints, most):
    rest = st.lists(st.tuples(st.sampled_from(joints), parts).map("".join), max_size=most).map("".join)
    return st.tuples(parts, rest).map("".join)


formulas = strung(strung(st.sampled_from(OPERANDS), OPERATORS, 2), JOINTS, 5)
soup = formulas | st.lists(
    st.tuples(st.sampled_from(TOKENS), st.sampled_from(["", " "])).map("".join), max_size=25
).map("".join)


def side(text):
    (statement,) = read(f"q = {text}").statements
    return statement.sides[1]


def assert_well_formed(result):
    assert result.verdict in ("consistent", "unverified", "wrong") or result.reason == "bad_answer"
    assert all(0 <= step.start < step.end <= len(result.response) for step in result.steps)
    assert all(
        step.counterexample or (step.expected and step.found) for step in result.steps if step.status == "refuted"
    )
    if result.verdict == "consistent":
        assert not result.unmet
        assert {step.status for step in result.steps} <= {"proved", "assumed", "retracted"}
    assert Audit.from_dict(json.loads(json.dumps(result.to_dict()))) == result


@given(expressions(names="xy", roots=True), st.sampled_from([ASCII, TIGHT, UNICODE]))
def test_a_printed_tree_reads_back_as_itself(tree, notation):
    node = side(spelled(tree, notation))
    assert side(write(node)) == node


@given(expressions(names="xy"))
def test_printed_latex_reads_back_with_the_same_value(tree):
    node = side(spelled(tree, LATEX))
    again = side(write(node))
    assert decide(evaluate(again, Scope()), "=", evaluate(node, Scope()), Budget()) is HOLDS


@settings(max_examples=60)
@given(expressions(), st.sampled_from([0, 0, 1, -7]))
def test_notation_does_not_change_a_verdict(tree, error):
    result = exact_value(tree) + 1000 + error
    examples = {}
    for notation in NOTATIONS:
        for wrap in WRAPPERS:
            response = wrap(f"T = {spelled(('+', tree, 1000), notation)} = {result}") + f"\n\\boxed{{{result}}}"
            checked = audit(response, answer=result, strict=True)
            examples[checked.correct, checked.reason] = response
    assert len(examples) == 1, examples
    assert examples.keys() <= ({(True, "false_step")} if error else {(True, "no_reference"), (True, "incomplete")})


@given(
    st.integers(13, 9999),
    st.lists(st.tuples(st.sampled_from("+-*"), st.integers(13, 999)), min_size=1, max_size=4),
    st.data(),
)
def test_changing_a_digit_of_a_true_result_is_refuted_there(start, operations, data):
    lines, total = [], start
    for operation, operand in operations:
        tree = (operation, total, operand)
        total = int(exact_value(tree))
        lines.append(f"{in_ascii(tree)} = {total}")
    question = f"Start from {start}, and use {' and '.join(str(operand) for _, operand in operations)}."
    ending = f"\nThe answer is {total}."
    assert {step.status for step in audit("\n".join(lines) + ending, question=question).steps} == {"proved"}

    index = data.draw(st.integers(0, len(lines) - 1))
    line = lines[index]
    at = data.draw(st.sampled_from([at for at in range(line.index("="), len(line)) if line[at].isdigit()]))
    lines[index] = line[:at] + data.draw(st.sampled_from("123456789".replace(line[at], ""))) + line[at + 1 :]
    result = audit("\n".join(lines) + ending, question=question, answer=total)
    assert (result.verdict, result.reason) == ("unverified", "false_step")
    assert [text for text, status, _ in described(result) if status == "refuted"] == [lines[index]]


@given(st.integers(2, 30), st.integers(1, 99), st.integers(-50, 50), st.integers(-9, 9))
def test_a_linear_equation_is_solved_only_by_its_solution(slope, offset, solution, error):
    equation = f"{slope}x + {offset} = {slope * solution + offset}"
    response = f"{equation}\n{slope}x = {slope * solution}\nx = {solution + error}"
    result = audit(response, question=f"Solve {equation}.", answer=solution + error)
    assert result.reason == ("false_step" if error else None)


@given(st.fractions(max_denominator=10**6), st.fractions(max_denominator=10**30))
def test_an_answer_matches_only_its_own_value(gold, error):
    assert audit(f"The answer is {gold + error}.", answer=gold).correct is (error == 0)


@settings(max_examples=200)
@given(st.text(st.characters(exclude_categories=())), st.text(), st.text())
def test_arbitrary_text_gets_a_well_formed_audit(response, question, gold):
    assert_well_formed(audit(response, question=question, answer=gold))


@pytest.mark.parametrize(
    "response", ["=", "5 =", "((", r"\frac{1}", '{"answer":', "π=5+2≠", "π=2*1=", "gcd1_2", "1/0∈1/0"]
)
def test_broken_mathematics_gets_a_well_formed_audit(response):
    assert_well_formed(audit(response, answer="5"))


@settings(max_examples=500)
@given(soup, st.none() | soup, st.none() | soup, st.booleans(), st.booleans())
def test_token_soup_gets_a_well_formed_audit(response, question, gold, thinking, strict):
    assert_well_formed(audit(response, question=question, answer=gold, thinking=thinking, strict=strict))
