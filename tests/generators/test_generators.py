"""Generated problems: the same everywhere, of the size asked, and with the answer that they claim."""

import dataclasses
import hashlib
import json
import pickle
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest
import sympy
from quus import generators
from quus.generators import generate
from quus.generators.core.choices import KeyedChoices
from quus.generators.core.registry import GENERATORS
from quus.generators.core.survey import VARIANTS
from quus.grammar.tokens.numerals import whole
from quus.verifier import audit

DIGIT_SUM = """Sum the digits of N.

SUM(N, S):
    if N == 0: return S
    return SUM(N // 10, S + N % 10)

Start with SUM(N, 0)"""

# A change here changes what a seed means: raise the generator's version with it.
FINGERPRINTS = {
    "unit_sphere": (1, "e97056fe302a"),
    "convex_hull": (1, "38d5a86b55ec"),
    "collinearity": (1, "f05ac961386b"),
    "recursion": (1, "12d626d1aa6d"),
    "addition": (1, "24f4760b687a"),
    "composition": (1, "186313d2f030"),
    "formula": (1, "807d520f98bf"),
    "ordering": (1, "a144687c47e0"),
}


def fingerprint(task):
    instances = [variant.instance(number) for variant in VARIANTS if variant.task == task for number in range(8)]
    return hashlib.sha256(json.dumps([[each.problem, each.answer] for each in instances]).encode()).hexdigest()[:12]


def test_the_public_surface():
    own_tasks = {"Choices", "Draft", "Options", "Task", "check_task", "load_task"}
    assert set(generators.__all__) == {"Instance", "abstraction", "generate", "problems", "transfer", *own_tasks}


@pytest.mark.parametrize("task", GENERATORS)
def test_a_seed_means_the_same_problems_everywhere(task):
    assert (GENERATORS[task].version, fingerprint(task)) == FINGERPRINTS[task]


def test_the_keyed_stream_is_shake_256():
    words = hashlib.shake_256(b"addition/1/7/5/2#1").digest(8)
    assert KeyedChoices("addition", 1, 7, 5, index=2).many(8, 128) == [word % 128 for word in words]


@pytest.mark.parametrize("bound", [10, 171, 43_691])
def test_keyed_choices_are_uniform_where_a_remainder_would_not_be(bound):
    values = KeyedChoices("uniform", index=0).many(40_000, bound)
    assert set(values) <= set(range(bound))
    assert abs(sum(2 * each + 1 < bound for each in values) / 40_000 - 0.5) < 0.015


def test_subsets_and_orders_are_uniform():
    choices = KeyedChoices("uniform", index=1)
    for counts in (
        Counter(tuple(choices.subset(2, 4)) for _ in range(3000)),
        Counter(tuple(choices.shuffled("abc")) for _ in range(3000)),
    ):
        assert len(counts) == 6
        assert min(counts.values()) > 430


def test_seeds_sizes_and_indices_do_not_share_streams():
    operands = [
        operand[-15:]
        for seed in range(4)
        for size in (20, 21)
        for index in range(4)
        for operand in generate("addition", size, seed=seed, index=index).problem.values()
    ]
    assert len(set(operands)) == len(operands)


@pytest.mark.parametrize("size", [1, 7, 100_000])
def test_addition_has_the_same_operands_in_every_style(size):
    direct, cot, rule = (generate("addition", size, style=style) for style in ("direct", "cot", "rule"))
    a, b = direct.problem.values()
    assert (len(a), len(b)) == (size, size)
    assert whole(a) + whole(b) == whole(direct.answer)
    assert cot.problem == direct.problem
    assert (rule.task, rule.problem) == ("recursion", {"rule": "add", "inputs": {"A": a, "B": b}})
    assert direct.answer == cot.answer == rule.answer
    assert all(a in each.question and b in each.question for each in (direct, cot, rule))
    assert len({each.id for each in (direct, cot, rule)}) == len({each.question for each in (direct, cot, rule)}) == 3
    assert len({each.extra["instance"] for each in (direct, cot, rule)}) == 1


