"""The pairs, and their values under each condition."""

import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy
from quus.generators import transfer
from quus.generators.word_problems.pairing import all_pairs, read_pairs, value_at
from quus.generators.word_problems.target_values import baseline, perturbed, scaled
from quus.grammar.math.rationals import Fraction, fraction_of
from quus.verifier import audit
from word_problem_files import PAIR, made_pair

PAIRS = all_pairs()


@pytest.fixture(scope="module")
def direct():
    """By condition, a record for each pair."""
    return {condition: list(transfer.records(condition, stages=["direct"])) for condition in transfer.CONDITIONS}


def values_of(record):
    return {letter: fraction_of(value) for letter, value in record["problem"]["values"].items()}


def test_there_are_214_pairs_from_gsm8k_and_20_more_and_they_vary():
    assert len({pair.gsm8k for pair in PAIRS if not pair.source}) == 214
    assert sum(bool(pair.source) for pair in PAIRS) >= 20
    assert len({pair.name for pair in PAIRS}) == len({pair.target for pair in PAIRS}) == len(PAIRS)
    assert len({re.sub("[a-z ]", "", pair.formula) for pair in PAIRS}) > 120


def test_each_formula_gives_its_source_s_answer_and_needs_each_letter():
    for pair in PAIRS:
        values = {letter: fraction_of(each.source) for letter, each in pair.quantities.items()}
        assert value_at(pair.reference, values) == pair.answer, pair.name
        generic = {letter: Fraction(sympy.prime(30 + place)) for place, letter in enumerate(values)}
        moved = [value_at(pair.reference, generic | {letter: Fraction(1, 7)}) for letter in values]
        assert value_at(pair.reference, generic) not in moved, pair.name


@pytest.mark.parametrize("condition", transfer.CONDITIONS)
def test_every_pair_has_a_sound_problem_in_every_condition(direct, condition):
    for pair, record in zip(PAIRS, direct[condition], strict=True):
        numerals = record["problem"]["values"]
        assert pair.allows(values_of(record)), pair.name
        assert set(numerals.values()) <= set(re.findall(r"[0-9]+(?:\.[0-9]+)?", record["question"]))
        calculation = re.sub("[a-z]", lambda letter, numerals=numerals: numerals[letter[0]], pair.formula)
        checked = audit(f"{calculation} = {record['answer']}", strict=True)
        assert [step.status for step in checked.steps] == ["proved"], pair.name


def test_the_baseline_keeps_to_its_ranges_with_no_two_values_alike(direct):
    for pair, record in zip(PAIRS, direct["baseline"], strict=True):
        values = values_of(record)
        assert all(each.low <= values[letter] <= each.high for letter, each in pair.quantities.items()), pair.name
        assert len({*values.values(), fraction_of(record["answer"])}) == len(values) + 1, pair.name


@pytest.mark.parametrize(("condition", "low", "high"), [("scaled", 10**4, 10**6), ("extended", 10**12, 10**13)])
def test_the_range_binds_the_largest_input_and_ratios_survive(direct, condition, low, high):
    for pair, before, after in zip(PAIRS, direct["baseline"], direct[condition], strict=True):
        start, grown = values_of(before), values_of(after)
        assert low <= max(grown.values()) < high, pair.name
        factors = {letter: grown[letter] / start[letter] for letter in start}
        fixed = {letter for letter, each in pair.quantities.items() if each.kind == "fixed"}
        assert {factors[letter] for letter in fixed} <= {1}, pair.name
        assert len({factors[letter] for letter in factors.keys() - fixed}) == 1, pair.name
    assert {record["size"] for record in direct[condition]} == set(range(len(str(low)), len(str(high))))


def test_only_one_price_or_measure_is_perturbed_and_the_rest_is_as_scaled(direct):
    for pair, before, after in zip(PAIRS, direct["scaled"], direct["perturbed"], strict=True):
        added = {letter: value - values_of(before)[letter] for letter, value in values_of(after).items()}
        changed = [letter for letter in added if added[letter]]
        assert changed == ([after["perturbed"]] if after["perturbed"] else [])
        assert (before["question"] == after["question"]) == (not changed)
        for letter in changed:
            assert pair.quantities[letter].kind in ("price", "measure")
            assert added[letter] * 100 in range(1, 100)
    assert 66 <= sum(bool(record["perturbed"]) for record in direct["perturbed"]) < len(PAIRS)


