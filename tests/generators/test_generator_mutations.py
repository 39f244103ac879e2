"""Worked derivations are true and mutants are flawed, by evidence that does not come from the checker."""

import re
from collections import defaultdict

import pytest
import sympy
from quus.generators import generate
from quus.generators.core.choices import KeyedChoices
from quus.generators.core.instances import work_of
from quus.generators.core.survey import VARIANTS
from quus.generators.derivations.mutations import mutate, swap
from quus.generators.derivations.terms import value_of
from quus.generators.derivations.work import Chain, write_pieces

every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=str)


def holds_as_written(equation):
    """Reads back the plain notation with sympy. None where a side has a name that only the problem can explain."""
    sides = re.split(" (?:!=|<=|<|>) ", equation)[0].replace("^", "**").split(" = ")
    if any(re.search(r"[A-Z,]|lambda|\bt\b|x\*\*2 \+ y|\w\(", side) for side in sides):
        return None
    first, *rest = (
        sympy.sympify(side, {name: sympy.Symbol(name) for name in re.findall(r"[a-z]\w*", side)}) for side in sides
    )
    return all(sympy.expand(first - side) == 0 for side in rest)


@every_variant
def test_the_sides_of_every_worked_equation_are_equal(variant):
    for number in range(4):
        for notation in variant.notations:
            work, _ = work_of(variant.instance(number), notation)
            for chain in (piece for passage in work for piece in passage.pieces if isinstance(piece, Chain)):
                assert len(set(map(value_of, chain.sides))) == 1, chain


@pytest.mark.parametrize(
    ("task", "size", "options"),
    [("unit_sphere", 4, {}), ("convex_hull", 2, {"vertices": 5}), ("addition", 5, {}), ("formula", 4, {})],
)
def test_equations_are_true_as_written_and_false_once_changed(task, size, options):
    sound, flawed = [], []
    for index in range(16):
        instance, choices = generate(task, size, index=index, **options), KeyedChoices("test", index=index)
        work, notation = work_of(instance, "plain")
        chains = [piece for passage in work for piece in passage.pieces if isinstance(piece, Chain)]
        sound += [holds_as_written(write_pieces([chain], notation)) for chain in chains[:2]]
        for mutant in filter(None, (mutate(instance, "plain", kind, choices) for kind in ("digit", "sign"))):
            if " = " in (span := mutant.response[mutant.start : mutant.end]):
                flawed.append(holds_as_written(span))
    assert set(sound) - {None} == {True}
    assert set(flawed) - {None} == {False}


@every_variant
def test_a_mutant_differs_only_within_its_span_and_keeps_the_answer(variant):
    for number in range(2):
        for notation in variant.notations:
            sound = variant.instance(number).worked(notation)
            for mutant in variant.mutants(number, notation):
                before, after = mutant.response[: mutant.start], mutant.response[mutant.end :]
                assert mutant.response != sound
                assert mutant.response.splitlines()[-1] == sound.splitlines()[-1]
                assert sound.startswith(before.rstrip(",\n"))
                assert mutant.kind == "dropped" or sound.endswith(after)


def test_each_task_gets_the_kinds_of_flaw_that_it_can_have():
    kinds = defaultdict(set)
    for variant in VARIANTS:
        for number in range(4):
            for notation in variant.notations[:2]:
                kinds[variant.instance(0).task] |= {mutant.kind for mutant in variant.mutants(number, notation)}
    usual = {"digit", "sign", "given", "dropped", "swapped"}
    assert kinds == {
        "unit_sphere": usual,
        "convex_hull": usual,
        "collinearity": usual,
        "recursion": {"digit", "carry", "added", "dropped", "swapped"},
        "addition": usual | {"carry"},
        "composition": usual | {"symbol"},
        "formula": {"digit", "sign"},
        "ordering": set(),  # Its work has no numbers. Its planted errors are its mutants.
    }


def test_work_that_would_prove_this_problem_too_is_not_a_swap():
    by_operands = {tuple((each := generate("addition", 1, index=index)).problem.values()): each for index in range(500)}
    assert swap(by_operands["7", "5"], by_operands["5", "7"], "plain") is None
    assert "8 + 4 = 12" in swap(by_operands["7", "5"], by_operands["8", "4"], "plain").response


def test_a_dropped_result_of_a_composition_is_nowhere_in_the_text():
    instance = generate("composition", 6, kind="sequence")
    results = re.findall("= (.*)", instance.worked())
    mutant = mutate(instance, "plain", "dropped", KeyedChoices("test", index=0))
    left = re.findall(r"[A-F](?: [A-F])+", mutant.response)
    assert len(set(results) - set(left)) == 1