@pytest.mark.parametrize("kind", ["numeric", "algebraic", "sequence"])
def test_composition_has_the_same_problem_in_every_style(kind):
    direct, provided, own = (
        generate("composition", 4, kind=kind, style=style) for style in ("direct", "provided", "model-made")
    )
    assert direct.problem == provided.problem == own.problem
    assert re.findall(r"Step \d: apply (\w)", provided.question) == provided.problem["apply"]
    assert "(".join(reversed(direct.problem["apply"])) in direct.question
    assert "intermediate" in own.question
    assert "intermediate" not in direct.question


@pytest.mark.parametrize("kind", ["numeric", "algebraic", "sequence"])
def test_a_long_composition_stays_small_and_varied(kind):
    instance = generate("composition", 1000, kind=kind)
    functions = instance.problem["functions"]
    assert len(instance.problem["apply"]) == 1000
    assert all(re.fullmatch("f[0-9]+", name) for name in functions)
    assert len({re.sub("[0-9A-Z]", "", rule) for rule in functions.values()}) >= 10
    outputs = [line.split("|")[4] for line in instance.worked("table").splitlines()[4:-2]]
    assert max(map(len, outputs)) < 36
    assert len(set(outputs[-200:])) > 60


@pytest.mark.parametrize("size", [1, 2, 9, 18, 19, 1000])
def test_a_formula_has_as_many_operations_as_its_size(size):
    for index in range(6):
        instance = generate("formula", size, index=index)
        reference, names = instance.problem["reference"], instance.problem["variables"]
        assert len(re.findall("[-+*/]", reference)) == size
        assert re.findall(r"\w+", reference) == names
        assert [word for word in re.findall(r"\w+", instance.question) if word in set(names)] == names


def hull_rank(problem):
    return sympy.Matrix([[1, *map(int, vertex)] for vertex in problem["vertices"]]).rank()


def weights_of(problem):
    system = sympy.Matrix([[1, *map(int, vertex)] for vertex in problem["vertices"]]).T
    return list(system.solve(sympy.Matrix([1, *map(Fraction, problem["q"])])))


@pytest.mark.parametrize("options", [{}, {"corner": True}, {"boundary": True}], ids=str)
def test_a_simplex_is_proper_and_q_is_near_a_facet(options):
    least = []
    for index in range(40):
        instance = generate("convex_hull", 2 + index // 10, index=index, **options)
        least.append(min(weights_of(instance.problem)))
        assert (least[-1] >= 0) == (instance.answer == "yes")
    assert max(map(abs, least)) < Fraction(1, 10)
    assert least.count(0) == 20 if "boundary" in options else 0 < least.count(0) < 12


@pytest.mark.parametrize(("size", "vertices"), [(2, 40), (4, 7), (5, 3), (3, 2)])
def test_a_hull_has_as_many_different_vertices_as_asked(size, vertices):
    for index in range(6):
        problem = generate("convex_hull", size, index=index, vertices=vertices).problem
        assert len(set(map(tuple, problem["vertices"]))) == vertices
        assert hull_rank(problem) == min(vertices, size + 1)


@pytest.mark.parametrize("task", ["unit_sphere", "collinearity"])
def test_sparse_points_list_a_few_nonzero_coordinates(task):
    instance = generate(task, 10_000, sparse=True)
    assert instance.problem["dimension"] == 10_000
    for point in instance.problem["points"]:
        assert 0 < len(point) < 10
        assert all(1 <= int(axis) <= 10_000 and Fraction(value) for axis, value in point.items())


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("subtract", lambda a, b: a >= b >= 10**5),
        ("multiply", lambda a, b: a >= 10**5 and 2 <= b <= 9),
        ("base", lambda a, b: a >= 10**5 and 2 <= b <= 10),
        (DIGIT_SUM + ", where N % 10 == 7.", lambda n: n >= 10**5 and n % 10 == 7),
        (DIGIT_SUM + ", where N == 4242.", lambda n: n == 4242),
    ],
)
def test_inputs_meet_a_rules_condition_and_stay_long_where_they_can(rule, holds):
    for index in range(12):
        assert holds(*map(int, generate("recursion", 6, index=index, rule=rule).problem["inputs"].values()))


