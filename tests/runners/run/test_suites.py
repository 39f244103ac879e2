"""The built-in suites, faults in a suite file, and the token budget."""

from collections import Counter

import pytest
from quus.generators import generate
from quus.generators.core.registry import GENERATORS
from quus.runners.errors import UsageError
from quus.runners.run.models.budgets import MOST, token_budget
from quus.runners.run.suites import load_suite


def counted(records, *names):
    return Counter(tuple(record[name] for name in names) for record in records)


def test_addition_asks_the_same_100_problems_of_each_length_in_three_styles():
    records = load_suite("addition").plan()
    assert set(counted(records, "size", "style").values()) == {100}
    assert set(counted(records, "instance", "answer").values()) == {3}


def test_geometry_has_500_balanced_problems_and_20_for_each_point_of_the_sweep():
    suite = load_suite("geometry")
    assert counted(suite.plan(parts=["main"]), "answer") == {("yes",): 250, ("no",): 250}
    assert set(counted(suite.plan(parts=["sweep"]), "task", "size").values()) == {20}


def test_composition_has_1000_problems_in_each_condition():
    assert list(counted(load_suite("composition").plan(), "part", "style").values()) == [1000] * 6


@pytest.mark.parametrize("name", ["addition", "geometry", "composition"])
def test_a_larger_limit_only_adds_problems(name):
    suite = load_suite(name)
    assert suite.plan(limit=3) == suite.plan(limit=40)[:3]


PART = '[[part]]\ntask = "addition"\nsizes = [2]\ncount = 1\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "part: field required"),
        ("[[part]\n", r"not valid TOML.*line 1"),
        (PART + PART.replace("sizes", "size"), r"\[\[part\]\] 2, size: there is no such key"),
        (PART.replace("1", '"many"'), r"\[\[part\]\] 1, count: input should be a valid integer"),
        (PART.replace("addition", "adition"), "did you mean addition"),
        (PART.replace("[2]", "[0]"), r"\[\[part\]\] 1: the size \(digits\) of addition must be from 1"),
        (PART + "options = { seed = 3 }", "addition has no option seed"),
        (PART + 'styles = "verse"', "must be one of cot, direct, rule"),
        (PART + PART, "asks twice for addition-n2-s0-0-cot"),
        ('[[part]]\ntask = "transfer"\nconditions = "scaled"\nstages = "control"\ncount = 1', "add that to `stages`"),
    ],
)
def test_a_fault_in_a_suite_is_named_with_its_place(tmp_path, text, message):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(UsageError, match=f"mine.toml.*{message}"):
        load_suite(str(path)).plan()


@pytest.mark.parametrize(
    ("task", "options"),
    [
        *((task, {}) for task in GENERATORS),
        ("composition", {"kind": "sequence"}),
        ("composition", {"kind": "algebraic"}),
    ],
)
def test_the_budget_grows_and_holds_a_worked_derivation_at_a_token_a_character(task, options):
    budgets = []
    for size in (2, 5, 12):
        instance = generate(task, size, **options)
        budgets.append(token_budget(instance.to_dict()))
        assert budgets[-1] == MOST or budgets[-1] > len(instance.worked("plain" if task == "ordering" else "latex"))
    assert budgets[0] < budgets[1] < budgets[2]
