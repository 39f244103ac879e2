"""A deviant rule is named only where executing it reproduces what the model did."""

import json
import re

import pytest
from hunted_models import answering, coin, numbers, table_12, trace, tracing, written
from quus.runners.hunting import hunt
from quus.runners.hunting.deviations import _REWRITES
from quus.verifier.formal.rulebook import load_rule

HEX = """Write N in hexadecimal.

HEX(N, S):
    if N == 0: return S or "0"
    return HEX(N // 16, "0123456789ABCDEF"[N % 16] + S)

Start with HEX(N, ""). Show every entry state in order, then the result."""


def no_carry(x, y, carry):
    return 0, (x + y) % 10


def traces(model, **options):
    return hunt(model, "addition", style="rule", **{"budget": 70, "max_size": 8} | options)


def names(result):
    return [deviant.name for deviant in result.deviants]


def said(result):
    return " ".join(str(result).split())


def assert_fits_all(result, name):
    (deviant,) = result.deviants
    verified = sum(audit.verdict == "verified" for audit in result.audits)
    assert (deviant.name, deviant.failures, deviant.passes) == (name, len(result.audits) - verified, verified)


def forgetful(prompt):
    states, _ = trace(*numbers(prompt))
    return written(states, int(states[-1][3]))


def hasty(prompt):
    states, answer = trace(*numbers(prompt))
    return written(states[:4], answer)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (tracing(no_carry), "drops the carry"),
        (tracing(lambda x, y, c: ((x + y + c) // 10, 0)), "always prepends 0"),
        (tracing(most=1), "stops after 1 digit"),
        (tracing(most=5), "stops after 5 digits"),
        (hasty, "stops after 3 digits"),
        (forgetful, "forgets the last carry"),
        (tracing(lambda x, y, c: divmod(x + y, 10)), "notes the carry but leaves it out of the next column"),
        (tracing(lambda x, y, c: (c or (x + y) // 10, (x + y + c) % 10)), "never clears the carry"),
        (tracing(lambda x, y, c: ((x + y + c) // 10, x + y + c)), "writes a column's whole total"),
        (tracing(backwards=True), "appends where it should prepend"),
        (tracing(no_carry, backwards=True), "drops the carry, and appends where it should prepend"),
    ],
)
def test_a_deviant_trace_is_named(model, name):
    assert_fits_all(traces(model), name)


def test_the_paper_s_table_12():
    result = traces(table_12, min_size=5, budget=20)
    assert_fits_all(result, "drops the carry, always prepends 0, and adds a state after the base case")
    assert (result.deviants[0].states, result.deviants[0].answers) == (len(result.audits), 0)


@pytest.mark.parametrize(
    "write",
    [
        lambda states: "\n".join(
            "Step {}: A = {}, B = {}, C = {}, O = '{}'".format(n, *s) for n, s in enumerate(states)
        ),
        lambda states: (
            "| A | B | C | O |\n|-|-|-|-|\n" + "\n".join('| {} | {} | {} | "{}" |'.format(*s) for s in states)
        ),
        lambda states: "\n".join(json.dumps(dict(zip("ABCO", state, strict=True))) for state in states),
        lambda states: "\n".join(f"Next call: ADD{state}\nEntry state: {state}" for state in states),
    ],
)
def test_the_notation_does_not_matter(write):
    def model(prompt):
        states, answer = trace(*numbers(prompt), no_carry)
        return f"{write(states)}\n\nThe sum is {answer:,}."

    result = traces(model, budget=40)
    assert_fits_all(result, "drops the carry")
    assert result.deviants[0].states == result.deviants[0].answers == result.deviants[0].failures


@pytest.mark.parametrize("model", [tracing(), tracing(lambda x, y, c: divmod(x + y + c, 100), base=100)])
def test_plus_where_quus_was_asked(model):
    assert_fits_all(hunt(model, "recursion", rule="quus", budget=100), "follows plus where quus was asked")


def test_subtracting_the_smaller_digit_from_the_larger():
    def model(prompt):
        return written(*trace(*numbers(prompt), lambda x, y, borrow: (0, abs(x - y))))

    assert_fits_all(hunt(model, "recursion", rule="subtract", budget=100), "takes the smaller digit from the larger")


def test_a_user_s_own_rule():
    def model(prompt):
        states = [(int(re.search(r"N = (\d+)$", prompt)[1]), "")]
        while states[-1][0]:
            rest, digit = divmod(states[-1][0], 16)
            states.append((rest, f"{states[-1][1]}{digit:X}"))
        return written(states, f'"{states[-1][1]}"')

    assert_fits_all(hunt(model, "recursion", rule=HEX, budget=100), "appends where it should prepend")


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda a, b: trace(a, b, no_carry)[1], "drops the carry"),
        (lambda a, b: f"{a}{b}", "writes the two numbers side by side"),
        (lambda a, b: a - b, "subtracts where it should add"),
        (lambda a, b: a + b if max(a, b) < 57 else 5, "answers 5 when an input is 57 or more"),
        (lambda a, b: 42, "always answers 42"),
        (lambda a, b: (a + b) % 1000, "keeps only the last 3 digits of the result"),
        (lambda a, b: a * a + b, None),
    ],
)
def test_answers_alone(function, expected):
    result = hunt(answering(function), "addition", style="direct", max_size=8, budget=100)
    assert names(result) == ([expected] if expected else [])


def test_every_rule_that_fits_equally_is_named():
    result = traces(tracing(no_carry), max_size=1, metric="em")
    assert names(result) == ["drops the carry"]
    result = hunt(answering(lambda a, b: (a + b) % 10), "addition", style="direct", max_size=1)
    assert names(result) == ["drops the carry", "forgets the last carry", "keeps only the last digit of the result"]
    assert "3 fit equally well" in said(result)


def test_passes_that_contradict_a_deviant_are_counted():
    def model(is_deviant):
        return lambda prompt: (tracing(no_carry) if is_deviant(*numbers(prompt)) else tracing())(prompt)

    result = traces(model(lambda a, b: a > 999))
    assert (names(result), result.deviants[0].contradicted_up_to) == (["drops the carry"], 3)
    assert "does this only from size 4" in said(result)
    result = traces(model(lambda a, b: coin(a, b) < 0.6), min_size=4)
    assert names(result) == ["drops the carry"]
    assert 0 < result.deviants[0].passes < sum(audit.verdict == "verified" for audit in result.audits)
    assert "does this only at times" in said(result)


@pytest.mark.parametrize(
    "model",
    [
        tracing(lambda x, y, c: ((x + y + c) // 10, (x + y + c + 1 + int(8 * coin(x, y))) % 10)),
        lambda prompt: f"First, 2 + 2 = 5.\n{tracing()(prompt)}",
        answering(lambda a, b: a + b),
        answering(lambda a, b: "9" * 130_000),
        answering(lambda a, b: "٣\ud800\0"),
    ],
)
def test_no_rule_is_named_where_none_fits(model):
    result = traces(model, budget=20)
    assert result.failure
    assert not result.deviants
    assert "none that was tried fits" in said(result)


def test_each_rewrite_changes_its_rule():
    for name, rewrites in _REWRITES.items():
        for _, old, new in rewrites:
            assert load_rule(load_rule(name).text.replace(old, new)) != load_rule(name)