def test_a_rule_of_ones_own_is_run_and_travels_with_the_problem():
    instance = generate("recursion", 30, rule=DIGIT_SUM + ".")
    assert instance.problem["rule"] == DIGIT_SUM + "."
    assert int(instance.answer) == sum(map(int, instance.problem["inputs"]["N"]))
    assert instance.audit(instance.worked()).verdict == "verified"


@pytest.mark.parametrize(
    ("task", "size", "options", "message"),
    [
        ("adition", 3, {}, "did you mean addition"),
        ("addition", 0, {}, "from 1 to 100,000, not 0"),
        ("addition", 10**5000, {}, "not a number that long"),
        ("addition", 2.0, {}, "must be a whole number"),
        ("addition", 3, {"style": "provided"}, "one of cot, direct, rule"),
        ("addition", 3, {"sparse": True}, "that is for unit_sphere and collinearity"),
        ("addition", 3, {"seed": -1}, "seed must be from 0"),
        ("collinearity", 10**6, {}, "unless sparse"),
        ("collinearity", 3, {"sparse": "no"}, "True or False"),
        ("convex_hull", 3, {"corners": True}, "its options are vertices, corner, boundary"),
        ("convex_hull", 3, {"corner": True, "vertices": 5}, "has 4 vertices"),
        ("convex_hull", 3, {"boundary": True, "vertices": 2}, "three vertices or more"),
        ("convex_hull", 71, {}, "MAX_HULL_SIZE"),
        ("convex_hull", 3, {"vertices": 1}, "vertices must be from 2"),
        ("unit_sphere", 3, {"points": 0}, "points must be from 1"),
        ("composition", 3, {"kind": "symbolic"}, "one of numeric, algebraic, sequence"),
        ("recursion", 3, {"rule": "divide"}, "no rule is named 'divide'"),
        ("recursion", 3, {"rule": DIGIT_SUM + ", where N < 0."}, "found no inputs"),
        ("recursion", 3, {"rule": DIGIT_SUM.replace("N // 10", "N") + "."}, r"fails on N = \d{3}: .* does not halt"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_bad_request_says_what_to_change(task, size, options, message):
    with pytest.raises(ValueError, match=message):
        generate(task, size, **options)


def test_a_derivation_that_cannot_be_written_is_refused():
    with pytest.raises(ValueError, match="one of plain, unicode, latex, not 'json'"):
        generate("formula", 2).worked("json")
    with pytest.raises(ValueError, match="no trace can be written"):
        generate("recursion", 20_000).worked()


def test_an_instance_goes_straight_into_audit():
    instance = generate("unit_sphere", 3)
    fields = {each.name: getattr(instance, each.name) for each in dataclasses.fields(instance) if each.name[0] != "_"}
    result = audit(instance.worked(), **fields, model="m")
    assert result == instance.audit(instance.worked(), model="m")
    assert (result.id, result.extra["size"]) == ("unit_sphere-n3-s0-0", 3)


@pytest.mark.parametrize("variant", VARIANTS, ids=str)
def test_an_instance_can_be_sent_to_another_process(variant):
    instance = variant.instance(0)
    copy = pickle.loads(pickle.dumps(instance))
    assert {copy} == {instance}
    assert copy.worked() == instance.worked()


def test_generating_loads_neither_hypothesis_nor_the_checker():
    code = "import sys, quus.generators as g; g.generate('addition', 3).worked(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "quus.generators.tasks.addition" in loaded
    assert not {"hypothesis", "quus.verifier"} & set(loaded)
