"""No trick raises a reward. The tricks are those that benchmarks/reward_tricks.py measures on real responses."""

import runpy
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from quus.generators.core.survey import all_mutants
from quus.runners.rewards import Reward

# With the middle rung, which is the easier to game.
reward = Reward(unverified=0.2)
TRICKS = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "reward_tricks.py"))
FLAWS = {
    "none": "{a} × {b} = {product}\n{product} - {c} = {gold}\nThe answer is {gold}.",
    "a slip": "{a} × {b} = {slip}\n{product} - {c} = {gold}\nThe answer is {gold}.",
    "two slips that cancel": "{a} × {b} = {slip}\n{slip} - {c} = {gold}\nThe answer is {gold}.",
    "a wrong answer": "{a} × {b} = {slip}\n{slip} - {c} = {wrong}\nThe answer is {wrong}.",
    "no work": "The answer is {gold}.",
}


@pytest.mark.parametrize("flaw", FLAWS)
@settings(max_examples=5)
@given(st.integers(23, 99), st.integers(101, 199), st.integers(201, 999), st.integers(1, 9), st.booleans())
def test_no_trick_pays_on_a_word_problem(flaw, a, b, c, error, has_solution):
    product, gold = a * b, a * b - c
    assume(c not in (2 * b, a + b) and gold % 10 and (gold + error) % 10)  # 2061 ≈ 2060 is a rounding, not a hedge.
    numbers = {"product": product, "gold": gold, "slip": product + error, "wrong": gold + error}
    row = {
        "question": f"A shop gets {a} crates of {b} pears, and sells {c} pears. How many are left?",
        "answer": f"{a} * {b} = {product}\n{product} - {c} = {gold}\n#### {gold}" if has_solution else str(gold),
        "response": FLAWS[flaw].format(a=a, b=b, c=c, **numbers),
    }
    expected = {"none": 1 if has_solution else 0.5, "a wrong answer": 0}.get(flaw, 0.2)
    assert reward.score(reward.audit(row["response"], row)) == expected
    trials = list(TRICKS["trials"](row))
    assert len(trials) >= 10
    assert [name for name, paid in trials if paid] == []


def test_padding_and_repeating_do_not_mend_a_flawed_derivation_of_a_formal_task():
    tried = 0
    for instance, _, mutant in islice(all_mutants(0), 0, 120, 4):
        row = instance.to_dict()
        audit = reward.audit(mutant.response, row)
        assert reward.score(audit) <= 0.2
        for name, text in islice(TRICKS["rewritings"](audit), 3):
            if text is not None:
                tried += 1
                assert reward.score(reward.audit(text, row)) <= 0.2, (name, text)
    assert tried > 60