def test_a_seed_gives_the_same_values_everywhere(direct):
    """If this fails because a pair or the search was changed on purpose, raise VERSION in target_values.py."""
    values = [[record["problem"]["values"] for record in records] for records in direct.values()]
    assert hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16] == "6913944455efc9c3"


def test_threads_find_the_same_values():
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda pair: baseline.__wrapped__(pair, 9), PAIRS[:12]))
    assert found == [baseline(pair, 9) for pair in PAIRS[:12]]


def test_values_spread_over_their_ranges_and_do_not_hug_a_constraint():
    pair = made_pair("a - b", ["a > b"], ["a/7"], a=("count", 100, 900), b=("count", 100, 900))
    drawn = [baseline(pair, seed) for seed in range(40)]
    assert all(values["a"] % 7 == 0 and values["a"] > values["b"] for values in drawn)
    assert len({values["a"] for values in drawn}) > 25
    assert sum(values["a"] - values["b"] < 10 for values in drawn) < 10


def test_z3_finds_values_that_chance_would_not():
    pair = made_pair("a + b", ["3*a == 7*b + 1"], ["a/99991"], a=("count", 1, 10**9), b=("count", 1, 10**9))
    values = baseline(pair, 0)
    assert (3 * values["a"] - 7 * values["b"], values["a"] % 99991) == (1, 0)


def test_scaling_mends_a_whole_number_that_a_constant_spoils():
    pair = made_pair("(a - 5)/12", whole=["(a - 5)/12"], a=("count", 100, 900))
    for seed in range(5):
        value = scaled(pair, seed, [13])["a"]
        assert (value % 12, len(str(value))) == (5, 13)


def test_a_price_stays_behind_where_not_everything_can_grow():
    pair = made_pair("c - a*b", a=("count", 10, 30), b=("price", 2, 9), c=("price", 400, 900))
    start, grown = baseline(pair, 0), scaled(pair, 0, [13])
    assert grown["b"] == start["b"]
    assert grown["a"] / start["a"] == grown["c"] / start["c"] > 10**9


def test_a_measure_is_not_perturbed_if_a_count_would_break():
    pair = made_pair("a/b", whole=["a/b"], a=("measure", 100, 900), b=("fixed", 3, 9))
    values = scaled(pair, 0, [6])
    assert perturbed(pair, 0, values) == values


def test_impossible_requests_are_refused(monkeypatch):
    monkeypatch.setattr("quus.generators.word_problems.target_values.MAX_BASELINE_DRAWS", 20)
    with pytest.raises(ValueError, match="cannot be scaled to 13 digits"):
        scaled(made_pair("a", ["a < 1000"], a=("count", 100, 900)), 0, [13])
    with pytest.raises(ValueError, match="no values within its ranges"):
        baseline(made_pair("a", ["a > 900"], a=("count", 100, 900)), 0)


def test_any_larger_size_works_past_python_s_limit_on_long_numbers():
    for record in transfer.records(5000, stages=["direct"], count=3):
        assert max(map(len, record["problem"]["values"].values())) == record["size"] == 5000
        assert audit(f"The answer is {record['answer']}.", answer=record["answer"]).correct


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"price"', '"cost"', "the kind cost is not one of"),
        ("{b} crack", "some crack", "a place for each of a, b, c"),
        ('"(a - b)*c"', '"(a - b)*z"', "must be made of the pair's letters"),
        ('"a > b"', '"a - b"', "is not a comparison"),
        ("[5, 90]", "[90, 5]", "the smaller first"),
        ("whole = []", "", "has no 'whole'"),
    ],
)
def test_a_faulty_pair_is_named(old, new, message):
    with pytest.raises(ValueError, match=rf"p.toml: pair 1 \(gsm8k2\).*{message}"):
        read_pairs(PAIR.replace(old, new), "p.toml")
